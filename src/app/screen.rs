//! One value for all that makes the screen. A step of undo is such a value, and stored work is one written down
//! (`settings/work.rs`), so whatever is added here comes back in both.
//!
//! The editors' drafts and the building board stand beside it. They are stored too, but undo never takes typing away.

use egui::Id;

use super::App;
use super::homework::{HandIns, Homework};
use super::lessons::Place;
use super::session::Bench;
use crate::document::FigureSettings;
use crate::plots::View;
use crate::scenario::Scenario;

#[derive(Clone)]
pub(super) struct Screen {
    /// Of the piece of work that it shows, among the stored ones.
    pub id: String,
    pub bench: Bench,
    pub lesson: Option<Place>,
    pub homework: Option<HandIns>,
}

impl App {
    pub(super) fn screen(&self) -> Screen {
        Screen {
            id: self.keeper.id.clone(),
            bench: self.session.bench(),
            lesson: self.lessons.bookmark(),
            homework: self.homework.as_ref().map(Homework::hand_ins),
        }
    }

    /// Shows `screen` in place of the present one, paused.
    pub(super) fn put_up(&mut self, screen: Screen) {
        let Screen { id, bench, lesson, homework } = screen;
        self.keeper.go_on_with(id);
        self.session.set_bench(bench);
        self.lessons.return_to(lesson);
        let before = self.homework.take();
        self.homework = homework.map(|hand_ins| Homework::showing(hand_ins, before));
    }

    /// Call it before anything changes that undo is to bring back.
    pub(super) fn begin_a_step(&mut self) {
        let screen = self.screen();
        self.session.end_any_gesture();
        self.session.history.record(screen);
    }

    /// Runs an edited scenario. Consecutive changes with the same `gesture` are one step to undo.
    pub(super) fn change(&mut self, scenario: &Scenario, gesture: Option<Id>) {
        if scenario == self.session.scenario() {
            return;
        }
        if !gesture.is_some_and(|gesture| self.session.is_in_gesture(gesture)) {
            self.begin_a_step();
        }
        self.session.change(scenario, gesture);
    }

    /// Looking at a run in another way is no step to undo. Writing in its figure is one, or undo would take the words
    /// away together with an earlier change.
    pub(super) fn edit_figure(&mut self, change: impl FnOnce(&mut View, &mut FigureSettings)) {
        let viewed = self.viewed();
        let (mut view, mut page) = (viewed.view.clone(), viewed.page.clone());
        change(&mut view, &mut page);
        let is_written_in = (&view.words, &view.x, &view.y, &page)
            != (&viewed.view.words, &viewed.view.x, &viewed.view.y, &viewed.page);
        if is_written_in && !self.shows_a_students_run() && !self.session.history.is_taking_words {
            self.begin_a_step();
            self.session.history.is_taking_words = true;
        }
        let viewed = self.viewed_mut();
        (viewed.view, viewed.page) = (view, page);
    }

    /// Back to step 0, without the wind, impulses and grabs added since the scenario was opened.
    pub(super) fn reset(&mut self) {
        if !self.shows_a_students_run()
            && let Some(scenario) = self.notices.check(self.session.without_added_events())
        {
            self.change(&scenario, None);
        }
        self.viewed_mut().seek(0);
    }

    pub(super) fn undo(&mut self) {
        let present = self.screen();
        let past = self.session.history.undo(present);
        self.travel_to(past);
    }

    pub(super) fn redo(&mut self) {
        let present = self.screen();
        let future = self.session.history.redo(present);
        self.travel_to(future);
    }

    fn travel_to(&mut self, screen: Option<Screen>) {
        let Some(screen) = screen else { return };
        if screen.id != self.keeper.id {
            self.set_work_aside();
        }
        self.put_up(screen);
    }
}
