use super::*;
use crate::base::progress::Budget;
use crate::figure::{Figure, Role, Scale, Style, Theme};
use crate::run::Timeline;
use crate::scenario::Scenario;

pub(super) fn drawn(scenario: &Scenario, view: &View) -> Figure {
    let mut timeline = Timeline::new(scenario);
    timeline.run_ahead(Budget::UNLIMITED);
    timeline.seek(view.step.unwrap_or(u64::MAX), Budget::UNLIMITED);
    figure((&timeline, &Default::default()), view, &mut Curves::default())
}

fn builtin(name: &str) -> Scenario {
    Scenario::builtin(name).unwrap()
}

#[test]
fn the_opening_lanes_each_read_out_one_number_and_say_what_their_curves_show() {
    let read = |name: &str, step: u64| {
        let figure = drawn(&builtin(name), &View { step: Some(step), ..View::opening(&builtin(name)) });
        let words = |column: &crate::figure::Column| {
            let readout = column.readout.as_ref().unwrap();
            let [[value, _]] = &readout.values[..] else { panic!() };
            format!("{value} {}", readout.verdict).trim().to_owned()
        };
        figure.columns.iter().map(words).collect::<Vec<String>>()
    };
    let known =
        ["78,000× blows up", "0.60× loses energy", "2.16× gains energy", "1.09× wobbles", "1.01× stays within 3 %"];
    assert_eq!(read("oscillator", 30), known);
    assert_eq!(read("oscillator", 0), [""; 5]);
    assert!(read("oscillator", 29).iter().all(|words| words.ends_with('×')));
    // With no damping, a symplectic method neither gains nor loses.
    assert!(read("undamped", u64::MAX)[1..4].iter().all(|words| !words.contains("energy")));
    assert_eq!(troubles(&drawn(&builtin("oscillator"), &View::default())), ["unstable", "", "", "", ""]);
    // Under a scene alone, no axis says what the number is of.
    assert!(read("pendulum", u64::MAX).iter().all(|words| words.contains("energy")));
    // Explicit Euler's planet spirals outwards.
    assert!(read("kepler", u64::MAX)[0].ends_with("gains energy"));
}

