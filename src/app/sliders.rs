//! The side panel: a slider and a typed value for each number that the scenario is about. The rest are folded away.

mod derived;

use egui::{Align, Button, Id, Layout, RichText, Slider, SliderClamping, Ui};

use super::actions::{Action, Actions};
use super::field::{self, typed_field};
use super::session::Session;
use super::theme;
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::figure::Ink;
use crate::scenario::{Edit, Parameter, Scenario};
use crate::system::Contact;

/// The least width of a value's box.
const FIELD: f32 = 44.0;

#[derive(Default)]
pub(crate) struct Sliders {
    /// Whether a change becomes an event at the cursor, and leaves the run before it alone.
    from_here: bool,
    is_unfolded: bool,
}

impl Sliders {
    pub(crate) fn show_scrolling(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let area = egui::ScrollArea::vertical().id_salt("sliders").min_scrolled_height(0.0);
        area.show(ui, |ui| self.show(ui, session, actions));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let (scenario, source) = (session.scenario(), &session.provenance.source);
        let from = self.from_here.then(|| session.step());
        let [originals, at_the_start] = [source, scenario].map(|scenario| scenario.parameters(None));
        let value_in =
            |all: &[Parameter], of: &Parameter| all.iter().find(|own| own.path == of.path).map(|own| own.value);
        let keep = ui.add_sized([ui.available_width(), 22.0], Button::new(tr!(keep)));
        actions.push_if(keep.on_hover_text(format!("{}  (K)", tr!(keep_this_run_as_a_ghost))).clicked(), Action::Keep);
        ui.spacing_mut().item_spacing.y = 1.0;
        // By the scenario as it was opened, so that no slider changes its place while it is dragged.
        let (prominent, folded): (Vec<Parameter>, Vec<Parameter>) = scenario
            .parameters(from)
            .into_iter()
            .partition(|parameter| parameter.is_prominent(value_in(&originals, parameter).unwrap_or(1.0)));
        let show = |ui: &mut Ui, parameter: &Parameter, actions: &mut Actions| {
            let original = centre_of_reach(ui, parameter, value_in(&originals, parameter));
            row(ui, session, (parameter, &parameter.name), original, from, actions);
            if parameter.is_of_the_walls() {
                contact(ui, scenario, actions);
            }
        };
        prominent.iter().for_each(|parameter| show(ui, parameter, actions));
        lanes(ui, session, actions);

        ui.add_space(8.0);
        let text = format!("{} {}", if self.is_unfolded { "▾" } else { "▸" }, tr!(more_settings));
        let fold = Button::new(RichText::new(text).weak()).frame_when_inactive(false);
        self.is_unfolded ^= ui.add(fold).accessible_name(tr!(more_settings)).clicked();
        // What has been changed is never out of sight.
        let is_changed = |parameter: &Parameter| {
            value_in(&at_the_start, parameter) != value_in(&originals, parameter)
                || scenario.variation_of(&parameter.path).is_some()
                || session.is_in_gesture(id_of(parameter))
        };
        for parameter in folded.iter().filter(|parameter| self.is_unfolded || is_changed(parameter)) {
            show(ui, parameter, actions);
        }
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.add_space(4.0);
        if self.is_unfolded || self.from_here {
            ui.label(tr!(changes_apply));
            ui.radio_value(&mut self.from_here, false, tr!(from_the_start));
            ui.radio_value(&mut self.from_here, true, tr!(from_here));
        }
        kept_runs(ui, session, actions);
        if !scenario.is_a_family() {
            derived::show(ui, session, self.is_unfolded);
        }
        let events = session.scenario().event_tables();
        if events > 0 && ui.button(tr!(clear_events_n, n = events)).clicked() {
            let clear = |edit: &mut Edit| {
                edit.retain_events(|_, _| false);
                Ok(())
            };
            actions.edit(session.scenario(), clear);
        }
    }
}

/// The value that sets the reach of a slider: the `original` one, from the scenario as it was opened.
fn centre_of_reach(ui: &Ui, parameter: &Parameter, original: Option<f64>) -> f64 {
    let reaches = |centre: f64| parameter.slider_ends(centre).0.contains(&parameter.value);
    match original {
        _ if !parameter.path.starts_with("equations.") => original.unwrap_or(1.0),
        Some(original) if reaches(original) => original,
        // A number that was typed into the equations sets the reach of its slider, until another leaves it.
        _ => ui.data_mut(|data| {
            let typed = data.get_temp_mut_or(Id::unique(("reach", &parameter.path)), parameter.value);
            if !reaches(*typed) {
                *typed = parameter.value;
            }
            *typed
        }),
    }
}

/// How a step meets a wall.
fn contact(ui: &mut Ui, scenario: &Scenario, actions: &mut Actions) {
    let mut is_exact = scenario.system().contact == Some(Contact::Exact);
    ui.add_space(3.0);
    if ui.checkbox(&mut is_exact, tr!(exact_contact)).on_hover_text(tr!(about_exact_contact)).changed() {
        actions.edit(scenario, |edit| edit.set("walls.contact", if is_exact { "exact" } else { "put-back" }));
    }
}

