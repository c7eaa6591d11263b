//! Steps typed equations symbolically: every operation of the method becomes a node of one graph.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::single::Scalar;
use super::{MEMORY_SLOTS, Memory, Operand, Slots, Solved, Start, StateOf, StateVector, Stepper, Val, Value};
use crate::formula::{Binary, Graph, NodeId, Unary};
use crate::methods::tableau::Tableau;
use crate::system::{Equations, Vector};

/// The graph, and the values that a method has been handed: one node for a scalar, or one for each unknown.
#[derive(Default)]
pub(super) struct GraphBuilder {
    pub graph: Graph,
    values: Vec<Vec<NodeId>>,
}

impl GraphBuilder {
    pub(super) fn new(graph: Graph) -> RefCell<Self> {
        RefCell::new(Self { graph, values: Vec::new() })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Symbol<'a> {
    index: usize,
    builder: &'a RefCell<GraphBuilder>,
}

impl<'a> Symbol<'a> {
    fn new(builder: &'a RefCell<GraphBuilder>, nodes: Vec<NodeId>) -> Self {
        let values = &mut builder.borrow_mut().values;
        values.push(nodes);
        Self { index: values.len() - 1, builder }
    }

    /// A new input that is one number.
    pub(super) fn input(builder: &'a RefCell<GraphBuilder>) -> Self {
        let node = builder.borrow_mut().graph.input();
        Self::new(builder, vec![node])
    }

    pub(super) fn nodes(self) -> Vec<NodeId> {
        self.builder.borrow().values[self.index].clone()
    }

    /// A scalar is the same for every unknown.
    pub(super) fn node(self, unknown: usize) -> NodeId {
        let nodes = &self.builder.borrow().values[self.index];
        nodes[unknown.min(nodes.len() - 1)]
    }
}

impl Operand for Symbol<'_> {
    fn constant(self, value: f64) -> Self {
        let node = self.builder.borrow_mut().graph.constant(value);
        Self::new(self.builder, vec![node])
    }

    fn unary(self, operation: Unary) -> Self {
        Self::new(
            self.builder,
            self.nodes().into_iter().map(|a| self.builder.borrow_mut().graph.unary(operation, a)).collect(),
        )
    }

    fn binary(self, operation: Binary, other: Self) -> Self {
        let nodes = {
            let GraphBuilder { graph, values } = &mut *self.builder.borrow_mut();
            let [a, b] = [&values[self.index], &values[other.index]];
            let part = |nodes: &[NodeId], unknown: usize| nodes[unknown.min(nodes.len() - 1)];
            (0..a.len().max(b.len()))
                .map(|unknown| graph.binary(operation, part(a, unknown), part(b, unknown)))
                .collect()
        };
        Self::new(self.builder, nodes)
    }
}

impl Scalar for Symbol<'_> {
    fn number(self) -> f64 {
        f64::NAN
    }
}

/// An implicit equation. Its solution enters the graph as inputs.
#[derive(Debug)]
pub(super) struct Implicit {
    /// `t`, the packed state that it starts from, and the `h` of the positions and of the velocities.
    pub given: Vec<NodeId>,
    /// A packed state, or for a tableau the packed slope of each stage.
    pub solution: Vec<NodeId>,
    pub tableau: Option<Tableau>,
}

/// The graph's first inputs are `t`, the packed state, each value that the last step kept, and `dt` unless it is fixed.
pub(super) struct Symbolic<'a> {
    equations: &'a Equations,
    builder: &'a RefCell<GraphBuilder>,
    start: Start<Value<Symbol<'a>>>,
    pub recalled: [Option<Value<Symbol<'a>>>; MEMORY_SLOTS],
    /// The slots that the method has asked for.
    pub asked: Slots,
    /// The nodes of the equations' own graph that their typed derivatives need.
    needed: Vec<NodeId>,
    /// The derivatives at each `t` and packed state that they have been asked for at.
    calls: HashMap<Vec<NodeId>, Vec<NodeId>>,
    pub kept: [Vec<NodeId>; MEMORY_SLOTS],
    pub implicits: Vec<Implicit>,
    pub evaluations: u64,
    /// The text of each node that may have no value.
    pub risks: HashMap<NodeId, Arc<str>>,
    /// Every node's value, once the step has been taken. Only a trace needs them.
    pub values: Vec<f64>,
}

impl<'a> Symbolic<'a> {
    pub(super) fn new(
        equations: &'a Equations,
        builder: &'a RefCell<GraphBuilder>,
        memory: &Memory,
        dt: Option<f64>,
    ) -> Self {
        let inputs = |count: usize| (0..count).map(|_| builder.borrow_mut().graph.input()).collect::<Vec<NodeId>>();
        let t = Value(Symbol::new(builder, inputs(1)));
        let y = unpacked(equations, builder, &inputs(equations.order()));
        let recall = |slot: usize| {
            (memory.kept & (1 << slot) != 0).then(|| Value(Symbol::new(builder, inputs(memory.slots[slot].len()))))
        };
        let recalled = std::array::from_fn(recall);
        let dt = Value(dt.map_or_else(|| Symbol::new(builder, inputs(1)), |dt| t.0.constant(dt)));
        Self {
            equations,
            builder,
            start: Start { x: y.x, v: y.v, t, dt, k: Value(t.0.constant(equations.damping)) },
            recalled,
            asked: 0,
            needed: equations
                .graph
                .needed_for(&equations.unknowns.iter().map(|unknown| unknown.node).collect::<Vec<NodeId>>()),
            calls: HashMap::new(),
            kept: Default::default(),
            implicits: Vec::new(),
            evaluations: 0,
            risks: HashMap::new(),
            values: Vec::new(),
        }
    }

