//! SVG with real text. PDF, PNG and GIF are made from it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use resvg::usvg;

use super::{Short, failed, put};
use crate::base::error::Result;
use crate::figure::drawing::{Anchor, Drawing, Item, Stroke, Text};
use crate::figure::ink::Colour;
use crate::figure::math::{self, MathFace, MathShape, Typeset};
use crate::figure::metrics::{self, FILES, clean};
use crate::figure::model::Figure;
use crate::figure::pattern::Marker;
use crate::figure::points::Point;
use crate::figure::style::Sheet;
use crate::figure::without_math;
use html_escape::encode_double_quoted_attribute as escaped;

/// The family and weight of each of [`FILES`].
const FACES: [(&str, u32); 3] = [("Springlab Sans", 400), ("Springlab Sans", 700), ("Springlab CJK", 400)];
/// For programs that ignore embedded fonts: the ones ours were cut from, then ones no wider.
const FALLBACKS: &str =
    "'Noto Sans','Open Sans',Helvetica,Arial,'Liberation Sans','Noto Sans CJK SC','Microsoft YaHei',sans-serif";

/// The family of a font of the user's own.
const OWN: &str = "Springlab Own";

/// A font that a drawing uses.
struct UsedFont {
    bytes: &'static [u8],
    family: String,
    weight: u32,
    characters: BTreeSet<char>,
}

fn family_and_weight(face: &MathFace) -> (String, u32) {
    match (face.name, FILES.iter().position(|file| face.is(file))) {
        (Some(name), _) => (format!("KaTeX {}", name.replace('-', " ")), 400),
        (None, Some(index)) => (FACES[index].0.to_owned(), FACES[index].1),
        (None, None) => (OWN.to_owned(), 400),
    }
}

/// A file that stands alone, with the glyphs it needs embedded.
pub(super) fn document(figure: &Figure, sheet: &Sheet, payload: Option<&str>) -> Result<String> {
    let drawing = sheet.lay_out(figure);
    let mut head = String::new();
    let out = &mut head;
    if let Some(payload) = payload {
        put!(out, "<metadata>{payload}</metadata>\n");
    }
    let summaries: Vec<&str> = figure.panels().map(|(_, panel)| panel.summary.as_str()).collect();
    for (tag, text) in [("title", clean(&figure.title)), ("desc", clean(&summaries.join(" ")))] {
        if !text.is_empty() {
            put!(out, "<{tag}>{}</{tag}>\n", escaped(&without_math(&text)));
        }
    }
    let unit = if sheet.in_pixels { "" } else { "pt" };
    let fonts = fonts(&drawing);
    // The user's font may be one that cannot be cut down, or whose script needs its tables. So the text becomes outlines.
    if fonts.iter().any(|font| font.family == OWN) {
        let outlines = tree(&drawing)?
            .to_string(&usvg::WriteOptions { coordinates_precision: 3, ..usvg::WriteOptions::default() });
        return Ok(format!("{}{outlines}</svg>\n", opening(&drawing, unit, &head)));
    }
    put!(out, "<style>\ntext{{font-kerning:none;font-variant-ligatures:none;font-synthesis:none}}\n");
    for UsedFont { bytes, family, weight, characters: used } in fonts {
        let subset = || font_subset::Font::opentype(bytes).and_then(|font| font.subset(&used)).ok();
        if let Some(subset) = (!used.is_empty()).then(subset).flatten() {
            let data = BASE64_STANDARD.encode(subset.to_opentype());
            put!(
                out,
                "@font-face{{font-family:'{family}';font-weight:{weight};src:url(data:font/ttf;base64,{data})}}\n"
            );
        }
    }
    put!(out, "</style>\n");
    Ok(markup(&drawing, unit, &head))
}

/// The drawing as the renderers take it, with only the fonts that it uses.
pub(super) fn tree(drawing: &Drawing) -> Result<usvg::Tree> {
    use usvg::fontdb;
    let mut options = usvg::Options::default();
    for UsedFont { bytes, family, weight, .. } in fonts(drawing) {
        options.fontdb_mut().push_face_info(fontdb::FaceInfo {
            id: fontdb::ID::dummy(),
            source: fontdb::Source::Binary(Arc::new(bytes)),
            index: 0,
            post_script_name: family.replace(' ', ""),
            families: vec![(family, fontdb::Language::English_UnitedStates)],
            style: fontdb::Style::Normal,
            weight: fontdb::Weight(weight as u16),
            stretch: fontdb::Stretch::Normal,
            monospaced: false,
        });
    }
    usvg::Tree::from_str(&markup(drawing, "", ""), &options).map_err(failed)
}

