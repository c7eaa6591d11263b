//! Finds the table in a file as people save it: any separator, with or without a header or a title.

use std::collections::BTreeMap;
use std::ops::Range;

use super::headings::ColumnHeading;
use super::printed::{self, is_grouped};
use super::{lists, workbook};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::{files, text};
use crate::formula::literal::Literal;
use crate::scenario::limits;

pub(crate) const FILE_BYTES: usize = 64 << 20;
const ROWS: u64 = 250_000;
const COLUMNS: usize = 512;
/// The lines that the file's form is judged from.
const SAMPLE: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Separator {
    Byte(u8),
    Spaces,
    /// As in `t=0.1, x=0.95`.
    Labels,
}

/// A line that is not blank.
#[derive(Debug)]
pub(super) struct SheetLine {
    /// Counted from 1.
    pub number: usize,
    span: Range<usize>,
    cells: csv::StringRecord,
}

#[derive(Debug)]
pub(crate) struct Sheet {
    /// The file's name, for messages.
    pub name: String,
    text: String,
    decimal: char,
    /// A heading for each column, or none at all.
    pub(super) header: Vec<String>,
    pub(super) rows: Vec<SheetLine>,
    /// The columns that hold a number in most rows.
    pub(super) numeric: Vec<usize>,
    /// The lines that are no rows, each with its number.
    pub(super) remarks: Vec<(usize, String)>,
    /// The lines that hold a number and were not read.
    pub(super) left_out: Vec<usize>,
    /// How the file was read, in sentences.
    pub(super) notes: Vec<String>,
    /// `text` was made from the file, and is not what the user would see in it.
    is_rearranged: bool,
}

fn has_a_number(line: &str) -> bool {
    line.split(|c: char| !(c.is_alphanumeric() || c == '.'))
        .any(|word| word.contains(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok())
}

/// A line without the brackets of a printed array.
fn without_brackets(line: &str) -> String {
    let line = lists::unwrapped(line);
    let opens_a_list = |(at, _): (usize, &str)| {
        !line[..at].ends_with(char::is_alphanumeric)
            && line[at + 1..].trim_start().starts_with(|c: char| c.is_ascii_digit() || "[-.".contains(c))
    };
    let has_a_list = line.match_indices('[').any(opens_a_list) || (!line.contains('[') && line.contains(']'));
    if has_a_list { line.replace("array(", " ").replace(['[', ']', '(', ')'], " ") } else { line.into_owned() }
}

impl SheetLine {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim().trim_matches('"').trim()
    }

    /// Without empty cells at the end.
    pub(super) fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    fn has_number(&self, column: usize) -> bool {
        printed::parse(self.cell(column), '.').is_some()
    }

    fn numbers(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&column| self.has_number(column)).collect()
    }

    fn starts_with_a_spreadsheets_error(&self) -> bool {
        ["#DIV/0!", "#VALUE!", "#N/A", "#REF!", "#NAME?", "#NUM!"].contains(&self.cell(0))
    }

    fn is_comment(&self) -> bool {
        !self.starts_with_a_spreadsheets_error()
            && ["#", "＃", "%", "//"].iter().any(|mark| self.cell(0).starts_with(mark))
    }
}

fn split(text: &str, separator: Separator) -> impl Iterator<Item = SheetLine> {
    let mut start = 0;
    let mut number = 0;
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).buffer_capacity(256);
    let lines = text.split_inclusive('\n').map(move |whole| {
        let line = whole.trim_end_matches('\n');
        let span = start..start + line.len();
        start += whole.len();
        number += 1;
        let line = without_brackets(line);
        let line = line.chars().filter(|&c| !text::is_invisible(c));
        let line: String = line.map(|c| if "，；、｜＝".contains(c) { text::plain(c) } else { c }).collect();
        let cells = match separator {
            // Setting a reader up costs far more than a line, so only lines with quotes get one.
            Separator::Byte(byte) if line.contains('"') => {
                reader.delimiter(byte).from_reader(line.as_bytes()).records().flatten().next().unwrap_or_default()
            }
            Separator::Byte(byte) => line.split(char::from(byte)).take(COLUMNS + 1).collect(),
            Separator::Spaces => line.split_whitespace().take(COLUMNS + 1).collect(),
            Separator::Labels => line
                .split([' ', '\t', ',', ';', '=', ':', '：'])
                .filter(|cell| !cell.is_empty())
                .take(COLUMNS + 1)
                .collect(),
        };
        SheetLine { number, span, cells }
    });
    lines.filter(|line| line.width() > 0)
}

