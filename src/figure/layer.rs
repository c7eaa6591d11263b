//! What can be drawn in a panel. Positions are in data units.
//!
//! Series, shapes, arrows, regions and meshes count towards an automatic range; the rest do not.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::ink::{Ink, Paint};
use super::points::{Point, Points};
use super::region::Region;

/// One thing in a panel. `Panel::with` takes any of the types inside as well.
#[derive(Clone, Debug)]
pub(crate) enum Layer {
    Series(Series),
    Shape(Shape),
    Arrow(Arrow),
    Label(Label),
    Pointer(Pointer),
    Guide(Guide),
    Region(Region),
    Mesh(Arc<Mesh>),
    /// A dot on each curve at this x, and a vertical line there if the curves go on past it.
    Cursor(f64),
    /// Wrapped words inside the frame, without which it would mislead, such as "diverged at step 1019".
    Note(String, Ink),
}

impl Layer {
    pub(super) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Series(Series { label, tag, .. }) => vec![label, tag],
            Self::Arrow(Arrow { label, .. })
            | Self::Guide(Guide { label, .. })
            | Self::Region(Region { label, .. })
            | Self::Label(Label { text: label, .. })
            | Self::Pointer(Pointer { text: label, .. })
            | Self::Note(label, _) => vec![label],
            Self::Shape(_) | Self::Mesh(_) | Self::Cursor(_) => Vec::new(),
        }
    }
}

macro_rules! layers {
    ($($kind:ident),+) => {$(
        impl From<$kind> for Layer {
            fn from(layer: $kind) -> Self {
                Self::$kind(layer.into())
            }
        }
    )+};
}
layers!(Series, Shape, Arrow, Label, Pointer, Guide, Region, Mesh);

/// What a series is, which decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A result. Where several share a panel, each has a dash and a marker of its own.
    Measured,
    /// The truth: thick, underneath the rest.
    Reference,
    /// A prediction: thin and dashed.
    Theory,
    /// A result of a run that is kept for comparison: thin, with no dots.
    Ghost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weight {
    /// It is one of many, and so is thin and has no marks.
    Light,
    Usual,
    /// A reference that is wide enough to show round the dots that lie on it.
    Heavy,
}

/// How a series stands in the legend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    /// Under its label.
    Own,
    /// Samples stand for it.
    None,
    /// It has no points, and shows the colour or the dash that some curves share. It holds what a view calls those.
    Sample(String),
}

/// How much of a series is drawn. All of it sets the range, so axes stay still as it grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shown {
    All,
    /// This many points.
    First(usize),
    /// Points up to this x.
    UpTo(f64),
}

/// Which points of a series can have a dot. Beside a line they all have one while they fit, and otherwise none has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Dots {
    /// They are no steps, or not all of them.
    None,
    Every,
    /// The places of an adaptive lane's steps. The points between only carry its line.
    At(Arc<[usize]>),
    /// They are no steps, and are drawn as crosses.
    Crosses,
    /// They mark places on other curves.
    Rings,
}

/// A curve, or a set of dots. It is thinned, clipped and listed in the legend and in CSV.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub points: Points,
    pub paint: Paint,
    pub role: Role,
    /// Its name in the legend and in CSV.
    pub label: String,
    pub line: bool,
    /// Which of its panel's several quantities it shows. It is written at the curve.
    pub tag: String,
    /// Its colour is that of its quantity, and not that of its lane.
    pub is_a_quantity: bool,
    pub dots: Dots,
    pub shown: Shown,
    /// It may leave the frame: it counts towards an automatic range only if nothing else does.
    pub runaway: bool,
    /// A large dot on the last point shown: the cursor, for a curve that is not against time.
    pub head: bool,
    /// A few arrowheads show which way it runs.
    pub directed: bool,
    /// The user has switched it off. It has no points, and is faint in the legend.
    pub hidden: bool,
    pub listing: Listing,
    /// Which dash it has, where that means something. Otherwise the layout chooses.
    pub dash: Option<usize>,
    pub weight: Weight,
    /// The value that it should have. What lies between the two is shaded.
    pub baseline: Option<f64>,
}

