//! A number in a lesson's prose, with the marker after it that says how it is computed:
//! `450<!--= x explicit-euler step=10 -->`.

use std::ops::Range;

use super::Beat;
use super::measure::Measure;
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::base::text::{number, plain, plain_text, superscript};
use crate::formula::{self, Formula, literal};
use crate::scenario::Scenario;

/// What may stand between a number and its marker.
const CLOSERS: [char; 3] = ['*', '_', '$'];

/// A number as it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stated {
    /// 0.61 for `61%`.
    pub value: f64,
    /// What its last digit counts.
    unit: f64,
    pub percent: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub stated: Stated,
    /// Bytes of the file, from the number to the end of its marker.
    pub span: Range<usize>,
    /// For an exercise's result: the true value must also pass as an answer.
    pub tolerance: Option<f64>,
    /// Its arithmetic, in which the name `m0` stands for the first of `measures`, and so on.
    formula: Formula,
    measures: Vec<Measure>,
}

pub(super) fn no_number() -> Error {
    Error::input(tr!(no_number_before_the_marker)).with_help(tr!(marker_example))
}

impl Stated {
    /// The number that `text` ends with, and where it starts: `−0.5`, `61%`, `2.4×10⁸` or `2.4e8`.
    pub(super) fn ending(text: &str) -> Option<(Self, usize)> {
        let text = text.trim_end_matches(|c| CLOSERS.contains(&c) || c != '\n' && c.is_whitespace());
        let bare = text.strip_suffix(['%', '％']).map(|rest| rest.trim_end_matches([' ', '\u{a0}', '\\']));
        let percent = bare.is_some();
        let text = bare.unwrap_or(text);
        let is_digit = |c: char| plain(c).is_ascii_digit();
        let is_part = |c: char| is_digit(c) || superscript(c).is_some() || ".．。eE-−–－+×".contains(c);
        let starts: Vec<usize> =
            text.char_indices().rev().take(40).take_while(|(_, c)| is_part(*c)).map(|(at, _)| at).collect();
        starts.into_iter().rev().find_map(|start| {
            let (before, written) = text.split_at(start);
            // In `3–5` the dash is no sign. In `1,500` and `10^2` the last digits are no number.
            let is_tail = before.strip_suffix([',', '^', '·']).is_some_and(|rest| rest.ends_with(is_digit))
                || before.ends_with(is_digit)
                || (before.ends_with(['.', '．'])
                    && written.starts_with(is_digit)
                    && before.chars().rev().nth(1).is_some_and(is_digit));
            if is_tail || written.starts_with('。') {
                return None;
            }
            let literal::Literal { value, last, .. } = literal::read(written).filter(|read| read.value.is_finite())?;
            let unit = 10f64.powf(last.into());
            let scale = if percent { 0.01 } else { 1.0 };
            Some((Self { value: value * scale, unit: unit * scale, percent }, start))
        })
    }

    /// The zeros that end a whole number such as `14000` only hold places. `written` is its text.
    pub(super) fn without_padding(self, written: &str) -> Self {
        let digits = plain_text(written);
        let is_whole = digits.trim_start_matches(['-', '+']).chars().all(|c| c.is_ascii_digit());
        let zeros = if is_whole { digits.len() - digits.trim_end_matches('0').len() } else { 0 };
        Self { unit: self.unit * 10f64.powi(zeros as i32), ..self }
    }

    /// Whether this has two significant digits or more, and is `value` to those digits. A half goes away from zero.
    pub(super) fn is_a_rounding_of(self, value: f64) -> bool {
        let digits = (self.value / self.unit).round();
        // The nudge keeps a decimal half from falling just short of one in binary.
        digits.abs() >= 10.0 && (value / self.unit * (1.0 + 1e-12)).round() == digits
    }

    /// Whether `value` is within a fraction `tolerance` of this; of its last digit, if it is zero.
    pub(super) fn is_near(self, value: f64, tolerance: f64) -> bool {
        (value - self.value).abs() <= tolerance * if self.value == 0.0 { self.unit } else { self.value.abs() }
    }
}

impl Claim {
    /// Reads the marker that is these bytes of `text`, and the number before it.
    pub(super) fn read(text: &str, marker: Range<usize>, system: &crate::system::System) -> Result<Self> {
        let here = |error: Error| error.at(text, marker.clone());
        let (stated, start) = Stated::ending(&text[..marker.start]).ok_or_else(|| here(no_number()))?;
        let inside =
            plain_text(&text[marker.clone()].trim_start_matches("<!--=").trim_end_matches("-->").replace('，', " "));
        let words: Vec<&str> = inside.split_whitespace().collect();
        let is_operator = |word: &str| word.chars().all(|c| "+-*/^()".contains(c));
        let mut measures = Vec::new();
        let mut arithmetic = Vec::new();
        for term in words.chunk_by(|a, b| is_operator(a) == is_operator(b)) {
            if is_operator(term[0]) || formula::number::evaluate(&term.join(" ")).is_ok() {
                arithmetic.push(term.join(" "));
            } else {
                arithmetic.push(format!("(m{})", measures.len()));
                measures.push(Measure::read(term, system).map_err(here)?);
            }
        }
        let formula = formula::number::parse(&arithmetic.join(" "));
        let formula = formula.ok_or_else(|| here(Error::input(tr!(unreadable_marker))))?;
        Ok(Self { stated, span: start..marker.end, tolerance: None, formula, measures })
    }

    /// The step of `scenario` that it names, if it is one measure and nothing more.
    pub(super) fn step(&self, scenario: &Scenario) -> Option<u64> {
        self.measures.first().filter(|_| matches!(self.formula.node, formula::Node::Name(_)))?.step(scenario)
    }

    fn evaluate(&self, beat: &Beat, progress: &Progress) -> Result<f64> {
        let values = self.measures.iter().map(|measure| measure.take(beat, progress)).collect::<Result<Vec<f64>>>()?;
        let measured = |name: &str| values.get(name.strip_prefix('m')?.parse::<usize>().ok()?).copied();
        let value = self.formula.value(&|name| measured(name).or(formula::number::constant(name)));
        value.filter(|value| value.is_finite()).ok_or_else(|| Error::input(tr!(this_marker_gives_no_finite_number)))
    }

    /// Fails unless the number is right to the digits shown.
    pub(super) fn check(&self, beat: &Beat, progress: &Progress) -> Result<()> {
        let stated = self.stated;
        let value = self.evaluate(beat, progress)?;
        let shown = |value: f64| match stated.percent {
            true => number::ascii(100.0 * value, 6) + "%",
            false => number::ascii(value, 6),
        };
        let said = shown(stated.value);
        let found = shown(value);
        // A value that is exactly half way may be rounded either way.
        if (value - stated.value).abs() > 0.500_001 * stated.unit {
            Err(Error::input(tr!(marked_number_is_wrong, said = said, found = found)))
        } else if self.tolerance.is_some_and(|tolerance| !stated.is_near(value, tolerance)) {
            let error = Error::input(tr!(the_true_answer, found = found));
            Err(error.with_help(tr!(give_more_digits)))
        } else {
            Ok(())
        }
    }
}
