use std::f64::consts::TAU;

use proptest::prelude::*;

use super::projection::Projection;
use super::step::Step;
use super::*;
use crate::base::progress::Budget;
use crate::figure::{Figure, Layer, Outline, Point};
use crate::methods::Builtin;
use crate::plots::Inspection;
use crate::plots::tests::drawn;
use crate::run::Timeline;
use crate::system::particles::tests::seeded;

fn typed(equations: &str, dt: f64, methods: &str) -> Scenario {
    let text = format!("equations = \"{equations}\"\ndt = {dt}\nsteps = 8");
    Scenario::from_toml(&text).unwrap().with("methods", methods).unwrap()
}

fn oscillator(method: &str) -> Scenario {
    Scenario::builtin("undamped").unwrap().with_dt(0.1).unwrap().with("methods", method).unwrap()
}

fn close_up(step: u64) -> View {
    View { construction: Construction::Step, step: Some(step), ..View::default() }
}

fn step_of(scenario: &Scenario, view: &View, projection: Projection) -> Step {
    let mut timeline = Timeline::new(scenario);
    timeline.seek(view.step.unwrap(), Budget::UNLIMITED);
    let mut kept = None;
    StepsAtTheCursor::update(&mut kept, &timeline, view, projection);
    kept.unwrap().lanes.remove(0).unwrap()
}

fn against_time(scenario: &Scenario, step: u64) -> Step {
    step_of(scenario, &close_up(step), Projection::Timed(0, 0))
}

/// Where each slope is taken, and its gradient.
fn slopes(step: &Step) -> Vec<[f64; 3]> {
    let gradient = |from: Point, to: Point| (to[1] - from[1]) / (to[0] - from[0]);
    step.slopes.iter().map(|slope| [slope.from[0], slope.from[1], gradient(slope.from, slope.to)]).collect()
}

#[track_caller]
fn assert_near<const N: usize>(found: &[[f64; N]], expected: &[[f64; N]]) {
    let is_near = found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(found.len() == expected.len() && is_near, "{found:?} is not {expected:?}");
}

fn labels(figure: &Figure) -> Vec<&str> {
    let layers = figure.columns[0].panels[0].layers.iter();
    layers
        .filter_map(|layer| match layer {
            Layer::Label(crate::figure::Label { text, .. }) | Layer::Note(text, _) => Some(text.as_str()),
            _ => None,
        })
        .collect()
}

#[test]
fn the_slopes_of_a_decay_are_those_worked_by_hand() {
    let first = |method: &str| against_time(&typed("y' = -y; y(0) = 1", 0.5, method), 0);
    assert_near(&slopes(&first("euler")), &[[0.0, 1.0, -1.0]]);
    assert_near(&slopes(&first("heun")), &[[0.0, 1.0, -1.0], [0.5, 0.5, -0.5]]);
    assert_near(&slopes(&first("midpoint")), &[[0.0, 1.0, -1.0], [0.25, 0.75, -0.75]]);
    assert_near(&slopes(&first("implicit-euler")), &[[0.5, 2.0 / 3.0, -2.0 / 3.0]]);
    let rk4 = [[0.0, 1.0, -1.0], [0.25, 0.75, -0.75], [0.25, 0.8125, -0.8125], [0.5, 0.59375, -0.59375]];
    assert_near(&slopes(&first("rk4")), &rk4);
    let heun = first("heun");
    assert_near(&[heun.trials[0].from, heun.trials[0].to, heun.end], &[[0.0, 1.0], [0.5, 0.5], [0.5, 0.625]]);
    assert!(first("euler").trials.is_empty());
}

#[test]
fn a_tableau_that_is_solved_for_has_its_slopes_at_its_nodes() {
    let rule = include_str!("../../../lessons/rules/gauss-4.rule");
    let text = format!(
        "equations = \"y' = t - y; y(0) = 1\"\ndt = 0.5\nsteps = 1\nmethods = 'g'\n[[rule]]\nname = 'g'\ntext = '''\n{rule}'''"
    );
    let found = slopes(&against_time(&Scenario::from_toml(&text).unwrap(), 0));
    let nodes = [-1.0, 1.0].map(|sign| 0.5 * (0.5 + sign * 3f64.sqrt() / 6.0));
    assert_near(&found, &[0, 1].map(|stage| [nodes[stage], found[stage][1], nodes[stage] - found[stage][1]]));
}

