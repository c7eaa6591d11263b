//! Each lane's step at the cursor, as points of a plot.

use super::projection::Projection;
use crate::analysis::explain::{self, Slope};
use crate::base::progress::Budget;
use crate::figure::Point;
use crate::plots::View;
use crate::plots::inspection::Inspection;
use crate::run::{Setup, Simulation, StepTrace, Timeline};
use crate::system::{Snapshot, State};

/// The length of a slope's arrow, in steps.
const SLOPE_LENGTH: f64 = 0.3;
/// How many earlier steps of a lane are looked at. The longest memory of a built-in method is three.
const EARLIER_STEPS: usize = 6;
/// The reference is drawn from so many steps before the step to so many after its start, in this many pieces.
const TRUTH: (f64, f64, u8) = (4.0, 3.0, 168);

pub(super) struct Arrow {
    /// The line of the trace that gives it.
    pub row: usize,
    pub from: Point,
    pub to: Point,
}

pub(super) struct Step {
    pub start: Point,
    pub end: Point,
    pub slopes: Vec<Arrow>,
    /// The way to each place where a slope is taken, with the line of the trace that has got there.
    pub trials: Vec<Arrow>,
    /// For a method that moves velocity and position in turn, if both are on show: whether each slope is a kick.
    pub kicks: Option<Vec<bool>>,
    /// The lane's steps before this one, up to its start.
    pub past: Vec<Point>,
    /// The true solution through the start. It is empty if it cannot be had.
    pub local: Vec<Point>,
    /// The reference round the step, and at its two ends.
    pub truth: Vec<Point>,
    pub true_ends: Option<[Point; 2]>,
    /// How many lines of the trace the inspector has worked out, unless that is all of them.
    pub worked: Option<usize>,
}

/// Kept while the cursor stands still.
pub(in crate::plots) struct StepsAtTheCursor {
    key: (u64, Projection, Option<Inspection>),
    /// `None` for a lane that has stopped.
    pub(super) lanes: Vec<Option<Step>>,
}

impl StepsAtTheCursor {
    pub(super) fn update<'a>(
        kept: &'a mut Option<Self>,
        timeline: &Timeline,
        view: &View,
        projection: Projection,
    ) -> &'a Self {
        let now = timeline.now();
        let line = view.inspector.line.filter(|_| view.is_inspected);
        // No step starts at the end of the run, so there it is the last one, and with no cursor the first.
        let step = match view.step {
            _ if !timeline.is_cheap() || view.is_inspected => now.step(),
            Some(_) => now.step().min(timeline.scenario().steps().saturating_sub(1)),
            None => 0,
        };
        let key = (step, projection, view.is_inspected.then(|| view.inspector.clone()));
        kept.take_if(|kept| kept.key != key);
        kept.get_or_insert_with(|| {
            let mut earlier = vec![Vec::new(); now.lanes().len()];
            let replayed = timeline.is_cheap().then(|| replay(timeline, step, &mut earlier));
            let simulation = replayed.as_ref().unwrap_or(now);
            let inspected = view.lanes_of_the_step(timeline.scenario());
            let worked = line.map(|rows| explain::lines_done(simulation, &inspected, rows)).unwrap_or_default();
            let taken_apart = |lane: usize| {
                let worked = *worked.get(inspected.iter().position(|&other| other == lane)?).unwrap_or(&None);
                Some((lane, simulation.take_apart(lane)?.0, worked))
            };
            let traces: Vec<Option<(usize, StepTrace, Option<usize>)>> = (0..earlier.len()).map(taken_apart).collect();
            // Each lane has its own true solution to find, which for many equations takes milliseconds.
            let (setup, mut lanes) = (simulation.setup(), Vec::from_iter(earlier.iter().map(|_| None)));
            Budget::UNLIMITED.share(lanes.iter_mut().zip(traces), |(shown, trace)| {
                let Some((lane, trace, worked)) = trace else { return };
                *shown = Step::new(setup, trace, &earlier[lane], projection).map(|step| Step { worked, ..step });
            });
            Self { key, lanes }
        })
    }
}

