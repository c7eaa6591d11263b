//! The numerical reference, worked out a slice at a time.
//!
//! Two more solves check it. They have looser tolerances, and are nudged as round-off might, so their gaps from it are
//! estimates of its error. One of them could stay close by chance, but hardly both. `radau` has the method, `step` takes
//! one step of it, and `solver` chooses the steps and meets the guards.
//!
//! One implicit method serves every system, since it copes with stiffness and leaves a polynomial from which any time
//! can be read cheaply.

mod radau;
mod solver;
mod step;

use radau::Path;
use solver::Solver;

use super::accuracy::{Accuracy, FADED, NEARBY, TRUSTED};
use super::segment::{Segment, Solution, Stage};
use super::{Halt, MOST_CROSSINGS, Reference, ReferenceKind, Solved};
use crate::base::progress::Budget;
use crate::numerics::largest;
use crate::system::{Crossing, Snapshot, System, TimeSpan};

/// The relative error of a step, in the solve that is used and in those that check it.
const TOLERANCE: f64 = 1e-11;
const ROUGH_TOLERANCES: [f64; 2] = [1e-9, 3e-9];
/// Roughly in operations: about a second for a run, and a twentieth of that for one step in the inspector.
const WORK: u64 = 1_500_000_000;
const WORK_OF_A_STEP: u64 = WORK / 20;
/// A run gets as much again for each so many numbers of its state, up to four times in all.
const NUMBERS_FOR_MORE_WORK: u64 = 300;
/// A larger system would not get far with that work.
const MOST_PARTICLES: usize = 32;
const MOST_SPRINGS: usize = 100;
/// A run is cut into at least this many steps, so that the solves are compared all along it.
const FEWEST_STEPS: f64 = 64.0;
/// The solves may meet a `when` line this part of the time apart, which is a tenth of what the reference may be off.
const LATE_RESET: f64 = 1e-7;
/// Past this size a step's own sums overflow.
const LARGEST: f64 = 1e290;

pub(super) fn can_solve(system: &System) -> bool {
    !system.can_tear && system.points <= MOST_PARTICLES && system.springs <= MOST_SPRINGS
}

/// The solution from `start` until the time `end`, guards aside. `None` if it does not get there.
pub(super) fn across_a_step(start: &Snapshot, end: f64) -> Option<Box<dyn Solution>> {
    let span = TimeSpan { start: start.t, end };
    let mut solves = Solves::new(start, span, span.length(), false);
    (solves.work, solves.longest) = (WORK_OF_A_STEP, span.length());
    solves.begin(&Stage { span, actions: Vec::new() });
    while !solves.has_arrived() {
        solves.attempt().ok()?;
    }
    solves.accuracy.end().is_none().then(|| Box::new(solves.path) as Box<dyn Solution>)
}

/// The solves, and the fine one's path since the last event.
#[derive(Debug)]
struct Solves {
    fine: Solver,
    /// Each with the last time at which it was compared.
    roughs: [(Solver, f64); ROUGH_TOLERANCES.len()],
    start: Snapshot,
    path: Path,
    accuracy: Accuracy,
    /// The fine solve's longest step.
    longest: f64,
    work: u64,
    /// How far a rough solve is ahead of the fine one, in each number.
    gaps: Vec<f64>,
}

impl Solves {
    fn new(start: &Snapshot, span: TimeSpan, finest_step: f64, meets_guards: bool) -> Self {
        let solver = |tolerance: f64| Solver::new(start, tolerance, finest_step, meets_guards);
        let mut fine = solver(TOLERANCE);
        fine.firings = Some(Vec::new());
        Self {
            path: Path::starting_at(start.t, &fine.step.y),
            gaps: fine.step.y.clone(),
            roughs: ROUGH_TOLERANCES.map(|tolerance| (solver(tolerance), start.t)),
            start: start.clone(),
            accuracy: Accuracy::from(&*start.dynamics, &start.state, span),
            longest: span.length() / FEWEST_STEPS,
            work: WORK * (1 + fine.step.y.len() as u64 / NUMBERS_FOR_MORE_WORK).min(4),
            fine,
        }
    }

