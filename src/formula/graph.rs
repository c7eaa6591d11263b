//! Formulas as one list of operations, in which whatever they have in common stands once.

use foldhash::HashMap;

use super::{Binary, Function, Real, Unary};

/// A place in a [`Graph`]. An operation refers only to places before its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    /// The bits of an `f64`.
    Constant(u64),
    /// A value that is given from outside.
    Input,
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
}

impl Operation {
    pub(crate) fn operands(self) -> impl Iterator<Item = NodeId> {
        match self {
            Self::Constant(_) | Self::Input => [None, None],
            Self::Unary(_, a) => [Some(a), None],
            Self::Binary(_, a, b) => [Some(a), Some(b)],
        }
        .into_iter()
        .flatten()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    operations: Vec<Operation>,
    known: HashMap<Operation, NodeId>,
    /// Whether constants are combined in single precision, as a lane in that precision would combine them.
    is_single: bool,
    is_verbatim: bool,
}

impl Graph {
    pub(crate) fn in_precision_of<R: Real>() -> Self {
        Self { is_single: R::EPSILON > f64::EPSILON, ..Self::default() }
    }

    /// A graph that rewrites no operation, so that even the sign of a zero and the last bit of a cube stay.
    pub(crate) fn verbatim(self) -> Self {
        Self { is_verbatim: true, ..self }
    }

    /// A node of its own that has the value of `a`.
    pub(crate) fn copy_of(&mut self, a: NodeId) -> NodeId {
        let one = self.constant(1.0);
        self.push(Operation::Binary(Binary::Mul, a, one))
    }

    pub(crate) fn len(&self) -> usize {
        self.operations.len()
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.operations.len() as u32).map(NodeId)
    }

    pub(crate) fn operation(&self, id: NodeId) -> Operation {
        self.operations[id.index()]
    }

    /// The value of a node that depends on no input.
    pub(crate) fn constant_at(&self, id: NodeId) -> Option<f64> {
        if let Operation::Constant(bits) = self.operation(id) { Some(f64::from_bits(bits)) } else { None }
    }

    fn push(&mut self, operation: Operation) -> NodeId {
        let next = NodeId(self.operations.len() as u32);
        let id = if operation == Operation::Input { next } else { *self.known.entry(operation).or_insert(next) };
        if id == next {
            self.operations.push(operation);
        }
        id
    }

    pub(crate) fn input(&mut self) -> NodeId {
        self.push(Operation::Input)
    }

    pub(crate) fn constant(&mut self, value: f64) -> NodeId {
        let value = if self.is_single { f64::from(value as f32) } else { value };
        self.push(Operation::Constant(value.to_bits()))
    }

    pub(crate) fn unary(&mut self, operator: Unary, a: NodeId) -> NodeId {
        match self.constant_at(a) {
            Some(a) if self.is_single => self.constant(operator.of(a as f32).into()),
            Some(a) => self.constant(operator.of(a)),
            None => self.push(Operation::Unary(operator, a)),
        }
    }

    /// What has no effect on a finite number is left out, such as adding 0 or multiplying by 1.
    pub(crate) fn binary(&mut self, operator: Binary, a: NodeId, b: NodeId) -> NodeId {
        match (operator, self.constant_at(a), self.constant_at(b)) {
            (_, Some(a), Some(b)) if self.is_single => self.constant(operator.of(a as f32, b as f32).into()),
            (_, Some(a), Some(b)) => self.constant(operator.of(a, b)),
            _ if self.is_verbatim => self.push(Operation::Binary(operator, a, b)),
            (Binary::Add | Binary::Sub, _, Some(0.0)) | (Binary::Mul | Binary::Div | Binary::Pow, _, Some(1.0)) => a,
            (Binary::Add, Some(0.0), _) | (Binary::Mul, Some(1.0), _) | (Binary::Unless, Some(0.0), _) => b,
            (Binary::Mul, Some(0.0), _) | (Binary::Mul | Binary::When | Binary::Unless, _, Some(0.0)) => {
                self.constant(0.0)
            }
            (Binary::When, Some(0.0), _) | (Binary::Unless, Some(_), _) => self.constant(0.0),
            (Binary::When, Some(_), _) => b,
            (Binary::Pow, _, Some(2.0)) => self.push(Operation::Binary(Binary::Mul, a, a)),
            (Binary::Pow, _, Some(power @ (3.0 | 4.0))) => {
                let square = self.binary(Binary::Mul, a, a);
                self.binary(Binary::Mul, square, if power == 3.0 { a } else { square })
            }
            _ => self.push(Operation::Binary(operator, a, b)),
        }
    }

    /// `a` where `test` is not 0, and otherwise `b`. The other one may have no value.
    pub(crate) fn choice(&mut self, test: NodeId, a: NodeId, b: NodeId) -> NodeId {
        let when = self.binary(Binary::When, test, a);
        let unless = self.binary(Binary::Unless, test, b);
        self.binary(Binary::Add, when, unless)
    }

