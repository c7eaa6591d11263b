//! The window's one store. It holds the experiment on screen: its scenario, its view, and where the cursor is going.

mod bench;
mod editing;
mod playback;
pub(super) mod typed_end;

pub(crate) use bench::{Bench, Provenance};

use super::history::History;
use crate::base::progress::Budget;
use crate::document::lesson::Beat;
use crate::document::{Experiment, FigureSettings, Origin};
use crate::plots::{self, Comparison, View};
use crate::run::Timeline;
use crate::scenario::Scenario;

/// Milliseconds from the start of a frame after which no more stepping begins, so that there is time to draw.
const FRAME_BUDGET: u64 = 4;
/// Milliseconds more for the runs of a family. A drag changes them all, and they should follow it within a frame or two.
/// An unoptimised build needs as much for a kept run.
const FAMILY_BUDGET: u64 = if cfg!(debug_assertions) { 100 } else { 9 };
/// Milliseconds of a frame that go to the reference.
pub(crate) const REFERENCE_BUDGET: u64 = 2;

pub(crate) struct Session {
    timeline: Timeline,
    /// The runs of a family, and the kept ones.
    comparison: Comparison,
    pub view: View,
    /// The title, the style and the size of an export. Its own view is not used.
    pub page: FigureSettings,
    /// Whether the step inspector is open.
    pub inspecting: bool,
    pub provenance: Provenance,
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
    pub frame: Budget,
    /// Whether the scenario has changed in this frame, which leaves no time for more.
    has_changed: bool,
    pub(super) history: History,
    /// What the latest step of undo is still taking changes from.
    gesture: Option<editing::Gesture>,
}

impl Session {
    pub(crate) fn new(bench: impl Into<Bench>) -> Self {
        let Bench { scenario, figure: mut page, provenance, speed, inspecting } = bench.into();
        let view = std::mem::take(&mut page.view);
        let mut session = Self {
            timeline: Timeline::within(&scenario, Budget::millis(REFERENCE_BUDGET)),
            comparison: Comparison::with_drafts(),
            view,
            page,
            inspecting,
            speed,
            provenance,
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

    /// Opens another experiment, paused.
    pub(crate) fn load(&mut self, experiment: Experiment) {
        // A style and a size go with the course, and a title with its figure.
        let page = experiment.settings.is_none().then(|| FigureSettings {
            title: String::new(),
            data: Vec::new(),
            ..self.page.clone()
        });
        let mut fresh = Self::new(experiment);
        // As from one beat to the next, the same run and its reference need not be worked out again.
        if fresh.scenario() == self.scenario() {
            std::mem::swap(&mut fresh.timeline, &mut self.timeline);
            fresh.timeline.seek(fresh.target, fresh.frame);
        }
        *self = Self {
            history: std::mem::take(&mut self.history),
            inspecting: self.inspecting,
            page: page.unwrap_or(fresh.page),
            ..fresh
        };
    }

    /// Shows what a lesson's beat asks for.
    pub(crate) fn start_beat(&mut self, beat: &Beat) {
        self.load(beat.experiment());
        self.provenance.is_a_beat = true;
        self.speed = beat.speed.unwrap_or(self.speed);
        if let Some(step) = beat.play_to {
            self.play_to(step);
        }
        self.inspecting = beat.inspect;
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

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// All that a figure is made from.
    pub(crate) fn runs(&self) -> (&Timeline, &Comparison) {
        (&self.timeline, &self.comparison)
    }

    pub(crate) fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        self.timeline.scenario()
    }

    /// The view with its page, as a link or the settings hold them.
    pub(crate) fn figure_settings(&self) -> FigureSettings {
        FigureSettings { view: self.view.clone(), ..self.page.clone() }
    }

    /// What to call files that come of the scenario.
    pub(crate) fn stem(&self) -> String {
        let scenario = self.scenario();
        match &self.provenance.origin {
            // A built-in loses its title when other equations are typed over it.
            Origin::Builtin(_) if scenario.title().is_none() && scenario.system().typed_motion().next().is_some() => {
                "equations".to_owned()
            }
            Origin::Builtin(name) => (*name).to_owned(),
            Origin::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Origin::Elsewhere => "scenario".to_owned(),
        }
    }

    /// The step that the cursor is at or on its way to.
    pub(crate) fn step(&self) -> u64 {
        self.target
    }

    /// A frame's bounded share of work. True while there is more.
    pub(crate) fn work(&mut self) -> bool {
        self.view.step = Some(self.target);
        let has_more = self.work_on_the_live_run();
        let has_its_own = self.scenario().is_a_family() || cfg!(debug_assertions);
        let budget = if has_its_own { Budget::millis(FAMILY_BUDGET) } else { self.frame };
        self.comparison.advance(self.timeline.scenario(), &self.view, budget).is_some() || has_more
    }

    fn work_on_the_live_run(&mut self) -> bool {
        if self.has_changed && self.frame.is_spent() {
            return true;
        }
        let was_pending = self.timeline.setup().reference.is_pending();
        let can_wait =
            was_pending && self.scenario().is_a_family() && (self.has_changed || !self.comparison.has_all_lanes());
        let is_solved = !can_wait && self.timeline.solve(self.frame.at_most(REFERENCE_BUDGET));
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
