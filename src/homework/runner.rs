//! One lane, read at the steps of a file's rows.

use std::collections::VecDeque;

use super::trial::{Trial, Velocities};
use crate::run::{Setup, Simulation};
use crate::scenario::LaneSpec;
use crate::system::State;

pub(super) struct Runner {
    simulation: Simulation,
    /// The last few steps that were asked for. A lane that has stopped has empty ones.
    recent: VecDeque<(u64, State)>,
    dt: f64,
}

impl Runner {
    pub(super) fn new(trial: Trial, lane: &LaneSpec) -> Self {
        let simulation = Simulation::start(Setup::without_reference(&trial.scenario_for(lane)));
        Self { simulation, recent: VecDeque::new(), dt: trial.dt }
    }

    /// The lane's own steps so far, rejected ones included.
    pub(super) fn work(&self) -> u64 {
        let spec = &self.simulation.setup().scenario.lanes()[0];
        self.simulation.lanes()[0].accepted_and_rejected(spec).iter().sum()
    }

    fn at(&mut self, step: u64) -> State {
        if let Some((_, known)) = self.recent.iter().find(|(known, _)| *known == step) {
            return known.clone();
        }
        self.simulation.advance_to(step);
        let lane = self.simulation.lanes().first().filter(|lane| lane.step() == step);
        let state =
            lane.map(|lane| self.simulation.setup().scenario.system().coordinates_in(lane.state())).unwrap_or_default();
        self.recent.truncate(2);
        self.recent.push_front((step, state.clone()));
        state
    }

    /// The positions at `step`, with the velocities that a program would print beside them. Steps must not fall.
    pub(super) fn motion(&mut self, step: u64, velocities: Velocities) -> State {
        let Some([from, to]) =
            velocities.steps().map(|offsets| offsets.map(|offset| step.saturating_add_signed(offset)))
        else {
            return self.at(step);
        };
        let [before, now, after] = [from.min(step), step, to.max(step)].map(|step| self.at(step));
        let v = match velocities {
            Velocities::StepLate => before.v,
            Velocities::StepEarly => after.v,
            _ if from == to => now.v,
            _ => after
                .x
                .iter()
                .zip(&before.x)
                .map(|(after, before)| (after - before) / ((to - from) as f64 * self.dt))
                .collect(),
        };
        State { x: now.x, v }
    }
}
