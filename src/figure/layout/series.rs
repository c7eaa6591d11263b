//! Drawing a series: thinned, clipped, and marked where it leaves the frame.

use super::canvas::Canvas;
use super::labels::{LabelPlace, LabelRequest};
use crate::base::i18n::tr;
use crate::figure::drawing::{Frame, Item, Rect, Stroke};
use crate::figure::ink::{Ink, Marker};
use crate::figure::layer::{Role, Series};
use crate::figure::model::Panel;
use crate::figure::points::{Extent, Point, distance, within};
use crate::figure::thin::{self, Cells};
use crate::figure::{clip, ticks};

/// The finest detail kept, in type sizes: a little under a pixel in the window.
const GRAIN: f64 = 1.0 / 16.0;
/// The opacities of a runaway curve's first steep passes through the frame. Later ones are left out.
const PASSES: [f32; 4] = [0.8, 0.55, 0.35, 0.18];
/// More dots than this are a smear.
const MOST_DOTS: usize = 1500;

pub(super) fn stroke(canvas: &Canvas, series: &Series) -> Stroke {
    match series.role {
        Role::Measured => canvas.stroke(series.paint, 1.0).dashed(series.paint.ink.dash()),
        Role::Reference => canvas.stroke(series.paint, 2.9),
        Role::Theory => canvas.stroke(series.paint, 0.6).dashed(&[4.0, 3.0]),
    }
}

/// The frame, with room for round-off at its edges.
pub(super) fn bounds(frame: &Frame) -> Rect {
    frame.rect.grown(0.01 * frame.tick_size)
}

/// The least and greatest x of a piece of a curve that does not double back.
fn x_span(piece: &[Point]) -> [f64; 2] {
    let [a, b] = [piece.first(), piece.last()].map(|end| end.map_or(f64::NAN, |end| end[0]));
    [a.min(b), a.max(b)]
}

/// Open arrowheads in the middle of a few of a curve's steps. `length` is that of all its pieces.
fn arrowheads(pieces: &[Vec<Point>], length: f64, em: f64) -> Vec<Vec<Point>> {
    let spacing = (9.0 * em).max(length / 4.0);
    let mut ahead = 1.5 * em;
    let mut heads = Vec::new();
    for pair in pieces.iter().flat_map(|piece| piece.windows(2)) {
        let step = distance(pair[0], pair[1]);
        ahead -= step;
        if ahead < 0.0 && step > 0.0 {
            let [dx, dy] = [0, 1].map(|axis| (pair[1][axis] - pair[0][axis]) / step * 0.26 * em);
            let [x, y] = [0, 1].map(|axis| pair[0][axis].midpoint(pair[1][axis]));
            heads.push(vec![[x - dx - dy, y - dy + dx], [x + dx, y + dy], [x - dx + dy, y - dy - dx]]);
            ahead = spacing;
        }
    }
    heads
}

/// One series in its panel.
pub(super) struct Curve<'a> {
    pub series: &'a Series,
    pub panel: &'a Panel,
    pub frame: &'a Frame,
    /// Its place among the panel's measured curves, and how many they are.
    pub rank: (usize, usize),
}

