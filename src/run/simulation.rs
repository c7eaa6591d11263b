//! All the lanes of a scenario at one step.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::background::MarksOfALane;
use super::body::Body;
use super::ledger::Sample;
use super::own_steps::{Seen, Watcher};
use super::public::Truth;
use super::reach::Reach;
use super::{EquationStep, Lane, OwnStep, Row, StepTrace};
use crate::base::error::Result;
use crate::base::progress::{Budget, Progress};
use crate::physics::reference::{Reference, ReferenceKind, Solving};
use crate::physics::{Action, Event, Model, Reading};
use crate::scenario::{LaneSpec, Scenario};

/// Particle and spring steps in a batch above which lanes are worth a thread each.
const THREAD_WORK: u64 = 5000;
/// What a step of even the smallest equations counts for in that.
const STEP_OF_EQUATIONS: u64 = 8;

/// The most particles and springs of a system whose steps cost next to nothing.
const CHEAP: u64 = 128;

/// What all of a run's lanes and checkpoints share.
#[derive(Debug)]
pub(crate) struct Setup {
    pub scenario: Scenario,
    pub reference: Reference,
    pub starting_energy: f64,
    reach: OnceLock<Reach>,
    measured: OnceLock<()>,
}

impl Setup {
    pub(crate) fn new(scenario: &Scenario) -> Arc<Self> {
        let reference = Reference::new(scenario.system(), scenario.schedule(), scenario.steps(), scenario.track());
        Self::with_reference(scenario, reference)
    }

    /// With the work that is left of a reference that takes longer than `budget`.
    pub(crate) fn within(scenario: &Scenario, budget: Budget) -> (Arc<Self>, Option<Solving>) {
        let (reference, solving) =
            Reference::within(scenario.system(), scenario.schedule(), scenario.steps(), scenario.track(), budget);
        (Self::with_reference(scenario, reference), solving)
    }

    /// For a run whose lanes alone are of interest.
    pub(crate) fn without_reference(scenario: &Scenario) -> Arc<Self> {
        Self::with_reference(scenario, Reference::new(scenario.system(), scenario.schedule(), 0, scenario.track()))
    }

    pub(crate) fn with_reference(scenario: &Scenario, reference: Reference) -> Arc<Self> {
        Arc::new(Self {
            scenario: scenario.clone(),
            starting_energy: reference.starting_energy(),
            reference,
            reach: OnceLock::new(),
            measured: OnceLock::new(),
        })
    }

    /// Frames scenes as `other` does. Both have the same particles.
    pub(super) fn borrow_reach(&self, other: &Self) {
        other.reach.get().map(|reach| self.reach.set(reach.clone()));
    }

    /// Works out now what the first plot would ask for, so that it counts against a frame's budget.
    pub(crate) fn prepare_for_plots(&self) {
        self.reference.highest_frequency();
        self.reference.scale();
    }

    /// Finds the scale of the drift and the frame of the scenes, each of which takes a pass over the whole reference.
    pub(super) fn measure(&self) {
        self.measured.get_or_init(|| {
            self.reference.scale();
            self.reach();
        });
    }

    /// Whether [`Self::measure`] is done. A frame on a desktop leaves it to another thread; anyone else does it now.
    pub(super) fn is_measured(&self, budget: Budget) -> bool {
        if cfg!(target_arch = "wasm32") || budget.left().is_none() {
            self.measure();
        }
        self.measured.get().is_some()
    }

