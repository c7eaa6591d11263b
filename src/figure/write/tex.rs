//! A pgfplots picture as a person would write it, so that its labels and legend can be edited.

mod marks;

use super::sketch::{Axes, SMALL_PRINT, Sketch, small_print};
use super::tex_text::with_formulas;
use super::{Short, put};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::axis::{Mapping, Scale};
use crate::figure::drawing::{Drawing, Item};
use crate::figure::layout::{BORDER, GRID};
use crate::figure::math::STAND_INS;
use crate::figure::metrics::Font;
use crate::figure::model::{Figure, LegendPlace};
use crate::figure::style::Sheet;

pub(super) const FIRST_LINE: &str = "% A figure from springlab.";
/// Each is written only where the picture uses the command that it is named by.
const DEFINITIONS: [(&str, &str); 4] = [
    (
        r"\nextgroupplot",
        r"% In place of \usepgfplotslibrary{groupplots}, which may not stand inside a figure.
\ifdefined\nextgroupplot\else\makeatletter\input{tikzlibrarycalc.code.tex}\input{tikzlibrarypgfplots.groupplots.code.tex}\fi",
    ),
    (
        r"\springlabunicode",
        r"% Chinese and other scripts need XeLaTeX or LuaLaTeX and \usepackage{ctex}. Plain pdfLaTeX prints them as [?].
\def\springlabunicode#1{\ifnum0\ifdefined\Uchar1\fi\ifdefined\CJKfamily1\fi>0 #1\else
  [?]\PackageWarning{springlab}{This text needs XeLaTeX or LuaLaTeX and ctex}\fi}%",
    ),
    (
        r"\springlablatin",
        r"% Under pdfLaTeX, some letters and quotation marks exist only in the font encoding T1.
\def\springlablatin#1{{\ifdefined\Uchar\else\fontencoding{T1}\selectfont\fi#1}}%",
    ),
    (r"\springlabup", r"\def\springlabup#1{\scalebox{1}[#1]{$\triangle$}}%"),
];

/// What pdfTeX's default memory holds, in points of a plain path. A plotted point or a mark takes more.
const CAPACITY: usize = 60_000;
/// TeX's lengths end at 16,384 pt, and pgfplots adds a few of them together.
const LONGEST_SIDE: f64 = 6000.0;

/// The lines of [`DEFINITIONS`] that `body` needs.
pub(crate) fn definitions(body: &str) -> String {
    let needed = DEFINITIONS.iter().filter(|(command, _)| body.contains(command));
    needed.flat_map(|(_, definition)| [definition, "\n"]).collect()
}

pub(super) fn document(figure: &Figure, sheet: &Sheet) -> Result<String> {
    let drawing = sheet.lay_out(figure).with_strips_inside();
    let weight = |item: &Item| match item {
        Item::Lines { paths, series: Some(_), .. } => paths.iter().map(|path| (path.len() + 1) * 5 / 2).sum(),
        Item::Lines { paths, .. } | Item::Area { rings: paths, .. } => paths.iter().map(|path| path.len() + 2).sum(),
        Item::Markers { centres, .. } => 6 * centres.len(),
        Item::Mesh(quads) => 6 * quads.len(),
        Item::Text(_) => 10,
    };
    let unit = sheet.points_per_unit();
    if drawing.items.iter().map(weight).sum::<usize>() > CAPACITY || sheet.size.iter().any(|l| l * unit > LONGEST_SIDE)
    {
        return Err(Error::input(tr!(this_figure_is_too_large)).with_help(tr!(export_it_as_pdf)));
    }
    let sketch = &Sketch::new(figure, &drawing, &sheet.style);
    let mut writer = Writer { figure, drawing: &drawing, sheet, sketch, colours: Vec::new(), out: String::new() };
    writer.picture();

    let mut text = format!("{FIRST_LINE} It needs \\usepackage{{pgfplots}}; then \\input this file.\n\\begingroup\n");
    text += &definitions(&writer.out);
    for (command, stand_in) in STAND_INS.iter().filter(|(command, _)| writer.out.contains(&format!("{command}{{"))) {
        put!(&mut text, "\\providecommand{{{command}}}{{{stand_in}}}%\n");
    }
    for (index, [red, green, blue]) in writer.colours.iter().enumerate() {
        put!(&mut text, "\\definecolor{{colour{}}}{{HTML}}{{{red:02X}{green:02X}{blue:02X}}}%\n", index + 1);
    }
    Ok(format!("{text}{}\\endgroup\n", writer.out))
}

