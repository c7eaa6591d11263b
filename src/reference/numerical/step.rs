//! One step of the collocation method, and its error.
//!
//! The changes `Zᵢ` from the start to each stage obey `Zᵢ = h·Σⱼ aᵢⱼ·f(t + cⱼ·h, y + Zⱼ)`, where `a` is the tableau's
//! `integrals`. Plain iteration of that converges while `h·|λ|` is small, for each eigenvalue of the Jacobian `J`. Once it
//! fails the system counts as stiff, and each correction goes through Newton's matrix `I − h·a⊗J`.

use nalgebra::{DMatrixView, SVector};

use super::radau::{self, LAST_SIZE, STAGES, TABLEAU};
use crate::numerics::{Dense, largest, uneven_weight, worse};
use crate::system::Ode;

const ITERATIONS: usize = 30;
/// The stages are found to round-off at any tolerance. The end of a step is of order 13, so whatever more the iteration
/// left would be most of its error, and would part the two solves of a chaotic motion too soon.
const SETTLED: f64 = 1e-16;
/// Corrections that shrink by less than this in an iteration have stopped converging.
const SLOWEST_RATE: f64 = 0.7;
/// Newton's matrix has seven rows for each number of the state, and a larger one would hold up a frame.
const MOST_FOR_NEWTON: usize = 32;
/// Below this `h·|λ|`, plain iteration converges again.
const LEAST_STIFFNESS: f64 = 0.5;
/// A number that passes through 0 is still measured against this part of its peak.
const PART_OF_PEAK: f64 = 1e-4;

#[derive(Debug)]
pub(super) struct Step {
    /// Where it starts.
    pub t: f64,
    pub y: Vec<f64>,
    /// The largest size of each number so far.
    pub peaks: Vec<f64>,
    /// That of the step that was taken last.
    pub polynomial: Vec<f64>,
    /// Roughly the operations of all steps so far.
    pub work: u64,
    tolerance: f64,
    is_stiff: bool,
    /// A bound on `h·|λ|` while the system counts as stiff, and otherwise 0.
    stiffness: f64,
    started_at_zero: Vec<bool>,
    /// For each number, the size below which round-off hides its error.
    round_off_floors: Vec<f64>,
    /// By stage, then by number: the changes from the start, the slopes there, and what an iteration adds.
    changes: Vec<f64>,
    slopes: Vec<f64>,
    corrections: Vec<f64>,
    starting_slope: Vec<f64>,
    /// A state to work in.
    point: Vec<f64>,
    jacobian: Vec<f64>,
    matrix: Dense,
}

impl Step {
    pub(super) fn new(t: f64, y: Vec<f64>, tolerance: f64) -> Self {
        let size = y.len();
        Self {
            t,
            peaks: y.iter().map(|value| value.abs()).collect(),
            polynomial: radau::constant(t, &y),
            work: 0,
            tolerance,
            is_stiff: false,
            stiffness: 0.0,
            started_at_zero: y.iter().map(|&value| value == 0.0).collect(),
            round_off_floors: vec![0.0; size],
            changes: vec![0.0; STAGES * size],
            slopes: vec![0.0; STAGES * size],
            corrections: vec![0.0; STAGES * size],
            starting_slope: vec![0.0; size],
            point: vec![0.0; size],
            jacobian: Vec::new(),
            matrix: Dense::default(),
            y,
        }
    }

    /// The next step starts from `y` at time `t`.
    pub(super) fn move_to(&mut self, t: f64, y: &[f64]) {
        self.t = t;
        self.y.copy_from_slice(y);
        self.peaks.iter_mut().zip(y).for_each(|(peak, value)| *peak = peak.max(value.abs()));
        self.is_stiff &= self.stiffness > LEAST_STIFFNESS;
    }

    /// The next step starts where the last one ended, at time `t`. That is its last stage. `None` if it is not finite.
    pub(super) fn move_to_its_end(&mut self, t: f64) -> Option<()> {
        let mut end = std::mem::take(&mut self.point);
        end.clear();
        end.extend(
            self.y.iter().zip(&self.changes[(STAGES - 1) * self.y.len()..]).map(|(value, change)| value + change),
        );
        let outcome = end.iter().all(|value| value.is_finite()).then(|| self.move_to(t, &end));
        self.point = end;
        outcome
    }

