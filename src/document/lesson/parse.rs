//! Cuts a lesson's Markdown into its title, beats, settings, marked numbers and answers.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};

use super::claim::Claim;
use super::exercise::{Choice, ExpectedNumber};
use super::settings::BeatSettings;
use super::{AnswerKey, Beat, BeatRole, Exercise, Lesson, Pictures, limits};
use crate::base::error::{Error, Result};
use crate::base::files::Folder;
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::scenario::Writer;
use crate::scenario::limits::check;

/// What a fenced block of settings has among the words after its backticks.
pub(super) const FENCE: &str = "springlab";
const ANSWER: &[&str] = &["Answer", "Answers", "Solution", "答案", "参考答案", "解答"];
const NOTES: &[&str] =
    &["Speaker notes", "Speaker note", "Speaker's notes", "Presenter notes", "讲者备注", "演讲者备注"];
const RESULT: &[&str] = &["Result", "结论"];
const MORE: &[&str] = &["More", "详解"];
const SOURCES: &[&str] = &["Sources", "来源"];

pub(crate) fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// The file from one `##` heading to the next. All ranges are bytes of the file.
#[derive(Default)]
struct BeatSource {
    heading: String,
    at: Range<usize>,
    end: usize,
    /// The inside of the block of settings, and that of a second one under the answer.
    settings: Vec<Range<usize>>,
    /// The "Answer" heading.
    answer: Option<Range<usize>>,
    /// The "Speaker notes" heading.
    notes: Option<Range<usize>>,
    /// The "Result" heading. Under an answer or the notes, one is only a part of those.
    result: Option<Range<usize>>,
    /// The "More" heading.
    more: Option<Range<usize>>,
    /// The items of each list that is inside no other.
    lists: Vec<Vec<Range<usize>>>,
    markers: Vec<Range<usize>>,
    /// What is not for reading, in order.
    hidden: Vec<Range<usize>>,
}

/// Whether an item of a task list is ticked, and its text. `None` for any other item.
fn task(item: &str) -> Option<(bool, &str)> {
    let rest =
        item.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['-', '*', '+', '.', ')'])?;
    let (inside, text) = rest.trim_start().strip_prefix(['[', '［', '【'])?.split_once([']', '］', '】'])?;
    let is_ticked = matches!(inside.trim(), "x" | "X" | "ｘ" | "Ｘ" | "×" | "✓" | "√");
    // `[x](…)` is a link.
    ((is_ticked || inside.trim().is_empty()) && !text.starts_with(['(', '['])).then_some((is_ticked, text.trim()))
}

impl BeatSource {
    /// From `start` to the next heading that starts a part of the beat, or to its end.
    fn part(&self, start: usize) -> Range<usize> {
        let headings =
            [&self.answer, &self.notes, &self.result, &self.more].into_iter().flatten().map(|heading| heading.start);
        start..headings.filter(|&at| at >= start).min().unwrap_or(self.end)
    }

    fn under(&self, heading: &Option<Range<usize>>) -> Range<usize> {
        heading.as_ref().map_or(0..0, |heading| self.part(heading.end))
    }

    /// The two parts of the slide's text.
    fn slide(&self) -> [Range<usize>; 2] {
        [self.part(self.at.end), self.under(&self.result)]
    }

    /// The first task list of the question that has a ticked item, with its place.
    fn choices(&self, text: &str) -> Option<(Range<usize>, Vec<Choice>)> {
        let choice = |(item, letter): (&Range<usize>, char)| {
            let prose = self.prose(text, item.clone());
            let (is_right, words) = task(&prose)?;
            Some(Choice {
                label: format!("({letter})"),
                markdown: words.lines().map(str::trim).collect::<Vec<&str>>().join(" "),
                is_right,
            })
        };
        self.lists.iter().find_map(|items| {
            let span = items.first()?.start..items.last()?.end;
            let choices = items.iter().zip(('a'..='z').cycle()).map(choice).collect::<Option<Vec<Choice>>>()?;
            (self.slide().iter().any(|part| part.contains(&span.start)) && choices.iter().any(|choice| choice.is_right))
                .then_some((span, choices))
        })
    }

    fn prose(&self, text: &str, range: Range<usize>) -> String {
        let mut prose = String::new();
        let mut from = range.start;
        for hidden in self.hidden.iter().filter(|hidden| range.contains(&hidden.start)) {
            prose += &text[from..hidden.start.max(from)];
            from = hidden.end.clamp(from, range.end);
        }
        (prose + &text[from..range.end]).trim_start_matches('\n').trim_end().to_owned()
    }
}

/// The plain words of the heading that `source` is.
fn words(source: &str) -> String {
    let word = |event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text.into_string()),
        Event::InlineHtml(text) if !text.starts_with("<!--") => Some(text.into_string()),
        Event::SoftBreak => Some(" ".to_owned()),
        _ => None,
    };
    parser(source).filter_map(word).collect::<String>().replace(char::is_control, " ").trim().to_owned()
}

