//! The session as a plain value, without what is computed from it.

use super::Session;
use crate::document::{Experiment, FigureSettings, Origin};
use crate::plots::View;
use crate::scenario::Scenario;

/// Where the scenario came from, and what it was there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Provenance {
    pub origin: Origin,
    pub source: Scenario,
    /// Whether the scenario is a lesson's, with any changes since.
    pub is_a_beat: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bench {
    pub scenario: Scenario,
    /// Its view has the cursor.
    pub figure: FigureSettings,
    pub provenance: Provenance,
    pub speed: f64,
    pub inspecting: bool,
}

impl From<Experiment> for Bench {
    fn from(Experiment { scenario, origin, settings }: Experiment) -> Self {
        let opening = || View { step: Some(0), ..View::opening(&scenario) };
        Self {
            figure: settings.unwrap_or_else(|| FigureSettings { view: opening(), ..FigureSettings::default() }),
            speed: if scenario.span().length() <= 3.5 { 0.5 } else { 1.0 },
            inspecting: false,
            provenance: Provenance { origin, source: scenario.clone(), is_a_beat: false },
            scenario,
        }
    }
}

impl Bench {
    /// At a stored speed, if that is one that playback can have.
    pub(crate) fn at_speed(self, speed: Option<f64>) -> Self {
        Self { speed: speed.filter(|speed| (1e-6..=1e6).contains(speed)).unwrap_or(self.speed), ..self }
    }
}

impl Session {
    pub(crate) fn bench(&self) -> Bench {
        let mut figure = self.figure_settings();
        figure.view.step = Some(self.target);
        // The hand that holds the frame still will have let go.
        figure.view.scene.held = None;
        Bench {
            scenario: self.scenario().clone(),
            figure,
            provenance: self.provenance.clone(),
            speed: self.speed,
            inspecting: self.inspecting,
        }
    }

    /// Pauses. What has been computed stays, as far as it still holds.
    pub(crate) fn set_bench(&mut self, bench: Bench) {
        let Bench { scenario, mut figure, provenance, speed, inspecting } = bench;
        if scenario != *self.scenario() {
            self.run(&scenario);
        }
        self.view = std::mem::take(&mut figure.view);
        (self.page, self.provenance, self.speed, self.inspecting) = (figure, provenance, speed, inspecting);
        self.gesture = None;
        self.seek(self.view.step.unwrap_or(u64::MAX));
        self.timeline.seek(self.target, self.frame);
    }
}
