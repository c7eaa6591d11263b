//! An equation solved for the one derivative that it is linear in.

use std::ops::Range;

use crate::formula::{Binary, Formula, Node, Unary};

/// `coefficient·name + rest`. A part that is `None` is 0.
struct Linear {
    coefficient: Option<Formula>,
    rest: Option<Formula>,
}

fn mentions(formula: &Formula, name: &str) -> bool {
    formula.names().iter().any(|(used, _)| *used == name)
}

fn negated(a: Formula) -> Formula {
    match a.node {
        Node::Unary(Unary::Neg, inner) => *inner,
        _ => Formula { span: a.span.clone(), node: Node::Unary(Unary::Neg, a.into()) },
    }
}

fn sum(operator: Binary, a: Option<Formula>, b: Option<Formula>) -> Option<Formula> {
    match (a, b) {
        (Some(a), Some(b)) => Some(Formula::binary(operator, a, b)),
        (None, Some(b)) if operator == Binary::Sub => Some(negated(b)),
        (a, b) => a.or(b),
    }
}

fn product(operator: Binary, a: Formula, b: Formula) -> Formula {
    match (&a.node, &b.node) {
        (_, Node::Number(1.0)) => a,
        (Node::Number(1.0), _) if operator == Binary::Mul => b,
        _ => Formula::binary(operator, a, b),
    }
}

/// Fails with the span of a part that is not linear in `name`.
fn split(formula: &Formula, name: &str) -> Result<Linear, Range<usize>> {
    let each = |part: &Formula, change: &dyn Fn(Formula) -> Formula| {
        split(part, name)
            .map(|Linear { coefficient, rest }| Linear { coefficient: coefficient.map(change), rest: rest.map(change) })
    };
    match &formula.node {
        _ if !mentions(formula, name) => {
            Ok(Linear { coefficient: None, rest: Some(formula.clone()).filter(|rest| rest.node != Node::Number(0.0)) })
        }
        Node::Name(_) => Ok(Linear {
            coefficient: Some(Formula { node: Node::Number(1.0), span: formula.span.clone() }),
            rest: None,
        }),
        Node::Unary(Unary::Neg, a) => each(a, &negated),
        Node::Binary(operator @ (Binary::Add | Binary::Sub), a, b) => {
            let a = split(a, name)?;
            let b = split(b, name)?;
            Ok(Linear {
                coefficient: sum(*operator, a.coefficient, b.coefficient),
                rest: sum(*operator, a.rest, b.rest),
            })
        }
        Node::Binary(operator @ (Binary::Mul | Binary::Div), a, b) if !mentions(b, name) => {
            each(a, &|part| product(*operator, part, (**b).clone()))
        }
        Node::Binary(Binary::Mul, a, b) if !mentions(a, name) => {
            each(b, &|part| product(Binary::Mul, (**a).clone(), part))
        }
        _ => Err(formula.span.clone()),
    }
}

/// The formula for `name` that `left = right` gives. Fails with the span of a part that is not linear in it.
pub(super) fn solve(left: &Formula, right: &Formula, name: &str) -> Result<Formula, Range<usize>> {
    let (left, right) = if mentions(left, name) { (left, right) } else { (right, left) };
    let zero = || Formula { node: Node::Number(0.0), span: right.span.clone() };
    let own = split(left, name)?;
    let other = split(right, name)?;
    let coefficient = sum(Binary::Sub, own.coefficient, other.coefficient).unwrap_or_else(zero);
    // Each term changes sides by itself, as it would on the board.
    let mut rest = other.rest;
    let mut terms = Vec::new();
    let mut remaining = own.rest;
    while let Some(formula) = remaining.take() {
        match formula.node {
            Node::Binary(operator @ (Binary::Add | Binary::Sub), a, b) => {
                terms.push((if operator == Binary::Add { Binary::Sub } else { Binary::Add }, *b));
                remaining = Some(*a);
            }
            Node::Unary(Unary::Neg, a) => terms.push((Binary::Add, *a)),
            _ => terms.push((Binary::Sub, formula)),
        }
    }
    for (operator, term) in terms.into_iter().rev() {
        rest = sum(operator, rest, Some(term));
    }
    Ok(product(Binary::Div, rest.unwrap_or_else(zero), coefficient))
}
