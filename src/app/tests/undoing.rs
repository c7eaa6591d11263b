//! Undo and a reload give back the same screen. Screens are compared by what a screen reader finds on them.

use egui::Role;
use egui_kittest::kittest::NodeT as _;

use super::*;
use crate::app::actions::{Action, Dialog};
use crate::document::link::{Content, Link};
use crate::document::{FigureSettings, Origin};
use crate::plots::{PlotKind, View};

const LESSON: &str = include_str!("../../../tests/stored/format-1-screen/answered.md");
const RESULTS: &str = "t,x\n0,1\n0.1,1\n0.2,0.6\n";

impl Window {
    /// The words and numbers of every plot, label and field.
    fn reading(&mut self) -> Vec<String> {
        self.reading_of(&[Role::Image, Role::Label, Role::TextInput, Role::MultilineTextInput])
    }

    pub(in crate::app) fn reading_of(&mut self, roles: &[Role]) -> Vec<String> {
        self.finish_marking();
        while self.app().viewed_mut().work() && !self.app().viewed().is_playing() {
            self.0.step();
        }
        self.settle();
        let nodes = self.0.query_all_by(|node| roles.contains(&node.role()));
        nodes.map(|node| format!("{:?} {:?}", node.accesskit_node().label(), node.value())).collect()
    }

    fn ask(&mut self, action: Action) {
        let mut actions = Actions::default();
        actions.push(action);
        self.app().apply(&mut actions);
        self.settle();
    }

    fn undo(&mut self) {
        self.ask(Action::Undo);
    }

    fn reloaded(&mut self) -> Self {
        let mut window = Self::new();
        window.app().reload(&self.app().page_state());
        window.settle();
        window
    }

    /// As one spell of typing, with a pause after each text.
    fn type_equations(&mut self, texts: &[&str]) {
        self.ask(Action::Show(Dialog::Equations));
        for text in texts {
            self.press(Modifiers::COMMAND, Key::A);
            self.0.get_by_label("Text of the equations").type_text(text);
            self.0.run_steps(12);
        }
        self.press(Modifiers::NONE, Key::Escape);
    }

    fn view(&mut self) -> &mut View {
        &mut self.app().session.view
    }

    fn equations(&mut self) -> String {
        self.app().session.scenario().system().as_equations().unwrap().text().to_owned()
    }
}

fn link_to_free_fall() -> crate::Result<Link> {
    Ok(Link::to(Content::figure(&Scenario::builtin("free-fall")?, FigureSettings::default(), false)))
}

/// Holds that `act` is one step, that undo and redo cross it, and that a reload and a restart keep what it led to.
fn check_step(window: &mut Window, act: impl FnOnce(&mut Window)) {
    let before = window.reading();
    act(window);
    let after = window.reading();
    assert_ne!(before, after);
    assert_eq!(window.reloaded().reading(), after, "a reload");
    window.undo();
    assert_eq!(window.reading(), before, "undo");
    window.ask(Action::Redo);
    assert_eq!(window.reading(), after, "redo");
}

#[test]
fn undo_of_typed_equations_brings_back_the_rows() {
    let mut window = Window::new();
    window.ask(Action::Show(Dialog::Equations));
    check_step(&mut window, |window| window.type_equations(&["y' = -y; y(0) = 1"]));
    window.undo();
    let opening = View::opening(&Experiment::default().scenario);
    assert_eq!(*window.view(), View { step: Some(0), ..opening });
}

#[test]
fn undo_of_a_change_of_dt_brings_back_the_cursor() {
    let mut window = Window::new();
    window.enter("Go to step", "2");
    check_step(&mut window, |window| window.enter("dt, typed", "1"));
    assert_eq!(window.step(), 0);
}

#[test]
fn undo_of_opening_a_scenario_brings_back_the_title_speed_and_inspector() {
    let mut window = Window::new();
    window.enter("dt, typed", "0.05");
    for title in ["Sw", "Swing"] {
        window.ask(Action::SetPage(FigureSettings { title: title.into(), ..Default::default() }.into()));
    }
    window.ask(Action::SetSpeed(4.0));
    window.ask(Action::Inspect(true));
    check_step(&mut window, |window| window.app().open_link(link_to_free_fall()));
    window.undo();
    let session = &window.app().session;
    assert_eq!((session.page.title.as_str(), session.speed, session.inspecting), ("Swing", 4.0, true));
    // The title is a step of its own, and does not go with the change before it.
    window.undo();
    let session = &window.app().session;
    assert_eq!((session.page.title.as_str(), session.scenario().dt()), ("", 0.05));
}

