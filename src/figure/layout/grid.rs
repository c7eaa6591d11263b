//! Placing the frames: columns wrapped into bands, with room for every label between them.

use super::axes::{self, TICK_DEPTH, TICK_GAP};
use super::canvas::Canvas;
use super::layers;
use super::ranges::{Ranges, linked};
use super::words::{self, Headings};
use crate::figure::drawing::{Anchor, Frame, Rect};
use crate::figure::ink::Ink;
use crate::figure::metrics::{Block, Font};
use crate::figure::model::{Figure, Panel, PanelId};
use crate::figure::points::Point;

/// Lengths in type sizes.
const COLUMN_GAP: f64 = 0.9;
const ROW_GAP: f64 = 0.7;
const BAND_GAP: f64 = 0.7;
const X_LABEL: f64 = 1.3;
/// A frame any narrower makes the columns wrap or the type shrink.
const NARROWEST: f64 = 6.0;
/// Lanes narrower than this have no room for y tick labels between them.
const INSET_BELOW: f64 = 21.0;

pub(super) struct Grid<'a> {
    figure: &'a Figure,
    area: Rect,
    em: f64,
    per_band: usize,
    /// The room to the left of each frame of a band.
    gutters: Vec<f64>,
    headings: Headings,
    cells: Vec<Cell<'a>>,
}

struct Cell<'a> {
    panel: &'a Panel,
    frame: Frame,
    inset: bool,
    /// Whether the y ticks are labelled beside the frame.
    numbered: bool,
    y_label: Block,
}

/// Whether the lanes end in one short x label, which leaves the right of its line empty.
pub(super) fn has_spare_corner(figure: &Figure, area: Rect, em: f64) -> bool {
    let last = |column| Some(&figure.panel(PanelId { column, row: figure.rows.len().checked_sub(1)? })?.x);
    let Some(first) = last(0).filter(|axis| !axis.hidden && !axis.label.is_empty()) else { return false };
    let alike = (1..figure.columns.len()).all(|column| last(column) == Some(first));
    alike && !figure.tiled && figure.columns.len() > 1 && Font::regular(em).width(&first.label) < 0.35 * area.width()
}

impl<'a> Grid<'a> {
    /// `None` if the frames would be too small for the type.
    pub(super) fn new(figure: &'a Figure, ranges: &Ranges, area: Rect, em: f64) -> Option<Self> {
        let count = figure.columns.len();
        let least =
            |per_band: usize| (0..per_band).map(|place| if place == 0 { 0.3 } else { COLUMN_GAP } * em).collect();
        let gutters = least(count);
        let mut grid =
            Self { figure, area, em, per_band: count, gutters, headings: Headings::default(), cells: vec![] };
        let mut widths: Vec<usize> = (1..=count).map(|bands| count.div_ceil(bands)).collect();
        widths.dedup();
        let mut best: Option<(usize, f64)> = None;
        for per_band in widths {
            grid.per_band = per_band;
            grid.gutters = least(per_band);
            let width = grid.frame_width() - 3.5 * em / per_band as f64;
            if width < NARROWEST * em {
                continue;
            }
            grid.headings = Headings::new(figure, width, em);
            let Some(heights) = grid.heights() else { continue };
            let side = heights.iter().sum::<f64>().min(width / 1.15);
            // On an upright page, one band of lanes would be slivers.
            let is_sliver = |best: f64| area.height() > area.width() && best < NARROWEST * 1.2 * em && side > best;
            if best.is_none_or(|(_, best)| (figure.tiled && side > best) || is_sliver(best)) {
                best = Some((per_band, side));
            }
        }
        grid.per_band = best?.0;
        grid.gutters = least(grid.per_band);

        // Tick labels set the gutters, which set the frames' shape, which can change the labels.
        for _ in 0..6 {
            let needed = grid.place(ranges)?;
            if needed.iter().zip(&grid.gutters).all(|(needed, gutter)| needed <= gutter) {
                return Some(grid);
            }
            grid.gutters = needed.iter().zip(&grid.gutters).map(|(needed, gutter)| needed.max(*gutter)).collect();
        }
        None
    }