#[test]
fn slopes_that_are_kept_stand_where_they_were_taken() {
    for (equations, per_time) in [("y' = t; y(0) = 0", 1.0), ("x'' = 2; x(0) = 0; x'(0) = 0", 2.0)] {
        let mut found = slopes(&against_time(&typed(equations, 0.5, "adams-bashforth-4"), 5));
        found.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert_near(&found, &[1.0, 1.5, 2.0, 2.5].map(|t| [t, per_time * t * t / 2.0, per_time * t]));
    }
}

#[test]
fn a_method_that_kicks_first_moves_the_position_by_the_new_velocity() {
    let kick = -TAU * TAU * 0.1;
    assert_near(&slopes(&against_time(&oscillator("explicit-euler"), 0)), &[[0.0, 1.0, 0.0]]);
    assert_near(&slopes(&against_time(&oscillator("semi-implicit-euler"), 0)), &[[0.0, 1.0, kick]]);
    assert_near(&slopes(&against_time(&oscillator("verlet"), 0)), &[[0.0, 1.0, kick / 2.0]]);
    // With no other force, XPBD predicts no move, and the spring then corrects that.
    let xpbd = against_time(&oscillator("xpbd"), 0);
    assert_near(&[xpbd.trials[0].to, xpbd.end], &[[0.1, 1.0], [0.1, 1.0 / (1.0 - kick * 0.1)]]);
    // In the plane, Verlet goes down, across and down.
    let verlet = step_of(&oscillator("verlet"), &close_up(0), Projection::Phase(0, 1.0));
    let x = 1.0 + kick / 2.0 * 0.1;
    let corners = [[1.0, kick / 2.0], [x, kick / 2.0], [x, kick / 2.0 * (1.0 + x)]];
    assert_near(&Vec::from_iter(verlet.trials.iter().map(|trial| trial.to)), &corners);
    let is_upright = verlet.slopes.iter().map(|slope| slope.from[0] == slope.to[0]);
    assert_eq!(is_upright.collect::<Vec<bool>>(), [true, false, true]);
}

proptest! {
    #![proptest_config(seeded(6))]

    /// With `y = w + e^(a t)·c`, the equation `y′ = a (y − w) + w′` has a known solution through every point.
    #[test]
    fn every_slope_is_the_fields_own_and_the_local_solution_is_the_true_one(
        a in -2.0..1.0_f64, omega in 0.5..3.0_f64, dt in 0.05..0.3, step in 0..7_u64,
    ) {
        let equations = format!("y' = ({a}) * (y - sin({omega} * t)) + {omega} * cos({omega} * t); y(0) = 1");
        let field = |t: f64, y: f64| a * (y - (omega * t).sin()) + omega * (omega * t).cos();
        let through = |[t0, y0]: Point, t: f64| (omega * t).sin() + (y0 - (omega * t0).sin()) * (a * (t - t0)).exp();
        let base = typed(&equations, dt, "euler");
        let scenarios = Builtin::ALL.iter().filter_map(|method| base.with("methods", method.id()).ok());
        for scenario in scenarios {
            let (found, id) = (against_time(&scenario, step), scenario.lanes()[0].id());
            prop_assert!(!found.slopes.is_empty(), "{id}");
            for [t, y, gradient] in slopes(&found) {
                prop_assert!((gradient - field(t, y)).abs() < 1e-7, "{id}: {gradient} at {t}, {y}");
            }
            prop_assert!((found.local.last().unwrap()[1] - through(found.start, found.end[0])).abs() < 1e-9, "{id}");
            prop_assert!((found.true_ends.unwrap()[1][1] - through([0.0, 1.0], found.end[0])).abs() < 1e-9, "{id}");
        }
    }
}