impl Curve<'_> {
    fn against_x(&self) -> bool {
        self.series.points.sorted() && !self.panel.equal_aspect
    }

    /// Of a curve against x, only the points inside the frame's x range.
    fn in_view<'p>(&self, points: &'p [Point]) -> &'p [Point] {
        if self.against_x() { &points[within(points, self.frame.x.range)] } else { points }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, labels: &mut Vec<LabelRequest>) {
        let Self { series, frame, .. } = *self;
        let shown = series.shown_points();
        let em = canvas.em;
        let overlay = self.rank.1 > 1;
        let (path, cell) = match self.against_x() {
            true => (thin::against_x(shown, frame, GRAIN * em), None),
            false => thin::wandering(shown, frame, GRAIN * em),
        };
        let dots = self.dot_radius(em);
        let (mut pieces, passes) = self.without_thicket(clip::path(&path, &bounds(frame)));
        let length: f64 = pieces.iter().flat_map(|piece| piece.windows(2)).map(|pair| distance(pair[0], pair[1])).sum();
        let dense = cell.is_some() || length > self.crowded(&pieces, em);
        let mut marks = Vec::new();
        if overlay && dots.is_none() && series.role == Role::Measured && series.paint.ink.has_a_marker() {
            marks = self.occasional_marks(&path, &pieces, length, em);
        }

        // Dots stop where the passes have grown faint.
        let left_out: Vec<[f64; 2]> = passes.iter().skip(2).map(|pass| x_span(pass)).collect();

        let mut stroke = stroke(canvas, series);
        if series.role == Role::Measured {
            // Dashes only tell curves apart. Alone, or packed into a band, they just blur the shape.
            if dense || !overlay {
                stroke.dash.clear();
            }
            if dense && overlay {
                stroke.colour = stroke.colour.faded(0.7);
            }
            if dots.is_some() || series.directed {
                stroke.width *= if self.against_x() { 0.7 } else { 0.45 };
            }
        }
        stroke.width = stroke.width.max(1.5 * cell.unwrap_or(0.0));
        let heads = if series.directed && cell.is_none() { arrowheads(&pieces, length, em) } else { Vec::new() };
        if series.line {
            let faded = passes.into_iter().zip(PASSES).map(|(pass, opacity)| (vec![pass], opacity));
            for (paths, opacity) in faded.chain([(std::mem::take(&mut pieces), 1.0)]).filter(|(p, _)| !p.is_empty()) {
                let stroke = Stroke { colour: stroke.colour.faded(opacity), ..stroke.clone() };
                canvas.drawing.items.push(Item::Lines { paths, stroke, series: Some(series.label.clone()) });
            }
        }
        canvas.markers(marks, series.paint, 0.31 * em, true);
        canvas.lines(heads, canvas.stroke(series.paint, 0.9));
        if let Some(radius) = dots {
            let mut centres = self.dots(radius);
            centres.retain(|[x, _]| !left_out.iter().any(|[min, max]| (min..=max).contains(&x)));
            canvas.markers(centres, series.paint, radius, false);
        }
        if series.head {
            self.highlight(canvas, shown.last());
        }
        if series.role == Role::Measured {
            self.mark_exits(canvas, &path, labels);
        }
    }

    /// The length of line beyond which neighbouring strokes run together.
    fn crowded(&self, pieces: &[Vec<Point>], em: f64) -> f64 {
        let extents = Extent::joined(pieces.iter().map(|piece| Extent::of(piece)));
        let [width, height] = extents.map(|extent| extent.max - extent.min);
        if self.against_x() { 1.5 * (width + height) + width * height / (0.6 * em) } else { 5.0 * (width + height) }
    }

    /// Takes out the steep passes that a runaway curve makes from edge to edge, and returns them apart.
    fn without_thicket(&self, pieces: Vec<Vec<Point>>) -> (Vec<Vec<Point>>, Vec<Vec<Point>>) {
        let rect = self.frame.rect;
        let outside = |point: &Point| point[1] < rect.min[1] || point[1] > rect.max[1];
        pieces.into_iter().partition(|piece| match &piece[..] {
            [first, .., last] if self.series.runaway && self.against_x() => {
                !(outside(first)
                    && outside(last)
                    && (last[0] - first[0]).abs() < 0.15 * rect.width().min(rect.height()))
            }
            _ => true,
        })
    }

    /// `None` if there are to be no dots. Judged on the whole series, so that they last as it grows.
    fn dot_radius(&self, em: f64) -> Option<f64> {
        let Self { series, frame, .. } = *self;
        let points = self.in_view(&series.points);
        if !series.dots || !series.line {
            return series.dots.then_some(if points.len() > 200 { 0.12 * em } else { 0.24 * em });
        }
        let spacing = match points {
            _ if points.len() > MOST_DOTS => 0.0,
            [first, .., last] if self.against_x() => {
                (frame.x.page(last[0]) - frame.x.page(first[0].max(frame.x.range[0]))).abs() / (points.len() - 1) as f64
            }
            // A spiral crowds towards its middle, so its widest step decides.
            _ => {
                let inside = points.iter().map(|point| frame.page(*point)).take_while(|at| frame.rect.contains(*at));
                let steps = inside.clone().zip(inside.skip(1)).map(|(a, b)| distance(a, b));
                steps.reduce(f64::max).map_or(em, |widest| 0.5 * widest)
            }
        };
        (spacing >= 0.2 * em).then(|| (0.52 * spacing).clamp(0.14 * em, 0.22 * em))
    }

    fn dots(&self, radius: f64) -> Vec<Point> {
        let frame = self.frame;
        let bounds = bounds(self.frame);
        let points = self.in_view(self.series.shown_points());
        let mut dots: Vec<Point> = points.iter().map(|at| frame.page(*at)).filter(|at| bounds.contains(*at)).collect();
        let mut size = 0.5 * radius;
        while dots.len() > 3 * MOST_DOTS {
            let mut cells = Cells::new(frame, size);
            dots.retain(|at| cells.take(*at));
            size *= 1.4;
        }
        dots
    }

    /// A few markers along the curve, out of step with those of the other curves.
    fn occasional_marks(&self, path: &[Point], pieces: &[Vec<Point>], length: f64, em: f64) -> Vec<Point> {
        let frame = self.frame;
        let offset = (self.rank.0 as f64 + 0.5) / self.rank.1 as f64;
        if self.against_x() {
            let count = (frame.rect.width() / (8.0 * em)).ceil();
            let mark = |index: usize| {
                let x = frame.x.ends[0] + (index as f64 + offset) / count * (frame.x.ends[1] - frame.x.ends[0]);
                let from = path.iter().position(|at| (at[0] - x) * (x - frame.x.ends[0]) >= 0.0)?;
                // The highest point nearby, which in a dense band is on its edge.
                let near = path[from..].iter().take_while(|at| (at[0] - path[from][0]).abs() < 0.15 * em);
                near.copied().min_by(|a, b| a[1].total_cmp(&b[1]))
            };
            let on_line = |at: &Point| {
                let mut spans = pieces.iter().map(|piece| x_span(piece));
                frame.rect.contains(*at) && spans.any(|[min, max]| (min..=max).contains(&at[0]))
            };
            return (0..count as usize).filter_map(mark).filter(on_line).collect();
        }
        let spacing = (8.0 * em).max(length / 12.0);
        let mut marks = Vec::new();
        let mut ahead = offset * spacing;
        for pair in pieces.iter().flat_map(|piece| piece.windows(2)) {
            ahead -= distance(pair[0], pair[1]);
            if ahead < 0.0 {
                marks.push(pair[1]);
                ahead = spacing;
            }
        }
        marks
    }

    fn highlight(&self, canvas: &mut Canvas, point: Option<&Point>) {
        let centre = point.map(|point| self.frame.page(*point)).filter(|at| bounds(self.frame).contains(*at));
        canvas.markers(centre.into_iter().collect(), self.series.paint, 0.33 * canvas.em, true);
    }

    /// A large dot on the last point at or before the cursor, unless the series ended earlier.
    pub(super) fn draw_cursor(&self, canvas: &mut Canvas, x: f64) {
        let points = &self.series.points;
        let mapping = &self.frame.x;
        let slack = 1e-6 * (mapping.range[1] - mapping.range[0]);
        if self.against_x() && points.last().is_some_and(|last| last[0] >= x - slack) {
            self.highlight(canvas, points[..points.partition_point(|point| point[0] <= x + slack)].last());
        }
    }

    /// A triangle where the curve first leaves by each edge, labelled with how far it has gone.
    fn mark_exits(&self, canvas: &mut Canvas, path: &[Point], labels: &mut Vec<LabelRequest>) {
        let Self { series, frame, panel, .. } = *self;
        let bounds = bounds(frame);
        let em = canvas.em;
        let sides = [(1, -1.0, Marker::Up), (1, 1.0, Marker::Down), (0, -1.0, Marker::Left), (0, 1.0, Marker::Right)];
        let counts = |at: &&Point| clip::finite(**at) && (!self.against_x() || bounds.contains([at[0], bounds.min[1]]));
        let Some(last) = path.iter().rfind(counts) else { return };
        // A curve that only left because the user zoomed in needs no mark.
        if !series.runaway && (bounds.contains(*last) || !self.against_x()) {
            return;
        }
        let mut exits = Vec::new();
        for (axis, sign, marker) in sides.into_iter().take(if self.against_x() { 2 } else { 4 }) {
            let edge = if sign < 0.0 { bounds.min[axis] } else { bounds.max[axis] };
            let beyond = |at: &Point| (at[axis] - edge) * sign > 0.0 && counts(&at);
            if let Some(index) = path.iter().position(beyond).filter(|_| series.runaway || beyond(last)) {
                exits.push((index, axis, sign, marker));
            }
        }
        if !self.against_x() {
            exits.sort_by_key(|exit| exit.0);
            exits.truncate(1);
        }
        for (index, axis, sign, marker) in exits {
            let crossing = clip::segment(path[index.saturating_sub(1)], path[index], &bounds);
            let at = crossing.map_or(path[index], |[_, end]| end);
            let room = frame.rect.grown(-0.42 * em);
            let at = [0, 1].map(|axis| at[axis].min(room.max[axis]).max(room.min[axis]));
            let fill = canvas.theme.colour(series.paint);
            let rim = canvas.stroke(Ink::Background, 0.5);
            canvas.drawing.items.push(Item::Markers {
                centres: vec![at],
                marker,
                radius: 0.33 * em,
                fill,
                edge: Some(rim),
            });

            let (mapping, percent) = if axis == 0 { (frame.x, panel.x.percent) } else { (frame.y, panel.y.percent) };
            let points = self.in_view(series.shown_points());
            let extent = if points.len() == series.points.len() { series.points.extent() } else { Extent::of(points) };
            let rising = (mapping.ends[1] - mapping.ends[0]) * sign > 0.0;
            let farthest = if rising { extent[axis].max } else { extent[axis].min };
            let text = tr!(to_value, value = ticks::label(farthest, 3, percent));
            labels.push(LabelRequest {
                text,
                ink: series.paint.ink,
                bold: true,
                place: LabelPlace::Near(at, 0.4 * em),
            });
        }
    }
}
