//! A class list, in which each student may have numbers of their own.

use super::workbook;
use crate::base::error::{Error, Result, quote};
use crate::base::files::{self, archive};
use crate::base::i18n::tr;
use crate::base::text::{encoding, names};
use crate::scenario::{Scenario, limits};

const MOST_STUDENTS: u64 = 5000;
/// Columns that are about the student, and no keys of a scenario.
const PERSONAL: [&str; 12] = [
    "",
    "name",
    "student",
    "first name",
    "last name",
    "surname",
    "full name",
    "email",
    "e-mail",
    "group",
    "姓名",
    "班级",
];

#[derive(Default)]
pub(crate) struct Roster {
    /// Each id with its scenario.
    pub(super) students: Vec<(String, Scenario)>,
}

/// Whether `id` stands in `path` with no letter or digit on either side.
fn stands_in(id: &str, path: &str) -> bool {
    let (id, path) = (id.to_lowercase(), path.to_lowercase());
    let mut starts = path.char_indices().map(|(at, _)| at).filter(|&at| path[at..].starts_with(&id));
    starts.any(|at| {
        !path[..at].ends_with(char::is_alphanumeric) && !path[at + id.len()..].starts_with(char::is_alphanumeric)
    })
}

impl Roster {
    pub(crate) const MOST_BYTES: usize = 4 << 20;

    pub(crate) fn read(name: &str, bytes: &[u8], scenario: &Scenario) -> Result<Self> {
        let read = || {
            files::check_size(bytes.len(), Self::MOST_BYTES)?;
            let text = if archive::is_zip(bytes) { workbook::text(bytes)?.0 } else { encoding::decode(name, bytes)? };
            Self::parse(text.trim_start_matches('\n'), scenario)
        };
        read().map_err(|error| error.in_file(name))
    }

    fn parse(text: &str, scenario: &Scenario) -> Result<Self> {
        let first = text.lines().next().unwrap_or_default();
        let separator = [b'\t', b';'].into_iter().find(|&mark| first.contains(char::from(mark))).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let damaged = |cause: csv::Error| Error::input(cause.to_string());
        let keys = reader.headers().map_err(damaged)?.clone();
        let place = keys.iter().position(|key| names::same(key, "id") || key == "学号");
        let place = place.ok_or_else(|| Error::input(tr!(roster_has_no_id_column)).at(text, 0..first.len()))?;
        let mut students: Vec<(String, Scenario)> = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for row in reader.records() {
            let row = row.map_err(damaged)?;
            let start = text.ceil_char_boundary(row.position().map_or(0, |position| position.byte() as usize));
            let start = start + text[start..].len() - text[start..].trim_start_matches('\n').len();
            let here = |error: Error| {
                error.unplaced().at(text, start..start + text[start..].find('\n').unwrap_or(text.len() - start))
            };
            let id = row.get(place).unwrap_or_default();
            if row.iter().all(str::is_empty) {
                continue;
            } else if id.is_empty() {
                return Err(here(Error::input(tr!(this_row_has_no_name, name = "`id`"))));
            } else if row.iter().skip(keys.len()).any(|cell| !cell.is_empty()) {
                return Err(here(
                    Error::input(tr!(this_row_has_n_cells, n = row.len(), m = keys.len()))
                        .with_help(tr!(with_decimal_commas)),
                ));
            } else if !seen.insert(id.to_lowercase()) {
                return Err(here(Error::input(tr!(key_is_given_twice, key = quote(id)))));
            }
            let is_a_key = |&(index, (key, value)): &(usize, (&str, &str))| {
                index != place && !value.is_empty() && !PERSONAL.iter().any(|personal| names::same(personal, key))
            };
            // Between semicolons or tabs, a comma in a number is its decimal mark.
            let plain = |value: &str| {
                Some(value.replace(',', "."))
                    .filter(|number| separator != b',' && number.parse::<f64>().is_ok())
                    .unwrap_or(value.to_owned())
            };
            let own: Vec<(&str, String)> = keys
                .iter()
                .zip(&row)
                .enumerate()
                .filter(is_a_key)
                .map(|(_, (key, value))| (key, plain(value)))
                .collect();
            let set = |edit: &mut crate::scenario::Edit| {
                own.iter().try_for_each(|(key, value)| {
                    if names::same(key, "dt") {
                        edit.set_dt(crate::scenario::Edit::typed(value))
                    } else {
                        edit.set_typed(key, value)
                    }
                })
            };
            students.push((
                id.to_owned(),
                if own.is_empty() { scenario.clone() } else { scenario.edit(set).map_err(here)? },
            ));
            limits::check(students.len() as u64, MOST_STUDENTS, tr!(students))?;
        }
        Ok(Self { students })
    }

    /// The place of the student whose id stands in `path`. Of `ann` and `ann-lee`, the longer counts.
    pub(super) fn owner(&self, path: &str) -> Result<Option<usize>> {
        let id = |student: usize| self.students[student].0.as_str();
        let found: Vec<usize> = (0..self.students.len()).filter(|&student| stands_in(id(student), path)).collect();
        let is_a_part =
            |student: &usize| found.iter().any(|other| other != student && stands_in(id(*student), id(*other)));
        match found.iter().copied().filter(|student| !is_a_part(student)).collect::<Vec<usize>>()[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [first, second, ..] => {
                Err(Error::input(tr!(path_has_two_ids, first = quote(id(first)), second = quote(id(second)))))
            }
        }
    }
}
