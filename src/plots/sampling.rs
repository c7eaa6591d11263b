//! Reads the reference on a grid that is fine enough to draw, from coarse to fine, a slice at a time.

use std::f64::consts::TAU;

use crate::base::progress::Budget;
use crate::figure::{Point, Points};
use crate::reference::ReferenceKind;
use crate::run::Setup;
use crate::system::State;

/// The most points on the reference's own grid.
const MOST_POINTS: usize = 8000;
const PER_PERIOD: usize = 16;

#[derive(Default)]
pub(super) struct Sampling<T> {
    /// `None` marks a jump from one window of samples to the next.
    times: Vec<Option<f64>>,
    /// By the same places, once they have been read.
    samples: Vec<Option<Option<T>>>,
    /// The places that are still to be read. The next is last.
    unread: Vec<usize>,
}

impl<T: Clone> Sampling<T> {
    pub(super) fn new(setup: &Setup, time: Option<[f64; 2]>) -> Self {
        let times = times(setup, time);
        let mut unread: Vec<usize> = (0..times.len()).collect();
        unread.sort_by_key(|&place| if place + 1 == times.len() { u32::MAX } else { place.trailing_zeros() });
        Self { samples: vec![None; times.len()], unread, times }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unread.is_empty()
    }

    /// Takes more samples with `read`, which is given a time and a state to work in.
    pub(super) fn advance(&mut self, budget: Budget, read: impl Fn(f64, &mut State) -> Option<T>) {
        let mut scratch = State::default();
        budget.spend(|| {
            for place in self.unread.split_off(self.unread.len().saturating_sub(16)) {
                self.samples[place] = Some(self.times[place].and_then(|t| read(t, &mut scratch)));
            }
            self.is_complete()
        });
    }

    /// A curve through the samples so far. A jump is a `gap` in it, or else is joined over.
    pub(super) fn curve(&self, point: impl Fn(f64, &T) -> Point, gap: Option<Point>) -> Points {
        let read = self.times.iter().zip(&self.samples).filter_map(|(time, sample)| Some((time, sample.as_ref()?)));
        read.filter_map(|(time, sample)| time.zip(sample.as_ref()).map(|(t, sample)| point(t, sample)).or(gap))
            .collect()
    }
}

/// A fine grid where one is affordable. Where it is not, whole periods at intervals, which keep the
/// envelope where evenly spaced points would invent a slow wave.
fn times(setup: &Setup, time: Option<[f64; 2]>) -> Vec<Option<f64>> {
    let truth = &setup.reference;
    let system = setup.scenario.system();
    let Some(covered) = truth.covered().filter(|_| !truth.is_pending()) else { return Vec::new() };
    let [from, to] = time.map_or([covered.start, covered.end], |range| range.map(|t| covered.clamp(t)));
    let period = TAU / truth.highest_frequency().max(system.forcing_frequency);
    let periods = (to - from) / period;
    let most = (40_000_000 / system.points.max(system.coordinates.len()).pow(2))
        .clamp(if system.size > 10_000 { 160 } else { 800 }, MOST_POINTS);
    let even = |count: usize| {
        (0..=count).map(|index| Some((from + (to - from) * index as f64 / count as f64).min(to))).collect()
    };
    // The frequencies of a Jacobian say little of the motion's period or its forcing, so the grid is then even.
    if truth.linearisations().is_some() {
        return even(
            ((periods * 48.0) as usize).max(2 * setup.scenario.steps().min(2000) as usize).clamp(1600.min(most), most),
        );
    }
    if periods * PER_PERIOD as f64 <= most as f64 {
        let least = if truth.kind() == ReferenceKind::Numerical { 1600 } else { 600 }.min(most);
        return even(((periods * 48.0) as usize).clamp(least, most));
    }
    let windows = most / PER_PERIOD;
    let window = |window: usize| {
        let start = from + (to - from - period) * window as f64 / (windows - 1) as f64;
        (0..PER_PERIOD)
            .map(move |index| Some((start + period * index as f64 / (PER_PERIOD - 1) as f64).min(to)))
            .chain([None])
    };
    (0..windows).flat_map(window).collect()
}
