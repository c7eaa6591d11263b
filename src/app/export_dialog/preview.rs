//! The preview. The code that writes a PNG paints it, so it has the file's own type and layout.

use std::sync::Arc;

use egui::{ColorImage, Context, CursorIcon, Pos2, ProgressBar, Rect, Sense, TextureHandle, Ui, Vec2, vec2};

use crate::app::theme;
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::text::number;
use crate::document::FigureSettings;
use crate::document::export::{self, Preparation};
use crate::figure::{self, Drawing, Figure, Format, Ink, Point};
use crate::plots::{Note, PARTS, View};
use crate::run::Setup;

pub(super) struct Made {
    asked: FigureSettings,
    pub settings: FigureSettings,
    pub figure: Figure,
    drawing: Drawing,
}

#[derive(Default)]
pub(super) struct Preview {
    preparation: Option<Preparation>,
    /// The last figure that could be made. It stays in sight while the next is under way or at fault.
    pub made: Option<Made>,
    pub fault: Option<Error>,
    /// What is wanted, and the part of the work that is done, while `made` is out of date.
    pub pending: Option<(FigureSettings, f32)>,
    texture: Option<TextureHandle>,
}

impl Preview {
    pub(super) fn update(&mut self, ctx: &Context, setup: &Arc<Setup>, settings: Result<FigureSettings>) {
        if self.preparation.take_if(|preparation| !Arc::ptr_eq(preparation.setup(), setup)).is_some() {
            self.made = None;
        }
        self.pending = None;
        self.fault = settings.and_then(|settings| self.make(setup, settings)).err();
        if self.pending.is_some() {
            ctx.request_repaint();
        }
    }

    fn make(&mut self, setup: &Arc<Setup>, mut settings: FigureSettings) -> Result<()> {
        if self.made.as_ref().is_some_and(|made| made.asked == settings) {
            return Ok(());
        }
        let preparation = self.preparation.get_or_insert_with(|| Preparation::new(Arc::clone(setup)));
        preparation.check(&settings).map_err(Error::unplaced)?;
        if let Some(fraction) = preparation.advance(&settings.view, Budget::millis(8)) {
            self.pending = Some((settings, fraction));
            return Ok(());
        }
        let figure = export::refuse_if_empty(preparation.figure(&settings))?;
        let asked = settings.clone();
        // The window may hide a curve of another plot, which the command would refuse.
        let is_known = |key: &str| PARTS.contains(&key) || preparation.curve_keys().iter().any(|known| known == key);
        settings
            .view
            .hidden
            .retain(|key| is_known(key) || key == "exact" || asked.view.quantity_named(key, &setup.scenario).is_some());
        let drawing = settings.page().sheet(&figure)?.lay_out(&figure);
        self.made = Some(Made { asked, settings, figure, drawing });
        self.texture = None;
        Ok(())
    }

    /// What a file would be made from, unless a choice is at fault.
    pub(super) fn settings(&self) -> Option<&FigureSettings> {
        let pending = self.pending.as_ref().map(|(settings, _)| settings);
        pending.or(self.made.as_ref().map(|made| &made.settings)).filter(|_| self.fault.is_none())
    }

    /// Notes are dragged here, and placed while `is_placing`.
    pub(super) fn show(&mut self, ui: &mut Ui, height: f32, format: Format, view: &mut View, is_placing: &mut bool) {
        let top = ui.cursor().top();
        if let Some(fault) = &self.fault {
            ui.colored_label(theme::colour(ui, Ink::Bad), fault.to_string());
        } else if let Some((_, fraction)) = self.pending {
            ui.add(ProgressBar::new(fraction).text(tr!(computing_percent, percent = (100.0 * fraction) as u32)));
        }
        for warning in
            self.made.iter().flat_map(|made| export::warnings(&made.figure, &made.drawing, &made.settings.view, format))
        {
            ui.colored_label(
                theme::colour(ui, Ink::Warning),
                warning.replace(" (--font-file)", "").replace("（--font-file）", ""),
            );
        }
        let room = vec2(ui.available_width(), height - (ui.cursor().top() - top)).max(Vec2::splat(20.0));
        let (area, response) = ui.allocate_exact_size(room, Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, tr!(preview)));
        let Some(made) = &self.made else { return };
        let size = Vec2::from(made.drawing.size.map(|side| side as f32));
        let zoom = (room / size).min_elem();
        let pixels = (size * zoom * ui.pixels_per_point()).round().clamp(Vec2::splat(1.0), Vec2::splat(2048.0));
        let page = egui::emath::GuiRounding::round_to_pixels(
            Rect::from_center_size(area.center(), size * zoom),
            ui.pixels_per_point(),
        );
        if self.texture.as_ref().is_none_or(|texture| texture.size_vec2() != pixels) {
            self.texture = figure::paint(&made.drawing, [pixels.x as u32, pixels.y as u32]).ok().map(|picture| {
                let image = ColorImage::from_rgba_premultiplied(picture.size.map(|side| side as usize), &picture.rgba);
                ui.ctx().load_texture("preview", image, egui::TextureOptions::LINEAR)
            });
        }
        if let Some(texture) = &self.texture {
            let tint = if self.fault.is_some() { egui::Color32::from_white_alpha(90) } else { egui::Color32::WHITE };
            ui.painter().image(texture.id(), page, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), tint);
        }
        ui.painter().rect_stroke(page, 0.0, ui.visuals().window_stroke, egui::StrokeKind::Outside);
        let on_the_page = |screen: Pos2| -> Point {
            [screen.x - page.min.x, screen.y - page.min.y].map(|length| f64::from(length / zoom))
        };
        if *is_placing {
            let click = response.interact_pointer_pos().filter(|_| response.clicked());
            response.on_hover_cursor(CursorIcon::Crosshair);
            if let Some(note) = click.and_then(|click| made.note_at(on_the_page(click))) {
                view.words.notes.push(note);
                *is_placing = false;
                super::words::focus_note(ui, view.words.notes.len() - 1);
            }
        }
        for placed in &made.drawing.pointers {
            let Some(number) = placed.number(&made.figure) else { continue };
            let [min, max] =
                [placed.rect.min, placed.rect.max].map(|point| page.min + Vec2::from(point.map(|at| at as f32)) * zoom);
            let grip = ui.interact(Rect::from_min_max(min, max), egui::Id::unique(("note", number)), Sense::drag());
            let pointer = grip.interact_pointer_pos().filter(|_| grip.dragged() && grip.drag_delta() != Vec2::ZERO);
            if let (Some([x, y]), Some(note)) = (pointer.map(on_the_page), view.words.notes.get_mut(number)) {
                note.offset = Some(
                    [x - placed.target[0], placed.target[1] - y]
                        .map(|length| (10.0 * length / placed.em).round() / 10.0),
                );
            }
            grip.on_hover_cursor(CursorIcon::Grab);
        }
    }
}

impl Made {
    /// A new note that points at this place on the page, if a plot is there.
    fn note_at(&self, place: Point) -> Option<Note> {
        let frame = self.drawing.panels.iter().find(|frame| frame.rect.contains(place))?;
        let view = &self.settings.view;
        let kind = view.kind_of(frame.id);
        let index = view.panels_of(Some(kind), &self.figure).iter().position(|&id| id == frame.id)?;
        Some(Note {
            kind: Some(kind),
            panel: (index > 0).then_some(index + 1),
            lane: view.lane_at(&self.figure, frame, place),
            at: frame.data(place).map(|value| number::rounded(value, 4)),
            offset: None,
            text: tr!(new_note).to_owned(),
        })
    }
}
