//! The step at the cursor, worked out for one lane or for two side by side.

use std::sync::Arc;

use crate::analysis::explain::{self, Explanation, Pair};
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
                    sides.push(Side { name, ink, step });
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
}
