//! Tests of the rule language, and of rules as lanes.

use proptest::prelude::*;

use super::*;
use crate::base::error::Error;
use crate::methods::Builtin;
use crate::methods::stepper::Single;
use crate::run::{Row, Run, Simulation};
use crate::scenario::Scenario;
use crate::system::Oscillator;

const EULER: &str = "v += a(x, v) * dt\nx += v * dt\n";

/// Steps from `x = 1`, `v = 2` with `K = 4`, `k = 3` and `dt = 0.5`.
fn after(text: &str, steps: u32) -> (f64, f64) {
    let rule = Rule::parse("test", text).unwrap();
    let system = Oscillator::unit(4.0, 3.0);
    let mut single = Single::<f64>::new(&system, 1.0, 2.0, 0.5);
    for step in 0..steps {
        single.advance(&rule, f64::from(step) * 0.5);
    }
    (single.x, single.v)
}

fn refusal(text: &str) -> Error {
    Rule::parse("test", text).unwrap_err()
}

fn last_rows(scenario: &Scenario, methods: &str) -> Vec<Row> {
    let mut run = Run::new(&scenario.edit(|edit| edit.set_methods(methods)).unwrap());
    run.advance(u64::MAX);
    run.rows()
}

fn with_rule(scenario: &str, rule: &str) -> Scenario {
    Scenario::from_toml(&format!("methods = ['my']\n{scenario}\n[[rule]]\nname = 'my'\ntext = '''\n{rule}'''")).unwrap()
}

const DRIVEN: &str =
    "dt = 0.05\nsteps = 20\ndamping = 0.7\n[oscillator]\nomega = 5\nv0 = 1\n[drive]\nforce = 3\nomega = 4";
const SWINGING: &str = "dt = 0.02\nsteps = 20\ndamping = 0.7\nquadratic_drag = 0.4\ngravity = [0, -9]
particle = [
  { name = 'hook', position = [0, 0], pinned = true },
  { name = 'one', position = [1, 0], velocity = [0, 2], damping = 2 },
  { name = 'two', position = [1, -1], mass = 2 },
]
spring = [{ between = ['hook', 'one'], stiffness = 40, dashpot = 0.5 }, { between = ['one', 'two'], stiffness = 30 }]
event = [{ step = 7, impulse = [1, 0] }, { step = 12, dt = 0.01 }]
[drive]\nforce = [2, 1]\nomega = 4";

#[test]
fn arithmetic_follows_the_usual_order() {
    let pi = std::f64::consts::PI;
    for (formula, value) in [
        ("1/2", 0.5),
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("8 / 4 / 2 - 1 - 1", -1.0),
        ("-2^2", -4.0),
        ("2^3^2", 512.0),
        ("2**-1 + dt²", 0.75),
        ("1/2π", 1.0 / (2.0 * pi)),
        ("max(0,1 - k) + min(k, dt) + abs(-3) * sqrt(4) + exp(0)", 7.5),
        ("（１．５ − ½）× 1E+1 ÷ .5", 20.0),
        ("(1 +\n 2) // why\n", 3.0),
        ("k * dt + (dt * k + 1) * (2 + k * k)", 29.0),
    ] {
        assert_eq!(after(&format!("x *= {formula}"), 1).0, value, "{formula}");
    }
}

#[test]
fn lines_run_in_order_and_f_leaves_damping_out() {
    assert_eq!(after("v += a(x, v) * dt; x += v * dt;", 1), (-0.5, -3.0));
    assert_eq!(after("f = f(x, v)\nx += v * dt\nv += f * dt", 1), (2.0, 0.0));
    assert_eq!(after("old = x; x = v; v = old; v -= x; x /= 4", 1), (0.5, -1.0));
}

#[test]
fn a_kept_value_starts_once_and_again_after_an_event() {
    assert_eq!(after("keep n = 0\nn += 1\nx += v * n", 3).0, 1.0 + 2.0 * (1.0 + 2.0 + 3.0));
    let scenario =
        "dt = 1\nsteps = 4\nevent = [{ step = 2, impulse = 0 }]\n[oscillator]\nstiffness = 0\nx0 = 0\nv0 = 1";
    let rows = last_rows(&with_rule(scenario, "keep n = 0\nn += 1\nx += v * n"), "my");
    assert_eq!(rows[0].position()[0], 1.0 + 2.0 + 1.0 + 2.0);
}

