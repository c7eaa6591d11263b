use glam::DVec2;
use proptest::prelude::*;

use super::*;
use crate::figure::{Dots, Figure, Ink, Item, Layer, Listing, Page, Panel, Point, Role, Series};
use crate::plots::Curves;
use crate::run::Timeline;
use crate::system::particles::tests::seeded;

fn scenario(text: &str) -> Scenario {
    Scenario::from_toml(&text.replace(" | ", "\n")).unwrap()
}

fn still(kind: PlotKind) -> View {
    View { kind, medium: Medium::Still, ..View::default() }
}

fn figure_with(comparison: &Comparison, scenario: &Scenario, view: &View) -> Figure {
    let mut timeline = Timeline::new(scenario);
    timeline.seek(u64::MAX, Budget::UNLIMITED);
    crate::plots::focus(&mut timeline, view, Budget::UNLIMITED);
    crate::plots::figure((&timeline, comparison), view, &mut Curves::default())
}

fn figure(scenario: &Scenario, view: &View) -> Figure {
    let mut comparison = Comparison::default();
    while comparison.advance(scenario, view, Budget::UNLIMITED).is_some() {}
    figure_with(&comparison, scenario, view)
}

fn panel(scenario: &Scenario, view: &View) -> Panel {
    figure(scenario, view).columns.remove(0).panels.remove(0)
}

fn curves(panel: &Panel, role: Role) -> Vec<&Series> {
    panel.series().filter(|series| series.role == role && !series.points.is_empty()).collect()
}

fn ends(panel: &Panel, role: Role) -> Vec<Point> {
    curves(panel, role).iter().map(|series| *series.points.last().unwrap()).collect()
}

fn entries(panel: &Panel) -> Vec<&str> {
    let samples = panel.series().filter(|series| matches!(series.listing, Listing::Sample(_)));
    samples.map(|series| &*series.label).collect()
}

#[track_caller]
fn assert_near(found: &[Point], expected: &[Point]) {
    let is_near = |(a, b): (&Point, &Point)| DVec2::from(*a).distance(DVec2::from(*b)) < 1e-9;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?}, not {expected:?}");
}

const DECAY: &str = "dt = 0.25 | duration = 1 | methods = ['euler'] | equations = \"y' = -k y; k = 1; y(0) = 1\"";

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn each_run_has_its_own_grid_and_its_own_reference(k in prop::array::uniform2(0.1..3.0_f64), n in 5..12_i32) {
        let family = scenario(&format!("{DECAY} | vary = {{ equations.k = {k:?}, dt = ['1/4', '1/{n}'] }}"));
        let errors = panel(&family, &still(PlotKind::Position));
        let runs = k.into_iter().flat_map(|k| [(k, 4), (k, n)]);
        let euler: Vec<Point> = runs.clone().map(|(k, n)| [1.0, (1.0 - k / f64::from(n)).powi(n)]).collect();
        assert_near(&ends(&errors, Role::Measured), &euler);
        assert_near(&ends(&errors, Role::Reference), &runs.map(|(k, _)| [1.0, (-k).exp()]).collect::<Vec<Point>>());
    }

    /// The mass is released at 1, so its lowest point is at the end of the first half swing.
    #[test]
    fn the_references_extreme_lies_between_the_steps(omega in 4.0..40.0_f64, k in prop::array::uniform2(0.1..3.0_f64)) {
        let family = scenario(&format!("dt = 0.3 | steps = 9 | oscillator.omega = {omega} | vary.damping = {k:?}"));
        let view = View { y: vec!["smallest(x)".to_owned()], ..still(PlotKind::Formula) };
        let mut expected = k.map(|k| [k, -(-k / 2.0 * std::f64::consts::PI / (omega * omega - k * k / 4.0).sqrt()).exp()]);
        expected.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert_near(&curves(&panel(&family, &view), Role::Reference)[0].points, &expected);
    }

    #[test]
    fn nullclines_lie_where_a_rate_vanishes([a, b] in prop::array::uniform2(0.5..2.0_f64)) {
        let equations = format!("x' = {a} - x^2 - y; y' = x - {b} y; x(0) = 3; y(0) = 3");
        let own = scenario(&format!("dt = 0.1 | steps = 60 | methods = ['rk4'] | equations = \"{equations}\""));
        let plane = panel(&own, &View { nullclines: true, ..still(PlotKind::Phase) });
        let rates: [&dyn Fn(Point) -> f64; 2] = [&|[x, y]| a - x * x - y, &|[x, y]| x - b * y];
        prop_assert_eq!(curves(&plane, Role::Theory).len(), 2);
        for (curve, rate) in curves(&plane, Role::Theory).into_iter().zip(rates) {
            let points: Vec<Point> = curve.points.iter().copied().filter(|point| point[0].is_finite()).collect();
            prop_assert!(points.len() > 20 && points.into_iter().all(|point| rate(point).abs() < 1e-9));
        }
    }
}

