//! A figure that has been laid out: a flat list of marks, which the window and the writers paint.
//!
//! Coordinates run right and down from the page's top left corner. All are finite and already
//! clipped to their frames.

use std::ops::Range;

use super::axis::Mapping;
use super::ink::{Colour, Ink, Theme};
use super::math::{MathShape, Typeset};
use super::metrics::{self, Font};
use super::model::{LegendPlace, PanelId};
use super::pattern::Marker;
use super::points::Point;
use super::ticks::Ticks;

/// Everything on a page, back to front.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    pub size: [f64; 2],
    pub background: Colour,
    pub items: Vec<Item>,
    pub panels: Vec<Frame>,
    pub legend: Vec<LegendEntry>,
    /// The whole legend, with the number of its columns, and the place that it has been given.
    pub(super) legend_box: Option<(Rect, usize, LegendPlace)>,
    pub pointers: Vec<PlacedPointer>,
}

#[derive(Clone, Debug)]
pub(crate) struct LegendEntry {
    pub rect: Rect,
    /// What it stands for: a panel, and a place among the layers there.
    pub panel: PanelId,
    pub layer: usize,
    pub text: String,
    /// If its sample has a piece of several curves: what can stand for them where only one is possible.
    pub(super) plain: Option<PlainSample>,
}

#[derive(Clone, Debug)]
pub(super) struct PlainSample {
    pub stroke: Stroke,
    pub has_line: bool,
    /// The radius of its dots, if it has any.
    pub dots: Option<f64>,
}

/// Where a note with a pointer ended up.
#[derive(Clone, Debug)]
pub(crate) struct PlacedPointer {
    pub panel: PanelId,
    /// Its place among the layers there.
    pub layer: usize,
    /// Of its text.
    pub rect: Rect,
    /// What it points at.
    pub target: Point,
    /// The type size, which its offset is measured in.
    pub em: f64,
    pub(super) items: Range<usize>,
}

impl PlacedPointer {
    /// Which of the user's notes it is. `figure` is the one that was laid out.
    pub(crate) fn number(&self, figure: &super::Figure) -> Option<usize> {
        let layer = figure.panel(self.panel)?.layers.get(self.layer)?;
        if let super::Layer::Pointer(pointer) = layer { Some(pointer.number) } else { None }
    }
}

impl Drawing {
    /// Marks on the theme's background, with no plot among them yet.
    pub(super) fn new(size: [f64; 2], theme: Theme, items: Vec<Item>) -> Self {
        let background = theme.colour(Ink::Background);
        Self { size, background, items, panels: Vec::new(), legend: Vec::new(), legend_box: None, pointers: Vec::new() }
    }

    /// With each frame widened to take in its strip, for a plotting package that draws only inside its axes.
    pub(super) fn with_strips_inside(mut self) -> Self {
        for frame in self.panels.iter_mut().filter(|frame| frame.strip > 0.0) {
            frame.rect.max[0] += frame.strip;
            let ends = [frame.rect.min[0], frame.rect.max[0]];
            frame.x = Mapping::new(frame.x.scale, ends.map(|end| frame.x.value(end)), ends);
            frame.content.end = frame.beside.end;
        }
        self
    }

    /// The characters that no font draws, each once.
    pub(crate) fn missing_characters(&self) -> Vec<char> {
        let mut missing = std::collections::BTreeSet::new();
        for item in &self.items {
            let Item::Text(Text { text, font, line, .. }) = item else { continue };
            let Some(line) = line else {
                missing.extend(text.chars().filter(|&character| metrics::glyph(character, font.bold).is_none()));
                continue;
            };
            for mark in &line.marks {
                if let MathShape::Text { face, text, .. } = &mark.shape {
                    missing.extend(text.chars().filter(|&character| !face.has(character)));
                }
            }
        }
        missing
            .into_iter()
            .filter(|character| !character.is_whitespace() && !crate::base::text::is_invisible(*character))
            .collect()
    }
}

