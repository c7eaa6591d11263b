//! Where a lesson is read from, and noticing that its file has been saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::Context;

use crate::base::error::Result;
use crate::base::i18n::Lang;
use crate::document::lesson::Lesson;
use crate::document::link::Course;

const POLL_SECONDS: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum LessonSource {
    /// A built-in lesson, or one from a link.
    Course(Course),
    File(PathBuf),
}

impl LessonSource {
    pub(super) fn read(&self) -> Result<Lesson> {
        match self {
            Self::Course(course) => course.lesson(),
            Self::File(path) => Lesson::open(path),
        }
    }

    /// This lesson in `lang`, if there is one. `NAME.zh.md` is the Chinese of `NAME.md`.
    pub(super) fn translation(&self, lang: Lang) -> Option<Self> {
        let Self::File(path) = self else { return Some(self.clone()) };
        let stem = path.file_stem()?.to_str()?;
        let stem = Lang::all().find_map(|own| stem.strip_suffix(&format!(".{}", own.code()))).unwrap_or(stem);
        let ending = if lang == Lang::ENGLISH { "md".to_owned() } else { format!("{}.md", lang.code()) };
        Some(path.with_file_name(format!("{stem}.{ending}")))
            .filter(|other| other != path && other.is_file())
            .map(Self::File)
    }

    pub(super) fn watch(&self) -> Option<Watch> {
        match self {
            Self::Course(_) => None,
            Self::File(path) => Watch::of(path),
        }
    }
}

pub(super) struct Watch {
    path: PathBuf,
    stamp: Option<(SystemTime, u64)>,
    /// When to look next, in the window's seconds.
    due: f64,
    /// The index of the beat to open when the file is saved, if its lesson is not open then.
    pub beat: usize,
}

/// The length tells saves apart where the file system's clock is coarse.
fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let facts = std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
    Some((facts.modified().ok()?, facts.len()))
}

impl Watch {
    /// `None` where there is no file to look at again, as in a browser.
    pub(super) fn of(path: &Path) -> Option<Self> {
        Some(Self { path: path.to_owned(), stamp: Some(stamp(path)?), due: 0.0, beat: 0 })
    }

    /// Gives the file when it has changed or gone.
    pub(super) fn poll(&mut self, ctx: &Context) -> Option<LessonSource> {
        let now = ctx.input(|input| input.time);
        ctx.request_repaint_after_secs(POLL_SECONDS as f32 + 0.1);
        if now < self.due {
            return None;
        }
        self.due = now + POLL_SECONDS;
        let before = std::mem::replace(&mut self.stamp, stamp(&self.path));
        (before != self.stamp).then(|| LessonSource::File(self.path.clone()))
    }
}
