//! A list as the value of a parameter or a start, which asks for a run with each value.

use std::ops::Range;

use super::rewrite::{canonical, is_a_start};
use super::statements::{Statement, span_of};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::formula::token::{Token, TokenKind};
use crate::formula::{Source, list};

#[derive(Clone, Debug)]
pub(crate) struct ValueList {
    /// The left side of its line, with primes and with its Greek spelt out.
    pub key: String,
    pub values: Vec<f64>,
    /// The bytes of the left side, and of the list.
    pub spans: [Range<usize>; 2],
}

/// Takes the lists out of the statements, and leaves the first value of each.
pub(super) fn take(text: &str, statements: &mut [Statement]) -> Result<Vec<ValueList>> {
    let mut lists = Vec::new();
    for statement in statements {
        let [lefts @ .., right] = &mut statement.sides[..] else { continue };
        let span = span_of(right);
        let typed = &text[span.clone()];
        if lefts.is_empty() || !list::is_one(typed) || right[0].kind != TokenKind::Open {
            continue;
        }
        let key = match (&canonical(&lefts[0])[..], lefts.len()) {
            ([TokenKind::Name(name)], 1) if !name.ends_with('\'') => name.clone(),
            ([TokenKind::Name(name), ..], 1) if is_a_start(&text[span_of(&lefts[0])]) => format!("{name}(0)"),
            _ => return Err(Source::new(text).fault(&span, tr!(list_is_out_of_place), tr!(give_the_list_a_name))),
        };
        let moved = |error: Error| {
            let inner = error.place().map_or(0..typed.len(), |place| place.span.clone());
            error.at(text, span.start + inner.start..span.start + inner.end)
        };
        let values = list::numbers(typed).map_err(moved)?;
        *right = vec![Token { kind: TokenKind::Number(values[0]), span: span.clone() }];
        lists.push(ValueList { key, values, spans: [span_of(&lefts[0]), span] });
    }
    Ok(lists)
}

impl ValueList {
    /// The list as TeX and as plain text.
    pub(super) fn understood(&self) -> [String; 2] {
        use crate::base::text::number::{ascii, tex};
        let written = |write: fn(f64, usize) -> String, dots: &str| match &self.values[..] {
            [first, second, _, _, _, .., last] => {
                format!("[{}, {}, {dots}, {}]", write(*first, 5), write(*second, 5), write(*last, 5))
            }
            all => format!("[{}]", all.iter().map(|value| write(*value, 5)).collect::<Vec<String>>().join(", ")),
        };
        [written(tex, "\\ldots"), written(ascii, "…")]
    }
}
