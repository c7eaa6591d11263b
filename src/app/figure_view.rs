//! A figure in the window. It holds no zoom of its own: it reports what the user did.

mod paint;
mod plot;

use egui::scroll_area::ScrollSource;
use egui::{Context, CursorIcon, Id, Pos2, Response, Role, ScrollArea, Sense, Ui, WidgetInfo};
pub(crate) use paint::{area, colour};

use self::plot::PanelPlot;
use crate::base::i18n::tr;
use crate::figure::{self, Drawing, Figure, Frame, Layer, PanelId, Point, Series, Style};

/// Puts in words the point of a series with this index, in this panel.
type Describe<'a> = &'a dyn Fn(PanelId, &Series, usize) -> Option<String>;

/// Lays a figure out in the room that is left, paints it, and lets the user move about in it.
///
/// Drag pans, the wheel or a pinch zooms, a right-drag zooms to a box and a double click resets.
/// Against time, the wheel and a drag move only x, so that an automatic y range follows. In too
/// little room the figure scrolls, and then a drag and the wheel do that, unless Ctrl is held.
pub(crate) struct FigureView<'a> {
    id: Id,
    figure: &'a Figure,
    style: Style,
    describe: Option<Describe<'a>>,
    is_zoomed: bool,
}

/// What the user asked of a panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gesture {
    /// New ranges in data units, lowest first. `None` for an axis that did not move.
    View {
        x: Option<[f64; 2]>,
        y: Option<[f64; 2]>,
    },
    Reset,
    /// At this point, in data units.
    Click(Point),
    ShiftClick(Point),
}

/// One panel as it stands on the screen.
pub(crate) struct PanelResponse {
    pub id: PanelId,
    /// Never set for a hands-on panel, whose caller reads `response` instead.
    pub gesture: Option<Gesture>,
    pub response: Response,
    /// That of the strip beside it, if a mass hangs there.
    pub strip: Option<Response>,
    /// The layer whose entry in the legend was clicked.
    clicked_layer: Option<usize>,
    frame: Frame,
    origin: Pos2,
}

impl PanelResponse {
    /// The series of this panel whose entry in the legend was clicked.
    pub(crate) fn clicked_series<'a>(&self, figure: &'a Figure) -> Option<&'a Series> {
        if let Layer::Series(series) = figure.panel(self.id)?.layers.get(self.clicked_layer?)? {
            Some(series)
        } else {
            None
        }
    }

    pub(crate) fn y_range(&self) -> [f64; 2] {
        self.frame.y.range
    }

    /// The point in data units that is at this place on the screen.
    pub(crate) fn data(&self, screen: Pos2) -> Point {
        let offset = screen - self.origin;
        self.frame.data([offset.x.into(), offset.y.into()])
    }

    /// Not finite for a point that the axes have no place for.
    #[cfg(test)]
    pub(crate) fn screen(&self, data: Point) -> Pos2 {
        paint::position(self.origin, self.frame.page(data))
    }
}

impl<'a> FigureView<'a> {
    /// `id` must differ from that of any other figure on the screen.
    pub(crate) fn new(id: Id, figure: &'a Figure, style: Style) -> Self {
        Self { id, figure, style, describe: None, is_zoomed: false }
    }

    /// Reads out the step under the pointer.
    pub(crate) fn describing(self, describe: Describe<'a>) -> Self {
        Self { describe: Some(describe), ..self }
    }

    /// Says whether a double click has a zoom to reset. If so, a click counts only once no second one has followed.
    pub(crate) fn zoomed(self, is_zoomed: bool) -> Self {
        Self { is_zoomed, ..self }
    }

    pub(crate) fn show(self, ui: &mut Ui) -> Vec<PanelResponse> {
        let room = ui.available_size_before_wrap();
        let bar = ui.spacing().scroll;
        let lay_out = |width: f32| figure::lay_out_legibly(self.figure, [width.into(), room.y.into()], &self.style);
        let drawing = lay_out(room.x);
        if drawing.size[1] <= room.y.into() {
            return self.place(ui, drawing, false);
        }
        let drawing = lay_out(room.x - bar.allocated_width());
        let area = ScrollArea::vertical().id_salt(self.id).min_scrolled_height(0.0).scroll_source(ScrollSource::ALL);
        area.show(ui, |ui| self.place(ui, drawing, true)).inner
    }