/// The separator that gives the most numbers, and cuts the fewest in pieces.
fn separator(text: &str) -> Separator {
    let score = |separator: Separator| -> usize {
        let of_line = |line: SheetLine| {
            let is_piece = |&column: &usize| line.cell(column).starts_with(|c: char| c.is_ascii_digit() || c == '-');
            let pieces = (0..line.cells.len()).filter(|&column| !line.has_number(column)).filter(is_piece).count();
            let labelled = separator != Separator::Labels || text[line.span.clone()].contains(['=', '＝', ':', '：']);
            Some(line.numbers().len())
                .filter(|&count| count >= 2 && labelled)
                .map_or(0, |count| count.saturating_sub(2 * pieces))
        };
        split(text, separator).take(SAMPLE).map(of_line).sum()
    };
    // Of equal scores the last wins.
    let bytes = [b',', b'|', b';', b'\t'].map(Separator::Byte);
    [Separator::Labels, Separator::Spaces]
        .into_iter()
        .chain(bytes)
        .map(|candidate| (score(candidate), candidate))
        .max_by_key(|(score, _)| *score)
        // With one number on each line, all that matters is whether it has a label.
        .filter(|(score, _)| *score > 0 || !text.contains(['=', ':']))
        .map_or(Separator::Labels, |(_, separator)| separator)
}

/// The mark of those numbers that can be read only one way.
fn decimal_mark(rows: &[SheetLine]) -> char {
    let cells = || rows.iter().take(SAMPLE).flat_map(|row| row.numbers().into_iter().map(|column| row.cell(column)));
    let votes = |mark: char| {
        let marked = cells().filter(|cell| cell.chars().rfind(|c| matches!(c, '.' | ',')) == Some(mark));
        marked.fold((0, 0), |(sure, all), cell| (sure + usize::from(!is_grouped(cell, mark)), all + 1))
    };
    if votes(',') > votes('.') { ',' } else { '.' }
}

/// A line's cells as headings for `width` columns, if they can be.
fn headings(line: &SheetLine, typed: &str, separator: Separator, width: usize) -> Option<Vec<String>> {
    let unmarked = |cell: &str| cell.trim_start_matches(['#', '%', '/', ' ']).trim_matches('"').to_owned();
    if let Separator::Byte(_) = separator {
        return (line.width() > 1 || width == 1)
            .then(|| (0..line.cells.len()).map(|column| unmarked(line.cell(column))).collect());
    }
    // A space may also stand inside a heading, as in `t (s)` or `my position`.
    let mut words: Vec<String> = Vec::new();
    for word in unmarked(typed).split_whitespace() {
        match words.last_mut() {
            Some(last) if word.starts_with(['(', '[', '/', '（']) || last.ends_with('/') => *last += word,
            _ => words.push(word.trim_matches(['"', ',']).to_owned()),
        }
    }
    let phrases =
        unmarked(typed).split("  ").map(str::trim).filter(|phrase| !phrase.is_empty()).map(str::to_owned).collect();
    // pandas and R leave the column of row numbers unnamed.
    let shifted = [vec![String::new()], words.clone()].concat();
    [words, phrases, shifted].into_iter().find(|cells: &Vec<String>| cells.len() == width)
}

