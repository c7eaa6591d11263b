//! The reference for particles and springs.

use std::sync::{Arc, OnceLock};

use super::chain::ChainModes;
use super::particle_solving::ParticleSolving;
use super::{EnergyScale, ReferenceKind, SolutionFormula, linear, numerical};
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::physics::{Action, Model, Reading, Schedule, State, World};

/// Why a numerical reference ends before the run does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Inaccurate,
    Resting,
    TooLong,
    /// It is still being worked out.
    Pending,
}

/// The true motion from one set of events to the next.
#[derive(Debug)]
pub(super) struct Segment {
    pub start_time: f64,
    pub world: World,
    pub start: State,
    pub motion: Motion,
}

#[derive(Debug)]
pub(super) enum Motion {
    Linear(linear::Linear),
    Numerical(numerical::Path),
}

#[derive(Debug)]
pub(crate) struct ParticleReference {
    kind: ReferenceKind,
    /// The system before any event.
    start: (World, State),
    track: usize,
    pub(super) duration: f64,
    pub(super) segments: Vec<Segment>,
    pub(super) halt: Option<(f64, Halt)>,
    pub(super) scale: OnceLock<EnergyScale>,
    frequency: OnceLock<f64>,
}

impl ParticleReference {
    pub(crate) fn starting_energy(&self) -> f64 {
        self.start.0.energy(&self.start.1, None)
    }

    /// The reference for a run of `steps`, read at the particle `track`.
    pub(crate) fn new(model: &Arc<Model>, schedule: &Schedule, steps: u64, track: usize) -> Self {
        Self::within(model, schedule, (steps, track), Budget::UNLIMITED).0
    }

    /// A reference that ends at its start, for use until this one is done.
    pub(super) fn pending(&self) -> Self {
        let (start, frequency) = (self.start.clone(), self.frequency.clone());
        Self {
            start,
            frequency,
            segments: Vec::new(),
            halt: Some((0.0, Halt::Pending)),
            scale: OnceLock::new(),
            ..*self
        }
    }

    /// The same as [`Self::new`]. Under a budget, a numerical reference is a stand-in with the work to do, however
    /// quick that is: finding its scale takes longer than a frame can spare, even when solving it does not.
    pub(super) fn within(
        model: &Arc<Model>,
        schedule: &Schedule,
        (steps, track): (u64, usize),
        budget: Budget,
    ) -> (Self, Option<ParticleSolving>) {
        let start = World::start(Arc::clone(model));
        let duration = schedule.time(steps);
        let scale = OnceLock::new();
        let frequency = OnceLock::new();
        let mut reference = Self {
            kind: ReferenceKind::Balance,
            start,
            track,
            duration,
            segments: Vec::new(),
            halt: None,
            scale,
            frequency,
        };

        // The stretches between events, each with the actions that open it.
        let mut stages: Vec<(f64, Vec<&Action>)> = vec![(0.0, Vec::new())];
        for event in
            schedule.events().iter().filter(|event| event.step < steps && !matches!(event.action, Action::Dt(_)))
        {
            match stages.last_mut() {
                Some((time, actions)) if *time == schedule.time(event.step) => actions.push(&event.action),
                _ => stages.push((schedule.time(event.step), vec![&event.action])),
            }
        }
        let retuned = stages.iter().flat_map(|(_, actions)| actions).filter_map(|action| match action {
            Action::Retune(model) => Some(model),
            _ => None,
        });
        let models: Vec<&Arc<Model>> = retuned.chain([model]).collect();
        if let Some(segments) =
            models.iter().all(|model| model.is_linear()).then(|| reference.solve_linear(&stages)).flatten()
        {
            reference.kind = ReferenceKind::Analytic;
            reference.segments = segments;
        } else if models.iter().all(|model| numerical::can_solve(model)) {
            reference.kind = ReferenceKind::Numerical;
            let mut solving = ParticleSolving::new(reference, &stages);
            return if budget.left().is_none() && solving.advance(budget) {
                (solving.finish(), None)
            } else {
                (solving.stand_in(), Some(solving))
            };
        }
        (reference, None)
    }

    fn solve_linear(&self, stages: &[(f64, Vec<&Action>)]) -> Option<Vec<Segment>> {
        let (mut world, mut state) = self.start.clone();
        let mut solver = linear::LinearSolution::default();
        let mut segments: Vec<Segment> = Vec::new();
        for (index, (start_time, actions)) in stages.iter().enumerate() {
            if let Some(last) = segments.last() {
                last.write(*start_time, &mut state);
            }
            for action in actions.iter() {
                world.apply(action, &mut state);
            }
            let end = stages.get(index + 1).map_or(self.duration, |next| next.0);
            let motion = Motion::Linear(solver.solve(&world, &state, *start_time, end)?);
            segments.push(Segment { start_time: *start_time, world: world.clone(), start: state.clone(), motion });
        }
        Some(segments)
    }

