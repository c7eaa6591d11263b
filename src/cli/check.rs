//! `springlab check`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::options::ScenarioFlags;
use super::output;
use crate::base::error::Result;
use crate::base::files;
use crate::base::i18n::Lang;
use crate::base::progress::Progress;
use crate::document::export::{self, Output};
use crate::document::feedback;
use crate::figure::Format;
use crate::homework::{self, Report};

#[derive(Debug, clap::Args)]
#[command(
    override_usage = "springlab check [OPTIONS] <SCENARIO> <DATA.csv>\n       springlab check [OPTIONS] --equations <TEXT> <DATA.csv>"
)]
pub(super) struct CheckArguments {
    /// What the columns are: in order, as in t,x,v or t,_,x; or as in t=1,x=HEADING
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    columns: Option<String>,
    /// Draw the data over the method (.svg, .pdf, .png, .tex, .py), or write the verdict (.txt, .json)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Sentences, or the fields of `mark` as JSON [default: text, or as the extension of --out says]
    #[arg(long, ignore_case = true)]
    format: Option<VerdictFormat>,
    /// A built-in name, a scenario file, a figure that springlab exported, or a link
    scenario: PathBuf,
    /// Results from your own program: a time or step, a position, and perhaps a velocity
    #[arg(value_name = "DATA.csv", required_unless_present = "equations", conflicts_with = "equations")]
    data: Option<PathBuf>,
    #[command(flatten)]
    changes: ScenarioFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum VerdictFormat {
    Text,
    Json,
}

fn json(report: &Report) -> String {
    let mut fields: serde_json::Map<_, _> = Report::FIELDS.map(String::from).into_iter().zip(report.fields()).collect();
    fields.insert("sentences".to_owned(), report.sentences().collect());
    format!("{:#}\n", serde_json::Value::Object(fields))
}

/// Exits with 1 if the data does not match.
pub(super) fn run(arguments: &CheckArguments, lang: Option<Lang>) -> Result<ExitCode> {
    let scenario = arguments.changes.open(&arguments.scenario)?.scenario;
    scenario.check_is_one_run()?;
    // With `--equations`, the one path is that of the data.
    let data = arguments.data.as_ref().unwrap_or(&arguments.scenario);
    let name = data.display().to_string();
    let meant = if arguments.changes.methods.is_some() { scenario.lanes() } else { &[] };
    let bytes = files::read(data, homework::FILE_BYTES);
    let path = arguments.out.as_deref();
    output::check_target(path)?;
    let picture = path.and_then(|path| Format::from_extension(path.extension()?.to_str()?));
    let verdict_path = path.filter(|_| picture.is_none());
    let format = output::format(verdict_path, arguments.format, &["svg", "pdf", "png", "tex", "py", "json", "txt"])?;
    let report = bytes.and_then(|bytes| {
        homework::check((&name, &bytes), &scenario, meant, arguments.columns.as_deref(), &Progress::default())
    });
    let text = match (&report, format == Some(VerdictFormat::Json)) {
        (Ok(report), true) => json(report),
        (Err(error), true) => json(&Report::unreadable(&name, error)),
        (Ok(report), false) => report.sentences().map(|sentence| format!("{sentence}\n")).collect(),
        (Err(error), false) => return Err(error.clone()),
    };
    output::write(verdict_path, |out| Ok(out.write_all(text.as_bytes())?))?;
    let report = report?;
    if let Some(output) = picture.map(Output::Picture) {
        let (scenario, settings) = lang.unwrap_or_default().scope(|| feedback::overlay(&report, &scenario))?;
        let figure =
            output::with_progress_bar(false, |progress| export::render(&scenario, &settings, output, progress))?;
        output::write(path, |out| Ok(out.write_all(&figure)?))?;
    }
    Ok(if report.verdict().outcome.agrees() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
