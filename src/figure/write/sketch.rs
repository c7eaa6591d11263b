//! A figure as a person would describe it to a plotting package: a grid of axes with labels, curves and notes.
//!
//! The ranges, the thinned curves and their looks come from the layout. Points are still on the page.

use crate::figure::drawing::{Anchor, Drawing, Frame, Item, LegendEntry, Stroke, Text};
use crate::figure::ink::{Colour, Ink, Palette};
use crate::figure::layer::Layer;
use crate::figure::metrics::{Font, LEADING};
use crate::figure::model::{Figure, Panel};
use crate::figure::pattern::Marker;
use crate::figure::points::{GAP, Point};
use crate::figure::style::Style;

/// The size of a lane's description and read-out, beside the other type.
pub(super) const SMALL_PRINT: f64 = 0.8;

pub(super) struct Sketch<'a> {
    /// Row by row. The last band of lanes may leave some empty.
    pub cells: Vec<Vec<Option<Axes<'a>>>>,
    /// The last row has one plot, which stands to the right of the others.
    pub has_one_aside: bool,
    /// The last row has one plot, which runs under all the others.
    pub has_one_under_all: bool,
    /// The size of the axis labels, in page units.
    pub em: f64,
    /// The most small print that any lane has under its name.
    pub heading_lines: usize,
}