/// The run at `step`. Gives each lane's last few states on the way there to `earlier`.
fn replay(timeline: &Timeline, step: u64, earlier: &mut [Vec<Snapshot>]) -> Simulation {
    let mut simulation = timeline.replayed_to(step.saturating_sub(EARLIER_STEPS as u64));
    for (states, lane) in earlier.iter_mut().zip(simulation.lanes()).filter(|_| simulation.step() == 0) {
        states.push(lane.at(simulation.time()).to_snapshot());
    }
    while simulation.step() < step {
        simulation.step_watched(&mut |lane, state| {
            earlier[lane].push(state);
            let excess = earlier[lane].len().saturating_sub(EARLIER_STEPS + 1);
            earlier[lane].drain(..excess);
        });
    }
    simulation
}

impl Step {
    fn new(setup: &Setup, step: StepTrace, earlier: &[Snapshot], projection: Projection) -> Option<Self> {
        let point = |at: &Snapshot| projection.point(at.borrowed());
        let (t, dt) = (step.before.t, step.after.t - step.before.t);
        let [start, end] = [&step.before, &step.after].map(point);
        start.iter().chain(&end).all(|part| part.is_finite()).then_some(())?;
        // An adaptive lane's shown step need not be the one that follows its last, and an event may have moved any lane.
        let is_joined = earlier.last().is_some_and(|last| (last.t - t).abs() < 1e-6 * dt && point(last) == start);
        let past = if is_joined { earlier.iter().map(point).collect() } else { Vec::new() };

        let system = setup.scenario.system();
        let all = explain::slopes(&step, system, earlier);
        let arrow = |slope: &Slope| Arrow {
            row: slope.row,
            from: point(&slope.at),
            to: point(&slope.followed_for(SLOPE_LENGTH * dt)),
        };
        let is_shown = |slope: &&Slope| match projection {
            Projection::Timed(part, _) => slope.parts[part],
            _ => arrow(slope).from != arrow(slope).to,
        };
        let shown: Vec<Slope> =
            all.iter().filter(|slope| is_shown(slope) || slope.parts == [false; 2]).cloned().collect();
        // A method that moves position and velocity in turn goes from corner to corner. Any other starts afresh.
        let goes_on = all.iter().any(|slope| !slope.parts[1]);
        let kicks = (goes_on && !projection.is_timed()).then(|| shown.iter().map(|slope| slope.parts[1]).collect());
        let mut trials: Vec<Arrow> = Vec::new();
        let mut slopes: Vec<Arrow> = Vec::new();
        let mut here = step.before.clone();
        for mut slope in shown {
            let from = if goes_on { point(&here) } else { start };
            let velocity = if goes_on && slope.parts[1] { &here } else { &slope.at }.state.v.clone();
            here = slope.at.clone();
            here.state.v = velocity;
            let to = point(&here);
            let is_a_trial = (goes_on || here.t >= t) && to != from && to != end;
            trials.extend(is_a_trial.then_some(Arrow { row: slope.row, from, to }));
            // A force that no velocity changes is the same at the corner, whichever velocity it was given.
            if !system.depends_on_velocity {
                slope.at.state.v.clone_from(&here.state.v);
            }
            slopes.extend((slope.parts != [false; 2]).then(|| arrow(&slope)));
        }
        if let Some(last) = trials.last().filter(|_| goes_on) {
            trials.push(Arrow { row: usize::MAX, from: last.to, to: end });
        }

        let mut scratch = State::default();
        let first = setup.scenario.span().start;
        let mut truth = |t: f64| Some(projection.point(setup.reference.at(t.max(first), &mut scratch)?));
        let (before, after, pieces) = TRUTH;
        let time = |piece: u8| t + dt * ((before + after) * f64::from(piece) / f64::from(pieces) - before);
        Some(Self {
            start,
            end,
            slopes,
            trials,
            kicks,
            past,
            local: match setup.reference.has_balance() {
                true => Vec::new(),
                false => projection.local_solution(&step.before, step.after.t, 2),
            },
            truth: (0..=pieces).map(time).filter(|t| *t > first - 1e-9 * dt).filter_map(&mut truth).collect(),
            // A lane that has passed a wall does not stay where the method has put it.
            true_ends: truth(t)
                .zip(truth(step.after.t))
                .map(Into::into)
                .filter(|_| !step.after.is_past_a_guard(&step.before)),
            worked: None,
        })
    }
}
