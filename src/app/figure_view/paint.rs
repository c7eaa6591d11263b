//! Painting a [`Drawing`] with egui.

use std::f32::consts::FRAC_PI_2;

use egui::emath::GuiRounding as _;
use egui::epaint::{TextShape, Vertex};
use egui::{Color32, FontFamily, FontId, Mesh, Painter, Pos2, Rect, Shape, vec2};
use lyon_tessellation::math::point;
use lyon_tessellation::path::{Path, Polygon};
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers};

use crate::app::fonts;
use crate::figure::{Colour, Drawing, Item, Marker, Point, Stroke, Text};

/// A figure's colour as egui's, for widgets that should match a lane.
pub(crate) fn colour(Colour { rgb: [red, green, blue], alpha }: Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub(super) fn position(origin: Pos2, [x, y]: Point) -> Pos2 {
    origin + vec2(x as f32, y as f32)
}

pub(super) fn rectangle(origin: Pos2, rect: crate::figure::Rect) -> Rect {
    Rect::from_min_max(position(origin, rect.min), position(origin, rect.max))
}

pub(super) fn pen(stroke: &Stroke) -> egui::Stroke {
    egui::Stroke::new(stroke.width as f32, colour(stroke.colour))
}

pub(super) fn background(painter: &Painter, origin: Pos2, drawing: &Drawing) {
    painter.rect_filled(Rect::from_min_max(origin, position(origin, drawing.size)), 0.0, colour(drawing.background));
}

pub(super) fn items<'a>(painter: &Painter, origin: Pos2, items: impl Iterator<Item = &'a Item>) {
    let at = |point: &Point| position(origin, *point);
    let mut shapes = Vec::new();
    for item in items {
        match item {
            Item::Lines { paths, stroke, .. } => {
                for path in paths.iter() {
                    line(&mut shapes, path.iter().map(at).collect(), stroke);
                }
            }
            Item::Area { rings, colour: fill } => {
                shapes.push(area(rings.iter().map(|ring| ring.iter().map(at).collect()).collect(), colour(*fill)));
            }
            Item::Markers { centres, marker, radius, fill, edge } => {
                let fill = colour(*fill);
                let stroke = edge.as_ref().map(pen).unwrap_or_default();
                shapes.extend(centres.iter().map(|centre @ [x, y]| {
                    if *marker == Marker::Circle {
                        // egui strokes a circle on its outside; a drawing's stroke straddles the edge.
                        let radius = (*radius as f32 - stroke.width / 2.0).max(0.0);
                        return egui::epaint::CircleShape { center: at(centre), radius, fill, stroke }.into();
                    }
                    let corners = marker.corners().iter().map(|[dx, dy]| at(&[x + dx * radius, y + dy * radius]));
                    match corners.collect::<Vec<Pos2>>()[..] {
                        [a, b, _, c, d, _] if *marker == Marker::Cross => {
                            [[a, b], [c, d]].map(|ends| Shape::line_segment(ends, stroke)).to_vec().into()
                        }
                        ref corners => Shape::convex_polygon(corners.to_vec(), fill, stroke),
                    }
                }));
            }
            Item::Mesh(quads) => {
                let mut mesh = Mesh::default();
                mesh.reserve_vertices(4 * quads.len());
                mesh.reserve_triangles(2 * quads.len());
                for (corners, fill) in quads.iter() {
                    quad(&mut mesh, corners.each_ref().map(at), colour(*fill));
                }
                shapes.push(mesh.into());
            }
            Item::Text(words) => shapes.push(text(painter, at(&words.at), words)),
        }
    }
    painter.extend(shapes);
}

fn line(shapes: &mut Vec<Shape>, points: Vec<Pos2>, stroke: &Stroke) {
    shapes.extend(pieces(points, stroke, usize::MAX).into_iter().map(|piece| match piece[..] {
        // Unlike a path, a segment is snapped to pixels, which keeps frames and grids crisp.
        [a, b] => Shape::line_segment([a, b], pen(stroke)),
        _ => Shape::line(piece, pen(stroke)),
    }));
}

/// A path as solid pieces that egui draws well: its dashes, or its stretches from one sharp turn to the next.
///
/// egui's mitred joins go wrong where a line turns back on itself. With more than `most_turns` it stays whole.
pub(super) fn pieces(mut points: Vec<Pos2>, stroke: &Stroke, most_turns: usize) -> Vec<Vec<Pos2>> {
    // egui has no direction for a step of no length.
    points.dedup_by(|a, b| a.distance_sq(*b) < 1e-3);
    if points.len() < 2 {
        return Vec::new();
    } else if !stroke.dash.is_empty() {
        let [on, off] = [0, 1]
            .map(|first| stroke.dash.iter().skip(first).step_by(2).map(|length| *length as f32).collect::<Vec<f32>>());
        let mut dashes: Vec<Vec<Pos2>> = Vec::new();
        for dash in Shape::dashed_line_with_offset(&points, pen(stroke), &on, &off, 0.0) {
            match (dash, dashes.last_mut()) {
                (Shape::LineSegment { points: [a, b], .. }, _) if a.distance_sq(b) < 1e-3 => {}
                (Shape::LineSegment { points: [a, b], .. }, Some(last))
                    if last.last() == Some(&a) && !turns_back(&[last[last.len() - 2], a, b]) =>
                {
                    last.push(b)
                }
                (Shape::LineSegment { points, .. }, _) => dashes.push(points.to_vec()),
                _ => {}
            }
        }
        return dashes;
    }
    let turns = (1..points.len() - 1).filter(|&index| turns_back(&points[index - 1..=index + 1]));
    let ends: Vec<usize> = [0].into_iter().chain(turns).chain([points.len() - 1]).collect();
    if ends.len() == 2 || ends.len() - 2 > most_turns {
        return vec![points];
    }
    ends.windows(2).map(|ends| points[ends[0]..=ends[1]].to_vec()).collect()
}

