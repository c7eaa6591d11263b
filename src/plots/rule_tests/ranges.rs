//! The shapes of frames, and the ranges of their axes.

use super::*;

#[test]
fn the_time_axis_ends_with_the_curves() {
    let cloth = builtin("cloth", &[("methods", "verlet")]);
    let (figure, drawing) = made(&cloth, &View { step: Some(6), medium: Medium::Still, ..View::usual(&cloth) });
    assert!(figure.columns[0].panels[0].layers.iter().any(|layer| matches!(layer, Layer::Mesh(_))));
    assert!((drawing.panels[1].x.range[1] - 6.0 / 240.0).abs() < 1e-12);
    assert!(dots(&drawing, &drawing.panels[1]).len() == 7 && texts(&drawing).contains(&"t = 0.025 s".to_owned()));
    // u = tan(t + π/4) − t.
    let blow_up = typed("u' = (u + t)^2; u(0) = 1", "dt = 0.1; duration = 5; methods = 'rk45'");
    for view in in_each_layout([PlotKind::Position, PlotKind::Velocity, PlotKind::Phase].into_iter()) {
        assert!((0.785..0.86).contains(&made(&blow_up, &view).1.panels[0].x.range[1]), "{view:?}");
    }
}

#[test]
fn steps_that_pile_up_are_counted_unless_a_note_gives_one_of_their_times() {
    let scenario = typed("u' = (u + t)^2; u(0) = 1", "dt = 0.01; duration = 1; methods = 'rk45'");
    for (note, axis) in [("0.5,3:here", "step number"), ("step-size=0.5,0.1:here", "t")] {
        let mut view = View { rows: vec![PlotKind::Position, PlotKind::StepSize], ..still(PlotKind::Lanes) };
        view.words.notes.push(note.parse().unwrap());
        assert_eq!(crate::figure::without_math(&made(&scenario, &view).0.columns[0].panels[1].x.label), axis);
    }
}

#[test]
fn a_frame_takes_the_shape_of_an_orbit_and_holds_a_closed_region_whole() {
    let (_, orbit) = made(&builtin("kepler", &[("methods", "rk4")]), &still(PlotKind::Path));
    let [[left, top], [right, bottom]] = [[-1.6, 0.8], [0.4, -0.8]].map(|corner| orbit.panels[0].page(corner));
    let frame = orbit.panels[0].rect.width() * orbit.panels[0].rect.height();
    assert!((right - left) * (bottom - top) > 0.7 * frame && frame > 0.55 * orbit.size[0] * orbit.size[1]);
    // Radau IIA of order 3 has R(z) = (1 + z/3)/(1 − 2z/3 + z²/6), which is 1 at z = 6.
    let (_, regions) = made(&builtin("decay", &[("methods", "radau-3")]), &still(PlotKind::StabilityRegion));
    assert!((6.0..9.0).contains(&regions.panels[0].x.range[1]));
}

#[test]
fn lanes_wrap_past_five_or_where_they_are_told_to() {
    let across = |count: usize, columns: Option<usize>| {
        let methods: Vec<String> = (1..=count).map(|times| format!("rk4@x{times}")).collect();
        let (_, drawing) = made(
            &builtin("oscillator", &[("methods", &methods.join(","))]),
            &View { columns, ..still(PlotKind::Lanes) },
        );
        drawing.panels.iter().filter(|frame| frame.rect.min[1] == drawing.panels[0].rect.min[1]).count()
    };
    assert_eq!(
        [across(5, None), across(6, None), across(8, None), across(5, Some(2)), across(6, Some(6))],
        [5, 3, 4, 2, 6]
    );
}

#[test]
fn a_lane_that_fails_neither_flattens_the_others_nor_vanishes() {
    let mut problems =
        vec![typed(&ROBERTSON.replace('a', "x"), "dt = 0.01; duration = 1; methods = 'euler,implicit-euler,rk4'")];
    // Each is past explicit Euler's limit, by a little or by far.
    problems.extend((1..=6).map(|seed| {
        let rate = 21.0 * 10f64.powf(5.0 * crate::numerics::scattered(seed).powi(2));
        typed(
            &format!("x' = -{rate}*(x - cos(t)); x(0) = 0"),
            "dt = 0.1; duration = 8; methods = 'euler,implicit-euler,rk4'",
        )
    }));
    for scenario in &problems {
        for view in in_each_layout([PlotKind::Position, PlotKind::Formula].into_iter()) {
            let (figure, drawing) = made(scenario, &view);
            let [low, high] = drawing.panels[usize::from(view.overlay == Some(false))].y.range;
            assert!(low > -5.0 && high < 5.0, "{low} to {high} in {view:?}");
            for lane in scenario.lanes() {
                let is_drawn = |item: &Item| matches!(item, Item::Lines { series: Some(name), .. } if name.starts_with(&lane.name()));
                assert!(drawing.items.iter().any(is_drawn) && !figure.is_empty(), "{} in {view:?}", lane.name());
            }
        }
    }
}

