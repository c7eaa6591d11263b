//! Changes of the scenario, and what they do to the figure and the cursor.

use egui::Id;

use super::{REFERENCE_BUDGET, Session, typed_end};
use crate::base::error::Result;
use crate::base::progress::Budget;
use crate::document::FigureSettings;
use crate::plots::{self, View};
use crate::scenario::Scenario;

/// A drag or a spell of typing. Each of its changes starts from where it began, so that a passing state costs nothing.
pub(super) struct Gesture {
    id: Id,
    scenario: Scenario,
    figure: FigureSettings,
    /// The figure as its latest change left it.
    latest: FigureSettings,
}

/// `figure` with as much of the run on show as `other` has.
fn as_far_as(figure: FigureSettings, other: &FigureSettings) -> FigureSettings {
    FigureSettings { view: View { step: other.view.step, reveal: other.view.reveal, ..figure.view }, ..figure }
}

impl Session {
    /// Runs an edited scenario, with the cursor at the same time. Changes with the same `gesture` belong together,
    /// until [`Session::end_gesture`].
    pub(crate) fn change(&mut self, scenario: &Scenario, gesture: Option<Id>) {
        let (old, shown) = (self.scenario().clone(), self.figure_settings());
        let under_way = self.gesture.take().filter(|under_way| Some(under_way.id) == gesture);
        let first = under_way.as_ref().map_or(&old, |under_way| &under_way.scenario).clone();
        let scenario = &typed_end::agreeing(&first, scenario).unwrap_or_else(|| scenario.clone());
        let (before, figure) = match under_way {
            Some(Gesture { figure, latest, .. }) if as_far_as(latest.clone(), &shown) == shown => {
                (&first, as_far_as(figure, &shown))
            }
            _ => (&old, shown),
        };
        self.run(scenario);

        self.page = figure.clone();
        self.view = std::mem::take(&mut self.page.view).carried(before, self.timeline.setup());
        if plots::is_another_system(before, scenario) {
            (self.page.title, self.page.data) = Default::default();
        }
        self.gesture = gesture.map(|id| Gesture { id, scenario: first, figure, latest: self.figure_settings() });

        let same_time = scenario.schedule().time(self.target) == old.schedule().time(self.target);
        let target = if same_time { self.target } else { scenario.schedule().step_at(self.clock) };
        self.target = target.min(scenario.steps());
        self.clock = scenario.span().clamp(self.clock);
        self.playing_to = self.playing_to.map(|_| scenario.steps());
        self.timeline.seek(self.target, self.frame);
    }

    pub(super) fn run(&mut self, scenario: &Scenario) {
        // The lanes of a family's other runs come before the reference of its first.
        self.timeline.change(scenario, Budget::millis(if scenario.is_a_family() { 0 } else { REFERENCE_BUDGET }));
        self.has_changed = true;
        self.timeline.setup().prepare_for_plots();
    }

    /// The scenario without the wind, impulses and grabs added since it was opened.
    pub(crate) fn without_added_events(&self) -> Result<Scenario> {
        let (scenario, source) = (self.scenario(), &self.provenance.source);
        if scenario.event_tables() > 0 && scenario != source {
            scenario.without_added_events(source)
        } else {
            Ok(scenario.clone())
        }
    }

    /// The scenario as it was before this gesture, so that roundings do not pile up during a drag.
    pub(crate) fn before_gesture(&self, gesture: Id) -> &Scenario {
        let under_way = self.gesture.as_ref().filter(|under_way| under_way.id == gesture);
        under_way.map_or(self.scenario(), |under_way| &under_way.scenario)
    }

    pub(crate) fn is_in_gesture(&self, gesture: Id) -> bool {
        self.gesture.as_ref().is_some_and(|under_way| under_way.id == gesture)
    }

    pub(crate) fn has_a_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub(crate) fn end_gesture(&mut self, gesture: Id) {
        self.gesture.take_if(|under_way| under_way.id == gesture);
    }

    pub(crate) fn end_any_gesture(&mut self) {
        self.gesture = None;
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.history.steps_to_undo() > 0
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.history.steps_to_redo() > 0
    }
}
