//! A family: one run for each value of the keys that `vary`, or a list in the equations, names.
//!
//! Each run is a whole scenario of its own, so it has its own grid and its own reference. Wherever only one run can be
//! had, the family stands for its first.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use toml_edit::{Item, Value};

use super::edit::{Edit, is_the_same_key, settles};
use super::section::Section;
use super::{Contents, Scenario, Writer, equations, limits, syntax};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::{Lang, tr};
use crate::base::text::number;
use crate::formula::{self, list};
use crate::system::equations::ValueList;

/// One of the values of a varied key.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub number: Option<f64>,
    value: Value,
    /// In the scenario's text.
    span: Range<usize>,
}

/// A key with its values.
#[derive(Clone, Debug)]
pub(crate) struct Variation {
    /// As `--set` takes it.
    pub key: String,
    pub choices: Vec<Choice>,
    span: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Family {
    pub variations: Vec<Variation>,
    /// The last key changes fastest.
    pub runs: Vec<Scenario>,
}

impl Choice {
    fn new(value: Value, span: Range<usize>) -> Self {
        Self { number: super::edit::number_in(&Item::Value(value.clone())), value, span }
    }

    /// As a table has it. A number reads back to the same bits.
    pub(crate) fn text(&self) -> String {
        self.number.map_or_else(|| equations::as_formula(&self.value), number::exact)
    }

    /// As a legend has it.
    pub(crate) fn label(&self) -> String {
        self.number.map_or_else(|| self.text(), number::label)
    }
}

impl Variation {
    /// The values as they could be typed, with a range for many that are evenly spaced.
    pub(crate) fn typed(&self) -> String {
        let typed = |choice: &Choice| match choice.number {
            Some(value) => number::retypable(value),
            None => choice.text(),
        };
        let all: Vec<String> = self.choices.iter().map(typed).collect();
        let range = format!("{}:{}:{}", all[0], all[all.len() - 1], all.len());
        let own = || self.choices.iter().map(|choice| choice.number);
        let is_even = all.len() > 4 && list::numbers(&range).is_ok_and(|even| even.into_iter().map(Some).eq(own()));
        if is_even { range } else { all.join(", ") }
    }

    fn check(&self, earlier: &[Self], text: &str) -> Result<()> {
        let twice = |what: &str, span: &Range<usize>| {
            Err(Error::input(tr!(key_is_given_twice, key = quote(what))).at(text, span.clone()))
        };
        if earlier.iter().any(|other| settles(&other.key, &self.key)) {
            return twice(&self.key, &self.span);
        } else if self.choices.is_empty() {
            return Err(Error::input(tr!(list_lacks_a_value)).with_help(tr!(list_example)).at(text, self.span.clone()));
        }
        let count = earlier.iter().chain([self]).map(|variation| variation.choices.len() as u64).product();
        list::check_count(count).map_err(|error| error.at(text, self.span.clone()))?;
        let mut seen = std::collections::HashSet::new();
        let repeated = self.choices.iter().find(|choice| !seen.insert(choice.text()));
        repeated.map_or(Ok(()), |choice| twice(&format!("{} = {}", self.key, choice.text()), &choice.span))
    }

