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
    // Later rows are not thinned yet. The period is 1.
    let middle = points.partition_point(|point| point[0] < 300.0);
    assert!(
        points.len() < 100_000 && highest(&points[middle..middle + 20]) > 0.999 && points.last().unwrap()[0] == 1500.0
    );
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

const SIR: &str = "dt = 2\nduration = 40\nmethods = 'rk4'
equations = \"S' = -0.5*S*I; I' = 0.5*S*I - 0.1*I; R' = 0.1*I; S(0) = 0.99; I(0) = 0.01; R(0) = 0\"";

#[test]
fn formulas_know_the_start_and_an_energy_may_be_negative() {
    let desk = Desk::new();
    let orbit = "kepler --methods euler --steps 1";
    // From perihelion at 0.4 with speed 2, in one step of 1/80 under an acceleration of 6.25.
    let ratio = (0.5 * (4.0 + (6.25f64 / 80.0).powi(2)) - 1.0 / 0.4f64.hypot(0.025)) / -0.5;
    for (plot, expected) in
        [("--kind energy-ratio", ratio), ("--y energy/energy(0)", ratio), ("--y y*x(0)/y'(0)", 0.005)]
    {
        assert!((points(&desk, &format!("{orbit} {plot}"), "Explicit Euler")[1][1] - expected).abs() < 1e-12, "{plot}");
    }
}

#[test]
fn rows_take_any_quantities_and_flags_name_them() {
    let desk = Desk::new();
    desk.write("sir.toml", SIR);
    let rows = "sir.toml --rows I,R,S+I+R,phase --y-range R=0:7 --y-label I=ill --note R=20,3:here";
    let table = text(&desk, rows, "csv");
    assert!(
        ["RK4,t,ill,0,0.01", "RK4,t,R,0,0", "RK4,t,S+I+R,0,1", "RK4,I,R,0.01,0"].iter().all(|row| table.contains(row))
    );
    let script = text(&desk, rows, "py");
    assert!(script.contains("ylim=(0, 7)") && script.contains("\"here\", (20, 3)"), "{script}");
    desk.refuses("plot sir.toml --rows I,Q+1 --out a.svg", "no quantity `Q`");
    desk.refuses("plot sir.toml --rows positon --out a.svg", "did you mean `position`");
}

#[test]
fn an_unknown_can_be_named_coloured_and_hidden() {
    let desk = Desk::new();
    desk.write("sir.toml", SIR);
    let svg = text(&desk, "sir.toml --name I:infected --colour I:#123456 --name R:recovered --hide R", "svg");
    assert!(svg.contains(">infected<") && svg.contains("#123456") && !svg.contains(">recovered<"));
}

#[test]
fn a_name_that_hides_nothing_and_a_figure_with_nothing_in_it_are_refused() {
    let desk = Desk::new();
    desk.refuses("plot oscillator --hide exct --out a.svg", "did you mean `exact`");
    desk.ok("plot undamped --kind convergence --methods rk4 --hide round-off --out b.svg");
    for empty in [
        "--kind position --x-range 100:200",
        "--kind drift --methods rk4 --hide rk4",
        "--kind stability-region --methods verlet",
    ] {
        for extension in ["svg", "csv", "gif"] {
            desk.refuses(&format!("plot oscillator {empty} --out a.{extension}"), "would be empty");
            assert!(!desk.path(&format!("a.{extension}")).exists());
        }
    }
}

#[test]
fn dollar_signs_are_typeset_only_where_they_can_mean_nothing_else() {
    let desk = Desk::new();
    for (label, written) in
        [(r"$\alpha_1$/m", r"{$\alpha  _{1}$/m}"), ("$5/$6", r"{{\char36}5/{\char36}6}"), ("E/E_0", "{$E/E_{0}$}")]
    {
        let tex = text(&desk, &format!("decay --kind position --y-label {label}"), "tex");
        assert!(tex.contains(&format!("ylabel={written}")), "{tex}");
    }
}

#[test]
fn a_cloth_has_the_position_of_a_particle_when_one_is_asked_for() {
    let desk = Desk::new();
    let has_it =
        |flags: &str| text(&desk, &format!("cloth --methods verlet --steps 2 {flags}"), "csv").contains("position");
    assert_eq!(["", "--axis z", "--track c2r2"].map(has_it), [false, true, true]);
}

#[test]
fn the_line_at_a_blow_up_takes_the_users_name() {
    let desk = Desk::new();
    desk.write("pole.toml", "dt = 0.01\nduration = 2\nmethods = 'rk4'\nequations = \"u' = u^2; u(0) = 1\"");
    assert!(text(&desk, "pole.toml", "py").contains("blow-up near"));
    let named = text(&desk, "pole.toml --name blow-up:Pole", "py");
    assert!(named.contains("Pole") && !named.contains("blow-up near"));
}
