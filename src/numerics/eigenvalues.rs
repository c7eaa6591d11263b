//! The eigenvalues of a real matrix.

use glam::DMat2;
use nalgebra::linalg::{Schur, balancing};
use nalgebra::{Complex, DMatrix};

type Eigenvalue = Complex<f64>;

/// The discriminant is not taken as `trace² − 4·det`, which cancels to nothing for a small step.
#[inline]
pub(crate) fn eigenvalue_pair(matrix: &DMat2) -> [Eigenvalue; 2] {
    let [a, c, b, d] = matrix.to_cols_array();
    let mean = (a + d) / 2.0;
    let discriminant = (a - d) * (a - d) / 4.0 + b * c;
    let root = discriminant.abs().sqrt();
    if discriminant < 0.0 {
        [Complex::new(mean, root), Complex::new(mean, -root)]
    } else {
        [Complex::new(mean + root, 0.0), Complex::new(mean - root, 0.0)]
    }
}

/// NaN if they cannot be found.
pub(crate) fn eigenvalues(mut matrix: DMatrix<f64>) -> Vec<Eigenvalue> {
    /// Entries above this overflow when the solver squares them.
    const LARGEST: f64 = 1e100;
    const ITERATIONS: usize = 400;
    let failed = vec![Complex::new(f64::NAN, 0.0)];
    if !matrix.iter().all(|entry| entry.abs() < LARGEST) {
        return failed;
    }
    // A value that feeds no other, or is fed by none, has its own exact eigenvalue. Taking it out
    // spares the solver the repeated roots on which it loses half its digits.
    let mut found = Vec::new();
    let isolated = |matrix: &DMatrix<f64>, i: usize| {
        let others = || (0..matrix.nrows()).filter(move |&j| j != i);
        others().all(|j| matrix[(j, i)] == 0.0) || others().all(|j| matrix[(i, j)] == 0.0)
    };
    while matrix.nrows() > 2
        && let Some(i) = (0..matrix.nrows()).find(|&i| isolated(&matrix, i))
    {
        found.push(Complex::new(matrix[(i, i)], 0.0));
        matrix = matrix.remove_row(i).remove_column(i);
    }
    if matrix.nrows() == 1 {
        return vec![Complex::new(matrix[(0, 0)], 0.0)];
    } else if matrix.nrows() == 2 {
        found.extend(eigenvalue_pair(&DMat2::from_cols_slice(matrix.as_slice())));
        return found;
    }
    balancing::balance_parlett_reinsch(&mut matrix);
    // The QR iteration can cycle on a symmetric spectrum. A shear keeps the eigenvalues and breaks the cycle.
    for _ in 0..4 {
        if let Some(schur) = Schur::try_new(matrix.clone(), f64::EPSILON, ITERATIONS.max(30 * matrix.nrows())) {
            found.extend(schur.complex_eigenvalues().iter());
            return found;
        }
        let size = matrix.nrows();
        let shear = |by: f64| {
            DMatrix::from_fn(size, size, |i, j| {
                if i == j {
                    1.0
                } else if j == 0 {
                    by
                } else {
                    0.0
                }
            })
        };
        matrix = (shear(0.37) * matrix * shear(-0.37)).transpose();
    }
    failed
}
