//! Air resistance: `a = −C·|v|·v`.

use std::ops::Range;

use super::{Description, Force, ForceLook, Gives, Law, LinearPart, Parameter, SliderRange, Survey};
use crate::base::i18n::tr;
use crate::formula::Real;
use crate::system::{Arrangement, Jacobian, Model, State, Totals, World};

/// `C`, 1/m.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct QuadraticDrag(pub f64);

impl QuadraticDrag {
    /// Each of these particles with its speed. There are none while it is switched off.
    fn speeds<R: Real>(self, world: &World, v: &[R], particles: Range<usize>) -> impl Iterator<Item = (usize, R)> {
        let particles = if self.0 == 0.0 { 0..0 } else { particles };
        particles.map(move |particle| {
            let velocity = v[particle..].iter().step_by(world.count());
            (particle, velocity.fold(R::ZERO, |sum, &v| sum + v * v).sqrt())
        })
    }
}

impl Force for QuadraticDrag {
    fn gives(&self) -> Gives {
        Gives::Acceleration
    }

    fn add<R: Real>(&self, world: &World, _: &[R], v: &[R], _: R, out: &mut Totals<R>) {
        for (particle, speed) in self.speeds(world, v, out.particles()) {
            for (out, &v) in out.of_particle(particle).zip(v[particle..].iter().step_by(world.count())) {
                *out -= R::of(self.0) * speed * v;
            }
        }
    }

    fn potential(&self, _: &World, _: &State, _: Option<Survey>) -> f64 {
        0.0
    }

    fn power_lost(&self, world: &World, state: &State, _: f64, _: Option<Survey>) -> f64 {
        let cube = |(particle, mass): (usize, &f64)| mass * world.vector(&state.v, particle).length().powi(3);
        if self.0 == 0.0 { 0.0 } else { self.0 * world.masses().iter().enumerate().map(cube).sum::<f64>() }
    }

    fn add_to_jacobian<R: Real>(&self, world: &World, _: &[R], v: &[R], _: Option<R>, matrix: &mut Jacobian<R>) {
        // The diagonal of the derivative of |v|·v.
        for (particle, speed) in self.speeds(world, v, 0..world.count()).filter(|(_, speed)| *speed > R::ZERO) {
            for entry in (particle..v.len()).step_by(world.count()) {
                matrix.friction[entry] += R::of(self.0) * (speed + v[entry] * v[entry] / speed);
            }
        }
    }

    fn linear_part(&self, _: &Model) -> Option<LinearPart> {
        (self.0 == 0.0).then_some(LinearPart::Nothing)
    }

    fn describe(&self, model: &Model, _: usize) -> Description {
        // The box of a bouncing ball is hundreds of metres wide.
        let range = SliderRange::FromZero(if model.walls.is_some() { 0.1 } else { 5.0 });
        let strength = Parameter {
            caption: (self.0 > 0.0).then(|| tr!(quadratic_drag)),
            slider: (model.shape == Arrangement::Particles).then(|| (tr!(drag), range)),
            ..Parameter::number("quadratic_drag", "C", self.0, "1/m")
        };
        let law = Law::Formula("-C*abs(v)*v");
        Description { name: tr!(drag), look: ForceLook::Friction, law, parameters: vec![strength], frequency: None }
    }

    fn depends_on_velocity(&self, _: &Model) -> bool {
        self.0 != 0.0
    }
}