proptest::proptest! {
    #![proptest_config(crate::system::particles::tests::seeded(96))]

    /// On an undamped spring, a step of explicit Euler multiplies the energy by 1 + (ω·dt)², and one of implicit Euler
    /// divides by that. Below ω·dt = 2, the symplectic methods stay on an ellipse.
    #[test]
    fn the_words_under_a_lane_agree_with_theory(angle in 0.1..1.9_f64, periods in 0.7..12.0_f64, v0 in -9.0..9.0_f64) {
        use std::f64::consts::TAU;
        let scenario = [
            ("methods", r#"["explicit-euler", "implicit-euler", "semi-implicit-euler", "verlet"]"#.to_owned()),
            ("dt", (angle / TAU).to_string()),
            ("steps", (periods * TAU / angle).ceil().max(10.0).to_string()),
            ("oscillator.v0", v0.to_string()),
        ]
        .iter()
        .fold(builtin("undamped"), |scenario, (key, value)| scenario.with(key, value).unwrap());
        let figure = drawn(&scenario, &View::opening(&scenario));
        let words = Vec::from_iter(figure.columns.iter().map(|column| &column.readout.as_ref().unwrap().verdict[..]));
        assert!(matches!(words[..2], ["gains energy" | "blows up", "loses energy"]), "{words:?}");
        assert!(words[2..].iter().all(|words| !words.contains("energy") && !words.contains("blows")), "{words:?}");
    }
}

#[test]
fn the_words_under_a_lane_do_not_contradict_one_another() {
    let words = |scenario: Scenario| {
        let figure = drawn(&scenario, &View::opening(&scenario));
        let readout = figure.columns[1].readout.clone().unwrap();
        [readout.verdict, readout.trouble]
    };
    let frozen = builtin("oscillator").with("dt", "1/60").unwrap().with("damping", "60").unwrap();
    assert_eq!(words(frozen), ["", "frozen: it does not move"]);
    assert_eq!(words(builtin("double-pendulum")), ["loses energy", ""]);
}

#[test]
fn drift_takes_the_place_of_a_ratio_that_has_no_meaning() {
    for (name, has_a_ratio) in [("oscillator", true), ("driven", false), ("free-fall", false), ("pendulum", false)] {
        assert_eq!(View::opening(&builtin(name)).rows.contains(&PlotKind::EnergyRatio), has_a_ratio, "{name}");
    }
    let falling = builtin("oscillator").with("oscillator.stiffness", "0").unwrap().with("gravity", "1").unwrap();
    assert!(drawn(&falling, &View::opening(&builtin("oscillator"))).columns[0].panels[1].y.percent);
}

#[test]
fn each_mass_hangs_level_with_the_head_of_its_curve_and_shrinks_with_its_scale() {
    let scenario = builtin("oscillator");
    let bodies = |step: u64| {
        let figure = drawn(&scenario, &View { step: Some(step), ..View::opening(&scenario) });
        let drawing = crate::figure::lay_out(&figure, [1200.0, 700.0], &Style::new(Theme::Light, 14.0));
        let body = |frame: &crate::figure::Frame| {
            let crate::figure::Item::Area { rings, .. } = &drawing.items[frame.beside.end - 1] else { panic!() };
            let [low, high] = crate::numerics::bounding_box(rings[0].iter().map(|&at| glam::DVec2::from(at))).unwrap();
            (frame.y.value(low.y.midpoint(high.y)), high.y - low.y)
        };
        drawing.panels.iter().filter(|frame| frame.id.row == 0).map(body).collect::<Vec<(f64, f64)>>()
    };
    assert!(bodies(0).iter().all(|(x, size)| (x - 1.0).abs() < 1e-9 && *size == bodies(0)[0].1));
    // Explicit Euler's step is the matrix [[1, dt], [−ω² dt, 1 − k dt]].
    let omega_squared = std::f64::consts::TAU.powi(2);
    let [x, _] = (0..30).fold([1.0, 0.0], |[x, v], _| [x + 0.1 * v, 0.8 * v - 0.1 * omega_squared * x]);
    let end = bodies(30);
    assert!((end[0].0 - x).abs() < 1e-6 && end[0].1 < 0.5 * end[1].1);
}

#[test]
fn no_frame_moves_and_no_number_changes_its_size_as_a_run_plays() {
    for name in crate::scenario::BUILTINS.iter().map(|builtin| builtin.name) {
        let scenario = builtin(name);
        if scene::is_cloth(scenario.system()) {
            continue;
        }
        let mut timeline = Timeline::new(&scenario);
        timeline.run_ahead(Budget::UNLIMITED);
        let mut curves = Curves::default();
        let figures = [0, 1, 3, 10, 20, 30].map(|part| {
            let step = scenario.steps() * part / 30;
            timeline.seek(step, Budget::UNLIMITED);
            figure(
                (&timeline, &Default::default()),
                &View { step: Some(step), ..View::opening(&scenario) },
                &mut curves,
            )
        });
        for size in [[374.0, 420.0], [820.0, 640.0], [1710.0, 950.0]] {
            let drawings = figures
                .each_ref()
                .map(|figure| crate::figure::lay_out_legibly(figure, size, &Style::new(Theme::Light, 14.0)));
            let places =
                |drawing: &crate::figure::Drawing| Vec::from_iter(drawing.panels.iter().map(|frame| frame.rect));
            for drawing in &drawings {
                assert_eq!(places(drawing), places(&drawings[0]), "{name} at {size:?}");
            }
            let values = figures.iter().zip(&drawings).flat_map(|(figure, drawing)| {
                let is_a_value = |text: &str| {
                    figure.columns.iter().any(|column| column.readout.iter().any(|own| own.values[0][0] == text))
                };
                drawing.items.iter().filter_map(move |item| match item {
                    crate::figure::Item::Text(text) if text.font.bold && is_a_value(&text.text) => Some(text.font.size),
                    _ => None,
                })
            });
            let sizes: Vec<f64> = values.collect();
            assert!(sizes.iter().all(|size| (size - sizes[0]).abs() < 1e-9), "{name} at {size:?}: {sizes:?}");
        }
    }
}

fn troubles(figure: &Figure) -> Vec<&str> {
    figure.columns.iter().map(|column| &*column.readout.as_ref().unwrap().trouble).collect()
}

fn frames(figure: &Figure, row: usize) -> Vec<crate::figure::Frame> {
    let drawing = crate::figure::lay_out(figure, [1200.0, 700.0], &Style::new(Theme::Light, 14.0));
    drawing.panels.into_iter().filter(|frame| frame.id.row == row).collect()
}

#[test]
fn lanes_near_the_truth_share_a_scale_and_one_that_runs_away_zooms_out() {
    let view =
        View { rows: vec![PlotKind::Scene, PlotKind::Position, PlotKind::Drift, PlotKind::Phase], ..View::default() };
    let figure = drawn(&builtin("oscillator"), &view);
    assert!(figure.panels().all(|(id, panel)| panel.zoomed_out == (id.column == 0)));
    let drift = frames(&figure, 2);
    assert!(drift[0].y.range[1] > 180.0 && drift[1].y.range[0] > -0.3);
    assert!(drift[2..].iter().all(|frame| frame.y.range == drift[1].y.range));
    let start = drawn(&builtin("oscillator"), &View { step: Some(0), ..view.clone() });
    assert!(start.panels().all(|(_, panel)| !panel.zoomed_out));
    let own = frames(&drawn(&builtin("oscillator"), &View { own_scales: true, ..view }), 2);
    assert!(own[4].y.range[1] < 0.01);
}

#[test]
fn a_frozen_lane_and_one_that_ran_away_earlier_are_named() {
    let heavy = builtin("oscillator").with("damping", "60").unwrap().with("dt", "1/60").unwrap();
    assert_eq!(troubles(&drawn(&heavy, &View::default())), ["", "frozen: it does not move", "", "", ""]);
    let text = "dt = 1\nsteps = 60\nmethods = 'verlet'\noscillator.omega = 3\nevent = [{ step = 50, dt = 0.1 }]";
    assert_eq!(troubles(&drawn(&Scenario::from_toml(text).unwrap(), &View::default())), ["energy runs away"]);
}

#[test]
fn update_rules_mark_what_differs_in_the_courses_symbols() {
    let scenario =
        builtin("undamped").with("methods", "explicit-euler,semi-implicit-euler").unwrap().with("symbols.dt", "h");
    let figure = drawn(&scenario.unwrap(), &View { update_rules: true, ..View::default() });
    let written = |line: &Vec<crate::figure::Phrase>| {
        line.iter()
            .map(|phrase| if phrase.is_marked { format!("[{}]", phrase.text) } else { phrase.text.clone() })
            .collect::<String>()
    };
    let last: Vec<String> = figure.columns.iter().map(|column| written(column.lines.last().unwrap())).collect();
    assert_eq!(last, ["xₙ₊₁ = xₙ + [vₙ]·h", "xₙ₊₁ = xₙ + [vₙ₊₁]·h"]);
}

#[test]
fn only_a_swing_about_an_equilibrium_has_a_round_phase_plane() {
    for (name, is_round) in [("oscillator", true), ("ball", false), ("free-fall", false)] {
        let figure =
            drawn(&builtin(name).with("steps", "20").unwrap(), &View { kind: PlotKind::Phase, ..View::default() });
        let panel = &figure.columns[0].panels[0];
        assert_eq!(panel.equal_aspect, is_round, "{name}");
        assert!(panel.series().any(|series| series.directed && series.line));
    }
}

#[test]
fn a_rough_balance_gives_way_to_plain_energy() {
    let label = |scenario: Scenario| {
        drawn(&scenario, &View { kind: PlotKind::Drift, ..View::default() }).columns[0].panels[0].y.label.clone()
    };
    let cloth = builtin("cloth").with("steps", "2").unwrap();
    assert!(
        label(cloth.with("damping", "0").unwrap().with("cloth.dashpot", "0").unwrap()).starts_with("energy gained")
    );
    assert_eq!(label(cloth), "energy (J)");
}

#[test]
fn curves_grow_with_the_cursor_over_the_whole_reference() {
    let figure = drawn(&builtin("oscillator"), &View { step: Some(7), ..View::default() });
    for series in figure.columns[4].panels[0].series() {
        let count = series.shown_points().len();
        assert!(if series.role == Role::Reference { count > 500 } else { count == 8 }, "{count}");
    }
}

#[test]
fn the_damping_variants_are_said_to_coincide_without_damping() {
    let details =
        |name| drawn(&builtin(name), &View::default()).columns.into_iter().map(|column| column.heading.unwrap().detail);
    assert!(details("undamped").eq(["", "", "same as 1 − k·dt", "", ""]));
    assert!(details("oscillator").all(|detail| detail.is_empty()));
}

#[test]
fn overlaid_drift_is_linear_and_a_log_axis_shows_sizes() {
    let mut view = View { kind: PlotKind::Drift, ..View::default() };
    let figure = drawn(&builtin("oscillator"), &view);
    let [low, high] = frames(&figure, 0)[0].y.range;
    assert!(figure.columns[0].panels[0].y.scale == Scale::Linear && low < -0.24 && (0.39..1.0).contains(&high));
    view.axes.entry(PlotKind::Drift).or_default().y_scale = Some(Spacing::Log);
    let panel = drawn(&builtin("oscillator"), &view).columns.remove(0).panels.remove(0);
    assert!(panel.y.label.starts_with("size of") && panel.series().all(|series| series.points[1][1] > 0.0));
}

#[test]
fn the_reference_keeps_its_envelope_over_many_periods() {
    let long =
        builtin("undamped").with("methods", "verlet").unwrap().with("dt", "0.25").unwrap().with("duration", "2000");
    let figure = drawn(&long.unwrap(), &View::default());
    let reference = figure.columns[0].panels[0].series().find(|series| series.role == Role::Reference).unwrap();
    assert!(reference.points.chunks(64).all(|part| part.iter().any(|point| point[1] > 0.97)));
}

#[test]
fn the_true_path_is_sampled_a_slice_at_a_time() {
    let view = View { kind: PlotKind::Path, ..View::default() };
    let mut timeline = Timeline::new(&builtin("kepler"));
    timeline.seek(u64::MAX, Budget::UNLIMITED);
    focus(&mut timeline, &view, Budget::UNLIMITED);
    let true_path = |curves: &mut Curves| {
        let figure = figure((&timeline, &Default::default()), &view, curves);
        figure.columns[0].panels[0].series().find(|series| series.role == Role::Reference).unwrap().points.to_vec()
    };
    let whole = true_path(&mut Curves::default());
    let mut hurried = Curves::default();
    hurried.patience = Some(0);
    let mut path = true_path(&mut hurried);
    assert!(path.len() < 20 && whole.len() > 1000);
    while !hurried.is_complete() {
        path = true_path(&mut hurried);
    }
    assert_eq!(path, whole);
}
