//! Teaching from the window: the open lesson, what its beats do to the session, and their keys.

mod answers;
mod dialogs;
mod menu;
mod panel;
mod place;
mod presenter;
mod prose;
mod sharing_answers;
mod slide;
#[cfg(test)]
mod slide_tests;
mod source;
#[cfg(test)]
mod tests;

pub(super) use place::Place;
pub(super) use presenter::type_size as hall_type_size;
pub(super) use prose::set_size as set_type_size;

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use egui::{Context, Event, Key};

use self::source::{LessonSource, Watch};
use super::actions::{Action, Actions};
use super::session::Session;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Lang, tr};
use crate::document::lesson::{AnswerKey, Beat, BeatRole, Lesson};
use crate::plots::View;

#[derive(Default)]
pub(crate) struct Lessons {
    open: Option<OpenLesson>,
    watch: Option<Watch>,
    /// Whether the sliders share the room with the beat's text.
    sliders: bool,
    presenting: bool,
    blank: bool,
    /// The step that the conclusion on screen is waiting for.
    awaited: Option<u64>,
    /// Whether the speaker notes have a window of their own while presenting.
    notes_window: bool,
    dialog: Option<dialogs::LessonDialog>,
    pub(super) answers: answers::Answers,
}

/// A lesson, and the reader's place in it.
#[derive(Clone)]
struct OpenLesson {
    lesson: Rc<Lesson>,
    source: LessonSource,
    /// The language that was asked for when it was read.
    lang: Lang,
    /// Always one of the lesson's beats.
    index: usize,
    answer_shown: bool,
    /// A link to the lesson, once the settings have asked for one. With pictures it is slow to make.
    link: Rc<OnceCell<Option<String>>>,
}

impl OpenLesson {
    /// A beat past the end is taken for the last, as a later release may have shortened the lesson.
    fn new(lesson: Lesson, source: LessonSource, index: usize) -> Self {
        let index = index.min(lesson.beats.len() - 1);
        Self {
            lesson: lesson.into(),
            source,
            lang: Lang::current(),
            index,
            answer_shown: false,
            link: Default::default(),
        }
    }

    /// A number is found by trying.
    fn needs_sliders(&self) -> bool {
        self.beat().exercise.as_ref().is_some_and(|exercise| matches!(exercise.key, AnswerKey::Number(_)))
    }

    fn has_exercises(&self) -> bool {
        self.lesson.beats.iter().any(|beat| beat.exercise.is_some())
    }

    /// Shows the worked answer with its own picture or else the whole run, or takes both away again.
    fn show_answer(&mut self, is_shown: bool, actions: &mut Actions) {
        if self.lesson.beats[self.index].answered.is_some() {
            return actions.push(Action::StartBeat(Place::of(Self { answer_shown: is_shown, ..self.clone() }).into()));
        }
        self.answer_shown = is_shown;
        let reveal = is_shown || self.beat().view.reveal;
        actions.edit_view(move |view| view.reveal = reveal);
        // The read-out then shows the answer, and not the value at the start. One with no moment of its own has the end.
        if let Some(step) = self.beat().answer_step().or((self.beat().step == 0).then_some(u64::MAX)) {
            actions.push(Action::Seek(if is_shown { step } else { self.beat().step }));
        }
    }

    /// Whether a presented answer is a page of its own. A prediction is answered by the run that follows.
    fn has_an_answer_page(&self) -> bool {
        let beat = self.beat();
        beat.exercise.as_ref().is_some_and(|exercise| {
            !exercise.answer.is_empty() && (beat.role != BeatRole::Predict || exercise.choices().is_empty())
        })
    }

    fn beat(&self) -> &Beat {
        let asked = &self.lesson.beats[self.index];
        asked.answered.as_deref().filter(|_| self.answer_shown).unwrap_or(asked)
    }

    fn is_last(&self) -> bool {
        self.index + 1 == self.lesson.beats.len()
    }

    fn shown_answer(&self) -> Option<&str> {
        self.beat().exercise.as_ref().filter(|_| self.answer_shown).map(|exercise| exercise.answer.as_str())
    }

