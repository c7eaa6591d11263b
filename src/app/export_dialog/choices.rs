//! The choices beside the preview: the common ones first, and the rest folded away.

use egui::{CollapsingHeader, ComboBox, Grid, Id, RichText, Ui};

use super::ExportDialog;
use crate::app::actions::{Action, Actions};
use crate::app::field::{self, live_text, typed_field};
use crate::app::plots_menu;
use crate::app::session::Session;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::document::FigureSettings;
use crate::figure::{Format, Look};
use crate::formula;
use crate::plots::{self, Family, PlotKind, View};
use crate::system::System;

/// Of a box beside its label, in points.
pub(super) const BOX: f32 = 196.0;

/// A list to choose from, as a row of a grid.
pub(super) fn choice<T: PartialEq + Copy>(ui: &mut Ui, label: &str, chosen: &mut T, options: &[(T, &str)]) {
    ui.label(label);
    let text = options.iter().find(|(option, _)| option == chosen).map_or("", |(_, name)| name);
    let list = ComboBox::from_id_salt(label).selected_text(text).width(BOX + 8.0).truncate().height(500.0);
    let shown = list.show_ui(ui, |ui| {
        for &(option, name) in options {
            ui.selectable_value(chosen, option, name);
        }
    });
    shown.response.accessible_name(label);
    ui.end_row();
}

