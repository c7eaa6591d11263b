//! The part of a plane where a sampled field is low, outlined by marching squares.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ink::{Ink, Paint};
use super::points::{Point, distance};

/// Samples of a function on an even grid that includes the ends of both ranges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScalarField<'a> {
    pub x: [f64; 2],
    pub y: [f64; 2],
    /// Samples along x.
    pub columns: usize,
    /// Row by row, starting at `x[0]`, `y[0]`. NaN counts as high.
    pub values: &'a [f64],
}

/// A shaded area with an outline. It is cheap to clone, so keep it between frames.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    /// Closed loops, filled by the even-odd rule.
    pub(super) rings: Arc<Vec<Vec<Point>>>,
    /// The ranges of the field, whose edges are not part of the outline.
    pub(super) domain: [[f64; 2]; 2],
    pub fill: Paint,
    pub outline: Option<Ink>,
    /// Its name in the legend.
    pub label: String,
}

impl Region {
    /// Where the field is at most `threshold`.
    pub(crate) fn below(field: ScalarField<'_>, threshold: f64, ink: Ink) -> Self {
        Self {
            rings: Arc::new(rings(field, threshold)),
            domain: [field.x, field.y],
            fill: ink.faded(0.2),
            outline: Some(ink),
            label: String::new(),
        }
    }

    /// For a field whose grid is not even: `place` takes a point of the even grid to where it belongs.
    pub(crate) fn moved(self, place: impl Fn(Point) -> Point) -> Self {
        let rings = self.rings.iter().map(|ring| ring.iter().copied().map(&place).collect()).collect();
        let [low, high] = [0, 1].map(|end| place(self.domain.map(|range| range[end])));
        Self { rings: Arc::new(rings), domain: [0, 1].map(|axis| [low[axis], high[axis]]), ..self }
    }

    pub(crate) fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }
}

/// A sample's column and row. One step beyond the grid is high, which closes every loop.
type Node = [isize; 2];

impl ScalarField<'_> {
    /// Its samples along x and along y.
    fn counts(&self) -> [isize; 2] {
        [self.columns, self.values.len().checked_div(self.columns).unwrap_or(0)].map(|count| count as isize)
    }

    fn value(&self, [i, j]: Node) -> Option<f64> {
        let [columns, rows] = self.counts();
        ((0..columns).contains(&i) && (0..rows).contains(&j)).then(|| self.values[(j * columns + i) as usize])
    }

    /// The point at this place among the samples.
    fn point(&self, at: Point) -> Point {
        [0, 1].map(|axis| {
            let ([start, end], fraction) = ([self.x, self.y][axis], at[axis] / (self.counts()[axis] - 1) as f64);
            start * (1.0 - fraction) + end * fraction
        })
    }

    /// The loops round what is at most `threshold`, each as the low and the high sample of its crossings.
    fn loops(&self, threshold: f64) -> Vec<Vec<(Node, Node)>> {
        let [columns, rows] = self.counts();
        if columns < 2 || rows < 2 {
            return Vec::new();
        }
        let low = |node| self.value(node).is_some_and(|value| value <= threshold);

        // Each crossing, named by its low and high sample, leads to the next one round the loop.
        let mut next: BTreeMap<(Node, Node), (Node, Node)> = BTreeMap::new();
        for j in -1..rows {
            let mut left = [false; 2];
            for i in -1..columns {
                let corners = [[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]];
                let lows = [left[0], low(corners[1]), low(corners[2]), left[1]];
                left = [lows[1], lows[2]];
                for side in (0..4).filter(|side| lows[*side] && !lows[(side + 1) % 4]) {
                    let back_in = (2..5).map(|turn| (side + turn) % 4).find(|corner| lows[*corner]).unwrap_or(side);
                    next.insert(
                        (corners[side], corners[(side + 1) % 4]),
                        (corners[back_in], corners[(back_in + 3) % 4]),
                    );
                }
            }
        }

        let mut loops = Vec::new();
        while let Some((start, mut edge)) = next.pop_first() {
            let mut crossings = vec![start];
            while let Some(after) = next.remove(&edge) {
                crossings.push(edge);
                edge = after;
            }
            loops.push(crossings);
        }
        loops
    }

    /// The pairs of samples that the contour at `threshold` passes between, the low one first, in its order. `None` is a gap.
    pub(crate) fn crossings(&self, threshold: f64) -> Vec<Option<[Point; 2]>> {
        let ends = |&(inner, outer): &(Node, Node)| {
            self.value(outer).map(|_| [inner, outer].map(|node| self.point(node.map(|index| index as f64))))
        };
        let closed = |crossings: &Vec<(Node, Node)>| {
            crossings.iter().chain(crossings.first()).map(ends).chain([None]).collect::<Vec<_>>()
        };
        let mut all: Vec<Option<[Point; 2]>> = self.loops(threshold).iter().flat_map(closed).collect();
        all.dedup();
        all
    }
}

