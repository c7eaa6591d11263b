//! Finding that the lanes of an overlay would hide one another, so that a picture can set them apart.

use glam::DVec2;

use super::timed::ROUND_OFF;
use super::{View, legend};
use crate::figure::{Figure, Point, Role, Scale, Series};
use crate::numerics::bounding_box;

/// More swings than this across a page are about a type size apart, and hide what lies behind them.
const MOST_SWINGS: f64 = 35.0;
/// Tracks whose bounds are within this part of their size are about a line's width apart.
const SAME_TRACK: f64 = 0.005;
/// More lanes than this would each get too little of a page.
const MOST_APART: usize = 6;

#[derive(Clone, Copy)]
pub(super) enum Crowding {
    /// A curve swings so often that it paints over the others.
    Bands,
    /// Two lanes go the same way through a plane.
    OneTrack,
}

fn bounds(points: &[Point]) -> Option<[DVec2; 2]> {
    bounding_box(points.iter().map(|&point| DVec2::from(point)).filter(|point| point.is_finite()))
}

impl Crowding {
    /// Of the only plot of a figure, unless the view says anything of what is where in it.
    pub(super) fn of(figure: &Figure, view: &View) -> Option<Self> {
        let is_left_open = view.overlay.is_none()
            && !view.plots_outcomes()
            && view.words.notes.is_empty()
            && view.hidden.iter().all(|key| legend::is_the_reference(key))
            && view.axes.values().all(|axes| axes.y_range.is_none());
        let (_, panel) =
            figure.panels().next().filter(|_| view.is_a_plain_still() && is_left_open && figure.rows.len() == 1)?;
        let lanes: Vec<&Series> = panel
            .series()
            .filter(|series| series.role == Role::Measured && series.line && !series.is_a_quantity)
            .collect();
        let tame = lanes.iter().filter(|series| !series.runaway && (2..=MOST_APART).contains(&lanes.len()));
        let curves: Vec<&[Point]> = tame.map(|series| series.shown_points()).collect();
        let boxes: Vec<[DVec2; 2]> = curves.iter().filter_map(|curve| bounds(curve)).collect();
        let [low, high] = bounding_box(boxes.iter().flatten().copied())?;
        if panel.equal_aspect {
            let is_near = |a: &[DVec2; 2], b: &[DVec2; 2]| {
                (0..2).all(|end| (a[end] - b[end]).abs().cmple(SAME_TRACK * (high - low)).all())
            };
            return (1..boxes.len())
                .any(|lane| boxes[..lane].iter().any(|other| is_near(other, &boxes[lane])))
                .then_some(Self::OneTrack);
        }
        let travel = |points: &[Point]| {
            points.windows(2).map(|pair| (pair[1][1] - pair[0][1]).abs()).filter(|way| way.is_finite()).sum::<f64>()
        };
        let is_a_band = |points: &&[Point]| {
            points.is_sorted_by(|a, b| a[0] <= b[0])
                && travel(points) > 2.0 * MOST_SWINGS * (high.y - low.y).max(ROUND_OFF * 1e3)
        };
        (panel.y.scale == Scale::Linear && curves.iter().any(is_a_band)).then_some(Self::Bands)
    }
}
