use crate::analysis::explain::Explanation;
use crate::base::progress::{Budget, Progress};
use crate::run::{Quantity, Row, Simulation, Timeline};
use crate::scenario::Scenario;

fn finished(text: &str) -> Simulation {
    let mut simulation = Simulation::new(&Scenario::from_toml(text).unwrap());
    simulation.advance_to(u64::MAX);
    simulation
}

/// Accepted steps, rejected ones and force evaluations.
fn counts(simulation: &Simulation, lane: usize) -> [u64; 3] {
    let [accepted, rejected] =
        simulation.lanes()[lane].accepted_and_rejected(&simulation.setup().scenario.lanes()[lane]);
    [accepted, rejected, simulation.lanes()[lane].evaluations()]
}

fn own_steps(scenario: &Scenario) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut keep = |row: &Row| {
        rows.push(row.clone());
        Ok(())
    };
    Simulation::new(scenario).write_own_steps(1, &Progress::default(), &mut keep).unwrap();
    rows
}

const PENDULUM: &str = "duration = 10\nequations = \"q'' = -sin(q); q(0) = 2.5; q'(0) = 0\"\n";

#[test]
fn the_pairs_take_scipys_steps_on_any_grid() {
    for dt in [10.0, 0.01] {
        let run = finished(&format!("{PENDULUM}dt = {dt}\nmethods = 'rk45@tol=1e-6, rk23@rtol=1e-6@atol=1e-9'"));
        assert_eq!([counts(&run, 0), counts(&run, 1)], [[44, 8, 314], [335, 14, 1049]]);
        for (row, expected) in run.rows().iter().zip([2.468_531_01, 2.468_532_07]) {
            assert!((row.value("q").unwrap() - expected).abs() < 1e-8);
        }
    }
    let rows = own_steps(&Scenario::builtin("oscillator").unwrap().with("methods", "rk45").unwrap());
    assert_eq!(rows.iter().map(Row::step).collect::<Vec<u64>>(), (0..=26).collect::<Vec<u64>>());
    assert!((rows[1].t() - 2.530_499_09e-5).abs() < 1e-13);
    assert!((rows[26].position()[0] - 0.046_288_27).abs() < 1e-8);
}

/// `solve_ivp(…, t_eval=[3.3])` of SciPy 1.17, with its usual tolerances.
#[test]
fn rows_come_from_scipys_dense_output() {
    let mut run =
        Simulation::new(&Scenario::from_toml(&format!("{PENDULUM}dt = 0.1\nmethods = 'rk45, rk23'")).unwrap());
    run.advance_to(33);
    for (row, expected) in run.rows().iter().zip([-1.262582655109, -1.257731090969]) {
        assert!((row.value("q").unwrap() - expected).abs() < 1e-10, "{:?}", row.value("q"));
    }
}

#[test]
fn seeking_is_exact_across_rejections_and_events() {
    let methods =
        "methods = 'rk45, rk23@f32, verlet@tol=1e-3, implicit-euler@tol=1e-2, heun-euler'\ndt = 0.01\nsteps = 1500\n";
    for system in [
        "oscillator = { omega = 6 }\nevent = [{ step = 700, impulse = 9 }, { step = 1100, dt = 0.02 }]",
        "equations = \"m = 2; x'' = m*(1 - x^2)*x' - x; x(0) = 2; x'(0) = 0\"\nevent = [{ step = 700, set = { 'equations.m' = 5 } }]",
    ] {
        let scenario = Scenario::from_toml(&format!("{methods}{system}")).unwrap();
        let look = |run: &Simulation| {
            (0..5).map(|lane| (run.lanes()[lane].state().clone(), counts(run, lane))).collect::<Vec<_>>()
        };
        let mut stepped = Simulation::new(&scenario);
        let mut seen = vec![look(&stepped)];
        for step in 1..=1500 {
            stepped.advance_to(step);
            seen.push(look(&stepped));
        }
        assert!(counts(&stepped, 1)[1] > 0 && stepped.lanes().iter().all(|lane| lane.stop().is_none()));
        let mut timeline = Timeline::new(&scenario);
        for target in [1500, 701, 700, 699, 3, 1101, 1099, 0, 1499] {
            timeline.seek(target, Budget::UNLIMITED);
            assert!(look(timeline.now()) == seen[target as usize], "{system} at {target}");
        }
        let rows = own_steps(&scenario);
        assert_eq!(rows.iter().filter(|row| row.t() == scenario.schedule().time(700)).count(), 5);
    }
}

