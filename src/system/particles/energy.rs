//! Energy, power and momentum. Always in `f64`: these measure a lane and are no part of its method.

use super::forces::{Survey, each_force};
use super::{Vector, World};
use crate::numerics::{dot, sum_of, vectorised};
use crate::system::{Reading, State};

impl World {
    /// The sum over all coordinates of `weight·v²`, for a weight per particle.
    pub(super) fn weighted_squares(&self, weights: &[f64], v: &[f64]) -> f64 {
        let along = |v: &[f64]| {
            vectorised(
                #[inline(always)]
                || sum_of(weights, v, |weight, v| weight * v * v),
            )
        };
        v.chunks_exact(self.count()).map(along).sum()
    }

    pub(super) fn moment(&self, weights: &[f64], flat: &[f64]) -> Vector {
        let mut total = Vector::ZERO;
        for (axis, values) in flat.chunks_exact(self.count()).enumerate() {
            total[axis] = dot(weights, values);
        }
        total
    }

    pub(crate) fn kinetic_energy(&self, v: &[f64]) -> f64 {
        0.5 * self.weighted_squares(self.masses(), v)
    }

    /// Elastic and gravitational energy. `survey` spares a pass over the springs.
    pub(crate) fn potential_energy(&self, state: &State, survey: Option<Survey>) -> f64 {
        let x = &state.x;
        let Some(rest) = self.equilibrium() else {
            let mut potential = 0.0;
            each_force!(self.model(), |force| {
                potential += force.potential(self, state, survey);
            });
            return potential;
        };
        // About equilibrium the linear terms cancel. Leaving them out keeps a tiny energy accurate.
        self.intact_springs().fold(0.0, |total, spring| {
            let [a, b] = spring.ends;
            let stretch = (x[b] - rest[b]) - (x[a] - rest[a]);
            total + 0.5 * spring.stiffness * stretch * stretch
        })
    }

    pub(crate) fn energy(&self, state: &State, survey: Option<Survey>) -> f64 {
        self.kinetic_energy(&state.v) + self.potential_energy(state, survey)
    }

    pub(crate) fn reading(&self, state: &State, survey: Option<Survey>) -> Reading {
        let track = self.model().track;
        let x = self.vector(&state.x, track);
        let v = self.vector(&state.v, track);
        if let Some(one) = self.oscillator() {
            return Reading { x, v, ..one.reading(state.x[one.particle], state.v[one.particle]) };
        }
        let kinetic = self.kinetic_energy(&state.v);
        let energy = kinetic + self.potential_energy(state, survey);
        Reading { x, v, energy, kinetic, momentum: self.moment(self.masses(), &state.v), ..Reading::default() }
    }

    /// The rate at which drag and dashpots take energy out, less what wind and the drive put in.
    pub(crate) fn power_lost(&self, state: &State, t: f64, survey: Option<Survey>) -> f64 {
        let mut power = 0.0;
        each_force!(self.model(), |force| {
            power += force.power_lost(self, state, t, survey);
        });
        power
    }

    /// Whether the state and its energy are finite.
    pub(crate) fn is_finite(&self, state: &State) -> bool {
        // Scenarios bound their parameters, so below this size the energy cannot overflow.
        const SAFE: f64 = 1e200;
        vectorised(
            #[inline(always)]
            || sum_of(&state.x, &state.v, |x, v| x * x + v * v),
        ) < SAFE
            || (state.is_finite() && self.energy(state, None).is_finite())
    }
}