impl Series {
    /// A measured curve.
    pub(crate) fn line(points: impl Into<Points>, paint: impl Into<Paint>) -> Self {
        Self {
            points: points.into(),
            paint: paint.into(),
            role: Role::Measured,
            label: String::new(),
            line: true,
            tag: String::new(),
            is_a_quantity: false,
            dots: Dots::None,
            shown: Shown::All,
            runaway: false,
            head: false,
            directed: false,
            hidden: false,
            listing: Listing::Own,
            dash: None,
            weight: Weight::Usual,
            baseline: None,
        }
    }

    /// Dots with no line.
    pub(crate) fn scatter(points: impl Into<Points>, paint: impl Into<Paint>) -> Self {
        Self { line: false, dots: Dots::Every, ..Self::line(points, paint) }
    }

    /// Points that are no steps.
    pub(crate) fn crosses(points: impl Into<Points>, paint: impl Into<Paint>) -> Self {
        Self::scatter(points, paint).dots(Dots::Crosses)
    }

    /// The thick grey curve.
    pub(crate) fn reference(points: impl Into<Points>) -> Self {
        Self { role: Role::Reference, ..Self::line(points, Ink::Reference) }
    }

    pub(crate) fn theory(points: impl Into<Points>, paint: impl Into<Paint>) -> Self {
        Self { role: Role::Theory, ..Self::line(points, paint) }
    }

    pub(crate) fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub(crate) fn dots(self, dots: Dots) -> Self {
        Self { dots, ..self }
    }

    pub(crate) fn shown(self, shown: Shown) -> Self {
        Self { shown, ..self }
    }

    pub(crate) fn runaway(self, runaway: bool) -> Self {
        Self { runaway, ..self }
    }

    pub(crate) fn head(self) -> Self {
        Self { head: true, ..self }
    }

    pub(super) fn is_light(&self) -> bool {
        self.weight == Weight::Light
    }

    /// Whether a method has computed it, in the live run or a kept one.
    pub(crate) fn is_computed(&self) -> bool {
        matches!(self.role, Role::Measured | Role::Ghost)
    }

    /// Whether it is the computed curve of a lane or of one of its quantities.
    pub(crate) fn is_a_result(&self) -> bool {
        self.role == Role::Measured && self.dots != Dots::Crosses && self.paint.ink.hue().is_some()
    }

    /// Those of its points in this range of places that can have a dot. With no dots, all of them.
    pub(super) fn steps(&self, places: Range<usize>) -> Cow<'_, [Point]> {
        let Dots::At(own) = &self.dots else { return self.points[places].into() };
        let [from, to] = [places.start, places.end].map(|end| own.partition_point(|&place| place < end));
        own[from..to].iter().map(|&place| self.points[place]).collect()
    }

    /// The last of its steps among so many points.
    pub(super) fn last_step(&self, count: usize) -> Option<Point> {
        let place = match &self.dots {
            Dots::At(own) => *own[..own.partition_point(|&place| place < count)].last()?,
            _ => count.checked_sub(1)?,
        };
        self.points.get(place).copied()
    }

    /// The points that are drawn.
    pub(crate) fn shown_points(&self) -> &[Point] {
        let count = match self.shown {
            Shown::All => self.points.len(),
            Shown::First(count) => count.min(self.points.len()),
            Shown::UpTo(x) if self.points.sorted() => self.points.partition_point(|point| point[0] <= x),
            Shown::UpTo(x) => self.points.iter().position(|point| point[0] > x).unwrap_or(self.points.len()),
        };
        &self.points[..count]
    }
}

/// A distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Length {
    /// In the units of the x axis.
    Data(f64),
    /// In multiples of the type size.
    Em(f64),
}

/// The geometry of a [`Shape`].
#[derive(Clone, Debug)]
pub(crate) enum Outline {
    /// Open. A point that is not finite leaves a gap.
    Path(Vec<Point>),
    /// Closed; it need not be convex.
    Polygon(Vec<Point>),
    Circle(Point, Length),
}

/// A piece of a scene: a spring, wall, trail or mass.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub outline: Outline,
    pub fill: Option<Paint>,
    pub stroke: Option<Paint>,
    /// Of the stroke, in multiples of a curve's width.
    pub width: f32,
    pub dashed: bool,
    /// It does not count towards an automatic range.
    pub runaway: bool,
}

