//! Steps one linear oscillator, by value.

use super::stages::{self, LinearPair};
use super::{
    MEMORY_SLOTS, Memory, Next, Operand, SHORT_MEMORY, Slots, Start, StateOf, StateVector, Step, Stepper, Val, Value,
    slots_in,
};
use crate::formula::{Real, Unary};
use crate::methods::tableau::Tableau;
use crate::system::{Oscillator, Vector};

/// One number, or a symbol that stands for one.
pub(crate) trait Scalar: Operand {
    /// NaN for a symbol.
    fn number(self) -> f64;
}

impl<R: Real> Scalar for R {
    #[inline(always)]
    fn number(self) -> f64 {
        self.wide()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Single<'a, R> {
    pub(super) system: &'a Oscillator,
    pub x: R,
    pub v: R,
    pub t: R,
    pub dt: R,
    /// What the last step kept. Bit `slot` of `kept` says which are in use.
    pub memory: [R; MEMORY_SLOTS],
    pub kept: Slots,
    /// What this step is keeping for the next, in the same form.
    next_memory: [R; MEMORY_SLOTS],
    keeping: Slots,
    /// Force evaluations so far.
    pub evaluations: u64,
    /// Whether any step so far has been implicit.
    pub has_solved: bool,
}

impl<'a, R: Scalar> Single<'a, R> {
    /// At time 0, with nothing remembered.
    #[inline(always)]
    pub(super) fn at(system: &'a Oscillator, [x, v]: [R; 2], dt: R) -> Self {
        let t = dt.constant(0.0);
        let memory = [t; MEMORY_SLOTS];
        Self {
            system,
            x,
            v,
            t,
            dt,
            memory,
            kept: 0,
            next_memory: memory,
            keeping: 0,
            evaluations: 0,
            has_solved: false,
        }
    }

    #[inline(always)]
    pub(crate) fn finish(&mut self, (x, v): Next<Self>) {
        self.x = x.0;
        self.v = v.0;
        self.kept = std::mem::take(&mut self.keeping);
        // Only a method that uses the later slots pays for copying them.
        if self.kept >> SHORT_MEMORY != 0 {
            self.memory = self.next_memory;
        } else if self.kept != 0 {
            self.memory[..SHORT_MEMORY].copy_from_slice(&self.next_memory[..SHORT_MEMORY]);
        }
    }
}

impl<'a, R: Real> Single<'a, R> {
    /// At time 0, with nothing remembered.
    #[inline(always)]
    pub(crate) fn new(system: &'a Oscillator, x: f64, v: f64, dt: f64) -> Self {
        Self::at(system, [x, v].map(R::of), R::of(dt))
    }

    /// Takes one step from time `t`.
    #[inline(always)]
    pub(crate) fn advance(&mut self, method: &impl Step, t: f64) {
        self.t = R::of(t);
        let next = method.step(self);
        self.finish(next);
    }

    /// Steps until a method with memory has all of it in use. Gives the number of steps, which is at least 1.
    #[inline(always)]
    pub(crate) fn warm_up(&mut self, method: &impl Step) -> usize {
        self.advance(method, 0.0);
        for steps in 1..SHORT_MEMORY {
            let mut next = *self;
            next.advance(method, steps as f64 * self.dt.wide());
            if next.kept == self.kept {
                return steps;
            }
            *self = next;
        }
        SHORT_MEMORY
    }

    /// Takes over what a lane remembers.
    #[inline(always)]
    pub(crate) fn load(&mut self, memory: &Memory) {
        self.kept = memory.kept;
        self.memory = first_numbers(memory);
    }

    /// Hands back what a lane must remember. Only an event changes a lane's stepper, and an event
    /// clears its memory, so a slot needs no more than this one number.
    #[inline(always)]
    pub(crate) fn store(self, memory: &mut Memory) {
        keep_numbers(memory, self.kept, self.memory);
    }
}

/// This and [`keep_numbers`] loop over a copy of the slots. A loop over a stepper's own would keep all of it out of registers.
#[inline(never)]
fn first_numbers<R: Real>(memory: &Memory) -> [R; MEMORY_SLOTS] {
    std::array::from_fn(|slot| memory.slots[slot].first().map_or(R::ZERO, |&value| R::of(value)))
}

#[inline(never)]
fn keep_numbers<R: Real>(memory: &mut Memory, kept: Slots, numbers: [R; MEMORY_SLOTS]) {
    memory.kept = kept;
    for slot in slots_in(kept) {
        memory.slots[slot].clear();
        memory.slots[slot].push(numbers[slot].wide());
    }
}

/// `f`: every acceleration but linear damping.
#[inline(always)]
fn force<R: Scalar>(system: &Oscillator, x: Value<R>, v: Value<R>, t: Value<R>) -> Value<R> {
    let force = system.push - system.omega_squared * x;
    if system.dashpot == 0.0 && system.drive == 0.0 { force } else { force + rare_forces(system, v, t) }
}

/// Out of line, so that the usual oscillator pays only for a predictable branch.
#[cold]
#[inline(never)]
fn rare_forces<R: Scalar>(system: &Oscillator, v: Value<R>, t: Value<R>) -> Value<R> {
    system.drive * Value((system.drive_omega * t + system.drive_phase).0.unary(Unary::Cos)) - system.dashpot * v
}

impl<R: Scalar> Stepper for Single<'_, R> {
    type Operand = R;

