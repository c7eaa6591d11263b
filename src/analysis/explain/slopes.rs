//! The slopes that a step follows, each at the place where it was taken. They are read from the trace, so they hold for
//! any method, rule or tableau.

use super::roles::{self, value_of};
use crate::methods::stepper::{Expr, Trace, Work};
use crate::run::StepTrace;
use crate::system::{Snapshot, State, System};

/// A slope that is kept from an earlier step is that of an earlier state if they agree to this part of their size. It
/// allows for single precision.
const SAME_SLOPE: f64 = 1e-5;

#[derive(Clone, Debug)]
pub(crate) struct Slope {
    /// The line of the trace that gives it.
    pub row: usize,
    pub at: Snapshot,
    /// What moves the positions, and what moves the velocities. A method that moves them in turn takes one at a time, and
    /// a place that is only predicted, and then corrected, has neither.
    pub parts: [bool; 2],
    /// By coordinate: its entry in a state, and the rates of its position and its velocity.
    rates: Vec<(usize, [f64; 2])>,
}

impl Slope {
    /// Where it leads in this time.
    pub(crate) fn followed_for(&self, time: f64) -> Snapshot {
        let mut end = Snapshot { t: self.at.t + time, ..self.at.clone() };
        for &(entry, rates) in &self.rates {
            end.state.x[entry] += if self.parts[0] { rates[0] * time } else { 0.0 };
            end.state.v[entry] += if self.parts[1] { rates[1] * time } else { 0.0 };
        }
        end
    }
}

/// One coordinate's part in a slope.
struct Sample {
    t: f64,
    /// Its position and its velocity, and their rates.
    at: [f64; 2],
    rates: [f64; 2],
}

/// One coordinate of the traced step.
struct Traced<'a> {
    trace: &'a Trace,
    axis: usize,
    entry: usize,
    is_first_order: bool,
}

impl Traced<'_> {
    fn result(&self, row: usize) -> f64 {
        self.trace.lines[row].result.value[self.axis]
    }

    /// The value that a name has in the line `row`.
    fn named(&self, row: usize, name: &str) -> f64 {
        let given = if name == "v" { self.trace.from.1 } else { self.trace.from.0 };
        roles::source(self.trace, row, name).map_or(given[self.axis], |earlier| self.result(earlier))
    }

    /// `rate` is the acceleration, or the slope of an unknown of first order.
    fn sample(&self, t: f64, at: [f64; 2], rate: f64) -> Sample {
        Sample { t, at, rates: if self.is_first_order { [rate, 0.0] } else { [at[1], rate] } }
    }

    /// What the line `row` has found out about the system, if it has looked at it.
    fn look(&self, row: usize) -> Option<Sample> {
        let value = |formula: &Expr| value_of(formula, self.axis);
        let result = self.result(row);
        Some(match &self.trace.lines[row].work {
            Work::Call { arguments: [.., t], at: (x, v), .. } => {
                self.sample(value(t), [x[self.axis], v[self.axis]], result)
            }
            Work::WithoutSprings { arguments: [x, v, t] } => self.sample(value(t), [x, v].map(value), result),
            Work::Solve { arguments } => {
                let [x, v, t, reach, h] = arguments.each_ref().map(value);
                self.sample(t, [x + result * reach, result], (result - v) / h)
            }
            Work::SolveFirstOrder { arguments } => {
                let [y, t, h] = arguments.each_ref().map(value);
                self.sample(t, [result, 0.0], (result - y) / h)
            }
            // A stage has two lines, and the second has its rate.
            Work::Stage { t, at: (x, v), is_last_line: true } => self.sample(*t, [x[self.axis], v[self.axis]], result),
            Work::Stage { .. } | Work::Formula(_) | Work::Projection { .. } | Work::Recall => return None,
        })
    }

    /// The place that the line `row` corrects, if it corrects one. `last` has led there.
    fn predicted(&self, row: usize, last: &Slope) -> Option<Sample> {
        let Work::Projection { predicted, .. } = &self.trace.lines[row].work else { return None };
        Some(self.sample(
            self.trace.t + self.trace.dt,
            [value_of(predicted, self.axis), last.at.state.v[self.entry]],
            0.0,
        ))
    }

    /// The slope at an earlier state, if that is what the line `row` recalls. `rates` are that state's.
    fn recalled(&self, row: usize, earlier: &Snapshot, rates: &State) -> Option<Sample> {
        let rate = if self.is_first_order { rates.x[self.entry] } else { rates.v[self.entry] };
        let at = [earlier.state.x[self.entry], earlier.state.v[self.entry]];
        let is_the_same = |kept: f64, own: f64| (kept - own).abs() <= SAME_SLOPE * own.abs();
        let velocity = roles::velocity_of(self.trace, row).flatten().filter(|_| !self.is_first_order);
        velocity.is_none_or(|line| is_the_same(self.result(line), at[1])).then_some(())?;
        // A method may keep the force without the damping.
        let is_kept = |rate: &f64| is_the_same(self.result(row), *rate);
        [rate, rate + self.trace.k * at[1]].into_iter().find(is_kept).map(|rate| self.sample(earlier.t, at, rate))
    }
}

