//! A matplotlib script that holds its data and draws the same figure.

mod marks;

use super::sketch::{Axes, SMALL_PRINT, Sketch, small_print};
use super::{Short, put};
use crate::base::text::number;
use crate::figure::axis::{Mapping, Scale};
use crate::figure::drawing::{Drawing, Frame, Rect};
use crate::figure::ink::Colour;
use crate::figure::metrics::{Font, is_chinese};
use crate::figure::model::{Figure, LegendPlace};
use crate::figure::points::Point;
use crate::figure::style::Sheet;
use crate::figure::typography::{Span, spans, with_variables};

pub(super) const FIRST_LINE: &str = "\"\"\"A figure from springlab.";

/// The imports, each after the name that calls for it.
const IMPORTS: [(&str, &str); 4] = [
    ("PolyCollection(", "from matplotlib.collections import PolyCollection"),
    ("LinearSegmentedColormap.", "from matplotlib.colors import LinearSegmentedColormap"),
    ("PathPatch(", "from matplotlib.patches import PathPatch"),
    ("PathPatch(", "from matplotlib.path import Path"),
];

/// The share of the page that the legend's own row or column starts with. The layout then makes room for what is in it.
const LEGEND_SHARE: &str = "1e-3";

/// The share of the page that a legend may take in springlab's own layout, and still fit over matplotlib's plots.
const WIDEST_LEGEND: f64 = 0.85;

/// A formula that matplotlib 3.6 can set. It has no `\text`, `\boldsymbol` or `\setminus`.
fn mathtext(tex: &str) -> String {
    let tex = tex.replace(r"\boldsymbol{", r"\mathbf{").replace(r"\setminus ", r"\backslash ");
    let mut parts = tex.split(r"\text{");
    let mut written = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (words, rest) = part.split_at(part.find('}').unwrap_or(0));
        put!(&mut written, r"\mathrm{{{}{rest}", words.replace(' ', r"\ "));
    }
    written
}

/// Lines of text as a string of Python, in which only formulas are formulas to matplotlib.
fn string<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let written = |span: Span| match span {
        Span::Words(words) => words.replace('$', r"\$"),
        Span::Formula(tex) => format!("${}$", mathtext(&tex)),
    };
    let lines: Vec<String> =
        lines.into_iter().map(|line| spans(&with_variables(line)).into_iter().map(written).collect()).collect();
    quoted(&lines.join("\n"))
}

/// A string of JSON is also one of Python.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn colour(Colour { rgb: [red, green, blue], alpha }: Colour) -> String {
    let opacity = if alpha < 255 { format!("{alpha:02x}") } else { String::new() };
    format!("\"#{red:02x}{green:02x}{blue:02x}{opacity}\"")
}

/// The value at a place on the page, with enough digits to tell the places of its axis apart.
fn value(mapping: &Mapping, page: f64) -> String {
    let [low, high] = mapping.range;
    let is_linear = mapping.scale == Scale::Linear;
    let digits =
        6 + if is_linear { (low.abs().max(high.abs()) / (high - low)).log10().clamp(0.0, 10.0) as usize } else { 0 };
    match mapping.value(page) {
        _ if page.is_nan() => "nan".to_owned(),
        value if is_linear && value.abs() < 1e-9 * (high - low) => "0".to_owned(),
        value => number::ascii(value, digits),
    }
}

fn point(frame: &Frame, [x, y]: Point) -> String {
    format!("({}, {})", value(&frame.x, x), value(&frame.y, y))
}

/// Where the legend stands. Before 3.7 matplotlib keeps no room for one outside the plots, so there it gets a cell.
#[derive(Clone, Copy)]
enum Side {
    /// Beside the plots or else over or under them, and before them or after.
    Outside { is_beside: bool, comes_first: bool },
    /// Inside the only plot with curves, which is the last, with this corner of it at this part of the plot's width and height.
    Inside { is_right: bool, is_low: bool, at: [f64; 2] },
}

