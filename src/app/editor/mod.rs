//! What the editors of rules and of equations share.

mod highlight;

use std::time::Duration;

use egui::{Id, Panel, Response, TextBuffer, TextEdit, Ui};

use super::theme;
use crate::base::error::Error;
use crate::base::i18n::tr;
use crate::figure::Ink;
use crate::formula::Dialect;

/// The editor's width at first, in points: a line of 38 characters.
pub(super) const WIDTH: f32 = 350.0;

/// Where an editor stands: beside the plots, or above them in a narrow window.
pub(super) fn place(ui: &Ui, name: &str) -> Panel {
    let room = ui.available_size();
    if room.x < WIDTH + 250.0 {
        Panel::top(format!("{name} above")).exact_size(0.5 * room.y)
    } else {
        Panel::right(name.to_owned()).default_size(WIDTH).size_range(280.0..=(0.6 * room.x).max(WIDTH))
    }
}

/// An error in the text of an editor, with its line and its fix.
pub(super) fn show_error(ui: &mut Ui, error: &Error) {
    let place = error.line().map(|line| format!("{}: ", tr!(line_n, n = line))).unwrap_or_default();
    ui.colored_label(theme::colour(ui, Ink::Bad), place + error.message());
    if let Some(help) = error.help() {
        ui.label(tr!(help_line, help = help));
    }
}

/// The box that an editor's text is typed into.
pub(super) struct TextBox {
    pub id: &'static str,
    pub dialect: Dialect,
    pub char_limit: usize,
    pub rows: usize,
}

impl TextBox {
    /// Marks the place of the `error`. It takes the keyboard once, if it `wants_focus`.
    pub(super) fn show(
        &self,
        ui: &mut Ui,
        text: &mut String,
        error: Option<&Error>,
        wants_focus: &mut bool,
    ) -> Response {
        let fault = error.and_then(Error::place).map(|place| place.span.clone());
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = highlight::job(ui, text.as_str(), self.dialect, fault.clone());
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        // Tab is left to move the focus: there is nothing to indent.
        let field = TextEdit::multiline(text).id(Id::unique(self.id)).code_editor().lock_focus(false);
        let field = field.char_limit(self.char_limit).desired_rows(self.rows).desired_width(f32::INFINITY);
        let response = ui.add(field.layouter(&mut layouter));
        if std::mem::take(wants_focus) {
            response.request_focus();
        }
        response
    }
}

/// Whether the text is to be run now: its time has come, or its editor has been closed. That clears `due`.
pub(super) fn is_due(ui: &Ui, due: &mut Option<f64>, is_open: bool) -> bool {
    let Some(wait) = due.map(|due| due - ui.input(|input| input.time)) else { return false };
    ui.ctx().request_repaint_after(Duration::from_secs_f64(wait.max(0.0)));
    due.take_if(|_| wait <= 0.0 || !is_open).is_some()
}

/// Pieces of code, each with its meaning.
pub(super) fn examples(ui: &mut Ui, dialect: Dialect, examples: &[(&str, &str)]) {
    for &(code, meaning) in examples {
        ui.label(highlight::job(ui, code, dialect, None));
        ui.weak(meaning);
    }
}