/// Whether pgfplots, with its few digits and no symmetric logarithm, can take the values as they are.
fn is_direct(mapping: &Mapping) -> bool {
    let [min, max] = mapping.range;
    let size = mapping.range[0].abs().max(mapping.range[1].abs());
    match mapping.scale {
        Scale::Linear => max - min > 0.01 * size && (1e-30..1e30).contains(&size),
        Scale::Log => max > 2.0 * min && min > 1e-100 && max < 1e100,
        Scale::SymLog(_) => false,
    }
}

/// The axis's coordinate at a place on the page: its value, or else how far along the axis it is.
fn coordinate(mapping: &Mapping, page: f64) -> String {
    let fraction = (page - mapping.ends[0]) / (mapping.ends[1] - mapping.ends[0]);
    let value = if is_direct(mapping) { mapping.value(page) } else { fraction };
    let size = if is_direct(mapping) { mapping.range[1] - mapping.range[0] } else { 1.0 };
    let round_off = value.abs() < 1e-9 * size && mapping.scale != Scale::Log;
    if page.is_nan() { "nan".to_owned() } else { number::ascii(if round_off { 0.0 } else { value }, 6) }
}

struct Writer<'a> {
    figure: &'a Figure,
    drawing: &'a Drawing,
    sheet: &'a Sheet,
    sketch: &'a Sketch<'a>,
    colours: Vec<[u8; 3]>,
    out: String,
}

