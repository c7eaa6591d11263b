//! The user's notes, each with an arrow to its point.

use std::f64::consts::TAU;
use std::ops::Range;

use super::canvas::Canvas;
use super::labels::covered;
use super::layers::arrow_on_the_page;
use super::series::bounds;
use crate::figure::clip;
use crate::figure::drawing::{Anchor, Frame, PlacedPointer, Rect};
use crate::figure::ink::Ink;
use crate::figure::layer::Layer;
use crate::figure::metrics::Font;
use crate::figure::model::Panel;
use crate::figure::points::distance;

/// The lengths of arrow that are tried, in type sizes, and the directions, in sixteenths of a turn from the right.
const LENGTHS: [f64; 4] = [2.0, 3.5, 5.5, 8.0];
const DIRECTIONS: [u8; 16] = [2, 6, 14, 10, 3, 5, 13, 11, 1, 7, 15, 9, 4, 12, 0, 8];

/// Draws those whose points are in view, clear of the marks in `under` where it can. Gives the room that they take.
pub(super) fn draw(canvas: &mut Canvas, frame: &Frame, panel: &Panel, under: Range<usize>) -> Vec<Rect> {
    let em = canvas.em;
    let room = frame.rect.grown(-0.1 * em);
    let mut taken: Vec<Rect> = Vec::new();
    for (layer, pointer) in panel.layers.iter().enumerate() {
        let Layer::Pointer(pointer) = pointer else { continue };
        let target = frame.page(pointer.at);
        if !bounds(frame).contains(target) {
            continue;
        }
        let block =
            Font::regular(0.95 * em).fit(&pointer.text, [(room.width() - 0.5 * em).min(16.0 * em), room.height()]);
        let size = [block.width() + 0.5 * em, block.height().max(em)];
        let centred = |offset: [f64; 2]| {
            let wish = [target[0] + offset[0] - size[0] / 2.0, target[1] - offset[1] - size[1] / 2.0];
            Rect::new([0, 1].map(|axis| wish[axis].min(room.max[axis] - size[axis]).max(room.min[axis])), size)
        };
        let spots = LENGTHS
            .into_iter()
            .flat_map(|length| DIRECTIONS.map(|direction| (length, (f64::from(direction) * TAU / 16.0).sin_cos())));
        let spots = spots.map(|(length, (sin, cos))| {
            centred([cos * (length * em + size[0] / 2.0), sin * (length * em + size[1] / 2.0)])
        });
        let cost = |rect: &Rect| {
            let is_in_the_way = rect.grown(em).contains(target) || taken.iter().any(|other| other.overlaps(rect));
            100 * usize::from(is_in_the_way) + covered(&canvas.drawing.items[under.clone()], &rect.grown(0.15 * em))
        };
        let chosen = pointer
            .offset
            .filter(|offset| offset.iter().all(|part| part.is_finite()))
            .map(|offset| centred(offset.map(|part| part * em)));
        let Some(rect) = chosen.or_else(|| spots.min_by_key(cost)) else { continue };

        let first = canvas.drawing.items.len();
        if covered(&canvas.drawing.items[under.clone()], &rect) > 0 {
            canvas.area(vec![rect.corners()], canvas.theme.colour(Ink::Background.faded(0.85)));
        }
        canvas.block(&block, [rect.centre()[0], rect.min[1]], Anchor::Middle, Ink::Text);
        if let Some([_, edge]) = clip::segment(rect.centre(), target, &rect).filter(|_| !rect.contains(target)) {
            // The tip stops just short, so as not to hide what it points at.
            let part = (1.0 - 0.2 * em / distance(edge, target)).max(0.0);
            let tip = [0, 1].map(|axis| edge[axis] + part * (target[axis] - edge[axis]));
            arrow_on_the_page(canvas, &bounds(frame), [edge, tip], Ink::Text.into(), 0.55);
        }
        canvas.drawing.pointers.push(PlacedPointer {
            panel: frame.id,
            layer,
            rect,
            target,
            em,
            items: first..canvas.drawing.items.len(),
        });
        taken.push(rect);
    }
    taken
}
