//! A scenario run again and again, with the time step halved each time.
//!
//! Each lane has a twin in the other precision. The gap between the two is f32's round-off, and
//! scaled down it is f64's. So the floor is measured, and suits methods that amplify round-off.

use std::sync::Arc;

use super::{ErrorSample, Modes, Order};
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::numerics::{largest, length};
use crate::reference::ReferenceKind;
use crate::run::{Estimate, Setup, Simulation};
use crate::scenario::LaneSpec;
use crate::system::{Action, Precision, State, TimeSpan};

/// The most steps in the finest run, times the cost of a step. One oscillator's costs 4.
const WORK: u64 = 1 << 19;
/// The fewest steps in the coarsest run, and its largest `ω·dt` unless the scenario's is larger.
const COARSEST: (u64, f64) = (2, 2.0);
/// A long run is compared with the reference at this many evenly spaced steps, and more at first.
const COMPARISONS: u64 = 1024;
/// In fewer radians than this a spring does so little that any method may look exact.
const LEAST_SWING: f64 = 0.01;
/// A study of tolerances covers these relative ones, and ends for a lane that has made this many force evaluations for
/// each step of the finest run.
const TOLERANCES: std::ops::RangeInclusive<f64> = 1e-13..=0.2;
const MOST_EVALUATIONS: u64 = 2;
const F64_OVER_F32: f64 = f64::EPSILON / f32::EPSILON as f64;

/// Why a study covers only the start of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cut {
    /// Steps fine enough for the whole run would be too many.
    Work,
    Wall,
    ReferenceEnds,
}

#[derive(Debug)]
pub(crate) struct Convergence {
    setup: Arc<Setup>,
    span: TimeSpan,
    cut: Option<Cut>,
    /// The method's own time steps that are still to run, finest first, each with its step count.
    pending: Vec<(f64, u64)>,
    total_steps: u64,
    /// Adaptive lanes stay adaptive, with a finer tolerance in each run. Otherwise they take fixed steps.
    varies_tolerances: bool,
    running: Option<Refinement>,
    /// By lane, from coarse to fine.
    samples: Vec<Vec<ErrorSample>>,
    /// The largest `(x, v/ω)` of the reference, m.
    size: f64,
}

/// One run of the lanes, each followed by its twin.
#[derive(Debug)]
struct Refinement {
    simulation: Simulation,
    /// Events had to move to fall on a step, so the scenario's own reference does not apply.
    own_reference: bool,
    /// The scenario's lanes that take part.
    lanes: Vec<usize>,
    /// For each of those: the largest error, and the largest gap from its twin.
    worst: Vec<[f64; 2]>,
    exact: State,
}

impl Convergence {
    /// Plans the study; [`Self::advance`] does the work.
    pub(crate) fn new(setup: &Arc<Setup>) -> Self {
        let scenario = &setup.scenario;
        let reference = &setup.reference;
        let cost =
            if reference.start().dynamics.oscillator().is_some() { 4 } else { 16 + setup.scenario.system().size };
        let most_steps = (WORK / cost).max(256);
        let (span, cut, rate) = match reference.covered() {
            Some(covered) => choose_span(setup, covered, most_steps as f64),
            None => (scenario.schedule().span(0), None, 0.0),
        };
        // Halving the scenario's own dt keeps every event on a step.
        let steps = |dt: f64| scenario.schedule().rescaled(dt).step_at(span.end);
        let mut dt = scenario.dt() * (span.length() / scenario.dt()).log2().ceil().exp2();
        let mut pending = Vec::new();
        while dt.is_normal() && steps(dt) <= most_steps {
            if steps(dt) >= COARSEST.0 && (dt * rate <= COARSEST.1 || dt <= scenario.dt()) {
                pending.insert(0, (dt, steps(dt)));
            }
            dt /= 2.0;
        }
        let total_steps = pending.iter().map(|(_, steps)| steps).sum();
        let samples = vec![Vec::new(); scenario.lanes().len()];
        Self {
            setup: Arc::clone(setup),
            span,
            cut,
            pending,
            total_steps,
            varies_tolerances: false,
            running: None,
            samples,
            size: 0.0,
        }
    }

    /// Leaves out the runs of more than `steps` steps. For a study that has not begun.
    pub(super) fn up_to(mut self, steps: u64) -> Self {
        self.pending.retain(|run| run.1 <= steps);
        self.total_steps = self.pending.iter().map(|run| run.1).sum();
        self
    }

    /// Makes it a study of the tolerance for adaptive lanes. A sample's `dt` then only counts the runs, and the lane's own
    /// tolerance falls at the scenario's dt. For a study that has not begun.
    pub(crate) fn varying_tolerances(self, varies_tolerances: bool) -> Self {
        Self { varies_tolerances, ..self }
    }

    pub(crate) fn varies_tolerances(&self) -> bool {
        self.varies_tolerances
    }

