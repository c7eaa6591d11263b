//! `springlab errors`.

use std::path::PathBuf;

use super::options::{self, ScenarioArguments};
use super::{output, table};
use crate::analysis::theory::ErrorTable;
use crate::base::error::Result;
use crate::base::i18n::{Lang, tr};
use crate::document::Experiment;
use crate::document::export::ErrorsFormat;
use crate::run::{Norm, Setup};

#[derive(Debug, clap::Args)]
pub(super) struct ErrorsArguments {
    /// How one number is made of a run's errors [default: max]
    #[arg(long, value_parser = options::one_of(Norm::ALL, Norm::id), ignore_case = true)]
    norm: Option<Norm>,
    /// tex is a tabular for a paper [default: table, or as the extension of --out says]
    #[arg(long, ignore_case = true)]
    format: Option<TableFormat>,
    /// Write to a file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    source: ScenarioArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum TableFormat {
    Table,
    Csv,
    Json,
    Md,
    Tex,
}

pub(super) fn run(arguments: &ErrorsArguments, lang: Option<Lang>) -> Result<()> {
    let Experiment { scenario, origin, settings } = arguments.source.open_at_the_largest_dt()?;
    if !scenario.varies_only_dt() {
        scenario.check_is_one_run()?;
    }
    let path = arguments.out.as_deref();
    output::check_target(path)?;
    let format = match output::format(path, arguments.format, &["csv", "json", "md", "tex", "txt"])? {
        None | Some(TableFormat::Table) => None,
        Some(TableFormat::Csv) => Some(ErrorsFormat::Csv),
        Some(TableFormat::Json) => Some(ErrorsFormat::Json),
        Some(TableFormat::Md) => Some(ErrorsFormat::Markdown),
        Some(TableFormat::Tex) => Some(ErrorsFormat::Tex),
    };
    // A figure or a link has the steps and the norm of its own plot.
    let view = settings.map(|settings| settings.view).unwrap_or_default();
    let sizes = Some(arguments.source.changes.step_sizes()?).filter(|sizes| !sizes.is_empty()).unwrap_or(view.dt);
    let setup = Setup::new(&scenario);
    let norm = arguments.norm.or(view.norm).unwrap_or_default();
    let errors = output::with_progress_bar(false, |progress| ErrorTable::of(&setup, &sizes, norm, progress))?;
    output::warn_about(&setup, arguments.source.unchanged_file(&origin));
    for (place, (_, lane)) in errors.lanes.iter().enumerate() {
        for row in errors.rows(place) {
            let dt = crate::base::text::number::ascii(row.sample.dt, 7);
            row.ending.inspect(|ending| output::warn(&format!("{}, dt = {dt}: {ending}", lane.id())));
        }
    }
    let Some(format) = format else {
        return output::write(path, |out| {
            table::write(out, &errors.plain_cells(), 1..7)?;
            writeln!(out, "\n{}", tr!(what_the_error_column_is, name = errors.error_name()))?;
            Ok(errors.notes().iter().try_for_each(|note| writeln!(out, "{note}"))?)
        });
    };
    errors.notes().iter().for_each(|note| output::say(&tr!(note_message, message = note)));
    let text = lang.unwrap_or_default().scope(|| errors.text(format))?;
    output::write(path, |out| Ok(out.write_all(text.as_bytes())?))
}
