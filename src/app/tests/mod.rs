//! Drives the window as a user does, for the tests in this folder and those of each panel.

mod comparing;
mod controls;
mod display;
mod editing;
mod opening;
mod playback;
mod undoing;

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable as _;

use super::*;

/// As on a system that has no file dialog.
pub(super) fn without_dialogs() -> files::Files {
    files::Files::asking(|_, _| Box::new(Vec::new))
}

/// The window in a test, in English unless it is told otherwise.
pub(crate) struct Window(pub Harness<'static, Option<App>>);

impl Window {
    pub(crate) fn restored(stored: String) -> Self {
        let show = move |ui: &mut Ui, app: &mut Option<App>| match app {
            Some(app) => app.show(ui),
            // The fonts arrive with the next frame.
            None => {
                let opened =
                    App::new(ui.ctx(), &stored, None, (!stored.contains(r#""lang":""#)).then_some(Lang::ENGLISH));
                *app = Some(App { files: without_dialogs(), ..opened });
            }
        };
        let mut window =
            Self(Harness::builder().with_size([1024.0, 768.0]).with_step_dt(0.05).build_ui_state(show, None));
        window.settle();
        window
    }

    pub(super) fn new() -> Self {
        Self::restored(String::new())
    }

    /// With a file opened in it.
    pub(super) fn with(path: impl AsRef<std::path::Path>, text: &str) -> Self {
        let mut window = Self::new();
        window.app().open_files(&vec![(path.as_ref().to_owned(), text.into())]);
        window.finish_marking();
        window
    }

    pub(super) fn finish_marking(&mut self) {
        self.settle();
        while self.app().homework.as_ref().is_some_and(|homework| homework.is_working()) {
            self.settle();
        }
        self.settle();
    }

    pub(super) fn app(&mut self) -> &mut App {
        self.0.state_mut().as_mut().unwrap()
    }

    /// However slow the machine, the cursor has then arrived.
    pub(super) fn settle(&mut self) {
        self.0.run_steps(3);
        while self.0.state().as_ref().is_some_and(|app| {
            let session = app.viewed();
            !session.is_playing()
                && (session.catching_up().is_some()
                    || session.comparison().fraction().is_some()
                    || session.timeline().setup().reference.is_pending())
        }) {
            self.0.run_steps(3);
        }
    }

    /// Adds the window's changes to the settings that `stored` holds.
    pub(super) fn store(&mut self, stored: &mut String) {
        self.app().store_settings(&stored.clone(), |text| {
            *stored = text.to_owned();
            true
        });
    }

    pub(super) fn settings(&mut self) -> String {
        let mut stored = String::new();
        self.store(&mut stored);
        stored
    }

    pub(super) fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub(super) fn enter(&mut self, label: &str, text: &str) {
        self.0.get_by_label(label).focus();
        self.settle();
        self.0.get_by_label(label).type_text(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Types a path where there is no file dialog, and waits until the work is done.
    pub(super) fn answer_the_file_dialog(&mut self, path: &std::path::Path) {
        while self.0.query_by_label("Path").is_none() {
            self.settle();
        }
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(path.display().to_string()));
        self.press(Modifiers::NONE, Key::Enter);
        while self.app().files.is_busy() {
            self.settle();
        }
    }

    pub(super) fn step(&mut self) -> u64 {
        self.app().session.timeline().now().step()
    }

    pub(super) fn x(&mut self, lane: usize) -> f64 {
        self.app().session.timeline().now().rows()[lane].position()[0]
    }

    pub(super) fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }
}