/// The tolerances and the methods' own parameters, each under the name of its lane.
fn lanes(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let scenario = session.scenario();
    for (index, lane) in scenario.listed_lanes().iter().enumerate() {
        let parameters = scenario.parameters_of_lane(index);
        if parameters.is_empty() {
            continue;
        }
        let name = scenario.symbols().rename(lane.method.name());
        let is_it = |own: &crate::scenario::LaneSpec| own.method == lane.method && own.tolerance == lane.tolerance;
        let ink = scenario.lanes().iter().position(is_it).map_or(Ink::Text, |lane| crate::plots::ink(scenario, lane));
        ui.add_space(8.0);
        ui.add(egui::Label::new(theme::bold(&name).color(theme::colour(ui, ink))).truncate());
        ui.add_space(-5.0);
        for parameter in &parameters {
            let name = tr!(parameter_of_lane, parameter = parameter.name, lane = name);
            row(ui, session, (parameter, &name), parameter.value, None, actions);
        }
    }
}

/// A line for each kept run, with the button that removes it. They stand under the sliders, so that those hold still.
fn kept_runs(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let names = session.comparison().names_of_kept();
    let mut remove = |ui: &mut Ui, name: &str, goes: &dyn Fn(usize) -> bool| {
        let name = session.scenario().symbols().rename(name);
        ui.horizontal(|ui| {
            if ui.small_button("×").accessible_name(tr!(remove_kept_run, name = name)).clicked() {
                actions.edit(session.scenario(), |edit| {
                    edit.remove_kept(goes);
                    Ok(())
                });
            }
            ui.add(egui::Label::new(name).truncate());
        });
    };
    if !names.is_empty() {
        ui.separator();
        ui.label(RichText::new(tr!(kept_runs)).weak());
    }
    names.iter().enumerate().for_each(|(place, name)| remove(ui, name, &|other| other == place));
    if names.len() > 1 {
        remove(ui, tr!(all_kept_runs), &|_| true);
    }
}

fn id_of(parameter: &Parameter) -> Id {
    Id::unique(("parameter", &parameter.path))
}

/// `name` is what errors and screen readers call the parameter.
fn row(
    ui: &mut Ui,
    session: &Session,
    (parameter, name): (&Parameter, &str),
    original: f64,
    from: Option<u64>,
    actions: &mut Actions,
) {
    let id = id_of(parameter);
    let list = session.scenario().variation_of(&parameter.path).map(|values| values.typed());
    let shown = list.clone().unwrap_or_else(|| parameter.text());
    ui.add_space(5.0);
    let typed_value = |ui: &mut Ui| {
        let field = |ui: &mut Ui| ui.scope(|ui| typed_field(ui, id, &tr!(name_typed, name = name), &shown, FIELD));
        let field = ui.with_layout(Layout::right_to_left(Align::Center), field).inner;
        field.response.on_hover_text(tr!(a_list_makes_a_family));
        field.inner
    };
    let beside = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut label = parameter.label();
        if !parameter.path.starts_with("equations.") {
            label = session.scenario().symbols().rename(&label);
        }
        ui.label(label);
        ui.label(RichText::new(parameter.unit).small().weak());
        // A long number takes a line of its own.
        (ui.available_width() >= field::width(ui, &shown, FIELD) + 8.0).then(|| typed_value(ui))
    });

    let typed = beside.inner.unwrap_or_else(|| ui.horizontal(typed_value).inner);
    let change = |scenario: Result<Scenario>, gesture: Option<Id>| Action::Change {
        scenario: scenario.map_err(|error: Error| error.in_file(name)),
        gesture,
    };
    if let Some(text) = &typed {
        actions.push(change(parameter.with_typed(session.scenario(), text, from), None));
    }
    // A slider has one value.
    if list.is_some() {
        return;
    }
    let mut value = parameter.value;
    let (range, smallest) = parameter.slider_ends(original);
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    ui.spacing_mut().interact_size.y = 17.0;
    let slider = Slider::new(&mut value, range)
        .show_value(false)
        .clamping(SliderClamping::Edits)
        .trailing_fill(smallest.is_some());
    let slider = slider.logarithmic(smallest.is_some()).smallest_positive(smallest.unwrap_or(1e-6));
    let response = ui.push_id(id, |ui| ui.add(slider)).inner.accessible_name(name);
    // A finger may mean to scroll the panel, so it moves a slider only once it has gone sideways.
    let swipe = ui.input(|input| {
        Some(input.pointer.latest_pos()? - input.pointer.press_origin()?).filter(|_| input.any_touches())
    });
    let is_a_swipe = response.is_pointer_button_down_on()
        && !session.is_in_gesture(id)
        && swipe.is_some_and(|way| way.x.abs() <= way.y.abs().max(4.0));
    if is_a_swipe {
        ui.scroll_with_delta_animation(
            egui::vec2(0.0, ui.input(|input| input.pointer.delta().y)),
            egui::style::ScrollAnimation::none(),
        );
    }
    let is_a_lifted_finger =
        ui.input(|input| input.has_touch_screen() && input.pointer.any_released() && !input.pointer.any_click());
    ui.spacing_mut().interact_size.y = 22.0;

    if response.changed() && typed.is_none() && !is_a_swipe && (!is_a_lifted_finger || session.is_in_gesture(id)) {
        let value = parameter.rounded(value);
        let moved = parameter.set(session.before_gesture(id), value, value.into(), from);
        // Two lanes cannot be alike, so a lane's slider skips the value that another has.
        actions.push_if(moved.is_ok() || !parameter.is_of_a_lane(), change(moved, Some(id)));
    }
    let is_held = response.is_pointer_button_down_on() || response.has_focus();
    actions.push_if(!is_held && session.is_in_gesture(id), Action::EndGesture(id));
}
