//! One numerical solve, with steps that adapt to a tolerance.

use std::convert::Infallible;

use super::radau::{self, STAGES};
use super::step::Step;
use crate::numerics::largest;
use crate::system::{Crossing, Dynamics, GuardedStep, Precision, SmallestHop, Snapshot, State, TimeSpan};

/// The error goes as `h⁷`, so a step that would just meet the tolerance is `h·excess^(−1/7)`. The next step is this part
/// of that, and within these multiples of `h` (Hairer, Nørsett and Wanner, Solving Ordinary Differential Equations I, II.4).
const SAFETY: f64 = 0.8;
const FACTORS: [f64; 2] = [0.2, 4.0];
/// A step that is shorter than this part of the run gets nowhere. So many attempts at such steps in a row end a solve.
const STALLED: f64 = 1e-9;
const MOST_STALLED: u32 = 3000;
/// Guards are looked for in so many pieces of a step, in each of which the velocities change almost evenly.
const PIECES: u8 = 8;
/// Roughly the operations in making a state from a polynomial and checking it, whatever its size.
const WORK_OF_A_LOOK: usize = 400;
/// A hop that is lower than this part of the system's size counts as rest. That is a tenth of what the reference may be off.
const LOWEST_HOP: f64 = 1e-7;

#[derive(Debug)]
pub(super) struct Solver {
    dynamics: Dynamics,
    /// How many of the numbers are positions.
    positions: usize,
    meets_guards: bool,
    /// The start of the whole solve, and the time to get to next.
    span: TimeSpan,
    /// The longest step on the way, and the step to try next.
    longest: f64,
    h: f64,
    /// Where the solve is, and the work of a step from there.
    pub step: Step,
    /// The polynomial of the last accepted step.
    pub accepted: Vec<f64>,
    /// What followed the guard that the last step ended at, if it ended at one.
    pub crossing: Option<Crossing>,
    /// Whether the motion goes on smoothly from that polynomial.
    is_smooth: bool,
    /// The largest size of any number while steps still had an ordinary length.
    ordinary_size: f64,
    stalled: u32,
}

