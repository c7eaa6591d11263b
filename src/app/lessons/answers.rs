//! A student's answers: the box or the choices that take them, and the record of them that outlasts a restart.

use std::collections::BTreeMap;

use egui::{Key, TextEdit, Ui};
use serde::{Deserialize, Serialize};

use super::{LessonSource, OpenLesson, prose};
use crate::app::theme;
use crate::base::i18n::tr;
use crate::document::lesson::{AnswerKey, Exercise, Pictures, Reply, plain_words};
use crate::document::link::Course;
use crate::figure::Ink;

/// Characters.
const LONGEST_PROSE: usize = 4000;

/// By lesson. The settings store it, so its keys are a format.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::app) struct Answers(BTreeMap<String, LessonAnswers>);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct LessonAnswers {
    replies: BTreeMap<String, Reply>,
    /// Whether every exercise is, so that the menu can say so without reading the lesson.
    finished: bool,
}

impl OpenLesson {
    /// A built-in lesson is the same one in every language.
    fn key(&self) -> String {
        match self.source {
            LessonSource::Course(Course::Builtin(name)) => name.to_owned(),
            _ => format!("{}: {}", self.lesson.name, self.lesson.title),
        }
    }

    /// An author's exercise goes by its heading, so that it keeps its answer when a beat is added before it.
    fn exercise_key(&self, index: usize) -> String {
        let earlier = self.lesson.beats[..index].iter().filter(|beat| beat.exercise.is_some());
        let heading = &self.lesson.beats[index].heading;
        match self.source {
            LessonSource::Course(Course::Builtin(_)) => (earlier.count() + 1).to_string(),
            _ => format!("{heading} {}", earlier.filter(|beat| beat.heading == *heading).count() + 1),
        }
    }
}

impl Answers {
    /// To the beat with this index.
    pub(super) fn reply(&self, open: &OpenLesson, index: usize) -> Reply {
        let stored = || self.0.get(&open.key())?.replies.get(&open.exercise_key(index)).cloned();
        open.lesson.beats[index].exercise.as_ref().and_then(|_| stored()).unwrap_or_default()
    }

    /// To the open beat.
    pub(super) fn record(&mut self, open: &OpenLesson, reply: Reply) {
        if reply != self.reply(open, open.index) {
            self.0.entry(open.key()).or_default().replies.insert(open.exercise_key(open.index), reply);
            let finished = (0..open.lesson.beats.len()).all(|index| self.has_finished(open, index) != Some(false));
            self.0.entry(open.key()).or_default().finished = finished;
        }
    }

    /// `None` for a beat that has no exercise.
    pub(super) fn has_finished(&self, open: &OpenLesson, index: usize) -> Option<bool> {
        Some(open.lesson.beats[index].exercise.as_ref()?.is_finished(&self.reply(open, index)))
    }

    pub(super) fn has_finished_builtin(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|lesson| lesson.finished)
    }

    pub(super) fn forget(&mut self, open: &OpenLesson) {
        self.0.remove(&open.key());
    }
}

fn choices(ui: &mut Ui, exercise: &Exercise, pictures: &Pictures, reply: &mut Reply) {
    let several = exercise.has_several_right_choices();
    if several {
        ui.weak(tr!(choose_all_that_are_right));
    }
    for (place, choice) in exercise.choices().iter().enumerate() {
        let mut is_chosen = reply.chosen.contains(&place);
        let row = ui.horizontal_top(|ui| {
            let button =
                if several { ui.checkbox(&mut is_chosen, &choice.label) } else { ui.radio(is_chosen, &choice.label) };
            let words = ui.vertical(|ui| prose::show(ui, &choice.markdown, pictures)).response;
            let words = ui.interact(words.rect, button.id.with("words"), egui::Sense::CLICK);
            button.accessible_name(format!("{} {}", choice.label, plain_words(&choice.markdown))).clicked()
                || words.clicked()
        });
        if row.inner {
            reply.checked = false;
            reply.chosen.retain(|_| several);
            if !reply.chosen.remove(&place) {
                reply.chosen.insert(place);
            }
        }
    }
}

/// Takes a reply, and gives its verdict once that is asked for.
pub(super) fn ask(ui: &mut Ui, exercise: &Exercise, pictures: &Pictures, reply: &mut Reply) {
    let check = |ui: &mut Ui, reply: &Reply| ui.add_enabled(!reply.is_empty(), egui::Button::new(tr!(check))).clicked();
    match exercise.key {
        AnswerKey::Prose => {
            let edit = TextEdit::multiline(&mut reply.typed).hint_text(tr!(your_answer)).char_limit(LONGEST_PROSE);
            ui.add(edit.desired_rows(3).desired_width(f32::INFINITY)).accessible_name(tr!(your_answer));
        }
        AnswerKey::Choices(_) => {
            choices(ui, exercise, pictures, reply);
            reply.checked |= check(ui, reply);
        }
        AnswerKey::Number(_) => {
            ui.horizontal(|ui| {
                let edit = TextEdit::singleline(&mut reply.typed).hint_text(tr!(your_answer)).char_limit(200);
                let field = ui.add(edit.desired_width(0.6 * ui.available_width())).accessible_name(tr!(your_answer));
                let entered =
                    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !reply.is_empty();
                reply.checked = check(ui, reply) || entered || (reply.checked && !field.changed());
                if entered && !exercise.is_finished(reply) {
                    field.request_focus();
                }
            });
        }
    }
    let (words, ink) = match exercise.verdict(reply).filter(|_| reply.checked) {
        Some(Ok(true)) => (format!("✓ {}", tr!(right)), Ink::Good),
        Some(Ok(false)) => (format!("✗ {}", tr!(not_yet_try_again)), Ink::Warning),
        Some(Err(error)) => (error.to_string(), Ink::Bad),
        None => return,
    };
    ui.label(theme::bold(words).color(theme::colour(ui, ink)));
}
