//! The forces on particles, one file each.
//!
//! To add one, write its file with an `impl Force` and give it a field in [`Forces`]. The compiler then asks for it
//! in `each_force!` and where a scenario is read. Nothing else names a force, so the run, the reference, the
//! inspector, the sliders and the scene's arrows all follow from what the file states.

mod damping;
mod description;
mod drive;
mod gravity;
mod held;
mod linear;
mod quadratic_drag;
mod springs;

pub(super) use damping::Damping;
pub(crate) use description::{Description, ForceLook, Law, Parameter, SliderRange};
pub(crate) use drive::Drive;
pub(crate) use gravity::Gravity;
pub(super) use held::Held;
pub(crate) use linear::{LinearPart, LinearParts};
pub(crate) use quadratic_drag::QuadraticDrag;
pub(super) use springs::Springs;
pub(crate) use springs::Survey;

use super::{Jacobian, Model, Totals, Vector, World};
use crate::formula::Real;
use crate::numerics::vectorised_if_long;
use crate::system::State;

/// The forces that have parameters of their own. Those of springs, damping and held forces are the particles'.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Forces {
    pub gravity: Gravity,
    pub drive: Option<Drive>,
    pub quadratic_drag: QuadraticDrag,
}

/// Runs `$body` for each force of a model, as a type of its own. The order fixes the rounding of their sum.
macro_rules! each_force {
    ($model:expr, |$force:ident| $body:block) => {{
        use $crate::system::particles::forces::{Damping, Force as _, Forces, Held, Springs};
        let Forces { gravity, drive, quadratic_drag } = &$model.forces;
        each_force!(@ $force $body Some(gravity), Some(&Held), Some(&Springs), drive, Some(quadratic_drag), Some(&Damping));
    }};
    (@ $force:ident $body:block $($present:expr),*) => {
        $(if let Some($force) = $present $body)*
    };
}
pub(super) use each_force;

/// What [`Force::add`] adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gives {
    /// Their sum is divided by each particle's mass.
    Newtons,
    /// Newtons from springs and their dashpots, which a position-based method leaves out.
    Tension,
    Acceleration,
    /// The acceleration `−k·v`, which `a` has and `f` leaves out.
    Damping,
}

impl Gives {
    pub(super) fn is_in_newtons(self) -> bool {
        matches!(self, Self::Newtons | Self::Tension)
    }
}

/// Everything that a force must state. Nothing has a default, so nothing is assumed of it.
pub(crate) trait Force {
    fn gives(&self) -> Gives;

    /// Adds its part at `(x, v, t)` for each particle of `out`. `x` and `v` are the whole system's.
    fn add<R: Real>(&self, world: &World, x: &[R], v: &[R], t: R, out: &mut Totals<R>);

    /// Its potential energy, J. `survey` is a pass over the springs at this state, if one has been made.
    fn potential(&self, world: &World, state: &State, survey: Option<Survey>) -> f64;

    /// The rate at which it takes out energy that its potential does not account for, W.
    fn power_lost(&self, world: &World, state: &State, t: f64, survey: Option<Survey>) -> f64;

    /// Adds its derivatives at `(x, v)`, for a step of size `step`. Without a step only its stiffness counts.
    fn add_to_jacobian<R: Real>(&self, world: &World, x: &[R], v: &[R], step: Option<R>, matrix: &mut Jacobian<R>);

    /// `None` unless it is linear in position and velocity. Only then is the reference analytic.
    fn linear_part(&self, model: &Model) -> Option<LinearPart>;

    /// How it is shown, for one particle.
    fn describe(&self, model: &Model, particle: usize) -> Description;

    /// Whether it changes with velocity. Linear damping is apart from `f`, and says no.
    fn depends_on_velocity(&self, model: &Model) -> bool;
}

impl Model {
    /// In the order that they act.
    pub(crate) fn describe_forces(&self, particle: usize) -> Vec<Description> {
        let mut all = Vec::new();
        each_force!(self, |force| {
            all.push(force.describe(self, particle));
        });
        all
    }

