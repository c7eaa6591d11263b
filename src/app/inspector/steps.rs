//! A stretch of one lane's steps at full precision, replayed a slice at a time.

use std::ops::Range;
use std::sync::Arc;

use egui::{Button, DragValue, RichText, ScrollArea, TextStyle, Ui};

use super::Look;
use crate::app::clipboard;
use crate::app::field::dragged;
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::plots::Inspection;
use crate::run::{NamedQuantity, Row, Simulation, Timeline};

const MOST_ROWS: u64 = 10_000;

#[derive(Default)]
pub(super) struct Steps {
    page: Option<StepTable>,
    /// The step that was last scrolled into view.
    followed: Option<u64>,
}

struct StepTable {
    lane: usize,
    steps: Range<u64>,
    replay: Simulation,
    rows: Vec<Row>,
    /// The longest entry of each column, without its sign.
    widths: Vec<usize>,
}

impl StepTable {
    /// True once every row is there.
    fn fill(&mut self, budget: Budget) -> bool {
        loop {
            let wanted = self.steps.start + self.rows.len() as u64;
            if wanted >= self.steps.end || self.replay.lanes()[self.lane].stop().is_some() {
                return true;
            }
            self.replay.advance_to(wanted.min(self.replay.step() + self.replay.setup().slice()));
            if let Some(row) = self.replay.rows().into_iter().nth(self.lane).filter(|row| row.step() == wanted) {
                if self.widths.is_empty() {
                    self.widths = self.header().iter().map(String::len).collect();
                }
                let cells = self.cells(&row);
                for (width, cell) in self.widths.iter_mut().zip(cells) {
                    *width = cell.trim_start_matches('-').len().max(*width);
                }
                self.rows.push(row);
            }
            if budget.is_spent() {
                return false;
            }
        }
    }

    /// Those of the CSV of `springlab run`, less any that would stay empty.
    fn columns(&self) -> impl Iterator<Item = &NamedQuantity> {
        let setup = self.replay.setup();
        setup.columns().iter().filter(|column| !(setup.reference.has_balance() && column.needs_the_reference()))
    }

    fn header(&self) -> Vec<String> {
        ["step", "t"].map(String::from).into_iter().chain(self.columns().map(|column| column.name.clone())).collect()
    }

    fn cells(&self, row: &Row) -> Vec<String> {
        let values = self.columns().map(|column| row.cell(column).map(number::exact).unwrap_or_default());
        [row.step().to_string(), number::exact(row.t())].into_iter().chain(values).collect()
    }

    /// With tabs between cells, which spreadsheets paste as columns.
    fn text(&self) -> String {
        let rows = [self.header()].into_iter().chain(self.rows.iter().map(|row| self.cells(row)));
        rows.map(|cells| cells.join("\t") + "\n").collect()
    }
}

impl Steps {
    /// Gives the step of a row that was clicked.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        timeline: &Timeline,
        choices: &mut Inspection,
        lane: usize,
        look: Look,
    ) -> Option<u64> {
        let cursor = timeline.now().step();
        let last = timeline.scenario().steps();
        let count = choices.steps.clamp(1, MOST_ROWS);
        let mut first = choices.from_step.unwrap_or(cursor - cursor % count).min(last);
        let steps = first..(first + count).min(last + 1);
        self.page.take_if(|page| {
            (page.lane, &page.steps) != (lane, &steps) || !Arc::ptr_eq(page.replay.setup(), timeline.setup())
        });
        let page = self.page.get_or_insert_with(|| StepTable {
            lane,
            replay: timeline.branch(steps.start),
            steps,
            rows: Vec::new(),
            widths: Vec::new(),
        });
        let is_full = page.fill(Budget::millis(3));
        if !is_full {
            ui.ctx().request_repaint();
        }
        ui.horizontal_wrapped(|ui| {
            if !look.is_presenting {
                let label = ui.label(tr!(from_step));
                if dragged(ui, DragValue::new(&mut first).range(0..=last)).labelled_by(label.id).changed() {
                    choices.from_step = Some(first);
                }
                let label = ui.label(tr!(number_of_rows));
                dragged(ui, DragValue::new(&mut choices.steps).range(1..=MOST_ROWS)).labelled_by(label.id);
                let mut follows = choices.from_step.is_none();
                if ui.checkbox(&mut follows, tr!(follow_the_cursor)).changed() {
                    choices.from_step = (!follows).then_some(first);
                }
                if ui.add_enabled(is_full, Button::new(tr!(copy_table))).clicked() {
                    clipboard::copy_text(ui.ctx(), page.text());
                }
            }
            if !is_full {
                ui.label(tr!(replaying_step_n, n = page.replay.step()));
            } else if let Some(ending) = page.replay.lanes()[lane].ending(timeline.setup()) {
                ui.colored_label(ui.visuals().warn_fg_color, ending);
            }
        });
        let newly_at = (self.followed != Some(cursor) && is_full).then_some(cursor);
        self.followed = newly_at.or(self.followed);
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| table(ui, page, cursor, newly_at.is_some())).inner
    }
}

fn table(ui: &mut Ui, page: &StepTable, cursor: u64, reveal: bool) -> Option<u64> {
    let line = |cells: Vec<String>| {
        // A space where there is no sign keeps the digits in line.
        let pad = |(cell, &width): (&String, &usize)| match cell.strip_prefix('-') {
            Some(digits) => format!("-{digits:width$} "),
            None => format!(" {cell:width$} "),
        };
        RichText::new(cells.iter().zip(&page.widths).map(pad).collect::<String>()).monospace()
    };
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add(egui::Label::new(line(page.header()).strong()).extend());
    let height = ui.text_style_height(&TextStyle::Monospace);
    let mut area = ScrollArea::vertical().auto_shrink([true, false]);
    if reveal && page.steps.contains(&cursor) {
        let above = (cursor - page.steps.start) as f32 * (height + 3.0);
        area = area.vertical_scroll_offset((above - ui.available_height() / 2.0).max(0.0));
    }
    let mut clicked = None;
    area.show_rows(ui, height, page.rows.len(), |ui, visible| {
        for row in page.rows.get(visible).unwrap_or_default() {
            let fill = match row.step() {
                step if step == cursor => ui.visuals().selection.bg_fill,
                step if step % 2 == 1 => ui.visuals().faint_bg_color,
                _ => egui::Color32::TRANSPARENT,
            };
            let label = egui::Label::new(line(page.cells(row)).strong().background_color(fill)).extend();
            if ui.add(label.sense(egui::Sense::click())).clicked() {
                clicked = Some(row.step());
            }
        }
    });
    clicked
}
