//! A lane of particles. A step is: events, then walls, then the method, then breaking.

use super::batch::Batch;
use super::body::{Span, Stepping};
use super::ledger::{Ledger, Sample};
use super::{Setup, Stop};
use crate::formula::Real;
use crate::methods::stepper::{Bulk, Memory, Single, Trace, Workspace, traced, traced_among};
use crate::physics::reference::{self, ReferenceKind};
use crate::physics::{Event, Oscillator, Precision, Reading, State, Survey, World};
use crate::scenario::LaneSpec;

/// One step of one lane, taken apart.
#[derive(Clone, Debug)]
pub(crate) struct StepTrace {
    pub trace: Trace,
    /// Before and after the method, and where the true motion from the same state ends.
    pub before: Reading,
    pub after: Reading,
    pub exact: Option<Reading>,
    /// The system as the method met it, after any events and walls.
    pub world: World,
    pub start: State,
    /// Whether this is only the part of a step that leads up to a wall.
    pub ends_at_a_wall: bool,
}

#[derive(Clone, Debug)]
pub(super) struct ParticleLane {
    pub world: World,
    pub state: State,
    pub memory: Memory,
    pub ledger: Ledger,
    pub evaluations: u64,
    /// Of the present state, where a step has already had to work them out.
    pub survey: Option<Survey>,
    pub power_lost: Option<f64>,
}

impl ParticleLane {
    pub(super) fn new((world, state): (World, State), precision: Precision) -> Self {
        let mut body = Self {
            world,
            state,
            memory: Memory::default(),
            ledger: Ledger::default(),
            evaluations: 0,
            survey: None,
            power_lost: None,
        };
        body.state.round(precision);
        body
    }

    /// Takes the method's next step apart: its first sub-step, if it has several.
    pub(super) fn take_apart(mut self, setup: &Setup, spec: &LaneSpec, step: u64) -> StepTrace {
        let schedule = setup.scenario.schedule();
        self.apply(schedule.events_at(step).0, spec.precision);
        self.meet_walls(spec.precision);
        let (t, whole) = (schedule.time(step), spec.own_dt(schedule.dt(step)));
        let contact = match spec.precision {
            _ if !self.world.model().has_exact_contact() => None,
            Precision::F64 => self.time_to_contact::<f64>(setup, spec, (t, whole)),
            Precision::F32 => self.time_to_contact::<f32>(setup, spec, (t, whole)),
        };
        StepTrace { ends_at_a_wall: contact.is_some(), ..self.trace_step(setup, spec, (t, contact.unwrap_or(whole))) }
    }

    pub(super) fn trace_step(mut self, setup: &Setup, spec: &LaneSpec, (t, dt): (f64, f64)) -> StepTrace {
        let start = self.state.clone();
        let trace = match spec.precision {
            Precision::F64 => self.trace::<f64>(setup, spec, (t, dt)),
            Precision::F32 => self.trace::<f32>(setup, spec, (t, dt)),
        };
        let is_solvable = setup.reference.kind() != ReferenceKind::Balance;
        let exact = is_solvable.then(|| reference::exact_step(&self.world, &start, t, dt)).flatten();
        let read = |state: &State| self.world.read(state, setup.scenario.track(), None);
        StepTrace {
            trace,
            before: read(&start),
            after: read(&self.state),
            exact: exact.as_ref().map(read),
            start,
            world: self.world,
            ends_at_a_wall: false,
        }
    }

    /// How much of the next step lies before a wall, if one is in the way. The lane is left ready for that part.
    fn time_to_contact<R: Real>(&mut self, setup: &Setup, spec: &LaneSpec, clock: (f64, f64)) -> Option<f64> {
        self.settle(clock.0, spec.precision);
        let mut workspace = Workspace::<R>::default();
        let mut plain = |lane: &mut Self, clock: (f64, f64)| lane.step_plainly(setup, spec, &mut workspace, clock, 1);
        let taken = self.clone().step_to_contact(clock, spec.precision, &mut plain).ok()??;
        self.memory.forget();
        Some(taken)
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.state.copy_from(&other.state);
        self.memory.copy_from(&other.memory);
        self.world = other.world.clone();
        self.ledger = other.ledger;
        self.evaluations = other.evaluations;
        self.survey = other.survey;
        self.power_lost = other.power_lost;
    }

    pub(super) fn mark(&self, track: usize) -> Sample {
        Sample { reading: self.world.read(&self.state, track, self.survey), ledger: self.ledger, distance: f64::NAN }
    }

