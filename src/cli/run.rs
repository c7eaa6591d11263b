//! `springlab run`.

use std::io::{IsTerminal as _, Write};
use std::path::PathBuf;

use super::options::{ScenarioArguments, count};
use super::{output, table};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::document::export::{Rows, StepsFormat, write_steps};
use crate::physics::{Equations, Reading, reference};
use crate::run::Simulation;

#[derive(Debug, clap::Args)]
pub(super) struct RunArguments {
    /// A summary, or every step [default: table, or as the extension of --out says]
    #[arg(long, ignore_case = true)]
    format: Option<RunFormat>,
    /// One CSV row per step, for spreadsheets
    #[arg(long)]
    wide: bool,
    /// Start CSV with the byte-order mark that Excel needs
    #[arg(long)]
    excel: bool,
    /// One row for each step that a lane really takes: its sub-steps, or its accepted adaptive steps
    #[arg(long, conflicts_with = "wide")]
    own_steps: bool,
    /// Write every Nth step, and the last
    #[arg(long, value_name = "N", default_value = "1", value_parser = count)]
    every: u64,
    /// Write to a file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    source: ScenarioArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum RunFormat {
    Table,
    Csv,
    Json,
}

impl RunArguments {
    /// `None` for the summary.
    fn layout(&self) -> Result<Option<StepsFormat>> {
        match (output::format(self.out.as_deref(), self.format, &["csv", "json", "txt"])?, self.wide) {
            (None | Some(RunFormat::Csv), true) => Ok(Some(StepsFormat::WideCsv)),
            (Some(_), true) => Err(Error::input(tr!(only_csv_has_a_wide_form)).in_file("--wide")),
            (Some(RunFormat::Csv), _) => Ok(Some(StepsFormat::Csv)),
            (Some(RunFormat::Json), _) => Ok(Some(StepsFormat::Json)),
            (None, _) if self.own_steps => Ok(Some(StepsFormat::Csv)),
            (Some(RunFormat::Table), _) if self.own_steps => {
                Err(Error::input(tr!(own_steps_need_rows)).in_file("--own-steps"))
            }
            (None | Some(RunFormat::Table), _) => Ok(None),
        }
    }
}

pub(super) fn run(arguments: &RunArguments) -> Result<()> {
    if arguments.every == 0 {
        return Err(Error::input(tr!(key_must_be_expected, key = "N", expected = tr!(positive))).in_file("--every"));
    }
    let scenario = arguments.source.open()?.scenario;
    let path = arguments.out.as_deref();
    output::check_target(path)?;
    let layout = arguments.layout()?;
    let mut simulation = Simulation::new(&scenario);
    output::warn_about(simulation.setup());
    let Some(layout) = layout else {
        output::with_progress_bar(false, |progress| simulation.advance_reporting(u64::MAX, progress))?;
        return output::write(path, |out| {
            Ok(summary(&simulation, out).and_then(|()| adaptive_steps(&simulation, out))?)
        });
    };
    let rows = Rows { every: arguments.every, are_own_steps: arguments.own_steps };
    // A bar would be torn apart by rows going to the same terminal.
    output::with_progress_bar(path.is_none() && std::io::stdout().is_terminal(), |progress| {
        output::write(path, |out| {
            if arguments.excel && layout != StepsFormat::Json {
                out.write_all(crate::figure::BYTE_ORDER_MARK)?;
            }
            write_steps(&mut simulation, layout, rows, out, progress)
        })
    })?;
    for (spec, lane) in scenario.lanes().iter().zip(simulation.lanes()) {
        if let Some(stop) = lane.stop() {
            output::warn(&format!("{}: {}", spec.id(), stop.describe()));
        }
    }
    Ok(())
}

/// A line for each adaptive lane, on the steps that it took.
fn adaptive_steps(simulation: &Simulation, out: &mut dyn Write) -> std::io::Result<()> {
    for (spec, lane) in
        simulation.setup().scenario.lanes().iter().zip(simulation.lanes()).filter(|(spec, _)| spec.is_adaptive())
    {
        let [accepted, rejected] = lane.accepted_and_rejected(spec);
        writeln!(
            out,
            "{}",
            tr!(
                adaptive_summary,
                method = spec.id(),
                accepted = accepted,
                rejected = rejected,
                evaluations = lane.evaluations()
            )
        )?;
    }
    Ok(())
}

/// Of the state of typed equations, in a summary.
const MOST_COLUMNS: usize = 8;

fn digits(value: f64) -> String {
    number::ascii(value, 6)
}

