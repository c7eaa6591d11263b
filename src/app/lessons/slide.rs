//! A beat's words as a slide: where they stand, how large they are, and what waits for the end of the run.

use std::hash::Hash;

use egui::{Context, Frame, Id, Margin, Panel, Rect, RichText, ScrollArea, Ui, UiBuilder, Vec2, vec2};

use super::presenter::type_size;
use super::{Lessons, OpenLesson, prose};
use crate::app::session::Session;
use crate::app::{notices, theme};
use crate::base::i18n::tr;
use crate::document::lesson::{Beat, BeatRole, Lesson};
use crate::figure::Ink;
use crate::plots::{Family, PlotKind};

/// Points. Text that does not fit even at this size is scrolled, so that none is lost.
const SMALLEST: f32 = 9.0;
/// The most of the height that text above the plots takes, and the part of the width beside them.
const BAND: f32 = 0.4;
const COLUMN: f32 = 0.33;
/// The margin round the text, in sizes of the plots' type. Above the plots it has less height.
const MARGIN: f32 = 1.4;
const BAND_MARGIN: f32 = 0.8;
/// Points that are left for a panel's edge and for rounding.
const SLACK: f32 = 4.0;
/// What a lane needs across, in sizes of its type.
const LANE_EMS: f32 = 10.0;
/// The shortest line of text, in sizes of its type: about four words.
const LINE_EMS: f32 = 11.0;
/// The range of a lesson's type, in sizes of the plots' type. A slide that needs less is shrunk alone.
const SHARED_SIZES: [f32; 2] = [0.9, 1.5];
/// The slides that settle a lesson's type. All are laid out in one frame, so a very long lesson gives its fullest.
const SAMPLED: usize = 16;

/// The step that the session must reach before the beat's conclusion shows, if it has yet to.
fn awaited_step(beat: &Beat, session: &Session) -> Option<u64> {
    // By its time, since the reader may have changed dt.
    let time = beat.scenario.schedule().time(beat.play_to?);
    let end = session.scenario().schedule().step_at(time).min(session.scenario().steps());
    (session.step() < end).then_some(end)
}

/// `work`, done again only when `key` changes.
fn remembered<T: Clone + Send + Sync + 'static>(
    ctx: &Context,
    slot: &str,
    key: impl Hash,
    work: impl FnOnce() -> T,
) -> T {
    let (slot, key) = (Id::unique(slot), egui::util::hash((key, ctx.pixels_per_point().to_bits())));
    let known = ctx.data(|data| data.get_temp::<(u64, T)>(slot)).filter(|known| known.0 == key);
    known.map(|known| known.1).unwrap_or_else(|| {
        let value = work();
        ctx.data_mut(|data| data.insert_temp(slot, (key, value.clone())));
        value
    })
}

/// The room that `show` takes at this width.
fn measure(ui: &mut Ui, width: f32, show: impl FnOnce(&mut Ui)) -> Vec2 {
    let place = Rect::from_min_size(ui.max_rect().min, vec2(width, ui.max_rect().height()).max(Vec2::splat(1.0)));
    let mut trial = ui.new_child(UiBuilder::new().max_rect(place).invisible());
    show(&mut trial);
    trial.min_rect().size()
}

/// One page of a beat.
#[derive(Clone, Copy)]
pub(super) struct Slide<'a> {
    lesson: &'a Lesson,
    index: usize,
    has_text: bool,
    has_answer: bool,
    /// Whether the conclusion waits, and if so whether the run is under way.
    waiting: Option<bool>,
}

/// Where a slide stands in the room that it shares with the plots.
struct Place {
    is_beside: bool,
    margin: Margin,
    /// The most that its text may take.
    room: Vec2,
}

impl Place {
    fn of(beat: &Beat, room: Vec2, size: f32) -> Self {
        let view = &beat.view;
        let in_lanes = view.kind == PlotKind::Stability
            || !(view.is_overlaid(&beat.scenario) || view.kind.family() == Family::Study);
        let lanes = if in_lanes { beat.scenario.lanes().len().min(view.columns.unwrap_or(usize::MAX)) } else { 1 };
        let columns = match beat.role {
            _ if beat.inspect => 3,
            BeatRole::Remember => 2,
            _ => lanes.max(2),
        };
        let is_beside = (1.0 - COLUMN) * room.x >= size * LANE_EMS * columns as f32;
        let margin =
            Margin::symmetric((MARGIN * size) as i8, (if is_beside { MARGIN } else { BAND_MARGIN } * size) as i8);
        let most = if is_beside { vec2(COLUMN * room.x, room.y) } else { vec2(room.x, BAND * room.y) };
        Self { is_beside, margin, room: (most - margin.sum() - Vec2::splat(SLACK)).max(Vec2::splat(1.0)) }
    }
}

impl<'a> Slide<'a> {
    fn of(lesson: &'a Lesson, index: usize) -> Self {
        Self { lesson, index, has_text: true, has_answer: false, waiting: None }
    }

