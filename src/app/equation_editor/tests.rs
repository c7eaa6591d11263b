use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable as _;

use crate::app::tests::Window;

fn with_editor() -> Window {
    let mut window = Window::new();
    window.click("Scenario");
    window.click("Type equations…");
    window
}

fn retype(window: &mut Window, text: &str) {
    window.0.get_by_label("Text of the equations").focus();
    window.settle();
    window.press(Modifiers::COMMAND, Key::A);
    window.0.get_by_label("Text of the equations").type_text(text);
    window.0.run_steps(12);
}

fn lanes(window: &mut Window) -> Vec<String> {
    window.app().session.scenario().lanes().iter().map(|lane| lane.id()).collect()
}

#[test]
fn it_opens_on_the_spring_written_out_and_changes_nothing_until_a_key() {
    let mut window = with_editor();
    let text = window.app().equations.text.clone();
    assert!(text.starts_with("x'' = -K/m*x - k*x'\nx(0) = 1;"), "{text}");
    assert!(window.app().session.scenario().system().as_particles().is_some());
    retype(&mut window, &text.replacen("*x ", "*sin(x) ", 1));
    assert_eq!(lanes(&mut window), ["explicit-euler", "semi-implicit-euler", "verlet", "rk4"]);
    assert!(window.shows("x'' = -K/m*sin(x) - k*x'"));
    window.app().undo();
    window.settle();
    assert_eq!(window.app().equations.text, text);
}

#[test]
fn an_error_keeps_the_last_good_run_and_the_draft_outlasts_a_restart() {
    let mut window = with_editor();
    retype(&mut window, "y' = -k y\ny(0) = 1; k = 2");
    assert_eq!(lanes(&mut window), ["explicit-euler", "implicit-euler", "heun", "rk4"]);
    retype(&mut window, "y' = -k y + q\ny(0) = 1; k = 2");
    assert!(window.shows("line 1: unknown name `q`") && window.shows("y' = -k*y"));
    let stored = window.settings();
    let mut again = Window::restored(stored);
    assert!(again.shows("unknown name `q`") && again.app().session.scenario().system().as_equations().is_some());
}

#[test]
fn each_parameter_and_start_has_a_slider_that_edits_the_text() {
    let mut window = with_editor();
    retype(&mut window, "θ'' = -g sin θ; θ(0) = 1; g = 2");
    window.click("Sliders");
    for name in ["g", "θ(0)", "θ′(0)", "damping"] {
        window.0.get_by_role_and_label(Role::Slider, name);
    }
    window.enter("g, typed", "9.81");
    window.enter("θ′(0), typed", "1/2");
    assert_eq!(window.app().equations.text, "θ'' = -g sin θ; θ(0) = 1; g = 9.81\ntheta'(0) = 1/2\n");
}

/// Clicks the middle of the field so many times in a row, and waits for what comes of it.
fn click_the_field(window: &mut Window, times: usize) {
    let pos = window.0.get_all_by_label_contains("Scene at step").last().unwrap().rect().center();
    window.0.hover_at(pos);
    for pressed in [true, false].repeat(times) {
        let button = egui::PointerButton::Primary;
        window.0.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        window.0.step();
    }
    window.0.run_steps(20);
    window.settle();
}

#[test]
fn a_click_on_the_field_sets_the_start() {
    let mut window = with_editor();
    retype(&mut window, "x' = -y; y' = x; x(0) = 1; y(0) = 0");
    click_the_field(&mut window, 1);
    let start = window.app().session.scenario().system().as_equations().unwrap().start();
    assert!(start.x[0].abs() < 0.3 && (0.2..0.8).contains(&start.x[1]), "{start:?}");
}

#[test]
fn a_double_click_on_a_zoomed_field_resets_only_the_zoom() {
    let mut window = with_editor();
    retype(&mut window, "x' = -y; y' = x; x(0) = 1; y(0) = 0");
    let before = window.app().session.scenario().clone();
    for (clicks, is_a_reset) in [(2, true), (3, true), (1, false)] {
        window.app().session.view.zoom(crate::plots::PlotKind::Scene, Some([-0.5, 0.5]), Some([-0.5, 0.5]));
        window.settle();
        click_the_field(&mut window, clicks);
        let session = &window.app().session;
        assert_eq!((!session.view.is_zoomed(), *session.scenario() == before), (is_a_reset, is_a_reset), "{clicks}");
    }
}

#[test]
fn other_equations_get_their_own_file_names_and_only_the_plots_that_they_have() {
    let mut window = with_editor();
    assert_eq!(window.app().session.stem(), "oscillator");
    retype(&mut window, "u' = -u; u(0) = 1");
    assert_eq!(window.app().session.stem(), "equations");
    window.click("Plots");
    assert!(window.shows("Rate of change") && !window.shows("Total momentum") && !window.shows("Energy ratio"));
}
