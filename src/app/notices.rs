//! What the window has to say: an error that stays until dismissed, and news that fades.

use egui::{Context, Frame, RichText, Ui};

use super::clipboard::{self, Outcome};
use super::theme;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::i18n::tr;
use crate::figure::Ink;

const NEWS_SECONDS: f64 = 5.0;

#[derive(Default)]
pub(crate) struct Notices {
    error: Option<Error>,
    /// The text, and when it was first shown.
    news: Option<(String, Option<f64>)>,
}

impl Notices {
    /// Gives the value, or shows the error. Work that the user cancelled needs no remark.
    pub(crate) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    pub(crate) fn report(&mut self, error: Error) {
        self.error = Some(error).filter(|error| error.kind() != ErrorKind::Cancelled);
    }

    pub(crate) fn tell(&mut self, news: impl Into<String>) {
        self.news = Some((news.into(), None));
    }

    /// Call it after the dialogs, which may show the outcome themselves.
    pub(crate) fn tell_of_copying(&mut self, ctx: &Context) {
        if let Some(outcome) = clipboard::take_news(ctx) {
            self.tell(if outcome == Outcome::Copied { tr!(copied) } else { tr!(the_browser_refused_to_copy) });
            ctx.request_repaint();
        }
    }

    #[cfg(target_arch = "wasm32")]
    pub(crate) fn news(&self) -> Option<&str> {
        self.news.as_ref().map(|(news, _)| news.as_str())
    }

    pub(crate) fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    pub(crate) fn dismiss(&mut self) {
        self.error = None;
    }

    /// `size` is that of the type in a hall.
    pub(crate) fn show(&mut self, ui: &mut Ui, size: Option<f32>) {
        if let Some(error) = self.error.clone() {
            banner(ui, Ink::Bad, |ui| {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                    if ui.button(tr!(dismiss)).clicked() {
                        self.dismiss();
                    }
                    ui.vertical(|ui| {
                        let text = error.to_string();
                        let (cause, rest) = text.split_once('\n').unwrap_or((&text, ""));
                        ui.label(theme::bold(cause));
                        if !rest.is_empty() {
                            ui.label(RichText::new(rest).monospace());
                        }
                    });
                });
            });
        }
        // As news, since the field may be in a dialog that hides the banner.
        if let Some(fault) = super::field::take_fault(ui.ctx()) {
            self.tell(fault.to_string());
        }
        let guesses = crate::base::text::encoding::take_notes();
        if !guesses.is_empty() {
            self.tell(guesses.join("\n"));
        }
        let now = ui.input(|input| input.time);
        self.news.take_if(|(_, since)| now - *since.get_or_insert(now) > NEWS_SECONDS);
        if let Some((news, _)) = &self.news {
            let area = egui::Area::new(egui::Id::unique("news")).anchor(egui::Align2::CENTER_TOP, [0.0, 40.0]);
            area.order(egui::Order::Tooltip).interactable(false).show(ui.ctx(), |ui| {
                ui.set_max_width((ui.ctx().content_rect().width() - 30.0).clamp(60.0, 700.0));
                size.inspect(|&size| super::lessons::set_type_size(ui, size));
                Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(news).wrap()));
            });
            ui.ctx().request_repaint_after_secs(1.0);
        }
    }
}

/// A tinted band across the width that is left.
pub(crate) fn banner(ui: &mut Ui, tone: Ink, contents: impl FnOnce(&mut Ui)) {
    let colour = theme::colour(ui, tone);
    let frame =
        Frame::new().fill(colour.gamma_multiply(0.1)).stroke((1.0, colour)).corner_radius(4.0).inner_margin(6.0);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}
