//! Everything that decides what a lane does next.

use super::Setup;
use super::marks::{Ledger, Marks, Sample, kept_positions};
use crate::methods::stepper::Memory;
use crate::system::{Dynamics, Event, Latches, Precision, Snapshot, State, StateRef, Survey};

#[derive(Clone, Debug)]
pub(super) struct LaneState {
    /// Each lane has its own, since each tears and comes to rest on its own.
    pub dynamics: Dynamics,
    pub state: State,
    pub memory: Memory,
    pub latches: Latches,
    pub ledger: Ledger,
    pub evaluations: u64,
    /// Of the present state, where a step has already had to work them out.
    pub survey: Option<Survey>,
    pub power_lost: Option<f64>,
}

impl AsRef<State> for LaneState {
    fn as_ref(&self) -> &State {
        &self.state
    }
}

impl LaneState {
    pub(super) fn new(start: &Snapshot, precision: Precision) -> Self {
        let Snapshot { dynamics, mut state, .. } = start.clone();
        state.round(precision);
        Self {
            latches: dynamics.guards().map(|guards| guards.latches(start.t, &state, precision)).unwrap_or_default(),
            dynamics,
            state,
            memory: Memory::default(),
            ledger: Ledger::default(),
            evaluations: 0,
            survey: None,
            power_lost: None,
        }
    }

    /// As `clone_from`, without allocating.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.copy_all_but_numbers_from(other);
        self.state.copy_from(&other.state);
        self.memory.copy_from(&other.memory);
    }

    /// Leaves out the state and the memory, which a step is about to replace.
    #[inline]
    pub(super) fn copy_all_but_numbers_from(&mut self, other: &Self) {
        if !self.dynamics.is(&other.dynamics) {
            self.dynamics = other.dynamics.clone();
        }
        self.latches.copy_from(&other.latches);
        self.ledger = other.ledger;
        self.evaluations = other.evaluations;
        self.survey = other.survey;
        self.power_lost = other.power_lost;
    }

    pub(super) fn at(&self, t: f64) -> StateRef<'_> {
        StateRef { t, dynamics: &self.dynamics, state: &self.state }
    }

    pub(super) fn snapshot(&self, t: f64) -> Snapshot {
        Snapshot { t, dynamics: self.dynamics.clone(), state: self.state.clone() }
    }

    pub(super) fn sample(&self, t: f64) -> Sample {
        let reading = self.dynamics.read_surveyed(t, &self.state, self.survey);
        Sample { reading, ledger: self.ledger, evaluations: self.evaluations }
    }

    /// Adds the lane as it is at time `t` to `marks`.
    pub(super) fn add_to(&self, marks: &mut Marks, setup: &Setup, t: f64) {
        marks.samples.push(self.sample(t));
        marks.positions.extend(&self.state.x[..kept_positions(setup)]);
    }

    /// Makes a change at time `t` that is no part of the method. The ledger takes the energy that it costs, and the
    /// method's memory no longer holds.
    pub(super) fn disturb(&mut self, t: f64, change: impl FnOnce(&mut Dynamics, &mut State)) {
        let before = self.sample(t).reading.energy;
        change(&mut self.dynamics, &mut self.state);
        self.survey = self.dynamics.survey(&self.state);
        self.ledger.spent += before - self.sample(t).reading.energy;
        self.power_lost = None;
        self.memory.forget();
    }

    pub(super) fn apply(&mut self, events: &[Event], t: f64, precision: Precision) {
        if !events.is_empty() {
            self.disturb(t, |dynamics, state| {
                events.iter().for_each(|event| dynamics.apply(&event.action, state));
                state.round(precision);
            });
        }
    }

    /// The memory that a copy takes, beside an `earlier` copy.
    pub(super) fn bytes_beyond(&self, earlier: &Self) -> usize {
        size_of::<Self>()
            + 16 * self.state.x.len()
            + self.memory.bytes()
            + self.latches.bytes()
            + self.dynamics.bytes_beyond(&earlier.dynamics)
    }
}
