//! Changing the experiment through sliders, boxes, menus and the rule editor.

use egui::Role;

use super::*;

#[test]
fn a_slider_recomputes_at_once_and_can_be_undone() {
    let mut window = Window::new();
    window.click("Step forward");
    window.click("More settings");
    window.0.get_by_role_and_label(Role::Slider, "x₀").focus();
    window.settle();
    window.press(Modifiers::NONE, Key::ArrowRight);
    let x0 = window.app().session.scenario().system().as_particles().unwrap().particles[0].position.x;
    assert!(x0 > 1.0 && window.step() == 1 && (window.x(3) - x0 * 0.802_607_911_978).abs() < 1e-11);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.x(0), 1.0);
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(window.x(0), x0);
}

#[test]
fn a_typed_dt_keeps_the_cursors_time() {
    let mut window = Window::new();
    window.enter("Go to step", "10");
    window.enter("dt, typed", "1/60");
    assert_eq!((window.app().session.scenario().dt(), window.step()), (1.0 / 60.0, 60));
    window.enter("dt, typed", "0,05");
    assert!(window.shows("write `0.05` for one number") && window.step() == 60);
    window.enter("damping, typed", "66");
    assert!(window.shows("reverses the motion"));
}

#[test]
fn a_change_from_here_leaves_the_past_alone() {
    let mut window = Window::new();
    window.click("Step forward");
    window.click("More settings");
    window.click("from here");
    window.enter("stiffness, typed", "0");
    window.enter("damping, typed", "0");
    window.click("Step forward");
    // Explicit Euler has reached (1, −3.9478), and now coasts.
    window.click("Step forward");
    assert!((window.x(0) - (1.0 - 0.2 * 3.947_841_760_44)).abs() < 1e-11);
}

