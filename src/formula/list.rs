//! A list of values as people type it: `2, 4pi, 30`, or `1:12:60` for sixty from 1 to 12.

use std::ops::Range;

use super::number;
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text;

/// Each value of a list makes a run, so this is also the most runs that are compared.
pub(crate) const MOST_VALUES: u64 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub text: String,
    /// The bytes of the list that gave it.
    pub span: Range<usize>,
}

/// The parts of `span` between the `marks` that are outside all brackets, without the spaces round them.
fn parts(text: &str, span: Range<usize>, marks: &[char]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut start, mut depth) = (span.start, 0_usize);
    for (at, character) in text[span.clone()].char_indices() {
        match text::plain(character) {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            mark if depth == 0 && marks.contains(&mark) => {
                found.push(start..span.start + at);
                start = span.start + at + character.len_utf8();
            }
            _ => {}
        }
    }
    found.push(start..span.end);
    let trimmed = |part: Range<usize>| {
        let start = part.end - text[part.clone()].trim_start().len();
        start..start + text[part].trim().len()
    };
    found.into_iter().map(trimmed).collect()
}

/// What is between the square brackets that enclose the whole of `text`, if some do.
fn inside_brackets(text: &str) -> Option<Range<usize>> {
    let [whole] = &parts(text, 0..text.len(), &[',', ':', '+', '-', '*', '/', '^'])[..] else { return None };
    let mut characters = text[whole.clone()].chars();
    let (open, close) = (characters.next()?, characters.next_back()?);
    ([open, close].map(text::plain) == ['[', ']']).then(|| whole.start + open.len_utf8()..whole.end - close.len_utf8())
}

/// Whether `text` has the commas or the colons of a list.
pub(crate) fn is_one(text: &str) -> bool {
    parts(text, inside_brackets(text).unwrap_or(0..text.len()), &[',', '、', ':']).len() > 1
}

/// The values of a list, which may stand in square brackets. Errors point into `text`.
pub(crate) fn read(text: &str) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    for span in parts(text, inside_brackets(text).unwrap_or(0..text.len()), &[',', '、']) {
        let here = |error: Error| error.at(text, span.clone());
        let values = match &parts(text, span.clone(), &[':'])[..] {
            [only] if !only.is_empty() => vec![text[only.clone()].to_owned()],
            [_] => return Err(here(Error::input(tr!(list_lacks_a_value)).with_help(tr!(list_example)))),
            [from, to, count] => evenly_spaced(text, [from, to, count])?,
            _ => {
                let error = Error::input(tr!(text_is_not_a_range, text = quote(&text[span.clone()])));
                return Err(here(error.with_help(tr!(list_example))));
            }
        };
        entries.extend(values.into_iter().map(|text| Entry { text, span: span.clone() }));
        check_count(entries.len() as u64).map_err(here)?;
    }
    Ok(entries)
}

/// A list whose values must all be numbers.
pub(crate) fn numbers(text: &str) -> Result<Vec<f64>> {
    let value = |entry: Entry| number::evaluate(&entry.text).map_err(|error| error.at(text, entry.span));
    read(text)?.into_iter().map(value).collect()
}

pub(crate) fn check_count(runs: u64) -> Result<()> {
    if runs > MOST_VALUES { Err(Error::input(tr!(too_many_runs, n = runs, limit = MOST_VALUES))) } else { Ok(()) }
}

fn evenly_spaced(text: &str, spans: [&Range<usize>; 3]) -> Result<Vec<String>> {
    let [from, to, count] =
        spans.map(|span| number::evaluate(&text[span.clone()]).map_err(|e| e.at(text, span.clone())));
    let (from, to, count) = (from?, to?, count?);
    let at_the_count = |error: Error| error.at(text, spans[2].clone());
    if count.fract() != 0.0 || count < 2.0 {
        return Err(at_the_count(Error::input(tr!(range_needs_a_count)).with_help(tr!(list_example))));
    }
    check_count(count as u64).map_err(at_the_count)?;
    let value = |index: u64| {
        let value = (from * (count - 1.0 - index as f64) + to * index as f64) / (count - 1.0);
        // Round-off would make 0.30000000000000004 of 0.3, and 1e-17 of 0.
        let short = text::number::rounded(value, 12);
        match f64::EPSILON * from.abs().max(to.abs()) {
            noise if value.abs() < noise => 0.0,
            noise if (short - value).abs() <= 2.0 * noise => short,
            _ => value,
        }
    };
    let inner = (1..count as u64 - 1).map(value);
    Ok([from].into_iter().chain(inner).chain([to]).map(text::number::exact).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_values_and_ranges() {
        let pi = std::f64::consts::PI;
        assert_eq!(numbers("2,4pi, max(1, 30)").unwrap(), [2.0, 4.0 * pi, 30.0]);
        assert_eq!(numbers("［１，２］").unwrap(), [1.0, 2.0]);
        assert_eq!(numbers("[-0.1:0.4:6, 9]").unwrap(), [-0.1, 0.0, 0.1, 0.2, 0.3, 0.4, 9.0]);
        assert_eq!(numbers("0:2pi:3").unwrap(), [0.0, pi, 2.0 * pi]);
        let vectors: Vec<String> = read("[0, -1], [0, -2]").unwrap().into_iter().map(|entry| entry.text).collect();
        assert_eq!(vectors, ["[0, -1]", "[0, -2]"]);
        assert_eq!(["max(1, 2)", "[2]", "[1, 2]", "1:2:3"].map(is_one), [false, false, true, true]);
    }

    #[test]
    fn a_bad_list_is_refused_at_its_fault() {
        for (text, fault) in [("1,,2", 2..2), ("1, two", 3..6), ("0:0.1:1", 6..7), ("3, 1:2", 3..6), ("0:1:1e9", 4..7)]
        {
            assert_eq!(numbers(text).unwrap_err().place().unwrap().span, fault, "{text}");
        }
    }
}
