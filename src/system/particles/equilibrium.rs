//! The static equilibrium of a linear system, under gravity and its springs.

use super::{Model, Vector, World};
use crate::numerics::{ConjugateGradients, length, update};

/// The solve takes about `particles × springs` operations; past this, energy keeps gravity's zero.
const MAX_WORK: u64 = 4_000_000;
/// The part of the load that may be left unbalanced: about fifty times its round-off.
const ACCURACY: f64 = 1e-14;
const RESTARTS: usize = 3;

/// The operations that [`find`] takes, or `None` if they are too many for it to try.
pub(super) fn work(model: &Model) -> Option<u64> {
    Some(model.particles.len() as u64 * model.springs.len() as u64).filter(|&work| work <= MAX_WORK)
}

/// Positions at which nothing accelerates, with the scenario's own pins held where `x` has them.
/// A part that floats freely has many; any will do, since energy is the same at each.
pub(super) fn find(world: &World, x: &[f64]) -> Option<Vec<f64>> {
    let model = world.model();
    let gravity = world.linear_parts().filter(|_| work(model).is_some())?.constant;
    let fixed: Vec<bool> = world.bodies.hanging_mass.iter().map(|&mass| mass == 0.0).collect();
    let springs: Vec<&super::Spring> = world.intact_springs().filter(|spring| spring.stiffness > 0.0).collect();
    let mut supported = fixed.clone();
    while let Some(spring) = springs.iter().find(|spring| supported[spring.ends[0]] != supported[spring.ends[1]]) {
        for &end in spring.ends.iter() {
            supported[end] = true;
        }
    }
    if gravity != Vector::ZERO && supported.contains(&false) {
        return None;
    }
    if springs.is_empty() {
        return Some(x.to_vec());
    }

    // `loaded` gives the force at positions `at`; otherwise it is minus the stiffness matrix times `at`.
    let force = |at: &[f64], loaded: bool| -> Vec<f64> {
        let load = f64::from(u8::from(loaded));
        let mut force: Vec<f64> = world.masses().iter().map(|mass| load * mass * gravity.x).collect();
        for spring in &springs {
            let [a, b] = spring.ends;
            let pull = spring.stiffness * (at[b] - at[a] - load * spring.sign * spring.rest_length);
            force[a] += pull;
            force[b] -= pull;
        }
        force.iter().zip(&fixed).map(|(&force, &fixed)| if fixed { 0.0 } else { force }).collect()
    };
    // Starting from zero keeps an equilibrium at the origin exact, so energy stays accurate as it decays.
    let mut at: Vec<f64> = x.iter().zip(&fixed).map(|(&x, &fixed)| if fixed { x } else { 0.0 }).collect();
    let goal = ACCURACY * length(force(&at, true).into_iter());
    let stiffness = |change: &[f64], out: &mut [f64]| update(out, &force(change, false), |_, force| -force);
    // Each restart from the true residual mends what round-off has lost.
    for _ in 0..RESTARTS {
        let residual = force(&at, true);
        let size = length(residual.iter().copied());
        if size > goal {
            ConjugateGradients::default().solve(
                stiffness,
                &vec![1.0; x.len()],
                &residual,
                goal / size,
                2 * x.len(),
                &mut at,
            );
        }
    }
    Some(at)
}
