//! The card of numbers under a column.

use super::canvas::Canvas;
use crate::figure::drawing::{Anchor, Rect};
use crate::figure::ink::Ink;
use crate::figure::metrics::{Block, Font, LEADING};
use crate::figure::model::{Figure, Readout};
use crate::figure::points::Point;

/// The sizes of a read-out's values, of their captions and of its trouble, in type sizes.
const VALUE: f64 = 1.2;
const CAPTION: f64 = 0.8;
const TROUBLE: f64 = 0.95;
/// The cause of a stop stays on one line down to this part of its size, which is about the size of a caption.
const LEAST_SHRUNK: f64 = 0.8;
const PADDING: f64 = 0.15;
const ROW_GAP: f64 = 0.3;
/// A value such as `−0.27 %` needs about this width, in type sizes. With less, the values take two rows.
const NARROWEST_CELL: f64 = 4.3;

/// Where a read-out's values stand. It does not depend on them, so that the plots hold still as they change.
struct Cells {
    /// How many stand side by side.
    across: usize,
    /// Of one cell, with the gap under it.
    size: Point,
    captions: Vec<Block>,
}

impl Cells {
    fn new(readout: &Readout, width: f64, em: f64) -> Self {
        let count = readout.values.len().max(1);
        let across = if width / count as f64 >= NARROWEST_CELL * em { count } else { count.div_ceil(2) };
        let cell_width = width / across as f64;
        let set = |[_, caption]: &[String; 2]| Font::regular(CAPTION * em).fit_lines(caption, cell_width - 0.4 * em, 3);
        let captions: Vec<Block> = readout.values.iter().map(set).collect();
        let cell_height = (VALUE * LEADING + ROW_GAP) * em + captions.iter().map(Block::height).fold(0.0, f64::max);
        Self { across, size: [cell_width, cell_height], captions }
    }

    fn card_height(&self, em: f64) -> f64 {
        self.captions.len().max(1).div_ceil(self.across) as f64 * self.size[1] + (2.0 * PADDING - ROW_GAP) * em
    }

    /// There is always a line for trouble, so that the plots hold still when it comes.
    fn height(&self, em: f64) -> f64 {
        self.card_height(em) + TROUBLE * LEADING * em
    }
}

/// Of the tallest read-out.
pub(super) fn height(figure: &Figure, width: f64, em: f64) -> f64 {
    let height = |readout: &Readout| Cells::new(readout, width, em).height(em);
    figure.columns.iter().filter_map(|column| column.readout.as_ref()).map(height).fold(0.0, f64::max)
}

pub(super) fn draw(canvas: &mut Canvas, readout: &Readout, [middle, top]: Point, width: f64) {
    let em = canvas.em;
    let cells = Cells::new(readout, width, em);
    let [cell_width, cell_height] = cells.size;
    let left = middle - width / 2.0;
    let card = Rect::new([left, top], [width, cells.card_height(em)]);
    canvas.area(vec![card.corners()], canvas.theme.theme.tint(0.04));
    let font = Font::bold(TROUBLE * em);
    let line = font.fit_lines(&readout.trouble, width + 0.4 * em, 1);
    // Why a lane stopped matters more than its last numbers, so a cause that needs more lines takes their place.
    if readout.has_stopped && line.font.size < LEAST_SHRUNK * font.size {
        let trouble = font.fit(&readout.trouble, [width - 0.4 * em, cells.height(em)]);
        let margin = (cells.card_height(em) - trouble.height()).max(0.0) / 2.0;
        return canvas.block(&trouble, [middle, top + margin], Anchor::Middle, Ink::Bad);
    }
    let ink = if readout.trouble.is_empty() { Ink::Text } else { Ink::Bad };
    for (index, ([value, _], caption)) in readout.values.iter().zip(&cells.captions).enumerate() {
        let x = left + ((index % cells.across) as f64 + 0.5) * cell_width;
        let foot = top + (index / cells.across) as f64 * cell_height + (PADDING + VALUE * LEADING) * em;
        let font = Font::bold(VALUE * em);
        let font = font.scaled(((cell_width - 0.3 * em) / font.width(value)).min(1.0));
        canvas.text(value, [x, foot - 0.55 * LEADING * font.size], Anchor::Middle, font, ink);
        canvas.block(caption, [x, foot], Anchor::Middle, Ink::Muted);
    }
    canvas.block(&line, [middle, top + cells.card_height(em)], Anchor::Middle, Ink::Bad);
}
