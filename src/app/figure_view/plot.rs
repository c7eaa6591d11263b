//! One panel's curves, drawn by egui_plot, which also pans, zooms and reads out the step under the pointer.
//!
//! The layout has thinned, clipped and styled them already, as it does for an export. Plot coordinates are the values
//! themselves on a linear axis, and their logarithms on a logarithmic one.

use egui::{Color32, Event, Id, PointerButton, Pos2, Rect, Response, Sense, Ui, UiBuilder, Vec2};
use egui_plot::{HoverPosition, Line, MarkerShape, Plot, PlotBounds, PlotPoint, PlotPoints, PlotUi, Points};

use super::paint::{self, colour};
use super::{Describe, Gesture};
use crate::figure::{Frame, Item, Marker, Panel, Point, Series};

/// The plot reaches this far past the frame, in points, so that a dot on the edge is drawn whole.
const OVERHANG: f32 = 5.0;
/// How near the pointer must be to a step to read it out, in points.
const REACH: f32 = 40.0;
/// A curve that turns back more often than this is a solid band, whose joins cannot be seen.
const MOST_TURNS: usize = 300;

/// Where the pointer is, unless a key has been pressed since it last moved. A mouse that was left over a plot would
/// otherwise cover every later slide with the values of some step.
fn pointer_in_use(ui: &Ui) -> Option<Pos2> {
    let latest = ui.input(|input| {
        input.raw.events.iter().rev().find_map(|event| match event {
            Event::PointerMoved(_) => Some(true),
            Event::Key { pressed: true, .. } => Some(false),
            _ => None,
        })
    });
    let in_use = ui.data_mut(|data| {
        let in_use = data.get_temp_mut_or(Id::unique("pointer in use"), true);
        *in_use = latest.unwrap_or(*in_use);
        *in_use
    });
    ui.ctx().pointer_hover_pos().filter(|_| in_use)
}

pub(super) struct PanelPlot<'a> {
    pub id: Id,
    pub panel: &'a Panel,
    pub frame: &'a Frame,
    /// The top left corner of the page.
    pub origin: Pos2,
    pub items: &'a [Item],
    pub describe: Option<Describe<'a>>,
    /// While the figure scrolls, a drag and the wheel do that.
    pub can_move: bool,
}

/// Whether egui_plot draws this item.
pub(super) fn draws(item: &Item) -> bool {
    match item {
        Item::Lines { .. } => true,
        // It has no ring with a clear middle.
        Item::Markers { marker, fill, .. } => shape(*marker).is_some() && fill.alpha > 0,
        Item::Area { .. } | Item::Mesh(_) | Item::Text(_) => false,
    }
}

fn shape(marker: Marker) -> Option<MarkerShape> {
    Some(match marker {
        Marker::Circle => MarkerShape::Circle,
        Marker::Square => MarkerShape::Square,
        Marker::Diamond => MarkerShape::Diamond,
        Marker::Up => MarkerShape::Up,
        Marker::Down => MarkerShape::Down,
        Marker::Left => MarkerShape::Left,
        Marker::Right => MarkerShape::Right,
        Marker::Pentagon | Marker::Cross => return None,
    })
}

impl<'a> PanelPlot<'a> {
    fn coordinates(&self, [x, y]: Point) -> PlotPoint {
        PlotPoint::new(self.frame.x.even(x), self.frame.y.even(y))
    }

    fn under(&self, screen: Pos2) -> PlotPoint {
        let offset = screen - self.origin;
        self.coordinates([offset.x.into(), offset.y.into()])
    }

    fn add(&self, plot: &mut PlotUi<'_>, item: &Item) {
        match item {
            Item::Lines { paths, stroke, .. } => {
                for path in paths {
                    let path: Vec<Pos2> = path.iter().map(|&point| paint::position(self.origin, point)).collect();
                    for piece in paint::pieces(path, stroke, MOST_TURNS) {
                        // egui_plot's band suits a curve with many points to a pixel, and makes any other uneven.
                        let is_band =
                            piece.windows(3).filter(|three| paint::turns_back(three)).nth(MOST_TURNS).is_some();
                        let points = PlotPoints::Owned(piece.into_iter().map(|screen| self.under(screen)).collect());
                        plot.line(
                            Line::new("", points).stroke(paint::pen(stroke)).allow_band(is_band).allow_hover(false),
                        );
                    }
                }
            }
            Item::Markers { centres, marker, radius, fill, edge } => {
                let Some(shape) = shape(*marker).filter(|_| draws(item)) else { return };
                // egui_plot measures a marker to its corners.
                let size = radius * marker.corners().iter().map(|[x, y]| x.hypot(*y)).fold(1.0, f64::max);
                let rim = edge.as_ref().map_or(0.0, |edge| edge.width / 2.0 * (size / radius).powi(2));
                let layers = edge.iter().map(|edge| (edge.colour, size + rim)).chain([(*fill, size - rim)]);
                for (ink, size) in layers {
                    let points = PlotPoints::Owned(centres.iter().map(|&centre| self.coordinates(centre)).collect());
                    plot.points(
                        Points::new("", points).shape(shape).radius(size as f32).color(colour(ink)).allow_hover(false),
                    );
                }
            }
            Item::Area { .. } | Item::Mesh(_) | Item::Text(_) => {}
        }
    }

