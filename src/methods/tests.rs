use proptest::prelude::*;

use super::rule::{Rule, Shipped};
use super::{Builtin, Method};
use crate::analysis::theory::{self, Limit, Modes, ReportCard};
use crate::run::{Setup, Simulation};
use crate::scenario::{LaneSpec, Scenario};
use crate::system::Precision;
use crate::{Row, Run};

fn rows(text: &str) -> Vec<Row> {
    let mut run = Run::new(&Scenario::from_toml(text).unwrap());
    run.advance(u64::MAX);
    run.rows()
}

fn tableau(text: &str) -> Method {
    Method::Rule(Rule::parse("mine", text).unwrap())
}

fn shipped(id: &str) -> Method {
    Method::Rule(Shipped::find(id).unwrap().rule().unwrap())
}

/// From the errors of fixed steps against the true solution, at two step sizes.
fn order_on(scenario: &Scenario, method: &Method, coarse: f64) -> f64 {
    let [coarse, fine] = [coarse, coarse / 2.0].map(|dt| {
        let mut simulation =
            Simulation::new(&scenario.trial(dt, 2.0, vec![LaneSpec::fixed(method.clone(), Precision::F64)]));
        let mut worst = 0.0_f64;
        while simulation.step() < simulation.setup().scenario.steps() {
            simulation.advance_to(simulation.step() + 1);
            worst = worst.max(simulation.rows()[0].error().unwrap());
        }
        worst
    });
    (coarse / fine).log2()
}

#[test]
fn every_method_has_its_order_on_a_nonlinear_problem_that_depends_on_time() {
    let typed = "dt = 1\ndamping = 0.3\nequations = \"x'' = -3*sin(x) + cos(1.7*t + 0.4)*(1 + x^2/4); x(0) = 1.2; x'(0) = -0.7\"";
    let particles = "dt = 1\nduration = 2\ndamping = 0.3\ngravity = [0, -3]\ndrive = { force = [2, 1], omega = 1.7, phase = 0.4 }
        particle = [{ name = 'a', position = [0, 0], pinned = true }, { name = 'b', position = [1, 0], velocity = [0.3, 1] }]
        spring = [{ between = ['a', 'b'], stiffness = 5 }]";
    let builtins = Builtin::ALL.iter().map(|&method| (Method::Builtin(method), method.about().order));
    let tableaux =
        [("kutta-3", 3), ("heun-euler", 2), ("gauss-4", 4), ("radau-3", 3)].map(|(id, order)| (shipped(id), order));
    for (method, order) in builtins.chain(tableaux) {
        for scenario in [typed, particles].map(|text| Scenario::from_toml(text).unwrap()) {
            if method.runs_on(scenario.system()) {
                let measured = order_on(&scenario, &method, if order == 5 { 0.04 } else { 0.0125 });
                assert!(
                    (measured - f64::from(order)).abs() < if order == 5 { 0.5 } else { 0.15 },
                    "{} {measured}",
                    method.id()
                );
            }
        }
    }
}