    /// The larger size of one number's slope at the two ends of the last step.
    pub(super) fn steepest(&self, index: usize) -> f64 {
        self.starting_slope[index].abs().max(self.slopes[(STAGES - 1) * self.y.len() + index].abs())
    }

    /// False if it is not finite.
    pub(super) fn find_starting_slope(&mut self, ode: &dyn Ode) -> bool {
        ode.slope(self.t, &self.y, &mut self.starting_slope);
        self.starting_slope.iter().all(|slope| slope.is_finite())
    }

    /// Takes a step of `h`, and gives its error as a multiple of the tolerance. `None` if the stages were not found.
    ///
    /// A jump in the slope may leave them with no solution at any length. So a step that `is_shortest` then follows
    /// a straight line, which gets over the jump. `last` is the polynomial of the step before, if the motion goes on smoothly.
    pub(super) fn take(&mut self, ode: &dyn Ode, h: f64, is_shortest: bool, last: Option<&[f64]>) -> Option<f64> {
        self.stiffness = if self.is_stiff { self.factor(ode, h) } else { 0.0 };
        self.find_round_off_floors(ode, h);
        match last {
            // A stiff slope says little of where the step leads, so the first guess is then to stay put.
            _ if self.is_stiff => self.changes.fill(0.0),
            Some(polynomial) => self.continue_from(polynomial, h),
            None => self.straight_line(h),
        }
        if !self.find_stages(ode, h) {
            if !is_shortest {
                self.is_stiff = self.y.len() <= MOST_FOR_NEWTON;
                return None;
            }
            self.straight_line(h);
        }
        Some(self.fit(h) / self.tolerance)
    }

    /// What errors in one number are measured against.
    fn scale(&self, index: usize) -> f64 {
        let end = self.y[index] + self.changes[(STAGES - 1) * self.y.len() + index];
        self.y[index].abs().max(end.abs()) + PART_OF_PEAK * self.peaks[index] + self.round_off_floors[index]
    }

    /// Each number has a scale of its own, since no unit is assumed. Round-off moves the state by `ε·y`, which moves a
    /// number by `h·J·ε·y` in a step, less what stiffness damps out. A hundredth of `h·J·y`, times the tolerance, is
    /// safely above that.
    fn find_round_off_floors(&mut self, ode: &dyn Ode, h: f64) {
        for (place, (direction, value)) in self.point.iter_mut().zip(&self.y).enumerate() {
            *direction = value * uneven_weight(place);
        }
        ode.jacobian_times(self.t, &self.y, &self.point, &mut self.round_off_floors);
        // The size of the state. It is kept below 1, since one huge number says nothing of the others.
        let ordinary = largest(&self.peaks).clamp(1e-100, 1.0);
        for ((floor, peak), started_at_zero) in
            self.round_off_floors.iter_mut().zip(&self.peaks).zip(&self.started_at_zero)
        {
            let moved = if floor.is_finite() { 0.01 * h * floor.abs() / (1.0 + self.stiffness) } else { 0.0 };
            // A number that has stayed within a few hundred round-offs of 0 may be nothing else, and borrows a peak.
            let is_only_round_off = *started_at_zero && *peak <= 1e-13 * ordinary;
            // Any other needs only to be kept clear of underflow.
            *floor = moved + if is_only_round_off { PART_OF_PEAK * ordinary } else { 1e-290 };
        }
    }

    /// Guesses the changes from the polynomial of the step before, which spares about half of the iterations.
    fn continue_from(&mut self, polynomial: &[f64], h: f64) {
        for (changes, node) in self.changes.chunks_exact_mut(self.y.len()).zip(TABLEAU.nodes) {
            radau::evaluate(polynomial, self.t - polynomial[0] + node * h, changes);
            changes.iter_mut().zip(&self.y).for_each(|(change, value)| *change -= value);
        }
    }

    fn straight_line(&mut self, h: f64) {
        for (changes, node) in self.changes.chunks_exact_mut(self.y.len()).zip(TABLEAU.nodes) {
            for (change, slope) in changes.iter_mut().zip(&self.starting_slope) {
                *change = node * h * slope;
            }
        }
    }