    pub(crate) fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| Reach::of(self))
    }

    /// How far what plots follow truly moves, across the box that it stays in.
    pub(crate) fn size_of_the_motion(&self) -> f64 {
        match self.reference.equations() {
            Some(reference) => reference.range(),
            None => self.reach().boxes.get(self.scenario.track()).map_or(0.0, |[low, high]| low.distance(*high)),
        }
    }

    pub(super) fn is_cheap(&self) -> bool {
        self.scenario.model().is_none_or(|model| model.size() <= CHEAP)
    }

    /// Steps that take a few milliseconds at most, for work that must stay interruptible.
    pub(crate) fn slice(&self) -> u64 {
        // One step may hold hundreds of contacts, each found by bisection.
        if self.scenario.model().is_some_and(|model| model.has_exact_contact()) {
            return 1;
        }
        let lanes = self.scenario.lanes();
        let substeps = lanes.iter().map(|lane| u64::from(lane.substeps)).max().unwrap_or(1);
        // A step of equations is so cheap that only a longer slice is worth a thread.
        let longer = if self.scenario.equations().is_some() { 4 } else { 1 };
        let small = (longer * 2048 / (self.scenario.system().size() * substeps)).min(longer * 256);
        if small >= 16 {
            // Reading a numerical reference of particles costs as much as stepping six lanes of RK4.
            let is_dear = self.reference.particles().is_some() && self.reference.kind() == ReferenceKind::Numerical;
            return if is_dear { small / 4 } else { small };
        }
        // Each slice backs the lanes up and wakes the threads, so a large system takes several steps.
        let cost = |lane: &LaneSpec| u64::from(lane.substeps) * if lane.method.is_implicit() { 400 } else { 1 };
        (2_400_000 / (self.scenario.system().size() * lanes.iter().map(cost).sum::<u64>())).clamp(1, 16)
    }

    /// A lane's distance from the reference, where there is one.
    #[inline(always)]
    pub(super) fn error(&self, mark: &Sample, exact: Option<&Reading>) -> Option<f64> {
        exact.map(|exact| {
            if self.reference.equations().is_some() { mark.distance } else { super::distance(mark.reading.x, exact.x) }
        })
    }

    /// Whether there is no reference, and the balance rests on summed power. That sum has an error as large as a good
    /// method's, so it is no score.
    pub(crate) fn has_only_a_rough_balance(&self) -> bool {
        let has_power =
            |model: &Model| model.damping() > 0.0 || model.force_depends_on_velocity() || model.forces.drive.is_some();
        let adds_power = |event: &Event| match &event.action {
            Action::Retune(model) => has_power(model),
            action => matches!(action, Action::Force { .. }),
        };
        self.reference.has_balance()
            && (self.scenario.model().is_some_and(|model| has_power(model))
                || self.scenario.schedule().events().iter().any(adds_power))
    }

    /// The energy beyond what a lane should have, J: against the reference, or else by the ledger.
    pub(super) fn excess(&self, mark: &Sample, exact: Option<&Reading>) -> Option<f64> {
        match self.reference.kind() {
            ReferenceKind::Balance => Some(mark.reading.energy - self.starting_energy + mark.ledger.spent),
            _ => exact.map(|exact| mark.reading.energy - exact.energy),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Simulation {
    setup: Arc<Setup>,
    step: u64,
    lanes: Vec<Lane>,
}

/// One step of one lane. With sub-steps, it is the first of them.
#[expect(clippy::large_enum_variant, reason = "one is made at a time")]
pub(crate) enum TakenApart {
    Particles(StepTrace),
    Equations(EquationStep),
}

#[cfg(test)]
impl TakenApart {
    pub(crate) fn particles(self) -> Option<StepTrace> {
        if let Self::Particles(step) = self { Some(step) } else { None }
    }
}

impl Simulation {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self::start(Setup::new(scenario))
    }

    pub(crate) fn start(setup: Arc<Setup>) -> Self {
        let lanes = setup.scenario.lanes().iter().map(|spec| Lane::new(&setup, spec)).collect();
        Self { setup, step: 0, lanes }
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub(crate) fn step(&self) -> u64 {
        self.step
    }

    pub(crate) fn time(&self) -> f64 {
        self.setup.scenario.schedule().time(self.step)
    }

    /// In the order of the scenario's lanes.
    pub(crate) fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// Goes on under a scenario that is the same as this one up to the present step.
    pub(super) fn adopt(&mut self, setup: &Arc<Setup>) {
        self.setup = Arc::clone(setup);
    }

    /// Becomes a copy of `other`, keeping its own working arrays.
    pub(super) fn restore(&mut self, other: &Self) {
        let mut old = std::mem::replace(self, other.clone());
        for (lane, old) in self.lanes.iter_mut().zip(&mut old.lanes) {
            lane.inherit_scratch(old);
        }
    }

    /// Steps that take a few milliseconds at most from here. Adaptive lanes may take many of their own in each.
    pub(crate) fn slice(&self) -> u64 {
        let most = self.setup.slice();
        let running = self.lanes.iter().filter(|lane| lane.stop().is_none());
        let shortest = running.filter_map(Lane::adaptive_dt).fold(f64::INFINITY, f64::min);
        ((most as f64 * shortest / self.setup.scenario.schedule().dt(self.step)) as u64).clamp(1, most)
    }

    /// Whether a single step may take longer than a frame.
    pub(super) fn has_slow_steps(&self) -> bool {
        !self.setup.is_cheap() && self.setup.scenario.lanes().iter().any(|lane| lane.method.is_implicit())
    }

    /// Steps on to `target`, or to the end of the run if that is sooner.
    pub(crate) fn advance_to(&mut self, target: u64) {
        self.advance(target, &mut []);
    }

    /// The same for a long way, reporting as it goes.
    pub(crate) fn advance_reporting(&mut self, target: u64, progress: &Progress) -> Result<()> {
        let steps = self.setup.scenario.steps();
        while self.step < target.min(steps) {
            let stride = self.slice() * self.slice().clamp(16, 1024);
            let all_stopped = self.lanes.iter().all(|lane| lane.stop().is_some());
            self.advance_to(if all_stopped { target } else { target.min(self.step + stride) });
            progress.report(self.step as f32 / steps as f32)?;
        }
        Ok(())
    }

    /// Runs each lane in turn from the start to the end, and gives `write` the row of step 0, of each multiple of `every`
    /// among its own steps, and of its last.
    pub(crate) fn write_own_steps(
        &mut self,
        every: u64,
        progress: &Progress,
        write: &mut dyn FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let setup = &self.setup;
        let (specs, last) = (setup.scenario.lanes(), setup.scenario.steps());
        for (index, (lane, spec)) in self.lanes.iter_mut().zip(specs).enumerate() {
            let row =
                |count: u64, t: f64, body: &Body| Row::of_body(setup, index, (count, body), &Truth::at_time(setup, t));
            let mut outcome = write(&row(0, 0.0, lane.body()));
            let mut count = 0;
            let mut unwritten: Option<(f64, Body)> = None;
            while lane.step() < last && lane.stop().is_none() && outcome.is_ok() {
                let mut watcher = |seen: Seen| {
                    let (Seen::Step { t, body, .. }, Ok(())) = (seen, &outcome) else { return };
                    count += 1;
                    unwritten = (count % every != 0).then(|| (t, body.clone()));
                    if unwritten.is_none() {
                        outcome = write(&row(count, t, body));
                    }
                };
                lane.advance_watched(setup, spec, last.min(lane.step() + setup.slice()), None, Some(&mut watcher));
                progress.report((index as f32 + lane.step() as f32 / last as f32) / specs.len() as f32)?;
            }
            outcome?;
            unwritten.map_or(Ok(()), |(t, body)| write(&row(count, t, &body)))?;
        }
        self.step = last;
        Ok(())
    }

    /// As [`Simulation::advance_to`], adding each lane's steps to its entry in `marks`, if it has one.
    pub(super) fn advance(&mut self, target: u64, marks: &mut [MarksOfALane]) {
        let setup = &*self.setup;
        let specs = self.setup.scenario.lanes();
        let target = target.min(setup.scenario.steps()).max(self.step);
        let advance = |((lane, spec), marks): ((&mut Lane, &LaneSpec), Option<&mut MarksOfALane>)| {
            let (marks, own) = marks.map(|(marks, own)| (marks, own.as_mut())).unzip();
            let mut watcher = own.flatten().map(|own| |seen: Seen| own.add(&setup.scenario, seen));
            lane.advance_watched(setup, spec, target, marks, watcher.as_mut().map(|watcher| watcher as Watcher));
        };
        let is_shared = self.lanes.iter().filter_map(Lane::world).any(|world| world.most_threads() > 1);
        let outputs = marks.iter_mut().map(Some).chain(std::iter::repeat_with(|| None));
        let jobs = self.lanes.iter_mut().zip(specs).zip(outputs).filter(|((lane, _), _)| lane.stop().is_none());
        let size =
            setup.scenario.system().size() + if setup.scenario.equations().is_some() { STEP_OF_EQUATIONS } else { 0 };
        if (specs.len() > 1 || is_shared) && size.saturating_mul(target - self.step) > THREAD_WORK {
            // The dearest methods tend to be listed last, and should start first.
            jobs.collect::<Vec<_>>().into_iter().rev().par_bridge().for_each(advance);
        } else {
            jobs.for_each(advance);
        }
        self.step = target;
    }

    /// Each lane's row at this step, or at its last finite one if it has stopped.
    pub(crate) fn rows(&self) -> Vec<Row> {
        let setup = &self.setup;
        let now = Truth::at(setup, self.step);
        let row = |(index, lane): (usize, &Lane)| match lane.step() {
            step if step == self.step => Row::new(setup, index, lane, &now),
            step => Row::new(setup, index, lane, &Truth::at(setup, step)),
        };
        self.lanes.iter().enumerate().map(row).collect()
    }

    /// Takes the next step of one lane apart. For an adaptive lane that is one of its own steps, which is then described
    /// too. `None` if the lane takes no more steps.
    pub(crate) fn take_apart(&self, lane: usize) -> Option<(TakenApart, Option<OwnStep>)> {
        let spec = self.setup.scenario.lanes().get(lane)?;
        let lane = self.lanes.get(lane).filter(|lane| lane.stop().is_none())?;
        if let Some(adaptive) = lane.adaptive() {
            return adaptive.take_apart(&self.setup, spec, self.step).map(|(step, own)| (step, Some(own)));
        }
        let step = match lane.body().clone() {
            Body::Particles(body) => TakenApart::Particles(body.take_apart(&self.setup, spec, self.step)),
            Body::Equations(body) => TakenApart::Equations(body.take_apart(&self.setup, spec, self.step)),
        };
        Some((step, None))
    }

    /// One lane's row a step from now, or its present one at the end of the run.
    pub(crate) fn next_row(&self, index: usize) -> Option<Row> {
        let setup = &self.setup;
        let mut lane = self.lanes.get(index)?.clone();
        lane.advance(setup, setup.scenario.lanes().get(index)?, (self.step + 1).min(setup.scenario.steps()), None);
        Some(Row::new(setup, index, &lane, &Truth::at(setup, lane.step())))
    }
}