#[test]
fn newmark_gives_chopras_numbers() {
    let rows = rows(
        "dt = 0.1\nsteps = 10\nmethods = ['newmark', 'newmark@beta=1/6@gamma=0.5']\nequations = '''
        m = 0.2533; K = 10; c = 2*0.05*sqrt(K*m)
        u'' = (if(t < 0.6, 10*sin(pi*t/0.6), 0) - c*u' - K*u)/m; u(0) = 0; u'(0) = 0 '''",
    );
    assert_eq!(rows[1].method(), "newmark@beta=1/6@gamma=0.5");
    for (row, expected) in rows.iter().zip([-1.1442, -1.2208]) {
        assert!((row.value("u").unwrap() - expected).abs() < 1e-4, "{:?}", row.value("u"));
    }
}

#[test]
fn adams_bashforth_gives_driscoll_and_brauns_error() {
    let text = "dt = 0.1\nsteps = 40\nmethods = ['adams-bashforth-4']\nequations = \"u' = sin((u + t)^2); u(0) = -1\"";
    let mut run = Run::new(&Scenario::from_toml(text).unwrap());
    let largest = (0..40).fold(0.0_f64, |most, _| {
        run.advance(1);
        most.max(run.rows()[0].error().unwrap())
    });
    assert!((largest - 0.006_278_094_8).abs() < 1e-9, "{largest}");
}

#[test]
fn newmark_has_the_limits_of_theory() {
    let scenario = Scenario::from_toml("dt = 1\noscillator = { omega = 1 }\nmethods = 'newmark@beta=1/6, newmark@beta=0, newmark, trapezoid, bdf2, gauss-4, radau-3'").unwrap();
    let modes = Modes::of(&Setup::new(&scenario));
    let limits: Vec<Limit> = scenario.lanes().iter().map(|lane| theory::limit(lane, &modes)).collect();
    for (limit, square) in limits.iter().zip([12.0, 4.0]) {
        assert!(matches!(limit, Limit::At(dt) if (dt * dt - square).abs() < 1e-8), "{limit:?}");
    }
    assert_eq!(limits[2..], [Limit::Endless; 5]);
}

fn assert_alike(rows: &[Row], tolerance: f64) {
    for row in &rows[1..] {
        let [a, b] = [&rows[0], row].map(|row| [row.position(), row.velocity()].concat());
        assert!(
            !row.has_stopped() && a.iter().zip(&b).all(|(a, b)| (a - b).abs() < tolerance),
            "{}: {a:?} {b:?}",
            row.method()
        );
    }
}

#[test]
fn methods_that_theory_makes_equal_give_the_same_numbers() {
    let spring = "dt = 0.1\nsteps = 30\noscillator = { omega = 4, v0 = 1 }\n";
    assert_alike(&rows(&format!("{spring}methods = 'implicit-euler, xpbd, xpbd@iterations=7'")), 1e-13);
    assert_alike(&rows(&format!("{spring}methods = 'verlet, newmark@beta=0'")), 1e-12);
    let pendulum = "dt = 0.05\nsteps = 30\ngravity = [0, -9]\ndamping = 0.2\n
        particle = [{ name = 'a', position = [0, 0], pinned = true }, { name = 'b', position = [1, 0] }]
        spring = [{ between = ['a', 'b'], stiffness = 300, dashpot = 0.4 }]
        rule = [{ name = 'lobatto', text = \"tableau\\n0 | 0 0\\n1 | 1/2 1/2\\n| 1/2 1/2\" }]\n";
    assert_alike(&rows(&format!("{pendulum}methods = 'trapezoid, newmark, lobatto'")), 1e-9);
}

#[test]
fn bdf2_follows_its_recurrence() {
    let (z, mut before) = (-1.5, 1.0);
    let mut y: f64 = before / (1.0 - z);
    for _ in 1..8 {
        (before, y) = (y, (4.0 * y - before) / (3.0 - 2.0 * z));
    }
    let rows = rows("dt = 0.1\nsteps = 8\nmethods = 'bdf2, adams-bashforth-2'\nequations = \"y' = -15*y; y(0) = 1\"");
    assert!((rows[0].value("y").unwrap() / y - 1.0).abs() < 1e-12);
    assert!(!rows[1].has_stopped());
}

#[test]
fn xpbd_holds_the_cloth_where_verlet_explodes() {
    let scenario = Scenario::builtin("cloth").unwrap().edit(|edit| {
        edit.set_typed("dt", "1/60")?;
        edit.set("steps", 240)?;
        edit.set_methods("verlet, xpbd@iterations=10")
    });
    let mut run = Run::new(&scenario.unwrap());
    let start = run.rows()[1].clone();
    for _ in 0..240 {
        run.advance(1);
        assert!(run.rows()[1].energy() <= start.energy() + 1e-9);
    }
    let rows = run.rows();
    assert!(rows[0].has_stopped() || rows[0].energy() > 1e6);
    assert!(rows[1].position()[1] < start.position()[1] - 0.5);
}

#[test]
fn tableaux_have_their_published_orders() {
    let orders = |method: Method| method.tableau().unwrap().orders();
    assert_eq!(orders(Method::Builtin(Builtin::Rk45)), [5, 4]);
    assert_eq!(orders(Method::Builtin(Builtin::Rk23)), [3, 2]);
    assert_eq!(
        ["kutta-3", "heun-euler", "gauss-4", "radau-3"].map(|id| orders(shipped(id))),
        [[3, 0], [2, 1], [4, 0], [3, 0]]
    );
    let gauss = "tableau
        1/2 - sqrt(15)/10 | 5/36 (2/9 - sqrt(15)/15) (5/36 - sqrt(15)/30)
        1/2               | (5/36 + sqrt(15)/24) 2/9 (5/36 - sqrt(15)/24)
        1/2 + sqrt(15)/10 | (5/36 + sqrt(15)/30) (2/9 + sqrt(15)/15) 5/36
                          | 5/18 4/9 5/18";
    assert_eq!(orders(tableau(gauss)), [6, 0]);
}

#[test]
fn a_tableau_is_read_as_people_type_it() {
    let plain = tableau("tableau\n0 |\n1/2 | 1/2\n1 | -1 2\n| 1/6 2/3 1/6");
    for typed in [
        "# Kutta\r\nTableau:\r\n0\t|\t0\t0\t0\r\n0.5\t|\t0.5\t0\t0\r\n1\t|\t−1\t2\t0  # last\r\n-----+------\r\nb | 1/6, 2/3, 1/6\r\n",
        "0 ｜\n１/２ ｜ (1 - 1/2)\n1 │ -1　2\n──┼──\n │ 1/6 4/6 1/6",
    ] {
        assert_eq!(tableau(typed).tableau(), plain.tableau(), "{typed}");
    }
}

#[test]
fn a_tableau_that_does_not_fit_is_refused_at_its_row() {
    for (text, words, line) in [
        ("tableau\n0 |\n1 | 1 0 0\n| 1/2 1/2", "from 1 to 2 entries, but has 3", 3),
        ("tableau\n0 |\n1/2 | 1/2\n1 | 1\n| 1/6 2/3 1/6", "from 2 to 3 entries, but has 1", 4),
        ("tableau\n0 |\n1 | 1\n| 1", "which is 2, but has 1", 4),
        ("tableau\n0 |\n1 | 1", "no row of weights", 3),
        ("tableau\n0 |\n1 1\n| 1/2 1/2", "has no `|`", 3),
        ("tableau\n1 | 1/4 - 1/6\n| 1", "is not a number", 2),
        ("tableau\n0 |\n1 | 1\n| 1/2 1/2\n| -1/2 1/2", "no error estimate", 5),
        ("tableau\n0 |\n| 1\n1 | 1", "after the weights", 4),
        ("tableau", "no stages", 1),
    ] {
        let error = Rule::parse("mine", text).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(text[..error.place().unwrap().span.start].matches('\n').count() + 1, line, "{error}");
    }
    let large = Scenario::builtin("cloth").unwrap().with("methods", "gauss-4").unwrap_err();
    assert!(large.to_string().contains("implicit tableau"), "{large}");
}

#[test]
fn the_card_of_a_tableau_names_its_twin_and_its_slips() {
    let card = ReportCard::of(&tableau("tableau\n0 |\n1/2 | 1/2\n1/2 | 0 1/2\n1 | 0 0 1\n| 1/6 1/3 1/3 1/6")).unwrap();
    assert_eq!(card.twin, Some((Builtin::Rk4, theory::Likeness::Always)));
    let remarks = |text: &str| ReportCard::of(&tableau(text)).unwrap().remarks().join(" ");
    assert!(remarks("tableau\n0 |\n1 | 1/2\n| 0 1").contains("node of stage 2"));
    assert!(remarks("tableau\n0 |\n0.666667 | 0.666667\n| 0.25 0.75").contains("order 2 hold to only a few digits"));
}

#[test]
fn an_implicit_tableau_strides_over_a_very_stiff_problem() {
    let rows = rows(
        "dt = 0.1\nsteps = 20\nmethods = 'radau-3'\nequations = \"y' = -1e9*(y^3 - cos(t/2)^3) - sin(t/2)/2; y(0) = 1\"",
    );
    assert!((rows[0].value("y").unwrap() - 1.0_f64.cos()).abs() < 1e-8);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    /// Kutta's family of two parameters has order 3, and a change to one entry takes that away.
    #[test]
    fn the_order_conditions_agree_with_a_run(u in 0.2..0.6_f64, v in 0.7..1.0_f64, slip in prop::bool::ANY) {
        let [b2, b3] = [(2.0 - 3.0 * v) / (6.0 * u * (u - v)), (2.0 - 3.0 * u) / (6.0 * v * (v - u))];
        let a32 = 1.0 / (6.0 * u * b3) + if slip { 1.0 } else { 0.0 };
        let method = tableau(&format!("tableau\n0 |\n{u} | {u}\n{v} | {} {a32}\n| {} {b2} {b3}", v - a32, 1.0 - b2 - b3));
        let order = method.tableau().unwrap().orders()[0];
        prop_assert_eq!(order, if slip { 2 } else { 3 });
        let scenario = Scenario::from_toml("dt = 1\nequations = \"x'' = -3*sin(x) + cos(t); x(0) = 1.2; x'(0) = -0.7\"").unwrap();
        prop_assert!((order_on(&scenario, &method, 0.004) - f64::from(order)).abs() < 0.2);
    }
}
