//! Formulas and the user's own words in `springlab plot`.

use std::f64::consts::TAU;

use crate::Desk;

/// The points of one series in the plotted numbers.
fn points(desk: &Desk, arguments: &str, series: &str) -> Vec<[f64; 2]> {
    desk.ok(&format!("plot {arguments} --out a.csv"));
    let bytes = desk.read("a.csv");
    let rows = csv::Reader::from_reader(&bytes[..]).into_records().map(Result::unwrap);
    let points: Vec<[f64; 2]> =
        rows.filter(|row| &row[0] == series).map(|row| [3, 4].map(|at| row[at].parse().unwrap())).collect();
    assert!(!points.is_empty(), "{series}");
    points
}

fn text(desk: &Desk, arguments: &str, extension: &str) -> String {
    desk.ok(&format!("plot {arguments} --out a.{extension}"));
    String::from_utf8(desk.read(&format!("a.{extension}"))).unwrap()
}

#[test]
fn formulas_have_the_values_of_theory() {
    let desk = Desk::new();
    let spring = "undamped --methods rk4 --dt 0.001 --duration 1 --layout overlay";
    type Expected = fn(f64) -> f64;
    let cases: [(&str, Expected); 5] = [
        ("kinetic", |t| 0.5 * (TAU * (TAU * t).sin()).powi(2)),
        ("potential", |t| 0.5 * (TAU * (TAU * t).cos()).powi(2)),
        ("ax", |t| -TAU * TAU * (TAU * t).cos()),
        ("speed", |t| (TAU * (TAU * t).sin()).abs()),
        ("2exact(x^2)-t", |t| 2.0 * (TAU * t).cos().powi(2) - t),
    ];
    for (formula, theory) in cases {
        let points = points(&desk, &format!("{spring} --y {formula}"), "RK4");
        assert!(points.len() == 1001 && points.iter().all(|&[t, value]| (value - theory(t)).abs() < 1e-7), "{formula}");
    }
    // Explicit Euler on y' = -y gives (1 - dt)^n, and adaptive lanes are read on the grid too.
    let errors = points(&desk, "decay --methods euler --y y-exact(y)", "Explicit Euler");
    assert!(errors.iter().all(|&[t, error]| (error - (0.5f64.powf(2.0 * t) - (-t).exp())).abs() < 1e-15));
    let rates = points(&desk, "decay --methods rk45 --x y --y dy/dt", "RK45");
    assert!(rates.len() > 9 && rates.iter().all(|[y, rate]| *rate == -y));
}

#[test]
fn a_path_is_the_orbit_and_another_particle_can_be_named() {
    let desk = Desk::new();
    // With a = 1 and e = 0.6, r = 0.64 − 0.6·x.
    let orbit = points(&desk, "kepler --methods rk4 --kind path", "RK4");
    assert!(orbit.iter().all(|&[x, y]| (x.hypot(y) - (0.64 - 0.6 * x)).abs() < 1e-4));
    let rod = points(&desk, "pendulum --methods rk4 --kind path", "RK4");
    assert!(rod.iter().all(|[x, y]| (x.hypot(*y) - rod[0][0].hypot(rod[0][1])).abs() < 1e-12));
    desk.write(
        "two.toml",
        "dt = 0.5\nsteps = 2\nparticle = [{ name = 'a', position = 1 }, { name = 'bob', position = 4, velocity = 2 }]",
    );
    assert_eq!(points(&desk, "two.toml --methods rk4 --y bob.x-a.x", "RK4"), [[0.0, 3.0], [0.5, 4.0], [1.0, 5.0]]);
}

#[test]
fn a_long_run_of_a_formula_keeps_its_peaks() {
    let points = points(&Desk::new(), "undamped --methods verlet --dt 0.01 --steps 150000 --y x", "Verlet");
    let highest = |part: &[[f64; 2]]| part.iter().map(|point| point[1]).fold(0.0, f64::max);
    assert!(points.len() < 100_000 && highest(&points[10..30]) > 0.999 && points.last().unwrap()[0] == 1500.0);
}

#[test]
fn bad_formulas_and_words_are_refused_with_their_place() {
    let desk = Desk::new();
    for (flags, words) in [
        ("--y kinetik", "did you mean `kinetic`"),
        ("--y x+", "--y:1:"),
        ("--y x --x vy", "--x:1:1: this system has no quantity `vy`"),
        ("--kind formula", "No formula"),
        ("--kind path", "two coordinates"),
        ("--name heun:H", "no curve `heun`"),
        ("--colour rk4:#12345", "not a colour"),
        ("--note here", "--note"),
        ("--legend middle", "--legend"),
        (r"--math --title $\input{x}$", r"\input"),
        ("--math --x-label $x", "$"),
    ] {
        desk.refuses(&format!("plot oscillator {flags} --out a.svg"), words);
    }
    desk.refuses("plot cloth --steps 1 --y exact(x) --out a.svg", "too large");
}

#[test]
fn the_users_words_stand_in_every_format_and_hints_do_not() {
    let desk = Desk::new();
    let flags = "oscillator --kind convergence --methods euler,rk4 --name euler:First --colour 2:#123456 --x-label Step --note 0.01,0.001:Look";
    let [svg, tex, python] = ["svg", "tex", "py"].map(|extension| text(&desk, flags, extension));
    for word in ["First", "Step", "Look", "123456", "slope 4"] {
        assert!([&svg, &tex, &python].iter().all(|file| file.contains(word)), "{word}");
    }
    assert!(tex.contains("xlabel={Step}") && tex.contains(r"\addlegendentry{First}"));
    assert!(!svg.contains("your dt") && !svg.contains(">f64") && !svg.contains("Explicit Euler"));
    desk.write("first.svg", &svg);
    assert!(text(&desk, "first.svg --hints", "svg").contains("your dt"));
}

#[test]
fn text_stays_text_unless_it_is_asked_to_be_math() {
    let desk = Desk::new();
    let title = r#"$\alpha$\input{x}"""+print(1)"#;
    let flags = format!("oscillator --kind position --title {title} --name rk4:=1+1");
    let tex = text(&desk, &flags, "tex");
    assert!(!tex.contains(r"\alpha") && !tex.contains(r"\input{x}"));
    assert!(text(&desk, &flags, "py").contains(r#""\\$\\alpha\\$\\input{x}\"\"\"+print(1)""#));
    assert!(text(&desk, &format!("{flags} --excel"), "csv").starts_with("\u{feff}series,"));
    assert!(text(&desk, &flags, "csv").contains("\n'=1+1,"));
    let tex = text(&desk, &format!("{flags} --math"), "tex");
    assert!(tex.contains(r"$\alpha") && !tex.contains(r"\input{x}"));
}

#[test]
fn missing_characters_and_notes_out_of_view_are_named() {
    let desk = Desk::new();
    let warned = desk.run("plot oscillator --kind position --title 에너지 --note 99,0:far --out a.pdf").err;
    assert!(warned.contains("너 에 지") && warned.contains("`far`"), "{warned}");
    desk.write("a.ttf", "no font");
    desk.refuses("plot oscillator --font-file a.ttf --out a.pdf", "a.ttf");
}
