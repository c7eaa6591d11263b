//! What panels ask for. A panel reads the session and adds actions to a list; `App::apply` alone carries them out.

use egui::{Id, ThemePreference};

use super::files::Job;
use super::lessons::Place;
use crate::base::error::{Error, Result};
use crate::base::i18n::Lang;
use crate::document::link::Link;
use crate::document::{Experiment, FigureSettings};
use crate::methods::rule::Rule;
use crate::plots::View;
use crate::scenario::{Edit, Scenario};

pub(crate) enum Action {
    /// Pauses, and sends the cursor to this step or the end.
    Seek(u64),
    /// Moves the cursor by so many steps.
    Nudge(i64),
    TogglePlay,
    Reset,
    SetSpeed(f64),
    /// Runs an edited scenario, or shows why it cannot be had. Changes with one `gesture` are one step to undo.
    Change {
        scenario: Result<Scenario>,
        gesture: Option<Id>,
    },
    EndGesture(Id),
    /// Keeps the run on screen as a ghost.
    Keep,
    Undo,
    Redo,
    EditView(Box<dyn FnOnce(&mut View)>),
    SetPage(Box<FigureSettings>),
    Inspect(bool),
    Open(Result<Box<Experiment>>),
    OpenLink(Result<Link>),
    StartBeat(Box<Place>),
    /// Opens a piece of stored work.
    Recall(serde_json::Value),

    Present(bool),
    /// Asks for a file to open.
    PickFile,
    /// Writes the scenario to the file that it came from; or, if there is none or `ask`, to one chosen.
    SaveScenario {
        ask: bool,
    },
    /// Asks where to write, and suggests `name`.
    Write {
        name: String,
        job: Job,
    },
    Show(Dialog),
    CloseHomework,
    Prefer(Preference),
    Report(Error),
    DismissError,
    /// News that fades.
    Tell(String),
}

pub(crate) enum Dialog {
    Builder,
    Equations,
    Export,
    Keys,
    Share,
    OpenLink,
    /// On one of the scenario's rules, or else on the last draft.
    RuleEditor(Option<Rule>),
}

pub(crate) enum Preference {
    Theme(ThemePreference),
    Language(Lang),
    /// Where the web app is hosted.
    Address(String),
    Sliders(bool),
}

/// In the order that they were asked for.
#[derive(Default)]
pub(crate) struct Actions(Vec<Action>);

impl Actions {
    pub(crate) fn push(&mut self, action: Action) {
        self.0.push(action);
    }

    /// For a button: `actions.push_if(button.clicked(), Action::Undo)`.
    pub(crate) fn push_if(&mut self, is_wanted: bool, action: Action) {
        self.0.extend(is_wanted.then_some(action));
    }

    /// Changes the scenario, as one step to undo.
    pub(crate) fn edit(&mut self, scenario: &Scenario, change: impl FnOnce(&mut Edit) -> Result<()>) {
        self.push(Action::Change { scenario: scenario.edit(change), gesture: None });
    }

    pub(crate) fn edit_view(&mut self, change: impl FnOnce(&mut View) + 'static) {
        self.push(Action::EditView(Box::new(change)));
    }

    /// Lends a copy of the view to widgets that write to it, and asks for it if they did.
    pub(crate) fn with_view<T>(&mut self, view: &View, show: impl FnOnce(&mut View, &mut Self) -> T) -> T {
        let mut copy = view.clone();
        let result = show(&mut copy, self);
        if copy != *view {
            self.edit_view(move |view| *view = View { step: view.step, ..copy });
        }
        result
    }

    /// Gives the value, or reports the error.
    pub(crate) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(Action::Report(error))).ok()
    }

    pub(crate) fn write(&mut self, name: String, job: impl Into<Job>) {
        self.push(Action::Write { name, job: job.into() });
    }

    /// For what is asked of a run that may only be looked at.
    pub(super) fn drop_changes(&mut self) {
        self.0.retain(|action| !matches!(action, Action::Change { .. }));
    }

    pub(super) fn take(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.0)
    }
}
