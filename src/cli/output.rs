//! Where a command's words go, and how it waits: progress on a terminal, and a quiet Ctrl-C.

use std::io::{BufWriter, IsTerminal as _, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::run::Setup;

/// The shell's exit code for a program that Ctrl-C ended.
pub(super) const INTERRUPTED: u8 = 130;

/// So many warnings about the runs of a family are given in full.
const MOST_WARNINGS: usize = 6;

static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) fn was_interrupted() -> bool {
    WAS_INTERRUPTED.load(Ordering::Relaxed)
}

/// A line on standard error. If that is closed there is nobody to tell.
pub(super) fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub(super) fn warn(message: &str) {
    say(&tr!(warning_message, message = message));
}

/// Names each file whose encoding was a guess.
pub(super) fn note_encodings() {
    for note in crate::base::text::encoding::take_notes() {
        say(&tr!(note_message, message = note));
    }
}

/// Whatever a user should know before trusting this run. A warning shows its place if the scenario is the text of a `file`.
pub(super) fn warn_about(setup: &Setup, file: Option<&Path>) {
    if let Some(note) = setup.scenario.system().readings_note() {
        say(&tr!(note_message, message = note));
    }
    // Those of a family are given with the values of their run.
    for warning in crate::run::warnings(setup).into_iter().filter(|_| !setup.scenario.is_a_family()) {
        warn(
            &match file {
                Some(file) => warning.in_file(file.display()),
                None => warning.unplaced(),
            }
            .to_string(),
        );
    }
}

pub(super) fn warn_of_runs(warnings: Vec<String>) {
    crate::run::first_warnings(warnings, MOST_WARNINGS).iter().for_each(|warning| warn(warning));
}

/// The file that `--out` names, unless it stands for standard output.
fn file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

/// The format that `--format` or the name of `--out` asks for. They must agree. `offered` has the extensions of the
/// formats that the command writes, with `txt` for plain text.
pub(super) fn format<F: ValueEnum + PartialEq>(
    path: Option<&Path>,
    asked: Option<F>,
    offered: &[&str],
) -> Result<Option<F>> {
    let Some(path) = file(path) else { return Ok(asked) };
    let Some(extension) = files::format_named(path, offered)? else { return Ok(asked) };
    let named = F::from_str(extension, true).ok();
    match asked.filter(|asked| Some(asked) != named.as_ref()).and_then(|asked| asked.to_possible_value()) {
        Some(asked) => Err(Error::input(tr!(name_and_format_differ, named = extension, asked = asked.get_name()))
            .in_file(path.display())),
        None => Ok(named),
    }
}

/// Refuses at once an `--out` that [`write`] would refuse after the work. Call it when the inputs have been read.
pub(super) fn check_target(path: Option<&Path>) -> Result<()> {
    file(path).map_or(Ok(()), files::check_target)
}

/// Streams to the file `--out` names, whole or not at all, or else to standard output.
pub(super) fn write(path: Option<&Path>, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if let Some(path) = file(path) {
        return files::write_with(path, fill);
    }
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    fill(&mut out)?;
    Ok(out.flush()?)
}

/// Runs long work. On a terminal a bar appears after half a second, unless `quiet`; Ctrl-C cancels
/// the work, so that it can clear up. Call it once.
pub(super) fn with_progress_bar<T>(quiet: bool, work: impl FnOnce(&Progress) -> Result<T>) -> Result<T> {
    let progress = Progress::default();
    let handle = progress.clone();
    // Without the handler Ctrl-C still ends the program, only less tidily.
    let _ = ctrlc::set_handler(move || {
        WAS_INTERRUPTED.store(true, Ordering::Relaxed);
        handle.cancel();
        std::thread::sleep(Duration::from_secs(3));
        std::process::exit(INTERRUPTED.into());
    });
    if quiet || !std::io::stderr().is_terminal() {
        return work(&progress);
    }
    std::thread::scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        let watched = &progress;
        scope.spawn(move || {
            let mut bar = None;
            while ended.recv_timeout(Duration::from_millis(if bar.is_some() { 100 } else { 500 }))
                == Err(RecvTimeoutError::Timeout)
            {
                let style = || {
                    ProgressStyle::with_template("{bar:40} {percent:>3}% {eta}")
                        .unwrap_or_else(|_| ProgressStyle::default_bar())
                };
                bar.get_or_insert_with(|| ProgressBar::new(1000).with_style(style()))
                    .set_position((1000.0 * watched.fraction()) as u64);
            }
            bar.inspect(ProgressBar::finish_and_clear);
        });
        let result = work(&progress);
        drop(running);
        result
    })
}