#[test]
fn a_pole_is_no_nullcline() {
    let own = scenario(
        "dt = 0.1 | steps = 9 | methods = ['rk4'] | equations = \"x' = 1/(y - 0.9); y' = -x; x(0) = -1; y(0) = 1\"",
    );
    let plane = panel(&own, &View { nullclines: true, ..still(PlotKind::Phase) });
    let is_drawn = |series: &&Series| series.points.iter().any(|point| point[0].is_finite());
    let drawn: Vec<&str> =
        curves(&plane, Role::Theory).into_iter().filter(is_drawn).map(|series| &*series.label).collect();
    assert_eq!(drawn, ["y′ = 0"]);
}

#[test]
fn the_shades_are_in_the_order_of_the_values_and_many_get_a_bar() {
    let few = panel(&scenario(&format!("{DECAY} | vary.equations.k = [3, 1, 2]")), &still(PlotKind::Position));
    let inks: Vec<Ink> = curves(&few, Role::Measured).iter().map(|series| series.paint.ink).collect();
    assert_eq!(inks, [2, 0, 1].map(|place| Ink::Level { place, count: 3 }));
    assert_eq!(entries(&few), ["analytic", "k = 1", "k = 2", "k = 3"]);

    let many = panel(&scenario(&format!("{DECAY} | vary.equations.k = '0:2:9'")), &still(PlotKind::Position));
    assert_eq!(entries(&many), ["analytic"]);
    assert_eq!(many.colour_bar.unwrap().ticks.map(|(_, name)| name), ["0", "0.5", "1", "1.5", "2"]);
    let sixty = panel(&scenario(&format!("{DECAY} | vary.equations.k = '1:12:60'")), &still(PlotKind::Position));
    assert_eq!(sixty.colour_bar.unwrap().ticks[1], (14.75, "3.75".to_owned()));
}

#[test]
fn a_ghost_has_a_reference_only_where_its_problem_differs() {
    let both = panel(
        &scenario(&format!("{DECAY} | kept = [{{ dt = 0.5 }}, {{ equations.k = 2 }}]")),
        &still(PlotKind::Position),
    );
    assert_near(&ends(&both, Role::Ghost), &[[1.0, 0.5_f64.powi(2)], [1.0, 0.5_f64.powi(4)]]);
    assert_near(&ends(&both, Role::Reference), &[[1.0, (-2.0_f64).exp()], [1.0, (-1.0_f64).exp()]]);
    assert_eq!(entries(&both), ["dt = 0.25, k = 1", "dt = 0.5", "k = 2"]);
}

#[test]
fn each_lane_has_its_own_ghost() {
    let own = Scenario::builtin("free-fall").unwrap().with("methods", "euler,semi-implicit-euler").unwrap();
    let halved = own.edit(|edit| edit.keep()).unwrap().with_dt(0.5).unwrap();
    let lanes = figure(&halved, &View { overlay: Some(false), ..still(PlotKind::Position) });
    // They fall a·dt²·n(n ∓ 1)/2.
    for (column, [ghost, live]) in lanes.columns.iter().zip([[450.0, 475.0], [550.0, 525.0]]) {
        assert_near(&ends(&column.panels[0], Role::Ghost), &[[10.0, ghost]]);
        assert_near(&ends(&column.panels[0], Role::Measured), &[[10.0, live]]);
    }
}

