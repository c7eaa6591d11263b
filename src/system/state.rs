//! The numbers of a system at one time.

use glam::{DVec2, DVec3};

/// A position, velocity or force. Components past the system's dimension are zero.
pub(crate) type Vector = DVec3;

/// The precision of a lane's state and arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Precision {
    F32,
    #[default]
    F64,
}

impl Precision {
    /// The nearest value that this precision can hold.
    pub(crate) fn round(self, value: f64) -> f64 {
        match self {
            Self::F32 => f64::from(value as f32),
            Self::F64 => value,
        }
    }
}

/// Positions and velocities, in two arrays of the same length.
///
/// Particle `i`'s coordinate `axis` is at `axis * count + i`, so that loops over particles and springs read consecutive
/// numbers and the compiler vectorises them. Of equations, `x` holds the unknowns and `v` their derivatives, which stay 0
/// for an unknown of first order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct State {
    pub x: Vec<f64>,
    pub v: Vec<f64>,
}

impl State {
    pub(crate) fn is_finite(&self) -> bool {
        self.x.iter().chain(&self.v).all(|value| value.is_finite())
    }

    pub(crate) fn round(&mut self, precision: Precision) {
        if precision == Precision::F32 {
            for value in self.x.iter_mut().chain(&mut self.v) {
                *value = precision.round(*value);
            }
        }
    }

    /// As `clone_from`, without allocating once it has its size.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.x.clone_from(&other.x);
        self.v.clone_from(&other.v);
    }
}

impl AsRef<State> for State {
    fn as_ref(&self) -> &State {
        self
    }
}

/// The few numbers of a state that are recorded at every step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    /// What plots follow, and its rate of change.
    pub x: Vector,
    pub v: Vector,
    /// Of the whole system, from static equilibrium where it has one. NaN if it has no energy.
    pub energy: f64,
    pub kinetic: f64,
    pub momentum: Vector,
    /// The point in the layout's `plane`, and the last ball of the drawing, where the system has those.
    pub plane: DVec2,
    pub ball: DVec2,
}
