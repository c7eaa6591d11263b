//! An adaptive lane between the ends of its own step, which is where the grid's rows fall.

use super::{Adaptive, step_as_kept};
use crate::methods::tableau::{LAST_SLOPE, QUARTIC};
use crate::run::lane_state::LaneState;
use crate::run::stepping::{Scratch, Stepping};
use crate::scenario::LaneSpec;
use crate::system::Precision;

pub(super) fn has_dense_output(spec: &LaneSpec) -> bool {
    spec.method.tableau().is_some_and(|tableau| tableau.dense_output().is_some())
}

impl Adaptive {
    /// Makes `out` the lane at time `t`. A pair that has a dense output gives that. Any other method takes a shorter step
    /// from the same start, which counts for nothing else.
    pub(super) fn write_at(&self, t: f64, stepping: &mut Stepping, out: &mut LaneState) {
        if t >= self.times[1] {
            out.copy_from(&self.end);
            // A row at the very time of an event shows what that leaves, as the reference's does.
            if self.ends_at_a_guard && !out.latches.is_empty() {
                let stepping = &mut Stepping { scratch: &mut Scratch::default(), ..*stepping };
                out.fire(stepping, [t, self.dt()], true).inspect_err(|_| out.copy_from(&self.end)).ok();
            }
            return;
        }
        out.copy_from(&self.start);
        if !has_dense_output(stepping.spec) {
            if step_as_kept(out, None, stepping, self.times[0], t - self.times[0], self.control.estimate.takes_halves())
                .is_ok()
            {
                return;
            }
            out.copy_from(&self.start);
        }
        self.interpolate(t, stepping.spec.precision, out);
    }

    /// The end and the size of the last own step as the method took it, before any event cut it short.
    pub(super) fn whole_step(&self) -> (&LaneState, f64) {
        self.uncut.as_ref().map_or((&self.end, self.dt()), |(end, dt)| (end, *dt))
    }

    /// `out` starts as a copy of the start. Without the slopes at both ends this is a straight line.
    pub(super) fn interpolate(&self, t: f64, precision: Precision, out: &mut LaneState) {
        let (whole, dt) = self.whole_step();
        let part = (t - self.times[0]) / dt;
        let rest = 1.0 - part;
        let slopes = self.start.memory.state(LAST_SLOPE).zip(whole.memory.state(LAST_SLOPE));
        let quartic = whole.memory.state(QUARTIC);
        let (end, state) = (&whole.state, &mut out.state);
        for (half, (values, ends)) in [(&mut state.x, &end.x), (&mut state.v, &end.v)].into_iter().enumerate() {
            for (index, (value, end)) in values.iter_mut().zip(ends).enumerate() {
                let change = end - *value;
                let bend = slopes.map_or(0.0, |(first, last)| {
                    let square = dt * first[half][index] - change;
                    let cube = change - dt * last[half][index] - square;
                    square + part * (cube + rest * quartic.map_or(0.0, |quartic| quartic[half][index]))
                });
                *value += part * (change + rest * bend);
            }
        }
        out.ledger.spent += part * (whole.ledger.spent - out.ledger.spent);
        out.state.round(precision);
        out.survey = None;
        out.power_lost = None;
    }
}
