//! What plots are drawn from: each lane's steps, in bounded memory however long the run.
//!
//! A short run keeps every step. A long one is cut into buckets, and each keeps only the steps at
//! which some quantity is at its least or greatest. So no peak is lost, and no slow wave invented.

use std::ops::RangeInclusive;

use super::own_steps::StepSizes;
use super::quantity::Observation;
use super::{Quantity, Setup};
use crate::numerics::extreme_rows;

/// Runs up to this long keep every step.
pub(super) const WHOLE: u64 = 16_384;
/// The most buckets in a longer run. There are at least half as many: a few per pixel of a lane.
const BUCKETS: u64 = 2048;
/// An adaptive lane keeps all its own steps in a longer run too, as long as they are no more than this.
pub(super) const FEW_OWN_STEPS: usize = 2000;

/// Whether thinning keeps this step whatever its values. Sixteen in each octave are enough for a logarithmic time axis.
pub(super) fn is_a_landmark(place: f64) -> bool {
    let step = place as u64;
    place.fract() == 0.0 && step.trailing_zeros() + 4 >= step.max(1).ilog2()
}

#[derive(Clone, Debug)]
pub(crate) struct Recording {
    steps: RangeInclusive<u64>,
    /// Steps per bucket, a power of two. A bucket ends at each multiple of it.
    stride: u64,
    quantities: Vec<Quantity>,
    /// By lane, then by quantity. All of a lane's columns have one entry per kept step.
    lanes: Vec<Vec<Vec<f64>>>,
    /// By lane: the steps of the unfinished bucket that are still candidates.
    open: Vec<Vec<Vec<f64>>>,
    /// By lane.
    pub(super) sizes: Vec<StepSizes>,
    /// Some lane's own steps were too many to keep.
    pub(super) lacks_own_steps: bool,
    /// By lane: whether it is adaptive, and none of its own steps has been left out.
    pub(super) has_own_steps: Vec<bool>,
}

impl Recording {
    pub(super) fn new(setup: &Setup, steps: RangeInclusive<u64>) -> Self {
        use Quantity::*;

        let span = steps.end() - steps.start();
        let system = setup.scenario.system();
        // Each with whether the system has it.
        let mut quantities = vec![(Step, true), (Time, true), (Error, true), (WallEnergy, system.contact.is_some())];
        quantities.extend([Energy, Excess, Ratio].map(|quantity| (quantity, system.has_energy)));
        for axis in 0..system.dimension {
            quantities.extend([
                (Position(axis), true),
                (Velocity(axis), true),
                (Momentum(axis), system.mass.is_some()),
            ]);
        }
        quantities
            .extend((0..2).flat_map(|axis| [(Plane(axis), system.plane.is_some()), (Ball(axis), system.has_drawing)]));
        quantities.extend(system.shown_unknowns().iter().map(|unknown| (Unknown(unknown.entry), true)));
        let quantities: Vec<Quantity> =
            quantities.into_iter().filter_map(|(quantity, exists)| exists.then_some(quantity)).collect();
        let empty = vec![vec![Vec::new(); quantities.len()]; setup.scenario.lanes().len()];
        let stride = if span <= WHOLE { 1 } else { span.div_ceil(BUCKETS).next_power_of_two() };
        let mut lanes = empty.clone();
        for column in lanes.iter_mut().flatten() {
            column.reserve_exact(span.min(WHOLE) as usize + 1);
        }
        let sizes = vec![StepSizes::default(); lanes.len()];
        let has_own_steps = setup.scenario.lanes().iter().map(|lane| lane.is_adaptive()).collect();
        Self { steps, stride, quantities, lanes, open: empty, sizes, lacks_own_steps: false, has_own_steps }
    }

    /// The steps that it is for, though it may not have reached them all yet.
    pub(crate) fn steps(&self) -> &RangeInclusive<u64> {
        &self.steps
    }

    /// Whether it keeps each lane's own steps too.
    pub(super) fn has_every_step(&self) -> bool {
        self.stride == 1 && !self.lacks_own_steps
    }

    /// Whether the lane is adaptive, and has a row for each of its own steps.
    pub(crate) fn has_own_steps(&self, lane: usize) -> bool {
        self.has_own_steps[lane]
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
    pub(crate) fn column(&self, lane: usize, channel: Quantity) -> &[f64] {
        let index = self.quantities.iter().position(|known| *known == channel);
        index.and_then(|index| self.lanes.get(lane)?.get(index)).map_or(&[], Vec::as_slice)
    }

    /// How many of a lane's kept steps are at or before `step`.
    pub(crate) fn count_through(&self, lane: usize, step: u64) -> usize {
        self.column(lane, Quantity::Step).partition_point(|&kept| kept <= step as f64)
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
    pub(super) fn add<'a>(&mut self, setup: &Setup, lane: usize, steps: impl Iterator<Item = Observation<'a>> + Clone) {
        let columns = if self.stride == 1 { &mut self.lanes[lane] } else { &mut self.open[lane] };
        for (column, &quantity) in columns.iter_mut().zip(&self.quantities) {
            // Each quantity in the list gets a loop of its own, which does not decide what to store at every step.
            macro_rules! fill {
                ($($variant:ident $(($axis:ident))?),*) => {
                    match quantity {
                        $(Quantity::$variant $(($axis))? => {
                            column.extend(steps.clone().map(move |step| Quantity::$variant $(($axis))?.of(setup, &step)))
                        })*
                        _ => column.extend(steps.clone().map(|step| quantity.of(setup, &step))),
                    }
                };
}
            fill!(
                Step,
                Time,
                Energy,
                Excess,
                Ratio,
                Error,
                Position(axis),
                Velocity(axis),
                Momentum(axis),
                Unknown(axis),
                Plane(axis),
                Ball(axis)
            );
        }
    }

    /// Thins a lane's open bucket to its extremes and its last step, and files it if it is complete.
    pub(super) fn thin(&mut self, lane: usize, complete: bool) {
        let open = &mut self.open[lane];
        let Some(last) = open[0].len().checked_sub(1) else { return };
        // Step and time only ever rise.
        let mut kept = extreme_rows(open[2..].iter().map(|column| column.iter().copied()));
        self.has_own_steps[lane] &= self.sizes[lane].accepted.len() <= FEW_OWN_STEPS;
        let is_wanted = |place: f64| is_a_landmark(place) || (self.has_own_steps[lane] && place.fract() != 0.0);
        // Later, the ends of the buckets are all the landmarks that there are.
        let may_have_more = self.has_own_steps[lane] || open[0][0] < 16.0 * self.stride as f64;
        kept.extend((0..if may_have_more { last } else { 0 }).filter(|&row| is_wanted(open[0][row])).chain([last]));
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
