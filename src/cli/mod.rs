//! The command line. Results go to standard output; warnings and progress to standard error.

mod analyze;
mod check;
mod errors;
mod explain;
mod lessons;
mod list;
mod mark;
mod options;
mod output;
mod plot;
mod run;
mod share;
mod summary;
mod table;
mod typed;
mod window;
mod words;

use std::process::ExitCode;

use clap::{CommandFactory as _, Parser, Subcommand};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::i18n::{Lang, tr};

/// A workbench for teaching numerical integration. With no command, it opens the window.
#[derive(Debug, Parser)]
#[command(name = "springlab", version, max_term_width = 110)]
#[command(override_usage = "springlab [SCENARIO] [FILE] [OPTIONS]\n       springlab <COMMAND> ...")]
#[command(
    after_help = "Examples:\n  springlab undamped\n  springlab run oscillator --set damping=5\n  springlab plot oscillator --kind drift --out drift.pdf"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::WindowArguments,
    /// Language, such as en or zh [default: the system's; English in files that are written]
    #[arg(long, global = true)]
    lang: Option<Lang>,
    /// The encoding of the files that are read, such as gbk or utf-16le [default: guessed]
    #[arg(long, global = true, value_name = "NAME")]
    encoding: Option<String>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Print a summary of a run, or every step as CSV or JSON
    Run(run::RunArguments),
    /// Write a figure as SVG, PDF, PNG, GIF, pgfplots TeX or a matplotlib script
    Plot(Box<plot::PlotArguments>),
    /// Print one step of each method, line by line, with its numbers
    Explain(explain::ExplainArguments),
    /// Measure each method's order, stability limit, energy growth and phase error
    #[command(alias = "analyse")]
    Analyze(analyze::AnalyzeArguments),
    /// Print each method's error at several time steps, with its ratio and order
    Errors(errors::ErrorsArguments),
    /// List the lessons, or write one as a handout
    Lessons(lessons::LessonArguments),
    /// Compare the results of your own program with the methods
    Check(check::CheckArguments),
    /// Check the results of a whole class, and write a table of marks
    Mark(mark::MarkArguments),
    /// Print a link that opens the experiment in a browser or in the window
    Share(share::ShareArguments),
    /// List the built-in scenarios, methods and plot kinds
    List,
    /// Print a completion script for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Runs the program. The exit code is 0 on success, 2 for bad input and 1 for anything else.
pub(crate) fn main() -> ExitCode {
    let arguments = Arguments::parse_from(typed::respell(Arguments::command(), std::env::args_os()));
    arguments.lang.unwrap_or_else(Lang::of_system).set();
    let outcome = dispatch(arguments);
    output::note_encodings();
    outcome.unwrap_or_else(|error| match error.kind() {
        ErrorKind::Cancelled if output::was_interrupted() => ExitCode::from(output::INTERRUPTED),
        // Whoever was reading has all they wanted.
        ErrorKind::Cancelled => ExitCode::SUCCESS,
        kind => {
            output::say(&tr!(error_message, message = error));
            ExitCode::from(if kind == ErrorKind::Input { 2 } else { 1 })
        }
    })
}

fn dispatch(Arguments { command, window, lang, encoding }: Arguments) -> Result<ExitCode> {
    if let Some(name) = encoding {
        crate::base::text::encoding::choose(&name).map_err(|error| error.in_file("--encoding"))?;
    }
    let Some(command) = command else { return window::open(&window, lang).map(|()| ExitCode::SUCCESS) };
    if window != window::WindowArguments::default() {
        return Err(Error::input(tr!(the_command_comes_first)));
    }
    match command {
        Command::Run(arguments) => run::run(&arguments)?,
        Command::Plot(arguments) => plot::run(&arguments, lang)?,
        Command::Explain(arguments) => explain::run(&arguments)?,
        Command::Analyze(arguments) => analyze::run(&arguments)?,
        Command::Errors(arguments) => errors::run(&arguments, lang)?,
        Command::Lessons(arguments) => lessons::run(&arguments)?,
        Command::Check(arguments) => return check::run(&arguments, lang),
        Command::Mark(arguments) => mark::run(&arguments, lang)?,
        Command::Share(arguments) => share::run(&arguments, lang)?,
        Command::List => list::run()?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "springlab", &mut script);
            output::write(None, |out| Ok(out.write_all(&script)?))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
