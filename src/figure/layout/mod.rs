//! The one layout engine: a [`Figure`] and a size in, a [`Drawing`] out.

mod axes;
mod canvas;
mod grid;
mod labels;
mod layers;
mod legend;
mod pointers;
mod ranges;
mod readout;
mod series;
mod words;

pub(super) use axes::{BORDER, GRID};
use canvas::Canvas;
use grid::Grid;
use legend::Legend;
use ranges::Ranges;

use super::drawing::{Anchor, Drawing, Rect};
use super::ink::Ink;
use super::metrics::Font;
use super::model::{Figure, LegendPlace};
use super::style::Style;

/// The smallest type, in points, that is left on a screen before the figure grows taller instead.
const LEGIBLE: f64 = 11.5;

/// Lays a figure out on a page of this size, shrinking the type until it fits.
pub(crate) fn lay_out(figure: &Figure, size: [f64; 2], style: &Style) -> Drawing {
    let empty = Drawing::new(size, style.theme, Vec::new());
    first_fit(figure, style, scales().map(|scale| (size, scale))).unwrap_or(empty)
}

/// Lays a figure out for a screen that can scroll: it is taller than `size` if that keeps the type legible.
pub(crate) fn lay_out_legibly(figure: &Figure, size: [f64; 2], style: &Style) -> Drawing {
    // Narrow lanes are crowded already.
    let smallest = if size[0] < 500.0 { 1.1 * LEGIBLE } else { LEGIBLE };
    let legible = scales().take_while(|scale| *scale == 1.0 || scale * style.type_size >= smallest);
    // A taller page may wrap the lanes differently, so one height that fits says nothing of the next.
    let at_least = |height: f64| {
        let heights = std::iter::successors(Some(height), |height| Some(height * 1.1)).take(40);
        first_fit(figure, style, heights.map(|height| ([size[0], height.round()], 0.94)))
    };
    // What only just fits is cramped, and once it scrolls there is no need for that.
    let taller = || at_least(1.2 * at_least(size[1])?.size[1]);
    let fitted = first_fit(figure, style, legible.map(|scale| (size, scale))).or_else(taller);
    fitted.unwrap_or_else(|| lay_out(figure, size, style))
}

fn scales() -> impl Iterator<Item = f64> {
    std::iter::successors(Some(1.0), |scale| Some(scale * 0.94)).take(100)
}

/// `trials` are sizes of the page, each with a scale for the type.
fn first_fit(figure: &Figure, style: &Style, trials: impl Iterator<Item = ([f64; 2], f64)>) -> Option<Drawing> {
    let ranges = Ranges::of(figure);
    let is_usable = |size: [f64; 2]| {
        size.iter().chain([&style.type_size, &style.line_width]).all(|length| (0.01..1e7).contains(length))
    };
    trials.take_while(|(size, _)| is_usable(*size)).find_map(|(size, scale)| {
        figure.typography.scope(|| attempt(figure, &ranges, Canvas::new(figure, size, style, scale)))
    })
}

/// Gives up, before drawing any data, if the panels would be too small for this size of type.
fn attempt(figure: &Figure, ranges: &Ranges, mut canvas: Canvas) -> Option<Drawing> {
    let size = canvas.drawing.size;
    let em = canvas.em;
    let mut free = Rect::new([0.0; 2], size).grown(-0.45 * em);
    if free.width() < 10.0 * em || free.height() < 3.0 * em {
        return None;
    }

    let title = Font::bold(1.15 * em).fit(&figure.title, [free.width(), (0.18 * size[1]).max(1.5 * em)]);
    canvas.block(&title, free.min, Anchor::Start, Ink::Text);
    let place = figure.legend;
    let is_beside = matches!(place, LegendPlace::Left | LegendPlace::Right);
    let legend = Legend::new(figure, &canvas, free.width() * if is_beside { 0.45 } else { 1.0 });
    let is_free = place == LegendPlace::Auto;
    let beside_title = is_free && title.lines.len() == 1 && title.width() + 2.0 * em + legend.width() <= free.width();
    if beside_title {
        legend.draw(&mut canvas, [free.max[0] - legend.width(), free.min[1] + 0.1 * em]);
    }
    if !title.lines.is_empty() {
        free.min[1] += title.height().max(if beside_title { legend.height() } else { 0.0 }) + 0.4 * em;
    }
    // A short key, such as the reference's, need not take a line from the lanes.
    let short = legend.height() > 0.0 && legend.width() < 0.28 * free.width();
    let tucked = is_free && !beside_title && short && grid::has_spare_corner(figure, free, em);
    if (is_free || place == LegendPlace::Top) && !beside_title && !tucked && legend.height() > 0.0 {
        legend.draw(&mut canvas, [free.centre()[0] - legend.width() / 2.0, free.min[1]]);
        free.min[1] += legend.height() + 0.2 * em;
    }

    let caption = Font::regular(0.85 * em).fit(&figure.caption, [free.width(), (0.14 * size[1]).max(1.1 * em)]);
    if !caption.lines.is_empty() {
        canvas.block(&caption, [free.min[0], free.max[1] - caption.height()], Anchor::Start, Ink::Muted);
        free.max[1] -= caption.height() + 0.4 * em;
    }

    match place {
        _ if legend.height() == 0.0 => {}
        _ if is_beside && legend.height() > free.height() => return None,
        LegendPlace::Bottom => {
            free.max[1] -= legend.height();
            legend.draw(&mut canvas, [free.centre()[0] - legend.width() / 2.0, free.max[1]]);
        }
        LegendPlace::Left | LegendPlace::Right => {
            let left = if place == LegendPlace::Left { free.min[0] } else { free.max[0] - legend.width() };
            legend.draw(&mut canvas, [left, free.min[1].max(free.centre()[1] - legend.height() / 2.0 - em)]);
            let room = legend.width() + 0.7 * em;
            if place == LegendPlace::Left { free.min[0] += room } else { free.max[0] -= room }
        }
        _ => {}
    }
    if !figure.columns.is_empty() && !figure.rows.is_empty() {
        let grid = Grid::new(figure, ranges, free, em)?;
        if tucked {
            let [right, top] = grid.spare_corner()?;
            legend.draw(&mut canvas, [right - legend.width(), top]);
        }
        grid.draw(&mut canvas);
    }
    if let Some(corner) = place.corner().filter(|_| legend.height() > 0.0 && !canvas.drawing.panels.is_empty()) {
        legend_inside(&mut canvas, &legend, corner);
    }
    Some(canvas.drawing)
}

/// Draws the legend on a card, in that corner of all the plots together.
fn legend_inside(canvas: &mut Canvas, legend: &Legend, at_the_end: [bool; 2]) {
    let size = [legend.width(), legend.height()];
    let inset = 0.75 * canvas.em;
    let frames = &canvas.drawing.panels;
    let corner = [0, 1].map(|axis| match at_the_end[axis] {
        true => frames.iter().map(|frame| frame.rect.max[axis]).fold(0.0, f64::max) - inset - size[axis],
        false => frames.iter().map(|frame| frame.rect.min[axis]).fold(f64::INFINITY, f64::min) + inset,
    });
    let mut card = Rect::new(corner, size).grown(0.3 * canvas.em).corners();
    canvas.area(vec![card.clone()], canvas.theme.colour(Ink::Background.faded(0.92)));
    card.push(card[0]);
    canvas.lines(vec![card], canvas.hairline(0.25));
    legend.draw(canvas, corner);
}
