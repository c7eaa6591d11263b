//! Presenter mode: the plots and the beat's text, large, and nothing else.

use egui::{Align, Button, Color32, Context, Frame, Id, Label, Layout, Margin, Panel, Rect, RichText, ScrollArea};
use egui::{Ui, UiBuilder, Vec2, ViewportCommand, vec2};

use super::{Lessons, OpenLesson, prose};
use crate::app::actions::{Action, Actions};
use crate::app::session::Session;
use crate::app::sliders::Sliders;
use crate::app::{theme, transport};
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Ink, Style};
use crate::plots::{Family, PlotKind};

/// Points. Text that does not fit even at this size is scrolled, so that none is lost.
const SMALLEST: f32 = 9.0;
/// The most of the height that text above the plots takes, and the part of the width beside them.
const BAND: f32 = 0.4;
const COLUMN: f32 = 0.36;
/// What a lane needs across, in sizes of its type.
const LANE_EMS: f32 = 10.0;
const MARGIN: Margin = Margin::symmetric(16, 10);

/// Points. It follows the screen, since a projector shows any resolution at the same size.
pub(in crate::app) fn type_size(ui: &Ui) -> f32 {
    let screen = ui.ctx().content_rect().size();
    (screen.x / 54.0).min(screen.y / 40.0).max(14.0).round()
}

impl Lessons {
    pub(in crate::app) fn present(&mut self, ctx: &Context, presenting: bool) {
        self.presenting = presenting;
        self.blank = false;
        self.sliders = false;
        ctx.memory_mut(egui::Memory::stop_text_input);
        if cfg!(not(target_arch = "wasm32")) {
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(presenting));
        }
    }

    /// Call it before the keys are read, since it passes on those of its own window.
    pub(in crate::app) fn show_speaker_notes(&mut self, ctx: &Context) {
        self.notes_window =
            self.notes_window && self.presenting && self.open.as_ref().is_some_and(|open| open.notes_window(ctx));
    }

    pub(in crate::app) fn is_presenting(&self) -> bool {
        self.presenting
    }

    /// Covers the window while the screen is blanked, and gives whether it is.
    pub(in crate::app) fn blank_screen(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) -> bool {
        self.blank &= !ui.input(|input| input.pointer.any_click());
        if self.blank {
            ui.painter().rect_filled(ui.ctx().content_rect(), 0.0, Color32::BLACK);
            ui.ctx().set_cursor_icon(egui::CursorIcon::None);
            actions.push_if(session.is_playing(), Action::Seek(session.step()));
        }
        self.blank
    }

    /// The style of the figures, for a desk or a hall.
    pub(in crate::app) fn figure_style(&self, ui: &Ui) -> Style {
        let desk = theme::figure_style(ui);
        let size = f64::from(type_size(ui));
        if self.presenting { Style { type_size: size, line_width: 0.155 * size, ..desk } } else { desk }
    }

    /// What stands round the plots in place of the bars and panels. `viewed` is the run that the plots show.
    pub(in crate::app) fn presenter_panels(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        viewed: &Session,
        sliders: &mut Sliders,
        actions: &mut Actions,
    ) {
        let size = type_size(ui);
        let frame = Frame::side_top_panel(ui.style());
        let foot = Panel::bottom("read-out").frame(frame.inner_margin(Margin::symmetric(16, 2)));
        foot.resizable(false).show(ui, |ui| self.read_out(ui, size, viewed));
        if let Some(open) = &self.open {
            let room = ui.available_size();
            let view = &open.beat().view;
            let lanes = open.beat().scenario.lanes().len();
            let in_lanes = view.kind == PlotKind::Stability
                || !(view.is_overlaid(&open.beat().scenario) || view.kind.family() == Family::Study);
            let columns = if open.beat().inspect {
                3
            } else if in_lanes {
                lanes.max(2)
            } else {
                2
            };
            let beside = (1.0 - COLUMN) * room.x >= size * LANE_EMS * columns as f32;
            let most = if beside { vec2(COLUMN * room.x, room.y) } else { vec2(room.x, BAND * room.y) };
            let (text_size, height) = open.fit(ui, most - MARGIN.sum() - Vec2::splat(4.0), (1.25 * size).round());
            let panel = if beside {
                Panel::left("beat beside").exact_size(most.x)
            } else {
                Panel::top("beat above").exact_size((height + MARGIN.sum().y + 4.0).min(most.y))
            };
            panel.frame(frame.inner_margin(MARGIN)).resizable(false).show(ui, |ui| {
                ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
                    ui.set_max_width((most.x - MARGIN.sum().x - 4.0).max(0.0));
                    open.slide(ui, text_size);
                });
            });
        }
        if self.sliders {
            let panel = Panel::right("presenter sliders").frame(frame).resizable(false).exact_size(11.5 * size);
            panel.show(ui, |ui| {
                prose::set_size(ui, 0.85 * size);
                sliders.show_scrolling(ui, session, actions);
            });
        }
    }

    fn read_out(&mut self, ui: &mut Ui, size: f32, session: &Session) {
        prose::set_size(ui, 0.9 * size);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.2 * size;

            // While a long seek is under way, the plots are not yet at the cursor.
            let step = session.timeline().now().step();
            let dt = session.scenario().schedule().dt(step);
            ui.label(if session.is_playing() { "▶" } else { "⏸" });
            let system = session.scenario().system();
            let time = transport::time_text(session, session.scenario().schedule().time(step));
            ui.label(format!("dt = {}", system.amount(number::parameter(dt), "s")));
            ui.label(format!("t = {}", system.amount(time, "s")));
            ui.label(format!("{} {}", tr!(step), step));
            if session.is_slowed() {
                ui.colored_label(theme::colour(ui, Ink::Warning), tr!(slowed_cannot_keep_up));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let leave = Button::new(RichText::new("Esc").small().weak()).frame_when_inactive(false);
                if ui.add(leave).accessible_name(tr!(stop_presenting)).clicked() {
                    self.present(&ui.ctx().clone(), false);
                }
                if let Some(open) = &self.open {
                    ui.add(Label::new(RichText::new(&open.lesson.title).small().weak()).truncate());
                }
            });
        });
    }
}

