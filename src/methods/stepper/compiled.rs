//! A whole step of one method on typed equations, as one flat program. An implicit solve divides it in parts.

use std::collections::HashMap;
use std::sync::Arc;

use super::root::RootFinder;
use super::stages;
use super::symbolic::{GraphBuilder, Implicit, Symbolic};
use super::{MEMORY_SLOTS, Memory, Slots, StateVector, Step, Stepper as _, Trace, slots_in, traced};
use crate::formula::{Binary, Graph, NodeId, Operation, Program, Real};
use crate::system::{Equations, State};

/// Why a step gave no state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Overflow,
    /// This part of the equations, in backticks, had no value.
    Undefined(Arc<str>),
    NoSolution,
    /// A step that is to be taken from the true motion has none to take.
    NoTrueMotion,
}

#[derive(Debug)]
pub(crate) struct Compiled<R> {
    equations: Arc<Equations>,
    /// `None` if it is set before each step, and then the input that takes it.
    dt: Option<f64>,
    dt_input: Option<NodeId>,
    /// What a step starts from, and what it ends with. Of the memory that it starts with, it loads only what it asks for.
    start: Places,
    end: Places,
    /// Each result with the input that the next step wants it in. `None` unless it keeps what it starts with.
    handed_on: Option<Vec<[NodeId; 2]>>,
    graph: Graph,
    risks: HashMap<NodeId, Arc<str>>,
    /// Each with the program that works out what it is given.
    solves: Vec<(Program, Implicit)>,
    program: Program,
    registers: Vec<R>,
    root_finder: RootFinder<R>,
    /// Of the slope in one step, apart from those of the solves.
    evaluations: u64,
}

/// Where a program has a lane's numbers.
#[derive(Debug)]
struct Places {
    /// Packed.
    state: Vec<NodeId>,
    /// As in [`Memory`].
    kept: Slots,
    slots: Vec<(usize, Vec<NodeId>)>,
}

impl Places {
    fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.state.iter().chain(self.slots.iter().flat_map(|(_, nodes)| nodes)).copied()
    }
}

impl<R: Real> Compiled<R> {
    /// For a step of `dt` that starts with the slots of `memory` in use.
    pub(crate) fn new(method: &impl Step, equations: &Arc<Equations>, memory: &Memory, dt: Option<f64>) -> Self {
        let builder = GraphBuilder::new(Graph::in_precision_of::<R>());
        let mut symbolic = Symbolic::new(equations, &builder, memory, dt);
        let (state, recalled) = (symbolic.packed(symbolic.state()), symbolic.recalled);
        let dt_input = dt.is_none().then(|| symbolic.start().dt.0.node(0));
        let (x, v) = method.step(&mut symbolic);
        let results = symbolic.packed(StateVector { x, v });
        let Symbolic { kept, asked, implicits, evaluations, risks, .. } = symbolic;
        let slots = slots_in(asked).filter_map(|slot| Some((slot, recalled[slot]?.0.nodes()))).collect();
        let start = Places { state, kept: memory.kept, slots };

        let mut graph = builder.take().graph;
        // A result that is an input needs a place of its own, since handing the results on overwrites the inputs.
        let mut apart = |nodes: &[NodeId]| -> Vec<NodeId> {
            nodes
                .iter()
                .map(|&node| if graph.operation(node) == Operation::Input { graph.copy_of(node) } else { node })
                .collect()
        };
        let in_use = || (0..MEMORY_SLOTS).filter(|&slot| !kept[slot].is_empty());
        let end = Places {
            state: apart(&results),
            kept: in_use().map(|slot| 1 << slot).sum(),
            slots: in_use().map(|slot| (slot, apart(&kept[slot]))).collect(),
        };
        let handed_on = (end.kept == start.kept).then(|| {
            let wanted = end.slots.iter().filter(|(slot, _)| start.slots.iter().any(|(asked, _)| asked == slot));
            let results = end.state.iter().chain(wanted.flat_map(|(_, nodes)| nodes));
            results.zip(start.nodes()).map(|(&result, input)| [result, input]).collect()
        });
        let solves =
            implicits.into_iter().map(|implicit| (Program::new(&mut graph, &implicit.given), implicit)).collect();
        let program = Program::new(&mut graph, &end.nodes().collect::<Vec<NodeId>>());
        Self {
            equations: Arc::clone(equations),
            dt,
            dt_input,
            start,
            end,
            handed_on,
            risks,
            solves,
            program,
            registers: graph.registers(),
            graph,
            root_finder: RootFinder::default(),
            evaluations,
        }
    }

