//! Building a small 2D system by mouse or keyboard. The result is an ordinary scenario.

mod canvas;
mod sketch;

use egui::{Align, Button, ComboBox, Context, DragValue, Grid, Id, Key, Layout, Modal, Modifiers, ScrollArea, Ui};
use glam::dvec2;
use serde_json::{Value, json};
use sketch::Sketch;

use super::field::{dragged, number_row};
use crate::base::i18n::tr;
use crate::scenario::Scenario;

/// The width of the fields beside the board, in points.
const FIELDS: f32 = 250.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum BoardTool {
    #[default]
    Mass,
    Spring,
    Pin,
    Delete,
}

impl BoardTool {
    /// Its name, and how to use it.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Mass => [tr!(masses), tr!(click_to_add_a_mass)],
            Self::Spring => [tr!(springs), tr!(drag_between_masses)],
            Self::Pin => [tr!(pins), tr!(click_a_mass_to_pin)],
            Self::Delete => [tr!(erase), tr!(click_a_mass_or_a_spring)],
        }
    }
}

/// It keeps its sketch while closed, so that a system can be run and then changed.
#[derive(Default)]
pub(crate) struct Builder {
    pub open: bool,
    sketch: Sketch,
    tool: BoardTool,
    /// The mass that the fields are for, and the one under the pointer's button.
    chosen: usize,
    held: Option<usize>,
    /// The sketch after each finished change, oldest first.
    history: Vec<Sketch>,
    /// What undo has taken back, latest last.
    undone: Vec<Sketch>,
}

impl Builder {
    /// The sketch, for the settings. It need not be a system that can run.
    pub(crate) fn remember(&self) -> Value {
        json!(Some(&self.sketch).filter(|sketch| **sketch != Sketch::default()))
    }

    pub(crate) fn resume(&mut self, stored: &Value) {
        if let Some(sketch) = Sketch::from_stored(stored) {
            self.sketch = sketch;
        }
    }

    /// Gives the scenario once the user asks to run it.
    pub(crate) fn show(&mut self, ctx: &Context) -> Option<Scenario> {
        if !self.open {
            return None;
        }
        if !ctx.input(|input| input.pointer.any_down()) && self.history.last() != Some(&self.sketch) {
            self.history.push(self.sketch.clone());
            self.undone.clear();
        }
        self.take_keys(ctx);
        let room = ctx.content_rect().size();
        let beside = if room.x >= FIELDS + 270.0 { FIELDS + 12.0 } else { 0.0 };
        let width = (room.x - beside - 58.0).min((room.y - 190.0) * 1.3).clamp(200.0, 640.0);
        let modal = Modal::new(Id::unique("builder")).show(ctx, |ui| {
            ui.set_width(width + beside);
            ui.heading(tr!(build_a_system));
            ui.horizontal_wrapped(|ui| {
                for tool in [BoardTool::Mass, BoardTool::Spring, BoardTool::Pin, BoardTool::Delete] {
                    ui.selectable_value(&mut self.tool, tool, tool.words()[0]);
                }
                ui.weak(self.tool.words()[1]);
            });
            let layout = if beside > 0.0 { Layout::left_to_right(Align::Min) } else { Layout::top_down(Align::Min) };
            ui.with_layout(layout, |ui| {
                self.canvas(ui, width);
                ui.vertical(|ui| {
                    ScrollArea::vertical()
                        .max_height(if beside > 0.0 { 0.76 } else { 0.5 } * width)
                        .show(ui, |ui| self.fields(ui))
                });
            });
            ui.separator();
            ui.horizontal_wrapped(|ui| self.foot(ui)).inner
        });
        self.open &= modal.inner.is_none() && !modal.should_close();
        modal.inner
    }

