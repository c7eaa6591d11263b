//! What undo and redo go back to, within a bound on its memory.

use crate::document::Origin;
use crate::plots::View;
use crate::scenario::Scenario;

/// Undo forgets its oldest steps past this many, or about this many bytes.
const MOST_STEPS: usize = 200;
const MOST_BYTES: u64 = 64 << 20;
/// Of a particle or a spring.
const PART_BYTES: u64 = 80;

/// Where the scenario came from, and what it was there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Provenance {
    pub origin: Origin,
    pub source: Scenario,
    /// Whether the scenario is a lesson's, with any changes since.
    pub is_a_beat: bool,
}

/// One step of undo. Opening another scenario is one too, so nothing is lost by it.
pub(super) struct Snapshot {
    pub scenario: Scenario,
    pub provenance: Provenance,
    /// The view, if the step changed it.
    pub view: Option<View>,
}

#[derive(Default)]
pub(super) struct History {
    pub undo: Vec<Snapshot>,
    pub redo: Vec<Snapshot>,
}

impl History {
    pub(super) fn record(&mut self, past: Snapshot) {
        self.undo.push(past);
        self.redo.clear();
        let bytes = |past: &Snapshot| {
            (past.scenario.to_toml().len() * past.scenario.runs().len()) as u64
                + PART_BYTES * past.scenario.parts_of_all_runs()
        };
        while self.undo.len() > MOST_STEPS
            || (self.undo.len() > 1 && self.undo.iter().map(bytes).sum::<u64>() > MOST_BYTES)
        {
            self.undo.remove(0);
        }
    }
}
