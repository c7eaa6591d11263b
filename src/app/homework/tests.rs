//! Students' files in the window.

use egui_kittest::kittest::Queryable as _;

use super::{Homework, Ink, Outcome, PlotKind};
use crate::app::tests::Window;

/// Explicit Euler on the default spring, by hand, with this stiffness.
fn euler(stiffness: f64) -> Vec<u8> {
    let step = |&(x, v): &(f64, f64)| Some((x + 0.1 * v, v - 0.1 * (stiffness * x + 2.0 * v)));
    let rows = std::iter::successors(Some((1.0, 0.0)), step)
        .take(31)
        .zip(0..)
        .map(|((x, v), n)| format!("{n},{x:.6},{v:.6}\n"));
    format!("step,x,v\n{}", rows.collect::<String>()).into()
}

#[test]
fn a_class_gets_a_table_and_a_click_shows_that_students_own_run() {
    let mut window = Window::new();
    let roster = b"id,oscillator.stiffness\nann,20\nbo,30\ncy,40\n".to_vec();
    window.app().open_files(&vec![
        ("ann.csv".into(), euler(20.0)),
        ("bo.csv".into(), euler(20.0)),
        ("roster.csv".into(), roster),
    ]);
    window.finish_marking();
    assert!(window.shows("match: 1, mismatch: 1, missing: 1"));
    window.click("ann.csv");
    window.finish_marking();
    assert!(window.shows("The data matches explicit-euler"));
    assert_eq!(window.app().session.scenario().system().as_particles().unwrap().springs[0].stiffness, 20.0);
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
    let stiffness = std::f64::consts::TAU.powi(2);
    window.app().open_files(&vec![("ann.csv".into(), euler(stiffness)), ("bo.txt".into(), b"hello".to_vec())]);
    window.finish_marking();
    for (text, style) in [
        ("unreadable", egui::TextStyle::Body),
        ("explicit-euler", egui::TextStyle::Body),
        (crate::base::i18n::tr!(marks_first_bad_step), egui::TextStyle::Small),
    ] {
        let font = style.resolve(&window.0.ctx.global_style());
        let needed = window.0.ctx.fonts_mut(|fonts| fonts.layout_no_wrap(text.into(), font, egui::Color32::BLACK));
        assert!(window.0.get_by_label(text).rect().width() >= needed.size().x - 1.0, "{text}");
    }
}

#[test]
fn a_match_is_green_only_once_a_method_was_meant() {
    let mut homework = Homework::open(Vec::new());
    assert!(homework.ink(Outcome::Match) == Ink::Text);
    homework.marking.meant = Some("rk4".to_owned());
    assert!(homework.ink(Outcome::Match) == Ink::Good);
}

#[test]
fn a_check_stops_when_the_scenario_changes_and_starts_again_when_it_comes_back() {
    let ctx = egui::Context::default();
    let ours = crate::Scenario::builtin("oscillator").unwrap();
    let theirs = ours.with("oscillator.stiffness", "20").unwrap();
    let mut homework = Homework::open(vec![super::PackedFile::new("mine.csv".into(), &euler(20.0))]);
    homework.one.start(&ctx, homework.marking.clone(), &theirs);
    let mut frame = |time, scenario| {
        let input = egui::RawInput { time: Some(time), ..Default::default() };
        ctx.run_ui(input, |ui| homework.keep_up(ui.ctx(), scenario)).textures_delta.clear();
        (homework.one.task.is_some(), homework.report().map(|report| report.verdict().outcome))
    };
    assert_eq!(frame(0.0, &ours), (false, None));
    assert_eq!(frame(0.1, &theirs), (false, None));
    while frame(1.0, &theirs).0 {}
    assert_eq!(frame(1.0, &theirs).1, Some(Outcome::Match));
}

#[test]
fn closing_the_homework_brings_the_usual_plots_back() {
    let usual = Window::new().app().session.view.rows.clone();
    let mut window = Window::with("mine.csv", str::from_utf8(&euler(20.0)).unwrap());
    assert_ne!(window.app().session.view.rows, usual);
    window.click("Close");
    assert_eq!(window.app().session.view.rows, usual);
}

#[test]
fn closing_the_homework_brings_the_users_own_plots_back() {
    let own = [PlotKind::Phase, PlotKind::Energy];
    let mut window = Window::new();
    window.app().session.view.rows = own.into();
    for name in ["first.csv", "second.csv"] {
        window.app().open_files(&vec![(name.into(), euler(20.0))]);
        window.finish_marking();
        assert_eq!(window.app().session.view.rows, Homework::ROWS);
    }
    window.click("Close");
    assert_eq!(window.app().session.view.rows, own);
}
