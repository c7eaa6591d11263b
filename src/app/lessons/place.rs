//! A reader's place in a lesson, as a link or across a restart.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{LessonSource, Lessons, OpenLesson};
use crate::app::session::Session;
use crate::base::error::Result;
use crate::document::lesson::Beat;

use crate::document::link::{Content, Course, Link};

impl OpenLesson {
    fn course(&self) -> Course {
        match self.source {
            LessonSource::Course(Course::Builtin(name)) => Course::Builtin(name),
            _ => Course::Carried(self.lesson.parcel()),
        }
    }
}

impl Lessons {
    /// The open beat, for a link.
    pub(in crate::app) fn place(&self) -> Option<Content> {
        self.open.as_ref().map(|open| Content::Beat(open.course(), open.index))
    }

    /// Whether the session still has the open beat's scenario.
    pub(in crate::app) fn is_on_script(&self, session: &Session) -> bool {
        self.beat().is_some_and(|beat| beat.scenario == *session.scenario())
    }

    /// The link serves where the file is gone, or never was on a disk.
    pub(in crate::app) fn remember(&self) -> Value {
        let Some(open) = &self.open else { return Value::Null };
        let file = if let LessonSource::File(path) = &open.source { std::path::absolute(path).ok() } else { None };
        let first_beat = open.link.get_or_init(|| Link::to(Content::Beat(open.course(), 0)).fragment().ok());
        let link = first_beat
            .as_ref()
            .map(|fragment| format!("#{}", fragment.replacen("beat=1", &format!("beat={}", open.index + 1), 1)));
        // A lesson with large pictures has no link to hold its beat.
        if link.is_none() {
            return json!({"beat": open.index + 1, "file": file.map(|path| path.display().to_string())});
        }
        json!({"link": link, "file": file.map(|path| path.display().to_string())})
    }

    /// Gives the beat, for the session to start.
    pub(in crate::app) fn open_beat(&mut self, course: Course, index: usize) -> Result<Beat> {
        let source = LessonSource::Course(course);
        let open = OpenLesson::new(source.read()?, source, index);
        let beat = open.beat().clone();
        (self.sliders, self.watch) = (open.needs_sliders() && !self.presenting, None);
        self.open = Some(open);
        Ok(beat)
    }

    /// Opens the lesson again and leaves the session as it was stored.
    pub(in crate::app) fn resume(&mut self, stored: &Value) {
        let link = stored["link"].as_str().and_then(|link| Link::parse(link).ok());
        let (course, index) = match link.map(|link| link.content) {
            Some(Content::Beat(course, index)) => (Some(course), index),
            _ => (None, stored["beat"].as_u64().unwrap_or(1).saturating_sub(1) as usize),
        };
        let mut sources = stored["file"]
            .as_str()
            .map(PathBuf::from)
            .map(LessonSource::File)
            .into_iter()
            .chain(course.map(LessonSource::Course));
        if let Some((lesson, source)) = sources.find_map(|source| Some((source.read().ok()?, source))) {
            self.watch = source.watch();
            self.open = Some(OpenLesson::new(lesson, source, index));
        }
    }
}
