//! Theory against time: predicted energy, phase lag and shadow energy.

use std::f64::consts::TAU;

use super::Subject;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Axis, Ink, Layer, Panel, Points, Scale, Series};
use crate::plots::kind::{Predicted, Recorded};
use crate::plots::lanes::Context;
use crate::plots::{PlotKind, ink};
use crate::run::Quantity;

const POINTS: u32 = 240;

/// The time step of a lane's method.
pub(super) fn own_dt(context: &Context, lane: usize) -> f64 {
    let scenario = context.timeline.scenario();
    scenario.lanes()[lane].own_dt(scenario.dt())
}

/// A prediction over the times in view. It runs ahead of the cursor, for the measurement to follow.
fn prediction(context: &Context, lane: usize, value: impl Fn(f64) -> f64) -> Series {
    let scenario = context.timeline.scenario();
    let [from, to] = context
        .view
        .time
        .map_or([scenario.span().start, scenario.span().end], |range| range.map(|t| scenario.span().clamp(t)));
    let times = (0..=POINTS).map(|index| from + (to - from) * f64::from(index) / f64::from(POINTS));
    let points: Points = times.map(|t| [t, value(t)]).collect();
    let paint = if context.is_overlaid { ink(scenario, lane) } else { Ink::Text };
    Series::theory(points, paint).label(tr!(predicted_from_the_steps_matrix))
}

/// Says what one lane lacks, by name if the panel holds several.
fn lack(context: &Context, panel: &mut Panel, lanes: &[usize], what: &str) {
    let is_adaptive = |lane: &usize| context.timeline.scenario().lanes()[*lane].is_adaptive();
    let (adaptive, fixed): (Vec<usize>, Vec<usize>) = lanes.iter().copied().partition(is_adaptive);
    for (lanes, what) in
        [(fixed, what), (adaptive, tr!(its_step_size_varies))].into_iter().filter(|(lanes, _)| !lanes.is_empty())
    {
        let names: Vec<String> = lanes.iter().map(|&lane| context.timeline.scenario().lanes()[lane].name()).collect();
        let named = || tr!(method_with_remark, method = names.join(", "), remark = what);
        panel.add(Layer::Note(if context.is_overlaid { named() } else { what.to_owned() }, Ink::Muted));
    }
}

/// Draws the trend that each lane's growth per step predicts over a plot of energy.
pub(in crate::plots) fn add_prediction(context: &Context, quantity: Recorded, lanes: &[usize], panel: &mut Panel) {
    // From the logarithms of the predicted and the true growth of energy, the starting energy and the drift scale.
    let value: fn(f64, f64, [f64; 2]) -> f64 = match quantity {
        Recorded::Energy => |growth, _, [start, _]| start * growth.exp(),
        Recorded::Drift => |growth, truth, [start, scale]| start * (growth.exp() - truth.exp()) / scale,
        Recorded::EnergyRatio => |growth, truth, _| (growth - truth).exp(),
        Recorded::Position | Recorded::Velocity | Recorded::Error | Recorded::Momentum => return,
    };
    if !context.view.theory || panel.series().next().is_none() {
        return;
    }
    let setup = context.timeline.setup();
    let mode = match Subject::of(PlotKind::Energy, setup) {
        Ok(subject) => subject.mode,
        Err(reason) => {
            return panel.layers.extend(lanes.contains(&0).then(|| Layer::Note(reason.to_owned(), Ink::Muted)));
        }
    };
    let start = setup.starting_energy;
    let scale = setup.reference.scale().joules;
    let mut unknown = Vec::new();
    for &lane in lanes {
        let Some(probe) = context.curves.theory.probe(lane) else {
            unknown.push(lane);
            continue;
        };
        let growth = probe.growth(mode, own_dt(context, lane));
        let rate = if (growth - 1.0).abs() < 4.0 * f64::EPSILON { 0.0 } else { growth.ln() / own_dt(context, lane) };
        let trend = prediction(context, lane, |t| value(rate * t, -mode.friction() * t, [start, scale]));
        let character = context.curves.character(lane);
        panel.add(trend.runaway(character.runaway && (panel.y.scale == Scale::Linear || character.peak_drift > 1e6)));
    }
    lack(context, panel, &unknown, tr!(its_step_is_not_linear));
}

/// How fast a lane is predicted to fall behind the true motion, rad/s.
fn lag_rate(context: &Context, subject: Subject, lane: usize) -> Option<f64> {
    let ratio = context.curves.theory.probe(lane)?.frequency_ratio(subject.mode, own_dt(context, lane))?;
    Some((1.0 - ratio) * subject.mode.damped_frequency()?)
}

