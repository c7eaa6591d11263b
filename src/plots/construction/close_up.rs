//! The step at the cursor, large: its slopes in order, its trial points, where it ends, and how far that is from right.

use glam::DVec2;

use super::projection::Projection;
use super::step::{Step, StepsAtTheCursor};
use super::{LOCAL_ERROR, LOCAL_SOLUTION};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Arrow, Axis, Column, Figure, Ink, Label, Layer, Length, Panel, Point, Row, Series, Shape, Weight};
use crate::numerics::bounding_box;
use crate::plots::kind::Recorded;
use crate::plots::lanes::Context;
use crate::plots::timed::TimedQuantity;
use crate::plots::{DESCRIPTIONS, PlotKind, field, heading, hung, ink};

/// In steps, against time: the room before the step and after it, and where the global error is marked.
const BEFORE: f64 = 0.15;
const AFTER: f64 = 0.85;
const GLOBAL_AT: f64 = 0.7;
/// The room round a step, as a part of its size: up and down against time, and all round in a plane.
const MARGINS: [f64; 2] = [0.14, 0.3];
/// The reference, and the other lanes, are kept in view if the frame grows no more than this many times for it.
const MOST_GROWTH: f64 = 1.9;
/// A gap below this part of the values is the round-off of the true solution.
const NOISE: f64 = 1e-10;
/// A gap below this part of its frame cannot be seen, so its words stand apart and leave the step clear.
const UNSEEN: f64 = 0.02;
/// More slopes than this have only their numbers beside them.
const MOST_NAMED: usize = 4;

type Corners = [DVec2; 2];

/// Both boxes together, if that is not much larger than `own`.
fn widened(own: Corners, other: Corners) -> Option<Corners> {
    let [low, high] = bounding_box(own.into_iter().chain(other))?;
    (high - low).cmple(MOST_GROWTH * (own[1] - own[0])).all().then_some([low, high])
}

/// What a lane's frame has to hold.
fn corners(step: &Step, is_timed: bool) -> Option<Corners> {
    let slopes = step.slopes.iter().flat_map(|slope| [slope.from, slope.to]);
    let points = slopes.chain([step.start, step.end]).chain(step.local.iter().copied());
    let own = bounding_box(points.map(DVec2::from).filter(|point| point.abs().cmplt(DVec2::splat(1e150)).all()))?;
    let with_the_truth = step.true_ends.and_then(|[_, end]| widened(own, [end.into(); 2]));
    Some(with_the_truth.unwrap_or(own)).map(|[low, high]| {
        let dt = step.end[0] - step.start[0];
        match is_timed {
            true => [low.with_x(low.x - BEFORE * dt), high.with_x(high.x.max(step.end[0] + AFTER * dt))],
            false => [low, high],
        }
    })
}

/// With a margin, which gives a size to what has none.
fn with_a_margin([low, high]: Corners, is_timed: bool) -> Corners {
    let margin = |axis: usize| match high[axis] - low[axis] {
        _ if is_timed && axis == 0 => 0.0,
        span if span > 1e-12 * high[axis].abs() => span * MARGINS[usize::from(!is_timed)],
        _ => Some(0.1 * high[axis].abs()).filter(|size| size.is_normal()).unwrap_or(0.1),
    };
    let margin = DVec2::new(margin(0), margin(1));
    [low - margin, high + margin]
}

/// How one lane's step is drawn.
struct Drawing<'a> {
    step: &'a Step,
    name: String,
    ink: Ink,
    /// Other lanes share its plot, so its slopes have its ink, and it has fewer words.
    is_overlaid: bool,
    /// It is one of so few plots that there is room to name the step itself.
    is_large: bool,
    /// Writes a gap against time, with its unit. In a plane a gap has no one unit.
    amount: Option<&'a dyn Fn(f64) -> String>,
    frame: Corners,
}

