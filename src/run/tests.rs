//! Known answers. Mass is 1 and the start is at rest unless stated.

use super::*;
use crate::base::progress::Budget;
use crate::methods::Builtin;
use crate::reference::tests::assert_near;
use crate::scenario::Scenario;

fn scenario(text: &str) -> Scenario {
    Scenario::from_toml(&text.replace("; ", "\n")).unwrap()
}

fn builtin(name: &str, changes: &[(&str, &str)]) -> Scenario {
    let change =
        |edit: &mut crate::scenario::Edit| changes.iter().try_for_each(|(key, value)| edit.set_typed(key, value));
    Scenario::builtin(name).unwrap().edit(change).unwrap()
}

fn rows_at(scenario: &Scenario, step: u64) -> Vec<Row> {
    let mut run = Run::new(scenario);
    run.advance(step);
    run.rows()
}

fn last(scenario: &Scenario) -> Row {
    rows_at(scenario, u64::MAX).remove(0)
}

fn all_methods() -> String {
    Builtin::ALL.iter().map(|method| method.id()).collect::<Vec<_>>().join(",")
}

fn states(simulation: &Simulation) -> Vec<Vec<u64>> {
    let bits = |lane: &Lane| lane.state().x.iter().chain(&lane.state().v).map(|value| value.to_bits()).collect();
    simulation.lanes().iter().map(bits).collect()
}

#[test]
fn the_default_scenario() {
    let table = [
        [1.0, -3.94784176044, 9.02416967729, 62.3182265534, 179.805095],
        [0.684172659165, -3.15827340835, 0.0201368819786, 0.196446020965, -0.000918317696],
        [0.671013186630, -3.28986813370, 0.0534253774752, 0.289385763937, 0.00267420016],
        [0.802607911978, -3.23473217845, 0.0497398736628, -0.0358234181308, 0.000205227686],
        [0.821603350289, -3.34427876373, 0.0462710900310, 0.0838266285928, 1.7673169e-5],
    ];
    let default = builtin("oscillator", &[]);
    for ((first, end), expected) in rows_at(&default, 1).iter().zip(rows_at(&default, 30)).zip(table) {
        let state = [first.position()[0], first.velocity()[0], end.position()[0], end.velocity()[0]];
        for (value, expected) in state.into_iter().zip(expected) {
            assert_near(value, expected, 1e-11);
        }
        assert_near(end.drift().unwrap(), expected[4], 1e-7);
        assert_near(first.exact().unwrap().v.x, -3.34743740884, 1e-11);
        assert_near(end.exact().unwrap().x.x, 0.0464470527914, 1e-11);
    }
}

#[test]
fn fiedlers_falling_body() {
    let row = last(&builtin("free-fall", &[]));
    assert_eq!((row.position()[0], row.exact().unwrap().x.x), (450.0, 500.0));
    let fine = builtin("free-fall", &[("dt", "0.01"), ("methods", "euler@f32,euler")]);
    let rows = rows_at(&fine, 1000);
    assert_eq!(format!("{:.6} {:.6}", rows[0].position()[0], rows[0].velocity()[0]), "499.497070 99.999046");
    assert_near(rows[1].position()[0], 499.5, 1e-12);
}

#[test]
fn langtangens_verlet() {
    let both = builtin("undamped", &[("dt", "0.1"), ("methods", "verlet,position-verlet")]);
    for (step, x) in [(1, 0.802607911978213), (2, 0.288358920740053)] {
        for row in rows_at(&both, step).iter() {
            assert_near(row.position()[0], x, 1e-14);
        }
    }
}

#[test]
fn verlet_falls_five_metres_even_when_dt_changes() {
    for events in ["", "[[event]]; step = 5; dt = 0.05"] {
        let fall = scenario(&format!(
            "dt = 0.1; duration = 1; gravity = 10; methods = 'verlet,position-verlet'; [oscillator]; stiffness = 0; x0 = 0; {events}"
        ));
        for row in rows_at(&fall, 99).iter() {
            assert_near(row.position()[0], 5.0, 1e-13);
        }
    }
}