    /// Whether it was compiled for these equations and this step size.
    pub(crate) fn is_for(&self, equations: &Arc<Equations>, dt: Option<f64>) -> bool {
        Arc::ptr_eq(&self.equations, equations) && self.dt == dt
    }

    pub(crate) fn starts_with(&self, memory: &Memory) -> bool {
        self.start.kept == memory.kept
    }

    #[inline(always)]
    pub(crate) fn load(&mut self, state: &State, memory: &Memory) {
        let registers = &mut self.registers[..];
        // This is `Equations::packed` as two loops. Its one chain makes a step of `rk45` 4 % slower.
        let (positions, mut velocities) = (self.start.state.iter(), self.start.state[state.x.len()..].iter());
        positions.zip(&state.x).for_each(|(input, &x)| registers[input.index()] = R::of(x));
        for (_, &v) in self.equations.unknowns.iter().zip(&state.v).filter(|(unknown, _)| unknown.velocity.is_some()) {
            velocities.next().into_iter().for_each(|input| registers[input.index()] = R::of(v));
        }
        for (slot, inputs) in &self.start.slots {
            inputs.iter().zip(&memory.slots[*slot]).for_each(|(input, &value)| registers[input.index()] = R::of(value));
        }
    }

    /// For a step that was compiled without a dt.
    pub(crate) fn set_dt(&mut self, dt: f64) {
        if let Some(input) = self.dt_input {
            self.registers[input.index()] = R::of(dt);
        }
    }

    /// The packed state after a step.
    #[inline]
    pub(crate) fn state(&self) -> impl Iterator<Item = f64> {
        self.end.state.iter().map(|node| self.registers[node.index()].wide())
    }

    /// Hands back what the last step gave.
    #[inline(always)]
    pub(crate) fn store(&self, state: &mut State, memory: &mut Memory) {
        let (registers, results) = (&self.registers[..], &self.end.state[..]);
        self.equations.unpack(|place| registers[results[place].index()].wide(), state);
        for (slot, nodes) in &self.end.slots {
            let slot = &mut memory.slots[*slot];
            slot.resize(nodes.len(), 0.0);
            slot.iter_mut().zip(nodes).for_each(|(value, node)| *value = registers[node.index()].wide());
        }
        memory.kept = self.end.kept;
    }

    /// Takes one step from time `t`, and gives the number of evaluations.
    #[inline(always)]
    pub(crate) fn step(&mut self, t: f64) -> Result<u64, Failure> {
        self.registers[0] = R::of(t);
        let evaluations = if self.solves.is_empty() { 0 } else { self.solve()? };
        self.program.run(&mut self.registers);
        if self.state().all(f64::is_finite) { Ok(self.evaluations + evaluations) } else { Err(self.cause()) }
    }

    /// Makes the end of the last step the start of the next. False if that step needs another program.
    #[inline]
    pub(crate) fn follow_itself(&mut self) -> bool {
        let Some(handed_on) = &self.handed_on else { return false };
        let registers = &mut self.registers[..];
        handed_on.iter().for_each(|[result, input]| registers[input.index()] = registers[result.index()]);
        true
    }