impl Drawing<'_> {
    /// The name of the gap from the step's end to `target`, with its size.
    fn gap(&self, name: &str, target: Point) -> String {
        let Step { start, end, .. } = self.step;
        let size = (end[1] - target[1]).abs();
        match self.amount {
            None => name.to_owned(),
            Some(_) if size <= NOISE * start[1].abs().max(end[1].abs()) => format!("{name} ≈ 0"),
            Some(amount) => format!("{name} {}", amount(size)),
        }
    }

    fn add_to(&self, panel: &mut Panel) {
        let Self { step, ink, .. } = *self;
        let has_reached = |row: usize| step.worked.is_none_or(|worked| row < worked);
        let dot = |at: Point, radius: f64, ink: Ink| Shape::circle(at, Length::Em(radius), ink);
        panel.add(Shape::path(step.past.clone(), ink.faded(0.4)));
        panel.layers.extend(step.past.iter().map(|&at| Shape::circle(at, Length::Em(0.2), ink.faded(0.4)).into()));
        if !step.local.is_empty() {
            let local = Series { weight: Weight::Light, ..Series::reference(step.local.clone()) };
            panel.add(Series { paint: LOCAL_SOLUTION.faded(0.75), ..local.label(tr!(true_solution_from_the_start)) });
        }
        // A trial point is known a line before the slope there is.
        let trials = || step.trials.iter().filter(|trial| has_reached(trial.row.saturating_sub(1)));
        let way: Vec<Point> = trials().flat_map(|trial| [trial.from, trial.to, [f64::NAN; 2]]).collect();
        let pen = if self.is_overlaid { ink } else { Ink::Text };
        if !way.is_empty() {
            panel.add(Series::theory(way, pen).label(if step.kicks.is_some() {
                tr!(kicks_and_drifts)
            } else {
                tr!(trial_step)
            }));
        }
        if step.worked.is_none() {
            panel.add(Series { dash: Some(0), ..Series::line(vec![step.start, step.end], ink).label(&self.name) });
            panel.add(Arrow::new(step.start, step.end, ink, "").width(2.0));
            self.add_errors(panel);
        }
        for (index, slope) in step.slopes.iter().enumerate().filter(|(_, slope)| has_reached(slope.row)) {
            let label = match step.slopes.len() {
                _ if self.is_overlaid => String::new(),
                ..=MOST_NAMED if let Some(kicks) = &step.kicks => match kicks[index] {
                    true => tr!(kick_n, n = index + 1),
                    false => tr!(drift_n, n = index + 1),
                },
                1 => tr!(the_slope).to_owned(),
                ..=MOST_NAMED => tr!(slope_n, n = index + 1),
                _ => (index + 1).to_string(),
            };
            panel.add(Arrow::new(slope.from, slope.to, pen, label).width(1.2));
            panel.add(dot(slope.from, 0.16, pen));
        }
        for trial in trials().filter(|trial| trial.to != step.end) {
            panel.add(dot(trial.to, 0.27, Ink::Background).outlined(pen).width(0.8));
            let is_named = self.is_large && step.trials.len() == 1;
            panel.layers.extend(is_named.then(|| Label::new(trial.to, tr!(trial_point), pen).into()));
        }
        panel.add(dot(step.start, 0.3, pen));
        if step.worked.is_none() {
            panel.add(dot(step.end, 0.3, ink));
            let at = DVec2::from(step.start).lerp(step.end.into(), 0.68);
            panel.layers.extend(
                (self.is_large && step.kicks.is_none()).then(|| Label::new(at.into(), tr!(the_step), ink).into()),
            );
        }
    }

    fn add_errors(&self, panel: &mut Panel) {
        let Self { step, frame: [low, high], .. } = *self;
        let is_seen = |target: Point| ((DVec2::from(target) - DVec2::from(step.end)) / (high - low)).length() > UNSEEN;
        let words = |name: &str, target: Point, at: Point, ink: Ink| match (is_seen(target), self.is_overlaid) {
            (_, true) => Some(Label::new(at, self.gap(name, target), self.ink).into()),
            (true, _) => Some(Label::new(at, self.gap(name, target), ink).into()),
            (false, _) => self.amount.map(|_| Layer::Note(self.gap(name, target), ink)),
        };
        let mut labels: Vec<Layer> = Vec::new();
        // From a start on the true solution the two errors are the same.
        let differ = |a: Point, b: Point| (0..2).any(|axis| (a[axis] - b[axis]).abs() > NOISE * a[axis].abs());
        let is_off = |&[start, end]: &[Point; 2]| {
            differ(start, step.start) || step.local.last().is_none_or(|&aim| differ(end, aim))
        };
        if let Some([_, truth]) = step.true_ends.filter(is_off).filter(|_| !self.is_overlaid) {
            // Against time it would lie on the local error, so it is carried to one side, as on a plan.
            let aside = if self.amount.is_some() { GLOBAL_AT * (step.end[0] - step.start[0]) } else { 0.0 };
            let [from, to] = [step.end, truth].map(|[x, y]| [x + aside, y]);
            if is_seen(truth) {
                panel
                    .add(Shape::path(vec![step.end, from, [f64::NAN; 2], truth, to], Ink::Warning).width(0.4).dashed());
                panel.add(Shape::path(vec![from, to], Ink::Warning).width(if aside > 0.0 { 1.2 } else { 0.7 }));
            }
            let at = DVec2::from(from).lerp(DVec2::from(to).clamp(low, high), 0.75);
            labels.extend(words(tr!(global_error), truth, at.into(), Ink::Warning));
        }
        if let Some(&aim) = step.local.last() {
            panel.add(Shape::path(vec![step.end, aim], LOCAL_ERROR).width(1.8));
            panel.add(Shape::circle(aim, Length::Em(0.22), LOCAL_SOLUTION));
            // The step's own end of the gap is the further from the curves.
            let at = DVec2::from(step.end).lerp(aim.into(), 0.2);
            labels.extend(words(tr!(local_error), aim, at.into(), LOCAL_ERROR));
        }
        // The local error has the first choice of place.
        panel.layers.extend(labels.into_iter().rev());
    }
}

