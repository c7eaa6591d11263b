//! Students' files in the window.

use std::f64::consts::TAU;

use egui_kittest::kittest::{NodeT as _, Queryable as _};

use super::{Homework, Ink, OpenedFiles, Outcome, PackedFile, Scenario};
use crate::app::tests::Window;
use crate::plots::PlotKind;

/// Explicit Euler on the default spring, by hand, with this stiffness.
fn euler(stiffness: f64) -> Vec<u8> {
    let step = |&(x, v): &(f64, f64)| Some((x + 0.1 * v, v - 0.1 * (stiffness * x + 2.0 * v)));
    let rows = std::iter::successors(Some((1.0, 0.0)), step)
        .take(31)
        .zip(0..)
        .map(|((x, v), n)| format!("{n},{x:.6},{v:.6}\n"));
    format!("step,x,v\n{}", rows.collect::<String>()).into()
}

fn stiffness(scenario: &Scenario) -> f64 {
    scenario.system().as_particles().unwrap().springs[0].stiffness
}

/// Ann has used her own stiffness, Bo has used Ann's, and Cy has handed nothing in.
fn class() -> OpenedFiles {
    let roster = b"Student,ID,Section,oscillator.stiffness\nA,ann,1,20\nB,bo,1,30\nC,cy,2,40\n".to_vec();
    vec![("ann.csv".into(), euler(20.0)), ("bo.csv".into(), euler(20.0)), ("Grades-PHYS.csv".into(), roster)]
}

fn open(window: &mut Window, files: &OpenedFiles) {
    window.app().open_files(files);
    window.finish_marking();
}

fn choose(window: &mut Window, method: &str) {
    window.app().homework.as_mut().unwrap().draft.meant = Some(method.to_owned());
}

#[test]
fn a_click_shows_that_students_own_run_and_leaves_the_scenario_alone() {
    let mut window = Window::new();
    let before = window.app().session.scenario().clone();
    open(&mut window, &class());
    assert!(window.shows("match: 1, mismatch: 1, missing: 1"));
    window.click("ann.csv");
    window.finish_marking();
    assert!(window.shows("The data matches explicit-euler"));
    assert_eq!(stiffness(window.app().viewed().scenario()), 20.0);
    assert_eq!(window.app().viewed().view.words.names["data"], "handed in");
    assert_eq!(*window.app().session.scenario(), before);
    // The next files are marked against the class's scenario, and not against Ann's.
    open(&mut window, &vec![("di.csv".into(), euler(20.0)), ("ed.csv".into(), euler(stiffness(&before)))]);
    let homework = window.app().homework.as_ref().unwrap();
    let outcomes: Vec<Outcome> =
        homework.current_marks(&before).unwrap().iter().map(|row| row.report.verdict().outcome).collect();
    assert_eq!(outcomes, [Outcome::Mismatch, Outcome::Match]);
}

#[test]
fn the_marks_that_can_be_saved_are_those_of_the_scenario_and_the_method_on_screen() {
    let mut window = Window::new();
    open(&mut window, &class());
    let can_save = |window: &Window| !window.0.get_by_label("Save the marks…").accesskit_node().is_disabled();
    assert!(can_save(&window) && window.shows("any method counts as a match"));
    choose(&mut window, "rk4");
    window.0.step();
    assert!(!can_save(&window));
    window.finish_marking();
    assert!(can_save(&window) && window.shows("mismatch: 2, missing: 1"));

    choose(&mut window, "explicit-euler");
    window.finish_marking();
    assert!(window.shows("match: 1, mismatch: 1"));
    let undamped = window.app().session.scenario().with("damping", "0").unwrap();
    window.app().session.change(&undamped, None);
    window.0.step();
    assert!(!can_save(&window));
    window.finish_marking();
    assert!(can_save(&window) && window.shows("mismatch: 2, missing: 1"));
}

#[test]
fn the_method_that_was_meant_stays_for_the_next_file() {
    let mut window = Window::with("first.csv", str::from_utf8(&euler(TAU * TAU)).unwrap());
    choose(&mut window, "rk4");
    window.finish_marking();
    open(&mut window, &vec![("second.csv".into(), euler(TAU * TAU))]);
    assert!(window.shows("The data does not match rk4"));
}

#[test]
fn a_roster_may_come_before_the_hand_ins_or_after_them() {
    for roster_comes_first in [true, false] {
        let mut batches = [class()[2..].to_vec(), class()[..2].to_vec()];
        batches.rotate_left(usize::from(!roster_comes_first));
        let mut window = Window::new();
        batches.iter().for_each(|batch| open(&mut window, batch));
        assert!(window.shows("match: 1, mismatch: 1, missing: 1"));
    }
}

