//! A matrix exponential that knows its own error.
//!
//! Round-off may set off a growing motion that the true start has none of. So it has twins, which start a few round-offs
//! away and are rounded differently throughout. One twin could stay close by chance, but hardly two.

use nalgebra::{DMatrix, DVector};

use super::{ClosedForms, SAMPLES};
use crate::numerics::{Exponential, scattered, worse};
use crate::system::TimeSpan;

/// Each twin's tick, beside the usual one. They are no simple ratios, so that no product is rounded alike.
const TICKS: [f64; 2] = [0.83, 0.61];
/// A twin starts up to this many units in the last place away.
const NUDGE: f64 = 4.0;
/// The twins are rounded as badly as the solution itself, and now and then less so.
const MARGIN: f64 = 4.0;
/// The multiplications that the samples of a large system may take.
const WORK_OF_SAMPLES: usize = 2_000_000;
/// From so many numbers on, a twin takes longer than waking another thread for it.
const LARGE: usize = 32;

/// By twin, then by number of the state.
pub(super) type Offsets = [Vec<f64>; TICKS.len()];

/// The equation `z′ = rate·z`, and its start.
pub(super) struct Linear<'a> {
    pub rate: DMatrix<f64>,
    pub first: DVector<f64>,
    /// How many of the first numbers are the system's state, and the entry of each position among those.
    pub numbers: usize,
    pub positions: &'a [usize],
    pub most_doublings: usize,
}

/// `None` if it needs too many doublings, or more than the `work` that is left.
pub(super) fn solve(linear: &Linear, span: TimeSpan, forms: &mut ClosedForms) -> Option<Exponential> {
    let Linear { rate, first, numbers, positions, most_doublings } = linear;
    let solution = Exponential::new(rate.clone(), first.clone(), span.length(), 1.0, &mut forms.work)
        .filter(|solution| solution.doublings() <= *most_doublings)?;
    let most = (WORK_OF_SAMPLES / (first.len().pow(2) * solution.doublings())).clamp(SAMPLES / 4, SAMPLES);
    let count = (most as f64 * span.length() / forms.accuracy.span.length()).ceil().max(1.0) as usize;
    // Uneven gaps never fall in with a period.
    let times =
        || (1..=count).map(|sample| span.length() * (sample as f64 - 0.5 * scattered(count - sample)) / count as f64);
    // Its state at each of those times, and the work that it has taken.
    let twin = |twin: usize| {
        let offsets = &forms.offsets[twin];
        let nudged = first.map_with_location(|place, _, value| {
            let nudge = NUDGE * f64::EPSILON * (2.0 * scattered((1 + place) * (1 + twin)) - 1.0);
            value * (1.0 + nudge) + offsets.get(place).filter(|_| offsets.len() == *numbers).unwrap_or(&0.0)
        });
        let (mut left, mut states) = (forms.work, vec![0.0; count * numbers]);
        let own = Exponential::new(rate.clone(), nudged, span.length(), TICKS[twin], &mut left)?;
        times()
            .enumerate()
            .for_each(|(sample, elapsed)| own.write(elapsed, &mut states[sample * numbers..][..*numbers]));
        Some((states, forms.work - left))
    };
    let both = if first.len() < LARGE { (twin(0), twin(1)) } else { rayon::join(|| twin(0), || twin(1)) };
    let mut twins = Vec::new();
    for twin in <[_; 2]>::from(both) {
        let (states, work) = twin?;
        forms.work = forms.work.checked_sub(work)?;
        twins.push(states);
    }
    let mut z = vec![0.0; *numbers];
    for (sample, elapsed) in times().enumerate() {
        solution.write(elapsed, &mut z);
        for (states, offsets) in twins.iter().zip(&mut forms.offsets) {
            offsets.clear();
            offsets.extend(states[sample * numbers..].iter().zip(&z).map(|(own, value)| own - value));
        }
        let estimates = positions.iter().enumerate().map(|(place, &entry)| {
            let error = forms.offsets.iter().map(|offsets| offsets[place].abs()).fold(0.0, worse);
            (entry, z[place].abs(), MARGIN * error)
        });
        forms.accuracy.observe(span.start + elapsed, estimates);
    }
    Some(solution)
}
