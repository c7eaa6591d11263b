//! Error against the time step, and against the work done.

use super::remark;
use crate::analysis::theory::{Convergence, ErrorSample, ErrorTable, Order};
use crate::base::i18n::tr;
use crate::figure::{Axis, Dots, Guide, Ink, Label, Length, Panel, Point, Points, Scale, Series, Shape};
use crate::plots::{PlotKind, View, ink};
use crate::scenario::{LaneSpec, Scenario};
use crate::system::Precision;

/// An error this many times the size of the motion is an unstable run, and may leave the frame.
const OFF_SCALE: f64 = 100.0;
const NEAR_THE_FLOOR: f64 = 3.0;
/// How far below a curve the triangle for its slope lies, and how wide that is, both as factors.
const BELOW: f64 = 3.0;
const TRIANGLE: f64 = 2.5;

/// One lane's runs from coarse to fine, and its order once that is known.
struct Curve<'a> {
    spec: &'a LaneSpec,
    ink: Ink,
    samples: Vec<ErrorSample>,
    order: Option<Order>,
}

/// What is plotted: the rows of a table of errors, or the runs that a study has chosen.
pub(super) struct Errors<'a> {
    scenario: &'a Scenario,
    curves: Vec<Curve<'a>>,
    name: String,
    /// Of the true motion.
    size: f64,
    note: Option<String>,
    /// For the runs of a study: where they end if that is before the scenario does.
    early_end: Option<String>,
    are_chosen: bool,
}

impl<'a> Errors<'a> {
    pub(super) fn of_study(scenario: &'a Scenario, study: &Convergence) -> Self {
        let curve = |(lane, spec): (usize, &'a LaneSpec)| {
            let (samples, order) = (study.samples(lane).to_vec(), study.is_done().then(|| study.order(lane)));
            Curve { spec, ink: ink(scenario, lane), samples, order }
        };
        let (curves, name) = (scenario.lanes().iter().enumerate().map(curve).collect(), study.error_name());
        Self {
            scenario,
            curves,
            name,
            size: study.size(),
            note: study.note(),
            early_end: study.early_end(),
            are_chosen: true,
        }
    }

    pub(super) fn of_table(table: &'a ErrorTable) -> Self {
        let curve = |(index, (lane, spec)): (usize, &'a (usize, LaneSpec))| {
            let samples = table.rows(index).into_iter().map(|row| row.sample).collect();
            Curve { spec, ink: ink(&table.scenario, *lane), samples, order: table.order(index) }
        };
        let (curves, name) = (table.lanes.iter().enumerate().map(curve).collect(), table.error_name());
        Self {
            scenario: &table.scenario,
            curves,
            name,
            size: table.size(),
            note: table.note_on_the_ends(),
            early_end: None,
            are_chosen: false,
        }
    }
}