    fn apply(&self, choice: usize, edit: &mut Edit) -> Result<()> {
        let Choice { number, value, .. } = &self.choices[choice];
        // A formula may spell a number in another way than a file does.
        let number = number.filter(|_| equations::line_of(&self.key).is_some());
        edit.set_over_the_same_span(&self.key, number.map_or_else(|| value.clone(), Value::from))
    }
}

/// The keys of the table `vary`.
fn listed(root: &Section, text: &str) -> Result<Vec<Variation>> {
    let Some(item) = root.item("vary") else { return Ok(Vec::new()) };
    let wrong =
        || Error::input(tr!(write_this_as_a_table, heading = "[vary]")).with_help("vary = { damping = [1, 2] }");
    let table = item.as_table_like().ok_or_else(|| root.blame_key("vary", wrong()))?;
    let variation = |leaf: syntax::Leaf| {
        let span = leaf.item.span().unwrap_or(leaf.span.clone());
        let choices = match leaf.item.as_value().ok_or_else(|| wrong().at(text, span.clone()))? {
            Value::Array(values) => {
                values.iter().map(|value| Choice::new(value.clone(), value.span().unwrap_or(span.clone()))).collect()
            }
            Value::String(typed) => {
                let entries = list::read(typed.value()).map_err(|error| error.at(text, span.clone()))?;
                entries.iter().map(|entry| Choice::new(Edit::typed(&entry.text), span.clone())).collect()
            }
            only => vec![Choice::new(only.clone(), span)],
        };
        Ok(Variation { key: leaf.path, choices, span: leaf.span })
    };
    syntax::leaves(table).into_iter().map(variation).collect()
}

/// The first of the time steps that `vary` lists, if it is one.
pub(super) fn first_dt(root: &Section, text: &str) -> Result<Option<f64>> {
    let steps = listed(root, text)?.into_iter().find(|variation| is_the_same_key(&variation.key, "dt"));
    Ok(steps
        .and_then(|steps| steps.choices.first()?.number)
        .filter(|dt| (1.0 / limits::MAGNITUDE..=limits::MAGNITUDE).contains(dt)))
}

impl Scenario {
    /// Each of its runs, which is itself unless it is a family.
    pub(crate) fn runs(&self) -> &[Self] {
        if self.is_a_family() { &self.0.family.runs } else { std::slice::from_ref(self) }
    }

    pub(crate) fn is_a_family(&self) -> bool {
        !self.variations().is_empty()
    }

    pub(crate) fn variations(&self) -> &[Variation] {
        &self.0.family.variations
    }

    pub(crate) fn varies_only_dt(&self) -> bool {
        matches!(self.variations(), [only] if is_the_same_key(&only.key, "dt"))
    }

    pub(crate) fn variation_of(&self, key: &str) -> Option<&Variation> {
        self.variations().iter().find(|variation| is_the_same_key(&variation.key, key))
    }

    /// Each varied key, with the place among its values of the one that the run `run` has.
    pub(crate) fn choices_of(&self, run: usize) -> impl Iterator<Item = (&Variation, usize)> {
        choices(self.variations(), run)
    }

    /// Refuses a family, for work that is about one run.
    pub(crate) fn check_is_one_run(&self) -> Result<()> {
        let Some(first) = self.variations().first() else { return Ok(()) };
        let help = tr!(choose_one_run, flag = format!("--set \"{}={}\"", first.key, first.choices[0].text()));
        Err(Error::input(tr!(needs_one_run, key = quote(&first.key))).with_help(help))
    }

    /// This scenario, which was read from `root` without regard to `vary`, as the family that it describes.
    pub(super) fn with_family(self, root: &Section) -> Result<Self> {
        let text = self.to_toml();
        let mut variations = listed(root, text)?;
        variations.extend(self.lists_in_equations().into_iter().map(
            |ValueList { key, values, spans: [span, list] }| Variation {
                key,
                choices: values.into_iter().map(|value| Choice::new(value.into(), list.clone())).collect(),
                span,
            },
        ));
        if variations.is_empty() {
            return Ok(self);
        }
        (0..variations.len()).try_for_each(|index| variations[index].check(&variations[..index], text))?;
        let count: usize = variations.iter().map(|variation| variation.choices.len()).product();
        let mut plain = Edit::of(&self)?;
        ["vary", "kept"].into_iter().for_each(|key| plain.remove(key));
        let at_the_first = |error: Error| error.at(text, variations[0].span.clone());
        limits::check((plain.text().len() * count) as u64, limits::COMPARED_BYTES, tr!(bytes_over_all_runs))
            .and_then(|()| self.check_copies(count))
            .map_err(at_the_first)?;

        let with = |chosen: &[(&Variation, usize)]| {
            let mut edit = plain.clone();
            // The time step comes first, since it restates the length of the run.
            let (steps, others): (Vec<_>, Vec<_>) = chosen.iter().partition(|(of, _)| is_the_same_key(&of.key, "dt"));
            steps.into_iter().chain(others).try_for_each(|&(of, choice)| of.apply(choice, &mut edit))?;
            edit.finish(Writer::User)
        };
        let lang = Lang::current();
        let run = |index: usize| {
            let chosen: Vec<(&Variation, usize)> = choices(&variations, index).collect();
            let checked = |chosen: &[(&Variation, usize)]| with(chosen).and_then(|run| self.adopt(run, count));
            lang.scope(|| checked(&chosen).map_err(|error| blame(error, &chosen, text, checked)))
        };
        // In parts, so that a fault ends the work soon and is always that of the first run that has one.
        let mut runs: Vec<Self> = Vec::new();
        for part in Vec::from_iter(0..count).chunks(32) {
            for outcome in part.par_iter().map(|&index| run(index)).collect::<Vec<Result<Self>>>() {
                runs.push(outcome?);
            }
        }
        let Contents { text, places, listed, rules, .. } = Contents::clone(&self.0);
        let first = Contents::clone(&runs[0].0);
        Ok(Self(Arc::new(Contents {
            text,
            places,
            listed,
            rules,
            family: Arc::new(Family { variations, runs }),
            ..first
        })))
    }

