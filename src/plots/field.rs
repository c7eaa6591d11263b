//! Typed equations on their slope field, or in their phase plane with its direction field.

use glam::DVec2;

use super::PlotKind;
use super::lanes::Context;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Axis, Ink, Layer, Panel, Point, Points, Series, Shape};
use crate::formula::greek;
use crate::numerics::bounding_box;
use crate::run::{Quantity, Setup};
use crate::system::{Dynamics, Plane, System};

/// Marks across and up a lane's panel. An overlay is larger, and gets twice as many across.
const MARKS: [u8; 2] = [11, 11];
/// How many times the usual range a lane that runs away may take: in its own frame, and in an overlay.
const LANE_ZOOM: f64 = 8.0;
const OVERLAY_ZOOM: f64 = 1.8;

/// The plane that a row of `kind` shows with its field, if it shows one.
pub(crate) fn shown_by(kind: PlotKind, system: &System) -> Option<&Plane> {
    system.plane.as_ref().filter(|_| {
        kind == PlotKind::Phase || (kind == PlotKind::Scene && !system.has_drawing && system.profile.is_none())
    })
}

/// The keys that start the run at `point` of a row of `kind`, each with its value. There are none if the row is no
/// plane of starts.
pub(crate) fn start_at(kind: PlotKind, setup: &Setup, point: Point) -> Vec<(String, f64)> {
    let Some(plane) = shown_by(kind, setup.scenario.system()) else {
        let values = [point[0], point[1] * super::phase::omega(setup).unwrap_or(1.0)];
        let sliders = setup.scenario.parameters(None);
        let keys = ["oscillator.x0", "oscillator.v0"]
            .into_iter()
            .filter(|key| sliders.iter().any(|slider| slider.path == *key));
        let keys = keys.filter(|_| kind == PlotKind::Phase);
        return keys.zip(values).map(|(key, value)| (key.to_owned(), number::rounded(value, 3))).collect();
    };
    let values = match plane.places {
        _ if plane.is_slope_field => &point[1..],
        Some(_) => &point,
        None => &[][..],
    };
    let keys = plane.start_keys.iter().zip(values);
    keys.map(|(key, &value)| Some((format!("equations.{}", key.as_ref()?), number::rounded(value, 3))))
        .collect::<Option<_>>()
        .unwrap_or_default()
}

/// A short line at each point of a grid, along the motion there. `direction` is in the units of the axes.
fn marks([low, high]: [DVec2; 2], counts: [u8; 2], has_heads: bool, direction: impl Fn(DVec2) -> DVec2) -> Vec<Point> {
    let cell = (high - low) / DVec2::new(counts[0].into(), counts[1].into());
    let grid = (0..counts[0]).flat_map(|column| (0..counts[1]).map(move |row| DVec2::new(column.into(), row.into())));
    let mut points = Vec::new();
    for centre in grid.map(|place| low + (place + 0.5) * cell) {
        // Lengths are measured in cells, so that no mark reaches its neighbour.
        let way = direction(centre) / cell;
        let Some(way) = (way / way.abs().max_element()).try_normalize() else { continue };
        let line = [-0.33 * way, 0.33 * way, DVec2::NAN];
        let head = [0.13 * way + 0.11 * way.perp(), 0.33 * way, 0.13 * way - 0.11 * way.perp(), DVec2::NAN];
        points.extend(
            line.into_iter()
                .chain(head.into_iter().filter(|_| has_heads))
                .map(|offset| Point::from(centre + offset * cell)),
        );
    }
    points
}

/// The slope field of one unknown in a frame, as a background.
pub(super) fn faint_slopes(dynamics: &Dynamics, frame: [DVec2; 2]) -> Shape {
    let direction = |point: DVec2| {
        let mut slope = [0.0];
        dynamics.slope(point.x, &[point.y], &mut slope);
        DVec2::new(1.0, slope[0])
    };
    Shape::path(marks(frame, MARKS, false, direction), Ink::Muted.faded(0.25)).width(0.45)
}

/// The box that holds the curves, with a margin.
fn extent<'a>(curves: impl Iterator<Item = &'a [Point]>) -> [DVec2; 2] {
    let points = curves
        .flat_map(|curve| curve.iter())
        .map(|&point| DVec2::from(point))
        .filter(|point| point.abs().cmplt(DVec2::splat(1e150)).all());
    let [low, high] = bounding_box(points).unwrap_or_default();
    let margin = |axis: usize| match high[axis] - low[axis] {
        span if span > 1e-9 * high[axis].abs() => 0.1 * span,
        _ => high[axis].abs().max(1.0) / 2.0,
    };
    let margin = DVec2::new(margin(0), margin(1));
    [low - margin, high + margin]
}

