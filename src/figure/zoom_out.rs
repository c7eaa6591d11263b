//! Making room for curves that run away, without flattening the others.

use super::axis::{Axis, Scale};
use super::layer::{Role, Series};
use super::model::{Figure, Panel};
use super::points::{Extent, Point, within};

/// A curve may pass the others by this part of their range and still be inside the frame's margin.
const MARGIN: f64 = 0.15;
/// A curve that gets this many times further from 0 than any reference has run away, whatever else is known of it. The
/// references would be left a tenth of the frame or less. The second is for a logarithmic axis.
const BEYOND_THE_TRUTH: [f64; 2] = [10.0, 1e6];

/// A lane that runs away may start far better than the others, so a logarithmic axis follows it this much further down.
const SMALL_DECADES: f64 = 7.0;

/// How far an axis zooms out. Much further, and the first part of the growth would be a flat line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ZoomLimit {
    /// This many times the range of the other curves. A logarithmic axis takes a decade for each time past the first.
    pub times: f64,
    /// Or this far from their middle on a linear axis, if that is more.
    pub at_least: f64,
}

/// Those of a series' `points` that its panel's time range shows.
fn seen<'a>(panel: &Panel, series: &Series, points: &'a [Point]) -> &'a [Point] {
    match (panel.x.min, panel.x.max) {
        (Some(from), Some(to)) if series.points.sorted() && !panel.equal_aspect => &points[within(points, [from, to])],
        _ => points,
    }
}

fn extent(series: &Series, points: &[Point]) -> [Extent; 2] {
    if points.len() == series.points.len() { series.points.extent() } else { Extent::of(points) }
}

/// What an automatic axis holds without the curves that run away, and how far it may follow them.
#[derive(Clone, Copy)]
struct Room {
    scale: Scale,
    /// In evenly spaced units.
    steady: [f64; 2],
    reach: [f64; 2],
}

impl Room {
    fn new(axis: &Axis, mut steady: Extent, limit: ZoomLimit) -> Option<Self> {
        axis.included.iter().for_each(|&value| steady.add(value));
        let scale = axis.scale;
        let [low, high] = steady.ends(scale).map(|end| scale.forward(end));
        let half = match scale {
            Scale::Linear => (limit.times * (high - low) / 2.0).max(limit.at_least),
            Scale::Log | Scale::SymLog(_) => (high - low) / 2.0 + (limit.times - 1.0),
        };
        let below = if scale == Scale::Log { half + SMALL_DECADES } else { half };
        let reach = [-below, half].map(|offset| scale.back(low.midpoint(high) + offset));
        (low <= high && axis.is_automatic()).then_some(Self { scale, steady: [low, high], reach })
    }

    fn reaches(self, value: f64) -> bool {
        (self.reach[0]..=self.reach[1]).contains(&value)
    }

    fn is_left_by(self, wild: Extent) -> bool {
        let ([low, high], [least, most]) = (self.steady, wild.ends(self.scale).map(|end| self.scale.forward(end)));
        least < low - MARGIN * (high - low) || most > high + MARGIN * (high - low)
    }
}

/// The part of a runaway curve that its frame is to hold. A leap past the limit would show nothing but flat lines.
fn followed(panel: &Panel, series: &Series, rooms: [Option<Room>; 2], is_overlay: bool) -> [Extent; 2] {
    let points = seen(panel, series, if is_overlay { &series.points } else { series.shown_points() });
    let is_near = |point: &Point| (0..2).all(|axis| rooms[axis].is_none_or(|room| room.reaches(point[axis])));
    let near: Vec<Point> = points.iter().copied().filter(is_near).collect();
    match points.iter().find(|point| panel.has_a_place_for(point)) {
        // No lane is left wholly outside, but for one that would flatten an overlay. That gets a mark on the edge.
        Some(_) if near.is_empty() && !is_overlay => extent(series, points),
        Some(&first) if near.is_empty() && panel.y.scale != Scale::Linear => Extent::of(&[first]),
        _ => {
            let (mut near, whole) = (Extent::of(&near), extent(series, points));
            // A curve that swings out of reach both ways gets as much room on the one side as on the other.
            for ((near, whole), room) in near.iter_mut().zip(whole).zip(rooms) {
                let swings =
                    |room: &Room| room.scale == Scale::Linear && whole.min < room.reach[0] && whole.max > room.reach[1];
                if let Some(Room { steady: [low, high], .. }) = room.filter(swings) {
                    [near.min, near.max].into_iter().for_each(|end| near.add(low + high - end));
                }
            }
            near
        }
    }
}

impl Figure {
    /// What the series of `row` that pass `test` cover.
    fn covered(&self, row: usize, test: impl Fn(&Series) -> bool) -> [Extent; 2] {
        let panels = self.columns.iter().filter_map(|column| column.panels.get(row));
        Extent::joined(panels.flat_map(|panel| {
            panel
                .series()
                .filter(|series| test(series))
                .map(|series| extent(series, seen(panel, series, &series.points)))
        }))
    }

    /// Marks the curves of `row` that dwarf its references. A lane that is well behaved in one quantity may not be in another.
    fn find_runaways(&mut self, row: usize) {
        let size = |extent: Extent| extent.max.max(-extent.min);
        let truth = self.covered(row, |series| series.role == Role::Reference).map(size);
        for panel in self.columns.iter_mut().filter_map(|column| column.panels.get_mut(row)) {
            let axes = [&panel.x, &panel.y];
            let dwarfs = |series: &Series| {
                let own = extent(series, seen(panel, series, &series.points)).map(size);
                (0..2).any(|axis| {
                    let times = BEYOND_THE_TRUTH[usize::from(axes[axis].scale != Scale::Linear)];
                    axes[axis].is_automatic() && truth[axis] > 0.0 && own[axis] > times * truth[axis]
                })
            };
            let verdicts: Vec<bool> = panel.series().map(dwarfs).collect();
            panel.series_mut().zip(verdicts).for_each(|(series, dwarfs)| series.runaway |= dwarfs);
        }
    }

    /// Widens the automatic ranges of each panel in `row` whose runaway curves have left the range of the others.
    ///
    /// A lane follows its curve as far as that is shown, and is marked. An overlay holds still.
    pub(crate) fn zoom_out(&mut self, row: usize, limit: ZoomLimit, is_overlay: bool) {
        self.find_runaways(row);
        let steady = self.covered(row, |series| !series.runaway);
        for panel in self.columns.iter_mut().filter_map(|column| column.panels.get_mut(row)) {
            let rooms = [Room::new(&panel.x, steady[0], limit), Room::new(&panel.y, steady[1], limit)];
            let runaways = panel.series().filter(|series| series.runaway && series.is_computed());
            let wild = Extent::joined(runaways.map(|series| followed(panel, series, rooms, is_overlay)));
            if (0..2).any(|axis| rooms[axis].is_some_and(|room| room.is_left_by(wild[axis]))) {
                for ((axis, room), wild) in [&mut panel.x, &mut panel.y].into_iter().zip(rooms).zip(wild) {
                    let Some(Room { scale, steady, .. }) = room else { continue };
                    axis.included.extend(steady.map(|end| scale.back(end)).into_iter().chain(wild.ends(scale)));
                }
                panel.zoomed_out = !is_overlay;
            }
        }
    }
}