fn equations_summary(simulation: &Simulation, equations: &Equations, out: &mut dyn Write) -> std::io::Result<()> {
    let setup = simulation.setup();
    let has_energy = equations.energy.is_some();
    let mut state = equations.state_columns();
    let is_cut = state.len() > MOST_COLUMNS;
    state.truncate(MOST_COLUMNS);
    let quantity = equations.track().checked_sub(equations.unknowns.len()).map(|_| equations.tracked_name());
    let measures = [tr!(energy_axis), tr!(drift)].into_iter().filter(|_| has_energy).chain([tr!(error)]);
    let header: Vec<String> = [tr!(method)]
        .into_iter()
        .chain(state.iter().map(|(name, _)| name.as_str()))
        .chain(quantity)
        .chain(measures)
        .map(str::to_owned)
        .collect();
    let numbers = 1..header.len();
    let cells = |name: String, packed: &[f64], reading: &Reading, rest: &[Option<f64>]| -> Vec<String> {
        let values = state
            .iter()
            .map(|&(_, place)| packed[place])
            .chain(quantity.map(|_| reading.x.x))
            .chain(has_energy.then_some(reading.energy));
        let values = values.map(Some).chain(rest.iter().copied());
        [name]
            .into_iter()
            .chain(values.map(|value| value.filter(|value| value.is_finite()).map_or("-".to_owned(), digits)))
            .collect()
    };
    let mut rows = vec![header];
    let mut exact = Default::default();
    if let Some(reading) = setup.reference.read(simulation.time(), &mut exact) {
        rows.push(cells(
            setup.reference.kind().label().to_owned(),
            &equations.packed(&exact).collect::<Vec<f64>>(),
            &reading,
            &[],
        ));
    }
    for row in simulation.rows() {
        let rest = &[row.drift(), row.error()][usize::from(!has_energy)..];
        rows.push(
            cells(row.method(), &row.values, row.reading(), rest)
                .into_iter()
                .chain(row.stop.map(|stop| stop.describe()))
                .collect(),
        );
    }
    table::write(out, &rows, numbers)?;
    writeln!(out, "\n{}", tr!(error_is_over_the_unknowns))?;
    if has_energy {
        let scale = setup.reference.scale();
        writeln!(out, "{}", tr!(drift_without_unit, size = digits(scale.joules), scale = scale.label()))?;
    }
    if is_cut {
        writeln!(out, "{}", tr!(csv_gives_every_unknown))?;
    }
    Ok(())
}

fn summary(simulation: &Simulation, out: &mut dyn Write) -> std::io::Result<()> {
    let setup = simulation.setup();
    let scenario = &setup.scenario;
    let reference = &setup.reference;
    let axes = &["x", "y", "z"][..scenario.system().dimension()];
    let [dt, t] = [scenario.dt(), simulation.time()].map(|time| scenario.system().amount(digits(time), "s"));
    let length = tr!(run_summary, n = scenario.steps(), dt = dt, t = t);
    let mut lines = vec![vec![scenario.title().map_or(length.clone(), |title| format!("{title}: {length}"))]];
    let formulas = (0..axes.len()).filter_map(|axis| reference.formula(simulation.time(), axis));
    lines.extend(
        formulas.map(|formula| vec![format!("{}, {}: {}", reference.kind().label(), formula.regime, formula.text())]),
    );
    lines.extend(
        scenario
            .equations()
            .into_iter()
            .flat_map(|equations| equations.motion())
            .take(MOST_COLUMNS)
            .map(|[_, plain]| vec![plain]),
    );
    lines.push(Vec::new());
    table::write(out, &lines, 0..0)?;
    if let Some(equations) = scenario.equations() {
        return equations_summary(simulation, equations, out);
    }

    let balance = reference.kind() == reference::ReferenceKind::Balance;
    let mut header = vec![tr!(method).to_owned()];
    header
        .extend(axes.iter().map(|axis| format!("{axis} (m)")).chain(axes.iter().map(|axis| format!("v{axis} (m/s)"))));
    header.push(format!("{} (J)", tr!(energy_axis)));
    let has_score = !setup.has_only_a_rough_balance();
    let has_walls =
        has_score && scenario.model().is_some_and(|model| model.walls.is_some() && !model.has_exact_contact());
    header.extend(has_score.then(|| if balance { tr!(balance) } else { tr!(drift) }.to_owned()));
    header.extend(has_walls.then(|| tr!(from_walls).to_owned()));
    header.extend((!balance).then(|| format!("{} (m)", tr!(error))));
    let state = |name: String, reading: &Reading| -> Vec<String> {
        let numbers =
            [reading.x, reading.v].into_iter().flat_map(|vector| vector.to_array().into_iter().take(axes.len()));
        [name].into_iter().chain(numbers.chain([reading.energy]).map(digits)).collect()
    };
    let numbers = 1..header.len();
    let mut rows = vec![header];
    let exact = reference.read(simulation.time(), &mut Default::default());
    rows.extend(exact.map(|exact| state(reference.kind().label().to_owned(), &exact)));
    for row in simulation.rows() {
        let mut cells = state(row.method(), row.reading());
        let measures =
            [(has_score, row.scaled_excess()), (has_walls, row.scaled(row.wall_energy())), (!balance, row.error())];
        cells.extend(
            measures
                .into_iter()
                .filter_map(|(is_shown, value)| is_shown.then_some(value))
                .map(|value| value.map_or("-".to_owned(), digits)),
        );
        cells.extend(row.stop.map(|stop| stop.describe()));
        rows.push(cells);
    }
    table::write(out, &rows, numbers)?;
    let scale = reference.scale().label();
    let joules = digits(reference.scale().joules);
    let note = match balance {
        true if !has_score => tr!(no_reference_so_plain_energy).to_owned(),
        true => tr!(balance_is_change, joules = joules, scale = scale),
        false => tr!(drift_is_energy, joules = joules, scale = scale),
    };
    writeln!(out, "\n{note}")?;
    if has_walls {
        writeln!(out, "{}", tr!(share_of_the_walls))?;
    }
    Ok(())
}