#[test]
fn a_run_that_stops_has_no_number_and_is_named() {
    let family =
        scenario("dt = 0.1 | duration = 4 | methods = ['rk4'] | equations = \"y' = y^2; y(0) = [-1, 0.1, 1]\"");
    let plot = panel(&family, &View { y: vec!["final(y)".to_owned()], ..still(PlotKind::Formula) });
    let [truth, lane] = [Role::Reference, Role::Measured].map(|role| curves(&plot, role)[0].points.to_vec());
    // y = y₀/(1 − y₀·t)
    assert_near(&truth[..2], &[[-1.0, -0.2], [0.1, 1.0 / 6.0]]);
    assert!(truth[2][1].is_nan() && lane[2][1].is_nan());
    assert!(plot.layers.iter().any(|layer| matches!(layer, Layer::Note(text, _) if text.starts_with("y(0) = 1: "))));
}

#[test]
fn work_in_slices_and_after_other_scenarios_gives_the_same_curves() {
    let text =
        "dt = 0.1 | steps = 30 | methods = ['euler', 'rk4'] | equations = \"x'' = -g sin x; g = 1; x(0) = [1, 2]\"";
    let (first, view) = (scenario(text), still(PlotKind::Lanes));
    let kept = first.edit(|edit| edit.keep()).unwrap();
    let last = kept.with("equations.g", "2").unwrap();
    let mut comparison = Comparison::with_drafts();
    for (scenario, slices) in [(&first, usize::MAX), (&kept, 1), (&last, 2), (&first, 1), (&last, usize::MAX)] {
        (0..slices).find(|_| comparison.advance(scenario, &view, Budget::millis(0)).is_none());
    }
    let all = |figure: Figure| -> Vec<String> {
        let series = figure.panels().flat_map(|(_, panel)| panel.series());
        series.map(|series| format!("{} {:?}", series.label, series.points.to_vec())).collect()
    };
    assert_eq!(all(figure_with(&comparison, &last, &view)), all(figure(&last, &view)));
}

#[test]
fn thinning_keeps_the_peaks_and_draws_no_line_through_what_it_cannot_follow() {
    let line = |point: &dyn Fn(f64) -> Point| {
        Series::line((0..10_000).map(|n| point(f64::from(n))).collect::<Vec<Point>>(), Ink::Text).dots(Dots::Every)
    };
    let spike = line(&|t| [t, if t == 4321.0 { 9.0 } else { (t / 50.0).sin() }]);
    let (thin, _) = thinning::thinned(spike, Vec::new(), (true, None), 128);
    assert!(thin.points.len() <= 130 && thin.points.contains(&[4321.0, 9.0]) && thin.dots == Dots::None);
    for (turns, has_a_line) in [(1.0, true), (200.0, false)] {
        let circle = line(&|t| DVec2::from_angle(t * turns * std::f64::consts::TAU / 1e4).into());
        let (thin, _) = thinning::thinned(circle, Vec::new(), (false, None), 128);
        assert!(thin.points.len() <= 128 && thin.line == has_a_line);
    }
}

#[test]
fn a_crowd_of_curves_is_drawn_with_few_points_that_stay_on_them() {
    let family =
        scenario("dt = 0.002 | duration = 3 | methods = ['rk4'] | oscillator.omega = 9 | vary.damping = '0:4:13'");
    let figure = figure(&family, &still(PlotKind::Position));
    let drawing = Page::default().sheet(&figure).unwrap().lay_out(&figure);
    for series in curves(&figure.columns[0].panels[0], Role::Measured) {
        let path = drawing.items.iter().find_map(|item| match item {
            Item::Lines { paths, series: Some(label), .. } if *label == series.label => paths.first(),
            _ => None,
        });
        let path: Vec<DVec2> = path.unwrap().iter().map(|&point| point.into()).collect();
        let off = |point: &Point| {
            let at = DVec2::from(drawing.panels[0].page(*point));
            let end = path.partition_point(|corner| corner.x < at.x).clamp(1, path.len() - 1);
            (path[end] - path[end - 1]).normalize().perp_dot(at - path[end]).abs()
        };
        // In points on the page, where the line is twice as wide. Each run has 1,500 steps.
        let worst = series.points.iter().map(off).fold(0.0, f64::max);
        assert!(path.len() < 300 && worst < 0.3, "{}: {worst} with {} points", series.label, path.len());
    }
}

