//! Cutting lines and polygons to a rectangle.

use super::drawing::Rect;
use super::points::Point;

pub(super) fn finite([x, y]: Point) -> bool {
    x.is_finite() && y.is_finite()
}

fn between(a: Point, b: Point, fraction: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * fraction)
}

/// The part of a segment inside the rectangle, by Liang and Barsky's method.
pub(super) fn segment(a: Point, b: Point, rect: &Rect) -> Option<[Point; 2]> {
    if rect.contains(a) && rect.contains(b) {
        return Some([a, b]);
    }
    let mut enter = 0.0f64;
    let mut leave = 1.0f64;
    for axis in 0..2 {
        if a[axis].max(b[axis]) < rect.min[axis] || a[axis].min(b[axis]) > rect.max[axis] {
            return None;
        }
        if a[axis] != b[axis] {
            let [near, far] = [rect.min[axis], rect.max[axis]].map(|edge| (edge - a[axis]) / (b[axis] - a[axis]));
            enter = enter.max(near.min(far));
            leave = leave.min(near.max(far));
        }
    }
    let end = |point, fraction| if rect.contains(point) { point } else { between(a, b, fraction) };
    (enter < leave && finite(a) && finite(b)).then(|| [end(a, enter), end(b, leave)])
}

/// The pieces of a path inside the rectangle. A point that is not finite ends a piece.
pub(super) fn path(points: &[Point], rect: &Rect) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for pair in points.windows(2) {
        // Most of a curve lies inside, and needs no cutting.
        if let Some(piece) = pieces.last_mut().filter(|_| joined && rect.contains(pair[1])) {
            piece.push(pair[1]);
            continue;
        }
        let visible = segment(pair[0], pair[1], rect);
        match (visible, pieces.last_mut()) {
            (Some([_, end]), Some(piece)) if joined => piece.push(end),
            (Some(ends), _) => pieces.push(ends.to_vec()),
            (None, _) => {}
        }
        joined = visible.is_some() && rect.contains(pair[1]);
    }
    pieces
}

/// The part of a polygon inside the rectangle, by Sutherland and Hodgman's method.
pub(super) fn polygon(mut ring: Vec<Point>, rect: &Rect) -> Vec<Point> {
    if ring.iter().all(|point| rect.contains(*point)) {
        return ring;
    }
    if !ring.iter().all(|point| finite(*point)) {
        return Vec::new();
    }
    for (axis, edge, sign) in (0..2).flat_map(|axis| [(axis, rect.min[axis], 1.0), (axis, rect.max[axis], -1.0)]) {
        let inside = |point: Point| (point[axis] - edge) * sign >= 0.0;
        let mut cut = Vec::with_capacity(ring.len() + 2);
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            cut.extend(inside(a).then_some(a));
            if inside(a) != inside(b) {
                cut.push(between(a, b, (edge - a[axis]) / (b[axis] - a[axis])));
            }
        }
        ring = cut;
    }
    ring
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIT: Rect = Rect { min: [0.0, 0.0], max: [1.0, 1.0] };

    #[test]
    fn a_path_breaks_outside_and_at_gaps() {
        let points = [[0.0, 0.5], [0.5, 1.5], [1.0, 0.5], [f64::NAN, 0.5], [0.5, 0.5], [0.5, 0.0]];
        let expected = [[[0.0, 0.5], [0.25, 1.0]], [[0.75, 1.0], [1.0, 0.5]], [[0.5, 0.5], [0.5, 0.0]]];
        assert_eq!(path(&points, &UNIT), expected);
    }

    #[test]
    fn a_polygon_round_the_frame_becomes_the_frame() {
        let cut = polygon(UNIT.grown(1.5).corners(), &UNIT);
        assert!(cut.len() == 4 && UNIT.corners().iter().all(|corner| cut.contains(corner)), "{cut:?}");
    }
}
