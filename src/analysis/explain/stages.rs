//! A step as a path through the phase plane, read from how its lines depend on one another.
//!
//! A line is a position if it is given to a force as one, ends the step as one, or is what such a
//! line adds to; likewise a velocity. So the picture needs to know nothing about the method.

use crate::formula::{Binary, Unary};
use crate::methods::stepper::{Expr, Trace, Work};
use crate::system::Vector;

/// `[x, v]`.
pub(crate) type PhaseState = [Vector; 2];

/// An arrow that a line completes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StageArrow {
    /// The number of that line, from 0.
    pub line: usize,
    pub from: PhaseState,
    pub to: PhaseState,
    pub label: String,
    /// It shows the direction `(v, a)` at a point where the method looked, not a move.
    pub is_slope: bool,
}

/// The length of a slope's arrow, in steps.
const SLOPE_LENGTH: f64 = 0.25;

pub(super) fn stages(trace: &Trace) -> Vec<StageArrow> {
    let start = [trace.from.0, trace.from.1];
    let mut stages: Vec<StageArrow> = Vec::new();
    // Where the path has got to, and which lines gave those coordinates.
    let mut here = start;
    let mut sources = [None; 2];
    // A move in one coordinate on the line before, which this line may complete with the other.
    let mut open: Option<(usize, usize)> = None;
    for (index, (line, role)) in trace.lines.iter().zip(roles(trace)).enumerate() {
        let label = line.result.name.clone();
        let value = line.result.value;
        let before = open.take();
        if let Work::Call { damped: true, at: (x, v), .. } = line.work {
            let reach = SLOPE_LENGTH * trace.dt;
            stages.push(StageArrow {
                line: index,
                from: [x, v],
                to: [x + v * reach, v + value * reach],
                label,
                is_slope: true,
            });
            continue;
        }
        let Some(role) = role else { continue };
        // A line that adds to the step's own x or v starts afresh from there.
        let restarts = base(trace, index).is_some_and(|name| source(trace, index, name).is_none());
        let partner =
            before.filter(|&(earlier, other)| other != role && !uses(&line.work, &trace.lines[earlier].result.name));
        if partner.is_none() && restarts && sources[role].is_some() {
            here = start;
            sources = [None; 2];
        }
        let from = here;
        here[role] = value;
        sources[role] = Some(index);
        match stages.last_mut().filter(|_| partner.is_some()) {
            Some(stage) => {
                stage.label =
                    if role == 0 { format!("{label}, {}", stage.label) } else { format!("{}, {label}", stage.label) };
                stage.line = index;
                stage.to = here;
            }
            None => {
                stages.push(StageArrow { line: index, from, to: here, label, is_slope: false });
                open = Some((index, role));
            }
        }
    }
    stages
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
fn source(trace: &Trace, index: usize, name: &str) -> Option<usize> {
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

fn uses(work: &Work, name: &str) -> bool {
    fn mentions(formula: &Expr, name: &str) -> bool {
        match formula {
            Expr::Number(_) => false,
            Expr::Name(quantity) => quantity.name == name,
            Expr::Unary(_, a) => mentions(a, name),
            Expr::Binary(_, a, b) => mentions(a, name) || mentions(b, name),
        }
    }
    match work {
        Work::Formula(formula) => mentions(formula, name),
        _ => true,
    }
}

pub(super) fn value_of(expr: &Expr) -> f64 {
    match expr {
        Expr::Number(value) => *value,
        Expr::Name(quantity) => quantity.value.x,
        Expr::Unary(operation, a) => operation.of(value_of(a)),
        Expr::Binary(operation, a, b) => operation.of(value_of(a), value_of(b)),
    }
}

/// For an unknown of first order, drawn against time: a move to each place where the slope is taken, that slope, and the whole step.
pub(super) fn against_time(trace: &Trace) -> Vec<StageArrow> {
    let point = |t: f64, y: f64| [Vector::X * t, Vector::X * y];
    let [start, end] = [point(trace.t, trace.from.0.x), point(trace.t + trace.dt, trace.to.0.x)];
    let mut arrows = Vec::new();
    for (row, line) in trace.lines.iter().enumerate() {
        let Work::Call { arguments: [y, _, t], .. } = &line.work else { continue };
        let from = point(value_of(t), value_of(y));
        let reach = SLOPE_LENGTH * trace.dt;
        if let Expr::Name(stage) = y {
            arrows.extend(row.checked_sub(1).map(|line| StageArrow {
                line,
                from: start,
                to: from,
                label: stage.name.clone(),
                is_slope: false,
            }));
        }
        let to = point(value_of(t) + reach, value_of(y) + line.result.value.x * reach);
        arrows.push(StageArrow { line: row, from, to, label: line.result.name.clone(), is_slope: true });
    }
    let last = trace.lines.iter().rposition(|line| line.result.name.trim_end_matches('\'') == "x");
    arrows.extend(last.map(|line| StageArrow {
        line,
        from: start,
        to: end,
        label: trace.lines[line].result.name.clone(),
        is_slope: false,
    }));
    arrows
}