/// `kind` is the row that it stands in, whose zoom it follows.
pub(super) fn panel(context: &mut Context, kind: PlotKind, plane: &Plane, lanes: &[usize]) -> Panel {
    let timeline = context.timeline;
    let setup = timeline.setup();
    let recording = timeline.focused();
    let is_timed = plane.is_slope_field;
    let quantities =
        if is_timed { [Quantity::Time, Quantity::Position(0)] } else { [Quantity::Plane(0), Quantity::Plane(1)] };
    let truth = context
        .curves
        .reference(PlotKind::Phase, |t, reading| if is_timed { [t, reading.x.x] } else { reading.plane.into() });
    let mut curve = |lane: usize| {
        let [across, up] = quantities.map(|recorded| recording.column(lane, recorded));
        context
            .curves
            .lane(lane, PlotKind::Phase, || across.iter().zip(up).map(|(&across, &up)| [across, up]).collect())
    };
    let curves: Vec<Points> = (0..setup.scenario.lanes().len()).map(&mut curve).collect();
    let tame =
        curves.iter().enumerate().filter(|(lane, _)| !context.curves.character(*lane).runaway).map(|(_, curve)| curve);
    let [mut low, mut high] = context.curves.extent.unwrap_or_else(|| {
        // A field needs linear axes, so a solution that blows up leaves by their edge.
        let early = is_timed.then(|| super::time::before_a_blow_up(&truth, setup)?.last()).flatten();
        let until = |curve: &Points| early.map_or(curve.len(), |[end, _]| curve.partition_point(|[t, _]| t <= end));
        extent(tame.chain([&truth]).map(|curve| &curve[..until(curve)]))
    });
    context.curves.extent = Some([low, high]);
    let others = context.comparison.into_iter().flat_map(super::Comparison::extents);
    [low, high] = bounding_box(others.chain([low, high])).unwrap_or([low, high]);
    let zoom = context.view.axes.get(&kind).copied().unwrap_or_default();
    let shared = [low, high];
    let is_overlaid = context.is_overlaid;
    let shown = |lane: usize| match context.cursor.filter(|_| !context.view.reveal && !is_overlaid) {
        Some(_) => &curves[lane][..recording.count_through(lane, context.now.step())],
        None => &curves[lane][..],
    };
    let [across, up] = if is_timed {
        [setup.scenario.system().clock.symbol(), greek::pretty(&plane.names[0])]
    } else {
        plane.names.each_ref().map(|name| greek::pretty(name))
    };
    let may_zoom_out = !context.is_of_a_family() && zoom.y_range.is_none() && setup.reference.pole().is_none();
    let live = lanes.iter().filter(|&&lane| context.curves.character(lane).runaway).map(|&lane| shown(lane));
    let kept = context.comparison.into_iter().flat_map(|runs| runs.kept_runaways(kind, [&across, &up], lanes));
    let runaways = live.chain(kept).filter(|_| may_zoom_out);
    let reach = (high - low) * if is_overlaid { OVERLAY_ZOOM } else { LANE_ZOOM } / 2.0;
    let middle = low.midpoint(high);
    for point in runaways.flatten().map(|&point| DVec2::from(point)).filter(|point| point.is_finite()) {
        if point == point.clamp(middle - reach, middle + reach) && point != point.clamp(shared[0], shared[1]) {
            let beyond = middle + 1.1 * (point - middle);
            [low, high] = [low.min(beyond), high.max(beyond)];
        }
    }
    let zoomed_out = [low, high] != shared && !is_overlaid;
    [low.x, high.x] =
        if is_timed { context.view.time.unwrap_or(context.times) } else { zoom.x_range.unwrap_or([low.x, high.x]) };
    [low.y, high.y] = zoom.y_range.unwrap_or([low.y, high.y]);
    let mut panel = Panel::new(Axis::new(across).range(low.x, high.x), Axis::new(up).range(low.y, high.y));

    panel.zoomed_out = zoomed_out;
    let now = context.now.time();
    let system = setup.scenario.system_at(context.now.step());
    let dynamics = system.start().dynamics;
    let slope = |t: f64, y: &[f64]| {
        let mut out = [0.0; 2];
        dynamics.slope(t, y, &mut out);
        out
    };
    let counts = [MARKS[0] * if lanes.len() > 1 { 2 } else { 1 }, MARKS[1]];
    let field = match plane.places {
        _ if context.comparison.is_none() || !setup.scenario.has_one_field() => Vec::new(),
        _ if is_timed => marks([low, high], counts, false, |point| DVec2::new(1.0, slope(point.x, &[point.y])[0])),
        // Among several orbits in a picture, their own arrowheads say enough.
        _ if lanes.len() > 1 && context.view.is_a_plain_still() => Vec::new(),
        // With more than two numbers in the state, a point of the plane has no one direction.
        Some([0, 1]) if system.numbers == 2 => {
            marks([low, high], counts, true, |point| slope(now, point.as_ref()).into())
        }
        _ => Vec::new(),
    };
    if !is_timed && !field.is_empty() && plane.changes && lanes.contains(&0) {
        panel.add(Layer::Note(tr!(arrows_at_time, t = system.moment(number::pretty(now, 3))), Ink::Muted));
    }
    // Beside orbits the arrows are only a background.
    panel.add(Shape::path(field, Ink::Muted.faded(if is_timed { 0.55 } else { 0.3 })).width(0.45));
    panel.add(Series::reference(truth).label(setup.reference.kind().label()));
    for &lane in lanes {
        let series = super::phase::steps(context, lane, curves[lane].clone());
        panel.add(if is_timed { Series { line: true, directed: false, ..series } } else { series });
    }
    panel
}