fn rings(field: ScalarField<'_>, threshold: f64) -> Vec<Vec<Point>> {
    let crossing = |(inner, outer): (Node, Node)| {
        let fraction = match (field.value(inner), field.value(outer)) {
            (Some(a), Some(b)) => Some((threshold - a) / (b - a)).filter(|f| f.is_finite()).unwrap_or(0.5),
            _ => 0.0,
        };
        [0, 1].map(|axis| inner[axis] as f64 + fraction * (outer[axis] - inner[axis]) as f64)
    };
    let ring = |crossings: Vec<(Node, Node)>| {
        let ring: Vec<Point> = crossings.into_iter().map(crossing).collect();
        let smooth = simplified(&smoothed(&ring, field.counts().map(|count| (count - 1) as f64)));
        smooth.into_iter().map(|at| field.point(at)).collect()
    };
    field.loops(threshold).into_iter().map(ring).collect()
}

/// Evens out the stairs that a field with a jump or a kink leaves. The grid's own edge stays put.
fn smoothed(ring: &[Point], last: [f64; 2]) -> Vec<Point> {
    let count = ring.len();
    let at = |index: usize| ring[index % count];
    let mean = |index: usize, axis: usize| {
        [1.0, 2.0, 3.0, 2.0, 1.0].iter().zip(index + count - 2..).map(|(w, i)| w * at(i)[axis]).sum::<f64>() / 9.0
    };
    let on_edge = |point: Point| (0..2).any(|axis| point[axis] == 0.0 || point[axis] == last[axis]);
    let fixed = |index: usize| count < 12 || (index + count - 1..index + count + 2).any(|i| on_edge(at(i)));
    (0..count).map(|index| if fixed(index) { at(index) } else { [mean(index, 0), mean(index, 1)] }).collect()
}

/// Douglas and Peucker's simplification, to a small part of a cell.
fn simplified(ring: &[Point]) -> Vec<Point> {
    const TOLERANCE: f64 = 0.06;
    let mut kept = Vec::new();
    let mut spans = vec![(ring.len() / 2, ring.len()), (0, ring.len() / 2)];
    while let Some((start, end)) = spans.pop() {
        let a = ring[start];
        let b = ring[end % ring.len()];
        let [dx, dy] = [b[0] - a[0], b[1] - a[1]];
        let off = |index: usize| {
            let [x, y] = [ring[index][0] - a[0], ring[index][1] - a[1]];
            let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
            distance([x, y], [dx * along, dy * along])
        };
        match (start + 1..end).max_by(|i, j| off(*i).total_cmp(&off(*j))) {
            Some(worst) if off(worst) > TOLERANCE => spans.extend([(worst, end), (start, worst)]),
            _ => kept.push(ring[start]),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn areas(function: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let at = |index: usize| index as f64 / 16.0 - 2.0;
        let values: Vec<f64> = (0..65 * 65).map(|index| function(at(index % 65), at(index / 65))).collect();
        let field = ScalarField { x: [-2.0, 2.0], y: [-2.0, 2.0], columns: 65, values: &values };
        let area = |ring: &Vec<Point>| {
            ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
        };
        rings(field, 0.0).iter().map(area).collect()
    }

    #[test]
    fn an_annulus_has_two_loops_and_the_right_area() {
        let loops = areas(|x, y| (x.hypot(y) - 1.25).abs() - 0.5);
        assert_eq!(loops.len(), 2);
        let exact = std::f64::consts::PI * (1.75f64.powi(2) - 0.75f64.powi(2));
        assert!((loops.iter().sum::<f64>().abs() / exact - 1.0).abs() < 0.01, "{loops:?}");
    }

    #[test]
    fn a_region_closes_along_the_edge_of_the_field() {
        assert_eq!(areas(|_, _| -1.0)[0].abs(), 16.0);
        assert!((areas(|x, _| x - 0.51)[0].abs() - 4.0 * 2.51).abs() < 0.02);
        assert!(areas(|_, _| f64::NAN).is_empty());
    }
}
