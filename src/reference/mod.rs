//! The true motion, which the methods are measured against.
//!
//! Events cut a run into segments. If `closed_forms` knows the solution of every segment, the reference is analytic.
//! Otherwise `numerical` solves them far more accurately than any lane does. A system that is too large for that, or
//! that can tear, has no reference.

mod closed_forms;
mod energy_scale;
#[cfg(test)]
mod equation_tests;
mod numerical;
mod rates;
mod segment;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::OnceLock;

use closed_forms::ClosedForms;
pub(crate) use closed_forms::{Refusal, SolutionFormula};
pub(crate) use energy_scale::EnergyScale;
pub(crate) use numerical::Solving;
pub(crate) use rates::Linearisation;
pub(crate) use segment::Segment;
use segment::{Stage, stages};

use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::numerics::scattered;
use crate::system::{Dynamics, Reading, Schedule, Snapshot, State, StateRef, System, TimeSpan};

/// What kind of truth a run is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReferenceKind {
    Analytic,
    Numerical,
    /// There is no reference, so lanes keep an energy balance.
    Balance,
}

impl ReferenceKind {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Analytic => tr!(analytic),
            Self::Numerical => tr!(numerical_reference),
            Self::Balance => tr!(energy_balance),
        }
    }
}

/// Why a reference ends before the run does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Halt {
    Inaccurate,
    TooLong,
    /// The solution grows without bound as it nears this time.
    BlowUp(f64),
    /// The slope has no value there, or switches back and forth without end.
    Stuck,
    /// A part of the system has come to rest on a guard.
    Resting,
    /// It is still being worked out.
    Pending,
}

impl Halt {
    /// Ends a solution that starts at `start` and blows up at `pole`. It stops half a per cent early, where its values
    /// still fit a plot.
    fn before_pole(start: f64, last: f64, pole: f64) -> (f64, Self) {
        (last - (last - start) / 200.0, Self::BlowUp(pole))
    }
}

#[derive(Debug)]
pub(crate) struct Reference {
    system: System,
    /// Before any event.
    start: Snapshot,
    /// The times of the run. The reference covers them all unless it halts.
    span: TimeSpan,
    stages: Vec<Stage>,
    kind: ReferenceKind,
    segments: Vec<Segment>,
    halt: Option<(f64, Halt)>,
    first_crossing: Option<f64>,
    /// What came of the closed form that the user typed, if there is one.
    typed: Option<Result<(), Refusal>>,
    scale: OnceLock<EnergyScale>,
    range: OnceLock<f64>,
    rates: OnceLock<rates::Rates>,
}

impl Reference {
    /// The reference for a run of `steps`.
    pub(crate) fn new(system: &System, schedule: &Schedule, steps: u64) -> Self {
        Self::within(system, schedule, steps, Budget::UNLIMITED).0
    }

    /// The reference for a run of `steps`, if it can be had within `budget`. Otherwise a stand-in that ends at its
    /// start, and the work that is left.
    pub(crate) fn within(system: &System, schedule: &Schedule, steps: u64, budget: Budget) -> (Self, Option<Solving>) {
        let mut reference = Self::unsolved(system, system.start(), schedule.span(steps), stages(schedule, steps));
        let can_solve = reference.systems().all(numerical::can_solve);
        if reference.find_closed_forms(can_solve) {
            return (Self { kind: ReferenceKind::Analytic, ..reference }, None);
        } else if !can_solve {
            return (Self { kind: ReferenceKind::Balance, ..reference }, None);
        }
        let stand_in = Self {
            halt: Some((reference.span.start, Halt::Pending)),
            typed: reference.typed.clone(),
            ..Self::unsolved(system, reference.start.clone(), reference.span, reference.stages.clone())
        };
        let mut solving = Solving::new(reference, schedule.dt(0));
        if solving.advance(budget) { (solving.finish(), None) } else { (stand_in, Some(solving)) }
    }

    fn unsolved(system: &System, start: Snapshot, span: TimeSpan, stages: Vec<Stage>) -> Self {
        Self {
            system: system.clone(),
            start: Snapshot { t: span.start, ..start },
            span,
            stages,
            kind: ReferenceKind::Numerical,
            segments: Vec::new(),
            halt: None,
            first_crossing: None,
            typed: None,
            scale: OnceLock::new(),
            range: OnceLock::new(),
            rates: OnceLock::new(),
        }
    }

    /// True if every segment has one. A closed form knows nothing of guards, so a system with any has none.
    fn find_closed_forms(&mut self, can_solve: bool) -> bool {
        if self.start.dynamics.guards().is_some() {
            return false;
        }
        if !self.has_events()
            && let Some(outcome) = closed_forms::typed(&self.start, self.span)
        {
            self.typed = Some(outcome.map(|(segment, halt)| {
                self.segments.push(segment);
                self.halt = halt;
            }));
        }
        if self.is_typed() {
            return true;
        }
        let mut closed_forms = ClosedForms::new(can_solve);
        let mut segments: Vec<Segment> = Vec::new();
        for stage in &self.stages {
            let mut start = segments.last().map_or_else(|| self.start.clone(), |last| last.at(stage.span.start));
            start.apply(&stage.actions);
            let Some(solution) = closed_forms.find(&start, stage.span.end) else { return false };
            segments.push(Segment { start, solution });
        }
        self.segments = segments;
        true
    }

    /// The system that the run starts with, and each that an event puts in its place.
    fn systems(&self) -> impl Iterator<Item = &System> {
        [&self.system].into_iter().chain(self.stages.iter().flat_map(Stage::systems))
    }

