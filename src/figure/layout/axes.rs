//! One panel's axes: their final ranges and ticks, and the border, grid and labels that show them.

use super::canvas::Canvas;
use super::ranges::Cover;
use crate::figure::axis::{Axis, Mapping, Scale};
use crate::figure::drawing::{Anchor, Frame, Rect};
use crate::figure::ink::Ink;
use crate::figure::metrics::Font;
use crate::figure::model::{Panel, PanelId};
use crate::figure::ticks::{self, Ticks};

/// The size of tick labels, in type sizes, as are the next three.
pub(super) const TICK_TYPE: f64 = 0.9;
pub(super) const TICK_LENGTH: f64 = 0.25;
/// From the frame to the y tick labels.
pub(super) const TICK_GAP: f64 = 0.45;
/// The room that x tick labels take under the frame.
pub(super) const TICK_DEPTH: f64 = 1.45;
/// What an automatic range leaves free at each end, as a part of the data's, along x and y.
pub(super) const MARGINS: [f64; 2] = [0.05, 0.07];
/// Shades of the border and the grid, from 0 for the background to 1 for text.
pub(in crate::figure) const BORDER: f32 = 0.45;
pub(in crate::figure) const GRID: f32 = 0.08;

fn mapping(axis: &Axis, range: [f64; 2], [start, end]: [f64; 2]) -> Mapping {
    Mapping::new(axis.scale.checked(), range, if axis.reversed { [end, start] } else { [start, end] })
}

/// An axis with its range widened by this factor about its middle.
fn widened(mapping: Mapping, factor: f64) -> Mapping {
    let [start, end] = mapping.ends;
    let extra = (factor - 1.0) / 2.0;
    let range = [start - (end - start) * extra, end + (end - start) * extra].map(|page| mapping.value(page));
    if factor > 1.0 && range[0] < range[1] { Mapping::new(mapping.scale, range, mapping.ends) } else { mapping }
}

/// A frame with its ranges and y ticks.
///
/// An `inset` scale is for narrow lanes: only its ends are labelled, inside the frame, in strips
/// above and below the data.
pub(super) fn frame(
    (id, panel): (PanelId, &Panel),
    covers: [Cover; 2],
    (rect, strip): (Rect, f64),
    inset: bool,
    em: f64,
) -> Frame {
    let tick_size = TICK_TYPE * em;
    let mut x = mapping(&panel.x, covers[0].range(&panel.x, MARGINS[0]), [rect.min[0], rect.max[0]]);
    let mut y = mapping(&panel.y, covers[1].range(&panel.y, MARGINS[1]), [rect.max[1], rect.min[1]]);
    if let Some(mass) = panel.mass.as_ref().filter(|_| panel.y.is_automatic()) {
        let [below, above] = super::hung_mass::clearance(mass, strip, rect.height());
        let inner = mapping(&panel.y, y.range, [rect.max[1] - below, rect.min[1] + above]);
        y = Mapping::new(y.scale, y.ends.map(|end| inner.value(end)), y.ends);
    }
    if panel.equal_aspect {
        let per_page = |m: &Mapping| (m.scale.forward(m.range[1]) - m.scale.forward(m.range[0])) / m.length();
        let ratio = per_page(&y) / per_page(&x);
        x = widened(x, ratio);
        y = widened(y, 1.0 / ratio);
    }

    let inner = 1.0 - 2.0 * 1.3 * tick_size / rect.height();
    let spaced = |mapping: Mapping, range, wanted| {
        let apart =
            |pair: &[(f64, String)]| (mapping.page(pair[0].0) - mapping.page(pair[1].0)).abs() >= 1.3 * tick_size;
        ticks::choose(mapping.scale, range, panel.y.percent, wanted, |ticks| ticks.windows(2).all(apart))
    };
    let up = if panel.y.hidden {
        Ticks::default()
    } else if inset && panel.y.min.is_none() && panel.y.max.is_none() {
        let round = ticks::enclosing(y.scale, covers[1].range(&panel.y, 0.0));
        let round = Cover::default().range(&Axis::default().scale(y.scale).range(round[0], round[1]), 0.0);
        y = widened(Mapping::new(y.scale, round, y.ends), 1.0 / inner);
        ticks::ends(y.scale, round, panel.y.percent)
    } else if inset {
        let middle = rect.centre()[1];
        spaced(y, y.ends.map(|end| y.value(middle + (end - middle) * inner)), 2.5)
    } else {
        // Beside a mass the motion matters more than its numbers.
        let most = if panel.mass.is_some() { 4.5 } else { 7.0 };
        let dense = if y.scale == Scale::Linear { 1.0 } else { 1.3 };
        spaced(y, y.range, (dense * (rect.height() / (3.4 * em) + 1.0).max(2.8)).min(most))
    };
    Frame {
        id,
        rect,
        x,
        y,
        ticks: [Ticks::default(), up],
        tick_size,
        colour_bar: None,
        has_x_label: false,
        overhang: 0.0,
        strip,
        beside: 0..0,
        content: 0..0,
        labels_from: 0,
        layers: Vec::new(),
    }
}

