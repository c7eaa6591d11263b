//! The step at the cursor, worked out for one lane or for two side by side.

use std::sync::Arc;

use crate::analysis::explain::{self, Explanation, Pair, PhaseState};
use crate::base::i18n::Lang;
use crate::figure::Ink;
use crate::run::{Setup, Simulation};

/// What the working depends on, besides the scenario.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub step: u64,
    pub lanes: Vec<usize>,
    pub digits: usize,
    pub lang: Lang,
}

/// One lane's step.
pub(super) struct Side {
    pub name: String,
    pub ink: Ink,
    pub step: Explanation,
    pub exact: Vec<PhaseState>,
}

/// What is on show, kept until the step or a choice changes.
pub(super) struct ExplainedStep {
    pub setup: Arc<Setup>,
    pub key: Key,
    pub sides: Vec<Side>,
    /// Why a chosen lane has no side.
    pub stopped: Vec<String>,
    pub rows: Vec<Pair>,
}

impl ExplainedStep {
    pub(super) fn new(now: &Simulation, key: Key) -> Self {
        let scenario = &now.setup().scenario;
        let mut sides = Vec::new();
        let mut stopped = Vec::new();
        for &lane in &key.lanes {
            let name = scenario.symbols().rename(&scenario.lanes()[lane].name());
            let ink = crate::plots::ink(scenario, lane);
            match Explanation::for_the_window(now, lane, key.digits) {
                Ok(mut step) => {
                    step.notes
                        .iter_mut()
                        .chain(&mut step.trials)
                        .for_each(|note| *note = scenario.symbols().rename(note));
                    sides.push(Side { name, ink, exact: step.exact_path(), step });
                }
                Err(why) => stopped.push(format!("{name}: {why}")),
            }
        }
        let rows = match &sides[..] {
            [left, right] => explain::side_by_side(&left.step.lines, &right.step.lines),
            [only] => {
                (0..only.step.lines.len()).map(|line| Pair { lines: [Some(line), None], differs: false }).collect()
            }
            _ => Vec::new(),
        };
        Self { setup: Arc::clone(now.setup()), key, sides, stopped, rows }
    }

    /// The coordinate in the phase plane: the `chosen` one, or else the one that moves most.
    pub(super) fn axis(&self, chosen: Option<usize>) -> usize {
        let liveliest = |side: &Side| {
            let [[x0, v0], [x1, v1]] = side.step.ends();
            ((x1 - x0).abs() + (v1 - v0).abs() / self.setup.reference.omega().unwrap_or(1.0)).max_position()
        };
        let axis = chosen.or(self.sides.first().map(liveliest));
        axis.filter(|&axis| axis < self.setup.scenario.system().dimension).unwrap_or(0)
    }
}
