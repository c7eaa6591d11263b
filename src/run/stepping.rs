//! Which stepper a lane's steps go through. This is where particles and equations part, for the sake of speed.
//!
//! One mass steps as plain numbers (`oscillator`), other particles as arrays (`particles`), and equations as one
//! compiled program (`equations`).

use std::ops::Range;

use super::lane_state::LaneState;
use super::marks::Marks;
use super::{Setup, Stop, equations, oscillator, particles};
use crate::formula::Real;
use crate::methods::Method;
use crate::methods::stepper::{Compiled, CompiledSingle, Failure, Trace, Workspace};
use crate::scenario::LaneSpec;
use crate::system::{Dynamics, Firing, Oscillator, Precision, Snapshot, State, Stretch, System, SystemKind};

/// What only saves work, in each precision, and what is on its way to a watcher.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    wide: Tools<f64>,
    narrow: Tools<f32>,
    /// The `when` lines that have fired, while someone watches.
    pub firings: Option<Vec<Firing>>,
}

#[derive(Debug, Default)]
struct Tools<R> {
    arrays: Workspace<R>,
    /// The compiled steps of the present equations and dt. A method with memory has one for its start and one for later.
    programs: Vec<Compiled<R>>,
    /// Those of a rule on one oscillator.
    of_a_rule: Vec<CompiledSingle<R>>,
}

/// What a lane needs to take steps.
pub(super) struct Stepping<'a> {
    pub setup: &'a Setup,
    pub spec: &'a LaneSpec,
    pub scratch: &'a mut Scratch,
}

/// Steps of the grid with no event among them, and which of a lane's sub-steps to take in each. Only a single step may
/// be taken in parts.
pub(super) struct Batch<'a> {
    pub stretch: Stretch,
    pub steps: Range<u64>,
    pub parts: Range<u32>,
    /// Where to add the end of each step of the grid.
    pub marks: Option<&'a mut Marks>,
}

/// One step of one lane, taken apart.
#[derive(Clone, Debug)]
pub(crate) struct StepTrace {
    /// That of the tracked particle, or one for each unknown. The same line is the same operation in each.
    pub traces: Vec<Trace>,
    /// As the method met it, after any events and walls, and as the method left it.
    pub before: Snapshot,
    pub after: Snapshot,
    /// Whether this is only the part of a step that leads up to a wall or an event.
    pub ends_at_a_guard: bool,
    /// The `when` lines that fire after the whole step, and the state that they leave.
    pub firings: (Vec<usize>, State),
    /// Whether it is one of the first steps of a multistep method, which are taken in another way.
    pub is_starting: bool,
}

/// How quickly a system's steps go by.
pub(super) struct Pace {
    /// What even the smallest step counts for, in particles and springs.
    pub overhead: u64,
    /// How many times the usual number of steps a slice needs, to be worth a thread.
    pub slices: u64,
    /// Whether its steps cost next to nothing.
    pub is_cheap: bool,
}

impl Pace {
    pub(super) fn of(system: &System) -> Self {
        match system.kind {
            SystemKind::Particles(_) => Self { overhead: 0, slices: 1, is_cheap: system.size <= 128 },
            SystemKind::Equations(_) => Self { overhead: 8, slices: 4, is_cheap: true },
        }
    }
}

impl LaneState {
    /// The system as plain numbers, where it can be stepped as such.
    fn oscillator(&self, setup: &Setup, spec: &LaneSpec) -> Option<Oscillator> {
        let needs_arrays = setup.reference.has_balance()
            || spec.is_adaptive()
            || spec.method.starts_exactly()
            || spec.method.and_its_starter().any(Method::projects_springs);
        self.dynamics.oscillator().copied().filter(|_| !needs_arrays && self.dynamics.guards().is_none())
    }

    /// Takes a batch of at least one step, in the fastest loop that can.
    pub(super) fn run_between_events(&mut self, stepping: &mut Stepping, batch: Batch) -> Result<(), Stop> {
        if stepping.spec.method.starts_exactly() {
            return self.run_step_by_step(stepping, batch);
        }
        let Stepping { setup, spec, scratch } = stepping;
        match (self.oscillator(setup, spec), self.dynamics.clone(), spec.precision) {
            (Some(system), _, Precision::F64) => {
                oscillator::run(self, system, setup, spec, &mut scratch.wide.of_a_rule, batch)
            }
            (Some(system), _, Precision::F32) => {
                oscillator::run(self, system, setup, spec, &mut scratch.narrow.of_a_rule, batch)
            }
            (_, Dynamics::Equations(system), precision) if self.dynamics.guards().is_none() => match precision {
                Precision::F64 => equations::run(self, &system, spec, &mut scratch.wide.programs, batch),
                Precision::F32 => equations::run(self, &system, spec, &mut scratch.narrow.programs, batch),
            },
            _ => self.run_step_by_step(stepping, batch),
        }
    }

