//! The first steps of a multistep lane with `@start=exact`, which are those of the true motion.

use super::Setup;
use super::lane_state::LaneState;
use crate::methods::stepper::Failure;
use crate::reference::Segment;
use crate::scenario::LaneSpec;
use crate::system::State;

impl LaneState {
    /// Where the lane's step of `dt` from time `t` must end, if it is one that is taken from the true motion.
    #[inline]
    pub(super) fn exact_start(
        &self,
        setup: &Setup,
        spec: &LaneSpec,
        t: f64,
        dt: f64,
    ) -> Result<Option<State>, Failure> {
        if !spec.method.starts_exactly() || !spec.method.is_starting(&self.memory) {
            return Ok(None);
        } else if setup.reference.has_balance() {
            return Err(Failure::NoTrueMotion);
        }
        let motion = Segment::across_a_step(&self.snapshot(t), t + dt).ok_or(Failure::NoTrueMotion)?;
        let mut end = motion.at(t + dt).state;
        end.round(spec.precision);
        if end.is_finite() { Ok(Some(end)) } else { Err(Failure::Overflow) }
    }

    /// Ends the step that the method has just taken at what [`Self::exact_start`] gave.
    #[inline]
    pub(super) fn end_at(&mut self, exact: Option<State>) {
        if let Some(state) = exact {
            self.state = state;
            self.survey = self.dynamics.survey(&self.state);
        }
    }
}