/// The bundled sans serif, and each other font that draws a character.
fn fonts(drawing: &Drawing) -> Vec<UsedFont> {
    let unused = |bytes: &'static [u8], (family, weight): (String, u32)| UsedFont {
        bytes,
        family,
        weight,
        characters: BTreeSet::new(),
    };
    let mut fonts: Vec<UsedFont> = FILES
        .into_iter()
        .zip(FACES)
        .map(|(bytes, (family, weight))| unused(bytes, (family.to_owned(), weight)))
        .collect();
    for item in &drawing.items {
        let Item::Text(Text { text, font, line, .. }) = item else { continue };
        let Some(line) = line else {
            for character in text.chars() {
                metrics::glyph(character, font.bold).map(|(file, _)| fonts[file].characters.insert(character));
            }
            continue;
        };
        for mark in &line.marks {
            let MathShape::Text { face, text, .. } = &mark.shape else { continue };
            let index = fonts.iter().position(|font| face.is(font.bytes)).unwrap_or_else(|| {
                fonts.push(unused(face.bytes, family_and_weight(face)));
                fonts.len() - 1
            });
            fonts[index].characters.extend(text.chars().filter(|&character| face.has(character)));
        }
    }
    fonts.retain(|font| font.family == FACES[0].0 || !font.characters.is_empty());
    fonts
}

/// A `fill` or `stroke` attribute, with its opacity.
struct Painted(&'static str, Colour);

impl fmt::Display for Painted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(name, Colour { rgb: [red, green, blue], alpha }) = self;
        write!(out, " {name}=\"#{red:02x}{green:02x}{blue:02x}\"")?;
        if *alpha < 255 { write!(out, " {name}-opacity=\"{}\"", Short(f64::from(*alpha) / 255.0)) } else { Ok(()) }
    }
}

fn stroke(out: &mut String, stroke: &Stroke) {
    put!(out, "{} stroke-width=\"{}\"", Painted("stroke", stroke.colour), Short(stroke.width));
    if !stroke.dash.is_empty() {
        let lengths: Vec<String> = stroke.dash.iter().map(|length| Short(*length).to_string()).collect();
        put!(out, " stroke-dasharray=\"{}\" stroke-linecap=\"butt\"", lengths.join(" "));
    }
}

fn path(out: &mut String, points: impl IntoIterator<Item = Point>, end: &str) {
    for (index, [x, y]) in points.into_iter().enumerate() {
        put!(out, "{}{} {}", ["M", "L", " "][index.min(2)], Short(x), Short(y));
    }
    out.push_str(end);
}

fn opening(drawing: &Drawing, unit: &str, head: &str) -> String {
    let mut text = String::new();
    let out = &mut text;
    let [width, height] = drawing.size.map(Short);
    put!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" ");
    put!(out, "width=\"{width}{unit}\" height=\"{height}{unit}\" viewBox=\"0 0 {width} {height}\">\n{head}");
    text
}

fn markup(drawing: &Drawing, unit: &str, head: &str) -> String {
    let mut text = opening(drawing, unit, head);
    let out = &mut text;
    let [width, height] = drawing.size.map(Short);
    put!(out, "<rect width=\"{width}\" height=\"{height}\"{}/>\n", Painted("fill", drawing.background));
    put!(out, "<g font-family=\"'{}','{}',{FALLBACKS}\" ", FACES[0].0, FACES[2].0);
    put!(out, "fill=\"none\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n");
    for next in drawing.items.iter() {
        item(out, next);
    }
    text + "</g>\n</svg>\n"
}

