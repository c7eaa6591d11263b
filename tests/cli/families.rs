//! Families of runs and kept runs, in the commands.

use crate::{Desk, Row, assert_close};

/// The values of the curve `series` in a plot's table.
fn values(rows: &[Row], series: &str) -> Vec<f64> {
    rows.iter().filter(|row| row.text("series") == series).map(|row| row.number("y")).collect()
}

#[test]
fn each_run_of_a_grid_is_the_run_that_set_gives() {
    let desk = Desk::new();
    let family = desk.ok("run oscillator --vary damping=2,30 --vary dt=0.1,0.03 --format csv");
    let mut expected: Vec<String> = Vec::new();
    for (damping, dt) in [(2, 0.1), (2, 0.03), (30, 0.1), (30, 0.03)] {
        let alone = desk.ok(&format!("run oscillator --set damping={damping} --dt {dt} --format csv"));
        expected
            .extend(alone.lines().take(usize::from(expected.is_empty())).map(|header| format!("damping,dt,{header}")));
        expected.extend(alone.lines().skip(1).map(|line| format!("{damping},{dt},{line}")));
    }
    assert_eq!(family.lines().collect::<Vec<&str>>(), expected);
}

#[test]
fn a_flag_a_file_and_a_list_in_the_equations_say_the_same() {
    let desk = Desk::new();
    let file =
        |start: &str, rest: &str| format!("dt = 0.5\nsteps = 2\nequations = \"y' = y(1 - y); y(0) = {start}\"\n{rest}");
    desk.write("one.toml", &file("7", ""));
    desk.write("list.toml", &file("[0.1, 1/2, 0.9]", ""));
    desk.write("table.toml", &file("7", "vary = { 'equations.y(0)' = [0.1, '1/2', 0.9] }"));
    let all = ["one.toml --vary equations.y(0)=0.1:0.9:3", "list.toml", "table.toml"];
    let [flag, list, table] = all.map(|source| desk.ok(&format!("run {source} --format csv")));
    assert!(flag.starts_with("equations.y(0),method,") && flag == list && flag == table);
    assert_eq!(desk.ok("run list.toml --set equations.y(0)=7"), desk.ok("run one.toml"));
}

#[test]
fn steps_that_do_not_divide_the_largest_make_a_family() {
    let desk = Desk::new();
    let run = |flags: &str| desk.ok(&format!("run oscillator --methods rk4 {flags} --format csv"));
    assert_eq!(run("--dt 0.1 --dt 0.03"), run("--vary dt=0.1,0.03"));
    assert!(run("--dt 0.1 --dt 0.05").starts_with("method,"));
}

#[test]
fn one_number_for_each_run_has_its_known_value() {
    let desk = Desk::new();
    let swings = r#"--equations "theta'' = -sin(theta); theta(0) = 0; theta'(0) = [0.7, 1.4]" --y "largest(theta)""#;
    let rows = desk.rows(&format!("plot {swings} --dt 0.5 --duration 9 --methods rk4"));
    // The energy gives 2·asin(θ'(0)/2).
    assert_close(values(&rows, "numerical reference"), &[0.35_f64, 0.7].map(|half| 2.0 * half.asin()), 1e-9);

    let sir =
        r#"--equations "S' = -beta S I; I' = beta S I - I/4; S(0) = 89/90; I(0) = 1/90; beta = [0.2, 1/3, 0.5, 1]""#;
    let rows = desk.rows(&format!("plot {sir} --dt 0.25 --duration 600 --methods rk4 --y final(S)"));
    // The roots of ln(S/S(0)) = 4β·(S − 1).
    let finals = [0.950_475_47, 0.524_738_39, 0.199_422_93, 0.019_588_36];
    assert_close(values(&rows, "numerical reference"), &finals, 3e-7);
    assert_close(values(&rows, "RK4"), &finals, 1e-4);
}

#[test]
fn families_and_kept_runs_travel_in_links_and_figures() {
    let desk = Desk::new();
    let flags = "oscillator --methods verlet --vary damping=2,4pi --keep dt=0.2";
    let table = |source: &str| desk.written(&format!("plot {source} --kind position"), "a.csv");
    let own = table(flags);
    assert!(
        own.contains("\"Verlet, dt = 0.2, damping k = 4π\",") && own.contains("\"Verlet, damping k = 2\","),
        "{own}"
    );
    assert_eq!(table(&desk.ok(&format!("share {flags} --step 30 --address example.edu"))), own);
    for name in ["a.svg", "a.pdf", "a.png"] {
        desk.ok(&format!("plot {flags} --out {name}"));
        assert_eq!(table(name), own);
    }
    assert_eq!(desk.ok("run oscillator --keep dt=0.2 --format csv"), desk.ok("run oscillator --format csv"));
}

#[test]
fn runs_can_be_named_and_hidden() {
    let flags =
        "oscillator --methods verlet --vary damping=2,4pi,30 --kind position --name damping=2:under --hide damping=30";
    let svg = Desk::new().written(&format!("plot {flags}"), "a.svg");
    assert!(svg.contains(">under<") && svg.contains("4π") && !svg.contains("= 30"));
}

#[test]
fn a_fault_is_named_with_its_place() {
    let desk = Desk::new();
    for (line, place, words) in [
        ("vary = { dampng = [1, 2] }", "4:10", "damping"),
        ("vary = { damping = [1, -2] }", "4:24", "in the run with `damping = -2`"),
        ("vary = { damping = [1, 1] }", "4:24", "twice"),
        ("vary = { damping = [] }", "4:10", "lacks a value"),
        ("vary = { damping = '1:2' }", "4:20", "FROM:TO:COUNT"),
        ("vary = { damping = '0:1:40', oscillator.x0 = '0:1:40' }", "4:41", "1600 runs"),
        ("vary = { methods = ['rk4', 'heun'] }", "4:10", "same methods"),
        ("vary = 3", "4:8", "[vary]"),
        ("kept = [{ dt = 0.2 }, { dampng = 2 }]", "4:25", "damping"),
        ("kept = [{ kept = [] }]", "4:11", "kept runs of its own"),
    ] {
        desk.write("a.toml", &format!("dt = 0.1\nsteps = 2\noscillator.omega = 1\n{line}\n"));
        desk.refuses("run a.toml", &format!("a.toml:{place}"));
        desk.refuses("run a.toml", words);
    }
    desk.refuses("run oscillator --vary damping=0:1:1e9", "limit");
    desk.refuses("run oscillator --vary damping=1,,2", "lacks a value");
    for slope in ["[1,2]", "[1,2]*y", "-sin(y*[1:2:3])"] {
        desk.refuses(&format!("run --equations y'={slope};y(0)=1 --dt 1"), "a = [1, 2]");
    }
    desk.refuses("plot oscillator --y largest(x) --out a.svg", "only one run");
    desk.refuses("plot oscillator --vary damping=1,2 --x damping --y x --out a.svg", "final(x)");
    desk.refuses("plot lorenz --kind phase --nullclines --out a.svg", "one or two numbers");
    desk.refuses("explain oscillator --vary damping=1,2 --step 0", "--set \"damping=1\"");
}
