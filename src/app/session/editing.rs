//! Changes of the scenario, and undoing them.

use egui::Id;

use super::{REFERENCE_BUDGET, Session};
use crate::app::history::Snapshot;
use crate::base::progress::Budget;
use crate::plots::View;
use crate::scenario::Scenario;

impl Session {
    pub(super) fn remember(&mut self, view: Option<View>) {
        self.history.record(Snapshot { scenario: self.scenario().clone(), provenance: self.provenance.clone(), view });
    }

    /// Runs an edited scenario, with the cursor at the same time. Consecutive changes with the same
    /// `gesture` are one step to undo, until [`Session::end_gesture`].
    pub(crate) fn change(&mut self, scenario: &Scenario, gesture: Option<Id>) {
        if scenario == self.scenario() {
            return;
        }
        if gesture.is_none() || gesture != self.gesture {
            self.remember(None);
        }
        self.gesture = gesture;
        self.switch(scenario);
    }

    /// The scenario as it was before this gesture, so that roundings do not pile up during a drag.
    pub(crate) fn before_gesture(&self, gesture: Id) -> &Scenario {
        self.history.undo.last().filter(|_| self.is_in_gesture(gesture)).map_or(self.scenario(), |past| &past.scenario)
    }

    pub(crate) fn is_in_gesture(&self, gesture: Id) -> bool {
        self.gesture == Some(gesture)
    }

    pub(crate) fn has_a_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub(crate) fn end_gesture(&mut self, gesture: Id) {
        self.gesture.take_if(|current| *current == gesture);
    }

    fn switch(&mut self, scenario: &Scenario) {
        let old = self.scenario().clone();
        // The lanes of a family's other runs come before the reference of its first.
        self.timeline.change(scenario, Budget::millis(if scenario.is_a_family() { 0 } else { REFERENCE_BUDGET }));
        self.view = std::mem::take(&mut self.view).after(&old, scenario);
        let same_time = scenario.schedule().time(self.target) == old.schedule().time(self.target);
        let target = if same_time { self.target } else { scenario.schedule().step_at(self.clock) };
        self.target = target.min(scenario.steps());
        self.clock = scenario.span().clamp(self.clock);
        self.playing_to = self.playing_to.map(|_| scenario.steps());
        self.has_changed = true;
        self.timeline.setup().prepare_for_plots();
        self.timeline.seek(self.target, self.frame);
    }

    #[cfg(any(test, target_arch = "wasm32"))]
    pub(crate) fn forget_history(&mut self) {
        self.history = Default::default();
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.history.undo.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    pub(crate) fn undo(&mut self) {
        let present = self.history.undo.pop().map(|past| self.return_to(past));
        self.history.redo.extend(present);
    }

    pub(crate) fn redo(&mut self) {
        let present = self.history.redo.pop().map(|past| self.return_to(past));
        self.history.undo.extend(present);
    }

    fn return_to(&mut self, past: Snapshot) -> Snapshot {
        let scenario = self.scenario().clone();
        let step = past.view.as_ref().and_then(|view| view.step);
        self.gesture = None;
        self.switch(&past.scenario);
        if let Some(step) = step {
            self.seek(step);
        }
        let view = past.view.map(|view| std::mem::replace(&mut self.view, view));
        // Undoing an edit does not undo a Save As that came after it.
        let provenance =
            if view.is_some() { std::mem::replace(&mut self.provenance, past.provenance) } else { past.provenance };
        Snapshot { scenario, provenance, view }
    }
}
