//! A step of one oscillator as a flat program, for a method that is read from text.
//!
//! [`Single`] takes the step on symbols, so the program has the very operations that it would carry out on numbers.

use super::symbolic::{GraphBuilder, Symbol};
use super::{Operand as _, Single, Slots, Step, slots_in};
use crate::formula::{Graph, NodeId, Program, Real};
use crate::system::Oscillator;

#[derive(Debug)]
pub(crate) struct CompiledSingle<R> {
    system: Oscillator,
    dt: R,
    program: Program,
    registers: Vec<R>,
    /// `t`, `x` and `v`, and then the new `x` and `v`.
    inputs: [NodeId; 3],
    outputs: [NodeId; 2],
    /// The slots of memory that a step starts with and those that it keeps: as a set, and each with its node.
    recalls: (Slots, Vec<(usize, NodeId)>),
    keeps: (Slots, Vec<(usize, NodeId)>),
    evaluations: u64,
}

impl<R: Real> CompiledSingle<R> {
    /// For the next step of `single`. The method must not be an implicit tableau, whose solve needs numbers.
    pub(crate) fn new(method: &impl Step, single: &Single<R>) -> Self {
        let builder = GraphBuilder::new(Graph::in_precision_of::<R>().verbatim());
        let [t, x, v] = [(); 3].map(|()| Symbol::input(&builder));
        let mut symbolic = Single::at(single.system, [x, v], t.constant(single.dt.wide()));
        (symbolic.t, symbolic.kept) = (t, single.kept);
        symbolic.memory = symbolic.memory.map(|_| Symbol::input(&builder));
        let in_use = |single: &Single<Symbol>| {
            let slots = slots_in(single.kept);
            (single.kept, slots.map(|slot| (slot, single.memory[slot].node(0))).collect::<Vec<(usize, NodeId)>>())
        };
        let recalls = in_use(&symbolic);
        let next = method.step(&mut symbolic);
        symbolic.finish(next);
        let keeps = in_use(&symbolic);
        let (inputs, outputs) = ([t, x, v].map(|input| input.node(0)), [symbolic.x, symbolic.v].map(|end| end.node(0)));
        let evaluations = symbolic.evaluations;
        let mut graph = builder.take().graph;
        let wanted: Vec<NodeId> = keeps.1.iter().map(|&(_, node)| node).chain(outputs).collect();
        let program = Program::new(&mut graph, &wanted);
        let (system, dt) = (*single.system, single.dt);
        Self { system, dt, program, registers: graph.registers(), inputs, outputs, recalls, keeps, evaluations }
    }

    /// Whether it was compiled for this system and this step size.
    pub(crate) fn is_for(&self, system: &Oscillator, dt: f64) -> bool {
        self.system == *system && self.dt == R::of(dt)
    }

    #[inline(always)]
    pub(crate) fn starts_with(&self, memory: Slots) -> bool {
        self.recalls.0 == memory
    }

    /// As [`Single::advance`].
    #[inline(always)]
    pub(crate) fn advance(&mut self, single: &mut Single<R>, t: f64) {
        let registers = &mut self.registers[..];
        for (input, value) in self.inputs.into_iter().zip([R::of(t), single.x, single.v]) {
            registers[input.index()] = value;
        }
        self.recalls.1.iter().for_each(|&(slot, node)| registers[node.index()] = single.memory[slot]);
        self.program.run(registers);
        self.keeps.1.iter().for_each(|&(slot, node)| single.memory[slot] = registers[node.index()]);
        [single.x, single.v] = self.outputs.map(|output| registers[output.index()]);
        single.kept = self.keeps.0;
        single.evaluations += self.evaluations;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::rule::{Rule, SHIPPED};

    /// With what a graph usually rewrites: a cube, a factor 0 and a term 0.
    const AWKWARD: &str = "keep p = x\nv = v * exp(-k*dt)^3 + f(x + 0*p, v, t + 0) * dt\np = x\nx = -(0*v - x - v*dt)";

    fn assert_same_steps<R: Real>(rule: &Rule, system: &Oscillator) {
        let mut direct = Single::<R>::new(system, 0.8, -1.1, 0.07);
        let mut compiled = direct;
        for t in (0..12).map(|step| 0.07 * f64::from(step)) {
            direct.advance(rule, t);
            CompiledSingle::new(rule, &compiled).advance(&mut compiled, t);
            let [found, expected] = [compiled, direct].map(|end| (end.x, end.v, end.kept, end.evaluations));
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{}", rule.id());
        }
    }

    #[test]
    fn the_program_of_a_rule_gives_the_bits_of_its_steps() {
        let plain = Oscillator::unit(3.1, 0.4);
        let mut driven = plain;
        (driven.push, driven.dashpot, driven.drive, driven.drive_omega) = (-9.8, 0.2, 0.6, 1.7);
        for (name, text) in SHIPPED.iter().map(|shipped| (shipped.id, shipped.text)).chain([("awkward", AWKWARD)]) {
            let rule = Rule::parse(name, text).unwrap();
            for system in
                [plain, driven].iter().filter(|_| !rule.tableau().is_some_and(|tableau| tableau.is_implicit()))
            {
                assert_same_steps::<f64>(&rule, system);
                assert_same_steps::<f32>(&rule, system);
            }
        }
    }
}