/// In the order that the method takes them. `earlier` holds the lane's last few states, for slopes that it has kept.
pub(crate) fn slopes(step: &StepTrace, system: &System, earlier: &[Snapshot]) -> Vec<Slope> {
    // Each unknown has a trace of its own, and a particle has one for all its axes.
    let has_one_trace = step.traces.len() < system.coordinates.len();
    let all: Vec<Traced> = (system.coordinates.iter().enumerate())
        .map(|(index, coordinate)| Traced {
            trace: &step.traces[if has_one_trace { 0 } else { index }],
            axis: if has_one_trace { index } else { 0 },
            entry: coordinate.entry,
            is_first_order: coordinate.velocity_name.is_none(),
        })
        .collect();
    let Some(first) = all.first() else { return Vec::new() };
    let trace = first.trace;
    let slope = |row: usize, samples: Vec<Sample>, parts: [bool; 2]| {
        let mut at = Snapshot { t: samples[0].t, ..step.before.clone() };
        for (traced, sample) in all.iter().zip(&samples) {
            [at.state.x[traced.entry], at.state.v[traced.entry]] = sample.at;
        }
        Slope { row, at, parts, rates: all.iter().zip(samples).map(|(one, own)| (one.entry, own.rates)).collect() }
    };
    let recalled = |row: usize| {
        let is_a_value = trace.lines[row].work == Work::Recall && !trace.lines[row].result.name.is_empty();
        let states = [&step.before].into_iter().chain(earlier.iter().rev());
        states.filter(|_| is_a_value && all.iter().any(|one| one.result(row) != 0.0)).find_map(|state| {
            let rates = state.dynamics.rates(state.t, &state.state);
            all.iter().map(|one| one.recalled(row, state, &rates)).collect::<Option<Vec<Sample>>>()
        })
    };

    // The velocities that move the position. One that no look at the system goes with is a slope by itself.
    let mut drifts = if system.is_second_order() { roles::drifts(trace) } else { Vec::new() };
    let mut slopes: Vec<Slope> = Vec::new();
    for row in 0..trace.lines.len() {
        if let Some(samples) = all.iter().map(|one| one.look(row)).collect::<Option<_>>().or_else(|| recalled(row)) {
            let velocity = roles::velocity_of(trace, row);
            let is_its_own = |drift: &roles::Drift| drift.row > row && Some(drift.velocity) == velocity;
            let moves_positions = !system.is_second_order() || drifts.iter().any(is_its_own);
            drifts.retain(|drift| !is_its_own(drift));
            slopes.push(slope(row, samples, [moves_positions, true]));
        }
        if let Some(samples) = all.iter().map(|one| one.predicted(row, slopes.last()?)).collect() {
            slopes.push(slope(row, samples, [false; 2]));
        }
        for drift in drifts.iter().filter(|drift| drift.row == row) {
            let t = slopes.last().map_or(trace.t, |last| last.at.t);
            let sample = |one: &Traced| one.sample(t, [drift.from, drift.name].map(|name| one.named(row, name)), 0.0);
            slopes.push(slope(row, all.iter().map(sample).collect(), [true, false]));
        }
    }
    slopes.retain(|slope| slope.at.t.is_finite() && slope.at.state.is_finite());
    slopes
}
