//! The points of a series, with what layout needs to know about them worked out once.

use std::ops::Deref;
use std::sync::Arc;

use super::axis::Scale;

/// `[x, y]`, in data units or on the page.
pub(crate) type Point = [f64; 2];

/// Between the pieces of a curve.
pub(super) const GAP: Point = [f64::NAN; 2];

/// A list of points that is cheap to clone. Keep one between frames to avoid scanning it again.
///
/// A point that is not finite leaves a gap in the line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Points(Arc<Scanned>);

#[derive(Debug, Default)]
struct Scanned {
    points: Vec<Point>,
    extent: [Extent; 2],
    sorted: bool,
}

/// The span of some finite values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub min: f64,
    pub max: f64,
    /// Where a logarithmic axis starts.
    pub least_positive: f64,
}

impl Default for Extent {
    fn default() -> Self {
        Self { min: f64::INFINITY, max: f64::NEG_INFINITY, least_positive: f64::INFINITY }
    }
}

impl Extent {
    #[inline]
    pub(super) fn add(&mut self, value: f64) {
        if value.is_finite() {
            // Plain comparisons are faster than `f64::min`, which must look for NaN.
            self.min = if value < self.min { value } else { self.min };
            self.max = if value > self.max { value } else { self.max };
            self.least_positive = if value > 0.0 && value < self.least_positive { value } else { self.least_positive };
        }
    }

    pub(super) fn join(&mut self, other: Self) {
        for value in [other.min, other.max, other.least_positive] {
            self.add(value);
        }
    }

    /// Its least and greatest value that the scale has a place for.
    pub(super) fn ends(self, scale: Scale) -> [f64; 2] {
        [if scale == Scale::Log { self.least_positive } else { self.min }, self.max]
    }

    /// Along x and along y.
    pub(super) fn of(points: &[Point]) -> [Self; 2] {
        let [mut across, mut up] = [Self::default(); 2];
        for &[x, y] in points {
            across.add(x);
            up.add(y);
        }
        [across, up]
    }

    /// What covers all of these, along x and along y.
    pub(super) fn joined(extents: impl Iterator<Item = [Self; 2]>) -> [Self; 2] {
        let [mut across, mut up] = [Self::default(); 2];
        for [x, y] in extents {
            across.join(x);
            up.join(y);
        }
        [across, up]
    }
}

impl Points {
    pub(super) fn extent(&self) -> [Extent; 2] {
        self.0.extent
    }

    /// Whether x never decreases, as in a time series.
    pub(crate) fn sorted(&self) -> bool {
        self.0.sorted
    }
}

impl From<Vec<Point>> for Points {
    fn from(points: Vec<Point>) -> Self {
        let sorted = points.is_sorted_by(|a, b| a[0] <= b[0]);
        Self(Arc::new(Scanned { extent: Extent::of(&points), sorted, points }))
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        Vec::from_iter(points).into()
    }
}

impl Deref for Points {
    type Target = [Point];

    fn deref(&self) -> &[Point] {
        &self.0.points
    }
}

/// The part of a sorted list with x inside `range`.
pub(super) fn within(points: &[Point], range: [f64; 2]) -> std::ops::Range<usize> {
    let start = points.partition_point(|point| point[0] < range[0]);
    start..points.partition_point(|point| point[0] <= range[1]).max(start)
}

/// For points on the page, whose squares cannot overflow.
#[inline]
pub(super) fn distance(a: Point, b: Point) -> f64 {
    let [x, y] = [b[0] - a[0], b[1] - a[1]];
    (x * x + y * y).sqrt()
}
