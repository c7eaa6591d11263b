//! Every step with the true solution through its start and the gap to that, which shows how local errors add up.

use super::projection::Projection;
use super::{Construction, LOCAL_ERROR, LOCAL_SOLUTION};
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::figure::{Dots, Ink, Layer, Listing, Panel, Point, Series, Shape, Shown, Weight};
use crate::plots::PlotKind;
use crate::plots::lanes::Context;
use crate::run::{Simulation, Timeline};
use crate::system::Snapshot;

/// Of each lane. More than this could not be told apart.
const MOST_STEPS: usize = 200;
/// In a run of no more steps than this, each local solution goes on to the end, where the errors stand side by side.
const MOST_CARRIED_ON: u64 = 12;
/// What a view calls the local solutions, and the gaps.
const KEYS: [&str; 2] = ["local-solutions", "local-errors"];
const GAP: Point = [f64::NAN; 2];

struct LocalStep {
    /// When it ends.
    t: f64,
    end: Point,
    solution: Vec<Point>,
    /// The same solution from the step's end to the end of the run.
    beyond: Vec<Point>,
}

/// The steps of one plot, which are worked out a few in each frame.
pub(in crate::plots) struct EveryStep {
    key: (Projection, [u64; 2]),
    simulation: Simulation,
    /// By lane: where its next step starts, and its steps so far.
    starts: Vec<Option<Snapshot>>,
    lanes: Vec<Vec<LocalStep>>,
}

impl EveryStep {
    fn new(timeline: &Timeline, key: (Projection, [u64; 2])) -> Self {
        let simulation = timeline.replayed_to(key.1[0]);
        // Later in a run, an adaptive lane is in the middle of one of its own steps.
        let start =
            |lane: &crate::run::Lane| (simulation.step() == 0).then(|| lane.at(simulation.time()).to_snapshot());
        let starts: Vec<_> = simulation.lanes().iter().map(start).collect();
        Self { key, lanes: starts.iter().map(|_| Vec::new()).collect(), starts, simulation }
    }

    pub(in crate::plots) fn is_complete(&self) -> bool {
        let is_over =
            |(steps, lane): (&Vec<LocalStep>, &crate::run::Lane)| steps.len() >= MOST_STEPS || lane.stop().is_some();
        self.simulation.step() >= self.key.1[1] || self.lanes.iter().zip(self.simulation.lanes()).all(is_over)
    }

    /// One step of the grid.
    fn advance(&mut self) {
        let Self { key: (projection, _), simulation, starts, lanes } = self;
        let (setup, now) = (simulation.setup().clone(), simulation.time());
        let (scenario, schedule) = (&setup.scenario, setup.scenario.schedule());
        for start in starts.iter_mut().flatten().filter(|start| (start.t - now).abs() < 1e-6 * scenario.dt()) {
            start.apply(schedule.events_at(simulation.step()).0.iter().map(|event| &event.action));
        }
        let is_carried_on = |lane: usize| {
            let spec = &scenario.lanes()[lane];
            let steps = scenario.steps().saturating_mul(spec.substeps.into());
            projection.is_timed() && steps <= MOST_CARRIED_ON && schedule.events().is_empty() && !spec.is_adaptive()
        };
        simulation.step_watched(&mut |lane, end| {
            let start = starts[lane].replace(end.clone());
            let Some(start) = start.filter(|start| lanes[lane].len() < MOST_STEPS && start.t < end.t) else { return };
            let mut beyond = match is_carried_on(lane) {
                true => projection.local_solution(&start, scenario.span().end, 4),
                false => Vec::new(),
            };
            let solution = projection.local_solution(&start, end.t, 1);
            beyond.retain(|[t, _]| *t > end.t);
            beyond.splice(..0, solution.last().copied());
            lanes[lane].push(LocalStep { t: end.t, end: projection.point(end.borrowed()), solution, beyond });
        });
    }
}

