//! The phase plane. Where masses swing about an equilibrium it is `v/ω` against `x`, in which an undamped spring draws
//! a circle. Elsewhere it is `v` against `x`.

use super::PlotKind;
use super::kind::Recorded;
use super::lanes::Context;
use super::timed::{TimedQuantity, has_equilibrium};
use crate::figure::{Axis, Panel, Points, Series, Shown};
use crate::run::{Quantity, Setup};

/// A lane's steps in a plane, joined in their order.
pub(super) fn steps(context: &Context, lane: usize, points: Points) -> Series {
    let recording = context.timeline.focused();
    // A thinned recording keeps steps that are far apart, and a line between them would be a chord.
    let line = recording.stride() == 1;
    let mut series = Series { directed: line, line, shown: Shown::All, ..context.series(lane, points) };
    if context.cursor.is_some() && !context.view.reveal {
        series = series.shown(Shown::First(recording.count_through(lane, context.now.step()))).head();
    }
    series
}

/// What velocities are divided by, where masses swing about an equilibrium.
pub(super) fn omega(setup: &Setup) -> Option<f64> {
    has_equilibrium(setup).then(|| setup.reference.highest_frequency()).filter(|omega| *omega > 0.0)
}

pub(super) fn panel(context: &mut Context, lanes: &[usize]) -> Panel {
    let axis = context.axis;
    let setup = context.timeline.setup();
    let recording = context.timeline.focused();
    let (swings, omega) = omega(setup).map_or((false, 1.0), |omega| (true, omega));
    let [across, up] = [Recorded::Position, Recorded::Velocity].map(|kind| TimedQuantity::of(kind, setup, axis).label);
    let mut panel = Panel::new(Axis::new(across), Axis::new(if swings { "v/ω (m)" } else { &up }));
    panel.equal_aspect = swings;
    if setup.reference.covered().is_some() {
        let points = context.curves.reference(PlotKind::Phase, |_, reading| [reading.x[axis], reading.v[axis] / omega]);
        panel.add(Series::reference(points).label(setup.reference.kind().label()));
    }
    for &lane in lanes {
        let x = recording.column(lane, Quantity::Position(axis));
        let v = recording.column(lane, Quantity::Velocity(axis));
        let points =
            context.curves.lane(lane, PlotKind::Phase, || x.iter().zip(v).map(|(&x, v)| [x, v / omega]).collect());
        panel.add(steps(context, lane, points));
    }
    panel
}
