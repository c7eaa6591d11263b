//! The Methods menu: which lanes run, and at what precision and cost.

mod lane_settings;

use egui::{Id, RichText, Ui};

use super::actions::{Action, Actions, Dialog};
use super::field::typed_field;
use super::menus::item;
use super::rule_editor::shipped_menu;
use super::theme;
use crate::base::i18n::tr;
use crate::figure::Ink;
use crate::methods::rule::Group;
use crate::methods::{Builtin, Family, Method};
use crate::scenario::{LaneSpec, Scenario};
use crate::system::Precision;

/// The room that a column of methods needs.
const COLUMN: f32 = 330.0;

pub(super) fn show(ui: &mut Ui, scenario: &Scenario, actions: &mut Actions) {
    let suited = |family: Family| -> Vec<Builtin> {
        let belongs =
            |&method: &Builtin| method.about().family == family && Method::Builtin(method).runs_on(scenario.system());
        let mut methods: Vec<Builtin> = Builtin::ALL.iter().copied().filter(belongs).collect();
        methods.sort_by_key(|method| method.about().order);
        methods
    };
    let families: Vec<(Family, Vec<Builtin>)> = Family::ALL
        .into_iter()
        .map(|family| (family, suited(family)))
        .filter(|(_, methods)| !methods.is_empty())
        .collect();
    let offered: usize = families.iter().map(|(_, methods)| methods.len()).sum();
    let is_wide = ui.ctx().content_rect().width() >= 3.0 * COLUMN;
    let list = |ui: &mut Ui, families: &[(Family, Vec<Builtin>)], actions: &mut Actions| {
        for (family, methods) in families {
            ui.label(RichText::new(family.heading()).small().weak());
            for &method in methods {
                switch(ui, scenario, (Method::Builtin(method), Ink::Hue(method as usize)), actions);
            }
        }
    };
    let rest = |ui: &mut Ui, actions: &mut Actions| {
        own_rules(ui, scenario, actions);
        settings(ui, scenario, actions);
        if offered < Builtin::ALL.len() {
            ui.add(egui::Label::new(RichText::new(tr!(unsuited_methods_are_left_out)).small().weak()).wrap());
        }
    };
    if !is_wide {
        list(ui, &families, actions);
        ui.separator();
        return rest(ui, actions);
    }
    ui.horizontal_top(|ui| {
        for part in families.chunks(if families.len() > 4 { 4 } else { families.len().max(1) }) {
            ui.vertical(|ui| list(ui, part, actions));
            ui.add_space(14.0);
        }
        ui.vertical(|ui| {
            ui.set_width(0.85 * COLUMN);
            rest(ui, actions);
        });
    });
}

fn switch(ui: &mut Ui, scenario: &Scenario, (method, ink): (Method, Ink), actions: &mut Actions) {
    let listed = scenario.listed_lanes();
    let mut lanes: Vec<LaneSpec> = listed.iter().filter(|lane| lane.method.untuned() != method).cloned().collect();
    let mut on = lanes.len() < listed.len();
    ui.horizontal(|ui| {
        let name = theme::bold(scenario.symbols().rename(method.name())).color(theme::colour(ui, ink));
        // The last lane stays: there would be nothing to show without it.
        let runs = method.runs_on(scenario.system());
        if ui.add_enabled(runs && !lanes.is_empty(), egui::Checkbox::new(&mut on, name)).changed() {
            // A method that is ticked again comes back where it was, with its settings.
            let slot = Id::unique(("unticked", method.id()));
            if on {
                let usual = vec![(lanes.len(), LaneSpec::plain(method.clone(), scenario.precision()))];
                let before = ui.data(|data| data.get_temp::<Vec<(usize, LaneSpec)>>(slot));
                let is_usable = |before: &Vec<(usize, LaneSpec)>| {
                    before
                        .iter()
                        .all(|(_, lane)| lane.method.untuned() == method && lane.precision == scenario.precision())
                };
                for (place, lane) in before.filter(is_usable).unwrap_or(usual) {
                    lanes.insert(place.min(lanes.len()), lane);
                }
            } else {
                let own = listed.iter().cloned().enumerate().filter(|(_, lane)| lane.method.untuned() == method);
                ui.data_mut(|data| data.insert_temp(slot, own.collect::<Vec<(usize, LaneSpec)>>()));
            }
            actions.edit(scenario, |edit| edit.set_lanes(&lanes));
        }
        if let Some(rule) = method.rule()
            && ui.small_button(tr!(edit)).clicked()
        {
            actions.push(Action::Show(Dialog::RuleEditor(Some(rule.clone()))));
            ui.close();
        }
        if !runs {
            ui.label(RichText::new(tr!(needs_second_order)).small().weak());
        } else if let Some(about) = method.builtin().map(Builtin::about) {
            ui.label(RichText::new(tr!(order_n, n = about.order)).small().weak()).on_hover_text((about.summary)());
        }
    });
}

