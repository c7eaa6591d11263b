//! The rules that every figure keeps, on every kind of plot.

use super::studies::Studies;
use super::*;
use crate::base::progress::Budget;
use crate::figure::{Dots, Drawing, Figure, Frame, Ink, Item, Layer, Marker, Page, Point, Role, Series, StepMarks};
use crate::run::Timeline;
use crate::scenario::Scenario;

const SIR: &str = "S' = -0.5*S*I; I' = 0.5*S*I - 0.1*I; R' = 0.1*I; S(0) = 0.99; I(0) = 0.01; R(0) = 0";
const ROBERTSON: &str =
    "a' = -0.04*a + 1e4*b*c; b' = 0.04*a - 1e4*b*c - 3e7*b^2; c' = 3e7*b^2; a(0) = 1; b(0) = 0; c(0) = 0";

fn typed(equations: &str, keys: &str) -> Scenario {
    Scenario::from_toml(&format!("equations = \"{equations}\"\n{}", keys.replace("; ", "\n"))).unwrap()
}

fn builtin(name: &str, keys: &[(&str, &str)]) -> Scenario {
    keys.iter().fold(Scenario::builtin(name).unwrap(), |scenario, (key, value)| scenario.with(key, value).unwrap())
}

fn still(kind: PlotKind) -> View {
    View { kind, medium: Medium::Still, y: vec!["x".to_owned()], ..View::default() }
}

fn made(scenario: &Scenario, view: &View) -> (Figure, Drawing) {
    let figure = if view.kind.family() == Family::Study {
        Studies::finished(scenario, view)
    } else {
        let mut timeline = Timeline::new(scenario);
        timeline.seek(view.step.unwrap_or(u64::MAX), Budget::UNLIMITED);
        focus(&mut timeline, view, Budget::UNLIMITED);
        figure(&timeline, view, &mut Curves::default())
    };
    let drawing = Page::default().sheet(&figure).unwrap().lay_out(&figure);
    (figure, drawing)
}

fn in_each_layout(kinds: impl Iterator<Item = PlotKind>) -> Vec<View> {
    let media = |view: View| [Medium::Still, Medium::Screen].map(|medium| View { medium, ..view.clone() });
    kinds
        .flat_map(|kind| [true, false].map(|overlay| View { overlay: Some(overlay), ..still(kind) }))
        .flat_map(media)
        .collect()
}

/// The dots in a frame, in the units of its axes.
fn dots(drawing: &Drawing, frame: &Frame) -> Vec<Point> {
    let centres = drawing.items[frame.content.clone()].iter().flat_map(|item| match item {
        Item::Markers {
            centres,
            marker: Marker::Circle | Marker::Square | Marker::Diamond | Marker::Pentagon,
            edge: None,
            ..
        } => &centres[..],
        _ => &[],
    });
    centres.map(|centre| frame.data(*centre)).collect()
}

fn texts(drawing: &Drawing) -> Vec<String> {
    let texts =
        drawing.items.iter().filter_map(|item| if let Item::Text(text) = item { Some(&text.text) } else { None });
    texts.map(|text| crate::figure::without_math(text)).collect()
}

fn references(figure: &Figure) -> Vec<&Series> {
    figure.columns[0].panels[0].series().filter(|series| series.role == Role::Reference).collect()
}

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
fn a_colour_means_one_thing_and_no_two_curves_look_alike() {
    let methods = "euler,euler@x2,linear-damping,midpoint,kutta-3";
    let scenario = builtin("undamped", &[("dt", "0.05"), ("steps", "12"), ("methods", methods)]);
    let hues: Vec<usize> = (0..5).map(|lane| ink(&scenario, lane).hue().unwrap()).collect();
    assert!(hues[..4] == [0, 0, 1, 8] && !hues[..4].contains(&hues[4]) && ink(&scenario, 0) != ink(&scenario, 1));
    let several = |view: View| View { y: ["kinetic", "potential", "energy"].map(String::from).into(), ..view };
    for view in in_each_layout(PlotKind::offered().filter(|kind| *kind != PlotKind::Path)).into_iter().map(several) {
        let (figure, drawing) = made(&scenario, &view);
        for frame in &drawing.panels {
            let results =
                figure.panel(frame.id).unwrap().series().filter(|series| series.role == Role::Measured && series.line);
            for series in results.filter(|series| series.paint.ink != Ink::Reference) {
                assert_eq!(hues.contains(&series.paint.ink.hue().unwrap()), !series.is_a_quantity, "{view:?}");
            }
            let mut looks = Vec::new();
            for item in &drawing.items[frame.content.clone()] {
                if let Item::Lines { stroke, series: Some(name), .. } = item
                    && scenario.lanes().iter().any(|lane| name.starts_with(&lane.name()))
                    && stroke.colour.alpha == 255
                {
                    assert!(!looks.contains(&(stroke.colour, &stroke.dash)), "{name} in {view:?}");
                    looks.push((stroke.colour, &stroke.dash));
                }
            }
        }
    }
}

