//! Placing the frames: columns wrapped into bands, with room for every label between them.

use std::ops::Range;

use super::axes::{self, TICK_DEPTH, TICK_GAP};
use super::canvas::Canvas;
use super::ranges::{Ranges, linked};
use super::shape::{self, MOST_ACROSS};
use super::words::{self, Headings};
use super::{colour_bar, hung_mass, layers};
use crate::figure::drawing::{Anchor, Frame, Rect};
use crate::figure::ink::Ink;
use crate::figure::layer::Series;
use crate::figure::metrics::{Block, Font};
use crate::figure::model::{Figure, Panel, PanelId};
use crate::figure::points::Point;

/// Lengths in type sizes.
const COLUMN_GAP: f64 = 1.1;
const ROW_GAP: f64 = 0.7;
const BAND_GAP: f64 = 0.7;
const X_LABEL: f64 = 1.3;
/// A frame any narrower makes the columns wrap or the type shrink.
const NARROWEST: f64 = 6.0;
/// On the screen, the least width and height of each of several steps close up, which hold many words.
const SMALLEST_STEP: [f64; 2] = [11.5, 9.5];
/// Of a picture of orbits in a plane whose units differ: its width over its height, if its column is much wider.
const WIDEST_LOOP: f64 = 1.5;
/// What the y tick labels of a frame that changes its scale may come to: such as `−1000`, or `−100 %`.
const LONGEST_TICKS: [f64; 2] = [2.5, 3.0];
/// Beside a strip for a mass, which sets the lanes apart by itself.
const NARROW_GAP: f64 = 0.6;
/// Lanes narrower than this have no room for y tick labels between them.
const INSET_BELOW: f64 = 21.0;

pub(super) struct Grid<'a> {
    figure: &'a Figure,
    /// Those of the figure's rows that it holds.
    rows: Range<usize>,
    area: Rect,
    em: f64,
    per_band: usize,
    /// The room to the left of each frame of a band.
    gutters: Vec<f64>,
    headings: Headings,
    /// For each of its rows: the shape that its frames take.
    aspects: Vec<Option<f64>>,
    /// On the screen, half the height that planes leave unused in a band, so that they stand in the middle of it.
    margin: f64,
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

/// The label of the x axis that all the lanes end in, if they do.
fn common_x_label(figure: &Figure) -> Option<&str> {
    let last = |column| Some(&figure.panel(PanelId { column, row: figure.rows.len().checked_sub(1)? })?.x);
    let first = last(0).filter(|axis| !axis.hidden && !axis.label.is_empty() && !figure.tiled)?;
    (1..figure.columns.len())
        .all(|column| last(column).is_some_and(|axis| axis.label == first.label))
        .then_some(&first.label)
}

/// Whether the lanes end in one short x label, which leaves the right of its line empty.
pub(super) fn has_spare_corner(figure: &Figure, area: Rect, em: f64) -> bool {
    let is_short = |label: &str| Font::regular(em).width(label) < 0.35 * area.width();
    common_x_label(figure).is_some_and(is_short) && figure.columns[0].heading.is_some()
}

