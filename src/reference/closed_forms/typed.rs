//! A typed closed form, checked against the equations and the start before it is believed.

use std::ops::Range;

use crate::base::error::quote;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::formula::{NodeId, Routine};
use crate::numerics::{largest, scattered, uneven_weight};
use crate::reference::Halt;
use crate::reference::segment::Solution;
use crate::system::{Equations, Ode as _, Snapshot, State, TimeSpan};

/// The closed form is looked at this many times across the run, and at ever earlier times near its start.
const SAMPLES: usize = 400;
const EARLY_SAMPLES: i32 = 30;

/// Why a closed form is not used.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    fault: Fault,
    /// The bytes of the equations' text that name the closed form at fault.
    pub span: Range<usize>,
}

/// Each has the name of an unknown or of its derivative.
#[derive(Clone, Debug)]
enum Fault {
    Missing(String),
    /// What the closed form starts at, and what it should.
    Start(String, [f64; 2]),
    /// At a time: the closed form's derivative, and the one that the equation asks for.
    Slope(String, f64, [f64; 2]),
}

impl Refusal {
    /// In the language of the moment.
    pub(crate) fn describe(&self) -> String {
        let apart = |[a, b]: [f64; 2]| {
            [a, b].map(|value| {
                number::pretty(value, ((b / (a - b)).abs().log10() + 2.0).clamp(4.0, 12.0).max(4.0) as usize)
            })
        };
        let why = match &self.fault {
            Fault::Missing(name) => tr!(closed_form_lacks_a_line, name = quote(name)),
            Fault::Start(name, values) => {
                let [given, wanted] = apart(*values);
                tr!(closed_form_has_another_start, name = name, given = given, wanted = wanted)
            }
            Fault::Slope(name, t, values) => {
                let [given, wanted] = apart(*values);
                let t = number::pretty(*t, 3);
                tr!(closed_form_does_not_solve, t = t, name = name, given = given, wanted = wanted)
            }
        };
        tr!(reference_does_not_use_it, why = why)
    }
}

impl Solution for Routine {
    fn write(&self, start: &Snapshot, t: f64, state: &mut State) {
        start.dynamics.unflatten(state, &mut |y| self.call(t, [], y));
    }
}

/// The closed form at one time: the packed state, and its rate of change.
struct Sample {
    t: f64,
    state: Vec<f64>,
    rates: Vec<f64>,
}

/// A routine from `t` to the packed state, and where it blows up if it does.
type ClosedForm = (Routine, Option<(f64, Halt)>);

/// `None` if no closed form was typed.
pub(super) fn check(equations: &Equations, span: TimeSpan) -> Option<Result<ClosedForm, Refusal>> {
    let lines: Vec<&(NodeId, Range<usize>)> =
        equations.unknowns.iter().filter_map(|unknown| unknown.exact.as_ref()).collect();
    let first_line = lines.first()?.1.clone();
    if let Some(missing) = equations.unknowns.iter().find(|unknown| unknown.exact.is_none()) {
        return Some(Err(Refusal { fault: Fault::Missing(missing.name.clone()), span: first_line }));
    }
    let mut nodes: Vec<NodeId> = lines.iter().map(|(node, _)| *node).collect();
    let mut graph = equations.graph.clone();
    let time = &equations.inputs[..1];
    let clock = [(time[0], graph.constant(1.0))];
    let second_order: Vec<NodeId> =
        equations.unknowns.iter().zip(&nodes).filter_map(|(unknown, &node)| unknown.velocity.and(Some(node))).collect();
    nodes.extend(graph.derivatives(&second_order, clock));
    let rates = graph.derivatives(&nodes, clock);
    let [state, rates] = [nodes, rates].map(|outputs| Routine::new(&graph, time, &outputs));
    let sample = |t: f64| Sample { t, state: state.values(t, []), rates: rates.values(t, []) };
    let count = (4_000_000 / (graph.len() + equations.order().pow(2))).clamp(40, SAMPLES);
    // Uneven gaps never fall in with a period.
    let across = (1..count).map(|index| (index as f64 - 0.5 + 0.5 * scattered(index)) / count as f64);
    let early = (1..=EARLY_SAMPLES).rev().map(|halvings| 0.5_f64.powi(halvings) / count as f64);
    let mut samples: Vec<Sample> =
        [0.0].into_iter().chain(early).chain(across).chain([1.0]).map(|part| sample(span.at(part))).collect();
    let halt = samples.windows(2).find_map(|pair| gap(&pair[0], &pair[1], span.start, &sample));
    samples.retain(|sample| halt.is_none_or(|(end, _)| sample.t <= end));
    let Some((place, fault)) = fault(equations, &samples) else { return Some(Ok((state, halt))) };
    let owner = equations.unknowns.iter().position(|unknown| unknown.velocity == Some(place)).unwrap_or(place);
    Some(Err(Refusal { fault, span: lines[owner].1.clone() }))
}

