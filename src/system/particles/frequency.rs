//! The highest natural frequency, which sets the largest stable step.

use super::{Jacobian, World};
use crate::numerics::{bisect, dot};
use crate::system::State;

/// Lanczos iterations. They are exact for small systems, and find the top of a large spectrum to
/// about one part in 10⁴.
const ITERATIONS: usize = 160;

impl World {
    /// The largest rate at which `f` resists a change of velocity, 1/s, dashpots aside.
    pub(crate) fn largest_friction(&self, state: &State) -> f64 {
        let mut matrix = Jacobian::default();
        matrix.of_step(self, &state.x, &state.v, [1.0; 2]);
        let rate = |particle: usize| {
            let rates = self.vector(&matrix.friction, particle) - self.vector(self.damping(), particle);
            rates.max_element()
        };
        self.free_particles().map(rate).fold(0.0, f64::max)
    }

    /// In rad/s, with the forces linearised at positions `x`. Zero without springs.
    pub(crate) fn highest_frequency(&self, x: &[f64]) -> f64 {
        if let Some(oscillator) = self.oscillator() {
            return oscillator.omega_squared.sqrt();
        }
        let mut stiffness = Jacobian::default();
        stiffness.of_stiffness(self, x);
        // M^(−½)·K·M^(−½) is symmetric, and its eigenvalues are the squared frequencies.
        let weights: Vec<f64> =
            self.bodies.inverse_mass.iter().map(|inverse| inverse.sqrt()).cycle().take(x.len()).collect();
        let weigh = |values: &[f64]| -> Vec<f64> { values.iter().zip(&weights).map(|(a, b)| a * b).collect() };

        // An irregular start has a part along every mode.
        let mut next =
            weigh(&(0..x.len()).map(|i| ((i as f64 + 1.0).powi(2) * 0.618_034).fract() - 0.4).collect::<Vec<_>>());
        let mut previous = vec![0.0; x.len()];
        let mut response = vec![0.0; x.len()];
        let mut rows: Vec<(f64, f64)> = Vec::new();
        let mut bound: f64 = 0.0;
        while rows.len() < ITERATIONS.min(2 * x.len()) {
            let beside = dot(&next, &next).sqrt();
            if !beside.is_finite() || beside <= 1e-12 * bound {
                break;
            }
            let current: Vec<f64> = next.iter().map(|value| value / beside).collect();
            stiffness.apply(self, &weigh(&current), &mut response);
            next = weigh(&response);
            let diagonal = dot(&next, &current);
            for ((value, a), b) in next.iter_mut().zip(&current).zip(&previous) {
                *value -= diagonal * a + beside * b;
            }
            let beside = if rows.is_empty() { 0.0 } else { beside };
            bound = bound.max(diagonal.abs()).max(beside);
            rows.push((diagonal, beside));
            previous = current;
        }
        largest_eigenvalue(&rows, 3.0 * bound).sqrt()
    }
}

/// Of a tridiagonal matrix given as `(diagonal, beside it)`, by bisection between 0 and `high`:
/// `λ·I − T` has only positive pivots exactly when `λ` is above every eigenvalue.
fn largest_eigenvalue(rows: &[(f64, f64)], high: f64) -> f64 {
    bisect([0.0, high], |lambda| {
        let pivot = |last: f64, &(diagonal, beside): &(f64, f64)| {
            Some(lambda - diagonal - beside * beside / last).filter(|&pivot| pivot > 0.0)
        };
        rows.iter().try_fold(1.0, pivot).is_none()
    })
}