    fn place(&self, ui: &mut Ui, drawing: Drawing, scrolls: bool) -> Vec<PanelResponse> {
        let (rect, _) = ui.allocate_exact_size(drawing.size.map(|side| side as f32).into(), Sense::hover());
        let painter = ui.painter_at(rect);
        let is_plot = |frame: &&Frame| self.figure.panel(frame.id).is_some_and(|panel| !panel.hands_on);
        paint::background(&painter, rect.min, &drawing);
        // A plot's curves are left to egui_plot, and its labels go over those.
        let mut next = 0;
        for frame in drawing.panels.iter().filter(is_plot) {
            let areas = drawing.items[frame.content.start..frame.labels_from].iter().filter(|item| !plot::draws(item));
            paint::items(&painter, rect.min, drawing.items[next..frame.content.start].iter().chain(areas));
            next = frame.content.end;
        }
        paint::items(&painter, rect.min, drawing.items[next..].iter());
        let clicked = self.legend(ui, rect.min, &drawing);
        let can_move = !scrolls || ui.input(|input| input.multi_touch().is_some() || input.modifiers.command);
        let respond = |frame: Frame| {
            let panel = self.figure.panel(frame.id)?;
            let id = self.id.with((frame.id.column, frame.id.row));
            let (response, view) = if panel.hands_on {
                (ui.interact(paint::rectangle(rect.min, frame.rect), id, Sense::click_and_drag()), None)
            } else {
                let items = &drawing.items[frame.content.start..frame.labels_from];
                let plot =
                    PanelPlot { id, panel, frame: &frame, origin: rect.min, items, describe: self.describe, can_move };
                let shown = plot.show(ui);
                // The head of an arrow is not to be lost under a curve.
                let arrows = frame.arrows(panel).into_iter().map(|index| &drawing.items[index]);
                paint::items(&painter, rect.min, arrows.filter(|item| !plot::draws(item)));
                paint::items(&painter, rect.min, drawing.items[frame.labels_from..frame.content.end].iter());
                shown
            };
            let clicked_layer = clicked.filter(|(home, _)| *home == frame.id).map(|(_, layer)| layer);
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &panel.summary));
            let plot = paint::rectangle(rect.min, frame.rect);
            let strip = plot.with_min_x(plot.right()).with_max_x(plot.right() + frame.strip as f32);
            let strip = (panel.mass.is_some() && can_move).then(|| ui.interact(strip, id.with("mass"), Sense::DRAG));
            let mut shown =
                PanelResponse { id: frame.id, gesture: None, response, strip, clicked_layer, frame, origin: rect.min };
            if !panel.hands_on {
                let is_shifted = shown.response.clicked() && ui.input(|input| input.modifiers.shift);
                let click = match shown.response.interact_pointer_pos().filter(|_| is_shifted) {
                    Some(at) => Some(Gesture::ShiftClick(shown.data(at))),
                    None => self.single_click(ui.ctx(), id.with("click"), &shown).map(Gesture::Click),
                };
                shown.gesture = shown.response.double_clicked().then_some(Gesture::Reset).or(view).or(click);
            }
            Some(shown)
        };
        let panels: Vec<PanelResponse> = drawing.panels.into_iter().filter_map(respond).collect();
        if panels.iter().any(|panel| panel.gesture.is_some()) {
            ui.ctx().request_repaint();
        }
        panels
    }

    /// Where a panel has been clicked, in data units, unless that was a part of a double click.
    fn single_click(&self, ctx: &Context, id: Id, panel: &PanelResponse) -> Option<Point> {
        let response = &panel.response;
        let (now, is_pressed) = ctx.input(|input| (input.time, input.pointer.any_down()));
        let pass = ctx.cumulative_pass_nr();
        // A click that waits, and the time from which it counts. It is dropped if its panel leaves the screen.
        let kept: Option<((Point, f64), u64)> = ctx.data_mut(|data| data.remove_temp(id));
        let mut waiting = kept.filter(|(_, kept_in)| kept_in + 1 == pass).map(|(click, _)| click);
        if response.double_clicked() || response.triple_clicked() || response.dragged() {
            return None;
        } else if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let delay = ctx.options(|options| options.input_options.max_double_click_delay);
            waiting = Some((panel.data(at), now + if self.is_zoomed { delay } else { 0.0 }));
        }
        let (point, due) = waiting?;
        if now >= due && !is_pressed {
            return Some(point);
        }
        ctx.data_mut(|data| data.insert_temp(id, ((point, due), pass)));
        ctx.request_repaint_after_secs((due - now).max(0.0) as f32);
        None
    }

    /// Makes a button of each series in the legend. Gives the panel and the layer of one that was clicked.
    fn legend(&self, ui: &Ui, origin: Pos2, drawing: &Drawing) -> Option<(PanelId, usize)> {
        let mut clicked = None;
        for (index, entry) in drawing.legend.iter().enumerate() {
            let (place, panel, layer) = (entry.rect, entry.panel, entry.layer);
            let Some(Layer::Series(series)) = self.figure.panel(panel).and_then(|panel| panel.layers.get(layer)) else {
                continue;
            };
            let response =
                ui.interact(paint::rectangle(origin, place), self.id.with(("legend", index)), Sense::click());
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, tr!(click_to_hide_or_show, name = series.label))
            });
            if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                clicked = Some((panel, layer));
            }
        }
        clicked
    }
}