impl Writer<'_> {
    fn length(&self, length: f64) -> String {
        format!("{}bp", Short(length * self.sheet.points_per_unit()))
    }

    /// The nearest size that Computer Modern comes in, in the document's font.
    fn font(&self, size: f64) -> String {
        const SIZES: [f64; 12] = [5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 10.95, 12.0, 14.4, 17.28, 20.74, 24.88];
        let points = size * self.sheet.points_per_unit();
        let nearest = SIZES.into_iter().min_by(|a, b| (a - points).abs().total_cmp(&(b - points).abs()));
        let size = nearest.filter(|_| points < 28.0).unwrap_or(points);
        format!(r"\fontsize{{{}}}{{{}}}\selectfont", Short(size), Short((1.2 * size).round()))
    }

    fn picture(&mut self) {
        let theme = self.sheet.style.theme;
        let [border, grid] = [BORDER, GRID].map(|shade| self.colour(theme.tint(shade)));
        let [labels, small] = [self.sketch.em, 0.9 * self.sketch.em].map(|size| self.font(size));
        let tick = self.length(0.25 * self.sketch.em);
        put!(
            &mut self.out,
            "\\begin{{tikzpicture}}[font={labels}]
\\pgfplotsset{{compat=1.9, every axis/.append style={{
  scale only axis, scaled ticks=false, unbounded coords=jump, clip mode=individual, line join=round,
  grid=major, grid style={{{grid}}}, axis line style={{{border}}},
  tick align=outside, tick pos=left, major tick length={tick}, tick style={{{border}}},
  tick label style={{font={small}, inner sep=2pt, /pgf/number format/.cd, fixed, precision=6, 1000 sep={{}}}},
  label style={{inner sep=2pt}}, legend cell align=left, legend image post style={{mark indices={{}}}}}}}}\n"
        );
        let all: Vec<&Axes> = self.sketch.all().collect();
        if let [only] = all[..] {
            self.out.push_str("\\begin{axis}[\n");
            self.axes(only, true, vec!["name=plot".to_owned()]);
            self.out.push_str("\\end{axis}\n");
            self.foot(only, "plot");
        } else if !all.is_empty() {
            self.group();
        }
        let width = self.length(0.97 * self.sheet.size[0]);
        let words = [
            (&self.figure.title, "above", "north", format!(r"{}\bfseries\boldmath", self.font(1.15 * self.sketch.em))),
            (&self.figure.caption, "below", "south", self.font(0.85 * self.sketch.em)),
        ];
        for (text, side, anchor, font) in words.into_iter().filter(|(text, ..)| !text.is_empty()) {
            let text = with_formulas(text);
            put!(
                &mut self.out,
                "\\node[{side}, inner xsep=0pt, text width={width}, align=flush center, font={font}]\n  at (current bounding box.{anchor}) {{{text}}};\n"
            );
        }
        self.out.push_str("\\end{tikzpicture}%\n");
    }

    fn group(&mut self) {
        let cells = &self.sketch.cells;
        let rect = |row: usize, place: usize| Some(cells.get(row)?.get(place)?.as_ref()?.frame.rect);
        // The room before each column and above each row.
        let gaps = [
            (1..cells[0].len())
                .filter_map(|place| Some(rect(0, place)?.min[0] - rect(0, place - 1)?.max[0]))
                .collect::<Vec<f64>>(),
            (1..cells.len() - usize::from(self.sketch.has_one_aside))
                .filter_map(|row| Some(rect(row, 0)?.min[1] - rect(row - 1, 0)?.max[1]))
                .collect(),
        ];
        let least = gaps.each_ref().map(|gaps| gaps.iter().copied().reduce(f64::min).unwrap_or(0.0));
        let [across, down] = least.map(|gap| self.length(gap));
        let size = format!("{} by {}", cells[0].len(), cells.len());
        put!(
            &mut self.out,
            "\\begin{{groupplot}}[group style={{group name=plots, group size={size}, horizontal sep={across}, vertical sep={down}}}]\n"
        );
        let placed = || {
            cells
                .iter()
                .enumerate()
                .flat_map(|(row, cells)| cells.iter().enumerate().map(move |(place, axes)| (row, place, axes)))
        };
        // Later plots are drawn over a legend, so one that stands inside them goes with the last.
        let is_inside = self.drawing.legend_box.is_some_and(|(.., side)| side.corner().is_some());
        let holder = if is_inside { self.sketch.all().last() } else { self.sketch.all().next() };
        for (row, place, axes) in placed() {
            let is_apart = (self.sketch.has_one_aside || self.sketch.has_one_under_all) && row + 1 == cells.len();
            let Some(axes) = axes else {
                self.out.push_str(if is_apart { "" } else { "\\nextgroupplot[group/empty plot]\n" });
                continue;
            };
            // A plot of the first row is placed beside the one before, and any other under the one above.
            let (key, axis, index, sign) = if row == 0 { ("xshift", 0, place, 1.0) } else { ("yshift", 1, row, -1.0) };
            let extra = index.checked_sub(1).and_then(|index| gaps[axis].get(index)).map(|gap| gap - least[axis]);
            let shift = extra.filter(|extra| *extra > 0.01).map(|extra| format!("{key}={}", self.length(sign * extra)));
            let beside = rect(0, 0).filter(|_| is_apart).map(|first| {
                let [x, y] = [axes.frame.rect.min[0] - first.max[0], first.min[1] - axes.frame.rect.min[1]]
                    .map(|gap| self.length(gap));
                format!("at={{($(plots c1r1.north east)+({x},{y})$)}}, anchor=north west")
            });
            self.out.push_str("\n\\nextgroupplot[\n");
            self.axes(
                axes,
                holder.is_some_and(|holder| std::ptr::eq(holder, axes)),
                shift.into_iter().chain(beside).collect(),
            );
        }
        self.out.push_str("\\end{groupplot}\n");
        for (row, place, axes) in placed() {
            axes.iter().for_each(|axes| self.foot(axes, &format!("plots c{}r{}", place + 1, row + 1)));
        }
    }

    /// The options and the contents of one pair of axes.
    fn axes(&mut self, axes: &Axes, has_the_legend: bool, mut options: Vec<String>) {
        let rect = axes.frame.rect;
        let [width, height] = [rect.width(), rect.height()].map(|length| self.length(length));
        options.push(format!("width={width}, height={height}"));
        if let Some((name, colour, details)) = &axes.title {
            let mut lines = small_print(details, axes.frame, self.sketch.em);
            // Empty lines keep the names of the lanes level.
            lines.resize(self.sketch.heading_lines, String::new());
            let small = self.font(SMALL_PRINT * self.sketch.em);
            // An option may not hold `\par`. LaTeX's `\endgraf` is the same command under another name.
            let lines: String = lines
                .iter()
                .map(|line| format!("\\endgraf{{{small}\\strut {}\\endgraf}}", with_formulas(line)))
                .collect();
            let colour = self.colour(*colour);
            options.push(format!(
                "title={{\\textcolor{{{colour}}}{{\\textbf{{\\boldmath\\strut {}}}}}{lines}}}",
                with_formulas(name)
            ));
            // Computer Modern is wider than the type that the lines were measured in.
            let width = self.length(rect.width() + 1.5 * self.sketch.em);
            options.push(format!("title style={{text width={width}, align=flush center, inner sep=0pt, yshift=-2pt}}"));
        }
        for index in 0..2 {
            options.extend(self.axis(axes, index));
        }
        options.extend(self.colour_bar(axes));
        if has_the_legend {
            options.extend(self.legend_style(axes));
        }
        put!(&mut self.out, "  {}]\n", options.join(",\n  "));
        let mut has_a_plot = false;
        for mark in &axes.marks {
            has_a_plot |= self.mark(mark, axes.frame, has_the_legend);
        }
        if !has_a_plot {
            let middle = self.points(&[rect.centre()], axes.frame, "", "");
            put!(
                &mut self.out,
                "\\addplot[draw=none, forget plot] coordinates {{{middle}}}; % An empty axis would ignore its ranges.\n"
            );
        }
        if has_the_legend {
            let elsewhere = self.sketch.all().filter(|other| !std::ptr::eq(*other, axes)).flat_map(|axes| &axes.marks);
            elsewhere.for_each(|mark| self.legend_image(mark));
        }
    }

    /// The options of the x axis or the y axis.
    fn axis(&self, axes: &Axes, index: usize) -> Vec<String> {
        let (name, mapping, axis) = [("x", axes.frame.x, &axes.panel.x), ("y", axes.frame.y, &axes.panel.y)][index];
        let (ticks, (label, is_numbered)) = (&axes.frame.ticks[index].major, axes.labels[index]);
        let mut options = Vec::new();
        if !label.is_empty() {
            options.push(format!("{name}label={{{}}}", with_formulas(label)));
            let room = [axes.frame.rect.width(), axes.frame.rect.height() + 0.5 * self.sketch.em][index];
            if Font::regular(self.sketch.em).width(label) > room {
                options.push(format!("{name}label style={{text width={}, align=flush center}}", self.length(room)));
            }
        }
        let [min, max] = mapping.ends.map(|end| coordinate(&mapping, end));
        let mut range = format!("{name}min={min}, {name}max={max}");
        if !is_direct(&mapping) {
            let [low, high] = mapping.range.map(number::exact);
            let scale = if let Scale::SymLog(_) = mapping.scale { ", on a symmetric log scale" } else { "" };
            range = format!("% {name} is the fraction of the way from {low} to {high}{scale}.\n  {range}");
        } else if mapping.scale == Scale::Log {
            put!(&mut range, ", {name}mode=log");
        }
        if axis.reversed {
            put!(&mut range, ", {name} dir=reverse");
        }
        let places: Vec<String> = ticks.iter().map(|(value, _)| coordinate(&mapping, mapping.page(*value))).collect();
        options.push(format!(
            "{range}, {name}tick={}",
            if places.is_empty() { "\\empty".to_owned() } else { format!("{{{}}}", places.join(",")) }
        ));
        // pgfplots can write plain numbers and powers of ten by itself.
        let is_usual = |(value, text): &(f64, String)| match mapping.scale {
            Scale::Log => text.starts_with("10") && !text.is_ascii(),
            _ => text.replace('−', "-").parse() == Ok(*value),
        };
        // A label at the right edge would run into the next lane's first, so it ends at its tick.
        let edge = axes.frame.rect.max[0];
        let has_a_neighbour = index == 0 && self.drawing.panels.iter().any(|other| other.rect.min[0] > edge);
        let overhangs = |(value, text): &(f64, String)| {
            let end = mapping.page(*value) + Font::regular(0.9 * self.sketch.em).width(text) / 2.0;
            has_a_neighbour && end > edge + 0.3 * self.sketch.em
        };
        let label = |tick: &(f64, String)| match overhangs(tick) {
            true => format!("{{\\llap{{{}}}}},", with_formulas(&tick.1)),
            false => format!("{{{}}},", with_formulas(&tick.1)),
        };
        if !is_numbered && !places.is_empty() {
            options.push(format!("{name}ticklabels={{}}, {name}tick style={{draw=none}}"));
        } else if !(places.is_empty()
            || is_direct(&mapping) && ticks.iter().all(|tick| is_usual(tick) && !overhangs(tick)))
        {
            // The last comma keeps the braces round a lone label.
            options.push(format!("{name}ticklabels={{{}}}", ticks.iter().map(label).collect::<String>()));
        }
        options
    }

    fn colour_bar(&self, axes: &Axes) -> Option<String> {
        let (bar, rect) = axes.panel.colour_bar.as_ref().zip(axes.frame.colour_bar)?;
        let colours = bar.inks.iter().map(|ink| self.sheet.style.theme.colour(*ink).rgb);
        let colours: String = colours.map(|[red, green, blue]| format!(" rgb255=({red},{green},{blue})")).collect();
        let places = bar.ticks.each_ref().map(|(value, _)| number::ascii(*value, 6));
        let texts = bar.ticks.each_ref().map(|(_, text)| format!("{{{}}}", with_formulas(text)));
        let [width, height, gap] =
            [rect.width(), rect.height(), rect.min[0] - axes.frame.rect.max[0]].map(|length| self.length(length));
        Some(format!(
            "colormap={{springlab}}{{{}}},
  point meta min={}, point meta max={}, colorbar, colorbar shift/.style={{xshift={gap}}},
  colorbar style={{at={{(parent axis.east)}}, anchor=west, width={width}, height={height}, grid=none, ytick pos=right,
    ytick={{{}}}, yticklabels={{{}}}, ylabel={{{}}}}}",
            colours.trim_start(),
            places[0],
            places[4],
            places.join(","),
            texts.join(","),
            with_formulas(&bar.label)
        ))
    }

    /// Places the legend where the layout has it, measured from the plot that holds it.
    fn legend_style(&self, holder: &Axes) -> Option<String> {
        let (place, columns, side) = self.drawing.legend_box?;
        let rect = holder.frame.rect;
        let lowest = self.drawing.panels.iter().map(|frame| frame.rect.max[1]).fold(0.0, f64::max);
        let (at, anchor) = match (side, side.corner()) {
            (_, Some([is_right, is_low])) => (
                [if is_right { place.max[0] } else { place.min[0] }, if is_low { place.max[1] } else { place.min[1] }],
                format!("{} {}", if is_low { "south" } else { "north" }, if is_right { "east" } else { "west" }),
            ),
            (LegendPlace::Left, _) => ([place.max[0], place.centre()[1]], "east".to_owned()),
            (LegendPlace::Right, _) => ([place.min[0], place.centre()[1]], "west".to_owned()),
            (LegendPlace::Bottom, _) => ([self.sheet.size[0] / 2.0, place.min[1]], "north".to_owned()),
            // A key that the layout tucks in beside the lowest label goes above, since each plot has its own label here.
            _ => {
                let foot = if place.min[1] > lowest { 0.0 } else { place.max[1] };
                // A lane's heading may have more lines here than in the layout. Its name and the gap take two.
                let heading =
                    holder.title.as_ref().map_or(0.0, |_| (2 + self.sketch.heading_lines) as f64 * self.sketch.em);
                ([self.sheet.size[0] / 2.0, foot.min(rect.min[1] - heading)], "south".to_owned())
            }
        };
        let [x, y] = [(at[0] - rect.min[0]) / rect.width(), (rect.max[1] - at[1]) / rect.height()].map(Short);
        let card = if self.figure.legend.corner().is_some() {
            "draw=black!25"
        } else if side.corner().is_some() {
            "draw=none"
        } else {
            "draw=none, fill=none"
        };
        let gap = "/tikz/every even column/.append style={column sep=6pt}";
        Some(format!(
            "legend columns={columns},\n  legend style={{at={{({x},{y})}}, anchor={anchor}, {card}, font={},\n    {gap}}}",
            self.font(0.9 * self.sketch.em)
        ))
    }

    fn foot(&mut self, axes: &Axes, name: &str) {
        if !axes.foot.is_empty() {
            let lines: Vec<String> = axes.foot.iter().map(|line| with_formulas(line)).collect();
            let (width, font) = (self.length(axes.frame.rect.width()), self.font(SMALL_PRINT * self.sketch.em));
            put!(&mut self.out, "\\node[below, inner xsep=0pt, text width={width}, align=flush center, font={font}]\n");
            put!(&mut self.out, "  at ({name}.south |- {name}.outer south) {{{}}};\n", lines.join("\\par "));
        }
    }
}