pub(super) struct Axes<'a> {
    pub frame: &'a Frame,
    pub panel: &'a Panel,
    /// The lane's name in its colour, and the small print under it.
    pub title: Option<(&'a str, Colour, Vec<String>)>,
    /// Of x and y: the label, which is empty where a neighbour has it, and whether the ticks are labelled.
    pub labels: [(&'a str, bool); 2],
    /// The lines of the lane's read-out.
    pub foot: Vec<String>,
    pub marks: Vec<Mark<'a>>,
}

pub(super) enum Mark<'a> {
    Curve(Curve<'a>),
    Area {
        rings: &'a [Vec<Point>],
        colour: Colour,
        name: Option<&'a str>,
    },
    Mesh(&'a [([Point; 4], Colour)]),
    /// `at` is the middle of its lines, at their anchor.
    Text {
        lines: Vec<&'a str>,
        at: Point,
        first: &'a Text,
    },
    Note {
        text: &'a str,
        at: Point,
        target: Point,
    },
}

pub(super) struct Curve<'a> {
    /// With a point of NaN between its pieces. With none at all, it is only a sample for the legend.
    pub points: Vec<Point>,
    pub stroke: Option<&'a Stroke>,
    pub dots: Option<Dots<'a>>,
    /// What it is a curve of. Empty for a helper line.
    pub name: &'a str,
    pub is_in_the_legend: bool,
}

pub(super) struct Dots<'a> {
    pub marker: Marker,
    pub radius: f64,
    pub fill: Colour,
    pub edge: Option<&'a Stroke>,
    /// Which points have one, unless all do.
    pub only: Option<Vec<usize>>,
}

impl<'a> Sketch<'a> {
    pub(super) fn new(figure: &'a Figure, drawing: &'a Drawing, style: &Style) -> Self {
        let em = drawing.panels.first().map_or(style.type_size, |frame| frame.tick_size / 0.9);
        let palette = Palette { theme: style.theme, chosen: figure.colours.clone() };
        let top = drawing.panels.first().map(|frame| frame.rect.min[1]);
        let across =
            drawing.panels.iter().filter(|frame| frame.id.row == 0 && Some(frame.rect.min[1]) == top).count().max(1);
        let rows = figure.rows.len();
        let axes = |row: usize, place: usize| {
            let column = row / rows * across + place;
            let frame = drawing.panels.iter().find(|frame| (frame.id.column, frame.id.row) == (column, row % rows))?;
            Axes::new(figure, drawing, frame, place == 0, &palette)
        };
        let down = if drawing.panels.is_empty() { 0 } else { figure.columns.len().div_ceil(across) * rows };
        let cells: Vec<Vec<_>> = (0..down).map(|row| (0..across).map(|place| axes(row, place)).collect()).collect();
        let count_lines = |axes: &Axes| Some(small_print(&axes.title.as_ref()?.2, axes.frame, em).len());
        let heading_lines = cells.iter().flatten().flatten().filter_map(count_lines).max().unwrap_or(0);
        let has_one_aside = matches!(&drawing.panels[..], [first, .., last] if last.id.column == 0 && last.rect.min[0] > first.rect.max[0]);
        let has_one_under_all = figure.has_a_plot_under_all();
        Self { cells, has_one_aside, has_one_under_all, em, heading_lines }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Axes<'a>> {
        self.cells.iter().flatten().flatten()
    }
}

impl<'a> Axes<'a> {
    fn new(
        figure: &'a Figure,
        drawing: &'a Drawing,
        frame: &'a Frame,
        is_first: bool,
        palette: &Palette,
    ) -> Option<Self> {
        let (panel, column) = (figure.panel(frame.id)?, figure.columns.get(frame.id.column)?);
        let is_numbered = frame.ticks.each_ref().map(|ticks| ticks.major.iter().any(|(_, label)| !label.is_empty()));
        let left = figure.columns[..frame.id.column]
            .last()
            .and_then(|left| left.panels.get(frame.id.row))
            .filter(|_| !is_first);
        let is_named = [frame.has_x_label, left.is_none_or(|left| left.y.label != panel.y.label)];
        let title = column.heading.as_ref().filter(|_| frame.id.row == 0).map(|heading| {
            let detail = if heading.detail.is_empty() { &heading.about } else { &heading.detail };
            let lines =
                column.lines.iter().map(|line| line.iter().map(|phrase| phrase.text.as_str()).collect::<String>());
            (
                heading.name.as_str(),
                palette.colour(heading.ink),
                [detail.clone()].into_iter().chain(lines).filter(|line| !line.is_empty()).collect(),
            )
        });
        let readout = column.readout.iter().filter(|_| frame.id.row + 1 == figure.rows.len());
        let foot = readout.flat_map(|readout| {
            let values = readout.values.iter().filter(|[value, _]| !value.is_empty()).map(|value| value.join(" "));
            values.chain([readout.verdict.clone(), readout.trouble.clone()])
        });
        Some(Self {
            frame,
            panel,
            title,
            labels: [(&panel.x, 0), (&panel.y, 1)]
                .map(|(axis, index)| (if is_named[index] { axis.label.as_str() } else { "" }, is_numbered[index])),
            foot: foot.filter(|line| !line.is_empty()).collect(),
            marks: marks(drawing, frame, panel, palette.colour(Ink::Background)),
        })
    }
}

/// The lines of these paragraphs in small type, as wide as the plot.
pub(super) fn small_print(paragraphs: &[String], frame: &Frame, em: f64) -> Vec<String> {
    let font = Font::regular(SMALL_PRINT * em);
    paragraphs.iter().flat_map(|text| font.fit(text, [frame.rect.width(), f64::INFINITY]).lines).collect()
}

fn marks<'a>(drawing: &'a Drawing, frame: &Frame, panel: &'a Panel, background: Colour) -> Vec<Mark<'a>> {
    let pointers = || drawing.pointers.iter().filter(|pointer| pointer.panel == frame.id);
    let sample = |entry: &'a LegendEntry| {
        let plain = entry.plain.as_ref().filter(|_| entry.panel == frame.id)?;
        let dot = |radius| Dots { marker: Marker::Circle, radius, fill: plain.stroke.colour, edge: None, only: None };
        let (stroke, dots) = (plain.has_line.then_some(&plain.stroke), plain.dots.map(dot));
        Some(Mark::Curve(Curve { points: Vec::new(), stroke, dots, name: &entry.text, is_in_the_legend: true }))
    };
    let mut marks: Vec<Mark> = drawing.legend.iter().filter_map(sample).collect();
    for index in frame.content.clone().filter(|index| !pointers().any(|pointer| pointer.items.contains(index))) {
        let (layer, items) = frame.layers.iter().find(|(_, items)| items.contains(&index)).cloned().unzip();
        let entry = drawing.legend.iter().find(|entry| (entry.panel, Some(entry.layer)) == (frame.id, layer));
        let entry = entry.filter(|entry| entry.plain.is_none());
        let is_listed = entry.is_some();
        let name = match layer.and_then(|layer| panel.layers.get(layer)) {
            _ if let Some(entry) = entry => entry.text.as_str(),
            Some(Layer::Series(series)) if series.is_a_quantity => series.tag.as_str(),
            Some(Layer::Series(series)) => series.label.as_str(),
            Some(Layer::Region(region)) => region.label.as_str(),
            _ => "",
        };
        // The first mark of a layer stands for it in the legend, unless it is a faint pass of a curve that runs away.
        let follows = items.as_ref().is_some_and(|items| items.start < index);
        match &drawing.items[index] {
            Item::Lines { paths, stroke, series } => {
                let is_a_pass = items.is_some_and(|items| {
                    drawing.items[index + 1..items.end]
                        .iter()
                        .any(|item| matches!(item, Item::Lines { series: Some(_), .. }))
                });
                let (name, is_in_the_legend) =
                    if series.is_some() { (name, is_listed && !is_a_pass) } else { ("", false) };
                marks.push(Mark::Curve(Curve {
                    points: paths.join(&GAP),
                    stroke: Some(stroke),
                    dots: None,
                    name,
                    is_in_the_legend,
                }));
            }
            Item::Markers { centres, marker, radius, fill, edge } => {
                let dots = Dots { marker: *marker, radius: *radius, fill: *fill, edge: edge.as_ref(), only: None };
                let line = marks.iter_mut().rev().take(2).find_map(|mark| match mark {
                    Mark::Curve(curve)
                        if follows && curve.name == name && curve.stroke.is_some() && curve.dots.is_none() =>
                    {
                        Some((places_on(&curve.points, centres)?, curve))
                    }
                    _ => None,
                });
                match line {
                    Some((places, curve)) => {
                        curve.dots =
                            Some(Dots { only: Some(places).filter(|places| places.len() < curve.points.len()), ..dots })
                    }
                    None => {
                        let curve = Curve {
                            points: centres.clone(),
                            stroke: None,
                            dots: Some(dots),
                            name,
                            is_in_the_legend: is_listed && !follows,
                        };
                        marks.push(Mark::Curve(curve));
                    }
                }
            }
            // What lies behind a label would no longer fit once that is edited.
            Item::Area { colour, .. } if index >= frame.labels_from && colour.rgb == background.rgb => {}
            Item::Area { rings, colour } => {
                marks.push(Mark::Area { rings, colour: *colour, name: Some(name).filter(|_| is_listed) })
            }
            Item::Mesh(quads) => marks.push(Mark::Mesh(quads)),
            Item::Text(text) => match marks.last_mut() {
                Some(Mark::Text { lines, at, first }) if continues(first, lines.len(), text) => {
                    lines.push(&text.text);
                    at[1] = first.at[1].midpoint(text.at[1]) - 0.35 * text.font.size;
                }
                _ => marks.push(Mark::Text {
                    lines: vec![&text.text],
                    at: [text.at[0], text.at[1] - 0.35 * text.font.size],
                    first: text,
                }),
            },
        }
    }
    marks.extend(pointers().filter_map(|placed| match panel.layers.get(placed.layer)? {
        Layer::Pointer(pointer) => {
            Some(Mark::Note { text: &pointer.text, at: placed.rect.centre(), target: placed.target })
        }
        _ => None,
    }));
    marks
}

/// Whether `next` is the line under the `count` lines that start with `first`.
fn continues(first: &Text, count: usize, next: &Text) -> bool {
    let drop = count as f64 * LEADING * first.font.size;
    (first.anchor, first.at[0], first.font) == (Anchor::Middle, next.at[0], next.font)
        && (first.at[1] + drop - next.at[1]).abs() < 1e-6
}

/// The place of each of `dots` among `points`, if they are all there in order.
fn places_on(points: &[Point], dots: &[Point]) -> Option<Vec<usize>> {
    let mut rest = points.iter().enumerate();
    dots.iter()
        .map(|dot| {
            rest.find(|(_, point)| (point[0] - dot[0]).abs() + (point[1] - dot[1]).abs() < 1e-6).map(|(place, _)| place)
        })
        .collect()
}
