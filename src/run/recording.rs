//! What plots are drawn from: each lane's steps, in bounded memory however long the run.
//!
//! A short run keeps every step. A long one is cut into buckets, and each keeps only the steps at
//! which some quantity is at its least or greatest. So no peak is lost, and no slow wave invented.

use std::ops::RangeInclusive;

use super::Setup;
use super::ledger::Sample;
use super::own_steps::StepSizes;
use crate::physics::{Reading, System};

/// Runs up to this long keep every step.
pub(super) const WHOLE: u64 = 16_384;
/// The most buckets in a longer run. There are at least half as many: a few per pixel of a lane.
const BUCKETS: u64 = 2048;

/// A recorded quantity. The numbers are axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    /// Of the scenario's grid. A lane's own steps lie between whole numbers.
    Step,
    Time,
    Energy,
    /// Joules beyond what the lane should have, with the walls' share. Divided by the scale it is drift, or else balance.
    Excess,
    /// Energy over the reference's energy.
    Ratio,
    Error,
    WallEnergy,
    Position(usize),
    Velocity(usize),
    Momentum(usize),
    /// Of typed equations: the point in the phase plane, and the last ball that they draw.
    Plane(usize),
    Ball(usize),
}

impl Channel {
    /// NaN where the run has no such value.
    #[inline(always)]
    pub(super) fn of(self, setup: &Setup, (step, t): (f64, f64), mark: &Sample, exact: Option<&Reading>) -> f64 {
        let reading = &mark.reading;
        match self {
            Self::Step => step,
            Self::Time => t,
            Self::Energy => reading.energy,
            Self::Excess => setup.excess(mark, exact).unwrap_or(f64::NAN),
            // A reference that has decayed to nothing leaves no ratio.
            Self::Ratio => {
                exact.filter(|exact| exact.energy > 1e-290).map_or(f64::NAN, |exact| reading.energy / exact.energy)
            }
            Self::Error => setup.error(mark, exact).unwrap_or(f64::NAN),
            Self::Plane(axis) => reading.plane[axis],
            Self::Ball(axis) => reading.ball[axis],
            Self::WallEnergy => mark.ledger.wall_energy,
            Self::Position(axis) => reading.x[axis],
            Self::Velocity(axis) => reading.v[axis],
            Self::Momentum(axis) => reading.momentum[axis],
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Recording {
    steps: RangeInclusive<u64>,
    /// Steps per bucket, a power of two. A bucket ends at each multiple of it.
    stride: u64,
    channels: Vec<Channel>,
    /// By lane, then by channel. All of a lane's columns have one entry per kept step.
    lanes: Vec<Vec<Vec<f64>>>,
    /// By lane: the steps of the unfinished bucket that are still candidates.
    open: Vec<Vec<Vec<f64>>>,
    /// By lane.
    pub(super) sizes: Vec<StepSizes>,
    /// Some lane's own steps were too many to keep.
    pub(super) lacks_own_steps: bool,
}

/// A place on the grid, its time, and the reference there.
pub(super) type Moment = (f64, f64, Option<Reading>);

impl Recording {
    pub(super) fn new(setup: &Setup, steps: RangeInclusive<u64>) -> Self {
        use Channel::*;

        let span = steps.end() - steps.start();
        let mut channels = vec![Step, Time, Error];
        match setup.scenario.system() {
            System::Particles(model) => {
                channels.extend([Energy, Excess, Ratio].into_iter().chain(model.walls.map(|_| WallEnergy)));
                channels.extend((0..model.dimension).flat_map(|axis| [Position(axis), Velocity(axis), Momentum(axis)]));
            }
            System::Equations(equations) => {
                channels.extend([Position(0), Velocity(0), Plane(0), Plane(1)]);
                channels.extend([Energy, Excess, Ratio].into_iter().filter(|_| equations.energy.is_some()));
                channels.extend([Ball(0), Ball(1)].into_iter().filter(|_| equations.has_drawing()));
            }
        }
        let empty = vec![vec![Vec::new(); channels.len()]; setup.scenario.lanes().len()];
        let stride = if span <= WHOLE { 1 } else { span.div_ceil(BUCKETS).next_power_of_two() };
        let mut lanes = empty.clone();
        for column in lanes.iter_mut().flatten() {
            column.reserve_exact(span.min(WHOLE) as usize + 1);
        }
        let sizes = vec![StepSizes::default(); lanes.len()];
        Self { steps, stride, channels, lanes, open: empty, sizes, lacks_own_steps: false }
    }

    /// The steps that it is for, though it may not have reached them all yet.
    pub(crate) fn steps(&self) -> &RangeInclusive<u64> {
        &self.steps
    }

    /// Whether it keeps each lane's own steps too.
    pub(super) fn has_every_step(&self) -> bool {
        self.stride == 1 && !self.lacks_own_steps
    }

    /// Empty unless the lane is adaptive.
    pub(crate) fn step_sizes(&self, lane: usize) -> &StepSizes {
        &self.sizes[lane]
    }

    /// 1 if it keeps every step of the grid.
    pub(crate) fn stride(&self) -> u64 {
        self.stride
    }

    /// One quantity of one lane at the kept steps, in order. Empty if the system has no such thing.
    pub(crate) fn column(&self, lane: usize, channel: Channel) -> &[f64] {
        let index = self.channels.iter().position(|known| *known == channel);
        index.and_then(|index| self.lanes.get(lane)?.get(index)).map_or(&[], Vec::as_slice)
    }

    /// How many of a lane's kept steps are at or before `step`.
    pub(crate) fn count_through(&self, lane: usize, step: u64) -> usize {
        self.column(lane, Channel::Step).partition_point(|&kept| kept <= step as f64)
    }

    /// Forgets everything after `step`, which must end a bucket.
    pub(super) fn truncate(&mut self, step: u64) {
        for lane in 0..self.lanes.len() {
            let count = self.count_through(lane, step);
            for column in self.lanes[lane].iter_mut() {
                column.truncate(count);
            }
            self.open[lane].iter_mut().for_each(Vec::clear);
        }
    }

    /// Adds steps of a lane, which do not pass the end of a bucket unless all are kept.
    pub(super) fn add(&mut self, setup: &Setup, lane: usize, marks: &[Sample], truth: &[Moment]) {
        let columns = if self.stride == 1 { &mut self.lanes[lane] } else { &mut self.open[lane] };
        for (column, &channel) in columns.iter_mut().zip(&self.channels) {
            let rows = marks.iter().zip(truth);
            // One loop per channel, so that none of them decides what to store at every step.
            macro_rules! fill {
                ($($variant:ident $(($axis:ident))?),*) => {
                    match channel {$(Channel::$variant $(($axis))? => column.extend(rows.map(move |(mark, (place, t, exact))| {
                        Channel::$variant $(($axis))?.of(setup, (*place, *t), mark, exact.as_ref())
                    })),)*}
                };
            }
            fill!(
                Step,
                Time,
                Energy,
                Excess,
                Ratio,
                Error,
                WallEnergy,
                Position(axis),
                Velocity(axis),
                Momentum(axis),
                Plane(axis),
                Ball(axis)
            );
        }
    }

    /// Thins a lane's open bucket to its extremes and its last step, and files it if it is complete.
    pub(super) fn thin(&mut self, lane: usize, complete: bool) {
        let open = &mut self.open[lane];
        let Some(last) = open[0].len().checked_sub(1) else { return };
        let mut kept = vec![last];
        // Step and time only ever rise.
        for column in &open[2..] {
            let mut least = (last, f64::INFINITY);
            let mut greatest = (last, f64::NEG_INFINITY);
            for (index, &value) in column.iter().enumerate() {
                least = if value <= least.1 { (index, value) } else { least };
                greatest = if value >= greatest.1 { (index, value) } else { greatest };
            }
            kept.extend([least.0, greatest.0]);
        }
        kept.sort_unstable();
        kept.dedup();
        for (column, filed) in open.iter_mut().zip(&mut self.lanes[lane]) {
            for (to, &from) in kept.iter().enumerate() {
                column[to] = column[from];
            }
            column.truncate(kept.len());
            if complete {
                filed.append(column);
            }
        }
    }
}