#[cfg(test)]
mod tests {
    use egui::{Event, Modifiers, PointerButton, vec2};
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable as _;

    use super::*;
    use crate::app::fonts::install_fonts;
    use crate::figure::{Theme, samples};

    fn harness(figure: Figure) -> Harness<'static, Vec<Gesture>> {
        let mut ready = false;
        let show = move |ui: &mut Ui, gestures: &mut Vec<Gesture>| {
            if !std::mem::replace(&mut ready, true) {
                return install_fonts(ui.ctx());
            }
            let panels = FigureView::new(Id::unique("figure"), &figure, Style::new(Theme::Light, 14.0)).show(ui);
            gestures.extend(panels.iter().filter_map(|panel| panel.gesture));
        };
        let mut harness = Harness::builder()
            .allow_missing_glyphs()
            .with_size([800.0, 560.0])
            .with_step_dt(0.02)
            .build_ui_state(show, Vec::new());
        harness.run_steps(2);
        harness
    }

    fn drag(harness: &mut Harness<'_, Vec<Gesture>>, button: PointerButton, from: Pos2, to: Pos2) -> Vec<Gesture> {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        let near = from + 8.0 * (to - from).normalized();
        let [start, nudge, end] = [from, near, to].map(Event::PointerMoved);
        for event in [start, press(from, true), nudge, end, press(to, false)] {
            harness.event(event);
            harness.step();
        }
        std::mem::take(harness.state_mut())
    }

    #[test]
    fn gestures_come_back_in_data_units() {
        let mut harness = harness(samples::lanes(2, 30, 3.0, 3.0));
        let rect = harness.get_by_label("Position of Explicit Euler").rect();
        assert!(harness.state().is_empty());

        let clicks = [0, 1].map(|_| drag(&mut harness, PointerButton::Primary, rect.center(), rect.center()));
        assert!(matches!(clicks[0][..], [Gesture::Click([t, _])] if (t - 1.5).abs() < 0.01), "{clicks:?}");
        assert_eq!(clicks[1], [Gesture::Reset]);

        let third = vec2(rect.width() / 3.0, 0.0);
        let pan = drag(&mut harness, PointerButton::Primary, rect.center(), rect.center() - third);
        let shift = |gesture: &Gesture| if let Gesture::View { x: Some([t, _]), y: None } = gesture { *t } else { 9.0 };
        assert!((pan.iter().map(shift).sum::<f64>() - 1.0).abs() < 0.1, "{pan:?}");

        let boxed =
            drag(&mut harness, PointerButton::Secondary, rect.center(), rect.center() + third + vec2(0.0, 30.0));
        let near = |[a, b]: [f64; 2]| (a - 1.5).abs() < 0.1 && (b - 2.5).abs() < 0.1;
        assert!(matches!(boxed[..], [Gesture::View { x: Some(x), y: Some(_) }] if near(x)), "{boxed:?}");
    }

    #[test]
    fn on_a_phone_the_lanes_wrap_and_scroll_before_their_type_gets_small() {
        let figure = samples::lanes(5, 30, 3.0, 3.0);
        let style = Style::new(Theme::Light, 14.0);
        let drawing = figure::lay_out_legibly(&figure, [360.0, 300.0], &style);
        assert!(drawing.size[1] > 300.0 && drawing.panels.iter().all(|frame| frame.rect.width() >= 52.0));
        assert_eq!(figure::lay_out_legibly(&figure, [830.0, 640.0], &style).size, [830.0, 640.0]);
    }

    #[test]
    fn every_sample_is_painted_with_finite_vertices() {
        for (name, figure) in samples::all() {
            let harness = harness(figure);
            let meshes = harness.ctx.tessellate(harness.output().shapes.clone(), 1.0);
            let finite = |clipped: &egui::ClippedPrimitive| match &clipped.primitive {
                egui::epaint::Primitive::Mesh(mesh) => mesh.vertices.iter().all(|vertex| vertex.pos.is_finite()),
                egui::epaint::Primitive::Callback(_) => true,
            };
            assert!(!meshes.is_empty() && meshes.iter().all(finite), "{name}");
        }
    }
}