impl Sheet {
    pub(crate) fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        files::check_size(bytes.len(), FILE_BYTES)?;
        let (text, note) = match bytes {
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(
                    Error::input(tr!(spreadsheet_is_of_an_old_kind)).with_help(tr!(save_the_spreadsheet_as_csv))
                );
            }
            _ if files::archive::is_zip(bytes) => workbook::text(bytes)?,
            _ => (text::encoding::decode(name, bytes)?, None),
        };
        let Some(table) = lists::as_table(&text) else {
            return Ok(Self { notes: note.into_iter().collect(), ..Self::parse(name, text)? });
        };
        let mut sheet = Self::parse(name, table.text).map_err(Error::unplaced)?;
        for row in &mut sheet.rows {
            row.number = table.lines[row.number - 1];
        }
        let unused = text
            .lines()
            .zip(1..)
            .filter(|(line, number)| has_a_number(line) && !table.used.iter().any(|used| used.contains(number)));
        let left_out = unused.take(SAMPLE).map(|(_, number)| number).collect();
        Ok(Self { left_out, remarks: Vec::new(), notes: note.into_iter().collect(), is_rearranged: true, ..sheet })
    }

    fn parse(name: &str, text: String) -> Result<Self> {
        let separator = separator(&text);
        let rows: Vec<SheetLine> = split(&text, separator).take(ROWS as usize + 2).collect();
        limits::check(rows.len().saturating_sub(1) as u64, ROWS, tr!(rows))?;
        let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        limits::check(widest as u64, COLUMNS as u64, tr!(columns))?;

        let mut shapes: BTreeMap<Vec<usize>, usize> = BTreeMap::new();
        for numbers in rows.iter().take(SAMPLE).filter(|row| !row.is_comment()).map(SheetLine::numbers) {
            *shapes.entry(numbers).or_default() += 1;
        }
        let has_only_whole_cells = |row: &SheetLine| {
            (0..row.width())
                .all(|column| row.has_number(column) || !row.cell(column).contains(|c: char| c.is_ascii_digit()))
        };
        let may_be_one_column = rows.iter().take(SAMPLE).skip(3).all(has_only_whole_cells);
        let is_enough = |(shape, count): &(Vec<usize>, usize)| {
            shape.len() >= 2 || (shape.len() == 1 && *count >= 3 && may_be_one_column)
        };
        let usual = shapes.into_iter().filter(is_enough).max_by_key(|(shape, count)| (*count, shape.len()));
        let Some((numeric, _)) = usual else {
            let error = Error::input(tr!(it_has_no_table_of_numbers));
            let has_digits =
                |row: &&SheetLine| text[row.span.clone()].matches(|c: char| c.is_ascii_digit()).count() > 2;
            return Err(match rows.iter().take(SAMPLE).filter(has_digits).nth(1).filter(|row| row.width() > 1) {
                Some(row) => error.at(&text, row.span.clone()).with_help(tr!(write_only_the_number_in_each)),
                None => error.with_help(tr!(write_a_row_for_each_step)),
            });
        };
        let filled = |row: &SheetLine| numeric.iter().filter(|&&column| row.has_number(column)).count();
        let is_data = |row: &SheetLine| {
            let clean = numeric.iter().all(|&column| row.has_number(column) || row.cell(column).is_empty());
            clean && filled(row) >= numeric.len().min(2) && !row.is_comment()
        };
        let first = rows.iter().position(|row| is_data(row) && filled(row) == numeric.len()).unwrap_or(0);

        let width = rows[first].width();
        let above = rows[..first].iter().enumerate().filter(|(_, row)| row.numbers().is_empty());
        let candidates = above.filter_map(|(index, row)| {
            let header = headings(row, &text[row.span.clone()], separator, width)?;
            // A title such as "Euler's method" is no row of headings.
            let roles = header.iter().filter_map(|heading| ColumnHeading::parse(heading).role);
            let known = roles.filter(|role| *role != super::headings::ColumnRole::Method).count();
            let is_whole = index + 1 == first && header.len() >= width && matches!(separator, Separator::Byte(_));
            (known >= 2 || is_whole || (known == 1 && header.len() == width)).then_some((known, index, header))
        });
        let (start, mut header) = match candidates.max() {
            Some((_, index, header)) if separator != Separator::Labels => (index + 1, header),
            _ => (rows.iter().position(is_data).unwrap_or(first), Vec::new()),
        };
        if separator == Separator::Labels {
            let label = |column: usize| column.checked_sub(1).filter(|&left| !rows[first].has_number(left));
            let heading = |column: usize| label(column).map_or("", |left| rows[first].cell(left)).to_owned();
            header = (0..width).map(heading).collect();
        } else if let Some(units) = rows.get(start).filter(|row| row.numbers().is_empty()) {
            for (column, heading) in header.iter_mut().enumerate() {
                let unit = units.cell(column).trim_matches(['(', ')', '[', ']']);
                if ColumnHeading::scale(unit).is_some() {
                    *heading += &format!(" ({unit})");
                }
            }
        }
        // What has no number is a rule, a remark or the header again. Words with a number among them are a title or a total.
        let is_row = |row: &SheetLine| {
            let words = numeric
                .iter()
                .filter(|&&column| !row.has_number(column) && row.cell(column).starts_with(char::is_alphabetic))
                .count();
            let is_a_sentence = words >= 1 && row.width() > width + 1;
            !row.is_comment()
                && filled(row) > 0
                && !is_a_sentence
                && (2 * filled(row) > numeric.len()
                    || row.has_number(numeric[0])
                    || row.starts_with_a_spreadsheets_error()
                    || is_data(row))
        };
        let (rows, others): (Vec<_>, Vec<_>) =
            rows.into_iter().enumerate().partition(|(index, row)| *index >= start && is_row(row));
        let is_header = |index: usize| index + 1 == start && !header.is_empty() && separator != Separator::Labels;
        let others = others.into_iter().filter(|(index, _)| !is_header(*index));
        let remarks: Vec<(usize, String)> =
            others.map(|(_, row)| (row.number, text[row.span].chars().take(200).collect())).collect();
        let left_out = remarks.iter().filter(|(_, line)| has_a_number(line)).map(|(number, _)| *number).collect();
        let rows: Vec<SheetLine> = rows.into_iter().map(|(_, row)| row).collect();
        if header.iter().all(String::is_empty) {
            header.clear();
        }
        let decimal = decimal_mark(&rows);
        Ok(Self {
            name: name.to_owned(),
            decimal,
            text,
            header,
            rows,
            numeric,
            remarks,
            left_out,
            notes: Vec::new(),
            is_rearranged: false,
        })
    }

    pub(super) fn number(&self, row: &SheetLine, column: usize) -> Option<Literal> {
        printed::parse(row.cell(column), self.decimal)
    }

    /// Points an error at a cell, or at its line if it is empty.
    pub(super) fn blame(&self, row: &SheetLine, column: usize, error: Error) -> Error {
        if self.is_rearranged {
            return error.in_file(format!("{}:{}", self.name, row.number));
        }
        let line = &self.text[row.span.clone()];
        let mut cell = 0..0;
        for typed in (0..=column).map(|column| row.cell(column)) {
            let start = line[cell.end..].find(typed).map(|at| cell.end + at);
            cell = start.map_or(cell.end..cell.end, |start| start..start + typed.len());
        }
        let cell = if cell.is_empty() { 0..line.len() } else { cell };
        error.at(&self.text, row.span.start + cell.start..row.span.start + cell.end)
    }
}
