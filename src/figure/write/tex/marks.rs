//! What is inside a pgfplots axis.

use super::{Writer, coordinate};
use crate::figure::drawing::{Anchor, Frame, Stroke};
use crate::figure::ink::Colour;
use crate::figure::pattern::Marker;
use crate::figure::points::Point;
use crate::figure::write::sketch::{Curve, Mark};
use crate::figure::write::tex_text::with_formulas;
use crate::figure::write::{Short, put};

impl Writer<'_> {
    pub(super) fn colour(&mut self, Colour { rgb, .. }: Colour) -> String {
        if rgb == [255; 3] {
            return "white".to_owned();
        } else if !self.colours.contains(&rgb) {
            self.colours.push(rgb);
        }
        format!("colour{}", self.colours.iter().take_while(|known| **known != rgb).count() + 1)
    }

    /// `how` is `draw`, `fill` or `text`.
    fn paint(&mut self, how: &str, colour: Colour) -> String {
        let opacity =
            (colour.alpha < 255).then(|| format!(", {how} opacity={}", Short(f64::from(colour.alpha) / 255.0)));
        format!("{how}={}{}", self.colour(colour), opacity.unwrap_or_default())
    }

    fn pen(&mut self, stroke: &Stroke) -> String {
        let mut style = format!("{}, line width={}", self.paint("draw", stroke.colour), self.length(stroke.width));
        if !stroke.dash.is_empty() {
            let dashes = ["on", "off"]
                .iter()
                .cycle()
                .zip(&stroke.dash)
                .map(|(word, length)| format!("{word} {}", self.length(*length)));
            put!(&mut style, ", dash pattern={}", dashes.collect::<Vec<String>>().join(" "));
        }
        style
    }

    /// A few to a line, since TeX's input buffer is small.
    pub(super) fn points(&self, points: &[Point], frame: &Frame, system: &str, between: &str) -> String {
        let point = |[x, y]: &Point| format!("({system}{},{})", coordinate(&frame.x, *x), coordinate(&frame.y, *y));
        let line = |points: &[Point]| points.iter().map(point).collect::<Vec<String>>().join(between);
        points.chunks(4).map(line).collect::<Vec<String>>().join(&format!("{}\n  ", between.trim_end()))
    }

    fn style(&mut self, curve: &Curve) -> String {
        let line = curve.stroke.map_or("only marks".to_owned(), |stroke| self.pen(stroke));
        let Some(dots) = &curve.dots else { return line };
        let (mark, size, turn) = match dots.marker {
            Marker::Circle => ("*", 1.0, ""),
            Marker::Square => ("square*", 0.88, ""),
            Marker::Diamond => ("diamond*", 1.35, ""),
            Marker::Pentagon => ("pentagon*", 1.15, ""),
            Marker::Cross => ("x", 1.4, ""),
            Marker::Up => ("triangle*", 1.4, ""),
            Marker::Left => ("triangle*", 1.4, ", rotate=90"),
            Marker::Down => ("triangle*", 1.4, ", rotate=180"),
            Marker::Right => ("triangle*", 1.4, ", rotate=270"),
        };
        let edge = self.pen(dots.edge.unwrap_or(&Stroke::solid(dots.fill, 0.0)));
        let (size, fill) = (self.length(size * dots.radius), self.paint("fill", dots.fill));
        format!("{line},\n  mark={mark}, mark size={size}, mark options={{solid, {fill}, {edge}{turn}}}")
    }

    /// The entry of a mark that is no plot of the axis with the legend.
    pub(super) fn legend_image(&mut self, mark: &Mark) {
        let (style, name) = match mark {
            Mark::Curve(curve) if curve.is_in_the_legend => (self.style(curve), curve.name),
            Mark::Area { colour, name: Some(name), .. } => {
                (format!("area legend, draw={}, {}", self.colour(*colour), self.paint("fill", *colour)), *name)
            }
            _ => return,
        };
        put!(&mut self.out, "\\addlegendimage{{{style}}}\n\\addlegendentry{{{}}}\n", with_formulas(name));
    }

    /// True if it is written as a plot.
    pub(super) fn mark(&mut self, mark: &Mark, frame: &Frame, has_the_legend: bool) -> bool {
        let path = |writer: &Self, points: &[Point]| writer.points(points, frame, "axis cs:", " -- ");
        let text = match mark {
            Mark::Curve(Curve { points, stroke: Some(stroke), dots: None, name: "", .. }) => {
                let pieces: Vec<String> =
                    points.split(|point| point[0].is_nan()).map(|piece| path(self, piece)).collect();
                format!("\\path[{}] {};", self.pen(stroke), pieces.join("\n  "))
            }
            Mark::Curve(curve) if curve.points.is_empty() => {
                if has_the_legend {
                    self.legend_image(mark);
                }
                return false;
            }
            Mark::Curve(curve) => {
                self.plot(curve, frame, has_the_legend);
                return true;
            }
            Mark::Area { rings, colour, .. } => {
                if has_the_legend {
                    self.legend_image(mark);
                }
                let rings: Vec<String> = rings.iter().map(|ring| path(self, ring) + " -- cycle").collect();
                format!("\\path[{}, even odd rule] {};", self.paint("fill", *colour), rings.join("\n  "))
            }
            Mark::Mesh(quads) => {
                let face = |(corners, Colour { rgb: [red, green, blue], .. }): &([Point; 4], Colour)| {
                    format!(
                        "\\filldraw[color={{rgb,255:red,{red};green,{green};blue,{blue}}}, line width=.2bp] {} -- cycle;",
                        path(self, corners)
                    )
                };
                quads.iter().map(face).collect::<Vec<String>>().join("\n")
            }
            Mark::Text { lines, at, first } => {
                let anchor = match first.anchor {
                    Anchor::Start => "anchor=west",
                    Anchor::Middle => "align=center",
                    Anchor::End => "anchor=east",
                };
                let font = self.font(first.font.size) + if first.font.bold { r"\bfseries" } else { "" };
                let lines: Vec<String> = lines.iter().map(|line| with_formulas(line)).collect();
                format!(
                    "\\node[{anchor}, inner sep=0pt, {}, font={font}] at {} {{{}}};",
                    self.paint("text", first.colour),
                    path(self, &[*at]),
                    lines.join(r"\\{}")
                )
            }
            Mark::Note { text, at, target } => {
                let [at, target] = [at, target].map(|point| path(self, &[*point]));
                let is_long = crate::figure::metrics::Font::regular(self.sketch.em).width(text) > 16.0 * self.sketch.em;
                let width = if is_long {
                    format!(", text width={}, align=flush center", self.length(16.0 * self.sketch.em))
                } else {
                    String::new()
                };
                format!(
                    "\\node[inner sep=2pt{width}] (note) at {at} {{{}}};\n\\draw[-stealth, shorten >=2pt] (note) -- {target};",
                    with_formulas(text)
                )
            }
        };
        put!(&mut self.out, "{text}\n");
        false
    }

    fn plot(&mut self, curve: &Curve, frame: &Frame, has_the_legend: bool) {
        let is_listed = has_the_legend && curve.is_in_the_legend;
        let mut style = self.style(curve);
        if let Some(places) = curve.dots.as_ref().and_then(|dots| dots.only.as_ref()) {
            // pgfplots counts from 1, and does not count the gaps.
            let number = |&place: &usize| {
                (1 + curve.points[..place].iter().filter(|point| !point[0].is_nan()).count()).to_string()
            };
            put!(&mut style, ",\n  mark indices={{{}}}", places.iter().map(number).collect::<Vec<String>>().join(","));
        }
        let points = self.points(&curve.points, frame, "", " ");
        put!(
            &mut self.out,
            "\\addplot[{style}{}] coordinates {{\n  {points}}};\n",
            if is_listed { "" } else { ", forget plot" }
        );
        if is_listed {
            put!(&mut self.out, "\\addlegendentry{{{}}}\n", with_formulas(curve.name));
        }
    }
}
