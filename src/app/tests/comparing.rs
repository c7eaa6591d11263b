//! Keeping runs, making families and reading the table of errors.

use egui::{Event, PointerButton};

use super::*;
use crate::plots::PlotKind;

impl Window {
    fn kept_names(&mut self) -> Vec<String> {
        self.app().session.comparison().names_of_kept().to_vec()
    }

    fn shift_click(&mut self, pos: egui::Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::SHIFT,
        };
        for event in [Event::PointerMoved(pos), button(true), button(false)] {
            self.0.event_modifiers(event, Modifiers::SHIFT);
        }
        self.settle();
    }
}

#[test]
fn a_kept_run_is_named_by_what_differs_and_can_be_removed_and_brought_back() {
    let mut window = Window::new();
    window.click("Keep");
    window.press(Modifiers::NONE, Key::K);
    assert_eq!(window.kept_names(), ["kept run"]);
    window.enter("dt, typed", "0.05");
    assert_eq!(window.kept_names(), ["dt = 0.1"]);
    window.press(Modifiers::NONE, Key::K);
    window.click("More settings");
    window.enter("x₀, typed", "2");
    assert_eq!(window.kept_names(), ["dt = 0.1, x₀ = 1", "x₀ = 1"]);
    window.click("Remove: x₀ = 1");
    assert_eq!(window.kept_names(), ["dt = 0.1, x₀ = 1"]);
    window.press(Modifiers::COMMAND, Key::Z);
    window.click("Remove: all kept runs");
    assert!(window.kept_names().is_empty() && !window.app().session.scenario().to_toml().contains("kept"));
    window.press(Modifiers::COMMAND, Key::Z);

    let mut again = Window::restored(window.settings());
    assert_eq!(again.kept_names(), ["dt = 0.1, x₀ = 1", "x₀ = 1"]);
}

#[test]
fn a_list_in_a_sliders_box_makes_a_family_and_a_number_ends_it() {
    let mut window = Window::new();
    let dampings = |window: &mut Window| {
        window.app().session.scenario().runs().iter().map(|run| run.system().damping).collect::<Vec<f64>>()
    };
    window.enter("damping, typed", "2, 4pi, 30");
    assert_eq!(dampings(&mut window), [2.0, 4.0 * std::f64::consts::PI, 30.0]);
    assert!(window.shows("damping k = 4π"));
    window.enter("damping, typed", "0:1:2000");
    assert!(window.shows("the limit is 1000") || window.shows("the limit is 1,000"));
    window.enter("damping, typed", "2, -1");
    assert!(window.shows("damping = -1") && dampings(&mut window).len() == 3);
    window.enter("damping, typed", "5");
    assert_eq!(dampings(&mut window), [5.0]);
}

#[test]
fn a_shift_click_in_a_slope_field_adds_a_start_that_follows_the_sliders() {
    let text = "dt = 0.1\nduration = 4\nmethods = ['rk4']\nequations = \"y' = r y(1 - y); r = 1; y(0) = 0.1\"";
    let mut window = Window::with("a.toml", text);
    let field = window.0.query_all_by_role(egui::Role::Image).next().unwrap().rect();
    window.shift_click(field.lerp_inside([0.1, 0.4]));
    window.enter("r, typed", "2");
    let [name] = &window.kept_names()[..] else { panic!("one start is added") };
    assert!(name.starts_with("y(0) = 0.") && !name.contains('r'), "{name}");
    assert_eq!(window.x(0), 0.1);
}

#[test]
fn the_table_of_errors_takes_its_steps_and_is_copied() {
    let text = "dt = 0.2\nmethods = ['euler']\nequations = \"u' = u; u(0) = 1; 0 <= t <= 3\"";
    let mut window = Window::with("a.toml", text);
    window.app().session.view.kind = PlotKind::Convergence;
    window.settle();
    window.click("Table of errors");
    window.enter("Time steps of the table", "0.1, 0.05");
    while !window.shows("1.874") {
        window.settle();
    }
    window.click("Copy table");
    window.0.get_by_label("LaTeX").click();
    window.0.step();
    let copied = window.0.output().platform_output.commands.iter().find_map(|command| match command {
        egui::OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    // e³ − 1.05⁶⁰
    assert!(copied.is_some_and(|tex| tex.contains("\\begin{tabular}") && tex.contains("1.406")));
}

#[test]
fn the_opening_rows_show_kept_runs_and_families() {
    let curves = |window: &mut Window| {
        window.0.run_steps(10);
        let app = window.app();
        let figure = crate::plots::figure(app.session.runs(), &app.session.view, &mut app.stage.curves);
        let count = |panel: &crate::figure::Panel| {
            panel.series().filter(|series| series.is_computed() && !series.points.is_empty()).count()
        };
        figure.columns[4].panels.iter().map(count).collect::<Vec<usize>>()
    };
    let mut window = Window::new();
    window.click("Keep");
    window.enter("dt, typed", "0.05");
    assert_eq!(curves(&mut window), [2, 2]);
    window.enter("damping, typed", "1, 2, 3");
    assert_eq!(curves(&mut window), [4, 4]);
}