/// Where the closed form is not continuous between two samples, if it is not. Where it is, the trapezoid rule holds
/// on a short enough part of the way.
fn gap(from: &Sample, to: &Sample, start: f64, sample: &dyn Fn(f64) -> Sample) -> Option<(f64, Halt)> {
    let size = |sample: &Sample| sample.state.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let miss = |a: &Sample, b: &Sample| {
        let of = |index: usize| {
            let rise = (b.t - a.t) * (a.rates[index] + b.rates[index]) / 2.0;
            let miss = (b.state[index] - a.state[index] - if rise.is_finite() { rise } else { 0.0 }).abs();
            if miss.is_nan() { f64::INFINITY } else { miss }
        };
        (0..a.state.len()).map(of).fold(0.0, f64::max)
    };
    let allowed = 0.01 * size(from).max(size(to)).min(f64::MAX);
    let mut ends = [from.t, to.t].map(sample);
    for _ in 0..50 {
        if miss(&ends[0], &ends[1]) <= allowed {
            return None;
        }
        let middle = sample((ends[0].t + ends[1].t) / 2.0);
        let first_is_worse = miss(&ends[0], &middle) >= miss(&middle, &ends[1]);
        ends[usize::from(first_is_worse)] = middle;
    }
    let t = ends[0].t;
    Some(if size(&ends[0]) > 1e3 * size(from) { Halt::before_pole(start, t, t) } else { (t, Halt::Stuck) })
}

/// The first place of the packed state at which the closed form is wrong, and how. It may be off by 10⁻⁹ at the start
/// and by 10⁻⁸ in its slope, which is far above round-off and far below any slip of the pen.
fn fault(equations: &Equations, samples: &[Sample]) -> Option<(usize, Fault)> {
    let size = equations.order();
    let is_within = |miss: f64, allowed: f64| miss.abs() <= allowed;
    let first = samples.first()?;
    // Round-off in a sum that cancels goes by the size of its terms, which the first part of the run gives.
    let early = &samples[..samples.len().min(EARLY_SAMPLES as usize + 8)];
    let reach = |values: &mut dyn Iterator<Item = f64>| largest(values.filter(|value| value.is_finite()));
    for (place, start) in equations.packed(&equations.start()).enumerate() {
        let allowed = 1e-9 * (start.abs() + reach(&mut early.iter().map(|sample| sample.state[place])));
        if !is_within(first.state[place] - start, allowed) {
            return Some((place, Fault::Start(equations.state_name(place), [first.state[place], start])));
        }
    }
    let floors: Vec<f64> =
        (0..size).map(|place| 1e-10 * reach(&mut early.iter().map(|sample| sample.rates[place]))).collect();
    let mut faults = samples[1..].iter().filter_map(|Sample { t, state, rates }| {
        let wanted = equations.slope_routine().values(*t, state.iter().copied());
        // A stiff equation magnifies the round-off of the state.
        let direction: Vec<f64> =
            state.iter().enumerate().map(|(place, value)| value.abs() * uneven_weight(place)).collect();
        let mut magnified = vec![0.0; size];
        equations.jacobian_times(*t, state, &direction, &mut magnified);
        let allowed =
            |place: usize| 1e-8 * wanted[place].abs() + 1e-11 * magnified[place].abs().max(0.0) + floors[place];
        let place = (0..size).find(|&place| !is_within(rates[place] - wanted[place], allowed(place)))?;
        Some((*t, place, [rates[place], wanted[place]]))
    });
    // The first fault that is plain to see, or else the first.
    let first = faults.next()?;
    let is_plain = |(_, _, [given, wanted]): &(f64, usize, [f64; 2])| (given - wanted).abs() > 0.01 * wanted.abs();
    let late = |fault: &(f64, usize, [f64; 2])| fault.0 >= early[early.len() - 1].t;
    let (t, place, values) =
        [first].into_iter().chain(faults).find(|fault| is_plain(fault) && late(fault)).unwrap_or(first);
    Some((place, Fault::Slope(equations.state_name(place), t, values)))
}