/// A text with formulas or in another type, as runs of real text in their own fonts.
fn typeset(out: &mut String, text: &Text, line: &Typeset) {
    let [x, y] = text.at.map(Short);
    let turn = if text.turned { " rotate(-90)" } else { "" };
    let words = html_escape::encode_double_quoted_attribute(&without_math(&text.text)).into_owned();
    put!(out, "<g aria-label=\"{words}\" transform=\"translate({x} {y}){turn}\"{}>", Painted("fill", text.colour));
    let size = text.font.size;
    let place = |[x, y]: math::MathPoint| {
        [(f64::from(x) - f64::from(line.width) * text.anchor.fraction()) * size, f64::from(y) * size]
    };
    for mark in &line.marks {
        match &mark.shape {
            MathShape::Text { at, size: part, face, text } => {
                let ([x, y], (family, weight)) = (place(*at).map(Short), family_and_weight(face));
                let fallback = if face.name.is_some() { "serif" } else { "sans-serif" };
                let weight = if weight > 400 { " font-weight=\"bold\"" } else { "" };
                let size = Short(size * f64::from(*part));
                put!(
                    out,
                    "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" font-family=\"'{family}',{fallback}\"{weight}>{}</text>",
                    escaped(text)
                );
            }
            MathShape::Rule { corner: [x, y], size: [width, height] } => {
                out.push_str("<path d=\"");
                path(out, [[*x, *y], [x + width, *y], [x + width, y + height], [*x, y + height]].map(place), "Z\"/>");
            }
            MathShape::Outline { rings, filled } => {
                out.push_str("<path");
                if !filled {
                    out.push_str(" fill=\"none\"");
                    stroke(out, &Stroke::solid(text.colour, f64::from(math::STROKE) * size));
                }
                out.push_str(" d=\"");
                rings.iter().for_each(|ring| path(out, ring.iter().copied().map(place), ""));
                out.push_str("\"/>");
            }
        }
    }
    out.push_str("</g>\n");
}

fn item(out: &mut String, item: &Item) {
    match item {
        Item::Lines { paths, stroke: pen, .. } => {
            out.push_str("<path");
            stroke(out, pen);
            out.push_str(" d=\"");
            for points in paths.iter() {
                path(out, points.iter().copied(), "");
            }
            out.push_str("\"/>\n");
        }
        Item::Area { rings, colour } => {
            put!(out, "<path{} fill-rule=\"evenodd\" d=\"", Painted("fill", *colour));
            for ring in rings.iter() {
                path(out, ring.iter().copied(), "Z");
            }
            out.push_str("\"/>\n");
        }
        Item::Markers { centres, marker, radius, fill, edge } => {
            put!(out, "<g{}", Painted("fill", *fill));
            for edge in edge.iter() {
                stroke(out, edge);
            }
            out.push('>');
            for &[x, y] in centres {
                if *marker == Marker::Circle {
                    put!(out, "<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>", Short(x), Short(y), Short(*radius));
                } else {
                    out.push_str("<path d=\"");
                    path(out, marker.corners().iter().map(|[dx, dy]| [x + dx * radius, y + dy * radius]), "Z\"/>");
                }
            }
            out.push_str("</g>\n");
        }
        Item::Mesh(quads) => {
            // An outline in the face's own colour hides the seams that antialiasing leaves.
            out.push_str("<g stroke-width=\"0.3\">\n");
            for (corners, colour) in quads {
                put!(out, "<path{}{} d=\"", Painted("fill", *colour), Painted("stroke", *colour));
                path(out, *corners, "Z\"/>\n");
            }
            out.push_str("</g>\n");
        }
        Item::Text(text @ Text { line: Some(line), .. }) => typeset(out, text, line),
        Item::Text(Text { text, at, anchor, font, colour, turned, .. }) => {
            let [x, y] = at.map(Short);
            match turned {
                true => put!(out, "<text transform=\"translate({x} {y}) rotate(-90)\""),
                false => put!(out, "<text x=\"{x}\" y=\"{y}\""),
            }
            let anchor = match anchor {
                Anchor::Start => "",
                Anchor::Middle => " text-anchor=\"middle\"",
                Anchor::End => " text-anchor=\"end\"",
            };
            let size = Short(font.size);
            let weight = if font.bold { " font-weight=\"bold\"" } else { "" };
            put!(out, " font-size=\"{size}\"{weight}{anchor}{}>{}</text>\n", Painted("fill", *colour), escaped(text));
        }
    }
}