    /// A field that is being typed in has its own undo.
    fn take_keys(&mut self, ctx: &Context) {
        let is_free = !ctx.text_edit_focused() && !ctx.input(|input| input.pointer.any_down());
        let pressed = |modifiers, key| is_free && ctx.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
            self.redo();
        } else if pressed(Modifiers::COMMAND, Key::Z) {
            self.undo();
        }
    }

    fn undo(&mut self) {
        if let [.., earlier, _] = &self.history[..] {
            self.sketch = earlier.clone();
            self.undone.extend(self.history.pop());
        }
    }

    fn redo(&mut self) {
        if let Some(sketch) = self.undone.pop() {
            self.history.push(sketch.clone());
            self.sketch = sketch;
        }
    }

    fn remove(&mut self, mass: usize) {
        self.sketch.remove(mass);
        self.chosen = mass.saturating_sub(1);
    }

    fn fields(&mut self, ui: &mut Ui) {
        Grid::new("world").show(ui, |ui| {
            number_row(
                ui,
                tr!(gravity_with_unit),
                DragValue::new(&mut self.sketch.gravity).speed(0.1).range(-1e3..=1e3),
            );
            number_row(
                ui,
                tr!(damping_with_unit),
                DragValue::new(&mut self.sketch.damping).speed(0.02).range(0.0..=1e3),
            );
        });
        ui.separator();
        if ui.button(tr!(add_a_mass)).clicked() {
            let beside = self.sketch.masses.get(self.chosen).map(|mass| mass.position + dvec2(0.0, -0.5));
            self.chosen = self.sketch.add((beside.unwrap_or_default().max(-canvas::HALF) * 1e3).round() / 1e3);
        }
        let names: Vec<String> = self.sketch.masses.iter().map(sketch::Mass::name).collect();
        let Some(last) = names.len().checked_sub(1) else { return };
        self.chosen = self.chosen.min(last);
        ComboBox::from_label(tr!(chosen_mass)).show_index(ui, &mut self.chosen, names.len(), |index| &names[index]);
        let chosen = self.chosen;
        let mass = &mut self.sketch.masses[self.chosen];
        Grid::new("mass").show(ui, |ui| {
            for (axis, label) in ["x (m)", "y (m)"].into_iter().enumerate() {
                let half = canvas::HALF[axis];
                number_row(ui, label, DragValue::new(&mut mass.position[axis]).speed(0.02).range(-half..=half));
            }
            number_row(ui, tr!(mass_kg), DragValue::new(&mut mass.mass).speed(0.02).range(1e-3..=1e6));
        });
        let delete = ui.horizontal(|ui| {
            ui.checkbox(&mut mass.pinned, tr!(pinned));
            ui.button(tr!(delete_name, name = names[chosen])).clicked()
        });
        ui.separator();
        ui.label(tr!(springs_from_mass, name = names[chosen]));
        Grid::new("springs").show(ui, |ui| {
            for (other, name) in names.iter().enumerate().filter(|(other, _)| *other != chosen) {
                let link = self.sketch.link_between([chosen, other]);
                let switch = ui.checkbox(&mut link.is_some(), tr!(to_name, name = name));
                match link {
                    Some(link) if switch.changed() => drop(self.sketch.links.remove(link)),
                    None if switch.changed() => self.sketch.join([chosen, other]),
                    Some(link) => {
                        let field = DragValue::new(&mut self.sketch.links[link].stiffness).range(0.0..=1e7);
                        dragged(ui, field).labelled_by(switch.id);
                    }
                    None => {}
                }
                ui.end_row();
            }
        });
        if delete.inner {
            self.remove(chosen);
        }
    }

    fn foot(&mut self, ui: &mut Ui) -> Option<Scenario> {
        let scenario = self.sketch.scenario();
        let run = ui.add_enabled(scenario.is_ok(), Button::new(tr!(run_this_system))).clicked();
        let mut button = |is_enabled: bool, name: &str, keys: &str| {
            let keys = super::keys::spelled(ui.ctx(), keys);
            ui.add_enabled(is_enabled, Button::new(name)).on_hover_text(keys).clicked()
        };
        if button(self.history.len() > 1, tr!(undo), "Ctrl+Z") {
            self.undo();
        }
        if button(!self.undone.is_empty(), tr!(redo), "Ctrl+Y") {
            self.redo();
        }
        if ui.button(tr!(clear_the_board)).clicked() {
            self.sketch.masses = Vec::new();
            self.sketch.links = Vec::new();
        }
        self.open &= !ui.button(tr!(leave)).clicked();
        scenario.inspect_err(|error| drop(ui.weak(error.message()))).ok().filter(|_| run)
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable as _;

    use super::*;

    #[test]
    fn named_controls_build_a_double_pendulum() {
        let show = |ui: &mut Ui, (builder, built): &mut (Builder, Option<Scenario>)| {
            *built = builder.show(ui.ctx()).or(built.take());
        };
        let start = (Builder { open: true, chosen: 1, ..Builder::default() }, None);
        let mut window =
            Harness::builder().allow_missing_glyphs().with_size([1024.0, 768.0]).build_ui_state(show, start);
        for label in ["Add a mass", "to m2", "Clear the board", "Undo", "Run this system"] {
            window.run_steps(3);
            window.get_by_label(label).click();
        }
        window.run_steps(3);
        let model = window.state().1.as_ref().unwrap().system().as_particles().unwrap();
        assert_eq!(model.springs.iter().map(|spring| spring.ends).collect::<Vec<_>>(), [[0, 1], [2, 1]]);
        assert!(!window.state().0.open);
    }
}
