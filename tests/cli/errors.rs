//! `springlab errors`, and the plots of its numbers.

use crate::{Desk, Row, assert_close};

const GROWTH: &str = r#"--equations "u' = u; u(0) = 1; 0 <= t <= 3" --dt 0.1 --dt 0.05 --dt 0.025"#;
const STIFF: &str =
    r#"--equations "u' = -1e6(u - cos t) - sin t; u(0) = 2" --duration 1 --dt 0.1 --dt 0.05 --dt 0.025"#;

fn column(rows: &[Row], name: &str) -> Vec<f64> {
    rows.iter().map(|row| row.number(name)).collect()
}

/// The error at each step on u' = u, where a method of this order and as many stages multiplies u by the start of the
/// series of exp(dt).
fn errors_of_growth(order: u32, steps: i32) -> Vec<f64> {
    let dt = 3.0 / f64::from(steps);
    let factor = (1..=order).rev().fold(1.0, |rest, power| 1.0 + rest * dt / f64::from(power));
    (0..=steps).map(|step| (dt * f64::from(step)).exp() - factor.powi(step)).collect()
}

#[test]
fn the_table_has_each_methods_steps_errors_ratios_and_orders() {
    let desk = Desk::new();
    let command = format!("errors {GROWTH} --methods euler,heun,rk4");
    assert!(
        desk.ok_quoted(&format!("{command} --format csv"))
            .starts_with("method,dt,steps,evaluations,error,ratio,order\n")
    );
    for (rows, (id, order)) in desk.rows(&command).chunks(3).zip([("explicit-euler", 1), ("heun", 2), ("rk4", 4)]) {
        let errors = [30, 60, 120].map(|steps| errors_of_growth(order, steps)[steps as usize]);
        let ratios = [errors[0] / errors[1], errors[1] / errors[2]];
        assert_eq!([rows[0].text("method"), rows[0].text("ratio"), rows[0].text("order")], [id, "", ""]);
        assert_eq!(column(rows, "steps"), [30.0, 60.0, 120.0]);
        assert_eq!(column(rows, "evaluations"), [30, 60, 120].map(|steps| f64::from(steps * order)));
        assert_close(column(rows, "error"), &errors, 1e-5);
        assert_close(column(&rows[1..], "ratio"), &ratios, 1e-5);
        assert_close(column(&rows[1..], "order"), &ratios.map(f64::log2), 1e-5);
    }
    let json: serde_json::Value = serde_json::from_str(&desk.ok_quoted(&format!("{command} --format json"))).unwrap();
    assert!(json["rows"][0]["ratio"].is_null() && json["rows"][8]["steps"] == 120 && json["norm"] == "max");
    assert!(
        desk.ok_quoted(&format!("{command} --format md"))
            .contains("| explicit-euler | 0.05 | 60 | 60 | 1.4063510 | 1.874 | 0.906 |")
    );
}

#[test]
fn each_norm_is_made_of_the_runs_own_errors() {
    let desk = Desk::new();
    for problem in ["oscillator --methods verlet", "two-masses --methods heun", "predator-prey --methods rk4"] {
        let own = column(&desk.rows(&format!("run {problem} --dt 0.05 --duration 2")), "error");
        let rms = (own.iter().map(|error| error * error).sum::<f64>() / own.len() as f64).sqrt();
        for (norm, expected) in [("max", own.iter().copied().fold(0.0, f64::max)), ("final", own[40]), ("rms", rms)] {
            let rows = desk.rows(&format!("errors {problem} --dt 0.05 --duration 2 --norm {norm}"));
            assert_eq!(column(&rows, "steps"), [40.0, 80.0, 160.0, 320.0, 640.0, 1280.0]);
            assert_close([rows[0].number("error")], &[expected], 1e-12);
        }
    }
}

#[test]
fn the_order_allows_for_steps_that_are_not_halved() {
    let rows =
        Desk::new().rows(r#"errors --equations "u' = u; u(0) = 1" --duration 3 --methods heun --dt 1/100 --dt 1/30"#);
    let ratio = errors_of_growth(2, 90)[90] / errors_of_growth(2, 300)[300];
    assert_close([rows[1].number("order")], &[ratio.ln() / (10.0_f64 / 3.0).ln()], 1e-8);
}

/// The solution is cos t + exp(−10⁶·t). The trapezoid rule multiplies the second term by nearly −1 in each step, and
/// implicit Euler is left with its error in one step, dt·cos(1)/(2·10⁶) and terms in dt².
#[test]
fn a_stiff_problem_is_studied_over_its_whole_span() {
    let desk = Desk::new();
    let flags = format!("{STIFF} --methods trapezoid,implicit-euler --norm final");
    let errors = column(&desk.rows(&format!("errors {flags}")), "error");
    assert_close(errors[..3].to_vec(), &[0.99960, 0.99840, 0.99362], 6e-6);
    assert_close(errors[3..].to_vec(), &[2.84e-8, 1.39e-8, 6.84e-9], 4e-3);
    let svg = desk.written(&format!("plot {flags} --kind convergence"), "a.svg");
    assert!(svg.contains("error at") && !svg.contains("order 2"), "{svg}");
}

#[test]
fn the_plots_have_the_tables_numbers() {
    let desk = Desk::new();
    let flags = format!("{GROWTH} --methods euler,rk4 --norm rms");
    let table = desk.rows(&format!("errors {flags}"));
    for (kind, across) in [("convergence", "dt"), ("work-precision", "evaluations")] {
        let points = desk.rows(&format!("plot {flags} --kind {kind}"));
        let of_a_lane = |row: &&Row| ["Explicit Euler", "RK4"].iter().any(|name| row.text("series").starts_with(name));
        let sorted = |mut points: Vec<[f64; 2]>| {
            points.sort_by(|a, b| a[1].total_cmp(&b[1]));
            points
        };
        assert_eq!(
            sorted(points.iter().filter(of_a_lane).map(|row| [row.number("x"), row.number("y")]).collect()),
            sorted(table.iter().map(|row| [row.number(across), row.number("error")]).collect())
        );
    }
}

#[test]
fn round_off_and_stopped_lanes_have_no_order() {
    let desk = Desk::new();
    let exact = desk.rows("errors free-fall --methods rk4 --dt 0.1");
    let stopped =
        desk.rows(r#"errors --equations "y' = -y^3; y(0) = 9" --methods euler --duration 9 --dt 0.5 --dt 0.001"#);
    assert!(exact.iter().chain(&stopped).all(|row| row.text("order").is_empty() && row.text("ratio").is_empty()));
    assert!(stopped[0].text("error").is_empty() && stopped[1].number("error") > 0.0);
}

#[test]
fn a_table_that_cannot_be_true_is_refused() {
    let desk = Desk::new();
    desk.refuses("errors cloth", "no reference");
    desk.refuses("errors --equations y'=y^2;y(0)=1 --dt 0.1 --duration 2", "the true solution for the whole run");
    desk.refuses("errors oscillator --vary damping=1,2", "about one run");
    desk.refuses("errors oscillator --norm mean", "max, final, rms");
    desk.refuses("plot oscillator --norm rms --out a.svg", "--kind convergence");
}
