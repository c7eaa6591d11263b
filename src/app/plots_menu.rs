//! The Plots menu: which rows are shown and how, and the studies.

use egui::{Align, Layout, Ui};

use super::actions::{Action, Actions};
use super::menus::TopBar;
use crate::base::i18n::tr;
use crate::formula::greek;
use crate::plots::{At, Construction, Family, PlotKind, Spacing, View};
use crate::run::Setup;
use crate::scenario::Scenario;

/// More names to follow than this stand in a menu of their own.
const MOST_NAMES_IN_SIGHT: usize = 12;

impl TopBar<'_> {
    pub(super) fn plots_menu(&mut self, ui: &mut Ui, view: &mut View, actions: &mut Actions) {
        let before = (view.kind, view.rows.clone());
        // Side by side, the whole menu fits a small projector.
        let layout = if ui.ctx().content_rect().width() >= 900.0 {
            Layout::left_to_right(Align::Min)
        } else {
            Layout::top_down(Align::Min)
        };
        ui.with_layout(layout, |ui| {
            ui.vertical(|ui| self.rows(ui, view, actions));
            ui.add_space(10.0);
            ui.vertical(|ui| self.arrangement(ui, view));
        });
        // An inspector that stands in place of the plots would hide the one that was just chosen.
        let hides_plots = ui.ctx().content_rect().width() < super::stage::INSPECTOR_BESIDE_FROM;
        actions.push_if(view.kind != before.0 || (view.rows != before.1 && hides_plots), Action::Inspect(false));
    }

    fn rows(&self, ui: &mut Ui, view: &mut View, actions: &mut Actions) {
        let timeline = self.viewed.timeline();
        ui.set_max_width(290.0);
        let system = timeline.scenario().system();
        let shown = [&view.rows[..], &[view.kind]].concat();
        let offered = PlotKind::offered()
            .filter(|&kind| kind.is_row() && (suits(kind, timeline.setup()) || shown.contains(&kind)));
        for kind in offered.chain(view.shown_rows().into_iter().filter(|row| matches!(row, PlotKind::Quantity(_)))) {
            ui.horizontal(|ui| {
                ui.set_width(290.0);
                row_switch(ui, view, kind, timeline.scenario());
                if kind.family() == Family::Timed && view.shown_rows().contains(&kind) {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| scale_switch(ui, view, kind));
                }
            });
        }
        if view.shown_rows().contains(&view.drawn_as(PlotKind::Formula)) {
            egui::Grid::new("formulas")
                .num_columns(2)
                .show(ui, |ui| super::field::formulas(ui, view, timeline.scenario(), 220.0));
            let mut is_at_events = view.at == At::Events;
            if system.event_lines > 0 && ui.checkbox(&mut is_at_events, tr!(only_at_events)).changed() {
                view.at = if is_at_events { At::Events } else { At::Steps };
            }
        }
        if system.followable.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                ui.label(tr!(follow));
                let shows_all = !system.shown_unknowns().is_empty();
                if system.can_show_all() && ui.selectable_label(shows_all, tr!(all_unknowns)).clicked() {
                    actions.edit(self.session.scenario(), |edit| {
                        edit.remove("track");
                        Ok(())
                    });
                }
                let mut choices = |ui: &mut Ui| {
                    for name in &system.followable {
                        if ui.selectable_label(*name == system.followed && !shows_all, greek::pretty(name)).clicked() {
                            actions.edit(self.session.scenario(), |edit| edit.set("track", name));
                        }
                    }
                };
                if system.followable.len() <= MOST_NAMES_IN_SIGHT {
                    choices(ui);
                } else {
                    ui.menu_button(greek::pretty(&system.followed), |ui| {
                        egui::ScrollArea::vertical().max_height(300.0).show(ui, choices)
                    });
                }
            });
        } else if system.dimension > 1 {
            ui.horizontal(|ui| {
                ui.label(tr!(coordinate));
                for (axis, name) in ["x", "y", "z"].into_iter().enumerate().take(system.dimension) {
                    if ui.radio(view.axis(system) == axis, name).clicked() {
                        view.axis = Some(axis);
                    }
                }
            });
        }
    }

    /// How the rows are shown, and the studies that take their place.
    fn arrangement(&mut self, ui: &mut Ui, view: &mut View) {
        let (timeline, system) = (self.viewed.timeline(), self.viewed.scenario().system());
        ui.set_max_width(290.0);
        let mut overlaid = view.is_overlaid(timeline.scenario());
        let has_several = timeline.scenario().lanes().len() > 1;
        if (has_several || overlaid) && ui.checkbox(&mut overlaid, tr!(overlay_the_methods)).changed() {
            view.overlay = Some(overlaid);
        }
        ui.checkbox(&mut view.reveal, tr!(show_the_whole_run));
        for (construction, name) in
            [(Construction::Step, tr!(show_how_the_step_is_made)), (Construction::All, tr!(show_every_local_error))]
        {
            if ui.checkbox(&mut (view.construction == construction), name).changed() {
                view.switch_construction(construction);
            }
        }
        ui.checkbox(&mut view.theory, tr!(show_theory));
        let scenario = timeline.scenario();
        if view.has_a_plane(scenario) && (view.nullclines || crate::plots::lacks_nullclines(scenario).is_none()) {
            ui.checkbox(&mut view.nullclines, tr!(nullclines));
        }
        ui.add_enabled(!overlaid, egui::Checkbox::new(&mut view.update_rules, tr!(show_update_rules)));
        let is_a_gap = |row: &PlotKind| matches!(row, PlotKind::Drift | PlotKind::EnergyRatio | PlotKind::Error);
        if has_several && view.shown_rows().iter().any(is_a_gap) {
            ui.add_enabled(!overlaid, egui::Checkbox::new(&mut view.own_scales, tr!(give_each_lane_its_own_scale)));
        }
        if system.mass.is_some() {
            self.scene_tools.strip_switch(ui, timeline.scenario());
        }
        ui.separator();
        let shown = view.kind;
        for kind in
            PlotKind::offered().filter(|&kind| !kind.is_row() && (kind == shown || suits(kind, timeline.setup())))
        {
            if ui.radio_value(&mut view.kind, kind, kind.title()).clicked() {
                view.choose(kind);
                ui.close();
            }
        }
        let is_chosen = view.plots_outcomes_in(view.kind);
        if scenario.is_a_family() && ui.radio(is_chosen, tr!(one_number_for_each_run)).clicked() && !is_chosen {
            let followed = system.followed_place().map_or(["x", "y", "z"][view.axis(system)], |_| &system.followed);
            if !view.plots_outcomes() {
                (view.x, view.y) = (String::new(), vec![format!("largest(|{followed}|)")]);
            }
            (view.kind, view.overlay) = (PlotKind::Formula, None);
        }
    }
}

