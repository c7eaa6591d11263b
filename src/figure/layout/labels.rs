//! Text inside a frame, kept within it, off other text and, where it can be, off the curves.

use std::ops::Range;

use super::canvas::Canvas;
use crate::figure::clip;
use crate::figure::drawing::{Anchor, Frame, Item, Rect};
use crate::figure::ink::Ink;
use crate::figure::metrics::{Block, Font};
use crate::figure::pattern::Marker;
use crate::figure::points::Point;

/// Where a text would like to be.
pub(super) enum LabelPlace {
    /// Round a point, at least this far from it.
    Near(Point, f64),
    /// With a given point of its box, in fractions of its size, at one of these page points.
    OneOf(Vec<(Point, [f64; 2])>),
}

pub(super) struct LabelRequest {
    pub text: String,
    pub ink: Ink,
    pub place: LabelPlace,
}

impl LabelPlace {
    /// Along the frame's top, along its foot, or in the middle.
    pub(super) fn anywhere(frame: &Rect) -> Self {
        let spots = [[0.5, 0.0], [1.0, 0.0], [0.0, 0.0], [0.5, 1.0], [1.0, 1.0], [0.0, 1.0], [1.0, 0.5], [0.5, 0.5]];
        Self::at_parts_of(frame, &spots)
    }

    /// Inside a frame, at one of these parts of its width and height.
    pub(super) fn at_parts_of(frame: &Rect, spots: &[[f64; 2]]) -> Self {
        let at = |[x, y]: [f64; 2]| [frame.min[0] + x * frame.width(), frame.min[1] + y * frame.height()];
        Self::OneOf(spots.iter().map(|&spot| (at(spot), spot)).collect())
    }

    fn spots(&self, em: f64) -> Vec<(Point, [f64; 2])> {
        const AROUND: [[f64; 2]; 8] =
            [[1.0, 0.0], [-1.0, 0.0], [1.0, -1.0], [-1.0, -1.0], [0.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [0.0, 1.0]];
        match self {
            Self::OneOf(spots) => spots.clone(),
            Self::Near([x, y], gap) => {
                let spot = |[dx, dy]: [f64; 2], gap: f64| {
                    let gap = gap / dx.hypot(dy);
                    ([x + dx * gap, y + dy * gap], [(1.0 - dx) / 2.0, (1.0 - dy) / 2.0])
                };
                [*gap, gap + 1.1 * em].iter().flat_map(|gap| AROUND.map(|way| spot(way, *gap))).collect()
            }
        }
    }
}

/// What it costs to cover a mark that is not faint. A faint one, such as a field of slopes, costs 1.
pub(super) const STRONG: usize = 4;

/// The cost of the kinds of mark that a box would cover.
pub(super) fn covered(items: &[Item], rect: &Rect) -> usize {
    let crosses = |path: &Vec<Point>| path.windows(2).any(|pair| clip::segment(pair[0], pair[1], rect).is_some());
    let hit = |item: &&Item| match item {
        Item::Lines { paths, .. } => paths.iter().any(crosses),
        Item::Markers { centres, radius, .. } => centres.iter().any(|centre| rect.grown(*radius).contains(*centre)),
        Item::Mesh(quads) => quads.iter().any(|([from, _, to, _], _)| clip::segment(*from, *to, rect).is_some()),
        Item::Area { .. } | Item::Text(_) => false,
    };
    let is_faint = |item: &Item| matches!(item, Item::Lines { stroke, series: None, .. } if stroke.colour.alpha < 160);
    items.iter().filter(hit).map(|item| if is_faint(item) { 1 } else { STRONG }).sum()
}

/// Places the requests in order, over the marks in `under` and clear of what is `taken`. A label goes a little
/// out of its way to avoid the lines at 0, which are the marks in `zero`. One that finds no room is left out.
pub(super) fn draw(
    canvas: &mut Canvas,
    frame: &Frame,
    [zero, under]: [Range<usize>; 2],
    requests: Vec<LabelRequest>,
    mut taken: Vec<Rect>,
) {
    let em = canvas.em;
    // A small frame has no room to spare for a margin.
    let room = frame.rect.grown(-(0.02 * frame.rect.height()).clamp(0.08 * em, 0.35 * em));

    // Nothing may hide the triangle where a curve leaves.
    for item in &canvas.drawing.items[under.clone()] {
        if let Item::Markers { centres, marker: Marker::Up | Marker::Down | Marker::Left | Marker::Right, .. } = item {
            taken.extend(centres.iter().map(|centre| Rect::new(*centre, [0.0; 2]).grown(0.25 * em)));
        }
    }
    for LabelRequest { text, ink, place } in requests {
        let font = Font::regular(frame.tick_size);
        let block: Block = font.fit(&text, [room.width() - 0.5 * em, room.height().min(4.0 * em)]);
        if block.lines.is_empty() {
            continue;
        }
        let size = [block.width() + 0.4 * em, block.height() - 0.12 * block.font.size];
        let mut best: Option<(f64, usize, Rect)> = None;
        for (rank, (at, part)) in place.spots(em).into_iter().enumerate() {
            let wish = [0, 1].map(|axis| at[axis] - part[axis] * size[axis]);
            let rect = Rect::new([0, 1].map(|i| wish[i].min(room.max[i] - size[i]).max(room.min[i])), size);
            let on_its_point = matches!(place, LabelPlace::Near(point, gap) if rect.grown(0.6 * gap).contains(point));
            let cost = 0.1 * rank as f64 + if on_its_point { 5.0 } else { 0.0 };
            if best.is_some_and(|best| best.0 <= cost) || taken.iter().any(|other| other.overlaps(&rect)) {
                continue;
            }
            let hidden = covered(&canvas.drawing.items[under.clone()], &rect);
            let is_struck_through = covered(&canvas.drawing.items[zero.clone()], &rect) > 0;
            let cost = cost + hidden as f64 / STRONG as f64 + if is_struck_through { 0.45 } else { 0.0 };
            if best.is_none_or(|best| cost < best.0) {
                best = Some((cost, hidden, rect));
            }
        }
        let Some((_, hidden, rect)) = best else { continue };
        if hidden > 0 {
            canvas.area(vec![rect.corners()], canvas.theme.colour(Ink::Background.faded(0.82)));
        }
        canvas.block(&block, [rect.centre()[0], rect.min[1] - 0.06 * block.font.size], Anchor::Middle, ink);
        taken.push(rect);
    }
}
