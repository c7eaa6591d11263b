//! How the forces respond to a small change, as a matrix that is applied but never assembled.

use std::array::from_fn;

use super::forces::each_force;
use super::spring_table::{Pulls, RUN, dot, specialised};
use super::{Totals, World};
use crate::formula::Real;
use crate::numerics::convert;

/// The symmetric matrix `inertia·M + h·C + h·reach·K` at one state, where `K` and `C` are minus the
/// derivatives of the forces by position and by velocity. Rows of pinned particles are zero.
///
/// A dashpot's force also turns with its spring. That term is not symmetric and is left out, which
/// costs Newton's method a little speed and no accuracy.
#[derive(Debug, Default)]
pub(crate) struct Jacobian<R> {
    /// A spring's block is `along·n·nᵀ + across·I`, with `n` its direction. By slot.
    pub(super) along: Vec<R>,
    pub(super) across: Vec<R>,
    pub(super) direction: [Vec<R>; 3],
    /// Minus the derivative of each acceleration by its own velocity, 1/s, without the dashpots'. Flat.
    pub(super) friction: Vec<R>,
    /// The part of the diagonal that does not come from springs, flat.
    own: Vec<R>,
    /// The whole diagonal, with compression counted as tension so that it is positive. Flat.
    pub diagonal: Vec<R>,
    /// How far a change of velocity moves the positions, in seconds. In most steps it is `h`.
    pub(super) reach: R,
}

impl<R: Real> Jacobian<R> {
    /// The matrix of an implicit step of size `h` that ends at `(x, v)`.
    pub(crate) fn of_step(&mut self, world: &World, x: &[R], v: &[R], [reach, h]: [R; 2]) {
        self.reach = reach;
        self.prepare(world, x, v, Some(h));
    }

    /// The stiffness matrix `K` alone, at positions `x`.
    pub(crate) fn of_stiffness(&mut self, world: &World, x: &[R]) {
        self.prepare(world, x, x, None);
    }

    /// Accelerations add to `friction`. Forces in newtons then add to the springs' blocks and to the diagonal.
    fn prepare(&mut self, world: &World, x: &[R], v: &[R], step: Option<R>) {
        self.friction.clear();
        self.friction.resize(x.len(), R::ZERO);
        each_force!(world.model(), |force| {
            if !force.gives().is_in_newtons() {
                force.add_to_jacobian(world, x, v, step, self);
            }
        });
        let own = |(&rate, &mass): (&R, &f64)| step.map_or(R::ZERO, |h| R::of(mass) * (R::ONE + h * rate));
        self.own.clear();
        for friction in self.friction.chunks(world.count()) {
            self.own.extend(friction.iter().zip(world.masses()).map(own));
        }
        self.diagonal.clone_from(&self.own);
        each_force!(world.model(), |force| {
            if force.gives().is_in_newtons() {
                force.add_to_jacobian(world, x, v, step, self);
            }
        });
    }

    /// Becomes `factor` times another matrix, in this one's precision. It can then only be applied.
    pub(crate) fn copy_scaled<S: Real>(&mut self, other: &Jacobian<S>, factor: f64) {
        let blocks = [(&mut self.along, &other.along), (&mut self.across, &other.across)];
        for (to, from) in blocks.into_iter().chain([(&mut self.own, &other.own), (&mut self.diagonal, &other.diagonal)])
        {
            convert(to, from, factor);
        }
        self.direction.iter_mut().zip(&other.direction).for_each(|(to, from)| convert(to, from, 1.0));
    }

    /// Writes the matrix times `change`, which must be zero at pinned particles.
    pub(crate) fn apply(&self, world: &World, change: &[R], out: &mut [R]) {
        specialised!(world, apply(self, change, out));
    }
}

#[inline(always)]
fn apply<R: Real, const D: usize, const DASHPOTS: bool>(
    world: &World,
    matrix: &Jacobian<R>,
    change: &[R],
    out: &mut [R],
) {
    for ((out, &own), &change) in out.iter_mut().zip(&matrix.own).zip(change) {
        *out = own * change;
    }
    let Pulls(pulls) = &mut Pulls([[R::ZERO; RUN]; D]);
    let totals = &mut Totals::of(out, world.count());
    for run in &world.table.runs {
        let change = run.ends::<R, D>(change).swapped();
        let along = run.part(&matrix.along);
        let across = run.part(&matrix.across);
        let directions: [&[R]; D] = from_fn(
            #[inline(always)]
            |axis| run.part(&matrix.direction[axis]),
        );
        for i in 0..run.len.min(RUN) {
            let direction: [R; D] = from_fn(
                #[inline(always)]
                |axis| directions[axis][i],
            );
            let shortening = change.difference(i);
            let axial = along[i] * dot(direction, shortening);
            for axis in 0..D {
                pulls[axis][i] = axial * direction[axis] + across[i] * shortening[axis];
            }
        }
        run.scatter(pulls, totals);
    }
    for entry in world.pinned_entries() {
        out[entry] = R::ZERO;
    }
}