/// Whether a plot has something to say about this scenario. A lesson or a command may still ask for one that has not.
pub(super) fn suits(kind: PlotKind, setup: &Setup) -> bool {
    let (scenario, system) = (&setup.scenario, setup.scenario.system());
    let has_a_point = match kind {
        // Without an energy, drift shows the error, which has a switch of its own.
        PlotKind::Drift => system.has_energy,
        // That of one mass is its velocity again.
        PlotKind::Momentum => system.chosen_particle.is_some() && system.points > 1,
        PlotKind::StepSize => {
            let mut events = scenario.schedule().events().iter();
            scenario.lanes().iter().any(|lane| lane.is_adaptive())
                || events.any(|event| matches!(event.action, crate::system::Action::Dt(_)))
        }
        // Without a drawing, the scene is the profile.
        PlotKind::Profile => system.has_drawing,
        // That of the first two points of a row means nothing.
        PlotKind::Path => system.profile.is_none() || system.has_drawing,
        PlotKind::DampingFactors => system.damping > 0.0,
        // These are about a swing.
        PlotKind::Stability | PlotKind::Dispersion => {
            system.is_second_order() && (system.mass.is_none() || setup.reference.highest_frequency() > 0.0)
        }
        _ => true,
    };
    has_a_point && crate::plots::unavailable(kind, setup).is_none()
}

fn row_switch(ui: &mut Ui, view: &mut View, kind: PlotKind, scenario: &Scenario) {
    let system = scenario.system();
    let mut rows = if view.kind.is_row() { vec![view.kind] } else { view.rows.clone() };
    let mut shown = rows.contains(&kind);
    if ui.checkbox(&mut shown, kind.name_for(system)).changed() {
        rows.retain(|&row| row != kind);
        rows.extend((shown || rows.is_empty()).then_some(kind));
        rows.sort();
        view.overlay =
            view.is_overlaid(scenario).then_some(true).filter(|_| view.overlay.is_some() || !scenario.is_a_family());
        view.kind = PlotKind::Lanes;
        view.rows = rows;
        if kind == PlotKind::Formula && view.y.is_empty() {
            view.y = system.usual_formulas.clone();
        }
    }
}

/// One button that goes round the scales of a row's y axis.
fn scale_switch(ui: &mut Ui, view: &mut View, kind: PlotKind) {
    let (name, next) = match view.axes.get(&kind).and_then(|axes| axes.y_scale) {
        None => (tr!(auto_scale), Some(Spacing::Linear)),
        Some(Spacing::Linear) => (tr!(linear), Some(Spacing::Log)),
        Some(Spacing::Log) => (tr!(log), Some(Spacing::Symlog)),
        Some(Spacing::Symlog) => (tr!(symmetric_log), None),
    };
    if ui.small_button(egui::RichText::new(name).weak()).accessible_name(format!("{}: {name}", kind.title())).clicked()
    {
        view.axes.entry(kind).or_default().y_scale = next;
        view.axes.retain(|_, axes| *axes != Default::default());
    }
}
