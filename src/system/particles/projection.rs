//! Springs as soft constraints on positions, which is how XPBD treats them.

use std::array::from_fn;

use super::World;
use super::spring_table::{dot, geometry};
use crate::formula::Real;

impl World {
    /// Writes how far the springs move each coordinate from `predicted`, in a step of `dt` that began at `start`.
    ///
    /// The springs act one after another in the order of the model, each on the positions that those before it have left.
    pub(crate) fn project_springs<R: Real>(
        &self,
        positions: [&[R]; 2],
        step: (R, u32),
        multipliers: &mut Vec<R>,
        moved: &mut [R],
    ) {
        multipliers.clear();
        multipliers.resize(self.model().springs.len(), R::ZERO);
        moved.fill(R::ZERO);
        match self.dimension() {
            1 => self.project::<R, 1>(positions, step, multipliers, moved),
            2 => self.project::<R, 2>(positions, step, multipliers, moved),
            _ => self.project::<R, 3>(positions, step, multipliers, moved),
        }
    }

    fn project<R: Real, const D: usize>(
        &self,
        [start, predicted]: [&[R]; 2],
        (dt, iterations): (R, u32),
        multipliers: &mut [R],
        moved: &mut [R],
    ) {
        let count = self.count();
        for _ in 0..iterations {
            for (index, (spring, multiplier)) in self.model().springs.iter().zip(&mut *multipliers).enumerate() {
                if !self.is_intact(index) {
                    continue;
                }
                let [a, b] = spring.ends;
                let across = |flat: &[R], axis: usize| flat[axis * count + b] - flat[axis * count + a];
                let span: [R; D] = from_fn(|axis| across(predicted, axis) + across(moved, axis));
                let (length, direction) = geometry(span, spring.sign);
                // The paper's update, multiplied through by K·dt², so that a spring without stiffness needs no care.
                let stiffness = R::of(spring.stiffness) * dt * dt;
                let friction = R::of(spring.dashpot) * dt;
                let mut excess = stiffness * (length - R::of(spring.rest_length)) + *multiplier;
                if spring.dashpot != 0.0 {
                    excess += friction * dot(direction, from_fn(|axis| span[axis] - across(start, axis)));
                }
                let [give_a, give_b] = [a, b].map(|end| R::of(self.bodies.inverse_mass[end]));
                let change = -excess / ((stiffness + friction) * (give_a + give_b) + R::ONE);
                *multiplier += change;
                for (axis, part) in direction.into_iter().enumerate() {
                    moved[axis * count + a] -= give_a * part * change;
                    moved[axis * count + b] += give_b * part * change;
                }
            }
        }
    }
}
