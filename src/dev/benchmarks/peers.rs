//! What springlab is timed against: loops as anyone would first write them, and other crates.

use faer::sparse::linalg::solvers::{Llt, SymbolicLlt};
use faer::sparse::{SparseColMat, Triplet};
use ode_solvers::{DVector, Rk4, System, Vector2};

use crate::base::error::{Error, Result};
use crate::system::{Model, Vector};

/// RK4 on `x'' = −w2·x − k·x'` from rest at 1. Gives the last position.
pub(super) fn plain_oscillator(w2: f64, k: f64, dt: f64, steps: u64) -> f64 {
    let a = |x: f64, v: f64| -w2 * x - k * v;
    let mut x = 1.0;
    let mut v = 0.0;
    for _ in 0..steps {
        let a1 = a(x, v);
        let v2 = v + a1 * (dt / 2.0);
        let a2 = a(x + v * (dt / 2.0), v2);
        let v3 = v + a2 * (dt / 2.0);
        let a3 = a(x + v2 * (dt / 2.0), v3);
        let v4 = v + a3 * dt;
        let a4 = a(x + v3 * dt, v4);
        x += (v + 2.0 * v2 + 2.0 * v3 + v4) * (dt / 6.0);
        v += (a1 + 2.0 * a2 + 2.0 * a3 + a4) * (dt / 6.0);
    }
    x
}

struct PeerOscillator(f64, f64);

impl System<f64, Vector2<f64>> for PeerOscillator {
    fn system(&self, _: f64, y: &Vector2<f64>, rate: &mut Vector2<f64>) {
        rate[0] = y[1];
        rate[1] = -self.0 * y[0] - self.1 * y[1];
    }
}

pub(super) fn crate_oscillator(w2: f64, k: f64, dt: f64, steps: u64) -> bool {
    Rk4::new(PeerOscillator(w2, k), 0.0, Vector2::new(1.0, 0.0), dt * steps as f64, dt).integrate().is_ok()
}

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

    /// Gives the last positions.
    pub(super) fn rk4(&self, dt: f64, steps: u64) -> Vec<Vector> {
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

    pub(super) fn crate_rk4(&self, dt: f64, steps: u64) -> bool {
        let start = self.start.iter().flat_map(Vector::to_array).chain(std::iter::repeat_n(0.0, 3 * self.start.len()));
        let system = CrateCloth(self, vec![Vector::ZERO; self.start.len()].into());
        Rk4::new(system, 0.0, DVector::from_vec(start.collect()), dt * steps as f64, dt).integrate().is_ok()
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

struct CrateCloth<'a>(&'a PlainCloth, std::cell::RefCell<Vec<Vector>>);

impl System<f64, DVector<f64>> for CrateCloth<'_> {
    fn system(&self, _: f64, y: &DVector<f64>, rate: &mut DVector<f64>) {
        let (x, v) = y.as_slice().split_at(y.len() / 2);
        let mut a = self.1.borrow_mut();
        self.0.accelerate(|i| Vector::from_slice(&x[3 * i..]), |i| Vector::from_slice(&v[3 * i..]), &mut a);
        let (speeds, accelerations) = rate.as_mut_slice().split_at_mut(v.len());
        speeds.copy_from_slice(v);
        for (out, a) in accelerations.chunks_exact_mut(3).zip(a.iter()) {
            a.write_to_slice(out);
        }
    }
}
