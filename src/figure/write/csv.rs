//! A figure's own numbers as CSV: every point shown of every series, and the outlines of regions.

use std::borrow::Cow;

use super::failed;
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::layer::{Dots, Layer, Listing, Series};
use crate::figure::metrics::clean;
use crate::figure::model::Figure;
use crate::figure::points::Point;

/// Without it at its start, Excel reads a CSV file in the system's old encoding.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(PartialEq)]
struct Data<'a> {
    name: String,
    /// The labels of its axes.
    quantities: [&'a str; 2],
    points: Cow<'a, [Point]>,
}

fn data(figure: &Figure) -> Vec<Data<'_>> {
    let mut all: Vec<Data<'_>> = Vec::new();
    for (id, panel) in figure.panels() {
        let heading = figure.columns[id.column].heading.as_ref().map_or("", |heading| &heading.name);
        for layer in &panel.layers {
            let (names, points) = match layer {
                Layer::Series(Series { listing: Listing::Sample(_), .. }) => continue,
                Layer::Series(series) => ([series.label.as_str(), &series.tag], Cow::Borrowed(series.shown_points())),
                Layer::Region(region) if region.outline.is_some() => {
                    let closed = region.rings.iter().map(|ring| ring.iter().chain(ring.first()).copied().collect());
                    ([&region.label, ""], Cow::Owned(closed.collect::<Vec<Vec<Point>>>().join(&[f64::NAN; 2])))
                }
                _ => continue,
            };
            let mut parts = vec![heading, names[0], names[1]];
            parts.retain(|part| !part.is_empty());
            // The curve of one run among several starts with the name of its lane.
            parts.dedup_by(|later, earlier| {
                let repeats =
                    later.strip_prefix(*earlier).is_some_and(|rest| rest.is_empty() || rest.starts_with(", "));
                *earlier = if repeats { later } else { earlier };
                repeats
            });
            let name = if parts.is_empty() { (all.len() + 1).to_string() } else { parts.join(": ") };
            let quantities = [&*panel.x.label, &panel.y.label];
            let own_steps = match layer {
                Layer::Series(Series { dots: Dots::At(own), points: all, .. }) if own.len() < all.len() => {
                    let kept = |(place, &[x, y]): (usize, &Point)| {
                        [x, if own.binary_search(&place).is_ok() { y } else { f64::NAN }]
                    };
                    let points = points.iter().enumerate().map(kept).collect();
                    Some(Data { name: tr!(own_steps_of_curve, curve = name), quantities, points })
                }
                _ => None,
            };
            all.extend([Data { name, quantities, points }].into_iter().chain(own_steps));
        }
    }
    all
}

/// A spreadsheet would run a cell that starts like a formula.
pub(crate) fn text_cell(text: &str) -> String {
    let text = crate::figure::without_math(&clean(text));
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

fn number_cell(value: Option<f64>) -> String {
    value.filter(|value| value.is_finite()).map(number::exact).unwrap_or_default()
}

pub(crate) fn csv_table(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    std::iter::once(header).chain(rows).try_for_each(|row| writer.write_record(row)).map_err(failed)?;
    writer.into_inner().map_err(failed)
}

/// A row for each point: `series,x_quantity,y_quantity,x,y`. Empty numbers mark a gap.
pub(crate) fn long_csv(figure: &Figure) -> Result<Vec<u8>> {
    let all = data(figure);
    let rows = all.iter().flat_map(|data| {
        let names = [&data.name, data.quantities[0], data.quantities[1]].map(text_cell);
        data.points.iter().map(move |point| [&names[..], &point.map(|value| number_cell(Some(value)))].concat())
    });
    csv_table(["series", "x_quantity", "y_quantity", "x", "y"].map(String::from).into(), rows)
}

/// A column for each series, after a column of x values unless the last such column serves.
pub(crate) fn wide_csv(figure: &Figure) -> Result<Vec<u8>> {
    let all = data(figure);
    let mut columns: Vec<(&Data<'_>, usize)> = Vec::new();
    for data in &all {
        let serves = |(other, _): &(&Data<'_>, usize)| {
            other.quantities[0] == data.quantities[0]
                && other.points.len() >= data.points.len()
                && other.points.iter().zip(data.points.iter()).all(|(a, b)| a[0] == b[0])
        };
        if !columns.iter().rfind(|(_, axis)| *axis == 0).is_some_and(serves) {
            columns.push((data, 0));
        }
        columns.push((data, 1));
    }
    let one_x = columns.iter().filter(|(_, axis)| *axis == 0).count() == 1;
    let name = |&(data, axis): &(&Data<'_>, usize)| {
        let quantity = Some(data.quantities[axis]).filter(|label| !label.is_empty()).unwrap_or(["x", "y"][axis]);
        text_cell(&if axis == 0 && one_x { quantity.to_owned() } else { format!("{}: {quantity}", data.name) })
    };
    let length = all.iter().map(|data| data.points.len()).max().unwrap_or(0);
    let row = |index: usize| {
        columns.iter().map(|(data, axis)| number_cell(data.points.get(index).map(|point| point[*axis]))).collect()
    };
    csv_table(columns.iter().map(name).collect(), (0..length).map(row))
}
