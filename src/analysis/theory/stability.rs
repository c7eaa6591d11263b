//! Whether a lane is stable, and up to which time step.

use glam::DMat2;

use super::matrix::after;
use super::modes::Moment;
use super::{Matrix, Mode, Modes, Probe};
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::numerics::bisect;
use crate::scenario::{LaneSpec, Scenario};

/// Growth in a step that still counts as none.
pub(crate) const ALLOWANCE: f64 = 1e-12;
/// The search runs between these values of `ω·dt` or `k·dt`, whichever is larger.
const SEARCH: [f64; 2] = [0.01, 1000.0];
/// Steps of about 1 %, so as not to jump over a narrow unstable band.
const SEARCH_POINTS: u32 = 1200;

/// Growth during less of a run than this may be undone in the rest of it.
const UNSTABLE_PART: f64 = 0.25;
/// Growth in those parts that comes to a tenth in all, or less, does no harm.
const HARMLESS_GROWTH: f64 = 0.1;

/// The end of the stable range that starts at dt = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    /// In seconds; 0 if no step is stable.
    At(f64),
    Endless,
    /// The step is not linear.
    Unknown,
}

fn is_stable(probe: &Probe, mode: Mode, dt: f64) -> bool {
    // Free motion has the eigenvalue 1 twice, which can be found to only half the digits.
    let allowance = if mode.rate() == 0.0 { ALLOWANCE.sqrt() } else { ALLOWANCE };
    // Round-off grows with the step, which matters to a method that keeps the size of a swing at any step.
    let allowance = allowance * (mode.rate() * dt / 10.0).powi(2).clamp(1.0, 1e6);
    probe.matrix(mode, dt).radius() <= 1.0 + allowance
}

/// Growth at a step below the search that is too fast to be round-off, as from `v *= 1.001`.
fn plainly_grows(probe: &Probe, mode: Mode, dt: f64) -> bool {
    let small = ALLOWANCE.sqrt();
    mode.rate() > 0.0 && probe.matrix(mode, dt.max(small / mode.rate())).radius() > 1.0 + small
}

/// For one step of the method; infinite if the range has no end.
fn limit_of_mode(probe: &Probe, mode: Mode) -> f64 {
    if plainly_grows(probe, mode, 0.0) {
        return 0.0;
    }
    let rate = if mode.rate() > 0.0 { mode.rate() } else { 1.0 };
    let [first, last] = SEARCH;
    let dt = |index: u32| first * (last / first).powf(f64::from(index) / f64::from(SEARCH_POINTS)) / rate;
    let Some(index) = (0..=SEARCH_POINTS).find(|&index| !is_stable(probe, mode, dt(index))) else {
        return f64::INFINITY;
    };
    if index == 0 && mode.friction() == 0.0 {
        return 0.0;
    }
    let stable = bisect([index.checked_sub(1).map_or(0.0, dt), dt(index)], |dt| is_stable(probe, mode, dt));
    // A step this small passes only because its growth is within the allowance.
    if stable * rate < 1000.0 * ALLOWANCE { 0.0 } else { stable }
}

/// The largest stable dt of the scenario, of which the lane may take several sub-steps.
pub(crate) fn limit(lane: &LaneSpec, modes: &Modes) -> Limit {
    LimitSearch::new(lane, modes).advance(Budget::UNLIMITED).unwrap_or(Limit::Unknown)
}

/// Finds the [`limit`] a mode at a time, since nonlinear equations have hundreds.
pub(crate) struct LimitSearch {
    probe: Option<Probe>,
    modes: Vec<Mode>,
    least: f64,
    substeps: f64,
}

impl LimitSearch {
    pub(crate) fn new(lane: &LaneSpec, modes: &Modes) -> Self {
        let modes = modes.all(&lane.method).collect();
        Self { probe: Probe::new(&lane.method), modes, least: f64::INFINITY, substeps: lane.substeps.into() }
    }

    pub(crate) fn advance(&mut self, budget: Budget) -> Option<Limit> {
        if let Some(probe) = &self.probe {
            budget.spend(|| {
                self.least = self.modes.pop().map_or(self.least, |mode| self.least.min(limit_of_mode(probe, mode)));
                self.modes.is_empty()
            });
        }
        self.found()
    }

    /// `None` until every mode has been tried.
    pub(crate) fn found(&self) -> Option<Limit> {
        match self.probe {
            None => Some(Limit::Unknown),
            Some(_) if !self.modes.is_empty() => None,
            Some(_) if self.least.is_finite() => Some(Limit::At(self.least * self.substeps)),
            Some(_) => Some(Limit::Endless),
        }
    }
}

/// Whether a lane's errors grow without bound at the step it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stability {
    Stable,
    Unstable,
    /// Each dt of the run is stable alone, but in turn they pump energy in.
    UnstableSequence,
    /// With no spring and no damping there is nothing for a step to be too large for.
    NoLimit,
    /// The true solution grows, and nothing else in it is made to.
    Growing,
    /// The lane chooses its own steps, and its tolerance holds them in check.
    Adaptive,
    /// The step is not linear, or theory gives only an estimate, which the run does not bear out.
    Unknown,
}

