//! The export dialog: a preview that is the file, beside the choices for it.

mod buttons;
mod choices;
mod preview;
#[cfg(test)]
mod tests;
mod words;

use std::path::PathBuf;

use egui::{Context, Id, Modal, ScrollArea, Ui, vec2};

use self::preview::Preview;
use super::actions::{Action, Actions};
use super::session::Session;
use crate::base::error::Result;
use crate::base::i18n::{Lang, tr};
use crate::document::FigureSettings;
use crate::figure::{FontFile, Format};
use crate::formula;
use crate::plots::{PlotKind, View};

/// The width of the choices, in points.
const CHOICES: f32 = 300.0;

pub(crate) struct ExportDialog {
    pub open: bool,
    pub font_file: Option<(PathBuf, FontFile)>,
    /// `None` for whatever the window shows.
    kind: Option<PlotKind>,
    /// Whether the figure stops at the cursor.
    at_cursor: bool,
    format: Format,
    /// The size and the resolution as they are being typed, until they can be read.
    drafts: [Option<String>; 2],
    /// The next click in the preview places a note.
    is_placing: bool,
    /// The button that was clicked in the last frame. A box that lost the keyboard to that click has taken effect since.
    clicked: Option<buttons::Way>,
    preview: Preview,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self {
            open: false,
            font_file: None,
            kind: None,
            at_cursor: false,
            format: Format::Pdf,
            drafts: [None, None],
            is_placing: false,
            clicked: None,
            preview: Preview::default(),
        }
    }
}

impl ExportDialog {
    /// Follows a figure that has been reopened.
    pub(crate) fn adopt(&mut self, settings: &FigureSettings) {
        self.kind = None;
        self.at_cursor = settings.view.step.is_some();
        self.drafts = [None, None];
    }

    /// The window's view, as the file will have it.
    fn view(&self, shown: &View) -> View {
        let mut view = View { reveal: false, ..shown.clone() };
        if let Some(kind) = self.kind.filter(|&kind| kind != view.kind) {
            view.choose(kind);
            view.overlay = None;
        }
        if !self.at_cursor && view.kind != PlotKind::Scene {
            view.step = None;
        }
        if view.kind != PlotKind::Lanes {
            view.rows = View::default().rows;
        }
        // The window sets scenes above overlaid plots, which one figure cannot.
        if view.overlay == Some(true) && view.rows.len() > 1 {
            view.rows.retain(|&row| row != PlotKind::Scene);
        }
        view
    }

    fn settings(&self, session: &Session) -> Result<FigureSettings> {
        self.drafts[0].as_deref().map(str::parse::<crate::figure::Size>).transpose()?;
        self.drafts[1].as_deref().map(formula::number::evaluate).transpose()?;
        Ok(FigureSettings {
            view: self.view(&session.view),
            lang: Lang::current(),
            font_file: self.font_file.as_ref().map(|(_, font)| *font),
            ..session.page.clone()
        })
    }

    pub(super) fn show(&mut self, ctx: &Context, session: &Session, actions: &mut Actions) {
        let room = ctx.content_rect().size() - vec2(50.0, 50.0);
        let settings = self.settings(session);
        self.preview.update(ctx, session.timeline().setup(), settings);
        let modal = Modal::new(Id::unique("export")).show(ctx, |ui| {
            ui.set_width(room.x.clamp(200.0, 1200.0));
            let height = room.y.max(100.0);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                actions.with_view(&session.view, |view, actions| self.contents(ui, room.y, (session, view), actions));
            });
        });
        self.open &= !modal.should_close();
        if !self.open {
            self.preview = Preview::default();
        }
    }

    fn contents(&mut self, ui: &mut Ui, height: f32, (session, view): (&Session, &mut View), actions: &mut Actions) {
        ui.heading(tr!(export));
        let mut page = session.page.clone();
        // In one column the buttons come before the preview, or they would be out of sight.
        let is_narrow = ui.available_width() < 640.0;
        let height = (height - 170.0).clamp(160.0, 660.0);
        ui.horizontal_top(|ui| {
            let area = ScrollArea::new([false, !is_narrow]).id_salt("choices").auto_shrink([true, is_narrow]);
            ui.vertical(|ui| {
                ui.set_width(CHOICES);
                area.max_height(if is_narrow { f32::INFINITY } else { height }).min_scrolled_height(height).show(
                    ui,
                    |ui| {
                        self.choices(ui, session, (view, &mut page), actions);
                    },
                );
            });
            if !is_narrow {
                ui.vertical(|ui| self.preview.show(ui, height, self.format, view, &mut self.is_placing));
            }
        });
        ui.separator();
        self.buttons(ui, session, actions);
        if is_narrow {
            self.preview.show(ui, 0.65 * ui.available_width(), self.format, view, &mut self.is_placing);
        }
        actions.push_if(page != session.page, Action::SetPage(Box::new(page)));
    }
}
