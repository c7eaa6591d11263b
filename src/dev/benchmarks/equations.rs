//! Typed equations beside the same loops in compiled Rust, and how quickly their sliders answer.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use super::race::{Lap, Race};
use super::{builtin, middle, report};
use crate::app::REFERENCE_BUDGET;
use crate::base::error::Result;
use crate::base::progress::Budget;
use crate::plots::{self, Curves, View};
use crate::run::{Setup, Simulation, Timeline};
use crate::scenario::Scenario;

const STEPS: u64 = 200_000;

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

/// Neither side keeps its steps. They must end at the same bits, which in chaos they do only if every operation is the same.
fn compare(name: &str, plain: impl Fn() -> f64) -> Result<()> {
    let scenario = builtin(name, &[("methods", "rk4"), ("steps", &STEPS.to_string())])?;
    let typed = || {
        let mut simulation = Simulation::start(Setup::without_reference(&scenario));
        simulation.advance_to(STEPS);
        Ok(simulation.lanes()[0].state().x[0])
    };
    Race { rounds: 101, steps: STEPS, tolerance: 0.0 }.run(&[
        (&format!("{name}: RK4 on the typed equations"), &|| Lap::of(typed)),
        ("the same loop in compiled Rust", &|| Lap::of(|| Ok(plain()))),
    ])
}

/// From the edit to the figure, as in the window. The lanes run once at first, and again when the reference arrives.
fn slider(name: &str, key: &str, dt: &str) -> Result<()> {
    let scenario = builtin(name, &[("dt", dt), ("steps", "10000")])?;
    let view = View::opening(&scenario);
    let mut timeline = Timeline::new(&scenario);
    let mut curves = Curves::default();
    let mut draw = |timeline: &mut Timeline| {
        timeline.run_ahead(Budget::UNLIMITED);
        black_box(plots::figure((&*timeline, &Default::default()), &view, &mut curves));
    };
    let (mut first, mut whole) = (Vec::new(), Vec::new());
    for count in 0..41 {
        let start = Instant::now();
        let changed: Scenario = scenario.edit(|edit| edit.set(key, 9.0 + 0.01 * f64::from(count)))?;
        timeline.change(&changed, Budget::millis(REFERENCE_BUDGET));
        draw(&mut timeline);
        first.push(start.elapsed().as_secs_f64() * 1e3);
        if timeline.setup().reference.is_pending() {
            timeline.solve(Budget::UNLIMITED);
            draw(&mut timeline);
        }
        whole.push(start.elapsed().as_secs_f64() * 1e3);
    }
    report(&format!("{name}: a slider redraws four lanes of 10,000 steps"), middle(first), "ms");
    report("  with the reference, and the second run when that arrives", middle(whole), "ms");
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