#[test]
fn every_method_and_rule_ends_where_its_lane_does_and_starts_along_its_velocity() {
    for id in Builtin::ALL.iter().map(|method| method.id()).filter(|id| !["rk23", "rk45"].contains(id)) {
        let scenario = oscillator(id);
        let (step, next) = (against_time(&scenario, 4), against_time(&scenario, 5));
        assert_near(&[step.end], &[next.start]);
        // Only a method with no velocity moves the position without one.
        assert_eq!(step.slopes.is_empty(), id == "position-verlet", "{id}");
    }
}

#[test]
fn the_local_error_is_told_apart_from_the_global_one() {
    let decay = typed("y' = -y; y(0) = 1", 0.5, "euler");
    // e^−½ − ½, and from the second start half of that; e^−1 − ¼.
    assert_eq!(labels(&drawn(&decay, &close_up(0))), ["local error 0.107", "step taken"]);
    assert_eq!(labels(&drawn(&decay, &close_up(1))), ["local error 0.0533", "global error 0.118", "step taken"]);
    let exact = typed("y' = 2t; y(0) = 1", 0.5, "heun");
    assert_eq!(labels(&drawn(&exact, &close_up(3))), ["local error ≈ 0", "trial point", "step taken"]);
}

#[test]
fn the_inspectors_lines_build_the_step_arrow_by_arrow() {
    let scenario = typed("y' = -y; y(0) = 1", 0.5, "euler, heun");
    let arrows = |line: Option<usize>| {
        let inspector = Inspection { method: Some("heun".into()), line, ..Inspection::default() };
        let figure = drawn(&scenario, &View { inspector, step: Some(0), ..View::default() }.of_the_inspected_step());
        assert_eq!(figure.columns.len(), 1);
        figure.columns[0].panels[0].layers.iter().filter(|layer| matches!(layer, Layer::Arrow(_))).count()
    };
    // Heun's lines are a slope, a trial point, another slope and the step.
    assert_eq!([Some(0), Some(1), Some(2), Some(3), Some(4), None].map(arrows), [0, 1, 1, 2, 3, 3]);
}

#[test]
fn every_own_step_has_its_gap() {
    let gaps = |scenario: &Scenario, step: Option<u64>| {
        let view = View { construction: Construction::All, kind: PlotKind::Position, step, ..View::default() };
        let figure = drawn(scenario, &view);
        let gaps = figure.columns[0].panels[0].layers.iter().find_map(|layer| match layer {
            Layer::Shape(shape) if shape.stroke == Some(LOCAL_ERROR.into()) => Some(shape.outline.clone()),
            _ => None,
        });
        let Some(Outline::Path(points)) = gaps else { panic!() };
        points.chunks(3).map(|gap| [gap[0][0], gap[0][1] - gap[1][1]]).collect::<Vec<Point>>()
    };
    let known = |dt: f64, count: i32| -> Vec<Point> {
        (0..count).map(|n| [dt * f64::from(n + 1), (1.0 - dt).powi(n) * ((-dt).exp() - (1.0 - dt))]).collect()
    };
    let decay = |method: &str| typed("y' = -y; y(0) = 1", 0.5, method);
    assert_near(&gaps(&decay("euler"), None), &known(0.5, 8));
    assert_near(&gaps(&decay("euler"), Some(3)), &known(0.5, 3));
    assert_near(&gaps(&decay("euler@x2"), None), &known(0.25, 16));
    // Verlet is exact in free fall, whatever happens between its steps.
    let text = "dt = 1\nsteps = 4\ngravity = 10\nmethods = 'verlet'\noscillator.stiffness = 0\nevent = [{ step = 2, impulse = -30 }]";
    assert_near(&gaps(&Scenario::from_toml(text).unwrap(), None), &[1.0, 2.0, 3.0, 4.0].map(|t| [t, 0.0]));
}

#[test]
fn it_is_stored_as_true_false_or_all() {
    for (text, construction) in
        [("false", Construction::None), ("true", Construction::Step), ("\"all\"", Construction::All)]
    {
        assert_eq!(serde_json::to_string(&construction).unwrap(), text);
        assert_eq!(serde_json::from_str::<Construction>(text).unwrap(), construction);
    }
    assert!(serde_json::from_str::<Construction>("\"every\"").is_err());
}
