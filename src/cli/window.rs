//! `springlab [SCENARIO]`.

use std::path::{Path, PathBuf};

use super::options::{self, ScenarioFlags};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::i18n::{Lang, tr};
use crate::document::Experiment;
use crate::document::link::Link;

/// Whether a file opens on top of an experiment, as if it were dropped on the window.
fn opens_on_top(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["md", "rule", "txt"].iter().chain(&crate::homework::EXTENSIONS).any(|known| extension.eq_ignore_ascii_case(known))
}

#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(id = "window")]
pub(super) struct WindowArguments {
    /// A built-in name, a scenario file, an exported figure, a lesson, a rule or a link
    scenario: Option<PathBuf>,
    /// A rule or a table of results, to open on top of the scenario
    file: Option<PathBuf>,
    #[command(flatten)]
    changes: ScenarioFlags,
}

pub(super) fn open(arguments: &WindowArguments, lang: Option<Lang>) -> Result<()> {
    let unchanged = arguments.changes == ScenarioFlags::default();
    let mut named = arguments.scenario.clone();
    let link = named.as_deref().map(options::link).transpose()?.flatten();
    let file = named
        .take_if(|path| link.is_none() && arguments.file.is_none() && opens_on_top(path))
        .or(arguments.file.clone());
    let (experiment, link) = match (link, named) {
        (None, None) if let Some(typed) = arguments.changes.typed()? => (Some(typed), None),
        _ if arguments.changes.typed()?.is_some() => {
            return Err(Error::input(tr!(give_first_or_second, first = "SCENARIO", second = "--equations")));
        }
        (Some(link), _) if unchanged => (None, Some(link)),
        (Some(link), _) => (Some(link.content.experiment()?), None),
        (None, Some(name)) => (Some(Experiment::open(&name)?), None),
        (None, None) => ((!unchanged).then(Experiment::default), None),
    };
    let changed = |experiment: Experiment| {
        arguments.changes.apply(&experiment.scenario).map(|scenario| Experiment { scenario, ..experiment })
    };
    show(experiment.map(changed).transpose()?, file, link, lang).map_err(|error| {
        if error.kind() == ErrorKind::Input {
            return error;
        }
        error.with_help(tr!(these_need_no_display))
    })
}

#[cfg(feature = "gui")]
fn show(experiment: Option<Experiment>, file: Option<PathBuf>, link: Option<Link>, lang: Option<Lang>) -> Result<()> {
    let unset = |name: &str| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(unset)
    {
        return Err(Error::system(tr!(there_is_no_display_to_open)));
    }
    crate::app::run(experiment, file, link, lang)
}

#[cfg(not(feature = "gui"))]
fn show(_: Option<Experiment>, _: Option<PathBuf>, _: Option<Link>, _: Option<Lang>) -> Result<()> {
    Err(built_without_the_window())
}

#[cfg_attr(feature = "gui", expect(dead_code))]
fn built_without_the_window() -> Error {
    Error::system(tr!(this_springlab_was_built_without))
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_and_rules_open_on_top_and_scenarios_do_not() {
        let names = ["results.xls", "RESULTS.CSV", "mine.rule", "swing.toml", "figure.svg", "pendulum"];
        assert_eq!(names.map(|name| super::opens_on_top(name.as_ref())), [true, true, true, false, false, false]);
    }
}
