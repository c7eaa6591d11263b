//! Answers that other windows and tabs have given.

use serde_json::{Value, json};

use super::answers::Answers;
use super::{LessonSource, Lessons, OpenLesson};
use crate::document::lesson::BUILTINS;
use crate::document::link::Course;

impl Lessons {
    /// Takes the `stored` answers, which hold this window's too. No one window may have seen all the answers to a
    /// lesson, so it also marks in them which lessons are finished. Gives whether that has changed them.
    pub(in crate::app) fn take_up_answers(&mut self, stored: &mut Value) -> bool {
        let own = json!(self.answers);
        let read = |stored: &Value| serde_json::from_value::<Answers>(stored.clone()).ok();
        let Some(all) = (*stored != own).then(|| read(stored)).flatten() else { return false };
        let mut has_changed = false;
        for name in BUILTINS.iter().map(|builtin| builtin.name) {
            let source = LessonSource::Course(Course::Builtin(name));
            let has_news = stored[name].is_object() && stored[name] != own[name];
            let Some(lesson) = has_news.then(|| source.read().ok()).flatten() else { continue };
            let open = OpenLesson::new(lesson, source, 0);
            let finished = (0..open.lesson.beats.len()).all(|index| all.has_finished(&open, index) != Some(false));
            has_changed |= all.has_finished_builtin(name) != finished;
            stored[name]["finished"] = finished.into();
        }
        self.answers = read(stored).unwrap_or(all);
        has_changed
    }
}
