//! The table of errors: the whole of a scenario's run at each of some time steps, with how fast its error falls.

use std::sync::Arc;

use super::convergence::{SHORT_STEP, fastest_rate};
use super::order::Evidence;
use super::{ErrorSample, Order};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::progress::{Budget, Progress};
use crate::base::text::number;
use crate::formula::list;
use crate::run::{ErrorNorms, Norm, Setup, SetupUnderWay};
use crate::scenario::{LaneSpec, Scenario};
use crate::system::Precision;

/// A lone time step is halved this often.
const HALVINGS: i32 = 5;
/// An error has a ratio if it is this many times what round-off and the reference may have put into it.
const ABOVE_NOISE: f64 = 4.0;
/// Where adaptive lanes stay adaptive, each run has this part of the tolerance of the one before.
const FINER_TOLERANCE: f64 = 0.1;

/// One lane at one time step.
#[derive(Clone, Debug)]
pub(crate) struct ErrorRow {
    pub steps: u64,
    /// Its error is infinite if the lane has stopped.
    pub sample: ErrorSample,
    /// The error of the row before over this one, and the power of dt that gives that.
    pub ratio: Option<f64>,
    pub order: Option<f64>,
    /// Why the lane has stopped, if it has.
    pub ending: Option<String>,
}

#[derive(Debug)]
enum Trial {
    /// With its time step and its lanes. Reading a large scenario again for each takes longer than a frame.
    Planned(f64, Vec<LaneSpec>),
    Starting(SetupUnderWay),
    Running(Box<ErrorNorms>),
    /// With a row for each lane, the size of the motion and the time that the run ends at.
    Done(Result<(Vec<ErrorRow>, f64, f64)>),
}

#[derive(Debug)]
pub(crate) struct ErrorTable {
    pub scenario: Scenario,
    pub norm: Norm,
    /// The places among the scenario's of the lanes that have rows, and those lanes.
    pub lanes: Vec<(usize, LaneSpec)>,
    /// From coarse to fine.
    pub sizes: Vec<f64>,
    trials: Vec<Trial>,
    rate: f64,
}

impl Trial {
    fn start(scenario: &Scenario, dt: f64, lanes: &[LaneSpec]) -> Result<Self> {
        let run = scenario.with_dt(dt)?;
        if run.steps() == 0 {
            return Err(Error::input(tr!(dt_is_longer_than_the_run, dt = number::ascii(dt, 6))));
        }
        Ok(Self::Starting(SetupUnderWay::new(run.under(lanes))))
    }

    fn advance(&mut self, norm: Norm, budget: Budget) {
        if let Self::Starting(under_way) = self
            && let Some(setup) = under_way.advance(budget)
        {
            *self = match lasting_reference(&setup) {
                Ok(()) => Self::Running(Box::new(ErrorNorms::new(setup, norm))),
                Err(error) => Self::Done(Err(error)),
            };
        }
        if let Self::Running(norms) = self
            && norms.advance(budget)
        {
            *self = Self::Done(Ok((rows(norms), norms.size, norms.simulation.time())));
        }
    }
}

fn lasting_reference(setup: &Setup) -> Result<()> {
    let covered = setup.reference.covered().ok_or_else(|| Error::input(tr!(this_system_has_no_reference_so_errors)))?;
    match setup.reference.note().filter(|_| covered.end < setup.scenario.span().end) {
        Some(note) => {
            Err(Error::input(tr!(errors_need_the_whole_reference, note = note)).with_help(tr!(shorten_the_run)))
        }
        None => Ok(()),
    }
}

fn rows(norms: &ErrorNorms) -> Vec<ErrorRow> {
    let setup = norms.simulation.setup();
    let scenario = &setup.scenario;
    let reference_error = setup.reference.error_by(scenario.span().end, norms.size);
    let row = |(index, (lane, spec)): (usize, (&crate::run::Lane, &LaneSpec))| {
        let epsilon = if spec.precision == Precision::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        // The errors of rounding, one in each step, add up like a random walk.
        let round_off = epsilon * norms.size * (lane.accepted_and_rejected(spec)[0] as f64).sqrt();
        let error = norms.error(index).unwrap_or(f64::INFINITY);
        let sample =
            ErrorSample { dt: scenario.dt(), error, round_off, reference_error, evaluations: lane.evaluations() };
        ErrorRow { steps: scenario.steps(), sample, ratio: None, order: None, ending: lane.ending(setup) }
    };
    norms.simulation.lanes().iter().zip(scenario.lanes()).enumerate().map(row).collect()
}

