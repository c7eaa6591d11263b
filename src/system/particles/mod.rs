//! Particles, the springs between them, and the forces on them.
//!
//! A [`Model`] is what a scenario describes, and a [`World`] is that model as events have left it.

mod energy;
mod equilibrium;
mod forces;
mod frequency;
mod jacobian;
mod layout;
mod model;
mod ode;
mod oscillator;
mod projection;
mod spring_table;
mod tearing;
#[cfg(test)]
pub(crate) mod tests;
mod totals;
mod variables;
mod walls;
mod world;

pub(crate) use forces::{Drive, ForceLook, Forces, Gravity, Law, LinearParts, QuadraticDrag, SliderRange, Survey};
pub(crate) use jacobian::Jacobian;
pub(crate) use model::{Arrangement, Contact, Model, Particle, Spring, Walls};
pub(crate) use oscillator::Oscillator;
pub(crate) use totals::Totals;
pub(crate) use world::World;

use super::Vector;
