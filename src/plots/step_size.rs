//! Each lane's step size against time, with the trials that it rejected.

use super::PlotKind;
use super::lanes::Context;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Axis, Dots, Ink, Panel, Point, Scale, Series};
use crate::run::{StepSizes, Timeline};

/// A step that is this many times the one before is still finding its size.
const RAMP: f64 = 1.5;
/// Start-up is over by this part of the time axis.
const START_UP: f64 = 0.05;
/// More rejected trials than this would bury the steps, so a picture of one lane gives their number in its legend.
pub(super) const MOST_CROSSES: usize = 100;
/// Steps that lie within this part of the time axis are no wider than a dot or two.
const PILE: f64 = 0.01;
/// A lane that follows the scenario's dt has about this many points.
const MOST_STAIRS: u64 = 500;

/// The steps of a lane that follows the scenario's dt, as stairs.
fn stairs(timeline: &Timeline, lane: usize) -> Vec<Point> {
    let (scenario, furthest) = (timeline.scenario(), &timeline.furthest().lanes()[lane]);
    let end = furthest.step();
    let (schedule, spec) = (scenario.schedule(), &scenario.lanes()[lane]);
    let mut step = 0;
    let mut points = Vec::new();
    for (dt, count) in schedule.step_sizes(end) {
        // A point for each of many steps, so that the line grows with the cursor.
        let every = (scenario.steps() / MOST_STAIRS).max(1) as usize;
        points.extend(
            (step..step + count)
                .step_by(every)
                .chain([step + count])
                .map(|step| [schedule.time(step), spec.own_dt(dt)]),
        );
        step += count;
    }
    let last = furthest.latest(timeline.setup()).t;
    if last > schedule.time(end) {
        points.extend([schedule.time(end), last].map(|t| [t, spec.own_dt(schedule.dt(end))]));
    }
    points
}

