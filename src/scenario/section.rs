//! Typed access to a TOML table, with every error pointing at its place in the text.

use std::ops::Range;

use toml_edit::{Item, TableLike, Value};

use super::limits;
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::{names, number};
use crate::formula;
use crate::system::Vector;

/// A table whose keys are all known, in any letter case and with `-` or `_`.
pub(crate) struct Section<'a> {
    text: &'a str,
    span: Option<Range<usize>>,
    entries: Vec<(&'static str, &'a Item)>,
}

/// The value of one key, or one element of it.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    text: &'a str,
    key: &'static str,
    value: &'a Value,
}

fn placed(error: Error, text: &str, span: Option<Range<usize>>) -> Error {
    match span {
        Some(span) => error.at(text, span),
        None => error,
    }
}

impl<'a> Section<'a> {
    pub(crate) fn new(
        table: &'a dyn TableLike,
        (text, span): (&'a str, Option<Range<usize>>),
        known: &[&'static str],
    ) -> Result<Self> {
        let mut entries: Vec<(&'static str, &'a Item)> = Vec::new();
        for (typed, item) in table.iter() {
            let here = |error: Error| placed(error, text, table.key(typed).and_then(|key| key.span()));
            let exact = known.iter().find(|key| **key == typed);
            let key = exact.or_else(|| known.iter().find(|key| names::same(key, typed)));
            let key = *key.ok_or_else(|| here(unknown_key(typed, known)))?;
            if entries.iter().any(|(seen, _)| *seen == key) {
                return Err(here(Error::input(tr!(key_is_given_twice, key = quote(key)))));
            }
            entries.push((key, item));
        }
        Ok(Self { text, span, entries })
    }

    pub(crate) fn item(&self, key: &str) -> Option<&'a Item> {
        self.entries.iter().find(|(name, _)| *name == key).map(|(_, item)| *item)
    }

    /// Points an error at this table's heading.
    pub(crate) fn blame(&self, error: Error) -> Error {
        placed(error, self.text, self.span.clone().filter(|span| !span.is_empty()))
    }

    /// Points an error at the value of `key`, or at the table if it has none.
    pub(crate) fn blame_key(&self, key: &str, error: Error) -> Error {
        match self.item(key).and_then(Item::span) {
            Some(span) => error.at(self.text, span),
            None => self.blame(error),
        }
    }

    /// Reads `key` if it is there.
    pub(crate) fn get<T>(&self, key: &'static str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<Option<T>> {
        let Some(item) = self.item(key) else { return Ok(None) };
        let not_a_value = || Error::input(tr!(key_takes_a_value, key = quote(key)));
        let value = item.as_value().ok_or_else(|| self.blame_key(key, not_a_value()))?;
        read(Field { text: self.text, key, value }).map(Some)
    }

    pub(crate) fn require<T>(&self, key: &'static str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<T> {
        self.get(key, read)?.ok_or_else(|| self.blame(Error::input(tr!(key_is_missing, key = quote(key)))))
    }

    /// Refuses two keys that say the same thing in different ways.
    pub(crate) fn either(&self, first: &str, second: &str) -> Result<()> {
        if self.item(first).is_none() || self.item(second).is_none() {
            return Ok(());
        }
        let message = tr!(give_first_or_second, first = quote(first), second = quote(second));
        Err(self.blame_key(second, Error::input(message)))
    }

    /// The table `[key]`.
    pub(crate) fn table(&self, key: &str, known: &[&'static str]) -> Result<Option<Self>> {
        let Some(item) = self.item(key) else { return Ok(None) };
        let wrong = || Error::input(tr!(write_this_as_a_table, heading = format!("[{key}]")));
        let table = item.as_table_like().ok_or_else(|| self.blame_key(key, wrong()))?;
        Self::new(table, (self.text, item.span()), known).map(Some)
    }

    /// How many tables `[[key]]` there are.
    pub(crate) fn count(&self, key: &str) -> usize {
        let count =
            |item: &Item| item.as_array_of_tables().map(|all| all.len()).or(item.as_array().map(|all| all.len()));
        self.item(key).and_then(count).unwrap_or(0)
    }

    /// The tables `[[key]]`.
    pub(crate) fn tables(&self, key: &str, known: &[&'static str]) -> Result<Vec<Self>> {
        let wrong = || {
            let message = tr!(write_this_as_a_table, heading = format!("[[{key}]]"));
            self.blame_key(key, Error::input(message))
        };
        match self.item(key) {
            None => Ok(Vec::new()),
            Some(Item::ArrayOfTables(tables)) => {
                tables.iter().map(|table| Self::new(table, (self.text, table.span()), known)).collect()
            }
            Some(Item::Value(Value::Array(values))) => values
                .iter()
                .map(|value| Self::new(value.as_inline_table().ok_or_else(wrong)?, (self.text, value.span()), known))
                .collect(),
            Some(_) => Err(wrong()),
        }
    }
}

fn unknown_key(typed: &str, known: &[&str]) -> Error {
    let message = tr!(unknown_key_key, key = quote(typed));
    let folded = names::fold(typed);
    let home = match folded.as_str() {
        "x0" | "v0" | "omega" | "stiffness" | "mass" => Some("oscillator"),
        "rows" | "columns" => Some("cloth"),
        _ => None,
    };
    if folded == "k" {
        Error::input(message).with_help(names::about_k())
    } else if super::read::KEYS.contains(&folded.as_str()) && known != super::read::KEYS {
        Error::input(message).with_help(tr!(it_belongs_to_the_whole_scenario))
    } else if let Some(table) = home.filter(|_| known.contains(&"oscillator")) {
        Error::input(message).with_help(tr!(it_belongs_to_a_table, key = format!("{table}.{folded}")))
    } else {
        names::unknown(message, typed, known)
    }
}

impl<'a> Field<'a> {
    /// Points an error at this value.
    pub(crate) fn blame(self, error: Error) -> Error {
        placed(error, self.text, self.value.span())
    }

    /// Refuses the value: `key` must be `expected`.
    pub(crate) fn must_be(self, expected: &str) -> Error {
        self.blame(Error::input(tr!(key_must_be_expected, key = quote(self.key), expected = expected)))
    }

    pub(crate) fn number(self) -> Result<f64> {
        let value = match self.value {
            Value::Integer(integer) => *integer.value() as f64,
            Value::Float(float) => *float.value(),
            Value::String(text) => formula::number::evaluate(text.value()).map_err(|error| self.blame(error))?,
            _ => return Err(self.must_be(tr!(a_number))),
        };
        if value.abs() <= limits::MAGNITUDE {
            return Ok(value);
        }
        Err(self.must_be(&tr!(finite_and, limit = number::ascii(limits::MAGNITUDE, 3))))
    }

    pub(crate) fn positive(self) -> Result<f64> {
        match self.number()? {
            value if value <= 0.0 => Err(self.must_be(tr!(positive))),
            value if value < 0.999 / limits::MAGNITUDE => {
                Err(self.must_be(&tr!(at_least_limit, limit = number::ascii(1.0 / limits::MAGNITUDE, 3))))
            }
            value => Ok(value),
        }
    }

    pub(crate) fn non_negative(self) -> Result<f64> {
        let value = self.number()?;
        if value < 0.0 { Err(self.must_be(tr!(zero_or_positive))) } else { Ok(value.abs()) }
    }

    pub(crate) fn whole(self, low: u64, high: u64) -> Result<u64> {
        let value = self.number()?;
        if value.fract() == 0.0 && (low as f64..=high as f64).contains(&value) {
            return Ok(value as u64);
        }
        Err(self.must_be(&tr!(whole_number_in_range, low = low, high = high)))
    }

    pub(crate) fn flag(self) -> Result<bool> {
        self.value.as_bool().map_or_else(|| self.choice(&[("true", true), ("false", false)]), Ok)
    }

    pub(crate) fn text(self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.must_be(tr!(text_in_quotes)))
    }

    pub(crate) fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T> {
        let typed = self.value.as_str().unwrap_or_default();
        options.iter().find(|(name, _)| names::same(name, typed)).map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<&str> = options.iter().map(|(name, _)| *name).collect();
            self.must_be(&tr!(one_of_names, names = names.join(", ")))
        })
    }

    /// The elements of a list. A bare value counts as a list of one.
    pub(crate) fn list(self) -> Vec<Self> {
        match self.value.as_array() {
            Some(values) => values.iter().map(|value| Self { value, ..self }).collect(),
            None => vec![self],
        }
    }

    pub(crate) fn is_text(self) -> bool {
        self.value.is_str()
    }

    pub(crate) fn vector(self, dimension: usize) -> Result<Vector> {
        let parts = self.list();
        if parts.len() != dimension {
            return Err(match dimension {
                1 => self.must_be(tr!(one_number_in_one_dimension)),
                _ => self.must_be(&tr!(a_list_of_n_numbers, n = dimension)).with_help(tr!(write_a_vector_in_brackets)),
            });
        }
        let mut vector = Vector::ZERO;
        for (axis, part) in parts.into_iter().enumerate() {
            vector[axis] = part.number()?;
        }
        Ok(vector)
    }
}