impl OpenLesson {
    fn slide(&self, ui: &mut Ui, size: f32) {
        prose::set_size(ui, size);
        self.words(ui);
        if let Some(exercise) = &self.beat().exercise {
            self.prose(ui, &exercise.choices_in_words());
        }
        self.answer(ui);
    }

    /// For the lecturer's own screen. Gives whether it stays open.
    fn notes_window(&self, ctx: &Context) -> bool {
        let builder = egui::ViewportBuilder::default()
            .with_title(tr!(speaker_notes))
            .with_inner_size([460.0, 360.0])
            .with_active(false);
        let (is_closed, keys) =
            ctx.show_viewport_immediate(egui::ViewportId::from_hash_of("speaker notes"), builder, |ui, class| {
                egui::CentralPanel::default().show(ui, |ui| {
                    ScrollArea::vertical().show(ui, |ui| {
                        prose::set_size(ui, 20.0);
                        ui.label(theme::bold(&self.beat().heading));
                        let notes = &self.beat().notes;
                        self.prose(ui, if notes.is_empty() { tr!(this_beat_has_no_notes) } else { notes });
                        if let Some(next) = self.lesson.beats.get(self.index + 1) {
                            ui.weak(tr!(next_beat_is, heading = next.heading));
                        }
                    });
                });
                let is_own_window = class == egui::ViewportClass::Immediate;
                let is_key = |event: &&egui::Event| is_own_window && matches!(event, egui::Event::Key { .. });
                ui.input(|input| {
                    (
                        input.viewport().close_requested(),
                        input.events.iter().filter(is_key).cloned().collect::<Vec<_>>(),
                    )
                })
            });
        // The clicker works whichever window has the keyboard.
        ctx.input_mut(|input| input.events.extend(keys));
        !is_closed
    }

    /// The largest type, up to `largest`, at which the slide fits `room`; and its height then.
    fn fit(&self, ui: &mut Ui, room: Vec2, largest: f32) -> (f32, f32) {
        let beat = self.beat();
        let slot = Id::unique("fitted slide");
        let words = (
            self.introduction(),
            beat.role.label(),
            &beat.heading,
            &beat.markdown,
            beat.exercise.as_ref().map(|exercise| exercise.choices_in_words()),
            self.shown_answer(),
        );
        let key = slot.with((words, [room.x, room.y, largest, ui.pixels_per_point()].map(f32::to_bits)));
        if let Some((_, fitted)) =
            ui.data(|data| data.get_temp::<(Id, (f32, f32))>(slot)).filter(|stored| stored.0 == key)
        {
            return fitted;
        }
        let mut size = largest;
        let fitted = loop {
            let place = Rect::from_min_size(ui.max_rect().min, room.max(Vec2::splat(1.0)));
            let mut trial =
                ui.new_child(UiBuilder::new().scope_id(key.with(size.to_bits())).max_rect(place).invisible());
            self.slide(&mut trial, size);
            let taken = trial.min_rect().size();
            if (taken.y <= room.y && taken.x <= room.x + 2.0) || size <= SMALLEST {
                break (size, taken.y);
            }
            size = (0.96 * size).floor();
        };
        ui.data_mut(|data| data.insert_temp(slot, (key, fitted)));
        fitted
    }
}