/// The time steps of a table for which `asked` were asked, from coarse to fine.
pub(crate) fn step_sizes(scenario: &Scenario, asked: &[f64]) -> Result<Vec<f64>> {
    let varied =
        scenario.variation_of("dt").into_iter().flat_map(|steps| &steps.choices).filter_map(|step| step.number);
    let of_lanes = scenario.lanes().iter().filter_map(|lane| lane.shown_dt);
    let own: Vec<f64> = varied.chain(of_lanes).chain([scenario.dt()]).collect();
    let mut sizes = if asked.is_empty() { own } else { asked.to_vec() };
    list::check_count(sizes.len() as u64)?;
    if sizes.iter().any(|size| !size.is_finite() || *size <= 0.0) {
        return Err(Error::input(tr!(key_must_be_expected, key = quote("dt"), expected = tr!(positive))));
    }
    sizes.sort_by(|a, b| b.total_cmp(a));
    sizes.dedup();
    Ok(match sizes[..] {
        [only] => (0..=HALVINGS).map(|halvings| only / 2f64.powi(halvings)).collect(),
        _ => sizes,
    })
}

impl ErrorTable {
    /// Plans the runs; [`Self::advance`] does the work. An adaptive lane takes fixed steps, unless it `varies_tolerances`.
    pub(crate) fn new(setup: &Arc<Setup>, asked: &[f64], norm: Norm, varies_tolerances: bool) -> Result<Self> {
        let sizes = step_sizes(&setup.scenario, asked)?;
        let scenario = setup.scenario.runs()[0].edit(|edit| {
            edit.remove("kept");
            Ok(())
        })?;
        let mut lanes: Vec<(usize, LaneSpec)> = Vec::new();
        for (place, lane) in scenario.lanes().iter().enumerate() {
            // The step sizes of one method are rows here, and not lanes.
            let substeps = if lane.shown_dt.is_some() { 1 } else { lane.substeps };
            let lane = LaneSpec { substeps, shown_dt: None, ..lane.clone() };
            lanes.extend(lanes.iter().all(|(_, known)| *known != lane).then_some((place, lane)));
        }
        let trial = |(index, &dt): (usize, &f64)| {
            let factor = FINER_TOLERANCE.powi(index as i32);
            let own = |(_, lane): &(usize, LaneSpec)| {
                let tolerance = lane.tolerance.filter(|_| varies_tolerances).map(|usual| usual.scaled(factor));
                LaneSpec { tolerance, ..lane.clone() }
            };
            Trial::Planned(dt, lanes.iter().map(own).collect())
        };
        let trials = sizes.iter().enumerate().map(trial).collect();
        let rate = if setup.reference.has_balance() { 0.0 } else { fastest_rate(setup) };
        Ok(Self { scenario, norm, lanes, sizes, trials, rate })
    }

    /// The finished table.
    pub(crate) fn of(setup: &Arc<Setup>, asked: &[f64], norm: Norm, progress: &Progress) -> Result<Self> {
        let mut table = Self::new(setup, asked, norm, false)?;
        while !table.advance(Budget::millis(30)) {
            progress.report(table.fraction())?;
        }
        table.fault().cloned().map_or(Ok(table), Err)
    }

    /// Works on. True once the table is complete, or has a fault.
    pub(crate) fn advance(&mut self, budget: Budget) -> bool {
        // All are read before any runs, so that a step that cannot be taken is refused at once.
        for trial in &mut self.trials {
            let Trial::Planned(dt, lanes) = trial else { continue };
            *trial = Trial::start(&self.scenario, *dt, lanes).unwrap_or_else(|fault| Trial::Done(Err(fault)));
            if budget.is_spent() {
                return self.is_done();
            }
        }
        let (norm, is_wanted) = (self.norm, self.fault().is_none());
        let open = self.trials.iter_mut().filter(|trial| is_wanted && !matches!(trial, Trial::Done(_)));
        budget.share(open, |trial| trial.advance(norm, budget));
        self.is_done()
    }

    pub(crate) fn is_done(&self) -> bool {
        self.fault().is_some() || self.done().count() == self.trials.len()
    }

    /// Why there is no table, if there is none.
    pub(crate) fn fault(&self) -> Option<&Error> {
        self.trials.iter().find_map(|trial| if let Trial::Done(Err(fault)) = trial { Some(fault) } else { None })
    }

    pub(crate) fn fraction(&self) -> f32 {
        let done = |trial: &Trial| match trial {
            Trial::Planned(..) | Trial::Starting(_) => 0.0,
            Trial::Running(norms) => norms.simulation.step() as f64 / norms.simulation.setup().scenario.steps() as f64,
            Trial::Done(_) => 1.0,
        };
        let work = self.trials.iter().zip(&self.sizes).map(|(trial, dt)| done(trial) / dt);
        (work.sum::<f64>() / self.sizes.iter().map(|dt| dt.recip()).sum::<f64>()) as f32
    }

