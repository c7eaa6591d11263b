//! Reads the reference on a grid that is fine enough to draw, from coarse to fine, a slice at a time. Then it reads more
//! wherever a curve still bends.

use std::f64::consts::TAU;

use crate::base::progress::Budget;
use crate::figure::{Point, Points};
use crate::reference::ReferenceKind;
use crate::run::Setup;
use crate::system::State;

/// The most points on the reference's first grid. Bends may add half as many.
const MOST_POINTS: usize = 8000;
const PER_PERIOD: usize = 16;
/// A sample is on a bend if it is this part of its curve's range off the line between its neighbours. The chords are
/// then off by a quarter of that, which is about a pixel.
const BEND: f64 = 1.0 / 150.0;
/// How often an interval may be halved. A jump is a bend at any scale.
const MOST_HALVINGS: u32 = 24;

/// What is read at one time.
pub(super) trait Sample: Clone {
    /// The numbers that curves are drawn from.
    fn values(&self) -> impl Iterator<Item = f64>;
}

/// The times that plots show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Window {
    pub zoom: Option<[f64; 2]>,
    /// Where a logarithmic axis starts, unless it is zoomed.
    pub logarithmic_from: Option<f64>,
}

pub(super) struct Sampling<T> {
    /// `None` marks a jump from one window of samples to the next.
    times: Vec<Option<f64>>,
    /// By the same places, once they have been read.
    samples: Vec<Option<Option<T>>>,
    /// The places that are still to be read. The next is last.
    unread: Vec<usize>,
    /// How many more times intervals may be halved, and how many more samples may be added.
    halvings: u32,
    room: usize,
}

impl<T> Default for Sampling<T> {
    fn default() -> Self {
        Self { times: Vec::new(), samples: Vec::new(), unread: Vec::new(), halvings: 0, room: 0 }
    }
}

impl<T: Sample> Sampling<T> {
    pub(super) fn new(setup: &Setup, window: Window) -> Self {
        let times = times(setup, window);
        let mut unread: Vec<usize> = (0..times.len()).collect();
        unread.sort_by_key(|&place| if place + 1 == times.len() { u32::MAX } else { place.trailing_zeros() });
        let halvings = if times.is_empty() || times.contains(&None) { 0 } else { MOST_HALVINGS };
        Self { samples: vec![None; times.len()], unread, times, halvings, room: most_points(setup) / 2 }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unread.is_empty() && self.halvings == 0
    }

    /// Takes more samples with `read`, which is given a time and a state to work in.
    pub(super) fn advance(&mut self, budget: Budget, read: impl Fn(f64, &mut State) -> Option<T>) {
        let mut scratch = State::default();
        budget.spend(|| {
            if self.unread.is_empty() && self.halvings > 0 {
                self.halve_the_bends();
            }
            for place in self.unread.split_off(self.unread.len().saturating_sub(16)) {
                self.samples[place] = Some(self.times[place].and_then(|t| read(t, &mut scratch)));
            }
            self.is_complete()
        });
    }

