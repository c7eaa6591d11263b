//! The sliders, the menus and the bar at the foot, and how typing and clicking go together.

use egui::{Event, PointerButton, Pos2, Rect, Role, vec2};

use super::*;

impl Window {
    fn on(name: &str, methods: &str) -> Self {
        let mut window = Self::new();
        let scenario = Scenario::builtin(name).unwrap();
        let scenario = if methods.is_empty() { Ok(scenario) } else { scenario.edit(|edit| edit.set_methods(methods)) };
        window.app().open(scenario.map(Experiment::of));
        window.settle();
        window
    }

    fn lane_ids(&mut self) -> Vec<String> {
        self.app().session.scenario().lanes().iter().map(|lane| lane.id()).collect()
    }

    fn slider_names(&self) -> Vec<String> {
        use egui_kittest::kittest::NodeT as _;
        let names = self.0.query_all_by_role(Role::Slider).filter_map(|node| node.accesskit_node().label());
        names.filter(|name| name != "Timeline").collect()
    }

    fn place_of(&self, label: &str) -> Rect {
        self.0.get_by_label(label).rect()
    }

    fn type_without_enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.0.event(Event::Text(text.to_owned()));
        self.settle();
    }

    /// The pointer arrives, is pressed and is released, all between two frames.
    fn tap(&mut self, pos: Pos2) {
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        self.0.input_mut().events.extend([Event::PointerMoved(pos), button(true), button(false)]);
        self.settle();
    }

    fn open_lane_settings(&mut self) {
        for label in ["Methods", "Rules and settings", "Tolerances and parameters"] {
            self.click(label);
            self.0.run_steps(10);
        }
    }
}

#[test]
fn only_what_a_demo_turns_on_is_in_sight_until_more_is_asked_for() {
    let in_sight = |name: &str, methods: &str| Window::on(name, methods).slider_names().join(", ");
    assert_eq!(in_sight("oscillator", ""), "dt, damping, stiffness, duration");
    assert_eq!(in_sight("free-fall", ""), "dt, damping, gravity, duration");
    assert_eq!(in_sight("bounce", ""), "dt, damping, gravity, restitution, duration");
    assert!(in_sight("driven", "").contains("drive Ω") && in_sight("pendulum", "").contains("θ(0)"));
    assert!(
        in_sight("chain", "xpbd,rk45,newmark")
            .ends_with("iterations of XPBD, tolerance of RK45, β of Newmark, γ of Newmark")
    );

    let mut window = Window::new();
    assert!(window.shows("ω·dt") && !window.shows("period") && !window.shows("from here"));
    window.click("More settings");
    assert!(window.shows("period") && window.shows("from here"));
    window.enter("mass, typed", "2");
    window.click("More settings");
    assert_eq!(window.slider_names(), ["dt", "damping", "stiffness", "duration", "mass"]);
}

#[test]
fn the_restitution_and_the_contact_change_the_bounce() {
    let mut window = Window::on("bounce", "verlet");
    window.enter("restitution, typed", "1/2");
    // Dropped from 1 m, it lands at √(2/g) = 0.4515 s, and rises for half of that to e² of the height.
    window.enter("Go to step", "41");
    assert!((window.x(0) - 0.25).abs() < 1e-3);
    window.click("exact contact");
    assert!((window.x(0) - 0.25).abs() > 1e-3 && window.app().session.scenario().to_toml().contains("put-back"));
}

#[test]
fn a_lanes_own_numbers_are_dragged_and_typed() {
    let mut window = Window::on("chain", "verlet,xpbd,rk45");
    window.app().session.view.inspector.method = Some("rk45".to_owned());
    let rail = window.0.get_by_role_and_label(Role::Slider, "iterations of XPBD").rect();
    window.0.drag_at(rail.center());
    window.0.hover_at(rail.right_center() + vec2(50.0, 0.0));
    window.0.drop_at(rail.right_center() + vec2(50.0, 0.0));
    window.settle();
    window.enter("tolerance of RK45, typed", "1e-4, 1e-8");
    assert_eq!(window.lane_ids(), ["verlet", "xpbd@iterations=100", "rk45@tol=1e-4", "rk45@tol=1e-8"]);
    let session = &window.app().session;
    assert_eq!(session.view.inspector.lanes(session.scenario()).0, 2);
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.lane_ids(), ["verlet", "xpbd", "rk45"]);
    window.enter("iterations of XPBD, typed", "2.5");
    assert!(window.shows("iterations of XPBD: ") && window.shows("whole number"));
}

#[test]
fn a_lanes_slider_skips_the_value_of_another_lane() {
    let mut window = Window::on("chain", "xpbd@iterations=100,xpbd@iterations=5");
    let rail = window.0.query_all_by_role_and_label(Role::Slider, "iterations of XPBD").last().unwrap().rect();
    window.0.drag_at(rail.center());
    window.0.hover_at(rail.right_center() + vec2(50.0, 0.0));
    window.settle();
    assert!(window.app().notices.error().is_none() && window.lane_ids().len() == 2);
}

