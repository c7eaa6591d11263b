//! Springs and their dashpots: the tension `K·(length − rest) + dashpot·(rate of change of length)`, equal and
//! opposite on the two ends.

use std::array::from_fn;

use super::{Description, Force, ForceLook, Gives, Law, LinearPart};
use crate::base::i18n::tr;
use crate::formula::Real;
use crate::numerics::sum_of;
use crate::system::particles::spring_table::{
    Columns, Pulls, RUN, SHORT_RUN, direction, dot, geometry, length, specialised,
};
use crate::system::{Jacobian, Model, State, Totals, World};

pub(crate) struct Springs;

impl Force for Springs {
    fn gives(&self) -> Gives {
        Gives::Tension
    }

    fn add<R: Real>(&self, world: &World, x: &[R], v: &[R], _: R, out: &mut Totals<R>) {
        if !world.table.runs.is_empty() {
            specialised!(world, add_springs(x, v, out));
        }
    }

    fn potential(&self, world: &World, state: &State, survey: Option<Survey>) -> f64 {
        survey.unwrap_or_else(|| world.survey(state)).elastic
    }

    fn power_lost(&self, world: &World, state: &State, _: f64, survey: Option<Survey>) -> f64 {
        if world.has_dashpots() { survey.unwrap_or_else(|| world.survey(state)).dashpot_power } else { 0.0 }
    }

    fn add_to_jacobian<R: Real>(&self, world: &World, x: &[R], v: &[R], step: Option<R>, matrix: &mut Jacobian<R>) {
        specialised!(world, add_blocks(matrix, x, v, step));
    }

    /// Off a line, a spring's direction turns with its ends.
    fn linear_part(&self, model: &Model) -> Option<LinearPart> {
        ((model.dimension == 1 || model.springs.is_empty()) && !model.can_tear()).then_some(LinearPart::InTheWorld)
    }

    fn describe(&self, _: &Model, _: usize) -> Description {
        let name = tr!(spring);
        Description { name, look: ForceLook::Spring, law: Law::Springs, parameters: Vec::new(), frequency: None }
    }

    fn depends_on_velocity(&self, model: &Model) -> bool {
        model.springs.iter().any(|spring| spring.dashpot != 0.0)
    }
}

#[inline(always)]
fn add_springs<R: Real, const D: usize, const DASHPOTS: bool>(world: &World, x: &[R], v: &[R], out: &mut Totals<R>) {
    match world.table.longest_run {
        ..=SHORT_RUN => add_runs::<R, D, DASHPOTS, SHORT_RUN>(world, x, v, out),
        _ => add_runs::<R, D, DASHPOTS, RUN>(world, x, v, out),
    }
}

#[inline(always)]
fn add_runs<R: Real, const D: usize, const DASHPOTS: bool, const N: usize>(
    world: &World,
    x: &[R],
    v: &[R],
    out: &mut Totals<R>,
) {
    /// For a system with nothing broken. It stays in the nearest cache, as a long column would not.
    static ALL_INTACT: [f64; RUN] = [1.0; RUN];
    let table = &*world.table;
    let Pulls(pulls) = &mut Pulls([[R::ZERO; N]; D]);
    let Pulls([lengths]) = &mut Pulls([[R::ZERO; N]]);
    for run in &table.runs {
        let Some(run) = run.reaching(out.particles()) else { continue };
        let x = run.ends::<R, D>(x);
        let v = run.ends::<R, D>(v);
        let Columns { stiffness, rest, dashpot, sign } = table.columns(&run);
        let intact = if world.has_broken_springs { run.part(&world.intact) } else { &ALL_INTACT[..run.len] };
        // The square roots and the divisions have a loop each. In one, the processor would wait for both in turn.
        for i in 0..run.len.min(N) {
            let span = x.difference(i);
            lengths[i] = length(span, sign[i]);
            for axis in 0..D {
                pulls[axis][i] = span[axis];
            }
        }
        for i in 0..run.len.min(N) {
            let span: [R; D] = from_fn(
                #[inline(always)]
                |axis| pulls[axis][i],
            );
            let direction = direction(span, sign[i], lengths[i]);
            let mut tension = R::of(stiffness[i]) * (lengths[i] - R::of(rest[i]));
            if DASHPOTS {
                tension += R::of(dashpot[i]) * dot(direction, v.difference(i));
            }
            let tension = tension * R::of(intact[i]);
            for axis in 0..D {
                pulls[axis][i] = tension * direction[axis];
            }
        }
        // Adding each pull in the loop above would gain little, unless the order of the sums and so the last bits changed.
        run.scatter(pulls, out);
    }
}