    /// `None` for the wrong number of arguments.
    pub(crate) fn call(&mut self, function: Function, arguments: &[NodeId]) -> Option<NodeId> {
        match (function, arguments) {
            (Function::Unary(operator), &[a]) => Some(self.unary(operator, a)),
            (Function::Binary(operator), &[a, b]) => Some(self.binary(operator, a, b)),
            (Function::If, &[test, a, b]) => Some(self.choice(test, a, b)),
            _ => None,
        }
    }

    /// The nodes that `outputs` are worked out from, themselves included, in order.
    pub(crate) fn needed_for(&self, outputs: &[NodeId]) -> Vec<NodeId> {
        let mut is_needed = vec![false; self.len()];
        for output in outputs {
            is_needed[output.index()] = true;
        }
        for id in self.ids().rev() {
            if is_needed[id.index()] {
                self.operation(id).operands().for_each(|operand| is_needed[operand.index()] = true);
            }
        }
        self.ids().filter(|id| is_needed[id.index()]).collect()
    }

    /// For each node, whether it is worked out from any of the `inputs`.
    pub(crate) fn depending_on(&self, inputs: &[NodeId]) -> Vec<bool> {
        let mut depends = vec![false; self.len()];
        inputs.iter().for_each(|input| depends[input.index()] = true);
        for id in self.ids() {
            depends[id.index()] |= self.operation(id).operands().any(|operand| depends[operand.index()]);
        }
        depends
    }

    /// For each output, the places among the `inputs` of those that it is worked out from.
    pub(crate) fn inputs_used(&self, outputs: &[NodeId], inputs: &[NodeId]) -> Vec<Vec<usize>> {
        let needed = self.needed_for(outputs);
        let mut used = vec![Vec::new(); outputs.len()];
        let mut bits = vec![0_u128; self.len()];
        // A bit for each of so many inputs at a time.
        for (first, some) in (0..).step_by(u128::BITS as usize).zip(inputs.chunks(u128::BITS as usize)) {
            bits.fill(0);
            some.iter().enumerate().for_each(|(bit, input)| bits[input.index()] = 1 << bit);
            for &id in &needed {
                bits[id.index()] |= self.operation(id).operands().fold(0, |all, operand| all | bits[operand.index()]);
            }
            for (used, own) in
                used.iter_mut().zip(outputs.iter().map(|output| bits[output.index()])).filter(|(_, own)| *own != 0)
            {
                used.extend((0..some.len()).filter(|bit| own >> bit & 1 == 1).map(|bit| first + bit));
            }
        }
        used
    }

    /// Whether each output is a sum of constants times the `inputs`, plus anything that does not depend on those.
    pub(crate) fn is_linear_in(&self, outputs: &[NodeId], inputs: &[NodeId]) -> bool {
        let depends = self.depending_on(inputs);
        let is_constant = |node: NodeId| self.constant_at(node).is_some();
        self.needed_for(outputs).into_iter().all(|node| match self.operation(node) {
            Operation::Input | Operation::Unary(Unary::Neg, _) | Operation::Binary(Binary::Add | Binary::Sub, ..) => {
                true
            }
            Operation::Binary(Binary::Mul, a, b) if is_constant(a) || is_constant(b) => true,
            Operation::Binary(Binary::Div, _, b) if is_constant(b) => true,
            _ => !depends[node.index()],
        })
    }

    /// A graph that starts with the `inputs` and holds only what the `outputs` need, and their places in it.
    pub(super) fn extract(&self, inputs: &[NodeId], outputs: &[NodeId]) -> (Self, Vec<NodeId>) {
        let mut own = Self::default();
        let inputs: Vec<(NodeId, NodeId)> = inputs.iter().map(|&input| (input, own.input())).collect();
        let places = own.copy(self, &self.needed_for(outputs), inputs);
        (own, outputs.iter().map(|output| places[output]).collect())
    }

    /// Writes the `nodes` of `other` again in this graph, with each of its inputs replaced as `inputs` says. Gives the
    /// new place of each of them.
    pub(crate) fn copy(
        &mut self,
        other: &Self,
        nodes: &[NodeId],
        inputs: impl IntoIterator<Item = (NodeId, NodeId)>,
    ) -> HashMap<NodeId, NodeId> {
        let mut places: HashMap<NodeId, NodeId> = inputs.into_iter().collect();
        for &id in nodes {
            let place = match other.operation(id) {
                Operation::Input => continue,
                Operation::Constant(bits) => self.constant(f64::from_bits(bits)),
                Operation::Unary(operator, a) => self.unary(operator, places[&a]),
                Operation::Binary(operator, a, b) => self.binary(operator, places[&a], places[&b]),
            };
            places.insert(id, place);
        }
        places
    }
}
