//! The lesson beside the plots: its text, its exercise, and the way through it.

use egui::{Align, Button, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Sense, Ui, vec2};

use super::answers::{self, Answers};
use super::dialogs::LessonDialog;
use super::{LessonSource, Lessons, OpenLesson, prose};
use crate::app::actions::Actions;
use crate::app::session::Session;
use crate::app::sliders::Sliders;
use crate::app::theme;
use crate::base::i18n::tr;
use crate::document::lesson::BUILTINS;
use crate::document::link::Course;
use crate::figure::Ink;

impl Lessons {
    /// It also holds the sliders.
    pub(in crate::app) fn panel(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        sliders: &mut Sliders,
        actions: &mut Actions,
    ) {
        self.note_what_is_awaited(session);
        let room = ui.available_size();
        let narrow = room.x < 700.0;
        let panel = if narrow {
            Panel::top("lesson above").exact_size(0.5 * room.y)
        } else {
            Panel::left("lesson").exact_size((0.3 * room.x).clamp(320.0, 480.0))
        };
        let frame = Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(if narrow { 12 } else { 16 }, 6));
        panel.frame(frame).resizable(false).show(ui, |ui| {
            self.head(ui, narrow);
            let beat_without_sliders = self.open.as_ref().filter(|_| !self.sliders).map(|open| open.index);
            let part = Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
            Panel::bottom("beats").frame(part).resizable(false).show(ui, |ui| self.foot(ui, narrow, actions));
            let Some(open) = &mut self.open else { return };
            // Above the plots there is no room for two scrolling parts.
            let split = self.sliders && !narrow;
            let height = ui.available_height() * if split { 0.7 } else { 1.0 };
            let text = ScrollArea::vertical().id_salt((&open.lesson.name, open.index)).auto_shrink([false, true]);
            text.max_height(height).min_scrolled_height(0.0).show(ui, |ui| {
                prose::set_size(ui, (room.x / 75.0).clamp(16.0, 20.0).round());
                open.slide(session).words(ui);
                open.exercise(ui, &mut self.answers, actions);
                if open.is_last() && open.has_exercises() && ui.button(tr!(save_my_answers)).clicked() {
                    self.dialog = Some(LessonDialog::HandIn(String::new()));
                }
                open.folded_parts(ui);
                if self.sliders && narrow {
                    // They were asked for just now, and are out of sight under the text.
                    if beat_without_sliders == Some(open.index) {
                        ui.scroll_to_cursor(Some(Align::TOP));
                    }
                    sliders.show(ui, session, actions);
                }
            });
            if split {
                ui.separator();
                sliders.show_scrolling(ui, session, actions);
            }
        });
    }

    /// Above the plots, the text needs the room of the title.
    fn head(&mut self, ui: &mut Ui, narrow: bool) {
        let Some(open) = &self.open else { return };
        if narrow {
            return open.progress(ui, &self.answers);
        }
        let close = ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let close = ui.add(Button::new("✕").frame_when_inactive(false)).accessible_name(tr!(close_the_lesson));
                let title = Label::new(RichText::new(&open.lesson.title).small().weak()).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
                close.clicked()
            })
            .inner
        });
        open.progress(ui, &self.answers);
        if close.inner {
            self.close();
        }
    }

    fn foot(&mut self, ui: &mut Ui, narrow: bool, actions: &mut Actions) {
        let Some(open) = &self.open else { return };
        let index = open.index;
        let is_last = open.is_last();
        let mut rest =
            BUILTINS.iter().skip_while(|builtin| open.source != LessonSource::Course(Course::Builtin(builtin.name)));
        let sequel = rest.nth(1).filter(|_| is_last);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let button = |text: &str| Button::new(text.to_owned()).min_size(vec2(30.0, 30.0));
            if narrow && ui.add(button("✕")).accessible_name(tr!(close_the_lesson)).clicked() {
                self.close();
            }
            if ui.add_enabled(index > 0, button(tr!(back))).on_hover_text("PageUp").clicked() {
                self.turn_page(false, actions);
            }
            let name = tr!(back_to_the_start_of_the_beat);
            if ui.add(button("↺")).accessible_name(name).on_hover_text(format!("{name}  (Backspace)")).clicked() {
                self.start_beat(actions);
            }
            self.sliders ^= ui.add(button(tr!(sliders)).selected(self.sliders)).clicked();
            let next = Button::new(theme::bold(if sequel.is_some() { tr!(next_lesson) } else { tr!(next) }));
            let next = next.min_size(vec2(ui.available_width().max(0.0), 30.0));
            if ui.add_enabled(!is_last || sequel.is_some(), next).clicked() {
                match sequel {
                    Some(builtin) => self.start_builtin(builtin, actions),
                    None => self.turn_page(true, actions),
                }
            }
        });
    }
}