#[test]
fn verlets_velocity_does_not_lag() {
    let mut timeline =
        Timeline::new(&scenario("dt = 0.1; steps = 10000; methods = 'verlet'; [oscillator]; stiffness = 1"));
    timeline.run_ahead(Budget::UNLIMITED);
    let energies = timeline.recording().column(0, Quantity::Energy);
    assert_eq!(energies.len(), 10_001);
    assert!(energies.iter().all(|energy| (0.49875 - 1e-12..=0.5 + 1e-12).contains(energy)));
}

#[test]
fn verlets_drag_is_second_order() {
    for (dt, error) in [(0.1, -3.07e-4), (0.05, -7.67e-5)] {
        let coast =
            format!("dt = {dt}; duration = 1; damping = 1; methods = 'verlet'; [oscillator]; stiffness = 0; v0 = 1");
        assert_near(last(&scenario(&coast)).velocity()[0] - (-1f64).exp(), error, 2e-3);
    }
}

#[test]
fn rk4_moves_all_particles_together() {
    let row = last(&scenario(
        "dt = 0.1; duration = 1; methods = 'rk4'; [[particle]]; position = 0; [[particle]]; position = 1.5; \
         [[spring]]; between = ['p1', 'p2']; stiffness = 1; rest_length = 1",
    ));
    assert_near(row.position()[0], 0.2110129421, 1e-9);
    assert_eq!(row.reading().momentum.x, 0.0);
}

#[test]
fn the_two_eulers_differ_in_the_first_step() {
    let rows = rows_at(&scenario("dt = 0.1; methods = 'euler,symplectic-euler'; [oscillator]; stiffness = 1"), 1);
    assert_eq!([0, 1].map(|i| (rows[i].position()[0], rows[i].velocity()[0])), [(1.0, -0.1), (0.99, -0.1)]);
}

#[test]
fn large_damping_reverses_the_linear_factor_with_a_warning() {
    let heavy = scenario("dt = 0.1; damping = 25; [oscillator]; stiffness = 0; v0 = 1");
    let rows = rows_at(&heavy, 1);
    assert_eq!(rows[1].velocity()[0], -1.5);
    assert_near(rows[2].velocity()[0], 0.285714, 2e-6);
    assert_near(rows[2].exact().unwrap().v.x, 0.082085, 1e-6);
    assert!(warnings(&Setup::new(&heavy))[0].message().contains("reverses"));
    assert!(warnings(&Setup::new(&heavy.with("methods", "linear-damping@x4").unwrap())).is_empty());
}

#[test]
fn terminal_speeds() {
    let q: f64 = 0.5;
    let fall =
        "dt = 0.1; damping = 5; gravity = 5; methods = 'linear,reciprocal,exponential'; [oscillator]; stiffness = 0";
    for (row, speed) in rows_at(&scenario(fall), 100).iter().zip([1.0 - q, 1.0, q / q.exp_m1()]) {
        assert_near(row.velocity()[0], speed, 1e-12);
    }
}

#[test]
fn a_lane_that_overflows_stops_at_its_last_finite_step() {
    let wild = scenario("dt = 0.1; steps = 3000; [oscillator]; stiffness = 100");
    // Energy starts at 50 J and doubles every step, and 50·2ⁿ overflows at n = 1019.
    let rows = rows_at(&wild, 3000);
    assert_eq!((rows[0].stop.clone(), rows[0].step()), (Some(Stop::Diverged(1019)), 1018));
    assert_near(rows[0].energy(), 50.0 * 2f64.powi(1018), 1e-9);
    assert!(rows[1..].iter().all(|row| row.step() == 3000 && !row.has_stopped()));
}

#[test]
fn drift_has_a_scale_when_released_from_the_origin() {
    let scale = |text: &str| Setup::new(&scenario(text)).reference.scale().joules;
    assert_near(scale("dt = 0.1; gravity = 10; [oscillator]; stiffness = 10; x0 = 0"), 5.0, 1e-14);
    assert_near(scale("dt = 1; gravity = 10; [oscillator]; stiffness = 0"), 5000.0, 1e-14);
    assert_eq!(scale("dt = 0.1; gravity = 1; [oscillator]; stiffness = 3; x0 = '1/3'"), 1.0);
}

