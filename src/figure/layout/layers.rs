//! Drawing what is inside a frame, back to front.

use super::canvas::Canvas;
use super::labels::{self, LabelPlace, LabelRequest};
use super::series::{Curve, bounds};
use super::{patterns, tags};
use crate::base::i18n::tr;
use crate::figure::clip;
use crate::figure::drawing::{Frame, Item, Rect, Stroke};
use crate::figure::ink::{Ink, Paint};
use crate::figure::layer::{Arrow, Dots, Guide, Layer, Length, Mesh, Outline, Role, Series, Shape, Shown};
use crate::figure::model::{Figure, Panel};
use crate::figure::pattern::{Marker, Pattern};
use crate::figure::points::{Point, distance};
use crate::figure::region::Region;

/// `scale` holds the y ticks that are to be labelled inside the frame. Adds the items of each layer to `drawn`,
/// and gives the number of the labels' first item.
pub(super) fn draw<'a>(
    canvas: &mut Canvas,
    frame: &'a Frame,
    (figure, panel): (&'a Figure, &'a Panel),
    scale: &[(f64, String)],
    drawn: &mut Vec<(usize, std::ops::Range<usize>)>,
) -> usize {
    let start = canvas.drawing.items.len();
    super::axes::draw_zero(canvas, frame);
    let zero = start..canvas.drawing.items.len();
    let mut labels = inset_labels(frame, scale);
    let mut outlines = Vec::new();
    let theme = canvas.theme.theme;
    let curve = |series: &'a Series| {
        let pattern = patterns::of(series, panel, &figure.columns[frame.id.column], theme);
        Curve { series, panel, frame, pattern, marks: figure.marks, is_like_the_screen: figure.is_like_the_screen }
    };
    for layer in &panel.layers {
        if let Layer::Note(text, ink) = layer {
            // A note in a curve's own ink is about its end.
            let own = panel.series().find(|series| series.paint.ink == *ink && ink.hue().is_some());
            let end = own.and_then(|series| series.shown_points().last()).map(|end| frame.page(*end));
            let place =
                end.filter(|end| bounds(frame).contains(*end)).map(|end| LabelPlace::Near(end, 0.6 * canvas.em));
            labels.push(LabelRequest {
                text: text.replace('`', ""),
                ink: *ink,
                place: place.unwrap_or_else(|| LabelPlace::anywhere(&frame.rect)),
            });
        }
    }

    if panel.zoomed_out && frame.rect.height() > if figure.has_hints { 4.0 } else { 1.2 } * canvas.em {
        let spots = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [1.0, 0.3], [0.0, 0.5], [1.0, 0.5]];
        let place = LabelPlace::at_parts_of(&frame.rect, &spots);
        let (text, ink) = if figure.has_hints { (tr!(zoomed_out), Ink::Warning) } else { (tr!(own_scale), Ink::Muted) };
        labels.push(LabelRequest { text: text.to_owned(), ink, place });
    }
    let mut ordered: Vec<(usize, &Layer)> = panel.layers.iter().enumerate().collect();
    ordered.sort_by_key(|(_, layer)| match layer {
        Layer::Region(_) => 0,
        Layer::Series(series) if series.role == Role::Reference || series.dots == Dots::Crosses => 1,
        Layer::Guide(_) => 1,
        Layer::Cursor(_) => 3,
        _ => 2,
    });
    for (index, layer) in ordered {
        let first = canvas.drawing.items.len();
        match layer {
            Layer::Series(series) => {
                let key = curve(series).draw(canvas, &mut labels, &mut outlines);
                canvas.keys.insert((frame.id, index), key);
            }
            Layer::Shape(drawn) => shape(canvas, frame, drawn),
            Layer::Arrow(drawn) => arrow(canvas, frame, drawn, &mut labels),
            Layer::Guide(drawn) => guide(canvas, frame, drawn, &mut labels),
            Layer::Region(drawn) => region(canvas, frame, drawn, patterns::of_region(panel, index)),
            Layer::Mesh(drawn) => mesh(canvas, frame, drawn),
            Layer::Label(label) if bounds(frame).contains(frame.page(label.at)) => {
                let place = LabelPlace::Near(frame.page(label.at), 0.5 * canvas.em);
                labels.push(LabelRequest { text: label.text.clone(), ink: label.ink, place });
            }
            Layer::Cursor(x) => {
                let line = [frame.rect.min[1], frame.rect.max[1]].map(|y| [frame.x.page(*x), y]);
                let mut results = panel.series().filter(|series| series.role == Role::Measured).peekable();
                if results.peek().is_none() || results.any(|series| series.shown == Shown::All) {
                    canvas.lines(clip::path(&line, &bounds(frame)), canvas.stroke(Ink::Text.faded(0.5), 0.6));
                }
                for (index, layer) in panel.layers.iter().enumerate() {
                    if let Layer::Series(series @ Series { role: Role::Measured, .. }) = layer
                        && let Some(key) = canvas.keys.get(&(frame.id, index)).cloned()
                    {
                        curve(series).draw_cursor(canvas, &key, *x);
                    }
                }
            }
            Layer::Label(_) | Layer::Pointer(_) | Layer::Note(..) => {}
        }
        drawn.extend((first < canvas.drawing.items.len()).then_some((index, first..canvas.drawing.items.len())));
    }
    let end = canvas.drawing.items.len();
    labels.extend(tags::requests(&outlines, frame, canvas.em));
    if panel.zoomed_out && figure.has_hints && !panel.y.hidden {
        let Rect { min: [left, top], max: [_, bottom] } = frame.rect;
        canvas.lines(vec![vec![[left, top], [left, bottom]]], canvas.stroke(Ink::Warning, 1.0));
    }
    let taken = super::pointers::draw(canvas, frame, panel, start..end);
    labels::draw(canvas, frame, [zero.clone(), zero.end..end], labels, taken);
    end
}