    /// The steps that are within reach of the pointer, each as its series and its index there.
    fn steps_near(&self, pointer: Pos2) -> Vec<(&'a Series, usize)> {
        let is_near = |point: Point| {
            let page = self.frame.page(point);
            self.frame.rect.grown(1.0).contains(page) && paint::position(self.origin, page).distance(pointer) <= REACH
        };
        let measured = self.panel.series().filter(|series| series.is_computed());
        let near = |series: &'a Series| {
            series
                .shown_points()
                .iter()
                .enumerate()
                .filter(move |(_, point)| is_near(**point))
                .map(move |(index, _)| (series, index))
        };
        measured.flat_map(near).collect()
    }

    pub(super) fn show(&self, ui: &mut Ui) -> (Response, Option<Gesture>) {
        let Self { panel, frame, .. } = *self;
        let inner = paint::rectangle(self.origin, frame.rect);
        let area = inner.expand(OVERHANG);
        let [from, to] = [area.left_bottom(), area.right_top()].map(|corner| self.under(corner));
        let bounds =
            PlotBounds::from_min_max([from.x.min(to.x), from.y.min(to.y)], [from.x.max(to.x), from.y.max(to.y)]);
        let against_time = panel.is_against_time();
        let pointer = pointer_in_use(ui).filter(|pointer| area.contains(*pointer) && self.describe.is_some());
        let steps = pointer.map(|pointer| self.steps_near(pointer)).unwrap_or_default();
        let describe = |position: &HoverPosition<'_>| match *position {
            HoverPosition::NearDataPoint { index, .. } => {
                steps.get(index).and_then(|&(series, index)| self.describe?(frame.id, series, index))
            }
            HoverPosition::Elsewhere { .. } => None,
        };
        let plot = Plot::new(self.id)
            .id(self.id)
            .width(area.width())
            .height(area.height())
            .min_size(Vec2::ZERO)
            .invert_x(from.x > to.x)
            .invert_y(from.y > to.y)
            .show_axes(false)
            .show_grid(false)
            .show_background(false)
            .show_y(!against_time)
            // A line through the pointer would look like a part of the plot.
            .cursor_color(Color32::TRANSPARENT)
            .label_formatter(describe)
            .sense(if self.can_move { Sense::click_and_drag() } else { Sense::click() })
            .allow_zoom(self.can_move)
            .allow_scroll(false)
            .allow_double_click_reset(false)
            .allow_drag([true, !against_time || panel.y.min.is_some() || panel.y.max.is_some()])
            .boxed_zoom_pointer_button(PointerButton::Secondary);
        let wheel = if self.can_move { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        let mut inside = ui.new_child(UiBuilder::new().id_salt(self.id).max_rect(area));
        inside.style_mut().interaction.interact_radius = REACH;
        let shown = plot.show(&mut inside, |plot| {
            plot.set_plot_bounds(bounds);
            if let Some(pointer) = plot.response().hover_pos().filter(|_| wheel != 0.0) {
                let factor = (wheel / 200.0).clamp(-2.0, 2.0).exp();
                plot.zoom_bounds(Vec2::new(factor, if against_time { 1.0 } else { factor }), self.under(pointer));
            }
            self.items.iter().for_each(|item| self.add(plot, item));
            let places = steps.iter().map(|(series, index)| self.coordinates(frame.page(series.points[*index])));
            plot.points(
                Points::new("", PlotPoints::Owned(places.collect())).radius(0.0).color(Color32::from_black_alpha(1)),
            );
        });
        let moved = self.moved(inner, &bounds, &shown.transform);
        (shown.response, moved)
    }

    /// The frame's new ranges, if the user has moved the plot from `before`.
    fn moved(&self, inner: Rect, before: &PlotBounds, transform: &egui_plot::PlotTransform) -> Option<Gesture> {
        let after = transform.bounds();
        let has_moved = |axis: usize| {
            let shift = (after.min()[axis] - before.min()[axis]).abs() + (after.max()[axis] - before.max()[axis]).abs();
            shift > 1e-6 * (before.max()[axis] - before.min()[axis]) + 1e-15 * before.max()[axis].abs()
        };
        let [a, b] = [inner.min, inner.max].map(|corner| {
            let PlotPoint { x, y } = transform.value_from_position(corner);
            [self.frame.x.scale.back(x), self.frame.y.scale.back(y)]
        });
        // With equal aspect one range is worked out from the other, so both have to be held.
        let [x, y] = [0, 1].map(|axis| {
            let changed = has_moved(axis) || self.panel.equal_aspect && has_moved(1 - axis);
            Some([a[axis].min(b[axis]), a[axis].max(b[axis])]).filter(|[min, max]| changed && min < max)
        });
        x.or(y).map(|_| Gesture::View { x, y })
    }
}
