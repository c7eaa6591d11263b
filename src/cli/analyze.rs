//! `springlab analyze`.

use std::io::Write;
use std::path::PathBuf;

use super::options::ScenarioArguments;
use super::{output, table};
use crate::analysis::theory::{Convergence, Finding, Findings, Limit};
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::document::Experiment;
use crate::run::Setup;

#[derive(Debug, clap::Args)]
pub(super) struct AnalyzeArguments {
    /// [default: table, or as the extension of --out says]
    #[arg(long, ignore_case = true)]
    format: Option<ReportFormat>,
    /// Write to a file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    source: ScenarioArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum ReportFormat {
    Table,
    Json,
}

pub(super) fn run(arguments: &AnalyzeArguments) -> Result<()> {
    let Experiment { scenario, origin, .. } = arguments.source.open_one_run()?;
    let path = arguments.out.as_deref();
    output::check_target(path)?;
    let format = output::format(path, arguments.format, &["json", "txt"])?;
    let setup = Setup::new(&scenario);
    output::warn_about(&setup, arguments.source.unchanged_file(&origin));
    let mut study = Convergence::new(&setup);
    output::with_progress_bar(false, |progress| {
        while !study.advance(Budget::millis(30)) {
            progress.report(study.fraction())?;
        }
        Ok(())
    })?;
    let report = Findings::new(&setup, &study);
    output::write(path, |out| {
        if format == Some(ReportFormat::Json) {
            serde_json::to_writer_pretty(&mut *out, &report).map_err(std::io::Error::from)?;
            return Ok(writeln!(out)?);
        }
        Ok(report.write_table(out)?)
    })
}

impl Finding {
    fn cells(&self) -> Vec<String> {
        let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
        let yes_no = |answer: Option<bool>| or_dash(answer.map(|yes| if yes { tr!(yes) } else { tr!(no) }.to_owned()));
        let limit = match self.limit {
            Limit::At(0.0) => tr!(none).to_owned(),
            Limit::At(dt) => number::ascii(dt, 4),
            Limit::Unknown => "-".to_owned(),
            Limit::Endless => tr!(any).to_owned(),
        };
        vec![
            self.method.clone(),
            self.measured.describe(),
            limit,
            or_dash(self.growth.map(change)),
            or_dash(self.phase_error.map(|degrees| format!("{}°", signed(degrees)))),
            yes_no(self.preserves_area),
            yes_no(self.reversible),
            self.stability.label().to_owned(),
        ]
    }
}

/// With round-off shown as 0.
fn signed(value: f64) -> String {
    format!(
        "{}{}",
        if value >= 1e-11 { "+" } else { "" },
        number::ascii(if value.abs() < 1e-11 { 0.0 } else { value }, 4)
    )
}

/// A factor as the percentage that it adds, or as itself when that is large.
fn change(factor: f64) -> String {
    if factor < 10.0 {
        format!("{} %", signed(100.0 * (factor - 1.0)))
    } else {
        format!("×{}", number::ascii(factor, 4))
    }
}

impl Findings {
    fn write_table(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let [dt, omega, h, q] =
            [self.dt, self.omega, self.omega * self.dt, self.damping * self.dt].map(|value| number::ascii(value, 4));
        let heading = match self.fastest_rate.map(|rate| [rate, rate * self.dt].map(|value| number::ascii(value, 4))) {
            Some([rate, z]) => tr!(dt_and_largest_eigenvalue, dt = dt, rate = rate, z = z),
            None => tr!(dt_in_seconds, dt = dt, omega = omega, h = h, q = q),
        };
        writeln!(out, "{heading}\n")?;
        let header = [
            tr!(method),
            tr!(order),
            if self.fastest_rate.is_some() { tr!(max_stable_dt) } else { tr!(max_stable_dt_s) },
            tr!(energy_step),
            tr!(phase_period),
            tr!(keeps_area),
            tr!(reversible_column),
            tr!(at_this_dt),
        ];
        let mut rows: Vec<Vec<String>> =
            [header.map(str::to_owned).to_vec()].into_iter().chain(self.methods.iter().map(Finding::cells)).collect();
        // The middle columns are about one swing.
        if self.true_growth.is_none() {
            rows.iter_mut().for_each(|row| drop(row.drain(3..7)));
        }
        table::write(out, &rows, 1..if self.true_growth.is_some() { 5 } else { 3 })?;
        writeln!(out)?;
        // With no spring, a linearisation at the start says nothing of the drag to come.
        if let Some(growth) = self.true_growth.filter(|_| !self.linearised || self.omega > 0.0) {
            writeln!(out, "{}", tr!(true_energy_change, change = change(growth)))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
        for (method, card) in
            self.methods.iter().filter_map(|finding| Some((&finding.method, finding.report_card.as_ref()?)))
        {
            writeln!(out, "\n{}", tr!(report_card_of_method, method = method))?;
            let rows = card.entries().into_iter().map(|entry| vec![format!("  {}", entry.label), entry.value]);
            table::write(out, &rows.collect::<Vec<_>>(), 0..0)?;
            card.remarks().iter().try_for_each(|remark| writeln!(out, "  {remark}"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::scenario::Scenario;

    fn report(name: &str, methods: &str) -> Value {
        let setup = Setup::new(&Scenario::builtin(name).unwrap().with("methods", methods).unwrap());
        serde_json::to_value(Findings::new(&setup, &Convergence::of(&setup))).unwrap()
    }

    #[test]
    fn json_has_zero_for_no_stable_step_and_null_for_no_limit() {
        let report = report("undamped", "explicit-euler,verlet,implicit-midpoint");
        let column = |key: &str| [0, 1, 2].map(|lane| report["methods"][lane][key].as_f64());
        assert_eq!(column("max_stable_dt").map(|dt| dt.map(|dt| (dt * 1e4).round())), [Some(0.0), Some(3183.0), None]);
        assert_eq!(column("order").map(|order| (order.unwrap() * 10.0).round()), [10.0, 20.0, 20.0]);
        assert_eq!(report["methods"][0]["stability"], "unstable");
    }

    #[test]
    fn an_exact_method_has_a_null_order() {
        let lane = &report("free-fall", "verlet@x2")["methods"][0];
        assert_eq!(json!([lane["method"], lane["order"], lane["order_status"]]), json!(["verlet@x2", null, "exact"]));
    }
}
