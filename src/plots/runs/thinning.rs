//! Fewer points for a curve, so that very many runs fit in memory.

use glam::DVec2;

use crate::figure::{Dots, Point, Series};
use crate::numerics::{bounding_box, extreme_rows};

/// A line through the points that are kept may be off by this part of the curve's size, which is about two pixels.
/// Otherwise the points are drawn with no line.
const MOST_DEVIATION: f64 = 1.0 / 200.0;

/// The places of the first and the last point, and of the lowest and the highest in each of equal stretches between.
fn extremes(points: &[Point], window: Option<[f64; 2]>, most: usize) -> Vec<usize> {
    let [from, to] =
        window.map_or([0, points.len()], |ends| ends.map(|t| points.partition_point(|point| point[0] < t)));
    let (from, to) = (from.saturating_sub(1), (to + 1).min(points.len()));
    let length = (to - from).div_ceil(most / 2).max(1);
    let of_a_stretch = |(index, stretch): (usize, &[Point])| {
        extreme_rows([stretch.iter().map(|point| point[1])]).into_iter().map(move |row| from + index * length + row)
    };
    points[from..to].chunks(length).enumerate().flat_map(of_a_stretch).chain([from, to - 1]).collect()
}

/// The places of the points that matter most to the shape of a path, as Ramer, Douglas and Peucker rank them, and
/// whether a line through those stays near it.
fn corners(points: &[Point], most: usize) -> (Vec<usize>, bool) {
    let finite = points.iter().map(|&point| DVec2::from(point)).filter(|point| point.is_finite());
    let size = bounding_box(finite).map_or(DVec2::ONE, |[low, high]| (high - low).max(DVec2::splat(f64::MIN_POSITIVE)));
    let at = |place: usize| DVec2::from(points[place]) / size;
    // The point between two places that is furthest from their chord. A gap comes before any other.
    let furthest = |[from, to]: [usize; 2]| {
        let (start, chord) = (at(from), at(to) - at(from));
        let off = |place: usize| {
            let along =
                ((at(place) - start).dot(chord) / chord.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            // The bits of numbers that are not negative are in the order of their values, and NaN follows them.
            (at(place).distance(start + along * chord).abs().to_bits(), place, [from, to])
        };
        (from + 1..to).map(off).max()
    };
    let mut kept = vec![0, points.len() - 1];
    let mut open = std::collections::BinaryHeap::from_iter(furthest([0, points.len() - 1]));
    while kept.len() < most
        && let Some((_, place, [from, to])) = open.pop()
    {
        kept.push(place);
        open.extend([[from, place], [place, to]].into_iter().filter_map(furthest));
    }
    (kept, open.peek().is_none_or(|(off, ..)| f64::from_bits(*off) <= MOST_DEVIATION))
}

/// A series with about `most` points or fewer, and the `times` of those. One against time keeps only its `window`.
pub(super) fn thinned(
    series: Series,
    times: Vec<f64>,
    (is_timed, window): (bool, Option<[f64; 2]>),
    most: usize,
) -> (Series, Vec<f64>) {
    if series.points.len() <= most {
        return (series, times);
    }
    let (mut kept, has_a_line) = match is_timed && series.points.sorted() {
        true => (extremes(&series.points, window, most), true),
        false => corners(&series.points, most),
    };
    kept.sort_unstable();
    kept.dedup();
    let points = kept.iter().map(|&place| series.points[place]).collect();
    let (line, directed) = (series.line && has_a_line, series.directed && has_a_line);
    let times = kept.iter().filter_map(|&place| times.get(place).copied()).collect();
    (Series { points, dots: Dots::None, line, directed, ..series }, times)
}
