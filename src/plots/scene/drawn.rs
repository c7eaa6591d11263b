//! The scene that the `draw` lines of typed equations describe.

use glam::DVec2;

use super::parts::{coil, disc, path};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Arrow, Axis, Ink, Label, Layer, Paint, Panel, Points, Shape};
use crate::numerics::bounding_box;
use crate::plots::lanes::Context;
use crate::plots::{PlotKind, Words, ink};
use crate::run::Quantity;
use crate::system::{Drawn, State};

/// Of a ball, as a part of the frame's longer side.
const RADIUS: f64 = 0.035;
/// The bold end of a trail, as a part of the run.
const RECENT: f64 = 0.04;
/// Of a trail, as a part of the frame's longer side.
const LONGEST_CHORD: f64 = 0.28;
/// A trail is thinned to this many points.
const MOST_POINTS: usize = 4000;

/// The corners of the box that the true motion stays in, and every lane that has not run away.
pub(in crate::plots) fn frame(context: &Context) -> [DVec2; 2] {
    let setup = context.timeline.setup();
    let mut points: Vec<DVec2> = Vec::new();
    let mut state = State::default();
    for t in setup.reference.sample_times(200) {
        let drawing = setup.reference.at(t, &mut state).map(|exact| exact.dynamics.drawing(t, exact.state));
        points.extend(drawing.into_iter().flatten().flat_map(|(_, ends)| ends));
    }
    for lane in (0..context.rows.len()).filter(|&lane| !context.curves.character(lane).runaway) {
        let [x, y] = [0, 1].map(|axis| context.timeline.recording().column(lane, Quantity::Ball(axis)));
        points.extend(x.iter().zip(y).map(|(&x, &y)| DVec2::new(x, y)));
    }
    let sane = points.into_iter().filter(|point| point.abs().cmplt(DVec2::splat(1e100)).all());
    let [low, high] = bounding_box(sane).unwrap_or_default();
    let side = Some((high - low).max_element()).filter(|side| *side > 1e-9 * high.abs().max_element()).unwrap_or(2.0);
    let half = ((high - low) / 2.0).max(DVec2::splat(0.15 * side)) + 0.12 * side;
    [(low + high) / 2.0 - half, (low + high) / 2.0 + half]
}

/// How many times wider than the shared frame a lane's has to be, to hold its ball's way so far.
fn zoom_for(context: &Context, lane: usize, (middle, half): (DVec2, DVec2)) -> f64 {
    let recording = context.timeline.recording();
    let count =
        if context.curves.character(lane).runaway { recording.count_through(lane, context.now.step()) } else { 0 };
    let along = |axis: usize| {
        recording
            .column(lane, Quantity::Ball(axis))
            .iter()
            .take(count)
            .map(move |value| (value - middle[axis]).abs() / half[axis])
    };
    let furthest = (0..2).flat_map(along).fold(0.0, f64::max);
    if furthest > 1.0 { (1.15 * furthest).min(1e50) } else { 1.0 }
}

/// A line between steps that lie far apart would cut across a curve that the ball never left, so it is left out.
fn without_chords(points: impl Iterator<Item = [f64; 2]>, longest: f64) -> impl Iterator<Item = DVec2> {
    let mut last = DVec2::NAN;
    points.map(DVec2::from).flat_map(move |point| {
        let gap = (std::mem::replace(&mut last, point).distance(point) > longest).then_some(DVec2::NAN);
        gap.into_iter().chain([point])
    })
}

fn add_parts(panel: &mut Panel, parts: &[(Drawn, [DVec2; 2])], radius: f64, [ball, link]: [Paint; 2]) {
    let finite = || parts.iter().filter(|(_, ends)| ends.iter().all(|end| end.abs().cmplt(DVec2::splat(1e100)).all()));
    for &(ref drawn, [from, to]) in finite() {
        match drawn {
            Drawn::Rod => panel.add(path([from, to], link, 1.2)),
            Drawn::Spring => panel.add(path(coil(from, to, 0.7 * radius, 7), link, 0.7)),
            Drawn::Fixed => panel.add(disc(from, 0.7 * radius, link)),
            Drawn::Ball | Drawn::Arrow(_) => {}
        }
    }
    for (_, [centre, _]) in finite().filter(|(drawn, _)| *drawn == Drawn::Ball) {
        panel.add(disc(*centre, radius, ball));
    }
}