#[test]
fn a_beats_text_and_answer_stay_with_its_plot() {
    let mut window = Window::new();
    check_step(&mut window, |window| window.app().open_files(&vec![("answered.md".into(), LESSON.into())]));
    check_step(&mut window, |window| window.click("Next"));
    window.click("Show the worked answer");
    window.press(Modifiers::NONE, Key::V);
    assert!(window.shows("by adding up") && window.step() == 10 && !window.shows("dt, typed"));
    assert_eq!(window.reloaded().reading(), window.reading());
    check_step(&mut window, |window| window.press(Modifiers::NONE, Key::Backspace));
    assert!(!window.shows("by adding up") && window.step() == 0 && !window.view().reveal);
    check_step(&mut window, |window| window.app().open(Ok(Experiment::default())));
    assert!(!window.shows("How far"));
}

#[test]
fn a_lesson_from_a_file_leaves_with_its_scenario_and_comes_back_when_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("answered.md");
    std::fs::write(&path, LESSON).unwrap();
    let mut window = Window::with(&path, LESSON);
    window.click("Next");
    window.ask(Action::Open(Ok(Experiment::default().into())));
    assert!(!window.shows("How far"));
    std::fs::write(&path, LESSON.replace("How far in", "How far down in")).unwrap();
    window.0.run_steps(25);
    assert!(window.shows("How far down in") && window.app().session.scenario().dt() == 1.0);
    // Undo goes back to the beat, and not to an earlier version of the file.
    window.undo();
    window.undo();
    assert!(window.shows("How far down in"));
}

#[test]
fn a_link_takes_the_place_of_a_students_file() {
    let mut window = Window::new();
    check_step(&mut window, |window| window.app().open_files(&vec![("mine.csv".into(), RESULTS.into())]));
    for key in [Key::Home, Key::Period, Key::E] {
        window.press(Modifiers::NONE, key);
    }
    check_step(&mut window, |window| window.app().open_link(link_to_free_fall()));
    assert!(!window.shows("mine.csv"));
    window.undo();
    for window in [&mut window.reloaded(), &mut window] {
        window.finish_marking();
        let run = window.app().viewed();
        assert_eq!((run.step(), run.inspecting), (1, true), "the student's run is looked at as it was");
    }
}

#[test]
fn reset_drops_a_cut_in_a_built_system_after_a_restart() {
    let mut window = Window::new();
    // As the board hands it over: with no file or built-in to open again.
    let built = Scenario::builtin("elastic-pendulum").unwrap().with("steps", "8").unwrap();
    window.app().open(Ok(Experiment::of(built.clone())));
    let ends = built.system().as_particles().unwrap().particles.iter().map(|particle| particle.name.as_str());
    let scenario = built.edit(|edit| {
        edit.add_event(4, [("cut", ends.collect())]);
        Ok(())
    });
    window.ask(Action::Change { scenario, gesture: None });
    for mut window in [window.reloaded(), Window::restored(window.settings())] {
        assert_eq!(window.app().session.scenario().schedule().events().len(), 1);
        window.press(Modifiers::NONE, Key::R);
        assert!(window.app().session.scenario().schedule().events().is_empty());
    }
}

#[test]
fn stored_sources_and_answers_on_show_open_whole() {
    let mut window = Window::restored(include_str!("../../../tests/stored/format-1-screen/settings.json").to_owned());
    assert!(window.shows("by adding up") && window.shows("dt, typed") && window.step() == 10);
    assert!(window.app().session.provenance.is_a_beat);
    for label in ["Scenario", "Recent experiments", "Cut loose, dt = 0.01"] {
        window.click(label);
    }
    assert_eq!(window.app().session.provenance.origin, Origin::Elsewhere);
    window.press(Modifiers::NONE, Key::R);
    assert_eq!(window.app().session.scenario().schedule().events().len(), 1, "its own event stays, and the cut goes");
}

