//! Playing, stepping and resetting.

use super::*;

#[test]
fn it_opens_paused_and_then_asks_for_no_more_frames() {
    let mut window = Window::new();
    assert_eq!((window.step(), window.app().session.is_playing()), (0, false));
    assert!(window.0.run_ok().is_some());
}

#[test]
fn step_back_and_reset_by_button_and_by_key() {
    let mut window = Window::new();
    window.click("Step forward");
    assert!((window.x(3) - 0.802_607_911_978).abs() < 1e-11);
    window.press(Modifiers::SHIFT, Key::Period);
    window.click("Step back");
    assert_eq!(window.step(), 10);
    window.press(Modifiers::NONE, Key::End);
    assert!(window.shows("Explicit Euler: 78,000×"));
    window.click("Reset");
    assert_eq!((window.step(), window.x(0)), (0, 1.0));
    window.enter("Go to step", "1e1");
    assert_eq!(window.step(), 10);
}

#[test]
fn play_follows_the_clock_and_stops_at_the_end() {
    let mut window = Window::new();
    window.click("Play");
    // Half speed for one second is five steps of 0.1 s.
    let before = window.step();
    window.0.run_steps(20);
    assert!((4..=6).contains(&(window.step() - before)), "{}", window.step());
    window.press(Modifiers::NONE, Key::Space);
    assert!(!window.app().session.is_playing());
    window.app().session.speed = 100.0;
    window.press(Modifiers::NONE, Key::Space);
    assert_eq!((window.step(), window.app().session.is_playing()), (30, false));
}

#[test]
fn while_playing_the_clock_shows_the_time_of_the_plots() {
    let mut window = Window::new();
    window.click("Play");
    for _ in 0..12 {
        window.0.step();
        let step = window.step();
        assert!(window.shows(&format!("t = {:.2} s", step as f64 * 0.1)), "step {step}");
    }
    assert!(window.step() >= 3);
}

#[test]
fn stepping_does_not_depend_on_the_speed() {
    let [slow, fast] = [0.25, 4.0].map(|speed| {
        let mut window = Window::new();
        window.app().session.speed = speed;
        for _ in 0..10 {
            window.0.key_press(Key::Period);
        }
        window.settle();
        (window.step(), window.x(4).to_bits())
    });
    assert_eq!((slow.0, slow), (10, fast));
}

#[test]
fn a_stall_is_not_made_up_for() {
    let mut session =
        Session::new(Experiment::of(Scenario::builtin("oscillator").unwrap().with("dt", "0.01").unwrap()));
    // With the run complete and the steps few, only the limit on a frame's time can hold the cursor back.
    while session.work() {}
    session.toggle_play();
    session.pass_time(2.0);
    // A tenth of a second at half speed, and not two seconds.
    assert!((4..=5).contains(&session.step()), "{}", session.step());
}

#[test]
fn reset_drops_added_events_even_after_the_scenarios_own_were_cleared() {
    let source = Scenario::builtin("ball").unwrap().edit(|edit| {
        edit.add_event(5, [("impulse", edit.vector(crate::system::Vector::X))]);
        edit.set("steps", 20)
    });
    let mut window = Window::new();
    window.app().open(source.map(Experiment::of));
    window.press(Modifiers::NONE, Key::R);
    window.0.get_by_label_contains("Clear events").click();
    window.settle();
    window.press(Modifiers::NONE, Key::ArrowLeft);
    window.press(Modifiers::NONE, Key::R);
    assert!(window.app().session.scenario().schedule().events().is_empty());
}

#[test]
fn shift_and_the_dot_key_take_ten_steps_on_a_german_keyboard() {
    let mut window = Window::new();
    window.0.event(egui::Event::Key {
        key: Key::Colon,
        physical_key: Some(Key::Period),
        pressed: true,
        repeat: false,
        modifiers: Modifiers::SHIFT,
    });
    window.settle();
    assert_eq!(window.step(), 10);
}

#[test]
fn reset_clears_the_wind() {
    let mut window = Window::new();
    window.app().open(Ok(Experiment::of(Scenario::builtin("ball").unwrap().with("steps", "20").unwrap())));
    window.press(Modifiers::NONE, Key::ArrowLeft);
    assert_eq!(window.app().session.scenario().schedule().events().len(), 1);
    window.press(Modifiers::NONE, Key::R);
    assert!(window.app().session.scenario().schedule().events().is_empty());
}