    /// The finished study.
    #[cfg(test)]
    pub(crate) fn of(setup: &Arc<Setup>) -> Self {
        let mut study = Self::new(setup);
        study.advance(Budget::UNLIMITED);
        study
    }

    /// Works on. True once the study is complete.
    pub(crate) fn advance(&mut self, budget: Budget) -> bool {
        budget.spend(|| {
            if let Some(mut trial) =
                self.running.take().or_else(|| self.pending.pop().and_then(|(dt, _)| self.start(dt)))
            {
                if self.compare_next(&mut trial) { self.record(&trial) } else { self.running = Some(trial) }
            }
            self.is_done()
        })
    }

    pub(crate) fn is_done(&self) -> bool {
        self.running.is_none() && self.pending.is_empty()
    }

    pub(crate) fn fraction(&self) -> f32 {
        let running = self
            .running
            .as_ref()
            .map(|running| running.simulation.setup().scenario.steps() - running.simulation.step());
        let left: u64 = self.pending.iter().map(|(_, steps)| *steps).chain(running).sum();
        1.0 - left as f32 / self.total_steps.max(1) as f32
    }

    /// The seconds of the run that errors are taken over.
    pub(crate) fn span(&self) -> f64 {
        self.span.length()
    }

    /// The largest `(x, v/ω)` of the true motion, m.
    pub(crate) fn size(&self) -> f64 {
        self.size
    }

    #[cfg(test)]
    pub(super) fn cut(&self) -> Option<Cut> {
        self.cut
    }

    /// A lane's runs so far, from coarse to fine.
    pub(crate) fn samples(&self, lane: usize) -> &[ErrorSample] {
        self.samples.get(lane).map_or(&[], Vec::as_slice)
    }

    /// A lane's order. It may change until the study is complete.
    pub(crate) fn order(&self, lane: usize) -> Order {
        if self.total_steps == 0 {
            return Order::NoReference;
        }
        let swing = self.setup.reference.highest_frequency() * self.span.length();
        match Order::fit(self.samples(lane), self.size * if self.is_analytic() { 1e-10 } else { 1e-7 }) {
            order @ Order::Measured { settled: true, .. } => order,
            _ if swing > 0.0 && swing < LEAST_SWING => Order::Unclear,
            order => order,
        }
    }

    /// Says what limits the study, if anything does.
    pub(crate) fn note(&self) -> Option<String> {
        if self.setup.reference.kind() == ReferenceKind::Balance {
            return Some(tr!(this_system_has_no_reference_so_errors).to_owned());
        }
        let t = number::pretty(self.span.end, 3);
        let span = self.setup.scenario.system().amount(&t, "s");
        Some(match self.cut {
            _ if self.total_steps == 0 => tr!(the_run_has_no_smooth_stretch).to_owned(),
            Some(Cut::Work) => tr!(errors_up_to_the_work_limit, t = span),
            Some(Cut::ReferenceEnds) => tr!(errors_up_to_the_reference_end, t = span),
            Some(Cut::Wall) => tr!(errors_up_to_a_wall, t = t),
            None => return None,
        })
    }

    fn is_analytic(&self) -> bool {
        self.setup.reference.kind() == ReferenceKind::Analytic
    }

    /// A lane and its twin in the run with the step `dt`, unless it sits that run out.
    fn twins(&self, index: usize, dt: f64) -> Option<[LaneSpec; 2]> {
        let scenario = &self.setup.scenario;
        let lane = &scenario.lanes()[index];
        // A lane with sub-steps is the plain method at a smaller step.
        let other = if lane.precision == Precision::F32 { Precision::F64 } else { Precision::F32 };
        let [mut first, second] =
            [lane.precision, other].map(|precision| LaneSpec::fixed(lane.method.clone(), precision));
        if let Some(tolerance) = lane.tolerance.filter(|_| self.varies_tolerances) {
            // So each run takes up to twice the steps of the one before.
            let tolerance =
                tolerance.scaled((dt / scenario.dt()).powi(Estimate::of(&lane.method).power().min(3).into()));
            let is_expensive = self.samples[index]
                .last()
                .is_some_and(|sample| sample.evaluations > MOST_EVALUATIONS * self.total_steps);
            let is_in_range = TOLERANCES.contains(&tolerance.relative.max(tolerance.absolute)) || dt == scenario.dt();
            first.tolerance = Some(Some(tolerance).filter(|_| is_in_range && !is_expensive)?);
        }
        Some([first, second])
    }

    /// `None` if no lane takes part.
    fn start(&self, dt: f64) -> Option<Refinement> {
        let original = &self.setup.scenario;
        let (lanes, twins): (Vec<usize>, Vec<[LaneSpec; 2]>) =
            (0..self.samples.len()).filter_map(|lane| Some((lane, self.twins(lane, dt)?))).unzip();
        lanes.first()?;
        let scenario = original.trial(dt, self.span.end, twins.concat());
        let before = original.schedule();
        let after = scenario.schedule();
        let own_reference = before.events().iter().zip(after.events()).any(|(old, new)| {
            let times = (before.time(old.step), after.time(new.step));
            !matches!(old.action, Action::Dt(_)) && times.0 != times.1 && new.step < scenario.steps()
        });
        let setup = if own_reference { Setup::new(&scenario) } else { Setup::without_reference(&scenario) };
        let worst = vec![[0.0; 2]; lanes.len()];
        Some(Refinement { simulation: Simulation::start(setup), own_reference, lanes, worst, exact: State::default() })
    }

