//! A question, whose answer is a number, a choice or prose; and a student's reply to it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::claim::Stated;
use super::html::plain_words;
use super::unit::Unit;
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::plain_text;
use crate::formula;

/// How far a typed answer may be from the right one, as a fraction of it, where the question does not say.
const TOLERANCE: f64 = 0.01;
/// What may stand before an estimate.
const HEDGES: [&str; 6] = ["about", "About", "~", "≈", "大约", "约"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Exercise {
    /// The worked answer, in Markdown.
    pub answer: String,
    /// The longer account of the answer, which is kept off the slide.
    pub more: String,
    pub key: AnswerKey,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AnswerKey {
    Number(ExpectedNumber),
    /// At least one is right.
    Choices(Vec<Choice>),
    /// Nothing can mark it, so the student compares it with the worked answer.
    Prose,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExpectedNumber {
    result: Stated,
    /// The question's own, as a fraction of the result.
    tolerance: Option<f64>,
    /// The result's, as the worked answer writes it.
    unit: Option<(String, Unit)>,
    /// The words of the question and those after the result, in lower case. They name what is counted.
    words: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Choice {
    /// Such as `(a)`.
    pub label: String,
    pub markdown: String,
    pub is_right: bool,
}

/// What a student has answered. The settings store it, so its keys are a format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Reply {
    pub typed: String,
    /// Places among the choices.
    pub chosen: BTreeSet<usize>,
    /// Whether they have asked for a verdict since they last changed it.
    pub checked: bool,
    /// Whether they opened the worked answer before they had finished.
    pub saw_answer: bool,
}

impl Reply {
    pub(crate) fn is_empty(&self) -> bool {
        self.typed.trim().is_empty() && self.chosen.is_empty()
    }
}

impl ExpectedNumber {
    /// `sequel` is the Markdown that follows the result in the worked answer.
    pub(super) fn new(result: Stated, tolerance: Option<f64>, question: &str, sequel: &str) -> Self {
        let sequel = plain_words(sequel);
        let unit = Unit::starting(sequel.trim_start_matches(['*', '_'])).filter(|_| !result.percent);
        let clause = sequel.split(['.', ',', '。', '，']).next().unwrap_or_default();
        Self {
            result,
            tolerance,
            unit,
            words: plain_text(&format!("{} {clause}", plain_words(question))).to_lowercase(),
        }
    }

    pub(super) fn tolerance(&self) -> f64 {
        self.tolerance.unwrap_or(TOLERANCE)
    }

    /// Whether a typed number or sum is right. Where the answer is 61 %, so are `61%`, `61` and `0.61`. Where it is
    /// 7 ms, so are `7`, `7 ms` and `0.007 s`.
    fn check(&self, typed: &str) -> Result<bool> {
        let typed = typed.trim();
        let typed = HEDGES.iter().find_map(|hedge| typed.strip_prefix(hedge)).unwrap_or(typed).trim();
        let printed = |number: &str| Stated::ending(number).filter(|(_, start)| *start == 0).map(|(read, _)| read);
        let value =
            |number: &str| printed(number).map_or_else(|| formula::number::evaluate(number), |read| Ok(read.value));
        let is_a_label = |at: &usize| typed[*at..].starts_with(|c: char| c.is_alphabetic() || "°%％".contains(c));
        let cuts = typed.char_indices().map(|(at, _)| at).filter(is_a_label);
        let whole = (!typed.ends_with(['%', '％'])).then_some(typed.len());
        let (number, value, label) = (cuts.chain(whole).rev())
            .find_map(|at| Some((typed[..at].trim(), value(typed[..at].trim()).ok()?, &typed[at..])))
            .ok_or_else(|| self.refusal(tr!(text_is_not_a_number, text = quote(typed))))?;
        let rounded = printed(number).filter(|_| self.tolerance.is_none()).map(|read| read.without_padding(number));
        let is_right = |scale: f64| {
            self.result.is_near(value * scale, self.tolerance())
                || rounded.is_some_and(|rounded| rounded.is_a_rounding_of(self.result.value / scale))
        };
        Ok(match label {
            "" => is_right(1.0) || (self.result.percent && is_right(0.01)),
            "%" | "％" => is_right(0.01),
            _ => is_right(self.scale_of(label)?),
        })
    }

    /// How many of the result's unit there are in one of what the student wrote after their number.
    fn scale_of(&self, label: &str) -> Result<f64> {
        let scale = match (Unit::read(label), &self.unit) {
            (Some(typed), Some((_, own))) => typed.over(own),
            _ => {
                let label = plain_text(label).to_lowercase();
                let is_in_a_word = |c: char| c.is_ascii_alphabetic() || c == '/';
                let stands_alone = |(at, _): (usize, &str)| {
                    !self.words[..at].ends_with(is_in_a_word)
                        && !self.words[at + label.len()..].starts_with(is_in_a_word)
                };
                let is_named = self.words.match_indices(&label).any(stands_alone);
                is_named.then_some(if self.result.percent { 0.01 } else { 1.0 })
            }
        };
        scale.ok_or_else(|| self.refusal(tr!(not_a_unit_of_this_answer, unit = quote(label))))
    }

    fn refusal(&self, message: String) -> Error {
        Error::input(message).with_help(match &self.unit {
            Some((unit, _)) => tr!(type_a_number_in_unit, unit = unit),
            None => tr!(type_a_number_alone).to_owned(),
        })
    }
}

impl Exercise {
    pub(super) fn new(answer: String, key: AnswerKey) -> Self {
        Self { answer, more: String::new(), key }
    }

    /// The worked answer of a multiple choice starts by naming the right choices.
    pub(super) fn of_choices(choices: Vec<Choice>, explanation: &str) -> Self {
        let right = choices.iter().filter(|choice| choice.is_right).map(Choice::line);
        let answer = right
            .chain((!explanation.is_empty()).then(|| explanation.to_owned()))
            .collect::<Vec<String>>()
            .join("\n\n");
        Self::new(answer, AnswerKey::Choices(choices))
    }

    pub(crate) fn choices(&self) -> &[Choice] {
        if let AnswerKey::Choices(choices) = &self.key { choices } else { &[] }
    }

    pub(crate) fn has_several_right_choices(&self) -> bool {
        self.choices().iter().filter(|choice| choice.is_right).count() > 1
    }

    /// The choices as Markdown, for a slide or for paper.
    pub(crate) fn choices_in_words(&self) -> String {
        let advice = self.has_several_right_choices().then(|| tr!(choose_all_that_are_right).to_owned());
        advice.into_iter().chain(self.choices().iter().map(Choice::line)).collect::<Vec<String>>().join("\n\n")
    }

    /// Whether the reply is right. Prose has no verdict.
    pub(crate) fn verdict(&self, reply: &Reply) -> Option<Result<bool>> {
        match &self.key {
            AnswerKey::Number(expected) => Some(expected.check(&reply.typed)),
            AnswerKey::Choices(choices) => {
                Some(Ok((0..choices.len()).filter(|&place| choices[place].is_right).eq(reply.chosen.iter().copied())))
            }
            AnswerKey::Prose => None,
        }
    }

    /// Whether it was checked and is right; for prose, whether anything was written.
    pub(crate) fn is_finished(&self, reply: &Reply) -> bool {
        self.verdict(reply).map_or(!reply.is_empty(), |verdict| reply.checked && verdict == Ok(true))
    }
}

impl Choice {
    pub(crate) fn line(&self) -> String {
        format!("**{}** {}", self.label, self.markdown)
    }
}
