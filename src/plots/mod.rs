//! Results in, figures out. The window, the commands and the lessons all draw these.

mod curves;
pub(crate) mod field;
mod formulas;
mod heading;
mod homework;
mod kind;
mod lanes;
mod legend;
mod phase;
mod readout;
mod sampling;
pub(crate) mod scene;
mod step_size;
pub(crate) mod studies;
#[cfg(test)]
mod tests;
mod theory;
mod timed;
mod view;
mod wording;
mod words;

pub(crate) use curves::Curves;

pub(crate) use homework::{Marks, overlay};
pub(crate) use kind::{Family, PlotKind};
pub(crate) use lanes::{figure, focus};
pub(crate) use wording::parameters;
pub(crate) use words::{Font, Note, Words};

pub(crate) use legend::{DESCRIPTIONS, READ_OUTS, key as curve_key, withhold_answers};
pub(crate) use readout::describe_step;
pub(crate) use view::{Spacing, View};

use self::kind::Drawer;
use crate::base::i18n::tr;
use crate::figure::Ink;
use crate::methods::Builtin;
use crate::reference::ReferenceKind;
use crate::run::Setup;
use crate::scenario::{LaneSpec, Scenario};

/// Why this run has no plot of `kind`, if it has none.
pub(crate) fn unavailable(kind: PlotKind, setup: &Setup) -> Option<&'static str> {
    match kind.drawer() {
        Drawer::Lanes | Drawer::Scene | Drawer::Phase | Drawer::StepSize | Drawer::Formula => None,
        Drawer::FormulaPlane => formulas::lacks_a_path(setup.scenario.system()).filter(|_| kind == PlotKind::Path),
        Drawer::PhaseArea | Drawer::Predicted(_) => theory::unavailable(kind, setup),
        Drawer::Recorded(quantity) => timed::unavailable(quantity, setup),
        Drawer::Study(study) => studies::unavailable(study, setup),
    }
}

/// Why there is nothing to compare with, if there is not.
fn lacks_reference(setup: &Setup) -> Option<&'static str> {
    let reason = tr!(this_system_is_too_large);
    (setup.reference.kind() == ReferenceKind::Balance).then_some(reason)
}

/// A method keeps one colour, dash and marker everywhere. Its second lane gets a variant of them, or a
/// colour of its own if there is no other method to tell it from or it has many lanes.
pub(crate) fn ink(scenario: &Scenario, lane: usize) -> Ink {
    let lanes = scenario.lanes();
    let Some(method) = lanes.get(lane).map(|lane| &lane.method) else { return Ink::Text };
    let variant = lanes[..lane].iter().filter(|earlier| earlier.method.untuned() == method.untuned()).count();
    let place = Builtin::ALL.iter().position(|&builtin| method.builtin() == Some(builtin)).unwrap_or_else(|| {
        let mut rules: Vec<&str> = lanes
            .iter()
            .take_while(|lane| lane.method != *method)
            .filter_map(|lane| Some(lane.method.rule()?.id()))
            .collect();
        rules.sort_unstable();
        rules.dedup();
        Builtin::ALL.len() + rules.len()
    });
    let is_kin = |other: &&LaneSpec| other.method.untuned() == method.untuned();
    let is_taken =
        |ink: usize| lanes.iter().any(|lane| lane.method.builtin().is_some_and(|builtin| builtin as usize == ink));
    // Two shades of one colour can be told apart, but not three.
    let is_alone =
        lanes.iter().all(|other| is_kin(&other)) || (lanes.iter().filter(is_kin).count() > 2 && lanes.len() <= 5);
    let others = [1, 2, 0, 4, 3].into_iter().chain(5..).filter(|&other| other != place && !is_taken(other));
    match others.take(variant).last().filter(|_| is_alone) {
        Some(other) => Ink::method(other),
        None => Ink::Method(place, variant),
    }
}