impl ExportDialog {
    pub(super) fn choices(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        (view, page): (&mut View, &mut FigureSettings),
        actions: &mut Actions,
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for format in Format::ALL {
                ui.selectable_value(&mut self.format, format, format.extension().to_uppercase());
            }
        });
        ui.add_space(4.0);
        Grid::new("common").num_columns(2).show(ui, |ui| {
            let system = session.scenario().system();
            let own = Some(view.kind).filter(|kind| PlotKind::offered().all(|offered| offered != *kind));
            let is_listed = |&kind: &PlotKind| {
                Some(kind) == self.kind || kind == view.kind || plots_menu::suits(kind, session.timeline().setup())
            };
            let kinds =
                PlotKind::offered().filter(is_listed).chain(own).map(|kind| (Some(kind), kind.title_for(system)));
            // Any other choice leaves out the read-outs and the hints.
            let before = self.kind.or((!view.hints).then_some(view.kind));
            let mut chosen = before;
            choice(ui, tr!(plot), &mut chosen, &Vec::from_iter([(None, tr!(as_on_screen))].into_iter().chain(kinds)));
            if chosen != before {
                (self.kind, view.hints) = (chosen.filter(|kind| *kind != view.kind), chosen.is_none());
                if chosen == Some(PlotKind::Formula) && view.y.is_empty() {
                    view.y = system.usual_formulas.clone();
                }
            }
            if self.view(view).shown_rows().contains(&view.drawn_as(PlotKind::Formula)) {
                field::formulas(ui, view, session.scenario(), BOX);
            }
            let looks = [
                (Look::Notes, tr!(notes_type)),
                (Look::Slides, tr!(slides_16_9_large_type)),
                (Look::Print, tr!(print_greyscale)),
            ];
            choice(ui, tr!(style), &mut page.style, &looks);
            ui.label(tr!(title));
            page.title = live_text(ui, tr!(title), (&page.title, ""), BOX).unwrap_or(page.title.clone());
            ui.end_row();
        });
        ui.checkbox(&mut self.at_cursor, tr!(stop_at_the_cursor, n = session.step()));
        ui.add_space(4.0);
        CollapsingHeader::new(tr!(axes)).show(ui, |ui| self.axes(ui, view, session.scenario().system(), actions));
        CollapsingHeader::new(tr!(curves_and_legend)).show(ui, |ui| self.curves(ui, session.scenario(), view));
        CollapsingHeader::new(tr!(notes)).show(ui, |ui| self.notes(ui, view));
        CollapsingHeader::new(tr!(page_and_type)).show(ui, |ui| self.page(ui, view, page, actions));
    }

    fn page(&mut self, ui: &mut Ui, view: &mut View, page: &mut FigureSettings, actions: &mut Actions) {
        let usual = self
            .preview
            .made
            .as_ref()
            .map(|made| page.style.default_size(&made.figure).to_string())
            .unwrap_or_default();
        let shown = [page.size.map(|size| size.to_string()), page.dpi.map(number::exact)];
        Grid::new("page").num_columns(2).show(ui, |ui| {
            for (index, (name, hint)) in [(tr!(size), usual.as_str()), ("dpi", tr!(automatic))].into_iter().enumerate()
            {
                ui.label(name);
                let text = self.drafts[index].clone().or(shown[index].clone()).unwrap_or_default();
                if let Some(typed) = live_text(ui, name, (&text, hint), BOX) {
                    let is_read = match index {
                        0 => {
                            page.size = typed.parse().ok();
                            page.size.is_some()
                        }
                        _ => {
                            page.dpi = formula::number::evaluate(&typed).ok();
                            page.dpi.is_some()
                        }
                    };
                    self.drafts[index] = Some(typed).filter(|typed| !is_read && !typed.trim().is_empty());
                }
                ui.end_row();
            }
        });
        let mut is_serif = self.preview.made.as_ref().is_some_and(|made| made.figure.typography.is_serif);
        if ui.checkbox(&mut is_serif, tr!(serif_type)).changed() {
            view.words.font = Some(if is_serif { plots::Font::Serif } else { plots::Font::Sans });
        }
        ui.checkbox(&mut view.words.math, tr!(typeset_math));
        ui.checkbox(&mut page.caption, tr!(line_of_parameters));
        ui.horizontal_wrapped(|ui| {
            actions.push_if(ui.button(tr!(choose_a_font_file)).clicked(), Action::PickFile);
            if let Some((path, _)) = &self.font_file {
                ui.weak(path.file_name().unwrap_or_default().to_string_lossy());
            }
        });
    }

    /// Each axis with its label and its range. The ranges are the window's own zoom, so the two always agree.
    fn axes(&self, ui: &mut Ui, view: &mut View, system: &System, actions: &mut Actions) {
        let rows: Vec<PlotKind> =
            self.view(view).shown_rows().into_iter().filter(|&row| row != PlotKind::Scene).collect();
        let timed = rows.iter().copied().find(|row| row.family() == Family::Timed);
        let mut axes = Vec::from_iter(timed.map(|kind| (tr!(time).to_owned(), kind, true)));
        for &row in &rows {
            match row.family() {
                Family::Timed => axes.push((row.name_for(system), row, false)),
                _ => axes.extend(
                    [(tr!(across), true), (tr!(upwards), false)]
                        .map(|(way, is_across)| (format!("{}: {way}", row.title()), row, is_across)),
                ),
            }
        }
        for (name, kind, is_across) in axes {
            ui.label(RichText::new(&name).small().weak());
            ui.horizontal(|ui| {
                let made = self.preview.made.as_ref();
                let panel = made.and_then(|made| {
                    made.figure.panel(*made.settings.view.panels_of(Some(kind), &made.figure).first()?)
                });
                let usual = panel.map_or("", |panel| if is_across { &panel.x.label } else { &panel.y.label });
                let labels = if is_across { &mut view.words.x_labels } else { &mut view.words.y_labels };
                super::words::entry(ui, &tr!(label_of_axis, axis = name), (labels, kind), (usual, 170.0));
                let own = view.axes.entry(kind).or_default();
                let range = match (is_across, kind.family()) {
                    (true, Family::Timed) => &mut view.time,
                    (true, _) => &mut own.x_range,
                    (false, _) => &mut own.y_range,
                };
                // A range is typed in the units that its axis shows.
                let is_in_percent = panel.is_some_and(|panel| if is_across { &panel.x } else { &panel.y }.percent);
                let (times, unit) = if is_in_percent { (100.0, "%") } else { (1.0, "") };
                let written = |end: f64| format!("{}{unit}", number::ascii(times * end, 4));
                let shown = range.map(|ends| ends.map(written).join(":")).unwrap_or_default();
                if let Some(typed) = typed_field(ui, Id::unique(("range", kind, is_across)), &name, &shown, 76.0) {
                    let typed = if is_in_percent { typed.replace(['%', '％'], "") } else { typed };
                    match Some(typed.trim()).filter(|text| !text.is_empty()).map(formula::number::range).transpose() {
                        Ok(typed) => *range = typed.map(|ends| ends.map(|end| end / times)),
                        Err(error) => actions.push(Action::Tell(error.to_string())),
                    }
                }
            });
        }
        ui.label(RichText::new(tr!(axis_ranges)).small().weak());
        view.axes.retain(|_, axes| *axes != Default::default());
    }
}
