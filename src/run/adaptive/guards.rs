//! Guards and tearing in an adaptive lane. They act between its own steps, and it then starts afresh.
//!
//! Its steps may be of any length, so one always ends at a crossing, whatever the guards ask of fixed steps.

use super::dense::has_dense_output;
use super::{Adaptive, Bounds, Shortfall, step_as_kept};
use crate::methods::stepper::Failure;
use crate::run::stepping::Stepping;
use crate::system::GuardedStep;

impl Adaptive {
    /// Deals with what the last step has run into. Gives the longest that the next may be.
    pub(super) fn meet_guards(&mut self, stepping: &mut Stepping, grid_dt: f64) -> Result<f64, Shortfall> {
        let (lane, t, precision) = (&mut self.end, self.times[1], stepping.spec.precision);
        let mut is_disturbed = std::mem::take(&mut self.ends_at_a_guard)
            && lane.cross(stepping, t, grid_dt).map_err(|_| Shortfall::NoValue)?;
        lane.latches.ending.map_or(Ok(()), |ending| Err(Shortfall::Ended(ending)))?;
        is_disturbed |= lane.tear(t);
        let has_guards = lane.dynamics.guards().is_some();
        if has_guards {
            is_disturbed |= lane.put_back(t, precision);
            is_disturbed |= lane.settle(t, precision);
        }
        if is_disturbed {
            self.next_dt = None;
        }
        // A particle at rest makes no error, so nothing else would notice a force that lifts it off.
        Ok(if has_guards && lane.may_lift_off() { grid_dt } else { f64::INFINITY })
    }

    /// Cuts the step that has just been accepted short at its first crossing.
    pub(super) fn stop_at_a_guard(&mut self, stepping: &mut Stepping, bounds: &Bounds) -> Result<(), Shortfall> {
        if self.start.dynamics.guards().is_none() {
            return Ok(());
        } else if !self.start.latches.is_empty() && has_dense_output(stepping.spec) {
            return self.stop_on_the_dense_output(stepping, bounds);
        }
        let (t, precision, in_halves) = (self.times[0], stepping.spec.precision, self.control.estimate.takes_halves());
        let mut lane = self.start.clone();
        let most = bounds.searches_before + bounds.allowed;
        let crossing = lane.step_to_crossing(t, self.dt(), precision, |lane, length| {
            self.searches += 1;
            if self.searches > most {
                Err(Failure::NoSolution)
            } else {
                step_as_kept(lane, None, stepping, t, length, in_halves)
            }
        });
        if self.searches > most {
            return Err(Shortfall::TooManyContacts(bounds.allowed));
        } else if let Ok(Some(taken)) = crossing {
            self.evaluations += lane.evaluations.saturating_sub(self.end.evaluations);
            self.times[1] = self.times[1].min(t + taken);
            self.end = lane;
            self.ends_at_a_guard = true;
        } else if crossing.is_ok() {
            self.end.latches = lane.latches;
        }
        Ok(())
    }

    /// As SciPy does, a pair looks for `when` lines along its dense output, and goes on past those that only mark.
    fn stop_on_the_dense_output(&mut self, stepping: &mut Stepping, bounds: &Bounds) -> Result<(), Shortfall> {
        let dynamics = self.start.dynamics.clone();
        let Some(guards) = dynamics.guards() else { return Ok(()) };
        let ([mut t, end], precision, whole) = (self.times, stepping.spec.precision, self.dt());
        let mut lane = self.start.clone();
        while t < end {
            let (mut past, mut searches) = (self.end.state.clone(), self.searches);
            let rest = GuardedStep {
                guards,
                t,
                dt: end - t,
                before: &lane.state,
                precision,
                resolution: f64::EPSILON * whole,
            };
            let crossing = rest.locate(&mut past, &mut lane.latches, |length| {
                searches += 1;
                let mut there = self.start.clone();
                self.interpolate(t + length, precision, &mut there);
                let is_allowed = searches <= bounds.searches_before + bounds.allowed;
                is_allowed.then_some(there.state).ok_or(Shortfall::TooManyContacts(bounds.allowed))
            })?;
            self.searches = searches;
            let Some(length) = crossing else { break };
            (t, lane.state) = ((t + length).min(end), past);
            let (mut fired, logged) = (lane.clone(), stepping.scratch.firings.as_ref().map_or(0, Vec::len));
            if fired.cross(stepping, t, bounds.grid_dt) != Ok(false) {
                // It fires again once the grid has come this far.
                stepping.scratch.firings.iter_mut().for_each(|log| log.truncate(logged));
                self.uncut = Some((std::mem::replace(&mut self.end, lane), whole));
                (self.times[1], self.ends_at_a_guard) = (t, true);
                return Ok(());
            }
            lane = fired;
        }
        self.end.latches = lane.latches;
        Ok(())
    }
}