    pub(super) fn packed(&self, y: StateOf<Self>) -> Vec<NodeId> {
        let unknowns = || self.equations.unknowns.iter().enumerate();
        let velocities =
            unknowns().filter(|(_, unknown)| unknown.velocity.is_some()).map(|(index, _)| y.v.0.node(index));
        unknowns().map(|(index, _)| y.x.0.node(index)).chain(velocities).collect()
    }

    /// The solution of an implicit equation, which is entered once however often it is asked for.
    fn solution(
        &mut self,
        y: StateOf<Self>,
        t: Val<Self>,
        h: [Val<Self>; 2],
        tableau: Option<&Tableau>,
    ) -> Vec<NodeId> {
        let given = [vec![t.0.node(0)], self.packed(y), h.map(|h| h.0.node(0)).to_vec()].concat();
        if let Some(known) = self.implicits.iter().find(|known| known.given == given) {
            return known.solution.clone();
        }
        let count = self.equations.order() * tableau.map_or(1, Tableau::stages);
        let solution: Vec<NodeId> = (0..count).map(|_| self.builder.borrow_mut().graph.input()).collect();
        self.implicits.push(Implicit { given, solution: solution.clone(), tableau: tableau.cloned() });
        solution
    }

    /// For each unknown, its part of `second` if it is of second order, and otherwise its part of `first`.
    fn by_order(&self, first: Val<Self>, second: Val<Self>) -> Val<Self> {
        let part = |index: usize| if self.is_first_order(index) { first } else { second }.0.node(index);
        Value(Symbol::new(self.builder, (0..self.equations.unknowns.len()).map(part).collect()))
    }
}

fn unpacked<'a>(
    equations: &Equations,
    builder: &'a RefCell<GraphBuilder>,
    packed: &[NodeId],
) -> StateVector<Symbol<'a>> {
    let zero = builder.borrow_mut().graph.constant(0.0);
    let velocities = equations.unknowns.iter().map(|unknown| unknown.velocity.map_or(zero, |place| packed[place]));
    StateVector {
        x: Value(Symbol::new(builder, packed[..equations.unknowns.len()].to_vec())),
        v: Value(Symbol::new(builder, velocities.collect())),
    }
}

impl<'a> Stepper for Symbolic<'a> {
    type Operand = Symbol<'a>;

    fn start(&self) -> Start<Val<Self>> {
        self.start
    }

    fn define(&mut self, _: &str, value: Val<Self>) -> Val<Self> {
        value
    }

    /// Each unknown's highest derivative, as it was typed.
    fn force(&mut self, _: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.evaluations += 1;
        let at = [vec![t.0.node(0)], self.packed(StateVector { x, v })].concat();
        let Equations { graph, inputs, unknowns, risks, .. } = self.equations;
        let rates = self.calls.entry(at).or_insert_with_key(|at| {
            let places = self.builder.borrow_mut().graph.copy(
                graph,
                &self.needed,
                inputs.iter().copied().zip(at.iter().copied()),
            );
            self.risks.extend(self.needed.iter().filter_map(|node| Some((places[node], Arc::clone(risks.get(node)?)))));
            unknowns.iter().map(|unknown| places[&unknown.node]).collect()
        });
        Value(Symbol::new(self.builder, rates.clone()))
    }

    fn acceleration(&mut self, name: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>) -> Val<Self> {
        self.force(name, x, v, t) - self.start.k * v
    }

    fn slope(&mut self, name: &str, y: StateOf<Self>, t: Val<Self>) -> StateOf<Self> {
        let rates = self.acceleration(name, y.x, y.v, t);
        StateVector { x: self.by_order(rates, y.v), v: self.by_order(Value(t.0.constant(0.0)), rates) }
    }

    fn solve_apart(&mut self, _: &str, y: StateOf<Self>, t: Val<Self>, h: [Val<Self>; 2]) -> Solved<Self::Operand> {
        let state = unpacked(self.equations, self.builder, &self.solution(y, t, h, None));
        Solved { state, position_rate: self.by_order((state.x - y.x) / h[1], state.v) }
    }

    fn solve_velocity(&mut self, name: &str, x: Val<Self>, v: Val<Self>, t: Val<Self>, h: [Val<Self>; 2]) -> Val<Self> {
        self.solve_apart(name, StateVector { x, v }, t, h).state.v
    }

    fn solve_stages(&mut self, tableau: &Tableau, slopes: &mut [StateOf<Self>]) {
        let solution = self.solution(self.state(), self.start.t, [self.start.dt; 2], Some(tableau));
        for (slope, packed) in slopes.iter_mut().zip(solution.chunks_exact(self.equations.order())) {
            *slope = unpacked(self.equations, self.builder, packed);
        }
    }

    fn recall(&mut self, _: &str, slot: usize) -> Option<Val<Self>> {
        self.asked |= 1 << slot;
        self.recalled[slot]
    }

    fn forget(&mut self) {
        self.recalled = [None; MEMORY_SLOTS];
        self.kept = Default::default();
    }

    fn keep(&mut self, slot: usize, value: Val<Self>) {
        self.kept[slot] = value.0.nodes();
    }

    fn force_depends_on_velocity(&self) -> bool {
        self.equations.inputs[1 + self.equations.unknowns.len()..]
            .iter()
            .any(|input| self.needed.binary_search(input).is_ok())
    }

    fn is_first_order(&self, unknown: usize) -> bool {
        self.equations.unknowns[unknown].velocity.is_none()
    }

    fn peek(&mut self, value: Val<Self>, unknown: usize) -> Vector {
        Vector::new(self.values.get(value.0.node(unknown).index()).copied().unwrap_or(f64::NAN), 0.0, 0.0)
    }
}
