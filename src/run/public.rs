//! Results as other programs, the tables and the read-outs see them.

use std::sync::Arc;

use super::body::Body;
use super::ledger::Sample;
use super::{Lane, Setup, Simulation, Stop};

use crate::physics::{Reading, State, Vector};
use crate::scenario::Scenario;

/// A scenario being run, with all its methods at the same step.
#[derive(Clone, Debug)]
pub struct Run(Simulation);

impl Run {
    /// Starts at step 0.
    pub fn new(scenario: &Scenario) -> Self {
        Self(Simulation::new(scenario))
    }

    /// Takes up to `steps` more steps, stopping at the end of the scenario.
    pub fn advance(&mut self, steps: u64) {
        self.0.advance_to(self.0.step().saturating_add(steps));
    }

    /// The steps taken so far.
    pub fn step(&self) -> u64 {
        self.0.step()
    }

    /// One row per method, in the scenario's order. A method that has diverged stays at its last
    /// finite step.
    pub fn rows(&self) -> Vec<Row> {
        self.0.rows()
    }
}

/// One method at one step. Positions are the tracked particle's, with unused coordinates zero;
/// energies are the whole system's. All are in SI units.
///
/// For typed equations, read the unknowns by name with [`Row::value`]. The position is then the tracked unknown and two
/// zeros, and the energy is NaN unless a line defines it.
#[derive(Clone, Debug)]
pub struct Row {
    setup: Arc<Setup>,
    pub(crate) lane: usize,
    step: u64,
    t: f64,
    pub(super) mark: Sample,
    pub(crate) exact: Option<Reading>,
    pub(crate) stop: Option<Stop>,
    /// Only for equations: the packed state and then the named quantities, and the reference's packed state.
    pub(crate) values: Vec<f64>,
    pub(crate) exact_values: Vec<f64>,
}

/// The reference at one step.
pub(super) struct Truth {
    t: f64,
    reading: Option<Reading>,
    state: State,
}

impl Truth {
    pub(super) fn at(setup: &Setup, step: u64) -> Self {
        Self::at_time(setup, setup.scenario.schedule().time(step))
    }

    pub(super) fn at_time(setup: &Setup, t: f64) -> Self {
        let mut state = State::default();
        Self { t, reading: setup.reference.read(t, &mut state), state }
    }
}

/// `|a − b|`, which stays finite for a lane that is about to overflow.
#[inline]
pub(crate) fn distance(a: Vector, b: Vector) -> f64 {
    let gap = a - b;
    if gap.y == 0.0 && gap.z == 0.0 { gap.x.abs() } else { gap.x.hypot(gap.y).hypot(gap.z) }
}

impl Row {
    pub(super) fn new(setup: &Arc<Setup>, index: usize, lane: &Lane, truth: &Truth) -> Self {
        Self { stop: lane.stop().cloned(), ..Self::of_body(setup, index, (lane.step(), lane.body()), truth) }
    }

    pub(super) fn of_body(setup: &Arc<Setup>, index: usize, (step, body): (u64, &Body), truth: &Truth) -> Self {
        let Truth { t, reading: exact, .. } = *truth;
        let mut mark = body.mark(setup.scenario.track(), t);
        let mut values = Vec::new();
        let mut exact_values = Vec::new();
        if let Body::Equations(super::equations::EquationLane { equations, state, .. }) = body {
            values.extend(equations.packed(state).chain(equations.quantity_values(state, t)));
            exact_values.extend(equations.packed(&truth.state).filter(|_| exact.is_some()));
            mark.distance = super::distance_between(&state.x, &truth.state.x);
        }
        Self { setup: Arc::clone(setup), lane: index, step, t, mark, exact, stop: None, values, exact_values }
    }

    /// What the CSV has in the column `name`, such as `theta_dot` or `exact_x`. `None` if that cell would be empty.
    pub fn value(&self, name: &str) -> Option<f64> {
        let column = super::columns(&self.setup).into_iter().find(|column| column.name == name)?;
        (column.value)(self).filter(|value| value.is_finite())
    }

    /// The lane's name, such as `rk4` or `verlet@x4`.
    pub fn method(&self) -> String {
        self.setup.scenario.lanes()[self.lane].id()
    }

    /// The step number.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// The time.
    pub fn t(&self) -> f64 {
        self.t
    }

    /// The tracked particle's position.
    pub fn position(&self) -> [f64; 3] {
        self.mark.reading.x.to_array()
    }

    /// The tracked particle's velocity.
    pub fn velocity(&self) -> [f64; 3] {
        self.mark.reading.v.to_array()
    }

    /// The reference's position, where there is a reference.
    pub fn exact_position(&self) -> Option<[f64; 3]> {
        self.exact.map(|exact| exact.x.to_array())
    }

    /// Kinetic, elastic and gravitational energy.
    pub fn energy(&self) -> f64 {
        self.mark.reading.energy
    }

    /// `(energy − reference energy) / scale`, where there is a reference.
    pub fn drift(&self) -> Option<f64> {
        self.exact.and(self.scaled_excess())
    }

    /// The distance from the reference's position, where there is a reference.
    pub fn error(&self) -> Option<f64> {
        self.setup.error(&self.mark, self.exact.as_ref())
    }

    /// Whether the method has diverged, failed a solve or found no step that meets its tolerance, so that this row is its last.
    pub fn has_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// `(change in energy + losses − work) / scale`, where there is no reference.
    pub(crate) fn balance(&self) -> Option<f64> {
        self.scaled_excess().filter(|_| self.setup.reference.has_balance())
    }

    /// Drift or balance, whichever the run has.
    pub(crate) fn scaled_excess(&self) -> Option<f64> {
        self.scaled(self.setup.excess(&self.mark, self.exact.as_ref())?)
    }

    /// An energy as a part of the scale.
    pub(crate) fn scaled(&self, joules: f64) -> Option<f64> {
        Some((joules / self.setup.reference.scale().joules).clamp(f64::MIN, f64::MAX)).filter(|part| !part.is_nan())
    }

    pub(crate) fn reading(&self) -> &Reading {
        &self.mark.reading
    }

    /// What putting particles back on walls has added to the energy.
    pub(crate) fn wall_energy(&self) -> f64 {
        self.mark.ledger.wall_energy
    }

    /// The value that a recording holds for this row; NaN where there is none.
    pub(crate) fn channel(&self, channel: super::Channel) -> f64 {
        channel.of(&self.setup, (self.step as f64, self.t), &self.mark, self.exact.as_ref())
    }
}
