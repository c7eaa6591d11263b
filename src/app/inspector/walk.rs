//! Walking through the step at the cursor, for one lane or for two side by side.

use std::sync::Arc;

use egui::{Button, DragValue, Key, Modifiers, Rect, RichText, ScrollArea, Ui, UiBuilder, pos2};

use super::{lines, plane};
use crate::analysis::explain::{self, Explanation, Pair, PhaseState};
use crate::app::field::dragged;
use crate::app::figure_view::{self, FigureView};
use crate::app::theme::{self, em};
use crate::base::i18n::{Lang, tr};

use crate::base::text::number;
use crate::figure::{Ink, Style};
use crate::run::{Setup, Simulation};

/// The widths, in type sizes, that the picture needs to fit beside the lines of one method and of two.
const WIDE: [f32; 2] = [52.0, 100.0];
/// Below this width everything stands in one column.
const NARROW: f32 = 33.0;
const GAP: f32 = 12.0;
/// Frames.
const LONGEST_WAIT: u32 = 20;

pub(super) struct Walk {
    /// How many rows are worked out; `None` for all of them, at every step.
    worked: Option<usize>,
    digits: usize,
    /// The coordinate in the phase plane; by default the one that moves most.
    axis: Option<usize>,
    sheet: Option<ExplainedStep>,
    /// Frames for which the sheet has been out of date.
    waited: u32,
}

impl Default for Walk {
    fn default() -> Self {
        Self { worked: None, digits: 6, axis: None, sheet: None, waited: 0 }
    }
}

/// One lane's step.
pub(super) struct Side {
    pub name: String,
    pub ink: Ink,
    pub step: Explanation,
    pub exact: Vec<PhaseState>,
}

/// What is on show, kept until the step or a choice changes.
struct ExplainedStep {
    setup: Arc<Setup>,
    key: (u64, Vec<usize>, usize, Lang),
    sides: Vec<Side>,
    /// Why a chosen lane has no side.
    stopped: Vec<String>,
    rows: Vec<Pair>,
}

impl ExplainedStep {
    fn new(now: &Simulation, key: (u64, Vec<usize>, usize, Lang)) -> Self {
        let scenario = &now.setup().scenario;
        let mut sides = Vec::new();
        let mut stopped = Vec::new();
        for &lane in &key.1 {
            let name = scenario.symbols().rename(&scenario.lanes()[lane].name());
            let ink = crate::plots::ink(scenario, lane);
            match Explanation::for_the_window(now, lane, key.2) {
                Ok(mut step) => {
                    step.notes
                        .iter_mut()
                        .chain(&mut step.trials)
                        .for_each(|note| *note = scenario.symbols().rename(note));
                    sides.push(Side { name, ink, exact: step.exact_path(), step });
                }
                Err(why) => stopped.push(format!("{name}: {why}")),
            }
        }
        let rows = match &sides[..] {
            [left, right] => explain::side_by_side(&left.step.lines, &right.step.lines),
            [only] => {
                (0..only.step.lines.len()).map(|line| Pair { lines: [Some(line), None], differs: false }).collect()
            }
            _ => Vec::new(),
        };
        Self { setup: Arc::clone(now.setup()), key, sides, stopped, rows }
    }
}