#[test]
fn a_label_at_an_edge_gives_the_value_of_the_swing_that_it_points_at() {
    let (figure, drawing) = made(&builtin("oscillator", &[]), &still(PlotKind::Position));
    let euler = &figure.columns[0].panels[0].series().find(|series| series.role == Role::Measured).unwrap().points;
    let down = drawing.items.iter().find_map(|item| {
        if let Item::Markers { centres, marker: Marker::Down, .. } = item { Some(centres[0]) } else { None }
    });
    let t = drawing.panels[0].data(down.unwrap())[0];
    let trough = euler
        .iter()
        .skip_while(|point| point[0] < t)
        .take_while(|point| point[1] < 0.0)
        .map(|point| point[1])
        .fold(0.0, f64::min);
    assert!(trough < -4.0 && texts(&drawing).contains(&format!("to −{:.1}", -trough)));
}

#[test]
fn start_up_steps_do_not_set_the_step_size_axis() {
    let (figure, drawing) = made(&builtin("van-der-pol", &[("methods", "rk45")]), &still(PlotKind::StepSize));
    let first = figure.columns[0].panels[0].series().find(|series| series.dots != Dots::Crosses).unwrap().points[0][1];
    assert!(
        drawing.panels[0].y.range[0] > 20.0 * first && texts(&drawing).iter().any(|text| text.starts_with("from "))
    );
}

#[test]
fn the_reference_is_drawn_where_it_bends() {
    // With a = 1 the orbit is r = 1 − e² − e·x, and its perihelion is at 0.002.
    let comet = builtin("kepler", &[("methods", "rk4"), ("equations.e", "0.998"), ("duration", "9")]);
    let (figure, _) = made(&comet, &still(PlotKind::Path));
    let middles =
        references(&figure)[0].points.windows(2).map(|pair| [0, 1].map(|axis| pair[0][axis].midpoint(pair[1][axis])));
    assert!(middles.into_iter().all(|[x, y]| (x.hypot(y) - (1.0 - 0.998 * 0.998 - 0.998 * x)).abs() < 2e-4));

    let stiff = typed(ROBERTSON, "dt = 100; duration = 1e5; methods = 'radau-3@rtol=1e-4@atol=1e-10'");
    let mut view = still(PlotKind::Position);
    view.axes.entry(PlotKind::Position).or_default().x_scale = Some(Spacing::Log);
    let (figure, _) = made(&stiff, &view);
    let times = &references(&figure)[1].points[1..];
    assert!(times[0][0] < 1e-3 && times.windows(2).all(|pair| pair[1][0] < 1.1 * pair[0][0] || pair[0][0] < 1e-4));
}

#[test]
fn a_ratio_that_changes_sign_keeps_it() {
    // Implicit Euler takes the energy from above the hump between the two wells, which is at 0, down into one.
    let wells = typed(
        "x'' = x - x^3; x(0) = 1.5; energy = x'^2/2 - x^2/2 + x^4/4",
        "dt = 0.1; duration = 30; methods = 'implicit-euler,verlet'",
    );
    let (figure, _) = made(&wells, &still(PlotKind::EnergyRatio));
    let last = figure.columns[0].panels[0].series().next().unwrap().points[300][1];
    assert!((last + 0.25 / 0.140625).abs() < 0.05, "{last}");
}

#[test]
fn a_lane_that_fails_late_keeps_its_small_early_errors_in_view() {
    let scenario = typed("x' = 1 + x^2; x(0) = 0", "dt = 0.1; duration = 2; methods = 'euler,rk4'");
    let (_, drawing) = made(&scenario, &still(PlotKind::Error));
    assert!(drawing.panels[0].y.range[0] < 1e-7);
}
