//! Forces that events hold on particles, such as wind.

use super::{Description, Force, ForceLook, Gives, Law, LinearPart, Survey};
use crate::base::i18n::tr;
use crate::formula::Real;
use crate::numerics::{sum_of, vectorised};
use crate::system::{Jacobian, Model, State, Totals, World};

pub(crate) struct Held;

impl Force for Held {
    fn gives(&self) -> Gives {
        Gives::Newtons
    }

    fn add<R: Real>(&self, world: &World, _: &[R], _: &[R], _: R, out: &mut Totals<R>) {
        let Some(held) = &world.held else { return };
        for (held, out) in out.part_of(held).zip(out.axes()) {
            out.iter_mut().zip(held).for_each(|(out, &force)| *out += R::of(force));
        }
    }

    fn potential(&self, _: &World, _: &State, _: Option<Survey>) -> f64 {
        0.0
    }

    fn power_lost(&self, world: &World, state: &State, _: f64, _: Option<Survey>) -> f64 {
        let Some(held) = &world.held else { return 0.0 };
        -vectorised(
            #[inline(always)]
            || sum_of(held, &state.v, |force, v| force * v),
        )
    }

    fn add_to_jacobian<R: Real>(&self, _: &World, _: &[R], _: &[R], _: Option<R>, _: &mut Jacobian<R>) {}

    fn linear_part(&self, _: &Model) -> Option<LinearPart> {
        Some(LinearPart::InTheWorld)
    }

    fn describe(&self, _: &Model, _: usize) -> Description {
        let law = Law::Formula("W/m");
        Description { name: tr!(wind), look: ForceLook::Applied, law, parameters: Vec::new(), frequency: None }
    }

    fn depends_on_velocity(&self, _: &Model) -> bool {
        false
    }
}
