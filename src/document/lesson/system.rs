//! A beat whose keys name another system than the one that it inherits.

use crate::base::error::Result;
use crate::base::text::names;
use crate::scenario::{self, Edit, Leaf, Scenario};

/// The keys of which a scenario has just one.
const KINDS: [&str; 5] = ["equations", "oscillator", "chain", "cloth", "particle"];
/// The keys that say how a system is run, and nothing of the system itself.
const OF_THE_RUN: [&str; 8] = ["format", "dt", "duration", "steps", "methods", "precision", "equal_cost", "rule"];

/// The kind of system that a change describes. `equations.g` and `particle.bob.mass` only alter one.
pub(super) fn kind(change: &Leaf) -> Option<&'static str> {
    let (table, key) = change.path.split_once('.').unwrap_or((&change.path, ""));
    let kind = KINDS.into_iter().find(|kind| names::same(kind, table))?;
    (key.is_empty() || !matches!(kind, "equations" | "particle")).then_some(kind)
}

/// Leaves the clock and the methods.
pub(super) fn remove(edit: &mut Edit) {
    scenario::KEYS.iter().filter(|key| !OF_THE_RUN.contains(key)).for_each(|key| edit.remove(key));
}

/// The clock of `base` and those of its methods that suit these equations, with nothing else of its own.
pub(super) fn of_equations(base: &Scenario, equations: &str) -> Result<Scenario> {
    base.edit_as_stored(|edit| {
        edit.remove("symbols");
        Ok(())
    })?
    .with_equations(equations)
}
