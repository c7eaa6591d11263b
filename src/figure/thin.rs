//! Reducing a long series to what a page can show, without losing its peaks.
//!
//! Taking every nth point would invent a slow wave, so nothing here does.

use std::collections::HashMap;

use super::axis::Scale;
use super::clip::finite;
use super::drawing::Frame;
use super::points::{GAP, Point, distance, within};

/// The lowest and highest point in each strip of this width, on the page, for a series sorted by x.
pub(super) fn against_x(points: &[Point], frame: &Frame, strip: f64) -> Vec<Point> {
    let visible = within(points, frame.x.range);
    // One more point on each side carries the line to the frame's edge.
    let mut thinned: Vec<Point> = points[..visible.start].last().map(|point| frame.page(*point)).into_iter().collect();
    let mut rest = &points[visible.clone()];
    let after = points.get(visible.end);
    thinned.reserve(rest.len().min((2.0 * frame.x.length() / strip) as usize) + 4);
    let stride = strip.copysign(frame.x.ends[1] - frame.x.ends[0]);
    let floor = if frame.y.scale == Scale::Log { 0.0 } else { f64::NEG_INFINITY };
    let total = rest.len();
    while let Some(first) = rest.first() {
        let strips = ((frame.x.page(first[0]) - frame.x.ends[0]) / stride).floor() + 1.0;
        let edge = frame.x.value(frame.x.ends[0] + strips * stride);
        let mut count = 0;
        let mut low = (f64::INFINITY, usize::MAX);
        let mut high = (floor, usize::MAX);
        for &[_, y] in rest.iter().take_while(|point| point[0] < edge) {
            if y < low.0 && y > floor {
                low = (y, count);
            }
            if y > high.0 && y < f64::INFINITY {
                high = (y, count);
            }
            count += 1;
        }
        let (here, later) = rest.split_at(count.max(1));
        if count <= 2 {
            thinned.extend(here.iter().map(|point| frame.page(*point)));
        } else {
            let start = (rest.len() == total).then_some(0);
            let end = later.is_empty().then_some(count - 1);
            let kept = start.into_iter().chain([low.1.min(high.1), low.1.max(high.1)]).chain(end);
            thinned.extend(kept.map(|index| here.get(index).map_or(GAP, |point| frame.page(*point))));
        }
        rest = later;
    }
    thinned.extend(after.map(|point| frame.page(*point)));
    thinned.dedup();
    thinned
}

/// A curve on the page, without the points that lie along a straight stretch, as Reumann and Witkam (1974) find those. A
/// stretch ends where the curve is `width` from the line that it set out on, so no point is moved by more than twice that.
pub(super) fn straightened(points: &[Point], frame: &Frame, width: f64) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    let [mut start, mut last] = [GAP; 2];
    // The way that the stretch goes, once it has left its start, and how far it has gone.
    let mut way: Option<(Point, f64)> = None;
    for at in points.iter().map(|point| frame.page(*point)) {
        let from = |start: Point| [at[0] - start[0], at[1] - start[1]];
        let [x, y] = from(start);
        match &mut way {
            Some(([dx, dy], gone)) if (x * *dy - y * *dx).abs() <= width && x * *dx + y * *dy >= *gone => {
                *gone = x * *dx + y * *dy
            }
            None if x.abs().max(y.abs()) < 0.25 * width => {}
            // A gap ends a stretch too, and several gaps are one.
            _ if !finite(at) || !finite(last) => {
                kept.extend([last].into_iter().filter(|last| finite(*last) && *last != start));
                kept.extend((finite(at) || finite(last)).then_some(at));
                (start, way) = (at, None);
            }
            _ => {
                if way.is_some() {
                    kept.push(last);
                    start = last;
                }
                let length = distance(start, at);
                way = (length >= 0.25 * width).then(|| (from(start).map(|side| side / length), length));
            }
        }
        last = at;
    }
    kept.extend((finite(last) && last != start).then_some(last));
    kept
}

