//! Radau IIA collocation with seven stages, of order 13 (Hairer and Wanner, Solving Ordinary Differential Equations II,
//! IV.5): its numbers, and the polynomials that its steps leave behind.
//!
//! A step of length `h` finds the polynomial `u` of degree 7 that starts at the state and has the right slope at seven
//! points. Its derivative is a sum of Legendre polynomials, so `u(t + s·h) = y + Σ cₖ·Bₖ(s)`, where `Bₖ` is the integral
//! of `Pₖ` from 0. The `cₖ` of a smooth motion shrink quickly, so the last one measures the error.

use std::sync::LazyLock;

use nalgebra::SMatrix;

use crate::numerics::bisect;
use crate::reference::accuracy::TRUSTED;
use crate::reference::segment::Solution;
use crate::system::{AtStages, Snapshot, State};

pub(super) const STAGES: usize = 7;
/// The largest value of `B₆` between 0 and 1.
pub(super) const LAST_SIZE: f64 = 0.03;
/// In a path, of 8 bytes each.
const MOST_NUMBERS: usize = 8 << 20;

type Square = SMatrix<f64, STAGES, STAGES>;

pub(super) struct Tableau {
    /// Where in a step the stages are.
    pub nodes: [f64; STAGES],
    /// From the slopes at the stages to their changes from the start, for a step of 1.
    pub integrals: Square,
    /// From those changes to the coefficients `cₖ`.
    pub coefficients: Square,
}

/// The Legendre polynomials of degree 0 to 7 on the interval from 0 to 1, by Bonnet's recurrence.
#[inline(always)]
fn legendre(at: f64) -> [f64; STAGES + 1] {
    let x = 2.0 * at - 1.0;
    let mut values = [1.0; STAGES + 1];
    values[1] = x;
    for degree in 1..STAGES {
        let k = degree as f64;
        values[degree + 1] = (2.0 * k + 1.0) / (k + 1.0) * x * values[degree] - k / (k + 1.0) * values[degree - 1];
    }
    values
}

/// The `Bₖ`. On this interval the integral of `Pₖ` is `(Pₖ₊₁ − Pₖ₋₁)/(4k + 2)`.
#[inline(always)]
fn basis(at: f64) -> [f64; STAGES] {
    let values = legendre(at);
    std::array::from_fn(|k| if k == 0 { at } else { (values[k + 1] - values[k - 1]) * (1.0 / (4 * k + 2) as f64) })
}

pub(super) static TABLEAU: LazyLock<Tableau> = LazyLock::new(|| {
    // The nodes are the roots of P₇ − P₆. The last is 1, and a grid of hundredths parts the others.
    let is_positive = |at: f64| legendre(at)[STAGES] > legendre(at)[STAGES - 1];
    let cells = (0..99_u8).map(|cell| [cell, cell + 1].map(|end| f64::from(end) / 100.0));
    let mut roots = cells
        .filter(|&[low, high]| is_positive(low) != is_positive(high))
        .map(|cell| bisect(cell, |at| is_positive(at) == is_positive(cell[0])));
    let nodes: [f64; STAGES] = std::array::from_fn(|_| roots.next().unwrap_or(1.0));
    let inverse = |matrix: Square| matrix.try_inverse().unwrap_or_else(Square::zeros);
    let integrated = Square::from_fn(|stage, k| basis(nodes[stage])[k]);
    let integrals = integrated * inverse(Square::from_fn(|stage, k| legendre(nodes[stage])[k]));
    Tableau { nodes, integrals, coefficients: inverse(integrated) }
});

/// The polynomial of a motion that stays at `y`. A polynomial is kept as its starting time, its `h`, and then for each
/// number its start and seven coefficients.
pub(super) fn constant(t: f64, y: &[f64]) -> Vec<f64> {
    let numbers = y.iter().flat_map(|&value| [value].into_iter().chain([0.0; STAGES]));
    [t, 1.0].into_iter().chain(numbers).collect()
}

/// Writes the first numbers of `u`, at the time `elapsed` after its start.
pub(super) fn evaluate(polynomial: &[f64], elapsed: f64, y: &mut [f64]) {
    let weights = basis(elapsed / polynomial[1]);
    for (entry, numbers) in y.iter_mut().zip(polynomial[2..].as_chunks().0) {
        *entry = value(numbers, weights);
    }
}