#[test]
fn the_tutorials_ball() {
    let events = "\n[[event]]\nstep = 60\nforce = [-100, 0]\n[[event]]\nstep = 120\nimpulse = [0, -200]\n[[event]]\nstep = 180\nforce = [0, 0]";
    let ball = Scenario::from_toml(&(builtin("ball", &[]).to_toml().to_owned() + events)).unwrap();
    for (step, x, y) in [(60, 300.0, 350.8333), (180, 498.3333, 552.5), (600, 498.3333, 521.5)] {
        let position = rows_at(&ball, step)[1].position();
        assert_near(position[0], x, 2e-7);
        assert_near(position[1], y, 2e-7);
    }
}

#[test]
fn the_drift_of_a_method_that_falls_exactly_is_all_from_the_walls() {
    // Verlet and RK4 are exact under constant gravity, so all their change of energy is the walls'.
    for row in &rows_at(&builtin("ball", &[]), 1200)[3..] {
        assert!(row.value("wall_energy").unwrap().abs() > 1.0, "{row:?}");
        assert_near(
            row.drift().unwrap(),
            Setup::new(&builtin("ball", &[])).drift(row.value("wall_energy").unwrap()),
            1e-9,
        );
    }
}

/// `log₂` of the ratio of the largest `(x, v/ω)` errors at the scenario's dt and at half of it.
fn order(scenario: &Scenario) -> f64 {
    let error = |scenario: &Scenario| {
        let fixed = crate::scenario::LaneSpec::fixed(scenario.lanes()[0].method.clone(), scenario.precision());
        let mut run = Run::new(&scenario.trial(scenario.dt(), scenario.duration(), vec![fixed]));
        let omega = Setup::new(scenario).reference.omega().unwrap();
        let errors = (0..20).map(|_| {
            run.advance(scenario.steps() / 20);
            let row = run.rows().remove(0);
            row.error().unwrap().hypot(row.reading().v.distance(row.exact().unwrap().v) / omega)
        });
        errors.fold(0.0, f64::max)
    };
    (error(scenario) / error(&scenario.with_dt(scenario.dt() / 2.0).unwrap())).log2()
}

#[test]
fn every_method_has_the_order_it_claims() {
    let base = [("duration", "1.3"), ("dt", "1.3/640"), ("oscillator.v0", "2")];
    for variant in [&[][..], &[("damping", "0.5")], &[("damping", "0.5"), ("drive.force", "9"), ("drive.omega", "4")]] {
        for method in Builtin::ALL {
            // At order 5 the finer steps would leave only round-off.
            let coarser: &[_] = if method.about().order == 5 { &[("dt", "1.3/160")] } else { &[] };
            let measured =
                order(&builtin("undamped", &[&base, variant, coarser, &[("methods", method.id())]].concat()));
            assert!((measured - f64::from(method.about().order)).abs() < 0.15, "{method:?} {variant:?}: {measured}");
        }
    }
}

#[test]
fn order_holds_on_a_nonlinear_system_with_dashpots_and_drag() {
    let base =
        [("duration", "1"), ("dt", "1/160"), ("spring.1.dashpot", "1"), ("quadratic_drag", "0.3"), ("damping", "0.2")];
    for &method in Builtin::ALL {
        let measured = order(&builtin("elastic-pendulum", &[&base[..], &[("methods", method.id())]].concat()));
        let claimed = if method == Builtin::Yoshida4 { 3.0 } else { f64::from(method.about().order) };
        assert!((measured - claimed).abs() < 0.2, "{method:?}: {measured}");
    }
}

#[test]
fn momentum_is_conserved_without_outside_forces() {
    let changes = [("methods", &*all_methods()), ("spring.1.dashpot", "0.2")];
    for row in rows_at(&builtin("two-masses", &changes), 60) {
        assert_near(row.reading().momentum.x, 0.6, 1e-11);
    }
}

#[test]
fn one_oscillator_by_value_agrees_with_the_same_in_bulk() {
    let by_value = builtin("oscillator", &[("methods", &all_methods())]);
    let in_bulk = by_value.edit(|edit| edit.set("walls.min", -1e9).and(edit.set("walls.max", 1e9)));
    for (a, b) in rows_at(&by_value, 30).iter().zip(rows_at(&in_bulk.unwrap(), 30)) {
        assert!((a.position()[0] - b.position()[0]).abs() < 1e-12, "{}", a.method());
    }
}