fn is_one_of(heading: &str, known: &[&str]) -> bool {
    known.iter().any(|word| names::same(word, heading.trim_end_matches([':', '：'])))
}

/// The title, and the sections. The first section is what stands before any `##`.
fn cut(text: &str) -> Result<(Option<String>, Vec<BeatSource>)> {
    let mut title = None;
    let mut sections = Vec::new();
    let mut section = BeatSource::default();
    let mut depth = 0;
    let mut in_settings = false;
    let mut markers = 0;
    for (event, span) in parser(text).into_offset_iter() {
        let here = |error: Error| error.at(text, span.clone());
        check(depth, limits::NESTING, tr!(levels_of_nesting)).map_err(here)?;
        match &event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                let heading = words(&text[span.clone()]);
                if *level == HeadingLevel::H2 {
                    check(sections.len() as u64 + 1, limits::BEATS, tr!(beats)).map_err(here)?;
                    sections.push(BeatSource { end: span.start, ..section });
                    section = BeatSource { heading, at: span, ..BeatSource::default() };
                } else if *level == HeadingLevel::H1 && title.is_none() && sections.is_empty() {
                    title = Some(heading);
                    section.hidden.push(span);
                } else if is_one_of(&heading, ANSWER) && section.answer.is_none() {
                    section.answer = Some(span);
                } else if is_one_of(&heading, NOTES) && section.notes.is_none() {
                    section.notes = Some(span);
                } else if is_one_of(&heading, MORE) && section.more.is_none() {
                    section.more = Some(span);
                } else if is_one_of(&heading, RESULT) && section.answer.is_none() && section.notes.is_none() {
                    section.result.get_or_insert(span);
                }
            }
            Event::Start(Tag::List(_)) if depth == 0 => section.lists.push(Vec::new()),
            Event::Start(Tag::Item) if depth == 1 => {
                section.lists.last_mut().into_iter().for_each(|items| items.push(span.clone()))
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if depth == 0 && info.split(|c: char| !c.is_alphanumeric()).any(|word| names::same(word, FENCE)) =>
            {
                if section.settings.len() > usize::from(section.answer.is_some()) {
                    return Err(here(Error::input(tr!(a_beat_has_one_block))));
                }
                in_settings = true;
                section.settings.push(span.end..span.end);
                section.hidden.push(span);
            }
            Event::Text(_) if in_settings => {
                section
                    .settings
                    .last_mut()
                    .into_iter()
                    .for_each(|so_far| *so_far = so_far.start.min(span.start)..span.end);
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => {
                if html.starts_with("<!--=") {
                    markers += 1;
                    check(markers, limits::CLAIMS, tr!(checked_numbers)).map_err(here)?;
                    section.markers.push(span.clone());
                }
                section.hidden.push(span);
            }
            Event::Start(Tag::HtmlBlock) => match text[span.clone()].trim_start() {
                html if html.starts_with("<!--=") => return Err(here(super::claim::no_number())),
                html if html.starts_with("<!--") => {
                    let length = text[span.clone()].find("-->").map_or(span.len(), |at| at + 3);
                    section.hidden.push(span.start..span.start + length);
                }
                _ => {}
            },
            _ => {}
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => {
                depth -= 1;
                in_settings = false;
            }
            _ => {}
        }
    }
    sections.push(BeatSource { end: text.len(), ..section });
    Ok((title, sections))
}

/// A heading's role, and the rest of it.
fn role(heading: &str) -> (BeatRole, &str) {
    let (first, rest) = crate::base::text::split_at_mark(heading, ':').unwrap_or((heading, heading));
    let is_named = |role: &BeatRole| names::is_title(first, || role.label());
    BeatRole::ALL.into_iter().find(is_named).map_or((BeatRole::Explain, heading), |role| (role, rest.trim()))
}

