//! A typeset formula as a widget.

use std::sync::Arc;

use egui::cache::{ComputerMut, FrameCache};
use egui::emath::GuiRounding as _;
use egui::{Color32, FontFamily, FontId, Painter, Pos2, Rect, Response, Sense, Stroke, TextStyle, Ui, Vec2, vec2};

use crate::app::{figure_view, fonts};
use crate::figure::math::{self, ENLARGEMENT, MathShape, Typeset};

/// Shrinking stops here, in points to the em, where the formula could no longer be read.
const SMALLEST: f32 = 7.0;

/// `ui.add(FormulaLabel::new(r"\frac{1}{1 + k\,dt}"))`. Bad TeX is shown as it was typed.
#[must_use = "add it to a `Ui`"]
pub(crate) struct FormulaLabel<'a> {
    tex: &'a str,
    spoken: &'a str,
    size: Option<f32>,
    display: bool,
    fit_width: bool,
}

impl<'a> FormulaLabel<'a> {
    pub(crate) fn new(tex: &'a str) -> Self {
        Self { tex, spoken: tex, size: None, display: false, fit_width: false }
    }

    /// Points to the em. The default matches the body text.
    pub(crate) fn size(self, size: f32) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Display style has full-size fractions, for a formula on a line of its own.
    pub(crate) fn display(self, display: bool) -> Self {
        Self { display, ..self }
    }

    /// Shrinks the formula if it is wider than the room there is.
    pub(crate) fn fit_width(self) -> Self {
        Self { fit_width: true, ..self }
    }

    /// The accessible name, where there is a better one than the TeX.
    pub(crate) fn spoken(self, spoken: &'a str) -> Self {
        Self { spoken, ..self }
    }
}

#[derive(Default)]
struct Typesetter;

impl ComputerMut<(&str, bool), Option<Arc<Typeset>>> for Typesetter {
    fn compute(&mut self, (tex, display): (&str, bool)) -> Option<Arc<Typeset>> {
        math::typeset(tex, display).ok().map(Arc::new)
    }
}

/// The layout of a formula, kept for as long as it is asked for in every frame. `None` for bad TeX.
pub(crate) fn layout(ui: &Ui, tex: &str, display: bool) -> Option<Arc<Typeset>> {
    type Cache = FrameCache<Option<Arc<Typeset>>, Typesetter>;
    ui.memory_mut(|memory| memory.caches.cache::<Cache>().get((tex, display)).clone())
}

impl egui::Widget for FormulaLabel<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let colour = ui.visuals().text_color();
        let Some(formula) = layout(ui, self.tex, self.display) else {
            return ui.label(egui::RichText::new(self.tex).monospace().color(colour));
        };
        let body = TextStyle::Body.resolve(ui.style());
        let mut size = self.size.unwrap_or(body.size * ENLARGEMENT);
        if self.fit_width {
            size = size.min((ui.available_width() / formula.width).max(SMALLEST));
        }
        // Each size takes room in egui's font atlas, and a window being resized would ask for hundreds.
        let size = (size * 2.0).floor() / 2.0;

        let word = ui.painter().layout_no_wrap("x".to_owned(), body, colour);
        let row = word.size().y;
        let ascent = baseline(&word);
        let above = (formula.height * size - ascent).max(0.0);
        let below = (formula.depth * size - (row - ascent)).max(0.0);
        let (above, below) = if self.display || !ui.layout().is_horizontal() {
            (above, below)
        } else if !ui.layout().main_wrap() {
            // The row centres its widgets, so equal margins keep the baselines level.
            (above.max(below), above.max(below))
        } else if above.max(below) < 0.3 * row {
            // A taller row would move the words after the formula off the baseline of those before it.
            (0.0, 0.0)
        } else {
            (0.0, above + below)
        };
        let (rect, response) = ui.allocate_exact_size(vec2(formula.width * size, above + row + below), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, ui.is_enabled(), self.spoken));
        if ui.is_rect_visible(rect) {
            let drop = if below > 0.0 { (above + ascent).max(formula.height * size) } else { above + ascent };
            paint(ui.painter(), rect.left_top() + vec2(0.0, drop), &formula, size, colour);
        }
        response
    }
}