#[test]
fn a_traced_step_is_the_real_step() {
    for name in ["oscillator", "driven", "elastic-pendulum", "chain"] {
        for precision in ["f64", "f32"] {
            let mut simulation =
                Simulation::new(&builtin(name, &[("methods", &all_methods()), ("precision", precision)]));
            for step in 1..=3 {
                let traces: Vec<StepTrace> = (0..Builtin::ALL.len())
                    .map(|lane| simulation.take_apart(lane).map(|(step, _)| step).unwrap())
                    .collect();
                simulation.advance_to(step);
                let lanes = simulation.setup().scenario.lanes();
                for (traced, row) in
                    traces.iter().zip(simulation.rows()).filter(|(_, row)| !lanes[row.lane].is_adaptive())
                {
                    assert_eq!(traced.traces[0].to, (row.reading().x, row.reading().v), "{name} {}", row.method());
                    assert_eq!(traced.after.read(), *row.reading());
                }
            }
        }
    }
}

#[test]
fn sub_steps_are_smaller_steps() {
    let halved = last(&builtin("oscillator", &[("methods", "verlet"), ("dt", "0.025")]));
    assert_eq!(last(&builtin("oscillator", &[("methods", "verlet@x4")])).position(), halved.position());
}

#[test]
fn stepping_back_restores_the_earlier_state() {
    let mut timeline = Timeline::new(&scenario("dt = 0.1; [oscillator]; stiffness = 1"));
    timeline.seek(1, Budget::UNLIMITED);
    timeline.seek(0, Budget::UNLIMITED);
    assert_eq!(timeline.now().rows()[0].position()[0], 1.0);
}

fn tearing_sheet() -> Scenario {
    scenario(
        "dt = 0.002; steps = 200; gravity = [0, -10, 0]; damping = 0.5; methods = 'verlet,position-verlet@f32,rk4,implicit-euler'; \
         [cloth]; columns = 4; rows = 4; mass = 0.01; stiffness = 20; break_above = 1.2; \
         [[event]]; step = 20; force = [0, 0, 0.02]; [[event]]; step = 70; particle = 'c2r4'; impulse = [0, -0.1, 0.1]",
    )
}

#[test]
fn seeking_across_events_and_a_tear_gives_the_same_bits() {
    let sheet = tearing_sheet();
    let mut timeline = Timeline::new(&tearing_sheet());
    for step in [200, 69, 150, 71, 0, 129] {
        let mut unbroken = Simulation::new(&sheet);
        unbroken.advance_to(step);
        timeline.seek(step, Budget::UNLIMITED);
        assert_eq!(states(timeline.now()), states(&unbroken), "step {step}");
        let whole = timeline.now().lanes()[0].dynamics().as_particles().unwrap().intact_springs().count()
            == sheet.system().as_particles().unwrap().springs.len();
        assert_eq!(whole, step < 72, "step {step}");
    }
}

#[test]
fn the_energy_balance_closes_across_wind_a_blow_and_a_tear() {
    let row = rows_at(&tearing_sheet().with("methods", "rk4").unwrap(), 200).remove(0);
    assert!(row.drift().is_none() && row.value("balance").unwrap().abs() < 1e-3, "{:?}", row.value("balance"));
}

#[test]
fn one_thread_and_many_give_the_same_bits() {
    let large = scenario(
        "dt = 0.001; steps = 3; gravity = [0, -10, 0]; damping = 0.5; quadratic_drag = 0.3; methods = 'verlet@f32,rk4'; \
         [cloth]; columns = 61; rows = 90; mass = 0.01; stiffness = 20; [[event]]; step = 1; force = [0.01, 0, 0.02]",
    );
    assert_eq!(Simulation::new(&large).lanes()[0].dynamics().as_particles().unwrap().most_threads(), 3);
    for scenario in [tearing_sheet(), large] {
        let on = |threads| {
            let mut simulation = Simulation::new(&scenario);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| simulation.advance_to(120));
            states(&simulation)
        };
        assert!(on(1) == on(4));
    }
}