/// The middle of an x tick's label, which stays within the frame's width, and half its own width.
fn label_middle(frame: &Frame, (value, label): &(f64, String)) -> (f64, f64) {
    let half = Font::regular(frame.tick_size).width(label) / 2.0;
    // A single digit may overhang. More would run into the next lane's first label.
    let room = frame.rect.grown(if half < 0.35 * frame.tick_size { half } else { frame.overhang });
    (frame.x.page(*value).min(room.max[0] - half).max(room.min[0] + half), half)
}

pub(super) fn x_ticks(frame: &Frame, axis: &Axis) -> Ticks {
    if axis.hidden {
        return Ticks::default();
    }
    let apart = |pair: &[(f64, String)]| {
        let [(a, half_a), (b, half_b)] = [&pair[0], &pair[1]].map(|tick| label_middle(frame, tick));
        (a - b).abs() >= half_a + half_b + 0.6 * frame.tick_size
    };
    let wanted = (frame.rect.width() / (6.0 * frame.tick_size) + 1.0).clamp(3.4, 8.0);
    ticks::choose(frame.x.scale, frame.x.range, axis.percent, wanted, |ticks| {
        ticks.windows(2).all(apart) && ticks.iter().all(|tick| 2.0 * label_middle(frame, tick).1 <= frame.rect.width())
    })
}

/// The width of the widest y tick label.
pub(super) fn label_width(frame: &Frame) -> f64 {
    frame.ticks[1].major.iter().map(|(_, label)| Font::regular(frame.tick_size).width(label)).fold(0.0, f64::max)
}

/// A firmer line where either axis passes through zero.
pub(super) fn draw_zero(canvas: &mut Canvas, frame: &Frame) {
    let Rect { min, max } = frame.rect;
    let [x, y] = frame.page([0.0; 2]);
    let lines = [(frame.x, [[x, min[1]], [x, max[1]]]), (frame.y, [[min[0], y], [max[0], y]])];
    let crossed = lines
        .iter()
        .zip(&frame.ticks)
        .filter(|((mapping, _), ticks)| !ticks.major.is_empty() && mapping.range[0] < 0.0 && mapping.range[1] > 0.0);
    canvas.lines(crossed.map(|((_, line), _)| line.to_vec()).collect(), canvas.hairline(0.28));
}

/// Draws the grid, the border, the ticks and whichever of their labels are not empty. An `is_open` border is only
/// the two axes, and a scene then has none.
pub(super) fn draw(canvas: &mut Canvas, frame: &Frame, panel: &Panel, is_open: bool) {
    let rect = frame.rect;
    let em = canvas.em;
    let mut grid = Vec::new();
    let mut marks = Vec::new();
    for (axis, mapping) in [frame.x, frame.y].iter().enumerate() {
        let line = |at: f64, ends: [f64; 2]| ends.map(|end| if axis == 0 { [at, end] } else { [end, at] }).to_vec();
        let (edge, outwards) = if axis == 0 { (rect.max[1], em) } else { (rect.min[0], -em) };
        let across = [rect.min[1 - axis], rect.max[1 - axis]];
        let Ticks { major, minor } = &frame.ticks[axis];
        let labelled = major.iter().any(|(_, label)| !label.is_empty());
        for (value, _) in major {
            grid.push(line(mapping.page(*value), across));
            marks.extend(labelled.then(|| line(mapping.page(*value), [edge, edge + TICK_LENGTH * outwards])));
        }
        let small = |value: &f64| line(mapping.page(*value), [edge, edge + 0.55 * TICK_LENGTH * outwards]);
        marks.extend(minor.iter().filter(|_| labelled).map(small));
    }
    canvas.lines(grid, canvas.hairline(GRID));

    let corners = rect.corners();
    let is_drawn = [!is_open, !is_open, !(is_open && panel.x.hidden), !(is_open && panel.y.hidden)];
    marks.extend((0..4).filter(|&side| is_drawn[side]).map(|side| vec![corners[side], corners[(side + 1) % 4]]));
    canvas.lines(marks, canvas.hairline(if panel.x.hidden && panel.y.hidden { 0.18 } else { BORDER }));

    let font = Font::regular(frame.tick_size);
    for tick in &frame.ticks[0].major {
        canvas.text(&tick.1, [label_middle(frame, tick).0, rect.max[1] + 0.85 * em], Anchor::Middle, font, Ink::Muted);
    }
    for (value, label) in &frame.ticks[1].major {
        // A label at the very end moves in a little, clear of the next frame's and the x axis's.
        let y = frame.y.page(*value).min(rect.max[1] - 0.1 * em).max(rect.min[1] + 0.1 * em);
        canvas.text(label, [rect.min[0] - TICK_GAP * em, y], Anchor::End, font, Ink::Muted);
    }
}