impl OpenLesson {
    pub(super) fn prose(&self, ui: &mut Ui, markdown: &str) {
        prose::show(ui, markdown, &self.lesson.pictures);
    }

    /// A segment for each beat, filled as far as this one, and green for a finished exercise.
    fn progress(&self, ui: &mut Ui, answers: &Answers) {
        let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width().max(0.0), 4.0), Sense::hover());
        let pitch = bar.width() / self.lesson.beats.len() as f32;
        for index in 0..self.lesson.beats.len() {
            let visuals = ui.visuals();
            let colour = if index <= self.index { visuals.hyperlink_color } else { visuals.widgets.inactive.bg_fill };
            let colour =
                if answers.has_finished(self, index) == Some(true) { theme::colour(ui, Ink::Good) } else { colour };
            let size = vec2(pitch - (0.2 * pitch).min(3.0), bar.height());
            ui.painter().rect_filled(
                egui::Rect::from_min_size(bar.min + vec2(index as f32 * pitch, 0.0), size),
                2.0,
                colour,
            );
        }
    }

    /// The worked answer, once it has been asked for.
    fn answer(&self, ui: &mut Ui) {
        if let Some(answer) = self.shown_answer() {
            crate::app::notices::banner(ui, Ink::Good, |ui| self.prose(ui, answer));
        }
    }

    fn exercise(&mut self, ui: &mut Ui, record: &mut Answers, actions: &mut Actions) {
        let Some(exercise) = &self.beat().exercise else { return };
        let mut reply = record.reply(self, self.index);
        answers::ask(ui, exercise, &self.lesson.pictures, &mut reply);
        let name = if self.answer_shown { tr!(hide_the_worked_answer) } else { tr!(show_the_worked_answer) };
        let is_switched = !exercise.answer.is_empty() && ui.button(name).clicked();
        reply.saw_answer |= is_switched && !self.answer_shown && !exercise.is_finished(&reply);
        record.record(self, reply);
        if is_switched {
            self.show_answer(!self.answer_shown, actions);
        }
        self.answer(ui);
        if is_switched {
            ui.scroll_to_cursor(None);
        }
    }

    /// The longer account, the speaker notes, and after the last beat the sources.
    fn folded_parts(&self, ui: &mut Ui) {
        let exercise = self.beat().exercise.as_ref();
        let of_the_answer = exercise.filter(|_| self.shown_answer().is_some()).map_or("", |exercise| &exercise.more);
        for (name, text) in [(tr!(more_on_the_answer), of_the_answer), (tr!(more_on_this), &self.beat().more)] {
            if !text.is_empty() {
                ui.collapsing(name, |ui| self.prose(ui, text));
            }
        }
        if !self.beat().notes.is_empty() {
            ui.collapsing(tr!(speaker_notes), |ui| self.prose(ui, &self.beat().notes));
        }
        if self.is_last() && !self.lesson.sources.is_empty() {
            ui.collapsing(tr!(sources), |ui| self.prose(ui, &self.lesson.sources));
        }
    }
}
