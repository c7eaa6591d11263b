//! The curves of a plane on which one of its two coordinates stands still.

use glam::DVec2;

use super::lanes::Context;
use super::{PlotKind, View};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Ink, Layer, Panel, Point, Points, ScalarField, Series, spare_hues};
use crate::formula::greek;
use crate::numerics::{bisect, bounding_box};
use crate::scenario::Scenario;

/// Samples along each side. An even number keeps the middle of a symmetric plane off the grid.
const SAMPLES: usize = 80;
/// Past the curves, they are sought for this many times the curves' size. A frame with equal axes may be that wide.
const WIDER: f64 = 2.0;
/// A system of more particles than this is not searched for its one free mass.
const MOST_PARTICLES: usize = 16;
/// A change of sign is a zero if the value there is below this part of those a cell away. At a pole or a jump it is not.
const VANISHES: f64 = 1e-3;

/// The corners and the time that some nullclines were found for, and those.
pub(super) type Found = (([DVec2; 2], f64), [Points; 2]);

/// Why a scenario's plane has no nullclines, if it has none.
pub(crate) fn unavailable(scenario: &Scenario) -> Option<&'static str> {
    let system = scenario.system();
    match &system.plane {
        _ if !scenario.has_one_field() => Some(tr!(runs_have_their_own_nullclines)),
        Some(plane) if plane.is_slope_field || (system.numbers == 2 && plane.places == Some([0, 1])) => None,
        None if system.points <= MOST_PARTICLES && system.start().dynamics.free_places().len() == 2 => None,
        _ => Some(tr!(nullclines_need_two_numbers)),
    }
}

impl View {
    /// Refuses nullclines that no row would show.
    pub(crate) fn check_nullclines(&self, scenario: &Scenario) -> Result<()> {
        let reason = match self.has_a_plane(scenario) {
            true => unavailable(scenario),
            false => Some(tr!(nullclines_need_a_phase_plane)),
        };
        reason.map_or(Ok(()), |reason| Err(Error::input(reason)))
    }

    pub(crate) fn has_a_plane(&self, scenario: &Scenario) -> bool {
        let is_one =
            |&row: &PlotKind| row == PlotKind::Phase || super::field::shown_by(row, scenario.system()).is_some();
        self.shown_rows().iter().any(is_one)
    }
}

/// Where `rate` changes sign by passing through 0, with a gap between the pieces.
fn zeros([low, high]: [DVec2; 2], rate: impl Fn(DVec2) -> f64) -> Points {
    let cell = (high - low) / (SAMPLES - 1) as f64;
    let node = |index: usize| low + cell * DVec2::new((index % SAMPLES) as f64, (index / SAMPLES) as f64);
    let values: Vec<f64> = (0..SAMPLES * SAMPLES).map(|index| rate(node(index))).collect();
    let field = ScalarField { x: [low.x, high.x], y: [low.y, high.y], columns: SAMPLES, values: &values };
    let refined = |ends: Option<[Point; 2]>| {
        let [inside, outside] = ends?.map(DVec2::from);
        let zero = inside.lerp(outside, bisect([0.0, 1.0], |part| rate(inside.lerp(outside, part)) <= 0.0));
        let around = rate(inside).abs() + rate(outside).abs();
        (rate(zero).abs() <= VANISHES * around).then_some(zero.into())
    };
    field.crossings(0.0).into_iter().map(|ends| refined(ends).unwrap_or([f64::NAN; 2])).collect()
}