#[test]
fn an_event_that_is_added_ahead_of_the_cursor_changes_the_steps_before_it() {
    let plain = "dt = 0.01\nsteps = 4000\nmethods = 'rk45'\noscillator = { omega = 1 }\n";
    let kicked = Scenario::from_toml(&format!("{plain}event = [{{ step = 1025, impulse = 1 }}]")).unwrap();
    let mut timeline = Timeline::new(&Scenario::from_toml(plain).unwrap());
    timeline.seek(4000, Budget::UNLIMITED);
    timeline.change(&kicked, Budget::UNLIMITED);
    timeline.seek(4000, Budget::UNLIMITED);
    assert_eq!(timeline.now().lanes()[0].state(), finished(kicked.to_toml()).lanes()[0].state());
}

#[test]
fn step_doubling_keeps_the_error_of_each_step_within_the_tolerance() {
    // On y′ = −y the true step is known, so the true local error can be set beside what was allowed.
    let rule = "rule = [{ name = 'mine', text = 'y += slope(y + slope(y, t)*dt/2, t + dt/2)*dt' }]";
    for method in ["explicit-euler", "rk4", "trapezoid", "implicit-euler", "mine", "radau-3"] {
        let text = format!(
            "dt = 1\nduration = 4\nequations = \"y' = -y; y(0) = 1\"\nmethods = '{method}@rtol=1e-6@atol=0'\n{rule}"
        );
        let rows = own_steps(&Scenario::from_toml(&text).unwrap());
        let share = |pair: &[Row]| {
            let [before, after] = [0, 1].map(|index| pair[index].value("y").unwrap());
            (after - before * (pair[0].t() - pair[1].t()).exp()).abs() / (1e-6 * before)
        };
        let worst = rows.windows(2).map(share).fold(0.0, f64::max);
        assert!((0.3..1.1).contains(&worst), "{method} {worst}");
    }
}

#[test]
fn an_implicit_method_strides_over_a_stiff_problem_and_verlet_loses_its_bound() {
    let run = finished(
        "dt = 1\nduration = 10\nequations = \"y' = -2000*(y - cos(t)); y(0) = 0\"\nmethods = 'rk45, implicit-euler@tol=1e-3'",
    );
    assert!(counts(&run, 0)[0] > 5000 && counts(&run, 1)[0] < 200);
    assert!(run.rows().iter().all(|row| row.error().unwrap() < 1e-2));

    let kepler = "x'' = -x/(x^2 + y^2)^1.5; y'' = -y/(x^2 + y^2)^1.5; x(0) = 0.4; y(0) = 0; x'(0) = 0; y'(0) = 2; energy = (x'^2 + y'^2)/2 - 1/sqrt(x^2 + y^2)";
    let drift = |periods: u32| {
        let run = finished(&format!(
            "dt = 'pi/100'\nsteps = {}\nequations = \"{kepler}\"\nmethods = 'verlet@tol=1e-3'",
            200 * periods + 100
        ));
        (run.rows()[0].energy() + 0.5).abs()
    };
    assert!(drift(40) > 3.0 * drift(4), "{} {}", drift(40), drift(4));
}

#[test]
fn a_lane_that_cannot_go_on_says_why_and_the_others_finish() {
    let run = finished(
        "dt = 0.25\nsteps = 8\nequations = \"y' = y^2; y(0) = 1\"\nmethods = 'rk45@tol=1e-8, rk45@tol=1e-20, rk23@f32@tol=1e-9, explicit-euler'",
    );
    let stops: Vec<String> =
        run.lanes().iter().map(|lane| lane.stop().map(|stop| stop.describe()).unwrap_or_default()).collect();
    assert_eq!(stops[0], "its step shrank to nothing at t = 1");
    assert_eq!(
        stops[1..],
        ["its tolerance is finer than its round-off", "its tolerance is finer than its round-off", ""]
    );
    let row = &run.rows()[0];
    assert!(row.t() < 1.0 && (row.value("y").unwrap() * (1.0 - row.t()) - 1.0).abs() < 1e-6 || row.t() == 1.0);

    let run =
        finished("dt = 1e6\nsteps = 1\nchain = { count = 20000, stiffness = 100, pluck = 9 }\nmethods = 'heun-euler'");
    assert!(run.lanes()[0].stop().unwrap().describe().contains("trial steps within one dt"));
}