#[test]
fn a_system_shows_each_unknown_over_its_own_reference_with_its_name_at_the_curve() {
    let scenario = typed(SIR, "dt = 0.5; duration = 80; methods = 'rk4'");
    for medium in [Medium::Still, Medium::Screen] {
        let (figure, drawing) = made(&scenario, &View { medium, ..View::usual(&scenario) });
        let [s, i, r] = references(&figure)[..] else { panic!() };
        // The population is constant, and S = S₀·exp(−5R).
        for ((s, i), r) in s.points.iter().zip(i.points.iter()).zip(r.points.iter()) {
            assert!((s[1] + i[1] + r[1] - 1.0).abs() < 1e-9 && (s[1] - 0.99 * (-5.0 * r[1]).exp()).abs() < 1e-7);
        }
        let frame = &drawing.panels[0];
        for (truth, lane) in
            [s, i, r].into_iter().zip(figure.columns[0].panels[0].series().filter(|series| series.is_a_quantity))
        {
            assert!(
                truth.paint.ink == Ink::Pale(lane.paint.ink.hue().unwrap())
                    && (lane.points[160][1] - truth.points.last().unwrap()[1]).abs() < 1e-5
            );
            let tags = drawing.items[frame.content.clone()]
                .iter()
                .filter_map(|item| if let Item::Text(text) = item { Some(text) } else { None });
            let tag = tags.into_iter().find(|text| crate::figure::without_math(&text.text) == lane.tag).unwrap();
            let gap = |series: &Series| {
                series
                    .points
                    .iter()
                    .map(|point| frame.page(*point))
                    .map(|[x, y]| (x - tag.at[0]).hypot(y - tag.at[1]))
                    .fold(f64::MAX, f64::min)
            };
            assert!(
                [s, i, r].into_iter().all(|other| gap(other) >= gap(truth)) && gap(truth) < 20.0 && tag.line.is_some(),
                "{}",
                lane.tag
            );
        }
    }
    let following = scenario.with("track", "S").unwrap();
    assert_eq!(references(&made(&following, &still(PlotKind::Position)).0).len(), 1);
}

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
fn the_colours_of_cloth_have_one_key_with_ticks_beside_the_lanes() {
    // Colour is full at 20 %, or at the stretch that tears a thread.
    for (keys, ends) in [(&[][..], ["≤−20", "≥20"]), (&[("cloth.break_above", "1.5")], ["≤−50", "≥50"])] {
        let cloth = builtin("cloth", keys);
        for medium in [Medium::Still, Medium::Screen] {
            let (_, drawing) = made(&cloth, &View { step: Some(2), medium, ..View::usual(&cloth) });
            let edge = drawing.panels.iter().map(|frame| frame.rect.max[0]).fold(0.0, f64::max);
            let beside = drawing.items.iter().filter_map(|item| match item {
                Item::Text(text) if text.at[0] > edge => Some((text.text.as_str(), text.at[1])),
                _ => None,
            });
            let (words, heights): (Vec<&str>, Vec<f64>) = beside.unzip();
            assert_eq!([words[0], words[2], words[4], words[5]], [ends[0], "0", ends[1], "strain (%)"]);
            assert!(words.len() == 6 && heights[0] > heights[4]);
        }
    }
}

#[test]
fn a_cloth_fills_the_frame_of_a_picture_at_any_moment() {
    let cloth = builtin("cloth", &[("methods", "verlet"), ("steps", "400")]);
    for step in [0, 100, 240, 400] {
        let (figure, _) = made(&cloth, &View { step: Some(step), ..still(PlotKind::Scene) });
        let panel = &figure.columns[0].panels[0];
        let Some(Layer::Mesh(mesh)) = panel.layers.first() else { panic!("no cloth") };
        let reach = [&panel.x, &panel.y].into_iter().enumerate().map(|(index, axis)| {
            mesh.vertices.iter().map(|vertex| vertex[index].abs()).fold(0.0, f64::max) / axis.max.unwrap()
        });
        assert!((0.85..0.95).contains(&reach.fold(0.0, f64::max)), "step {step}");
    }
}

#[test]
fn a_picture_says_that_the_true_energy_falls_only_where_nothing_can_raise_it() {
    let says_it = |scenario: &Scenario| {
        let (_, drawing) = made(scenario, &View { step: Some(2), ..still(PlotKind::Energy) });
        texts(&drawing).iter().any(|text| text.contains("only falls"))
    };
    let cloth = builtin("cloth", &[]);
    assert!(says_it(&cloth));
    assert!(!says_it(&builtin("cloth", &[("damping", "0"), ("cloth.dashpot", "0")])));
    for more in ["[drive]\nforce = [0, 1, 0]\nomega = 1", "[[event]]\nstep = 1\nset = { cloth.stiffness = 200 }"] {
        assert!(!says_it(&Scenario::from_toml(&format!("{}\n{more}", cloth.to_toml())).unwrap()), "{more}");
    }
}

#[test]
fn the_energies_under_the_scenes_of_a_picture_share_one_plot_unless_the_view_sets_them_apart() {
    let cloth = builtin("cloth", &[]);
    let usual = View { step: Some(2), medium: Medium::Still, ..View::usual(&cloth) };
    let (figure, drawing) = made(&cloth, &usual);
    let [first, _, last, plot] = &drawing.panels[..] else { panic!("{} frames", drawing.panels.len()) };
    assert!(plot.rect.min[0] == first.rect.min[0] && (plot.rect.max[0] - last.rect.max[0]).abs() < 1e-9);
    assert_eq!(figure.columns[0].panels[1].series().count(), 3);
    let names: Vec<&str> = drawing.legend.iter().map(|entry| entry.text.as_str()).collect();
    assert_eq!(names, ["Explicit Euler", "Verlet", "Implicit Euler"]);

    let (figure, _) = made(&cloth, &View { hidden: vec!["verlet".to_owned()], ..usual.clone() });
    assert!(figure.columns[0].panels[1].series().map(|series| series.hidden).eq([false, true, false]));
    let mut noted = usual.clone();
    noted.words.notes.push(super::words::Note { panel: Some(2), ..Default::default() });
    let apart = [
        View { overlay: Some(false), ..usual.clone() },
        View { own_scales: true, ..usual.clone() },
        View { medium: Medium::Screen, ..usual },
        noted,
    ];
    for view in apart {
        assert_eq!(made(&cloth, &view).1.panels.len(), 6, "{view:?}");
    }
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
