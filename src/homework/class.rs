//! Marking many files at once. They are only ever read, never run.

use std::collections::HashSet;

use super::{Outcome, Report, Roster};
use crate::base::error::{Error, Result};
use crate::base::files::archive::{self, Allowance};
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::figure::{csv_table, text_cell};
use crate::scenario::{LaneSpec, Scenario};

/// Archives inside archives.
const DEEPEST: usize = 3;
/// Files that hold numbers, and yet are no results.
const NO_RESULTS: &str = "py ipynb c cc cpp h hpp cs java js ts m jl r rs f f90 go sh toml pdf doc docx odt tex md html svg png jpg jpeg gif exe";

pub(crate) struct HandIn {
    /// Its path. In an archive that follows the archive's own.
    pub name: String,
    /// Where the part of the name starts that is not just the folder or the archive that the user gave.
    pub own_part: usize,
    pub contents: Result<Vec<u8>>,
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

impl HandIn {
    /// Whether a system put it there, and no student.
    pub(crate) fn is_litter(name: &str) -> bool {
        name.split('/').any(|part| {
            (part.starts_with('.') && !matches!(part, "." | ".."))
                || part.starts_with("~$")
                || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&part)
        })
    }

    /// The file itself, or what it holds if it is an archive.
    pub(crate) fn unpacked(self) -> Vec<Self> {
        self.unpack(&mut Allowance::for_an_archive(), 1)
    }

    fn unpack(self, allowance: &mut Allowance, depth: usize) -> Vec<Self> {
        let Some(bytes) = self.contents.as_ref().ok().filter(|_| extension(&self.name) == "zip") else {
            return vec![self];
        };
        let entries = if depth > DEEPEST {
            Err(Error::input(tr!(archives_are_too_deep, n = DEEPEST)))
        } else {
            archive::entries(bytes, allowance)
        };
        let mut entries = match entries {
            Ok(entries) => entries,
            Err(error) => return vec![Self { contents: Err(error), ..self }],
        };
        entries.retain(|(name, _)| !Self::is_litter(name));
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        let own_part = if self.own_part == 0 { self.name.len() } else { self.own_part };
        let inner = |(name, contents): (String, Result<Vec<u8>>)| Self {
            name: format!("{}/{name}", self.name),
            own_part,
            contents,
        };
        entries.into_iter().map(inner).flat_map(|file| file.unpack(allowance, depth + 1)).collect()
    }
}

pub(crate) struct Class<'a> {
    scenario: &'a Scenario,
    /// The methods that were set. With none, any method is a match.
    meant: &'a [LaneSpec],
    columns: Option<&'a str>,
    roster: Option<Roster>,
    /// Their places in the roster.
    students_with_a_file: HashSet<usize>,
}

impl<'a> Class<'a> {
    pub(crate) fn new(
        scenario: &'a Scenario,
        meant: &'a [LaneSpec],
        columns: Option<&'a str>,
        roster: Option<Roster>,
    ) -> Self {
        Self { scenario, meant, columns, roster, students_with_a_file: HashSet::new() }
    }

    /// The student that a file belongs to, with their scenario.
    fn owner(&mut self, file: &HandIn) -> Result<(String, Scenario)> {
        let Some(roster) = &self.roster else { return Ok((String::new(), self.scenario.clone())) };
        let student = roster
            .owner(&file.name[file.own_part..])?
            .map_or_else(|| roster.owner(&file.name), |student| Ok(Some(student)))?;
        match student {
            Some(student) => {
                self.students_with_a_file.insert(student);
                Ok(roster.students[student].clone())
            }
            None if roster.students.iter().all(|(_, own)| own == self.scenario) => {
                Ok((String::new(), self.scenario.clone()))
            }
            None => Err(Error::input(tr!(path_has_no_id))),
        }
    }

    /// The report on a file, with the scenario that it was held against.
    fn mark_one(&mut self, file: &HandIn, progress: &Progress) -> (Report, Scenario) {
        let (student, scenario) = match self.owner(file) {
            Ok(owner) => owner,
            Err(error) => return (Report::unreadable(&file.name, &error), self.scenario.clone()),
        };
        let meant = if scenario.listed_lanes() == self.scenario.listed_lanes() { self.meant } else { scenario.lanes() };
        let report = match &file.contents {
            Ok(_) if NO_RESULTS.split(' ').any(|known| known == extension(&file.name)) => {
                Err(Error::input(tr!(file_is_no_table_of_results)))
            }
            Ok(bytes) => super::check((&file.name, bytes), &scenario, meant, self.columns, progress),
            Err(error) => Err(error.clone()),
        };
        (Report { student, ..report.unwrap_or_else(|error| Report::unreadable(&file.name, &error)) }, scenario)
    }

    /// Marks files that have been unpacked, and hands each report to `take`.
    pub(crate) fn mark(
        &mut self,
        files: &[HandIn],
        progress: &Progress,
        take: &mut dyn FnMut(Report, &Scenario) -> Result<()>,
    ) -> Result<()> {
        for (index, file) in files.iter().enumerate() {
            let (report, scenario) = self.mark_one(file, &progress.part(index, files.len()));
            progress.report((index + 1) as f32 / files.len() as f32)?;
            take(report, &scenario)?;
        }
        Ok(())
    }

    /// A report for each student who has no file so far.
    pub(crate) fn missing(&self) -> Vec<Report> {
        let students = self.roster.iter().flat_map(|roster| &roster.students).enumerate();
        let missing = students.filter(|(place, _)| !self.students_with_a_file.contains(place));
        missing.map(|(_, (id, _))| Report::missing(id)).collect()
    }
}

/// The table of marks as CSV.
pub(crate) fn table<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Result<Vec<u8>> {
    let cell = |value: serde_json::Value| {
        value.as_str().map(text_cell).or(value.as_u64().map(|number| number.to_string())).unwrap_or_default()
    };
    let rows = reports.into_iter().map(|report| report.fields().map(cell).into());
    csv_table(Report::FIELDS.map(String::from).into(), rows)
}

/// Whether a file that starts with these bytes is one that [`table`] wrote, with no column added since.
pub(crate) fn is_table(head: &[u8]) -> bool {
    csv::Reader::from_reader(head).byte_headers().is_ok_and(|header| *header == Report::FIELDS[..])
}

/// How many there are of each outcome, as in `match: 28, mismatch: 2`.
pub(crate) fn tally<'a>(reports: impl Iterator<Item = &'a Report> + Clone) -> String {
    let count =
        |outcome: Outcome| (outcome, reports.clone().filter(|report| report.verdict().outcome == outcome).count());
    let counts = Outcome::ALL.map(count).into_iter().filter(|(_, count)| *count > 0);
    counts.map(|(outcome, count)| format!("{}: {count}", outcome.name())).collect::<Vec<String>>().join(", ")
}
