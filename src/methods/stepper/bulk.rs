//! Steps any system, through handles to reused arrays.

use std::cell::RefCell;
use std::mem::take;
use std::sync::Mutex;

use super::expression::{Deferred, Evaluator, Handle, Node};
use super::newton::Newton;
use super::{MEMORY_SLOTS, Next, Slots, Start, StateOf, StateVector, Stepper, Val, Value, slots_in, stages};
use crate::formula::Real;
use crate::methods::tableau::Tableau;
use crate::system::{State, Vector, World};

/// What a method carries from one step to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    pub(super) slots: [Vec<f64>; MEMORY_SLOTS],
    /// Bit `slot` says whether that slot is in use.
    pub(super) kept: Slots,
}

impl Memory {
    pub(crate) fn forget(&mut self) {
        self.kept = 0;
    }

    /// As `clone_from`, without allocating once the slots have their size.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.kept = other.kept;
        for slot in slots_in(other.kept) {
            self.slots[slot].clone_from(&other.slots[slot]);
        }
    }

    /// The two parts of the whole state or the slope that is kept in `slot` and the slot after it.
    pub(crate) fn state(&self, slot: usize) -> Option<[&[f64]; 2]> {
        (self.kept >> slot & 3 == 3).then(|| [&self.slots[slot][..], &self.slots[slot + 1]])
    }

    /// Keeps a whole state or a slope there.
    pub(crate) fn keep_state(&mut self, slot: usize, State { x, v }: State) {
        self.slots[slot] = x;
        self.slots[slot + 1] = v;
        self.kept |= 3 << slot;
    }

    pub(crate) fn bytes(&self) -> usize {
        self.slots.iter().map(|slot| size_of_val(slot.as_slice())).sum()
    }
}

/// The arrays that steps reuse, so that none allocates after the first.
#[derive(Debug, Default)]
pub(crate) struct Workspace<R> {
    nodes: RefCell<Vec<Node<R>>>,
    buffers: Vec<Vec<R>>,
    spare: Mutex<Vec<Vec<R>>>,
    newton: Newton<R>,
    /// Each spring's multiplier in a projection.
    multipliers: Vec<R>,
}

/// One step of a whole system.
pub(crate) struct Bulk<'a, R> {
    world: &'a World,
    state: &'a mut State,
    memory: &'a mut Memory,
    nodes: &'a RefCell<Vec<Node<R>>>,
    buffers: &'a mut Vec<Vec<R>>,
    spare: &'a Mutex<Vec<Vec<R>>>,
    newton: &'a mut Newton<R>,
    multipliers: &'a mut Vec<R>,
    /// Buffers in use, from the first.
    used: usize,
    len: usize,
    t: R,
    dt: R,
    k: Deferred<R>,
    keeping: [Option<Deferred<R>>; MEMORY_SLOTS],
    /// The buffer that each slot has been loaded into.
    recalled: [Option<usize>; MEMORY_SLOTS],
    evaluations: u64,
    solved: bool,
}

/// The buffers that hold the state a step starts from.
const X: usize = 0;
const V: usize = 1;

impl<'a, R: Real> Bulk<'a, R> {
    /// Takes the state over; [`Bulk::finish`] must follow to give it back.
    pub(crate) fn begin(
        world: &'a World,
        (state, memory): (&'a mut State, &'a mut Memory),
        workspace: &'a mut Workspace<R>,
        (t, dt): (f64, f64),
    ) -> Self {
        let Workspace { nodes, buffers, spare, newton, multipliers } = workspace;
        nodes.get_mut().clear();
        let len = state.x.len();
        buffers.resize_with(buffers.len().max(2), Vec::new);
        R::load(&mut state.x, &mut buffers[X]);
        R::load(&mut state.v, &mut buffers[V]);
        let t = R::of(t);
        let dt = R::of(dt);
        let k = Deferred::Uniform(R::of(world.uniform_damping().unwrap_or(0.0)));
        let keeping = [None; MEMORY_SLOTS];
        let evaluations = 0;
        let solved = true;
        let mut s = Self {
            world,
            state,
            memory,
            nodes,
            buffers,
            spare,
            newton,
            multipliers,
            used: 2,
            len,
            t,
            dt,
            k,
            keeping,
            recalled: [None; MEMORY_SLOTS],
            evaluations,
            solved,
        };
        if world.uniform_damping().is_none() {
            let rates = s.fresh();
            s.buffers[rates].iter_mut().zip(world.damping()).for_each(|(rate, &k)| *rate = R::of(k));
            s.k = Deferred::Buffer(rates);
        }
        s
    }