impl Shape {
    fn filled(outline: Outline, paint: Paint) -> Self {
        Self { outline, fill: Some(paint), stroke: None, width: 1.0, dashed: false, runaway: false }
    }

    pub(crate) fn path(points: Vec<Point>, paint: impl Into<Paint>) -> Self {
        Self::filled(Outline::Path(points), paint.into()).hollow()
    }

    /// Filled, unless made [`Self::hollow`].
    pub(crate) fn polygon(points: Vec<Point>, paint: impl Into<Paint>) -> Self {
        Self::filled(Outline::Polygon(points), paint.into())
    }

    /// Filled, unless made [`Self::hollow`].
    pub(crate) fn circle(centre: Point, radius: Length, paint: impl Into<Paint>) -> Self {
        Self::filled(Outline::Circle(centre, radius), paint.into())
    }

    /// Turns the fill into an outline.
    pub(crate) fn hollow(self) -> Self {
        Self { stroke: self.fill.or(self.stroke), fill: None, ..self }
    }

    pub(crate) fn outlined(self, paint: impl Into<Paint>) -> Self {
        Self { stroke: Some(paint.into()), ..self }
    }

    pub(crate) fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub(crate) fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    pub(crate) fn runaway(self, runaway: bool) -> Self {
        Self { runaway, ..self }
    }
}

/// An arrow, with a label near its head.
#[derive(Clone, Debug)]
pub(crate) struct Arrow {
    pub from: Point,
    pub to: Point,
    pub paint: Paint,
    pub label: String,
    /// Of its line, in multiples of a curve's width. Its head grows with that.
    pub width: f64,
}

impl Arrow {
    /// `label` may be empty.
    pub(crate) fn new(from: Point, to: Point, paint: impl Into<Paint>, label: impl Into<String>) -> Self {
        Self { from, to, paint: paint.into(), label: label.into(), width: 1.0 }
    }

    pub(crate) fn width(self, width: f64) -> Self {
        Self { width, ..self }
    }
}

/// Words beside a point, moved to stay inside the frame and off other labels.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub at: Point,
    pub text: String,
    pub ink: Ink,
}

impl Label {
    pub(crate) fn new(at: Point, text: impl Into<String>, ink: Ink) -> Self {
        Self { at, text: text.into(), ink }
    }
}

/// A note with an arrow to a point.
#[derive(Clone, Debug)]
pub(crate) struct Pointer {
    pub at: Point,
    pub text: String,
    /// From the point to the middle of the text, rightwards and upwards in type sizes. Without it, a clear place is found.
    pub offset: Option<[f64; 2]>,
    /// Which of the user's notes it is.
    pub number: usize,
}

/// A thin dashed line across the frame.
#[derive(Clone, Debug)]
pub(crate) struct Guide {
    pub vertical: bool,
    pub value: f64,
    pub label: String,
    pub ink: Ink,
    /// What the user can name it by. One that has a key is named in the legend, and not at its line.
    pub key: Option<&'static str>,
}

impl Guide {
    /// `label` may be empty.
    pub(crate) fn horizontal(y: f64, label: impl Into<String>) -> Self {
        Self { vertical: false, value: y, label: label.into(), ink: Ink::Muted, key: None }
    }

    pub(crate) fn vertical(x: f64, label: impl Into<String>) -> Self {
        Self { vertical: true, ..Self::horizontal(x, label) }
    }

    pub(crate) fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }
}

/// Flat-coloured faces and thin coloured edges between shared vertices, as for cloth.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Point>,
    /// Painted in order, so the farthest comes first.
    pub faces: Vec<Face>,
}

/// A quadrilateral, triangle or line of a [`Mesh`]. One with a vertex that is not finite is skipped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub corners: [u32; 4],
    pub rgb: [u8; 3],
}

impl Face {
    /// The corners go round the face.
    pub(crate) fn quad(corners: [u32; 4], rgb: [u8; 3]) -> Self {
        Self { corners, rgb }
    }

    pub(crate) fn line([a, b]: [u32; 2], rgb: [u8; 3]) -> Self {
        Self::quad([a, b, b, b], rgb)
    }
}