    fn missing_picture(&self) -> Option<Error> {
        let LessonSource::File(path) = &self.source else { return None };
        Some(self.lesson.pictures.faults().next()?.clone().in_file(path.display()))
    }

    /// Stays at this beat, in another version of the lesson.
    fn take_the_text_of(&mut self, other: Self) {
        *self = Self { index: self.place_in(&other.lesson), answer_shown: self.answer_shown, ..other };
    }

    /// Asks for this beat from its start. The text changes together with the plots, as one step to undo.
    fn start(self, actions: &mut Actions) {
        actions.push(Action::StartBeat(Place::at_the_start(self).into()));
    }

    /// Where this beat is in another version of the lesson: under its heading if that has only
    /// moved, or else at the same number.
    fn place_in(&self, lesson: &Lesson) -> usize {
        let is_same = |beat: &Beat| (beat.role, &beat.heading) == (self.beat().role, &self.beat().heading);
        let same = lesson.beats.iter().enumerate().filter(|(_, beat)| is_same(beat)).map(|(index, _)| index);
        same.min_by_key(|index| index.abs_diff(self.index)).unwrap_or(self.index.min(lesson.beats.len() - 1))
    }
}

impl Lessons {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(super) fn beat(&self) -> Option<&Beat> {
        self.open.as_ref().map(OpenLesson::beat)
    }

    /// Whether a question is waiting and nothing has been tried yet. The stage then keeps to itself
    /// what would give the answer away: warnings, the formula, and which lanes are stable.
    pub(super) fn is_asking(&self, session: &Session) -> bool {
        self.open.as_ref().is_some_and(|open| {
            let beat = open.beat();
            let asks = beat.role == BeatRole::Predict || (beat.exercise.is_some() && !open.answer_shown);
            asks && session.step() == beat.step && *session.scenario() == beat.scenario
        })
    }

    /// Whether the axes have the ranges that the beat gave them, which are no zoom of the user's.
    pub(super) fn has_framed(&self, view: &View) -> bool {
        self.open
            .as_ref()
            .is_some_and(|open| (open.beat().view.time, &open.beat().view.axes) == (view.time, &view.axes))
    }
}

fn show_the_same_experiment(a: &Beat, b: &Beat) -> bool {
    (&a.scenario, &a.view, a.play_to, a.speed, a.inspect) == (&b.scenario, &b.view, b.play_to, b.speed, b.inspect)
}

fn start_at(index: usize, source: LessonSource, lesson: Result<Lesson>, actions: &mut Actions) {
    let Some(lesson) = actions.check(lesson) else { return };
    let open = OpenLesson::new(lesson, source, index);
    let fault = open.missing_picture();
    open.start(actions);
    fault.into_iter().for_each(|fault| actions.push(Action::Report(fault)));
}

impl Lessons {
    pub(super) fn open_file(&mut self, path: &Path, lesson: Result<Lesson>, actions: &mut Actions) {
        // A broken file is watched too, so that mending it opens it.
        self.watch = Watch::of(path);
        self.start(LessonSource::File(path.to_owned()), lesson, actions);
    }

    fn start(&self, source: LessonSource, lesson: Result<Lesson>, actions: &mut Actions) {
        start_at(0, source, lesson, actions);
    }

    /// Swaps in another version of the open lesson. The session is left alone unless the beat now asks for another.
    fn replace(&mut self, source: LessonSource, actions: &mut Actions) {
        let (Some(lesson), Some(open)) = (actions.check(source.read()), &mut self.open) else { return };
        let mut other = open.clone();
        other.take_the_text_of(OpenLesson::new(lesson, source, 0));
        let fault = other.missing_picture();
        if show_the_same_experiment(open.beat(), other.beat()) {
            *open = other;
        } else {
            other.start(actions);
        }
        fault.into_iter().for_each(|fault| actions.push(Action::Report(fault)));
    }

    pub(super) fn close(&mut self) {
        self.open = None;
        self.watch = None;
    }

    /// For when another scenario takes the lesson's place. Its author may be looking for the next beat, so saving its
    /// file opens it again.
    pub(super) fn leave(&mut self) {
        if let (Some(open), Some(watch)) = (self.open.take(), &mut self.watch) {
            watch.beat = open.index;
        }
    }

