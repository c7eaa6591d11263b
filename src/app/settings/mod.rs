//! What survives a restart or a crash. Its keys are a format; any that is damaged is ignored.
//!
//! Stored work is merged and never replaced, since several windows or tabs may share it. Each piece has an id, and work
//! that is displaced by one with another id moves to the recent list.

mod damage;
#[cfg(not(target_arch = "wasm32"))]
mod file;
mod screens;
mod store;
#[cfg(test)]
mod tests;
mod work;

use std::time::Duration;

use egui::{Context, ThemePreference};
use serde_json::{Value, json};

pub(super) use self::damage::Shelf;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use self::file::SettingsFile;
use super::App;
use super::screen::Screen;
use crate::base::i18n::{Lang, tr};
use crate::scenario::Scenario;

/// How often the settings and unsaved work are stored, while anything is happening.
pub(super) const AUTOSAVE: Duration = Duration::from_secs(2);
const FORMAT: u64 = 1;
const THEMES: [(&str, ThemePreference); 3] =
    [("light", ThemePreference::Light), ("dark", ThemePreference::Dark), ("system", ThemePreference::System)];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Preferences {
    pub theme: ThemePreference,
    /// `None` follows the system.
    pub lang: Option<Lang>,
    /// The language that a link or a flag asked for. It is not stored.
    pub lang_of_the_visit: Option<Lang>,
    pub scale: f32,
    /// Where the web app is hosted, as it was typed.
    pub address: String,
    /// Whether the sliders are wanted, where the window's width would not decide rightly. It is not stored.
    pub sliders: Option<bool>,
}

impl Preferences {
    pub(super) fn read(stored: &Value) -> Self {
        let theme = THEMES.iter().find(|(name, _)| stored["theme"] == *name);
        Self {
            theme: theme.map_or(ThemePreference::System, |(_, theme)| *theme),
            lang: serde_json::from_value(stored["lang"].clone()).ok(),
            lang_of_the_visit: None,
            scale: stored["scale"].as_f64().filter(|scale| (0.5..=3.0).contains(scale)).unwrap_or(1.0) as f32,
            address: stored["address"].as_str().unwrap_or_default().to_owned(),
            sliders: None,
        }
    }

    pub(super) fn chosen_lang(&self) -> Option<Lang> {
        self.lang_of_the_visit.or(self.lang)
    }
}

/// What this window has stored, and what it has yet to.
#[derive(Default)]
pub(super) struct Keeper {
    /// Of the work on screen.
    pub id: String,
    /// The window's own settings and its work as it last stored them, or as it started.
    stored: (Value, Value),
    /// Work that another experiment has replaced since then, oldest first.
    set_aside: Vec<Value>,
    /// The stored work of all windows, newest first.
    recent: Vec<Value>,
    /// The substance of a link's experiment, for as long as the reader has not changed it. Until then it is not stored.
    visit: Option<Value>,
    damage: damage::Damage,
    /// The scenario of the last frame.
    seen: Option<Scenario>,
    /// Until when, by egui's clock, frames are asked for.
    store_by: f64,
}

impl Keeper {
    /// The work with this id is on screen again, and so no longer set aside.
    pub(super) fn go_on_with(&mut self, id: String) {
        self.set_aside.retain(|work| work["id"] != id);
        self.id = id;
    }
}

/// The screen as it was left, unsaved changes included.
pub(super) fn last_screen(stored: &Value) -> Option<Screen> {
    Screen::from_stored(stored).ok()
}

impl App {
    /// Brings back the `last` screen, and what was under way beside it.
    pub(super) fn take_up(&mut self, stored: &Value, last: Option<Screen>) {
        match last {
            Some(screen) => self.put_up(screen),
            None => self.keeper.id = work::new_id(),
        }
        self.resume_drafts(stored);
        self.lessons.answers = serde_json::from_value(stored["answers"].clone()).unwrap_or_default();
        self.keeper.recent = store::all_work(stored);
        self.keeper.stored = (self.own_settings(), self.work());
    }

    /// All but the work.
    fn own_settings(&self) -> Value {
        json!({
            "format": FORMAT,
            "theme": THEMES.iter().find(|(_, theme)| *theme == self.preferences.theme).map(|(name, _)| name),
            "lang": self.preferences.lang,
            "scale": self.preferences.scale,
            "address": self.preferences.address,
            "answers": self.lessons.answers,
        })
    }

