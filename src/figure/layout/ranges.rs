//! The range of each axis, from the data and what is shared or fixed.

use crate::figure::axis::{Axis, LARGEST, Scale};
use crate::figure::layer::{Layer, Length, Outline};
use crate::figure::model::{Figure, Panel, PanelId};
use crate::figure::points::{Extent, Point, within};

/// An axis that would start within this part of its end from 0 starts at 0.
const NEAR_ZERO: f64 = 0.1;

/// What one axis has to cover.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cover {
    steady: Extent,
    /// Counts only if there is nothing steady.
    runaway: Extent,
    /// Something needs room between itself and the frame.
    padded: bool,
    /// A map fills the frame to its edges.
    filled: bool,
}

impl Cover {
    fn add(&mut self, extent: Extent, runaway: bool, padded: bool) {
        if runaway { &mut self.runaway } else { &mut self.steady }.join(extent);
        self.padded |= padded;
    }

    fn join(&mut self, other: Self) {
        self.add(other.steady, false, other.padded);
        self.runaway.join(other.runaway);
        self.filled |= other.filled;
    }

    /// The range to show, with a margin of this fraction beyond automatic ends that need one.
    pub(super) fn range(&self, axis: &Axis, margin: f64) -> [f64; 2] {
        let scale = axis.scale.checked();
        let low = |extent: &Extent| extent.ends(scale)[0];
        let mut extent = if low(&self.steady).is_finite() { self.steady } else { self.runaway };
        // Extra room shows which way a runaway curve sets off, and holds the mark where it leaves.
        let extra =
            [low(&self.runaway) < low(&extent), self.runaway.max > extent.max].map(|out| if out { 2.3 } else { 1.0 });
        for value in axis.included.iter() {
            extent.add(*value);
        }
        if scale == Scale::Linear && self.padded && extent.min > 0.0 && extent.min < NEAR_ZERO * extent.max {
            extent.add(0.0);
        }
        let even = |value: f64| scale.forward(value.clamp(-LARGEST, LARGEST));
        let data = if low(&extent).is_finite() { [even(low(&extent)), even(extent.max)] } else { [0.0, 1.0] };

        let fixed = [axis.min, axis.max].map(|end| end.filter(|end| end.abs() <= LARGEST && even(*end).is_finite()));
        let [min, max] = match fixed.map(|end| end.map(even)) {
            [Some(a), Some(b)] => [a.min(b), a.max(b)],
            [Some(min), None] => [min, data[1].max(min)],
            [None, Some(max)] => [data[0].min(max), max],
            [None, None] => data,
        };
        // Narrower than this, floats cannot tell the frame's pixels apart.
        let least = if scale == Scale::Linear { 1e-300 } else { 1e-12 };
        let least = (1e-13 * min.abs().max(max.abs())).max(least);
        let pad = match max - min {
            span if span >= least => span * if self.padded && !self.filled { margin } else { 0.0 },
            span if span > 0.0 => least,
            _ if scale == Scale::Linear && min.abs() > 1e-290 => 0.1 * min.abs(),
            _ => 1.0,
        };
        let padded = [scale.back(min - extra[0] * pad), scale.back(max + extra[1] * pad)];
        // Ends that need not move keep their exact values, so that ticks on them are not lost.
        let wanted = match fixed {
            [Some(a), Some(b)] => [a.min(b), a.max(b)],
            [a, b] => [a.unwrap_or(padded[0]), b.unwrap_or(padded[1])],
        };
        let wide_enough = |[a, b]: &[f64; 2]| even(*b) - even(*a) >= least;
        [wanted, padded].into_iter().find(wide_enough).unwrap_or([1.0, 10.0])
    }
}

/// Whether two panels, one above the other, have the same x axis.
pub(super) fn linked(upper: &Panel, lower: &Panel) -> bool {
    let free = |panel: &Panel| !panel.equal_aspect && !panel.x.hidden;
    let a = &upper.x;
    let b = &lower.x;
    free(upper) && free(lower) && (&a.label, a.scale, a.min, a.max) == (&b.label, b.scale, b.min, b.max)
}

/// Along x and y, for each row of each column.
pub(super) struct Ranges(Vec<Vec<[Cover; 2]>>);

