//! Steps of particles, as arrays, and what happens to particles between steps.

use std::sync::Arc;

use super::Setup;
use super::lane_state::LaneState;
use crate::formula::Real;
use crate::methods::stepper::{Bulk, Failure, Step as _, Trace, Workspace, traced};
use crate::scenario::LaneSpec;
use crate::system::{Dynamics, Precision, World};

/// Each does nothing to a lane that has no particles.
impl LaneState {
    /// The method's step, and its entry in the ledger.
    pub(super) fn step_particles<R: Real>(
        &mut self,
        setup: &Setup,
        spec: &LaneSpec,
        workspace: &mut Workspace<R>,
        t: f64,
        dt: f64,
    ) -> Result<(), Failure> {
        let Some(world) = self.dynamics.as_particles() else { return Ok(()) };
        let keeps_balance = setup.reference.has_balance();
        let power_before =
            keeps_balance.then(|| self.power_lost.unwrap_or_else(|| world.power_lost(&self.state, t, self.survey)));
        let mut bulk = Bulk::begin(world, (&mut self.state, &mut self.memory), workspace, (t, dt));
        let next = spec.method.step(&mut bulk);
        self.evaluations += bulk.finish(next).ok_or(Failure::NoSolution)?;
        if !world.is_finite(&self.state) {
            return Err(Failure::Overflow);
        }
        let needs_survey = world.can_tear() || (keeps_balance && world.has_dashpots());
        self.survey = needs_survey.then(|| world.survey(&self.state));
        if let Some(before) = power_before {
            let after = world.power_lost(&self.state, t + dt, self.survey);
            self.ledger.spent += (before + after) * (dt / 2.0);
            self.power_lost = Some(after);
        }
        Ok(())
    }

    pub(super) fn potential_energy(&self) -> f64 {
        self.dynamics.as_particles().map_or(0.0, |world| world.potential_energy(&self.state, self.survey))
    }

    /// Holds each coordinate that is still and pressed to a wall, and lets the others go. True if that is a change.
    pub(super) fn settle(&mut self, t: f64, precision: Precision) -> bool {
        let Dynamics::Particles(world) = &mut self.dynamics else { return false };
        let resting = world.pressed_to_walls(t, &self.state, precision);
        let has_changed = resting != world.resting;
        if has_changed {
            Arc::make_mut(world).resting = resting;
            self.memory.forget();
        }
        has_changed
    }

    /// Whether a particle rests on a wall while a force that changes could lift it off.
    pub(super) fn may_lift_off(&self) -> bool {
        self.dynamics.as_particles().is_some_and(|world| {
            !world.resting.is_empty() && (!world.model().springs.is_empty() || world.model().forces.drive.is_some())
        })
    }

    /// Breaks the springs that the step up to time `t` has overstretched. True if it has any.
    pub(super) fn tear(&mut self, t: f64) -> bool {
        let tears = self.survey.is_some_and(|survey| survey.overstretched);
        if tears {
            self.disturb(t, |dynamics, state| {
                if let Dynamics::Particles(world) = dynamics {
                    Arc::make_mut(world).tear(&state.x);
                }
            });
        }
        tears
    }
}

/// Takes one step, and records it for the tracked particle.
pub(super) fn trace<R: Real>(lane: &mut LaneState, world: &World, spec: &LaneSpec, t: f64, dt: f64) -> Trace {
    let track = world.model().track;
    let joined = world.intact_springs().filter(|spring| spring.ends.contains(&track));
    let mut neighbours: Vec<usize> = joined.map(|spring| spring.other_end(track)).collect();
    neighbours.sort_unstable();
    let mut workspace = Workspace::<R>::default();
    let mut bulk = Bulk::begin(world, (&mut lane.state, &mut lane.memory), &mut workspace, (t, dt));
    let (next, trace) = traced(&spec.method, &mut bulk, track, &neighbours);
    bulk.finish(next);
    trace
}
