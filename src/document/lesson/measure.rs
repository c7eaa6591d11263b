//! What a marker can ask the workbench for: `[max|min] QUANTITY [METHOD|exact] [KEY=VALUE …]`.

use super::Beat;
use crate::analysis::theory::{self, Convergence, Limit, Modes, Probe};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::progress::{Budget, Progress};
use crate::base::text::names;
use crate::formula;
use crate::reference::Segment;
use crate::run::{NamedQuantity, Setup, Simulation};
use crate::scenario::Scenario;
use crate::system::System;

/// What theory finds of a method. Only `Shadow` and `LocalError` change from step to step.
#[derive(Clone, Copy, Debug)]
enum Theory {
    Shadow,
    LocalError,
    Order,
    Limit,
    Omega,
    Growth,
    Frequency,
    Decay,
}

const THEORY: [(&str, Theory); 8] = [
    ("shadow", Theory::Shadow),
    ("local_error", Theory::LocalError),
    ("order", Theory::Order),
    ("limit", Theory::Limit),
    ("omega", Theory::Omega),
    ("growth", Theory::Growth),
    ("frequency", Theory::Frequency),
    ("decay", Theory::Decay),
];

#[derive(Clone, Debug)]
enum Subject {
    Quantity(NamedQuantity),
    Theory(Theory),
    /// An axis or an energy that this system lacks. The lesson opens, and fails its check.
    Absent,
}

type Pick = fn(f64, f64) -> f64;

#[derive(Clone, Debug)]
pub(super) struct Measure {
    /// Picks among the values at all the steps so far.
    extreme: Option<Pick>,
    subject: Subject,
    /// By default the beat's first lane.
    method: Option<String>,
    exact: bool,
    /// With neither, the time at which the beat's cursor ends.
    step: Option<u64>,
    time: Option<f64>,
    changes: Vec<(String, String)>,
}

impl Subject {
    /// In any letter case, and with `v` for `vx`. A parameter never changes, so theory's names come before those.
    fn named(name: &str, system: &System) -> Result<Self> {
        let theory = THEORY
            .iter()
            .find(|(known, _)| names::same(known, name) && !system.followable.iter().any(|own| own == name));
        if let Some((_, theory)) = theory {
            return Ok(Self::Theory(*theory));
        }
        let lower = name.to_lowercase();
        let mut spellings = [name, &lower].into_iter().chain((lower == "v" && system.dimension > 1).then_some("vx"));
        let found = spellings
            .find_map(|name| NamedQuantity::column(name, system).or_else(|| NamedQuantity::find(name, system)));
        let is_absent = matches!(&*lower, "y" | "z" | "vy" | "vz") || NamedQuantity::is_shared(&lower);
        found
            .map(Self::Quantity)
            .or(is_absent.then_some(Self::Absent))
            .ok_or_else(|| NamedQuantity::unknown(name, system, &THEORY.map(|(name, _)| name)))
    }
}

impl Measure {
    pub(super) fn read(words: &[&str], system: &System) -> Result<Self> {
        let (extreme, words): (Option<Pick>, _) = match words {
            [first, rest @ ..] if names::same(first, "max") => (Some(f64::max), rest),
            [first, rest @ ..] if names::same(first, "min") => (Some(f64::min), rest),
            _ => (None, words),
        };
        let name = words.first().copied().unwrap_or_default();
        let subject = Subject::named(name, system)?;
        let mut measure =
            Self { extreme, subject, method: None, exact: false, step: None, time: None, changes: Vec::new() };
        for &word in words.iter().skip(1) {
            // A lane may have one in its name, as `rk45@tol=1e-6` has.
            match word.split_once('=').filter(|(key, _)| !key.contains('@')) {
                Some((key, value)) if names::same(key, "step") => {
                    measure.step = Some(formula::number::count(value, crate::scenario::limits::STEPS)?)
                }
                Some((key, value)) if names::same(key, "t") => {
                    let early =
                        || Error::input(tr!(key_must_be_expected, key = "`t`", expected = tr!(zero_or_positive)));
                    measure.time =
                        Some(Some(formula::number::evaluate(value)?).filter(|t| *t >= 0.0).ok_or_else(early)?);
                }
                Some((key, value)) => measure.changes.push((key.to_owned(), value.to_owned())),
                None if names::same(word, "exact") => measure.exact = true,
                None if measure.method.is_none() => measure.method = Some(word.to_owned()),
                None => {
                    let error = Error::input(tr!(word_is_a_second_method, word = quote(word)));
                    return Err(error.with_help(tr!(write_settings_with_no_spaces)));
                }
            }
        }
        Ok(measure)
    }

