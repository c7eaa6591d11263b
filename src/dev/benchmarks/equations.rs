//! Typed equations beside the same loops in compiled Rust, and how quickly their sliders answer.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use super::{builtin, median, middle, report};
use crate::app::REFERENCE_BUDGET;
use crate::base::error::{Error, Result};
use crate::base::progress::Budget;
use crate::plots::{self, Curves, View};
use crate::run::{Setup, Simulation, Timeline};
use crate::scenario::Scenario;

const STEPS: u64 = 200_000;
/// The two sides take turns, so that a busy machine slows both alike.
const TURNS: usize = 101;

fn plain_rk4<const N: usize>(mut y: [f64; N], dt: f64, steps: u64, slope: impl Fn([f64; N]) -> [f64; N]) -> [f64; N] {
    for _ in 0..steps {
        let along = |k: [f64; N], h: f64| std::array::from_fn(|i| y[i] + k[i] * h);
        let k1 = slope(y);
        let k2 = slope(along(k1, dt / 2.0));
        let k3 = slope(along(k2, dt / 2.0));
        let k4 = slope(along(k3, dt));
        y = std::array::from_fn(|i| y[i] + (k1[i] + 2.0 * k2[i] + 2.0 * k3[i] + k4[i]) * (dt / 6.0));
    }
    y
}

/// Both sides must end at the same bits, which in chaos they do only if every operation is the same.
fn compare(name: &str, plain: impl Fn() -> f64) -> Result<()> {
    let scenario = builtin(name, &[("methods", "rk4"), ("steps", &STEPS.to_string())])?;
    let expected = plain();
    let typed = || {
        let mut simulation = Simulation::start(Setup::without_reference(&scenario));
        simulation.advance_to(STEPS);
        (simulation.lanes()[0].state().x[0] == expected)
            .then_some(())
            .ok_or_else(|| Error::system("the two loops disagree"))
    };
    let turn = |_| Ok([median(1, typed)?, median(1, || Ok(plain()))?].map(|time| time * 1e6 / STEPS as f64));
    let turns = (0..TURNS).map(turn).collect::<Result<Vec<[f64; 2]>>>()?;
    let median_of = |of: fn(&[f64; 2]) -> f64| middle(turns.iter().map(of).collect());
    report(&format!("{name}: RK4 on the typed equations"), median_of(|turn| turn[0]), "ns a step");
    report(&format!("{name}: the same loop in compiled Rust"), median_of(|turn| turn[1]), "ns a step");
    report(&format!("{name}: typed / compiled"), median_of(|turn| turn[0] / turn[1]), "×");
    Ok(())
}

/// From the edit to the figure, as in the window; and the reference, which follows in slices.
fn slider(name: &str, key: &str, dt: &str) -> Result<()> {
    let scenario = builtin(name, &[("dt", dt), ("steps", "10000")])?;
    let view = View::opening(&scenario);
    let mut timeline = Timeline::new(&scenario);
    let mut curves = Curves::default();
    let mut values = (0..).map(|count: u8| 9.0 + 0.01 * f64::from(count));
    let mut change = |timeline: &mut Timeline| -> Result<()> {
        let changed: Scenario = scenario.edit(|edit| edit.set(key, values.next().unwrap_or_default()))?;
        timeline.change(&changed, Budget::millis(REFERENCE_BUDGET));
        Ok(())
    };
    let time = median(41, || {
        change(&mut timeline)?;
        timeline.run_ahead(Budget::UNLIMITED);
        Ok(plots::figure((&timeline, &Default::default()), &view, &mut curves))
    })?;
    report(&format!("{name}: a slider redraws four lanes of 10,000 steps"), time, "ms");
    change(&mut timeline)?;
    let mut slices = Vec::new();
    let mut is_done = false;
    while !is_done {
        let start = Instant::now();
        is_done = timeline.solve(Budget::millis(REFERENCE_BUDGET));
        slices.push(start.elapsed().as_secs_f64() * 1e3);
    }
    report(
        &format!("{name}: the reference follows in {} slices, the longest of", slices.len()),
        slices.into_iter().fold(0.0, f64::max),
        "ms",
    );
    Ok(())
}

pub(super) fn equations(_: &Path) -> Result<()> {
    // The window tells the allocator to keep its memory between frames.
    crate::app::App::new(&egui::Context::default(), "", None, None);
    compare("pendulum", || {
        let (g, length) = black_box((9.81, 1.0));
        plain_rk4([2.5, 0.0], black_box(0.1), STEPS, |[theta, omega]: [f64; 2]| [omega, -g / length * theta.sin()])[0]
    })?;
    compare("lorenz", || {
        let (sigma, rho, beta) = black_box((10.0, 28.0, 8.0 / 3.0));
        plain_rk4([-8.0, 8.0, 27.0], black_box(0.01), STEPS, |[x, y, z]| {
            [sigma * (y - x), x * (rho - z) - y, x * y - beta * z]
        })[0]
    })?;
    slider("pendulum", "equations.g", "0.01")?;
    slider("lorenz", "equations.sigma", "0.002")?;
    slider("stiff-decay", "equations.k", "0.001")
}