/// Adds to a plot of these lanes, if the view asks for that and the plot is one of the motion.
pub(in crate::plots) fn add(context: &mut Context, kind: PlotKind, lanes: &[usize], panel: &mut Panel) {
    let Context { timeline, view, .. } = *context;
    let (setup, schedule) = (timeline.setup(), timeline.scenario().schedule());
    let is_wanted = view.construction == Construction::All;
    let Some(projection) = Projection::of(kind, setup, context.axis).filter(|_| is_wanted) else { return };
    if setup.reference.has_balance() {
        return panel.add(Layer::Note(tr!(this_system_is_too_large).to_owned(), Ink::Muted));
    }
    let last = timeline.scenario().steps();
    let [from, to] = view.time.map_or([0, last], |ends| ends.map(|t| schedule.step_at(t)));
    let key = (projection, [from.saturating_sub(2).min(timeline.furthest().step()), (to + 1).min(last)]);
    let budget = context.curves.patience.map_or(Budget::UNLIMITED, Budget::millis);
    let shown = context.shown();
    let runaways: Vec<bool> = lanes.iter().map(|&lane| context.curves.character(lane).runaway).collect();
    let kept = context.curves.every_step.entry(kind).or_insert_with(|| EveryStep::new(timeline, key));
    if kept.key != key {
        *kept = EveryStep::new(timeline, key);
    }
    // The lanes of a figure share the work, and the first does it.
    if lanes.contains(&0) && !kept.is_complete() {
        budget.spend(|| {
            kept.advance();
            kept.is_complete()
        });
    }

    let until = if let Shown::UpTo(t) = shown { t + 1e-6 * timeline.scenario().dt() } else { f64::INFINITY };
    let mut shapes = Vec::new();
    for (&lane, runaway) in lanes.iter().zip(runaways) {
        let steps = || kept.lanes[lane].iter().filter(|step| step.t <= until && !step.solution.is_empty());
        let joined =
            |part: fn(&LocalStep) -> Vec<Point>| steps().flat_map(|step| [part(step), vec![GAP]].concat()).collect();
        let solutions = [
            Shape::path(joined(|step| step.beyond.clone()), LOCAL_SOLUTION.faded(0.5)).width(0.5),
            Shape::path(joined(|step| step.solution.clone()), LOCAL_SOLUTION).width(0.8),
        ];
        let gaps = joined(|step| step.solution.last().copied().into_iter().chain([step.end]).collect());
        let gaps = Shape::path(gaps, LOCAL_ERROR).width(2.0);
        shapes.extend(solutions.into_iter().filter(|_| !view.hides(KEYS[0])).map(|shape| shape.runaway(runaway)));
        shapes.extend((!view.hides(KEYS[1])).then(|| gaps.runaway(runaway)));
    }
    // Under the lanes, which many small steps would otherwise paint over.
    panel.layers.splice(..0, shapes.into_iter().map(Layer::from));
    // A dot would hide a short gap, which marks the step as well.
    panel.series_mut().filter(|series| series.is_a_result()).for_each(|series| series.dots = Dots::None);
    let names = [(tr!(true_solution_from_each_start), LOCAL_SOLUTION), (tr!(local_error), LOCAL_ERROR)];
    for (key, (name, ink)) in KEYS.into_iter().zip(names) {
        let sample = Series::reference(Vec::new()).label(name);
        panel.add(Series {
            paint: ink.into(),
            weight: Weight::Light,
            listing: Listing::Sample(key.to_owned()),
            ..sample
        });
    }
    let is_cut =
        |&lane: &usize| kept.lanes[lane].get(MOST_STEPS - 1).is_some_and(|step| step.t < schedule.time(key.1[1] - 1));
    if lanes.iter().any(is_cut) {
        panel.add(Layer::Note(tr!(only_the_first_n_steps, n = MOST_STEPS), Ink::Muted));
    }
}
