//! The flags that change a scenario, which every command shares.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::document::link::Link;
use crate::document::{Experiment, Origin};
use crate::formula;
use crate::scenario::{Edit, Scenario, limits};

/// A scenario named on the command line, with its flags.
#[derive(Debug, clap::Args)]
pub(super) struct ScenarioArguments {
    /// A built-in name, a scenario file, a figure that springlab exported, or a link
    #[arg(required_unless_present = "equations", conflicts_with = "equations")]
    pub scenario: Option<PathBuf>,
    #[command(flatten)]
    pub changes: ScenarioFlags,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Changing the scenario")]
pub(super) struct ScenarioFlags {
    /// In place of SCENARIO, as in "y' = -15*y; y(0) = 1"; needs --dt
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    equations: Option<String>,
    /// Methods or .rule files, with commas between; suffixes as in rk4@f32, verlet@x4 or rk45@tol=1e-6
    #[arg(long, value_name = "A,B")]
    pub methods: Option<String>,
    /// Time step in seconds, such as 0.1 or 1/60; events keep their times. Repeat it to compare step sizes
    #[arg(long, allow_hyphen_values = true)]
    dt: Vec<String>,
    /// Length of the run in steps
    #[arg(long, value_name = "N", allow_hyphen_values = true, conflicts_with = "duration")]
    steps: Option<String>,
    /// Length of the run in seconds
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true)]
    duration: Option<String>,
    /// Set any key, such as oscillator.x0=2 or equations.g=1.6; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A run for each value of any key, as in damping=2,4pi,30 or drive.omega=1:12:60; two make a grid
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// Plot the run with this value too, as a thin ghost, as in dt=0.1; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    keep: Vec<String>,
    /// The particle, unknown or named quantity that plots and tables follow
    #[arg(long, value_name = "NAME")]
    pub track: Option<String>,
}

/// The link that an argument is, unless it names a file.
pub(super) fn link(argument: &Path) -> Result<Option<Link>> {
    argument.to_str().filter(|text| Link::is_one(text) && !argument.exists()).map(Link::parse).transpose()
}

impl ScenarioArguments {
    pub(super) fn open(&self) -> Result<Experiment> {
        self.changes.open(&self.scenario.clone().unwrap_or_default())
    }

    /// For work that is about one run.
    pub(super) fn open_one_run(&self) -> Result<Experiment> {
        self.open().and_then(|experiment| experiment.scenario.check_is_one_run().map(|()| experiment))
    }

    /// Of several `--dt`, the scenario gets only the largest.
    pub(super) fn open_at_the_largest_dt(&self) -> Result<Experiment> {
        self.changes.open_at_the_largest_dt(&self.scenario.clone().unwrap_or_default())
    }

    /// The file whose very text the experiment runs, if no flag has changed that.
    pub(super) fn unchanged_file<'a>(&self, origin: &'a Origin) -> Option<&'a Path> {
        if let Origin::File(path) = origin { self.changes.list().is_empty().then_some(path) } else { None }
    }
}

/// One flag's work on a scenario's text.
type FlagEdit<'a> = (String, Box<dyn Fn(&mut Edit) -> Result<()> + 'a>);

/// The work of each `KEY=VALUE` of a flag.
fn keyed<'a>(
    flag: &'static str,
    settings: &'a [String],
    example: &'static str,
    apply: fn(&mut Edit, &str, &str) -> Result<()>,
) -> impl Iterator<Item = FlagEdit<'a>> {
    settings.iter().map(move |setting| -> FlagEdit {
        let parts = crate::base::text::split_at_mark(setting, '=');
        let change = move |edit: &mut Edit| {
            let malformed = || Error::input(tr!(text_has_no_equals_sign, text = quote(setting)));
            let (key, value) = parts.ok_or_else(|| malformed().with_help(format!("{flag} {example}")))?;
            apply(edit, key, value)
        };
        (format!("{flag} {}", parts.map_or(setting.as_str(), |(key, _)| key)), Box::new(change))
    })
}

/// The time step of `--equations` in the window, where a slider can change it.
const WINDOW_DT: f64 = 0.1;

impl ScenarioFlags {
    /// The scenario `name` with these changes. `--equations` takes its place.
    pub(super) fn open(&self, name: &Path) -> Result<Experiment> {
        let experiment = self.open_at_the_largest_dt(name)?;
        Ok(Experiment { scenario: self.at_each_dt(experiment.scenario.clone())?, ..experiment })
    }

    fn open_at_the_largest_dt(&self, name: &Path) -> Result<Experiment> {
        let experiment = match self.typed()? {
            Some(_) if !self.sets_dt() => {
                return Err(Error::input(tr!(equations_need_a_time_step))
                    .with_help(tr!(add_a_time_step))
                    .in_file("--equations"));
            }
            Some(experiment) => experiment,
            None => link(name)?.map_or_else(|| Experiment::open(name), |link| link.content.experiment())?,
        };
        for warning in experiment.scenario.mendings() {
            let warning = match &experiment.origin {
                Origin::File(path) => warning.in_file(path.display()),
                Origin::Builtin(_) | Origin::Elsewhere => warning.unplaced(),
            };
            super::output::warn(&warning.to_string());
        }
        Ok(Experiment { scenario: self.at_the_largest_dt(&experiment.scenario)?, ..experiment })
    }