#[test]
fn every_plain_explicit_method_has_a_starter_that_agrees_with_it() {
    use crate::methods::Family;
    let dragged = format!("quadratic_drag = 0.3\n{DRIVEN}");
    let explicit = Builtin::ALL
        .iter()
        .filter(|method| matches!(method.about().family, Family::RungeKutta | Family::SemiImplicit | Family::Verlet));
    for text in [DRIVEN, &dragged, SWINGING] {
        let scenario = Scenario::from_toml(text).unwrap();
        for id in explicit.clone().map(|method| method.id()) {
            let rows = last_rows(&scenario, &format!("{id},{id}-starter,{id}-starter@f32"));
            let gap = |lane: usize| {
                let state = |row: &Row| row.position().into_iter().chain(row.velocity());
                state(&rows[0]).zip(state(&rows[lane])).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
            };
            assert!(gap(1) < 1e-11, "{id}: {}", gap(1));
            assert!(gap(2) > 0.0 && gap(2) < 1e-2, "{id} in f32: {}", gap(2));
        }
    }
}

#[test]
fn engines_reach_their_own_terminal_speeds() {
    let falling =
        Scenario::from_toml("dt = 0.1\nsteps = 200\ngravity = 5\ndamping = 5\noscillator.stiffness = 0").unwrap();
    let rows = last_rows(&falling, "physx,box2d-2,box2d-3,godot,bullet");
    let q = 0.5_f64;
    for (row, speed) in rows.iter().zip([1.0 - q, 1.0, 1.0 + q, 1.0, -q / (-q).exp_m1()]) {
        assert!((row.velocity()[0] - speed).abs() < 1e-12, "{}", row.method());
    }
    let rows = last_rows(&falling.with("damping", "0").unwrap().with("steps", "10").unwrap(), "verlet-bad-start");
    assert!((rows[0].position()[0] - 1.0 - 2.75).abs() < 1e-12);
}

#[test]
fn every_shipped_file_is_listed_and_valid() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("lessons/rules");
    let entries = [folder.join("starters"), folder].map(|folder| std::fs::read_dir(folder).unwrap());
    let files: Vec<_> =
        entries.into_iter().flatten().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    assert_eq!(files.len(), SHIPPED.len());
    for rule in
        files.iter().map(|file| Rule::open(&crate::base::files::Folder::around(file), file.to_str().unwrap()).unwrap())
    {
        assert_eq!(Shipped::find(rule.id()).unwrap().id, rule.id());
        assert_eq!(Builtin::find(rule.id()), None);
    }
}

#[test]
fn no_rule_moves_a_pin() {
    let mut simulation = Simulation::new(&with_rule(SWINGING, "x += f(x, v) * dt + x\nv += x"));
    simulation.advance_to(3);
    let state = simulation.lanes()[0].state();
    assert_eq!([state.x[0], state.x[3], state.v[0], state.v[3]], [0.0; 4]);
}

#[test]
fn the_trace_has_the_students_names() {
    let rule = "keep n = 0\nn += 1\nf = f(x, v)\nv += (f + f(x, v, t + dt)) * dt / 2\nx += a(x, v) * dt^2";
    let mut simulation = Simulation::new(&with_rule(SWINGING, rule));
    simulation.advance_to(2);
    let lines = simulation.take_apart(0).unwrap().0.traces.remove(0).lines;
    let names: Vec<&str> = lines.iter().map(|line| line.result.name.as_str()).collect();
    assert_eq!(names, ["n", "n", "f", "f₁", "v", "a", "x"]);
    assert!(!lines[0].result.is_vector && lines[0].result.value.x == 2.0);
}

#[test]
fn errors_point_at_the_place_and_suggest_a_fix() {
    for (text, marked, hint) in [
        ("v += a(x, v) * dt\nx += vel * dt", "vel", "`v`"),
        ("x += v * DT", "DT", "`dt`"),
        ("x += dt", "dt", "multiply"),
        ("v -= k * v * v", "k * v * v", "scalar"),
        ("x += dt / v", "v", "scalars"),
        ("v *= exp(v)", "v", "scalars"),
        ("v = 0", "0", "0 * v"),
        ("keep old = 0\nold = x", "x", "keep old = 0 * v"),
        ("x += 0,5 * v", "0,5", "0.5"),
        ("v *= max(0,5, k)", "0,5", "0.5"),
        ("v += a(x, v * 0,5)", "0,5", "0.5"),
        ("x += (v * dt\nv += a(x, v)", "(", ")"),
        ("x += v *", "*", "number"),
        ("x += v * dt move it", "move", "comment"),
        ("x += 2v", "v", "2 * v"),
        ("v += a(x)", "a(x)", "a(x, v)"),
        ("v += a * dt", "a", "a(x, v)"),
        ("v *= epx(k)", "epx", "`exp`"),
        ("t += dt", "t", "by itself"),
        ("float h = dt", "float", "leave out"),
        ("x += old\nold = v", "old", "keep old"),
        ("keep x = v", "x", "new name"),
        ("v += a(x, v, t + k)", "t + k", "one time"),
        ("keep p = 0\nkeep q = 0\nv += a(x, v, p + 1)\np = q\nq = k", "p + 1", "one time"),
        ("# nothing\n", "", "start with"),
    ] {
        let error = refusal(text);
        assert_eq!(&text[error.place().unwrap().span.clone()], marked, "{error}");
        assert!(error.help().unwrap().contains(hint), "{error}");
    }
}