    /// Whether `f`, which is everything but linear damping, depends on velocity.
    pub(crate) fn force_depends_on_velocity(&self) -> bool {
        let mut depends = false;
        each_force!(self, |force| {
            depends |= force.depends_on_velocity(self);
        });
        depends
    }

    /// The highest frequency at which a force changes by itself, rad/s; 0 if none does.
    pub(crate) fn forcing_frequency(&self) -> f64 {
        self.describe_forces(0).iter().filter_map(|force| force.frequency).fold(0.0, f64::max)
    }
}

impl World {
    /// Writes `f`: every acceleration but linear damping. It is zero for a pinned particle.
    pub(crate) fn force<R: Real>(&self, x: &[R], v: &[R], t: R, out: &mut [R]) {
        self.accelerate(x, v, t, Some(Gives::Damping), out);
    }

    /// Writes `a = f − k·v`.
    pub(crate) fn acceleration<R: Real>(&self, x: &[R], v: &[R], t: R, out: &mut [R]) {
        self.accelerate(x, v, t, None, out);
    }

    /// Writes `a` without the springs and their dashpots.
    pub(crate) fn acceleration_without_springs<R: Real>(&self, x: &[R], v: &[R], t: R, out: &mut [R]) {
        self.accelerate(x, v, t, Some(Gives::Tension), out);
    }

    fn accelerate<R: Real>(&self, x: &[R], v: &[R], t: R, left_out: Option<Gives>, out: &mut [R]) {
        Totals::of(out, self.count()).share_among(self.threads(), &|part| self.add_up_forces(x, v, t, left_out, part));
        for entry in self.pinned_entries() {
            out[entry] = R::ZERO;
        }
    }

    fn add_up_forces<R: Real>(&self, x: &[R], v: &[R], t: R, left_out: Option<Gives>, out: &mut Totals<R>) {
        out.axes().for_each(|axis| axis.fill(R::ZERO));
        each_force!(self.model(), |force| {
            if force.gives().is_in_newtons() && Some(force.gives()) != left_out {
                force.add(self, x, v, t, out);
            }
        });
        vectorised_if_long(
            x.len(),
            #[inline(always)]
            || {
                let inverse_masses = &self.bodies.inverse_mass[out.particles()];
                for along_axis in out.axes() {
                    for (out, &inverse_mass) in along_axis.iter_mut().zip(inverse_masses) {
                        *out = *out * R::of(inverse_mass);
                    }
                }
            },
        );
        each_force!(self.model(), |force| {
            if !force.gives().is_in_newtons() && Some(force.gives()) != left_out {
                force.add(self, x, v, t, out);
            }
        });
    }

    /// Each force on one particle in newtons, in the order of [`Model::describe_forces`].
    pub(crate) fn forces_on(&self, particle: usize, state: &State, t: f64) -> Vec<Vector> {
        let mut all = Vec::new();
        each_force!(self.model(), |force| {
            let mut part = vec![0.0; state.x.len()];
            force.add(self, &state.x, &state.v, t, &mut Totals::of(&mut part, self.count()));
            let mass = if force.gives().is_in_newtons() { 1.0 } else { self.masses()[particle] };
            all.push(mass * self.vector(&part, particle));
        });
        all
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::system::Action;
    use crate::system::particles::tests::{networks, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_system_cut_into_parts_has_the_same_forces(mut model in networks(), parts in 2..10usize, at in 0..7usize) {
            model.forces.drive = Some(Drive { particle: at, force: Vector::new(1.0, 2.0, 3.0), omega: 2.0, phase: 0.1 });
            model.forces.quadratic_drag = QuadraticDrag(0.3);
            model.particles[at].damping = 0.7;
            model.springs[0].dashpot = 0.4;
            let (mut world, mut state) = World::start(model.into());
            world.apply(&Action::Force { particle: Some(6 - at), force: Vector::ONE }, &mut state);
            let v: Vec<f64> = state.x.iter().map(|x| x.cos()).collect();
            let [whole, cut] = [1, parts].map(|parts| {
                let mut a = vec![f64::NAN; v.len()];
                Totals::of(&mut a, 7).share_among(parts, &|part| world.add_up_forces(&state.x, &v, 0.5, None, part));
                a
            });
            prop_assert_eq!(whole, cut);
        }
    }
}
