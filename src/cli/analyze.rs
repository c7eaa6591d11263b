//! `springlab analyze`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::options::ScenarioArguments;
use super::{output, table};
use crate::analysis::theory::{self, Convergence, Limit, Modes, Order, Probe, ReportCard, Stability, StabilityRegion};
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::run::Setup;
use crate::scenario::{LaneSpec, Scenario};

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

/// The names of the fields are the JSON keys.
#[derive(Serialize)]
struct Report {
    methods: Vec<Finding>,
    dt: f64,
    omega: f64,
    damping: f64,
    true_growth: Option<f64>,
    linearised: bool,
    order_span: f64,
    notes: Vec<String>,
    /// For typed equations: the largest size of an eigenvalue of the Jacobian along the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    fastest_rate: Option<f64>,
}

#[derive(Serialize)]
struct Finding {
    method: String,
    order: Option<f64>,
    order_status: &'static str,
    max_stable_dt: Option<f64>,
    stability: Stability,
    growth: Option<f64>,
    frequency_ratio: Option<f64>,
    phase_error: Option<f64>,
    preserves_area: Option<bool>,
    reversible: Option<bool>,
    /// Only for a method that has a stability region: how far that reaches from 0, or `None` for no end.
    #[serde(skip_serializing_if = "Option::is_none")]
    real_interval: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    imaginary_interval: Option<Option<f64>>,
    /// Only for a rule.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "card_as_json")]
    report_card: Option<ReportCard>,
    #[serde(skip)]
    measured: Order,
}

fn card_as_json<S: serde::Serializer>(card: &Option<ReportCard>, out: S) -> Result<S::Ok, S::Error> {
    let json = |card: &ReportCard| {
        let [undamped, damped, driven] = card.orders().map(|order| Some((order?.slope()? * 1e3).round() / 1e3));
        let mut json = serde_json::json!({
            "order_undamped": undamped,
            "order_damped": damped,
            "order_driven": driven,
            "force_evaluations": card.evaluations,
            "max_stable_omega_dt": if let Limit::At(limit) = card.limit { Some(limit) } else { None },
            "same_as": card.twin.filter(|twin| twin.1 == theory::Likeness::Always).map(|twin| twin.0.id()),
            "remarks": card.remarks(),
        });
        if let Some(tableau) = &card.tableau {
            let [order, second] = tableau.orders();
            json["tableau"] = serde_json::json!({
                "stages": tableau.stages(),
                "implicit": tableau.is_implicit(),
                "order": order,
                "embedded_order": tableau.is_embedded().then_some(second),
            });
        }
        json
    };
    card.as_ref().map(json).serialize(out)
}

pub(super) fn run(arguments: &AnalyzeArguments) -> Result<()> {
    let scenario = arguments.source.open()?.scenario;
    let path = arguments.out.as_deref();
    output::check_target(path)?;
    let format = output::format(path, arguments.format, &["json", "txt"])?;
    let setup = Setup::new(&scenario);
    output::warn_about(&setup);
    let mut study = Convergence::new(&setup);
    output::with_progress_bar(false, |progress| {
        while !study.advance(Budget::millis(30)) {
            progress.report(study.fraction())?;
        }
        Ok(())
    })?;
    let report = Report::new(&setup, &study);
    output::write(path, |out| {
        if format == Some(ReportFormat::Json) {
            serde_json::to_writer_pretty(&mut *out, &report).map_err(std::io::Error::from)?;
            return Ok(writeln!(out)?);
        }
        Ok(report.write_table(out)?)
    })
}

fn has_one_swing(scenario: &Scenario, modes: &Modes) -> bool {
    scenario.equations().is_none()
        || (scenario.system().is_second_order() && !modes.linearised && modes.highest.omega > 0.0)
}

