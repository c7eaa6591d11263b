//! The dialog's boxes for the names and colours of curves, and for notes.

use std::collections::BTreeMap;

use egui::{Button, Grid, Id, RichText, TextEdit, Ui};

use super::ExportDialog;
use super::choices::choice;
use crate::app::field::live_text;
use crate::base::i18n::tr;
use crate::figure::{Ink, LegendPlace, StepMarks, Theme};
use crate::plots::{self, PlotKind, View, Words};
use crate::scenario::Scenario;

/// A box for the entry `key`. Emptying it brings back the usual text, which it shows as a hint.
pub(super) fn entry<K: Ord>(
    ui: &mut Ui,
    name: &str,
    (entries, key): (&mut BTreeMap<K, String>, K),
    (usual, width): (&str, f32),
) {
    match live_text(ui, name, (entries.get(&key).map_or("", String::as_str), usual), width) {
        Some(typed) if typed.is_empty() => drop(entries.remove(&key)),
        Some(typed) => drop(entries.insert(key, typed)),
        None => {}
    }
}

fn note_box(number: usize) -> Id {
    Id::unique(("text of a note", number))
}

/// Gives a note's box the keyboard, with its text selected.
pub(super) fn focus_note(ui: &Ui, number: usize) {
    ui.data_mut(|data| data.insert_temp(Id::unique("new note"), number));
}

impl ExportDialog {
    pub(super) fn curves(&self, ui: &mut Ui, scenario: &Scenario, view: &mut View) {
        let lanes = scenario
            .lanes()
            .iter()
            .enumerate()
            .map(|(lane, spec)| (spec.id(), spec.name(), plots::ink(scenario, lane)));
        let formulas =
            plots::quantity_inks(scenario, &self.view(view)).into_iter().map(|(text, ink)| (text.clone(), text, ink));
        let reference = ("reference".to_owned(), tr!(the_reference_curve).to_owned(), Ink::Reference);
        let own = lanes.chain(formulas).chain([reference]).map(|(key, name, ink)| (key, name, Some(ink)));
        let curves: Vec<(String, String, Option<Ink>)> = own.chain(plots::named_runs(scenario)).collect();
        let words = &mut view.words;
        for (key, usual, ink) in curves {
            ui.horizontal(|ui| {
                let chosen = words.colours.get(&key).and_then(|colour| Words::colour(colour).ok());
                let mut colour = chosen.unwrap_or(Theme::Light.colour(ink.unwrap_or(Ink::Muted)).rgb);
                let button = ui.add_enabled_ui(ink.is_some(), |ui| ui.color_edit_button_srgb(&mut colour)).inner;
                if button.accessible_name(tr!(colour_of_curve, curve = usual)).changed() {
                    let [red, green, blue] = colour;
                    words.colours.insert(key.clone(), format!("#{red:02x}{green:02x}{blue:02x}"));
                }
                entry(ui, &tr!(name_of_curve, curve = usual), (&mut words.names, key), (&usual, 204.0));
            });
        }
        let names = [
            tr!(automatic),
            tr!(legend_top),
            tr!(legend_bottom),
            tr!(legend_left),
            tr!(legend_right),
            tr!(legend_top_left),
            tr!(legend_top_right),
            tr!(legend_bottom_left),
            tr!(legend_bottom_right),
            tr!(legend_none),
        ];
        let places: Vec<(LegendPlace, &str)> =
            LegendPlace::ALL.into_iter().map(|(place, _)| place).zip(names).collect();
        let marks = [tr!(marks_while_they_fit), tr!(marks_always), tr!(marks_with_no_line), tr!(marks_never)];
        let counts: Vec<String> = (1..=scenario.lanes().len()).map(|count| count.to_string()).collect();
        let counts = (1..).map(Some).zip(counts.iter().map(String::as_str));
        let has_columns = self.preview.made.as_ref().is_some_and(|made| made.figure.columns.len() > 1);
        Grid::new("legend").num_columns(2).show(ui, |ui| {
            choice(ui, tr!(legend), &mut view.words.legend, &places);
            choice(ui, tr!(step_dots), &mut view.marks, &Vec::from_iter(StepMarks::ALL.into_iter().zip(marks)));
            if has_columns {
                choice(
                    ui,
                    tr!(columns_of_lanes),
                    &mut view.columns,
                    &Vec::from_iter([(None, tr!(automatic))].into_iter().chain(counts)),
                );
            }
        });
        if self.view(view).kind == PlotKind::Lanes && view.hints {
            for (key, name) in [(plots::READ_OUTS, tr!(show_read_outs)), (plots::DESCRIPTIONS, tr!(show_descriptions))]
            {
                if ui.checkbox(&mut !view.hides(key), name).changed() {
                    view.switch_curve(key.to_owned());
                }
            }
        }
    }

    pub(super) fn notes(&mut self, ui: &mut Ui, view: &mut View) {
        let mut number = 0;
        view.words.notes.retain_mut(|note| {
            let row = ui.horizontal(|ui| {
                let mut output = TextEdit::singleline(&mut note.text)
                    .id(note_box(number))
                    .char_limit(500)
                    .desired_width(226.0)
                    .show(ui);
                let new = Id::unique("new note");
                if ui.data(|data| data.get_temp(new)) == Some(number) {
                    ui.data_mut(|data| data.remove::<usize>(new));
                    output.response.response.request_focus();
                    output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
                    output.state.store(ui.ctx(), note_box(number));
                }
                output.response.response.accessible_name(tr!(note_n, n = number + 1));
                !ui.button("×").accessible_name(tr!(remove_note_n, n = number + 1)).clicked()
            });
            number += 1;
            row.inner
        });
        self.is_placing ^= ui.add(Button::new(tr!(add_a_note)).selected(self.is_placing)).clicked();
        if self.is_placing {
            ui.label(tr!(click_where_the_note_points));
        } else if !view.words.notes.is_empty() {
            ui.label(RichText::new(tr!(drag_a_note_to_move_it)).small().weak());
        }
    }
}
