//! Making room for curves that run away, without flattening the others.

use super::axis::{Axis, Scale};
use super::layer::{Role, Series};
use super::model::{Figure, Panel};
use super::points::{Extent, Point, within};

/// A curve may pass the others by this part of their range and still be inside the frame's margin.
const MARGIN: f64 = 0.15;

/// How far a linear axis zooms out. Much further, and the first part of the growth would be a flat line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ZoomLimit {
    /// This many times the range of the other curves.
    pub times: f64,
    /// Or this far from their middle, if that is more.
    pub at_least: f64,
}

/// The extents of those of a series' `points` that its panel's time range shows.
fn seen(panel: &Panel, series: &Series, points: &[Point]) -> [Extent; 2] {
    let points = match (panel.x.min, panel.x.max) {
        (Some(from), Some(to)) if series.points.sorted() && !panel.equal_aspect => &points[within(points, [from, to])],
        _ => points,
    };
    if points.len() == series.points.len() { series.points.extent() } else { Extent::of(points) }
}

impl ZoomLimit {
    /// The ends of an axis that holds `steady` and as much of `wild` as it may, and whether that needs a wider range.
    fn widen(self, axis: &Axis, mut steady: Extent, wild: Extent) -> Option<([f64; 2], bool)> {
        axis.included.iter().for_each(|&value| steady.add(value));
        let ends = |extent: Extent| {
            [if axis.scale == Scale::Log { extent.least_positive } else { extent.min }, extent.max]
                .map(|end| axis.scale.forward(end))
        };
        let [low, high] = Some(ends(steady)).filter(|[low, high]| low <= high && axis.min.or(axis.max).is_none())?;
        let [wild_low, wild_high] = ends(wild);
        let reach = if axis.scale == Scale::Linear {
            (self.times * (high - low) / 2.0).max(self.at_least)
        } else {
            f64::INFINITY
        };
        let middle = low.midpoint(high);
        let wide = [low.min(wild_low).max(middle - reach), high.max(wild_high).min(middle + reach)];
        let margin = MARGIN * (high - low);
        Some((wide.map(|end| axis.scale.back(end)), wide[0] < low - margin || wide[1] > high + margin))
    }
}

impl Figure {
    /// Widens the automatic ranges of each panel in `row` whose runaway curves have left the range of the others.
    ///
    /// A lane follows its curve as far as that is shown, and is marked. An overlay holds still.
    pub(crate) fn zoom_out(&mut self, row: usize, limit: ZoomLimit, is_overlay: bool) {
        let panels = self.columns.iter().filter_map(|column| column.panels.get(row));
        let steady = Extent::joined(panels.flat_map(|panel| {
            panel.series().filter(|series| !series.runaway).map(|series| seen(panel, series, &series.points))
        }));
        for panel in self.columns.iter_mut().filter_map(|column| column.panels.get_mut(row)) {
            let runaways = panel.series().filter(|series| series.runaway && series.role == Role::Measured);
            let wild =
                Extent::joined(runaways.map(|series| {
                    seen(panel, series, if is_overlay { &series.points } else { series.shown_points() })
                }));
            let wide =
                [(0, &panel.x), (1, &panel.y)].map(|(index, axis)| limit.widen(axis, steady[index], wild[index]));
            if wide.iter().flatten().any(|(_, is_wider)| *is_wider) {
                for (axis, wide) in [&mut panel.x, &mut panel.y].into_iter().zip(wide) {
                    axis.included.extend(wide.into_iter().flat_map(|(ends, _)| ends));
                }
                panel.zoomed_out = !is_overlay;
            }
        }
    }
}