    /// Call it once a link's experiment is on screen.
    pub(super) fn begin_visit(&mut self) {
        self.keeper.visit = Some(self.substance());
    }

    fn end_a_visit_that_has_changed(&mut self) {
        if self.keeper.visit.as_ref().is_some_and(|visit| *visit != self.substance()) {
            self.keeper.visit = None;
        }
    }

    /// Adds this window's changes to the settings as they are stored now, and hands them to `write` if there are any.
    /// Changes that it could not write are tried again next time.
    pub(super) fn store_settings(&mut self, stored: &str, write: impl FnOnce(&str) -> bool) {
        self.end_a_visit_that_has_changed();
        let mut shared = serde_json::from_str(stored).ok().filter(Value::is_object).unwrap_or_else(|| json!({}));
        let (settings, work) = (self.own_settings(), self.work());
        let (settings_before, work_before) = &self.keeper.stored;
        let latest = Some(&work).filter(|&work| work != work_before && self.keeper.visit.is_none());
        let has_news = latest.is_some() || settings != *settings_before || !self.keeper.set_aside.is_empty();
        // Settings that have been cleared or damaged take no answers away.
        if !shared["answers"].is_object() {
            shared["answers"] = settings["answers"].clone();
        }
        store::carry_changes(&mut shared, settings_before, &settings);
        let has_finished_a_lesson = self.lessons.take_up_answers(&mut shared["answers"]);
        if has_news || has_finished_a_lesson {
            let dated = |work: &Value| {
                let mut work = work.clone();
                work["saved"] = work::seconds_now().into();
                work
            };
            store::add_work(&mut shared, self.keeper.set_aside.iter().map(dated).collect(), latest.map(dated));
            if !write(&shared.to_string()) {
                return;
            }
            self.keeper.set_aside.clear();
            self.keeper.stored.1 = if self.keeper.visit.is_some() { Value::Null } else { work.clone() };
        }
        self.keeper.stored.0 = self.own_settings();
        self.keeper.recent = store::all_work(&shared);
        self.keeper.recent.retain(|other| self.keeper.visit.is_some() || !store::is_the_same_work(other, &work));
    }

    /// Settings are stored only after a frame, and a paused window has none. So whatever the user
    /// does is followed by one more.
    pub(super) fn ask_to_be_stored(&mut self, ctx: &Context) {
        let (now, acted) = ctx.input(|input| (input.time, !input.events.is_empty()));
        if acted
            || self.session.is_playing()
            || self.keeper.seen.replace(self.session.scenario().clone()).as_ref() != Some(self.session.scenario())
        {
            self.keeper.store_by = now + 1.5 * AUTOSAVE.as_secs_f64();
        }
        if now < self.keeper.store_by {
            ctx.request_repaint_after_secs((self.keeper.store_by - now) as f32 + 0.1);
        }
    }
}

/// A browser keeps each page of a tab's history apart from the shared settings, for Reload and Back.
#[cfg(any(test, target_arch = "wasm32"))]
impl App {
    pub(super) fn page_state(&self) -> String {
        json!({"work": self.work(), "is_visit": self.keeper.visit.is_some(), "lang": self.preferences.lang_of_the_visit}).to_string()
    }

    /// As [`Self::return_to`], in a window that has just started. It started with the shared settings, whose work may
    /// be another tab's and is no part of this one's past.
    pub(super) fn reload(&mut self, state: &str) {
        self.return_to(state);
        self.session.history = Default::default();
        self.keeper.set_aside.clear();
    }

    /// Takes what [`Self::page_state`] gave, or else the shared settings.
    pub(super) fn return_to(&mut self, state: &str) {
        let state: Value = serde_json::from_str(state).unwrap_or_default();
        let Some(work) = state.get("work") else {
            if work::experiment(&state).is_some() {
                self.recall(&state);
            }
            return;
        };
        self.preferences.lang_of_the_visit = serde_json::from_value(state["lang"].clone()).ok();
        self.preferences.chosen_lang().unwrap_or_else(Lang::of_system).set();
        self.recall(work);
        if state["is_visit"] == true {
            self.begin_visit();
        }
    }
}

#[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "a desktop goes on without a word"))]
pub(super) fn not_stored() -> &'static str {
    tr!(the_browser_stores_nothing)
}
