//! Adaptive steps beside SciPy and `ode_solvers`, the heat equation, stability regions, and XPBD on cloth.

use std::f64::consts::TAU;
use std::path::Path;
use std::process::Command;

use ode_solvers::dop_shared::OutputType;
use ode_solvers::{Dopri5, System, Vector4};

use super::race::{Contender, Lap, Race};
use super::stepping::recorded_lap;
use super::{builtin, execute, median, report};
use crate::base::error::{Error, Result};
use crate::base::progress::Budget;
use crate::plots::studies::Studies;
use crate::plots::{PlotKind, View};
use crate::run::{Setup, Timeline};
use crate::scenario::Scenario;

/// Of an orbit with the eccentricity 0.9.
const PERIODS: f64 = 1000.0;
const KEPLER: &str =
    "r = sqrt(x^2 + y^2); x'' = -x/r^3; y'' = -y/r^3; x(0) = 0.1; y(0) = 0; x'(0) = 0; y'(0) = sqrt(19)";
const RTOL: f64 = 1e-9;
const ATOL: f64 = 1e-12;

struct Kepler;

impl System<f64, Vector4<f64>> for Kepler {
    fn system(&self, _: f64, y: &Vector4<f64>, rate: &mut Vector4<f64>) {
        let r = (y[0] * y[0] + y[1] * y[1]).sqrt();
        let cube = r * r * r;
        *rate = Vector4::new(y[2], y[3], -y[0] / cube, -y[1] / cube);
    }
}

/// The two numbers that a script prints. `None` where there is no Python with SciPy.
fn scipy(script: &str, numbers: &[f64]) -> Option<[f64; 2]> {
    let output = Command::new("python3").args(["-c", script]).args(numbers.iter().map(f64::to_string)).output().ok()?;
    let printed = String::from_utf8(output.stdout).ok()?;
    printed.split_whitespace().filter_map(|number| number.parse().ok()).collect::<Vec<f64>>().try_into().ok()
}

/// With the step control of SciPy, which is also springlab's. Gives the last x and the number of steps.
fn by_ode_solvers(output: OutputType) -> Result<(f64, u64)> {
    let (start, end) = (Vector4::new(0.1, 0.0, 0.0, 19.0_f64.sqrt()), PERIODS * TAU);
    let [safety, beta, least, most] = [0.9, 0.0, 0.2, 10.0];
    let never = u32::MAX;
    // A row at the very end it would extrapolate from a period before, so the rows come a moment early.
    let spacing = TAU * (1.0 - 1e-9);
    let mut solver = Dopri5::from_param(
        Kepler, 0.0, end, spacing, start, RTOL, ATOL, safety, beta, least, most, end, 0.0, never, never, output,
    );
    let steps = solver.integrate().map_err(|error| Error::system(error.to_string()))?.accepted_steps;
    Ok((solver.y_out().last().map_or(f64::NAN, |y| y[0]), steps.into()))
}

pub(super) fn adaptive(_: &Path) -> Result<()> {
    let lane = format!("rk45@rtol={RTOL}@atol={ATOL}");
    let scenario =
        Scenario::from_toml(&format!("dt = '2*pi'\nsteps = {PERIODS}\nmethods = '{lane}'\nequations = \"{KEPLER}\""))?;
    let in_the_window = || {
        let mut timeline = Timeline::start(Setup::without_reference(&scenario));
        timeline.run_ahead(Budget::UNLIMITED);
        timeline.furthest().lanes()[0].clone()
    };
    let steps = in_the_window().accepted_and_rejected(&scenario.lanes()[0])[0];
    println!("  springlab takes {steps} steps, and ode_solvers {}", by_ode_solvers(OutputType::Sparse)?.1);
    let race = Race { rounds: 21, steps, tolerance: 1e-4 };
    let theirs = |output: OutputType| Lap::of(|| Ok(by_ode_solvers(output)?.0));
    let ours: Contender = ("rk45 on the typed orbit, with a row for each period", &|| recorded_lap(&scenario));
    race.run(&[ours, ("ode_solvers, doing the same with a compiled slope", &|| theirs(OutputType::Dense))])?;
    race.run(&[
        ("rk45 in the window, which looks at every step", &|| Lap::of(|| Ok(in_the_window().state().x[0]))),
        ("ode_solvers, keeping every step", &|| theirs(OutputType::Sparse)),
    ])?;
    match scipy(include_str!("../../../benches/kepler.py"), &[PERIODS, RTOL, ATOL]) {
        Some([seconds, end]) => {
            Race { rounds: 1, ..race }.run(&[("SciPy's solve_ivp", &|| Ok(Lap { seconds, end })), ours])?;
        }
        None => println!("  SciPy is left out, since python3 cannot import it"),
    }
    Ok(())
}

pub(super) fn regions(_: &Path) -> Result<()> {
    let view = View { kind: PlotKind::StabilityRegion, ..View::default() };
    for methods in ["explicit-euler,heun,rk4,implicit-euler,trapezoid", "rk4,rk45,trapezoid,bdf2,adams-bashforth-4"] {
        let scenario = builtin("oscillator", &[("methods", methods)])?;
        report(methods, median(21, || Ok(Studies::finished(&scenario, &view)))?, "ms");
    }
    Ok(())
}

pub(super) fn xpbd(_: &Path) -> Result<()> {
    for methods in ["xpbd@x10", "semi-implicit-euler@x10"] {
        let size =
            [("cloth.columns", "64"), ("cloth.rows", "64"), ("dt", "1/60"), ("steps", "120"), ("methods", methods)];
        let scenario = builtin("cloth", &size)?;
        let time = median(5, || {
            let mut timeline = Timeline::new(&scenario);
            timeline.run_ahead(Budget::UNLIMITED);
            timeline.furthest().lanes()[0].stop().map_or(Ok(()), |stop| Err(Error::system(stop.describe())))
        })?;
        report(&format!("{methods} on 64×64 cloth, a recorded step of 1/60 s"), time / 120.0, "ms");
    }
    Ok(())
}

/// 1,000 implicit steps of the heat equation with their reference, as a whole process.
pub(super) fn rod(program: &Path) -> Result<()> {
    for points in [200.0, 1000.0] {
        let command = format!(
            "run heat --set equations.N={points} --methods implicit-euler --dt 0.0001 --format csv --every 1000"
        );
        let mut table = String::new();
        let ours = median(9, || execute(program, &command, Path::new(".")).map(|printed| table = printed))?;
        report(&format!("{points} points"), ours, "ms");
        let error = table.trim_end().rsplit(',').next().and_then(|error| error.parse::<f64>().ok());
        match scipy(include_str!("../../../benches/rod.py"), &[points]) {
            Some([time, theirs]) if error.is_some_and(|error| (error / theirs - 1.0).abs() < 1e-4) => {
                report(&format!("{points} points in SciPy, without starting Python"), time, "ms");
            }
            Some(_) => return Err(Error::system("SciPy ends with another error")),
            None => println!("  SciPy is left out, since python3 cannot import it"),
        }
    }
    Ok(())
}
