//! What cloth is timed against: a loop as anyone would first write it, and a sparse factorisation.

use faer::sparse::linalg::solvers::{Llt, SymbolicLlt};
use faer::sparse::{SparseColMat, Triplet};

use crate::base::error::{Error, Result};
use crate::numerics::vectorised;
use crate::system::{Model, Vector};

/// An array of vectors and a list of springs, with only what the forces need.
pub(super) struct PlainCloth {
    springs: Vec<(u32, u32, f64, f64)>,
    inverse_mass: Vec<f64>,
    start: Vec<Vector>,
    gravity: Vector,
    damping: f64,
}

impl PlainCloth {
    pub(super) fn of(model: &Model) -> Self {
        Self {
            springs: model
                .springs
                .iter()
                .map(|spring| (spring.ends[0] as u32, spring.ends[1] as u32, spring.stiffness, spring.rest_length))
                .collect(),
            inverse_mass: model
                .particles
                .iter()
                .map(|particle| if particle.pinned { 0.0 } else { 1.0 / particle.mass })
                .collect(),
            start: model.particles.iter().map(|particle| particle.position).collect(),
            gravity: model.gravity(),
            damping: model.damping(),
        }
    }

    #[inline(always)]
    fn accelerate(&self, x: impl Fn(usize) -> Vector, v: impl Fn(usize) -> Vector, a: &mut [Vector]) {
        a.fill(Vector::ZERO);
        for &(i, j, stiffness, rest) in &self.springs {
            let span = x(j as usize) - x(i as usize);
            let length = span.length();
            let pull = span * (stiffness * (length - rest) / length);
            a[i as usize] += pull;
            a[j as usize] -= pull;
        }
        for (i, (a, &w)) in a.iter_mut().zip(&self.inverse_mass).enumerate() {
            *a = if w == 0.0 { Vector::ZERO } else { self.gravity + *a * w - v(i) * self.damping };
        }
    }

    /// Gives the last positions. It is compiled for the same vector instructions as springlab's loops.
    pub(super) fn rk4(&self, dt: f64, steps: u64) -> Vec<Vector> {
        vectorised(
            #[inline(always)]
            || self.take_steps(dt, steps),
        )
    }

    #[inline(always)]
    fn take_steps(&self, dt: f64, steps: u64) -> Vec<Vector> {
        let zeros = vec![Vector::ZERO; self.start.len()];
        let mut x = self.start.clone();
        let [mut v, mut a, mut sum_x, mut sum_v, mut stage_x, mut stage_v] = std::array::from_fn(|_| zeros.clone());
        for _ in 0..steps {
            for (to, from) in [(&mut stage_x, &x), (&mut sum_x, &x), (&mut stage_v, &v), (&mut sum_v, &v)] {
                to.copy_from_slice(from);
            }
            for (weight, reach) in [(dt / 6.0, dt / 2.0), (dt / 3.0, dt / 2.0), (dt / 3.0, dt), (dt / 6.0, 0.0)] {
                self.accelerate(|i| stage_x[i], |i| stage_v[i], &mut a);
                for i in 0..x.len() {
                    sum_x[i] += stage_v[i] * weight;
                    sum_v[i] += a[i] * weight;
                    stage_x[i] = x[i] + stage_v[i] * reach;
                    stage_v[i] = v[i] + a[i] * reach;
                }
            }
            std::mem::swap(&mut x, &mut sum_x);
            std::mem::swap(&mut v, &mut sum_v);
        }
        x
    }

    /// The time of one sparse Cholesky factorisation of an implicit step's matrix, in milliseconds,
    /// with the ordering found beforehand. Newton's method needs one for each iteration.
    pub(super) fn factorisation(&self, dt: f64) -> Result<f64> {
        let failed = |_| Error::system("the factorisation failed");
        let size = 3 * self.start.len();
        let mut entries: Vec<Triplet<usize, usize, f64>> =
            (0..size).map(|i| Triplet::new(i, i, 1.0 / self.inverse_mass[i / 3].max(1e-9))).collect();
        for &(i, j, stiffness, _) in &self.springs {
            let i = i as usize;
            let j = j as usize;
            let direction = (self.start[j] - self.start[i]).normalize();
            for (row, column) in (0..9).map(|index| (index / 3, index % 3)) {
                let entry =
                    dt * dt * stiffness * (direction[row] * direction[column] + if row == column { 0.01 } else { 0.0 });
                let blocks = [(i, i, entry), (j, j, entry), (i, j, -entry), (j, i, -entry)];
                entries.extend(blocks.map(|(a, b, entry)| Triplet::new(3 * a + row, 3 * b + column, entry)));
            }
        }
        let matrix = SparseColMat::try_new_from_triplets(size, size, &entries).map_err(drop).map_err(failed)?;
        let pattern = SymbolicLlt::try_new(matrix.symbolic(), faer::Side::Lower).map_err(drop).map_err(failed)?;
        super::median(3, || {
            Llt::try_new_with_symbolic(pattern.clone(), matrix.as_ref(), faer::Side::Lower)
                .map_err(drop)
                .map_err(failed)
        })
    }
}
