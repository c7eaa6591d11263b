//! Text with formulas, tables and figures, on pages: as a PDF, or as LaTeX to edit.

mod lines;
mod pages;
mod tex;

use std::sync::Arc;

pub(crate) use pages::pdf;
pub(crate) use tex::{beyond_latex, latex, needs_ctex};

use super::write::pdf::Graphic;
use super::{Drawing, Illustration};

/// Points. It fits both A4 and US Letter paper.
const TEXT_WIDTH: f64 = 460.0;
/// Points that a figure or a picture may take down the page.
const TALLEST: f64 = 520.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lettering {
    Plain,
    Emphasis,
    Strong,
    Code,
}

#[derive(Clone, Debug)]
pub(crate) enum Inline {
    Words(String, Lettering),
    /// TeX.
    Formula(String),
}

#[derive(Debug)]
pub(crate) enum Block {
    /// Level 1 is the title.
    Heading(usize, Vec<Inline>),
    Paragraph(Vec<Inline>),
    /// TeX, on a line of its own.
    Formula(String),
    Code(String),
    /// With the number of its first item, if it is numbered.
    List(Option<u64>, Vec<Vec<Block>>),
    Indented(Vec<Block>),
    /// Rows of cells. The first row is the head.
    Table(Vec<Vec<Vec<Inline>>>),
    /// Measured in points.
    Figure(Box<Drawing>),
    Picture(Arc<Illustration>),
    /// So many ruled lines to write on.
    Room(usize),
}

/// Those of `text` that a PDF would show as boxes, each once.
pub(crate) fn missing_characters(text: &str) -> String {
    let all: std::collections::BTreeSet<char> =
        text.chars().filter(|c| !c.is_whitespace() && !c.is_control()).collect();
    all.into_iter()
        .filter(|&c| super::metrics::glyph(c, false).is_none() && !crate::base::text::is_invisible(c))
        .take(30)
        .collect()
}

impl Block {
    /// What a figure or a picture shows, and its size in points where the text is `width` wide.
    fn graphic(&self, width: f64) -> Option<(Graphic<'_>, [f64; 2])> {
        let (graphic, size) = match self {
            // A little smaller than in notes, so that two beats share a page.
            Self::Figure(drawing) => (Graphic::Drawn(drawing), drawing.size.map(|length| 0.9 * length)),
            Self::Picture(picture) => (Graphic::Supplied(picture), picture.size.map(|pixels| 0.75 * f64::from(pixels))),
            _ => return None,
        };
        let scale = (width / size[0]).min(TALLEST / size[1]).min(1.0);
        Some((graphic, size.map(|length| (scale * length).max(0.1))))
    }
}
