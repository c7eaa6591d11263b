//! A step's lines, typeset, with their equals signs under one another.

use egui::{Color32, Frame, Margin, RichText, Sense, Stroke, Ui, vec2};

use super::sheet::ExplainedStep;
use crate::analysis::explain::Line;
use crate::app::{fonts, formula, theme};
use crate::base::i18n::tr;

/// The size of a line, and of what is said about it, in multiples of the body text.
const MAIN: f32 = 1.15;
const ASIDE: f32 = 1.0;

/// With `worked`, rows from that one on show only their formula. `scroll` brings the last worked
/// row and the next into view.
pub(super) fn show(ui: &mut Ui, sheet: &ExplainedStep, worked: Option<usize>, scroll: bool) {
    let ExplainedStep { sides, rows, .. } = sheet;
    ui.spacing_mut().item_spacing.y = 2.0;
    // A short method has room for type that the back row can read.
    let is_short = sides.len() == 1
        && ui.available_width() > 40.0 * theme::em(ui)
        && rows.len() <= 6
        && sides[0].step.given.iter().all(|line| !line.result.plain.contains(','));
    let body = theme::em(ui) * if is_short { 1.2 } else { 1.0 };
    let width = |ui: &Ui, line: &Line| formula::layout(ui, &line.name.tex, false).map_or(0.0, |name| name.width);
    let widest = sides.iter().flat_map(|side| &side.step.lines).map(|line| width(ui, line)).fold(0.0, f32::max);
    let indent = widest.min(4.0) * MAIN * body;

    let head = ui.scope(|ui| {
        ui.columns(sides.len(), |columns| {
            for (ui, side) in columns.iter_mut().zip(sides) {
                if sides.len() > 1 {
                    ui.label(theme::bold(&side.name).color(theme::colour(ui, side.ink)));
                }
                for note in &side.step.notes {
                    remark(ui, note, ui.visuals().warn_fg_color);
                }
                for sentence in &side.step.trials {
                    remark(ui, sentence, ui.visuals().strong_text_color());
                }
                let given = |line: &Line| {
                    (format!(r"{} = {}\quad", line.name.tex, line.result.tex), ui.visuals().strong_text_color())
                };
                let spoken: Vec<String> = side.step.given.iter().map(Line::plain).collect();
                let pieces: Vec<_> = side.step.given.iter().map(given).collect();
                flow(ui, &pieces, None, ASIDE * body, &spoken.join(", "));
            }
        });
        if sides.len() > 1 {
            let text = match rows.iter().any(|row| row.differs) {
                true => tr!(the_lines_marked_differ),
                false => tr!(the_two_have_the_same_lines),
            };
            remark(ui, text, ui.visuals().text_color());
        }
        ui.separator();
    });
    if scroll && worked == Some(0) {
        head.response.scroll_to_me(None);
    }

    for (index, row) in rows.iter().enumerate() {
        let is_worked = worked.is_none_or(|worked| index < worked);
        let is_latest = worked == Some(index + 1);
        let warn = ui.visuals().warn_fg_color;
        let frame = Frame::new()
            .inner_margin(Margin { left: if sides.len() > 1 { 20 } else { 4 }, right: 4, top: 1, bottom: 1 })
            .corner_radius(4)
            .fill(if row.differs { warn.gamma_multiply(0.09) } else { Color32::TRANSPARENT })
            .stroke(Stroke::new(
                1.5,
                if is_latest { ui.visuals().selection.stroke.color } else { Color32::TRANSPARENT },
            ));
        let shown = frame.show(ui, |ui| {
            ui.columns(sides.len(), |columns| {
                for ((ui, side), line) in columns.iter_mut().zip(sides).zip(row.lines) {
                    if let Some(line) = line.and_then(|line| side.step.lines.get(line)) {
                        show_line(ui, line, is_worked, indent, body);
                    }
                }
            });
        });
        let rect = shown.response.rect;
        if row.differs {
            let font = egui::FontId::new(MAIN * body, fonts::bold());
            ui.painter().text(rect.left_top() + vec2(5.0, 3.0), egui::Align2::LEFT_TOP, "≠", font, warn);
        }
        if scroll && is_latest {
            ui.scroll_to_rect(rect.with_max_y(rect.bottom() + 2.5 * body), None);
        }
    }
}

fn show_line(ui: &mut Ui, line: &Line, is_worked: bool, indent: f32, body: f32) {
    chain(ui, line, is_worked, indent, MAIN * body);
    let aside = |ui: &mut Ui| {
        let quiet = ui.visuals().text_color();
        for text in line.remark.iter() {
            remark(ui, text, quiet);
        }
        if is_worked {
            for other in &line.beside {
                let name = format!("{}\\;\\,{}", crate::figure::math::literal(tr!(compare)), other.name.tex);
                let other = Line {
                    name: crate::analysis::explain::Written { tex: name, ..other.name.clone() },
                    ..other.clone()
                };
                chain(ui, &other, true, 0.0, ASIDE * body);
            }
            for part in &line.parts {
                chain(ui, part, true, 0.0, ASIDE * body);
                for text in part.remark.iter() {
                    remark(ui, text, quiet);
                }
            }
        }
    };
    if line.remark.is_some() || (is_worked && line.beside.len() + line.parts.len() > 0) {
        Frame::new().inner_margin(Margin { left: (indent + 1.5 * body) as i8, ..Margin::ZERO }).show(ui, aside);
    }
}

