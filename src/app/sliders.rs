//! The side panel: a slider and a typed value for each parameter.

use egui::{Align, Id, Layout, RichText, Slider, SliderClamping, Ui};

use super::actions::{Action, Actions};
use super::field::{self, typed_field};
use super::session::Session;
use super::theme;
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::Ink;
use crate::formula;
use crate::scenario::{Edit, Parameter, Scenario};

/// The least width of a value's box.
const FIELD: f32 = 44.0;

#[derive(Default)]
pub(crate) struct Sliders {
    /// Whether a change becomes an event at the cursor, and leaves the run before it alone.
    from_here: bool,
}

impl Sliders {
    pub(crate) fn show_scrolling(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let area = egui::ScrollArea::vertical().id_salt("sliders").min_scrolled_height(0.0);
        area.show(ui, |ui| self.show(ui, session, actions));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let from = self.from_here.then(|| session.step());
        let originals = session.provenance.source.parameters(None);
        let keep = ui.add_sized([ui.available_width(), 22.0], egui::Button::new(tr!(keep)));
        actions.push_if(keep.on_hover_text(format!("{}  (K)", tr!(keep_this_run_as_a_ghost))).clicked(), Action::Keep);
        ui.spacing_mut().item_spacing.y = 1.0;
        for parameter in session.scenario().parameters(from) {
            let original =
                originals.iter().find(|original| original.path == parameter.path).map(|original| original.value);
            let original = match original {
                _ if !parameter.path.starts_with("equations.") => original.unwrap_or(1.0),
                Some(original) if parameter.slider_ends(original).0.contains(&parameter.value) => original,
                // A number that was typed into the equations sets the reach of its slider, until another leaves it.
                _ => ui.data_mut(|data| {
                    let typed = data.get_temp_mut_or(Id::unique(("reach", &parameter.path)), parameter.value);
                    if !parameter.slider_ends(*typed).0.contains(&parameter.value) {
                        *typed = parameter.value;
                    }
                    *typed
                }),
            };
            ui.add_space(5.0);
            row(ui, session, &parameter, original, from, actions);
        }
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.add_space(4.0);
        kept_runs(ui, session, actions);
        if !session.scenario().is_a_family() {
            ui.separator();
            dimensionless(ui, session);
        }
        if session.step() > 0 || self.from_here {
            ui.separator();
            ui.label(RichText::new(tr!(changes_apply)).weak());
            ui.radio_value(&mut self.from_here, false, tr!(from_the_start));
            ui.radio_value(&mut self.from_here, true, tr!(from_here));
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

/// The scenario with what was typed in a parameter's box: one value, or a list that makes a family.
fn with_typed(scenario: &Scenario, parameter: &Parameter, text: &str, from: Option<u64>) -> Result<Scenario> {
    let plain = crate::base::text::plain_text(text);
    let is_a_decimal = matches!(plain.split(',').collect::<Vec<&str>>()[..], [whole, part] if !part.starts_with(' ') && format!("{whole}.{part}").trim().parse::<f64>().is_ok());
    match formula::list::is_one(text) {
        true if is_a_decimal => {
            let help = tr!(decimal_or_list, decimal = plain.replace(',', "."), list = plain.replace(',', ", "));
            Err(Error::input(tr!(text_is_not_a_number, text = quote(text))).with_help(help))
        }
        true => parameter.vary(scenario, text),
        false => parameter.set(scenario, formula::number::evaluate(text)?, Edit::typed(text), from),
    }
}

fn row(ui: &mut Ui, session: &Session, parameter: &Parameter, original: f64, from: Option<u64>, actions: &mut Actions) {
    let id = Id::unique(("parameter", &parameter.path));
    let list = session.scenario().variation_of(&parameter.path).map(|values| values.typed());
    let shown =
        list.clone().or_else(|| number::symbolic(parameter.value)).unwrap_or_else(|| number::whole(parameter.value));
    let name = tr!(name_typed, name = parameter.name);
    let typed_value = |ui: &mut Ui| {
        let field = |ui: &mut Ui| ui.scope(|ui| typed_field(ui, id, &name, &shown, FIELD));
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
        scenario: scenario.map_err(|error: Error| error.in_file(&parameter.name)),
        gesture,
    };
    if let Some(text) = &typed {
        actions.push(change(with_typed(session.scenario(), parameter, text, from), None));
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
    let response = ui.push_id(id, |ui| ui.add(slider)).inner.accessible_name(&parameter.name);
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
        let value = number::rounded(value, 4);
        actions.push(change(parameter.set(session.before_gesture(id), value, value.into(), from), Some(id)));
    }
    let is_held = response.is_pointer_button_down_on() || response.has_focus();
    actions.push_if(!is_held && session.is_in_gesture(id), Action::EndGesture(id));
}

/// The two numbers that decide how every method behaves, and for one mass its damping ratio and period.
fn dimensionless(ui: &mut Ui, session: &Session) {
    let scenario = session.scenario();
    let step = session.step();
    let lane = session.timeline().now().lanes().iter().find(|lane| lane.stop().is_none());
    let oscillator = lane.and_then(|lane| lane.dynamics().oscillator());
    let reference = &session.timeline().setup().reference;
    let omega = oscillator.map_or_else(|| reference.highest_frequency(), |oscillator| oscillator.omega_squared.sqrt());
    let dt = scenario.schedule().dt(step);
    let k = scenario.system_at(step).damping;
    let eigenvalue = reference.fastest_rate();
    let rate = eigenvalue.map_or(("ω·dt", omega * dt, Ink::Text), |rate| ("max |λ|·dt", rate * dt, Ink::Text));
    let damping = ("k·dt", k * dt, if k * dt < 1.0 { Ink::Text } else { Ink::Warning });
    let mut rows: Vec<(String, String, Ink)> = [rate]
        .into_iter()
        .chain((eigenvalue.is_none() || k > 0.0).then_some(damping))
        .map(|(name, value, tone)| (scenario.symbols().rename(name), number::pretty(value, 3), tone))
        .collect();
    if let Some(oscillator) = oscillator.filter(|_| omega > 0.0) {
        let zeta = (k + oscillator.dashpot) / (2.0 * omega);
        let period = std::f64::consts::TAU / (omega * (1.0 - zeta * zeta).sqrt());
        let period =
            if period.is_finite() { format!("{} s", number::pretty(period, 3)) } else { tr!(no_swing).to_owned() };
        rows.extend([
            (tr!(damping_ratio_zeta).to_owned(), number::pretty(zeta, 3), Ink::Text),
            (tr!(period).to_owned(), period, Ink::Text),
        ]);
    }
    for (name, value, tone) in rows {
        ui.horizontal(|ui| {
            let label = ui.label(&name);
            if name.contains('λ') {
                label.on_hover_text(tr!(lambda_stands_for_eigenvalues));
            }
            let value = theme::bold(value).color(theme::colour(ui, tone));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(value));
        });
    }
}
