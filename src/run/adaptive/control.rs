//! How an error is measured, and which step size it leads to (Hairer, Nørsett and Wanner, "Solving Ordinary Differential
//! Equations I", II.4).
//!
//! The error is the root mean square of `estimate / (atol + rtol·max(|y|, |y'|))`, and a trial is accepted if that is
//! below 1. The next size is the last times `0.9·error^(−1/(q + 1))`, where `q` is the estimate's order, and does not
//! grow straight after a rejection. Step doubling divides its gap by `2ᵖ − 1`, and keeps the two half steps.

use crate::methods::Method;
use crate::run::lane_state::LaneState;
use crate::scenario::{LaneSpec, Tolerance};
use crate::system::{Precision, State};

const SAFETY: f64 = 0.9;
/// The least and the most that a step size is multiplied by.
const FACTORS: [f64; 2] = [0.2, 10.0];
/// A tolerance must be this many times the round-off of the state.
const ROUND_OFFS: f64 = 4.0;

/// As `value.min(limit)` for a `limit` that is a number. It takes one instruction in place of five, and the next step
/// waits for several of these.
#[inline(always)]
pub(super) fn at_most(value: f64, limit: f64) -> f64 {
    if value < limit { value } else { limit }
}

/// Where an error estimate comes from. It falls as the power `order + 1` of the step size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Estimate {
    /// From the second weights of a tableau.
    Embedded { order: u8 },
    /// From the gap between one step and two half steps.
    Doubling { order: u8 },
}

impl Estimate {
    pub(crate) fn of(method: &Method) -> Self {
        match method.embedded_pair().map(|pair| pair.rough_orders()) {
            Some([first, second]) => Self::Embedded { order: first.min(second) },
            None => Self::Doubling { order: method.order() },
        }
    }

    pub(crate) fn power(self) -> u8 {
        let (Self::Embedded { order } | Self::Doubling { order }) = self;
        order + 1
    }

    pub(super) fn takes_halves(self) -> bool {
        matches!(self, Self::Doubling { .. })
    }
}

/// One attempt at a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trial {
    pub t: f64,
    pub dt: f64,
    /// As a multiple of the tolerance. NaN if the step gave no state.
    pub error: f64,
    /// What the error alone would multiply the step size by.
    pub factor: f64,
    /// With that factor kept within its limits, and no larger than the lane's `@max-step`.
    pub next_dt: f64,
}

impl Trial {
    pub(crate) fn is_accepted(&self) -> bool {
        self.error < 1.0
    }
}

#[derive(Clone, Debug)]
pub(super) struct Control {
    pub estimate: Estimate,
    tolerance: Tolerance,
    max_step: f64,
    first_step: Option<f64>,
    /// For each position and then each velocity, whether it counts; and how many do.
    free: Vec<bool>,
    count: f64,
}

impl Control {
    pub(super) fn new(spec: &LaneSpec, tolerance: Tolerance) -> Self {
        let (max_step, first_step) = (spec.max_step.unwrap_or(f64::INFINITY), spec.first_step);
        Self { estimate: Estimate::of(&spec.method), tolerance, max_step, first_step, free: Vec::new(), count: 1.0 }
    }

    /// The root mean square of `values`, each over what is allowed at the larger of two states.
    #[inline]
    pub(super) fn norm(&self, values: [&[f64]; 2], a: &State, b: &State) -> f64 {
        let Tolerance { relative, absolute } = self.tolerance;
        let mut sum = 0.0;
        let (free_x, free_v) = self.free.split_at(self.free.len() / 2);
        for (values, a, b, free) in [(values[0], &a.x, &b.x, free_x), (values[1], &a.v, &b.v, free_v)] {
            for (((&value, a), b), &is_free) in values.iter().zip(a).zip(b).zip(free) {
                if is_free && value != 0.0 {
                    sum += (value / (absolute + relative * a.abs().max(b.abs()))).powi(2);
                }
            }
        }
        (sum / self.count).sqrt()
    }

    /// Whether the tolerance is clear of the round-off of this state.
    pub(super) fn can_be_met(&self, y: &State, precision: Precision) -> bool {
        let least = ROUND_OFFS * if precision == Precision::F32 { f64::from(f32::EPSILON) } else { f64::EPSILON };
        self.tolerance.relative >= least || least * self.norm([&y.x, &y.v], y, y) <= 1.0
    }

    /// A size for the first step of `lane` from time `t`, where its slope is `slope`. It is at most `longest`.
    pub(super) fn first_step(&mut self, lane: &LaneState, slope: &State, t: f64, longest: f64) -> f64 {
        self.free = lane.dynamics.free_numbers();
        self.count = self.free.iter().filter(|&&is_free| is_free).count().max(1) as f64;
        self.first_step.unwrap_or_else(|| self.guess_a_step(lane, slope, t, longest)).min(longest).min(self.max_step)
    }

    fn guess_a_step(&self, lane: &LaneState, slope: &State, t: f64, longest: f64) -> f64 {
        let y = &lane.state;
        let size = |values: &State| self.norm([&values.x, &values.v], y, y);
        let combined = |a: &State, b: &State, weight: f64| {
            let part = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a + weight * b).collect();
            State { x: part(&a.x, &b.x), v: part(&a.v, &b.v) }
        };
        let [length, speed] = [y, slope].map(size);
        let probe = if length < 1e-5 || speed < 1e-5 { 1e-6 } else { 0.01 * length / speed }.min(longest);
        let later = lane.dynamics.rates(t + probe, &combined(y, slope, probe));
        let fastest = speed.max(size(&combined(&later, slope, -1.0)) / probe);
        let guess = if fastest <= 1e-15 {
            (probe * 1e-3).max(1e-6)
        } else {
            (0.01 / fastest).powf(f64::from(self.estimate.power()).recip())
        };
        // With no absolute tolerance, a number that starts at 0 leaves nothing to go by.
        Some(guess.min(100.0 * probe)).filter(|dt| dt.is_normal()).unwrap_or(1e-6)
    }

    pub(super) fn judge(&self, t: f64, dt: f64, error: f64, follows_a_rejection: bool) -> Trial {
        let factor = SAFETY * error.powf(-f64::from(self.estimate.power()).recip());
        let most = if follows_a_rejection { 1.0 } else { FACTORS[1] };
        Trial { t, dt, error, factor, next_dt: at_most(dt * at_most(factor.max(FACTORS[0]), most), self.max_step) }
    }
}