    /// Does nothing if the lesson has no such beat.
    fn go_to_beat(&self, index: usize, actions: &mut Actions) {
        if let Some(open) = self.open.as_ref().filter(|open| index < open.lesson.beats.len()) {
            OpenLesson { index, ..open.clone() }.start(actions);
        }
    }

    /// Back to the start of the open beat. The sliders stay as they are.
    fn start_beat(&self, actions: &mut Actions) {
        if let Some(open) = &self.open {
            actions.push(Action::StartBeat(Place::at_the_start(open.clone()).with_sliders(self.sliders).into()));
        }
    }

    /// What a clicker's two buttons do.
    fn turn_page(&mut self, forward: bool, actions: &mut Actions) {
        if let Some(end) = self.awaited.take().filter(|_| forward && self.is_open()) {
            return actions.push(Action::Seek(end));
        }
        match &mut self.open {
            // A lecturer has no answer box, so the worked answer, with the whole run, is a page of its own.
            Some(open) if self.presenting && open.has_an_answer_page() && open.answer_shown != forward => {
                open.show_answer(forward, actions)
            }
            Some(open) if forward && open.is_last() => actions.push(Action::Tell(tr!(end_of_the_lesson).to_owned())),
            Some(open) => {
                if let Some(index) = open.index.checked_add_signed(if forward { 1 } else { -1 }) {
                    self.go_to_beat(index, actions);
                }
            }
            None if forward => actions.push(Action::TogglePlay),
            None => actions.push(Action::Reset),
        }
    }

    /// Reads the lesson again if the language has changed or its file has been saved.
    pub(super) fn follow_language_and_file(&mut self, ctx: &Context, actions: &mut Actions) {
        if let Some(open) = self.open.as_mut().filter(|open| open.lang != Lang::current()) {
            open.lang = Lang::current();
            if let Some(source) = open.source.translation(open.lang) {
                self.watch = source.watch();
                self.replace(source, actions);
            }
        }
        if let Some(source) = self.watch.as_mut().and_then(|watch| watch.poll(ctx)) {
            actions.push(Action::DismissError);
            if self.open.as_ref().is_some_and(|open| open.source == source) {
                self.replace(source, actions);
            } else {
                let beat = self.watch.as_ref().map_or(0, |watch| watch.beat);
                start_at(beat, source.clone(), source.read(), actions);
            }
        }
    }

    /// Takes the first key for teaching out of the input, and gives whether there was one. Call it before anything else
    /// reads keys, and apply its actions before the next.
    pub(super) fn take_a_key(&mut self, ctx: &Context, actions: &mut Actions) -> bool {
        if ctx.any_popup_open() || ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            return false;
        }
        let mut events = ctx.input_mut(|input| std::mem::take(&mut input.events));
        let found = events.iter().position(|event| match *event {
            Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command && !modifiers.alt => {
                self.teaching_key(ctx, key, actions)
            }
            _ => false,
        });
        found.map(|index| events.remove(index));
        ctx.input_mut(|input| input.events = events);
        found.is_some()
    }

    /// Whether the key meant anything.
    fn teaching_key(&mut self, ctx: &Context, key: Key, actions: &mut Actions) -> bool {
        let is_teaching = self.presenting || self.is_open();
        match key {
            _ if self.blank => self.blank = false,
            Key::F5 => self.present(ctx, !self.presenting),
            Key::PageDown | Key::PageUp if is_teaching => self.turn_page(key == Key::PageDown, actions),
            _ if ctx.text_edit_focused() => return false,
            Key::Backspace if self.is_open() => self.start_beat(actions),
            Key::V if is_teaching => self.sliders = !self.sliders,
            Key::B if self.presenting => self.blank = true,
            // A clicker's button for a blank screen sends this.
            Key::Period if self.presenting && self.is_open() => self.blank = true,
            Key::N if self.presenting && self.is_open() => self.notes_window = !self.notes_window,
            Key::Escape if self.presenting => self.present(ctx, false),
            _ => return false,
        }
        true
    }
}