#[test]
fn the_duration_and_the_typed_end_of_time_follow_each_other() {
    let mut window = Window::new();
    window.0.set_size(egui::vec2(1400.0, 900.0));
    window.type_equations(&["y' = if(t < 10, -y, 0); y(0) = 1; 0 ≤ t ≤ 10"]);
    window.enter("duration, typed", "20");
    assert_eq!(window.equations(), "y' = if(t < 10, -y, 0); y(0) = 1; 0 ≤ t ≤ 20");
    assert_eq!(window.0.get_by_label("Text of the equations").value(), Some(window.equations()));

    window.type_equations(&["y' = -y; y(0) = 1; T = 4; 0 < t < T"]);
    window.enter("T, typed", "6");
    assert_eq!(window.app().session.scenario().steps(), 60);
    window.enter("duration, typed", "8");
    assert!(window.equations().ends_with("t < T") && window.shows("ends at t = 8, not 6"));
}

#[test]
fn another_system_drops_what_was_said_of_the_earlier_one() {
    let mut window = Window::new();
    window.type_equations(&["x' = -y; y' = x; x(0) = 1; y(0) = 0"]);
    let view = window.view();
    (view.kind, view.x, view.y) = (PlotKind::Formula, "x".into(), vec!["x*y".into()]);
    view.rows = vec![PlotKind::Scene, "(x+y)".parse().unwrap(), PlotKind::Path];
    view.hidden = vec!["x".into()];
    view.zoom(PlotKind::Position, Some([1.0, 2.0]), Some([5.0, 6.0]));
    view.words.notes.push("1,1:the top".parse().unwrap());
    view.theory = true;
    let own = view.clone();
    window.app().session.page.title = "A circle".into();

    // A passing state of the text, in which `y` has gone, costs nothing.
    window.type_equations(&["x' = -x; x(0) = 1", "x' = -2y; y' = x; x(0) = 1; y(0) = 0"]);
    assert_eq!((window.view().clone(), window.app().session.page.title.as_str()), (own.clone(), "A circle"));

    window.type_equations(&["u' = -u; u(0) = 1"]);
    let opening = View::opening(window.app().session.scenario());
    assert_eq!(*window.view(), View { step: Some(0), reveal: true, theory: true, ..opening });
    assert_eq!(window.app().session.page.title, "");
    window.undo();
    assert_eq!(*window.view(), own);
}

#[test]
fn a_formula_goes_with_the_line_that_it_uses_and_a_zoom_with_the_end_of_the_run() {
    let mut window = Window::new();
    window.type_equations(&["y' = -y; y(0) = 1; twice = 2y"]);
    let view = window.view();
    (view.kind, view.y, view.time) = (PlotKind::Formula, vec!["twice".into(), "y^2".into()], Some([2.0, 3.0]));
    window.type_equations(&["y' = -y; y(0) = 1"]);
    assert_eq!((window.view().y.clone(), window.view().time), (vec!["y^2".to_owned()], Some([2.0, 3.0])));
    window.type_equations(&["y' = -y; y(0) = 1; 0 ≤ t ≤ 1"]);
    assert_eq!((window.view().kind, window.view().time), (PlotKind::Formula, None));
}

#[test]
fn under_a_typo_the_report_card_is_dimmed_and_names_its_rule() {
    let mut window = Window::with("mine.rule", "x += v * dt");
    assert!(!window.0.get_by_label("Report card, measured").accesskit_node().is_disabled());
    window.0.key_press(Key::End);
    window.0.get_by_label("Rule text").type_text(" +");
    window.0.run_steps(8);
    for label in ["Report card of the last good version", "x += v * dt"] {
        assert!(window.0.get_by_role_and_label(Role::Label, label).accesskit_node().is_disabled(), "{label}");
    }
}

#[test]
fn the_board_has_its_own_undo_and_redo() {
    let mut window = Window::new();
    window.enter("dt, typed", "0.05");
    for label in ["Scenario", "Build a system…", "Add a mass", "Add a mass"] {
        window.click(label);
    }
    let masses = |window: &mut Window| window.app().builder.remember()["masses"].as_array().map_or(2, Vec::len);
    for (key, expected) in [(Key::Z, 3), (Key::Z, 2), (Key::Z, 2), (Key::Y, 3)] {
        window.press(Modifiers::COMMAND, key);
        assert_eq!(masses(&mut window), expected);
    }
    window.click("Clear the board");
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!((masses(&mut window), window.app().session.scenario().dt()), (0, 0.05));
}