#[test]
fn steps_have_dots_unless_those_would_hide_the_dashes_of_a_second_key() {
    for (keys, dots) in
        [("vary.damping = [1, 2]", Dots::Every), ("vary = { damping = [1, 2], dt = [0.1, 0.2] }", Dots::None)]
    {
        let panel = panel(
            &scenario(&format!("methods = ['rk4'] | dt = 0.1 | duration = 1 | oscillator.omega = 3 | {keys}")),
            &still(PlotKind::Position),
        );
        assert_eq!(curves(&panel, Role::Measured)[0].dots, dots, "{keys}");
    }
}

#[test]
fn of_many_runs_that_leave_by_one_edge_only_the_farthest_says_how_far() {
    // Four steps multiply y by (1 + k/4)⁴.
    for (values, expected) in [("[4, 8]", vec!["to 16", "to 81"]), ("[4, 8, 12, 16]", vec!["to 625"])] {
        let family = scenario(&format!("{} | vary.equations.k = {values}", DECAY.replace("-k", "k")));
        let mut figure = figure(&family, &still(PlotKind::Position));
        figure.columns[0].panels[0].y.max = Some(10.0);
        let drawing = Page::default().sheet(&figure).unwrap().lay_out(&figure);
        let texts =
            drawing.items.iter().filter_map(|item| if let Item::Text(text) = item { Some(&text.text) } else { None });
        let mut said: Vec<String> =
            texts.map(|text| crate::figure::without_math(text)).filter(|text| text.starts_with("to ")).collect();
        said.sort_unstable();
        assert_eq!(said, expected);
    }
}

#[test]
fn a_phase_portrait_draws_each_closed_reference_once_and_a_close_spiral_to_its_end() {
    let references = |damping: f64| -> Vec<Vec<Point>> {
        let keys =
            format!("dt = 0.05 | duration = 12 | methods = ['rk4'] | damping = {damping} | oscillator.omega = '2*pi'");
        let figure = figure(&scenario(&format!("{keys} | vary.oscillator.x0 = '1:2:6'")), &still(PlotKind::Phase));
        let drawing = Page::default().sheet(&figure).unwrap().lay_out(&figure);
        let of_a_reference = |item: &Item| match item {
            Item::Lines { paths, series: Some(label), .. } if label.contains("analytic") => Some(paths.concat()),
            _ => None,
        };
        drawing.items.iter().filter_map(of_a_reference).collect()
    };
    let laps = |path: &Vec<Point>| path.windows(3).filter(|at| at[1][1] < at[0][1] && at[1][1] <= at[2][1]).count();
    assert_eq!(references(0.0).iter().map(laps).collect::<Vec<usize>>(), [1; 6]);
    // Each lap is 1 % smaller than the last, which is about the width of a line.
    assert!(references(0.02).iter().all(|path| laps(path) >= 9));
}

#[test]
fn a_phase_plane_that_zooms_out_for_a_lane_holds_its_kept_run_too() {
    let pendulum =
        "equations = \"theta'' = -9.81 sin(theta); theta(0) = 2.5\" | methods = 'explicit-euler, rk4' | duration = 4";
    let runs = scenario(&format!("{pendulum} | dt = 0.05 | [[kept]] | dt = 0.1"));
    let panel = panel(&runs, &View { rows: vec![PlotKind::Scene], overlay: Some(false), ..still(PlotKind::Lanes) });
    let furthest = panel.series().flat_map(|series| series.points.iter()).map(|[theta, _]| *theta).fold(0.0, f64::min);
    // Explicit Euler, worked out apart from springlab, ends at −18.15 with dt = 0.1 and at −14.56 with dt = 0.05.
    assert!((furthest + 18.15).abs() < 0.005, "{furthest}");
    assert!(panel.zoomed_out && panel.x.min.is_some_and(|low| low < furthest), "{:?}", panel.x.min);
}
