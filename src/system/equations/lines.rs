//! What each statement is: an equation of motion, a start, a definition, a closed form or a drawing.

use std::cell::RefCell;
use std::ops::Range;

use super::spelling::{self, stem};
use super::statements::{Statement, span_of};
use super::{Drawn, ValueList, advice, drawing, limits};
use crate::base::error::{Result, quote};
use crate::base::i18n::tr;
use crate::formula::Source;
use crate::formula::token::{self, Token, TokenKind};
use crate::formula::write::name_as_tex;
use crate::formula::{Binary, Comparison, Dialect, Doubt, Formula, Function, Limits, Meaning, Node, Parser, Unary};

pub(super) struct Line {
    pub kind: LineKind,
    /// Of its left side.
    pub span: Range<usize>,
}

pub(super) enum LineKind {
    /// Its left and right sides.
    Motion(Formula, Formula),
    /// The name may have a prime.
    Start(String, Formula),
    Definition(String, Formula),
    Exact(String, Formula),
    Draw(Drawn, Vec<Formula>),
    /// The end of `0 ≤ t ≤ 4`.
    Range(Formula),
}

impl Line {
    /// Whether it bears on the motion, and is more than a number that a slider can change.
    pub(super) fn has_a_formula(&self) -> bool {
        match &self.kind {
            LineKind::Motion(..) => true,
            LineKind::Definition(_, value) => value.value(&|_| None).is_none(),
            LineKind::Start(..) | LineKind::Exact(..) | LineKind::Draw(..) | LineKind::Range(_) => false,
        }
    }

    /// As TeX and as plain text. `list` is what it has in place of one value, if anything.
    pub(super) fn understood(&self, list: Option<&ValueList>) -> [String; 2] {
        let equation = |[left_tex, left]: [String; 2], right: &Formula| {
            let [right_tex, right] = list.map_or_else(|| [right.tex(), right.text()], ValueList::understood);
            [format!("{left_tex} = {right_tex}"), format!("{left} = {right}")]
        };
        match &self.kind {
            LineKind::Motion(left, right) => equation([left.tex(), left.text()], right),
            LineKind::Start(name, value) => {
                equation([format!("{}(0)", name_as_tex(name)), format!("{name}(0)")], value)
            }
            LineKind::Definition(name, value) => equation([name_as_tex(name), name.clone()], value),
            LineKind::Exact(name, value) => {
                equation([format!("\\text{{exact }}{}(t)", name_as_tex(name)), format!("exact {name}")], value)
            }
            LineKind::Range(end) => [format!("0 \\le t \\le {}", end.tex()), format!("0 <= t <= {}", end.text())],
            LineKind::Draw(drawn, arguments) => drawing::understood(drawn, arguments),
        }
    }
}

struct Reader<'a> {
    source: Source<'a>,
    /// The names that have a line for their start.
    unknowns: Vec<&'a str>,
    /// Those that a line defines.
    defined: Vec<&'a str>,
    /// One for each formula that has been read.
    parsers: RefCell<Vec<Parser>>,
}

/// The name and the time of a left side such as `x'(0)`.
fn moment(side: &[Token]) -> Option<(&str, f64)> {
    match side {
        [name, open, Token { kind: TokenKind::Number(time), .. }, close]
            if (&open.kind, &close.kind) == (&TokenKind::Open, &TokenKind::Close) =>
        {
            Some((name.name().filter(|name| Function::named(name).is_none())?, *time))
        }
        _ => None,
    }
}