    /// The top right corner of the line that holds the first band's lowest x label.
    pub(super) fn spare_corner(&self) -> Option<Point> {
        let lowest = self.cells.iter().rfind(|cell| cell.frame.id.column == 0)?;
        Some([self.area.max[0] - 0.2 * self.em, lowest.frame.rect.max[1] + (TICK_DEPTH - 0.05) * self.em])
    }

    fn frame_width(&self) -> f64 {
        (self.area.width() - 0.2 * self.em - self.gutters.iter().sum::<f64>()) / self.per_band as f64
    }

    fn frame_left(&self, column: usize) -> f64 {
        let place = column % self.per_band;
        self.area.min[0] + self.gutters[..=place].iter().sum::<f64>() + place as f64 * self.frame_width()
    }

    fn band_pitch(&self) -> f64 {
        (self.area.height() + BAND_GAP * self.em) / self.figure.columns.len().div_ceil(self.per_band) as f64
    }

    fn band_top(&self, column: usize) -> f64 {
        self.area.min[1] + (column / self.per_band) as f64 * self.band_pitch()
    }

    fn row(&self, row: usize) -> impl Iterator<Item = (PanelId, &'a Panel)> {
        self.figure.panels().filter(move |(id, _)| id.row == row)
    }

    /// Whether a panel's x ticks and label are drawn.
    fn shows_x(&self, id: PanelId, panel: &Panel) -> bool {
        let below = self.figure.panel(PanelId { row: id.row + 1, ..id });
        !panel.x.hidden && !below.is_some_and(|lower| linked(panel, lower))
    }

    /// The room under a row's frames.
    fn depth(&self, row: usize) -> f64 {
        let depth = |(id, panel): (PanelId, &Panel)| match (self.shows_x(id, panel), panel.x.label.is_empty()) {
            (false, _) => 0.0,
            (true, true) => TICK_DEPTH,
            (true, false) => TICK_DEPTH + X_LABEL,
        };
        let gap = if row + 1 < self.figure.rows.len() { ROW_GAP } else { 0.2 };
        (self.row(row).map(depth).fold(0.0, f64::max) + gap) * self.em
    }

    /// Of each row's frames, unless one is too low.
    fn heights(&self) -> Option<Vec<f64>> {
        let rows = &self.figure.rows;
        let words = self.headings.height() + self.headings.foot + BAND_GAP * self.em;
        let free = self.band_pitch() - words - (0..rows.len()).map(|row| self.depth(row)).sum::<f64>();
        let weights = rows.iter().map(|row| f64::from(row.weight).max(0.05));
        let total: f64 = weights.clone().sum();
        let height = |(row, weight): (usize, f64)| {
            let lowest = if self.row(row).all(|(_, panel)| panel.y.hidden) { 1.5 } else { 4.2 };
            Some(free * weight / total).filter(|height| *height >= lowest * self.em)
        };
        weights.enumerate().map(height).collect()
    }

