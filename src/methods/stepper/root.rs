//! The solve inside an implicit step of typed equations: Newton's method on `Y = y + F(Y, t)·h`.

use crate::formula::Real;
use crate::numerics::{Dense, largest};
use crate::system::{Equations, VectorField as _};

const ITERATIONS: usize = 100;
const HALVINGS: usize = 12;
/// Shared among the numbers of the state, since each step of a large system costs more.
const FOLLOWED_STEPS: usize = 2000;

/// Arrays that solves reuse. The slope is worked out in the precision `R`.
#[derive(Debug, Default)]
pub(super) struct RootFinder<R> {
    registers: Vec<R>,
    start: Vec<f64>,
    guess: Vec<f64>,
    /// `y + F·h − Y` at the guess.
    residual: Vec<f64>,
    correction: Vec<f64>,
    jacobian: Vec<f64>,
    matrix: Dense,
    /// What each number's `h` is multiplied by: 1, unless the positions have an `h` of their own.
    shares: Vec<f64>,
    evaluations: u64,
}

impl<R: Real> RootFinder<R> {
    pub(super) fn solution(&self) -> &[f64] {
        &self.guess
    }

    /// Gives the number of evaluations, or `None` if it found no solution.
    ///
    /// It first takes only corrections that shrink the residual, which finds the solution that is near. When a stiff
    /// solution is about to jump there is none that is near, and it follows the solutions of shorter steps to the far one. Last it takes
    /// whole corrections, which cross a corner such as a contact makes.
    pub(super) fn solve(
        &mut self,
        equations: &Equations,
        start: impl Iterator<Item = f64>,
        t: f64,
        [reach, h]: [f64; 2],
    ) -> Option<u64> {
        let size = equations.order();
        self.shares.clear();
        self.shares.resize(equations.unknowns.len(), if reach == h { 1.0 } else { reach / h });
        self.shares.resize(size, 1.0);
        if self.registers.is_empty() {
            self.registers = equations.slope_routine().registers();
        }
        self.start.clear();
        self.start.extend(start);
        self.residual.resize(size, 0.0);
        self.jacobian.resize(size * size, 0.0);
        self.evaluations = 0;
        let is_solved = self.restart().iterate(equations, t, h, true)
            || self.restart().follow(equations, t, h)
            || self.restart().iterate(equations, t, h, false);
        is_solved.then_some(self.evaluations)
    }

    fn restart(&mut self) -> &mut Self {
        self.guess.clone_from(&self.start);
        self
    }

    /// The square of the residual's length. NaN where the slope has no value.
    fn measure(&mut self, equations: &Equations, t: f64, h: f64) -> f64 {
        self.evaluations += 1;
        equations.slope_routine().call_with(&mut self.registers, t, self.guess.iter().copied(), &mut self.residual);
        let mut miss = 0.0;
        for (((residual, start), guess), share) in
            self.residual.iter_mut().zip(&self.start).zip(&self.guess).zip(&self.shares)
        {
            *residual = (start - guess) + *residual * (h * share);
            // The round-off of a large unknown must not hide the progress of a small one.
            miss += if residual.abs() <= 8.0 * R::EPSILON * guess.abs() { 0.0 } else { *residual * *residual };
        }
        miss
    }

    fn move_by(&mut self, part: f64) {
        for (guess, correction) in self.guess.iter_mut().zip(&self.correction) {
            *guess += part * correction;
        }
    }

    /// Factors Newton's matrix at the guess.
    fn factor(&mut self, equations: &Equations, t: f64, h: f64) {
        let size = self.start.len();
        equations.jacobian(t, &self.guess, &self.residual, &mut self.jacobian);
        self.matrix.factor(size, |row, column| {
            f64::from(row == column) - h * self.shares[row] * self.jacobian[column * size + row]
        });
    }

    /// Finds the correction, and gives its size beside the guess. NaN if there is none.
    fn use_matrix(&mut self, tolerance: f64) -> f64 {
        self.correction.clone_from(&self.residual);
        self.matrix.solve(&mut self.correction);
        let floor = 1000.0 * tolerance * largest(&self.guess) + f64::MIN_POSITIVE / R::EPSILON;
        let sizes = self
            .correction
            .iter()
            .zip(&self.guess)
            .map(|(correction, guess)| correction.abs() / (guess.abs() + correction.abs() + floor));
        largest(sizes)
    }