    /// The experiment that `--equations` gives, before the other flags.
    pub(super) fn typed(&self) -> Result<Option<Experiment>> {
        let read = |text: &String| Scenario::of_equations(&crate::base::text::with_plain_line_ends(text), WINDOW_DT);
        self.equations
            .as_ref()
            .map(|text| read(text).map(Experiment::of).map_err(|error| error.in_file("--equations")))
            .transpose()
    }

    pub(super) fn has_equations(&self) -> bool {
        self.equations.is_some()
    }

    fn sets_dt(&self) -> bool {
        let is_dt = |setting: &String| {
            crate::base::text::split_at_mark(setting, '=')
                .is_some_and(|(key, _)| crate::base::text::names::same(key.trim(), "dt"))
        };
        !self.dt.is_empty() || self.set.iter().chain(&self.vary).any(is_dt)
    }

    fn list(&self) -> Vec<FlagEdit<'_>> {
        let mut changes: Vec<FlagEdit> = Vec::new();
        changes.extend(keyed("--set", &self.set, "oscillator.x0=2", |edit, key, value| edit.set_typed(key, value)));
        for (key, value) in [("steps", &self.steps), ("duration", &self.duration), ("track", &self.track)] {
            if let Some(value) = value {
                changes.push((format!("--{key}"), Box::new(move |edit| edit.set_typed(key, value))));
            }
        }
        // Of several, the largest is the grid. One that is no number comes first, to be reported.
        let size =
            |typed: &&String| formula::number::evaluate(typed).ok().filter(|&dt| dt > 0.0).unwrap_or(f64::INFINITY);
        if let Some(dt) = self.dt.iter().max_by(|a, b| size(a).total_cmp(&size(b))) {
            changes.push(("--dt".to_owned(), Box::new(move |edit| edit.set_dt(Edit::typed(dt)))));
        }
        if let Some(methods) = &self.methods {
            changes.push(("--methods".to_owned(), Box::new(move |edit| edit.set_methods(methods))));
        }
        changes.extend(keyed("--vary", &self.vary, "damping=1,2,4", |edit, key, values| edit.vary_typed(key, values)));
        changes.extend(keyed("--keep", &self.keep, "dt=0.1", |edit, key, value| {
            edit.keep_with([(key.trim(), Edit::typed(value))]);
            Ok(())
        }));
        changes
    }

    pub(super) fn apply(&self, scenario: &Scenario) -> Result<Scenario> {
        self.at_each_dt(self.at_the_largest_dt(scenario)?)
    }

    /// All the flags together, since one may need another. An error names the flag that brings it.
    fn at_the_largest_dt(&self, scenario: &Scenario) -> Result<Scenario> {
        let changes = self.list();
        let first = |count: usize| match count {
            0 => Ok(scenario.clone()),
            _ => scenario.edit(|edit| changes[..count].iter().try_for_each(|(_, change)| change(edit))),
        };
        let changed = first(changes.len()).map_err(|error| {
            let culprit = (0..changes.len()).find(|&index| first(index + 1).is_err_and(|earlier| earlier == error));
            error.in_file(culprit.map_or("", |index| &changes[index].0))
        })?;
        Ok(changed.noting(scenario.mendings()))
    }

    /// The values of `--dt`.
    pub(super) fn step_sizes(&self) -> Result<Vec<f64>> {
        self.dt.iter().map(|typed| formula::number::evaluate(typed).map_err(|error| error.in_file("--dt"))).collect()
    }

    /// Whether a flag says which steps to take, or for how long.
    pub(super) fn sets_the_clock(&self) -> bool {
        self.sets_dt() || self.steps.is_some() || self.duration.is_some()
    }

    /// `scenario` has the largest `--dt`, and gets the others.
    pub(super) fn at_each_dt(&self, scenario: Scenario) -> Result<Scenario> {
        if self.dt.len() < 2 {
            return Ok(scenario);
        }
        let changed = scenario.at_step_sizes(scenario.listed_lanes(), &self.step_sizes()?);
        changed.map(|changed| changed.noting(scenario.mendings())).map_err(|error| error.in_file("--dt"))
    }
}

/// A count such as `1000` or `1e6`, for clap.
pub(super) fn count(text: &str) -> Result<u64> {
    formula::number::count(text, limits::STEPS)
}

/// One of a few keywords, for clap.
pub(super) fn one_of<T: Copy + Default + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    id: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let named = move |typed: String| {
        all.into_iter().find(|choice| id(*choice).eq_ignore_ascii_case(&typed)).unwrap_or_default()
    };
    PossibleValuesParser::new(all.map(id)).map(named)
}
