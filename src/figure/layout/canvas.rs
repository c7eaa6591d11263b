//! The list of marks being made, with the sizes and colours to make them in.

use std::collections::HashMap;

use crate::figure::drawing::{Anchor, Drawing, Item, Stroke, Text};
use crate::figure::ink::{Colour, Ink, Paint, Palette};
use crate::figure::metrics::{Block, Font, LEADING};
use crate::figure::model::{Figure, PanelId};
use crate::figure::pattern::Marker;
use crate::figure::points::Point;
use crate::figure::style::Style;
use crate::figure::typography;

/// How a series is drawn, for the legend to show the same.
#[derive(Clone)]
pub(super) struct Key {
    pub stroke: Stroke,
    pub has_line: bool,
    /// With whether it is hollow.
    pub marker: (Marker, bool),
    /// The radius of its dots, if it has any.
    pub dots: Option<f64>,
}

pub(super) struct Canvas {
    pub drawing: Drawing,
    pub theme: Palette,
    /// The type size, which every other length follows.
    pub em: f64,
    /// The width of a curve.
    pub line: f64,
    /// By panel and place among its layers.
    pub keys: HashMap<(PanelId, usize), Key>,
}

impl Canvas {
    pub(super) fn new(figure: &Figure, size: [f64; 2], style: &Style, scale: f64) -> Self {
        let em = style.type_size * scale;
        let line = style.line_width * scale;
        let theme = Palette { theme: style.theme, chosen: figure.colours.clone() };
        Self { drawing: Drawing::new(size, style.theme, Vec::new()), theme, em, line, keys: HashMap::new() }
    }

    /// `width` is in widths of a curve.
    pub(super) fn stroke(&self, paint: impl Into<Paint>, width: f64) -> Stroke {
        Stroke::solid(self.theme.colour(paint), width * self.line)
    }

    /// The thin line of a border or a grid. `shade` is from 0 for the background to 1 for text.
    pub(super) fn hairline(&self, shade: f32) -> Stroke {
        Stroke::solid(self.theme.theme.tint(shade), 0.06 * self.em)
    }

    pub(super) fn lines(&mut self, paths: Vec<Vec<Point>>, stroke: Stroke) {
        if !paths.is_empty() {
            self.drawing.items.push(Item::Lines { paths, stroke, series: None });
        }
    }

    pub(super) fn area(&mut self, mut rings: Vec<Vec<Point>>, colour: Colour) {
        rings.retain(|ring| ring.len() > 2);
        if !rings.is_empty() {
            self.drawing.items.push(Item::Area { rings, colour });
        }
    }

    /// A rim of background sets them off from what lies beneath.
    pub(super) fn markers(&mut self, centres: Vec<Point>, key: &Key, radius: f64, rim: bool) {
        let ((marker, is_hollow), colour) = (key.marker, key.stroke.colour);
        let background = self.theme.colour(Ink::Background);
        let (fill, edge) = match is_hollow {
            _ if marker == Marker::Cross => (colour, Some(Stroke::solid(colour, (0.4 * radius).min(self.line)))),
            true => (background, Some(Stroke::solid(colour, 0.45 * radius))),
            false => (colour, rim.then(|| Stroke::solid(background, 0.25 * radius))),
        };
        if !centres.is_empty() {
            self.drawing.items.push(Item::Markers { centres, marker, radius, fill, edge });
        }
    }

    /// One line, with the middle of its digits at the height of `at`.
    pub(super) fn text(&mut self, text: &str, [x, y]: Point, anchor: Anchor, font: Font, ink: Ink) {
        let at = [x, y + 0.35 * font.size];
        let colour = self.theme.colour(ink);
        if !text.is_empty() {
            let line = typography::set(text, font.bold);
            let text = Text { text: text.to_owned(), at, anchor, font, colour, turned: false, line };
            self.drawing.items.push(Item::Text(text));
        }
    }

    /// Lines that hang from `at`.
    pub(super) fn block(&mut self, block: &Block, [x, top]: Point, anchor: Anchor, ink: Ink) {
        for (index, line) in block.lines.iter().enumerate() {
            self.text(line, [x, top + (index as f64 + 0.47) * LEADING * block.font.size], anchor, block.font, ink);
        }
    }

    /// Lines that read upwards, to the right of `at` and centred on its height.
    pub(super) fn turned_block(&mut self, block: &Block, [left, y]: Point) {
        let font = block.font;
        let colour = self.theme.colour(Ink::Text);
        for (index, text) in block.lines.iter().cloned().enumerate() {
            let at = [left + (index as f64 * LEADING + 0.9) * font.size, y];
            let line = typography::set(&text, font.bold);
            let text = Text { text, at, anchor: Anchor::Middle, font, colour, turned: true, line };
            self.drawing.items.push(Item::Text(text));
        }
    }
}
