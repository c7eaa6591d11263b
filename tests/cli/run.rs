//! `springlab run`, `list`, and the program with no command.

use std::io::Read as _;
use std::process::Stdio;

use crate::Desk;

fn cells(table: &str) -> Vec<Vec<&str>> {
    table.lines().map(|line| line.split(',').collect()).collect()
}

#[test]
fn the_summary_has_a_line_per_method() {
    let table = Desk::new().ok("run oscillator");
    let line = table.lines().find(|line| line.starts_with("explicit-euler")).unwrap();
    assert_eq!(line.split_whitespace().skip(1).take(2).collect::<Vec<_>>(), ["9.02417", "62.3182"]);
    assert!(table.contains("exp(-t) (cos(6.203 t)") && table.lines().any(|line| line.starts_with("rk4")));
}

#[test]
fn csv_reads_back_to_the_librarys_bits() {
    let table = Desk::new().ok("run oscillator --format csv");
    let rows = cells(&table);
    assert_eq!(rows[0].join(","), "method,step,t,x,vx,energy,exact_x,exact_vx,exact_energy,drift,error");
    assert_eq!(rows.len(), 1 + 5 * 31);
    let mut run = springlab::Run::new(&springlab::Scenario::builtin("oscillator").unwrap());
    run.advance(30);
    for (row, expected) in rows[151..].iter().zip(run.rows()) {
        assert_eq!(
            (row[0], row[3].parse(), row[9].parse().ok()),
            (&*expected.method(), Ok(expected.position()[0]), expected.drift())
        );
    }
}

#[test]
fn every_keeps_the_first_and_last_step() {
    let table = Desk::new().ok("run free-fall --methods euler,verlet@x4 --every 4 --wide");
    let rows = cells(&table);
    let column = |name: &str| {
        let at = rows[0].iter().position(|cell| *cell == name).unwrap();
        rows[1..].iter().map(|row| row[at].parse().unwrap()).collect::<Vec<f64>>()
    };
    assert_eq!(column("step"), [0.0, 4.0, 8.0, 10.0]);
    assert_eq!(column("explicit-euler_x"), [0.0, 60.0, 280.0, 450.0]);
    assert_eq!(column("verlet@x4_x"), [0.0, 80.0, 320.0, 500.0]);
}

