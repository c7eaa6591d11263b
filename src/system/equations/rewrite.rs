//! Changing one line of the text, as a slider or `--set equations.g=1.6` does.

use super::spelling::with_primes;
use super::statements::{self, span_of};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::formula::Dialect;
use crate::formula::token::{self, Token, TokenKind};

/// A left side, in a form that is the same however it is written.
pub(super) fn canonical(tokens: &[Token]) -> Vec<TokenKind> {
    let mut kinds: Vec<TokenKind> = with_primes(tokens, "t").into_iter().map(|token| token.kind).collect();
    if kinds.ends_with(&[TokenKind::Open, TokenKind::Name("t".to_owned()), TokenKind::Close]) {
        kinds.truncate(kinds.len() - 3);
    }
    kinds
}

/// Whether a left side such as `y(0)` is that of a starting value.
pub(crate) fn is_a_start(key: &str) -> bool {
    let kinds = canonical(&token::split(key, Dialect::Equation));
    matches!(kinds[..], [TokenKind::Name(_), TokenKind::Open, TokenKind::Number(0.0), TokenKind::Close])
}

/// Whether two left sides are one, however they are written.
pub(crate) fn is_the_same_line(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|side| canonical(&token::split(side, Dialect::Equation)));
    a == b
}

/// The bytes of the right side of the line whose left side is `key`.
pub(crate) fn right_side(text: &str, key: &str) -> Option<std::ops::Range<usize>> {
    let wanted = canonical(&token::split(key, Dialect::Equation));
    statements::split(text).ok()?.iter().find_map(|statement| {
        let (right, lefts) = statement.sides.split_last()?;
        lefts.iter().any(|left| canonical(left) == wanted).then(|| span_of(right))
    })
}

/// `text` with `value` on the right of the line whose left side is `key`. A start, a closed form, the energy, or a name
/// that the text uses gets a new line if it has none.
pub(crate) fn rewrite(text: &str, key: &str, value: &str) -> Result<String> {
    let wanted = canonical(&token::split(key, Dialect::Equation));
    let statements = statements::split(text)?;
    let ends_the_line = |token: &Token| {
        matches!(token.kind, TokenKind::Newline | TokenKind::Semicolon | TokenKind::Comment | TokenKind::Assign(_))
    };
    if token::split(value, Dialect::Equation).iter().any(ends_the_line) {
        return Err(Error::input(tr!(text_is_not_one_formula, text = quote(value))));
    }
    let mut known: Vec<&str> = Vec::new();
    for statement in &statements {
        let Some((right, lefts)) = statement.sides.split_last() else { continue };
        let typed = |side: &[Token]| &text[span_of(side)];
        known.extend(lefts.iter().map(|left| typed(left)));
        let Some(found) = lefts.iter().position(|left| canonical(left) == wanted) else { continue };
        let mut changed = text.to_owned();
        if lefts.len() == 1 {
            changed.replace_range(span_of(right), value);
        } else {
            // `a = b = 1` is taken apart, so that the others keep their value.
            let line = |(index, left): (usize, &Vec<Token>)| {
                format!("{} = {}", typed(left), if index == found { value } else { typed(right) })
            };
            changed.replace_range(
                statement.span.clone(),
                &lefts.iter().enumerate().map(line).collect::<Vec<String>>().join("; "),
            );
        }
        return Ok(changed);
    }
    let is_used = || {
        statements.iter().flat_map(|statement| statement.sides.iter().flatten()).any(|token| token.kind == wanted[0])
    };
    let may_be_added = match &wanted[..] {
        [TokenKind::Name(name)] => name == "energy" || (!name.ends_with('\'') && is_used()),
        [TokenKind::Name(word), TokenKind::Name(_)] => word == "exact",
        _ => is_a_start(key),
    };
    if !may_be_added {
        return Err(names::unknown(tr!(equations_have_no_such_line, key = quote(key)), key, &known));
    }
    Ok(format!("{}\n{key} = {value}\n", text.trim_end()))
}
