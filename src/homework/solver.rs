//! The output of an adaptive solver such as SciPy's `solve_ivp`, at its own steps or at times of the user's choice.

use super::clock::roundings;
use super::comparison::SOLVER_ERROR;
use super::trial::Trial;
use crate::base::error::Error;
use crate::base::progress::Progress;
use crate::run::{Row, Setup, Simulation};
use crate::scenario::{LaneSpec, Scenario};

/// `lanes` as they are, and then the usual solvers at the tolerances that people choose.
pub(super) fn candidates(scenario: &Scenario, lanes: &[LaneSpec]) -> Vec<LaneSpec> {
    let tolerances =
        (3..=12).flat_map(|relative| [6, relative, relative + 2, relative + 3].map(|absolute| (relative, absolute)));
    let names = tolerances.flat_map(|(relative, absolute)| {
        ["rk45", "rk23"].map(|name| format!("{name}@rtol=1e-{relative}@atol=1e-{absolute}"))
    });
    let mut candidates: Vec<LaneSpec> = lanes.iter().filter(|lane| lane.is_adaptive()).cloned().collect();
    for lane in names.filter_map(|name| scenario.lane_named(&name)) {
        candidates.extend((!candidates.contains(&lane)).then_some(lane));
    }
    candidates
}

/// Where the run ends: as the scenario does, or else where the data does.
fn end(trial: Trial) -> f64 {
    let clock = &trial.track.clock;
    let (last, slack) = (clock.times[clock.times.len() - 1], clock.slacks[clock.slacks.len() - 1]);
    [trial.scenario.span().end]
        .into_iter()
        .chain(roundings(last))
        .find(|end| (end - last).abs() <= slack + 1e-12 * last)
        .unwrap_or(last)
}

/// Whether the rows are the lane's own steps.
fn has_its_steps(trial: Trial, lane: &LaneSpec) -> bool {
    let (clock, end) = (&trial.track.clock, end(trial));
    let scenario = trial.scenario.trial(end / 64.0, end, vec![lane.clone()]);
    let mut motions = Vec::new();
    let mut keep = |row: &Row| {
        let time = clock.times.get(motions.len()).zip(clock.slacks.get(motions.len()));
        let is_on_time = time.is_some_and(|(t, slack)| (t - row.t()).abs() <= slack + 100.0 * SOLVER_ERROR * t);
        motions.push((row.coordinates(), 0.0));
        if is_on_time { Ok(()) } else { Err(Error::cancelled()) }
    };
    let outcome =
        Simulation::start(Setup::without_reference(&scenario)).write_own_steps(1, &Progress::default(), &mut keep);
    outcome.is_ok() && trial.agrees_with(motions, 100.0 * SOLVER_ERROR)
}

/// Whether the lane gives the rows, at its own steps or at evenly spaced times.
pub(super) fn gives(trial: Trial, lane: &LaneSpec) -> bool {
    let clock = &trial.track.clock;
    if clock.stray.is_none() && trial.matches(lane) {
        return true;
    }
    let steps: Vec<u64> = (0..clock.times.len() as u64).collect();
    let dt = end(trial) / (steps.len() - 1).max(1) as f64;
    let is_even = steps
        .iter()
        .zip(&clock.times)
        .zip(&clock.slacks)
        .all(|((&step, t), slack)| (t - step as f64 * dt).abs() <= slack + 1e-9 * t);
    if is_even {
        clock.stray.is_some() && Trial { dt, steps: &steps, ..trial }.matches(lane)
    } else {
        has_its_steps(trial, lane)
    }
}