    /// The step that it names, unless it changes the scenario.
    pub(super) fn step(&self, scenario: &Scenario) -> Option<u64> {
        self.step.or(self.time.map(|t| scenario.schedule().step_at(t))).filter(|_| self.changes.is_empty())
    }

    /// The beat's scenario with this measure's changes, and with its lane alone.
    fn scenario(&self, beat: &Beat) -> Result<Scenario> {
        beat.scenario.edit_as_stored(|edit| {
            self.changes.iter().try_for_each(|(key, value)| edit.set_typed(key, value))?;
            let lane = self.method.clone().or_else(|| Some(beat.scenario.lanes().first()?.id()));
            edit.set("equal_cost", false)?;
            edit.set("methods", lane.unwrap_or_default())
        })
    }

    pub(super) fn take(&self, beat: &Beat, progress: &Progress) -> Result<f64> {
        let scenario = self.scenario(beat)?;
        let lane = &scenario.lanes()[0];
        let modes = || Modes::at_start(&Setup::new(&scenario));
        let probe = || Probe::of_lane(lane);
        let dt = scenario.dt() / f64::from(lane.substeps);
        let value = match self.subject {
            Subject::Absent => None,
            Subject::Theory(Theory::Omega) => Some(modes().highest.omega),
            Subject::Theory(Theory::Growth) => probe().map(|probe| probe.growth(modes().highest, dt)),
            Subject::Theory(Theory::Frequency) => probe().and_then(|probe| probe.frequency_ratio(modes().highest, dt)),
            Subject::Theory(Theory::Decay) => {
                let damping = modes().highest.damping;
                probe().map(|probe| -probe.damping_factor(damping, dt).ln() / (damping * dt))
            }
            Subject::Theory(Theory::Limit) => match theory::limit(lane, &modes()) {
                Limit::At(dt) => Some(dt),
                Limit::Endless | Limit::Unknown => None,
            },
            Subject::Theory(Theory::Order) => {
                let mut study = Convergence::new(&Setup::new(&scenario));
                while !study.advance(Budget::millis(30)) {
                    progress.report(study.fraction())?;
                }
                study.order(0).slope()
            }
            Subject::Quantity(_) | Subject::Theory(Theory::Shadow | Theory::LocalError) => {
                let time = self.time.unwrap_or_else(|| beat.scenario.schedule().time(beat.last_step()));
                let step = self.step.unwrap_or_else(|| scenario.schedule().step_at(time));
                self.run(&scenario, step, beat.view.axis(scenario.system()), progress)?
            }
        };
        value.filter(|value| value.is_finite()).ok_or_else(|| Error::input(tr!(this_run_has_no_such_value)))
    }

    fn run(&self, scenario: &Scenario, step: u64, axis: usize, progress: &Progress) -> Result<Option<f64>> {
        let longer = (step > scenario.steps()).then(|| scenario.with("steps", &step.to_string())).transpose()?;
        let mut simulation = Simulation::new(longer.as_ref().unwrap_or(scenario));
        let Some(pick) = self.extreme else {
            simulation.advance_reporting(step, progress)?;
            return Ok(self.now(&simulation, axis));
        };
        let mut extreme = self.now(&simulation, axis);
        for next in 1..=step {
            simulation.advance_reporting(next, progress)?;
            extreme = extreme.zip(self.now(&simulation, axis)).map(|(so_far, now)| pick(so_far, now));
        }
        Ok(extreme)
    }

    fn now(&self, simulation: &Simulation, axis: usize) -> Option<f64> {
        let row = simulation.rows().pop().filter(|row| !row.has_stopped())?;

        if let Subject::Quantity(named) = &self.subject {
            return row.cell(&if self.exact { named.clone().exact() } else { named.clone() });
        }
        if let Subject::Theory(Theory::LocalError) = self.subject {
            let (step, _) = simulation.take_apart(0)?;
            let aim = Segment::across_a_step(&step.before, step.after.t)?.at(step.after.t);
            return Some((step.after.read().x[axis] - aim.read().x[axis]).abs());
        }
        let setup = simulation.setup();
        let (spec, dynamics) = (setup.scenario.lanes().first()?, simulation.lanes().first()?.dynamics());
        let oscillator = dynamics.oscillator()?;
        let shadow = Probe::of_lane(spec)?.shadow(Modes::of(setup).highest, spec.own_dt(setup.scenario.dt()))?;
        let reading = if self.exact { row.exact()? } else { row.reading() };
        let rest = dynamics.equilibrium()?[setup.scenario.system().coordinates[0].entry];
        Some(oscillator.mass * shadow.energy(reading.x.x - rest, reading.v.x))
    }
}
