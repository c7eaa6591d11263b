//! The shapes that frames and pages take from what they hold.

use super::ranges::{Ranges, linked};
use crate::figure::model::{Column, Figure, LegendPlace};

/// More lanes than this wrap.
pub(crate) const MOST_ACROSS: usize = 5;
/// Of a frame's width over its height. A thinner one would have no room for its ticks.
const ASPECTS: [f64; 2] = [0.55, 2.6];

/// The usual width of a figure for notes, and the most that a plane takes of its height, in cm, as are the next two.
const WIDTH: f64 = 16.0;
const TALLEST_PLANE: f64 = 8.0;
const TALLEST_PAGE: f64 = 24.0;
/// The height of plots that have a plane beside them, which is then about square.
const BESIDE_A_PLANE: f64 = 6.0;
/// What the tick labels and the label of an axis take.
const AXIS: f64 = 1.1;
/// The same for a colour bar, with the bar itself.
const COLOUR_BAR: f64 = 1.7;

/// The width over the height of what a row holds, if its units are as long along x as along y.
pub(super) fn aspect(figure: &Figure, ranges: &Ranges, row: usize) -> Option<f64> {
    let panels = figure.panels().filter(|(id, panel)| id.row == row && panel.equal_aspect);
    let (id, panel) = panels.min_by_key(|(_, panel)| panel.zoomed_out)?;
    let [width, height] = [0, 1].map(|index| {
        let axis = [&panel.x, &panel.y][index];
        let [low, high] = ranges.get(id)[index].range(axis, super::axes::MARGINS[index]);
        axis.scale.checked().forward(high) - axis.scale.checked().forward(low)
    });
    Some(width / height).filter(|aspect| !aspect.is_nan()).map(|aspect| aspect.clamp(ASPECTS[0], ASPECTS[1]))
}

/// How many columns stand side by side where there is room for any number.
pub(super) fn usual_across(figure: &Figure) -> usize {
    let count = figure.columns.len().max(1);
    let most = match (figure.tiled, count) {
        (true, 4) => 2,
        (true, 10..) => 4,
        (true, _) => 3,
        (false, _) => MOST_ACROSS,
    };
    figure.across.map_or(count.div_ceil(count.div_ceil(most)), |across| across.clamp(1, count))
}

/// In a picture with one column, a last row that has another x axis than all those above it stands beside them. Gives the
/// part of the width that it takes.
pub(super) fn part_aside(figure: &Figure) -> Option<f64> {
    let [Column { heading: None, readout: None, panels, .. }] = &figure.columns[..] else { return None };
    let [above @ .., last] = &panels[..] else { return None };
    let is_apart = !linked(above.last()?, last) && above.windows(2).all(|pair| linked(&pair[0], &pair[1]));
    let has_axes = panels.iter().all(|panel| !panel.x.hidden);
    (is_apart && has_axes && !figure.is_like_the_screen).then_some(if above[0].equal_aspect { 0.55 } else { 0.43 })
}

/// The width and height of a figure for notes, in cm.
pub(in crate::figure) fn usual_size(figure: &Figure) -> [f64; 2] {
    let ranges = Ranges::of(figure);
    let are_upright = figure.tiled
        && !figure.follows_the_cursor
        && figure.across.is_none()
        && aspect(figure, &ranges, 0).is_some_and(|aspect| aspect < 1.0);
    let across = if are_upright && figure.columns.len() == 4 { 4 } else { usual_across(figure) };
    let bar = if figure.panels().any(|(_, panel)| panel.colour_bar.is_some()) { COLOUR_BAR } else { 0.0 };
    let frame = (WIDTH - AXIS - bar) / across as f64 - if across > 1 { 0.35 } else { 0.3 };
    let rows = figure.rows.len().max(1);
    let is_alone = across == 1 && rows == 1;
    // A lone plot is about twice as wide as high, and a narrow lane's about square.
    let bands = figure.columns.len().max(1).div_ceil(across);
    let stack = if across > 1 { rows.max(2) } else { rows * bands };
    let part = match stack {
        1 => 1.3,
        2 => 0.95,
        _ if across > 1 => 0.85,
        _ if bands > 1 => 0.42,
        _ => 0.6,
    };
    // A step close up has many marks and words in it.
    let part = if figure.follows_the_cursor && bands == 1 { 1.5 } else { part };
    let usual = (0.18 * frame + if figure.tiled { 2.9 } else { 2.45 }) * part;
    let tallest = if rows * bands == 1 { TALLEST_PLANE } else { 1.4 * usual };
    let aspects: Vec<Option<f64>> =
        (0..rows).map(|row| aspect(figure, &ranges, row).filter(|_| !figure.follows_the_cursor)).collect();
    let weight = |row: usize| figure.rows.get(row).filter(|_| rows > 1).map_or(1.0, |row| f64::from(row.weight));
    let height = |(row, aspect): (usize, &Option<f64>)| {
        aspect.map_or(usual * weight(row), |aspect| (frame / aspect).min(tallest))
    };
    let heights: f64 = aspects.iter().enumerate().map(height).sum();

    let any = |has: fn(&Column) -> bool| f64::from(u8::from(figure.columns.iter().any(has)));
    let panels = figure.columns.first().map_or(&[][..], |column| &column.panels);
    let is_linked = |row: usize| panels.get(row + 1).is_some_and(|lower| linked(&panels[row], lower));
    let axes = (0..panels.len()).filter(|&row| !panels[row].x.hidden && !is_linked(row)).count() as f64;
    let rules = figure.columns.iter().map(|column| column.lines.len()).max().unwrap_or(0) as f64;
    let words = 0.55 * any(|column| column.heading.is_some())
        + 0.45
            * any(|column| {
                column.heading.as_ref().is_some_and(|heading| !(heading.detail.is_empty() && heading.about.is_empty()))
            })
        + 0.35 * rules
        + 1.6 * any(|column| column.readout.is_some());
    let band = heights + 0.25 * (rows - 1) as f64 + 0.9 * axes + words;
    let lines = [&figure.title, &figure.caption].iter().filter(|text| !text.is_empty()).count() as f64;
    let band = if part_aside(figure).is_some() { BESIDE_A_PLANE.max(2.4 * (rows - 1) as f64) + 0.9 } else { band };
    let height = bands as f64 * band + 0.6 * lines + 0.7;
    // A legend at the side keeps the room that the plane leaves.
    let is_beside = matches!(figure.legend, LegendPlace::Left | LegendPlace::Right);
    let width = match aspects[0] {
        Some(aspect) if is_alone => (heights * aspect + AXIS + bar + 0.5 + if is_beside { 4.0 } else { 0.0 }).max(9.0),
        _ => WIDTH,
    };
    [width.min(WIDTH), height.min(TALLEST_PAGE)].map(|length| (2.0 * length).round() / 2.0)
}
