//! What a figure says, and how that is set.

use super::*;

#[test]
fn a_picture_has_no_read_outs_or_remarks_unless_it_has_hints() {
    // Its reference ends early, which the screen remarks on.
    let scenario = typed(
        "x'' = x^3; x(0) = 1; x'(0) = 1; energy = x'^2/2 - x^4/4",
        "dt = 0.1; duration = 3; methods = 'verlet,heun,rk4'",
    );
    let is_for_the_screen = |text: &String| {
        ["so far", " now", "Errors are", "your dt", "you are", "slopes", "zoomed"]
            .iter()
            .any(|part| text.contains(part))
    };
    for kind in PlotKind::offered() {
        let (figure, drawing) = made(&scenario, &still(kind));
        assert_eq!(texts(&drawing).into_iter().find(is_for_the_screen), None, "{kind:?}");
        assert!(figure.columns.iter().all(|column| column.readout.is_none()), "{kind:?}");
        let inside = drawing.panels.iter().flat_map(|frame| &drawing.items[frame.content.clone()]);
        assert!(inside.into_iter().all(|item| !matches!(item, Item::Text(text) if text.font.bold)), "{kind:?}");
    }
    for kind in [PlotKind::Lanes, PlotKind::Convergence, PlotKind::DampingFactors] {
        assert!(
            texts(&made(&scenario, &View { hints: true, ..still(kind) }).1).iter().any(is_for_the_screen),
            "{kind:?}"
        );
    }
    assert!(made(&scenario, &still(PlotKind::Convergence)).0.columns[0].panels[0].y.label.contains("up to t ="));
}

#[test]
fn the_line_at_a_blow_up_is_named_once_in_the_legend() {
    for methods in ["rk45", "rk4", "euler,rk45"] {
        let keys = format!("dt = 0.01; duration = 1; methods = '{methods}'");
        let scenario = typed("u' = (u + t)^2; u(0) = 1", &keys);
        for view in in_each_layout([PlotKind::Position].into_iter()) {
            let names =
                made(&scenario, &view).1.legend.into_iter().map(|entry| crate::figure::without_math(&entry.text));
            assert_eq!(names.filter(|name| name == "blow-up near t = 0.7854").count(), 1, "{methods} {view:?}");
        }
    }
}

#[test]
fn variables_are_set_as_mathematics_in_every_kind() {
    let scenario = builtin("undamped", &[("steps", "10"), ("methods", "linear-damping,rk4")]);
    let mut typeset = 0;
    for kind in PlotKind::offered().filter(|kind| *kind != PlotKind::Path) {
        for item in made(&scenario, &still(kind)).1.items {
            let Item::Text(text) = item else { continue };
            let is_a_variable = |word: &str| ["t", "x", "v", "p", "dt", "k·dt", "ω·dt"].contains(&word);
            assert!(text.text.len() > 40 || !text.text.split(' ').any(is_a_variable), "{} in {kind:?}", text.text);
            typeset += usize::from(text.line.is_some());
        }
    }
    assert!(typeset > 30);
}

#[test]
fn a_picture_names_the_one_method_of_its_lanes_once() {
    let scenario = typed("x' = -x; x(0) = 1", "dt = 0.5; duration = 2; methods = 'euler,euler@x2'");
    let words = |view: &View| {
        let (figure, drawing) = made(&scenario, view);
        let headings = figure.columns.into_iter().filter_map(|column| Some(column.heading?.name));
        let all = headings.chain(drawing.legend.into_iter().map(|entry| entry.text));
        all.filter(|text| text.contains("Euler")).count()
    };
    let mut view = View { overlay: Some(false), ..still(PlotKind::Position) };
    let lanes = scenario.lanes().iter().zip(["Euler, dt = 0.5", "Euler, dt = 0.25"]);
    view.words.names.extend(lanes.map(|(lane, name)| (lane.id(), name.to_owned())));
    assert_eq!(words(&view), 1);
    view.words.legend = crate::figure::LegendPlace::None;
    assert_eq!(words(&view), 2);
}
