//! Someone's own results, drawn over the plots of a run, with their difference from it beneath.

use serde::{Deserialize, Serialize};

use super::{PlotKind, View};
use crate::base::i18n::tr;
use crate::figure::{Axis, Figure, Guide, Ink, Panel, Point, Points, Row, Series};
use crate::homework::Report;
use crate::numerics::largest;
use crate::scenario::Scenario;

/// More dots than this hide the curve that they are compared with.
const MOST_DOTS: usize = 150;
/// Data that is further from the method than so many times the method's own size leaves the frame.
const FARTHEST: f64 = 4.0;

/// One series of such results. A figure stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    kind: PlotKind,
    /// The id of the lane that it is compared with. Without one it stands in every lane.
    lane: Option<String>,
    points: Vec<Point>,
    differs_at: Option<f64>,
    /// Only one series of a run has it: the first to differ, or else the position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    difference: Option<Difference>,
}

/// The data less the lane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Difference {
    /// That of the quantity.
    name: String,
    points: Vec<Point>,
    /// The most that printing may have put the data off by.
    rounding: f64,
}

impl Marks {
    /// The positions and velocities of a report, for the coordinate that `view` shows.
    pub(crate) fn of(report: &Report, scenario: &Scenario, view: &View) -> Vec<Self> {
        let axis = view.coordinate(scenario.system());
        let mut all = Vec::new();
        for verdict in &report.verdicts {
            let shown = || verdict.data.iter().filter(|series| series.axis == axis);
            let compared = verdict.differing().filter(|series| series.axis == axis).or(shown().next());
            for series in shown() {
                let has_the_difference = compared == Some(series) && !series.gaps.is_empty();
                all.push(Self {
                    kind: if series.is_velocity { PlotKind::Velocity } else { PlotKind::Position },
                    lane: verdict.lane.clone(),
                    points: series.points.clone(),
                    differs_at: verdict.differs_at.filter(|_| verdict.differing().is_none_or(|first| first == series)),
                    difference: has_the_difference.then(|| Difference {
                        name: series.name.clone(),
                        points: series.gaps.clone(),
                        rounding: series.rounding,
                    }),
                });
            }
        }
        all
    }
}

fn series(points: &[Point], [from, to]: [f64; 2]) -> Series {
    let points: Points = points.iter().copied().filter(|point| (from..=to).contains(&point[0])).collect();
    if points.len() > MOST_DOTS { Series::theory(points, Ink::Text) } else { Series::scatter(points, Ink::Text) }
}

fn height(points: &[Point]) -> f64 {
    largest(points.iter().map(|point| point[1]))
}

impl Difference {
    /// `zero` is the line that stands for the lane.
    fn draw(&self, panel: &mut Panel, times: [f64; 2], name: &str, (zero, unit): (Guide, &str)) {
        let label = tr!(difference_in_name, name = crate::formula::greek::pretty(&self.name));
        panel.y = Axis::new(if unit.is_empty() { label } else { format!("{label} ({unit})") }).including(0.0);
        // Without these, the last printed digit of a right program would look like its error.
        if self.rounding > 0.2 * height(&self.points) {
            panel.y = panel.y.clone().including(-1.6 * self.rounding).including(1.6 * self.rounding);
            panel.add(Guide::horizontal(self.rounding, tr!(rounding_of_the_printed_digits)));
            panel.add(Guide::horizontal(-self.rounding, ""));
        }
        panel.add(zero);
        panel.add(series(&self.points, times).label(name));
    }
}

/// Adds the data to each position and velocity plot of a figure that was made for `view`, and a row for the differences.
pub(crate) fn overlay(figure: &mut Figure, scenario: &Scenario, view: &View, data: &[Marks]) {
    let times = view.time.unwrap_or([scenario.span().start, scenario.span().end + scenario.dt() / 2.0]);
    let rows = view.shown_rows();
    let shown = || data.iter().filter_map(|marks| Some((marks, rows.iter().position(|&kind| kind == marks.kind)?)));
    if let Some((_, row)) = shown().find(|(marks, _)| marks.difference.is_some()) {
        figure.rows.push(Row::own_scales(0.8));
        figure.tiled = false;
        for column in &mut figure.columns {
            let time = column.panels.get(row).map(|panel| panel.x.clone()).unwrap_or_default();
            column.panels.push(Panel::new(time, Axis::default()));
        }
    }
    let label = view.words.names.get("data").map_or_else(|| tr!(your_data).to_owned(), |name| view.words.set(name));
    for (marks, row) in shown() {
        for (column, lane) in figure.columns.iter_mut().zip(scenario.lanes()) {
            let is_its_lane = view.is_overlaid(scenario) || marks.lane == Some(lane.id());
            let Some(panel) = column.panels.get_mut(row).filter(|_| is_its_lane || marks.lane.is_none()) else {
                continue;
            };
            let own = largest(panel.series().flat_map(|series| series.points.iter().map(|point| point[1])));
            panel.add(series(&marks.points, times).label(&label).runaway(height(&marks.points) > FARTHEST * own));
            if let Some(t) = marks.differs_at.filter(|_| is_its_lane) {
                panel.add(Guide::vertical(t, tr!(first_difference)).ink(Ink::Bad));
            }
            if let (Some(difference), Some(panel)) = (&marks.difference, column.panels.last_mut()) {
                let place = scenario.lanes().iter().position(|lane| marks.lane == Some(lane.id())).unwrap_or(0);
                let zero = Guide::horizontal(0.0, scenario.lanes()[place].name()).ink(super::ink(scenario, place));
                let unit = scenario.system().unit(if marks.kind == PlotKind::Velocity { "m/s" } else { "m" });
                difference.draw(panel, times, &label, (zero, unit));
            }
        }
    }
}