/// Which square cells of a frame have been drawn on.
pub(super) struct Cells {
    origin: Point,
    per_unit: f64,
    columns: usize,
    taken: Vec<bool>,
}

impl Cells {
    pub(super) fn new(frame: &Frame, size: f64) -> Self {
        // Bounds the memory, whatever the page's size.
        let size = size.max(frame.rect.width().max(frame.rect.height()) / 2000.0);
        let [columns, rows] = [frame.rect.width(), frame.rect.height()].map(|length| (length / size) as usize + 1);
        Self { origin: frame.rect.min, per_unit: 1.0 / size, columns, taken: vec![false; columns * rows] }
    }

    /// Whether the point is the first in its cell. Points outside count for the nearest cell.
    #[inline]
    pub(super) fn take(&mut self, point: Point) -> bool {
        let [column, row] = [0, 1].map(|axis| ((point[axis] - self.origin[axis]) * self.per_unit) as u32 as usize);
        let index = row.min(self.taken.len() / self.columns - 1) * self.columns + column.min(self.columns - 1);
        !std::mem::replace(&mut self.taken[index], true)
    }
}

/// The most points kept of a curve that doubles back.
const BUDGET: usize = 10_000;

/// A curve that may double back, on the page, to within `grain`.
///
/// If it is still long, stretches that only retrace earlier ones are left out. Then the size of
/// the cells that decided so comes back too: a line that wide leaves no holes.
pub(super) fn wandering(points: &[Point], frame: &Frame, grain: f64) -> (Vec<Point>, Option<f64>) {
    let mut spaced: Vec<Point> = Vec::new();
    let mut last = GAP;
    for (index, point) in points.iter().enumerate() {
        let at = frame.page(*point);
        let near = (at[0] - last[0]).abs() < grain && (at[1] - last[1]).abs() < grain;
        if !near || index + 1 == points.len() {
            spaced.push(at);
            last = at;
        }
    }
    if spaced.len() <= BUDGET / 2 {
        return (spaced, None);
    }
    let mut size = grain;
    loop {
        let mut cells = Cells::new(frame, size);
        let mut kept = Vec::new();
        let mut last = GAP;
        let mut fresh = false;
        let mut joined = false;
        for &at in &spaced {
            if size > grain && distance(last, at) < size {
                continue;
            }
            let was_fresh = std::mem::replace(&mut fresh, cells.take(at));
            match (fresh || was_fresh, joined) {
                (true, true) => kept.push(at),
                (true, false) => kept.extend([GAP, last, at]),
                (false, _) => {}
            }
            last = at;
            joined = fresh || was_fresh;
            if kept.len() > BUDGET {
                break;
            }
        }
        if kept.len() <= BUDGET {
            return (kept, Some(size));
        }
        size *= 1.5;
    }
}

/// A path on the page without the end that only goes over the rest again, to within `size`. Its dashes would fill in.
pub(super) fn without_retracing(path: &mut Vec<Point>, size: f64) {
    // By square cell: how far along the path it was first met.
    let mut met: HashMap<[i64; 2], f64> = HashMap::new();
    let (mut way, mut kept) = (0.0, 0);
    for (index, pair) in path.windows(2).enumerate() {
        let length = distance(pair[0], pair[1]);
        let parts = (length / size).ceil();
        for part in (1..=parts as usize).map(|part| part as f64 / parts) {
            let [x, y] = [0, 1].map(|axis| ((pair[0][axis] + part * (pair[1][axis] - pair[0][axis])) / size) as i64);
            let here = way + part * length;
            // The cells just behind it do not count.
            let is_old = |cell: [i64; 2]| met.get(&cell).is_some_and(|first| *first < here - 10.0 * size);
            if !(0..9).any(|near| is_old([x + near % 3 - 1, y + near / 3 - 1])) {
                // Only new ground is noted, or each turn of a close spiral would pass for the one before.
                kept = index;
                met.entry([x, y]).or_insert(here);
            }
        }
        way += length;
    }
    // A few more points close the loop.
    path.truncate(kept + 4);
}
