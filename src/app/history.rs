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
    /// Whether a lesson set it.
    pub is_a_beat: bool,
}

impl Provenance {
    /// What to call files that come of `scenario`, which is the source as it has been edited.
    pub(super) fn stem(&self, scenario: &Scenario) -> String {
        match &self.origin {
            // A built-in loses its title when other equations are typed over it.
            Origin::Builtin(_) if scenario.title().is_none() && scenario.system().typed_motion().next().is_some() => {
                "equations".to_owned()
            }
            Origin::Builtin(name) => (*name).to_owned(),
            Origin::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Origin::Elsewhere => "scenario".to_owned(),
        }
    }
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
        let bytes = |past: &Snapshot| past.scenario.to_toml().len() as u64 + PART_BYTES * past.scenario.parts();
        while self.undo.len() > MOST_STEPS
            || (self.undo.len() > 1 && self.undo.iter().map(bytes).sum::<u64>() > MOST_BYTES)
        {
            self.undo.remove(0);
        }
    }
}
