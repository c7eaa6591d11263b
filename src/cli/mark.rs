//! `springlab mark`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::options::ScenarioFlags;
use super::output;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::i18n::{Lang, tr};
use crate::document::feedback;
use crate::homework::{self, Assignment, Class, HandIn, Outcome, Report};
use crate::scenario::{Scenario, limits};

const MOST_FILES: u64 = 20_000;

#[derive(Debug, clap::Args)]
#[command(
    override_usage = "springlab mark [OPTIONS] <SCENARIO> <PATH>...\n       springlab mark [OPTIONS] --equations <TEXT> <PATH>..."
)]
pub(super) struct MarkArguments {
    /// A built-in name, a scenario file, a figure that springlab exported, or a link
    scenario: PathBuf,
    /// What was handed in: files, folders and zip archives
    #[arg(value_name = "PATH", required_unless_present = "equations")]
    paths: Vec<PathBuf>,
    /// The table of marks, as CSV [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The class list, as a course system exports it or with a column `id`. Columns that name scenario keys give each
    /// student their own numbers
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column of ids, by heading or number [default: by its usual headings]
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// Write each student a page with the verdict and their data over the method
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// What the columns are in every file, as for `check`
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    columns: Option<String>,
    /// Start the table with the byte-order mark that Excel needs
    #[arg(long)]
    excel: bool,
    #[command(flatten)]
    changes: ScenarioFlags,
}

impl MarkArguments {
    /// Refuses a place for the results before any marking is done. A shell makes `--out hand-ins/*.csv` name a student's
    /// file, which would then not be read. So being no input is not enough: only an earlier table is replaced.
    fn check_targets(&self) -> Result<()> {
        if let Some(path) = &self.out {
            output::check_target(Some(path))?;
            if path.is_file() && !homework::is_table(&files::head(path)) {
                let error = Error::input(tr!(it_is_no_table_of_marks)).with_help(tr!(give_out_one_name));
                return Err(error.in_file(path.display()));
            }
            files::format_named(path, &["csv"])?;
        }
        self.feedback.as_deref().map_or(Ok(()), files::check_folder_name)
    }

    /// The files that were named, and those in the folders that were.
    fn files(&self) -> Result<Vec<HandIn>> {
        let roots = self.changes.has_equations().then_some(&self.scenario).into_iter().chain(&self.paths);
        let roster = self.roster.as_ref().and_then(|path| path.canonicalize().ok());
        // What an earlier run has written may lie among the hand-ins.
        let is_own = |path: PathBuf| {
            let head = if path.is_file() { files::head(&path) } else { Vec::new() };
            homework::is_table(&head) || feedback::is_page(&head) || roster == Some(path)
        };
        let mut found = Vec::new();
        for root in roots {
            root.metadata().map_err(|cause| Error::input(tr!(cannot_read, cause = cause)).in_file(root.display()))?;
            let mut pending = vec![root.clone()];
            while let Some(path) = pending.pop() {
                // A link that a student has left must not lead out of the folder, or round in a circle.
                let is_link = path != *root && path.is_symlink();
                if is_link || path.canonicalize().is_ok_and(is_own) {
                    continue;
                }
                match path.read_dir() {
                    Ok(entries) => {
                        let entries =
                            entries.flatten().filter(|entry| !HandIn::is_litter(&entry.file_name().to_string_lossy()));
                        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
                        paths.sort_by(|a, b| b.cmp(a));
                        pending.extend(paths);
                    }
                    Err(_) => {
                        found.push(HandIn::on_disk(path.clone(), Some(root.as_path()).filter(|root| *root != path)))
                    }
                }
                limits::check((found.len() + pending.len()) as u64, MOST_FILES, tr!(files_to_mark))?;
            }
        }
        Ok(found)
    }
}

/// A name that is safe on any system and that no other page has.
fn page_name(owner: &str, taken: &mut HashSet<String>) -> String {
    let safe: String = owner.chars().map(|c| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' }).collect();
    let safe = safe[safe.ceil_char_boundary(safe.len().saturating_sub(150))..].trim_start_matches(['.', '_']);
    let mut names = (1..).map(|copy| if copy == 1 { format!("{safe}.html") } else { format!("{safe}-{copy}.html") });
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// Marks every student, and gives `take` each report while it still has its data.
fn mark(class: &Class, take: &mut dyn FnMut(&Report, &Scenario) -> Result<()>) -> Result<Vec<Report>> {
    output::with_progress_bar(false, |progress| {
        let one = |row: usize| {
            let (report, scenario) = class.mark(row, &progress.part(row, class.count()))?;
            take(&report, &scenario)?;
            Ok(report.without_points())
        };
        (0..class.count()).map(one).collect()
    })
}

/// As [`mark`], with a page for each student in `folder`.
fn mark_with_pages(class: &Class, folder: &Path) -> Result<Vec<Report>> {
    let mut reports = Vec::new();
    let mut taken = HashSet::new();
    files::write_folder(folder, |put| {
        reports = mark(class, &mut |report, scenario| {
            let owner = if report.student.is_empty() { &report.file } else { &report.student };
            let name = page_name(owner, &mut taken);
            let path = folder.join(&name);
            if path.is_file() && !feedback::is_page(&files::head(&path)) {
                let error = Error::input(tr!(it_is_no_feedback_page)).with_help(tr!(choose_another_path));
                return Err(error.in_file(path.display()));
            }
            // The verdict stands even where its figure cannot be made.
            let section = feedback::section(report, scenario)
                .or_else(|_| feedback::section(&report.clone().without_points(), scenario))?;
            put(&name, feedback::page(owner, &section).as_bytes())
        })?;
        Ok(())
    })?;
    Ok(reports)
}

pub(super) fn run(arguments: &MarkArguments, lang: Option<Lang>) -> Result<()> {
    let scenario = arguments.changes.open(&arguments.scenario)?.scenario;
    scenario.check_is_one_run()?;
    let assignment = Assignment {
        scenario: &scenario,
        meant: if arguments.changes.methods.is_some() { scenario.lanes() } else { &[] },
        columns: arguments.columns.as_deref(),
        id_column: arguments.id_column.as_deref(),
    };
    let read = |path: &PathBuf| {
        files::read(path, homework::FILE_BYTES).map(|bytes| HandIn::in_memory(&path.display().to_string(), bytes))
    };
    let roster = arguments.roster.as_ref().map(read).transpose()?;
    arguments.check_targets()?;
    let class = Class::new(assignment, arguments.files()?, roster)?;
    class.note().into_iter().for_each(output::say);
    // The pages come first, since any of them may still be refused.
    let reports = lang.unwrap_or_default().scope(|| match &arguments.feedback {
        Some(folder) => mark_with_pages(&class, folder),
        None => mark(&class, &mut |_, _| Ok(())),
    })?;
    let mark = if arguments.excel { crate::figure::BYTE_ORDER_MARK } else { &[] };
    let table = [mark, &homework::table(&reports)?].concat();
    output::write(arguments.out.as_deref(), |out| Ok(out.write_all(&table)?))?;
    for report in reports.iter().filter(|report| report.verdict().outcome == Outcome::Unreadable) {
        output::warn(&format!("{}: {}", crate::figure::text_cell(&report.file), report.verdict().sentences[0]));
    }
    output::say(&homework::tally(reports.iter()));
    Ok(())
}