    /// Stores the new state. Gives the number of force evaluations, or `None` if a solve failed.
    pub(crate) fn finish(mut self, (x, v): Next<Self>) -> Option<u64> {
        let x = self.with_pins(x, X);
        let v = self.with_pins(v, V);
        // Storing hands a buffer away, so each result needs one of its own.
        let mut results = [None; 2 + MEMORY_SLOTS];
        let terms = [Some(Deferred::Buffer(x)), Some(Deferred::Buffer(v))].into_iter().chain(self.keeping);
        for (index, term) in terms.enumerate() {
            results[index] = term.map(|term| match term {
                Deferred::Buffer(buffer) if !results.contains(&Some(buffer)) => buffer,
                _ => self.evaluate(term),
            });
        }
        let homes = [&mut self.state.x, &mut self.state.v].into_iter().chain(&mut self.memory.slots);
        for (home, result) in homes.zip(results) {
            if let Some(buffer) = result {
                R::store(&mut self.buffers[buffer], home);
            }
        }
        self.memory.kept = (0..MEMORY_SLOTS).map(|slot| Slots::from(self.keeping[slot].is_some()) << slot).sum();
        self.solved.then_some(self.evaluations)
    }

    fn value(&self, term: Deferred<R>) -> Val<Self> {
        Value(Handle { term, nodes: self.nodes })
    }

    /// An unused buffer of the right length, with anything in it.
    fn fresh(&mut self) -> usize {
        if self.used == self.buffers.len() {
            self.buffers.push(Vec::new());
        }
        self.buffers[self.used].resize(self.len, R::ZERO);
        self.used += 1;
        self.used - 1
    }

    /// A new buffer, filled by `fill`, which may read the others.
    fn produce(&mut self, fill: impl FnOnce(&mut Self, &mut [R])) -> usize {
        let index = self.fresh();
        let mut out = take(&mut self.buffers[index]);
        fill(self, &mut out);
        self.buffers[index] = out;
        index
    }

    fn evaluate(&mut self, term: Deferred<R>) -> usize {
        self.produce(|s, out| {
            let evaluator = Evaluator { nodes: &s.nodes.borrow(), buffers: s.buffers, spare: s.spare };
            s.world.fill_in_pieces(out, |start, piece| evaluator.write(term, start, piece));
        })
    }

    fn entry(&mut self, value: Val<Self>, index: usize) -> R {
        let mut out = [R::ZERO];
        let evaluator = Evaluator { nodes: &self.nodes.borrow(), buffers: self.buffers, spare: self.spare };
        evaluator.write(value.0.term, index, &mut out);
        out[0]
    }

    /// A time or a step size, which is one number for the whole system.
    fn scalar(&mut self, value: Val<Self>) -> R {
        let first = self.world.free_particles().next().unwrap_or(0);
        self.entry(value, first)
    }

    /// The value as a buffer in which pinned particles are as the step found them in `original`.
    /// So no method or rule can move one, even by round-off.
    fn with_pins(&mut self, value: Val<Self>, original: usize) -> usize {
        let moved = |s: &Self, buffer: usize| {
            s.world.pinned_entries().any(|entry| s.buffers[buffer][entry] != s.buffers[original][entry])
        };
        let buffer = match value.0.term {
            Deferred::Buffer(buffer) if !moved(self, buffer) => return buffer,
            term => self.evaluate(term),
        };
        for entry in self.world.pinned_entries() {
            self.buffers[buffer][entry] = self.buffers[original][entry];
        }
        buffer
    }

    fn call(&mut self, [x, v, t]: [Val<Self>; 3], function: fn(&World, &[R], &[R], R, &mut [R])) -> Val<Self> {
        let x = self.with_pins(x, X);
        let v = self.with_pins(v, V);
        let t = self.scalar(t);
        self.evaluations += 1;
        let result = self.produce(|s, out| function(s.world, &s.buffers[x], &s.buffers[v], t, out));
        self.value(Deferred::Buffer(result))
    }
}

