//! The foot of the export dialog: every way of taking the figure away.

use egui::{Button, Context, RichText, Ui};

use super::ExportDialog;
use crate::app::actions::{Action, Actions};
use crate::app::clipboard;
use crate::app::files::{FileJob, FolderJob, pack_font};
use crate::app::session::Session;
use crate::app::{menus, theme};
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::document::export::{self, Output, PlotCommand, StepsFormat};
use crate::document::{Experiment, FigureSettings};
use crate::figure::{self, Format, Ink};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    File(Output),
    Steps(StepsFormat),
    All,
    CopyImage,
    CopyCommand,
}

fn file_name(session: &Session, settings: &FigureSettings, extension: &str) -> String {
    format!("{}-{}.{extension}", session.stem(), settings.view.kind.id())
}

impl ExportDialog {
    fn command(&self, session: &Session, settings: &FigureSettings) -> PlotCommand {
        let provenance = &session.provenance;
        let name = file_name(session, settings, self.format.extension());
        let mut command =
            export::command((&provenance.origin, &provenance.source), session.scenario(), settings, &name);
        command
            .words
            .extend(self.font_file.iter().flat_map(|(path, _)| ["--font-file".to_owned(), path.display().to_string()]));
        command
    }

    fn copy_image(&self, ctx: &Context) -> Result<()> {
        for made in self.preview.made.iter() {
            let picture = figure::picture(&made.figure, &made.settings.page().sheet(&made.figure)?)?;
            clipboard::copy_image(
                ctx,
                egui::ColorImage::from_rgba_unmultiplied(picture.size.map(|side| side as usize), &picture.rgba),
            );
        }
        Ok(())
    }

    fn take_away(
        &self,
        ctx: &Context,
        way: Way,
        (session, settings): (&Session, &FigureSettings),
        actions: &mut Actions,
    ) {
        let (scenario, stem) = (session.scenario(), session.stem());
        let (experiment, font) = (Experiment::store(scenario, settings), pack_font(settings.font_file));
        match way {
            Way::File(output) => {
                let extension = if let Output::Picture(format) = output { format.extension() } else { "csv" };
                actions.write(file_name(session, settings, extension), FileJob::Figure { experiment, font, output });
            }
            Way::Steps(layout) => {
                actions.write(format!("{stem}.csv"), FileJob::Steps { scenario: scenario.to_toml().to_owned(), layout })
            }
            Way::All => {
                let format = if self.format == Format::Gif { Format::Png } else { self.format };
                actions.write(format!("{stem}-figures"), FolderJob::Figures { experiment, font, format });
            }
            Way::CopyImage => {
                // As news, since the dialog would hide the banner of an error.
                if let Err(error) = self.copy_image(ctx) {
                    actions.push(Action::Tell(error.to_string()));
                }
            }
            Way::CopyCommand => clipboard::copy_text(ctx, self.command(session, settings).to_string()),
        }
    }

    pub(super) fn buttons(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let waiting = self.clicked.take();
        let Some(settings) = self.preview.settings() else {
            self.open &= !ui.button(tr!(close)).clicked();
            return;
        };
        match waiting {
            Some(Way::CopyImage) if self.preview.pending.is_some() => self.clicked = waiting,
            Some(way) => self.take_away(ui.ctx(), way, (session, settings), actions),
            None => {}
        }
        let command = self.command(session, settings);
        let mut clicked = None;
        ui.horizontal(|ui| {
            clicked = ui.button(tr!(copy_command)).clicked().then_some(Way::CopyCommand);
            let mut job = egui::text::LayoutJob::default();
            RichText::new(command.to_string()).monospace().append_to(
                &mut job,
                ui.style(),
                Default::default(),
                egui::Align::Min,
            );
            job.wrap.max_rows = 3;
            ui.add(egui::Label::new(job).wrap().selectable(true));
        });
        let remarks = [
            (command.needs_file, tr!(the_command_reads_scenario)),
            (!settings.data.is_empty(), tr!(the_command_leaves_out_the_data)),
        ];
        for (_, remark) in remarks.into_iter().filter(|(applies, _)| *applies) {
            ui.label(RichText::new(remark).small().weak());
        }
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let save = theme::bold(tr!(save_format, format = self.format.extension().to_uppercase()))
                .color(theme::colour(ui, Ink::Background));
            let buttons = [
                (Button::new(save).fill(ui.visuals().hyperlink_color), Way::File(Output::Picture(self.format))),
                (Button::new(tr!(copy_image)), Way::CopyImage),
                (Button::new(tr!(export_all)), Way::All),
            ];
            for (button, way) in buttons {
                clicked = ui.add(button).clicked().then_some(way).or(clicked);
            }
            let tables = [
                (tr!(plotted_numbers), Way::File(Output::Csv { wide: true })),
                (tr!(csv_long), Way::Steps(StepsFormat::Csv)),
                (tr!(csv_wide), Way::Steps(StepsFormat::WideCsv)),
            ];
            let menu = ui.menu_button(format!("{} ▾", tr!(save_csv)), |ui| {
                for (name, way) in tables {
                    if menus::item(ui, name, "") {
                        clicked = Some(way);
                    }
                }
            });
            menu.response.accessible_name(tr!(save_csv));
            self.open &= !ui.button(tr!(close)).clicked();
        });
        if clicked.is_some() {
            self.clicked = clicked;
            ui.ctx().request_repaint();
        }
    }
}