    /// Pseudo-arclength continuation: follows the solutions for a step of `part·h` from `part = 0` to 1, round any
    /// turns of their curve. Distances along it are relative to how far each number has moved.
    fn follow(&mut self, equations: &Equations, t: f64, h: f64) -> bool {
        let size = self.start.len();
        let floor = R::EPSILON.cbrt() * largest(&self.start) + f64::MIN_POSITIVE.sqrt();
        // The solution, and then `part`.
        let mut point = [&self.start[..], &[0.0]].concat();
        let mut tangent = [vec![0.0; size], vec![1.0]].concat();
        let mut stride = 0.1;
        for _ in 0..FOLLOWED_STEPS / size.max(1) {
            let mut scales: Vec<f64> =
                point.iter().zip(&self.start).map(|(now, start)| (now - start).abs() + floor).collect();
            scales.push(point[size].abs() + 1e-6);
            let length = |change: &[f64]| {
                change.iter().zip(&scales).map(|(change, scale)| (change / scale).powi(2)).sum::<f64>().sqrt()
            };
            let along: Vec<f64> = tangent.iter().zip(&scales).map(|(tangent, scale)| tangent / scale / scale).collect();
            self.factor_bordered(equations, (t, h), &point, &along);
            tangent = [vec![0.0; size], vec![1.0]].concat();
            self.matrix.solve(&mut tangent);
            let orientation = self.matrix.is_reversing();
            let unit = length(&tangent);
            tangent.iter_mut().for_each(|part| *part /= unit);
            let mut next: Vec<f64> =
                point.iter().zip(&tangent).map(|(point, tangent)| point + stride * tangent).collect();
            // A corrector that has far to go may be heading for another part of the curve.
            let is_on_the_curve = [0.3, 0.03, 0.003].into_iter().all(|allowed| {
                let mut change = self.factor_bordered(equations, (t, h), &next, &along);
                self.matrix.solve(&mut change);
                next.iter_mut().zip(&change).for_each(|(next, change)| *next += change);
                length(&change) <= allowed * stride + 100.0 * R::EPSILON
            });
            // Two parts of the curve that pass close by each other run in opposite senses, or at an angle.
            let mut onwards = [vec![0.0; size], vec![1.0]].concat();
            self.matrix.solve(&mut onwards);
            let is_on_the_curve = is_on_the_curve
                && self.matrix.is_reversing() == orientation
                && length(&onwards) < 1.2 * unit
                && next[size] > 0.0;
            if !unit.is_finite() || stride < 1e-9 {
                return false;
            } else if !is_on_the_curve {
                stride /= 2.0;
            } else if next[size] >= 1.0 {
                self.guess.copy_from_slice(&next[..size]);
                return self.iterate(equations, t, h, true);
            } else {
                point = next;
                stride = (1.5 * stride).min(0.5);
            }
        }
        false
    }

    /// Factors Newton's matrix for the solution and `part` at `point`, with `along` as its last row. Gives the right
    /// side that leads back to the curve.
    fn factor_bordered(&mut self, equations: &Equations, (t, h): (f64, f64), point: &[f64], along: &[f64]) -> Vec<f64> {
        let size = self.start.len();
        let part = point[size];
        self.guess.copy_from_slice(&point[..size]);
        self.measure(equations, t, h);
        equations.jacobian(t, &self.guess, &self.residual, &mut self.jacobian);
        let moved = |row: usize| self.guess[row] - self.start[row];
        let rise = |row: usize| self.residual[row] + moved(row);
        self.matrix.factor(size + 1, |row, column| match (row == size, column == size) {
            (true, _) => along[column],
            (_, true) => -rise(row),
            _ => f64::from(row == column) - part * h * self.shares[row] * self.jacobian[column * size + row],
        });
        (0..size).map(|row| part * rise(row) - moved(row)).chain([0.0]).collect()
    }

    /// Newton's method from the present guess.
    ///
    /// While the corrections shrink a hundredfold the matrix is good enough to be used again.
    fn iterate(&mut self, equations: &Equations, t: f64, h: f64, is_careful: bool) -> bool {
        // A fresh matrix doubles the digits, so a correction this small leaves an error of round-off.
        let tolerance = 0.1 * R::EPSILON.sqrt();
        let mut miss = self.measure(equations, t, h);
        let mut last_size: Option<f64> = None;
        for _ in 0..ITERATIONS {
            if miss == 0.0 && self.residual.iter().all(|&residual| residual == 0.0) {
                return true;
            }
            let shrinking = last_size.map(|last| self.use_matrix(tolerance) / last).filter(|&factor| factor < 0.01);
            if shrinking.is_none() {
                self.factor(equations, t, h);
            }
            let size =
                shrinking.zip(last_size).map_or_else(|| self.use_matrix(tolerance), |(factor, last)| factor * last);
            if size.is_nan() {
                return false;
            }
            self.move_by(1.0);
            if shrinking.map_or(size <= tolerance, |factor| factor * size <= R::EPSILON) {
                return true;
            }
            last_size = Some(size);
            let before = std::mem::replace(&mut miss, self.measure(equations, t, h));
            let mut halvings = 0;
            while miss.is_nan() || (is_careful && miss > before && size > tolerance) {
                halvings += 1;
                if halvings > HALVINGS {
                    return false;
                }
                last_size = None;
                self.move_by(-(0.5_f64.powi(halvings as i32)));
                miss = self.measure(equations, t, h);
            }
        }
        false
    }
}