impl Side {
    fn of(place: LegendPlace, card: Rect, sketch: &Sketch) -> Self {
        match (place, place.corner()) {
            (_, Some([is_right, is_low]))
                if let Some(only) =
                    sketch.all().last().filter(|_| sketch.has_one_under_all || sketch.all().count() == 1) =>
            {
                let (rect, [x, y]) = (
                    only.frame.rect,
                    [(0, is_right), (1, is_low)]
                        .map(|(axis, is_far)| if is_far { card.max[axis] } else { card.min[axis] }),
                );
                Self::Inside {
                    is_right,
                    is_low,
                    at: [(x - rect.min[0]) / rect.width(), (rect.max[1] - y) / rect.height()],
                }
            }
            (LegendPlace::Left, _) => Self::Outside { is_beside: true, comes_first: true },
            (LegendPlace::Right, _) | (_, Some(_)) => Self::Outside { is_beside: true, comes_first: false },
            _ => Self::Outside { is_beside: false, comes_first: place != LegendPlace::Bottom },
        }
    }
}

struct Writer<'a> {
    sheet: &'a Sheet,
    sketch: &'a Sketch<'a>,
    /// The body of the function that draws, and the lists of numbers that follow it.
    out: String,
    data: String,
    lists: usize,
}

pub(super) fn script(figure: &Figure, sheet: &Sheet) -> String {
    let drawing = sheet.lay_out(figure).with_strips_inside();
    let sketch = &Sketch::new(figure, &drawing, &sheet.style);
    let mut writer = Writer { sheet, sketch, out: String::new(), data: String::new(), lists: 0 };
    writer.figure(figure, &drawing);
    let Writer { out, data, .. } = writer;

    let imports: String =
        IMPORTS.iter().filter(|(name, _)| out.contains(name)).map(|(_, line)| format!("{line}\n")).collect();
    let nan = if data.contains("nan") { "from math import nan\n" } else { "" };
    let mut families = vec![if figure.typography.is_serif { "DejaVu Serif" } else { "DejaVu Sans" }];
    families.extend(
        ["Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC"].into_iter().filter(|_| out.contains(is_chinese)),
    );
    let formulas = if figure.typography.is_serif { "dejavuserif" } else { "dejavusans" };
    let size = Short(0.92 * sketch.em * sheet.points_per_unit());
    format!(
        r##"{FIRST_LINE} Run it to see the figure, or give it the name of a file to save."""

import sys
{nan}
import matplotlib.pyplot as plt
{imports}
plt.rcParams.update({{
    "font.size": {size}, "font.family": {families:?}, "mathtext.fontset": "{formulas}",
    "axes.grid": True, "grid.color": "#ededed", "axes.edgecolor": "#989a9c", "axes.axisbelow": True,
    "axes.titlesize": "medium", "axes.formatter.useoffset": False, "lines.scale_dashes": False,
    "legend.handlelength": 2.4, "legend.handletextpad": 0.5, "legend.columnspacing": 1.2,
}})


def draw() -> plt.Figure:
{out}    return fig


# The x values and the y values of each curve.
DATA: dict[str, list[list[float]]] = {{
{data}}}

if __name__ == "__main__":
    figure: plt.Figure = draw()
    if len(sys.argv) > 1:
        figure.savefig(sys.argv[1], dpi=300, bbox_inches="tight")
    else:
        plt.show()
"##
    )
}

