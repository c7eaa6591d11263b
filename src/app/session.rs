//! The window's one store. It holds the experiment on screen: its scenario with undo, its view, and where the cursor is going.

use egui::Id;

use super::history::{History, Provenance, Snapshot};
use crate::base::error::Result;
use crate::base::progress::Budget;
use crate::document::lesson::Beat;
use crate::document::{Experiment, FigureSettings};
use crate::plots::{self, View};
use crate::run::Timeline;
use crate::scenario::Scenario;

/// Milliseconds from the start of a frame after which no more stepping begins, so that there is time to draw.
const FRAME_BUDGET: u64 = 5;
/// The same for playback, when nothing else is to be done.
const PLAY_BUDGET: u64 = 9;
/// Milliseconds of a frame that go to the reference.
pub(crate) const REFERENCE_BUDGET: u64 = 2;
/// After a stall, playback goes on from where it was and does not try to catch up.
const LONGEST_FRAME: f64 = 0.1;

pub(crate) struct Session {
    timeline: Timeline,
    pub view: View,
    /// The title, the style and the size of an export. Its own view is not used.
    pub page: FigureSettings,
    /// Whether the step inspector is open.
    pub inspecting: bool,
    provenance: Provenance,
    /// The step that the cursor is at or on its way to.
    target: u64,
    /// The cursor in simulated seconds. It runs between steps, and outlasts changes of dt.
    clock: f64,
    /// The step that playback stops at, while it is playing.
    playing_to: Option<u64>,
    /// Simulated seconds per real second.
    pub speed: f64,
    /// Real seconds for which to go on saying that playback cannot keep up.
    slowed: f64,
    /// What is left of this frame's time.
    frame: Budget,
    /// Whether the scenario has changed in this frame, which leaves no time for more.
    has_changed: bool,
    history: History,
    /// What the latest step of undo is still taking changes from.
    gesture: Option<Id>,
}

impl Session {
    pub(crate) fn new(experiment: Experiment) -> Self {
        let Experiment { scenario, origin, settings } = experiment;
        let opening = || View { step: Some(0), ..View::opening(scenario.system()) };
        let mut page = settings.unwrap_or_else(|| FigureSettings { view: opening(), ..FigureSettings::default() });
        let view = std::mem::take(&mut page.view);
        let mut session = Self {
            timeline: Timeline::within(&scenario, Budget::millis(REFERENCE_BUDGET)),
            view,
            page,
            inspecting: false,
            speed: if scenario.duration() <= 3.5 { 0.5 } else { 1.0 },
            provenance: Provenance { origin, source: scenario, is_a_beat: false },
            frame: Budget::millis(FRAME_BUDGET),
            target: 0,
            clock: 0.0,
            playing_to: None,
            slowed: 0.0,
            has_changed: false,
            history: History::default(),
            gesture: None,
        };
        session.seek(session.view.step.unwrap_or(u64::MAX));
        session
    }

    /// Opens another experiment, paused. Undo brings this one back.
    pub(crate) fn load(&mut self, experiment: Experiment) {
        self.remember(Some(self.view.clone()));
        // A style and a size go with the course, and a title with its figure.
        let page = experiment.settings.is_none().then(|| FigureSettings {
            title: String::new(),
            data: Vec::new(),
            ..self.page.clone()
        });
        let fresh = Self::new(experiment);
        *self = Self {
            history: std::mem::take(&mut self.history),
            inspecting: self.inspecting,
            page: page.unwrap_or(fresh.page),
            ..fresh
        };
    }

    /// Shows what a lesson's beat asks for. Undo brings back whatever was there.
    pub(crate) fn start_beat(&mut self, beat: &Beat) {
        self.load(beat.experiment());
        self.provenance.is_a_beat = true;
        self.speed = beat.speed.unwrap_or(self.speed);
        if let Some(step) = beat.play_to {
            self.play_to(step);
        }
        self.inspecting = beat.inspect;
    }

    /// Whether the scenario is a lesson's, with any changes since.
    pub(crate) fn shows_a_beat(&self) -> bool {
        self.provenance.is_a_beat
    }

    pub(crate) fn begin_frame(&mut self) {
        self.has_changed = false;
        self.frame = Budget::millis(FRAME_BUDGET);
    }

    /// Whether this frame's time has gone on a change, a seek or the reference, and more is to come.
    pub(crate) fn is_busy(&self) -> bool {
        let is_under_way =
            self.gesture.is_some() || self.catching_up().is_some() || self.timeline.setup().reference.is_pending();
        is_under_way && self.frame.is_spent()
    }

    pub(crate) fn frame_budget(&self) -> Budget {
        self.frame
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        self.timeline.scenario()
    }

    /// The view with its page, as a link or the settings hold them.
    pub(crate) fn figure_settings(&self) -> FigureSettings {
        FigureSettings { view: self.view.clone(), ..self.page.clone() }
    }

    pub(crate) fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// What to call files that come of the scenario.
    pub(crate) fn stem(&self) -> String {
        self.provenance.stem(self.scenario())
    }

