//! Which lines of a step are positions and which are velocities, read from how they depend on one another.
//!
//! A line is a position if it is given to a force as one, ends the step as one, or is what such a
//! line adds to; likewise a velocity. So a picture of the step needs to know nothing about the method.

use crate::formula::{Binary, Unary};
use crate::methods::stepper::{Expr, Trace, Work};

/// The line that gives a velocity, or `None` for the one that the step starts with.
type Velocity = Option<usize>;

/// A velocity that a line moves a position by.
pub(super) struct Drift<'a> {
    pub row: usize,
    pub velocity: Velocity,
    /// Its name in that line, and that of the position that is moved.
    pub name: &'a str,
    pub from: &'a str,
}

/// Each velocity once, at the first line that it moves a position in.
pub(super) fn drifts(trace: &Trace) -> Vec<Drift<'_>> {
    let roles = roles(trace);
    let is_a_velocity = |name: &str, line: Velocity| match line {
        None => name == "v",
        // The first of the two lines of a slope that is kept or solved for is a velocity too.
        Some(row) => roles[row] == Some(1) || (roles[row].is_none() && opens_a_pair(trace, row)),
    };
    let mut drifts: Vec<Drift> = Vec::new();
    for (row, line) in trace.lines.iter().enumerate().filter(|(row, _)| roles[*row] == Some(0)) {
        let Work::Formula(formula) = &line.work else { continue };
        for name in names(formula) {
            let velocity = source(trace, row, name);
            if is_a_velocity(name, velocity) && drifts.iter().all(|drift| drift.velocity != velocity) {
                drifts.push(Drift { row, velocity, name, from: base(trace, row).unwrap_or("x") });
            }
        }
    }
    drifts
}

fn opens_a_pair(trace: &Trace, row: usize) -> bool {
    match (&trace.lines[row], trace.lines.get(row + 1)) {
        (line, Some(next)) if line.work == Work::Recall && next.work == Work::Recall => {
            line.result.name == next.result.name.replacen('a', "v", 1)
        }
        (line, _) => matches!(line.work, Work::Stage { is_last_line: false, .. }),
    }
}

/// The velocity at which the line `row` has looked at the system, if that has a name.
pub(super) fn velocity_of(trace: &Trace, row: usize) -> Option<Velocity> {
    match &trace.lines[row].work {
        Work::Call { arguments: [_, Expr::Name(v), _], .. }
        | Work::WithoutSprings { arguments: [_, Expr::Name(v), _] } => Some(source(trace, row, &v.name)),
        Work::Solve { .. } => Some(Some(row)),
        _ => row.checked_sub(1).filter(|&before| opens_a_pair(trace, before)).map(Some),
    }
}

/// For each line: 0 for a position, 1 for a velocity.
fn roles(trace: &Trace) -> Vec<Option<usize>> {
    let mut roles = vec![None; trace.lines.len()];
    for (role, (letter, end)) in [("x", trace.to.0), ("v", trace.to.1)].into_iter().enumerate() {
        let ends = |line: &crate::methods::stepper::TracedLine| {
            line.result.name.trim_end_matches('\'') == letter && line.result.value == end
        };
        if let Some(last) = trace.lines.iter().rposition(ends) {
            roles[last] = Some(role);
        }
    }
    for (index, line) in trace.lines.iter().enumerate().rev() {
        let mut names = vec![(base(trace, index), roles[index])];
        if let Work::Call { arguments, .. } = &line.work {
            names.extend((0..2).map(|role| (leading(trace, index, &arguments[role]), Some(role))));
        }
        for (name, role) in names {
            if let Some(earlier) = name.and_then(|name| source(trace, index, name)) {
                roles[earlier] = roles[earlier].or(role);
            }
        }
    }
    roles
}

/// The line that a name stands for in line `index`; `None` for what the step was given.
pub(super) fn source(trace: &Trace, index: usize, name: &str) -> Option<usize> {
    trace.lines[..index].iter().rposition(|line| line.result.name == name)
}

/// The name that a line adds to or scales: `v` in `(v + f·dt)·factor`.
fn base(trace: &Trace, index: usize) -> Option<&str> {
    match &trace.lines[index].work {
        Work::Formula(formula) => leading(trace, index, formula),
        Work::Solve { arguments: [_, v, ..] } => leading(trace, index, v),
        _ => None,
    }
}

/// The first vector in a formula that has the formula's own unit.
fn leading<'a>(trace: &Trace, index: usize, formula: &'a Expr) -> Option<&'a str> {
    let scaled = |vector: &'a Expr, by: &Expr| leading(trace, index, vector).filter(|_| seconds(trace, index, by) == 0);
    match formula {
        Expr::Name(quantity) if quantity.is_vector => Some(&quantity.name),
        Expr::Binary(Binary::Add | Binary::Sub, a, b) => leading(trace, index, a).or_else(|| leading(trace, index, b)),
        Expr::Binary(Binary::Mul, a, b) => scaled(a, b).or_else(|| scaled(b, a)),
        Expr::Binary(Binary::Div, a, b) => scaled(a, b),
        _ => None,
    }
}

/// The power of seconds in a scalar's unit. A name that a line defines counts as a time if its
/// value scales with `dt` directly, which is all that telling `h₁` from `factor` needs.
fn seconds(trace: &Trace, index: usize, formula: &Expr) -> i32 {
    fn power(formula: &Expr, named: &dyn Fn(&str) -> i32) -> i32 {
        match formula {
            Expr::Name(quantity) => named(&quantity.name),
            Expr::Unary(Unary::Neg | Unary::Abs, a) | Expr::Binary(Binary::Add | Binary::Sub, a, _) => power(a, named),
            Expr::Binary(Binary::Mul, a, b) => power(a, named) + power(b, named),
            Expr::Binary(Binary::Div, a, b) => power(a, named) - power(b, named),
            Expr::Binary(Binary::Pow, a, _) => power(a, named),
            _ => 0,
        }
    }
    let given = |name: &str| i32::from(name == "dt" || name == "t") - i32::from(name == "k");
    power(formula, &|name| match source(trace, index, name).map(|earlier| &trace.lines[earlier].work) {
        Some(Work::Formula(definition)) => power(definition, &given),
        _ => given(name),
    })
}

fn names(formula: &Expr) -> Vec<&str> {
    match formula {
        Expr::Number(_) => Vec::new(),
        Expr::Name(quantity) => vec![&quantity.name],
        Expr::Unary(_, a) => names(a),
        Expr::Binary(_, a, b) => [names(a), names(b)].concat(),
    }
}

/// Along one axis.
pub(super) fn value_of(formula: &Expr, axis: usize) -> f64 {
    match formula {
        Expr::Number(value) => *value,
        Expr::Name(quantity) => quantity.value[if quantity.is_vector { axis } else { 0 }],
        Expr::Unary(operation, a) => operation.of(value_of(a, axis)),
        Expr::Binary(operation, a, b) => operation.of(value_of(a, axis), value_of(b, axis)),
    }
}