    /// By sample: how far it is off the line between its neighbours, as a part of the range, in the curve where that is most.
    fn bends(&self) -> Vec<f64> {
        let count = self.times.len();
        let mut columns: Vec<Vec<f64>> = Vec::new();
        for (place, sample) in self.samples.iter().enumerate() {
            for (index, value) in sample.iter().flatten().flat_map(Sample::values).enumerate() {
                columns.extend((index == columns.len()).then(|| vec![f64::NAN; count]));
                columns[index][place] = value;
            }
        }
        let times: Vec<f64> = self.times.iter().flatten().copied().collect();
        let mut bends = vec![0.0f64; count];
        for values in columns {
            let [low, high] =
                values.iter().fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(*value), high.max(*value)]);
            let off = |(t, y): (&[f64], &[f64])| {
                (y[1] - y[0] - (y[2] - y[0]) * (t[1] - t[0]) / (t[2] - t[0])).abs() / (high - low)
            };
            let own = || times.windows(3).zip(values.windows(3)).map(off);
            // Round-off on a constant bends everywhere, and so does a swing that is too fast to follow.
            if high > low && (1..count / 2).contains(&own().filter(|bend| *bend > BEND).count()) {
                bends.iter_mut().skip(1).zip(own()).for_each(|(most, bend)| *most = most.max(bend));
            }
        }
        bends
    }

    /// Adds a time in the middle of each interval beside a bend, the worst first if there is not room for all.
    fn halve_the_bends(&mut self) {
        let bends = self.bends();
        let bend = |interval: usize| bends[interval].max(bends[interval + 1]);
        let mut intervals: Vec<usize> = (0..bends.len() - 1).filter(|&interval| bend(interval) > BEND).collect();
        intervals.sort_by(|a, b| bend(*b).total_cmp(&bend(*a)));
        // Some room is kept for the sharpest bends, which need many halvings.
        intervals.truncate(self.room / 3);
        intervals.sort_unstable();
        self.room -= intervals.len();
        self.halvings = if intervals.is_empty() { 0 } else { self.halvings - 1 };
        let (times, samples) = (std::mem::take(&mut self.times), std::mem::take(&mut self.samples));
        let mut halved = intervals.into_iter().peekable();
        for (place, sample) in samples.into_iter().enumerate() {
            self.times.push(times[place]);
            self.samples.push(sample);
            if halved.next_if_eq(&place).is_some() {
                self.unread.push(self.times.len());
                self.times.push(times[place].zip(times[place + 1]).map(|(from, to)| from.midpoint(to)));
                self.samples.push(None);
            }
        }
    }

    /// A curve through the samples so far. A jump is a `gap` in it, or else is joined over.
    pub(super) fn curve(&self, point: impl Fn(f64, &T) -> Point, gap: Option<Point>) -> Points {
        let read = self.times.iter().zip(&self.samples).filter_map(|(time, sample)| Some((time, sample.as_ref()?)));
        read.filter_map(|(time, sample)| time.zip(sample.as_ref()).map(|(t, sample)| point(t, sample)).or(gap))
            .collect()
    }
}

fn most_points(setup: &Setup) -> usize {
    let system = setup.scenario.system();
    (40_000_000 / system.points.max(system.coordinates.len()).pow(2))
        .clamp(if system.size > 10_000 { 160 } else { 800 }, MOST_POINTS)
}

/// A fine grid where one is affordable. Where it is not, whole periods at intervals, which keep the
/// envelope where evenly spaced points would invent a slow wave.
fn times(setup: &Setup, window: Window) -> Vec<Option<f64>> {
    let truth = &setup.reference;
    let system = setup.scenario.system();
    let Some(covered) = truth.covered().filter(|_| !truth.is_pending()) else { return Vec::new() };
    let [from, to] = window.zoom.map_or([covered.start, covered.end], |range| range.map(|t| covered.clamp(t)));
    let period = TAU / truth.highest_frequency().max(system.forcing_frequency);
    let periods = (to - from) / period;
    let most = most_points(setup);
    let first = window.logarithmic_from.map(|first| if from > 0.0 { from } else { first }).filter(|first| *first < to);
    let even = |count: usize| {
        let parts = (0..=count).map(|index| index as f64 / count as f64);
        let mut times: Vec<f64> = parts.clone().map(|part| (from + (to - from) * part).min(to)).collect();
        // Other rows may be linear, so a logarithmic axis adds its times to theirs.
        times.extend(
            first
                .into_iter()
                .flat_map(|first| parts.clone().step_by(2).map(move |part| (first * (to / first).powf(part)).min(to))),
        );
        times.retain(|t| first.is_none_or(|first| *t == from || *t >= first));
        times.sort_by(f64::total_cmp);
        times.dedup();
        times.into_iter().map(Some).collect()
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
