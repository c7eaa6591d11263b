//! A few nodes of a graph as a function of their own.

use std::cell::Cell;

use super::{Graph, NodeId, Program, Real};

thread_local! {
    /// Spares an allocation in each call.
    static REGISTERS: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    program: Program,
    /// With the constants in place. The inputs come first.
    registers: Vec<f64>,
    outputs: Vec<usize>,
}

impl Routine {
    /// `inputs` must hold every input that the `outputs` depend on.
    pub(crate) fn new(graph: &Graph, inputs: &[NodeId], outputs: &[NodeId]) -> Self {
        let (mut own, outputs) = graph.extract(inputs, outputs);
        Self {
            program: Program::new(&mut own, &outputs),
            registers: own.registers(),
            outputs: outputs.iter().map(|output| output.index()).collect(),
        }
    }

    /// The operations in one call.
    pub(crate) fn cost(&self) -> usize {
        self.program.cost()
    }

    /// Registers for [`Self::call_with`].
    pub(crate) fn registers<R: Real>(&self) -> Vec<R> {
        self.registers.iter().map(|&value| R::of(value)).collect()
    }

    /// Works the outputs out in the precision of `registers`. The inputs are `t` and then `state`.
    #[inline]
    pub(crate) fn call_with<R: Real>(
        &self,
        registers: &mut [R],
        t: f64,
        state: impl IntoIterator<Item = f64>,
        outputs: &mut [f64],
    ) {
        registers[0] = R::of(t);
        for (register, value) in registers[1..].iter_mut().zip(state) {
            *register = R::of(value);
        }
        self.program.run(registers);
        for (output, &register) in outputs.iter_mut().zip(&self.outputs) {
            *output = registers[register].wide();
        }
    }

    /// Works the outputs out in double precision.
    pub(crate) fn call(&self, t: f64, state: impl IntoIterator<Item = f64>, outputs: &mut [f64]) {
        let mut registers = REGISTERS.take();
        registers.clone_from(&self.registers);
        self.call_with(&mut registers, t, state, outputs);
        REGISTERS.set(registers);
    }

    /// Works the outputs out for `N` times and states, each number of which is given for them all. `work` is scratch space.
    pub(crate) fn call_together<const N: usize>(
        &self,
        (times, states): ([f64; N], &[[f64; N]]),
        outputs: &mut [[f64; N]],
        work: &mut Vec<f64>,
    ) {
        work.resize(N * self.registers.len(), 0.0);
        let (registers, _) = work.as_chunks_mut::<N>();
        registers.iter_mut().zip(&self.registers).for_each(|(register, value)| *register = [*value; N]);
        registers[0] = times;
        registers[1..].iter_mut().zip(states).for_each(|(register, values)| *register = *values);
        self.program.run_together(registers);
        outputs.iter_mut().zip(&self.outputs).for_each(|(output, &register)| *output = registers[register]);
    }

    /// As [`Self::values`], in the precision `R`.
    pub(crate) fn values_in<R: Real>(&self, t: f64, state: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut outputs = vec![0.0; self.outputs.len()];
        self.call_with::<R>(&mut self.registers(), t, state, &mut outputs);
        outputs
    }

    pub(crate) fn values(&self, t: f64, state: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut outputs = vec![0.0; self.outputs.len()];
        self.call(t, state, &mut outputs);
        outputs
    }
}
