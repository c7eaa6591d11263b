//! What a step multiplies the velocity by under damping alone, and the rate that amounts to.

use super::remark;
use crate::analysis::theory::Probe;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Axis, Column, Figure, Guide, Ink, Label, Length, Panel, Points, Row, Series, Shape};
use crate::numerics::bisect;
use crate::plots::{PlotKind, View, ink};
use crate::scenario::Scenario;

const POINTS: u32 = 300;
/// The error in the damping rate that is marked.
const MARKED: f64 = 0.1;
/// The largest that is drawn.
const SHOWN: f64 = 0.5;

/// A factor as a function of `k·dt`.
type Factor<'a> = &'a dyn Fn(f64) -> f64;

/// How far the rate that a factor amounts to is from the true one, as a fraction of it.
fn rate_error(factor: Factor, q: f64) -> f64 {
    -factor(q).ln() / q - 1.0
}

/// The `k·dt` below 1 at which the rate's error, which must grow steadily, reaches [`MARKED`].
pub(super) fn marked_point(factor: Factor) -> f64 {
    bisect([0.0, 1.0], |q| rate_error(factor, q).abs() < MARKED)
}

pub(super) fn figure(scenario: &Scenario, view: &View) -> Figure {
    let dt = scenario.dt();
    let here = scenario.system().damping * scenario.dt();
    let zoom = view.axes.get(&PlotKind::DampingFactors).and_then(|axes| axes.x_range);
    let [from, to] = zoom.map_or([0.0, (1.2 * here).max(2.2)], |range| range.map(|q| q.max(0.0)));
    let curve = |value: Factor| -> Points {
        (0..=POINTS)
            .map(|index| from + (to - from) * f64::from(index) / f64::from(POINTS))
            .map(|q| [q, value(q)])
            .collect()
    };
    let x = Axis::new(tr!(damping_time_step_k_dt)).range(from, to);
    let mut factors = Panel::new(x.clone(), Axis::new(tr!(velocity_factor_per_step)).range(-1.25, 1.1));
    let mut rates = Panel::new(x, Axis::new(tr!(error_in_damping_rate)).percent().range(-SHOWN, SHOWN));
    factors.add(Series::reference(curve(&|q| (-q).exp())).label(tr!(true_exp_k_dt)));
    factors.add(Guide::horizontal(0.0, tr!(below_0_reverses)));
    factors.add(Guide::horizontal(-1.0, tr!(below_1_the_speed_grows)));
    rates.add(Series::reference(curve(&|_| 0.0)));

    let formulas: [(&str, Factor, f64); 2] =
        [("1 − k·dt", &|q| 1.0 - q, 1.5), ("1/(1 + k·dt)", &|q| 1.0 / (1.0 + q), 1.3)];
    for (name, factor, named_at) in formulas {
        factors.add(Shape::path(curve(factor).to_vec(), Ink::Muted).width(0.6).dashed());
        factors.add(Label::new([named_at, factor(named_at)], name, Ink::Text));
        rates.add(Shape::path(curve(&|q| rate_error(factor, q)).to_vec(), Ink::Muted).width(0.6).dashed());
    }
    let mut values = Vec::new();
    let mut drawn: Vec<(String, [f64; 3])> = Vec::new();
    for (lane, spec) in scenario.lanes().iter().enumerate() {
        let Some(probe) = Probe::of_lane(spec) else {
            remark(
                &mut factors,
                tr!(method_with_remark, method = spec.name(), remark = crate::plots::theory::why_no_matrix(spec)),
            );
            continue;
        };
        let factor = |q: f64| probe.damping_factor(q / dt, dt / f64::from(spec.substeps)).powi(spec.substeps as i32);
        let samples = [0.3, 0.9, 1.7].map(factor);
        let twin = drawn.iter().find(|(_, other)| other.iter().zip(samples).all(|(a, b)| (a - b).abs() < 1e-9));
        let same = twin.map(|(name, _)| format!(" ({})", tr!(same_as_method, method = name)));
        let label = spec.name() + &same.unwrap_or_default();
        drawn.push((spec.name(), samples));
        factors.add(Series::line(curve(&factor), ink(scenario, lane)).label(&label).runaway(true));
        // The error grows without bound as the factor nears 0, so its last value would mean nothing.
        let error = |q: f64| Some(rate_error(&factor, q)).filter(|error| error.abs() <= SHOWN).unwrap_or(f64::NAN);
        rates.add(Series::line(curve(&error), ink(scenario, lane)).label(&label));
        values.push(format!("{}: {}", spec.name(), number::pretty(factor(here), 4)));
    }
    for (_, factor, _) in formulas {
        let q = marked_point(factor);
        let at = [q, rate_error(factor, q)];
        rates.add(Shape::circle(at, Length::Em(0.3), Ink::Text).hollow().width(0.7));
        rates.add(Label::new(at, tr!(ten_per_cent_off_at, q = format!("{q:.3}")), Ink::Text));
    }
    let you = tr!(you_are_here_q, q = number::pretty(here, 3));
    if view.shows_hints() {
        factors.add(Guide::vertical(here, &you).ink(Ink::Text));
        rates.add(Guide::vertical(here, "").ink(Ink::Text));
    }
    let summary = format!("{}, {you}. {}", PlotKind::DampingFactors.title(), values.join("; "));
    let panels = vec![factors.summary(summary), rates.summary(tr!(error_in_damping_rate))];
    Figure::lanes(vec![Row::shared(1.5), Row::shared(1.0)], vec![Column::new(panels)])
}
