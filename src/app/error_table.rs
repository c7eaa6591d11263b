//! The table of errors beside a convergence plot, with its steps, its norm and the ways to take it away.

use egui::{Align, ComboBox, Grid, Id, Layout, RichText, ScrollArea, Ui};

use super::actions::{Action, Actions};
use super::field::typed_field;
use super::files::FileJob;
use super::session::Session;
use super::{clipboard, menus, theme};
use crate::analysis::theory::{ErrorTable, step_sizes};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::document::export::ErrorsFormat;
use crate::formula::list;
use crate::plots::{self, View};
use crate::run::Norm;

/// The width of the table, in type sizes.
pub(super) const EMS: f32 = 28.6;

const FORMATS: [(ErrorsFormat, &str, &str); 3] = [
    (ErrorsFormat::Tex, "LaTeX", "tex"),
    (ErrorsFormat::Csv, "CSV", "csv"),
    (ErrorsFormat::Markdown, "Markdown", "md"),
];

fn name_of(norm: Norm) -> &'static str {
    match norm {
        Norm::Max => tr!(largest_error_without_unit),
        Norm::Final => tr!(final_error),
        Norm::Rms => tr!(rms_error),
    }
}

/// Chooses between the table's runs and those that a study picks for itself.
pub(super) fn switch(ui: &mut Ui, view: &mut View) {
    let mut has_a_table = view.has_a_table_of_errors();
    if ui.checkbox(&mut has_a_table, tr!(table_of_errors)).on_hover_text(tr!(about_the_table_of_errors)).changed() {
        view.norm = has_a_table.then_some(Norm::Max);
        view.dt.clear();
    }
}

/// `table` is there once it is finished.
pub(super) fn choices(
    ui: &mut Ui,
    session: &Session,
    view: &mut View,
    table: Option<&ErrorTable>,
    actions: &mut Actions,
) {
    let scenario = session.scenario();
    ui.horizontal(|ui| {
        let name = scenario.symbols().rename("dt");
        ui.label(&name);
        let shown: Vec<String> =
            step_sizes(scenario, &view.dt).unwrap_or_default().into_iter().map(number::retypable).collect();
        let width = ui.available_width() - 12.0;
        let Some(typed) =
            typed_field(ui, Id::unique("time steps"), tr!(time_steps_of_the_table), &shown.join(", "), width)
        else {
            return;
        };
        let asked = if typed.trim().is_empty() { Ok(Vec::new()) } else { list::numbers(&typed) };
        let checked = asked.and_then(|asked| step_sizes(scenario, &asked).map(|_| asked));
        actions.push(Action::DismissError);
        view.dt = actions.check(checked.map_err(|error| error.in_file(name))).unwrap_or(view.dt.clone());
        view.norm.get_or_insert_default();
    });
    ui.horizontal_wrapped(|ui| {
        let mut norm = view.norm.unwrap_or_default();
        let list = ComboBox::from_id_salt("norm").selected_text(name_of(norm)).show_ui(ui, |ui| {
            Norm::ALL.into_iter().for_each(|choice| drop(ui.selectable_value(&mut norm, choice, name_of(choice))));
        });
        list.response.accessible_name(tr!(norm_of_the_errors));
        view.norm = if norm == view.norm.unwrap_or_default() { view.norm } else { Some(norm) };
        for (name, is_copied) in [(tr!(copy_table), true), (tr!(save), false)] {
            let menu = |ui: &mut Ui| {
                let chosen = FORMATS.into_iter().filter(|(_, name, _)| menus::item(ui, name, "")).last();
                let Some(((format, _, extension), table)) = chosen.zip(table) else { return };
                match actions.check(table.text(format)) {
                    Some(text) if is_copied => clipboard::copy_text(ui.ctx(), text),
                    Some(text) => actions.write(format!("{}-errors.{extension}", session.stem()), FileJob::Text(text)),
                    None => {}
                }
            };
            ui.add_enabled_ui(table.is_some(), |ui| {
                ui.menu_button(format!("{name} ▾"), menu).response.accessible_name(name)
            });
        }
    });
}

/// Each method's name heads its rows, which leaves the width to the numbers.
pub(super) fn rows(ui: &mut Ui, table: &ErrorTable) {
    let cells = table.pretty_cells();
    let Some((header, rows)) = cells.split_first() else {
        return;
    };
    let em = theme::em(ui);
    let line = |ui: &mut Ui, cells: &[String], text: fn(&str) -> RichText| {
        for (cell, ems) in cells[1..].iter().zip([5.0, 3.4, 6.0, 5.8, 3.6, 3.0]) {
            let room = egui::vec2(ems * em, 1.2 * em);
            ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Center), |ui| {
                ui.set_min_width(room.x);
                ui.add(egui::Label::new(text(cell)).extend());
            });
        }
        ui.end_row();
    };
    let grid =
        |id: usize| Grid::new(("errors", id)).spacing([0.2 * em, 0.0]).min_row_height(1.25 * em).min_col_width(0.0);
    grid(0).show(ui, |ui| line(ui, header, |cell| RichText::new(cell).weak()));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for ((place, _), rows) in table.lanes.iter().zip(rows.chunks(table.sizes.len())) {
            ui.label(theme::bold(&rows[0][0]).color(theme::colour(ui, plots::ink(&table.scenario, *place))));
            grid(1 + place)
                .striped(true)
                .show(ui, |ui| rows.iter().for_each(|row| line(ui, row, |cell| RichText::new(cell))));
        }
        table
            .notes()
            .into_iter()
            .for_each(|note| drop(ui.add(egui::Label::new(RichText::new(note).small().weak()).wrap())));
    });
}