/// The corners of what a panel shows, or of more where its ranges are left to the layout.
fn corners(context: &Context, kind: PlotKind, panel: &Panel) -> [DVec2; 2] {
    let curves = panel.series().filter(|series| !series.runaway).flat_map(|series| series.points.iter());
    let [low, high] = match (panel.x.min.zip(panel.y.min), panel.x.max.zip(panel.y.max)) {
        (Some(low), Some(high)) => return [low.into(), high.into()],
        _ => {
            bounding_box(curves.map(|&point| DVec2::from(point)).filter(|point| point.is_finite())).unwrap_or_default()
        }
    };
    let reach = DVec2::splat(WIDER * (high - low).max_element().max(f64::EPSILON));
    let [low, high] = [low - reach, high + reach];
    let zoom = context.view.axes.get(&kind).copied().unwrap_or_default();
    let [x, y] = [zoom.x_range.unwrap_or([low.x, high.x]), zoom.y_range.unwrap_or([low.y, high.y])];
    [0, 1].map(|end| DVec2::new(x[end], y[end]))
}

/// Adds them to a phase plane or a slope field, if the view asks for them.
pub(super) fn add(context: &mut Context, kind: PlotKind, lanes: &[usize], panel: &mut Panel) {
    let (setup, scenario) = (context.timeline.setup(), context.timeline.scenario());
    if !context.view.nullclines {
        return;
    } else if let Some(reason) = unavailable(scenario) {
        return panel.layers.extend(lanes.contains(&0).then(|| Layer::Note(reason.to_owned(), Ink::Muted)));
    }
    let (now, corners) = (context.now.time(), corners(context, kind, panel));
    let rate = |name: &String| Some(greek::pretty(&format!("{name}'")));
    let (names, is_timed, omega) = match &scenario.system().plane {
        Some(plane) if plane.is_slope_field => ([rate(&plane.names[0]), None], true, 1.0),
        Some(plane) => (plane.names.each_ref().map(rate), false, 1.0),
        None => (["x′", "v′"].map(|name| Some(name.to_owned())), false, super::phase::omega(setup).unwrap_or(1.0)),
    };
    let start = scenario.system_at(context.now.step()).start();
    let flat = start.dynamics.flatten(&start.state);
    let places =
        if scenario.system().plane.is_some() { Vec::from_iter(0..flat.len()) } else { start.dynamics.free_places() };
    let rates = |at: DVec2| {
        let (t, values) = if is_timed { (at.x, [at.y; 2]) } else { (now, [at.x, at.y * omega]) };
        let (mut y, mut slope) = (flat.clone(), flat.clone());
        places.iter().zip(values).for_each(|(&place, value)| y[place] = value);
        start.dynamics.slope(t, &y, &mut slope);
        [0, places.len() - 1].map(|axis| slope[places[axis]])
    };
    let changes = !is_timed
        && (scenario.system().forcing_frequency > 0.0
            || scenario.system().plane.as_ref().is_some_and(|plane| plane.changes));
    let key = (corners, if changes || !scenario.schedule().events().is_empty() { now } else { 0.0 });
    context.curves.nullclines.take_if(|(known, _)| *known != key);
    let find = || {
        (
            key,
            [0, 1].map(
                |axis| if names[axis].is_some() { zeros(corners, |at| rates(at)[axis]) } else { Points::default() },
            ),
        )
    };
    let (_, curves) = context.curves.nullclines.get_or_insert_with(find);
    let taken = (0..scenario.lanes().len())
        .map(|lane| super::ink(scenario, lane))
        .chain(context.quantities.iter().map(|(_, ink)| *ink));
    let mut hues = spare_hues(taken.filter_map(Ink::hue).collect(), false);
    for (axis, name) in names.into_iter().enumerate().filter_map(|(axis, name)| Some((axis, name?))) {
        // A family has the colours.
        let ink = hues.next().filter(|_| !scenario.is_a_family()).map_or([Ink::Text, Ink::Bad][axis], Ink::Hue);
        let label = if changes { format!("{name} = 0, t = {}", number::pretty(now, 3)) } else { format!("{name} = 0") };
        let series = Series::theory(curves[axis].clone(), ink).label(label).runaway(true);
        panel.add(Series { dash: Some(1 + 2 * axis), ..series });
    }
}