    #[inline(always)]
    fn start(&self) -> Start<Val<Self>> {
        let k = Value(self.dt.constant(self.system.damping));
        Start { x: Value(self.x), v: Value(self.v), t: Value(self.t), dt: Value(self.dt), k }
    }

    #[inline(always)]
    fn define(&mut self, _: &str, value: Val<Self>) -> Val<Self> {
        value
    }

    #[inline(always)]
    fn force(&mut self, _: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.evaluations += 1;
        force(self.system, x, v, t)
    }

    #[inline(always)]
    fn acceleration(&mut self, name: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.force(name, x, v, t) - self.system.damping * v
    }

    /// The equation is linear, so Newton's first iteration solves it; the second mends round-off.
    #[inline(always)]
    fn solve_velocity(
        &mut self,
        name: &str,
        x: Val<Self>,
        v: Val<Self>,
        t: Val<Self>,
        [reach, h]: [Val<Self>; 2],
    ) -> Val<Self> {
        let slope = 1.0 + h * (self.system.damping + self.system.dashpot) + h * reach * self.system.omega_squared;
        self.has_solved = true;
        let mut w = v;
        for _ in 0..2 {
            w = w - (w - v - self.acceleration(name, x + w * reach, w, t) * h) / slope;
        }
        w
    }

    fn solve_stages(&mut self, tableau: &Tableau, slopes: &mut [StateOf<Self>]) {
        let system = self.system;
        let slope = |t: f64, x: f64, v: f64| [v, force(system, Value(x), Value(v), Value(t)).0 - system.damping * v];
        let pair = LinearPair(slope, [0.0, -system.omega_squared, 1.0, -system.damping - system.dashpot]);
        let found =
            stages::solve(tableau, &pair, &[self.x.number(), self.v.number()], (self.t.number(), self.dt.number()));
        self.has_solved = true;
        self.evaluations += found.as_ref().map_or(0, |(_, evaluations)| *evaluations);
        for (stage, slope) in slopes.iter_mut().enumerate() {
            let part = |place: usize| {
                Value(self.dt.constant(found.as_ref().map_or(f64::NAN, |(found, _)| found[2 * stage + place])))
            };
            *slope = StateVector { x: part(0), v: part(1) };
        }
    }

    /// This and the projection take the oscillator for one spring that is slack at 0, as the test equation is.
    fn acceleration_without_springs(&mut self, name: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.force(name, x * 0.0, v * 0.0, t) - self.system.damping * v
    }

    fn project_springs(&mut self, _: &str, predicted: Val<Self>, iterations: u32) -> Val<Self> {
        let Start { x, dt, .. } = self.start();
        let (stiffness, friction) = (dt * dt * self.system.omega_squared, dt * self.system.dashpot);
        self.evaluations += u64::from(iterations) - 1;
        -(stiffness * predicted + friction * (predicted - x)) / (1.0 + stiffness + friction)
    }

    #[inline(always)]
    fn recall(&mut self, _: &str, slot: usize) -> Option<Val<Self>> {
        (self.kept & (1 << slot) != 0).then_some(Value(self.memory[slot]))
    }

    fn forget(&mut self) {
        (self.kept, self.keeping) = (0, 0);
    }

    #[inline(always)]
    fn keep(&mut self, slot: usize, value: Val<Self>) {
        self.next_memory[slot] = value.0;
        self.keeping |= 1 << slot;
    }

    #[inline(always)]
    fn force_depends_on_velocity(&self) -> bool {
        self.system.dashpot != 0.0
    }

    fn peek(&mut self, value: Val<Self>, _: usize) -> Vector {
        Vector::new(value.0.number(), 0.0, 0.0)
    }
}
