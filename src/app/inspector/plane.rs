//! One step, close up in the phase plane: its stages as arrows, beside the true motion.

use super::sheet::Side;
use crate::analysis::explain::PhaseState;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Arrow, Axis, Column, Figure, Ink, Label, Length, Panel, Point, Row, Series, Shape};
use crate::run::Setup;

/// Shows what the first `worked` lines of each side have done. While `walking`, earlier arrows fade.
pub(super) fn figure(sides: &[Side], worked: [usize; 2], walking: bool, axis: usize, setup: &Setup) -> Figure {
    let reference = &setup.reference;
    let own_axes = sides.first().filter(|_| reference.omega().is_none()).map(|side| side.step.axes());
    let omega = reference.omega().unwrap_or(1.0);
    let point = |[x, v]: PhaseState| -> Point { [x[axis], v[axis] / omega] };
    let name = setup.scenario.symbols().rename(["x", "y", "z"][axis]);
    let speed = if axis == 0 { "v".to_owned() } else { format!("v{name}") };
    let [across, up] = own_axes
        .unwrap_or_else(|| [format!("{name} (m)"), format!("{speed}/ω (m), ω = {} rad/s", number::pretty(omega, 3))]);
    let mut panels: Vec<Panel> = Vec::new();
    for (index, (side, worked)) in sides.iter().zip(worked).enumerate() {
        let [start, end] = side.step.ends();
        // Lanes that have drifted apart would each be a speck in a shared frame.
        if index == 0 || start != sides[0].step.ends()[0] {
            let mut panel = Panel::new(Axis::new(&across), Axis::new(&up))
                .hands_on()
                .summary(tr!(the_stages_of_the_step))
                .with(Shape::circle(point(start), Length::Em(0.25), Ink::Text))
                .with(Label::new(point(start), tr!(start), Ink::Text));
            // Without a spring there is no circle to keep round, and the step would be a thin line.
            panel.equal_aspect = reference.omega().is_some() && reference.highest_frequency() > 0.0;
            if let Some(&exact) = side.exact.last() {
                panel.add(Series::reference(side.exact.iter().copied().map(point).collect::<Vec<_>>()));
                panel.add(Shape::circle(point(exact), Length::Em(0.4), Ink::Muted).hollow());
                panel.add(Label::new(point(exact), tr!(exact), Ink::Muted));
            }
            panels.push(panel);
        }
        let Some(panel) = panels.last_mut() else { continue };
        let latest = side.step.stages.iter().rposition(|stage| stage.line < worked);
        for (index, stage) in side.step.stages.iter().enumerate() {
            let from = point(stage.from);
            let to = point(stage.to);
            if from.iter().chain(&to).any(|part| !part.is_finite()) {
                continue;
            }
            // The frame holds the whole step from the first line on, so that it stays still.
            panel.add(Shape::path(vec![from, to], Ink::Background.faded(0.0)));
            if stage.line < worked && from != to {
                let is_current = Some(index) == latest;
                let ink = if stage.is_slope { Ink::Text } else { side.ink };
                let opacity = if is_current || !(walking || stage.is_slope) { 1.0 } else { 0.55 };
                let named = (walking && is_current) || (sides.len() == 1 && !stage.is_slope);
                panel.add(Arrow::new(from, to, ink.faded(opacity), if named { stage.label.as_str() } else { "" }));
            }
        }
        if worked == side.step.lines.len() {
            panel.add(Shape::circle(point(end), Length::Em(0.25), side.ink));
        }
    }
    let columns = panels.into_iter().map(|panel| Column::new(vec![panel])).collect();
    Figure { legend: crate::figure::LegendPlace::None, ..Figure::lanes(vec![Row::own_scales(1.0)], columns) }
}
