//! A lane that chooses its own steps, by the rules of SciPy's `solve_ivp`.
//!
//! Its steps take no notice of the scenario's grid. It takes one only when the grid has passed the end of the last, so
//! where the run is paused makes no difference. They end early only at an event, a wall and the end of the run.

mod control;
mod dense;
mod guards;
mod shown;
#[cfg(test)]
mod tests;

use control::{Control, at_most};
pub(crate) use control::{Estimate, Trial};
pub(crate) use shown::OwnStep;

use super::Stop;
use super::lane_state::LaneState;
use super::own_steps::{Seen, Watcher, place_within, show_firings};
use super::stepping::{Batch, Stepping};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::methods::stepper::Failure;
use crate::methods::tableau::{ERROR, LAST_SLOPE};
use crate::scenario::{LaneSpec, Tolerance, limits};
use crate::system::{Ending, Event, Precision, State};

/// However large the system, so many trials are allowed in a step of the grid.
const FEWEST_TRIALS: u64 = 200;

/// Why an adaptive lane could not go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shortfall {
    /// At this time, which has this name.
    StepVanished(f64, &'static str),
    ToleranceTooFine,
    TooManyTrials,
    /// With the limit for this system.
    TooManyTrialsInAStep(u64),
    /// With the limit on the steps that search for them.
    TooManyContacts(u64),
    /// Its `when` lines have ended it, or left it without a value.
    Ended(Ending),
    NoValue,
}

