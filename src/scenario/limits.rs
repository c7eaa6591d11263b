//! What a scenario may ask for. Each limit is checked before any work that depends on it.

use crate::base::error::{Error, Result};
use crate::base::i18n::tr;

pub(crate) const FILE_BYTES: usize = 4 << 20;
pub(crate) const STEPS: u64 = 1_000_000_000_000;
pub(crate) const PARTICLES: u64 = 250_000;
/// Particles between walls with `contact = "exact"`. Finding each contact takes some fifty steps of them all.
pub(crate) const EXACT_CONTACTS: u64 = 32;
pub(crate) const LANES: u64 = 24;
pub(crate) const RULES: u64 = 64;
/// Particles times lanes, which is what memory grows with.
pub(crate) const PARTICLE_LANES: u64 = 1_250_000;
pub(crate) const SUBSTEPS: u64 = 10_000;
/// Of XPBD, in a step.
pub(crate) const ITERATIONS: u64 = 1000;
/// The numbers of the state times the stages of an implicit tableau, which are solved for together.
pub(crate) const COUPLED_NUMBERS: u64 = 200;
/// The trial steps of an adaptive lane in a run. Within one step of the grid, which cannot be interrupted, they are
/// limited by their number times the size of the system.
pub(crate) const TRIALS: u64 = 10_000_000;
pub(crate) const TRIAL_WORK: u64 = 20_000_000;
/// Particles and springs, summed over the copies of the model that `set` events and compared runs make.
pub(crate) const RETUNED_PARTS: u64 = 2_000_000;
pub(crate) const KEYS_SET: u64 = 64;
/// Particles and springs that all the events together go through.
pub(crate) const EVENT_WORK: u64 = 100_000_000;
/// Particles and springs times force evaluations in one step of all lanes, which cannot be interrupted.
pub(crate) const STEP_WORK: u64 = 100_000_000;
/// Of typed equations: the operations in a step of one method, which are all compiled, and in a step of all lanes.
pub(crate) const COMPILED_OPERATIONS: u64 = 1_000_000;
pub(crate) const STEP_OPERATIONS: u64 = 1_000_000_000;
/// The bytes of equations, summed over the copies that `set` events make.
pub(crate) const REWRITTEN_BYTES: u64 = 2_000_000;
/// The bytes of a scenario, summed over the runs that are compared.
pub(crate) const COMPARED_BYTES: u64 = 16_000_000;
/// Coordinates times the values that rules work out in a step, over all lanes. Each takes 8 bytes.
pub(crate) const RULE_VALUES: u64 = 50_000_000;
/// No number may be larger than this, and no mass or time step smaller than its reciprocal.
pub(crate) const MAGNITUDE: f64 = 1e30;

/// Refuses more than `limit` of `what`, a plural noun.
pub(crate) fn check(count: u64, limit: u64, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::input(tr!(too_many_what, what = what, limit = limit)))
}