    pub(crate) fn kind(&self) -> ReferenceKind {
        self.kind
    }

    /// The modes at the start, if the system is a chain that is solved by its Fourier modes.
    pub(super) fn chain(&self) -> Option<&ChainModes> {
        if let Motion::Linear(linear) = &self.segments.first()?.motion { linear.chain() } else { None }
    }

    /// The system before any event.
    pub(crate) fn start(&self) -> &(World, State) {
        &self.start
    }

    /// The last time that it has a value for, if it has any.
    pub(crate) fn end(&self) -> Option<f64> {
        (self.kind != ReferenceKind::Balance).then(|| self.halt.map_or(self.duration, |(time, _)| time))
    }

    /// When a particle first meets a wall, if one does.
    pub(crate) fn first_contact(&self) -> Option<f64> {
        self.segments.iter().find_map(|segment| match &segment.motion {
            Motion::Numerical(path) => path.first_contact,
            Motion::Linear(_) => None,
        })
    }

    /// Says where and why it stops early, if it does.
    pub(crate) fn note(&self) -> Option<String> {
        let (time, halt) = self.halt?;
        let t = number::pretty(time, 4);
        Some(match halt {
            Halt::Pending => return None,
            Halt::Inaccurate => {
                tr!(reference_stops_at_its_error, t = t)
            }
            Halt::Resting => {
                tr!(reference_stops_at_rest, t = t)
            }
            Halt::TooLong => {
                tr!(reference_stops_at_work_limit, t = t)
            }
        })
    }

    /// The segment that leads up to `t`. Like a row of output, it knows nothing of events at `t`.
    fn segment_before(&self, t: f64) -> Option<&Segment> {
        self.segments.get(self.segments.partition_point(|segment| segment.start_time < t).checked_sub(1)?)
    }

    /// Writes the true state at time `t` into `state`, and gives the world that it is in.
    pub(crate) fn state(&self, t: f64, state: &mut State) -> Option<&World> {
        self.end().filter(|&end| t <= end)?;
        let Some(segment) = self.segment_before(t) else {
            state.copy_from(&self.start.1);
            return Some(&self.start.0);
        };
        segment.write(t, state);
        Some(&segment.world)
    }

    /// The true reading at time `t`. `scratch` spares an allocation, and is left with anything in it.
    pub(crate) fn read(&self, t: f64, scratch: &mut State) -> Option<Reading> {
        if let Some(Segment { start_time, world, motion: Motion::Linear(linear), .. }) = self.segment_before(t)
            && let Some(oscillator) = world.oscillator().filter(|oscillator| oscillator.particle == self.track)
            && let Some(mode) = linear.mode_of(self.track)
        {
            let (x, v) = mode.at(t - start_time);
            return Some(oscillator.reading(x, v));
        }
        if let Some(Segment { start_time, world, start, motion: Motion::Linear(linear) }) = self.segment_before(t)
            && let Some(chain) = linear.chain()
        {
            return Some(chain.read(t - start_time, world, start, self.track));
        }
        Some(self.state(t, scratch)?.read(scratch, self.track, None))
    }

    /// The closed form of the tracked particle's coordinate `axis` from time `t` on, if it has one.
    pub(crate) fn formula(&self, t: f64, axis: usize) -> Option<SolutionFormula> {
        let segment = self.segments.iter().rfind(|segment| segment.start_time <= t)?;
        let Motion::Linear(linear) = &segment.motion else { return None };
        Some(SolutionFormula::of(linear.mode_of(axis * segment.world.count() + self.track)?, segment.start_time, axis))
    }

    /// The highest mode's frequency at the start in rad/s; 0 without springs.
    pub(crate) fn highest_frequency(&self) -> f64 {
        *self.frequency.get_or_init(|| self.start.0.highest_frequency(&self.start.1.x))
    }

    /// What velocities are divided by to compare them with positions: the highest mode's frequency,
    /// or `1/duration` without a spring.
    pub(crate) fn omega(&self) -> f64 {
        [self.highest_frequency(), 1.0 / self.duration].into_iter().find(|omega| omega.is_normal()).unwrap_or(1.0)
    }

    /// The energy that drift is a fraction of.
    pub(crate) fn scale(&self) -> EnergyScale {
        *self.scale.get_or_init(|| EnergyScale::of(self))
    }
}

impl Segment {
    fn write(&self, t: f64, state: &mut State) {
        state.copy_from(&self.start);
        match &self.motion {
            Motion::Linear(linear) => linear.write(t - self.start_time, state),
            Motion::Numerical(path) => path.write(&self.world, t, state),
        }
    }
}
