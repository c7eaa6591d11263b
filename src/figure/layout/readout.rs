//! The numbers under a column. No size or place depends on a value, so that nothing moves as the values change.

use super::canvas::Canvas;
use crate::figure::drawing::Anchor;
use crate::figure::ink::Ink;
use crate::figure::metrics::{Font, LEADING};
use crate::figure::model::{Figure, Readout};
use crate::figure::points::Point;

/// In type sizes: the largest that a lone value is set in, and one of several.
const VALUE: [f64; 2] = [2.0, 1.2];
/// The same for a caption. A lone value's makes way for the verdict, which is to be read from the back of a hall.
const CAPTION: f64 = 0.9;
const VERDICT: f64 = 1.4;
const TROUBLE: f64 = 0.95;
/// Values that would be smaller than this side by side stand under one another.
const SMALLEST_VALUE: f64 = 0.9;
/// The cause of a stop stays on one line down to this part of its size.
const LEAST_SHRUNK: f64 = 0.9;
/// Between values that stand side by side.
const GAP: f64 = 0.6;
/// A verdict such as "gains energy" is about so many of its own type sizes wide.
const VERDICT_WIDTH: f64 = 7.2;

/// Where a read-out's values stand.
struct Cells {
    /// How many stand side by side.
    across: usize,
    /// Of one cell.
    size: Point,
    value: Font,
    verdict: Font,
    /// Of all the cells.
    height: f64,
}

impl Cells {
    fn new(readout: &Readout, width: f64, em: f64) -> Self {
        let count = readout.values.len().max(1);
        let widest = Font::bold(1.0).width(&readout.widest).max(1.0);
        let across = ((width / ((SMALLEST_VALUE * widest + GAP) * em)) as usize).clamp(1, count);
        let cell_width = width / across as f64;
        let room = if across > 1 { cell_width - GAP * em } else { width };
        let value = Font::bold((room / widest).min(VALUE[usize::from(count > 1)] * em));
        let verdict = Font::bold((width / VERDICT_WIDTH).clamp(CAPTION * em, VERDICT * em));
        let caption = if count > 1 { CAPTION * em } else { verdict.size };
        let size = [cell_width, 1.1 * value.size + LEADING * caption];
        Self { across, size, value, verdict, height: count.div_ceil(across) as f64 * size[1] }
    }

    /// There is always a line for trouble, so that the plots hold still when it comes.
    fn whole_height(&self, em: f64) -> f64 {
        self.height + TROUBLE * LEADING * em
    }
}

/// Of the tallest read-out.
pub(super) fn height(figure: &Figure, width: f64, em: f64) -> f64 {
    let height = |readout: &Readout| Cells::new(readout, width, em).whole_height(em);
    figure.columns.iter().filter_map(|column| column.readout.as_ref()).map(height).fold(0.0, f64::max)
}

/// `ink` is the lane's.
pub(super) fn draw(canvas: &mut Canvas, readout: &Readout, [middle, top]: Point, width: f64, ink: Ink) {
    let em = canvas.em;
    let cells = Cells::new(readout, width, em);
    let [cell_width, cell_height] = cells.size;
    let font = Font::bold(TROUBLE * em);
    // Why a lane stopped matters more than its last numbers, so a cause that needs more lines takes their place.
    if readout.has_stopped && LEAST_SHRUNK * font.width(&readout.trouble) > width + 0.4 * em {
        let trouble = font.fit(&readout.trouble, [width + 0.4 * em, cells.whole_height(em) + 0.6 * em]);
        return canvas.block(&trouble, [middle, top], Anchor::Middle, Ink::Bad);
    }
    let ink = if readout.trouble.is_empty() { ink } else { Ink::Bad };
    for (index, [value, caption]) in readout.values.iter().enumerate().filter(|(_, [value, _])| !value.is_empty()) {
        let x = middle - width / 2.0 + ((index % cells.across) as f64 + 0.5) * cell_width;
        let top = top + (index / cells.across) as f64 * cell_height;
        // Only a value that is longer than any expected gets smaller type.
        let font = cells.value.scaled((cell_width / cells.value.width(value)).min(1.0));
        canvas.text(value, [x, top + 0.55 * cells.value.size], Anchor::Middle, font, ink);
        let (words, font, ink) = match readout.verdict.as_str() {
            "" => (caption.as_str(), Font::regular(CAPTION * em), Ink::Muted),
            verdict => (verdict, cells.verdict, ink),
        };
        let words = font.fit_lines(words, cell_width + if cells.across == 1 { 0.6 } else { -0.3 } * em, 1);
        canvas.block(&words, [x, top + 1.1 * cells.value.size], Anchor::Middle, ink);
    }
    let trouble = font.fit_lines(&readout.trouble, width + 0.4 * em, 1);
    canvas.block(&trouble, [middle, top + cells.height], Anchor::Middle, Ink::Bad);
}
