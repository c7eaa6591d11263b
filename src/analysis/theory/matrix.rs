//! The matrix of a step, and its eigenvalues.

use glam::DMat2;
use nalgebra::{Complex, DMatrix};

use crate::numerics::{eigenvalue_pair, eigenvalues};

pub(super) type Eigenvalue = Complex<f64>;

/// What one step does to the state of a linear oscillator.
#[derive(Clone, Debug)]
pub(crate) enum Matrix {
    /// On `(x, v)`.
    Plane(DMat2),
    /// On `x`, `v` and then the values that the method remembers.
    WithMemory(DMatrix<f64>),
}

impl Matrix {
    /// Some of those that are zero may be left out. NaN if the step is not finite.
    pub(super) fn eigenvalues(&self) -> Vec<Eigenvalue> {
        match self {
            Self::Plane(matrix) => eigenvalue_pair(matrix).to_vec(),
            Self::WithMemory(matrix) => eigenvalues(matrix.clone()),
        }
    }

    /// Without what the velocity never depends on, and whether the position is still part of it. A multistep method has
    /// motions of the position alone, which say nothing of the velocity.
    pub(super) fn around_the_velocity(self) -> (Self, bool) {
        let Self::WithMemory(matrix) = &self else { return (self, true) };
        let mut feeding = vec![1];
        while let Some(next) = (0..matrix.ncols())
            .find(|column| !feeding.contains(column) && feeding.iter().any(|&row| matrix[(row, *column)] != 0.0))
        {
            feeding.push(next);
        }
        (Self::WithMemory(matrix.select_rows(&feeding).select_columns(&feeding)), feeding.contains(&0))
    }

    /// The factor by which the fastest-growing motion grows in a step. Infinite if the step is not finite.
    #[inline]
    pub(crate) fn radius(&self) -> f64 {
        let largest = |values: &[Eigenvalue]| {
            let squares = values.iter().map(|value| value.re * value.re + value.im * value.im);
            squares.fold(0.0, |most: f64, square| if square.is_nan() { f64::INFINITY } else { most.max(square) }).sqrt()
        };
        match self {
            Self::Plane(matrix) => largest(&eigenvalue_pair(matrix)),
            Self::WithMemory(_) => largest(&self.eigenvalues()),
        }
    }
}

/// `step` applied to `start` this many times, by repeated squaring.
pub(super) fn after<M: Clone + std::ops::Mul<Output = M>>(mut step: M, mut times: u64, mut start: M) -> M {
    while times > 0 {
        if times % 2 == 1 {
            start = step.clone() * start;
        }
        step = step.clone() * step;
        times /= 2;
    }
    start
}