    /// Carries out the events that open a stage. Gives the segment that they end.
    fn begin(&mut self, stage: &Stage) -> Segment {
        let after_the_events = |solver: &Solver| {
            let mut start = solver.snapshot();
            start.apply(&stage.actions);
            start
        };
        for ((rough, _), tolerance) in self.roughs.iter_mut().zip(ROUGH_TOLERANCES) {
            // Its other steps are longer by the same factor.
            let longest = self.longest * (tolerance / TOLERANCE).powf(1.0 / radau::STAGES as f64);
            rough.aim(after_the_events(rough), stage.span.end, longest);
        }
        let start = after_the_events(&self.fine);
        self.fine.aim(start.clone(), stage.span.end, self.longest);
        let path = std::mem::replace(&mut self.path, Path::starting_at(start.t, &self.fine.step.y));
        Segment { start: std::mem::replace(&mut self.start, start), solution: Box::new(path) }
    }

    fn has_arrived(&self) -> bool {
        self.fine.has_arrived()
            && self.roughs.iter().all(|(rough, compared)| rough.has_arrived() && *compared == rough.step.t)
    }

    /// Moves on whichever solve is behind. Fails with the reason why they can get no further.
    fn attempt(&mut self) -> Result<(), Halt> {
        // The rough solves lead, so that the fine one's last step covers the places that they have got to.
        let waiting = self.roughs.iter().enumerate().filter(|(_, (rough, compared))| {
            rough.step.t <= self.fine.step.t && !(rough.has_arrived() && *compared == rough.step.t)
        });
        let behind = waiting.min_by(|(_, a), (_, b)| a.0.step.t.total_cmp(&b.0.step.t)).map(|(index, _)| index);
        if let Some(index) = behind.filter(|&index| self.roughs[index].1 < self.roughs[index].0.step.t) {
            self.compare(index);
            return if self.accuracy.is_lost() { Err(Halt::Inaccurate) } else { Ok(()) };
        }
        let solver = behind.map_or(&mut self.fine, |index| &mut self.roughs[index].0);
        let outcome = solver.attempt();
        if (outcome.is_none() || solver.is_squeezed()) && self.path.ends_at_a_pole(self.gaps.len()) {
            return Err(Halt::BlowUp(self.path.end()));
        }
        match outcome {
            None if largest(&solver.step.y) > LARGEST => return Err(Halt::Overflow),
            None if solver.step.has_met_no_value => return Err(Halt::NoValue),
            None => return Err(Halt::Stuck),
            Some(true) if behind.is_none() => self.extend_the_path(),
            Some(_) => {}
        }
        let work = self.fine.step.work + self.roughs.iter().map(|(rough, _)| rough.step.work).sum::<u64>();
        match self.fine.crossing {
            Some(Crossing::PartRests) => Err(Halt::Resting),
            _ if let Some(ending) = self.fine.latches.ending => Err(Halt::Ended(ending)),
            _ if work > self.work || self.path.is_full() => Err(Halt::TooLong),
            _ => Ok(()),
        }
    }

    /// At the very time of a `when` line, the true state is what that leaves.
    fn extend_the_path(&mut self) {
        let (fine, t) = (&self.fine, self.fine.step.t);
        if fine.latches.resets == fine.resets_before.0 {
            return self.path.push(&fine.accepted, t);
        }
        self.path.push(&fine.accepted, t.next_down().max(self.path.end()));
        self.path.push(&radau::constant(t, &fine.step.y), t);
    }

    /// Sets a rough solve beside the fine one at the end of its step, and nudges it. That end is of order 13, so the gap
    /// holds the error between the fine solve's own steps, and whatever the two have carried along.
    fn compare(&mut self, index: usize) {
        let Self { fine, roughs, gaps, accuracy, .. } = self;
        let (rough, compared) = &mut roughs[index];
        let t = rough.step.t;
        *compared = t;
        // For a moment the two are on either side of a jump. How late one was shows in what follows.
        let is_near = |reset: f64| (t - reset).abs() <= LATE_RESET * (t - accuracy.span.start);
        if rough.resets_before.0 != fine.resets_before.0
            && (is_near(fine.resets_before.1) || (fine.crossing.is_some() && is_near(fine.step.t)))
        {
            return;
        }
        // A guard has reset the state already, so it is read off the polynomial.
        let mut values = vec![0.0; gaps.len()];
        radau::evaluate(&fine.accepted, t - fine.accepted[0], &mut values);
        radau::evaluate(&rough.accepted, t - rough.accepted[0], gaps);
        gaps.iter_mut().zip(values).for_each(|(gap, value)| *gap -= value);
        // A sudden jump that comes a moment late is no error, if the moment is within ten digits of the time. The jump
        // may be across the whole size, and any smaller gap counts in full.
        let lateness = 1e-10 * (t - accuracy.span.start);
        let peak = largest(&fine.step.peaks[..self.start.state.x.len()]);
        let estimates = (0..self.start.state.x.len()).map(|index| {
            // What is nothing but the round-off of larger terms has faded beside those.
            let size = fine.step.size(index) + fine.step.terms(index).min(FADED * peak);
            let gap = gaps[index].abs();
            let is_late =
                gap > TRUSTED * size && gap < lateness * fine.step.steepest(index).max(rough.step.steepest(index));
            (index, size, if is_late { 0.0 } else { gap })
        });
        accuracy.observe(t, estimates);
        rough.nudge(gaps);
    }