/// The tokens of `T` in `0 ≤ t ≤ T` or `t ∈ [0, T]`, and none for `t ≥ 0`.
fn end_of_range(tokens: &[Token]) -> Option<&[Token]> {
    use Comparison::{AtLeast, AtMost, Greater, Less};
    use TokenKind::{Close, Comma, Compare, Number, Open, Unknown};
    let is_t = |index: usize| tokens[index].name() == Some("t");
    match &tokens.iter().map(|token| &token.kind).collect::<Vec<&TokenKind>>()[..] {
        [Open, Number(0.0), .., Close] => end_of_range(&tokens[1..tokens.len() - 1]),
        [Number(0.0), Compare(Less | AtMost), _, Compare(Less | AtMost), _, ..] if is_t(2) => Some(&tokens[4..]),
        [_, Unknown(sign), Open, Number(0.0), Comma, _, .., Close] if is_t(0) && sign == "∈" => {
            Some(&tokens[5..tokens.len() - 1])
        }
        [_, Compare(Greater | AtLeast), Number(0.0)] if is_t(0) => Some(&[]),
        _ => None,
    }
}

/// The name that a left side defines.
fn definition(side: &[Token]) -> Option<&str> {
    if let [only] = side { only.name().filter(|name| !name.ends_with('\'')) } else { None }
}

/// Also gives the parser of each formula, which knows where that may have a second reading.
pub(super) fn read(text: &str, statements: &[Statement]) -> Result<(Vec<Line>, Vec<Parser>)> {
    let lefts = || statements.iter().flat_map(|statement| statement.sides.iter().rev().skip(1));
    let reader = Reader {
        source: Source::new(text),
        unknowns: lefts().filter_map(|left| Some(stem(moment(left)?.0).0)).collect(),
        defined: lefts().filter_map(|left| definition(left)).collect(),
        parsers: RefCell::default(),
    };
    let mut lines = Vec::new();
    for Statement { sides, span } in statements {
        match &sides[..] {
            [only] if only[0].name() == Some("draw") => lines.push(reader.drawing(&only[1..], span)?),
            [only] if let Some(end) = end_of_range(only) => {
                lines.extend(
                    (!end.is_empty())
                        .then(|| reader.formula(end))
                        .transpose()?
                        .map(|end| Line { kind: LineKind::Range(end), span: span.clone() }),
                );
            }
            [lefts @ .., right] if !lefts.is_empty() => {
                for left in lefts {
                    lines.push(Line { kind: reader.equation(left, right)?, span: span_of(left) });
                }
            }
            _ => return Err(advice::no_equals_sign(reader.source, &sides.concat(), span)),
        }
    }
    Ok((lines, reader.parsers.take()))
}

