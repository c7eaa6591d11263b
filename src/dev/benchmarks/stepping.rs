//! How fast steps are taken.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use super::peers::{self, PlainCloth};
use super::{builtin, execute, median, middle, report};
use crate::base::error::{Error, Result};
use crate::base::progress::Budget;
use crate::run::{Simulation, Timeline};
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

/// Something to time, which gives the position that it ends at.
type Contender<'a> = (&'a str, &'a dyn Fn() -> Result<f64>);

/// Times each in turn, round after round, so that a busy spell of the machine slows them alike. Reports the time of a
/// step in a `unit` of which a second has `per_second`, and the first one's ratio to each of the others.
fn race(contenders: &[Contender], steps: u64, (unit, per_second): (&str, f64)) -> Result<()> {
    const ROUNDS: usize = 15;
    let mut times = vec![Vec::new(); contenders.len()];
    let mut first_end = None;
    for _ in 0..ROUNDS {
        for ((name, run), times) in contenders.iter().zip(&mut times) {
            let start = Instant::now();
            let end = run()?;
            times.push(start.elapsed().as_secs_f64() * per_second / steps as f64);
            let agrees = (end - *first_end.get_or_insert(end)).abs() < 1e-8;
            agrees.then_some(()).ok_or_else(|| Error::system(format!("{name} ends at another position")))?;
        }
    }
    for ((name, _), own) in contenders.iter().zip(&times) {
        report(name, middle(own.clone()), unit);
    }
    for ((name, _), own) in contenders.iter().zip(&times).skip(1) {
        let ratios = times[0].iter().zip(own).map(|(ours, theirs)| ours / theirs);
        report(&format!("springlab / {name}"), middle(ratios.collect()), "×");
    }
    Ok(())
}

/// Runs the scenario through `run --every` as a whole process, and gives its last `x`.
fn command(program: &Path, scenario: &Scenario, folder: &Path) -> Result<f64> {
    std::fs::write(folder.join("scenario.toml"), scenario.to_toml())?;
    let table = execute(program, &format!("run scenario.toml --format csv --every {}", scenario.steps() / 10), folder)?;
    number(table.lines().last().and_then(|row| row.split(',').nth(3)).unwrap_or_default())
}

fn number(printed: &str) -> Result<f64> {
    printed.trim().parse().map_err(|_| Error::system(format!("`{printed}` is not a number")))
}

pub(super) fn oscillator(program: &Path) -> Result<()> {
    let dt = 1e-3;
    let steps = 20_000_000;
    let few = 2_000_000;
    let scenario = builtin("undamped", &[("methods", "rk4"), ("dt", "1e-3"), ("steps", "2e7"), ("damping", "1e-4")])?;
    let (w2, k) = black_box((std::f64::consts::TAU.powi(2), 1e-4));
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let ours = || command(program, &scenario, folder);
    let plain = || Ok(peers::plain_oscillator(black_box(w2), k, dt, steps));
    let odeint = || number(&execute(&folder.join("odeint"), &format!("{w2} {k} {dt} {steps}"), folder)?);
    let mut contenders: Vec<Contender> = vec![("springlab", &ours), ("a plain scalar loop", &plain)];
    std::fs::write(folder.join("odeint.cpp"), include_str!("../../../benches/odeint.cpp"))?;
    match execute(Path::new("c++"), "-O3 odeint.cpp -o odeint", folder) {
        Ok(_) => contenders.push(("Boost.odeint", &odeint)),
        Err(_) => println!("  Boost.odeint is not installed"),
    }
    race(&contenders, steps, ("ns a step", 1e9))?;
    let other = median(3, || Ok(peers::crate_oscillator(w2, k, dt, few)))?;
    report("ode_solvers", 1e6 * other / few as f64, "ns a step");
    Ok(())
}

pub(super) fn cloth(program: &Path) -> Result<()> {
    let steps = 1500;
    let few = 300;
    let scenario = sheet(64, "rk4", steps)?;
    let cloth = PlainCloth::of(model(&scenario)?);
    let dt = scenario.dt();
    let folder = tempfile::tempdir()?;
    let ours = || command(program, &scenario, folder.path());
    let plain = || Ok(cloth.rk4(dt, steps)[scenario.system().coordinates[0].entry].x);
    race(&[("springlab", &ours), ("a plain scalar loop", &plain)], steps, ("µs a step", 1e6))?;
    report("ode_solvers", 1e3 * median(3, || Ok(cloth.crate_rk4(dt, few)))? / few as f64, "µs a step");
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
    let scenario = sheet(64, "implicit-euler", 100)?.with("dt", "1/60")?;
    let mut simulation = Simulation::new(&scenario);
    let step = median(21, || {
        simulation.advance_to(simulation.step() + 1);
        simulation.lanes()[0].stop().map_or(Ok(()), |stop| Err(Error::system(stop.describe())))
    })?;
    let evaluations = simulation.lanes()[0].evaluations() as f64 / 21.0;
    report(&format!("a whole matrix-free step of 64×64 cloth, {evaluations:.0} force evaluations"), step, "ms");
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
    let systems =
        [("one oscillator", builtin("undamped", &[("steps", "2e6")])?), ("64×64 cloth", sheet(64, "rk4", 300)?)];
    for (name, system) in systems {
        for (method, rule) in [("semi-implicit-euler", semi), ("rk4", rk4)] {
            let both =
                Scenario::from_toml(&format!("{}\n[[rule]]\nname = 'mine'\ntext = '''{rule}'''", system.to_toml()))?;
            let time = |lane: &str| {
                let scenario = both.with("methods", lane)?;
                median(5, || {
                    let mut simulation = Simulation::new(&scenario);
                    simulation.advance_to(u64::MAX);
                    Ok(simulation)
                })
            };
            report(&format!("{method} as a rule / built in, on {name}"), time("mine")? / time(method)?, "×");
        }
    }
    Ok(())
}
