use egui::{Event, Key, Modifiers, PointerButton, Rect, vec2};
use egui_kittest::kittest::Queryable as _;

use crate::app::tests::Window;

fn open() -> Window {
    let mut window = Window::new();
    window.click("Inspect");
    window
}

fn press(window: &mut Window, key: Key, times: usize) {
    (0..times).for_each(|_| window.press(Modifiers::NONE, key));
}

fn resize(window: &mut Window, width: f32, height: f32) -> Rect {
    window.0.set_size(vec2(width, height));
    window.settle();
    window.0.ctx.content_rect()
}

/// A lesson whose one beat inspects RK4's first step.
fn lesson(view: &str) -> Window {
    let beat = "scenario = 'undamped'\nmethods = ['verlet', 'rk4', 'explicit-euler']\ndt = 0.1\ninspect = true";
    let words = "RK4 takes four slopes, and steps along their weighted mean. ".repeat(5);
    Window::with(
        "steps.md",
        &format!("# Steps\n\n## Explain: One\n\n{words}\n\n```toml springlab\n{beat}\n{view}\n```\n"),
    )
}

#[test]
fn the_walk_reveals_a_line_at_a_time_and_goes_on_to_the_next_step() {
    const HIDDEN: &str = "vₙ₊₁ = vₙ + a*dt = ?";
    const WORKED: &str = "vₙ₊₁ = vₙ + a*dt = 0 + (-39.4784)*0.1 = -3.94784";
    let mut window = open();
    window.0.get_by_label(WORKED);
    window.click("↓ Walk through");
    press(&mut window, Key::ArrowDown, 1);
    window.0.get_by_label(HIDDEN);
    assert!(window.0.query_by_label("local error in x").is_none());
    press(&mut window, Key::ArrowDown, 1);
    window.0.get_by_label(WORKED);
    press(&mut window, Key::ArrowUp, 1);
    window.0.get_by_label(HIDDEN);
    press(&mut window, Key::ArrowDown, 2);
    window.0.get_by_label("local error in x");
    press(&mut window, Key::ArrowDown, 1);
    window.0.get_by_label("Step 1 → 2");
    window.0.get_by_label(HIDDEN);
}

#[test]
fn a_second_method_is_set_beside_the_first() {
    let mut window = open();
    window.click("Method to compare with");
    window.0.get_by_role_and_label(egui::Role::Button, "Verlet").click();
    window.settle();
    window.0.get_by_label("The lines marked ≠ differ.");
    for width in [390.0, 1024.0, 1280.0, 1366.0, 1920.0] {
        let screen = resize(&mut window, width, 800.0);
        assert!(window.0.get_by_label("0.802608 m").rect().right() < screen.right(), "{width}");
    }
}

#[test]
fn the_table_is_copied_at_full_precision() {
    let mut window = open();
    window.click("Table of steps");
    window.0.get_by_label("Copy table").click();
    let copied = (0..3).find_map(|_| {
        window.0.step();
        window.0.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    });
    let copied = copied.unwrap();
    assert!(copied.starts_with("step\tt\tx\tvx\t") && copied.lines().count() == 32);
    let x: f64 = copied.lines().last().unwrap().split('\t').nth(2).unwrap().parse().unwrap();
    assert!((x - 9.024_169_677_29).abs() < 1e-10);
}

#[test]
fn the_choices_outlast_a_reload_and_an_undo() {
    let mut window = open();
    window.click("Inspected method");
    window.click("RK4");
    window.enter("digits", "4");
    press(&mut window, Key::Period, 1);
    press(&mut window, Key::ArrowDown, 3);
    let is_as_left = |window: &Window| window.shows("0.8216 + (-3.344)*0.1/2 = 0.6544") && window.shows("a₁*dt/2 = ?");
    assert!(is_as_left(&window));
    assert!(is_as_left(&Window::restored(window.settings())));
    window.app().open(Ok(crate::document::Experiment::of(crate::scenario::Scenario::builtin("ball").unwrap())));
    window.settle();
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(is_as_left(&window));
    // Another step is another exercise.
    press(&mut window, Key::Period, 1);
    assert!(window.shows("vₙ*dt/2 = ?"));
}

#[test]
fn a_lesson_chooses_the_methods_and_the_line() {
    let mut window = Window::with("steps.md", include_str!("../../../tests/stored/format-1-screen/inspector.md"));
    assert!(window.shows("Step 2 → 3") && window.shows("vₙ₊₁ = vₙ + a*dt = ?") && window.shows("a₁*dt/2 = ?"));
    // Two steps of RK4 give x = c² − s², where c and s are the series of cos and sin to the fourth power of 0.2π.
    assert!(window.shows("a₁ = a(xₙ, vₙ, t) = -K*xₙ/m = -39.478*0.3101/1"));
    press(&mut window, Key::PageDown, 1);
    let has_a_row = |step: u64| window.shows(&format!(" {step}     0.{step}"));
    assert_eq!([4, 5, 7, 8].map(has_a_row), [false, true, true, false]);
    assert!(lesson("view.inspector = { tab = 'table', steps = 0, digits = 99 }").shows("Copy table"));
}

#[test]
fn a_hall_sees_every_line_and_no_controls() {
    let mut window = lesson("view.inspector.method = 'rk4'");
    press(&mut window, Key::F5, 1);
    for [width, height] in [[1920.0, 1080.0], [1280.0, 720.0], [1024.0, 768.0]] {
        resize(&mut window, width, height);
        window.0.run_steps(20);
        let place = |words: &str| window.0.get_by_label_contains(words).rect();
        assert!(place("Step 0 → 1").bottom() <= place("a₁ = a(").top(), "{width}");
        assert!(place("vₙ₊₁ = vₙ + (a₁").bottom() <= place("dt = 0.1 s").top(), "{width}");
        assert!(!window.shows("Walk through") && !window.shows("Table of steps"));
    }
    press(&mut window, Key::ArrowDown, 2);
    assert!(window.shows("x₂ = xₙ + vₙ*dt/2 = ?"));
}

#[test]
fn on_a_phone_a_swipe_across_the_picture_scrolls() {
    let mut window = open();
    resize(&mut window, 390.0, 700.0);
    let picture = |window: &Window| window.0.get_by_label_contains("The step at the cursor").rect();
    let before = picture(&window);
    let [from, near, to] = [0.0, 10.0, 60.0].map(|up| before.center_top() + vec2(0.0, 20.0 - up));
    let press = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for event in [
        Event::PointerMoved(from),
        press(from, true),
        Event::PointerMoved(near),
        Event::PointerMoved(to),
        press(to, false),
    ] {
        window.0.event(event);
        window.0.step();
    }
    assert!(picture(&window).top() < before.top() - 30.0);
}