    /// Makes a change that is no part of the method. The ledger takes the energy that it costs, and
    /// the method's memory no longer holds.
    pub(super) fn disturb(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.world.energy(&self.state, self.survey);
        change(self);
        self.survey = Some(self.world.survey(&self.state));
        self.ledger.spent += before - self.world.energy(&self.state, self.survey);
        self.power_lost = None;
        self.memory.forget();
    }

    pub(super) fn apply(&mut self, events: &[Event], precision: Precision) {
        if !events.is_empty() {
            self.disturb(|body| {
                for event in events.iter() {
                    body.world.apply(&event.action, &mut body.state);
                }
                body.state.round(precision);
            });
        }
    }

    /// Puts back what is outside the walls. True if anything was.
    pub(super) fn meet_walls(&mut self, precision: Precision) -> bool {
        let round = |value: f64| precision.round(value);
        let is_outside = self.world.model().walls.is_some() && self.world.is_outside(&self.state.x, round);
        if is_outside {
            let before = self.world.potential_energy(&self.state, self.survey);
            self.disturb(|body| body.world.bounce(&mut body.state, round));
            let added = self.world.potential_energy(&self.state, self.survey) - before;
            self.ledger.wall_energy += added;
            // A true wall does no such work, so the ledger must not excuse it.
            self.ledger.spent += added;
        }
        is_outside
    }

    /// Breaks the springs that the last step has overstretched. True if it has any.
    pub(super) fn tear(&mut self) -> bool {
        let tears = self.survey.is_some_and(|survey| survey.overstretched);
        if tears {
            self.disturb(|body| body.world.tear(&body.state.x));
        }
        tears
    }

    /// One step of any size, with no regard to walls or tearing. False if it failed.
    pub(super) fn step(&mut self, Stepping { setup, spec, scratch }: &mut Stepping, clock: (f64, f64)) -> bool {
        match spec.precision {
            Precision::F64 => self.step_plainly(setup, spec, &mut scratch.arrays.0, clock, 1).is_ok(),
            Precision::F32 => self.step_plainly(setup, spec, &mut scratch.arrays.1, clock, 1).is_ok(),
        }
    }

    /// The system as plain numbers, where it can be stepped as such.
    pub(super) fn oscillator(&self, setup: &Setup, spec: &LaneSpec) -> Option<Oscillator> {
        let needs_arrays = setup.reference.has_balance() || spec.is_adaptive() || spec.method.projects_springs();
        self.world.oscillator().copied().filter(|_| !needs_arrays)
    }

    pub(super) fn run(
        &mut self,
        setup: &Setup,
        spec: &LaneSpec,
        arrays: &mut (Workspace<f64>, Workspace<f32>),
        Span { mut steps, parts }: Span,
        mut marks: Option<&mut Vec<Sample>>,
    ) -> Result<(), Stop> {
        let schedule = setup.scenario.schedule();
        while !steps.is_empty() {
            let (events, next) = schedule.events_at(steps.start);
            self.apply(if parts.start == 0 { events } else { &[] }, spec.precision);
            let quiet = steps.start..next.map_or(steps.end, |next| next.min(steps.end));
            let stretch = schedule.stretch(steps.start);
            let marks = marks.as_deref_mut();
            steps.start = quiet.end;
            let batch =
                Batch { body: self, setup, spec, span: Span { steps: quiet, parts: parts.clone() }, stretch, marks };
            match spec.precision {
                Precision::F64 => batch.run(&mut arrays.0)?,
                Precision::F32 => batch.run(&mut arrays.1)?,
            }
        }
        Ok(())
    }

    fn trace<R: Real>(&mut self, setup: &Setup, spec: &LaneSpec, (t, dt): (f64, f64)) -> Trace {
        if let Some(system) = self.oscillator(setup, spec) {
            let at = system.particle;
            let mut single = Single::<R>::new(&system, self.state.x[at], self.state.v[at], dt);
            single.load(&self.memory);
            single.t = R::of(t);
            let ((x, v), trace) = traced(&spec.method, &mut single, at);
            self.state.x[at] = x.0.wide();
            self.state.v[at] = v.0.wide();
            return trace;
        }
        let track = setup.scenario.track();
        let joined = self.world.intact_springs().filter(|spring| spring.ends.contains(&track));
        let mut neighbours: Vec<usize> = joined.map(|spring| spring.other_end(track)).collect();
        neighbours.sort_unstable();
        let mut workspace = Workspace::<R>::default();
        let mut bulk = Bulk::begin(&self.world, (&mut self.state, &mut self.memory), &mut workspace, (t, dt));
        let (next, trace) = traced_among(&spec.method, &mut bulk, track, &neighbours);
        bulk.finish(next);
        trace
    }
}
