//! A piece of work: a screen and the drafts beside it, as the settings hold it.

use egui::Ui;
use serde_json::{Value, json};
use web_time::{SystemTime, UNIX_EPOCH};

use super::store::{self, DRAFTS};
use crate::app::App;
use crate::app::actions::{Action, Actions};
use crate::app::menus::{item, submenu};
use crate::app::screen::Screen;
use crate::base::i18n::tr;
use crate::document::{Experiment, Origin};

pub(super) fn seconds_now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// No other window has it.
pub(super) fn new_id() -> String {
    static COUNT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let nanoseconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    format!("{nanoseconds:x}-{}", COUNT.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
}

pub(super) fn experiment(work: &Value) -> Option<Experiment> {
    Experiment::from_stored(work["experiment"].as_str()?).ok()
}

impl App {
    /// Whether the experiment is more than a built-in, a file or a beat as it was opened.
    fn has_own_experiment(&self) -> bool {
        let (session, provenance) = (&self.session, &self.session.provenance);
        let can_be_reopened = match provenance.origin {
            Origin::Builtin(_) => true,
            Origin::File(_) => cfg!(not(target_arch = "wasm32")),
            Origin::Elsewhere => false,
        };
        let has_words =
            session.view.words != Default::default() || !session.view.y.is_empty() || !session.page.title.is_empty();
        provenance.source != *session.scenario() || (!provenance.is_a_beat && (!can_be_reopened || has_words))
    }

    pub(super) fn work(&self) -> Value {
        let (session, scenario) = (&self.session, self.session.scenario());
        let name = scenario.title().map_or_else(|| session.stem(), |title| title.chars().take(40).collect());
        let mut work = self.screen().to_stored();
        work["title"] = format!("{name}, dt = {}", crate::base::text::number::parameter(scenario.dt())).into();
        work["own"] = self.has_own_experiment().into();
        work["rule"] = self.editor.remember();
        work["equations"] = self.equations.remember();
        work["sketch"] = self.builder.remember();
        work
    }

    /// What a reader must change for a link's experiment to become their own. Stepping and zooming do not.
    pub(super) fn substance(&self) -> Value {
        let (session, work) = (&self.session, self.work());
        let drafts = DRAFTS.map(|draft| &work[draft]);
        json!([
            session.scenario().to_toml(),
            session.view.words,
            session.view.y,
            session.page.title,
            [&work["lesson"]["link"], &work["lesson"]["beat"]],
            work["homework"]["files"],
            drafts
        ])
    }

    /// Call it before another experiment takes the place of this one.
    pub(in crate::app) fn set_work_aside(&mut self) {
        self.end_a_visit_that_has_changed();
        if self.keeper.visit.take().is_none() && self.has_own_experiment() {
            self.keeper.set_aside.push(self.work());
        }
        self.keeper.id = new_id();
    }

    /// Keeps each unfinished rule that another has taken the place of, as a recent experiment of its own.
    pub(in crate::app) fn keep_displaced_drafts(&mut self) {
        for draft in std::mem::take(&mut self.editor.displaced) {
            let name = draft["name"].as_str().unwrap_or_default().to_owned();
            let mut work = self.work();
            work["id"] = new_id().into();
            work["title"] = tr!(unfinished_rule_name, name = name).into();
            work["own"] = true.into();
            work["rule"] = draft;
            self.keeper.set_aside.push(work);
            self.notices.tell(tr!(the_unfinished_rule_is_kept, name = name));
        }
    }

    pub(super) fn resume_drafts(&mut self, work: &Value) {
        self.editor.resume(self.session.scenario(), &work["rule"]);
        self.equations.resume(&work["equations"]);
        self.builder.resume(&work["sketch"]);
    }

    /// Opens stored work in place of the present work, which is kept with its drafts.
    pub(in crate::app) fn recall(&mut self, work: &Value) {
        let Some(screen) = self.notices.check(Screen::from_stored(work)) else { return };
        self.begin_a_step();
        self.end_a_visit_that_has_changed();
        if self.keeper.visit.take().is_none() {
            self.keeper.set_aside.push(self.work());
        }
        self.notices.dismiss();
        (self.editor, self.equations, self.builder) = Default::default();
        self.put_up(screen);
        self.resume_drafts(work);
    }
}

fn age(work: &Value) -> String {
    match work["saved"].as_u64().map(|saved| seconds_now().saturating_sub(saved) / 60) {
        None => String::new(),
        Some(minutes @ ..120) => tr!(n_minutes_ago, n = minutes),
        Some(minutes @ ..2880) => tr!(n_hours_ago, n = minutes / 60),
        Some(minutes) => tr!(n_days_ago, n = minutes / 1440),
    }
}

impl super::Keeper {
    /// A part of the Scenario menu, once there is any other work.
    pub(in crate::app) fn recent_menu(&self, ui: &mut Ui, actions: &mut Actions) {
        let unstored = self.set_aside.iter().rev().filter(|work| work["own"] == true);
        let mut listed: Vec<&Value> = Vec::new();
        for work in unstored.chain(&self.recent).filter(|work| work["id"] != self.id) {
            listed.extend((!listed.iter().any(|newer| store::is_the_same_work(newer, work))).then_some(work));
        }
        if listed.is_empty() {
            return;
        }
        submenu(ui, tr!(recent_experiments), |ui| {
            for work in listed {
                if item(ui, work["title"].as_str().unwrap_or(tr!(an_earlier_experiment)), &age(work)) {
                    actions.push(Action::Recall(work.clone()));
                }
            }
        });
    }
}
