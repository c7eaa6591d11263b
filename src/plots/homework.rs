//! Someone's own results, drawn over the plots of a run.

use serde::{Deserialize, Serialize};

use super::{PlotKind, View};
use crate::base::i18n::tr;
use crate::figure::{Figure, Guide, Ink, Point, Points, Series};
use crate::homework::Report;
use crate::scenario::Scenario;

/// More dots than this hide the curve that they are compared with.
const MOST_DOTS: usize = 150;

/// One series of such results. A figure stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    kind: PlotKind,
    /// The id of the lane that it is compared with. Without one it stands in every lane.
    lane: Option<String>,
    points: Vec<Point>,
    differs_at: Option<f64>,
}

impl Marks {
    /// The positions and velocities of a report, for the coordinate that `view` shows.
    pub(crate) fn of(report: &Report, scenario: &Scenario, view: &View) -> Vec<Self> {
        let axis = view.coordinate(scenario.system());
        let mut all = Vec::new();
        for verdict in &report.verdicts {
            let has_a_lane = |id: &String| scenario.lanes().iter().any(|lane| lane.id() == *id);
            let lane = verdict.lane.clone().filter(|id| report.verdicts.len() > 1 || has_a_lane(id));
            for series in verdict.data.iter().filter(|series| series.axis == axis) {
                let kind = if series.is_velocity { PlotKind::Velocity } else { PlotKind::Position };
                all.push(Self {
                    kind,
                    lane: lane.clone(),
                    points: series.points.clone(),
                    differs_at: verdict.differs_at,
                });
            }
        }
        all
    }
}

/// Adds the data to each position and velocity plot of a figure that was made for `view`.
pub(crate) fn overlay(figure: &mut Figure, scenario: &Scenario, view: &View, data: &[Marks]) {
    let [from, to] = view.time.unwrap_or([scenario.span().start, scenario.span().end + scenario.dt() / 2.0]);
    for marks in data {
        let Some(row) = view.shown_rows().iter().position(|&kind| kind == marks.kind) else { continue };
        let points: Points = marks.points.iter().copied().filter(|point| (from..=to).contains(&point[0])).collect();
        let series = if points.len() > MOST_DOTS {
            Series::theory(points, Ink::Text)
        } else {
            Series::scatter(points, Ink::Text)
        };
        let label = view.words.names.get("data").map_or_else(|| tr!(your_data).to_owned(), |name| view.words.set(name));
        for (column, lane) in figure.columns.iter_mut().zip(scenario.lanes()) {
            let is_its_lane = view.is_overlaid() || marks.lane == Some(lane.id());
            let Some(panel) = column.panels.get_mut(row).filter(|_| is_its_lane || marks.lane.is_none()) else {
                continue;
            };
            // Underneath, so that the method's curve shows through the dots that it matches.
            panel.layers.insert(0, series.clone().label(&label).runaway(true).into());
            if let Some(t) = marks.differs_at.filter(|_| is_its_lane) {
                panel.add(Guide::vertical(t, tr!(first_difference)).ink(Ink::Bad));
            }
        }
    }
}
