//! `springlab lessons`.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;

use super::{output, table};
use crate::base::error::{Error, Result};
use crate::base::i18n::{Lang, tr};
use crate::base::progress::Progress;
use crate::document::lesson::{self, BUILTINS, Edition, HandoutFormat, Lesson};

#[derive(Debug, clap::Args)]
pub(super) struct LessonArguments {
    #[command(subcommand)]
    action: Option<LessonCommand>,
}

#[derive(Debug, clap::Subcommand)]
enum LessonCommand {
    /// Write a lesson as a handout or a worksheet
    Export {
        /// A lesson's name or number, or a Markdown file
        #[arg(value_name = "NAME")]
        lesson: PathBuf,
        /// The folder to write into
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Include the worked answers and the speaker notes
        #[arg(long)]
        answers: bool,
        /// Only the questions, with room to answer
        #[arg(long, conflicts_with = "answers")]
        worksheet: bool,
        /// One format or several, with commas between
        #[arg(long, value_delimiter = ',', ignore_case = true, default_value = "html,md")]
        format: Vec<HandoutFormat>,
    },
    /// Compare the marked numbers of a lesson with the simulation
    Check {
        /// A lesson's name or number, or a Markdown file
        #[arg(value_name = "NAME")]
        lesson: PathBuf,
    },
}

impl clap::ValueEnum for HandoutFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Html, Self::Markdown, Self::Pdf, Self::Tex]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Html => PossibleValue::new("html"),
            Self::Markdown => PossibleValue::new("md").alias("markdown"),
            Self::Pdf => PossibleValue::new("pdf"),
            Self::Tex => PossibleValue::new("tex").alias("latex"),
        })
    }
}

pub(super) fn run(arguments: &LessonArguments) -> Result<()> {
    match &arguments.action {
        None => list(),
        Some(LessonCommand::Export { lesson: name, out, answers, worksheet, format }) => {
            output::with_progress_bar(false, |progress| {
                let edition = match (answers, worksheet) {
                    (true, _) => Edition::Answers,
                    (_, true) => Edition::Worksheet,
                    _ => Edition::Handout,
                };
                crate::base::files::check_folder_name(out)?;
                let lesson = open(name)?;
                warn_about(&lesson, name, &progress.part(0, 2))?;
                format.iter().filter_map(|format| format.warning(&lesson)).for_each(|warning| output::warn(&warning));
                let mut written = Vec::new();
                crate::base::files::write_folder(out, |put| {
                    lesson::handout(&lesson, edition, format, &progress.part(1, 2), &mut |file, bytes| {
                        written.extend((!file.contains('/')).then(|| out.join(file)));
                        put(file, bytes)
                    })
                    .map_err(|error| error.in_file(name.display()))
                })?;
                output::write(None, |out| {
                    Ok(written.iter().try_for_each(|path| writeln!(out, "{}", path.display()))?)
                })
            })
        }
        Some(LessonCommand::Check { lesson: name }) => {
            let lesson = open(name)?;
            for warning in lesson.long_slides() {
                output::warn(&warning.in_file(name.display()).to_string());
            }
            match output::with_progress_bar(false, |progress| warn_about(&lesson, name, progress))? {
                0 => output::write(None, |out| Ok(writeln!(out, "{}", tr!(every_marked_number_is_right))?)),
                faults => Err(Error::system(tr!(faults_in_the_lesson_n, n = faults))),
            }
        }
    }
}

fn list() -> Result<()> {
    let rows: Vec<Vec<String>> =
        BUILTINS.iter().map(|lesson| vec![lesson.name.to_owned(), lesson.title(Lang::current()).to_owned()]).collect();
    output::write(None, |out| Ok(table::write(out, &rows, 0..0)?))
}

fn open(name: &Path) -> Result<Lesson> {
    let is_path = name.is_file() || name.extension().is_some() || name.components().count() > 1;
    Lesson::builtin(&name.to_string_lossy(), Lang::current())
        .or_else(|unknown| if is_path { Lesson::open(name) } else { Err(unknown) })
}

/// Gives the number of faults.
fn warn_about(lesson: &Lesson, name: &Path, progress: &Progress) -> Result<usize> {
    let faults = lesson.check(progress)?;
    for fault in lesson.mendings.iter().chain(&faults) {
        output::warn(&fault.clone().in_file(name.display()).to_string());
    }
    Ok(faults.len())
}
