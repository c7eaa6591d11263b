//! "Save every plot": every figure that a scenario has, each with its numbers.

use std::path::Path;

use super::render::{Output, encode, prepared};
use super::{Rows, StepsFormat, write_steps};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::Put;
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::document::FigureSettings;
use crate::figure::{BYTE_ORDER_MARK, Format};
use crate::plots::{PlotKind, View};
use crate::scenario::Scenario;

/// Steps in the table of all the runs; a longer run has every Nth.
const MOST_STEPS: u64 = 100_000;

const SCENARIO_FILE: &str = "scenario.toml";
const STEPS_FILE: &str = "steps.csv";

/// Refuses a folder whose `scenario.toml` is someone's own. That of an earlier export has its table of steps beside it.
pub(crate) fn check_bundle_folder(folder: &Path) -> Result<()> {
    let scenario = folder.join(SCENARIO_FILE);
    if scenario.exists() && !folder.join(STEPS_FILE).exists() {
        let error = Error::input(tr!(it_is_from_no_earlier_export)).with_help(tr!(choose_another_path));
        return Err(error.in_file(scenario.display()));
    }
    Ok(())
}

/// Wraps `put`, so that each CSV file opens rightly in Excel.
pub(crate) fn for_excel(put: Put) -> impl FnMut(&str, &[u8]) -> Result<()> {
    move |name, bytes| put(name, &[if name.ends_with(".csv") { BYTE_ORDER_MARK } else { &[] }, bytes].concat())
}

/// Hands each file's name and contents to `put`.
pub(crate) fn bundle(
    scenario: &Scenario,
    settings: &FigureSettings,
    format: Format,
    progress: &Progress,
    put: Put,
) -> Result<()> {
    settings.view.words.check(&settings.title)?;
    put(SCENARIO_FILE, scenario.to_toml().as_bytes())?;
    let parts = PlotKind::offered().count() + 1;
    for (index, kind) in PlotKind::offered().enumerate() {
        let overlay = settings.view.overlay.filter(|_| kind == settings.view.kind);
        let mut view = View { kind, overlay, ..settings.view.clone() };
        view.words.notes.retain(|note| note.kind.is_some() || kind == settings.view.kind);
        let settings = FigureSettings { view, ..settings.clone() };
        let (picture, numbers) = (Output::Picture(format), Output::Csv { wide: false });
        let figures = settings.lang.scope(|| {
            let mut preparation = prepared(scenario, &settings, &progress.part(index, parts))?;
            let figure = preparation.figure_for(&settings, picture)?;
            let table = (kind != PlotKind::Scene).then(|| preparation.figure_for(&settings, numbers)).transpose()?;
            Ok::<_, Error>((figure, table))
        });
        let (figure, table) = match figures {
            // This scenario has no such plot.
            Err(error) if error.kind() == ErrorKind::Input => continue,
            figures => figures?,
        };
        put(&format!("{}.{}", kind.id(), format.extension()), &encode(&figure, scenario, &settings, picture)?)?;
        if let Some(table) = table {
            put(&format!("{}.csv", kind.id()), &encode(&table, scenario, &settings, numbers)?)?;
        }
    }
    let mut table = Vec::new();
    let every = scenario.runs().iter().map(Scenario::steps).sum::<u64>().div_ceil(MOST_STEPS).max(1);
    write_steps(
        &crate::run::Setup::new(scenario),
        StepsFormat::Csv,
        Rows { every, ..Rows::ALL },
        &mut table,
        &progress.part(parts - 1, parts),
    )?;
    put(STEPS_FILE, &table)
}
