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
fn the_default_lanes_read_out_the_known_drifts() {
    let figure = drawn(&builtin("oscillator"), &View::default());
    let values =
        |index: usize| figure.columns.iter().map(move |column| &*column.readout.as_ref().unwrap().values[index][0]);
    assert_eq!(values(0).collect::<Vec<_>>(), ["+180×", "−24 %", "−23 %", "−7.9 %", "+0.13 %"]);
    assert_eq!(values(1).collect::<Vec<_>>(), ["78,000×", "0.60×", "2.16×", "1.09×", "1.01×"]);
    assert_eq!(troubles(&figure), ["unstable", "", "", "", ""]);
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