impl Walk {
    /// Gives the next step's number when the user walks on past the last line.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        (now, is_busy): (&Simulation, bool),
        lanes: &[usize],
        style: Style,
    ) -> Option<u64> {
        let key = (now.step(), lanes.to_vec(), self.digits, Lang::current());
        let mut scroll = self.sheet.as_ref().is_some_and(|sheet| sheet.key.0 != now.step()) && self.worked.is_some();
        if scroll {
            self.worked = Some(0);
        }
        let is_current =
            self.sheet.as_ref().is_some_and(|sheet| sheet.key == key && Arc::ptr_eq(&sheet.setup, now.setup()));
        // While a drag or a seek takes each frame's time, the last step stays on show under its own number.
        self.waited = if !is_current && !scroll && is_busy && self.waited < LONGEST_WAIT { self.waited + 1 } else { 0 };
        if self.waited > 0 {
            ui.ctx().request_repaint();
        }
        let kept = self.sheet.take().filter(|_| is_current || self.waited > 0);
        let sheet = kept.unwrap_or_else(|| ExplainedStep::new(now, key));
        let before = self.worked;
        let next = ui.horizontal_wrapped(|ui| self.controls(ui, now, &sheet)).inner;
        scroll |= self.worked != before;
        for why in &sheet.stopped {
            ui.colored_label(ui.visuals().warn_fg_color, why);
        }
        if !sheet.sides.is_empty() && ui.available_width() < NARROW * em(ui) {
            ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| self.contents(ui, &sheet, scroll, style));
        } else if !sheet.sides.is_empty() {
            self.contents(ui, &sheet, scroll, style);
        }
        self.sheet = Some(sheet);
        next
    }

    fn controls(&mut self, ui: &mut Ui, now: &Simulation, sheet: &ExplainedStep) -> Option<u64> {
        let scenario = &now.setup().scenario;
        let rows = sheet.rows.len();
        let title = tr!(step_from_to, from = sheet.key.0, to = sheet.key.0 + 1);
        ui.label(theme::bold(title));
        if let Some(name) = &scenario.system().chosen_particle {
            ui.label(crate::base::error::quote(name).trim_matches('`'));
        }
        ui.separator();
        let listening = !ui.ctx().text_edit_focused() && !egui::Popup::is_any_open(ui.ctx());
        let [up, down] = [Key::ArrowUp, Key::ArrowDown].map(|key| {
            if listening { ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) } else { 0 }
        });
        if up + down > 0 {
            // Or egui would also move the focus to the control above or below.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let worked = self.worked.map(|worked| worked.min(rows));
        let (forward, can_go_on) = match worked {
            None => (tr!(walk_through), true),
            Some(worked) if worked < rows => (tr!(next_line), true),
            Some(_) => (tr!(next_step), now.step() < scenario.steps()),
        };
        let button = Button::new(format!("↑ {}", tr!(previous_line)));
        let up = up + usize::from(ui.add_enabled(worked != Some(0), button).clicked());
        let button = Button::new(format!("↓ {forward}")).min_size(egui::vec2(130.0, 0.0));
        let down = down + usize::from(ui.add_enabled(can_go_on, button).clicked());
        let next = (down > 0 && can_go_on && worked == Some(rows)).then_some(now.step() + 1);
        if down > 0 {
            self.worked = Some(worked.map_or(down - 1, |worked| worked + down).min(rows));
        } else if up > 0 {
            self.worked = Some(worked.unwrap_or(rows).saturating_sub(up));
        }
        if ui.add_enabled(worked.is_some(), Button::new(tr!(whole_step))).clicked() {
            self.worked = None;
        }
        // The label stays beside its box.
        if ui.available_size_before_wrap().x < 8.0 * em(ui) {
            ui.end_row();
        } else {
            ui.separator();
        }
        let label = ui.label(tr!(digits));
        dragged(ui, DragValue::new(&mut self.digits).range(3..=17).speed(0.05)).labelled_by(label.id);
        if scenario.system().dimension > 1 {
            ui.separator();
            ui.label(tr!(draw));
            let shown = self.axis(sheet);
            for (axis, name) in ["x", "y", "z"].into_iter().enumerate().take(scenario.system().dimension) {
                if ui.selectable_label(axis == shown, name).clicked() {
                    self.axis = Some(axis);
                }
            }
        }
        next
    }

    fn axis(&self, sheet: &ExplainedStep) -> usize {
        let liveliest = |side: &Side| {
            let [[x0, v0], [x1, v1]] = side.step.ends();
            ((x1 - x0).abs() + (v1 - v0).abs() / sheet.setup.reference.omega().unwrap_or(1.0)).max_position()
        };
        let axis = self.axis.or(sheet.sides.first().map(liveliest));
        axis.filter(|&axis| axis < sheet.setup.scenario.system().dimension).unwrap_or(0)
    }

    fn contents(&self, ui: &mut Ui, sheet: &ExplainedStep, scroll: bool, style: Style) {
        ui.add_space(GAP / 2.0);
        let colours: Vec<_> =
            sheet.sides.iter().map(|side| figure_view::colour(style.theme.colour(side.ink))).collect();
        let worked = self.worked.map(|worked| worked.min(sheet.rows.len()));
        let show_lines = |ui: &mut Ui| lines::show(ui, &sheet.sides, &colours, &sheet.rows, worked, scroll);
        let is_narrow = ui.available_width() < NARROW * em(ui);
        // In one column the lines scroll with the rest, so that one swipe reaches them all.
        if is_narrow {
            ui.scope(show_lines);
        }
        let mut room = ui.available_rect_before_wrap();
        if is_narrow {
            room.set_height(500.0);
        }
        let row = ui.text_style_height(&egui::TextStyle::Body) + 1.0;
        let outcome_height = ((8 + sheet.sides.len()) as f32 * row + GAP).min(0.48 * room.height());
        let wide = WIDE[sheet.sides.len() - 1] * em(ui);
        // Short methods leave room for a taller picture.
        let outcome_height = match sheet.rows.len() {
            _ if room.width() > wide || is_narrow => outcome_height,
            ..=4 => 0.45 * room.height(),
            _ => outcome_height.min(0.36 * room.height()),
        };
        let (text, picture, outcome);
        if is_narrow {
            text = room;
            (picture, outcome) = room.split_top_bottom_at_y(room.bottom() - outcome_height);
        } else if room.width() > wide {
            let rest;
            (text, rest) = room.split_left_right_at_fraction(if sheet.sides.len() == 1 { 0.6 } else { 0.66 });
            (picture, outcome) = rest.split_top_bottom_at_y(room.bottom() - outcome_height);
        } else {
            let rest;
            (text, rest) = room.split_top_bottom_at_y(room.bottom() - outcome_height);
            (picture, outcome) = rest.split_left_right_at_fraction(0.52);
        }
        let text = Rect::from_min_max(text.min, pos2(text.right() - GAP / 2.0, text.bottom() - GAP / 2.0));
        let mut part = |name: &str, rect: Rect| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));

        if !is_narrow {
            ScrollArea::vertical().auto_shrink(false).show(&mut part("lines", text), show_lines);
        }

        let done = &sheet.rows[..worked.unwrap_or(sheet.rows.len())];
        let counts = [0, 1].map(|side| done.iter().filter(|row| row.lines[side].is_some()).count());
        let symbols = sheet.setup.scenario.symbols();
        let figure = plane::figure(&sheet.sides, counts, worked.is_some(), self.axis(sheet), &sheet.setup);
        FigureView::new(egui::Id::unique("inspector plane"), &figure, style).show(&mut part("plane", picture));

        ScrollArea::vertical().auto_shrink(false).show(
            &mut part("outcome", outcome.shrink2(egui::vec2(GAP, 2.0))),
            |ui| {
                if done.len() < sheet.rows.len() {
                    ui.add_space(GAP);
                    ui.add(egui::Label::new(tr!(work_out_the_next_line_first)).wrap());
                } else {
                    show_outcome(ui, &sheet.sides, &colours, symbols);
                }
            },
        );
        ui.advance_cursor_after_rect(room);
    }
}

