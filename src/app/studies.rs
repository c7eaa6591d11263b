//! The studies in the window, and the point on the stability maps that sets dt and damping.

use egui::{CursorIcon, EventFilter, Id, Key, Modifiers, ProgressBar, StrokeKind, Ui};

use super::actions::Actions;
use super::figure_view::{FigureView, Gesture, PanelResponse};
use super::scene_tools::Change;
use super::stage::Shown;
use super::{error_table, theme};
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Panel, Point};
use crate::plots::studies::{Studies, position};
use crate::plots::{PlotKind, View};
use crate::run::Setup;
use crate::scenario::Scenario;

/// An arrow key moves the point by this part of a map.
const NUDGE: f64 = 1.0 / 80.0;

#[derive(Default)]
pub(crate) struct StudyView {
    studies: Studies,
    /// Whether the drag in progress has changed the scenario yet.
    drag_has_changed: bool,
}

impl StudyView {
    /// Works on the study that `view` names and draws it in the room that is left.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        Shown { session, lessons, .. }: &Shown,
        view: &mut View,
        actions: &mut Actions,
    ) -> Option<Change> {
        let (setup, style) = (session.timeline().setup(), lessons.figure_style(ui));
        // A lesson has chosen for its reader.
        if view.kind.is_a_study_of_errors() && !lessons.is_open() {
            error_table::switch(ui, view);
        }
        let unfinished = self.studies.advance(setup, view, session.frame);
        if view.has_a_table_of_errors() {
            let room = ui.available_size();
            let table = self.studies.table(view).and_then(Result::ok).filter(|table| table.is_done());
            let em = if lessons.is_presenting() {
                (style.type_size as f32).min(0.55 * room.x / error_table::EMS)
            } else {
                theme::em(ui)
            };
            let panel = match room.x >= 1.7 * error_table::EMS * em {
                true => egui::Panel::right("errors beside").exact_size(error_table::EMS * em + 12.0),
                false => egui::Panel::bottom("errors below").exact_size(0.5 * room.y),
            };
            let frame = egui::Frame::new().inner_margin(egui::Margin { left: 8, top: 4, ..egui::Margin::ZERO });
            panel.frame(frame).resizable(false).show(ui, |ui| {
                super::lessons::set_type_size(ui, em.min((room.x - 12.0) / error_table::EMS));
                if !lessons.is_presenting() {
                    error_table::choices(ui, session, view, table, actions);
                }
                table.into_iter().for_each(|table| error_table::rows(ui, table));
            });
        }
        let mut figure = self.studies.figure(setup, view);
        lessons.tidy_for_a_hall(&mut figure);
        let has_a_point = figure.columns.iter().flat_map(|column| &column.panels).all(|panel| panel.hands_on);
        if view.kind == PlotKind::Stability && has_a_point && !lessons.is_presenting() {
            ui.label(tr!(drag_the_point_to_set_dt));
        }
        let room = ui.available_rect_before_wrap();
        let panels = FigureView::new(Id::unique("study"), &figure, style).show(ui);
        if let Some(fraction) = unfinished {
            // Over the figure, so that nothing moves when it goes.
            let text = tr!(computing_percent, percent = (100.0 * fraction) as u32);
            let place = egui::Rect::from_center_size(room.center(), egui::vec2(240.0, ui.spacing().interact_size.y));
            ui.place(place, ProgressBar::new(fraction).text(text));
            ui.ctx().request_repaint();
        }
        let held =
            view.kind == PlotKind::Stability && panels.iter().any(|panel| panel.response.is_pointer_button_down_on());
        self.studies.hold_ranges(held);
        let mut target = None;
        for shown in &panels {
            if let Some(series) = shown.clicked_series(&figure) {
                view.switch_curve(crate::plots::curve_key(&setup.scenario, view, series));
            }
            match (shown.gesture, figure.panel(shown.id)) {
                (Some(Gesture::View { x, y }), _) => view.zoom(view.kind, x, y.filter(|_| shown.id.row == 0)),
                (Some(Gesture::Reset), _) => view.reset_zoom(),
                (_, Some(panel)) if panel.hands_on => target = target.or(aim(ui, shown, panel, position(setup))),
                _ => {}
            }
        }
        let scenario = target
            .map(|target| moved(setup, target))
            .filter(|scenario| scenario.as_ref().ok() != Some(&setup.scenario));
        let continues = held && self.drag_has_changed;
        self.drag_has_changed = held && (continues || scenario.is_some());
        scenario.map(|scenario| Change { scenario, continues }).inspect(|_| ui.ctx().request_repaint())
    }
}

