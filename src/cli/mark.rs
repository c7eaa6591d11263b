//! `springlab mark`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::options::ScenarioFlags;
use super::output;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::i18n::{Lang, tr};
use crate::document::feedback;
use crate::homework::{self, Class, HandIn, Outcome, Report, Roster};
use crate::scenario::{Scenario, limits};

const MOST_FILES: u64 = 20_000;
const ARCHIVE_BYTES: usize = 512 << 20;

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
    /// A table with a column `id`, and any scenario keys as further columns
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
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

fn name(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

fn is_feedback(path: &Path) -> bool {
    path.is_file() && feedback::is_page(&files::head(path))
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

    /// Each file, with the length of the name of the folder that it was found under.
    fn files(&self) -> Result<Vec<(PathBuf, usize)>> {
        let roots = self.changes.has_equations().then_some(&self.scenario).into_iter().chain(&self.paths);
        let [out, roster, pages] = [&self.out, &self.roster, &self.feedback]
            .map(|path| path.as_ref().and_then(|path| path.canonicalize().ok()));
        let is_own = |path: PathBuf| {
            let is_a_page = path.parent() == pages.as_deref() && is_feedback(&path);
            is_a_page || [&out, &roster].contains(&&Some(path))
        };
        let mut found = Vec::new();
        for root in roots {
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
                    Err(_) => found.push((path.clone(), if path == *root { 0 } else { name(root).len() })),
                }
                limits::check((found.len() + pending.len()) as u64, MOST_FILES, tr!(files_to_mark))?;
            }
        }
        Ok(found)
    }
}

/// A name that is safe on any system and that no other page has.
fn page_name(owner: &str, taken: &mut std::collections::HashSet<String>) -> String {
    let safe: String = owner.chars().map(|c| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' }).collect();
    let safe = safe[safe.ceil_char_boundary(safe.len().saturating_sub(150))..].trim_start_matches(['.', '_']);
    let mut names = (1..).map(|copy| if copy == 1 { format!("{safe}.html") } else { format!("{safe}-{copy}.html") });
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// `pages` has the sections of each owner's page.
fn write_pages(folder: &Path, pages: &BTreeMap<String, String>, language: Lang) -> Result<()> {
    let taken = &mut Default::default();
    files::write_folder(folder, |put| {
        for (owner, sections) in pages {
            let name = page_name(owner, taken);
            let path = folder.join(&name);
            if path.is_file() && !is_feedback(&path) {
                let error = Error::input(tr!(it_is_no_feedback_page)).with_help(tr!(choose_another_path));
                return Err(error.in_file(path.display()));
            }
            put(&name, language.scope(|| feedback::page(owner, sections)).as_bytes())?;
        }
        Ok(())
    })
}

pub(super) fn run(arguments: &MarkArguments, lang: Option<Lang>) -> Result<()> {
    let scenario = arguments.changes.open(&arguments.scenario)?.scenario;
    let meant = if arguments.changes.methods.is_some() { scenario.lanes() } else { &[] };
    let roster = |path: &PathBuf| Roster::read(&name(path), &files::read(path, Roster::MOST_BYTES)?, &scenario);
    let mut class =
        Class::new(&scenario, meant, arguments.columns.as_deref(), arguments.roster.as_ref().map(roster).transpose()?);
    arguments.check_targets()?;
    let paths = arguments.files()?;
    let mut reports: Vec<Report> = Vec::new();
    let mut pages: BTreeMap<String, String> = BTreeMap::new();
    let mut take = |mut report: Report, scenario: &Scenario| {
        if arguments.feedback.is_some() {
            let owner = if report.student.is_empty() { &report.file } else { &report.student };
            let section = feedback::section(&report, scenario);
            let plain = |error: Error| feedback::section(&Report::unreadable(&report.file, &error), scenario);
            *pages.entry(owner.clone()).or_default() += &section.or_else(plain)?;
        }
        report.verdicts.iter_mut().for_each(|verdict| verdict.data.clear());
        reports.push(report);
        Ok(())
    };
    let language = lang.unwrap_or_default();
    output::with_progress_bar(false, |progress| {
        language.scope(|| {
            for (index, (path, own_part)) in paths.iter().enumerate() {
                let is_regular = !path.exists() || path.is_file();
                let contents = if is_regular {
                    files::read(path, ARCHIVE_BYTES)
                } else {
                    Err(Error::input(tr!(file_is_no_table_of_results)))
                };
                class.mark(
                    &HandIn { name: name(path), own_part: *own_part, contents }.unpacked(),
                    &progress.part(index, paths.len()),
                    &mut take,
                )?;
            }
            class.missing().into_iter().try_for_each(|report| take(report, &scenario))
        })
    })?;
    // The pages come first, since any of them may still be refused.
    if let Some(folder) = &arguments.feedback {
        write_pages(folder, &pages, language)?;
    }
    let mark = if arguments.excel { crate::figure::BYTE_ORDER_MARK } else { &[] };
    let table = [mark, &homework::table(&reports)?].concat();
    output::write(arguments.out.as_deref(), |out| Ok(out.write_all(&table)?))?;
    for report in reports.iter().filter(|report| report.verdict().outcome == Outcome::Unreadable) {
        output::warn(&format!("{}: {}", crate::figure::text_cell(&report.file), report.verdict().sentences[0]));
    }
    output::say(&homework::tally(reports.iter()));
    Ok(())
}
