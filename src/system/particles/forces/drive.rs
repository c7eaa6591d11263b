//! A periodic force on one particle: `force·cos(omega·t + phase)`.

use super::{Description, Force, ForceLook, Gives, Law, LinearPart, Parameter, SliderRange, Survey};
use crate::base::i18n::tr;
use crate::formula::Real;
use crate::system::{Jacobian, Model, State, Totals, Vector, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Drive {
    pub particle: usize,
    pub force: Vector,
    pub omega: f64,
    pub phase: f64,
}

impl Force for Drive {
    fn gives(&self) -> Gives {
        Gives::Newtons
    }

    fn add<R: Real>(&self, _: &World, _: &[R], _: &[R], t: R, out: &mut Totals<R>) {
        let wave = (R::of(self.omega) * t + R::of(self.phase)).cos();
        for (out, force) in out.of_particle(self.particle).zip(self.force.to_array()) {
            *out += R::of(force) * wave;
        }
    }

    fn potential(&self, _: &World, _: &State, _: Option<Survey>) -> f64 {
        0.0
    }

    fn power_lost(&self, world: &World, state: &State, t: f64, _: Option<Survey>) -> f64 {
        -self.force.dot(world.vector(&state.v, self.particle)) * (self.omega * t + self.phase).cos()
    }

    fn add_to_jacobian<R: Real>(&self, _: &World, _: &[R], _: &[R], _: Option<R>, _: &mut Jacobian<R>) {}

    fn linear_part(&self, _: &Model) -> Option<LinearPart> {
        Some(LinearPart::Wave(*self))
    }

    fn describe(&self, model: &Model, particle: usize) -> Description {
        let law = match self.phase {
            _ if particle != self.particle => Law::Absent,
            0.0 => Law::Formula("F*cos(Ω*t)/m"),
            _ => Law::Formula("F*cos(Ω*t + φ)/m"),
        };
        let force = Parameter {
            caption: Some(tr!(drive_force)),
            slider: Some((tr!(drive), SliderRange::of_vector(model.dimension))),
            ..Parameter::vector("drive.force", "F", self.force, "N")
        };
        let omega = Parameter {
            caption: Some(tr!(drive_frequency)),
            slider: Some((tr!(drive_omega), SliderRange::Around(5.0, 3.0))),
            ..Parameter::number("drive.omega", "Ω", self.omega, "rad/s")
        };
        let parameters = vec![force, omega, Parameter::number("drive.phase", "φ", self.phase, "rad")];
        Description { name: tr!(drive), look: ForceLook::Forcing, law, parameters, frequency: Some(self.omega) }
    }

    fn depends_on_velocity(&self, _: &Model) -> bool {
        false
    }
}
