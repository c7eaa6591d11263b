//! Which steps have dots.

use super::*;

#[test]
fn every_step_has_a_dot_while_they_fit_and_otherwise_none_has() {
    let few = builtin("undamped", &[("dt", "0.05"), ("steps", "4"), ("methods", "verlet,verlet@x2,verlet@x4")]);
    let many = few.with("steps", "900").unwrap();
    let has_steps =
        |kind: &PlotKind| (kind.family() == Family::Timed && *kind != PlotKind::StepSize) || *kind == PlotKind::Phase;
    for view in in_each_layout(PlotKind::offered().filter(has_steps)) {
        let count = |scenario: &Scenario, marks: StepMarks| {
            let (_, drawing) = made(scenario, &View { marks, ..view.clone() });
            drawing.panels.iter().map(|frame| dots(&drawing, frame).len()).sum::<usize>()
        };
        // A logarithmic axis has no place for the error of 0 at the start.
        let starts = if view.kind == PlotKind::Error && view.overlay == Some(true) { 0 } else { 3 };
        assert_eq!(count(&few, StepMarks::Auto), 4 + 8 + 16 + starts, "{view:?}");
        assert_eq!([count(&few, StepMarks::None), count(&many, StepMarks::Auto)], [0, 0], "{view:?}");
    }
    let (_, only) = made(&many, &View { marks: StepMarks::Only, ..still(PlotKind::Position) });
    let lines = only
        .items
        .iter()
        .filter(|item| matches!(item, Item::Lines { series: Some(name), .. } if name.contains("Verlet")));
    assert!(lines.count() == 0 && dots(&only, &only.panels[0]).len() >= 901);
}

#[test]
fn an_adaptive_lane_has_dots_at_its_own_steps_on_any_grid() {
    for dt in ["0.5", "0.0001"] {
        let scenario = typed("x' = -x; x(0) = 1", &format!("dt = {dt}; duration = 4; methods = 'rk23@tol=1e-3'"));
        let (sizes, _) = made(&scenario, &still(PlotKind::StepSize));
        let sizes = &sizes.columns[0].panels[0].series().next().unwrap().points;
        let ends: Vec<f64> = [0.0].into_iter().chain(sizes.iter().map(|[t, size]| t + size)).collect();
        for kind in [PlotKind::Position, PlotKind::Velocity, PlotKind::Formula, PlotKind::Phase] {
            let (_, drawing) = made(&scenario, &still(kind));
            let dots = dots(&drawing, &drawing.panels[0]);
            assert!(
                dots.len() == ends.len() && dots.iter().zip(&ends).all(|(dot, t)| (dot[0] - t).abs() < 1e-6),
                "{kind:?} {dt}"
            );
        }
    }
}

#[test]
fn a_lone_point_on_a_logarithmic_axis_is_drawn() {
    let scenario = builtin("decay", &[("methods", "euler"), ("steps", "1")]);
    let (_, drawing) = made(&scenario, &View { marks: StepMarks::None, ..still(PlotKind::Error) });
    let [[t, error]] = dots(&drawing, &drawing.panels[0])[..] else { panic!() };
    assert!((t - 0.5).abs() < 1e-9 && (error - ((-0.5f64).exp() - 0.5)).abs() < 1e-9);
}

#[test]
fn adaptive_steps_need_no_line_only_where_they_lie_on_the_reference() {
    let has_a_line = |tolerance: &str, hidden: &[&str]| {
        let keys = format!("dt = 0.1; duration = 20; methods = 'rk23@rtol={tolerance}@atol={tolerance}'");
        let hidden = hidden.iter().map(|&name| name.to_owned()).collect();
        let (_, drawing) =
            made(&typed("x'' = -x; x(0) = 1; x'(0) = 0", &keys), &View { hidden, ..still(PlotKind::Position) });
        assert!(!dots(&drawing, &drawing.panels[0]).is_empty());
        drawing.items.iter().any(|item| matches!(item, Item::Lines { series: Some(name), .. } if name.contains("RK23")))
    };
    assert!(!has_a_line("1e-4", &[]) && has_a_line("1e-4", &["reference"]) && has_a_line("1e-1", &[]));
}