impl Shortfall {
    pub(super) fn describe(self) -> String {
        match self {
            Self::StepVanished(t, name) => tr!(step_shrank_to_nothing, t = format!("{name} = {}", number::ascii(t, 6))),
            Self::ToleranceTooFine => tr!(tolerance_is_below_round_off).to_owned(),
            Self::TooManyTrials => tr!(too_many_trials, limit = limits::TRIALS),
            Self::TooManyTrialsInAStep(limit) => tr!(too_many_trials_in_a_step, limit = limit),
            Self::TooManyContacts(limit) => tr!(too_many_contacts_in_a_step, limit = limit),
            Self::Ended(ending) => ending.cause.describe(),
            Self::NoValue => tr!(event_gives_no_value).to_owned(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Adaptive {
    control: Control,
    /// The last own step: the lane at both ends, and their times. Before the first, both ends are the start. They
    /// change places at every step, which in boxes costs nothing.
    start: Box<LaneState>,
    end: Box<LaneState>,
    times: [f64; 2],
    /// What that step tried. The last was accepted.
    trials: Vec<Trial>,
    /// It was cut short at a wall or a `when` line.
    ends_at_a_guard: bool,
    /// Its end and its size before that, if it was cut along its dense output.
    uncut: Option<(Box<LaneState>, f64)>,
    /// It had no step before it to go on from: at the start, or after an event, a wall or a tear.
    starts_afresh: bool,
    /// Whether the grid has passed its end.
    is_passed: bool,
    /// The size to try next. `None` where the lane starts afresh.
    next_dt: Option<f64>,
    /// Step doubling's result of one whole step, and then its error estimate.
    whole: State,
    /// Steps that were taken to look for a crossing.
    searches: u64,
    pub accepted: u64,
    pub rejected: u64,
    pub evaluations: u64,
}

impl Adaptive {
    pub(super) fn new(lane: &LaneState, t: f64, spec: &LaneSpec, tolerance: Tolerance) -> Self {
        Self {
            control: Control::new(spec, tolerance),
            start: lane.clone().into(),
            end: lane.clone().into(),
            times: [t; 2],
            trials: Vec::new(),
            ends_at_a_guard: false,
            uncut: None,
            starts_afresh: true,
            is_passed: true,
            next_dt: None,
            whole: State::default(),
            searches: 0,
            accepted: 0,
            rejected: 0,
            evaluations: 0,
        }
    }

    /// The size of the last own step.
    pub(super) fn dt(&self) -> f64 {
        self.times[1] - self.times[0]
    }

    /// Carries out events, at the end of the last own step. It then starts afresh.
    pub(super) fn apply(&mut self, events: &[Event], precision: Precision) {
        self.end.apply(events, self.times[1], precision);
        self.next_dt.take_if(|_| !events.is_empty());
    }

    /// Covers a batch of the grid's steps, and leaves the state at the last of them in `shown`.
    pub(super) fn run_between_events(
        &mut self,
        shown: &mut LaneState,
        stepping: &mut Stepping,
        Batch { stretch, steps, mut marks, .. }: Batch,
        watcher: &mut Option<Watcher>,
    ) -> Result<(), Stop> {
        for step in steps.clone() {
            let t = stretch.time(step + 1);
            let bounds = self.bounds(stepping, step);
            loop {
                if !self.is_passed && self.times[1] <= t {
                    self.is_passed = true;
                    if let Some(watcher) = watcher {
                        let place = place_within(stretch, step, self.times[1]);
                        let ends_at_a_jump = self.ends_at_a_guard && stepping.setup.scenario.system().has_resets;
                        watcher(Seen::Step { place, t: self.times[1], lane: &self.end, ends_at_a_jump });
                    }
                }
                if self.times[1] >= t {
                    break;
                }
                let outcome = self.take_step(stepping, &bounds);
                if let Some(watcher) = watcher {
                    show_firings(watcher, stepping, &self.start, (stretch, step));
                    self.trials.iter().for_each(|&trial| watcher(Seen::Trial(trial)));
                }
                outcome.map_err(|shortfall| match shortfall {
                    Shortfall::Ended(ending) => Stop::Ended(step + 1, ending),
                    _ => Stop::GaveUp(step + 1, shortfall),
                })?;
            }
            if marks.is_some() || step + 1 == steps.end {
                self.write_at(t, stepping, shown);
                shown.evaluations = self.evaluations;
            }
            if let Some(marks) = &mut marks {
                shown.add_to(marks, stepping.setup, t);
            }
        }
        Ok(())
    }

    /// For the own steps that start in the grid's step `step → step + 1`.
    fn bounds(&self, stepping: &Stepping, step: u64) -> Bounds {
        let scenario = &stepping.setup.scenario;
        let (_, next) = scenario.schedule().events_at(step);
        // The inspector shows a step beyond the end.
        let last = scenario.steps().max(step + 1);
        let allowed = (limits::TRIAL_WORK / (4 + scenario.system().size)).max(FEWEST_TRIALS);
        Bounds {
            horizon: scenario.schedule().time(next.map_or(last, |next| next.min(last))),
            grid_dt: scenario.schedule().dt(step),
            trials_before: self.accepted + self.rejected,
            searches_before: self.searches,
            allowed,
        }
    }

    /// Tries steps until one is accepted.
    fn take_step(&mut self, stepping: &mut Stepping, bounds: &Bounds) -> Result<(), Shortfall> {
        let t = self.times[1];
        self.trials.clear();
        let longest = self.meet_guards(stepping, bounds.grid_dt)?;
        std::mem::swap(&mut self.start, &mut self.end);
        self.uncut = None;
        let shortest = 10.0 * (t.next_up() - t);
        self.starts_afresh = self.next_dt.is_none();
        let wanted = at_most(self.next_dt.unwrap_or_else(|| self.start_afresh(stepping, t, bounds.horizon)), longest);
        let mut dt = if wanted > shortest { wanted } else { shortest };
        if !self.control.can_be_met(&self.start.state, stepping.spec.precision) {
            return Err(Shortfall::ToleranceTooFine);
        }
        loop {
            let tried = self.accepted + self.rejected;
            if dt < shortest {
                return Err(Shortfall::StepVanished(t, stepping.setup.scenario.system().clock.name));
            } else if tried >= limits::TRIALS {
                return Err(Shortfall::TooManyTrials);
            } else if tried - bounds.trials_before >= bounds.allowed {
                return Err(Shortfall::TooManyTrialsInAStep(bounds.allowed));
            }
            let end = at_most(t + dt, bounds.horizon);
            let error = self.try_step(stepping, t, end - t);
            let trial = self.control.judge(t, end - t, error, !self.trials.is_empty());
            self.trials.push(trial);
            dt = trial.next_dt;
            if trial.is_accepted() {
                self.times = [t, end];
                self.next_dt = Some(dt);
                self.is_passed = false;
                self.stop_at_a_guard(stepping, bounds)?;
                self.accepted += 1;
                self.end.evaluations = self.evaluations;
                return Ok(());
            }
            self.rejected += 1;
        }
    }

    /// Gives the size of a first step from `self.start`.
    fn start_afresh(&mut self, stepping: &Stepping, t: f64, horizon: f64) -> f64 {
        let slope = self.start.dynamics.rates(t, &self.start.state);
        let dt = self.control.first_step(&self.start, &slope, t, horizon - t);
        let keeps_slope = stepping.spec.method.embedded_pair().is_some_and(|pair| pair.reuses_last_slope());
        // Choosing a size takes this slope and one more.
        self.evaluations += if stepping.spec.first_step.is_some() { u64::from(keeps_slope) } else { 2 };
        self.start.memory.forget();
        if keeps_slope {
            self.start.memory.keep_state(LAST_SLOPE, slope);
        }
        dt
    }

    /// Steps from `self.start` into `self.end`. Gives the error as a multiple of the tolerance, or NaN if the step failed.
    fn try_step(&mut self, stepping: &mut Stepping, t: f64, dt: f64) -> f64 {
        let estimate = self.control.estimate;
        let mut attempt = |end: &mut LaneState, in_halves: bool| {
            let outcome = step_as_kept(end, Some(&self.start), stepping, t, dt, in_halves);
            self.evaluations += end.evaluations - self.start.evaluations;
            outcome.is_ok()
        };
        if !attempt(&mut self.end, false) {
            return f64::NAN;
        }
        let error = match estimate {
            Estimate::Embedded { .. } => self.end.memory.state(ERROR),
            Estimate::Doubling { order } => {
                self.whole.copy_from(&self.end.state);
                attempt(&mut self.end, true).then(|| {
                    let (whole, halves) = (&mut self.whole, &self.end.state);
                    for (whole, halves) in whole.x.iter_mut().chain(&mut whole.v).zip(halves.x.iter().chain(&halves.v))
                    {
                        *whole = (halves - *whole) / (f64::from(order).exp2() - 1.0);
                    }
                    [&whole.x[..], &whole.v]
                })
            }
        };
        error.map_or(f64::NAN, |error| self.control.norm(error, &self.start.state, &self.end.state))
    }
}

/// What holds an own step in, during one step of the grid.
struct Bounds {
    /// The time of the next event, or of the end.
    horizon: f64,
    grid_dt: f64,
    trials_before: u64,
    searches_before: u64,
    /// Of trials, and of searching steps.
    allowed: u64,
}

/// One step, or the two half steps that step doubling keeps. Those leave nothing in memory, since that may hold only for
/// their own size.
fn step_as_kept(
    lane: &mut LaneState,
    start: Option<&LaneState>,
    stepping: &mut Stepping,
    t: f64,
    dt: f64,
    in_halves: bool,
) -> Result<(), Failure> {
    if !in_halves {
        return lane.step_from(start, stepping, t, dt);
    }
    lane.step_from(start, stepping, t, dt / 2.0)?;
    lane.step_ignoring_walls(stepping, t + dt / 2.0, dt / 2.0)?;
    lane.memory.forget();
    Ok(())
}