#[test]
fn menus_choose_the_scenario_and_methods_and_undo_brings_the_old_one_back() {
    let mut window = Window::new();
    window.click("More settings");
    window.enter("x₀, typed", "2");
    window.click("Scenario");
    window.click("Free fall");
    window.click("Methods");
    window.click("Semi-implicit Euler");
    window.press(Modifiers::NONE, Key::Escape);
    window.press(Modifiers::NONE, Key::End);
    assert_eq!((window.x(0), window.x(5)), (450.0, 550.0));
    for _ in 0..2 {
        window.press(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!((window.step(), window.x(0)), (0, 2.0));
}

#[test]
fn a_dragged_number_takes_typed_forms_and_says_what_is_wrong() {
    let mut window = Window::new();
    window.click("Inspect");
    let mut digits = |typed: &str| {
        window.0.get_by_role(Role::SpinButton).focus();
        window.settle();
        window.0.event(egui::Event::Text(typed.to_owned()));
        window.press(Modifiers::NONE, Key::Enter);
        (window.0.get_by_role(Role::SpinButton).value(), window.shows("write decimals with a point"))
    };
    assert_eq!(digits("１０"), (Some("10".to_owned()), false));
    assert_eq!(digits("4,5"), (Some("10".to_owned()), true));
}

#[test]
fn a_change_from_here_keeps_its_time_through_changes_of_dt() {
    let mut window = Window::new();
    window.enter("Go to step", "10");
    window.click("More settings");
    window.click("from here");
    window.enter("dt, typed", "0.01");
    window.enter("damping, typed", "0");
    window.click("from the start");
    window.enter("dt, typed", "0.07");
    window.enter("dt, typed", "0.1");
    assert!(window.app().session.scenario().schedule().events().iter().map(|event| event.step).eq([10, 10]));
}

#[test]
fn a_box_that_is_only_clicked_changes_nothing_and_a_short_duration_is_one_step() {
    let mut window = Window::new();
    window.click("Play");
    window.click("Go to step");
    window.0.run_steps(20);
    window.press(Modifiers::NONE, Key::Tab);
    assert!(window.app().session.is_playing() && window.step() >= 5);
    window.enter("duration, typed", "0.01");
    assert_eq!(window.app().session.scenario().steps(), 1);
}

#[test]
fn a_method_that_is_ticked_again_keeps_its_place() {
    let mut window = Window::new();
    let before = window.app().session.scenario().lanes().to_vec();
    window.click("Methods");
    for _ in 0..2 {
        window.0.get_by_role_and_label(Role::CheckBox, "Explicit Euler").click();
        window.settle();
    }
    assert!(window.app().session.can_undo() && window.app().session.scenario().lanes() == before);
}

#[test]
fn a_cut_leaves_the_drift_that_is_on_screen() {
    let mut window = Window::new();
    window.app().open(Scenario::builtin("elastic-pendulum").unwrap().with("steps", "120").map(Experiment::of));
    window.enter("Go to step", "30");
    let drift = |window: &mut Window| window.app().session.timeline().now().rows()[0].drift().unwrap();
    let before = drift(&mut window);
    let scenario = window.app().session.scenario().clone();
    let ends = scenario
        .system()
        .as_particles()
        .unwrap()
        .particles
        .iter()
        .map(|particle| particle.name.as_str())
        .collect::<toml_edit::Value>();
    let cut = scenario.edit(|edit| {
        edit.add_event(30, [("cut", ends)]);
        Ok(())
    });
    window.app().session.change(&cut.unwrap(), None);
    window.settle();
    assert!((drift(&mut window) / before - 1.0).abs() < 1e-6);
}

#[test]
fn choosing_a_scenario_ends_a_built_in_lesson() {
    let mut window = Window::new();
    window.app().open_link(crate::document::link::Link::parse("#v=1&lesson=6&beat=7"));
    for key in [Key::F5, Key::PageDown] {
        window.press(Modifiers::NONE, key);
    }
    assert!(window.shows("1 − k·dt: −1.5 m/s"), "the worked answer's step is on show");
    window.press(Modifiers::NONE, Key::Escape);
    window.click("Scenario");
    window.click("Free fall");
    assert!(!window.app().lessons.is_open());
}

#[test]
fn typing_reruns_the_rule_and_presses_no_shortcut() {
    let Window(mut window) = Window::with("mine.rule", "x += v * dt");
    let source = |window: &egui_kittest::Harness<Option<App>>| {
        window.state().as_ref().unwrap().session.scenario().rules()[0].text().to_owned()
    };
    window.key_press(Key::End);
    window.key_press(Key::Period);
    window.get_by_label("Rule text").type_text(" +");
    window.run_steps(8);
    window.get_by_label_contains("a value is missing after `+`");
    assert_eq!(source(&window), "x += v * dt");
    window.get_by_label("Rule text").type_text(" v");
    window.run_steps(8);
    assert_eq!(source(&window), "x += v * dt + v");
    assert_eq!(window.state().as_ref().unwrap().session.step(), 0);
}

#[test]
fn the_methods_menu_sets_a_tolerance_and_compares_step_sizes() {
    let mut window = Window::new();
    let ids = |window: &mut Window| {
        window.app().session.scenario().lanes().iter().map(|lane| lane.id()).collect::<Vec<String>>()
    };
    window.click("Methods");
    window.click("Rules and settings");
    window.0.get_by_label_contains("Tolerances and parameters").click();
    window.settle();
    window.click("RK4: adaptive");
    window.enter("RK4: tolerance", "1e-7");
    assert_eq!(ids(&mut window)[4], "rk4@tol=1e-7");

    let mut window = Window::new();
    window.click("Methods");
    window.click("Rules and settings");
    window.0.get_by_label_contains("Compare step sizes").click();
    window.settle();
    window.0.get_by_role_and_label(Role::Button, "Verlet").click();
    window.settle();
    assert_eq!(ids(&mut window), ["verlet", "verlet@x2", "verlet@x4", "verlet@x8"]);
}