/// Where a panel ended up.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub id: PanelId,
    pub rect: Rect,
    pub x: Mapping,
    pub y: Mapping,
    /// Along x and y, with empty labels where none are drawn beside the frame.
    pub(super) ticks: [Ticks; 2],
    pub(super) tick_size: f64,
    /// Whether the label of its x axis stands under it, or under its row of lanes.
    pub(super) has_x_label: bool,
    /// How far a tick label may pass its sides.
    pub(super) overhang: f64,
    /// The width of the strip on its right in which a mass hangs, or which is kept clear under one.
    pub strip: f64,
    /// The items of that mass, which follow those inside the frame.
    pub beside: Range<usize>,
    /// The items inside the frame. They follow those of its border, grid, ticks and tick labels.
    pub content: Range<usize>,
    /// The first of those that is a label, or is behind one.
    pub labels_from: usize,
    /// The items of each of the panel's layers that draws any, by its place among them.
    pub(super) layers: Vec<(usize, Range<usize>)>,
    /// Where its panel's colour bar is, if that is drawn beside this frame.
    pub(super) colour_bar: Option<Rect>,
}

impl Frame {
    #[inline]
    pub(crate) fn page(&self, [x, y]: Point) -> Point {
        [self.x.page(x), self.y.page(y)]
    }

    /// The items of its panel's arrows.
    pub(crate) fn arrows(&self, panel: &super::Panel) -> Vec<usize> {
        let is_an_arrow = |layer: usize| matches!(panel.layers.get(layer), Some(super::Layer::Arrow(_)));
        self.layers.iter().filter(|(layer, _)| is_an_arrow(*layer)).flat_map(|(_, items)| items.clone()).collect()
    }

    pub(crate) fn data(&self, [x, y]: Point) -> Point {
        [self.x.value(x), self.y.value(y)]
    }
}

/// One mark, or many that look alike.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    /// Open paths with round joins. `series` is the label of the series they come from, if any.
    Lines {
        paths: Vec<Vec<Point>>,
        stroke: Stroke,
        series: Option<String>,
    },
    /// Closed loops, filled by the even-odd rule.
    Area {
        rings: Vec<Vec<Point>>,
        colour: Colour,
    },
    Markers {
        centres: Vec<Point>,
        marker: Marker,
        radius: f64,
        fill: Colour,
        edge: Option<Stroke>,
    },
    /// Opaque quadrilaterals in order. A triangle repeats its last corner.
    Mesh(Vec<([Point; 4], Colour)>),
    Text(Text),
}

/// How a line is drawn. Solid lines have round ends.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub colour: Colour,
    pub width: f64,
    /// Lengths on and off; empty if solid.
    pub dash: Vec<f64>,
}

impl Stroke {
    pub(super) fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dash: Vec::new() }
    }

    /// `pattern` is in line widths.
    pub(super) fn dashed(self, pattern: &[f64]) -> Self {
        Self { dash: pattern.iter().map(|length| length * self.width).collect(), ..self }
    }
}

/// Which part of a text stands at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

impl Anchor {
    /// How much of the text's width comes before its position.
    pub(crate) fn fraction(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

/// One line of text, with no control characters.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub text: String,
    /// A point on the baseline.
    pub at: Point,
    pub anchor: Anchor,
    pub font: Font,
    pub colour: Colour,
    /// It reads upwards.
    pub turned: bool,
    /// How it is drawn, unless the bundled sans serif draws it as it is.
    pub line: Option<std::sync::Arc<Typeset>>,
}

impl Text {
    /// From the top of its ascenders to the foot of its descenders.
    pub(super) fn bounds(&self) -> Rect {
        let [x, y] = self.at;
        let width = self.font.width(&self.text);
        let before = width * self.anchor.fraction();
        let above = 0.76 * self.font.size;
        let below = 0.22 * self.font.size;
        match self.turned {
            false => Rect::new([x - before, y - above], [width, above + below]),
            true => Rect::new([x - above, y + before - width], [above + below, width]),
        }
    }
}

/// An upright rectangle on the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub(super) fn new(min: Point, size: [f64; 2]) -> Self {
        Self { min, max: [min[0] + size[0], min[1] + size[1]] }
    }

    pub(crate) fn width(&self) -> f64 {
        self.max[0] - self.min[0]
    }

    pub(crate) fn height(&self) -> f64 {
        self.max[1] - self.min[1]
    }

    pub(crate) fn centre(&self) -> Point {
        [0, 1].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    pub(crate) fn grown(&self, by: f64) -> Self {
        Self { min: self.min.map(|at| at - by), max: self.max.map(|at| at + by) }
    }

    /// False for NaN.
    #[inline]
    pub(crate) fn contains(&self, [x, y]: Point) -> bool {
        x >= self.min[0] && x <= self.max[0] && y >= self.min[1] && y <= self.max[1]
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }

    pub(super) fn corners(&self) -> Vec<Point> {
        vec![self.min, [self.max[0], self.min[1]], self.max, [self.min[0], self.max[1]]]
    }
}
