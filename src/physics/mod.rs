//! The system (particles and their forces, or typed equations) and its energy. Nothing here steps in time.
//!
//! Bulk state is flat and coordinate-major: particle `i`'s coordinate `axis` is at
//! `axis * count + i`. Loops over particles and springs then read consecutive numbers, which the
//! compiler vectorises.

mod energy;
pub(crate) mod equations;
mod equilibrium;
mod forces;
mod frequency;
mod jacobian;
mod model;
mod oscillator;
mod precision;
mod projection;
pub(crate) mod reference;
mod schedule;
mod spectrum;
mod spring_table;
mod system;
mod tearing;
#[cfg(test)]
pub(crate) mod tests;
mod totals;
mod walls;
mod world;

pub(crate) use energy::Reading;
pub(crate) use equations::Equations;
pub(crate) use forces::{Drive, ForceLook, Forces, Gravity, Law, LinearParts, QuadraticDrag, SliderRange, Survey};
pub(crate) use jacobian::Jacobian;
pub(crate) use model::{Arrangement, Contact, Model, Particle, Spring, Vector, Walls};
pub(crate) use oscillator::Oscillator;
pub(crate) use precision::{Precision, sum_of, vectorised, vectorised_if_long};
pub(crate) use schedule::{Action, Event, Schedule, Stretch};
pub(crate) use spectrum::{eigenvalue_pair, eigenvalues};
pub(crate) use system::System;
pub(crate) use totals::Totals;
pub(crate) use walls::Corridor;
pub(crate) use world::{State, World};