/// A plot of `kind` for each lane, or one for them all, that closes in on the step.
pub(in crate::plots) fn figure(context: &mut Context, kind: PlotKind) -> Figure {
    let Context { timeline, view, axis, is_overlaid, .. } = *context;
    let (setup, scenario) = (timeline.setup(), timeline.scenario());
    let mut empty = context.own_panel(kind, &[]);
    let Some(projection) = Projection::of(kind, setup, axis) else { return Figure::single(empty) };
    let is_timed = projection.is_timed();
    let quantity = match projection {
        Projection::Timed(part, _) => {
            Some(TimedQuantity::of([Recorded::Position, Recorded::Velocity][part], setup, axis))
        }
        _ => None,
    };
    let amount = |size: f64| {
        scenario.system().amount(number::pretty(size, 3), quantity.as_ref().map_or("", |quantity| quantity.unit))
    };
    empty.layers.clear();
    empty.x = Axis::new(&empty.x.label);
    let label = quantity.as_ref().map_or(&empty.y.label, |quantity| &quantity.label);
    let falls = kind == PlotKind::Position && !is_overlaid && hung::falls_down_the_screen(scenario, view);
    empty.y = Axis { reversed: empty.y.reversed || falls, ..Axis::new(label) };

    let count = scenario.lanes().len();
    let about = |lane: usize| if view.hides(DESCRIPTIONS) { "" } else { heading::about(context, lane) };
    let words: Vec<_> = (0..count).map(|lane| (about(lane), context.ending(lane))).collect();
    let steps = &StepsAtTheCursor::update(&mut context.curves.steps, timeline, view, projection).lanes;
    let shown = view.lanes_of_the_step(scenario);
    let own_box = |lane: usize| corners(steps[lane].as_ref().filter(|_| shown.contains(&lane))?, is_timed);
    let boxes: Vec<Option<Corners>> = (0..count).map(own_box).collect();
    // Lanes that are near one another share their scales, so that their steps can be compared.
    let all = bounding_box(boxes.iter().flatten().flatten().copied());
    let shared = all.filter(|&all| is_overlaid || boxes.iter().flatten().all(|&own| widened(own, all).is_some()));
    let panel = |lanes: &[usize]| {
        let mut panel = empty.clone().summary(tr!(the_construction_of_the_step));
        let Some(frame) = shared.or(boxes[lanes[0]]).map(|corners| with_a_margin(corners, is_timed)) else {
            let why = words[lanes[0]].1.clone().unwrap_or_else(|| tr!(this_step_cannot_be_drawn).to_owned());
            return Panel::new(Axis::hidden(), Axis::hidden()).with(Layer::Note(why, Ink::Bad));
        };
        let [low, high] = frame;
        (panel.x, panel.y) = (panel.x.range(low.x, high.x), panel.y.range(low.y, high.y));
        view.adjust(kind, &mut panel);
        if field::shown_by(kind, scenario.system()).is_some() && is_timed {
            panel.add(field::faint_slopes(&scenario.system_at(timeline.now().step()).start().dynamics, frame));
        }
        let drawn = lanes.iter().filter_map(|&lane| Some((lane, steps[lane].as_ref()?)));
        if let Some((_, step)) = drawn.clone().find(|(_, step)| !step.truth.is_empty()) {
            panel.add(Series::reference(step.truth.clone()).label(setup.reference.kind().label()));
        }
        for (lane, step) in drawn {
            let (name, ink) = (scenario.lanes()[lane].name(), ink(scenario, lane));
            let amount = is_timed.then_some(&amount as &dyn Fn(f64) -> String);
            Drawing {
                step,
                name,
                ink,
                is_overlaid: lanes.len() > 1,
                is_large: shown.len() <= 2 && lanes.len() == 1,
                amount,
                frame,
            }
            .add_to(&mut panel);
        }
        let endings = lanes.iter().filter(|&&lane| steps[lane].is_none()).filter_map(|&lane| words[lane].1.clone());
        panel.layers.extend(endings.map(|why| Layer::Note(why, Ink::Bad)));
        panel
    };
    let column = |lane: usize| {
        let (name, ink) = (scenario.lanes()[lane].name(), ink(scenario, lane));
        let mut column = Column::new(vec![panel(&[lane])]).heading(name, ink, "");
        column.heading.iter_mut().for_each(|heading| words[lane].0.clone_into(&mut heading.about));
        column
    };
    let columns = match is_overlaid {
        true => vec![Column::new(vec![panel(&shown)])],
        false => shown.iter().copied().map(column).collect(),
    };
    Figure { tiled: true, follows_the_cursor: true, ..Figure::lanes(vec![Row::shared(1.0)], columns) }
}