    /// Steps on to the next comparison with the reference. True at the end of the run.
    fn compare_next(&mut self, trial: &mut Refinement) -> bool {
        let simulation = &mut trial.simulation;
        let step = simulation.step();
        let last = simulation.setup().scenario.steps();
        // Heavy damping does all its harm in the first few steps.
        simulation.advance_to(step + (step / 16).min(last / COMPARISONS).max(1));
        let reference = if trial.own_reference { &simulation.setup().reference } else { &self.setup.reference };
        if reference.at(simulation.time(), &mut trial.exact).is_some() {
            // Where velocities cannot be compared with positions, they are left out.
            let omega = self.setup.reference.omega().unwrap_or(f64::INFINITY);
            let distance = |a: &State, b: &State| distance(self.setup.scenario.system().points, a, b, omega);
            self.size = self.size.max(largest(&trial.exact.x)).max(largest(&trial.exact.v) / omega);
            let specs = simulation.setup().scenario.lanes().iter().step_by(2);
            for ((pair, spec), [error, gap]) in simulation.lanes().chunks_exact(2).zip(specs).zip(&mut trial.worst) {
                *error = error.max(distance(pair[0].state(), &trial.exact));
                // An adaptive lane's twin takes other steps, so their gap is no round-off.
                if !spec.is_adaptive() && pair.iter().all(|lane| lane.stop().is_none()) {
                    *gap = gap.max(distance(pair[0].state(), pair[1].state()));
                }
            }
        }
        simulation.step() >= last
    }

    fn record(&mut self, trial: &Refinement) {
        let floor = self.size * if self.is_analytic() { 4.0 * f64::EPSILON } else { 1e-13 };
        let dt = trial.simulation.setup().scenario.dt();
        let lanes = trial.simulation.lanes().iter().step_by(2);
        for ((&index, lane), &[error, gap]) in trial.lanes.iter().zip(lanes).zip(&trial.worst) {
            let (spec, samples) = (&self.setup.scenario.lanes()[index], &mut self.samples[index]);
            let round_off = match spec.precision {
                Precision::F32 => gap.max(self.size * f64::from(f32::EPSILON) / 2.0),
                Precision::F64 => (gap * F64_OVER_F32).max(continued_round_off(samples)),
            };
            samples.push(ErrorSample {
                dt: dt * f64::from(spec.substeps),
                error: if lane.stop().is_some() { f64::INFINITY } else { error },
                noise: round_off.max(floor),
                evaluations: lane.evaluations(),
            });
        }
    }
}

/// The round-off of the next finer run, where it has been growing steadily. Once the f32 twin has lost all its digits,
/// its gap stops growing and says no more.
fn continued_round_off(samples: &[ErrorSample]) -> f64 {
    let [.., a, b, c] = samples else { return 0.0 };
    let growth = (b.noise / a.noise).min(c.noise / b.noise);
    if growth > 2.5 { c.noise * growth.min(4.0) } else { 0.0 }
}

/// The part of the run to study, why not all of it, and the system's fastest rate.
fn choose_span(setup: &Setup, covered: TimeSpan, most_steps: f64) -> (TimeSpan, Option<Cut>, f64) {
    let (scenario, reference) = (&setup.scenario, &setup.reference);
    let omega = reference.highest_frequency().max(reference.fastest_growth()).max(scenario.system().forcing_frequency);
    let friction = reference.fastest_rate().unwrap_or_else(|| Modes::at_start(setup).highest.friction());
    // A first-order method is off by about (ω·span)²/(2·steps). Its slope shows once that is a few per cent.
    let affordable = ((most_steps / 32.0).sqrt() / omega).min(most_steps / 256.0 / friction);
    let ends = [
        (scenario.span().end, None),
        (covered.start + affordable, Some(Cut::Work)),
        (reference.first_crossing().map_or(f64::INFINITY, |end| TimeSpan { end, ..covered }.at(0.9)), Some(Cut::Wall)),
        (covered.end, Some(Cut::ReferenceEnds)),
    ];
    let (end, cut) = ends.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(ends[0]);
    (TimeSpan { end, ..covered }, cut, omega.max(friction))
}

/// The largest distance in `(x, v/ω)` between one of so many `points` in one state and in another.
fn distance(points: usize, a: &State, b: &State, omega: f64) -> f64 {
    let gaps =
        |point: usize| (point..a.x.len()).step_by(points).flat_map(|i| [a.x[i] - b.x[i], (a.v[i] - b.v[i]) / omega]);
    (0..points).map(|point| length(gaps(point))).fold(0.0, f64::max)
}
