//! The energy that drift is a fraction of.

use std::f64::consts::TAU;

use rayon::prelude::*;

use super::chain::ChainModes;
use super::{ParticleReference, ReferenceKind};
use crate::base::i18n::tr;
use crate::physics::State;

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

    /// For equations: the size of the starting energy, unless it is small beside the largest of its terms.
    pub(super) fn of_terms(start: f64, largest_term: f64) -> Self {
        match start.abs() {
            joules if joules.is_normal() && joules >= 0.01 * largest_term => {
                Self { joules, source: ScaleSource::StartingEnergy }
            }
            _ if largest_term.is_normal() => Self { joules: largest_term, source: ScaleSource::LargestTerm },
            _ => Self { joules: 1.0, source: ScaleSource::One },
        }
    }

    pub(super) fn of(reference: &ParticleReference) -> Self {
        let (world, state) = reference.start();
        let model = world.model();
        let mass: f64 = world.free_particles().map(|particle| world.masses()[particle]).sum();
        let (joules, source, noise) = if reference.kind() == ReferenceKind::Balance {
            let (low, high) = model.bounds();
            let weight = mass * model.gravity().length() * (high - low).max_element();
            let stiffest =
                model.springs.iter().map(|spring| spring.stiffness * spring.rest_length.powi(2)).fold(0.0, f64::max);
            (
                world.kinetic_energy(&state.v) + world.survey(state).elastic + weight,
                if weight > 0.0 { ScaleSource::StartAndWeight } else { ScaleSource::StartingEnergy },
                stiffest,
            )
        } else {
            // Energy is measured from the equilibrium wherever the world has found it.
            let least = world.equilibrium().map(|_| 0.0).or(reference.chain().and_then(ChainModes::equilibrium_energy));
            let start = least.map_or(0.0, |least| world.energy(state, None) - least);
            // Left to itself, a system never has more kinetic energy than it started with in all.
            let left_alone = model.describe_forces(0).iter().all(|force| force.frequency.is_none())
                && reference.segments.len() == 1
                && reference.segments[0].start == *state
                && world
                    .free_particles()
                    .all(|particle| reference.segments[0].world.held_force(particle).length() == 0.0)
                && reference.segments[0].world.model() == model;
            let peak = if least.is_some() && left_alone { 0.0 } else { peak_kinetic(reference) };
            let reach = state.x.iter().fold(0.0, |most: f64, x| most.max(x.abs())) * reference.highest_frequency();
            let source =
                if peak > start * (1.0 + 1e-9) { ScaleSource::PeakKinetic } else { ScaleSource::StartingEnergy };
            (if source == ScaleSource::PeakKinetic { peak } else { start }, source, mass * reach * reach)
        };
        let fall = model.walls.map_or(0.0, |walls| mass * model.gravity().abs().dot(walls.max - walls.min));
        if joules.is_normal() && joules > 1e-22 * noise.max(fall) {
            Self { joules, source }
        } else if fall.is_normal() {
            Self { joules: fall, source: ScaleSource::FallBetweenWalls }
        } else {
            Self { joules: 1.0, source: ScaleSource::Unit }
        }
    }
}

/// Samples the motion finely, then climbs from the best samples to the top.
fn peak_kinetic(reference: &ParticleReference) -> f64 {
    /// Samples in each of three windows of a segment too long to sample whole.
    const WINDOW: usize = 1024;
    /// How many of the best samples are climbed from.
    const CLIMBS: usize = 12;
    /// A sample costs as much as there are particles. Past this many, which only a chain has, fewer are taken.
    const PARTICLES: usize = 256;
    let thinning = reference.start().0.count().div_ceil(PARTICLES);
    let window = (WINDOW / thinning).max(16);
    let end = reference.end().unwrap_or(0.0);
    let kinetic =
        |t: f64| reference.read(t.clamp(0.0, end), &mut State::default()).map_or(0.0, |reading| reading.kinetic);
    let mut samples: Vec<(f64, f64, f64)> = vec![(kinetic(0.0), 0.0, 0.0)];
    for (index, segment) in reference.segments.iter().enumerate() {
        let from = segment.start_time;
        let to = reference.segments.get(index + 1).map_or(end, |next| next.start_time);
        let fastest = reference.highest_frequency().max(segment.world.model().forcing_frequency());
        let spacing = (TAU / 24.0 / fastest).min(end / window as f64);
        let mut sweep = |from: f64, to: f64, count: usize| {
            let gap = (to - from) / count as f64;
            let times = (1..count + 1).into_par_iter().with_min_len(window / 8).map(|i| from + gap * i as f64);
            samples.par_extend(times.map(|t| (kinetic(t), t, gap.min(spacing))));
        };
        let needed = (to - from) / spacing;
        let allowed = (window / reference.segments.len()).max(2);
        if needed <= 3.0 * allowed as f64 {
            sweep(from, to, needed.ceil().max(1.0) as usize);
        } else {
            sweep(from, from + spacing * allowed as f64, allowed);
            sweep(from, to, allowed);
            sweep(to - spacing * allowed as f64, to, allowed);
        }
        // Just after an impulse or a bounce the speed may be higher than at any sample.
        samples.push((segment.world.kinetic_energy(&segment.start.v), from, 0.0));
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