impl Ranges {
    pub(super) fn of(figure: &Figure) -> Self {
        let mut covers: Vec<Vec<_>> = figure.columns.iter().map(|c| c.panels.iter().map(cover).collect()).collect();
        let own = covers.clone();
        let mut share = |ids: &[PanelId], axis: usize| {
            let mut all = Cover::default();
            // The others keep the room that they had for a curve that runs away, once its lane has zoomed out.
            let row = ids.first().map(|id| id.row).filter(|_| figure.is_like_the_screen && axis == 1);
            for (id, _) in figure.panels().filter(|(id, panel)| Some(id.row) == row && panel.zoomed_out) {
                all.runaway.join(own[id.column][id.row][axis].runaway);
            }
            for id in ids.iter() {
                all.join(covers[id.column][id.row][axis]);
            }
            for id in ids.iter() {
                covers[id.column][id.row][axis] = all;
            }
        };
        let rows = figure.rows.len();
        // Down and up again, so that a range reaches every panel linked to it.
        for row in (0..rows).chain((0..rows).rev()) {
            let shared_y = figure.rows[row].shared_y;
            let mut across = Vec::new();
            for (id, panel) in figure.panels().filter(|(id, _)| id.row == row) {
                let below = PanelId { row: row + 1, ..id };
                if figure.panel(below).is_some_and(|lower| linked(panel, lower)) {
                    share(&[id, below], 0);
                }
                across.extend(((shared_y || !panel.equal_aspect) && !panel.zoomed_out).then_some(id));
            }
            share(&across, 0);
            if shared_y {
                share(&across, 1);
            }
        }
        Self(covers)
    }

    pub(super) fn get(&self, id: PanelId) -> [Cover; 2] {
        self.0[id.column][id.row]
    }
}

/// The part of a curve's extent that is within the limits of an axis, or else its nearest end.
fn limited(extent: Extent, axis: &Axis) -> Extent {
    let [low, high] = extent.ends(axis.scale);
    if axis.limits == [None; 2] || low > high {
        return extent;
    }
    let mut limited = Extent::default();
    limited.add(axis.limits[0].map_or(low, |least| least.clamp(low, high)));
    limited.add(axis.limits[1].map_or(high, |most| most.clamp(low, high)));
    limited
}

fn cover(panel: &Panel) -> [Cover; 2] {
    let [mut across, mut up] = [Cover::default(); 2];
    let zoomed = panel.x.min.is_some() || panel.x.max.is_some();
    let window = [panel.x.min.unwrap_or(f64::NEG_INFINITY), panel.x.max.unwrap_or(f64::INFINITY)];
    let of = |points: &[Point]| (Extent::of(points), false);
    for layer in &panel.layers {
        let ([x, y], runaway) = match layer {
            Layer::Series(series) if series.points.sorted() && !panel.equal_aspect => {
                let [x, mut y] = series.points.extent();
                if zoomed && (panel.y.min.is_none() || panel.y.max.is_none()) {
                    let seen = within(&series.points, window);
                    let seen = seen.start.saturating_sub(1)..(seen.end + 1).min(series.points.len());
                    if seen.len() < series.points.len() {
                        y = Extent::of(&series.points[seen])[1];
                    }
                }
                // Time runs from edge to edge, however wild the values are.
                across.add(x, false, !series.line || panel.x.scale != Scale::Linear);
                up.add(limited(y, &panel.y), series.runaway, true);
                continue;
            }
            Layer::Series(series) => {
                let [x, y] = series.points.extent();
                ([x, limited(y, &panel.y)], series.runaway)
            }
            Layer::Shape(shape) => match &shape.outline {
                Outline::Path(points) | Outline::Polygon(points) => (Extent::of(points), shape.runaway),
                Outline::Circle([x, y], radius) => {
                    let radius = if let Length::Data(radius) = radius { *radius } else { 0.0 };
                    (Extent::of(&[[x - radius, y - radius], [x + radius, y + radius]]), shape.runaway)
                }
            },
            Layer::Arrow(arrow) => of(&[arrow.from, arrow.to]),
            Layer::Mesh(mesh) => of(&mesh.vertices),
            Layer::Region(region) => {
                across.filled = true;
                up.filled = true;
                of(&[0, 1].map(|end| region.domain.map(|range| range[end])))
            }
            Layer::Label(_) | Layer::Pointer(_) | Layer::Guide(_) | Layer::Cursor(_) | Layer::Note(..) => continue,
        };
        across.add(x, runaway, true);
        up.add(y, runaway, true);
    }
    // How far it has zoomed out is all that counts, even where it holds nothing but a runaway curve.
    for (cover, axis) in [(&mut across, &panel.x), (&mut up, &panel.y)].into_iter().filter(|_| panel.zoomed_out) {
        axis.included.iter().for_each(|&value| cover.steady.add(value));
    }
    [across, up]
}