fn show_outcome(ui: &mut Ui, sides: &[Side], colours: &[egui::Color32], symbols: crate::scenario::Symbols) {
    let outcomes: Vec<_> = sides.iter().map(|side| side.step.outcome(number::pretty)).collect();
    let Some(first) = outcomes.first() else { return };
    // The names take about ten em and a number eight; vectors wrap in what is left.
    let size = (ui.available_width() / 19.5).floor().max(12.0).min(em(ui));
    ui.style_mut().override_font_id = Some(egui::FontId::proportional(size));
    let widest = ((ui.available_width() - 11.0 * size) / sides.len() as f32 - GAP).max(8.0 * size);
    egui::Grid::new("outcome").striped(true).min_row_height(0.0).spacing([GAP, 1.0]).show(ui, |ui| {
        if sides.len() > 1 {
            ui.label("");
            for (side, colour) in sides.iter().zip(colours) {
                ui.label(theme::bold(&side.name).color(*colour));
            }
            ui.end_row();
        }
        for (index, (name, _)) in first.iter().enumerate() {
            let values: Vec<Option<&str>> = outcomes.iter().map(|outcome| outcome[index].1.as_deref()).collect();
            if values.iter().any(Option::is_some) {
                ui.label(symbols.rename(name));
                for value in values {
                    ui.vertical(|ui| {
                        ui.set_max_width(widest);
                        ui.add(egui::Label::new(RichText::new(value.unwrap_or("–")).strong()).wrap());
                    });
                }
                ui.end_row();
            }
        }
    });
}