impl Reader<'_> {
    fn equation(&self, left: &[Token], right: &[Token]) -> Result<LineKind> {
        let span = span_of(left);
        if let Some(name) = definition(left) {
            self.check_is_free(name, &span)?;
            return Ok(LineKind::Definition(name.to_owned(), self.formula(right)?));
        }
        if let Some((name, time)) = moment(left) {
            if time != 0.0 {
                let help = tr!(write_the_start_at_zero, name = name);
                return Err(self.source.fault(&span, tr!(a_run_starts_at_zero), help));
            }
            return Ok(LineKind::Start(name.to_owned(), self.formula(right)?));
        }
        if let [word, rest @ ..] = left
            && word.name() == Some("exact")
            && rest.first().is_some_and(|name| name.name().is_some())
            && let Node::Name(name) = self.formula(rest)?.node
        {
            return Ok(LineKind::Exact(name, self.formula(right)?));
        }
        if let [above, Token { kind: TokenKind::Operator(Binary::Div), .. }, below] = left
            && let Some((name, _)) = above
                .name()
                .and_then(|name| name.strip_prefix('d'))
                .zip(below.name().filter(|name| name.starts_with('d')))
            && !name.ends_with('\'')
        {
            return Err(self.source.fault(
                &below.span,
                tr!(independent_variable_is_t),
                tr!(write_line, line = format!("d{name}/dt")),
            ));
        }
        Ok(LineKind::Motion(self.formula(left)?, self.formula(right)?))
    }

    fn check_is_free(&self, name: &str, span: &Range<usize>) -> Result<()> {
        let help = match name {
            "dt" => tr!(set_dt_beside_the_equations),
            _ if name == "t" || name == "pi" || Function::named(name).is_some() => tr!(choose_another_name),
            _ => return Ok(()),
        };
        Err(self.source.fault(span, tr!(name_is_reserved, name = quote(name)), help))
    }

    fn drawing(&self, tokens: &[Token], span: &Range<usize>) -> Result<Line> {
        let (drawn, parts) = drawing::read(self.source, tokens, span)?;
        let arguments = parts.into_iter().map(|part| self.formula(part)).collect::<Result<Vec<Formula>>>()?;
        Ok(Line { kind: LineKind::Draw(drawn, arguments), span: span.clone() })
    }

    fn formula(&self, tokens: &[Token]) -> Result<Formula> {
        let limits = Limits { nesting: limits::NESTING, operations: limits::OPERATIONS };
        let mut parser = Parser::of_tokens(tokens.to_vec(), span_of(tokens).end, Dialect::Equation, limits);
        let formula = parser.whole_formula().map_err(|error| advice::syntax(self.source, &parser.tokens, error))?;
        self.parsers.borrow_mut().push(parser);
        Ok(self.resolved(formula))
    }

    /// `y(t)` becomes the name `y`, and `e^x` a call of `exp`.
    fn resolved(&self, Formula { node, span }: Formula) -> Formula {
        let inner = |formula: Box<Formula>| Box::new(self.resolved(*formula));
        let is_e = |formula: &Formula| {
            formula.node == Node::Name("e".to_owned()) && !self.defined.contains(&"e") && !self.unknowns.contains(&"e")
        };
        let node = match node {
            Node::Binary(Binary::Pow, base, power) if is_e(&base) => Node::Unary(Unary::Exp, inner(power)),
            Node::Binary(operator, a, b) => Node::Binary(operator, inner(a), inner(b)),
            Node::Unary(operator, a) => Node::Unary(operator, inner(a)),
            Node::Call(name, arguments) if Function::named(&name).is_some() => {
                Node::Call(name, arguments.into_iter().map(|argument| self.resolved(argument)).collect())
            }
            Node::Call(name, arguments) => {
                let is_start = arguments.iter().any(|argument| argument.node == Node::Number(0.0));
                if !is_start && (name.ends_with('\'') || self.unknowns.contains(&name.as_str())) {
                    Node::Name(name)
                } else {
                    // Whether `k(t)` is a quantity or a product is known only once every line has been read.
                    Node::Call(name, arguments)
                }
            }
            leaf @ (Node::Name(_) | Node::Number(_)) => leaf,
        };
        Formula { node, span }
    }
}

/// Reads a formula as one side of an equation, and finds where it has a second reading. `respell` may change its
/// tokens first, and `meaning` knows the names that it then has.
pub(crate) fn parse_formula(
    text: &str,
    respell: impl FnOnce(Vec<Token>) -> Vec<Token>,
    meaning: &dyn Fn(&str) -> Option<Meaning>,
) -> Result<(Formula, Vec<Doubt>)> {
    crate::base::files::check_size(text.len(), limits::FORMULA_BYTES)?;
    let mut tokens = spelling::with_primes(&token::split(text, Dialect::Equation), "t");
    for token in &mut tokens {
        if let Some(function) =
            token.name().and_then(|name| spelling::aliased(name).filter(|_| meaning(name).is_none()))
        {
            token.kind = TokenKind::Name(function.to_owned());
        }
    }
    let tokens = respell(tokens);
    let limits = Limits { nesting: limits::NESTING, operations: limits::OPERATIONS };
    let mut parser = Parser::of_tokens(tokens, text.len(), Dialect::Equation, limits);
    let source = Source::new(text);
    let formula = parser.whole_formula().map_err(|error| advice::syntax(source, &parser.tokens, error))?;
    Ok((formula, parser.doubts(source, meaning)))
}