#[test]
fn a_diverged_lane_ends_at_its_last_finite_step_and_is_no_failure() {
    let json =
        Desk::new().ok("run undamped --set oscillator.stiffness=100 --dt 0.1 --steps 3000 --every 1000 --format json");
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let steps = |method: &str| {
        let rows = json["rows"].as_array().unwrap().iter().filter(|row| row["method"] == method);
        rows.map(|row| row["step"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!((steps("explicit-euler"), steps("rk4")), (vec![0, 1000, 1018], vec![0, 1000, 2000, 3000]));
    assert_eq!(json["methods"][0]["diverged_at"], 1019);
}

#[test]
fn without_a_reference_there_is_a_balance_and_no_drift() {
    let table = Desk::new().ok("run tearing --steps 1 --methods verlet --format csv");
    let rows = cells(&table);
    let cell = |name: &str| rows[2][rows[0].iter().position(|cell| *cell == name).unwrap()];
    assert_eq!(["exact_z", "exact_energy", "drift", "error"].map(cell), [""; 4]);
    assert!(cell("balance").parse::<f64>().unwrap().abs() < 1e-3 && cell("vz").parse::<f64>().is_ok());
}

#[test]
fn a_warning_goes_to_standard_error() {
    let outcome = Desk::new().run("run oscillator --set damping=25 --format csv");
    assert!(outcome.code == 0 && outcome.err.contains("reverses") && !outcome.out.contains("reverses"));
}

#[test]
fn bad_input_names_its_place_and_exits_with_2() {
    let desk = Desk::new();
    desk.write("mine.toml", "dt = 0.1\n[oscillator]\nstifness = 3\n");
    desk.refuses("run mine.toml", "mine.toml:3:1: unknown key `stifness`");
    desk.refuses("run oscilator", "did you mean `oscillator`");
    desk.refuses("run missing.toml", "missing.toml: cannot read it");
    desk.refuses("run oscillator --set damping=1 --dt -1", "--dt: `dt` must be positive");
    desk.refuses("run oscillator --dt 0,05", "point");
    desk.refuses("run oscillator --set oscillator.mas=1 --steps 5", "--set oscillator.mas: unknown key");
    desk.refuses("run oscillator --methods verlett", "did you mean `verlet`");
    desk.refuses("run oscillator --every 0", "--every");
    desk.refuses("run oscillator --format json --wide", "--wide");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    let mut command = desk.command("run undamped --steps 1e9 --format csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn list_names_scenarios_methods_and_kinds() {
    let list = Desk::new().ok("list");
    assert!(["free-fall", "yoshida4", "work-precision"].iter().all(|name| list.contains(name)), "{list}");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_points_to_the_commands() {
    let outcome = Desk::new().run("");
    assert!(outcome.code == 1 && outcome.err.contains("springlab run") && outcome.err.contains("springlab plot"));
}

#[test]
fn repeated_steps_make_lanes_whose_own_steps_can_be_listed() {
    let desk = Desk::new();
    let table =
        desk.ok("run oscillator --methods euler,rk45 --dt 0.05 --dt 0.1 --duration 3 --own-steps --format json");
    let table: serde_json::Value = serde_json::from_str(&table).unwrap();
    let count = |lane: &str| table["rows"].as_array().unwrap().iter().filter(|row| row["method"] == lane).count();
    assert_eq!(["explicit-euler@x2", "explicit-euler", "rk45"].map(count), [61, 31, 27]);
    let adaptive = &table["methods"][2];
    assert_eq!(["accepted", "rejected", "evaluations"].map(|key| adaptive[key].as_u64().unwrap()), [26, 4, 182]);
    desk.refuses("run pendulum --methods xpbd", "needs particles");

    let report: serde_json::Value =
        serde_json::from_str(&desk.ok("analyze undamped --methods euler,trapezoid,verlet --format json")).unwrap();
    let interval =
        |lane: usize| report["methods"][lane].get("real_interval").map(|value| value.as_f64().map(f64::round));
    assert_eq!([0, 1, 2].map(interval), [Some(Some(2.0)), Some(None), None]);
}

#[test]
fn a_warning_about_a_file_shows_its_place() {
    let desk = Desk::new();
    desk.write("a.toml", "dt = 0.1\nequations = '''\ny' = -y; y(0) = 1\nexact y = e^t\n'''\n");
    let warning = desk.run("run a.toml").err;
    assert!(warning.starts_with("warning: a.toml:4:1: ") && warning.contains("4 | exact y = e^t"), "{warning}");
    // A flag changes the text, so its lines are no longer the file's.
    assert!(!desk.run("run a.toml --dt 0.2").err.contains("a.toml"));
}

#[test]
fn a_lane_that_stopped_is_shown_and_drawn_at_its_own_last_time() {
    // y = 1/(1 − t) ends within the first step. Implicit Euler's equation has a root only while 4·dt·y ≤ 1.
    let source = "--equations y'=y^2;y(0)=1 --dt 2 --steps 3 --methods rk45@tol=1e-9,implicit-euler@x10,implicit-euler,explicit-euler";
    let next = |y: f64| (1.0 - (1.0 - 0.8 * y).sqrt()) / 0.4;
    assert!(next(next(1.0)).is_nan());
    let desk = Desk::new();
    let summary = desk.ok(&format!("run {source}"));
    let cells = |lane: &str| -> Vec<&str> {
        summary
            .lines()
            .find(|line| line.starts_with(&format!("{lane} ")))
            .unwrap()
            .split_whitespace()
            .skip(1)
            .take(3)
            .collect()
    };
    assert_eq!(cells("method"), ["t", "y", "error"]);
    assert_eq!(cells("rk45@tol=1e-9")[0], "1");
    assert_eq!(cells("implicit-euler@x10")[..2], ["0.2", &format!("{:.5}", next(1.0))]);
    assert_eq!(cells("implicit-euler"), ["0", "1", "-"]);
    assert_eq!(cells("explicit-euler")[..2], ["6", "903"]);

    let json: serde_json::Value = serde_json::from_str(&desk.ok(&format!("run {source} --format json"))).unwrap();
    let ends = [1.0, 0.2, 0.0, 6.0];
    for (lane, end) in ends.into_iter().enumerate() {
        assert!((json["methods"][lane]["last_t"].as_f64().unwrap() - end).abs() < 1e-6, "{json}");
    }
    desk.ok(&format!("plot {source} --kind position --out a.csv"));
    let drawn = String::from_utf8(desk.read("a.csv")).unwrap();
    assert!(
        drawn.contains("ends at t = 0.2: ") && drawn.contains(",0.2,1.38196") && drawn.contains(",0.99999"),
        "{drawn}"
    );
}