/// The same at several times.
pub(super) fn evaluate_at_stages(polynomial: &[f64], elapsed: AtStages, y: &mut [AtStages]) {
    for (stage, elapsed) in elapsed.into_iter().enumerate() {
        let weights = basis(elapsed / polynomial[1]);
        for (entries, numbers) in y.iter_mut().zip(polynomial[2..].as_chunks().0) {
            entries[stage] = value(numbers, weights);
        }
    }
}

/// Writes the slope of `u`, at the time `elapsed` after its start.
pub(super) fn differentiate(polynomial: &[f64], elapsed: f64, slopes: &mut [f64]) {
    let weights = legendre(elapsed / polynomial[1]);
    for (slope, numbers) in slopes.iter_mut().zip(polynomial[2..].chunks_exact(STAGES + 1)) {
        *slope = numbers[1..].iter().zip(weights).map(|(coefficient, weight)| coefficient * weight).sum::<f64>()
            / polynomial[1];
    }
}

/// The range of each number of `u` between two times after its start. A curve leaves its chord by at most an eighth of
/// its second derivative times the length squared, and the slope of `Pₖ` is at most `k·(k + 1)`.
pub(super) fn ranges(polynomial: &[f64], elapsed: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
    let [from, to] = elapsed.map(|elapsed| elapsed / polynomial[1]);
    let weights = [from, to].map(basis);
    polynomial[2..].as_chunks::<{ STAGES + 1 }>().0.iter().map(move |numbers| {
        let bend: f64 = numbers[1..].iter().enumerate().map(|(k, c)| c.abs() * (k * (k + 1)) as f64).sum();
        let margin = bend * (to - from).powi(2) / 8.0;
        let [a, b] = weights.map(|weights| value(numbers, weights));
        [a.min(b) - margin, a.max(b) + margin]
    })
}

/// Of one number, from its start and coefficients.
#[inline(always)]
fn value(numbers: &[f64; STAGES + 1], weights: [f64; STAGES]) -> f64 {
    // From the smallest term on.
    numbers[0] + (1..=STAGES).fold(-0.0, |sum, k| sum + numbers[STAGES + 1 - k] * weights[STAGES - k])
}

/// The polynomials of the accepted steps, one after the other.
#[derive(Debug)]
pub(super) struct Path {
    /// When each stops holding.
    ends: Vec<f64>,
    polynomials: Vec<f64>,
}

impl Path {
    pub(super) fn starting_at(t: f64, y: &[f64]) -> Self {
        Self { ends: vec![t], polynomials: constant(t, y) }
    }

    pub(super) fn push(&mut self, polynomial: &[f64], end: f64) {
        self.ends.push(end);
        self.polynomials.extend(polynomial);
    }

    pub(super) fn end(&self) -> f64 {
        self.ends[self.ends.len() - 1]
    }

    pub(super) fn is_full(&self) -> bool {
        self.polynomials.len() > MOST_NUMBERS
    }

    pub(super) fn evaluate(&self, t: f64, y: &mut [f64]) {
        let length = self.polynomials.len() / self.ends.len();
        let index = self.ends.partition_point(|&end| end < t).min(self.ends.len() - 1);
        let polynomial = &self.polynomials[index * length..][..length];
        evaluate(polynomial, t - polynomial[0], y);
    }

    /// Whether one of its `count` numbers grows without bound towards its end. As the time that is left falls tenfold,
    /// again and again, such a number gains as much each time or more. A logarithm just does so.
    pub(super) fn ends_at_a_pole(&self, count: usize) -> bool {
        let length = self.end() - self.ends[0];
        let states = [1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8].map(|left| {
            let mut y = vec![0.0; count];
            self.evaluate(self.end() - left * length, &mut y);
            y
        });
        (0..count).any(|index| {
            let gains: Vec<f64> = states.windows(2).map(|pair| pair[1][index] - pair[0][index]).collect();
            gains[0].abs() > TRUSTED * states[0][index].abs() && gains.windows(2).all(|pair| pair[1] / pair[0] > 0.95)
        })
    }
}

impl Solution for Path {
    fn write(&self, start: &Snapshot, t: f64, state: &mut State) {
        start.dynamics.unflatten(state, &mut |y| self.evaluate(t, y));
    }
}
