//! Opening and saving: what each kind of file does to the window.

use std::path::{Path, PathBuf};

use super::App;
use super::actions::Actions;
use super::files::{self, FileJob, News, OpenedFiles};
use super::homework::Homework;
use super::lessons::Place;
use super::session::Provenance;
use crate::base::error::Result;
use crate::base::files::Folder;
use crate::base::i18n::{Lang, tr};
use crate::document::lesson::Lesson;
use crate::document::link::{Content, Link};
use crate::document::{Experiment, Origin};
use crate::figure::FontFile;
use crate::methods::rule;
use crate::scenario::Scenario;

/// Whether a file is a student's results or an archive of such, which open on top of the scenario.
fn holds_results(path: &Path, bytes: &[u8], folder: &Folder) -> bool {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "txt" => {
            rule::stem(&path.to_string_lossy()).is_none() && Scenario::from_bytes(path, bytes, Some(folder)).is_err()
        }
        other => crate::homework::EXTENSIONS.contains(&other),
    }
}

impl App {
    /// Shows an experiment, or else its error over whatever was there.
    pub(super) fn open(&mut self, experiment: Result<Experiment>) {
        self.notices.dismiss();
        if let Some(experiment) = self.notices.check(experiment) {
            if let Some(settings) = experiment.settings.as_ref() {
                self.export.adopt(settings);
            }
            self.load(experiment);
        }
    }

    fn load(&mut self, experiment: Experiment) {
        self.begin_a_step();
        self.set_work_aside();
        self.lessons.leave();
        // Students' files are checked against whatever scenario is opened, but they would hide a figure or a link.
        self.homework.take_if(|_| experiment.settings.is_some());
        self.session.load(experiment);
    }

    pub(super) fn start_beat(&mut self, place: Place) {
        self.notices.dismiss();
        self.begin_a_step();
        // What a student tries within a lesson would crowd their own work out of the recent list.
        if !self.session.provenance.is_a_beat {
            self.set_work_aside();
        }
        self.show_beat(place);
    }

    fn show_beat(&mut self, place: Place) {
        self.homework = None;
        self.session.start_beat(place.beat());
        self.lessons.go_to(place);
    }

    /// Files from the dialog, a drop or the command line. One that another names is left to that one.
    pub(super) fn open_files(&mut self, batch: &OpenedFiles) {
        let (mut results, mut files): (Vec<_>, Vec<_>) =
            batch.iter().partition(|(path, bytes)| holds_results(path, bytes, &files::folder(path, batch)));
        let has =
            |path: &Path, extension: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
        // Beside results, a program or a picture that springlab did not make is part of a hand-in, or else of a lesson.
        if !results.is_empty() && !files.iter().any(|(path, _)| has(path, "md")) {
            let is_ours = |(path, bytes): &(PathBuf, Vec<u8>)| {
                ["toml", "txt", "rule", "ttf", "otf", "ttc"].iter().any(|extension| has(path, extension))
                    || Experiment::from_file(path, bytes, &files::folder(path, batch)).is_ok()
            };
            results.extend(files.extract_if(.., |file| !is_ours(file)));
        }
        let mut named: Vec<PathBuf> = Vec::new();
        files.sort_by_key(|(path, _)| (!has(path, "md"), has(path, "rule")));
        for (path, bytes) in files {
            if !named.iter().any(|other| other.file_name() == path.file_name()) {
                let folder = files::folder(path, batch);
                self.open_file(path, bytes, &folder);
                named.extend(folder.files_read().into_keys().map(PathBuf::from));
                // The next file would take the error off the screen.
                if self.notices.error().is_some() {
                    return;
                }
            }
        }
        if !results.is_empty() {
            let results: OpenedFiles = results.into_iter().cloned().collect();
            self.begin_a_step();
            self.homework = Some(Homework::open(&results, self.homework.take()));
            self.notices.dismiss();
        }
    }

    /// A rule opens on top of the scenario. Any other file takes its place.
    fn open_file(&mut self, path: &Path, bytes: &[u8], folder: &Folder) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();

        self.notices.dismiss();
        if extension == "md" {
            let mut actions = Actions::default();
            self.lessons.open_file(path, Lesson::from_file(path, bytes, folder), &mut actions);
            self.apply(&mut actions);
        } else if matches!(extension.as_str(), "ttf" | "otf" | "ttc") {
            self.export.font_file = self
                .notices
                .check(FontFile::read(bytes).map_err(|error| error.in_file(&name)))
                .map(|font| (path.to_owned(), font));
            self.export.open = self.export.font_file.is_some();
        } else if rule::stem(&name).is_some() {
            self.notices.check(self.editor.open_file(self.session.scenario(), &name, bytes));
        } else {
            self.open(Experiment::from_file(path, bytes, folder));
        }
    }

    /// Shows what a link holds, or else its error over whatever was there.
    pub(super) fn open_link(&mut self, link: Result<Link>) {
        let Some(link) = self.notices.check(link) else { return };
        // The reader's own work is set aside under its name in their own language.
        let lang = link.lang.unwrap_or_else(Lang::current);
        match link.content {
            Content::Experiment(experiment, inspect) => {
                self.load(*experiment);
                self.session.inspecting = inspect;
            }
            Content::Beat(course, index) => {
                let Some(place) = self.notices.check(lang.scope(|| Place::of_a_link(course, index))) else { return };
                self.begin_a_step();
                self.set_work_aside();
                self.show_beat(place);
            }
        }
        self.preferences.lang_of_the_visit = link.lang.or(self.preferences.lang_of_the_visit);
        lang.set();
        self.notices.dismiss();
        self.begin_visit();
    }

    pub(super) fn save_scenario(&mut self, ask: bool) {
        let ctx = &self.context;
        let scenario = self.session.scenario().clone();
        // A second save would be dropped, and yet be taken for the one that is under way.
        if self.files.is_busy() {
            return;
        }
        self.saving = Some((scenario.clone(), self.session.provenance.clone()));
        let job = FileJob::Text(scenario.to_toml().to_owned());
        match &self.session.provenance.origin {
            Origin::File(path) if !ask => self.files.save_to(ctx, path, job),
            _ => self.files.save(ctx, &format!("{}.toml", self.session.stem()), job),
        }
    }

    /// Undoing an edit does not undo a Save As that came after it.
    fn belong_to(&mut self, file: Provenance) {
        let before = std::mem::replace(&mut self.session.provenance, file.clone());
        for screen in self.session.history.screens_mut() {
            if screen.id == self.keeper.id && screen.bench.provenance == before {
                screen.bench.provenance = file.clone();
            }
        }
    }

    pub(super) fn receive_files(&mut self) {
        for news in self.files.poll(&self.context) {
            match self.notices.check(news) {
                Some(News::Opened(batch)) => self.open_files(&batch),
                Some(News::Saved(path)) => {
                    // A page cannot tell whether the frame that holds it allows downloads.
                    self.notices.tell(match cfg!(target_arch = "wasm32") && self.embedded {
                        true => tr!(the_frame_may_block_downloads, file = path.display()),
                        false => tr!(saved_file, file = path.display()),
                    });
                    // Another scenario may have been opened while the dialog was.
                    if let Some((source, _)) =
                        self.saving.take().filter(|(_, before)| *before == self.session.provenance)
                    {
                        self.belong_to(Provenance { origin: Origin::File(path), source, is_a_beat: false });
                    }
                }
                // The dialog would hide the error.
                None => self.export.open &= self.notices.error().is_none(),
            }
        }
    }
}
