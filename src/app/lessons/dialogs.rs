//! The dialogs of the Lessons menu: the view as a beat, a handout, and a student's answers.

use egui::{Context, Id, Modal, RichText, ScrollArea, TextEdit, Ui};

use super::answers::Answers;
use super::{Lessons, OpenLesson};
use crate::app::actions::Actions;
use crate::app::clipboard::{self, Outcome};
use crate::app::files::{FileJob, FolderJob};
use crate::base::i18n::tr;
use crate::document::lesson::{self, Edition, HandoutFormat, Reply};

pub(super) enum LessonDialog {
    /// With the text that "Add this view as a beat" gave.
    NewBeat(String),
    Handout(Edition, HandoutFormat),
    /// With the student's name.
    HandIn(String),
}

impl Lessons {
    pub(in crate::app) fn dialog(&mut self, ctx: &Context, actions: &mut Actions) {
        let Some(dialog) = &mut self.dialog else { return };
        let modal = Modal::new(Id::unique("lesson dialog")).show(ctx, |ui| {
            let widest = if matches!(dialog, LessonDialog::NewBeat(_)) { 560.0 } else { 400.0 };
            ui.set_width((ctx.content_rect().width() - 60.0).clamp(100.0, widest));
            match (dialog, &self.open) {
                (LessonDialog::NewBeat(text), _) => new_beat(ui, text),
                (LessonDialog::Handout(edition, format), Some(open)) => handout(ui, open, (edition, format), actions),
                (LessonDialog::HandIn(name), Some(open)) => hand_in(ui, open, &mut self.answers, name, actions),
                (_, None) => true,
            }
        });
        if modal.inner || modal.should_close() {
            self.dialog = None;
        }
    }
}

/// Each of these gives whether the dialog closes.
fn new_beat(ui: &mut Ui, text: &str) -> bool {
    ui.heading(tr!(this_view_as_a_beat));
    ui.label(match clipboard::outcome(ui.ctx()) {
        Outcome::Waiting => "",
        Outcome::Copied => tr!(it_is_on_the_clipboard),
        Outcome::Refused => tr!(the_browser_refused_to_copy),
    });
    ui.separator();
    let height = (ui.ctx().content_rect().height() - 220.0).max(60.0);
    let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
    area.show(ui, |ui| ui.label(RichText::new(text.trim_end()).monospace()));
    ui.separator();
    let buttons = ui.horizontal(|ui| {
        if ui.button(tr!(copy_again)).clicked() {
            clipboard::copy_text(ui.ctx(), text.to_owned());
        }
        ui.button(tr!(close)).clicked()
    });
    buttons.inner
}

/// Whether Save was clicked, and whether either button was.
fn save_or_cancel(ui: &mut Ui) -> (bool, bool) {
    ui.separator();
    let (save, cancel) = ui.horizontal(|ui| (ui.button(tr!(save)).clicked(), ui.button(tr!(cancel)).clicked())).inner;
    (save, save || cancel)
}

fn handout(
    ui: &mut Ui,
    open: &OpenLesson,
    (edition, format): (&mut Edition, &mut HandoutFormat),
    actions: &mut Actions,
) -> bool {
    ui.heading(tr!(print_this_lesson));
    ui.radio_value(edition, Edition::Handout, tr!(edition_handout));
    ui.radio_value(edition, Edition::Worksheet, tr!(edition_worksheet));
    ui.radio_value(edition, Edition::Answers, tr!(edition_answers));
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        use HandoutFormat::{Html, Markdown, Pdf, Tex};
        for (choice, name) in [(Pdf, "PDF"), (Html, "HTML"), (Tex, "LaTeX"), (Markdown, "Markdown")] {
            ui.radio_value(format, choice, name);
        }
    });
    if let Some(warning) = format.warning(&open.lesson) {
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    }
    let (save, close) = save_or_cancel(ui);
    if save {
        // The file dialog would take what follows a dot for an extension.
        let stem = edition.stem(&open.lesson).replace('.', "-");
        let (lesson, edition, format) = (open.lesson.parcel(), *edition, *format);
        match format {
            HandoutFormat::Pdf => actions.write(stem + ".pdf", FileJob::Handout { lesson, edition, format }),
            HandoutFormat::Html => actions.write(stem + ".html", FileJob::Handout { lesson, edition, format }),
            HandoutFormat::Tex | HandoutFormat::Markdown => {
                actions.write(stem, FolderJob::Handout { lesson, edition, format })
            }
        }
    }
    close
}

fn hand_in(ui: &mut Ui, open: &OpenLesson, answers: &mut Answers, name: &mut String, actions: &mut Actions) -> bool {
    let beats = 0..open.lesson.beats.len();
    let finished: Vec<bool> = beats.clone().filter_map(|index| answers.has_finished(open, index)).collect();
    ui.heading(tr!(my_answers));
    ui.label(tr!(
        n_of_m_exercises_finished,
        n = finished.iter().filter(|&&is_finished| is_finished).count(),
        m = finished.len()
    ));
    let label = ui.label(tr!(your_name));
    ui.add(TextEdit::singleline(name).char_limit(100).desired_width(f32::INFINITY)).labelled_by(label.id);
    ui.collapsing(tr!(on_a_shared_computer), |ui| {
        if ui.button(tr!(forget_my_answers)).clicked() {
            answers.forget(open);
        }
    });
    let (save, close) = save_or_cancel(ui);
    if save {
        let replies: Vec<Reply> = beats.map(|index| answers.reply(open, index)).collect();
        let page = lesson::answers_page(&open.lesson, name, &replies);
        actions.write(format!("{}-my-answers.html", open.lesson.name), FileJob::Text(page));
    }
    close
}