    fn beat(&self) -> &'a Beat {
        &self.lesson.beats[self.index]
    }

    fn prose(&self, ui: &mut Ui, markdown: &str) {
        prose::show(ui, markdown, &self.lesson.pictures);
    }

    /// The beat's role, number, heading and text.
    pub(super) fn words(&self, ui: &mut Ui) {
        let (beat, size) = (self.beat(), theme::em(ui));
        if self.index == 0 && self.has_text && !self.lesson.introduction.is_empty() {
            ui.scope(|ui| {
                ui.visuals_mut().override_text_color = Some(ui.visuals().weak_text_color());
                self.prose(ui, &self.lesson.introduction);
            });
        }
        let place = format!("{} {}/{}", beat.role.label(), self.index + 1, self.lesson.beats.len());
        let place = theme::bold(place).color(ui.visuals().hyperlink_color);
        let heading = theme::bold(&beat.heading).heading();
        if ui.available_width() > 20.0 * size {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(0.5 * size, 0.0);
                (ui.label(place.heading()), ui.label(heading))
            });
        } else {
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                (ui.label(place), ui.label(heading))
            });
        }
        ui.add_space(0.2 * size);
        if self.has_text {
            let (opening, conclusion) = beat.opening_and_conclusion();
            self.prose(ui, opening);
            self.conclusion(ui, conclusion);
        }
    }

    /// While it waits it takes the same room, so that nothing moves when it appears.
    fn conclusion(&self, ui: &mut Ui, markdown: &str) {
        if markdown.is_empty() {
            return;
        }
        let Some(is_playing) = self.waiting else { return drop(ui.scope(|ui| self.prose(ui, markdown))) };
        let width = ui.available_width();
        let key = (markdown, [width, theme::em(ui)].map(f32::to_bits));
        let ctx = ui.ctx().clone();
        let height = remembered(&ctx, "conclusion", key, || measure(ui, width, |ui| self.prose(ui, markdown)).y);
        let (_, room) = ui.allocate_space(vec2(width, height));
        if !is_playing {
            ui.new_child(UiBuilder::new().max_rect(room))
                .label(RichText::new(tr!(play_on_to_read_the_result)).small().weak());
        }
    }

    fn show(&self, ui: &mut Ui, size: f32) {
        prose::set_size(ui, size);
        ui.spacing_mut().item_spacing.y = (0.25 * size).round();
        self.words(ui);
        let Some(exercise) = &self.beat().exercise else { return };
        if self.has_text {
            ui.spacing_mut().item_spacing.y = 0.0;
            self.prose(ui, &exercise.choices_in_words());
        }
        if self.has_answer {
            notices::banner(ui, Ink::Good, |ui| self.prose(ui, &exercise.answer));
        }
    }

    /// The largest type within `sizes` at which it fits `room`, or else the smallest; and its height then.
    fn fit(&self, ui: &mut Ui, room: Vec2, [smallest, mut size]: [f32; 2]) -> (f32, f32) {
        loop {
            let taken = measure(ui, room.x, |ui| Self { waiting: None, ..*self }.show(ui, size));
            if (taken.y <= room.y && taken.x <= room.x + 2.0) || size <= smallest {
                return (size, taken.y);
            }
            size = (0.96 * size).floor().max(smallest);
        }
    }
}

/// The largest type at which each of the lesson's slides fits its part of `room`.
fn shared_size(lesson: &Lesson, ui: &mut Ui, room: Vec2) -> f32 {
    let hall = type_size(ui);
    let [smallest, largest] = SHARED_SIZES.map(|factor| (factor * hall).round());
    let largest = largest.min((COLUMN * room.x - 2.0 * MARGIN * hall) / LINE_EMS).floor().max(smallest);
    let mut beats: Vec<usize> = (0..lesson.beats.len()).collect();
    beats.sort_by_key(|&index| std::cmp::Reverse(lesson.beats[index].markdown.len()));
    let slides = beats.into_iter().take(SAMPLED).flat_map(|index| {
        let slide = Slide::of(lesson, index);
        let answer = slide.beat().exercise.as_ref().map(|_| Slide { has_text: false, has_answer: true, ..slide });
        [slide].into_iter().chain(answer)
    });
    slides.fold(largest, |size, slide| slide.fit(ui, Place::of(slide.beat(), room, hall).room, [smallest, size]).0)
}

impl Lessons {
    /// So that turning the page ends the run, and does not skip its conclusion.
    pub(super) fn note_what_is_awaited(&mut self, session: &Session) {
        self.awaited = self.beat().and_then(|beat| awaited_step(beat, session));
    }
}

impl OpenLesson {
    /// The open beat, without its answer.
    pub(super) fn slide(&self, session: &Session) -> Slide<'_> {
        let waiting = awaited_step(self.beat(), session).map(|_| session.is_playing());
        Slide { waiting, ..Slide::of(&self.lesson, self.index) }
    }

    /// A panel beside the plots, or above them when the lanes need the width.
    pub(super) fn slide_panel(&self, ui: &mut Ui, session: &Session) {
        let (room, hall, ctx) = (ui.available_size(), type_size(ui), ui.ctx().clone());
        let place = Place::of(self.beat(), room, hall);
        let key = (self.lesson.text(), self.lang.code(), [room.x, room.y, hall].map(f32::to_bits));
        let shared = remembered(&ctx, "type of the lesson", key, || shared_size(&self.lesson, ui, room));
        let mut slide = Slide { has_answer: self.shown_answer().is_some(), ..self.slide(session) };
        let (has_text, (size, height)) = remembered(&ctx, "fitted slide", (key, self.index, slide.has_answer), || {
            // An answer takes the place of its question, where both would not fit.
            let has_text = !slide.has_answer || slide.fit(ui, place.room, [shared; 2]).1 <= place.room.y;
            (has_text, Slide { has_text, ..slide }.fit(ui, place.room, [SMALLEST, shared]))
        });
        slide.has_text = has_text;
        let whole = vec2(place.room.x, height.min(place.room.y)) + place.margin.sum() + Vec2::splat(SLACK);
        let panel = match place.is_beside {
            true => Panel::left("beat beside").exact_size(whole.x),
            false => Panel::top("beat above").exact_size(whole.y),
        };
        panel.frame(Frame::side_top_panel(ui.style()).inner_margin(place.margin)).resizable(false).show(ui, |ui| {
            ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
                ui.set_max_width(place.room.x);
                slide.show(ui, size);
            });
        });
    }
}