    /// The loop for any system. A step is: putting back, then the method, split at each crossing, then tearing.
    fn run_step_by_step(&mut self, stepping: &mut Stepping, mut batch: Batch) -> Result<(), Stop> {
        let Stepping { setup, spec, .. } = *stepping;
        let dt = spec.own_dt(batch.stretch.dt);
        for step in batch.steps {
            for (part, t) in batch.parts.clone().zip(spec.own_steps(batch.stretch, step, batch.parts.clone())) {
                let end = spec.end_of_own_step(batch.stretch, step, part);
                self.latches.ending.map_or(Ok(()), |ending| Err(Stop::Ended(step + 1, ending)))?;
                self.put_back(t, spec.precision);
                self.step_between_guards(stepping, [t, end], dt).map_err(|failure| Stop::of(failure, step + 1))?;
                self.latches
                    .ending
                    .filter(|ending| ending.t < end)
                    .map_or(Ok(()), |ending| Err(Stop::Ended(step + 1, ending)))?;
                self.tear(t + dt);
            }
            if let Some(marks) = &mut batch.marks {
                self.add_to(marks, setup, batch.stretch.time(step + 1));
            }
        }
        Ok(())
    }

    /// The method's step of any size, with no regard to events, guards or tearing. A failure spoils the lane.
    pub(super) fn step_ignoring_walls(&mut self, stepping: &mut Stepping, t: f64, dt: f64) -> Result<(), Failure> {
        self.step_from(None, stepping, t, dt)
    }

    /// Becomes `start` after [`Self::step_ignoring_walls`]. Without a `start` it goes on from itself.
    pub(super) fn step_from(
        &mut self,
        start: Option<&Self>,
        stepping: &mut Stepping,
        t: f64,
        dt: f64,
    ) -> Result<(), Failure> {
        let Stepping { setup, spec, scratch } = stepping;
        let exact = start.unwrap_or(self).exact_start(setup, spec, t, dt)?;
        match spec.precision {
            Precision::F64 => self.step_with(start, &mut scratch.wide, setup, spec, [t, dt])?,
            Precision::F32 => self.step_with(start, &mut scratch.narrow, setup, spec, [t, dt])?,
        }
        self.end_at(exact);
        Ok(())
    }

    /// Equations are loaded into their program straight from `start`, since copying a few numbers first would take as
    /// long as a fifth of their step.
    fn step_with<R: Real>(
        &mut self,
        start: Option<&Self>,
        tools: &mut Tools<R>,
        setup: &Setup,
        spec: &LaneSpec,
        [t, dt]: [f64; 2],
    ) -> Result<(), Failure> {
        match start {
            Some(start) if matches!(start.dynamics, Dynamics::Equations(_)) => self.copy_all_but_numbers_from(start),
            Some(start) => self.copy_from(start),
            None => {}
        }
        let Dynamics::Equations(system) = &self.dynamics else {
            return self.step_particles(setup, spec, &mut tools.arrays, t, dt);
        };
        let Self { state, memory, .. } = start.unwrap_or(self);
        let program = equations::prepare(&mut tools.programs, system, spec, None, state, memory);
        program.set_dt(dt);
        self.evaluations += program.step(t)?;
        program.store(&mut self.state, &mut self.memory);
        Ok(())
    }

    /// Takes apart the step of `dt` from time `t`, with no events or guards before it.
    pub(super) fn trace(mut self, setup: &Setup, spec: &LaneSpec, t: f64, dt: f64) -> StepTrace {
        let before = self.snapshot(t);
        let is_starting = spec.method.is_starting(&self.memory);
        let exact = self.exact_start(setup, spec, t, dt).unwrap_or_else(|_| {
            let unknown = vec![f64::NAN; self.state.x.len()];
            Some(State { x: unknown.clone(), v: unknown })
        });
        let traces = match spec.precision {
            Precision::F64 => self.traces::<f64>(setup, spec, t, dt),
            Precision::F32 => self.traces::<f32>(setup, spec, t, dt),
        };
        self.end_at(exact);
        StepTrace {
            traces,
            before,
            after: self.snapshot(t + dt),
            ends_at_a_guard: false,
            firings: Default::default(),
            is_starting,
        }
    }

    fn traces<R: Real>(&mut self, setup: &Setup, spec: &LaneSpec, t: f64, dt: f64) -> Vec<Trace> {
        match (self.oscillator(setup, spec), self.dynamics.clone()) {
            (Some(system), _) => vec![oscillator::trace::<R>(self, system, spec, t, dt)],
            (None, Dynamics::Particles(world)) => vec![particles::trace::<R>(self, &world, spec, t, dt)],
            (None, Dynamics::Equations(system)) => {
                Compiled::<R>::trace(&spec.method, &system, (&mut self.state, &mut self.memory), (t, dt))
            }
        }
    }
}