#[test]
fn no_control_comes_goes_or_moves_as_the_run_plays() {
    let mut window =
        Window::with("long.toml", "dt = 0.01\nsteps = 1000000\nmethods = ['verlet']\n[oscillator]\nomega = 1");
    let places = |window: &Window| -> Vec<Rect> {
        let is_a_control = |role| matches!(role, Role::Slider | Role::TextInput | Role::RadioButton | Role::ComboBox);
        let controls = window.0.query_all_by(|node| is_a_control(node.role())).map(|node| node.rect());
        controls.chain([window.place_of("Step forward")]).collect()
    };
    let at_rest = places(&window);
    window.click("Play");
    assert_eq!(places(&window), at_rest);
    window.0.key_press(Key::End);
    window.0.run_steps(2);
    assert!(window.shows("computing"));
    assert_eq!(places(&window), at_rest);
}

#[test]
fn menus_list_only_what_suits_the_system() {
    let listed = |name: &str, menu: &str, items: [&str; 4]| {
        let mut window = Window::on(name, "rk4");
        window.click(menu);
        items.map(|item| window.0.query_by_label(item).is_some())
    };
    let methods = ["Heun", "Verlet", "exp(−k·dt)", "XPBD"];
    assert_eq!(listed("oscillator", "Methods", methods), [true; 4]);
    assert_eq!(listed("bounce", "Methods", methods), [true, true, false, false]);
    assert_eq!(listed("decay", "Methods", methods), [true, false, false, false]);
    let plots = ["Convergence", "Dispersion", "Damping factors", "Total momentum"];
    assert_eq!(listed("oscillator", "Plots", plots), [true, true, true, false]);
    assert_eq!(listed("two-masses", "Plots", plots), [true, true, false, true]);
    assert_eq!(listed("decay", "Plots", plots), [true, false, false, false]);
    assert_eq!(listed("cloth", "Plots", plots), [false, true, true, true]);
}

#[test]
fn on_a_phone_the_methods_menu_fits_and_an_item_closes_it() {
    let mut window = Window::on("oscillator", "rk45,newmark");
    window.0.set_size(vec2(360.0, 3000.0));
    window.settle();
    window.open_lane_settings();
    for label in ["Equal cost", "Lanes", "RK45: tolerance", "Newmark: γ", "Or type the lanes"] {
        assert!(window.0.query_all_by_label_contains(label).all(|node| node.rect().right() <= 360.0), "{label}");
    }
    window.click("Write your own…");
    assert!(!window.0.ctx.any_popup_open());
}

#[test]
fn a_box_in_a_submenu_keeps_what_is_typed_and_its_error_can_be_seen() {
    let mut window = Window::on("oscillator", "rk45");
    window.open_lane_settings();
    window.type_without_enter("RK45: tolerance", "1e-7");
    for label in ["Single precision (f32)", "Compare", "Heun"] {
        let slip = window.0.query_all_by_label_contains(label).next().map(|node| node.rect().left_center());
        slip.into_iter().for_each(|slip| window.0.hover_at(slip + vec2(5.0, 0.0)));
        window.0.run_steps(10);
    }
    assert!(window.shows("RK45: tolerance"));
    window.tap(window.place_of("Keep").center_bottom() + vec2(0.0, 640.0));
    assert_eq!(window.lane_ids(), ["rk45@tol=1e-7"]);

    window.open_lane_settings();
    window.enter("RK45: tolerance", "-1");
    assert!(window.shows("must be positive") && !window.0.ctx.any_popup_open());
}

#[test]
fn what_was_typed_in_a_box_that_has_gone_is_not_applied_later() {
    let mut window = Window::new();
    window.type_without_enter("dt, typed", "0.0");
    (0..2).for_each(|_| window.press(Modifiers::NONE, Key::F5));
    assert!(window.app().notices.error().is_none() && window.app().session.scenario().dt() == 0.1);
}

#[test]
fn a_click_acts_after_what_was_typed_however_quick_it_is() {
    for is_quick in [false, true] {
        let mut window = Window::new();
        window.type_without_enter("dt, typed", "0.05");
        if is_quick {
            window.tap(window.place_of("Step forward").center())
        } else {
            window.click("Step forward")
        }
        assert_eq!((window.app().session.scenario().dt(), window.step()), (0.05, 1));
    }
}

#[test]
fn a_quick_click_opens_a_menu_in_a_dialog() {
    let mut window = Window::new();
    window.click("Export…");
    while !window.shows("Save CSV") {
        window.settle();
    }
    window.settle();
    window.click("Save CSV");
    // An idle window draws no more, so the frame that closes the menu can be the last before the next click.
    let escape =
        Event::Key { key: Key::Escape, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    window.0.input_mut().events.push(escape);
    window.0.step();
    window.tap(window.place_of("Save CSV").center());
    assert!(window.shows("The plotted numbers…"));
}
