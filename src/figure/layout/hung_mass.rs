//! A mass on its spring in a strip beside its plot, on the same vertical scale, so that it draws its own curve.

use glam::dvec2;

use super::canvas::Canvas;
use crate::figure::drawing::{Frame, Item, Rect};
use crate::figure::ink::{Ink, Paint};
use crate::figure::model::{Figure, HungMass};
use crate::figure::outlines;
use crate::figure::pattern::Marker;
use crate::figure::points::Point;

/// The strip's part of a lane's width, and its least and greatest width in type sizes.
const STRIP: (f64, f64, f64) = (0.28, 2.2, 5.0);
/// In a low frame the strip is no wider than this part of its height, which leaves the mass room to move.
const OF_THE_HEIGHT: f64 = 0.33;
/// The side of the mass, and the gap between it and the plot, as parts of the strip. The true mass shows beyond it.
const BODY: f64 = 0.62;
const GAP: f64 = 0.1;
/// The length of the spring at its shortest, in sides of the mass.
const SHORTEST: f64 = 1.3;
/// The true motion fills at least this part of a frame that has not zoomed out.
const USUAL_SWING: f64 = 0.4;
/// A mass shrinks with its scale down to this part of its size, at which it can still be seen.
const SMALLEST: f64 = 0.35;
const TURNS: u32 = 7;

/// The width of the strip beside frames of this size. It is 0 where no mass hangs.
pub(super) fn strip(figure: &Figure, [width, height]: [f64; 2], em: f64) -> f64 {
    let (part, least, most) = STRIP;
    if figure.panels().any(|(_, panel)| panel.mass.is_some()) {
        (part * width).min(OF_THE_HEIGHT * height).clamp(least * em, most * em)
    } else {
        0.0
    }
}

/// The room that the mass needs below its lowest place and above its highest, in a frame of this height.
pub(super) fn clearance(mass: &HungMass, strip: f64, height: f64) -> [f64; 2] {
    let half = BODY * strip / 2.0;
    let spring = if mass.has_a_spring { 2.0 * half * SHORTEST } else { 0.0 };
    [0.3 * half, (0.5 * half + spring).min(0.25 * height)]
}

fn points(path: impl IntoIterator<Item = glam::DVec2>) -> Vec<Point> {
    path.into_iter().map(Point::from).collect()
}

/// `is_zoomed_out` says that the frame has a wider scale than its neighbours.
pub(super) fn draw(canvas: &mut Canvas, frame: &Frame, mass: &HungMass, is_zoomed_out: bool) {
    let Rect { min: [_, top], max: [edge, bottom] } = frame.rect;
    let swing = (frame.y.page(mass.swing) - frame.y.page(0.0)).abs() / frame.rect.height();
    let shrunk = if is_zoomed_out { (swing / USUAL_SWING).clamp(SMALLEST, 1.0) } else { 1.0 };
    let half = shrunk * BODY * frame.strip / 2.0;
    let middle = edge + (GAP + BODY / 2.0) * frame.strip;
    let level = |value: f64| Some(frame.y.page(value)).filter(|y| (top - 0.01..=bottom + 0.01).contains(y));
    let body = |canvas: &mut Canvas, x: f64, y: f64, paint: Paint| {
        let fill = canvas.theme.colour(paint);
        // With no spring it is a ball.
        canvas.drawing.items.push(match mass.has_a_spring {
            true => Item::Area { rings: vec![points(outlines::block(dvec2(x, y), half))], colour: fill },
            false => Item::Markers { centres: vec![[x, y]], marker: Marker::Circle, radius: half, fill, edge: None },
        });
    };

    if let Some(y) = mass.truth.and_then(level) {
        body(canvas, middle + half * 2.0 * (1.0 - GAP - BODY) / BODY, y, Ink::Reference.into());
    }
    if mass.has_a_spring {
        let reach = 1.25 * BODY * frame.strip / 2.0;
        let (depth, count) = (0.3 * canvas.em, (2.0 * reach / (0.3 * canvas.em)).round());
        let hatch = (0..count as u32).map(|index| middle - reach + 2.0 * reach * f64::from(index) / count);
        canvas.lines(hatch.map(|x| vec![[x, top + depth], [x + depth, top]]).collect(), canvas.stroke(Ink::Muted, 0.5));
        let ceiling = top + depth;
        canvas.lines(vec![vec![[middle - reach, ceiling], [middle + reach, ceiling]]], canvas.stroke(Ink::Muted, 1.1));
        let end = frame.y.page(mass.at[1]).min(bottom + half) - half;
        if end > ceiling {
            let coil = outlines::coil(dvec2(middle, ceiling), dvec2(middle, end), 0.7 * half, TURNS);
            canvas.lines(vec![points(coil)], canvas.stroke(Ink::Muted, 0.45 + 0.3 * shrunk));
        }
    }
    let Some(y) = level(mass.at[1]) else { return };
    let head = frame.x.page(mass.at[0]);
    if (frame.rect.min[0] - 0.01..=edge + 0.01).contains(&head) {
        // In the lane's ink it would be taken for the lane's curve.
        canvas.lines(vec![vec![[head, y], [middle, y]]], canvas.stroke(Ink::Text.faded(0.45), 0.45));
    }
    body(canvas, middle, y, mass.ink.into());
}