    fn check_copies(&self, count: usize) -> Result<()> {
        limits::check(self.parts() * count as u64, limits::RETUNED_PARTS, tr!(parts_over_all_runs))
    }

    /// `run`, if it can be one of `count` that share this scenario's plots and tables.
    fn adopt(&self, run: Self, count: usize) -> Result<Self> {
        run.check_copies(count)?;
        let ids = |scenario: &Self| scenario.lanes().iter().map(super::LaneSpec::id).collect::<Vec<String>>();
        let [own, other] = [self, &run].map(|scenario| (&scenario.system().columns, &scenario.system().followed));
        if ids(self) != ids(&run) {
            Err(Error::input(tr!(runs_share_their_methods)).with_help(tr!(list_the_methods_as_lanes)))
        } else if own != other || run.is_a_family() || !run.kept().is_empty() {
            Err(Error::input(tr!(runs_share_their_quantities)))
        } else {
            Ok(run)
        }
    }
}

fn choices(variations: &[Variation], run: usize) -> impl Iterator<Item = (&Variation, usize)> {
    variations.iter().enumerate().map(move |(index, variation)| {
        let later: usize = variations[index + 1..].iter().map(|later| later.choices.len()).product();
        (variation, run / later % variation.choices.len())
    })
}

/// Points at the value that brings a run's fault, or at its key if another value brings the same.
fn blame(
    error: Error,
    chosen: &[(&Variation, usize)],
    text: &str,
    run: impl Fn(&[(&Variation, usize)]) -> Result<Scenario>,
) -> Error {
    let brings_it = |choice: &(&Variation, usize)| run(&[*choice]).is_err_and(|own| own.message() == error.message());
    let (of, choice) = chosen.iter().copied().find(brings_it).unwrap_or(chosen[0]);
    if brings_it(&(of, (choice + 1) % of.choices.len())) {
        return error.at(text, of.span.clone());
    }
    let values = chosen.iter().map(|(of, choice)| format!("{} = {}", of.key, of.choices[*choice].text()));
    let run = quote(&values.collect::<Vec<String>>().join(", "));
    let named = Error::input(tr!(in_the_run_with, run = run, message = error.message()));
    error.help().into_iter().fold(named, Error::with_help).at(text, of.choices[choice].span.clone())
}

impl Edit<'_> {
    /// Varies a key over a list as it was typed. Errors point into that.
    pub(crate) fn vary_typed(&mut self, key: &str, typed: &str) -> Result<()> {
        let entries = list::read(typed)?;
        let is_all_numbers = entries.iter().all(|entry| formula::number::evaluate(&entry.text).is_ok());
        if equations::line_of(key).is_some() && is_all_numbers && entries.len() > 1 {
            let inside = typed.trim().trim_start_matches(['[', '［']).trim_end_matches([']', '］']);
            return self.set(key, format!("[{inside}]"));
        } else if is_the_same_key(key, "dt") && is_all_numbers {
            // Events count the steps of the first run.
            self.set_over_the_same_span("dt", Edit::typed(&entries[0].text))?;
        }
        let has_a_range = entries.windows(2).any(|pair| pair[0].span == pair[1].span);
        let values = || entries.iter().map(|entry| Edit::typed(&entry.text).decorated(" ", ""));
        self.vary(key, if has_a_range { typed.trim().into() } else { Value::Array(tidy(values().collect())) })
    }
}

fn tidy(mut values: toml_edit::Array) -> toml_edit::Array {
    values.fmt();
    values
}
