//! What the names of a statement stand for: `dy/dt` is `y'`, `arcsin` is `asin`, and `xy` may be `x·y`.
//!
//! This is the only place that deals with how the names of equations were written.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::limits;
use super::statements::{Statement, span_of};
use crate::base::error::{Result, quote};
use crate::base::i18n::tr;
use crate::formula::Source;
use crate::formula::token::{self, Token, TokenKind};
use crate::formula::{Binary, Dialect, Function};

/// Each counts only where the text does not use it as a name of its own.
const ALIASES: [(&str, &str); 5] =
    [("sgn", "sign"), ("arcsin", "asin"), ("arccos", "acos"), ("arctan", "atan"), ("sen", "sin")];

/// The function that `word` is another name of.
pub(super) fn aliased(word: &str) -> Option<&'static str> {
    ALIASES.iter().find(|(alias, _)| *alias == word).map(|(_, function)| *function)
}

/// A name that is typed by itself, in the spelling that equations give it.
pub(super) fn name(typed: &str) -> String {
    match &with_primes(&token::split(typed, Dialect::Equation), "t")[..] {
        [Token { kind: TokenKind::Name(name), .. }] => name.clone(),
        _ => typed.to_owned(),
    }
}

/// A name without its primes, and how many it had.
pub(super) fn stem(name: &str) -> (&str, usize) {
    let stem = name.trim_end_matches('\'');
    (stem, name.len() - stem.len())
}

/// The arguments of a left side such as `f(t, y)`.
fn arguments(side: &[Token]) -> Option<Vec<&str>> {
    let [_, open, inside @ .., close] = side else { return None };
    let groups = inside.split(|token| token.kind == TokenKind::Comma);
    let names = groups.map(|group| if let [only] = group { only.name() } else { None });
    names.collect::<Option<Vec<&str>>>().filter(|_| open.kind == TokenKind::Open && close.kind == TokenKind::Close)
}

/// `t`, unless the text has none and writes `dy/dx` or `y'(x)` with a letter that it does not define.
fn other_name_for_time(statements: &[Statement]) -> String {
    let sides = || statements.iter().flat_map(|statement| &statement.sides);
    let is_defined = |letter: &str| {
        let mut lefts = statements.iter().flat_map(|statement| statement.sides.iter().rev().skip(1));
        lefts.any(|left| {
            left[0].name().is_some_and(|name| stem(name).0 == letter)
                && (left.len() == 1 || left[1].kind == TokenKind::Open)
        })
    };
    let has_t = sides().flatten().any(|token| matches!(token.name(), Some("t" | "dt" | "dt2")));
    let is_used_as_time = |letter: &str| {
        let is_argument = |at: &[Token]| {
            at[0].name().is_some_and(|name| name.ends_with('\''))
                && at[1].kind == TokenKind::Open
                && at[2].name() == Some(letter)
                && at[3].kind == TokenKind::Close
        };
        sides().any(|side| {
            side.windows(4).any(is_argument) || (0..side.len()).any(|at| leibniz(&side[at..], letter).is_some())
        })
    };
    ["x", "s", "z", "r", "tau", "T"]
        .into_iter()
        .find(|letter| !has_t && !is_defined(letter) && is_used_as_time(letter))
        .unwrap_or("t")
        .to_owned()
}

