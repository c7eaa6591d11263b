//! The benchmarks. They live in the library because most time what is not public.

mod course;
mod drags;
mod equations;
mod families;
mod marking;
mod peers;
mod race;
mod stepping;
mod window;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::base::error::{Error, Result};
use crate::scenario::Scenario;

/// Prints each group of figures whose name holds a word of the command line, or else all of them.
/// `program` is the `springlab` binary.
pub fn benchmarks(program: &Path) -> Result<()> {
    type Group = fn(&Path) -> Result<()>;
    let groups: [(&str, Group); 20] = [
        ("families", families::families),
        ("drags", drags::drags),
        ("marking", marking::marking),
        ("adaptive", course::adaptive),
        ("rod", course::rod),
        ("regions", course::regions),
        ("xpbd", course::xpbd),
        ("equations", equations::equations),
        ("seek", window::seek),
        ("slider", window::slider),
        ("screens", window::screens),
        ("maps", window::maps),
        ("export", window::export),
        ("oscillator", stepping::oscillator),
        ("cloth", stepping::cloth),
        ("lanes", stepping::lanes),
        ("implicit", stepping::implicit),
        ("rules", stepping::rules),
        ("history", window::history),
        ("playback", window::playback),
    ];
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut chosen = groups.iter().filter(|(name, _)| words.is_empty() || words.iter().any(|word| name.contains(word)));
    chosen.try_for_each(|(name, group)| {
        println!("{name}");
        group(program)
    })
}

/// The median of `runs` timings, in milliseconds.
fn median<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        std::hint::black_box(work()?);
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(middle(times))
}

/// The median of some numbers.
fn middle(values: Vec<f64>) -> f64 {
    percentile(values, 50)
}

/// The least of some numbers that more than `percent` in 100 of them are within.
fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() * percent / 100).copied().unwrap_or(f64::NAN)
}

fn report(what: &str, value: f64, unit: &str) {
    println!("  {what:<66}{:>10} {unit}", crate::base::text::number::ascii(value, 3));
}

fn builtin(name: &str, changes: &[(&str, &str)]) -> Result<Scenario> {
    Scenario::builtin(name)?.edit(|edit| changes.iter().try_for_each(|(key, value)| edit.set_typed(key, value)))
}

/// Runs the program to its end, and gives what it printed.
fn execute(program: &Path, arguments: &str, folder: &Path) -> Result<String> {
    printed_by(Command::new(program).args(arguments.split(' ')).current_dir(folder))
}

fn printed_by(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() { Ok(printed) } else { Err(Error::system(format!("{command:?} failed"))) }
}

/// The most memory that this process has held, in MB. Linux only.
fn peak_memory() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    kilobytes.unwrap_or(f64::NAN) / 1024.0
}

/// Starts [`peak_memory`] afresh, where the system allows it.
fn forget_peak_memory() {
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}