pub(super) fn lesson(text: &str, folder: Option<&Folder>, writer: Writer) -> Result<Lesson> {
    let text = &super::mend::mend(text);
    let (title, sections) = cut(text)?;
    let mut beats = Vec::new();
    let mut introduction = String::new();
    let mut sources = String::new();
    let mut settings = BeatSettings::opening()?;
    let mut mendings: Vec<Error> = Vec::new();
    let mut parts = 0;
    for (index, section) in sections.iter().enumerate() {
        let before = settings.scenario.clone();
        let words = section.prose(text, section.at.start..section.end).chars().count() as u64;
        check(words, limits::CHARACTERS, tr!(characters_in_a_beat))
            .map_err(|error| error.at(text, section.at.clone()))?;
        settings = settings.next(text, section.settings.first().cloned().unwrap_or(0..0), folder, writer)?;
        let of_the_answer =
            section.settings.get(1).map(|block| settings.next(text, block.clone(), folder, writer)).transpose()?;
        for warning in [&settings].into_iter().chain(&of_the_answer).flat_map(|own| own.scenario.mendings()) {
            let is_new = mendings.iter().all(|known| known.message() != warning.message());
            mendings.extend(is_new.then(|| warning.at(text, section.at.clone())));
        }
        // By identity: a setting that changes nothing still makes a model of its own.
        parts += if settings.scenario.system().is(before.system()) { 0 } else { settings.scenario.parts() };
        parts += of_the_answer.as_ref().map_or(0, |own| own.scenario.parts());
        check(parts, limits::PARTS, tr!(particles_and_springs_over_all_beats))
            .map_err(|error| error.at(text, section.at.clone()))?;
        if index > 0 && !is_one_of(&section.heading, SOURCES) {
            let asked = beat(text, section, &settings)?;
            let answered = of_the_answer.map(|BeatSettings { scenario, view, play_to, inspect, .. }| {
                let step = play_to.or(view.step).unwrap_or(scenario.steps());
                Box::new(Beat { scenario, view, step, play_to: None, inspect, ..asked.clone() })
            });
            beats.push(Beat { answered, ..asked });
        } else if let Some(marker) = section.markers.first() {
            return Err(Error::input(tr!(a_checked_number_must_be_inside)).at(text, marker.clone()));
        } else {
            *(if index == 0 { &mut introduction } else { &mut sources }) +=
                &section.prose(text, section.at.end..section.end);
        }
    }
    if beats.is_empty() {
        return Err(Error::input(tr!(this_lesson_has_no_beats)).with_help(tr!(start_each_beat_with_a_heading)));
    }
    let title = title.unwrap_or_else(|| tr!(untitled_lesson).to_owned());
    let pictures = Pictures::read(text, folder.unwrap_or(&Folder::default()));
    let files = folder.map(Folder::files_read).unwrap_or_default().into();
    Ok(Lesson {
        name: "lesson".to_owned(),
        title,
        introduction,
        beats,
        sources,
        pictures,
        mendings,
        text: text.as_str().into(),
        files,
    })
}

fn beat(text: &str, section: &BeatSource, settings: &BeatSettings) -> Result<Beat> {
    let mut claims = section
        .markers
        .iter()
        .map(|at| Claim::read(text, at.clone(), settings.scenario.system()))
        .collect::<Result<Vec<Claim>>>()?;
    let choices = section.choices(text);
    let [opening, conclusion] = section.slide().map(|part| match &choices {
        Some((list, _)) if part.contains(&list.start) => {
            let sides = [part.start..list.start, list.end..part.end].map(|side| section.prose(text, side));
            sides.join("\n\n").trim().to_owned()
        }
        _ => section.prose(text, part),
    });
    let gap = if opening.is_empty() || conclusion.is_empty() { "" } else { "\n\n" };
    let markdown = format!("{opening}{gap}{conclusion}");

    let worked = section.under(&section.answer);
    let answer = section.prose(text, worked.clone());
    let result = claims.iter_mut().find(|claim| worked.contains(&claim.span.start) && !settings.is_prose);
    let mut exercise = match (choices, result) {
        (Some((_, choices)), _) => Some(Exercise::of_choices(choices, &answer)),
        (None, Some(claim)) => {
            let sequel = section.prose(text, claim.span.end..worked.end);
            let expected = ExpectedNumber::new(claim.stated, settings.tolerance, &markdown, &sequel);
            claim.tolerance = Some(expected.tolerance());
            Some(Exercise::new(answer, AnswerKey::Number(expected)))
        }
        (None, None) => {
            (section.answer.is_some() || settings.is_prose).then(|| Exercise::new(answer, AnswerKey::Prose))
        }
    };
    let mut more = section.prose(text, section.under(&section.more));
    let follows_the_answer = section.answer.is_some() && section.under(&section.more).start > worked.start;
    if let Some(exercise) = exercise.as_mut().filter(|_| follows_the_answer) {
        exercise.more = std::mem::take(&mut more);
    }
    let (role, heading) = role(&section.heading);

    Ok(Beat {
        heading: heading.to_owned(),
        role: if exercise.is_some() && role == BeatRole::Explain { BeatRole::Exercise } else { role },
        result: section.result.as_ref().map(|_| markdown.len() - conclusion.len()),
        markdown,
        more,
        notes: section.prose(text, section.under(&section.notes)),
        scenario: settings.scenario.clone(),
        view: settings.view.clone(),
        step: settings.view.step.unwrap_or(0),
        play_to: settings.play_to,
        speed: settings.speed,
        inspect: settings.inspect,
        exercise,
        answered: None,
        claims,
        span: section.at.clone(),
    })
}

pub(super) fn bad_formulas(text: &str) -> Vec<Error> {
    let fault = |(event, span)| match event {
        Event::InlineMath(tex) | Event::DisplayMath(tex) => {
            Some(crate::figure::math::typeset(&tex, true).err()?.at(text, span))
        }
        _ => None,
    };
    parser(text).into_offset_iter().filter_map(fault).take(limits::CLAIMS as usize).collect()
}