    /// Factors Newton's matrix, and gives a bound on `h·|λ|`.
    fn factor(&mut self, ode: &dyn Ode, h: f64) -> f64 {
        let size = self.y.len();
        let rows = STAGES * size;
        self.jacobian.resize(size * size, 0.0);
        ode.jacobian(self.t, &self.y, &self.starting_slope, &mut self.jacobian);
        let integrals = &TABLEAU.integrals;
        self.matrix.factor(rows, |row, column| {
            f64::from(row == column)
                - h * integrals[(row / size, column / size)] * self.jacobian[column % size * size + row % size]
        });
        // Elimination, filling the matrix, and a derivative for each column.
        self.work += (rows.pow(3) / 6 + 8 * rows.pow(2) + 2 * size * ode.cost()) as u64;
        // A spring has ‖J‖ = ω², but its rate is ω, which is the root of ‖J²‖. That is still no less than any |λ|.
        let jacobian = DMatrixView::from_slice(&self.jacobian, size, size);
        h * largest((jacobian * jacobian).column_iter().map(|column| column.lp_norm(1))).sqrt()
    }

    /// Iterates until the changes have settled. False if they do not.
    fn find_stages(&mut self, ode: &dyn Ode, h: f64) -> bool {
        let mut last = f64::INFINITY;
        for iteration in 0..ITERATIONS {
            let moved = self.iterate(ode, h);
            // What is left is about this much times the rate at which the corrections shrink.
            if moved * (moved / last).min(1.0) <= SETTLED && iteration > 0 {
                return true;
            } else if moved.is_nan() || (iteration > 2 && moved > SLOWEST_RATE * last) {
                // Round-off may stop them from shrinking, which does no harm far below the tolerance.
                return moved < 0.01 * self.tolerance;
            }
            last = moved;
        }
        false
    }

    /// Corrects the changes once, and gives the largest correction beside its number's scale.
    fn iterate(&mut self, ode: &dyn Ode, h: f64) -> f64 {
        let size = self.y.len();
        let tableau = &*TABLEAU;
        for ((changes, slopes), node) in
            self.changes.chunks_exact(size).zip(self.slopes.chunks_exact_mut(size)).zip(tableau.nodes)
        {
            for ((point, value), change) in self.point.iter_mut().zip(&self.y).zip(changes) {
                *point = value + change;
            }
            ode.slope(self.t + node * h, &self.point, slopes);
        }
        for index in 0..size {
            let slopes = SVector::<f64, STAGES>::from_fn(|stage, _| h * self.slopes[stage * size + index]);
            for (stage, change) in (tableau.integrals * slopes).iter().enumerate() {
                self.corrections[stage * size + index] = change - self.changes[stage * size + index];
            }
        }
        if self.is_stiff {
            self.matrix.solve(&mut self.corrections);
        }
        self.changes.iter_mut().zip(&self.corrections).for_each(|(change, correction)| *change += correction);
        // For each stage: its slope, the loops above, and its rows of the solve.
        self.work +=
            (STAGES * (2 * ode.cost() + 30 + 20 * size + usize::from(self.is_stiff) * STAGES * size * size)) as u64;
        largest((0..size).map(|index| largest(self.corrections[index..].iter().step_by(size)) / self.scale(index)))
    }

    /// Writes the step's polynomial, and gives its relative error. `u` is not made to have the right slope at the
    /// start, so a miss there shows a jump that came before the first stage.
    fn fit(&mut self, h: f64) -> f64 {
        let size = self.y.len();
        self.polynomial[..2].copy_from_slice(&[self.t, h]);
        let mut error = 0.0;
        for index in 0..size {
            let coefficients =
                TABLEAU.coefficients * SVector::<f64, STAGES>::from_fn(|stage, _| self.changes[stage * size + index]);
            let numbers = &mut self.polynomial[2 + index * (STAGES + 1)..][..=STAGES];
            numbers[0] = self.y[index];
            numbers[1..].copy_from_slice(coefficients.as_slice());
            // Each Pₖ is (−1)ᵏ at the start.
            let own_slope = coefficients.iter().rev().fold(0.0, |sum, coefficient| coefficient - sum);
            let miss = (h * self.starting_slope[index] - own_slope).abs() / (1.0 + self.stiffness);
            error = worse(error, LAST_SIZE * worse(coefficients[STAGES - 1].abs(), miss) / self.scale(index));
        }
        error
    }
}