    /// The last time that can be trusted and why, if the solves have stopped for this reason or are in doubt.
    fn halt(&self, reason: Option<Halt>) -> Option<(f64, Halt)> {
        let (last, doubted) = (self.path.end(), self.accuracy.end());
        let (end, span) = (doubted.map_or(last, |doubted| doubted.min(last)), self.accuracy.span);
        // Solves that stop within round-off of the start have got nowhere.
        let end = if end < span.at(f64::EPSILON) { span.start } else { end };
        match reason {
            None => doubted.map(|end| (end, Halt::Inaccurate)),
            // It stops half a per cent early, where its values still fit a plot.
            Some(reason @ Halt::BlowUp(_)) => Some((end.min(last - (last - self.start.t) / 200.0), reason)),
            Some(Halt::Ended(_)) if last - end > LATE_RESET * (last - span.start) => Some((end, Halt::Inaccurate)),
            Some(Halt::Ended(ending)) => Some((last, Halt::Ended(ending))),
            Some(reason) => Some((end, reason)),
        }
    }
}

/// The work that is left of a reference.
#[derive(Debug)]
pub(crate) struct Solving {
    reference: Reference,
    /// A closed form that can be trusted for only a part of the run.
    closed_form: Option<Solved>,
    solves: Solves,
    segments: Vec<Segment>,
    stop: Option<Halt>,
}

impl Solving {
    pub(super) fn new(reference: Reference, closed_form: Option<Solved>, finest_step: f64) -> Self {
        let mut solves = Solves::new(&reference.start, reference.span, finest_step, true);
        solves.begin(&reference.stages[0]);
        Self { reference, closed_form, solves, segments: Vec::new(), stop: None }
    }

    /// Works on. True once the reference is complete.
    pub(crate) fn advance(&mut self, budget: Budget) -> bool {
        let Self { reference, solves, segments, stop, .. } = self;
        budget.spend(|| {
            if stop.is_some() {
                return true;
            } else if solves.has_arrived() {
                let Some(stage) = reference.stages.get(segments.len() + 1) else { return true };
                segments.push(solves.begin(stage));
                return false;
            }
            *stop = solves.attempt().err();
            let (crossings, t) = (&mut reference.crossings, solves.fine.step.t);
            if solves.fine.crossing.is_some_and(|crossing| crossing != Crossing::ChangesNothing)
                && crossings.len() < MOST_CROSSINGS
                && crossings.last() != Some(&t)
            {
                crossings.push(t);
            }
            false
        })
    }

    #[cfg(test)]
    pub(super) fn with_work(mut self, work: u64) -> Self {
        self.solves.work = work;
        self
    }

    /// The closed form is kept unless the solve has got well past it. If both end in one place, the solve knows why.
    pub(crate) fn finish(self) -> Reference {
        let Self { mut reference, closed_form, solves, mut segments, stop } = self;
        let halt = solves.halt(stop);
        reference.firings = solves.fine.firings.unwrap_or_default();
        reference.firings.retain(|firing| halt.is_none_or(|(end, _)| firing.t <= end));
        segments.push(Segment { start: solves.start, solution: Box::new(solves.path) });
        let solved =
            Solved { kind: ReferenceKind::Numerical, segments, accuracy: solves.accuracy, halt, is_typed: false };
        let nearby = NEARBY * reference.span.length();
        reference.with(match closed_form {
            Some(closed) if closed.end() > solved.end() + nearby => closed,
            Some(closed)
                if closed.end() > solved.end() - nearby
                    && let Some((end, reason)) = halt =>
            {
                Solved { halt: Some((end.min(closed.end()), reason)), ..closed }
            }
            _ => solved,
        })
    }
}
