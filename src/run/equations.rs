//! Steps of typed equations, each one run of a compiled program.

use std::sync::Arc;

use super::Stop;
use super::lane_state::LaneState;
use super::marks::Sample;
use super::stepping::Batch;
use crate::formula::Real;
use crate::methods::stepper::{Compiled, Memory};
use crate::scenario::LaneSpec;
use crate::system::{Equations, Reading, State};

/// The program that starts with this `memory`, with the lane loaded into it. Without a `dt` it takes steps of any size.
#[inline]
pub(super) fn prepare<'a, R: Real>(
    programs: &'a mut Vec<Compiled<R>>,
    equations: &Arc<Equations>,
    spec: &LaneSpec,
    dt: Option<f64>,
    state: &State,
    memory: &Memory,
) -> &'a mut Compiled<R> {
    let fits = |program: &Compiled<R>| program.is_for(equations, dt) && program.starts_with(memory);
    let index = programs.iter().position(fits).unwrap_or_else(|| {
        programs.retain(|program| program.is_for(equations, dt));
        programs.push(Compiled::new(&spec.method, equations, memory, dt));
        programs.len() - 1
    });
    programs[index].load(state, memory);
    &mut programs[index]
}

/// The state stays in the program's registers from step to step, for as long as one program can follow itself.
pub(super) fn run<R: Real>(
    lane: &mut LaneState,
    equations: &Arc<Equations>,
    spec: &LaneSpec,
    programs: &mut Vec<Compiled<R>>,
    Batch { stretch, steps, parts, mut marks }: Batch,
) -> Result<(), Stop> {
    let dt = Some(spec.own_dt(stretch.dt));
    let mut program = prepare(programs, equations, spec, dt, &lane.state, &lane.memory);
    let mut is_ready = true;
    let reading = equations.reading_routine();
    let mut registers: Vec<f64> = if marks.is_some() { reading.registers() } else { Vec::new() };
    for step in steps {
        for t in spec.own_steps(stretch, step, parts.clone()) {
            if !is_ready {
                program.store(&mut lane.state, &mut lane.memory);
                program = prepare(programs, equations, spec, dt, &lane.state, &lane.memory);
            }
            lane.evaluations += program.step(t).map_err(|failure| Stop::of(failure, step + 1))?;
            is_ready = program.follow_itself();
        }
        if let Some(marks) = &mut marks {
            let mut outputs = [0.0; Reading::OUTPUTS];
            reading.call_with(&mut registers, stretch.time(step + 1), program.state(), &mut outputs);
            let reading = Reading::of_equations(outputs);
            marks.samples.push(Sample { reading, ledger: lane.ledger, evaluations: lane.evaluations });
            marks.positions.extend(program.state().take(equations.unknowns.len()));
        }
    }
    program.store(&mut lane.state, &mut lane.memory);
    Ok(())
}
