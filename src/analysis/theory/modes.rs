//! A system reduced to the linear oscillators that decide whether a step is stable.
//!
//! They come from the eigenvalues of the Jacobian (`spectrum`), or from the symmetric matrix of springs, which can be
//! had at any size (`spring_modes`). Everything after that is the same for both.

use super::{Probe, spectrum, spring_modes};
use crate::base::i18n::tr;
use crate::methods::Method;
use crate::run::Setup;
use crate::system::{Oscillator, System};

/// The test equation `x'' = −omega²·x − (damping + dashpot)·x'`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mode {
    /// rad/s.
    pub omega: f64,
    /// `k`, 1/s.
    pub damping: f64,
    /// The rate of the friction that a method meets inside `f`, 1/s.
    pub dashpot: f64,
}

impl Mode {
    pub(crate) fn new(omega: f64, damping: f64) -> Self {
        Self { omega, damping, dashpot: 0.0 }
    }

    #[inline]
    pub(super) fn oscillator(self) -> Oscillator {
        let mut system = Oscillator::unit(self.omega * self.omega, self.damping);
        system.dashpot = self.dashpot;
        system
    }

    /// The rate at which the true motion loses energy and phase-plane area, 1/s.
    pub(crate) fn friction(self) -> f64 {
        self.damping + self.dashpot
    }

    /// The faster of its two rates, 1/s.
    pub(crate) fn rate(self) -> f64 {
        self.omega.max(self.friction())
    }

    /// The frequency of the true motion in rad/s, if it swings.
    pub(crate) fn damped_frequency(self) -> Option<f64> {
        let half = self.friction() / 2.0;
        (self.omega > half).then(|| ((self.omega - half) * (self.omega + half)).sqrt())
    }
}

/// The modes of a system at one moment of its run.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Moment {
    /// Modes that the system has. One that grows makes a lane unstable.
    pub known: Vec<Mode>,
    /// Those that a method meets in their place if it treats positions and velocities differently, where they differ.
    pub split: Option<Vec<Mode>>,
    /// Modes that span all others it may have. If none of them grows either, a lane is stable.
    pub possible: Vec<Mode>,
    /// The largest dt that meets them, as a part of the run's largest.
    pub share_of_dt: f64,
}

impl Moment {
    pub(super) fn known_to(&self, method: &Method) -> &[Mode] {
        self.split.as_ref().filter(|_| method.needs_velocities()).unwrap_or(&self.known)
    }
}

/// A system's spectrum.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Modes {
    pub highest: Mode,
    /// The system is not linear, so the modes hold only near the states at which they were found.
    pub linearised: bool,
    pub(super) moments: Vec<Moment>,
    /// The moments are spread over the run, and each stands for an equal part of it. Otherwise each holds from one `set`
    /// event to the next.
    pub(super) is_sampled: bool,
    /// Friction differs from mode to mode in a way that couples them, or the forces have no potential.
    pub(super) is_coupled: bool,
    /// The modes leave something out, so a verdict from them is an estimate even for a linear system.
    pub(super) is_incomplete: bool,
    /// A swing that is damped at some times and grows at others passes through this undamped mode.
    pub(super) crossing: Option<Mode>,
    /// The true motion has a mode that grows. It is left out, since no method should be blamed for it.
    pub(super) grows: bool,
}

impl Modes {
    /// Of a whole run.
    pub(crate) fn of(setup: &Setup) -> Self {
        spectrum::modes(setup).unwrap_or_else(|| spring_modes::of_the_run(setup))
    }

    /// Of the `system` that a run starts with, or that an event has put in its place. Sampled modes cover the whole run.
    pub(crate) fn under(system: &System, setup: &Setup) -> Self {
        spectrum::modes(setup).unwrap_or_else(|| spring_modes::under(system, setup))
    }

    pub(crate) fn at_start(setup: &Setup) -> Self {
        Self::under(setup.scenario.system(), setup)
    }

    /// The `omega` of the highest mode, which springs know without finding the others.
    pub(crate) fn highest_omega(setup: &Setup) -> f64 {
        spectrum::modes(setup).map_or_else(|| setup.reference.highest_frequency(), |modes| modes.highest.omega)
    }

    /// Every mode that a stable step of `method` must suit.
    pub(super) fn all<'a>(&'a self, method: &'a Method) -> impl Iterator<Item = Mode> + 'a {
        self.moments.iter().flat_map(|moment| moment.known_to(method).iter().chain(&moment.possible)).copied()
    }

    /// The modes of each moment that lasts. Those of a sample may be gone at the next.
    fn lasting(&self) -> impl Iterator<Item = impl Iterator<Item = Mode>> {
        self.moments
            .iter()
            .filter(|_| !self.is_sampled)
            .map(|moment| moment.known.iter().chain(&moment.possible).copied())
    }

    /// The slowest mode at the start, if it lasts and is another than the fastest.
    pub(crate) fn lowest(&self) -> Option<Mode> {
        let slowest = self.lasting().next()?.min_by(|a, b| a.omega.total_cmp(&b.omega));
        slowest.filter(|mode| mode.omega < 0.999 * self.highest.omega)
    }

    /// The lasting mode that grows fastest in a step of `dt`, or the highest if none grows.
    pub(super) fn fastest_growing(&self, probe: &Probe, dt: f64) -> Mode {
        let modes = self.lasting().flatten().map(|mode| (probe.growth(mode, dt), mode));
        let fastest = modes.filter(|(growth, _)| *growth > 1.0 + 1e-9).max_by(|a, b| a.0.total_cmp(&b.0));
        fastest.map_or(self.highest, |(_, mode)| mode)
    }

    /// Sentences on how far the theory can be trusted.
    pub(crate) fn caveats(&self) -> Vec<&'static str> {
        let all = match self.is_sampled {
            true => [
                (self.linearised, tr!(jacobian_changes_along_the_run)),
                (self.is_coupled && !self.linearised, tr!(modes_are_coupled)),
            ],
            false => [(self.linearised, tr!(the_system_is_not_linear)), (self.is_coupled, tr!(damping_is_uneven))],
        };
        all.into_iter().filter_map(|(holds, sentence)| holds.then_some(sentence)).collect()
    }
}
