//! The numerical reference, worked out a slice at a time.
//!
//! It is solved twice, at two tolerances, and ends where the two solves part. `radau` has the method, `step` takes one
//! step of it, and `solver` chooses the steps and meets the guards.

mod radau;
mod solver;
mod step;

use radau::Path;
use solver::Solver;

use super::segment::{Segment, Solution, Stage};
use super::{Halt, Reference};
use crate::base::progress::Budget;
use crate::system::{Crossing, Snapshot, System, TimeSpan};

/// The relative error of a step, in the solve that is used and in the one that checks it.
const TOLERANCES: [f64; 2] = [1e-11, 1e-9];
/// The two may differ by this part of a position's largest size, which no plot could show.
const TRUSTED: f64 = 1e-6;
/// Roughly in operations: about a second for a run, and a twentieth of that for one step in the inspector.
const WORK: u64 = 1_000_000_000;
const WORK_OF_A_STEP: u64 = WORK / 20;
/// A larger system would not get far with that work.
const MOST_PARTICLES: usize = 32;
const MOST_SPRINGS: usize = 100;
/// The rough solve's longest step is this many times the fine one's. It is no simple ratio, so that the two look at
/// the slope at different times.
const STAGGER: f64 = 1.37;

pub(super) fn can_solve(system: &System) -> bool {
    !system.can_tear && system.points <= MOST_PARTICLES && system.springs <= MOST_SPRINGS
}

/// The solution from `start` until the time `end`, guards aside. `None` if it does not get there.
pub(super) fn across_a_step(start: &Snapshot, end: f64) -> Option<Box<dyn Solution>> {
    let stage = Stage { span: TimeSpan { start: start.t, end }, actions: Vec::new() };
    let mut pair = Pair::new(start, stage.span.length(), stage.span.length(), WORK_OF_A_STEP, false);
    pair.begin(&stage);
    while !pair.has_arrived() {
        pair.attempt().ok()?;
    }
    Some(Box::new(pair.path))
}

/// The two solves, and the fine one's path since the last event.
#[derive(Debug)]
struct Pair {
    fine: Solver,
    rough: Solver,
    start: Snapshot,
    path: Path,
    /// The length of the whole run, and the time step of its lanes.
    length: f64,
    dt: f64,
    work: u64,
    scratch: Vec<f64>,
}

impl Pair {
    fn new(start: &Snapshot, length: f64, dt: f64, work: u64, meets_guards: bool) -> Self {
        let [fine, rough] = TOLERANCES.map(|tolerance| Solver::new(start, tolerance, meets_guards));
        Self {
            path: Path::starting_at(start.t, &fine.step.y),
            fine,
            rough,
            start: start.clone(),
            length,
            dt,
            work,
            scratch: Vec::new(),
        }
    }

    /// Carries out the events that open a stage. Gives the segment that they end.
    fn begin(&mut self, stage: &Stage) -> Segment {
        let [mut start, mut rough_start] = [self.fine.snapshot(), self.rough.snapshot()];
        start.apply(&stage.actions);
        rough_start.apply(&stage.actions);
        // A brief push must not fall between two looks at the slope, if the lanes could feel it. Seven stages in four
        // of their steps see it, though a run is never cut into more than 20,000 steps for that, nor fewer than 64.
        let watchful = (4.0 * self.dt).max(self.length / 20_000.0).min(self.length / 64.0);
        let longest = if start.dynamics.may_jump() { watchful } else { self.length };
        self.fine.aim(start.clone(), stage.span.end, longest);
        self.rough.aim(rough_start, stage.span.end, STAGGER * longest);
        let path = std::mem::replace(&mut self.path, Path::starting_at(start.t, &self.fine.step.y));
        Segment { start: std::mem::replace(&mut self.start, start), solution: Box::new(path) }
    }

    fn has_arrived(&self) -> bool {
        self.fine.has_arrived() && self.rough.has_arrived()
    }

    /// One attempt at a step, of whichever solve is behind. Fails with the last time that can be trusted, and why.
    fn attempt(&mut self) -> Result<(), (f64, Halt)> {
        let Self { fine, rough, path, .. } = self;
        // The rough solve leads, so that its last step covers the place that the fine one gets to.
        let is_rough = !rough.has_arrived() && rough.step.t <= fine.step.t;
        let outcome = if is_rough { rough.attempt() } else { fine.attempt() };
        let trusted = path.end();
        let pole = fine.is_blowing_up().then(|| Halt::before_pole(self.start.t, trusted, fine.step.t));
        match outcome {
            None => return Err(pole.unwrap_or((trusted, Halt::Stuck))),
            _ if fine.step.work + rough.step.work > self.work || path.is_full() => {
                return Err(pole.unwrap_or((trusted, Halt::TooLong)));
            }
            Some(false) => return Ok(()),
            Some(true) if is_rough => {}
            Some(true) => path.push(&fine.accepted, fine.step.t),
        }
        if !fine.agrees_with(rough, TRUSTED, &mut self.scratch) {
            // The last step of the fine solve may hold the place where they part.
            return Err(pole.unwrap_or((trusted.min(fine.accepted[0]), Halt::Inaccurate)));
        }
        if fine.crossing == Some(Crossing::PartRests) { Err((fine.step.t, Halt::Resting)) } else { Ok(()) }
    }
}

/// The work that is left of a reference.
#[derive(Debug)]
pub(crate) struct Solving {
    reference: Reference,
    pair: Pair,
}

impl Solving {
    /// `dt` is the time step of the lanes.
    pub(super) fn new(reference: Reference, dt: f64) -> Self {
        let mut pair = Pair::new(&reference.start, reference.span.length(), dt, WORK, true);
        pair.begin(&reference.stages[0]);
        Self { reference, pair }
    }

    /// Works on. True once the reference is complete.
    pub(crate) fn advance(&mut self, budget: Budget) -> bool {
        let Self { reference, pair } = self;
        budget.spend(|| {
            if reference.halt.is_some() {
                return true;
            } else if pair.has_arrived() {
                let Some(stage) = reference.stages.get(reference.segments.len() + 1) else { return true };
                reference.segments.push(pair.begin(stage));
                return false;
            }
            reference.halt = pair.attempt().err();
            reference.first_crossing = reference.first_crossing.or(pair.fine.crossing.map(|_| pair.fine.step.t));
            false
        })
    }

    #[cfg(test)]
    pub(super) fn with_work(mut self, work: u64) -> Self {
        self.pair.work = work;
        self
    }

    pub(crate) fn finish(self) -> Reference {
        let Self { mut reference, pair } = self;
        reference.segments.push(Segment { start: pair.start, solution: Box::new(pair.path) });
        reference
    }
}
