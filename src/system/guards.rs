//! Conditions at which the state is reset, such as a wall or a `when` line, and the one search for the moment when that happens.
//!
//! Fixed lanes, adaptive lanes and the reference all search here. Each brings its own way to take a shorter step.
//!
//! To add a guard, write an `impl Guards` and return it from `guards` in the system's `ode.rs`. A system has one such
//! value, so another guard of particles joins the `impl` in `particles/walls.rs`. It says when a state is past a guard,
//! what happens there and whether lanes split their steps at it, but it never searches. A system with guards gets no
//! closed form, so return `None` where there are none. Set `contact` in its `layout.rs` too.
//!
//! A new obstacle for particles is also a scenario key, a shape in `plots/scene/`, and something that `linear_parts`
//! and the conversion to equations must refuse. Search for `walls` to find those places. Resting on a guard is written
//! for flat walls alone, in `pressed_to_walls`.

use super::{Firing, Latches, Precision, State};
use crate::numerics::try_bisect;

/// All the guards of one system.
pub(crate) trait Guards {
    /// Whether a lane with fixed steps splits them at a crossing without `@locate`. An adaptive lane and the reference always do.
    fn splits_steps(&self) -> bool;

    /// What a run that starts with this state must remember of them.
    fn latches(&self, _t: f64, _state: &State, _precision: Precision) -> Latches {
        Latches::default()
    }

    /// Whether the state is past any of them.
    fn is_crossed(&self, t: f64, state: &State, precision: Precision, latches: &Latches) -> bool;

    /// Notes the guards that the state has come back out of, which can then be crossed again. True if there are any.
    fn release(&self, _t: f64, _state: &State, _precision: Precision, _latches: &mut Latches) -> bool {
        false
    }

    /// The times within a step of `dt` from time `t` at which one may be crossed and left again, unseen from the step's two ends.
    fn turning_times(&self, t: f64, before: &State, after: &State, dt: f64) -> Vec<f64>;

    /// Resets a state that is past one that needs no latch, by any amount. It must then be past none.
    fn put_back(&self, state: &mut State, precision: Precision);

    /// Resets a state that has passed one. It must then be past none. Each `when` line that fires is added to the `log`.
    fn cross(
        &self,
        arrival: Arrival,
        state: &mut State,
        latches: &mut Latches,
        log: Option<&mut Vec<Firing>>,
    ) -> Crossing;
}

/// How a state has come to be past a guard.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub t: f64,
    /// The steps of the grid, or of the finest lane.
    pub dt: f64,
    pub precision: Precision,
    /// At the end of a whole step. Otherwise it has only just passed.
    pub is_late: bool,
    pub smallest: SmallestHop,
}

/// Crossings may follow ever faster, as the hops of a ball do. A hop that would be briefer or lower than this is not made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SmallestHop {
    pub time: f64,
    pub height: f64,
}

impl SmallestHop {
    pub(crate) const NONE: Self = Self { time: 0.0, height: 0.0 };
}

/// What follows a crossing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crossing {
    MovesOn,
    /// It has only been marked.
    ChangesNothing,
    /// The latches say why.
    Ends,
    /// A part of the system stays on its guard.
    PartRests,
    /// Nothing moves any more, and nothing but an event will make it.
    AllRests,
}

/// A step that has been taken with no regard to guards.
pub(crate) struct GuardedStep<'a> {
    pub guards: &'a dyn Guards,
    pub t: f64,
    pub dt: f64,
    pub before: &'a State,
    pub precision: Precision,
    /// How closely the time of a crossing is wanted.
    pub resolution: f64,
}

impl GuardedStep<'_> {
    /// How long after its start the step first crosses a guard, if it does. `end` is where the whole step ends, and
    /// becomes the place just past that crossing. `shorter_step` takes a step of the given length from the same start.
    /// The `latches` follow the state up to there.
    pub(crate) fn locate<T: AsRef<State>, E>(
        &self,
        end: &mut T,
        latches: &mut Latches,
        mut shorter_step: impl FnMut(f64) -> Result<T, E>,
    ) -> Result<Option<f64>, E> {
        let Self { guards, t, precision, .. } = *self;
        guards.release(t, self.before, precision, latches);
        let mut turning_times = guards.turning_times(t, self.before, end.as_ref(), self.dt);
        turning_times.sort_by(f64::total_cmp);
        // What has been released could not be crossed before that.
        let mut released_at = 0.0;
        let mut is_clear = |length: f64, state: &State| {
            let is_clear = !guards.is_crossed(t + length, state, precision, latches);
            (is_clear, is_clear && guards.release(t + length, state, precision, latches))
        };
        let mut past = None;
        for length in turning_times {
            let trial = shorter_step(length)?;
            match is_clear(length, trial.as_ref()) {
                (false, _) => {
                    (*end, past) = (trial, Some(length));
                    break;
                }
                (true, true) => released_at = length,
                (true, false) => {}
            }
        }
        let Some(past) = past.or_else(|| (!is_clear(self.dt, end.as_ref()).0).then_some(self.dt)) else {
            return Ok(None);
        };
        let [_, just_past] = try_bisect([released_at, past], self.resolution, |length| {
            let trial = shorter_step(length)?;
            let (is_clear, _) = is_clear(length, trial.as_ref());
            if !is_clear {
                *end = trial;
            }
            Ok(is_clear)
        })?;
        Ok(Some(just_past))
    }
}
