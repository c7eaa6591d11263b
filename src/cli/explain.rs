//! `springlab explain`.

use std::io::Write;
use std::path::PathBuf;

use unicode_width::UnicodeWidthStr as _;

use super::options::{ScenarioArguments, count};
use super::{output, table};
use crate::analysis::explain::{Explanation, Line};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::document::Experiment;
use crate::run::Simulation;

#[derive(Debug, clap::Args)]
pub(super) struct ExplainArguments {
    /// Explain the step from N to N + 1
    #[arg(long, value_name = "N", default_value = "0", allow_hyphen_values = true, value_parser = count)]
    step: u64,
    /// Significant digits
    #[arg(long, value_name = "N", default_value = "9", value_parser = clap::value_parser!(u8).range(6..=17))]
    digits: u8,
    /// Write to a file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    source: ScenarioArguments,
}

pub(super) fn run(arguments: &ExplainArguments) -> Result<()> {
    let Experiment { scenario, origin, .. } = arguments.source.open_one_run()?;
    if let Some(path) = &arguments.out {
        output::check_target(Some(path))?;
        files::format_named(path, &["txt"])?;
    }
    let step = arguments.step;
    if step > scenario.steps() {
        let error = Error::input(tr!(the_run_ends_at_step_n, n = scenario.steps())).in_file("--step");
        return Err(error.with_help(tr!(make_it_longer_with_steps_n, n = step + 1)));
    }
    let mut simulation = Simulation::new(&scenario);
    output::warn_about(simulation.setup(), arguments.source.unchanged_file(&origin));
    output::with_progress_bar(false, |progress| simulation.advance_reporting(step, progress))?;
    output::write(arguments.out.as_deref(), |out| {
        let mut title = tr!(step_from_to, from = step, to = step + 1);
        if let Some(name) = &scenario.system().chosen_particle {
            title = format!("{title}, {}", crate::base::error::quote(name));
        }
        writeln!(out, "{title}")?;
        for (lane, spec) in scenario.lanes().iter().enumerate() {
            let heading = format!("{} ({})", spec.id(), spec.name());
            table::write(out, &[vec![], vec![heading.clone()], vec!["-".repeat(heading.width())]], 0..0)?;
            match Explanation::new(&simulation, lane, arguments.digits.into()) {
                Ok(explanation) => write(&explanation, out)?,
                Err(why) => writeln!(out, "  {why}")?,
            }
        }
        Ok(())
    })
}

fn write(step: &Explanation, out: &mut dyn Write) -> std::io::Result<()> {
    let given: Vec<String> = step.given.iter().map(Line::plain).collect();
    let mut rows: Vec<String> =
        step.notes.iter().chain(&step.trials).cloned().chain([given.join(", "), String::new()]).collect();
    let width = step.lines.iter().map(|line| line.name.plain.width()).max().unwrap_or(0);
    let margin = " ".repeat(width);
    for line in &step.lines {
        let name = &line.name.plain;
        let formulas: Vec<&str> = line.formulas.iter().map(|formula| formula.plain.as_str()).collect();
        let numbers: Vec<&str> = line.numbers.iter().chain([&line.result]).map(|side| side.plain.as_str()).collect();
        let mut sides =
            [formulas, numbers].into_iter().filter(|sides| !sides.is_empty()).map(|sides| sides.join(" = "));
        rows.extend(sides.next().map(|first| format!("{}{name} = {first}", &margin[name.width()..])));
        rows.extend(sides.map(|next| format!("{margin} = {next}")));
        let mut asides: Vec<String> = line.remark.iter().cloned().collect();
        asides.extend(line.beside.iter().map(|other| format!("{} {}", tr!(compare), other.plain())));
        for part in &line.parts {
            asides.extend([part.plain()].into_iter().chain(part.remark.iter().map(|remark| format!("  {remark}"))));
        }
        rows.extend(asides.into_iter().map(|aside| format!("{margin}     {aside}")));
    }
    rows.push(String::new());
    table::write(out, &rows.into_iter().map(|row| vec![String::new(), row]).collect::<Vec<_>>(), 0..0)?;
    let known =
        step.outcome(number::ascii).into_iter().filter_map(|(name, value)| Some(vec![String::new(), name, value?]));
    table::write(out, &known.collect::<Vec<_>>(), 0..0)
}