#[test]
fn a_frame_leaves_what_it_cannot_solve_of_a_reference_for_later() {
    let scenario = builtin("elastic-pendulum", &[("steps", "2")]);
    let mut timeline = Timeline::within(&scenario, Budget::millis(0));
    assert!(timeline.setup().reference.is_pending());
    assert!(timeline.solve(Budget::UNLIMITED));
    assert_eq!(timeline.setup().reference.covered().unwrap().end, 2.0 / 60.0);
}

#[test]
fn an_event_added_mid_run_gives_the_run_that_always_had_it() {
    let before = builtin("undamped", &[("steps", "40000"), ("methods", "verlet")]);
    let after = Scenario::from_toml(&format!("{}[[event]]\nstep = 20001\nimpulse = 3", before.to_toml())).unwrap();
    let mut changed = Timeline::new(&before);
    let mut fresh = Timeline::new(&after);
    changed.run_ahead(Budget::UNLIMITED);
    changed.change(&after, Budget::UNLIMITED);
    assert!(changed.furthest().step() > 18_000);
    for timeline in [&mut changed, &mut fresh] {
        timeline.seek(40_000, Budget::UNLIMITED);
    }
    assert_eq!(states(changed.now()), states(fresh.now()));
    assert_eq!(changed.recording().column(0, Quantity::Excess), fresh.recording().column(0, Quantity::Excess));
}

#[test]
fn a_long_run_keeps_its_peaks_and_can_be_zoomed() {
    let kick = "dt = 0.01; steps = 100000; damping = 50; methods = 'symplectic-euler'; [oscillator]; stiffness = 1; x0 = 0; \
                [[event]]; step = 54321; impulse = 2";
    let mut timeline = Timeline::new(&scenario(kick));
    timeline.run_ahead(Budget::UNLIMITED);
    let speeds = timeline.recording().column(0, Quantity::Velocity(0));
    assert!(speeds.len() < 20_000);
    assert_eq!(speeds.iter().copied().fold(0.0, f64::max), 2.0 * (1.0 - 50.0 * 0.01));
    timeline.focus(Some(54_300..=54_400), Budget::UNLIMITED);
    assert!(timeline.focused().column(0, Quantity::Step).iter().copied().eq((54_300..=54_400).map(f64::from)));
}

#[test]
fn a_spent_budget_stops_the_work() {
    let mut timeline = Timeline::new(&builtin("oscillator", &[("dt", "1e-6")]));
    assert!(!timeline.seek(3_000_000, Budget::millis(0)));
    assert!((1..=1024).contains(&timeline.now().step()));
}

#[test]
fn implicit_euler_swings_a_very_stiff_spring_like_a_rod() {
    let pendulum = |stiffness: &str, lane: &str| {
        let text = format!(
            "dt = 0.05\nsteps = 40\nmethods = '{lane}'\ngravity = [0, -9]
particle = [{{ position = [0, 0], pinned = true }}, {{ position = [2, 0] }}]\nspring = [{{ between = ['p1', 'p2'], stiffness = {stiffness} }}]"
        );
        let mut run = Run::new(&Scenario::from_toml(&text).unwrap());
        run.advance(40);
        run.rows().remove(0)
    };
    // With a rigid rod the step is a free flight, and then the nearest point of the circle.
    let (mut x, mut v) = (glam::dvec2(2.0, 0.0), glam::DVec2::ZERO);
    for _ in 0..40 {
        let next = 2.0 * (x + (v + glam::dvec2(0.0, -9.0 * 0.05)) * 0.05).normalize();
        (x, v) = (next, (next - x) / 0.05);
    }
    for (stiffness, lane) in [("3e6", "implicit-euler"), ("1e10", "implicit-euler"), ("2e8", "implicit-euler@f32")] {
        let row = pendulum(stiffness, lane);
        let is_right = !row.has_stopped() && row.reading().x.truncate().distance(x) < 2e-3;
        assert!(is_right || (lane.ends_with("f32") && row.has_stopped()), "{stiffness}: {:?}", row.position());
    }
}
