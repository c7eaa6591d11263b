//! The Lessons menu.

use egui::Ui;

use super::dialogs::LessonDialog;
use super::{LessonSource, Lessons};
use crate::app::actions::{Action, Actions};
use crate::app::clipboard;
use crate::app::menus::item;
use crate::app::session::Session;
use crate::base::i18n::{Lang, tr};
use crate::document::lesson::{self, BUILTINS, BuiltinLesson, Edition, HandoutFormat};
use crate::document::link::Course;

/// Each group's name, and the number of its last lesson.
fn groups() -> [(&'static str, u32); 5] {
    [
        (tr!(lessons_first_steps), 4),
        (tr!(lessons_damping), 8),
        (tr!(lessons_accuracy), 13),
        (tr!(lessons_in_practice), 16),
        (tr!(lessons_beyond_the_spring), u32::MAX),
    ]
}

impl Lessons {
    pub(in crate::app) fn menu(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let mut first = 1;
        for (name, last) in groups() {
            let members: Vec<&BuiltinLesson> =
                BUILTINS.iter().filter(|builtin| (first..=last).contains(&builtin.number())).collect();
            let name = format!("{first}–{}  {name}", first + members.len() as u32 - 1);
            crate::app::menus::submenu(ui, &name, |ui| {
                for builtin in members {
                    let tick = if self.answers.has_finished_builtin(builtin.name) { "✓" } else { "" };
                    if item(ui, &format!("{}. {}", builtin.number(), builtin.title(Lang::current())), tick) {
                        self.start_builtin(builtin, actions);
                    }
                }
            });
            first = last.saturating_add(1);
        }
        ui.separator();
        actions.push_if(item(ui, tr!(open_a_lesson), ""), Action::PickFile);
        if item(ui, tr!(add_this_view_as_a_beat), "") {
            let provenance = &session.provenance;
            let text = lesson::beat_text(&provenance.origin, &provenance.source, session.scenario(), &session.view);
            clipboard::copy_text(ui.ctx(), text.clone());
            self.dialog = Some(LessonDialog::NewBeat(text));
        }
        let Some(open) = &self.open else { return };
        if item(ui, tr!(export_handout), "") {
            self.dialog = Some(LessonDialog::Handout(Edition::Handout, HandoutFormat::default()));
        }
        if open.has_exercises() && item(ui, tr!(save_my_answers), "") {
            self.dialog = Some(LessonDialog::HandIn(String::new()));
        }
    }

    pub(super) fn start_builtin(&mut self, builtin: &BuiltinLesson, actions: &mut Actions) {
        let source = LessonSource::Course(Course::Builtin(builtin.name));
        self.watch = None;
        self.start(source.clone(), source.read(), actions);
    }
}
