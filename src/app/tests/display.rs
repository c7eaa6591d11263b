//! What the plots and value boxes show, and how they answer the pointer.

use super::*;

#[test]
fn on_a_phone_a_drag_scrolls_the_lanes_and_does_not_pan_them() {
    let mut window = Window::new();
    window.0.set_size(egui::vec2(390.0, 600.0));
    window.settle();
    let plot = |window: &Window| window.0.get_by_label_contains("Energy ratio at step 0. Explicit").rect().center();
    let start = plot(&window);
    window.0.drag_at(start);
    for part in 1..=3 {
        window.0.hover_at(start - egui::vec2(10.0, 40.0) * part as f32);
    }
    window.settle();
    assert!(plot(&window).y < start.y - 70.0 && !window.app().session.view.is_zoomed());
}

#[test]
fn the_preview_of_a_whole_run_reads_out_its_end_wherever_the_cursor_is() {
    let mut window = Window::new();
    let app = window.app();
    let figure = crate::plots::figure(app.session.runs(), &Default::default(), &mut app.stage.curves);
    assert_eq!((app.session.step(), figure.columns[0].readout.as_ref().unwrap().values[0][0].as_str()), (0, "+180×"));
}

#[test]
fn a_value_box_shows_the_whole_number() {
    let mut window = Window::new();
    let scenario =
        Scenario::from_toml("dt = 0.000375\nsteps = 9\noscillator = { stiffness = 2750000.5, x0 = -0.0012345 }");
    window.app().open(scenario.map(crate::document::Experiment::of));
    window.0.run();
    window.click("More settings");
    for (name, text) in [("dt", "0.000375"), ("stiffness", "2750000.5"), ("x₀", "-0.0012345")] {
        let label = crate::base::i18n::tr!(name_typed, name = name);
        let field = window.0.get_by_label(&label);
        assert_eq!(field.value().as_deref(), Some(text));
        let font = egui::TextStyle::Body.resolve(&window.0.ctx.global_style());
        let needed =
            window.0.ctx.fonts_mut(|fonts| fonts.layout_no_wrap(text.into(), font, egui::Color32::BLACK)).size().x;
        // The box has a margin on each side, and keeps room for the text cursor.
        assert!(field.rect().width() >= needed + 16.0 && field.rect().left() >= 0.0, "{name}");
    }
}

#[test]
fn the_pointer_reads_out_a_step_and_the_legend_hides_a_curve() {
    let mut window = Window::new();
    window.app().session.seek(u64::MAX);
    window.0.run();
    let plot = window.0.get_by_label_contains("Position at step 30. RK4").rect();
    // The spring needs room above the start.
    window.0.hover_at(plot.left_top() + egui::vec2(6.0, 0.17 * plot.height()));
    window.0.run_steps(3);
    window.0.get_by_label_contains("RK4\nstep 0, t = 0 s\nposition x (m) = 1 (true: 1)");
    // A pointer that is left there covers nothing while the keys are used.
    window.press(Modifiers::NONE, Key::Comma);
    assert!(window.0.query_by_label_contains("RK4\nstep 0").is_none());
    window.0.hover_at(plot.left_top() + egui::vec2(7.0, 0.17 * plot.height()));
    window.0.run_steps(3);
    window.0.get_by_label_contains("RK4\nstep 0");
    window.0.get_by_label("Hide or show analytic").click();
    window.0.run();
    let app = window.app();
    let figure = crate::plots::figure(app.session.runs(), &app.session.view, &mut app.stage.curves);
    assert!(figure.columns[0].panels[0].series().map(|series| series.points.is_empty()).eq([true, false]));
}

#[test]
fn on_a_small_phone_neither_bar_takes_a_third_line() {
    let mut window = Window::new();
    // The harness keeps a margin of 8 points on each side.
    window.0.set_size(egui::vec2(376.0, 676.0));
    window.0.run_steps(6);
    let height_of = |label: &str| window.0.get_by_label(label).rect().center().y;
    assert!((height_of("Sliders") - height_of(crate::base::i18n::tr!(switch_language))).abs() < 4.0);
    assert!((height_of("Play") - height_of(crate::base::i18n::tr!(go_to_step))).abs() < 4.0);
}

#[test]
fn the_hung_mass_follows_the_pointer_and_sets_the_start() {
    let mut window = Window::new();
    let plot = window.0.get_by_label_contains("Position at step 0. RK4").rect();
    let at = |part: f32| egui::pos2(plot.right() + 12.0, plot.top() + part * plot.height());
    window.0.drag_at(at(0.2));
    let starts = [0.5, 0.8, 0.5].map(|part| {
        window.0.hover_at(at(part));
        window.0.run_steps(3);
        window.app().session.scenario().system().start().read().x.x
    });
    // The scale holds still under the hand, so the same place gives the same start.
    assert!(starts[0] == starts[2] && starts[1] < starts[0] && starts[0] < 1.0, "{starts:?}");
    window.0.drop_at(at(0.5));
    window.settle();
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.x(0), 1.0);
}

#[test]
fn s_closes_in_on_the_step_and_a_range_in_percent_is_typed_in_percent() {
    let mut window = Window::new();
    window.press(Modifiers::NONE, Key::S);
    assert_eq!(window.0.query_all_by_label_contains("The step at the cursor").count(), 5);
    window.press(Modifiers::NONE, Key::S);
    assert!(!window.shows("The step at the cursor"));

    window.app().session.view.rows = vec![crate::plots::PlotKind::Drift];
    window.click("Export…");
    window.0.run_steps(30);
    window.click("Axes");
    let range = || egui_kittest::kittest::by().role(egui::Role::TextInput).label("Energy drift");
    window.0.get(range()).focus();
    window.settle();
    window.0.get(range()).type_text("-10:10");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.app().session.view.axes[&crate::plots::PlotKind::Drift].y_range, Some([-0.1, 0.1]));
}