/// The arrows among `parts`, over the balls. `radius` is that of a ball.
fn add_arrows(panel: &mut Panel, parts: &[(Drawn, [DVec2; 2])], [low, high]: [DVec2; 2], radius: f64, words: &Words) {
    let margin = 0.02 * (high - low).max_element();
    let [low, high] = [low + margin, high - margin];
    let balls =
        || parts.iter().filter(|(drawn, _)| matches!(drawn, Drawn::Ball | Drawn::Fixed)).map(|(_, [at, _])| *at);
    for (drawn, [from, to]) in parts {
        let Drawn::Arrow(label) = drawn else { continue };
        let by = to - from;
        if !by.is_finite() || *from != from.clamp(low, high) {
            continue;
        }
        let room = DVec2::select(by.cmpgt(DVec2::ZERO), high - from, from - low);
        let fits = (room / by.abs()).to_array().into_iter().fold(1.0, f64::min);
        let tip = from + fits * by;
        let solid_from = if fits < 1.0 { tip - (fits * by).clamp_length_max(4.0 * margin) } else { *from };
        panel.layers.extend((fits < 1.0).then(|| path([*from, solid_from], Ink::Text, 1.0).dashed().into()));
        panel.add(Arrow::new(solid_from.into(), tip.into(), Ink::Text, ""));
        // The label goes on past the tip until it is clear of every ball.
        let way = by.normalize_or(DVec2::Y);
        let onwards = (0..8).map(|step| tip + way * radius * f64::from(step) / 2.0);
        let at = onwards.into_iter().find(|at| balls().all(|ball| ball.distance(*at) > 1.5 * radius)).unwrap_or(tip);
        let label = Label::new(at.clamp(low, high).into(), words.set(label), Ink::Text);
        panel.layers.extend((!label.text.is_empty()).then(|| label.into()));
    }
}

pub(in crate::plots) fn panel(context: &mut Context, index: usize) -> Panel {
    let timeline = context.timeline;
    let scenario = timeline.scenario();
    let [low, high] = context.curves.frame.unwrap_or_else(|| frame(context));
    context.curves.frame = Some([low, high]);
    let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
    let zoom = zoom_for(context, index, (middle, half));
    let [low, high] = [middle - zoom * half, middle + zoom * half];
    let radius = RADIUS * (high - low).max_element();
    let ink = ink(scenario, index);
    let mut panel =
        Panel::new(Axis::hidden().range(low.x, high.x), Axis::hidden().range(low.y, high.y)).equal_aspect().hands_on();
    panel.zoomed_out = zoom > 1.0;
    let t = context.rows[index].t();
    if context.view.scene.trails != Some(false) {
        let truth = context.curves.reference(PlotKind::Scene, |_, reading| reading.ball.into());
        panel.add(Shape::path(truth.to_vec(), Ink::Reference.faded(0.5)).width(0.6));
        let recording = timeline.recording();
        let [times, x, y] =
            [Quantity::Time, Quantity::Ball(0), Quantity::Ball(1)].map(|recorded| recording.column(index, recorded));
        let trail =
            context.curves.lane(index, PlotKind::Scene, || x.iter().zip(y).map(|(&x, &y)| [x, y]).collect::<Points>());
        let now = times.partition_point(|&time| time <= t);
        let recent = times.partition_point(|&time| time < t - RECENT * scenario.span().length()).saturating_sub(1);
        let whole = if context.view.reveal { trail.len() } else { now };
        let thinned = trail[..whole].iter().copied().step_by(trail.len().div_ceil(MOST_POINTS).max(1));
        let longest = LONGEST_CHORD * (high - low).max_element();
        panel.add(path(without_chords(thinned, longest), ink.faded(0.4), 0.5));
        panel.add(path(without_chords(trail[recent.min(now)..now].iter().copied(), longest), ink, 0.9));
    }
    let mut state = State::default();
    if let Some(truth) = timeline.setup().reference.at(t, &mut state) {
        add_parts(&mut panel, &truth.dynamics.drawing(t, truth.state), 1.3 * radius, [Ink::Reference.into(); 2]);
    }
    let lane = context.now.lanes()[index].latest(timeline.setup());
    let parts = lane.dynamics.drawing(t, lane.state);
    add_parts(&mut panel, &parts, radius, [ink.into(), Ink::Text.into()]);
    add_arrows(&mut panel, &parts, [low, high], radius, &context.view.words);
    let ball = context.rows[index].reading().ball;
    let place = format!("({}, {})", number::pretty(ball.x, 3), number::pretty(ball.y, 3));
    if let Some(ending) = context.ending(index) {
        panel.add(Layer::Note(ending, Ink::Bad));
    } else if ball.is_finite() && ball != ball.clamp(low, high) {
        panel.add(Layer::Note(tr!(far_off_at, place = place), Ink::Muted));
    }
    let name = scenario.lanes()[index].name();
    panel.summary(if ball.is_finite() { format!("{}, {name}: {place}", PlotKind::Scene.title()) } else { name })
}