pub(super) fn panel(errors: &Errors, view: &View) -> Panel {
    // The hints say where the scenario's own step lies among runs that a study chose.
    let (scenario, kind, has_hints) = (errors.scenario, view.kind, view.shows_hints() && errors.are_chosen);
    let by_step = kind == PlotKind::Convergence;
    let x = if by_step {
        let axis = Axis::new(scenario.system().heading(tr!(time_step_dt), "s"));
        if has_hints { axis.including(scenario.dt()) } else { axis }
    } else {
        Axis::new(tr!(force_evaluations))
    };
    let mut panel = Panel::new(x.scale(Scale::Log), Axis::new(&errors.name).scale(Scale::Log));
    panel.y.limits[1] = Some(OFF_SCALE * errors.size);
    let across = |sample: &ErrorSample| if by_step { sample.dt } else { sample.evaluations as f64 };
    let mut names = Vec::new();
    let mut fits = Vec::new();
    for &Curve { spec, ink, ref samples, order } in &errors.curves {
        let name = match order {
            _ if spec.is_adaptive() && !by_step => {
                tr!(method_with_remark, method = spec.name(), remark = tr!(its_tolerance_is_varied))
            }
            Some(order) if spec.is_adaptive() => {
                tr!(method_with_fixed_steps, method = spec.method.name(), order = order.describe())
            }
            Some(order @ Order::Measured { .. }) => {
                tr!(method_with_order, method = spec.name(), order = order.describe())
            }
            Some(order) => tr!(method_with_remark, method = spec.name(), remark = order.describe()),
            None if spec.is_adaptive() => {
                tr!(method_with_remark, method = spec.method.name(), remark = tr!(fixed_steps))
            }
            None => spec.name(),
        };
        let points: Points = samples.iter().map(|sample| [across(sample), sample.error]).collect();
        panel.add(Series::line(points, ink).dots(Dots::Every).label(&name));
        names.push(name);
        match order {
            Some(Order::Measured { slope, coarsest, finest, .. }) if by_step => {
                let ends = [coarsest, finest].map(|sample| [sample.dt, sample.error]);
                panel.layers.extend(has_hints.then(|| Shape::path(ends.to_vec(), ink.faded(0.25)).width(6.0).into()));
                fits.push((slope, ends));
            }
            _ if by_step || !has_hints => {}
            _ => panel.layers.extend(
                at_step(samples, scenario.dt())
                    .map(|at| Shape::circle(at, Length::Em(0.6), Ink::Text).hollow().width(0.6).runaway(true).into()),
            ),
        }
    }
    add_reference_slopes(&mut panel, &fits, view.axes.get(&kind).and_then(|axes| axes.x_range));
    for (precision, name) in [(Precision::F64, "f64"), (Precision::F32, "f32")] {
        // The floor is drawn for the lane that gets nearest to it.
        let lanes = errors
            .curves
            .iter()
            .filter(|lane| lane.spec.precision == precision && (by_step || !lane.spec.is_adaptive()));
        let least = |lane: &Curve| lane.samples.iter().map(|sample| sample.error).fold(f64::INFINITY, f64::min);
        let nearest = lanes.min_by(|a, b| least(a).total_cmp(&least(b))).map_or(&[][..], |lane| &lane.samples);
        let shown = || nearest.iter().filter(|trial| trial.error <= errors.size);
        let is_reference_worse =
            shown().next_back().is_some_and(|trial| trial.reference_error > NEAR_THE_FLOOR * trial.round_off);
        let floor = |trial: &ErrorSample| if is_reference_worse { trial.reference_error } else { trial.round_off };
        let points: Points = shown().map(|trial| [across(trial), floor(trial)]).collect();
        let label = match (is_reference_worse, has_hints) {
            (true, _) => tr!(error_of_the_reference).to_owned(),
            (false, true) => tr!(round_off_floor_precision, precision = name),
            (false, false) => tr!(round_off_floor).to_owned(),
        };
        match points.first() {
            Some(&start) if has_hints => {
                panel.add(Label::new(start, if is_reference_worse { &label } else { name }, Ink::Muted));
                panel.add(Series::theory(points, Ink::Muted).label(label));
            }
            // In a file it stays only where it explains why a curve levels off.
            Some(_) if nearest.iter().any(|trial| trial.error < NEAR_THE_FLOOR * floor(trial)) => {
                panel.add(Series::theory(points, Ink::Muted).label(label).runaway(true));
            }
            _ => {}
        }
    }
    if has_hints && by_step {
        panel.add(Guide::vertical(scenario.dt(), tr!(your_dt)));
    } else if has_hints && errors.curves.iter().any(|lane| at_step(&lane.samples, scenario.dt()).is_some()) {
        remark(
            &mut panel,
            if scenario.lanes().iter().any(LaneSpec::is_adaptive) {
                tr!(rings_mark_your_dt_or_tolerance)
            } else {
                tr!(rings_mark_your_dt)
            },
        );
    }
    match (errors.note.clone(), errors.early_end.as_ref().filter(|_| !has_hints)) {
        (Some(_), Some(end)) => panel.y.label = tr!(quantity_up_to_time, quantity = panel.y.label, t = end),
        (Some(note), None) => remark(&mut panel, note),
        (None, _) => {}
    }
    panel.summary(format!("{}. {}", kind.title(), names.join("; ")))
}

/// Draws a triangle of each whole slope that was measured, under the lowest curve that has it. A fit is a slope and
/// its coarsest and finest points.
fn add_reference_slopes(panel: &mut Panel, fits: &[(f64, [Point; 2])], in_view: Option<[f64; 2]>) {
    let [least, most] = in_view.unwrap_or([0.0, f64::INFINITY]);
    for power in 1..=12 {
        let own = fits.iter().filter(|(slope, _)| (slope - f64::from(power)).abs() < 0.1);
        let constant = |[dt, error]: Point| error / dt.powi(power);
        let Some((_, [coarse, fine])) = own.min_by(|a, b| constant(a.1[1]).total_cmp(&constant(b.1[1]))) else {
            continue;
        };
        let left = (coarse[0].max(least * TRIANGLE.powi(2)).min(most) * fine[0].max(least) / TRIANGLE).sqrt();
        let [low, high] = [left, left * TRIANGLE].map(|dt| [dt, constant(*fine) * dt.powi(power) / BELOW]);
        panel.add(Shape::polygon(vec![low, [high[0], low[1]], high], Ink::Muted).hollow().width(0.6));
        panel.add(Label::new([high[0], (low[1] * high[1]).sqrt()], tr!(slope_n, n = power), Ink::Muted));
    }
}

/// The work and error at the step `dt`, read off the line between the runs on either side of it.
fn at_step(samples: &[ErrorSample], dt: f64) -> Option<Point> {
    let pair = samples.windows(2).rfind(|pair| (pair[1].dt..=pair[0].dt).contains(&dt))?;
    let part = (pair[0].dt / dt).ln() / (pair[0].dt / pair[1].dt).ln();
    let between = |of: fn(&ErrorSample) -> f64| of(&pair[0]).powf(1.0 - part) * of(&pair[1]).powf(part);
    Some([between(|trial| trial.evaluations as f64), between(|trial| trial.error)])
        .filter(|at| at.iter().all(|value| value.is_normal()))
}