/// The least and greatest size of an adaptive lane's trials, but for those of its start-up and a last step that was
/// cut to fit. `times` are those in view.
fn usual_sizes(sizes: &StepSizes, [start, end]: [f64; 2]) -> Option<[f64; 2]> {
    let is_ramp = |pair: &&[Point]| pair[1][1] >= RAMP * pair[0][1] && pair[1][0] < start + START_UP * (end - start);
    let settled = &sizes.accepted[sizes.accepted.windows(2).take_while(is_ramp).count()..];
    let first = settled.first()?[0];
    let whole = settled.iter().filter(|[t, size]| *t == first || t + size * (1.0 + 1e-6) < end);
    let trials = whole.chain(sizes.rejected.iter().filter(|[t, _]| *t > first));
    trials.map(|[_, size]| [*size; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

pub(super) fn panel(context: &mut Context, lanes: &[usize]) -> Panel {
    let (timeline, scenario) = (context.timeline, context.timeline.scenario());
    let mut y = Axis::new(scenario.system().heading(tr!(step_size_axis), "s")).scale(Scale::Log);
    // On a logarithmic time axis start-up has room of its own.
    let usual = (0..context.rows.len()).filter(|_| !context.view.has_logarithmic_time());
    let usual = usual.filter_map(|lane| usual_sizes(timeline.focused().step_sizes(lane), context.times));
    y.limits = usual.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).map_or([None; 2], |ends| ends.map(Some));
    let mut panel = Panel::new(context.time_axis(), y);
    for &lane in lanes {
        let (sizes, spec) = (timeline.focused().step_sizes(lane), &scenario.lanes()[lane]);
        let make = || if spec.is_adaptive() { sizes.accepted.clone() } else { stairs(timeline, lane) }.into();
        let points = context.curves.lane(lane, PlotKind::StepSize, make);
        let dots = match spec.is_adaptive() {
            true if timeline.focused().has_own_steps(lane) => Dots::At((0..points.len()).collect()),
            false if spec.substeps == 1 && scenario.steps() < 2 * MOST_STAIRS => Dots::Every,
            _ => Dots::None,
        };
        panel.add(context.series(lane, points).dots(dots).runaway(false));
    }
    let most = if context.is_of_one_lane() { MOST_CROSSES } else { usize::MAX };
    for &lane in lanes.iter().filter(|&&lane| (1..=most).contains(&timeline.focused().step_sizes(lane).rejected.len()))
    {
        let paint = if lanes.len() > 1 { super::ink(scenario, lane) } else { Ink::Bad };
        let trials = Series::crosses(timeline.focused().step_sizes(lane).rejected.clone(), paint);
        panel.add(trials.label(tr!(rejected_trial)).shown(context.shown()));
    }
    if are_piled_up(context) {
        return by_number(panel, timeline, lanes);
    }
    panel.layers.extend(context.cursor_line());
    panel
}

/// Whether a picture would show most steps of each lane in one upright bar, and its view says nothing about time.
fn are_piled_up(context: &Context) -> bool {
    let Context { timeline, view, times: [start, end], .. } = *context;
    let is_a_pile = |lane: usize| {
        let steps = &timeline.focused().step_sizes(lane).accepted;
        let is_narrow = |half: &[Point]| half[half.len() - 1][0] - half[0][0] < PILE * (end - start);
        timeline.focused().has_own_steps(lane) && steps.len() > 20 && steps.windows(steps.len() / 2).any(is_narrow)
    };
    let is_free = view.time.is_none() && view.step.is_none() && !view.has_logarithmic_time();
    let has_a_note = view.words.notes.iter().any(|note| view.row_of_a_note(note.kind) == PlotKind::StepSize);
    let has_no_words = view.words.x_labels.is_empty() && !has_a_note;
    view.is_a_plain_still() && is_free && has_no_words && (0..context.rows.len()).all(is_a_pile)
}

/// The same plot against the number of the step. A rejected trial stands at the step that took its place.
fn by_number(mut panel: Panel, timeline: &Timeline, lanes: &[usize]) -> Panel {
    let sizes = || lanes.iter().map(|&lane| timeline.focused().step_sizes(lane));
    let owners = sizes().chain(sizes().filter(|sizes| !sizes.rejected.is_empty()));
    for (series, StepSizes { accepted, .. }) in panel.series_mut().zip(owners) {
        let number = |t: f64| 1.0 + accepted.partition_point(|[start, _]| *start < t) as f64;
        series.points = series.points.iter().map(|&[t, size]| [number(t), size]).collect();
        series.dots = if series.line { Dots::Every } else { Dots::Crosses };
    }
    // A margin of 4 % keeps the last step off the frame, so that it is seen to be the last.
    let most = sizes().map(|sizes| sizes.accepted.len()).max().unwrap_or(0) as f64;
    Panel { x: Axis::new(tr!(step_number)).including(0.0).including(1.04 * most), ..panel }
}

/// The size of the lane's step at the cursor.
pub(super) fn value(context: &Context, lane: usize) -> String {
    let scenario = context.timeline.scenario();
    let spec = &scenario.lanes()[lane];
    let dt = context.now.lanes()[lane]
        .adaptive_dt()
        .unwrap_or_else(|| spec.own_dt(scenario.schedule().dt(context.rows[lane].step().saturating_sub(1))));
    if dt > 0.0 { scenario.system().amount(number::pretty(dt, 3), "s") } else { "–".to_owned() }
}

/// The lane's steps and rejected trials up to the cursor, each with its caption.
pub(super) fn counts(context: &Context, lane: usize) -> Vec<[String; 2]> {
    let spec = &context.timeline.scenario().lanes()[lane];
    let counts = context.now.lanes()[lane]
        .accepted_and_rejected(spec)
        .into_iter()
        .zip([tr!(steps_so_far), tr!(trials_rejected)]);
    counts
        .take(1 + usize::from(spec.is_adaptive()))
        .map(|(count, caption)| [count.to_string(), caption.to_owned()])
        .collect()
}
