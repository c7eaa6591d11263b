//! Tests of the binary, and of the source tree's own rules.
#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod check;
mod equations;
mod errors;
mod explain;
mod families;
mod figures;
mod language;
mod lessons;
mod limits;
mod manual;
mod mark;
mod out;
mod plot;
mod record;
mod run;
mod source;
mod stored;
mod tools;
mod two_ways;
mod typed;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

/// An empty folder to run the program in, with no display and in English.
struct Desk(tempfile::TempDir);

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

struct Row(std::collections::HashMap<String, String>);

impl Row {
    fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap()
    }
}

/// Asserts that each number is within this part of the one expected.
#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f64>, expected: &[f64], part: f64) {
    let found: Vec<f64> = found.into_iter().collect();
    let is_close = |(found, expected): (&f64, &f64)| (found - expected).abs() <= part * expected.abs();
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_close), "{found:?}, not {expected:?}");
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        self.command_of(arguments.split_whitespace())
    }

    fn command_of(&self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_springlab"));
        command.args(words).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("LANGUAGE").env("LC_ALL", "C");
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// What a command that must succeed prints.
    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, 0, "{arguments}: {}", outcome.err);
        outcome.out
    }

    /// What a command that must succeed prints, where its arguments are quoted as in a shell.
    #[track_caller]
    fn ok_quoted(&self, arguments: &str) -> String {
        let output = self.command_of(shlex::split(arguments).unwrap()).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The text that such a command writes to the file `name`.
    #[track_caller]
    fn written(&self, arguments: &str, name: &str) -> String {
        self.ok_quoted(&format!("{arguments} --out {name}"));
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The rows of the CSV that such a command writes, by the names of their columns.
    #[track_caller]
    fn rows(&self, arguments: &str) -> Vec<Row> {
        let text = self.written(arguments, "rows.csv");
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(|row| Row(row.unwrap())).collect()
    }

    /// Asserts that a command is refused as bad input, with these words.
    #[track_caller]
    fn refuses(&self, arguments: &str, words: &str) {
        let outcome = self.run(arguments);
        assert_eq!((outcome.code, outcome.out.as_str()), (2, ""), "{arguments}: {}", outcome.err);
        assert!(outcome.err.contains(words), "{arguments}: {}", outcome.err);
    }
}
