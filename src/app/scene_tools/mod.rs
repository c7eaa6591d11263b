//! Hands on the scene. Whatever is done in one lane becomes an event of the scenario, for all lanes.

mod exact;
mod hung;
mod pointer;
#[cfg(test)]
mod tests;
mod touch;
mod wind;

use egui::{Pos2, Ui};
pub(super) use pointer::distance_to;
use touch::Touch;

use crate::app::theme;
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::plots::scene::Options;
use crate::plots::scene::ParticleRun;
use crate::scenario::Scenario;

/// What the primary button does in a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum SceneTool {
    #[default]
    Move,
    Pin,
    Cut,
    /// For a touch screen, where there is no other button to turn the camera with.
    Turn,
}

impl SceneTool {
    fn is_offered_for(self, scenario: &Scenario) -> bool {
        match self {
            Self::Move | Self::Pin => true,
            Self::Cut => scenario.system().springs > 0,
            Self::Turn => scenario.system().dimension == 3,
        }
    }

    /// Its name, and how to use it.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Move => [tr!(grab), tr!(drag_or_flick_a_mass)],
            Self::Pin => [tr!(pin), tr!(click_a_mass_to_pin)],
            Self::Cut => [tr!(cut), tr!(click_a_spring)],
            Self::Turn => [tr!(orbit), tr!(drag_to_turn)],
        }
    }
}

/// What the tools work on.
pub(crate) struct SceneContext<'a> {
    pub run: &'a ParticleRun<'a>,
    /// The step that a touch is recorded at. While the run is being recomputed, its lanes are still short of it.
    pub cursor: u64,
    pub options: &'a mut Options,
    /// Simulated seconds to a real one, which turns the pointer's speed into a mass's.
    pub speed: f64,
}

impl SceneContext<'_> {
    /// Whether a particle is pinned once the events at the cursor have happened.
    fn is_pinned(&self, particle: usize) -> bool {
        touch::is_pinned_before(self.run, particle, self.cursor + 1)
    }
}

/// The scenario that a touch has led to.
pub(crate) struct Change {
    pub scenario: Result<Scenario>,
    /// Whether it goes on from the last one, so that both are one step to undo.
    pub continues: bool,
}

#[derive(Default)]
pub(crate) struct SceneTools {
    tool: SceneTool,
    /// The user's choice, where the scenario's would not do.
    strip: Option<bool>,
    exact_open: bool,
    /// The particle that was under the pointer when its button went down.
    pressed: Option<usize>,
    grip: Option<pointer::Grip>,
    /// Where a cutting stroke has got to.
    blade: Option<Pos2>,
    gesture_has_changed: bool,
    change: Option<Change>,
}

impl SceneTools {
    /// What the last call asked for, if anything.
    pub(crate) fn take_change(&mut self) -> Option<Change> {
        self.change.take()
    }

    /// A touch that is a gesture by itself.
    fn begin(&mut self, scene: &SceneContext, touch: &Touch) {
        self.gesture_has_changed = false;
        self.go_on(scene, touch);
    }

    fn go_on(&mut self, scene: &SceneContext, touch: &Touch) {
        let scenario = touch.apply(scene.run, scene.cursor);
        if scenario.as_ref().ok() != Some(scene.run.scenario()) {
            self.change = Some(Change { scenario, continues: std::mem::replace(&mut self.gesture_has_changed, true) });
        }
    }

    /// A lone oscillator has its sliders, and needs no tools unless it has wind.
    pub(crate) fn shows_strip(&self, scenario: &Scenario) -> bool {
        let keys = scenario.scene();
        self.strip.unwrap_or(scenario.system().chosen_particle.is_some() || keys.wind.or(keys.impulse).is_some())
    }

    /// The switch for the strip, for a menu.
    pub(crate) fn strip_switch(&mut self, ui: &mut Ui, scenario: &Scenario) {
        let mut shown = self.shows_strip(scenario);
        if ui.checkbox(&mut shown, tr!(scene_tools)).changed() {
            self.strip = None;
            self.strip = (shown != self.shows_strip(scenario)).then_some(shown);
        }
    }

    /// One line of tools, for above the scenes.
    pub(crate) fn strip(&mut self, ui: &mut Ui, scene: &mut SceneContext) {
        let scenario = scene.run.scenario();
        if !self.shows_strip(scenario) {
            return;
        }
        if !self.tool.is_offered_for(scenario) {
            self.tool = SceneTool::Move;
        }
        ui.horizontal_wrapped(|ui| {
            for tool in [SceneTool::Move, SceneTool::Pin, SceneTool::Cut, SceneTool::Turn]
                .into_iter()
                .filter(|offered| offered.is_offered_for(scenario))
            {
                ui.selectable_value(&mut self.tool, tool, tool.words()[0]).on_hover_text(tool.words()[1]);
            }
            self.wind_buttons(ui, scene);
            ui.separator();
            let mut trails = scene.options.shows_trails(scenario);
            let mut forces = scene.options.shows_forces(scenario);
            if scenario.system().dimension > 1 && ui.checkbox(&mut trails, tr!(trails)).changed() {
                scene.options.trails = Some(trails);
            }
            if ui.checkbox(&mut forces, tr!(forces)).changed() {
                scene.options.forces = Some(forces);
            }
            ui.toggle_value(&mut self.exact_open, tr!(more));
            // Only where it fits, so that choosing a tool never moves the scenes.
            if ui.available_size_before_wrap().x > 19.0 * theme::em(ui) {
                ui.weak(self.tool.words()[1]);
            }
        });
        self.exact_window(ui.ctx(), scene);
    }
}
