//! The marks of a class.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use egui_extras::{Column, TableBuilder};

use super::Homework;
use crate::app::actions::{Action, Actions};
use crate::app::theme;
use crate::base::i18n::tr;
use crate::homework::{Outcome, tally};
use crate::scenario::Scenario;

/// Points. A longer file name is cut short, so that the verdict beside it stays in sight.
const FILE_WIDTH: f32 = 120.0;

impl Homework {
    pub(super) fn table(&mut self, ui: &mut Ui, height: f32, actions: &mut Actions) {
        let Some(class) = &self.class else { return };
        ui.label(theme::bold(tally(class.reports().iter().map(|(report, _)| report))));
        ScrollArea::horizontal().id_salt("marks").show(ui, |ui| self.rows(ui, height, actions));
    }

    /// A click on a row shows that student's data, under that student's scenario.
    fn rows(&mut self, ui: &mut Ui, height: f32, actions: &mut Actions) {
        let Some(class) = &self.class else { return };
        let rows = class.reports();
        let names = [
            tr!(marks_file),
            tr!(marks_student),
            tr!(marks_verdict),
            tr!(marks_method),
            tr!(marks_slip),
            tr!(marks_first_bad_step),
            tr!(marks_steps_covered),
        ];
        let shown: Vec<usize> = (0..names.len()).filter(|&field| field != 1 || self.marking.roster.is_some()).collect();
        let row_height = ui.text_style_height(&egui::TextStyle::Body) + 2.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let table = TableBuilder::new(ui)
            .striped(true)
            .sense(Sense::click())
            .min_scrolled_height(height - 50.0)
            .max_scroll_height(height - 50.0)
            .column(Column::remainder().at_least(FILE_WIDTH).clip(true))
            .columns(Column::auto(), shown.len() - 1);
        // A column that is not clipped grows to fit its text.
        let label = |ui: &mut Ui, text: RichText| drop(ui.add(Label::new(text).selectable(false)));
        let table = table.header(row_height, |mut row| {
            shown.iter().for_each(|&field| drop(row.col(|ui| label(ui, RichText::new(names[field]).small().weak()))))
        });
        let mut clicked = None;
        table.body(|body| {
            body.rows(row_height, rows.len(), |mut row| {
                let (report, _) = &rows[row.index()];
                let (outcome, fields) = (report.verdict().outcome, report.fields());
                row.set_selected(self.marking.only.as_ref() == Some(&report.file));
                for &field in &shown {
                    row.col(|ui| match (field, &fields[field]) {
                        (0, _) => label(
                            ui,
                            report.file.split_once(".zip/").map_or(&*report.file, |(_, inside)| inside).into(),
                        ),
                        (2, _) => label(ui, RichText::new(outcome.name()).color(theme::colour(ui, self.ink(outcome)))),
                        (_, value) => label(
                            ui,
                            value
                                .as_u64()
                                .map_or(value.as_str().unwrap_or_default().to_owned(), |number| number.to_string())
                                .into(),
                        ),
                    });
                }
                clicked = (row.response().clicked() && outcome != Outcome::Missing).then_some(row.index()).or(clicked);
            });
        });
        if let Some(((report, own), (marked, _))) = clicked.map(|index| &rows[index]).zip(class.asked.as_ref()) {
            let scenario = own.as_deref().map_or_else(|| Ok(marked.clone()), Scenario::from_toml);
            actions.push(Action::Change { scenario, gesture: None });
            self.marking.only = Some(report.file.clone());
            self.one.asked = None;
        }
    }
}