#[inline(always)]
fn add_blocks<R: Real, const D: usize, const DASHPOTS: bool>(
    world: &World,
    matrix: &mut Jacobian<R>,
    x: &[R],
    v: &[R],
    step: Option<R>,
) {
    match world.table.longest_run {
        // In the browser a second copy of this loop is not worth its download.
        ..=SHORT_RUN if cfg!(not(target_arch = "wasm32")) => {
            add_blocks_of_runs::<R, D, DASHPOTS, SHORT_RUN>(world, matrix, x, v, step)
        }
        _ => add_blocks_of_runs::<R, D, DASHPOTS, RUN>(world, matrix, x, v, step),
    }
}

#[inline(always)]
fn add_blocks_of_runs<R: Real, const D: usize, const DASHPOTS: bool, const N: usize>(
    world: &World,
    matrix: &mut Jacobian<R>,
    x: &[R],
    v: &[R],
    step: Option<R>,
) {
    let table = &*world.table;
    let count = world.count();
    let (h, h_squared) = step.map_or((R::ZERO, R::ONE), |h| (h, h * matrix.reach));
    for column in [&mut matrix.along, &mut matrix.across].into_iter().chain(&mut matrix.direction[..D]) {
        column.resize(table.rest.len(), R::ZERO);
    }
    // Worked out on the stack, where the compiler can see that they overlap nothing, and so uses vector instructions.
    let Pulls([along, across]) = &mut Pulls([[R::ZERO; N]; 2]);
    let Pulls(directions) = &mut Pulls([[R::ZERO; N]; D]);
    let Pulls(entries) = &mut Pulls([[R::ZERO; N]; D]);
    for run in &table.runs {
        let x = run.ends::<R, D>(x);
        let v = run.ends::<R, D>(v);
        let Columns { stiffness, rest, dashpot, sign } = table.columns(run);
        let intact = run.part(&world.intact);
        for i in 0..run.len.min(N) {
            let (length, direction) = geometry(x.difference(i), sign[i]);
            let stiffness = R::of(stiffness[i] * intact[i]);
            let dashpot = R::of(dashpot[i] * intact[i]);
            let mut tension = stiffness * (length - R::of(rest[i]));
            if DASHPOTS && step.is_some() {
                tension += dashpot * dot(direction, v.difference(i));
            }
            across[i] = if D > 1 && length > R::ZERO { h_squared * tension / length } else { R::ZERO };
            let axial = h_squared * stiffness + h * dashpot;
            along[i] = axial - across[i];
            for axis in 0..D {
                let n = direction[axis];
                directions[axis][i] = n;
                entries[axis][i] = axial * n * n + across[i].abs() * (R::ONE - n * n);
            }
        }
        matrix.along[run.slots()].copy_from_slice(&along[..run.len]);
        matrix.across[run.slots()].copy_from_slice(&across[..run.len]);
        for axis in 0..D {
            matrix.direction[axis][run.slots()].copy_from_slice(&directions[axis][..run.len]);
            for end in [run.first + run.offset, run.first] {
                let diagonal = &mut matrix.diagonal[axis * count + end..][..run.len];
                diagonal.iter_mut().zip(&entries[axis]).for_each(|(total, &entry)| *total += entry);
            }
        }
    }
}

/// What one pass over the springs finds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Survey {
    /// J.
    pub elastic: f64,
    /// W.
    pub dashpot_power: f64,
    /// Whether an intact spring is past its elastic limit.
    pub overstretched: bool,
}

impl World {
    pub(crate) fn survey(&self, state: &State) -> Survey {
        if self.table.runs.is_empty() {
            return Survey::default();
        }
        specialised!(self, survey(&state.x, &state.v))
    }
}

#[inline(always)]
fn survey<R: Real, const D: usize, const DASHPOTS: bool>(world: &World, x: &[R], v: &[R]) -> Survey {
    let table = &*world.table;
    let mut found = Survey::default();
    let [mut lengths, mut energies, mut powers] = [[0.0; RUN]; 3];
    for run in &table.runs {
        let x = run.ends::<R, D>(x);
        let v = run.ends::<R, D>(v);
        let Columns { stiffness, rest, dashpot, sign } = table.columns(run);
        let longest = run.part(&table.longest);
        let shortest = run.part(&table.shortest);
        let intact = run.part(&world.intact);
        for i in 0..run.len.min(RUN) {
            let (length, direction) = geometry(x.difference(i), sign[i]);
            let length = length.wide();
            energies[i] = 0.5 * stiffness[i] * (length - rest[i]) * (length - rest[i]);
            lengths[i] = length;
            if DASHPOTS {
                let rate = dot(direction, v.difference(i)).wide();
                powers[i] = dashpot[i] * rate * rate;
            }
        }
        if world.can_tear() {
            for i in 0..run.len.min(RUN) {
                found.overstretched |= (intact[i] != 0.0) & ((lengths[i] > longest[i]) | (lengths[i] < shortest[i]));
            }
        }
        found.elastic += sum_of(&energies[..run.len], intact, |energy, intact| energy * intact);
        if DASHPOTS {
            found.dashpot_power += sum_of(&powers[..run.len], intact, |power, intact| power * intact);
        }
    }
    found
}
