//! `z(t) = exp(rate·t)·z(0)`, which solves `z′ = rate·z`, at any time of a known span.
//!
//! Taylor's series converges quickly across one *tick*, a time in which `z` changes by a quarter at most. Squaring the
//! exponential of one tick gives that of 2, 4, 8, … ticks. Any time is a sum of those and a part of a tick.

use std::cell::Cell;

use nalgebra::linalg::balancing;
use nalgebra::{DMatrix, DVector};

use super::vectorised_if_long;

/// The norm of `rate·tick`.
const TICK_NORM: f64 = 0.25;
/// The first term that is left out is at most 0.25¹³/13! = 2×10⁻¹⁸, which is below round-off.
const TERMS: u8 = 12;
/// Balancing squares the entries, and larger ones could overflow.
const LARGEST_ENTRY: f64 = 1e100;
/// What a set-up counts for besides its multiplications, so that very many small ones are refused too.
const OVERHEAD: usize = 10_000;

thread_local! {
    /// Spares an allocation at each time.
    static SCRATCH: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
}

#[derive(Debug)]
pub(crate) struct Exponential {
    /// What each number of `z` is divided by, so that the matrix has rows and columns of like size.
    scales: DVector<f64>,
    tick: f64,
    /// Column `n` is `(rate·tick)ⁿ·z(0)/n!`.
    series: DMatrix<f64>,
    /// Entry `n` is `exp(rate·tick·2ⁿ)`.
    doublings: Vec<DMatrix<f64>>,
}

/// The square of a matrix that comes with its diagonal less 1. Beside a fast motion, a slow one changes so little in a
/// tick that an entry near 1 would keep few digits of that change, and each squaring would double the loss.
fn squared((matrix, excess): &(DMatrix<f64>, DVector<f64>)) -> (DMatrix<f64>, DVector<f64>) {
    let (mut square, size) = (matrix * matrix, excess.len());
    let excess = DVector::from_fn(size, |i, _| {
        if excess[i].abs() >= 0.5 {
            return square[(i, i)] - 1.0;
        }
        let (row, column) = (matrix.as_slice()[i..].iter().step_by(size), &matrix.as_slice()[i * size..][..size]);
        let others: f64 = row.zip(column).enumerate().filter(|(k, _)| *k != i).map(|(_, (a, b))| a * b).sum();
        let next = excess[i] * (2.0 + excess[i]) + others;
        square[(i, i)] = 1.0 + next;
        next
    });
    (square, excess)
}

/// Writes a square matrix, given column by column, times `z`. Each sum is in the order of the columns.
#[inline(always)]
fn multiply(matrix: &[f64], z: &[f64], out: &mut [f64]) {
    let size = z.len();
    out.fill(0.0);
    // Four columns at a time, so that a sum is read and written a quarter as often.
    let (fours, rest) = z.as_chunks::<4>();
    let (first_columns, last_columns) = matrix.split_at(4 * fours.len() * size);
    for (index, weights) in fours.iter().enumerate() {
        let column = |place: usize| &first_columns[(4 * index + place) * size..][..size];
        for (sum, (((a, b), c), d)) in out.iter_mut().zip(column(0).iter().zip(column(1)).zip(column(2)).zip(column(3)))
        {
            *sum = *sum + a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3];
        }
    }
    for (index, weight) in rest.iter().enumerate() {
        out.iter_mut().zip(&last_columns[index * size..]).for_each(|(sum, entry)| *sum += entry * weight);
    }
}

impl Exponential {
    /// For times up to `length`, with ticks that are the part `shortening` of the usual ones. `None` if it needs more
    /// multiplications than the `work` that is left.
    pub(crate) fn new(
        mut rate: DMatrix<f64>,
        start: DVector<f64>,
        length: f64,
        shortening: f64,
        work: &mut usize,
    ) -> Option<Self> {
        let size = start.len();
        rate.iter().chain(&start).all(|entry| entry.abs() < LARGEST_ENTRY).then_some(())?;
        let scales = balancing::balance_parlett_reinsch(&mut rate);
        let norm = rate.row_iter().map(|row| row.abs().sum()).fold(0.0, f64::max);
        let tick = shortening * (TICK_NORM / norm).min(1.0 + length);
        let count = Some((length / tick + 1.0).log2().floor() as usize + 1)
            .filter(|&count| count < f64::MANTISSA_DIGITS as usize)?;
        *work = work.checked_sub((usize::from(TERMS) + count) * size.pow(3) + OVERHEAD)?;
        rate *= tick;
        let mut terms = vec![start.component_div(&scales)];
        for n in 1..=TERMS {
            terms.push(&rate * &terms[terms.len() - 1] / f64::from(n));
        }
        let identity = DMatrix::identity(size, size);
        let change = &rate * (2..=TERMS).rev().fold(identity.clone(), |sum, n| &identity + &rate * sum / f64::from(n));
        let first = (identity + &change, change.diagonal());
        let mut doublings = vec![first];
        while let Some(last) = doublings.last().filter(|_| doublings.len() < count) {
            doublings.push(squared(last));
        }
        let doublings = doublings.into_iter().map(|(matrix, _)| matrix).collect();
        Some(Self { scales, tick, series: DMatrix::from_columns(&terms), doublings })
    }

    /// How many times it was squared. Each doubles the round-off.
    pub(crate) fn doublings(&self) -> usize {
        self.doublings.len()
    }

    /// Writes as many of the first numbers of `z(t)` as `state` holds.
    pub(crate) fn write(&self, t: f64, state: &mut [f64]) {
        let size = self.scales.len();
        let ticks = (t / self.tick) as u64;
        let rest = (t - ticks as f64 * self.tick) / self.tick;
        let mut scratch = SCRATCH.take();
        scratch.clear();
        scratch.resize(2 * size, 0.0);
        let (mut z, mut next) = scratch.split_at_mut(size);
        for term in self.series.as_slice().chunks_exact(size).rev() {
            z.iter_mut().zip(term).for_each(|(sum, entry)| *sum = *sum * rest + entry);
        }
        for (_, jump) in self.doublings.iter().enumerate().filter(|(bit, _)| ticks >> bit & 1 == 1) {
            vectorised_if_long(
                size,
                #[inline(always)]
                || multiply(jump.as_slice(), z, next),
            );
            std::mem::swap(&mut z, &mut next);
        }
        for ((value, z), scale) in state.iter_mut().zip(&*z).zip(&self.scales) {
            *value = z * scale;
        }
        SCRATCH.set(scratch);
    }
}
