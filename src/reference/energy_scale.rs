//! The energy that drift is a fraction of.

use std::f64::consts::TAU;

use rayon::prelude::*;

use super::{Reference, Segment};
use crate::base::i18n::tr;
use crate::formula::{Binary, NodeId, Operation, Routine, Unary};
use crate::numerics::largest;
use crate::system::{Dynamics, Equations, State, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EnergyScale {
    /// Always positive.
    pub joules: f64,
    source: ScaleSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ScaleSource {
    StartingEnergy,
    PeakKinetic,
    StartAndWeight,
    /// Of a system between walls that hardly moves.
    FallBetweenWalls,
    Unit,
    /// Of equations, whose energy starts near 0 only because its terms cancel.
    LargestTerm,
    One,
}

impl EnergyScale {
    /// What the scale is, to follow "% of".
    pub(crate) fn label(&self) -> &'static str {
        match self.source {
            ScaleSource::StartingEnergy => tr!(starting_energy),
            ScaleSource::PeakKinetic => tr!(peak_kinetic_energy),
            ScaleSource::StartAndWeight => tr!(starting_energy_weight_size),
            ScaleSource::FallBetweenWalls => tr!(energy_of_a_fall_between_walls),
            ScaleSource::Unit => "1 J",
            ScaleSource::LargestTerm => tr!(largest_term_of_the_energy),
            ScaleSource::One => "1",
        }
    }
}

impl Reference {
    /// The energy that drift is a fraction of.
    pub(crate) fn scale(&self) -> EnergyScale {
        *self.scale.get_or_init(|| match &self.start.dynamics {
            Dynamics::Particles(world) => of_particles(self, world),
            Dynamics::Equations(equations) => of_equations(self, equations),
        })
    }

    /// Has drift measured against another run's scale. It must not have been asked for its own yet.
    pub(crate) fn borrow_scale(&self, scale: EnergyScale) {
        let _ = self.scale.set(scale);
    }
}

/// The size of the starting energy, unless that is under a hundredth of the largest of its terms.
fn of_equations(reference: &Reference, equations: &Equations) -> EnergyScale {
    let (factors, nodes): (Vec<f64>, Vec<NodeId>) =
        equations.energy.map(|energy| terms(equations, energy)).unwrap_or_default().into_iter().unzip();
    let routine = Routine::new(&equations.graph, &equations.inputs, &nodes);
    let mut scratch = State::default();
    let mut largest_terms = reference.sample_times(128).filter(|_| !nodes.is_empty()).filter_map(|t| {
        let values = routine.values(t, equations.packed(reference.at(t, &mut scratch)?.state));
        Some(values.iter().zip(&factors).map(|(value, factor)| (value * factor).abs()).fold(0.0, f64::max))
    });
    // The terms at the start decide, unless they are all 0, as they are at rest.
    let term = largest_terms.next().filter(|term| term.is_normal()).unwrap_or_else(|| largest(largest_terms));
    match reference.start.read().energy.abs() {
        joules if joules.is_normal() && joules >= 0.01 * term => {
            EnergyScale { joules, source: ScaleSource::StartingEnergy }
        }
        _ if term.is_normal() => EnergyScale { joules: term, source: ScaleSource::LargestTerm },
        _ => EnergyScale { joules: 1.0, source: ScaleSource::One },
    }
}

/// What is added and subtracted to give `energy`, each with the constant that multiplies it.
fn terms(equations: &Equations, energy: NodeId) -> Vec<(f64, NodeId)> {
    /// Shared sums could otherwise double the list at every line.
    const MOST: usize = 4096;
    let graph = &equations.graph;
    let mut found = Vec::new();
    let mut waiting = vec![(1.0, energy)];
    while let Some((factor, node)) = waiting.pop() {
        let constant = |node: NodeId| graph.constant_at(node);
        match graph.operation(node) {
            _ if found.len() > MOST => found.push((factor, node)),
            Operation::Binary(Binary::Add | Binary::Sub, a, b) => waiting.extend([(factor, a), (factor, b)]),
            Operation::Unary(Unary::Neg, a) => waiting.push((factor, a)),
            Operation::Binary(Binary::Mul, a, b) if let Some(by) = constant(a) => waiting.push((factor * by, b)),
            Operation::Binary(Binary::Mul, a, b) if let Some(by) = constant(b) => waiting.push((factor * by, a)),
            Operation::Binary(Binary::Div, a, b) if let Some(by) = constant(b) => waiting.push((factor / by, a)),
            _ => found.push((factor, node)),
        }
    }
    found
}

/// The energy of the motion, unless that is nothing but round-off.
fn of_particles(reference: &Reference, world: &World) -> EnergyScale {
    /// Of a typical energy: what positions that are off by 10⁻¹¹ of their size would have.
    const ROUND_OFF: f64 = 1e-22;
    let model = world.model();
    let state = &reference.start.state;
    let mass: f64 = world.free_particles().map(|particle| world.masses()[particle]).sum();
    let (scale, typical) = if reference.has_balance() {
        let (low, high) = model.bounds();
        let weight = mass * model.gravity().length() * (high - low).max_element();
        let joules = world.kinetic_energy(&state.v) + world.survey(state).elastic + weight;
        let source = if weight > 0.0 { ScaleSource::StartAndWeight } else { ScaleSource::StartingEnergy };
        let stiffest = largest(model.springs.iter().map(|spring| spring.stiffness * spring.rest_length.powi(2)));
        (EnergyScale { joules, source }, stiffest)
    } else {
        (of_the_true_motion(reference, world), mass * (largest(&state.x) * reference.highest_frequency()).powi(2))
    };
    let fall = model.walls.map_or(0.0, |walls| mass * model.gravity().abs().dot(walls.max - walls.min));
    if scale.joules.is_normal() && scale.joules > ROUND_OFF * typical.max(fall) {
        scale
    } else if fall.is_normal() {
        EnergyScale { joules: fall, source: ScaleSource::FallBetweenWalls }
    } else {
        EnergyScale { joules: 1.0, source: ScaleSource::Unit }
    }
}

/// The larger of the starting energy above equilibrium and the peak kinetic energy.
fn of_the_true_motion(reference: &Reference, world: &World) -> EnergyScale {
    let found = || reference.solved.segments.first()?.solution.equilibrium_energy();
    // Energy is measured from the equilibrium wherever the world has found it.
    let least = world.equilibrium().map(|_| 0.0).or_else(found);
    let start = least.map_or(0.0, |least| world.energy(&reference.start.state, None) - least);
    // Left to itself, a system never has more kinetic energy than it started with in all.
    let is_left_alone =
        !reference.has_events() && world.model().describe_forces(0).iter().all(|force| force.frequency.is_none());
    match if least.is_some() && is_left_alone { 0.0 } else { peak_kinetic(reference) } {
        // A peak that differs only by round-off keeps the plainer name.
        peak if peak > start * (1.0 + 1e-9) => EnergyScale { joules: peak, source: ScaleSource::PeakKinetic },
        _ => EnergyScale { joules: start, source: ScaleSource::StartingEnergy },
    }
}

/// Samples the motion finely, then climbs from the best samples to the top.
fn peak_kinetic(reference: &Reference) -> f64 {
    /// Samples in each of three windows of a segment too long to sample whole.
    const WINDOW: usize = 1024;
    /// How many of the best samples are climbed from.
    const CLIMBS: usize = 12;
    /// A sample costs as much as there are particles. Past this many, which only a chain has, fewer are taken.
    const PARTICLES: usize = 256;
    let thinning = reference.system.points.div_ceil(PARTICLES);
    let window = (WINDOW / thinning).max(16);
    let Some(covered) = reference.covered() else { return 0.0 };
    let fastest =
        reference.systems().map(|system| system.forcing_frequency).fold(reference.highest_frequency(), f64::max);
    // Two dozen samples in a period put one of them within 2 % of each peak.
    let spacing = (TAU / 24.0 / fastest).min(covered.length() / window as f64);
    let kinetic =
        |t: f64| reference.read(covered.clamp(t), &mut State::default()).map_or(0.0, |reading| reading.kinetic);
    // Each sample is a kinetic energy, its time, and how far away its neighbours are.
    let mut samples: Vec<(f64, f64, f64)> = vec![(kinetic(covered.start), covered.start, 0.0)];
    for (index, Segment { start, .. }) in reference.solved.segments.iter().enumerate() {
        let from = start.t;
        let to = reference.solved.segments.get(index + 1).map_or(covered.end, |next| next.start.t);
        let mut sweep = |from: f64, to: f64, count: usize| {
            let gap = (to - from) / count as f64;
            let times = (1..count + 1).into_par_iter().with_min_len(window / 8).map(|i| from + gap * i as f64);
            samples.par_extend(times.map(|t| (kinetic(t), t, gap.min(spacing))));
        };
        let needed = (to - from) / spacing;
        let allowed = (window / reference.solved.segments.len()).max(2);
        if needed <= 3.0 * allowed as f64 {
            sweep(from, to, needed.ceil().max(1.0) as usize);
        } else {
            sweep(from, from + spacing * allowed as f64, allowed);
            sweep(from, to, allowed);
            sweep(to - spacing * allowed as f64, to, allowed);
        }
        // Just after an impulse or a bounce the speed may be higher than at any sample.
        samples.push((start.read().kinetic, from, 0.0));
    }
    samples.sort_by(|a, b| b.0.total_cmp(&a.0));
    let climb = |&(mut best, mut t, mut gap): &(f64, f64, f64)| {
        for _ in 0..32 {
            gap /= 2.0;
            for near in [t - gap, t + gap] {
                let value = kinetic(near);
                if value > best {
                    best = value;
                    t = near;
                }
            }
        }
        best
    };
    samples.par_iter().take(CLIMBS.div_ceil(thinning)).map(climb).reduce(|| 0.0, f64::max)
}
