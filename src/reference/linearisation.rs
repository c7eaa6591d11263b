//! Typed equations near one state: their Jacobian and its eigenvalues.

use nalgebra::{Complex, DMatrix};

use crate::numerics::{Matrix, eigenvalues, ends_of_a_real_spectrum, largest, scattered};
use crate::system::{StateRef, System};

/// All the eigenvalues of this many numbers take about a tenth of a second.
pub(super) const MOST_NUMBERS: usize = 256;
/// Eigenvalues are sensitive if a change of the first part of the matrix moves one by the second part of the largest.
/// Those of a normal matrix move no further than the change.
const SENSITIVE: [f64; 2] = [1e-9, 0.01];

#[derive(Debug)]
pub(crate) struct Linearisation {
    /// Of the flat state, with the scenario's damping. That of a large system is of its two outermost modes alone.
    pub jacobian: DMatrix<f64>,
    pub eigenvalues: Vec<Complex<f64>>,
    pub damping: f64,
}

impl Linearisation {
    /// `None` for a large system whose outermost modes cannot be found.
    pub(super) fn at(StateRef { t, dynamics, state }: StateRef, system: &System) -> Option<Self> {
        let mut whole = Matrix::default();
        dynamics.jacobian(t, &dynamics.flatten(state), &[], &mut whole);
        let jacobian = if whole.size() <= MOST_NUMBERS { whole.to_dense() } else { outermost_modes(&whole, system)? };
        Some(Self { eigenvalues: eigenvalues(jacobian.clone()), jacobian, damping: system.damping })
    }

    /// Whether the matrix is so far from normal that its eigenvalues say little about a step's stability, as for upwind
    /// differences (Trefethen and Embree, Spectra and Pseudospectra, chapter 31).
    pub(super) fn is_sensitive(&self) -> bool {
        // A symmetric matrix is normal.
        if self.jacobian == self.jacobian.transpose() {
            return false;
        }
        let (radius, size) = (largest(self.eigenvalues.iter().map(|value| value.norm())), self.jacobian.nrows());
        let change =
            |row: usize, column: usize| SENSITIVE[0] * radius * (scattered((1 + row * size + column).pow(2)) - 0.5);
        let mut balanced = self.jacobian.clone();
        nalgebra::linalg::balancing::balance_parlett_reinsch(&mut balanced);
        let moved = eigenvalues(balanced + DMatrix::from_fn(size, size, change));
        moved.iter().any(|value| self.eigenvalues.iter().all(|own| (value - own).norm() > SENSITIVE[1] * radius))
    }
}

/// The Jacobian of a system that has only the two modes at the ends of this one's spectrum. Of second order, the
/// stiffness must have a real spectrum and the friction must be even.
fn outermost_modes(jacobian: &Matrix, system: &System) -> Option<DMatrix<f64>> {
    let mut entries = Vec::new();
    jacobian.is_sparse().then(|| jacobian.for_each(|row, column, value| entries.push((row, column, value))))?;
    if !system.is_second_order() {
        return Some(DMatrix::from_diagonal(&Vec::from(ends_of_a_real_spectrum(jacobian.size(), entries)?).into()));
    }
    let count = jacobian.size() / 2;
    entries.retain(|&(row, ..)| row >= count);
    let (stiffness, friction): (Vec<_>, Vec<_>) = entries.into_iter().partition(|&(_, column, _)| column < count);
    let rate = friction.iter().find(|(row, column, _)| row == column)?.2;
    friction.iter().all(|&(row, column, value)| value == if row == column { rate } else { 0.0 }).then_some(())?;
    let [low, high] =
        ends_of_a_real_spectrum(count, stiffness.into_iter().map(|(row, column, value)| (row - count, column, value)))?;
    Some(DMatrix::from_row_slice(
        4,
        4,
        [[0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0], [low, 0.0, rate, 0.0], [0.0, high, 0.0, rate]].as_flattened(),
    ))
}
