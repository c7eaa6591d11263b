//! A built-in method or a student's rule, behind one type.

use super::rule::Rule;
use super::stepper::{Driver, MEMORY_SLOTS, Next, Single, Step, Stepper};
use super::tableau::Tableau;
use super::{Builtin, Family, Tuned, Tuning, rk23, rk45};
use crate::system::Oscillator;

/// Anything that can take a step.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Method {
    Builtin(Builtin),
    Tuned(Tuned),
    Rule(Rule),
}

impl Method {
    /// Its name in files, flags and CSV.
    pub(crate) fn id(&self) -> &str {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => method.id(),
            Self::Rule(rule) => rule.id(),
        }
    }

    /// Its name on screen and in figures.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => (method.about().name)(),
            Self::Rule(rule) => rule.id(),
        }
    }

    pub(crate) fn builtin(&self) -> Option<Builtin> {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => Some(*method),
            Self::Rule(_) => None,
        }
    }

    pub(crate) fn rule(&self) -> Option<&Rule> {
        match self {
            Self::Builtin(_) | Self::Tuned(_) => None,
            Self::Rule(rule) => Some(rule),
        }
    }

    /// The text that it runs from: Rust for a built-in method, and a rule's own.
    pub(crate) fn source(&self) -> &str {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => method.source(),
            Self::Rule(rule) => rule.text(),
        }
    }

    /// Hands the method to `driver` as a type of its own, for a loop with the step inlined.
    pub(crate) fn drive<D: Driver>(&self, driver: D) -> D::Output {
        match self {
            Self::Builtin(method) => method.drive(driver),
            Self::Tuned(tuned) => driver.drive(tuned),
            Self::Rule(rule) => driver.drive(rule),
        }
    }

    /// Whether it treats position and velocity differently.
    pub(crate) fn needs_velocities(&self) -> bool {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => method.about().needs_velocities,
            Self::Rule(rule) => !rule.is_on_the_whole_state(),
        }
    }

    pub(crate) fn runs_on(&self, system: &crate::system::System) -> bool {
        (system.is_second_order() || !self.needs_velocities()) && (system.mass.is_some() || !self.projects_springs())
    }

    pub(crate) fn projects_springs(&self) -> bool {
        self.builtin().is_some_and(|method| method.about().family == Family::PositionBased)
    }

    pub(crate) fn tuning(&self) -> Tuning {
        if let Self::Tuned(tuned) = self { tuned.tuning } else { Tuning::USUAL }
    }

    pub(crate) fn tuned(self, tuning: Tuning) -> Self {
        match self.builtin() {
            Some(method) if tuning == Tuning::USUAL => Self::Builtin(method),
            Some(method) => Self::Tuned(Tuned { method, tuning }),
            None => self,
        }
    }

    /// This method with its usual parameters.
    pub(crate) fn untuned(&self) -> Self {
        self.clone().tuned(Tuning::USUAL)
    }

    /// The Butcher tableau that it is written as, if it is.
    pub(crate) fn tableau(&self) -> Option<&Tableau> {
        match self {
            Self::Builtin(Builtin::Rk23) => Some(&rk23::TABLEAU),
            Self::Builtin(Builtin::Rk45) => Some(&rk45::TABLEAU),
            _ => self.rule()?.tableau(),
        }
    }

    /// Its tableau, if a step also estimates its own error.
    pub(crate) fn embedded_pair(&self) -> Option<&Tableau> {
        self.tableau().filter(|tableau| tableau.is_embedded())
    }

    /// Whether a step depends on the present state alone, so that its size may change. Memory that only spares work does
    /// not count.
    pub(crate) fn is_one_step(&self) -> bool {
        [0.0, 0.4].into_iter().all(|dashpot| {
            let system = test_spring(dashpot);
            let mut remembering = Single::<f64>::new(&system, 0.8, -1.1, 0.3);
            (0..2 * MEMORY_SLOTS).all(|step| {
                let mut fresh = Single::<f64>::new(&system, remembering.x, remembering.v, 0.3);
                let t = 0.3 * step as f64;
                remembering.advance(self, t);
                fresh.advance(self, t);
                let gap = (remembering.x - fresh.x).hypot(remembering.v - fresh.v);
                gap.is_nan() || gap <= 1e-10 * fresh.x.hypot(fresh.v)
            })
        })
    }

    /// The order that step doubling takes it to have. That of a rule is measured: the gap between one step and two half
    /// steps falls as the next higher power of dt.
    pub(crate) fn order(&self) -> u8 {
        match (self.builtin(), self.tableau()) {
            (Some(Builtin::Newmark), _) if self.tuning().gamma != 0.5 => return 1,
            (Some(method), _) => return method.about().order,
            (None, Some(tableau)) => return tableau.rough_orders()[0].max(1),
            (None, None) => {}
        }
        let system = test_spring(0.0);
        let after = |x: f64, v: f64, t: f64, dt: f64| {
            let mut single = Single::<f64>::new(&system, x, v, dt);
            single.advance(self, t);
            [single.x, single.v]
        };
        let gap = |dt: f64| {
            let [whole, half] = [dt, dt / 2.0].map(|dt| after(0.8, -1.1, 0.0, dt));
            let halves = after(half[0], half[1], dt / 2.0, dt / 2.0);
            (whole[0] - halves[0]).hypot(whole[1] - halves[1])
        };
        ((gap(0.1) / gap(0.05)).log2().round() as u8).clamp(2, 9) - 1
    }

    /// Whether a step solves an equation, which on a large system costs far more than its forces.
    pub(crate) fn is_implicit(&self) -> bool {
        let system = Oscillator::unit(1.0, 0.0);
        let mut single = Single::<f64>::new(&system, 1.0, 0.0, 0.01);
        single.advance(self, 0.0);
        single.has_solved
    }

    /// Force evaluations in a step once it is under way, counted by taking one.
    pub(crate) fn evaluations(&self, force_depends_on_velocity: bool) -> u64 {
        let mut system = Oscillator::unit(1.0, 0.0);
        system.dashpot = f64::from(u8::from(force_depends_on_velocity));
        let mut single = Single::<f64>::new(&system, 1.0, 0.0, 0.01);
        single.warm_up(self);
        single.evaluations = 0;
        single.advance(self, 0.01);
        single.evaluations
    }
}

/// A damped and driven spring with nothing special about it.
fn test_spring(dashpot: f64) -> Oscillator {
    let mut system = Oscillator::unit(1.3, 0.3);
    system.dashpot = dashpot;
    system.drive = 0.6;
    system.drive_omega = 1.7;
    system.drive_phase = 0.9;
    system
}

impl Step for Method {
    fn step<S: Stepper>(&self, s: &mut S) -> Next<S> {
        match self {
            Self::Builtin(method) => method.step(s),
            Self::Tuned(tuned) => tuned.step(s),
            Self::Rule(rule) => rule.step(s),
        }
    }
}
