//! Plotting one run by itself, and what is kept of that.

use std::sync::Arc;

use glam::DVec2;

use super::thinning;
use crate::base::progress::Budget;
use crate::figure::{Dots, Role, Series, Shown};
use crate::plots::lanes::Context;
use crate::plots::{Curves, Family, PlotKind, View, field, focus, time};
use crate::run::{self, FormulaTable, OutcomeRun, Outcomes, Quantity, Setup, Timeline};
use crate::scenario::Scenario;

pub(super) struct Curve {
    pub series: Series,
    /// `None` for the reference's.
    pub lane: Option<usize>,
    /// The time of each point of a lane's curve that is not against time.
    times: Vec<f64>,
}

/// One run's part of a row of the figure.
pub(super) struct RowCurves {
    pub kind: PlotKind,
    /// Of x and y, as this run alone would have them.
    pub labels: [String; 2],
    pub is_in_percent: bool,
    pub curves: Vec<Curve>,
}

#[derive(Default)]
pub(super) struct RunCurves {
    pub rows: Vec<RowCurves>,
    /// The corners of its field.
    pub extent: Option<[DVec2; 2]>,
    /// The values of the view's formula along x, and then of those along y, if they make one number of a run.
    pub outcomes: Outcomes,
    /// By lane: why it has stopped, if it has.
    pub endings: Vec<Option<String>>,
    /// By lane: whether it has run away.
    pub runaways: Vec<bool>,
    pub reference_name: &'static str,
    pub warnings: Vec<String>,
}

/// Whether a series is of one run, and not of the plot as a whole.
pub(super) fn is_of_a_run(series: &Series) -> bool {
    series.role != Role::Measured || series.paint.ink.hue().is_some()
}

impl Curve {
    /// As far as a cursor at the time `until` has drawn it.
    pub(super) fn until(&self, until: Option<f64>) -> Series {
        let series = self.series.clone();
        match until.filter(|_| self.lane.is_some()) {
            None => series,
            Some(t) if self.times.is_empty() => series.shown(Shown::UpTo(t)),
            Some(t) => series.shown(Shown::First(self.times.partition_point(|time| *time <= t))).head(),
        }
    }
}

pub(super) struct Plotting {
    setup: Arc<Setup>,
    /// For the rows that have curves, with the view of those.
    timeline: Option<(Timeline, Curves, View)>,
    outcomes: Option<OutcomeRun>,
    found: RunCurves,
}

impl Plotting {
    /// Of the run `run` of `family`, in a figure of `live`.
    pub(super) fn new(setup: Arc<Setup>, view: &View, (live, family, run): (&Scenario, &Scenario, usize)) -> Self {
        let (numbers, rows): (Vec<PlotKind>, Vec<PlotKind>) =
            view.rows.iter().partition(|&&row| view.plots_outcomes_in(row));
        let formulas =
            (!numbers.is_empty()).then(|| super::outcomes::formulas(view, live, (family, run)).ok()).flatten();
        let start =
            || (Timeline::start(Arc::clone(&setup)), Curves::default(), View { rows: rows.clone(), ..view.clone() });
        Self {
            timeline: (!rows.is_empty()).then(start),
            outcomes: formulas.map(|formulas| OutcomeRun::new(Arc::clone(&setup), formulas)),
            found: RunCurves { reference_name: setup.reference.kind().label(), ..RunCurves::default() },
            setup,
        }
    }

    /// A draft takes the lanes to run away that did in the run `before` it, so that the axes hold still during a drag.
    pub(super) fn like(mut self, before: Option<&RunCurves>) -> Self {
        if let (true, Some((_, curves, _)), Some(before)) = (self.is_a_draft(), &mut self.timeline, before) {
            curves.known_runaways.clone_from(&before.runaways);
        }
        self
    }

    pub(super) fn is_a_draft(&self) -> bool {
        self.setup.reference.is_pending()
    }

    /// Works on, and gives the curves once it has them, each with no more than `most` points.
    pub(super) fn advance(&mut self, most: usize, budget: Budget) -> Option<RunCurves> {
        if let Some(run) = &mut self.outcomes {
            self.found.outcomes = run.advance(budget)?;
            self.found.endings = std::mem::take(&mut self.found.outcomes.endings);
            self.outcomes = None;
        }
        if let Some((timeline, curves, view)) = &mut self.timeline {
            (timeline.seek(u64::MAX, budget) && focus(timeline, view, budget)).then_some(())?;
            curves.patience = budget.left().map(|left| left.as_millis() as u64);
            let mut context = Context::new(timeline, view, curves, None);
            context.curves.is_complete().then_some(())?;
            self.found.rows = view.shown_rows().into_iter().map(|kind| row(&mut context, kind, most)).collect();
            self.found.endings = (0..context.rows.len()).map(|lane| context.ending(lane)).collect();
            self.found.runaways = (0..context.rows.len()).map(|lane| context.curves.character(lane).runaway).collect();
            self.found.extent = context.curves.extent;
        }
        self.found.warnings = run::warnings(&self.setup).iter().map(|warning| warning.message().to_owned()).collect();
        Some(std::mem::take(&mut self.found))
    }
}

fn row(context: &mut Context, kind: PlotKind, most: usize) -> RowCurves {
    let timeline = context.timeline;
    let (setup, window) = (timeline.setup(), context.view.time);
    let is_timed = kind.family() == Family::Timed
        || field::shown_by(kind, setup.scenario.system()).is_some_and(|plane| plane.is_slope_field);
    let mut row = RowCurves { kind, labels: Default::default(), is_in_percent: false, curves: Vec::new() };
    for lane in 0..context.rows.len() {
        let panel = context.own_panel(kind, &[lane]);
        let times = || match timeline.formulas().filter(|_| matches!(kind, PlotKind::Path | PlotKind::FormulaPlane)) {
            _ if is_timed => Vec::new(),
            Some(run) => run.table(lane).rows().map(|row| row[FormulaTable::TIME]).collect(),
            None => timeline.focused().column(lane, Quantity::Time).to_vec(),
        };
        for series in panel.series().filter(|series| is_of_a_run(series) && series.dots != Dots::Crosses) {
            if series.role != Role::Reference {
                let series = series.clone().runaway(series.runaway || setup.reference.pole().is_some());
                let (series, times) = thinning::thinned(series, times(), (is_timed, window), most);
                row.curves.push(Curve { series, lane: Some(lane), times });
            } else if lane == 0 && !series.points.is_empty() {
                // The runs share a linear axis, which a solution that blows up must leave.
                let early = time::before_a_blow_up(&series.points, setup).filter(|_| is_timed).map(<[_]>::len);
                let parts = match early {
                    Some(count) => [(..count), (..series.points.len())]
                        .map(|part| {
                            Series { points: series.points[part].to_vec().into(), ..series.clone() }
                                .runaway(part.end > count)
                        })
                        .to_vec(),
                    None => vec![series.clone().runaway(!is_timed && setup.reference.pole().is_some())],
                };
                for part in parts {
                    let (series, times) = thinning::thinned(part, Vec::new(), (is_timed, window), most);
                    row.curves.push(Curve { series, lane: None, times });
                }
            }
        }
        (row.labels, row.is_in_percent) = ([panel.x.label, panel.y.label], panel.y.percent);
    }
    row
}