impl Writer<'_> {
    fn length(&self, length: f64) -> Short {
        Short(length * self.sheet.points_per_unit())
    }

    fn line(&mut self, line: &str) {
        put!(&mut self.out, "    {line}\n");
    }

    /// `text` in as many lines as it needs to fit `width`.
    fn wrapped(&self, text: &str, width: f64) -> Vec<String> {
        Font::regular(self.sketch.em).fit(text, [width, f64::INFINITY]).lines
    }

    fn figure(&mut self, figure: &Figure, drawing: &Drawing) {
        let [width, height] = self.sheet.size.map(|side| self.length(side / 72.0));
        self.line(&format!("fig = plt.figure(figsize=({width}, {height}), layout=\"constrained\")"));
        let legend = drawing.legend_box.map(|(place, columns, side)| {
            // A legend that is wider than the plots would squeeze them, and matplotlib's type is wider than ours.
            let is_wide = place.width() > WIDEST_LEGEND * self.sheet.size[0];
            (Side::of(side, place, self.sketch), if is_wide { columns.div_ceil(2) } else { columns })
        });
        self.grid(legend.map(|(side, _)| side));
        for (row, cells) in self.sketch.cells.iter().enumerate() {
            for (column, axes) in cells.iter().enumerate().filter_map(|(column, axes)| Some((column, axes.as_ref()?))) {
                let cell = match row + 1 == self.sketch.cells.len() {
                    true if self.sketch.has_one_aside => ":, 1".to_owned(),
                    true if self.sketch.has_one_under_all => format!("{row}, :"),
                    _ => format!("{row}, {column}"),
                };
                put!(&mut self.out, "\n    ax = fig.add_subplot(grid[{cell}])\n");
                self.axes(axes);
            }
        }
        self.out.push('\n');
        if let Some((side, columns)) = legend {
            self.legend(side, columns);
        }
        for (call, text, style) in
            [("suptitle", &figure.title, "weight=\"bold\""), ("supxlabel", &figure.caption, "size=\"small\"")]
        {
            if !text.is_empty() {
                let lines = self.wrapped(text, 0.9 * self.sheet.size[0]);
                self.line(&format!("fig.{call}({}, {style})", string(lines.iter().map(String::as_str))));
            }
        }
    }

    /// Makes a cell for each plot, beside the cell of a legend that stands outside them.
    fn grid(&mut self, legend: Option<Side>) {
        let Some(first) = self.sketch.cells.first() else { return };
        let height =
            |row: &Vec<Option<Axes>>| row[0].as_ref().map_or(1.0, |axes| axes.frame.rect.height().round().max(1.0));
        let aside = usize::from(self.sketch.has_one_aside);
        let stacked = &self.sketch.cells[..self.sketch.cells.len() - aside];
        let heights: Vec<String> = stacked.iter().map(|row| height(row).to_string()).collect();
        let mut cells = format!("{}, {}, height_ratios=[{}]", heights.len(), first.len() + aside, heights.join(", "));
        if let Some((left, right)) = self.sketch.all().next().zip(self.sketch.all().last()).filter(|_| aside > 0) {
            put!(
                &mut cells,
                ", width_ratios=[{:.0}, {:.0}]",
                left.frame.rect.width().ceil(),
                right.frame.rect.width().ceil()
            );
        }
        let Some(Side::Outside { is_beside, comes_first }) = legend else {
            return self.line(&format!("grid = fig.add_gridspec({cells})"));
        };
        let halves = if is_beside { "1, 2, width_ratios" } else { "2, 1, height_ratios" };
        let shares = if comes_first { [LEGEND_SHARE, "1"] } else { ["1", LEGEND_SHARE] };
        self.line(&format!("page = fig.add_gridspec({halves}=[{}])", shares.join(", ")));
        self.line(&format!("grid = page[{}].subgridspec({cells})", usize::from(comes_first)));
    }

    fn legend(&mut self, side: Side, columns: usize) {
        match side {
            Side::Inside { is_right, is_low, at } => {
                let [x, y] = at.map(Short);
                let corner = [if is_low { "lower" } else { "upper" }, if is_right { "right" } else { "left" }];
                self.line(&format!(
                    "ax.legend(loc=\"{}\", bbox_to_anchor=({x}, {y}), borderaxespad=0, ncol={columns})",
                    corner.join(" ")
                ));
            }
            Side::Outside { is_beside, comes_first } => {
                let columns = if is_beside { 1 } else { columns };
                self.line("handles = [handle for ax in fig.axes for handle in ax.get_legend_handles_labels()[0]]");
                self.line(&format!("key = fig.add_subplot(page[{}])", usize::from(!comes_first)));
                self.line("key.axis(\"off\")");
                self.line(&format!("key.legend(handles=handles, loc=\"center\", ncol={columns}, frameon=False)"));
            }
        }
    }

    fn axes(&mut self, axes: &Axes) {
        let frame = axes.frame;
        axes.marks.iter().for_each(|mark| self.mark(mark, frame));
        for (index, (name, mapping, axis)) in
            [("x", frame.x, &axes.panel.x), ("y", frame.y, &axes.panel.y)].into_iter().enumerate()
        {
            match mapping.scale {
                Scale::Linear => {}
                Scale::Log => self.line(&format!("ax.set_{name}scale(\"log\")")),
                Scale::SymLog(threshold) => {
                    self.line(&format!("ax.set_{name}scale(\"symlog\", linthresh={threshold:e})"))
                }
            }
            let (label, is_numbered) = axes.labels[index];
            let ticks = &frame.ticks[index].major;
            // A strip for a mass is no part of the time.
            if axis.hidden || (is_numbered && (axis.percent || (index == 0 && frame.strip > 0.0))) {
                let places: Vec<String> = ticks.iter().map(|(value, _)| number::ascii(*value, 12)).collect();
                let texts: Vec<String> = ticks.iter().map(|(_, text)| string([text.as_str()])).collect();
                self.line(&format!("ax.set_{name}ticks([{}], [{}])", places.join(", "), texts.join(", ")));
            } else if !is_numbered {
                self.line(&format!("ax.tick_params(which=\"both\", label{}=False)", ["bottom", "left"][index]));
            }
            let mut ends = mapping.ends.map(|end| value(&mapping, end));
            if axis.reversed {
                ends.reverse();
            }
            let room = [frame.rect.width(), frame.rect.height()][index] + self.sketch.em;
            let mut lines = self.wrapped(label, room);
            // Empty lines keep room for the read-out.
            let below = if index == 0 { small_print(&axes.foot, frame, self.sketch.em).len() } else { 0 };
            lines.resize(lines.len() + (SMALL_PRINT * below as f64).ceil() as usize, String::new());
            let label = if lines.is_empty() {
                String::new()
            } else {
                format!(", {name}label={}", string(lines.iter().map(String::as_str)))
            };
            self.line(&format!("ax.set({name}lim=({}){label})", ends.join(", ")));
        }
        if axes.panel.equal_aspect {
            self.line("ax.set_aspect(\"equal\")");
        }
        self.words_of_the_lane(axes);
        self.colour_bar(axes);
    }

    fn colour_bar(&mut self, axes: &Axes) {
        let frame = axes.frame.rect;
        let Some((bar, rect)) = axes.panel.colour_bar.as_ref().zip(axes.frame.colour_bar) else { return };
        let colours: Vec<String> = bar.inks.iter().map(|ink| colour(self.sheet.style.theme.colour(*ink))).collect();
        let places = bar.ticks.each_ref().map(|(value, _)| number::ascii(*value, 6));
        let texts = bar.ticks.each_ref().map(|(_, text)| string([text.as_str()]));
        let [left, width] = [rect.min[0] - frame.min[0], rect.width()].map(|length| Short(length / frame.width()));
        let [foot, height] = [frame.max[1] - rect.max[1], rect.height()].map(|length| Short(length / frame.height()));
        self.line(&format!("colours = LinearSegmentedColormap.from_list(\"key\", [{}])", colours.join(", ")));
        self.line(&format!("scale = plt.cm.ScalarMappable(plt.Normalize({}, {}), colours)", places[0], places[4]));
        self.line(&format!(
            "bar = fig.colorbar(scale, cax=ax.inset_axes([{left}, {foot}, {width}, {height}]), label={})",
            string([bar.label.as_str()])
        ));
        self.line(&format!("bar.set_ticks([{}], labels=[{}])", places.join(", "), texts.join(", ")));
    }

    /// matplotlib would narrow a plot for any text that is wider, but for its title and its axis labels. So those two
    /// keep the room, and the small print is left out of the layout.
    fn words_of_the_lane(&mut self, axes: &Axes) {
        let line_height = 1.25 * 0.92 * self.sketch.em;
        if let Some((name, ink, details)) = &axes.title {
            let name = string(self.wrapped(name, axes.frame.rect.width() + self.sketch.em).iter().map(String::as_str));
            let pad = self.length(line_height * (0.5 + SMALL_PRINT * self.sketch.heading_lines as f64));
            self.line(&format!("ax.set_title({name}, color={}, weight=\"bold\", pad={pad})", colour(*ink)));
            let rise = line_height * (0.2 + SMALL_PRINT * self.sketch.heading_lines as f64);
            self.small_text(details, axes.frame, "\"axes fraction\"", rise);
        }
        let label_lines = self.wrapped(axes.labels[0].0, axes.frame.rect.width() + self.sketch.em).len();
        self.small_text(&axes.foot, axes.frame, "ax.xaxis.label", -line_height * label_lines as f64);
    }

    /// Writes small print whose top is `rise` above the top of what `anchor` names.
    fn small_text(&mut self, paragraphs: &[String], frame: &Frame, anchor: &str, rise: f64) {
        if !paragraphs.is_empty() {
            let text = string(small_print(paragraphs, frame, self.sketch.em).iter().map(String::as_str));
            let [rise, size] = [rise, 0.92 * SMALL_PRINT * self.sketch.em].map(|length| self.length(length));
            self.line(&format!("ax.annotate({text}, (0.5, 1), (0, {rise}), xycoords={anchor},"));
            self.line(&format!(
                "            textcoords=\"offset points\", ha=\"center\", va=\"top\", size={size}, in_layout=False)"
            ));
        }
    }
}
