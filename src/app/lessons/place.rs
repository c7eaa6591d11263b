//! A reader's place in a lesson: in a link, in a step of undo and across a restart.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{LessonSource, Lessons, OpenLesson};
use crate::app::session::Session;
use crate::base::error::Result;
use crate::base::i18n::Lang;
use crate::document::lesson::Beat;
use crate::document::link::{Content, Course, Link};

/// All that a lesson puts on the screen.
#[derive(Clone)]
pub(crate) struct Place {
    open: OpenLesson,
    /// Whether the sliders are shown. `None` leaves it to the beat.
    sliders: Option<bool>,
}

impl OpenLesson {
    fn course(&self) -> Course {
        match self.source {
            LessonSource::Course(Course::Builtin(name)) => Course::Builtin(name),
            _ => Course::Carried(self.lesson.parcel()),
        }
    }
}

impl Place {
    /// Where a beat starts: its answer is hidden.
    pub(super) fn at_the_start(open: OpenLesson) -> Self {
        Self::of(OpenLesson { answer_shown: false, ..open })
    }

    pub(super) fn of(open: OpenLesson) -> Self {
        Self { open, sliders: None }
    }

    pub(super) fn with_sliders(self, sliders: bool) -> Self {
        Self { sliders: Some(sliders), ..self }
    }

    pub(in crate::app) fn of_a_link(course: Course, index: usize) -> Result<Self> {
        let source = LessonSource::Course(course);
        Ok(Self::at_the_start(OpenLesson::new(source.read()?, source, index)))
    }

    pub(in crate::app) fn beat(&self) -> &Beat {
        self.open.beat()
    }

    /// The link serves where the file is gone, or never was on a disk.
    pub(in crate::app) fn to_stored(&self) -> Value {
        let Self { open, sliders } = self;
        let file = if let LessonSource::File(path) = &open.source { std::path::absolute(path).ok() } else { None };
        let mut stored = json!({"file": file.map(|path| path.display().to_string())});
        // What is as the beat starts is left out.
        if open.answer_shown {
            stored["answer"] = true.into();
        }
        if let Some(sliders) = sliders.filter(|&sliders| sliders != open.needs_sliders()) {
            stored["sliders"] = sliders.into();
        }
        match open.link.get_or_init(|| Link::to(Content::Beat(open.course(), 0)).fragment().ok()) {
            Some(first_beat) => {
                let beat = format!("beat={}", open.index + 1);
                stored["link"] = format!("#{}", first_beat.replacen("beat=1", &beat, 1)).into();
            }
            // A lesson with large pictures has no link to hold its beat.
            None => stored["beat"] = (open.index + 1).into(),
        }
        stored
    }

    pub(in crate::app) fn from_stored(stored: &Value) -> Option<Self> {
        let link = stored["link"].as_str().and_then(|link| Link::parse(link).ok());
        let (course, index) = match link.map(|link| link.content) {
            Some(Content::Beat(course, index)) => (Some(course), index),
            _ => (None, stored["beat"].as_u64().unwrap_or(1).saturating_sub(1) as usize),
        };
        let file = stored["file"].as_str().map(PathBuf::from).map(LessonSource::File);
        let mut sources = file.into_iter().chain(course.map(LessonSource::Course));
        let (lesson, source) = sources.find_map(|source| Some((source.read().ok()?, source)))?;
        let mut open = OpenLesson::new(lesson, source, index);
        open.answer_shown = stored["answer"] == true;
        Some(Self { open, sliders: stored["sliders"].as_bool() })
    }
}

impl Lessons {
    /// The open beat, for a link.
    pub(in crate::app) fn place(&self) -> Option<Content> {
        self.open.as_ref().map(|open| Content::Beat(open.course(), open.index))
    }

    /// Whether the session still has the open beat's scenario.
    pub(in crate::app) fn is_on_script(&self, session: &Session) -> bool {
        self.open.as_ref().is_some_and(|open| open.lesson.beats[open.index].scenario == *session.scenario())
    }

    pub(in crate::app) fn bookmark(&self) -> Option<Place> {
        self.open.clone().map(|open| Place { open, sliders: Some(self.sliders) })
    }

    /// Shows the text of a beat that the session is to start.
    pub(in crate::app) fn go_to(&mut self, place: Place) {
        if self.open.as_ref().is_none_or(|open| open.source != place.open.source) {
            self.watch = place.open.source.watch();
        }
        self.sliders = place.sliders.unwrap_or(place.open.needs_sliders() && !self.presenting);
        self.open = Some(place.open);
    }

    /// Goes back to a bookmark, in the lesson as its file and the language have it now.
    pub(in crate::app) fn return_to(&mut self, place: Option<Place>) {
        let Some(mut place) = place else { return self.leave() };
        let open = &mut place.open;
        let translation = (open.lang != Lang::current()).then(|| open.source.translation(Lang::current())).flatten();
        match &self.open {
            Some(now) if now.lang == Lang::current() && now.source == open.source => open.take_the_text_of(now.clone()),
            _ => {
                let source = translation.or_else(|| open.source.watch().map(|_| open.source.clone()));
                if let Some((lesson, source)) = source.and_then(|source| Some((source.read().ok()?, source))) {
                    open.take_the_text_of(OpenLesson::new(lesson, source, 0));
                }
            }
        }
        // A presenter's sliders stand elsewhere, and are not the reader's.
        self.go_to(if self.presenting { place.with_sliders(self.sliders) } else { place });
    }
}
