//! Linear damping: `a = −k·v`, with each particle's own rate `k`.

use super::{Description, Force, ForceLook, Gives, Law, LinearPart, Survey};
use crate::base::i18n::tr;
use crate::formula::Real;
use crate::numerics::vectorised_if_long;
use crate::system::{Jacobian, Model, State, Totals, World};

pub(crate) struct Damping;

impl Force for Damping {
    fn gives(&self) -> Gives {
        Gives::Damping
    }

    fn add<R: Real>(&self, world: &World, _: &[R], v: &[R], _: R, out: &mut Totals<R>) {
        if world.uniform_damping() == Some(0.0) {
            return;
        }
        vectorised_if_long(
            v.len(),
            #[inline(always)]
            move || {
                let rates = &world.damping()[out.particles()];
                for (v, out) in out.part_of(v).zip(out.axes()) {
                    match world.uniform_damping().map(R::of) {
                        Some(k) => out.iter_mut().zip(v).for_each(move |(out, &v)| *out -= k * v),
                        None => out.iter_mut().zip(v).zip(rates).for_each(|((out, &v), &k)| *out -= R::of(k) * v),
                    }
                }
            },
        );
    }

    fn potential(&self, _: &World, _: &State, _: Option<Survey>) -> f64 {
        0.0
    }

    fn power_lost(&self, world: &World, state: &State, _: f64, _: Option<Survey>) -> f64 {
        if world.uniform_damping() == Some(0.0) {
            0.0
        } else {
            world.weighted_squares(&world.bodies.friction, &state.v)
        }
    }

    fn add_to_jacobian<R: Real>(&self, world: &World, _: &[R], _: &[R], _: Option<R>, matrix: &mut Jacobian<R>) {
        for (friction, &k) in matrix.friction.iter_mut().zip(world.damping()) {
            *friction += R::of(k);
        }
    }

    fn linear_part(&self, _: &Model) -> Option<LinearPart> {
        Some(LinearPart::InTheWorld)
    }

    fn describe(&self, _: &Model, _: usize) -> Description {
        let law = Law::Formula("-k*v");
        Description { name: tr!(drag), look: ForceLook::Friction, law, parameters: Vec::new(), frequency: None }
    }

    fn depends_on_velocity(&self, _: &Model) -> bool {
        false
    }
}
