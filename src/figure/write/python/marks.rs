//! What is inside a pair of matplotlib's axes.

use super::{Writer, colour, point, quoted, string, value};
use crate::figure::drawing::{Anchor, Frame};
use crate::figure::ink::Colour;
use crate::figure::pattern::Marker;
use crate::figure::points::Point;
use crate::figure::write::sketch::{Curve, Mark};
use crate::figure::write::{Short, put};

impl Writer<'_> {
    /// Adds lists of numbers to the data, and gives the expression for them.
    fn lists(&mut self, name: &str, lists: impl IntoIterator<Item = Vec<String>>) -> String {
        self.lists += 1;
        let name: String = name
            .chars()
            .filter(|character| character.is_alphanumeric() || " .".contains(*character))
            .take(40)
            .collect();
        let key = quoted(format!("{} {name}", self.lists).trim_end());
        put!(&mut self.data, "    {key}: [\n");
        for list in lists {
            let lines: Vec<String> = list.chunks(10).map(|numbers| numbers.join(", ")).collect();
            put!(&mut self.data, "        [{}],\n", lines.join(",\n         "));
        }
        self.data.push_str("    ],\n");
        format!("DATA[{key}]")
    }

    fn coordinates(&mut self, name: &str, points: &[Point], frame: &Frame) -> String {
        self.lists(
            name,
            [(0, frame.x), (1, frame.y)]
                .map(|(axis, mapping)| points.iter().map(|point| value(&mapping, point[axis])).collect()),
        )
    }

    pub(super) fn mark(&mut self, mark: &Mark, frame: &Frame) {
        let call = match mark {
            Mark::Curve(curve) if curve.points.is_empty() => format!("ax.plot([], [], {})", self.style(curve)),
            Mark::Curve(curve) => {
                format!("ax.plot(*{}, {})", self.coordinates(curve.name, &curve.points, frame), self.style(curve))
            }
            Mark::Area { rings, colour: fill, name } => {
                let edge = colour(Colour { alpha: 255, ..*fill });
                let label =
                    name.map(|name| format!(", edgecolor={edge}, label={}", string([name]))).unwrap_or_default();
                let rings: Vec<String> =
                    rings.iter().map(|ring| self.coordinates(name.unwrap_or(""), ring, frame)).collect();
                match &rings[..] {
                    [only] => format!("ax.fill(*{only}, facecolor={}{label})", colour(*fill)),
                    _ => {
                        self.line(&format!("rings = [Path(list(zip(*ring))) for ring in [{}]]", rings.join(", ")));
                        format!(
                            "ax.add_patch(PathPatch(Path.make_compound_path(*rings), facecolor={}, linewidth=0{label}))",
                            colour(*fill)
                        )
                    }
                }
            }
            Mark::Mesh(quads) => {
                let corners = self.coordinates(
                    "faces",
                    &quads.iter().flat_map(|(corners, _)| *corners).collect::<Vec<Point>>(),
                    frame,
                );
                let channel = |index: usize| {
                    quads.iter().map(|(_, fill)| Short(f64::from(fill.rgb[index]) / 255.0).to_string()).collect()
                };
                let colours = self.lists("colours", [0, 1, 2].map(channel));
                self.line(&format!("corners = list(zip(*{corners}))"));
                self.line("faces = [corners[first:first + 4] for first in range(0, len(corners), 4)]");
                format!("ax.add_collection(PolyCollection(faces, color=list(zip(*{colours})), linewidth=0.2))")
            }
            Mark::Text { lines, at, first } => {
                let side = match first.anchor {
                    Anchor::Start => "left",
                    Anchor::Middle => "center",
                    Anchor::End => "right",
                };
                let look = format!(
                    "ha=\"{side}\", va=\"center\", color={}, size={}",
                    colour(first.colour),
                    self.length(0.92 * first.font.size)
                );
                format!(
                    "ax.annotate({}, {}, {look}, in_layout=False)",
                    string(lines.iter().copied()),
                    point(frame, *at)
                )
            }
            Mark::Note { text, at, target } => {
                let text = string(self.wrapped(text, 17.0 * self.sketch.em).iter().map(String::as_str));
                let look = "ha=\"center\", va=\"center\", arrowprops={\"arrowstyle\": \"-|>\", \"color\": \"black\", \"linewidth\": 0.6}";
                format!(
                    "ax.annotate({text}, {}, xytext={},\n                {look})",
                    point(frame, *target),
                    point(frame, *at)
                )
            }
        };
        self.line(&call);
    }

    fn style(&self, curve: &Curve) -> String {
        let mut style = match curve.stroke {
            Some(stroke) => format!("color={}, linewidth={}", colour(stroke.colour), self.length(stroke.width)),
            None => "linestyle=\"none\"".to_owned(),
        };
        if let Some(stroke) = curve.stroke.filter(|stroke| !stroke.dash.is_empty()) {
            let dashes: Vec<String> = stroke.dash.iter().map(|length| self.length(*length).to_string()).collect();
            put!(&mut style, ", dashes=({})", dashes.join(", "));
        }
        if curve.is_in_the_legend {
            // matplotlib leaves a label that starts with `_` out of the legend.
            put!(
                &mut style,
                ", label={}",
                string([curve.name]).replacen("\"_", "\" _", usize::from(curve.name.starts_with('_')))
            );
        }
        if let Some(dots) = &curve.dots {
            let marker = match dots.marker {
                Marker::Circle => 'o',
                Marker::Square => 's',
                Marker::Diamond => 'D',
                Marker::Pentagon => 'p',
                Marker::Cross => 'x',
                Marker::Up => '^',
                Marker::Down => 'v',
                Marker::Left => '<',
                Marker::Right => '>',
            };
            let size = self.length(dots.radius * if "sD".contains(marker) { 1.75 } else { 2.1 });
            put!(&mut style, ",\n            marker=\"{marker}\", ms={size}, mfc={}", colour(dots.fill));
            match dots.edge {
                Some(edge) => put!(&mut style, ", mec={}, mew={}", colour(edge.colour), self.length(edge.width)),
                None => style.push_str(", mew=0"),
            }
            dots.only.iter().for_each(|places| put!(&mut style, ", markevery={places:?}"));
        }
        style
    }
}