/// The outermost ticks' labels, each on the side of its line that faces away from the data.
fn inset_labels(frame: &Frame, ticks: &[(f64, String)]) -> Vec<LabelRequest> {
    let ends = ticks.first().into_iter().chain(ticks.iter().skip(1).last());
    let request = |(value, text): &(f64, String)| {
        let y = frame.y.page(*value);
        let above = ticks.iter().all(|(other, _)| frame.y.page(*other) >= y);
        let place = LabelPlace::OneOf(vec![([frame.rect.min[0], y], [0.0, if above { 1.0 } else { -0.05 }])]);
        LabelRequest { text: text.clone(), ink: Ink::Muted, place }
    };
    ends.map(request).collect()
}

fn shape(canvas: &mut Canvas, frame: &Frame, shape: &Shape) {
    let bounds = bounds(frame);
    let on_page = |points: &[Point]| points.iter().map(|point| frame.page(*point)).collect::<Vec<_>>();
    let width = f64::from(shape.width).abs().min(100.0);
    let stroke = shape.stroke.map(|ink| canvas.stroke(ink, width).dashed(if shape.dashed { &[3.0, 2.2] } else { &[] }));
    let (mut points, closed) = match &shape.outline {
        Outline::Path(points) => (on_page(points), false),
        Outline::Polygon(points) => (on_page(points), true),
        Outline::Circle(centre, radius) => {
            let [x, y] = frame.page(*centre);
            let radius = match radius {
                Length::Data(radius) => (frame.x.page(centre[0] + radius) - x).abs(),
                Length::Em(radius) => radius.abs() * canvas.em,
            };
            // A small dot on the frame's edge is drawn whole.
            let overhang = if radius <= 0.5 * canvas.em { 0.0 } else { radius };
            if !shape.dashed && bounds.grown(-overhang).contains([x, y]) {
                let fill = canvas.theme.colour(shape.fill.unwrap_or(Ink::Background.faded(0.0)));
                canvas.drawing.items.push(Item::Markers {
                    centres: vec![[x, y]],
                    marker: Marker::Circle,
                    radius,
                    fill,
                    edge: stroke,
                });
                return;
            }
            let turn = |step: i32| (f64::from(step) * std::f64::consts::TAU / 72.0).sin_cos();
            ((0..72).map(turn).map(|(sin, cos)| [x + radius * cos, y + radius * sin]).collect(), true)
        }
    };
    if let Some(paint) = shape.fill.filter(|_| closed) {
        canvas.area(vec![clip::polygon(points.clone(), &bounds)], canvas.theme.colour(paint));
    }
    if let Some(stroke) = stroke {
        points.extend(points.first().copied().filter(|_| closed));
        canvas.lines(clip::path(&points, &bounds), stroke);
    }
}

fn arrow(canvas: &mut Canvas, frame: &Frame, arrow: &Arrow, labels: &mut Vec<LabelRequest>) {
    let bounds = bounds(frame);
    let Some([from, tip]) = clip::segment(frame.page(arrow.from), frame.page(arrow.to), &bounds) else { return };
    arrow_on_the_page(canvas, &bounds, [from, tip], arrow.paint, arrow.width);
    let place = LabelPlace::Near(tip, 0.3 * canvas.em);
    labels.push(LabelRequest { text: arrow.label.clone(), ink: arrow.paint.ink, place });
}