pub(super) fn turns_back(three: &[Pos2]) -> bool {
    (three[1] - three[0]).dot(three[2] - three[1]) < 0.0
}

fn quad(mesh: &mut Mesh, corners: [Pos2; 4], fill: Color32) {
    let first = mesh.vertices.len() as u32;
    for corner in corners {
        mesh.colored_vertex(corner, fill);
    }
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}

/// egui fills only convex shapes, so any other is cut into triangles.
pub(crate) fn area(mut rings: Vec<Vec<Pos2>>, fill: Color32) -> Shape {
    if let [ring] = &mut rings[..]
        && is_convex(ring)
    {
        return Shape::convex_polygon(std::mem::take(ring), fill, egui::Stroke::NONE);
    }
    let mut path = Path::builder();
    for ring in rings.iter().filter(|ring| ring.len() > 2 && ring.iter().all(|corner| corner.is_finite())) {
        let points: Vec<_> = ring.iter().map(|corner| point(corner.x, corner.y)).collect();
        path.add_polygon(Polygon { points: &points, closed: true });
    }
    let mut triangles = VertexBuffers::<Vertex, u32>::new();
    let vertex = |corner: FillVertex| Vertex::untextured(corner.position().to_array().into(), fill);
    let mut output = BuffersBuilder::new(&mut triangles, vertex);
    match FillTessellator::new().tessellate_path(&path.build(), &FillOptions::even_odd(), &mut output) {
        Ok(()) => Mesh { indices: triangles.indices, vertices: triangles.vertices, ..Mesh::default() }.into(),
        Err(_) => Shape::Noop,
    }
}

/// And without the needle-sharp corners that egui's antialiasing draws out into spikes.
fn is_convex(ring: &[Pos2]) -> bool {
    let side = |index: usize| (ring[(index + 1) % ring.len()] - ring[index % ring.len()]).normalized();
    let turns = || (0..ring.len()).map(|index| (side(index), side(index + 1)));
    let all_turn = |way: f32| turns().all(|(a, b)| way * (a.x * b.y - a.y * b.x) > 0.0 && a.dot(b) > -0.95);
    all_turn(1.0) || all_turn(-1.0)
}

fn text(painter: &Painter, at: Pos2, text: &Text) -> Shape {
    if let Some(line) = &text.line {
        let before = line.width * (text.font.size * text.anchor.fraction()) as f32;
        let origin = at + if text.turned { vec2(0.0, before) } else { vec2(-before, 0.0) };
        return crate::app::formula::shapes(
            painter,
            (origin, text.turned),
            line,
            text.font.size as f32,
            colour(text.colour),
        )
        .into();
    }
    let family = if text.font.bold { fonts::bold() } else { FontFamily::Proportional };
    // Each size takes room in egui's font atlas, and a window being resized would ask for hundreds.
    let size = ((text.font.size as f32 * 4.0).floor() / 4.0).max(1.0);
    let galley = painter.layout_no_wrap(text.text.clone(), FontId::new(size, family), colour(text.colour));
    let baseline = galley.rows.first().and_then(|row| Some(row.pos.y + row.glyphs.first()?.pos.y)).unwrap_or(size);
    let before = galley.size().x * text.anchor.fraction() as f32;
    let (offset, angle) =
        if text.turned { (vec2(-baseline, before), -FRAC_PI_2) } else { (vec2(-before, -baseline), 0.0) };
    let corner = (at + offset).round_to_pixels(painter.pixels_per_point());
    TextShape::new(corner, galley, colour(text.colour)).with_angle(angle).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_with_a_hole_is_filled_round_the_hole() {
        let ring = |corners: &[(f32, f32)]| corners.iter().map(Pos2::from).collect();
        let rings =
            vec![ring(&[(0.0, 0.0), (8.0, 0.0), (8.0, 8.0), (0.0, 8.0)]), ring(&[(2.0, 2.0), (6.0, 2.0), (4.0, 5.0)])];
        let Shape::Mesh(mesh) = area(rings, Color32::RED) else { panic!("not a mesh") };
        let size = |corners: [u32; 3]| {
            let [a, b, c] = corners.map(|index| mesh.vertices[index as usize].pos);
            (b - a).rot90().dot(c - a).abs() / 2.0
        };
        assert_eq!(mesh.triangles().map(size).sum::<f32>(), 64.0 - 6.0);
    }
}
