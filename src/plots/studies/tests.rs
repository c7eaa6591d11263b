use super::*;
use crate::plots::PlotKind;

fn view(kind: PlotKind) -> View {
    View { kind, ..View::default() }
}

fn oscillator(methods: &str) -> Scenario {
    Scenario::builtin("oscillator").unwrap().with("methods", methods).unwrap()
}

#[test]
fn the_damping_rates_are_ten_per_cent_off_at_the_known_points() {
    assert!((damping::marked_point(&|q| 1.0 - q) - 0.176).abs() < 5e-4);
    assert!((damping::marked_point(&|q| 1.0 / (1.0 + q)) - 0.230).abs() < 5e-4);
}

#[test]
fn a_lane_with_sub_steps_has_the_product_of_their_factors() {
    let figure = Studies::finished(&oscillator("linear-damping@x2"), &view(PlotKind::DampingFactors));
    let lane = figure.columns[0].panels[0].series().last().unwrap();
    assert!(lane.points.iter().all(|[q, factor]| (factor - (1.0 - q / 2.0).powi(2)).abs() < 1e-12));
}

#[test]
fn maps_outlast_a_change_of_dt_and_damping_but_not_of_method() {
    let scenario = oscillator("verlet");
    let view = view(PlotKind::Stability);
    let mut studies = Studies::default();
    assert!(studies.advance(&Setup::new(&scenario), &view, Budget::millis(0)).is_some());
    assert_eq!(studies.advance(&Setup::new(&scenario), &view, Budget::UNLIMITED), None);
    let moved = Setup::new(&scenario.with_dt(0.4).unwrap().with("damping", "3").unwrap());
    assert_eq!(studies.advance(&moved, &view, Budget::millis(0)), None);
    let column = &studies.figure(&moved, &view).columns[0];
    assert_eq!(column.heading.as_ref().unwrap().detail, "stable up to dt = 0.318 s");
    assert!(column.panels[0].summary.ends_with("unstable; you are here: ω·dt = 2.51, k·dt = 1.2"));
    assert!(studies.advance(&Setup::new(&oscillator("rk4")), &view, Budget::millis(0)).is_some());
}

#[test]
fn work_is_counted_in_force_evaluations_and_can_be_drawn_half_done() {
    let setup = Setup::new(&oscillator("rk4"));
    let view = view(PlotKind::WorkPrecision);
    let mut studies = Studies::default();
    let work = |studies: &Studies| -> Vec<f64> {
        studies.figure(&setup, &view).columns[0].panels[0]
            .series()
            .next()
            .unwrap()
            .points
            .iter()
            .map(|point| point[0])
            .collect()
    };
    while studies.convergence.as_ref().is_none_or(|(_, study)| study.samples(0).len() < 3) {
        assert!(studies.advance(&setup, &view, Budget::millis(0)).is_some());
    }
    // 3 s in steps of 0.2, 0.1 and 0.05 s, at four evaluations each.
    assert_eq!(work(&studies), [60.0, 120.0, 240.0]);
}

#[test]
fn maps_that_are_not_of_the_system_say_so_beside_its_limit() {
    // A charge in a magnetic field has λ = ±2i, and Euler's |1 + 2i·dt| is above 1 at any dt.
    let text = "equations = \"x'' = 2y'; y'' = -2x'; x(0) = 1; y(0) = 0; x'(0) = 0; y'(0) = 1\"\n\
                dt = 0.1\nduration = 10\nmethods = 'euler'";
    let column = &Studies::finished(&Scenario::from_toml(text).unwrap(), &view(PlotKind::Stability)).columns[0];
    assert_eq!(column.heading.as_ref().unwrap().detail, "this system: unstable however small dt is");
    let crate::figure::Layer::Region(shading) = &column.panels[0].layers[0] else { panic!("no map") };
    assert_eq!(shading.label, "shaded: stable for one spring");
}
