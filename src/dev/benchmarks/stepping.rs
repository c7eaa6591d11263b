//! How fast steps are taken.

use std::path::Path;
use std::process::Command;

use super::peers::PlainCloth;
use super::race::{Contender, Lap, Race};
use super::{builtin, execute, median, middle, printed_by, report};
use crate::base::error::{Error, Result};
use crate::base::progress::Budget;
use crate::numerics::largest;
use crate::run::{Setup, Simulation, Timeline};
use crate::scenario::Scenario;

/// A cloth on which every default method but explicit Euler is stable, and that one lasts the run.
pub(super) fn sheet(side: usize, methods: &str, steps: u64) -> Result<Scenario> {
    Scenario::from_toml(&format!(
        "dt = 2e-4\nsteps = {steps}\nmethods = '{methods}'\ngravity = [0, -9.81, 0]\ndamping = 0.5\n\
         [cloth]\ncolumns = {side}\nrows = {side}\nmass = 0.001\nstiffness = 50"
    ))
}

fn model(scenario: &Scenario) -> Result<&crate::system::Model> {
    scenario.system().as_particles().map(|model| &**model).ok_or_else(|| Error::system("a cloth is made of particles"))
}

pub(super) const FIVE: &str = "explicit-euler,linear-damping,reciprocal-damping,verlet,rk4";

/// The only lane of a scenario, in the loop that the window uses, which writes down every step.
pub(super) fn recorded_lap(scenario: &Scenario) -> Result<Lap> {
    let mut simulation = Simulation::start(Setup::without_reference(scenario));
    Lap::of(|| {
        simulation.record_and_forget();
        Ok(simulation.lanes()[0].state().x[scenario.system().coordinates[0].entry])
    })
}

pub(super) fn oscillator(_: &Path) -> Result<()> {
    let (w2, k, dt, steps) = (std::f64::consts::TAU.powi(2), 1e-4, 1e-3, 5_000_000);
    let scenario = builtin("undamped", &[("methods", "rk4"), ("dt", "1e-3"), ("steps", "5e6"), ("damping", "1e-4")])?;
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let ours = || recorded_lap(&scenario);
    let odeint = || Lap::printed(&execute(&folder.join("odeint"), &format!("{w2} {k} {dt} {steps}"), folder)?);
    let mut contenders: Vec<Contender> = vec![("RK4, writing down every step", &ours)];
    std::fs::write(folder.join("odeint.cpp"), include_str!("../../../benches/odeint.cpp"))?;
    match execute(Path::new("c++"), "-O3 odeint.cpp -o odeint", folder) {
        Ok(_) => contenders.push(("Boost.odeint, doing the same", &odeint)),
        Err(_) => println!("  Boost.odeint is not installed"),
    }
    Race { rounds: 31, steps, tolerance: 1e-8 }.run(&contenders)?;
    let plotted = median(5, || Ok(Timeline::new(&scenario).run_ahead(Budget::UNLIMITED)))?;
    report("with the reference, the errors and the thinning for the plots", 1e6 * plotted / steps as f64, "ns a step");
    Ok(())
}

/// Both sides have the same vector instructions, and neither keeps its steps.
pub(super) fn cloth(program: &Path) -> Result<()> {
    let steps = 1500;
    let scenario = sheet(64, "rk4", steps)?;
    let cloth = PlainCloth::of(model(&scenario)?);
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("cloth.toml"), scenario.to_toml())?;
    let plain = || Lap::of(|| Ok(cloth.rk4(scenario.dt(), steps)[scenario.system().coordinates[0].entry].x));
    for threads in ["1", "2"] {
        let last_x = || {
            let mut command = Command::new(program);
            command.args(["run", "cloth.toml", "--format", "csv", "--every", &steps.to_string()]);
            let table = printed_by(command.current_dir(folder.path()).env("RAYON_NUM_THREADS", threads))?;
            let x = table.lines().last().and_then(|row| row.split(',').nth(3)?.parse().ok());
            x.ok_or_else(|| Error::system("the table has no last position"))
        };
        let name = format!("`run` on 64×64 cloth, as a whole process; threads: {threads}");
        Race { rounds: 9, steps, tolerance: 1e-8 }
            .run(&[(&name, &|| Lap::of(last_x)), ("a plain loop on one thread", &plain)])?;
    }
    Ok(())
}

pub(super) fn lanes(_: &Path) -> Result<()> {
    for side in [64, 100, 200] {
        let mut timeline = Timeline::new(&sheet(side, FIVE, 10_000)?);
        let frame = median(31, || Ok(timeline.seek(timeline.now().step() + 10, Budget::UNLIMITED)))?;
        report(&format!("five lanes of {side}×{side} cloth, ten recorded steps"), frame, "ms");
        report("  per particle", 1e6 * frame / (side * side) as f64, "ns");
    }
    Ok(())
}

pub(super) fn implicit(_: &Path) -> Result<()> {
    let scenario = sheet(64, "implicit-euler", 21)?.with("dt", "1/60")?;
    let mut times = Vec::new();
    let mut evaluations = 0;
    for _ in 0..5 {
        let mut simulation = Simulation::start(Setup::without_reference(&scenario));
        while simulation.step() < scenario.steps() {
            times.push(median(1, || {
                simulation.advance_to(simulation.step() + 1);
                simulation.lanes()[0].stop().map_or(Ok(()), |stop| Err(Error::system(stop.describe())))
            })?);
        }
        evaluations = simulation.lanes()[0].evaluations() / scenario.steps();
    }
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    report(&format!("a step of 64×64 cloth, with {evaluations} force evaluations: the mean"), mean, "ms");
    report("  the median", middle(times.clone()), "ms");
    report(&format!("  the slowest of {}", times.len()), largest(times), "ms");
    report(
        "one sparse Cholesky factorisation by faer",
        PlainCloth::of(model(&scenario)?).factorisation(scenario.dt())?,
        "ms",
    );
    Ok(())
}

pub(super) fn rules(_: &Path) -> Result<()> {
    let semi = "v += a(x, v) * dt\nx += v * dt";
    let rk4 = "a1 = a(x, v)\nv2 = v + a1 * (dt/2)\na2 = a(x + v * (dt/2), v2, t + dt/2)\nv3 = v + a2 * (dt/2)\n\
               a3 = a(x + v2 * (dt/2), v3, t + dt/2)\nv4 = v + a3 * dt\na4 = a(x + v3 * dt, v4, t + dt)\n\
               x += (v + 2*v2 + 2*v3 + v4) * (dt/6)\nv += (a1 + 2*a2 + 2*a3 + a4) * (dt/6)";
    let systems = [
        ("one oscillator", builtin("undamped", &[("dt", "1e-3"), ("steps", "2e6")])?),
        ("64×64 cloth", sheet(64, "rk4", 300)?),
    ];
    for (name, system) in systems {
        for (method, rule) in [("semi-implicit-euler", semi), ("rk4", rk4)] {
            let both =
                Scenario::from_toml(&format!("{}\n[[rule]]\nname = 'mine'\ntext = '''{rule}'''", system.to_toml()))?;
            let [as_a_rule, built_in] = [both.with("methods", "mine")?, both.with("methods", method)?];
            Race { rounds: 15, steps: both.steps(), tolerance: 0.0 }.run(&[
                (&format!("{method} as a rule, on {name}"), &|| recorded_lap(&as_a_rule)),
                ("the built-in", &|| recorded_lap(&built_in)),
            ])?;
        }
    }
    Ok(())
}