impl Finding {
    fn new(lane: &LaneSpec, measured: Order, modes: &Modes, scenario: &Scenario) -> Self {
        let probe = Probe::new(&lane.method);
        let mode = modes.highest;
        let substeps = f64::from(lane.substeps);
        let probe = probe.as_ref();
        // What a step does to a swing says nothing of equations that have none, or whose swing changes.
        let swinging = probe.filter(|_| has_one_swing(scenario, modes) && !lane.is_adaptive());
        let intervals = StabilityRegion::new(&lane.method).map(|region| region.intervals());
        let stability = theory::checked_verdict(lane, modes, scenario);
        let dt = scenario.dt() / substeps;
        let frequency_ratio = swinging.and_then(|probe| probe.frequency_ratio(mode, dt));
        let (order, order_status) = match measured {
            Order::Measured { slope, settled, .. } => {
                (Some((slope * 1e3).round() / 1e3), if settled { "measured" } else { "approximate" })
            }
            Order::Exact => (None, "exact"),
            Order::NotConverging => (Some(0.0), "not-converging"),
            Order::Unclear => (None, "round-off"),
            Order::NoReference => (None, "no-reference"),
        };
        Self {
            method: lane.id(),
            order,
            order_status,
            max_stable_dt: if let Limit::At(dt) = theory::limit(lane, modes) {
                Some(dt).filter(|_| stability != Stability::Unknown)
            } else {
                None
            },
            stability,
            growth: swinging.map(|probe| {
                probe
                    .growth(if stability == Stability::Unstable { modes.telling(probe, dt) } else { mode }, dt)
                    .powf(substeps)
            }),
            frequency_ratio,
            phase_error: frequency_ratio.map(|ratio| 360.0 * (ratio - 1.0)),
            // A step size that follows the state spoils both.
            preserves_area: probe.map(|_| !lane.is_adaptive() && theory::preserves_area(&lane.method)),
            reversible: probe.map(|_| !lane.is_adaptive() && theory::is_reversible(&lane.method)),
            real_interval: intervals.map(|[real, _]| real),
            imaginary_interval: intervals.map(|[_, imaginary]| imaginary),
            report_card: lane.method.rule().and_then(|_| ReportCard::of(&lane.method).ok()),
            measured,
        }
    }

    fn cells(&self) -> Vec<String> {
        let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
        let yes_no = |answer: Option<bool>| or_dash(answer.map(|yes| if yes { tr!(yes) } else { tr!(no) }.to_owned()));
        let limit = match self.max_stable_dt {
            Some(0.0) => tr!(none).to_owned(),
            Some(dt) => number::ascii(dt, 4),
            None if self.stability == Stability::Unknown => "-".to_owned(),
            None => tr!(any).to_owned(),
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

impl Report {
    fn new(setup: &Setup, study: &Convergence) -> Self {
        let scenario = &setup.scenario;
        let modes = Modes::of(setup);
        let finding = |(index, lane)| Finding::new(lane, study.order(index), &modes, scenario);
        let methods: Vec<Finding> = scenario.lanes().iter().enumerate().map(finding).collect();
        let mut notes: Vec<String> = modes.caveats().into_iter().map(str::to_owned).chain(study.note()).collect();
        let has_one_mode = modes.lowest().is_none() && !modes.linearised && scenario.schedule().events().is_empty();
        if !has_one_mode
            && scenario.model().is_some()
            && methods.iter().any(|finding| finding.stability == Stability::Unstable)
        {
            notes.push(tr!(growth_is_of_the_worst_mode).to_owned());
        }
        if scenario.lanes().iter().any(LaneSpec::is_adaptive) {
            notes.push(tr!(analysis_is_of_fixed_steps).to_owned());
        }
        if !scenario.schedule().is_uniform() {
            notes.push(tr!(dt_changes_during_the_run).to_owned());
        }
        for unknown in methods.iter().filter(|finding| finding.stability == Stability::Unknown) {
            let remark = match unknown.preserves_area {
                Some(_) => tr!(why_stability_is_unknown),
                None => tr!(its_step_is_not_linear),
            };
            notes.push(tr!(method_with_remark, method = unknown.method, remark = remark));
        }
        let mode = modes.highest;
        // The slower of an overdamped mode's two motions outlasts the other.
        let decay = match mode.damped_frequency() {
            None if mode.omega > 0.0 => {
                4.0 * mode.omega.powi(2)
                    / (mode.friction() + (mode.friction().powi(2) - 4.0 * mode.omega.powi(2)).max(0.0).sqrt())
            }
            None => 2.0 * mode.friction(),
            Some(_) => mode.friction(),
        };
        Self {
            methods,
            dt: scenario.dt(),
            omega: mode.omega,
            damping: mode.damping,
            true_growth: has_one_swing(scenario, &modes).then(|| (-decay * scenario.dt()).exp()),
            linearised: modes.linearised,
            order_span: study.span(),
            fastest_rate: setup.reference.equations().map(|reference| reference.fastest_rate()),
            notes,
        }
    }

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

    fn report(name: &str, methods: &str) -> Value {
        let setup = Setup::new(&Scenario::builtin(name).unwrap().with("methods", methods).unwrap());
        serde_json::to_value(Report::new(&setup, &Convergence::of(&setup))).unwrap()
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
