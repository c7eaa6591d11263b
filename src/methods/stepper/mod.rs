//! What a method steps through.
//!
//! A method is one function, generic over [`Stepper`]. [`Single`] runs it on plain numbers for one
//! oscillator, and [`Bulk`] on whole arrays for any particles. [`Compiled`] turns it into one program for typed equations,
//! and [`CompiledSingle`] for one oscillator. [`traced`] wraps a stepper to record each line for the step inspector.

mod bulk;
mod compiled;
mod compiled_single;
mod continuation;
mod coupled;
mod expression;
mod newton;
mod root;
mod single;
mod stages;
mod state_vector;
mod symbolic;
mod test_equation;
mod trace;
mod value;

pub(crate) use bulk::{Bulk, Memory, Workspace};
pub(crate) use compiled::{Compiled, Failure};
pub(crate) use compiled_single::CompiledSingle;
pub(crate) use coupled::{CoupledSprings, CoupledStep};
pub(crate) use single::Single;
pub(crate) use state_vector::{OnWholeState, Solved, StateVector};
pub(crate) use test_equation::TestEquation;
pub(crate) use trace::{Expr, Neighbour, Trace, TracedLine, TracedValue, Work, traced};
pub(crate) use value::{Operand, Value};

use super::tableau::Tableau;

/// How many values a method may keep from one step to the next. A multistep method of the most steps keeps a state and
/// a slope, of two slots each, from every step but the newest.
pub(crate) const MEMORY_SLOTS: usize = 4 * (super::multistep::MOST_STEPS - 1);
/// The slots that are enough for every method but a multistep one given by its coefficients. Any method has all of its
/// memory in use after as many steps.
pub(crate) const SHORT_MEMORY: usize = 8;

/// A set of memory slots, with one bit for each.
pub(crate) type Slots = u32;

/// The slots of a set, in order.
#[inline(always)]
fn slots_in(set: Slots) -> impl Iterator<Item = usize> {
    (0..MEMORY_SLOTS).filter(move |slot| set & (1 << slot) != 0)
}

/// A scalar or a vector of the stepper `S`, for every particle at once.
pub(crate) type Val<S> = Value<<S as Stepper>::Operand>;

/// The whole state of the stepper `S`, or its slope.
pub(crate) type StateOf<S> = StateVector<<S as Stepper>::Operand>;

/// The position and velocity that a step ends with.
pub(crate) type Next<S> = (Val<S>, Val<S>);

/// What every step is given.
#[derive(Clone, Copy)]
pub(crate) struct Start<V> {
    pub x: V,
    pub v: V,
    pub t: V,
    pub dt: V,
    /// Each particle's own damping rate.
    pub k: V,
}

/// The context of one step. Each `name` is how the inspector shows the result.
pub(crate) trait Stepper {
    type Operand: Operand;

    fn start(&self) -> Start<Val<Self>>;

    /// Works a value out and names it.
    fn define(&mut self, name: &str, value: Val<Self>) -> Val<Self>;

