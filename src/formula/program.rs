//! A graph made ready to run: a flat list of instructions over numbered registers. It has no jumps, so it always ends.
//!
//! Choosing what an instruction does costs more than doing it. So all sums, differences and products have one form,
//! `a·b ± c·d`. Multiplying by 1 and adding −0 change no bit, and every operation is rounded as it would be alone.

use super::{Binary, Graph, NodeId, Operation, Real, Unary};

#[derive(Clone, Copy, Debug)]
enum Rare {
    Unary(Unary),
    Binary(Binary),
}

#[derive(Clone, Copy, Debug)]
struct Instruction {
    /// What it does to `a` and `b`, unless it has the usual form.
    rare: Option<Rare>,
    subtracts: bool,
    /// Registers.
    to: u32,
    operands: [u32; 4],
}

/// Each node of the graph has the register of its own index. The two after them hold 1 and −0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    instructions: Vec<Instruction>,
}

impl Graph {
    /// Registers for any program of this graph as it is now, with the constants in place.
    pub(crate) fn registers<R: Real>(&self) -> Vec<R> {
        self.ids().map(|id| self.constant_at(id).unwrap_or(0.0)).chain([1.0, -0.0]).map(R::of).collect()
    }

    /// Works out every node, one at a time. It is slower than a program, and leaves no register unset.
    pub(crate) fn evaluate<R: Real>(&self, registers: &mut [R]) {
        for id in self.ids() {
            registers[id.index()] = match self.operation(id) {
                Operation::Input | Operation::Constant(_) => continue,
                Operation::Unary(operator, a) => operator.of(registers[a.index()]),
                Operation::Binary(operator, a, b) => operator.of(registers[a.index()], registers[b.index()]),
            };
        }
    }
}

impl Rare {
    #[inline(never)]
    fn of<R: Real>(self, a: R, b: R) -> R {
        match self {
            Self::Unary(operator) => operator.of(a),
            Self::Binary(operator) => operator.of(a, b),
        }
    }
}

impl Program {
    /// Works out `outputs`. Other registers that it passes through may be left unset.
    pub(crate) fn new(graph: &Graph, outputs: &[NodeId]) -> Self {
        let needed = graph.needed_for(outputs);
        let mut uses = vec![0_u32; graph.len()];
        for id in needed.iter().flat_map(|&id| graph.operation(id).operands()).chain(outputs.iter().copied()) {
            uses[id.index()] += 1;
        }
        let one = graph.len();
        let nothing = one + 1;
        // From the end, so that a product is known to be part of a later sum before its own turn comes.
        let mut is_merged = vec![false; graph.len()];
        let mut instructions = Vec::new();
        for &id in needed.iter().rev() {
            if is_merged[id.index()] {
                continue;
            }
            let mut factors = |term: NodeId| match graph.operation(term) {
                Operation::Binary(Binary::Mul, a, b) if uses[term.index()] == 1 => {
                    is_merged[term.index()] = true;
                    [a.index(), b.index()]
                }
                _ => [term.index(), one],
            };
            let operation = graph.operation(id);
            let (rare, [[a, b], [c, d]]) = match operation {
                Operation::Constant(_) | Operation::Input => continue,
                Operation::Binary(Binary::Add | Binary::Sub, a, b) => (None, [factors(a), factors(b)]),
                Operation::Binary(Binary::Mul, a, b) => (None, [[a.index(), b.index()], [nothing, one]]),
                Operation::Unary(Unary::Neg, a) => (None, [[nothing, one], factors(a)]),
                Operation::Unary(operator, a) => (Some(Rare::Unary(operator)), [[a.index(); 2]; 2]),
                Operation::Binary(operator, a, b) => (Some(Rare::Binary(operator)), [[a.index(), b.index()]; 2]),
            };
            let subtracts = matches!(operation, Operation::Binary(Binary::Sub, ..) | Operation::Unary(Unary::Neg, _));
            instructions.push(Instruction {
                rare,
                subtracts,
                to: id.index() as u32,
                operands: [a, b, c, d].map(|index| index as u32),
            });
        }
        instructions.reverse();
        Self { instructions }
    }

    pub(crate) fn len(&self) -> usize {
        self.instructions.len()
    }

    /// As [`Self::run`] on `N` sets of inputs, which share the cost of choosing what each instruction does.
    pub(crate) fn run_together<const N: usize>(&self, registers: &mut [[f64; N]]) {
        for instruction in &self.instructions {
            let [a, b, c, d] = instruction.operands.map(|operand| &registers[operand as usize]);
            registers[instruction.to as usize] = match instruction.rare {
                None if instruction.subtracts => std::array::from_fn(|i| a[i] * b[i] - c[i] * d[i]),
                None => std::array::from_fn(|i| a[i] * b[i] + c[i] * d[i]),
                Some(Rare::Unary(Unary::Sin)) => std::array::from_fn(|i| Real::sin(a[i])),
                Some(rare) => std::array::from_fn(|i| rare.of(a[i], b[i])),
            };
        }
    }

    #[inline]
    pub(crate) fn run<R: Real>(&self, registers: &mut [R]) {
        for instruction in &self.instructions {
            let operand = |index: usize| registers[instruction.operands[index] as usize];
            registers[instruction.to as usize] = match instruction.rare {
                None if instruction.subtracts => operand(0) * operand(1) - operand(2) * operand(3),
                None => operand(0) * operand(1) + operand(2) * operand(3),
                Some(Rare::Unary(Unary::Sin)) => operand(0).sin(),
                Some(rare) => rare.of(operand(0), operand(1)),
            };
        }
    }
}
