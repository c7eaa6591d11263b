//! The key to a scale of colours, beside the lanes.

use super::axes::{BORDER, TICK_GAP, TICK_LENGTH, TICK_TYPE};
use super::canvas::Canvas;
use crate::figure::drawing::{Anchor, Item, Rect};
use crate::figure::ink::{Colour, Ink};
use crate::figure::metrics::{Font, LEADING};
use crate::figure::model::ColourBar;

/// From the frame to the bar, in type sizes, as are the next two.
const GAP: f64 = 0.6;
const WIDTH: f64 = 0.7;
const TALLEST: f64 = 14.0;
/// Enough to look smooth.
const BANDS: u32 = 64;

/// From the bar to its label, past the widest tick label and a gap on each side of that.
fn ticks_width(bar: &ColourBar, em: f64) -> f64 {
    let font = Font::regular(TICK_TYPE * em);
    1.5 * TICK_GAP * em + bar.ticks.iter().map(|(_, text)| font.width(text)).fold(0.0, f64::max)
}

/// What it takes of the page's width.
pub(super) fn room(bar: &ColourBar, em: f64) -> f64 {
    (GAP + WIDTH + LEADING) * em + ticks_width(bar, em)
}

/// Draws it to the right of a frame, and gives the place of the bar itself.
pub(super) fn draw(canvas: &mut Canvas, bar: &ColourBar, beside: Rect) -> Rect {
    let em = canvas.em;
    // The labels at its ends stay within the height of the frame.
    let height = (beside.height() - em).min(TALLEST * em);
    let rect = Rect::new([beside.max[0] + GAP * em, beside.centre()[1] - height / 2.0], [WIDTH * em, height]);
    let y = |part: f64| rect.max[1] - part.clamp(0.0, 1.0) * height;
    let stops = bar.inks.map(|ink| canvas.theme.theme.colour(ink));
    let band = |index: u32| {
        // Each band reaches the top and is covered by the next, which leaves no seams.
        let foot = y(f64::from(index) / f64::from(BANDS));
        let colour = Colour::along(stops, (index as f32 + 0.5) / BANDS as f32);
        let [left, right, top] = [rect.min[0], rect.max[0], rect.min[1]];
        ([[left, foot], [right, foot], [right, top], [left, top]], colour)
    };
    let bands = (0..BANDS).map(band).collect();
    canvas.drawing.items.push(Item::Mesh(bands));

    let mut lines = vec![[rect.corners(), vec![rect.min]].concat()];
    // A short bar has room for its ends and its middle, or for its ends alone.
    let every = [1, 2].into_iter().find(|&every| every as f64 * height / 4.0 > LEADING * em).unwrap_or(4);
    for (value, text) in bar.ticks.iter().step_by(every) {
        let y = y((value - bar.ticks[0].0) / (bar.ticks[4].0 - bar.ticks[0].0));
        lines.push(vec![[rect.max[0], y], [rect.max[0] + TICK_LENGTH * em, y]]);
        canvas.text(text, [rect.max[0] + TICK_GAP * em, y], Anchor::Start, Font::regular(TICK_TYPE * em), Ink::Muted);
    }
    canvas.lines(lines, canvas.hairline(BORDER));
    let label = Font::regular(em).fit_lines(&bar.label, beside.height(), 1);
    canvas.turned_block(&label, [rect.max[0] + ticks_width(bar, em), rect.centre()[1]]);
    rect
}
