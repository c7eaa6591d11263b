//! What a finished curve of energy drift shows, in a word or two.

use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::Point;

/// A drift that never passes this is called small, whichever way it goes.
const SMALL: f64 = 0.05;
/// The finest bound that is given. A finer one would not fit under a lane.
const FINEST: f64 = 1e-4;
/// The highest and the lowest point must both move by this part of the smaller swing, from the first half of the run to the
/// second. Steps that happen to miss the peaks of a steady wobble move them by less, at five or more to a wobble.
const LEAST_SHIFT: f64 = 0.18;
/// A curve wobbles if it turns so many times.
const LEAST_TURNS: usize = 4;
/// Each half of a curve that turns so many times holds a whole wobble. With less, a part of one could pass for a trend.
const TURNS_FOR_A_TREND: usize = 6;
/// A curve that never goes back by this part of its last height goes one way, as an orbit's energy does in a jump at each
/// close pass. A wobble goes back by the whole of it.
const LEAST_SETBACK: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trend {
    BlowsUp,
    Gains,
    Loses,
    Wobbles,
    /// It is never further than this from the truth, as a fraction.
    Within(f64),
}

impl Trend {
    /// `curve` is the height drawn against time, 0 at the truth, and `drift` gives the fraction that a height stands for.
    /// `None` if nothing short is true.
    pub(super) fn of(curve: &[Point], drift: fn(f64) -> f64) -> Option<Self> {
        let ([from, _], [to, last]) = (curve.first()?, curve.last()?);
        curve.iter().all(|[_, height]| height.is_finite()).then_some(())?;
        let worst = crate::numerics::largest(curve.iter().map(|[_, height]| drift(*height))).max(FINEST);
        let decade = 10f64.powf(worst.log10().floor());
        let within = Self::Within((worst / decade).ceil() * decade);
        if worst <= SMALL {
            return Some(within);
        }
        let (early, late) = curve.split_at(curve.partition_point(|[t, _]| *t <= from.midpoint(*to)));
        let [[early_low, early_high], [low, high]] = [early, late].map(|half| {
            let heights = half.iter().map(|[_, height]| *height);
            [heights.clone().fold(f64::INFINITY, f64::min), heights.fold(f64::NEG_INFINITY, f64::max)]
        });
        // It must end on the side that it moves to, so that the words agree with its value.
        let way = last.signum();
        let has_moved = |shift: f64| way * shift > LEAST_SHIFT * (high - low).min(early_high - early_low);
        let turns = curve.windows(3).filter(|three| (three[1][1] - three[0][1]) * (three[2][1] - three[1][1]) < 0.0);
        let is_moving = has_moved(low - early_low) && has_moved(high - early_high) && way * (low + high) > 0.0;
        let mut furthest = f64::NEG_INFINITY;
        let goes_one_way = curve.iter().all(|[_, height]| {
            furthest = furthest.max(way * height);
            furthest - way * height < LEAST_SETBACK * last.abs()
        });
        match (is_moving, turns.count()) {
            (true, turns) if goes_one_way || turns >= TURNS_FOR_A_TREND => {
                Some(if way > 0.0 { Self::Gains } else { Self::Loses })
            }
            (false, LEAST_TURNS..) => Some(Self::Wobbles),
            _ => (worst < 0.9).then_some(within),
        }
    }

    /// The words stand in place of the value's caption. So they name the energy, unless a plot above them does.
    pub(super) fn words(self, is_plotted: bool) -> String {
        let percent = |bound: f64| number::pretty(100.0 * bound, 1);
        match (self, is_plotted) {
            (Self::Gains, _) => tr!(gains_energy).to_owned(),
            (Self::Loses, _) => tr!(loses_energy).to_owned(),
            (Self::BlowsUp, true) => tr!(blows_up).to_owned(),
            (Self::BlowsUp, false) => tr!(energy_blows_up).to_owned(),
            (Self::Wobbles, true) => tr!(wobbles).to_owned(),
            (Self::Wobbles, false) => tr!(energy_wobbles).to_owned(),
            (Self::Within(bound), true) => tr!(within_percent, percent = percent(bound)),
            (Self::Within(bound), false) => tr!(energy_within_percent, percent = percent(bound)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn trend(drift: impl Fn(f64) -> f64, steps: u32) -> Option<Trend> {
        Trend::of(&Vec::from_iter((0..=steps).map(|step| [step.into(), drift(step.into())])), |drift| drift)
    }

    proptest! {
        #![proptest_config(crate::system::particles::tests::seeded(64))]

        /// Verlet's energy on an undamped spring swings below the truth, and does not fall.
        #[test]
        fn a_steady_wobble_is_no_trend(size in 0.06..0.9_f64, period in 5.0..20.0_f64, wobbles in 3.0..12.0_f64) {
            let drift = |step: f64| -size * (std::f64::consts::PI * step / period).sin().powi(2);
            let found = trend(drift, (period * wobbles) as u32);
            prop_assert!(matches!(found, Some(Trend::Wobbles | Trend::Within(_))), "{found:?}");
        }

        #[test]
        fn a_steady_change_is_one(rate in 0.01..0.2_f64, steps in 10..200_u32) {
            prop_assert_eq!(trend(|step| (rate * step).exp_m1(), steps), Some(Trend::Gains));
            prop_assert_eq!(trend(|step| -rate * step, steps), Some(Trend::Loses));
        }

        #[test]
        fn a_bound_is_never_passed(size in 1e-9..0.05_f64) {
            let Some(Trend::Within(bound)) = trend(|step| -size * step / 10.0, 10) else { panic!() };
            prop_assert!(size <= bound && bound <= 2.0 * size.max(1e-4));
        }
    }

    #[test]
    fn a_drift_that_dies_away_is_neither_a_loss_nor_a_gain() {
        assert_eq!(trend(|step| -0.1 * step * (-step / 4.0).exp(), 40), Some(Trend::Within(0.2)));
        assert_eq!(trend(|step| if step < 9.0 { 0.0 } else { f64::NAN }, 10), None);
    }
}
