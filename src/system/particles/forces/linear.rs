//! The forms of linear force that the closed forms and the fast path know.

use super::{Drive, each_force};
use crate::system::{Model, Vector};

/// A force that fits none of these is not linear, as far as springlab is concerned.
pub(crate) enum LinearPart {
    /// It is switched off.
    Nothing,
    /// One acceleration for every particle, at all times.
    Constant(Vector),
    Wave(Drive),
    /// The springs, the damping or the held forces, which solvers read from the world.
    InTheWorld,
}

/// All that acts on a linear system beside its springs, its damping and its held forces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LinearParts {
    /// m/s².
    pub constant: Vector,
    pub wave: Option<Drive>,
}

impl LinearParts {
    /// `None` if the sum has no closed form here.
    fn with(self, part: LinearPart) -> Option<Self> {
        match part {
            LinearPart::Nothing | LinearPart::InTheWorld => Some(self),
            LinearPart::Constant(acceleration) => Some(Self { constant: self.constant + acceleration, ..self }),
            LinearPart::Wave(wave) => self.wave.is_none().then_some(Self { wave: Some(wave), ..self }),
        }
    }
}

impl Model {
    /// `None` unless every force claims to be linear, and nothing bounces or tears.
    pub(crate) fn linear_parts(&self) -> Option<LinearParts> {
        let mut parts = LinearParts::default();
        each_force!(self, |force| {
            parts = parts.with(force.linear_part(self)?)?;
        });
        self.walls.is_none().then_some(parts)
    }

    pub(crate) fn is_linear(&self) -> bool {
        self.linear_parts().is_some()
    }
}