/// `weight` scales its line and its head.
pub(super) fn arrow_on_the_page(
    canvas: &mut Canvas,
    bounds: &Rect,
    [from, tip]: [Point; 2],
    paint: Paint,
    weight: f64,
) {
    let length = distance(from, tip);
    if length > 0.05 * canvas.em {
        let head = (0.65 * weight.sqrt() * canvas.em).min(0.7 * length);
        let [dx, dy] = [0, 1].map(|axis| (tip[axis] - from[axis]) / length * head);
        let at = |back: f64, side: f64| [tip[0] - back * dx - side * dy, tip[1] - back * dy + side * dx];
        canvas.lines(vec![vec![from, at(0.8, 0.0)]], canvas.stroke(paint, weight));
        let barbs = vec![tip, at(1.0, 0.4), at(1.0, -0.4)];
        canvas.area(vec![clip::polygon(barbs, bounds)], canvas.theme.colour(paint));
    }
}

pub(super) fn guide_stroke(canvas: &Canvas, guide: &Guide) -> Stroke {
    canvas.stroke(guide.ink, 0.6).dashed(&[5.0, 3.5])
}

fn guide(canvas: &mut Canvas, frame: &Frame, guide: &Guide, labels: &mut Vec<LabelRequest>) {
    let rect = frame.rect;
    let [x, y] = frame.page([guide.value; 2]);
    let [a, b] =
        if guide.vertical { [[x, rect.min[1]], [x, rect.max[1]]] } else { [[rect.max[0], y], [rect.min[0], y]] };
    if bounds(frame).contains(a) {
        let series = guide.key.map(|_| guide.label.clone());
        canvas.drawing.items.push(Item::Lines { paths: vec![vec![a, b]], stroke: guide_stroke(canvas, guide), series });
        if guide.key.is_some() {
            return;
        }
        let spots = match guide.vertical {
            true => [(a, [-0.02, 0.0]), (a, [1.02, 0.0]), (b, [-0.02, 1.0]), (b, [1.02, 1.0])],
            false => [(a, [1.0, 1.05]), (a, [1.0, -0.05]), (b, [0.0, 1.05]), (b, [0.0, -0.05])],
        };
        labels.push(LabelRequest { text: guide.label.clone(), ink: guide.ink, place: LabelPlace::OneOf(spots.into()) });
    }
}

fn region(canvas: &mut Canvas, frame: &Frame, region: &Region, pattern: Pattern) {
    let bounds = bounds(frame);
    let filled = |ring: &Vec<Point>| clip::polygon(ring.iter().map(|point| frame.page(*point)).collect(), &bounds);
    canvas.area(region.rings.iter().map(filled).collect(), canvas.theme.colour(region.fill));
    let Some(ink) = region.outline else { return };
    // Where the samples end, the region does not, so no line is drawn there.
    let on_edge = |a: Point, b: Point| (0..2).any(|i| a[i] == b[i] && region.domain[i].contains(&a[i]));
    let mut outline = Vec::new();
    for ring in region.rings.iter() {
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            outline.push(frame.page(a));
            outline.extend(on_edge(a, b).then_some([f64::NAN; 2]));
        }
        outline.extend(ring.first().map(|first| frame.page(*first)).into_iter().chain([[f64::NAN; 2]]));
    }
    canvas.lines(clip::path(&outline, &bounds), canvas.stroke(ink, 0.9).dashed(pattern.dash()));
}

fn mesh(canvas: &mut Canvas, frame: &Frame, mesh: &Mesh) {
    let bounds = bounds(frame);
    let half_width = 0.25 * canvas.line;
    let vertices: Vec<Point> = mesh.vertices.iter().map(|vertex| frame.page(*vertex)).collect();
    let mut quads = Vec::with_capacity(mesh.faces.len());
    for face in &mesh.faces {
        let mut corners = face.corners.map(|index| vertices.get(index as usize).copied().unwrap_or([f64::NAN; 2]));
        if face.corners[1] == face.corners[2] {
            let [a, b, ..] = corners;
            let [dx, dy] = [0, 1].map(|axis| (b[axis] - a[axis]) * half_width / distance(a, b));
            corners = [[a[0] - dy, a[1] + dx], [b[0] - dy, b[1] + dx], [b[0] + dy, b[1] - dx], [a[0] + dy, a[1] - dx]];
        }
        let colour = canvas.theme.theme.rgb(face.rgb);
        if corners.iter().all(|corner| bounds.contains(*corner)) {
            quads.push((corners, colour));
        } else if let [first, rest @ ..] = &clip::polygon(corners.to_vec(), &bounds)[..] {
            quads.extend(rest.windows(2).map(|pair| ([*first, pair[0], pair[1], pair[1]], colour)));
        }
    }
    canvas.drawing.items.push(Item::Mesh(quads));
}