/// A lane's phase lag in degrees or its shadow energy in joules, at each recorded step.
fn measure(context: &Context, quantity: Predicted, subject: Subject, lane: usize) -> Option<Points> {
    let column = |recorded: Quantity| context.timeline.focused().column(lane, recorded).iter().copied();
    let x = column(Quantity::Position(0)).map(|x| x - subject.centre);
    let states = column(Quantity::Time).zip(x.zip(column(Quantity::Velocity(0))));
    match quantity {
        Predicted::PhaseLag => phase_lags(context, subject, lane, states),
        Predicted::ShadowEnergy => {
            let shadow = context.curves.theory.probe(lane)?.shadow(subject.mode, own_dt(context, lane))?;
            Some(states.map(|(t, (x, v))| [t, subject.mass * shadow.energy(x, v)]).collect())
        }
    }
}

/// `states` are times, each with its `(x, v)`.
fn phase_lags(
    context: &Context,
    subject: Subject,
    lane: usize,
    states: impl Iterator<Item = (f64, (f64, f64))>,
) -> Option<Points> {
    // In these coordinates the true motion turns at a steady rate, damped or not.
    let frequency = subject.mode.damped_frequency()?;
    let angle = |x: f64, v: f64| (-(v + subject.mode.friction() / 2.0 * x) / frequency).atan2(x);
    let first = angle(subject.start.x - subject.centre, subject.start.y);
    let round_off = (1e-12 * subject.centre.abs()).max(1e-290);
    // An angle leaves the whole turns open. A long recording skips steps, so theory counts those between.
    let rate = lag_rate(context, subject, lane).unwrap_or(0.0);
    let mut last = (0.0, 0.0);
    let lag = |(t, (x, v)): (f64, (f64, f64))| {
        let lag = first + frequency * t - angle(x, v);
        let expected = last.1 + rate * (t - last.0);
        last = (t, lag - TAU * ((lag - expected) / TAU).round());
        [t, if x.hypot(v / frequency) > round_off { last.1.to_degrees() } else { f64::NAN }]
    };
    Some(states.map(lag).collect())
}

/// The panel of `phase-lag` or `shadow-energy`.
pub(in crate::plots) fn panel(context: &mut Context, kind: PlotKind, quantity: Predicted, lanes: &[usize]) -> Panel {
    let timeline = context.timeline;
    let overlaid = context.is_overlaid;
    let y = match quantity {
        Predicted::PhaseLag => Axis::new(tr!(phase_lag_degrees)).including(-1e-6).including(1e-6),
        Predicted::ShadowEnergy => Axis::new(tr!(shadow_energy_axis)).including(0.0),
    };
    let mut panel = Panel::new(context.time_axis(), y);
    let subject = match Subject::of(kind, timeline.setup()) {
        Ok(subject) => subject,
        Err(reason) => return Panel { y: Axis::hidden(), ..panel }.with(Layer::Note(reason.to_owned(), Ink::Muted)),
    };
    let shown = context.shown();
    let mut lacking = Vec::new();
    for &lane in lanes {
        let runaway = kind == PlotKind::ShadowEnergy && context.curves.character(lane).runaway;
        if kind == PlotKind::ShadowEnergy && !overlaid {
            let column = |recorded: Quantity| timeline.focused().column(lane, recorded).iter();
            let energy =
                || column(Quantity::Time).zip(column(Quantity::Energy)).map(|(&t, &energy)| [t, energy]).collect();
            let energy = context.curves.lane(lane, PlotKind::Energy, energy);
            panel.add(Series::line(energy, Ink::Reference).label(tr!(ordinary_energy)).shown(shown).runaway(runaway));
        }
        let known = context.curves.known(lane, kind).cloned();
        let Some(points) = known.or_else(|| measure(context, quantity, subject, lane)) else {
            lacking.push(lane);
            continue;
        };
        let points = context.curves.lane(lane, kind, || points);
        panel.add(context.series(lane, points).runaway(runaway));
        match lag_rate(context, subject, lane) {
            _ if kind != PlotKind::PhaseLag => {}
            Some(rate) => panel.add(prediction(context, lane, |t| (rate * t).to_degrees())),
            None => lacking.push(lane),
        }
    }
    let what = if kind == PlotKind::PhaseLag { tr!(no_frequency_to_predict) } else { tr!(conserves_no_shadow_energy) };
    lack(context, &mut panel, &lacking, what);
    panel.layers.extend(context.cursor_line());
    panel
}

/// A lane's value at the cursor.
pub(in crate::plots) fn value(context: &Context, kind: PlotKind, quantity: Predicted, lane: usize) -> String {
    let now = context.now.time();
    let latest = || context.curves.known(lane, kind)?.iter().rfind(|point| point[0] <= now).map(|point| point[1]);
    let text = |write: fn(f64) -> String| latest().filter(|value| value.is_finite()).map_or("–".to_owned(), write);
    match quantity {
        Predicted::PhaseLag => text(|lag| format!("{}°", number::signed(lag, 3))),
        Predicted::ShadowEnergy => text(|energy| format!("{} J", number::pretty(energy, 6))),
    }
}
