//! A linear system with one degree of freedom, as a handful of numbers.

use super::{LinearParts, Vector, World};
use crate::system::Reading;

/// `f = push − omega_squared·x − dashpot·v + drive·cos(drive_omega·t + drive_phase)`, and
/// `a = f − damping·v`. All are per unit mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Oscillator {
    /// The one free particle.
    pub particle: usize,
    pub mass: f64,
    pub omega_squared: f64,
    pub damping: f64,
    pub dashpot: f64,
    /// Gravity, the held force, and the springs' pull at `x = 0`.
    pub push: f64,
    pub drive: f64,
    pub drive_omega: f64,
    pub drive_phase: f64,
    /// Potential energy per unit mass is `½·omega_squared·(x − centre)² − slope·x`.
    centre: f64,
    slope: f64,
}

impl Oscillator {
    /// The test equation `x'' = −omega_squared·x − damping·x'`, with unit mass.
    pub(crate) fn unit(omega_squared: f64, damping: f64) -> Self {
        Self { mass: 1.0, omega_squared, damping, ..Self::default() }
    }

    pub(super) fn of(world: &World, x: &[f64]) -> Option<Self> {
        let model = world.model();
        let LinearParts { constant, wave } = world.linear_parts().filter(|_| model.dimension == 1)?;
        let mut hanging = (0..world.count()).filter(|&index| world.bodies.hanging_mass[index] != 0.0);
        let particle = hanging.next().filter(|&index| !world.is_pinned(index) && hanging.next().is_none())?;
        let mass = model.particles[particle].mass;
        let mut oscillator = Self { particle, mass, damping: model.particles[particle].damping, ..Self::default() };
        oscillator.push = constant.x + world.held_force(particle).x / mass;
        for spring in world.intact_springs() {
            let reach = spring.sign * spring.rest_length;
            let relaxed_at = match spring.ends {
                [anchor, end] if end == particle => x[anchor] + reach,
                [end, anchor] if end == particle => x[anchor] - reach,
                _ => return None,
            };
            oscillator.omega_squared += spring.stiffness / mass;
            oscillator.dashpot += spring.dashpot / mass;
            oscillator.push += spring.stiffness / mass * relaxed_at;
        }
        if let Some(drive) = wave.filter(|drive| drive.particle == particle) {
            oscillator.drive = drive.force.x / mass;
            oscillator.drive_omega = drive.omega;
            oscillator.drive_phase = drive.phase;
        }
        match world.equilibrium() {
            Some(equilibrium) => oscillator.centre = equilibrium[particle],
            None if oscillator.omega_squared == 0.0 => oscillator.slope = constant.x,
            None => return None,
        }
        Some(oscillator)
    }

    /// A copy whose dashpot and drive the compiler knows to be 0, if they are.
    #[inline(always)]
    pub(crate) fn without_rare_forces(&self) -> Option<Self> {
        // Seeing the damping beside `omega_squared`, the compiler would multiply by both in one instruction. Packing x
        // and v for it makes a step of RK4 an eighth slower.
        let damping = std::hint::black_box(self.damping);
        (self.dashpot == 0.0 && self.drive == 0.0).then_some(Self { dashpot: 0.0, drive: 0.0, damping, ..*self })
    }

    #[inline(always)]
    pub(crate) fn energy(&self, x: f64, v: f64) -> f64 {
        let stretch = x - self.centre;
        0.5 * self.mass * v * v + self.mass * (0.5 * self.omega_squared * stretch * stretch - self.slope * x)
    }

    #[inline(always)]
    pub(crate) fn reading(&self, x: f64, v: f64) -> Reading {
        Reading {
            x: Vector::new(x, 0.0, 0.0),
            v: Vector::new(v, 0.0, 0.0),
            energy: self.energy(x, v),
            kinetic: 0.5 * self.mass * v * v,
            momentum: Vector::new(self.mass * v, 0.0, 0.0),
            ..Reading::default()
        }
    }
}