impl<'a> Grid<'a> {
    /// `None` if the frames would be too small for the type.
    pub(super) fn new(
        figure: &'a Figure,
        rows: Range<usize>,
        ranges: &Ranges,
        mut area: Rect,
        em: f64,
    ) -> Option<Self> {
        let bars = figure.panels().filter(|(id, _)| rows.contains(&id.row)).flat_map(|(_, panel)| &panel.colour_bar);
        area.max[0] -= bars.map(|bar| colour_bar::room(bar, em)).fold(0.0, f64::max);
        let count = figure.columns.len();
        let gap = if hung_mass::strip(figure, [0.0; 2], em) > 0.0 { NARROW_GAP } else { COLUMN_GAP };
        let least = |per_band: usize| (0..per_band).map(|place| if place == 0 { 0.3 } else { gap } * em).collect();
        let gutters = least(count);
        // On the screen a scene keeps all its room, which is where hands work.
        let has_axes = |row: usize| figure.panels().any(|(id, panel)| id.row == row && !panel.x.hidden);
        // So does a frame that follows the cursor, whose shape would change with every step.
        let takes_a_shape = |row: usize| (has_axes(row) || !figure.is_like_the_screen) && !figure.follows_the_cursor;
        let aspects =
            rows.clone().map(|row| shape::aspect(figure, ranges, row).filter(|_| takes_a_shape(row))).collect();
        let mut grid = Self {
            figure,
            rows,
            area,
            em,
            per_band: count,
            gutters,
            headings: Headings::default(),
            aspects,
            margin: 0.0,
            cells: vec![],
        };
        let mut widths: Vec<usize> = (1..=count).map(|bands| count.div_ceil(bands)).collect();
        widths.dedup();
        match figure.across {
            Some(_) => widths = vec![shape::usual_across(figure)],
            // More than so many stand side by side only on a page that is too low for anything else.
            None => widths.sort_by_key(|&width| if width > MOST_ACROSS && !figure.tiled { width } else { 0 }),
        }
        let natural = shape::aspect(figure, ranges, grid.rows.start).filter(|_| !figure.follows_the_cursor);
        let has_steps = figure.follows_the_cursor && figure.is_like_the_screen && count > 1;
        let [narrowest, lowest] = if has_steps { SMALLEST_STEP } else { [NARROWEST, 0.0] };
        let mut best: Option<(usize, f64)> = None;
        for per_band in widths {
            grid.per_band = per_band;
            grid.gutters = least(per_band);
            let width = grid.frame_width() - 3.5 * em / per_band as f64;
            if width - hung_mass::strip(figure, [width, f64::INFINITY], em) < narrowest * em {
                continue;
            }
            grid.headings = Headings::new(figure, width, em);
            let Some(heights) = grid.heights().filter(|heights| heights[0] >= lowest * em) else { continue };
            let side = heights.iter().sum::<f64>().min(width / natural.unwrap_or(1.15));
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

    /// The top right corner of the line that holds the first x label under a band.
    pub(super) fn spare_corner(&self) -> Option<Point> {
        let column = if self.labels_x_once() { self.figure.columns.len() - 1 } else { 0 };
        let lowest = self.cells.iter().rfind(|cell| cell.frame.id.column == column)?;
        Some([self.area.max[0] - 0.2 * self.em, lowest.frame.rect.max[1] + (TICK_DEPTH - 0.05) * self.em])
    }

    /// A frame with no neighbour has room for half a tick label of three digits, and so has each of a pair in a picture.
    fn overhang(&self) -> f64 {
        if self.per_band == 1 || (self.per_band == 2 && !self.figure.is_like_the_screen) { 0.8 * self.em } else { 0.0 }
    }

    fn frame_width(&self) -> f64 {
        (self.area.width() - (0.2 * self.em).max(self.overhang() - 0.3 * self.em) - self.gutters.iter().sum::<f64>())
            / self.per_band as f64
    }

    fn frame_left(&self, column: usize) -> f64 {
        let place = column % self.per_band;
        self.area.min[0] + self.gutters[..=place].iter().sum::<f64>() + place as f64 * self.frame_width()
    }

    /// Whether the lanes wrap, and only the last band has the x label that they all end in.
    fn labels_x_once(&self) -> bool {
        self.figure.columns.len() > self.per_band && common_x_label(self.figure).is_some() && self.headings.foot == 0.0
    }

    /// Whether only the last band has the ticks of that axis too, as every lane has the same ones under it there.
    fn numbers_x_once(&self) -> bool {
        let mut last = self.row(self.rows.end - 1).map(|(_, panel)| panel);
        let is_alike = |panel: &Panel, first: &Panel| {
            panel.x == first.x && !panel.equal_aspect && !(panel.zoomed_out && panel.x.is_automatic())
        };
        self.labels_x_once()
            && self.figure.columns.len().is_multiple_of(self.per_band)
            && last.next().is_some_and(|first| is_alike(first, first) && last.all(|panel| is_alike(panel, first)))
    }

    /// Of the room under the last row, what only the last band needs, in type sizes.
    fn spared(&self) -> f64 {
        f64::from(self.labels_x_once()) * X_LABEL + f64::from(self.numbers_x_once()) * TICK_DEPTH
    }

    fn band_pitch(&self) -> f64 {
        (self.area.height() + (BAND_GAP - self.spared()) * self.em)
            / self.figure.columns.len().div_ceil(self.per_band) as f64
    }

    fn band_top(&self, column: usize) -> f64 {
        self.area.min[1] + self.margin + (column / self.per_band) as f64 * self.band_pitch()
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
        let between = if self.figure.has_a_plot_under_all() { 2.0 * ROW_GAP } else { ROW_GAP };
        let gap = if row + 1 < self.rows.end { between } else { 0.2 - self.spared() };
        (self.row(row).map(depth).fold(0.0, f64::max) + gap) * self.em
    }

    /// What the words leave of a band's height.
    fn free_height(&self) -> f64 {
        let words = self.headings.height() + self.headings.foot + BAND_GAP * self.em;
        self.band_pitch() - words - self.rows.clone().map(|row| self.depth(row)).sum::<f64>()
    }

    /// Of each row's frames, unless one is too low.
    fn heights(&self) -> Option<Vec<f64>> {
        let free = self.free_height();
        let weights = self.figure.rows[self.rows.clone()].iter().map(|row| f64::from(row.weight).max(0.05));
        let total: f64 = weights.clone().sum();
        let mut heights: Vec<f64> = weights.map(|weight| free * weight / total).collect();
        let has_no_scale = |(_, panel): (PanelId, &Panel)| panel.y.hidden && panel.colour_bar.is_none();
        let lowest = |row: usize| if self.row(row).all(has_no_scale) { 1.5 } else { 4.2 } * self.em;
        if self.rows.clone().zip(&heights).any(|(row, height)| *height < lowest(row)) {
            return None;
        }
        // A plane takes no more height than its shape needs, and the other rows share the rest.
        let mut spare = 0.0;
        for (row, (height, aspect)) in self.rows.clone().zip(heights.iter_mut().zip(&self.aspects)) {
            let needed = aspect.map_or(*height, |aspect| (self.frame_width() / aspect).clamp(lowest(row), *height));
            spare += std::mem::replace(height, needed) - needed;
        }
        let others = self.aspects.iter().filter(|aspect| aspect.is_none()).count();
        for (height, _) in heights.iter_mut().zip(&self.aspects).filter(|(_, aspect)| aspect.is_none()) {
            *height += spare / others as f64;
        }
        Some(heights)
    }

    /// The width of a row's frames. A plane keeps that of its column, unless much of it would be empty.
    fn width_of(&self, row: usize, height: f64) -> f64 {
        let slack = if self.rows.len() > 1 { 1.5 } else { 1.15 };
        let is_a_loop = |series: &Series| series.directed && !series.points.sorted();
        let widest = self
            .row(row)
            .any(|(_, panel)| panel.series().any(is_a_loop))
            .then_some(WIDEST_LOOP)
            .filter(|_| !self.figure.is_like_the_screen);
        let has_axes = self.row(row).any(|(_, panel)| !panel.x.hidden);
        let own = self.aspects[row - self.rows.start]
            .filter(|_| has_axes)
            .or(widest)
            .map(|aspect| (aspect * height).max(0.75 * NARROWEST * self.em));
        own.filter(|own| slack * own < self.frame_width()).unwrap_or(self.frame_width())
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
        let heights = self.heights()?;
        let hung = figure.panels().find(|(_, panel)| panel.mass.is_some());
        let time = hung.map(|(_, panel)| &panel.x.label);
        let hung_height = hung.and_then(|(id, _)| heights.get(id.row.checked_sub(self.rows.start)?).copied());
        let strip = hung_mass::strip(figure, [width, hung_height.unwrap_or(f64::INFINITY)], em);
        if figure.is_like_the_screen {
            self.margin = (self.free_height() - heights.iter().sum::<f64>()) / 2.0;
        }
        for (row, height) in self.rows.clone().zip(heights) {
            let shared = figure.rows[row].shared_y;
            let last = if figure.has_a_plot_under_all() && row + 1 == self.rows.end { self.per_band - 1 } else { 0 };
            let width = width + (self.frame_left(last) - self.frame_left(0));
            let own_width = if last > 0 { width } else { self.width_of(row, height) };
            for (id, panel) in self.row(row) {
                let left = self.frame_left(id.column) + (width - own_width) / 2.0;
                // Plots against the same time keep their axes under one another.
                let strip = if time == Some(&panel.x.label) { strip } else { 0.0 };
                let rect = Rect::new([left, self.band_top(id.column) + top], [own_width - strip, height]);
                let inset = narrow && !shared && !panel.equal_aspect;
                let frame = axes::frame((id, panel), ranges.get(id), (rect, strip), inset, em);
                let frame = Frame { overhang: self.overhang(), ..frame };
                let first = id.column % self.per_band == 0;
                let left = cells.last().filter(|left| !first && left.frame.id.row == row);
                let same_scale = |left: &Cell<'_>| {
                    let near = |end: usize| (frame.y.page(left.frame.y.range[end]) - frame.y.ends[end]).abs() < 0.01;
                    shared && left.panel.y == panel.y && near(0) && near(1)
                };
                let numbered = !inset && !panel.y.hidden && !left.is_some_and(same_scale);
                let named = left.is_none_or(|left| left.panel.y.label != panel.y.label);
                let label = if named { panel.y.label.as_str() } else { "" };
                let y_label = words::y_label(figure, label, height + 0.4 * em, em);
                // A label of ordinary length that has shrunk this far is about to be broken up, so all the type shrinks.
                if !figure.is_like_the_screen && label.len() < 60 && y_label.font.size < 0.7 * em {
                    return None;
                }
                // The ticks of a frame that zooms out keep changing, so it has room for long ones from the start. Its
                // neighbour then needs room for ticks of its own.
                let may_rescale = figure.may_rescale(panel);
                let widest = axes::label_width(&frame).max(if may_rescale {
                    LONGEST_TICKS[usize::from(panel.y.percent)] * em
                } else {
                    0.0
                });
                let may_be_numbered = may_rescale || left.is_some_and(|left| figure.may_rescale(left.panel));
                let numbers = if numbered || (may_be_numbered && !inset) { widest + TICK_GAP * em } else { 0.0 };
                let room = numbers + y_label.height() + if first { 0.2 * em } else { 0.6 * em };
                let room = if first || panel.x.hidden { room } else { room.max(2.5 * self.overhang()) };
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
            let foot = top + self.band_pitch() - BAND_GAP * em - self.headings.foot - 2.0 * self.margin;
            for readout in column.readout.iter() {
                let ink = column.heading.as_ref().map_or(Ink::Text, |heading| heading.ink);
                super::readout::draw(canvas, readout, [middle, foot], width, ink);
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
            let is_in_the_last_band = column / self.per_band == (self.figure.columns.len() - 1) / self.per_band;
            let has_a_band_below = frame.id.row + 1 == self.rows.end && !is_in_the_last_band;
            let shown = [self.shows_x(frame.id, panel) && !(has_a_band_below && self.numbers_x_once()), numbered];
            for (ticks, _) in frame.ticks.iter_mut().zip(shown).filter(|(_, shown)| !shown) {
                for (_, label) in ticks.major.iter_mut() {
                    label.clear();
                }
            }
            frame.has_x_label = shown[0] && !(has_a_band_below && self.labels_x_once());
            if frame.has_x_label {
                self.x_label(canvas, &frame, panel);
            }

            axes::draw(canvas, &frame, panel, self.figure.is_like_the_screen);
            let start = canvas.drawing.items.len();
            let mut drawn = Vec::new();
            frame.labels_from = layers::draw(canvas, &frame, (self.figure, panel), &inside, &mut drawn);
            frame.layers = drawn;
            frame.content = start..canvas.drawing.items.len();
            panel.mass.iter().for_each(|mass| hung_mass::draw(canvas, &frame, mass, panel.zoomed_out));
            frame.beside = frame.content.end..canvas.drawing.items.len();
            let bar = panel.colour_bar.as_ref().filter(|_| column + 1 == self.per_band);
            frame.colour_bar = bar.map(|bar| colour_bar::draw(canvas, bar, frame.rect));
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
            span.min[0] -= self.frame_left(frame.id.column) - self.frame_left(0);
        }
        let at = [span.centre()[0], span.max[1] + TICK_DEPTH * self.em];
        canvas.block(&font.fit_lines(&panel.x.label, span.width(), 1), at, Anchor::Middle, Ink::Text);
    }
}