#[test]
fn a_ball_bounces_exactly_and_comes_to_rest() {
    let ball = |restitution: &str| {
        let scenario = Scenario::builtin("bounce").unwrap().with("methods", "rk45, rk4@tol=1e-6").unwrap();
        let mut run = Simulation::new(&scenario.with("walls.restitution", restitution).unwrap());
        let start = run.rows()[0].energy();
        run.advance_to(u64::MAX);
        (start, run.rows())
    };
    let (start, rows) = ball("1");
    assert!(rows.iter().all(|row| (row.energy() / start - 1.0).abs() < 1e-9 && row.error().unwrap() < 1e-8));
    assert!(ball("0.5").1.iter().all(|row| row.velocity() == [0.0; 3] && row.error().unwrap() < 1e-9));
}

#[test]
fn the_inspector_shows_a_rejection_and_the_step_that_was_kept() {
    let scenario = Scenario::from_toml(&format!("{PENDULUM}dt = 10\nmethods = 'rk45@tol=1e-6'")).unwrap();
    let step = Explanation::new(&Simulation::new(&scenario), 0, 9).unwrap();
    let notes = step.trials.join("\n");
    assert!(
        notes.contains("one of 44") && notes.contains("≥ 1, rejected") && notes.contains("< 1, accepted"),
        "{notes}"
    );
    let q = Simulation::new(&scenario).take_apart(0).unwrap().0.after.read().x;
    assert!(own_steps(&scenario).iter().any(|row| (row.value("q").unwrap() - q.x).abs() < 1e-14));
}

#[test]
fn a_recording_holds_each_lanes_own_steps() {
    let scenario = Scenario::builtin("oscillator").unwrap().with("methods", "rk45, verlet@dt=0.025").unwrap();
    let mut timeline = Timeline::new(&scenario);
    timeline.run_ahead(Budget::UNLIMITED);
    let recording = timeline.recording();
    assert_eq!([recording.step_sizes(0).accepted.len(), recording.step_sizes(0).rejected.len()], [26, 4]);
    let fine = scenario.with_dt(0.025).unwrap().with("methods", "verlet").unwrap();
    let expected: Vec<f64> = own_steps(&fine).iter().map(|row| row.position()[0]).collect();
    assert_eq!(recording.column(1, Quantity::Position(0)), expected);
    assert!((0..2).all(|lane| recording.column(lane, Quantity::Time).is_sorted()));
}

#[test]
fn suffixes_keep_their_order_and_spelling_and_a_typed_dt_follows_the_slider() {
    let read = |methods: &str| Scenario::from_toml(&format!("dt = 0.1\nmethods = '{methods}'\noscillator.omega = 1"));
    let scenario = read("rk45@atol=1E-9@f32@rtol=0.001, newmark@gamma=0.6@dt=0.025, newmark@gamma=0.6")
        .unwrap()
        .with_dt(0.2)
        .unwrap();
    let ids: Vec<String> = scenario.lanes().iter().map(|lane| lane.id()).collect();
    assert_eq!(ids, ["rk45@f32@atol=1E-9@rtol=0.001", "newmark@x4@gamma=0.6", "newmark@gamma=0.6"]);
    assert_eq!(scenario.lanes()[1].name(), "Newmark, γ = 0.6, dt = 0.05");
    for (methods, words) in [
        ("rk4@dt=0.03", "does not divide"),
        ("rk4@dt=0.2", "does not divide"),
        ("rk45@x2", "chooses its own steps"),
        ("bdf2@tol=1e-3", "earlier steps"),
        ("adams-bashforth-2@tol=1e-3", "earlier steps"),
        ("rk4@beta=1", "parameter of `newmark`"),
        ("rk4@tol=0", "positive"),
        ("xpbd@iterations=2.5", "whole number"),
        ("rk45@rtol=0@atol=0", "both be 0"),
        ("rk45, rk45@tol=1e-3", "twice"),
    ] {
        let error = read(methods).unwrap_err().to_string();
        assert!(error.contains(words), "{methods}: {error}");
    }
}

#[test]
fn the_search_for_contacts_is_bounded_within_one_dt() {
    // Halving a step down to round-off takes 52 shorter ones.
    let scenario = Scenario::builtin("bounce").unwrap().with("methods", "rk45").unwrap();
    let run = Simulation::new(&scenario.with("walls.contact", "put-back").unwrap());
    let (setup, spec) = (&**run.setup(), &run.setup().scenario.lanes()[0]);
    let stepping = &mut super::Stepping { setup, spec, scratch: &mut Default::default() };
    let mut lane = run.lanes()[0].adaptive().unwrap().clone();
    let bounds = super::Bounds { allowed: 40, ..lane.bounds(stepping, 0) };
    let shortfall = (0..40).find_map(|_| lane.take_step(stepping, &bounds).err());
    assert_eq!((shortfall, lane.searches), (Some(super::Shortfall::TooManyContacts(40)), 41));
}