    /// Makes the frames for the present gutters, and returns the gutters that their labels need.
    fn place(&mut self, ranges: &Ranges) -> Option<Vec<f64>> {
        let figure = self.figure;
        let em = self.em;
        let width = self.frame_width();
        if width < 0.75 * NARROWEST * em {
            return None;
        }
        self.headings = Headings::new(figure, width, em);
        let narrow = self.per_band > 2 && self.area.width() / (self.per_band as f64) < INSET_BELOW * em;
        let mut cells: Vec<Cell<'a>> = Vec::new();
        let mut needed = vec![0.0f64; self.per_band];
        let mut top = self.headings.height();
        for (row, height) in self.heights()?.into_iter().enumerate() {
            let shared = figure.rows[row].shared_y;
            for (id, panel) in self.row(row) {
                let rect = Rect::new([self.frame_left(id.column), self.band_top(id.column) + top], [width, height]);
                let inset = narrow && !shared && !panel.equal_aspect;
                let frame = axes::frame(id, panel, ranges.get(id), rect, inset, em);
                let first = id.column % self.per_band == 0;
                let left = cells.last().filter(|left| !first && left.frame.id.row == row);
                let same_scale = |left: &Cell<'_>| {
                    let near = |end: usize| (frame.y.page(left.frame.y.range[end]) - frame.y.ends[end]).abs() < 0.01;
                    shared && left.panel.y == panel.y && near(0) && near(1)
                };
                let numbered = !inset && !panel.y.hidden && !left.is_some_and(same_scale);
                let named = !panel.y.hidden && left.is_none_or(|left| left.panel.y.label != panel.y.label);
                let label = if named { panel.y.label.as_str() } else { "" };
                let y_label = words::y_label(label, height + 0.4 * em, em);
                // The ticks of a frame that zooms out keep changing, so it has room for long ones from the start.
                let widest = axes::label_width(&frame).max(if panel.zoomed_out { 2.6 * em } else { 0.0 });
                let numbers = if numbered { widest + TICK_GAP * em } else { 0.0 };
                let room = numbers + y_label.height() + if first { 0.2 * em } else { 0.6 * em };
                // Whole steps keep the frames still while labels change a little.
                let slot = &mut needed[id.column % self.per_band];
                *slot = slot.max((room / (0.3 * em)).ceil() * 0.3 * em);
                cells.push(Cell { panel, frame, inset, numbered, y_label });
            }
            top += height + self.depth(row);
        }
        self.cells = cells;
        Some(needed)
    }

    pub(super) fn draw(mut self, canvas: &mut Canvas) {
        let em = self.em;
        let width = self.frame_width();
        for (index, column) in self.figure.columns.iter().enumerate() {
            let middle = self.frame_left(index) + width / 2.0;
            let top = self.band_top(index);
            self.headings.draw(canvas, self.figure, index, [middle, top]);
            let foot = top + self.band_pitch() - BAND_GAP * em - self.headings.foot;
            for readout in column.readout.iter() {
                super::readout::draw(canvas, readout, [middle, foot], width);
            }
        }

        let mut last_x: Option<(&Panel, Frame)> = None;
        for Cell { panel, mut frame, inset, numbered, y_label } in std::mem::take(&mut self.cells) {
            let PanelId { column, .. } = frame.id;
            let place = column % self.per_band;
            let outer = self.gutters[place] - if place == 0 { 0.0 } else { 0.5 * em };
            canvas.turned_block(&y_label, [frame.rect.min[0] - outer, frame.rect.centre()[1]]);
            // Lanes nearly always have the same x axis, and this runs for every frame of playback.
            frame.ticks[0] = match &last_x {
                Some((other, last)) if other.x == panel.x && last.x.range == frame.x.range => last.ticks[0].clone(),
                _ => axes::x_ticks(&frame, &panel.x),
            };
            last_x = Some((panel, frame.clone()));
            let inside = if inset { frame.ticks[1].major.clone() } else { Vec::new() };
            let shown = [self.shows_x(frame.id, panel), numbered];
            for (ticks, _) in frame.ticks.iter_mut().zip(shown).filter(|(_, shown)| !shown) {
                for (_, label) in ticks.major.iter_mut() {
                    label.clear();
                }
            }
            if shown[0] {
                self.x_label(canvas, &frame, panel);
            }

            axes::draw(canvas, &frame, panel);
            let start = canvas.drawing.items.len();
            axes::draw_zero(canvas, &frame);
            let mut drawn = Vec::new();
            frame.labels_from = layers::draw(canvas, &frame, panel, &inside, &mut drawn);
            frame.layers = drawn;
            frame.content = start..canvas.drawing.items.len();
            canvas.drawing.panels.push(frame);
        }
    }

    /// Lanes with the same label have it once, in the middle.
    fn x_label(&self, canvas: &mut Canvas, frame: &Frame, panel: &Panel) {
        let band = frame.id.column / self.per_band;
        let beside: Vec<_> = self.row(frame.id.row).filter(|(id, _)| id.column / self.per_band == band).collect();
        let mut span = frame.rect;
        let font = Font::regular(self.em);
        let each = self.figure.tiled && font.width(&panel.x.label) <= span.width();
        if !each && beside.iter().all(|(id, other)| other.x.label == panel.x.label && self.shows_x(*id, other)) {
            if beside.last().is_some_and(|(id, _)| *id != frame.id) {
                return;
            }
            span.min[0] = self.frame_left(0);
        }
        let at = [span.centre()[0], span.max[1] + TICK_DEPTH * self.em];
        canvas.block(&font.fit_lines(&panel.x.label, span.width(), 1), at, Anchor::Middle, Ink::Text);
    }
}
