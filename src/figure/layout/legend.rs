//! The legend.

use super::canvas::{Canvas, Key};
use super::{patterns, tags};
use crate::figure::drawing::{Anchor, LegendEntry, PlainSample, Rect, Stroke};
use crate::figure::ink::Ink;
use crate::figure::layer::{Layer, Listing, Role, Series};
use crate::figure::metrics::{Block, Font};
use crate::figure::model::{Figure, LegendPlace, PanelId};
use crate::figure::pattern::Pattern;
use crate::figure::points::Point;

/// The length of a sample of a line, in type sizes. It shows a dash pattern on both sides of a marker.
const SWATCH: f64 = 2.7;
const ROW: f64 = 1.35;

type Parts<'a> = Vec<(PanelId, &'a Series)>;

/// A sample of a series as it is drawn, starting at `at`.
fn swatch(canvas: &mut Canvas, key: &Key, [x, y]: Point, length: f64) {
    if key.has_line {
        // Drawn outwards from the marker's edge, so that both halves show the same dashes.
        let half = |sign: f64| [0.2 * canvas.em, length / 2.0].map(|off| [x + length / 2.0 + sign * off, y]).to_vec();
        let is_halved = key.dots.is_some() && !key.stroke.dash.is_empty();
        let paths = if is_halved { vec![half(-1.0), half(1.0)] } else { vec![vec![[x, y], [x + length, y]]] };
        canvas.lines(paths, key.stroke.clone());
    }
    if key.dots.is_some() {
        canvas.markers(vec![[x + length / 2.0, y]], key, 0.23 * canvas.em, false);
    }
}

fn hue(layer: &Layer) -> Option<usize> {
    if let Layer::Series(series) = layer { series.paint.ink.hue() } else { None }
}

/// The method of a lane whose heading gives only its setting.
fn unheaded_method<'a>(figure: &Figure, panel: PanelId, series: &'a Series) -> Option<&'a str> {
    series.label.strip_suffix(&figure.columns[panel.column].heading.as_ref()?.name)?.strip_suffix(", ")
}

/// The curves that the entry `label` of `series` has a piece of: a method's in each lane, or a lane's or a reference's
/// in each quantity's colour.
fn parts<'a>(figure: &'a Figure, home: PanelId, series: &'a Series, label: &str) -> Parts<'a> {
    let is_a_method = unheaded_method(figure, home, series).is_some();
    let has_quantities = series.tag != label && (series.is_a_quantity || matches!(series.paint.ink, Ink::Pale(_)));
    let is_a_part = |&(id, other): &(PanelId, &Series)| match is_a_method {
        true => id.row == home.row && unheaded_method(figure, id, other).is_some(),
        false => std::ptr::eq(other, series) || (has_quantities && id == home && other.label == series.label),
    };
    figure.panels().flat_map(|(id, panel)| panel.series().map(move |other| (id, other))).filter(is_a_part).collect()
}