fn remark(ui: &mut Ui, text: &str, colour: Color32) {
    let size = 0.9 * theme::em(ui);
    // In a column the text would be justified, with gaps between its letters.
    ui.vertical(|ui| ui.add(egui::Label::new(RichText::new(text.replace('`', "")).size(size).color(colour)).wrap()));
}

fn chain(ui: &mut Ui, line: &Line, is_worked: bool, indent: f32, size: f32) {
    let strong = ui.visuals().strong_text_color();
    // Thin strokes need more contrast than the colour of a link has.
    let answer = theme::pick(ui, [0, 70, 190], [125, 195, 255]);
    let equals = |side: &crate::analysis::explain::Written, colour| (format!("{{}}= {}", side.tex), colour);
    let mut pieces = vec![(line.name.tex.clone(), strong)];
    pieces.extend(line.formulas.iter().map(|formula| equals(formula, strong)));
    let spoken = if is_worked {
        pieces.extend(line.numbers.iter().map(|numbers| equals(numbers, strong)).chain([equals(&line.result, answer)]));
        line.plain()
    } else {
        pieces.push((r"{}= \;?".to_owned(), answer));
        let known: Vec<&str> = [&line.name].into_iter().chain(&line.formulas).map(|side| side.plain.as_str()).collect();
        format!("{} = ?", known.join(" = "))
    };
    flow(ui, &pieces, Some(indent), size, &spoken);
}

/// Sets pieces of TeX on a common baseline, wrapping between them. With an `indent`, the first piece
/// ends there and later rows start under the second. A piece wider than a row is broken at its signs, on
/// rows of its own, since its first term would else be read as the whole of it.
fn flow(ui: &mut Ui, pieces: &[(String, Color32)], indent: Option<f32>, size: f32, spoken: &str) {
    let room = ui.available_width();
    let size = (size * 2.0).round() / 2.0;
    // A little shrinking keeps a sum whole; past that it is broken at its signs.
    let is_long = |tex: &str| {
        formula::layout(ui, tex, false)
            .is_some_and(|typeset| 0.85 * typeset.width * size > room - indent.unwrap_or(0.0))
    };
    let cut = |(tex, colour): &(String, Color32)| {
        let parts = if is_long(tex) { terms(tex) } else { vec![tex.clone()] };
        let (is_broken, colour) = (parts.len() > 1, *colour);
        parts.into_iter().enumerate().map(move |(term, tex)| (tex, colour, is_broken.then_some(term)))
    };
    let pieces: Vec<(String, Color32, Option<usize>)> = pieces.iter().flat_map(cut).collect();
    let layouts: Vec<_> =
        pieces.iter().filter_map(|(tex, colour, _)| Some((formula::layout(ui, tex, false)?, *colour))).collect();
    if layouts.len() < pieces.len() {
        // A rule's line can be longer than the typesetter takes.
        return remark(ui, spoken, ui.visuals().text_color());
    }
    let first = layouts.first().map_or(0.0, |(name, _)| name.width * size);
    let margin = indent.map_or(0.0, |indent| indent.max(first).min(room / 3.0));
    let mut x = indent.map_or(0.0, |indent| (indent - first).max(0.0));
    // Each row's height and depth, and each piece's row, place and size.
    let mut rows = vec![[0.9 * size, 0.35 * size]];
    let mut placed = Vec::new();
    for (index, ((piece, _), &(.., term))) in layouts.iter().zip(&pieces).enumerate() {
        // The later rows of a sum start past its equals sign.
        let start = margin + if term.is_some_and(|term| term > 0) { size } else { 0.0 };
        let size = size.min((2.0 * (room - start) / piece.width).floor() / 2.0).max(7.0);
        let is_full = x + piece.width * size > room || (term == Some(0) && index > 1);
        if is_full && x > start + 1.0 && index > 0 {
            rows.push([0.9 * size, 0.35 * size]);
            x = start;
        }
        let row = rows.len() - 1;
        rows[row] = [rows[row][0].max((piece.height + 0.1) * size), rows[row][1].max((piece.depth + 0.1) * size)];
        placed.push((row, x, size));
        x += piece.width * size;
    }
    let (rect, response) = ui.allocate_exact_size(vec2(room, rows.iter().flatten().sum()), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, spoken));
    if ui.is_rect_visible(rect) {
        for ((piece, colour), (row, x, size)) in layouts.iter().zip(placed) {
            let baseline = rows[..row].iter().flatten().sum::<f32>() + rows[row][0];
            formula::paint(ui.painter(), rect.min + vec2(x, baseline), piece, size, *colour);
        }
    }
}

/// A sum cut before each sign that stands outside all braces and tall brackets.
fn terms(tex: &str) -> Vec<String> {
    let mut terms = vec![String::new()];
    let mut depth = 0;
    for (index, character) in tex.char_indices() {
        let starts = |marks: &[&str]| marks.iter().any(|mark| tex[index..].starts_with(mark));
        depth += i32::from(starts(&["{", r"\left", r"\begin"])) - i32::from(starts(&["}", r"\right", r"\end"]));
        if depth == 0 && starts(&[" + ", " - "]) {
            terms.push("{}".to_owned());
        }
        if let Some(term) = terms.last_mut() {
            term.push(character);
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sum_is_not_cut_inside_a_fraction() {
        assert_eq!(super::terms(r"a + \dfrac{b - c}{2} - d"), ["a", r"{} + \dfrac{b - c}{2}", "{} - d"]);
    }
}
