//! The flags that change a scenario, which every command shares.

use std::path::{Path, PathBuf};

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

    /// The file whose very text the experiment runs, if no flag has changed that.
    pub(super) fn unchanged_file<'a>(&self, origin: &'a Origin) -> Option<&'a Path> {
        if let Origin::File(path) = origin { self.changes.list().is_empty().then_some(path) } else { None }
    }
}

/// One flag's work on a scenario's text.
type FlagEdit<'a> = (String, Box<dyn Fn(&mut Edit) -> Result<()> + 'a>);

/// The time step of `--equations` in the window, where a slider can change it.
const WINDOW_DT: f64 = 0.1;

impl ScenarioFlags {
    /// The scenario `name` with these changes. `--equations` takes its place.
    pub(super) fn open(&self, name: &Path) -> Result<Experiment> {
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
        Ok(Experiment { scenario: self.apply(&experiment.scenario)?, ..experiment })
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
        !self.dt.is_empty() || self.set.iter().any(is_dt)
    }

    fn list(&self) -> Vec<FlagEdit<'_>> {
        let mut changes: Vec<FlagEdit> = Vec::new();
        for setting in &self.set {
            let change = move |edit: &mut Edit| {
                let malformed = || {
                    Error::input(tr!(text_has_no_equals_sign, text = quote(setting))).with_help("--set oscillator.x0=2")
                };
                let (key, value) = crate::base::text::split_at_mark(setting, '=').ok_or_else(malformed)?;
                edit.set_typed(key, value)
            };
            let key = crate::base::text::split_at_mark(setting, '=').map_or(setting.as_str(), |(key, _)| key);
            changes.push((format!("--set {key}"), Box::new(change)));
        }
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
        changes
    }

    /// All the flags together, since one may need another. An error names the flag that brings it.
    pub(super) fn apply(&self, scenario: &Scenario) -> Result<Scenario> {
        let changes = self.list();
        let first = |count: usize| match count {
            0 => Ok(scenario.clone()),
            _ => scenario.edit(|edit| changes[..count].iter().try_for_each(|(_, change)| change(edit))),
        };
        let changed = first(changes.len()).map_err(|error| {
            let culprit = (0..changes.len()).find(|&index| first(index + 1).is_err_and(|earlier| earlier == error));
            error.in_file(culprit.map_or("", |index| &changes[index].0))
        })?;
        if self.dt.len() < 2 {
            return Ok(changed.noting(scenario.mendings()));
        }
        let sizes = self.dt.iter().map(|typed| formula::number::evaluate(typed)).collect::<Result<Vec<f64>>>();
        sizes
            .and_then(|sizes| changed.at_step_sizes(changed.listed_lanes(), &sizes))
            .map(|changed| changed.noting(scenario.mendings()))
            .map_err(|error| error.in_file("--dt"))
    }
}

/// A count such as `1000` or `1e6`, for clap.
pub(super) fn count(text: &str) -> Result<u64> {
    formula::number::count(text, limits::STEPS)
}
