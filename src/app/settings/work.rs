//! A piece of work: an experiment with its cursor, its lesson and its drafts, as the settings hold it.

use egui::Ui;
use serde_json::{Value, json};
use web_time::{SystemTime, UNIX_EPOCH};

use super::store::{self, DRAFTS};
use crate::app::App;
use crate::app::actions::{Action, Actions};
use crate::app::history::Provenance;
use crate::app::homework::Homework;
use crate::app::menus::{item, submenu};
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
        let origin = match &session.provenance.origin {
            Origin::Builtin(name) => Some((*name).to_owned()),
            Origin::File(path) => std::path::absolute(path).ok().map(|path| path.display().to_string()),
            Origin::Elsewhere => None,
        };
        let mut figure = session.figure_settings();
        figure.view.step = Some(0);
        let name = scenario.title().map_or_else(|| session.stem(), |title| title.chars().take(40).collect());
        json!({
            "id": self.keeper.id,
            "title": format!("{name}, dt = {}", crate::base::text::number::parameter(scenario.dt())),
            "own": self.has_own_experiment(),
            "origin": origin,
            "experiment": Experiment::store(scenario, &figure),
            "step": session.step(),
            "speed": session.speed,
            "inspect": session.inspecting,
            "lesson": self.lessons.remember(),
            "rule": self.editor.remember(),
            "equations": self.equations.remember(),
            "sketch": self.builder.remember(),
            "homework": self.homework.as_ref().map(Homework::remember),
        })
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
            work["lesson"],
            work["homework"],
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

    /// Brings back all but the experiment, which is on screen already.
    pub(super) fn resume(&mut self, work: &Value) {
        if let Some(source) = work["origin"].as_str().and_then(|name| Experiment::open(name.as_ref()).ok()) {
            self.session.provenance = Provenance { origin: source.origin, source: source.scenario, is_a_beat: false };
        }
        self.lessons.close();
        self.lessons.resume(&work["lesson"]);
        if let Some(beat) = self.lessons.beat().filter(|_| work["origin"].is_null()) {
            self.session.provenance =
                Provenance { origin: Origin::Elsewhere, source: beat.scenario.clone(), is_a_beat: true };
        }
        self.session.seek(work["step"].as_u64().unwrap_or(0));
        self.session.speed =
            work["speed"].as_f64().filter(|speed| (1e-6..=1e6).contains(speed)).unwrap_or(self.session.speed);
        self.session.inspecting = work["inspect"] == true;
        self.editor.resume(self.session.scenario(), &work["rule"]);
        self.equations.resume(&work["equations"]);
        self.builder.resume(&work["sketch"]);
        self.homework = Homework::resume(&work["homework"]);
    }

    /// Opens stored work in place of the present work, which is kept with its drafts.
    pub(in crate::app) fn recall(&mut self, work: &Value) {
        let stored = Experiment::from_stored(work["experiment"].as_str().unwrap_or_default());
        let Some(experiment) = self.notices.check(stored) else { return };
        self.end_a_visit_that_has_changed();
        if self.keeper.visit.take().is_none() {
            self.keeper.set_aside.push(self.work());
        }
        self.keeper.id = new_id();
        self.notices.dismiss();
        (self.editor, self.equations, self.builder) = Default::default();
        self.session.load(experiment);
        self.resume(work);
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
