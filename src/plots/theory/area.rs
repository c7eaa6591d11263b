//! A square of starting states, carried through the phase plane.

use glam::{DMat2, DVec2};

use super::Subject;
use super::curves::own_dt;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Axis, Ink, Layer, Panel, Point, Series, Shape};
use crate::plots::lanes::Context;
use crate::plots::{PlotKind, ink};
use crate::reference::Segment;
use crate::run::{Quantity, Setup};
use crate::system::State;

/// Half the side of the square, as a fraction of the size of the motion.
const HALF_SIDE: f64 = 0.2;
const CORNERS: [[f64; 2]; 5] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];

/// What a lane's steps up to `step` do to a difference in `(x, v)`, and to an area.
fn carried(context: &Context, subject: Subject, lane: usize, step: u64) -> Option<(DMat2, f64)> {
    let steps = step.saturating_mul(context.timeline.scenario().lanes()[lane].substeps.into());
    Some(context.curves.theory.probe(lane)?.carry(subject.mode, own_dt(context, lane), steps))
}

/// What the true motion does to `(x, v)` up to time `t`.
fn truly_carried(setup: &Setup, t: f64) -> Option<DMat2> {
    let entry = setup.scenario.system().coordinates[0].entry;
    let end = |shift: DVec2| {
        let mut start = setup.reference.start().clone();
        start.state.x[entry] += shift.x;
        start.state.v[entry] += shift.y;
        let end = Segment::across_a_step(&start, t)?.at(t).state;
        Some(DVec2::new(end.x[entry], end.v[entry]))
    };
    let centre = end(DVec2::ZERO)?;
    Some(DMat2::from_cols(end(DVec2::X)? - centre, end(DVec2::Y)? - centre))
}

/// A lane's area at the cursor over that at the start, beside the true ratio.
pub(in crate::plots) fn text(context: &Context, lane: usize) -> String {
    let row = &context.rows[lane];
    let words = |subject: Subject| {
        let area = carried(context, subject, lane, row.step())?.1;
        let [area, exact] = [area, (-subject.mode.friction() * row.t()).exp()].map(|ratio| number::pretty(ratio, 3));
        Some(tr!(area_and_true_area, area = area.replace("NaN", "?"), exact = exact))
    };
    match Subject::of(PlotKind::PhaseArea, context.timeline.setup()) {
        Ok(subject) => words(subject)
            .unwrap_or_else(|| super::why_no_matrix(&context.timeline.scenario().lanes()[lane]).to_owned()),
        Err(reason) => reason.to_owned(),
    }
}

pub(in crate::plots) fn panel(context: &mut Context, lanes: &[usize]) -> Panel {
    let timeline = context.timeline;
    let overlaid = context.is_overlaid;
    let setup = timeline.setup();
    let omega = timeline.setup().reference.omega().unwrap_or(1.0);
    let mut panel =
        Panel::new(Axis::new(format!("{} (m)", tr!(position_x, x = "x"))), Axis::new("v/ω (m)")).equal_aspect();
    let subject = match Subject::of(PlotKind::PhaseArea, setup) {
        Ok(subject) => subject,
        Err(reason) => {
            return Panel::new(Axis::hidden(), Axis::hidden()).with(Layer::Note(reason.to_owned(), Ink::Muted));
        }
    };
    let orbit = context.curves.reference(PlotKind::PhaseArea, |_, reading| [reading.x.x, reading.v.x / omega]);
    let size = orbit.iter().map(|[x, y]| (x - subject.centre).hypot(*y)).fold(0.0, f64::max);
    let half = HALF_SIDE * if size > 0.0 { size } else { 1.0 };
    let patch = |x: f64, v: f64, carried: DMat2| -> Vec<Point> {
        let corner = |[dx, dy]: [f64; 2]| DVec2::new(x, v) + carried * DVec2::new(dx * half, dy * half * omega);
        CORNERS.map(corner).map(|state| [state.x, state.y / omega]).to_vec()
    };
    // Room for the patch anywhere along the orbit, so that the axes hold still.
    for (index, axis) in [&mut panel.x, &mut panel.y].into_iter().enumerate() {
        let along = || orbit.iter().map(|point| point[index]);
        axis.included =
            vec![along().fold(f64::NAN, f64::min) - 1.5 * half, along().fold(f64::NAN, f64::max) + 1.5 * half];
    }
    panel.add(Shape::path(orbit.to_vec(), Ink::Reference.faded(0.6)).width(0.5));

    let t = context.now.time();
    panel.add(
        Series::theory(patch(subject.start.x, subject.start.y, DMat2::IDENTITY), Ink::Text).label(tr!(starting_states)),
    );
    if let Some((exact, carried)) = setup.reference.read(t, &mut State::default()).zip(truly_carried(setup, t)) {
        panel.add(Series::reference(patch(exact.x.x, exact.v.x, carried)).label(setup.reference.kind().label()));
    }
    for &lane in lanes {
        let row = &context.rows[lane];
        let ink = ink(&setup.scenario, lane);
        let runaway = overlaid && context.curves.character(lane).runaway;
        let column = |recorded: Quantity| timeline.recording().column(lane, recorded);
        // A few earlier patches, a fifth of a turn apart, show the way that it has come.
        for t in (1..5)
            .map(|fifth| f64::from(fifth) * std::f64::consts::TAU / 5.0 / omega)
            .filter(|&t| t < row.t() && !overlaid)
        {
            let index = column(Quantity::Time).partition_point(|&time| time < t * (1.0 - 1e-9));
            let at = [Quantity::Step, Quantity::Position(0), Quantity::Velocity(0)]
                .map(|recorded| column(recorded).get(index));
            if let [Some(&step), Some(&x), Some(&v)] = at
                && let Some((carried, _)) = carried(context, subject, lane, step as u64)
            {
                panel.add(Shape::polygon(patch(x, v, carried), ink.faded(0.14)));
            }
        }
        let words = text(context, lane);
        let label = if overlaid {
            tr!(method_with_remark, method = context.label(lane), remark = words)
        } else {
            context.label(lane)
        };
        if let Some((carried, _)) = carried(context, subject, lane, row.step()) {
            let corners = patch(row.reading().x.x, row.reading().v.x, carried);
            panel.add(Shape::polygon(corners.clone(), ink.faded(0.45)).runaway(runaway));
            panel.add(Series::line(corners, ink).label(label).runaway(runaway));
        }
        panel.layers.extend((!overlaid).then_some(Layer::Note(words, Ink::Text)));
    }
    panel
}