impl Solver {
    pub(super) fn new(start: &Snapshot, tolerance: f64, meets_guards: bool) -> Self {
        let y = start.dynamics.flatten(&start.state);
        Self {
            dynamics: start.dynamics.clone(),
            positions: start.state.x.len(),
            meets_guards,
            span: TimeSpan { start: start.t, end: start.t },
            longest: 0.0,
            h: 0.0,
            accepted: radau::constant(start.t, &y),
            crossing: None,
            is_smooth: false,
            ordinary_size: largest(&y),
            stalled: 0,
            step: Step::new(start.t, y, tolerance),
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let mut state = State::default();
        self.dynamics.unflatten(&mut state, &mut |y| y.copy_from_slice(&self.step.y));
        Snapshot { t: self.step.t, dynamics: self.dynamics.clone(), state }
    }

    /// Goes on from `start` to the time `end`, in steps no longer than `longest`.
    pub(super) fn aim(&mut self, mut start: Snapshot, end: f64, longest: f64) {
        if let Some(guards) = start.dynamics.guards().filter(|_| self.meets_guards) {
            guards.put_back(&mut start.state, Precision::F64);
        }
        self.step.move_to(start.t, &start.dynamics.flatten(&start.state));
        self.dynamics = start.dynamics;
        self.span.end = end;
        self.longest = longest;
        self.h = longest / 16.0;
        self.crossing = None;
        self.is_smooth = false;
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.step.t >= self.span.end
    }

    fn elapsed(&self) -> f64 {
        self.step.t - self.span.start
    }

    /// Whether the steps have shrunk to nothing beside the time so far, while the state has grown a hundredfold.
    pub(super) fn is_blowing_up(&self) -> bool {
        self.h < 1e-7 * self.elapsed() && largest(&self.step.y) > 100.0 * self.ordinary_size
    }

    /// Whether the two solves have the same positions at the latest time that both have reached, to the part `trusted`
    /// of each position's largest size.
    pub(super) fn agrees_with(&self, other: &Self, trusted: f64, scratch: &mut Vec<f64>) -> bool {
        let t = self.step.t.min(other.step.t);
        // A start from 0 has no size yet that a difference could be measured against.
        if t < self.accepted[0].max(other.accepted[0]).max(self.span.at(STALLED)) {
            return true;
        }
        scratch.resize(2 * self.positions, 0.0);
        let (own, theirs) = scratch.split_at_mut(self.positions);
        radau::evaluate(&self.accepted, t - self.accepted[0], own);
        radau::evaluate(&other.accepted, t - other.accepted[0], theirs);
        // A position that is nothing but round-off is measured against the largest one.
        let floor = trusted * largest(&self.step.peaks[..self.positions]);
        // A sudden jump that comes a moment late is no disagreement. The solves can be trusted with ten digits of a time.
        let lateness = 1e-10 * (t - self.span.start);
        (0..self.positions).all(|index| {
            let rate = self.step.steepest(index).max(other.step.steepest(index));
            (own[index] - theirs[index]).abs() <= trusted * (self.step.peaks[index] + floor) + lateness * rate
        })
    }

    /// Tries one step, and says whether it was accepted. `None` if the solve can get no further.
    pub(super) fn attempt(&mut self) -> Option<bool> {
        let t = self.step.t;
        if self.crossing.take().is_some_and(|crossing| crossing != Crossing::MovesOn) {
            self.accepted = radau::constant(t, &self.step.y);
            self.step.t = self.span.end;
            return Some(true);
        }
        // Sixteen units in the last place of the time. Near t = 0 those are too small to get anywhere with.
        let shortest = 16.0 * f64::EPSILON * t.abs().max(1e-6 * self.span.length());
        let is_shortest = self.h <= shortest;
        let next = (t + self.h.max(shortest)).min(self.span.end);
        let h = next - t;
        self.stalled = if h < STALLED * self.span.length() { self.stalled + 1 } else { 0 };
        if self.stalled > MOST_STALLED || !self.step.find_starting_slope(&*self.dynamics) {
            return None;
        }
        let Some(excess) = self.step.take(&*self.dynamics, h, is_shortest, self.is_smooth.then_some(&self.accepted))
        else {
            self.h = h / 2.0;
            return Some(false);
        };
        let wanted = SAFETY * excess.powf(-1.0 / STAGES as f64);
        let factor = if wanted.is_nan() { FACTORS[0] } else { wanted.clamp(FACTORS[0], FACTORS[1]) };
        self.h = if is_shortest { 2.0 * shortest } else { (h * factor).min(self.longest) };
        if !(is_shortest || excess <= 1.0) {
            return Some(false);
        }
        let mut looks = 0;
        let crossing = self.find_crossing(h, &mut looks);
        self.step.work += looks * (WORK_OF_A_LOOK + 2 * STAGES * self.step.y.len()) as u64;
        match crossing {
            None => self.step.move_to_its_end(next)?,
            // A polynomial is accurate on the scale of its whole step, which may be far longer than the flight.
            Some((elapsed, _)) if elapsed < h / 4.0 && !is_shortest => {
                self.h = (2.0 * elapsed).max(h / 16.0);
                return Some(false);
            }
            Some((elapsed, state)) => self.cross((t + elapsed).min(next), state),
        }
        // A step of a ten-thousandth of the time so far is still an ordinary one.
        if h > 1e-4 * self.elapsed() {
            self.ordinary_size = largest(&self.step.peaks);
        }
        self.is_smooth = !is_shortest && self.crossing.is_none();
        std::mem::swap(&mut self.accepted, &mut self.step.polynomial);
        Some(true)
    }

    /// How long after its start the step that was just taken first crosses a guard, and the state just past that.
    /// It counts its `looks` at the polynomial.
    fn find_crossing(&self, h: f64, looks: &mut u64) -> Option<(f64, State)> {
        let guards = self.dynamics.guards().filter(|_| self.meets_guards)?;
        let mut state_after = |elapsed: f64| {
            *looks += 1;
            let mut state = State::default();
            self.dynamics.unflatten(&mut state, &mut |y| radau::evaluate(&self.step.polynomial, elapsed, y));
            state
        };
        let dt = h / f64::from(PIECES);
        let mut before = state_after(0.0);
        for from in (0..PIECES).map(|piece| f64::from(piece) * dt) {
            let mut end = state_after(from + dt);
            let piece = GuardedStep {
                guards,
                t: self.step.t + from,
                dt,
                before: &before,
                precision: Precision::F64,
                resolution: f64::EPSILON * dt,
            };
            if let Ok(Some(length)) =
                piece.locate::<State, Infallible>(&mut end, |length| Ok(state_after(from + length)))
            {
                return Some((from + length, end));
            }
            before = end;
        }
        None
    }

    /// Goes on from the `state` that has just passed a guard at time `t`.
    fn cross(&mut self, t: f64, mut state: State) {
        let size = largest(self.step.peaks[..self.positions].iter().chain(&state.x));
        // A particle that starts on a wall at the origin has no size yet, and counts as a nanometre.
        let smallest = SmallestHop { time: 0.0, height: LOWEST_HOP * size.max(1e-9) };
        self.crossing = self.dynamics.guards().map(|guards| guards.cross(t, &mut state, Precision::F64, smallest));
        self.step.move_to(t, &self.dynamics.flatten(&state));
        self.stalled = 0;
    }
}
