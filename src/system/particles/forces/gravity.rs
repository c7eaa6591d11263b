//! Uniform gravity: `a = g`.

use super::{Description, Force, ForceLook, Gives, Law, LinearPart, Parameter, SliderRange, Survey};
use crate::base::i18n::tr;
use crate::formula::Real;
use crate::system::{Jacobian, Model, State, Totals, Vector, World};

/// m/s².
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gravity(pub Vector);

impl Force for Gravity {
    fn gives(&self) -> Gives {
        Gives::Acceleration
    }

    fn add<R: Real>(&self, _: &World, x: &[R], _: &[R], _: R, out: &mut Totals<R>) {
        crate::numerics::vectorised_if_long(
            x.len(),
            #[inline(always)]
            || {
                for (along_axis, gravity) in out.axes().zip(self.0.to_array().map(R::of)) {
                    if gravity != R::ZERO {
                        along_axis.iter_mut().for_each(move |out| *out += gravity);
                    }
                }
            },
        );
    }

    fn potential(&self, world: &World, state: &State, _: Option<Survey>) -> f64 {
        -self.0.dot(world.moment(&world.bodies.hanging_mass, &state.x))
    }

    fn power_lost(&self, _: &World, _: &State, _: f64, _: Option<Survey>) -> f64 {
        0.0
    }

    fn add_to_jacobian<R: Real>(&self, _: &World, _: &[R], _: &[R], _: Option<R>, _: &mut Jacobian<R>) {}

    fn linear_part(&self, _: &Model) -> Option<LinearPart> {
        Some(LinearPart::Constant(self.0))
    }

    fn describe(&self, model: &Model, _: usize) -> Description {
        let name = tr!(gravity);
        let strength = Parameter {
            caption: (self.0 != Vector::ZERO).then_some(name),
            slider: Some((name, SliderRange::of_vector(model.dimension))),
            ..Parameter::vector("gravity", "g", self.0, "m/s²")
        };
        Description {
            name,
            look: ForceLook::Field,
            law: Law::Formula("g"),
            parameters: vec![strength],
            frequency: None,
        }
    }

    fn depends_on_velocity(&self, _: &Model) -> bool {
        false
    }
}