#[test]
fn a_program_beside_its_results_is_part_of_the_hand_in() {
    let mut window = Window::new();
    open(&mut window, &[class(), vec![("ann.py".into(), b"x = 1".to_vec())]].concat());
    assert!(window.shows("match: 1, mismatch: 1, missing: 1"));
}

#[test]
fn a_file_that_an_earlier_release_remembered_comes_back() {
    let file = serde_json::to_value(PackedFile::new("mine.csv".into(), &euler(TAU * TAU))).unwrap();
    let stored = serde_json::json!({"scenario": "", "meant": "rk4", "columns": "step,x", "files": [file], "roster": null, "only": "mine.csv"});
    let mut window = Window::new();
    window.app().homework = super::HandIns::from_stored(&stored).map(|hand_ins| Homework::showing(hand_ins, None));
    window.finish_marking();
    assert!(window.shows("The data does not match rk4") && window.shows("Not used: `v`"));
}

#[test]
fn one_file_is_checked_again_when_the_scenario_changes_and_after_a_restart() {
    let mut window = Window::with("mine.csv", str::from_utf8(&euler(20.0)).unwrap());
    assert!(window.shows("The data matches no method"));
    window.enter("stiffness, typed", "20");
    window.finish_marking();
    let mut window = Window::restored(window.settings());
    window.finish_marking();
    assert!(window.shows("The data matches explicit-euler"));
}

#[test]
fn the_table_shows_verdicts_methods_and_headings_whole() {
    let mut window = Window::new();
    window.app().open_files(&vec![("ann.csv".into(), euler(TAU * TAU)), ("bo.txt".into(), b"hello".to_vec())]);
    window.finish_marking();
    for (text, style) in [
        ("unreadable", egui::TextStyle::Body),
        ("explicit-euler", egui::TextStyle::Body),
        (crate::base::i18n::tr!(marks_verdict), egui::TextStyle::Small),
    ] {
        let font = style.resolve(&window.0.ctx.global_style());
        let needed = window.0.ctx.fonts_mut(|fonts| fonts.layout_no_wrap(text.into(), font, egui::Color32::BLACK));
        assert!(window.0.get_by_label(text).rect().width() >= needed.size().x - 1.0, "{text}");
    }
}

#[test]
fn a_match_is_green_only_once_a_method_was_meant() {
    let scenario = Scenario::builtin("oscillator").unwrap();
    let mut homework = Homework::default();
    assert!(homework.ink(Outcome::Match, &scenario) == Ink::Text);
    homework.instructions.meant = Some("rk4".to_owned());
    assert!(homework.ink(Outcome::Match, &scenario) == Ink::Good);
}

#[test]
fn the_students_dots_lie_over_the_method_with_their_difference_beneath() {
    let mut window = Window::with("mine.csv", str::from_utf8(&euler(20.0)).unwrap());
    choose(&mut window, "explicit-euler");
    window.finish_marking();
    let run = window.app().viewed();
    let mut figure = crate::plots::figure(run.runs(), &run.view, &mut Default::default());
    crate::plots::overlay(&mut figure, run.scenario(), &run.view, &run.page.data);
    let [position, _, difference] = &figure.columns[0].panels[..] else { panic!("three rows") };
    assert_eq!(position.series().last().unwrap().label, "your data");
    // After one step v is −0.1·K, with K = 20 for the student and 4π² for the scenario.
    let gap = difference.series().next().unwrap().points.get(1).unwrap()[1];
    assert!(difference.y.label == "difference in v (m/s)" && (gap - 0.1 * (TAU * TAU - 20.0)).abs() < 1e-6);
}

#[test]
fn closing_the_homework_brings_the_users_own_plots_back() {
    let own = [PlotKind::Phase, PlotKind::Energy];
    let mut window = Window::new();
    window.app().session.view.rows = own.into();
    open(&mut window, &vec![("mine.csv".into(), euler(20.0))]);
    assert_eq!(window.app().viewed().view.rows, [PlotKind::Position, PlotKind::Velocity]);
    window.click("Close");
    assert_eq!(window.app().viewed().view.rows, own);
}

#[test]
fn the_presenter_reads_out_the_run_that_is_plotted() {
    let mut window = Window::with("mine.csv", str::from_utf8(&euler(TAU * TAU)).unwrap());
    window.finish_marking();
    window.app().viewed_mut().seek(7);
    let ctx = window.0.ctx.clone();
    window.app().lessons.present(&ctx, true);
    window.0.run_steps(3);
    assert!(window.shows("step 7"));
}