    /// `f(x, v, t)`: every acceleration but linear damping.
    fn force(&mut self, name: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self>;

    /// `a(x, v, t) = f(x, v, t) − k·v`.
    fn acceleration(&mut self, name: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self>;

    /// The `w` for which `w = v + a(x + w·h[0], w, t)·h[1]`, by Newton's method.
    fn solve_velocity(&mut self, name: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>, h: [Val<Self>; 2]) -> Val<Self>;

    /// Finds the slopes of all the stages of an implicit tableau together.
    fn solve_stages(&mut self, tableau: &Tableau, slopes: &mut [StateOf<Self>]);

    /// `a(x, v, t)` without the springs and their dashpots. A system that has none leaves nothing out.
    fn acceleration_without_springs(&mut self, name: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.acceleration(name, x, v, t)
    }

    /// How far the springs move the positions `predicted`, when each in turn is projected this many times.
    fn project_springs(&mut self, name: &str, predicted: Val<Self>, _iterations: u32) -> Val<Self> {
        self.define(name, predicted * 0.0)
    }

    /// The whole state `y` that the step starts from.
    #[inline(always)]
    fn state(&self) -> StateOf<Self> {
        StateVector { x: self.start().x, v: self.start().v }
    }

    /// `F(y, t)`, the rate of change of the whole state. `name` is that of its acceleration.
    #[inline(always)]
    fn slope(&mut self, name: &str, y: StateOf<Self>, t: Val<Self>) -> StateOf<Self> {
        StateVector { x: y.v, v: self.acceleration(name, y.x, y.v, t) }
    }

    /// Works a whole state out. The inspector shows the name `y₂` as the two lines `x₂` and `v₂`.
    #[inline(always)]
    fn define_state(&mut self, name: &str, y: StateOf<Self>) -> StateOf<Self> {
        StateVector { x: self.define(name, y.x), v: self.define(name, y.v) }
    }

    /// Works a whole state out, with the line for `v` first.
    #[inline(always)]
    fn define_velocity_first(&mut self, name: &str, y: StateOf<Self>) -> StateOf<Self> {
        self.define_state(name, y)
    }

    /// The `Y` for which `Y = y + F(Y, t)·h`, by Newton's method.
    #[inline(always)]
    fn solve(&mut self, name: &str, y: StateOf<Self>, t: Val<Self>, h: Val<Self>) -> Solved<Self::Operand> {
        self.solve_apart(name, y, t, [h, h])
    }

    /// As [`Self::solve`], with one `h` for the positions and another for the velocities.
    #[inline(always)]
    fn solve_apart(&mut self, name: &str, y: StateOf<Self>, t: Val<Self>, h: [Val<Self>; 2]) -> Solved<Self::Operand> {
        let velocity = self.solve_velocity(name, y.x, y.v, t, h);
        Solved { state: StateVector { x: y.x + velocity * h[0], v: velocity }, position_rate: velocity }
    }

    /// What the last step kept in `slot`, however often it is asked for. There is nothing at the start, nor after an
    /// event, a wall contact or a tear.
    fn recall(&mut self, name: &str, slot: usize) -> Option<Val<Self>>;

    /// Whether [`Self::recall`] would give a value. The inspector shows nothing of this.
    #[inline(always)]
    fn remembers(&mut self, slot: usize) -> bool {
        self.recall("", slot).is_some()
    }

    /// Drops what the last step kept, and what this one has kept so far. Values that have been recalled stay usable.
    fn forget(&mut self);

    /// A scalar that the last step kept. It differs from a vector only in how it is shown.
    #[inline(always)]
    fn recall_scalar(&mut self, name: &str, slot: usize) -> Option<Val<Self>> {
        self.recall(name, slot)
    }

    /// A whole state that the last step kept in `slot` and the slot after it.
    #[inline(always)]
    fn recall_state(&mut self, name: &str, slot: usize) -> Option<StateOf<Self>> {
        Some(StateVector { x: self.recall(name, slot)?, v: self.recall(name, slot + 1)? })
    }

    /// A slope that the last step kept in `slot` and the slot after it. `name` is that of its acceleration.
    #[inline(always)]
    fn recall_slope(&mut self, name: &str, slot: usize) -> Option<StateOf<Self>> {
        self.recall_state(name, slot)
    }

    /// Keeps a whole state or a slope in `slot` and the slot after it.
    #[inline(always)]
    fn keep_state(&mut self, slot: usize, y: StateOf<Self>) {
        self.keep(slot, y.x);
        self.keep(slot + 1, y.v);
    }

    /// Keeps a value for the next step and no longer, in a slot below [`MEMORY_SLOTS`].
    fn keep(&mut self, slot: usize, value: Val<Self>);

    fn force_depends_on_velocity(&self) -> bool;

    /// Whether this is an unknown that has no velocity. For showing a step, never for computing it.
    fn is_first_order(&self, _particle: usize) -> bool {
        false
    }

    /// One particle's part of a value. For showing it, never for computing with.
    fn peek(&mut self, value: Val<Self>, particle: usize) -> crate::system::Vector;
}

/// A method: a built-in one, or a student's rule.
pub(crate) trait Step {
    fn step<S: Stepper>(&self, s: &mut S) -> Next<S>;
}

/// Code that wants a method as a type, so that its loop is compiled with the step inlined.
pub(crate) trait Driver: Sized {
    type Output;

    fn drive<M: Step>(self, method: &M) -> Self::Output;

    /// For a method that is put together from text, and so has no type of its own.
    fn drive_written(self, method: &super::Method) -> Self::Output {
        self.drive(method)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::{Arrangement, Model, Oscillator, Particle, Vector, World};

    /// Keeps `v` in its first step only, and moves by each recall that gives it back.
    struct KeepsOnce;

    impl Step for KeepsOnce {
        fn step<S: Stepper>(&self, s: &mut S) -> Next<S> {
            let Start { mut x, v, .. } = s.start();
            if s.recall("started", 1).is_none() {
                s.keep(0, v);
            }
            s.keep(1, v);
            for _ in 0..2 {
                x = s.recall("kept", 0).map_or(x, |kept| x + kept);
            }
            (x, v)
        }
    }

    #[test]
    fn a_kept_value_lasts_for_the_next_step_only_in_every_stepper() {
        let system = Oscillator::unit(0.0, 0.0);
        let mut single = Single::<f64>::new(&system, 0.0, 1.0, 0.1);
        let particle = Particle { velocity: Vector::X, ..Particle::at("p", Vector::ZERO) };
        let (world, mut state) = World::start(Model::new(1, vec![particle], Vec::new(), Arrangement::Particles).into());
        let mut memory = Memory::default();
        let mut workspace = Workspace::<f64>::default();
        for expected in [0.0, 2.0, 2.0, 2.0] {
            single.advance(&KeepsOnce, 0.0);
            let mut bulk = Bulk::begin(&world, (&mut state, &mut memory), &mut workspace, (0.0, 0.1));
            let next = KeepsOnce.step(&mut bulk);
            bulk.finish(next);
            assert_eq!([single.x, state.x[0]], [expected; 2]);
        }
    }
}
