//! All the lanes of a scenario at one step.

use std::sync::Arc;

use rayon::prelude::*;

use super::background::MarksOfALane;
use super::lane_state::LaneState;
use super::own_steps::{Seen, Watcher};
use super::quantity::Truth;
use super::stepping::Pace;
use super::{Lane, OwnStep, Row, Setup, StepTrace};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::scenario::{LaneSpec, Scenario};
use crate::system::Snapshot;

/// Particle and spring steps in a batch above which lanes are worth a thread each.
const THREAD_WORK: u64 = 5000;

#[derive(Clone, Debug)]
pub(crate) struct Simulation {
    setup: Arc<Setup>,
    step: u64,
    lanes: Vec<Lane>,
}

impl Simulation {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self::start(Setup::new(scenario))
    }

    pub(crate) fn start(setup: Arc<Setup>) -> Self {
        let lanes = setup.scenario.lanes().iter().map(|spec| Lane::new(&setup, spec)).collect();
        Self { setup, step: 0, lanes }
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub(crate) fn step(&self) -> u64 {
        self.step
    }

    pub(crate) fn time(&self) -> f64 {
        self.setup.scenario.schedule().time(self.step)
    }

    /// In the order of the scenario's lanes.
    pub(crate) fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// Goes on under a scenario that is the same as this one up to the present step.
    pub(super) fn adopt(&mut self, setup: &Arc<Setup>) {
        self.setup = Arc::clone(setup);
    }

    /// Becomes a copy of `other`, keeping its own working arrays.
    pub(super) fn restore(&mut self, other: &Self) {
        let mut old = std::mem::replace(self, other.clone());
        for (lane, old) in self.lanes.iter_mut().zip(&mut old.lanes) {
            lane.inherit_scratch(old);
        }
    }

    /// Steps that take a few milliseconds at most from here. Adaptive lanes may take many of their own in each.
    pub(crate) fn slice(&self) -> u64 {
        let most = self.setup.slice();
        let running = self.lanes.iter().filter(|lane| lane.stop().is_none());
        let shortest = running.filter_map(Lane::adaptive_dt).fold(f64::INFINITY, f64::min);
        ((most as f64 * shortest / self.setup.scenario.schedule().dt(self.step)) as u64).clamp(1, most)
    }

    /// Whether a single step may take longer than a frame.
    pub(super) fn has_slow_steps(&self) -> bool {
        !self.setup.is_cheap() && self.setup.scenario.lanes().iter().any(|lane| lane.method.is_implicit())
    }

    /// Steps on to `target`, or to the end of the run if that is sooner.
    pub(crate) fn advance_to(&mut self, target: u64) {
        self.advance(target, &mut []);
    }

    /// Steps a long way, to `target` or the end of the run, and reports as it goes.
    pub(crate) fn advance_reporting(&mut self, target: u64, progress: &Progress) -> Result<()> {
        let steps = self.setup.scenario.steps();
        while self.step < target.min(steps) {
            let stride = self.slice() * self.slice().clamp(16, 1024);
            let all_stopped = self.lanes.iter().all(|lane| lane.stop().is_some());
            self.advance_to(if all_stopped { target } else { target.min(self.step + stride) });
            progress.report(self.step as f32 / steps as f32)?;
        }
        Ok(())
    }

    /// Runs each lane in turn from the start to the end, and gives `write` the row of step 0, of each multiple of `every`
    /// among its own steps, and of its last.
    pub(crate) fn write_own_steps(
        &mut self,
        every: u64,
        progress: &Progress,
        write: &mut dyn FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let setup = Arc::clone(&self.setup);
        let row = |index: usize, count: u64, t: f64, state: &LaneState| {
            Row::of_state(&setup, index, count, state, &Truth::at(&setup, t).into())
        };
        let starts: Vec<LaneState> = self.lanes.iter().map(|lane| lane.current().clone()).collect();
        let mut count: Option<u64> = None;
        let mut unwritten: Option<(f64, LaneState)> = None;
        self.watch_each_lane(progress, &mut |index, seen| {
            if count.is_none() {
                write(&row(index, 0, setup.scenario.span().start, &starts[index]))?;
            }
            let done = count.get_or_insert(0);
            match seen {
                Some(Seen::Step { t, lane, .. }) => {
                    *done += 1;
                    unwritten = (!u64::is_multiple_of(*done, every)).then(|| (t, lane.clone()));
                    if unwritten.is_none() { write(&row(index, *done, t, lane)) } else { Ok(()) }
                }
                Some(_) => Ok(()),
                None => count
                    .take()
                    .zip(unwritten.take())
                    .map_or(Ok(()), |(done, (t, lane))| write(&row(index, done, t, &lane))),
            }
        })
    }

    /// Runs each lane in turn to the end. `watcher` is given its number with all that it shows, and then with `None`.
    pub(super) fn watch_each_lane(
        &mut self,
        progress: &Progress,
        watcher: &mut dyn FnMut(usize, Option<Seen>) -> Result<()>,
    ) -> Result<()> {
        let setup = &self.setup;
        let (specs, last) = (setup.scenario.lanes(), setup.scenario.steps());
        for (index, (lane, spec)) in self.lanes.iter_mut().zip(specs).enumerate() {
            let mut outcome = Ok(());
            while lane.step() < last && lane.stop().is_none() && outcome.is_ok() {
                let mut own = |seen: Seen| {
                    if outcome.is_ok() {
                        outcome = watcher(index, Some(seen));
                    }
                };
                lane.advance_watched(setup, spec, last.min(lane.step() + setup.slice()), None, Some(&mut own));
                progress.report((index as f32 + lane.step() as f32 / last as f32) / specs.len() as f32)?;
            }
            outcome?;
            watcher(index, None)?;
        }
        self.step = last;
        Ok(())
    }

    /// As [`Simulation::advance_to`], adding each lane's steps to its entry in `marks`, if it has one.
    pub(super) fn advance(&mut self, target: u64, marks: &mut [MarksOfALane]) {
        let setup = &*self.setup;
        let specs = self.setup.scenario.lanes();
        let target = target.min(setup.scenario.steps()).max(self.step);
        let advance = |((lane, spec), marks): ((&mut Lane, &LaneSpec), Option<&mut MarksOfALane>)| {
            let (marks, own) = marks.map(|(marks, own)| (marks, own.as_mut())).unzip();
            let mut watcher = own.flatten().map(|own| |seen: Seen| own.add(setup, seen));
            lane.advance_watched(setup, spec, target, marks, watcher.as_mut().map(|watcher| watcher as Watcher));
        };
        let is_shared = self.lanes.iter().any(|lane| lane.dynamics().most_threads() > 1);
        let outputs = marks.iter_mut().map(Some).chain(std::iter::repeat_with(|| None));
        let jobs = self.lanes.iter_mut().zip(specs).zip(outputs).filter(|((lane, _), _)| lane.stop().is_none());
        let size = setup.scenario.system().size + Pace::of(setup.scenario.system()).overhead;
        // The runs of a family have the threads already.
        let is_one_of_many = setup.is_cheap() && rayon::current_thread_index().is_some();
        if (specs.len() > 1 || is_shared) && !is_one_of_many && size.saturating_mul(target - self.step) > THREAD_WORK {
            // The most expensive methods tend to be listed last, and should start first.
            jobs.collect::<Vec<_>>().into_iter().rev().par_bridge().for_each(advance);
        } else {
            jobs.for_each(advance);
        }
        self.step = target;
    }

    /// Runs to the end in the slices in which the window does, and forgets what each has written down.
    #[cfg(feature = "bench")]
    pub(crate) fn record_and_forget(&mut self) {
        let mut marks = vec![MarksOfALane::default(); self.lanes.len()];
        while self.step < self.setup.scenario.steps() {
            marks.iter_mut().for_each(|(marks, _)| marks.clear());
            self.advance(self.step + self.slice(), std::hint::black_box(&mut marks));
        }
    }

    /// Takes one step of the grid, and shows `watcher` each lane, by its number, at the end of each of its own steps.
    pub(crate) fn step_watched(&mut self, watcher: &mut dyn FnMut(usize, Snapshot)) {
        self.step += 1;
        for (index, (lane, spec)) in self.lanes.iter_mut().zip(self.setup.scenario.lanes()).enumerate() {
            let mut own = |seen: Seen| {
                if let Seen::Step { t, lane, .. } = seen {
                    watcher(index, lane.snapshot(t));
                }
            };
            lane.advance_watched(&self.setup, spec, self.step, None, Some(&mut own));
        }
    }

    /// Each lane's row at this step, or at its last finite one if it has stopped.
    pub(crate) fn rows(&self) -> Vec<Row> {
        let setup = &self.setup;
        let now = Arc::new(Truth::at(setup, self.time()));
        let row = |(index, lane): (usize, &Lane)| match lane.step() {
            step if step == self.step => Row::new(setup, index, lane, &now),
            step => Row::new(setup, index, lane, &Truth::at(setup, setup.scenario.schedule().time(step)).into()),
        };
        self.lanes.iter().enumerate().map(row).collect()
    }

    /// As [`Self::rows`], but a lane that has stopped is at its own last time, which may be between two steps.
    pub(crate) fn latest_rows(&self) -> Vec<Row> {
        let latest = |(row, lane): (Row, &Lane)| Row::of_last_own_step(&self.setup, row.lane, lane).unwrap_or(row);
        self.rows().into_iter().zip(&self.lanes).map(latest).collect()
    }

    /// Takes the next step of one lane apart. For an adaptive lane that is one of its own steps, which is then described
    /// too. `None` if the lane takes no more steps.
    pub(crate) fn take_apart(&self, lane: usize) -> Option<(StepTrace, Option<OwnStep>)> {
        let spec = self.setup.scenario.lanes().get(lane)?;
        let lane = self.lanes.get(lane).filter(|lane| lane.stop().is_none())?;
        if let Some(adaptive) = lane.adaptive() {
            return adaptive.take_apart(&self.setup, spec, self.step).map(|(step, own)| (step, Some(own)));
        }
        Some((lane.current().clone().take_apart(&self.setup, spec, self.step), None))
    }

    /// One lane's row a step from now, or its present one at the end of the run.
    pub(crate) fn next_row(&self, index: usize) -> Option<Row> {
        let setup = &self.setup;
        let mut lane = self.lanes.get(index)?.clone();
        lane.advance(setup, setup.scenario.lanes().get(index)?, (self.step + 1).min(setup.scenario.steps()), None);
        Some(Row::new(setup, index, &lane, &Truth::at(setup, setup.scenario.schedule().time(lane.step())).into()))
    }
}