#[test]
fn limits_admit_their_own_size_and_refuse_one_more() {
    let numbered = |count: usize, line: &str| (0..count).map(|n| line.replace('N', &n.to_string())).collect::<String>();
    let cases: [(usize, &dyn Fn(usize) -> String); 8] = [
        (limits::STATEMENTS, &|n| "x += v\n".repeat(n)),
        (limits::NAMES, &|n| numbered(n, "yN = x\n")),
        (limits::KEEPS, &|n| numbered(n, "keep yN = x\n")),
        (limits::FORCE_CALLS, &|n| "v += a(x, v) * dt\n".repeat(n)),
        (limits::NESTING, &|n| format!("x = {}x{}", "2*v + (".repeat(n), ")".repeat(n))),
        (limits::NESTING, &|n| format!("x = {}x", "-".repeat(n))),
        (limits::NESTING, &|n| format!("x = x * {}2", "0pi^".repeat(n))),
        (limits::OPERATIONS, &|n| format!("x = x{}", " + v".repeat(n))),
    ];
    for (limit, rule) in cases {
        assert!(Simulation::new(&with_rule(SWINGING, &rule(limit))).take_apart(0).is_some());
        assert!(refusal(&rule(limit + 1)).message().contains(&limit.to_string()));
    }
    for text in ["(", "1+", "2^", "-", "exp(", "1²*", " "].map(|part| format!("x *= {}", part.repeat(6000))) {
        assert!(refusal(&text).place().is_some());
    }
    assert!(refusal(&"#".repeat(limits::BYTES + 1)).message().contains("32 KB"));
}

#[test]
fn files_become_part_of_the_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let text = "# 阻尼 ''' \"\nv += a（x，v） * dt\nx' = x\nx = x' + v * dt";
    write("我的@2.RULE", &encoding_rs::GBK.encode(text).0);
    write("verlet.rule", EULER.as_bytes());
    write("=sum.rule", EULER.as_bytes());
    let methods = "methods = ['我的@2.RULE@x2', 'verlet.rule', 'verlet', '=sum.rule', 'verlet.rule@f32']";
    let source = format!("{methods}\n{DRIVEN}");
    let saved = Scenario::open(write("a.toml", source.as_bytes())).unwrap().to_toml().to_owned();
    let scenario = Scenario::from_toml(&saved).unwrap();
    let ids: Vec<String> = scenario.lanes().iter().map(|lane| lane.id()).collect();
    assert_eq!(ids, ["我的_2@x2", "verlet-2", "verlet", "_sum", "verlet-2@f32"]);
    assert_eq!(scenario.lanes()[0].method.source(), text);
    assert!(saved.contains(&format!("'''\n{EULER}'''")), "{saved}");

    let absolute = format!("methods = ['{}']\n{DRIVEN}", folder.path().join("verlet.rule").display());
    assert!(Scenario::from_toml(&absolute).unwrap_err().message().contains("cannot be read from here"));
    let alone =
        last_rows(&Scenario::builtin("oscillator").unwrap(), &folder.path().join("verlet.rule").to_string_lossy());
    assert_eq!(alone[0].method(), "verlet");

    write("verlet.rule", b"x += v * dt\nv += oops");
    let error = Scenario::open(folder.path().join("a.toml")).unwrap_err().to_string();
    assert!(error.contains("verlet.rule:2:6"), "{error}");
    let error = Scenario::from_toml(&saved.replace("x += v * dt", "x += oops")).unwrap_err();
    assert_eq!(error.line(), saved.lines().position(|line| line == "x += v * dt").map(|index| index + 1));
}

#[test]
fn a_rule_outlasts_its_lane() {
    let scenario = with_rule(DRIVEN, EULER).edit(|edit| edit.set_methods("rk4")).unwrap();
    assert_eq!(scenario.rules()[0].text(), EULER);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(6), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_text_runs_or_is_refused_with_a_place(text in "((x|keep y|y) [+*]?= )?(x|v|y|k|dt|2|0,5|a\\(|max\\(|keep |[-+*/^(),;\n=²π＃]|\\PC){0,9}") {
        match Rule::parse("test", &text) {
            Ok(_) => _ = after(&text, 2),
            Err(error) => prop_assert!(error.place().is_some() && error.help().is_some()),
        }
    }
}
