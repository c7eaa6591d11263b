//! A built-in method or a student's rule, behind one type.

use std::sync::Arc;

use super::multistep::Multistep;
use super::rule::Rule;
use super::start::{History, Started, Starter};
use super::stepper::{Driver, Memory, Next, SHORT_MEMORY, Single, Step, Stepper};
use super::tableau::Tableau;
use super::{Builtin, Family, Tuned, Tuning, rk23, rk45};
use crate::system::Oscillator;

/// Anything that can take a step.
#[derive(Clone, Debug)]
pub(crate) enum Method {
    Builtin(Builtin),
    Tuned(Tuned),
    Rule(Rule),
    Started(Arc<Started>),
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Builtin(a), Self::Builtin(b)) => a == b,
            (Self::Tuned(a), Self::Tuned(b)) => a == b,
            (Self::Rule(a), Self::Rule(b)) => a == b && a.parameters() == b.parameters(),
            (Self::Started(a), Self::Started(b)) => a == b,
            _ => false,
        }
    }
}

impl Method {
    /// Its name in files, flags and CSV.
    pub(crate) fn id(&self) -> &str {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => method.id(),
            Self::Started(started) => started.method.id(),
            Self::Rule(rule) => rule.id(),
        }
    }

    /// Its name on screen and in figures.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => (method.about().name)(),
            Self::Started(started) => started.method.name(),
            Self::Rule(rule) => rule.id(),
        }
    }

    pub(crate) fn builtin(&self) -> Option<Builtin> {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => Some(*method),
            Self::Started(started) => started.method.builtin(),
            Self::Rule(_) => None,
        }
    }

    pub(crate) fn rule(&self) -> Option<&Rule> {
        match self {
            Self::Builtin(_) | Self::Tuned(_) => None,
            Self::Started(started) => started.method.rule(),
            Self::Rule(rule) => Some(rule),
        }
    }

    /// The text that it runs from: Rust for a built-in method, and a rule's own.
    pub(crate) fn source(&self) -> &str {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => method.source(),
            Self::Started(started) => started.method.source(),
            Self::Rule(rule) => rule.text(),
        }
    }

    /// Hands the method to `driver` as a type of its own, for a loop with the step inlined.
    pub(crate) fn drive<D: Driver>(&self, driver: D) -> D::Output {
        match self {
            Self::Builtin(method) => method.drive(driver),
            Self::Tuned(tuned) => driver.drive(tuned),
            Self::Rule(_) | Self::Started(_) => driver.drive_written(self),
        }
    }

    /// Whether it treats position and velocity differently.
    pub(crate) fn needs_velocities(&self) -> bool {
        match self {
            Self::Builtin(method) | Self::Tuned(Tuned { method, .. }) => method.about().needs_velocities,
            Self::Started(started) => started.method.needs_velocities(),
            Self::Rule(rule) => !rule.is_on_the_whole_state(),
        }
    }

    pub(crate) fn runs_on(&self, system: &crate::system::System) -> bool {
        self.and_its_starter().all(|method| {
            (system.is_second_order() || !method.needs_velocities())
                && (system.mass.is_some() || !method.projects_springs())
        })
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

    /// This method with its usual parameters and its own start.
    pub(crate) fn untuned(&self) -> Self {
        match self.unstarted() {
            Self::Rule(rule) => Self::Rule(rule.with_values(|_| None).unwrap_or_else(|_| rule.clone())),
            method => method.clone().tuned(Tuning::USUAL),
        }
    }

    /// The coefficients that it is written as, if it is.
    pub(crate) fn multistep(&self) -> Option<&Multistep> {
        self.rule()?.multistep()
    }

    /// Whether its coefficients prove that it converges, or that it does not. `None` if it has none.
    pub(crate) fn converges(&self) -> Option<bool> {
        self.multistep().map(Multistep::converges)
    }

    /// Whether its coefficients show that errors grow however small the step is.
    pub(crate) fn lacks_zero_stability(&self) -> bool {
        self.multistep().is_some_and(|multistep| !multistep.root_condition.holds())
    }

    /// What it keeps of earlier steps, if it is known to be a multistep method.
    fn history(&self) -> Option<History> {
        let history = match self {
            Self::Builtin(Builtin::Bdf2) => History { states: 1, slopes: 0 },
            Self::Builtin(Builtin::AdamsBashforth4) => History { states: 0, slopes: 3 },
            Self::Started(started) => started.history,
            _ => self.rule()?.history()?,
        };
        Some(history).filter(|history| history.depth() > 0)
    }

    /// How many steps a multistep method takes before its own formula can be used. 0 for any other method.
    pub(crate) fn starting_steps(&self) -> usize {
        self.history().map_or(0, History::depth)
    }

    /// Whether the next step of a lane with this memory is one of those.
    pub(crate) fn is_starting(&self, memory: &Memory) -> bool {
        self.history().is_some_and(|history| !history.is_complete_in(memory))
    }

    /// With `starter` for those steps. `None` if it has none.
    pub(crate) fn started_by(&self, starter: Starter) -> Option<Self> {
        Some(Self::Started(Started { method: self.unstarted().clone(), history: self.history()?, starter }.into()))
    }

    /// This method with its own start.
    pub(crate) fn unstarted(&self) -> &Self {
        if let Self::Started(started) = self { &started.method } else { self }
    }

    /// The starter that was chosen for it, if one was.
    pub(crate) fn chosen_starter(&self) -> Option<&Starter> {
        if let Self::Started(started) = self { Some(&started.starter) } else { None }
    }

    /// What takes its first steps, unless its own text does.
    pub(crate) fn starter(&self) -> Option<Starter> {
        let usual = || self.multistep().filter(|multistep| multistep.steps() > 1).map(|_| Starter::USUAL);
        self.chosen_starter().cloned().or_else(usual)
    }

    pub(crate) fn starts_exactly(&self) -> bool {
        matches!(self.chosen_starter(), Some(Starter::Exact))
    }

    /// This method, and then the one that was chosen to start it.
    pub(crate) fn and_its_starter(&self) -> impl Iterator<Item = &Self> {
        let starter = if let Some(Starter::Method(method)) = self.chosen_starter() { Some(method) } else { None };
        [self.unstarted()].into_iter().chain(starter)
    }

    /// The rules whose text it needs.
    pub(crate) fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.and_its_starter().filter_map(Self::rule)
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
        if self.history().is_some() {
            return false;
        }
        [0.0, 0.4].into_iter().all(|dashpot| {
            let system = test_spring(dashpot);
            let mut remembering = Single::<f64>::new(&system, 0.8, -1.1, 0.3);
            (0..2 * SHORT_MEMORY).all(|step| {
                let mut fresh = Single::<f64>::new(&system, remembering.x, remembering.v, 0.3);
                let t = 0.3 * step as f64;
                remembering.advance(self, t);
                fresh.advance(self, t);
                let gap = (remembering.x - fresh.x).hypot(remembering.v - fresh.v);
                gap.is_nan() || gap <= 1e-10 * fresh.x.hypot(fresh.v)
            })
        })
    }

    /// The order that step doubling and the studies take it to have. A starter makes its error in a few steps only, so
    /// it allows one order more than its own.
    pub(crate) fn order(&self) -> u8 {
        match self.starter() {
            Some(Starter::Method(starter)) => self.order_of_its_formula().min(starter.order() + 1),
            Some(Starter::Exact) | None => self.order_of_its_formula(),
        }
    }

    /// That of statements is measured: the gap between one step and two half steps falls as the next higher power of dt.
    fn order_of_its_formula(&self) -> u8 {
        if let Some(multistep) = self.multistep() {
            return multistep.order().max(1);
        }
        match (self.builtin(), self.tableau()) {
            (Some(Builtin::Newmark), _) if self.tuning().gamma != 0.5 => return 1,
            (Some(method), _) => return method.about().order,
            (None, Some(tableau)) => return tableau.rough_orders()[0].max(1),
            // The only statements that can take a starter are those of the two-step Adams-Bashforth method.
            (None, None) if self.history().is_some() => return 2,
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
        if self.chosen_starter().is_some() {
            return self.and_its_starter().any(Self::is_implicit);
        } else if let Some(multistep) = self.multistep() {
            return multistep.is_implicit();
        }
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
            Self::Started(started) => started.step(s),
        }
    }
}