/// The scenario's rules, and the ways to get more.
fn own_rules(ui: &mut Ui, scenario: &Scenario, actions: &mut Actions) {
    let mut rules = Vec::new();
    for rule in scenario.listed_lanes().iter().filter_map(|lane| lane.method.rule()).chain(scenario.rules()) {
        rules.extend((!rules.contains(&rule)).then_some(rule));
    }
    for rule in rules {
        // A rule has a colour only while it has a lane.
        let lane = scenario.lanes().iter().position(|lane| lane.method.rule() == Some(rule));
        let ink = lane.map_or(Ink::Text, |lane| crate::plots::ink(scenario, lane));
        switch(ui, scenario, (Method::Rule(rule.clone()), ink), actions);
    }
    let chosen = shipped_menu(ui, &[Group::Engine, Group::Method, Group::Tableau, Group::Mistake]);
    if let Some(rule) = chosen.and_then(|shipped| actions.check(shipped.rule())) {
        let mut lanes = scenario.listed_lanes().to_vec();
        let lane = LaneSpec::plain(Method::Rule(rule), scenario.precision());
        if !lanes.contains(&lane) {
            lanes.push(lane);
        }
        actions.edit(scenario, |edit| edit.set_lanes(&lanes));
    }
    actions.push_if(item(ui, tr!(write_your_own), ""), Action::Show(Dialog::RuleEditor(None)));
    actions.push_if(item(ui, tr!(check_your_programs_csv), ""), Action::PickFile);
    ui.separator();
}

fn settings(ui: &mut Ui, scenario: &Scenario, actions: &mut Actions) {
    super::menus::submenu(ui, tr!(compare_step_sizes), |ui| lane_settings::compare_step_sizes(ui, scenario, actions));
    super::menus::submenu(ui, tr!(tolerances_and_parameters), |ui| lane_settings::show(ui, scenario, actions));
    let mut equal = scenario.equal_cost();
    let mut narrow = scenario.precision() == Precision::F32;
    if ui.checkbox(&mut equal, tr!(equal_cost)).changed() {
        actions.edit(scenario, |edit| edit.set("equal_cost", equal));
    }
    if ui.checkbox(&mut narrow, tr!(single_precision_f32)).changed() {
        actions.edit(scenario, |edit| edit.set("precision", if narrow { "f32" } else { "f64" }));
    }
    ui.separator();
    ui.add(egui::Label::new(RichText::new(tr!(or_type_the_lanes)).small().weak()).wrap());
    let ids = scenario.listed_lanes().iter().map(LaneSpec::id).collect::<Vec<String>>().join(", ");
    if let Some(typed) = typed_field(ui, Id::unique("lanes"), tr!(lanes), &ids, 0.85 * COLUMN) {
        let scenario = scenario.edit(|edit| edit.set_methods(&typed));
        // The menu would hide the error.
        if scenario.is_err() {
            ui.close();
        }
        actions.push(Action::Change { scenario, gesture: None });
    }
}