fn baseline(galley: &egui::Galley) -> f32 {
    galley.rows.first().and_then(|row| Some(row.pos.y + row.glyphs.first()?.pos.y)).unwrap_or(0.0)
}

/// Paints a formula with the left end of its baseline at `origin`, `size` points to the em.
pub(crate) fn paint(painter: &Painter, origin: Pos2, formula: &Typeset, size: f32, colour: Color32) {
    painter.extend(shapes(painter, (origin, false), formula, size, colour));
}

/// What that paints. If it `is_turned`, the formula reads upwards.
pub(crate) fn shapes(
    painter: &Painter,
    (origin, is_turned): (Pos2, bool),
    formula: &Typeset,
    size: f32,
    colour: Color32,
) -> Vec<egui::Shape> {
    let scale = painter.pixels_per_point();
    let origin = origin.round_to_pixels(scale);
    let turned = |offset: Vec2| if is_turned { vec2(offset.y, -offset.x) } else { offset };
    let place = |point: &math::MathPoint| origin + turned(Vec2::from(point) * size);
    let mut shapes = Vec::new();
    for mark in &formula.marks {
        let colour = mark.rgb.map_or(colour, |[red, green, blue]| Color32::from_rgb(red, green, blue));
        match &mark.shape {
            MathShape::Text { at, size: part, face, text } => {
                let plain = if face.is(crate::figure::fonts::BOLD) { fonts::bold() } else { FontFamily::Proportional };
                let font =
                    FontId::new(((size * part * 4.0).round() / 4.0).max(1.0), face.name.map_or(plain, fonts::math));
                let galley = painter.layout_no_wrap(text.clone(), font, colour);
                let shape =
                    egui::epaint::TextShape::new(place(at) - turned(vec2(0.0, baseline(&galley))), galley, colour);
                shapes.push(shape.with_angle(if is_turned { -std::f32::consts::FRAC_PI_2 } else { 0.0 }).into());
            }
            MathShape::Rule { corner, size: extent } => {
                // Whole pixels, and at least one, or a fraction's bar would blur or vanish.
                let extent = (Vec2::from(extent) * size).round_to_pixels(scale).max(Vec2::splat(1.0 / scale));
                let corner = place(corner).round_to_pixels(scale);
                shapes.push(egui::Shape::rect_filled(Rect::from_two_pos(corner, corner + turned(extent)), 0.0, colour));
            }
            MathShape::Outline { rings, filled } => {
                let rings: Vec<Vec<Pos2>> = rings.iter().map(|ring| ring.iter().map(place).collect()).collect();
                // The fill has hard edges; a hairline round it smooths them.
                let edge = Stroke::new(if *filled { 0.4 / scale } else { math::STROKE * size }, colour);
                let sides = rings.iter().flat_map(|ring| ring.windows(2)).filter(|side| side[0] != side[1]);
                shapes.extend(sides.map(|side| egui::Shape::line(side.to_vec(), edge)));
                if *filled {
                    shapes.push(figure_view::area(rings, colour));
                }
            }
        }
    }
    shapes
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable as _;

    use super::*;

    #[test]
    fn formulas_are_labelled_shrink_to_fit_and_survive_bad_tex() {
        const LONG: &str = r"\vec{a} + b + c + d + e + f + g + \sqrt{h} + \text{阻尼}";
        let mut ready = false;
        let mut harness = Harness::builder().with_size([180.0, 200.0]).build_ui(|ui| {
            if std::mem::replace(&mut ready, true) {
                ui.add(FormulaLabel::new(LONG).size(30.0).fit_width());
                ui.add(FormulaLabel::new(r"\frac{1"));
            } else {
                fonts::install_fonts(ui.ctx());
            }
        });
        harness.run();
        assert!((140.0..=180.0).contains(&harness.get_by_label(LONG).rect().width()));
        assert!(harness.query_by_label(r"\frac{1").is_some());
    }
}