    fn done(&self) -> impl Iterator<Item = &(Vec<ErrorRow>, f64, f64)> {
        self.trials.iter().map_while(|trial| if let Trial::Done(Ok(done)) = trial { Some(done) } else { None })
    }

    /// The largest true position.
    pub(crate) fn size(&self) -> f64 {
        self.done().map(|(_, size, _)| *size).fold(0.0, f64::max)
    }

    /// Those so far of the lane at this place among [`Self::lanes`].
    pub(crate) fn rows(&self, lane: usize) -> Vec<ErrorRow> {
        let mut rows: Vec<ErrorRow> = self.done().map(|(rows, ..)| rows[lane].clone()).collect();
        for index in 1..rows.len() {
            let [coarse, fine] = [rows[index - 1].sample, rows[index].sample];
            let is_clear =
                [coarse, fine].iter().all(|sample| sample.error.is_finite() && sample.is_above_noise(ABOVE_NOISE));
            rows[index].ratio = is_clear.then_some(coarse.error / fine.error).filter(|ratio| ratio.is_normal());
            rows[index].order = rows[index].ratio.map(|ratio| ratio.ln() / (coarse.dt / fine.dt).ln());
        }
        rows
    }

    /// The order in the lane's finest row that bears it out, if its rows have settled on one.
    pub(crate) fn order(&self, lane: usize) -> Option<Order> {
        let (rows, spec) = (self.rows(lane), &self.lanes[lane].1);
        let samples: Vec<ErrorSample> = rows.iter().map(|row| row.sample).collect();
        let short_step = SHORT_STEP / self.rate * f64::from(spec.substeps);
        let is_late = self.is_late(spec);
        let evidence =
            Evidence { samples: &samples, size: self.size(), short_step, usual_order: spec.method.order(), is_late };
        let Order::Measured { slope, settled, coarsest, finest } = evidence.fit() else { return None };
        // With late events, one row says little.
        let slope = if is_late { slope } else { rows.iter().find(|row| row.sample == finest)?.order? };
        (self.is_done() && spec.method.converges() != Some(false)).then_some(Order::Measured {
            slope,
            settled,
            coarsest,
            finest,
        })
    }

    fn is_late(&self, lane: &LaneSpec) -> bool {
        self.scenario.system().has_resets && lane.fires_late()
    }

    /// What its errors are, as the label of an axis.
    pub(crate) fn error_name(&self) -> String {
        let system = self.scenario.system();
        let end = system.moment(number::pretty(self.end(), 6));
        let name = match self.norm {
            Norm::Max => tr!(largest_error_up_to, t = end),
            Norm::Final => tr!(error_at_time, t = end),
            Norm::Rms => tr!(rms_error_up_to, t = end),
        };
        system.heading(&name, "m")
    }

    fn end(&self) -> f64 {
        self.done().last().map_or(self.scenario.span().end, |(.., end)| *end)
    }

    /// A sentence on each run that does not end when the finest does, if there is any.
    pub(crate) fn note_on_the_ends(&self) -> Option<String> {
        let others = self.done().zip(&self.sizes).filter(|((.., end), _)| (end - self.end()).abs() > 1e-9 * end.abs());
        let ends: Vec<String> = others
            .map(|((.., end), dt)| {
                format!(
                    "{} (dt = {})",
                    self.scenario.system().clock.moment(number::ascii(*end, 6)),
                    number::ascii(*dt, 6)
                )
            })
            .take(4)
            .collect();
        (!ends.is_empty()).then(|| tr!(runs_end_at_other_times, ends = ends.join(", ")))
    }

    /// What a reader must know to read it rightly, as whole sentences.
    pub(crate) fn notes(&self) -> Vec<String> {
        let is_noise = |row: &ErrorRow| !row.sample.is_above_noise(ABOVE_NOISE);
        let has_noise = (0..self.lanes.len()).any(|lane| self.rows(lane).iter().any(is_noise));
        let is_adaptive = self.lanes.iter().any(|(_, lane)| lane.is_adaptive());
        let is_late = self.norm != Norm::Final && self.lanes.iter().any(|(_, lane)| self.is_late(lane));
        let notes = [
            (is_late, tr!(late_jumps_count_in_full)),
            (has_noise, tr!(noise_has_no_ratio)),
            (is_adaptive, tr!(errors_are_of_fixed_steps)),
        ];
        let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned());
        self.note_on_the_ends().into_iter().chain(notes).collect()
    }
}