/// Each entry with its offset from the legend's top left corner.
pub(super) struct Legend<'a> {
    entries: Vec<(&'a Layer, Block, Point)>,
    /// Each entry's panel and its place among the layers there, and the curves that it stands for.
    homes: Vec<((PanelId, usize), Parts<'a>)>,
    size: [f64; 2],
    columns: usize,
}

impl<'a> Legend<'a> {
    /// One row if that fits in `width`; otherwise aligned columns. Beside the plots or inside them it is one column.
    pub(super) fn new(figure: &'a Figure, place: LegendPlace, canvas: &Canvas, width: f64) -> Self {
        let em = canvas.em;
        let headings = figure.columns.iter().filter_map(|column| column.heading.as_ref());
        // Lanes that share a plot have dashes, which their headings do not show.
        let headings = headings.filter(|_| !figure.has_a_plot_under_all());
        let mut named: Vec<&str> = headings.map(|heading| heading.name.as_str()).chain([""]).collect();
        let mut entries: Vec<(&Layer, Block, Point)> = Vec::new();
        let mut homes = Vec::new();
        let layers = figure.panels().flat_map(|(id, panel)| {
            panel.layers.iter().enumerate().map(move |(index, layer)| ((id, index), panel, layer))
        });
        let method = figure.only_method().filter(|_| !figure.is_like_the_screen);
        let trusts_tags = figure.legend == LegendPlace::Auto && !figure.has_hints;
        for (home, panel, layer) in layers.filter(|_| figure.legend != LegendPlace::None) {
            let label = match layer {
                Layer::Series(series) if series.listing == Listing::None => continue,
                Layer::Series(series) if series.is_a_quantity && !(trusts_tags && tags::is_tagged(series, panel)) => {
                    &series.tag
                }
                Layer::Series(series) => unheaded_method(figure, home.0, series).unwrap_or(&series.label),
                Layer::Guide(guide) if guide.key.is_some() => guide.label.as_str(),
                Layer::Region(region) => region.label.as_str(),
                _ => continue,
            };
            if !named.contains(&label) {
                named.push(label);
                let has_said_it = entries.iter().any(|entry| hue(entry.0).is_some());
                let label =
                    method.filter(|_| has_said_it).and_then(|method| label.strip_prefix(method)).unwrap_or(label);
                let own =
                    if let Layer::Series(series) = layer { parts(figure, home.0, series, label) } else { Vec::new() };
                homes.push((home, own));
                let block = Font::regular(0.92 * em).fit_lines(label, width - (SWATCH + 0.5) * em, 1);
                entries.push((layer, block, [0.0; 2]));
            }
        }

        let count = entries.len();
        let gap = 1.1 * em;
        let widths: Vec<f64> = entries.iter().map(|entry| entry.1.width() + (SWATCH + 0.35) * em + gap).collect();
        let columns = |across: usize| -> Vec<f64> {
            (0..across).map(|first| widths.iter().skip(first).step_by(across).copied().fold(0.0, f64::max)).collect()
        };
        let is_stacked = matches!(place, LegendPlace::Left | LegendPlace::Right) || place.corner().is_some();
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

    /// Call once the plots are drawn.
    pub(super) fn draw(&self, canvas: &mut Canvas, figure: &Figure, place: LegendPlace, corner: Point) {
        let em = canvas.em;
        canvas.drawing.legend_box = (self.columns > 0).then(|| (Rect::new(corner, self.size), self.columns, place));
        for ((layer, block, offset), (home, parts)) in self.entries.iter().zip(&self.homes) {
            let ((panel, index), is_for_all) = (*home, parts.len() > 1);
            let is_hidden = matches!(layer, Layer::Series(series) if series.hidden);
            let [x, y] = [corner[0] + offset[0], corner[1] + offset[1] + ROW * em / 2.0];
            let size = [(SWATCH + 0.35) * em + block.width(), ROW * em];
            let is_a_sample = matches!(layer, Layer::Series(Series { listing: Listing::Sample(_), .. }));
            let plain = canvas.keys.get(&(panel, index)).filter(|_| is_for_all || is_a_sample).map(|key| {
                let ink = if parts[0].1.role == Role::Reference { Ink::Reference } else { Ink::Text };
                let colour = if is_a_sample { key.stroke.colour } else { canvas.theme.colour(ink) };
                let stroke = Stroke { colour, ..key.stroke.clone() };
                PlainSample { stroke, has_line: key.has_line, dots: key.dots }
            });
            let rect = Rect::new([x, y - size[1] / 2.0], size);
            canvas.drawing.legend.push(LegendEntry { rect, panel, layer: index, text: block.lines.concat(), plain });
            match layer {
                Layer::Series(_) => {
                    let Some(mut key) = canvas.keys.get(&(panel, index)).cloned() else { continue };
                    let length = SWATCH * em / parts.len() as f64;
                    for (place, &(panel, part)) in parts.iter().enumerate() {
                        key.stroke.colour =
                            canvas.theme.colour(if is_hidden { part.paint.ink.faded(0.25) } else { part.paint });
                        let pattern = figure
                            .panel(panel)
                            .map(|own| patterns::of(part, own, &figure.columns[panel.column], canvas.theme.theme));
                        key.marker = pattern.filter(|_| is_for_all).map_or(key.marker, Pattern::marker);
                        swatch(canvas, &key, [x + place as f64 * length, y], length);
                    }
                }
                Layer::Guide(guide) => {
                    canvas.lines(vec![vec![[x, y], [x + SWATCH * em, y]]], super::layers::guide_stroke(canvas, guide));
                }
                Layer::Region(region) => {
                    let mut ring = Rect::new([x + (SWATCH - 1.5) * em, y - 0.4 * em], [1.5 * em, 0.8 * em]).corners();
                    canvas.area(vec![ring.clone()], canvas.theme.colour(region.fill));
                    ring.push(ring[0]);
                    if let Some((ink, panel)) = region.outline.zip(figure.panel(panel)) {
                        canvas.lines(
                            vec![ring],
                            canvas.stroke(ink, 0.7).dashed(patterns::of_region(panel, index).dash()),
                        );
                    }
                }
                _ => {}
            }
            canvas.block(block, [x + (SWATCH + 0.35) * em, y - 0.47 * block.height()], Anchor::Start, Ink::Text);
            if is_hidden {
                let left = x + (SWATCH + 0.35) * em;
                canvas.lines(vec![vec![[left, y], [left + block.width(), y]]], canvas.stroke(Ink::Text, 0.6));
            }
        }
    }
}
