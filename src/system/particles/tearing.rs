//! Springs that break.

use std::sync::Arc;

use super::World;
use super::spring_table::{geometry, specialised};
use crate::formula::Real;

impl World {
    /// Breaks, for good, every spring that is past its elastic limit.
    pub(crate) fn tear(&mut self, x: &[f64]) {
        let mut intact = Vec::clone(&self.intact);
        specialised!(self, tear(x, &mut intact));
        self.intact = Arc::new(intact);
        self.has_broken_springs = true;
    }
}

#[inline(always)]
fn tear<R: Real, const D: usize, const DASHPOTS: bool>(world: &World, x: &[R], intact: &mut [f64]) {
    let table = &*world.table;
    for run in &table.runs {
        let x = run.ends::<R, D>(x);
        for (i, slot) in run.slots().enumerate() {
            let length = geometry(x.difference(i), table.sign[slot]).0.wide();
            if length > table.longest[slot] || length < table.shortest[slot] {
                intact[slot] = 0.0;
            }
        }
    }
}
