//! Boxes for typing into: a number in any form that files accept, words or formulas.

use egui::{Context, DragValue, Id, Key, Response, TextEdit, Ui};

use crate::base::error::Error;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::formula;
use crate::plots::View;
use crate::scenario::Scenario;

/// The width of a box that shows the whole of `value`.
pub(crate) fn width(ui: &Ui, value: &str, least: f32) -> f32 {
    let font = egui::TextStyle::Body.resolve(ui.style());
    least.max(ui.painter().layout_no_wrap(value.to_owned(), font, egui::Color32::PLACEHOLDER).size().x + 20.0)
}

/// Shows `value` until it has the keyboard, in a box that is at least `least` wide.
/// Gives what was typed once the user has finished: with Enter, with Tab or by pressing anywhere else. Escape drops it,
/// and so does a key that takes the box off the screen.
pub(crate) fn typed_field(ui: &mut Ui, id: Id, name: &str, value: &str, least: f32) -> Option<String> {
    // With what the box held when it got the keyboard, since playback may move the value on.
    let pass = ui.ctx().cumulative_pass_nr();
    let kept: Option<((String, String), u64)> = ui.data_mut(|data| data.remove_temp(id));
    let draft = kept.filter(|(_, kept_in)| kept_in + 1 >= pass).map(|(draft, _)| draft);
    let (mut text, untouched) = draft.clone().unwrap_or_else(|| (value.to_owned(), value.to_owned()));
    // It grows with what is typed, as far as there is room.
    let width = width(ui, &text, least).min(least.max(200.0)).min(ui.available_width().max(least));
    let edit =
        TextEdit::singleline(&mut text).id(id).desired_width(width).align(egui::Align2::RIGHT_CENTER).char_limit(200);
    // A menu takes the borders off its widgets, and a box without one looks like a label.
    let border = ui.ctx().global_style().visuals.widgets.inactive.bg_stroke;
    let before = std::mem::replace(&mut ui.visuals_mut().widgets.inactive.bg_stroke, border);
    let mut output = edit.show(ui);
    ui.visuals_mut().widgets.inactive.bg_stroke = before;
    let response = output.response.response.accessible_name(name);
    if response.has_focus() {
        if draft.is_none() {
            // Typing replaces the old value.
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), id);
        }
        ui.data_mut(|data| data.insert_temp(id, ((text, untouched), pass)));
        return None;
    }
    let abandoned = ui.input(|input| input.key_pressed(Key::Escape));
    (draft.is_some() && !abandoned && text != untouched).then_some(text)
}

/// For egui's own number widgets, which have no way to say what was wrong. [`take_fault`] gives that.
pub(crate) fn parser(ctx: &Context) -> impl Fn(&str) -> Option<f64> + use<> {
    let ctx = ctx.clone();
    move |text| {
        formula::number::evaluate(text)
            .map_err(|error| ctx.data_mut(|data| data.insert_temp(Id::NULL, Some(error))))
            .ok()
    }
}

pub(crate) fn take_fault(ctx: &Context) -> Option<Error> {
    ctx.data_mut(|data| data.remove_temp(Id::NULL)).flatten()
}

/// A number to drag or type.
pub(crate) fn dragged(ui: &mut Ui, field: DragValue) -> Response {
    ui.add(field.custom_parser(parser(ui.ctx())).update_while_editing(false))
}

/// A number to drag or type, with a label, as a row of a grid.
pub(crate) fn number_row(ui: &mut Ui, label: &str, field: DragValue) -> Response {
    let label = ui.label(label);
    let response = dragged(ui, field.custom_formatter(|value, _| number::whole(value))).labelled_by(label.id);
    ui.end_row();
    response
}

/// A box of free text that takes effect at each key. `text` may differ from what was typed, as in its spaces.
pub(crate) fn live_text(ui: &mut Ui, name: &str, (text, hint): (&str, &str), width: f32) -> Option<String> {
    let id = Id::unique(("live", ui.layer_id(), name));
    let draft = ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut typed = draft.unwrap_or_else(|| text.to_owned());
    let border = ui.ctx().global_style().visuals.widgets.inactive.bg_stroke;
    let before = std::mem::replace(&mut ui.visuals_mut().widgets.inactive.bg_stroke, border);
    let edit = TextEdit::singleline(&mut typed).id(id).hint_text(hint).char_limit(500).desired_width(width);
    let response = ui.add(edit).accessible_name(name);
    ui.visuals_mut().widgets.inactive.bg_stroke = before;
    ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    response.changed().then_some(typed)
}

/// The formulas of a view, as two rows of a grid.
pub(crate) fn formulas(ui: &mut Ui, view: &mut View, scenario: &Scenario, width: f32) {
    ui.label(tr!(upwards));
    if let Some(typed) = live_text(ui, tr!(formulas_along_y), (&view.y.join("; "), "kinetic; x - exact(x)"), width) {
        view.y = typed.split([';', '；']).map(str::trim).filter(|text| !text.is_empty()).map(String::from).collect();
    }
    ui.end_row();
    ui.label(tr!(across));
    if let Some(typed) = live_text(ui, tr!(formula_along_x), (&view.x, view.usual_x(scenario)), width) {
        view.x = typed.trim().to_owned();
    }
    ui.end_row();
}