/// Rewrites the statements with plain names. Gives the names that were read as something else, each with what.
pub(super) fn settle(text: &str, statements: &mut [Statement]) -> Result<Vec<(String, String)>> {
    let source = Source::new(text);
    let time = other_name_for_time(statements);
    for side in statements.iter_mut().flat_map(|statement| &mut statement.sides) {
        for token in side.iter() {
            source.limit(
                &token.span,
                token.name().map_or(0, |name| name.chars().count()),
                limits::NAME_LENGTH,
                tr!(characters_in_a_name),
            )?;
        }
        *side = with_primes(side, &time);
    }
    let mut declared: HashSet<String> = HashSet::new();
    let mut functions: HashMap<String, Vec<Token>> = HashMap::new();
    for statement in statements.iter() {
        for left in statement.sides.split_last().map_or(&[][..], |(_, lefts)| lefts) {
            let Some((name, primes)) = left[0].name().map(stem) else { continue };
            let is_start = matches!(left[..], [_, _, Token { kind: TokenKind::Number(_), .. }, _])
                && left[1].kind == TokenKind::Open;
            let is_function = primes == 0
                && arguments(left).is_some_and(|names| !matches!(names[..], [only] if only.ends_with('\'')));
            if is_start || is_function || (left.len() == 1 && primes == 0) {
                declared.insert(name.to_owned());
            }
            if is_function && Function::named(name).is_none() {
                functions.insert(name.to_owned(), left[1..].to_vec());
            }
        }
    }
    let mut readings: Vec<(String, String)> = Vec::from_iter((time != "t").then(|| (time.clone(), "t".to_owned())));
    declared.insert(time.clone());
    for side in statements.iter_mut().flat_map(|statement| &mut statement.sides) {
        let mut plain = Vec::new();
        let mut rest = &side[..];
        while let [first, after @ ..] = rest {
            rest = after;
            let is_keyword = plain.is_empty()
                && after.first().is_some_and(|next| next.name().is_some())
                && matches!(first.name(), Some("draw" | "exact"));
            let follows_draw = matches!(&plain[..], [Token { kind: TokenKind::Name(word), .. }] if word == "draw");
            let Some(name) = first.name().filter(|_| !is_keyword && !follows_draw) else {
                plain.push(first.clone());
                continue;
            };
            let mut span = first.span.clone();
            if let Some(own) =
                functions.get(name).filter(|_| after.first().is_some_and(|next| next.kind == TokenKind::Open))
            {
                let is_same =
                    after.get(..own.len()).is_some_and(|given| given.iter().zip(own).all(|(a, b)| a.kind == b.kind));
                if !is_same {
                    let call = quote(&format!("{name}{}", source.typed(&span_of(own))));
                    let message = tr!(function_has_fixed_arguments, name = quote(name));
                    return Err(source.fault(&first.span, message, tr!(write_line, line = call)));
                }
                span.end = span_of(&after[..own.len()]).end;
                rest = &after[own.len()..];
            }
            let parts = factors(name, &declared).unwrap_or_else(|| vec![name.to_owned()]);
            let renamed = |part: String| if part == time { "t".to_owned() } else { part };
            let product = (name.to_owned(), parts.join("·"));
            if parts.len() > 1
                && parts.iter().all(|part| Function::named(part).is_none())
                && readings.len() < 16
                && !readings.contains(&product)
            {
                readings.push(product);
            }
            let spans = spans_of_factors(source, span.clone(), &parts).unwrap_or_else(|| vec![span; parts.len()]);
            plain.extend(
                parts.into_iter().zip(spans).map(|(part, span)| Token { kind: TokenKind::Name(renamed(part)), span }),
            );
        }
        *side = plain;
    }
    Ok(readings)
}

/// Where each factor is among the bytes `span` of their name. `None` if some share a letter, as `e·t·a` do in `η`.
fn spans_of_factors(source: Source, mut span: Range<usize>, factors: &[String]) -> Option<Vec<Range<usize>>> {
    let mut spans = Vec::new();
    for factor in factors.split_last()?.1 {
        let typed = source.typed(&span);
        let spells_it = |length: &usize| {
            let word = name(&typed[..*length]);
            word == *factor || aliased(&word) == Some(factor)
        };
        let length = typed.char_indices().map(|(at, _)| at).take(4 * limits::NAME_LENGTH).find(spells_it)?;
        spans.push(span.start..span.start + length);
        span.start += length;
    }
    spans.push(span);
    Some(spans)
}

