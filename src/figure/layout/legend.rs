//! The legend.

use super::canvas::Canvas;
use super::series;
use crate::figure::drawing::{Anchor, Rect};
use crate::figure::ink::Ink;
use crate::figure::layer::{Layer, Role, Series};
use crate::figure::metrics::{Block, Font};
use crate::figure::model::{Figure, LegendPlace, PanelId};
use crate::figure::points::Point;

/// The length of a short sample of a line, in type sizes.
pub(super) const SWATCH: f64 = 1.9;
/// Long enough to show a dash pattern on both sides of the marker.
const LONG_SWATCH: f64 = 2.7;
const ROW: f64 = 1.35;

/// A sample of a series, starting at `at`. A curve that is alone in its plot has no dashes.
pub(super) fn swatch(canvas: &mut Canvas, series: &Series, [x, y]: Point, length: f64, is_alone: bool) {
    if series.line {
        let mut stroke = series::stroke(canvas, series);
        stroke.dash.retain(|_| !(is_alone && series.role == Role::Measured));
        // Drawn outwards from the marker's edge, so that both halves show the same dashes.
        let inner = if stroke.dash.is_empty() || series.role != Role::Measured { 0.0 } else { 0.2 * canvas.em };
        let half = |sign: f64| [inner, length / 2.0].map(|off| [x + length / 2.0 + sign * off, y]).to_vec();
        let paths = if inner > 0.0 { vec![half(-1.0), half(1.0)] } else { vec![vec![[x, y], [x + length, y]]] };
        canvas.lines(paths, stroke);
    }
    if series.dots || series.role == Role::Measured && series.paint.ink.has_a_marker() {
        canvas.markers(vec![[x + length / 2.0, y]], series.paint, 0.25 * canvas.em, false);
    }
}

/// Each entry with its offset from the legend's top left corner.
pub(super) struct Legend<'a> {
    entries: Vec<(&'a Layer, Block, Point)>,
    /// Each entry's panel, and its place among the layers there.
    homes: Vec<(PanelId, usize)>,
    size: [f64; 2],
    columns: usize,
}

impl<'a> Legend<'a> {
    /// One row if that fits in `width`; otherwise aligned columns. Beside the plots or inside them it is one column.
    pub(super) fn new(figure: &'a Figure, canvas: &Canvas, width: f64) -> Self {
        let em = canvas.em;
        let headings = figure.columns.iter().filter_map(|column| column.heading.as_ref());
        let mut named: Vec<&str> = headings.map(|heading| heading.name.as_str()).chain([""]).collect();
        let mut entries = Vec::new();
        let mut homes = Vec::new();
        let layers = figure
            .panels()
            .flat_map(|(id, panel)| panel.layers.iter().enumerate().map(move |(index, layer)| ((id, index), layer)));
        for (home, layer) in layers.filter(|_| figure.legend != LegendPlace::None) {
            let label = match layer {
                Layer::Series(series) => series.label.as_str(),
                Layer::Region(region) => region.label.as_str(),
                _ => continue,
            };
            if !named.contains(&label) {
                named.push(label);
                homes.push(home);
                let block = Font::regular(0.92 * em).fit_lines(label, width - (LONG_SWATCH + 0.5) * em, 1);
                entries.push((layer, block, [0.0; 2]));
            }
        }

        let count = entries.len();
        let gap = 1.1 * em;
        let widths: Vec<f64> = entries.iter().map(|entry| entry.1.width() + (LONG_SWATCH + 0.35) * em + gap).collect();
        let columns = |across: usize| -> Vec<f64> {
            (0..across).map(|first| widths.iter().skip(first).step_by(across).copied().fold(0.0, f64::max)).collect()
        };
        let is_stacked =
            matches!(figure.legend, LegendPlace::Left | LegendPlace::Right) || figure.legend.corner().is_some();
        let mut choices =
            (1..=count).filter(|&rows| rows == count || !is_stacked).map(|rows| columns(count.div_ceil(rows)));
        let Some(columns) = choices.find(|columns| columns.len() == 1 || columns.iter().sum::<f64>() - gap <= width)
        else {
            return Self { entries, homes, size: [0.0; 2], columns: 0 };
        };
        for (index, entry) in entries.iter_mut().enumerate() {
            entry.2 = [columns[..index % columns.len()].iter().sum(), (index / columns.len()) as f64 * ROW * em];
        }
        Self {
            entries,
            homes,
            size: [columns.iter().sum::<f64>() - gap, count.div_ceil(columns.len()) as f64 * ROW * em],
            columns: columns.len(),
        }
    }

    pub(super) fn width(&self) -> f64 {
        self.size[0]
    }

    pub(super) fn height(&self) -> f64 {
        self.size[1]
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, corner: Point) {
        let em = canvas.em;
        canvas.drawing.legend_box = (self.columns > 0).then(|| (Rect::new(corner, self.size), self.columns));
        for ((layer, block, offset), &(panel, index)) in self.entries.iter().zip(&self.homes) {
            let is_hidden = matches!(layer, Layer::Series(series) if series.hidden);
            let [x, y] = [corner[0] + offset[0], corner[1] + offset[1] + ROW * em / 2.0];
            let size = [(LONG_SWATCH + 0.35) * em + block.width(), ROW * em];
            canvas.drawing.legend.push((Rect::new([x, y - size[1] / 2.0], size), panel, index));
            match layer {
                Layer::Series(series) => {
                    let is_alone = self.entries.iter().filter(|entry| matches!(entry.0, Layer::Series(other) if other.line && other.role == Role::Measured)).count() == 1;
                    let paint = if is_hidden { series.paint.ink.faded(0.25) } else { series.paint };
                    swatch(canvas, &Series { paint, ..series.clone() }, [x, y], LONG_SWATCH * em, is_alone);
                }
                Layer::Region(region) => {
                    let mut ring =
                        Rect::new([x + (LONG_SWATCH - 1.5) * em, y - 0.4 * em], [1.5 * em, 0.8 * em]).corners();
                    canvas.area(vec![ring.clone()], canvas.theme.colour(region.fill));
                    ring.push(ring[0]);
                    if let Some(ink) = region.outline {
                        canvas.lines(vec![ring], canvas.stroke(ink, 0.7));
                    }
                }
                _ => {}
            }
            canvas.block(block, [x + (LONG_SWATCH + 0.35) * em, y - 0.47 * block.height()], Anchor::Start, Ink::Text);
            if is_hidden {
                let left = x + (LONG_SWATCH + 0.35) * em;
                canvas.lines(vec![vec![[left, y], [left + block.width(), y]]], canvas.stroke(Ink::Text, 0.6));
            }
        }
    }
}