    #[inline(never)]
    fn solve(&mut self) -> Result<u64, Failure> {
        let mut evaluations = 0;
        for (program, Implicit { given, solution, tableau }) in &self.solves {
            program.run(&mut self.registers);
            let value = |node: &NodeId| self.registers[node.index()].wide();
            let [t, start @ .., reach, h] = &given[..] else { continue };
            let start = start.iter().map(value);
            let slopes;
            let (found, cost) = match tableau {
                Some(tableau) => {
                    let start: Vec<f64> = start.collect();
                    slopes = stages::solve(tableau, &*self.equations, &start, (value(t), value(h)))
                        .ok_or(Failure::NoSolution)?;
                    (&slopes.0[..], slopes.1)
                }
                None => {
                    let before = self.start.state.iter().map(value);
                    let cost = self.root_finder.solve(&self.equations, before, start, value(t), [reach, h].map(value));
                    (self.root_finder.solution(), cost.ok_or(Failure::NoSolution)?)
                }
            };
            evaluations += cost;
            for (node, &value) in solution.iter().zip(found) {
                self.registers[node.index()] = R::of(value);
            }
        }
        Ok(evaluations)
    }

    /// Follows a result that is not finite back to the first operation that was given finite numbers.
    #[cold]
    fn cause(&mut self) -> Failure {
        self.graph.evaluate(&mut self.registers);
        let value = |node: NodeId| self.registers[node.index()].wide();
        let is_lost = |node: &NodeId| !value(*node).is_finite();
        let first = self.end.nodes().find(is_lost);
        let origin = std::iter::successors(first, |&node| self.graph.operation(node).operands().find(is_lost)).last();
        // A quotient or a power may also just be too large.
        let is_undefined = |&node: &NodeId| match self.graph.operation(node) {
            Operation::Binary(Binary::Div, _, divisor) => value(divisor) == 0.0,
            Operation::Binary(Binary::Pow, base, _) => value(node).is_nan() || value(base) == 0.0,
            Operation::Unary(..) | Operation::Binary(Binary::Mod, ..) => {
                value(node).is_nan() || value(node) == f64::NEG_INFINITY
            }
            Operation::Constant(_) => true,
            Operation::Input | Operation::Binary(..) => false,
        };
        origin
            .filter(is_undefined)
            .and_then(|node| self.risks.get(&node))
            .map_or(Failure::Overflow, |text| Failure::Undefined(Arc::clone(text)))
    }

    /// Takes one step, and records it for each unknown. The state is left as the step ends, finite or not.
    pub(crate) fn trace(
        method: &impl Step,
        equations: &Arc<Equations>,
        (state, memory): (&mut State, &mut Memory),
        (t, dt): (f64, f64),
    ) -> Vec<Trace> {
        let mut compiled = Self::new(method, equations, memory, Some(dt));
        compiled.load(state, memory);
        let has_no_solution = compiled.step(t) == Err(Failure::NoSolution);
        for node in compiled.solves.iter().flat_map(|(_, implicit)| &implicit.solution).filter(|_| has_no_solution) {
            compiled.registers[node.index()] = R::of(f64::NAN);
        }
        compiled.graph.evaluate(&mut compiled.registers);
        // The same operations in the same order give the same nodes, so the values are those of the step that ran.
        let builder = GraphBuilder::new(Graph::in_precision_of::<R>());
        let mut symbolic = Symbolic::new(equations, &builder, memory, Some(dt));
        let recalled = symbolic.recalled;
        method.step(&mut symbolic);
        symbolic.values = compiled.registers.iter().map(|value| value.wide()).collect();
        if has_no_solution {
            compiled.registers.fill(R::of(f64::NAN));
        }
        compiled.store(state, memory);
        let trace = |unknown: usize| {
            symbolic.recalled = recalled;
            traced(method, &mut symbolic, unknown, &[]).1
        };
        (0..equations.unknowns.len()).map(trace).collect()
    }
}