impl<'a, R: Real> Stepper for Bulk<'a, R> {
    type Operand = Handle<'a, R>;

    fn start(&self) -> Start<Val<Self>> {
        let terms =
            [Deferred::Buffer(X), Deferred::Buffer(V), Deferred::Uniform(self.t), Deferred::Uniform(self.dt), self.k];
        let [x, v, t, dt, k] = terms.map(|term| self.value(term));
        Start { x, v, t, dt, k }
    }

    fn define(&mut self, _: &str, value: Val<Self>) -> Val<Self> {
        let Deferred::Node(_) = value.0.term else { return value };
        let buffer = self.evaluate(value.0.term);
        self.value(Deferred::Buffer(buffer))
    }

    fn force(&mut self, _: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.call([x, v, t], World::force)
    }

    fn acceleration(&mut self, _: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.call([x, v, t], World::acceleration)
    }

    fn solve_velocity(&mut self, _: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>, h: [Val<Self>; 2]) -> Val<Self> {
        let x = self.with_pins(x, X);
        let v = self.with_pins(v, V);
        let t = self.scalar(t);
        let h = h.map(|h| self.scalar(h));
        let result = self.produce(|s, out| match s.newton.solve(s.world, (&s.buffers[x], &s.buffers[v]), t, h, out) {
            Some(evaluations) => s.evaluations += evaluations,
            None => s.solved = false,
        });
        self.value(Deferred::Buffer(result))
    }

    fn solve_stages(&mut self, tableau: &Tableau, slopes: &mut [StateOf<Self>]) {
        let start: Vec<f64> = self.buffers[X].iter().chain(&self.buffers[V]).map(|value| value.wide()).collect();
        let found = stages::solve(tableau, self.world, &start, (self.t.wide(), self.dt.wide()));
        self.solved &= found.is_some();
        let (found, evaluations) = found.unwrap_or_default();
        self.evaluations += evaluations;
        let mut values = found.into_iter().map(R::of);
        for slope in slopes {
            let [x, v] =
                [(); 2].map(|()| self.produce(|_, out| out.fill_with(|| values.next().unwrap_or(R::of(f64::NAN)))));
            *slope = StateVector { x: self.value(Deferred::Buffer(x)), v: self.value(Deferred::Buffer(v)) };
        }
    }

    fn acceleration_without_springs(&mut self, _: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.call([x, v, t], World::acceleration_without_springs)
    }

    fn project_springs(&mut self, _: &str, predicted: Val<Self>, iterations: u32) -> Val<Self> {
        let predicted = self.with_pins(predicted, X);
        self.evaluations += u64::from(iterations) - 1;
        let result = self.produce(|s, out| {
            let positions = [&s.buffers[X][..], &s.buffers[predicted]];
            s.world.project_springs(positions, (s.dt, iterations), s.multipliers, out);
        });
        self.value(Deferred::Buffer(result))
    }

    fn recall(&mut self, _: &str, slot: usize) -> Option<Val<Self>> {
        if self.memory.kept & (1 << slot) == 0 {
            return None;
        }
        // Loading may take the array away, so it is done once.
        let buffer = self.recalled[slot].unwrap_or_else(|| {
            let buffer = self.fresh();
            R::load(&mut self.memory.slots[slot], &mut self.buffers[buffer]);
            buffer
        });
        self.recalled[slot] = Some(buffer);
        Some(self.value(Deferred::Buffer(buffer)))
    }

    fn forget(&mut self) {
        self.memory.forget();
        self.keeping = [None; MEMORY_SLOTS];
    }

    fn keep(&mut self, slot: usize, value: Val<Self>) {
        self.keeping[slot] = Some(value.0.term);
    }

    fn force_depends_on_velocity(&self) -> bool {
        self.world.force_depends_on_velocity()
    }

    fn peek(&mut self, value: Val<Self>, particle: usize) -> Vector {
        let mut vector = Vector::ZERO;
        for axis in 0..self.world.dimension() {
            vector[axis] = self.entry(value, axis * self.world.count() + particle).wide();
        }
        vector
    }
}
