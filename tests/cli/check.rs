//! `springlab check`, and rules given as files.

use crate::Desk;

#[test]
fn the_exit_code_tells_a_match_from_a_mismatch_and_from_a_bad_file() {
    let desk = Desk::new();
    // Two steps of explicit Euler with ω = 2π, k = 2 and dt = 0.1, by hand.
    desk.write("a.csv", "t,x,v\n0,1,0\n0.1,1,-3.948\n0.2,0.605,-7.106\n");
    assert!(desk.ok("check oscillator a.csv").contains("matches explicit-euler"));
    let wrong = desk.run("check oscillator a.csv --methods semi-implicit-euler --out a.svg");
    assert!(wrong.code == 1 && wrong.out.contains("step 1") && wrong.out.contains("swapped"), "{}", wrong.out);
    assert!(String::from_utf8(desk.read("a.svg")).unwrap().contains("your data"));
    assert_eq!(desk.run("check oscillator a.csv --columns t,_,_").code, 2);
    assert!(desk.ok("check oscillator --methods euler a.csv").contains("covers 2 of the scenario's 30 steps"));
}

#[test]
fn a_rule_travels_in_a_figure_and_its_own_csv_checks_out() {
    let desk = Desk::new();
    desk.write("my.rule", "v += a(x, v) * dt\nx += vel * dt\n");
    desk.refuses("run oscillator --methods my.rule", "my.rule:2:6");
    desk.write("my.rule", "v += a(x, v) * dt\nx += v * dt\n");
    desk.ok("plot oscillator --methods rk4,my.rule --out a.svg");
    std::fs::remove_file(desk.path("my.rule")).unwrap();
    assert!(desk.ok("analyze a.svg --methods my").contains("This is the same as Semi-implicit Euler."));
    for form in ["--format=csv", "--wide"] {
        desk.ok(&format!("run a.svg {form} --every 7 --out a.csv"));
        let words = desk.ok("check a.svg a.csv");
        assert!(words.contains("matches rk4 in") && words.contains("matches my in"), "{words}");
    }
}

#[test]
fn a_verlet_that_starts_with_the_previous_position_at_x0_is_told_so() {
    let desk = Desk::new();
    let mut table = "t,x\n".to_owned();
    // Störmer's recurrence for ω = 2π, k = 2 and dt = 0.1.
    let mut before = 1.0;
    let mut x = 1.0;
    for step in 0..20 {
        table += &format!("{:.1},{x:.6}\n", 0.1 * f64::from(step));
        (before, x) = (x, ((2.0 - (0.1 * std::f64::consts::TAU).powi(2)) * x - 0.9 * before) / 1.1);
    }
    desk.write("a.csv", &table);
    assert!(desk.run("check oscillator a.csv --methods verlet").out.contains("wrong previous position"));
}

#[test]
fn no_constant_is_blamed_on_the_strength_of_one_row() {
    let desk = Desk::new();
    desk.write("a.csv", "t,x\n0,1\n0.1,0.55");
    let outcome = desk.run("check oscillator a.csv");
    assert!(outcome.code == 1 && !outcome.out.contains("a wrong"), "{}", outcome.out);
}
