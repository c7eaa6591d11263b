//! What the methods are measured against: a closed form where there is one, otherwise a far more
//! accurate numerical solve, otherwise nothing but the energy balance.

mod chain;
mod closed_form;
mod equations;
mod formula;
mod linear;
mod numerical;
mod particle_solving;
mod particles;
mod scale;
mod step;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use equations::{EquationReference, Linearisation};
pub(crate) use formula::SolutionFormula;
pub(crate) use particles::ParticleReference;
pub(crate) use scale::EnergyScale;
pub(crate) use step::{exact_path, exact_step};

use super::{Reading, Schedule, State, System};
use crate::base::i18n::tr;
use crate::base::progress::Budget;

/// What kind of truth a run is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReferenceKind {
    Analytic,
    Numerical,
    /// The system is too large or can tear, so there is no reference.
    Balance,
}

impl ReferenceKind {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Analytic => tr!(analytic),
            Self::Numerical => tr!(numerical_reference),
            Self::Balance => tr!(energy_balance),
        }
    }
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a run has one, and the sizes depend on the target")]
pub(crate) enum Reference {
    Particles(ParticleReference),
    Equations(EquationReference),
}

/// The work that is left of a reference.
#[derive(Debug)]
pub(crate) enum Solving {
    Particles(Box<particle_solving::ParticleSolving>),
    Equations(Box<equations::Solving>),
}

impl Solving {
    /// Works on. True once the reference is complete.
    pub(crate) fn advance(&mut self, budget: Budget) -> bool {
        match self {
            Self::Particles(solving) => solving.advance(budget),
            Self::Equations(solving) => solving.advance(budget),
        }
    }

    pub(crate) fn finish(self) -> Reference {
        match self {
            Self::Particles(solving) => Reference::Particles(solving.finish()),
            Self::Equations(solving) => Reference::Equations(solving.finish()),
        }
    }
}

/// Asks the same of either kind.
macro_rules! either {
    ($this:expr, |$reference:ident| $body:expr) => {
        match $this {
            Reference::Particles($reference) => $body,
            Reference::Equations($reference) => $body,
        }
    };
}

impl Reference {
    /// The reference for a run of `steps`, read at the particle `track`. Equations know what they follow.
    pub(crate) fn new(system: &System, schedule: &Schedule, steps: u64, track: usize) -> Self {
        Self::within(system, schedule, steps, track, Budget::UNLIMITED).0
    }

    /// The same, unless it may take longer than `budget`. It then ends at its start, and comes with the work to do.
    pub(crate) fn within(
        system: &System,
        schedule: &Schedule,
        steps: u64,
        track: usize,
        budget: Budget,
    ) -> (Self, Option<Solving>) {
        match system {
            System::Particles(model) => {
                let (reference, solving) = ParticleReference::within(model, schedule, (steps, track), budget);
                (Self::Particles(reference), solving.map(|solving| Solving::Particles(solving.into())))
            }
            System::Equations(equations) => {
                let mut solving = equations::Solving::new(equations, schedule, steps);
                match solving.advance(budget) {
                    true => (Self::Equations(solving.finish()), None),
                    false => (Self::Equations(solving.stand_in()), Some(Solving::Equations(solving.into()))),
                }
            }
        }
    }

    /// Whether it stands in for one that is still being worked out.
    pub(crate) fn is_pending(&self) -> bool {
        match self {
            Self::Particles(reference) => matches!(reference.halt, Some((_, particles::Halt::Pending))),
            Self::Equations(reference) => reference.is_pending(),
        }
    }

    /// Has drift measured against another run's scale. It must not have been asked for its own yet.
    pub(crate) fn borrow_scale(&self, scale: EnergyScale) {
        self.particles().map(|reference| reference.scale.set(scale));
    }

    pub(crate) fn particles(&self) -> Option<&ParticleReference> {
        if let Self::Particles(reference) = self { Some(reference) } else { None }
    }

    pub(crate) fn equations(&self) -> Option<&EquationReference> {
        if let Self::Equations(reference) = self { Some(reference) } else { None }
    }

    pub(crate) fn kind(&self) -> ReferenceKind {
        either!(self, |reference| reference.kind())
    }

    /// Whether lanes keep an energy balance, which they do where there is no reference.
    pub(crate) fn has_balance(&self) -> bool {
        self.kind() == ReferenceKind::Balance
    }

    /// The last time that it has a value for, if it has any.
    pub(crate) fn end(&self) -> Option<f64> {
        either!(self, |reference| reference.end())
    }

    /// When a particle first meets a wall, if one does.
    pub(crate) fn first_contact(&self) -> Option<f64> {
        self.particles()?.first_contact()
    }

    /// Says where and why it stops early, if it does.
    pub(crate) fn note(&self) -> Option<String> {
        either!(self, |reference| reference.note())
    }

    /// Writes the true state at time `t` into `state`. False if there is none.
    pub(crate) fn write(&self, t: f64, state: &mut State) -> bool {
        either!(self, |reference| reference.state(t, state).is_some())
    }

    /// The true reading at time `t`. For equations, `scratch` is left with the true state.
    #[inline]
    pub(crate) fn read(&self, t: f64, scratch: &mut State) -> Option<Reading> {
        either!(self, |reference| reference.read(t, scratch))
    }

    /// The closed form of the tracked particle's coordinate `axis` from time `t` on, if it has one.
    pub(crate) fn formula(&self, t: f64, axis: usize) -> Option<SolutionFormula> {
        self.particles()?.formula(t, axis)
    }

    /// The highest mode's frequency in rad/s; 0 if nothing swings.
    pub(crate) fn highest_frequency(&self) -> f64 {
        either!(self, |reference| reference.highest_frequency())
    }

    /// What velocities are divided by to compare them with positions.
    pub(crate) fn omega(&self) -> f64 {
        either!(self, |reference| reference.omega())
    }

    /// The energy that drift is a fraction of.
    pub(crate) fn scale(&self) -> EnergyScale {
        either!(self, |reference| reference.scale())
    }

    pub(crate) fn starting_energy(&self) -> f64 {
        either!(self, |reference| reference.starting_energy())
    }
}