    pub(crate) fn set_provenance(&mut self, provenance: Provenance) {
        self.provenance = provenance;
    }

    /// The step that the cursor is at or on its way to.
    pub(crate) fn step(&self) -> u64 {
        self.target
    }

    fn remember(&mut self, view: Option<View>) {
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

    pub(crate) fn end_gesture(&mut self, gesture: Id) {
        self.gesture.take_if(|current| *current == gesture);
    }

    fn switch(&mut self, scenario: &Scenario) {
        let old = self.scenario().clone();
        self.timeline.change(scenario, Budget::millis(REFERENCE_BUDGET));
        let same_time = scenario.schedule().time(self.target) == old.schedule().time(self.target);
        let target = if same_time { self.target } else { scenario.schedule().step_at(self.clock) };
        self.target = target.min(scenario.steps());
        self.clock = self.clock.min(scenario.duration());
        self.playing_to = self.playing_to.map(|_| scenario.steps());
        self.has_changed = true;
        self.timeline.setup().prepare_for_plots();
        self.timeline.seek(self.target, self.frame);
    }

    #[cfg(any(test, target_arch = "wasm32"))]
    pub(crate) fn forget_history(&mut self) {
        self.history = History::default();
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

    /// Pauses, and sends the cursor to `step` or the end.
    pub(crate) fn seek(&mut self, step: u64) {
        self.target = step.min(self.scenario().steps());
        self.clock = self.scenario().schedule().time(self.target);
        self.playing_to = None;
    }

    pub(crate) fn nudge(&mut self, steps: i64) {
        self.seek(self.target.saturating_add_signed(steps));
    }

    /// Back to step 0, without the wind, impulses and grabs added since the scenario was opened.
    pub(crate) fn reset(&mut self) -> Result<()> {
        self.seek(0);
        if self.scenario().event_tables() > 0 && *self.scenario() != self.provenance.source {
            let scenario = self.scenario().without_added_events(&self.provenance.source)?;
            self.change(&scenario, None);
        }
        Ok(())
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing_to.is_some()
    }

    pub(crate) fn play_to(&mut self, step: u64) {
        self.playing_to = Some(step.min(self.scenario().steps()));
    }

    /// Pauses, or plays: from the start if the cursor is at the end.
    pub(crate) fn toggle_play(&mut self) {
        if self.is_playing() {
            return self.seek(self.timeline.now().step());
        } else if self.target == self.scenario().steps() {
            self.seek(0);
        }
        self.play_to(u64::MAX);
    }

    pub(crate) fn is_slowed(&self) -> bool {
        self.is_playing() && self.slowed > 0.0
    }

    /// How far a long seek has got, while one is under way.
    pub(crate) fn catching_up(&self) -> Option<f32> {
        let now = self.timeline.now().step();
        (now != self.target).then(|| now as f32 / self.target.max(1) as f32)
    }

    /// While playing, moves on by `elapsed` real seconds, or as far as a frame's share of work allows.
    pub(crate) fn pass_time(&mut self, elapsed: f64) {
        self.slowed =
            if self.is_playing() && self.catching_up().is_some() { self.slowed + elapsed } else { self.slowed };
        let Some(end) = self.playing_to.filter(|_| self.catching_up().is_none()) else { return };
        let schedule = self.timeline.scenario().schedule();
        self.clock += elapsed.min(LONGEST_FRAME) * self.speed;
        let nearest = schedule.step_at(self.clock);
        self.target =
            (nearest - u64::from(nearest > 0 && schedule.time(nearest) > self.clock)).max(self.target).min(end);
        self.slowed =
            if elapsed > 1.5 * LONGEST_FRAME { self.slowed + 0.4 } else { self.slowed - elapsed }.clamp(-0.5, 1.0);
        if !self.timeline.seek(self.target, Budget::millis(PLAY_BUDGET)) {
            // Steps that are under way on another thread are still wanted.
            self.target = self.timeline.step_under_way().unwrap_or(self.timeline.now().step());
            self.clock = self.scenario().schedule().time(self.target);
            self.slowed = 1.0;
        }
    }

    /// A frame's bounded share of work. True while there is more.
    pub(crate) fn work(&mut self) -> bool {
        self.view.step = Some(self.target);
        if self.has_changed && self.frame.is_spent() {
            return true;
        }
        let was_pending = self.timeline.setup().reference.is_pending();
        let is_solved = self.timeline.solve(Budget::millis(REFERENCE_BUDGET));
        if was_pending && !is_solved && self.frame.is_spent() && self.catching_up().is_none() {
            return true;
        }
        let arrived = self.timeline.seek(self.target, self.frame);
        if self.playing_to == Some(self.target) && arrived {
            self.seek(self.target);
        }
        let spare = self.frame;
        let done = arrived
            && (!(self.timeline.is_cheap() || self.view.reveal) || self.timeline.run_ahead(spare))
            && plots::focus(&mut self.timeline, &self.view, spare);
        !(done && is_solved) || self.is_playing()
    }
}