/// Where on one map the pointer or the keys want the point, which is now at `here`.
fn aim(ui: &Ui, shown: &PanelResponse, panel: &Panel, here: Point) -> Option<Point> {
    let response = shown.response.clone().on_hover_cursor(CursorIcon::Crosshair);
    let extent = [panel.x.max?, panel.y.max?];
    // A step must be positive.
    let least = [extent[0] * NUDGE / 4.0, 0.0];
    if let Some(pointer) =
        response.interact_pointer_pos().filter(|_| response.is_pointer_button_down_on() || response.clicked())
    {
        response.request_focus();
        let still = ui.input(|input| !input.pointer.any_pressed() && input.pointer.delta() == egui::Vec2::ZERO);
        // Just inside the edge, or rounding would push the point over it and the map would grow.
        return (!still)
            .then(|| [0, 1].map(|axis| shown.data(pointer)[axis].min(0.99 * extent[axis]).max(least[axis])));
    }
    if !response.has_focus() {
        return None;
    }
    ui.painter().rect_stroke(response.rect, 0.0, ui.visuals().selection.stroke, StrokeKind::Outside);
    let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
    let presses = |key: Key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
    let moves = [presses(Key::ArrowRight) - presses(Key::ArrowLeft), presses(Key::ArrowUp) - presses(Key::ArrowDown)];
    let nudged = |axis: usize| match moves[axis] {
        0.0 => here[axis],
        count => (here[axis] + count * NUDGE * extent[axis]).max(least[axis]),
    };
    (moves != [0.0; 2]).then(|| [nudged(0), nudged(1)])
}

/// The scenario with its `(ω·dt, k·dt)` at `target`, to three digits. With no spring, dt stays.
fn moved(setup: &Setup, [h, q]: Point) -> Result<Scenario> {
    let rounded = |value: f64| number::rounded(value, 3);
    let omega = crate::analysis::theory::Modes::highest_omega(setup);
    let before = &setup.scenario;
    let scenario =
        if omega > 0.0 && h != position(setup)[0] { before.with_dt(rounded(h / omega))? } else { before.clone() };
    let damping: f64 = rounded(q / scenario.dt());
    let scenario = scenario.edit(|edit| edit.set("damping", damping))?;
    if scenario.system().damping == damping {
        return Ok(scenario);
    }
    // Some particle's own damping overrides the scenario's.
    scenario.edit(|edit| edit.set("particle.*.damping", damping))
}

#[cfg(test)]
mod tests {
    use egui_kittest::kittest::Queryable as _;

    use super::*;
    use crate::app::tests::Window;

    #[test]
    fn a_drag_is_one_change_and_the_arrow_keys_go_on_from_it() {
        let mut window = Window::with("a.toml", "dt = 0.1\ndamping = 1\nmethods = ['verlet']\n[oscillator]\nomega = 6");
        window.app().session.view.kind = PlotKind::Stability;
        while !window.shows("; you are here") {
            window.settle();
        }
        let is_at = |window: &mut Window, expected: Point| {
            window.settle();
            let found = position(window.app().session.timeline().setup());
            assert!((0..2).all(|axis| (found[axis] - expected[axis]).abs() < 0.02), "{found:?}");
        };
        is_at(&mut window, [0.6, 0.1]);
        let map = window.0.get_by_label_contains("; you are here").rect();
        let [from, to] = [[0.25, 0.5], [0.75, 0.75]].map(|part| map.lerp_inside(part));
        window.0.hover_at(from);
        window.0.drag_at(from);
        is_at(&mut window, [1.0, 2.0]);
        window.0.hover_at(to);
        window.settle();
        window.0.drop_at(to);
        is_at(&mut window, [3.0, 1.0]);
        window.press(Modifiers::COMMAND, Key::Z);
        is_at(&mut window, [0.6, 0.1]);
        window.press(Modifiers::COMMAND, Key::Y);
        window.press(Modifiers::NONE, Key::ArrowUp);
        window.press(Modifiers::NONE, Key::ArrowLeft);
        is_at(&mut window, [2.95, 1.05]);
    }
}