/// The known names that `name` is made of, if there is just one way to make it.
fn factors(name: &str, declared: &HashSet<String>) -> Option<Vec<String>> {
    let known = |word: &str| {
        let is_own = declared.contains(word) || ["t", "pi", "e"].contains(&word) || Function::named(word).is_some();
        is_own.then(|| word.to_owned()).or_else(|| aliased(word).map(str::to_owned))
    };
    let (word, primes) = stem(name);
    let mut parts = match known(word) {
        Some(whole) => vec![whole],
        None if word == "dt" => return None,
        None => {
            // By byte: in how many ways the text from there on can be made, and one of them.
            let mut ways: Vec<(u8, Vec<String>)> = vec![(0, Vec::new()); word.len() + 1];
            ways[word.len()].0 = 1;
            for start in (0..word.len()).rev() {
                for end in start + 1..=word.len() {
                    if let Some(first) = word.get(start..end).filter(|_| ways[end].0 > 0).and_then(known) {
                        ways[start] =
                            (ways[start].0.saturating_add(ways[end].0), [&[first], &ways[end].1[..]].concat());
                    }
                }
            }
            Some(ways.swap_remove(0)).filter(|(count, _)| *count == 1)?.1
        }
    };
    parts.last_mut()?.push_str(&"'".repeat(primes));
    Some(parts)
}

/// A power as in `²` or `^2`, and the tokens after it.
fn raised(tokens: &[Token]) -> Option<(usize, &[Token])> {
    let (power, rest) = match tokens {
        [Token { kind: TokenKind::Superscript(power), .. }, rest @ ..]
        | [
            Token { kind: TokenKind::Operator(Binary::Pow), .. },
            Token { kind: TokenKind::Number(power), .. },
            rest @ ..,
        ] => (*power, rest),
        _ => return None,
    };
    [2.0, 3.0, 4.0].contains(&power).then_some((power as usize, rest))
}

/// The derivative in Leibniz's notation that opens `tokens`, as a name with primes, and the tokens after it.
fn leibniz<'a>(tokens: &'a [Token], time: &str) -> Option<(String, &'a [Token])> {
    let (first, rest) = tokens.split_first()?;
    let word = first.name()?.strip_prefix('d')?;
    let digit = |word: &str| word.get(..1)?.parse::<usize>().ok().filter(|order| (2..=4).contains(order));
    let (order, mut name, rest) = match (digit(word), raised(rest).filter(|_| word.is_empty())) {
        (Some(order), _) => (order, &word[1..], rest),
        (None, Some((order, rest))) => (order, word, rest),
        (None, None) => (1, word, rest),
    };
    let mut rest = rest;
    if let Some(apart) = rest.first().and_then(Token::name).filter(|_| name.is_empty()) {
        name = apart;
        rest = &rest[1..];
    }
    let [Token { kind: TokenKind::Operator(Binary::Div), .. }, below, rest @ ..] = rest else { return None };
    let mut rest = match below.name()?.strip_prefix('d')?.strip_prefix(time)? {
        "" if order == 1 => rest,
        "" => raised(rest).filter(|(power, _)| *power == order)?.1,
        digits => Some(rest).filter(|_| digits == order.to_string())?,
    };
    // `d/dt y`.
    if name.is_empty() {
        name = rest.first()?.name()?;
        rest = &rest[1..];
    }
    Some((format!("{name}{}", "'".repeat(order)), rest))
}

/// `time` is the name of the independent variable.
pub(super) fn with_primes(tokens: &[Token], time: &str) -> Vec<Token> {
    let mut plain = Vec::new();
    let mut rest = tokens;
    while let [first, after @ ..] = rest {
        let (kind, after) = leibniz(rest, time)
            .map_or_else(|| (first.kind.clone(), after), |(name, after)| (TokenKind::Name(name), after));
        plain.push(Token { kind, span: span_of(&rest[..rest.len() - after.len()]) });
        rest = after;
    }
    plain
}
