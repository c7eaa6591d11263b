//! A family of typed pendulums: under a slider in the window, and as `springlab run` beside a loop over SciPy.

use std::path::Path;
use std::process::Command;

use egui::Event;

use super::drags::{TimedWindow, button};
use super::{builtin, execute, forget_peak_memory, median, middle, peak_memory, report};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::document::{Experiment, FigureSettings, export};
use crate::numerics::largest;
use crate::plots::View;
use crate::scenario::Scenario;

const MOVES: u16 = 200;

fn pendulums(runs: usize, steps: &str) -> Result<Scenario> {
    builtin("pendulum", &[("dt", "0.01"), ("steps", steps), ("equations.theta(0)", &format!("\"[0.1:2.5:{runs}]\""))])
}

/// From each move of the pointer until the window has drawn every lane of every run anew.
fn slider() -> Result<()> {
    let mut window = TimedWindow::new(Experiment::of(pendulums(25, "1000")?), |app| app.show_the_whole_run());
    let (_, track) =
        window.sliders().into_iter().find(|(name, _)| name == "g").ok_or_else(|| Error::system("no slider for g"))?;
    let at = |index: u16| track.lerp_inside([0.2 + 0.01 * f32::from(index % 50), 0.5]);
    window.frame(vec![Event::PointerMoved(at(0))]);
    window.frame(vec![button(at(0), true)]);
    let (mut redraws, mut frames) = (Vec::new(), Vec::new());
    for index in 1..=MOVES {
        window.times.clear();
        window.frame(vec![Event::PointerMoved(at(index))]);
        while !window.app.comparison().has_all_lanes() {
            window.frame(Vec::new());
        }
        redraws.push(window.times.iter().sum());
        frames.append(&mut window.times);
    }
    window.frame(vec![button(at(MOVES), false)]);
    while window.app.comparison().fraction().is_some() {
        window.frame(Vec::new());
    }
    report(&format!("25 pendulums, four lanes, 1,000 steps: the slowest of {MOVES} redraws"), largest(&redraws), "ms");
    report("the median redraw", middle(redraws), "ms");
    report(&format!("the slowest of their {} frames", frames.len()), largest(&frames), "ms");
    report(
        &format!("the references follow in {} frames, which take", window.times.len()),
        window.times.iter().sum(),
        "ms",
    );
    report("the slowest of those", largest(&window.times), "ms");
    Ok(())
}

fn against_scipy(program: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("family.toml"), pendulums(1000, "1000")?.to_toml())?;
    let ours = median(5, || execute(program, "run family.toml --every 1000 --out ends.csv", folder.path()))?;
    report("`run` on 1,000 such runs, with their references, as a whole process", ours, "ms");
    let script = ["-c", include_str!("../../../benches/pendulums.py"), "ends.csv"];
    let printed = Command::new("python3").args(script).current_dir(folder.path()).output().map(|output| output.stdout);
    let printed = String::from_utf8(printed.unwrap_or_default()).unwrap_or_default();
    let numbers: Vec<f64> = printed.split_whitespace().filter_map(|number| number.parse().ok()).collect();
    for (name, &[error, theirs, their_error]) in ["RK4", "the reference"].into_iter().zip(numbers.as_chunks::<3>().0) {
        report(&format!("the largest final error of {name}"), error, "");
        report("  that of the quickest loop over solve_ivp that is tuned to it", their_error, "");
        report("  that loop, without starting Python", theirs, "ms");
        report("  solve_ivp / springlab", theirs / ours, "×");
    }
    Ok(())
}

fn memory() -> Result<()> {
    for steps in ["1000", "10000"] {
        forget_peak_memory();
        let scenario = pendulums(1000, steps)?;
        let settings = FigureSettings { view: View::usual(&scenario), ..FigureSettings::default() };
        export::prepared(&scenario, &settings, &Progress::default())?.figure(&settings);
        report(&format!("peak memory for the figure of 1,000 runs of {steps} steps"), peak_memory(), "MB");
    }
    Ok(())
}

pub(super) fn families(program: &Path) -> Result<()> {
    memory()?;
    slider()?;
    against_scipy(program)
}