impl Stability {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Stable => tr!(stable),
            Self::Unstable => tr!(unstable),
            Self::UnstableSequence => tr!(unstable_as_dt_varies),
            Self::NoLimit => tr!(no_limit_on_dt),
            Self::Unknown => tr!(stability_unknown),
            Self::Growing => tr!(solution_itself_grows),
            Self::Adaptive => tr!(chooses_its_own_steps),
        }
    }
}

/// What theory says of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub stability: Stability,
    /// Otherwise it is an estimate, which [`Verdict::beside`] must check against the run.
    pub is_certain: bool,
}

/// The verdict on a lane of a scenario whose modes are given, where its largest step is `dt`.
pub(crate) fn verdict(lane: &LaneSpec, modes: &Modes, scenario: &Scenario, dt: f64) -> Verdict {
    if lane.is_adaptive() {
        return Verdict { stability: Stability::Adaptive, is_certain: true };
    }
    let Some(probe) = Probe::new(&lane.method) else {
        return Verdict { stability: Stability::Unknown, is_certain: false };
    };
    let own_dt = dt / f64::from(lane.substeps);
    let fails = |moment: &Moment, modes: &[Mode]| {
        modes.iter().any(|&mode| !is_stable_at(&probe, mode, moment.share_of_dt * own_dt))
    };
    let failing = modes.moments.iter().filter(|moment| fails(moment, moment.known_to(&lane.method))).count();
    let tolerated = if modes.is_sampled { UNSTABLE_PART * modes.moments.len() as f64 } else { 0.0 };
    // Springs that are projected one after another do not move mode by mode.
    let is_coupled = lane.method.projects_springs() && scenario.system().springs > 1;
    let mut is_certain = !(modes.linearised || modes.is_incomplete || is_coupled);
    let is_still = modes.all(&lane.method).all(|mode| mode.rate() == 0.0);
    let stability = if failing > 0 && failing as f64 >= tolerated {
        Stability::Unstable
    } else if modes.moments.iter().any(|moment| fails(moment, &moment.possible)) {
        is_certain = false;
        Stability::Unstable
    } else if modes.moments.is_empty()
        || doubtful_growth(&probe, lane, modes, own_dt) * scenario.span().length() > HARMLESS_GROWTH
    {
        Stability::Unknown
    } else if modes.grows && (!modes.linearised || is_still) {
        Stability::Growing
    } else if modes.is_sampled && modes.linearised {
        Stability::Stable
    } else if is_still {
        Stability::NoLimit
    } else if modes.moments.len() == 1
        && modes.all(&lane.method).any(|mode| sequence_pumps(&probe, lane, mode, scenario))
    {
        Stability::UnstableSequence
    } else {
        Stability::Stable
    };
    Verdict { stability, is_certain }
}

/// Below the search the allowance would hide slow growth, and round-off would invent some.
fn is_stable_at(probe: &Probe, mode: Mode, dt: f64) -> bool {
    match mode.rate() * dt {
        size if size > 0.0 && size < SEARCH[0] => {
            !plainly_grows(probe, mode, dt)
                && (is_stable(probe, mode, SEARCH[0] / mode.rate()) || dt <= limit_of_mode(probe, mode))
        }
        _ => is_stable(probe, mode, dt),
    }
}

/// The mean rate at which errors could grow over the run, if no other part of it made them shrink.
fn doubtful_growth(probe: &Probe, lane: &LaneSpec, modes: &Modes, own_dt: f64) -> f64 {
    let rate = |mode: Mode, dt: f64| {
        if is_stable_at(probe, mode, dt) { 0.0 } else { probe.matrix(mode, dt).radius().ln() / dt }
    };
    let fastest = |moment: &Moment| {
        moment.known_to(&lane.method).iter().map(|&mode| rate(mode, moment.share_of_dt * own_dt)).fold(0.0, f64::max)
    };
    let mean = modes.moments.iter().map(fastest).sum::<f64>() / modes.moments.len() as f64;
    mean + modes.crossing.map_or(0.0, |mode| rate(mode, own_dt))
}

/// Whether stable steps of several sizes multiply out to a matrix that more than doubles the motion.
/// A single change of dt shifts the amplitude too, but only once.
fn sequence_pumps(probe: &Probe, lane: &LaneSpec, mode: Mode, scenario: &Scenario) -> bool {
    let sizes = || scenario.schedule().step_sizes(scenario.steps());
    if sizes().count() < 3 {
        return false;
    }
    let product = sizes().try_fold(DMat2::IDENTITY, |product, (dt, steps)| {
        let matrix = probe.matrix(mode, dt / f64::from(lane.substeps));
        let Matrix::Plane(step) = matrix else { return None };
        (matrix.radius() <= 1.0 + ALLOWANCE).then(|| after(step, steps.saturating_mul(lane.substeps.into()), product))
    });
    product.is_some_and(|product| Matrix::Plane(product).radius() > 2.0)
}