    /// Whether an event changes the system or its state. A change of dt does not.
    fn has_events(&self) -> bool {
        self.stages.iter().any(|stage| !stage.actions.is_empty())
    }

    pub(crate) fn kind(&self) -> ReferenceKind {
        self.kind
    }

    /// Whether lanes keep an energy balance, which they do where there is no reference.
    pub(crate) fn has_balance(&self) -> bool {
        self.kind == ReferenceKind::Balance
    }

    /// Whether it stands in for one that is still being worked out.
    pub(crate) fn is_pending(&self) -> bool {
        matches!(self.halt, Some((_, Halt::Pending)))
    }

    /// Whether it is the closed form that the user typed.
    pub(crate) fn is_typed(&self) -> bool {
        matches!(self.typed, Some(Ok(())))
    }

    /// Why the closed form that the user typed is not used, if it is not.
    pub(crate) fn refusal(&self) -> Option<&Refusal> {
        self.typed.as_ref()?.as_ref().err()
    }

    /// The system before any event.
    pub(crate) fn start(&self) -> &Snapshot {
        &self.start
    }

    /// The times that it has a value for, if it has any.
    pub(crate) fn covered(&self) -> Option<TimeSpan> {
        let end = self.halt.map_or(self.span.end, |(time, _)| time);
        (!self.has_balance()).then_some(TimeSpan { end, ..self.span })
    }

    /// When the true motion first meets a guard, such as a wall.
    pub(crate) fn first_crossing(&self) -> Option<f64> {
        self.first_crossing
    }

    /// Says where and why it stops early, if it does.
    pub(crate) fn note(&self) -> Option<String> {
        let (time, halt) = self.halt?;
        let t = self.system.amount(number::pretty(time, 4), "s");
        Some(match halt {
            Halt::Inaccurate => tr!(reference_stops_in_chaos, t = t),
            Halt::TooLong => tr!(reference_stops_at_work_limit, t = t),
            Halt::BlowUp(pole) => tr!(solution_blows_up, pole = number::pretty(pole, 4)),
            Halt::Stuck => tr!(reference_is_stuck, t = t),
            Halt::Resting => tr!(reference_stops_at_rest, t = t),
            Halt::Pending => return None,
        })
    }

    /// The segment that leads up to `t`. Like a row of output, it knows nothing of events at `t`.
    #[inline]
    fn segment_before(&self, t: f64) -> Option<&Segment> {
        self.segments.get(self.segments.partition_point(|segment| segment.start.t < t).checked_sub(1)?)
    }

    /// The system that the true motion has at time `t`.
    pub(crate) fn dynamics_at(&self, t: f64) -> &Dynamics {
        &self.segment_before(t).map_or(&self.start, |segment| &segment.start).dynamics
    }

    /// The true state at time `t`, if there is one. It is written into `state`.
    pub(crate) fn at<'a>(&'a self, t: f64, state: &'a mut State) -> Option<StateRef<'a>> {
        self.covered().filter(|covered| t <= covered.end)?;
        match self.segment_before(t) {
            Some(segment) => segment.solution.write(&segment.start, t, state),
            None => state.copy_from(&self.start.state),
        }
        state.is_finite().then_some(StateRef { t, dynamics: self.dynamics_at(t), state })
    }

    /// The true reading at time `t`. The true state is written into `scratch`, unless the solution has a shorter way.
    #[inline]
    pub(crate) fn read(&self, t: f64, scratch: &mut State) -> Option<Reading> {
        self.covered().filter(|covered| t <= covered.end)?;
        match self.segment_before(t) {
            Some(segment) => segment.solution.read(&segment.start, t, scratch),
            None => self.at(t, scratch).map(|exact| exact.dynamics.read(t, exact.state)),
        }
    }

    /// The closed form of a coordinate from time `t` on, if it has one that can be written out.
    pub(crate) fn formula(&self, t: f64, axis: usize) -> Option<SolutionFormula> {
        let segment = self.segments.iter().rfind(|segment| segment.start.t <= t)?;
        let mode = segment.solution.mode_of(self.system.coordinates.get(axis)?.entry)?;
        Some(SolutionFormula::of(mode, segment.start.t, axis))
    }

    /// The start, and `count` later times that never fall in with a period. Every fourth lies early, to catch a brief start.
    pub(crate) fn sample_times(&self, count: usize) -> impl Iterator<Item = f64> + use<> {
        let covered = self.covered().unwrap_or(TimeSpan { end: self.span.start, ..self.span });
        let part = |index: usize| scattered(index).powi(if index % 4 == 3 { 4 } else { 1 });
        (0..=if covered.length() > 0.0 { count } else { 0 }).map(move |index| covered.at(part(index)))
    }

    /// The diagonal of the box that the coordinates stay in, or a hundredth of their size if they hardly move.
    pub(crate) fn range(&self) -> f64 {
        /// Times the size of the system, so that a long chain is looked at less often.
        const WORK: usize = 100_000;
        *self.range.get_or_init(|| {
            let mut low = self.system.coordinates_in(&self.start.state).x;
            let mut high = low.clone();
            let mut scratch = State::default();
            let count = (WORK / self.start.state.x.len()).clamp(4, 128);
            for t in self.sample_times(count).chain(self.covered().map(|covered| covered.end)) {
                let Some(exact) = self.at(t, &mut scratch) else { continue };
                for (index, value) in self.system.coordinates_in(exact.state).x.into_iter().enumerate() {
                    low[index] = low[index].min(value);
                    high[index] = high[index].max(value);
                }
            }
            low.iter().zip(&high).map(|(low, high)| (high - low).max(0.01 * high.abs())).fold(0.0, f64::hypot)
        })
    }
}
