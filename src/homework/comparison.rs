//! One explanation of the data, run against its rows until one differs.

use super::printed::PrintedValue;
use super::round_off::RoundOff;
use super::runner::Runner;
use super::track::DataSeries;
use super::trial::{Trial, Velocities};
use crate::numerics::largest;
use crate::reference::ReferenceKind;
use crate::run::Setup;
use crate::scenario::LaneSpec;
use crate::system::{Precision, State};

/// Where round-off may be this part of the motion, as on a chaotic system, the rows say nothing more.
const HOPELESS: f64 = 0.01;
/// Of the motion: how well a numerical reference and an adaptive solver's own steps can be reproduced.
pub(super) const SOLVER_ERROR: f64 = 1e-8;
/// What it counts for to make a scenario with another number in it.
const STEPS_TO_SET_UP: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Difference {
    pub row: usize,
    pub channel: usize,
    pub theirs: f64,
    pub ours: f64,
}

impl Difference {
    pub(super) fn size(self) -> f64 {
        Some((self.theirs - self.ours).abs()).filter(|size| !size.is_nan()).unwrap_or(f64::INFINITY)
    }
}

fn part(channel: &DataSeries, motion: &State) -> f64 {
    if channel.is_velocity { &motion.v } else { &motion.x }.get(channel.axis).copied().unwrap_or(f64::NAN)
}

impl<'a> Trial<'a> {
    /// The cells of a row that are compared, each with its channel's place.
    fn cells(&self, row: usize) -> impl Iterator<Item = (usize, &'a DataSeries, PrintedValue)> + use<'a> {
        let velocities = self.velocities;
        let [is_first, is_last] = [self.steps[row] == 0, row + 1 == self.steps.len()];
        // At the ends a program has no neighbour to take a difference with, and prints whatever it has.
        let lacks_a_neighbour =
            velocities.steps().is_some_and(|[from, to]| (from < 0 && is_first) || (to > 0 && is_last));
        self.track.channels.iter().enumerate().filter_map(move |(place, channel)| {
            let cell = channel.values[row]?;
            let is_left_open = cell.value.is_nan() && (row == 0 || is_last);
            let is_skipped =
                channel.is_velocity && (velocities == Velocities::Ignored || lacks_a_neighbour || is_left_open);
            (!is_skipped).then_some((place, channel, cell))
        })
    }

    /// How many rows the lane is sure to match, which is all unless round-off swamps the run. Or else the first that differs.
    pub(super) fn compare(&self, lane: &LaneSpec) -> Result<usize, Difference> {
        let mut runner = Runner::new(*self, lane);
        let outcome = self.follow(&mut runner, &mut RoundOff::new(*self, lane));
        self.track.steps_taken.set(self.track.steps_taken.get() + runner.work());
        outcome
    }

    fn follow(&self, runner: &mut Runner, round_off: &mut RoundOff) -> Result<usize, Difference> {
        let overflow = if self.precision == Precision::F32 { 1e15 } else { 1e100 };
        for (row, &step) in self.steps.iter().enumerate() {
            let motion = runner.motion(step, self.velocities);
            round_off.see(&motion);
            for (channel, series, theirs) in self.cells(row) {
                let (ours, kind) = (part(series, &motion), usize::from(series.is_velocity));
                let excess = (theirs.value - ours).abs() - theirs.slack;
                let has_blown_up = round_off.size.iter().any(|&size| size > overflow)
                    && !(ours.is_finite() && theirs.value.is_finite());
                if has_blown_up || excess <= round_off.least(step)[kind] {
                    continue;
                }
                // No round-off excuses a large difference in the first rows.
                let is_early = row <= self.steps.len().min(100) / 10;
                let may_be_round_off = excess.is_finite()
                    && !(is_early && excess > HOPELESS * round_off.size[0].max(round_off.size[kind]));
                let allowed = if may_be_round_off { round_off.measured(row) } else { [0.0; 2] };
                if allowed[0] > HOPELESS * round_off.size[0] && !is_early {
                    return Ok(row);
                } else if excess.is_nan() || excess > allowed[kind] {
                    return Err(Difference { row, channel, theirs: theirs.value, ours });
                }
            }
        }
        Ok(self.steps.len())
    }

    pub(super) fn matches(&self, lane: &LaneSpec) -> bool {
        lane.method.runs_on(self.scenario.system()) && self.compare(lane).is_ok()
    }

    /// Whether `motions`, which are good to the part `error` of their size, give every row.
    pub(super) fn agrees_with(&self, motions: impl IntoIterator<Item = (State, f64)>, error: f64) -> bool {
        let mut size = [0.0_f64; 2];
        let mut rows = 0;
        let agrees = |(row, (motion, time_slack)): (usize, (State, f64))| {
            rows += 1;
            size = [largest(&motion.x).max(size[0]), largest(&motion.v).max(size[1])];
            self.cells(row).all(|(_, series, theirs)| {
                let allowed = theirs.slack + error * size[usize::from(series.is_velocity)].max(size[0]) + time_slack;
                (theirs.value - part(series, &motion)).abs() <= allowed
            })
        };
        motions.into_iter().take(self.steps.len()).enumerate().all(agrees) && rows == self.steps.len()
    }

    /// Whether the data is the true motion at the file's own times.
    pub(super) fn is_exact(&self) -> bool {
        let clock = &self.track.clock;
        let end = clock.times.last().copied().unwrap_or(0.0);
        let setup = Setup::new(&self.scenario.trial(self.dt, end + self.dt, self.scenario.lanes().to_vec()));
        let at = |t: f64| {
            let mut state = State::default();
            setup
                .reference
                .at(t, &mut state)
                .map(|exact| self.scenario.system().coordinates_in(exact.state))
                .unwrap_or_default()
        };
        let truth = |row: usize| match clock.stray {
            None => (at(setup.scenario.schedule().time(self.steps[row])), 0.0),
            // A time off the grid is known only as it was printed.
            Some(_) => {
                let [now, later] = [0.0, clock.slacks[row]].map(|slack| at(clock.times[row] + slack));
                let moves =
                    now.x.iter().zip(&later.x).chain(now.v.iter().zip(&later.v)).map(|(a, b)| 2.0 * (a - b).abs());
                let slack = moves.fold(0.0, f64::max);
                (now, slack)
            }
        };
        let error = if setup.reference.kind() == ReferenceKind::Analytic { 1e-12 } else { SOLVER_ERROR };
        setup.reference.covered().is_some() && self.agrees_with((0..self.steps.len()).map(truth), error)
    }

    /// How far the lane is from the positions of the first `rows` rows, in units of their slack.
    pub(super) fn residuals(&self, lane: &LaneSpec, rows: usize) -> Vec<f64> {
        let mut runner = Runner::new(*self, lane);
        let mut residuals = Vec::new();
        for (row, &step) in self.steps.iter().enumerate().take(rows) {
            let motion = runner.motion(step, Velocities::Own);
            let positions = self.cells(row).filter(|(_, series, _)| !series.is_velocity);
            residuals.extend(positions.map(|(_, series, theirs)| {
                (part(series, &motion) - theirs.value) / (theirs.slack + 1e-12 * (1.0 + theirs.value.abs()))
            }));
        }
        self.track.steps_taken.set(self.track.steps_taken.get() + runner.work() + STEPS_TO_SET_UP);
        residuals
    }
}
