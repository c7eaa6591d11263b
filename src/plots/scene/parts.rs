//! The pieces that scenes are made of, in stage coordinates.

use glam::{DVec2, dvec2};

use super::{Scene, coordinates};
pub(super) use crate::figure::outlines::coil;
use crate::figure::{Arrow, Ink, Label, Length, Paint, Panel, Point, Shape, outlines};
use crate::system::Model;

/// Between the pieces of a path.
pub(super) const GAP: DVec2 = DVec2::NAN;

/// The size of a ghost beside that of its mass. It shows round a mass that is right, as the grey curve does.
pub(super) const GHOST: f64 = 1.2;

/// A mass shrinks with the scale of a frame that has zoomed out so many times, until it is just a dot.
pub(super) fn shrinkage(zoom: f64) -> f64 {
    zoom.recip().max(0.3)
}

fn points(points: impl IntoIterator<Item = DVec2>) -> Vec<Point> {
    points.into_iter().map(Point::from).collect()
}

pub(super) fn path(through: impl IntoIterator<Item = DVec2>, paint: impl Into<Paint>, width: f32) -> Shape {
    Shape::path(points(through), paint).width(width)
}

pub(super) fn disc(centre: DVec2, radius: f64, paint: impl Into<Paint>) -> Shape {
    Shape::circle(centre.into(), Length::Data(radius), paint)
}

/// A square with round corners.
pub(super) fn block(centre: DVec2, half: f64, paint: impl Into<Paint>) -> Shape {
    Shape::polygon(points(outlines::block(centre, half)), paint)
}

/// A hatched wall through `at` that faces along `outwards`.
pub(super) fn wall(panel: &mut Panel, at: DVec2, outwards: DVec2, half: f64) {
    const DEPTH: f64 = 0.1;
    let along = outwards.perp();
    let count = (2.0 * half / DEPTH).round().max(2.0);
    let hatch = (0..count as u32).flat_map(|index| {
        let start = at + along * half * (1.0 - 2.0 * f64::from(index) / count);
        [start, start - (outwards + along) * DEPTH, GAP]
    });
    panel.add(path(hatch, Ink::Muted, 0.5));
    panel.add(path([at - along * half, at + along * half], Ink::Muted, 1.2));
}

/// A particle that is held still.
pub(super) fn pin(panel: &mut Panel, at: DVec2, radius: f64) {
    panel.add(disc(at, radius, Ink::Background).outlined(Ink::Text).width(0.7));
    panel.add(disc(at, 0.45 * radius, Ink::Text));
}

/// The sign of the particle that plots follow, on this `side` of it.
pub(super) fn tracked(panel: &mut Panel, side: DVec2, at: DVec2, radius: f64) {
    let tip = at + side * (radius + 0.035);
    let wing = 0.065 * side.perp();
    panel.add(Shape::polygon(points([tip, tip + 0.11 * side + wing, tip + 0.11 * side - wing]), Ink::Text));
}

pub(super) fn heaviest(model: &Model) -> f64 {
    model
        .particles
        .iter()
        .filter(|particle| !particle.pinned)
        .map(|particle| particle.mass)
        .fold(f64::MIN_POSITIVE, f64::max)
}

/// An arrow at the frame's edge towards a particle that has left it. The tracked one gives its position.
pub(super) fn departed(scene: &Scene, particle: usize, panel: &mut Panel) {
    let stage = scene.stage;
    let position = scene.position(particle);
    // Scaled down first, as the position may be near the largest number there is.
    let seen = Some(scene.place(particle) - stage.offset).filter(|seen| seen.abs().max_element() < 1e9);
    let way = seen.unwrap_or_else(|| stage.direction(position / position.abs().max_element()));
    let Some(way) = way.try_normalize() else { return };
    let tip = stage.offset + way * ((stage.half - stage.offset.abs() - 0.02) / way.abs()).min_element();
    panel.add(Arrow::new((tip - 0.4 * way).into(), tip.into(), scene.ink, ""));
    if particle == scene.track() {
        let text = format!("{} m", coordinates(position, scene.model().dimension));
        let aside = if way.x.abs() > way.y.abs() { dvec2(0.0, 0.3) } else { dvec2(0.12, 0.0) };
        panel.add(Label::new((tip - 0.15 * way + aside).min(stage.half - 0.01).into(), text, scene.ink));
    }
}
