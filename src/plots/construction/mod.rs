//! How a step is made, drawn on the plots: the one at the cursor close up, or the local error of every one.

mod close_up;
mod every_step;
mod projection;
mod step;
#[cfg(test)]
mod tests;

pub(super) use close_up::figure as close_up;
pub(super) use every_step::{EveryStep, add as add_every_step};
use serde::{Deserialize, Serialize};
pub(super) use step::StepsAtTheCursor;

use super::{Family, PlotKind, View};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::figure::Ink;
use crate::scenario::Scenario;

/// The true solution through a step's own start, and the gap from the step to it.
const LOCAL_SOLUTION: Ink = Ink::Muted;
const LOCAL_ERROR: Ink = Ink::Bad;

/// It is stored as `false`, `true` or `"all"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value", into = "serde_json::Value")]
pub(crate) enum Construction {
    #[default]
    None,
    /// The step at the cursor, close up.
    Step,
    /// The local solution and the local error of every step.
    All,
}

impl Construction {
    pub(crate) const ALL: [Self; 3] = [Self::Step, Self::All, Self::None];

    /// Its name in flags.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Step => "step",
            Self::All => "all",
        }
    }
}

impl TryFrom<serde_json::Value> for Construction {
    type Error = &'static str;

    fn try_from(stored: serde_json::Value) -> std::result::Result<Self, Self::Error> {
        let is_meant = |choice: &Self| stored == serde_json::Value::from(*choice) || stored == choice.id();
        Self::ALL.into_iter().find(is_meant).ok_or(tr!(construction_is_true_false_or_all))
    }
}

impl From<Construction> for serde_json::Value {
    fn from(construction: Construction) -> Self {
        match construction {
            Construction::All => construction.id().into(),
            _ => (construction == Construction::Step).into(),
        }
    }
}

/// Whether a step can be drawn on a row of `kind`.
fn suits(kind: PlotKind) -> bool {
    matches!(kind, PlotKind::Position | PlotKind::Velocity | PlotKind::Phase | PlotKind::Path)
}

impl View {
    /// Whether it closes in on the step at the cursor.
    pub(crate) fn shows_a_step(&self) -> bool {
        self.construction == Construction::Step && self.kind.family() != Family::Study
    }

    /// The one plot that the step is drawn on: the first of `rows` that suits it. A scene stands for the plane.
    pub(super) fn row_of_the_step(rows: &[PlotKind]) -> PlotKind {
        let usual = if rows.contains(&PlotKind::Scene) { PlotKind::Phase } else { PlotKind::Position };
        rows.iter().copied().find(|&row| suits(row)).unwrap_or(usual)
    }

    /// The step that the inspector shows, for its lanes alone and as far as it is worked out. Unless a plot has been
    /// chosen for it, it is in the plane, where every line has a place.
    pub(crate) fn of_the_inspected_step(&self) -> Self {
        let view = Self { is_inspected: true, overlay: Some(false), ..self.clone() };
        match self.shows_a_step() {
            true => view,
            false => {
                Self { kind: PlotKind::Phase, construction: Construction::Step, time: None, axes: [].into(), ..view }
            }
        }
    }

    /// The lanes whose step is shown.
    fn lanes_of_the_step(&self, scenario: &Scenario) -> Vec<usize> {
        match self.inspector.lanes(scenario) {
            (lane, other) if self.is_inspected => [lane].into_iter().chain(other).collect(),
            _ => (0..scenario.lanes().len()).collect(),
        }
    }

    /// Switches a construction on or off. A zoom of the whole run would not suit one step, nor the other way round.
    pub(crate) fn switch_construction(&mut self, construction: Construction) {
        let showed_a_step = self.shows_a_step();
        self.construction = if self.construction == construction { Construction::None } else { construction };
        if showed_a_step != self.shows_a_step() {
            self.reset_zoom();
        }
    }

    /// Refuses a construction that no plot of the view can show.
    pub(crate) fn check_construction(&self) -> Result<()> {
        let asked = if self.kind == PlotKind::Lanes { &self.rows[..] } else { std::slice::from_ref(&self.kind) };
        match self.construction == Construction::None || asked.iter().any(|&row| suits(row) || row == PlotKind::Scene) {
            true => Ok(()),
            false => Err(Error::input(tr!(construction_needs_a_plot_of_the_motion))),
        }
    }
}
