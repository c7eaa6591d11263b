//! One program's run, as numbers in SI units, each with how far off its printing may have put it.

use super::Sheet;
use super::clock::{self, Clock};
use super::columns::ColumnLayout;
use super::data_column::DataColumn;
use super::headings::{ColumnRole, method_in};
use super::printed::{self, NumberFormat, PrintedValue};
use super::sheet::SheetLine;
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::formula::literal::Literal;
use crate::scenario::{Scenario, limits};

/// A coordinate of the position or the velocity, by row.
#[derive(Debug)]
pub(super) struct DataSeries {
    pub name: String,
    pub is_velocity: bool,
    pub axis: usize,
    pub values: Vec<Option<PrintedValue>>,
}

#[derive(Debug)]
pub(super) struct Track {
    /// The method that the file says it is; usually empty.
    pub label: String,
    /// Each row's line in the file.
    pub(super) lines: Vec<usize>,
    pub(super) clock: Clock,
    /// Positions come first.
    pub(super) channels: Vec<DataSeries>,
    /// How exactly the positions were printed, in words.
    pub(super) precision: String,
    pub(super) fits_f32: bool,
    /// The file has no time and no step, so its first row may be the start or the first step.
    pub(super) is_untimed: bool,
    /// By all the trials against it so far.
    pub(super) steps_taken: std::cell::Cell<u64>,
    /// Tells the trials when nobody waits for the verdict any more.
    pub(super) progress: Progress,
}

impl Track {
    pub(super) fn last_step(&self) -> u64 {
        self.clock.steps.last().copied().unwrap_or(0)
    }
}

pub(super) fn read(
    sheet: &Sheet,
    layout: &ColumnLayout,
    scenario: &Scenario,
    left_out: &mut Vec<usize>,
) -> Result<Vec<Track>> {
    let shared = |role: ColumnRole| layout.columns.iter().find(|column| column.role == role);
    let clock = shared(ColumnRole::Time)
        .or(shared(ColumnRole::Step))
        .or(layout.columns.first())
        .map_or(0, |column| column.index);
    // Totals and remarks may follow the table.
    let end = sheet.rows.iter().rposition(|row| sheet.number(row, clock).is_some()).map_or(0, |last| last + 1);
    left_out.extend(sheet.rows[end..].iter().map(|row| row.number));
    let mut groups: Vec<(&str, &str, Vec<&SheetLine>)> = Vec::new();
    for position in layout.columns.iter().filter(|column| matches!(column.role, ColumnRole::Position(_))) {
        let owner = position.owner.as_str();
        if groups.iter().any(|group| group.0 == owner) {
            continue;
        }
        // Side by side, a lane that has diverged leaves its cells empty.
        for row in sheet.rows[..end].iter().filter(|row| owner.is_empty() || !row.cell(position.index).is_empty()) {
            let label = shared(ColumnRole::Method).map_or(owner, |column| row.cell(column.index));
            match groups.iter_mut().find(|group| (group.0, group.1) == (owner, label)) {
                Some(group) => group.2.push(row),
                None => groups.push((owner, label, vec![row])),
            }
            limits::check(groups.len() as u64, limits::LANES, tr!(methods))?;
        }
    }
    if groups.is_empty() {
        return Err(clock::too_short());
    }
    let mut tracks = Vec::new();
    for (owner, label, rows) in &groups {
        // Where the clock goes back to where it began, another run begins.
        let time = |row: &SheetLine| sheet.number(row, clock).map(|cell| cell.value).filter(|_| layout.has_a_clock());
        let runs: Vec<&[&SheetLine]> = rows.chunk_by(|a, b| !(time(b) < time(a) && time(b) == time(rows[0]))).collect();
        limits::check((tracks.len() + runs.len()) as u64, limits::LANES, tr!(methods))?;
        let mut end = 0;
        for rows in &runs {
            let titles = sheet.remarks.iter().rev().filter(|(line, _)| (end..rows[0].number).contains(line)).take(6);
            let named = titles
                .filter(|_| runs.len() > 1)
                .find_map(|(_, title)| method_in(title, scenario))
                .map(|lane| lane.id());
            let own = (runs.len() > 1).then(|| named.unwrap_or_else(|| tr!(the_run_from_line_n, n = rows[0].number)));
            tracks.push(track(
                sheet,
                layout,
                scenario,
                (owner, own.as_deref().filter(|_| label.is_empty()).unwrap_or(label)),
                rows,
            )?);
            end = rows[rows.len() - 1].number;
        }
    }
    Ok(tracks)
}

fn cells(sheet: &Sheet, scenario: &Scenario, rows: &[&SheetLine], column: &DataColumn) -> Result<Vec<Option<Literal>>> {
    let is_clock = matches!(column.role, ColumnRole::Step | ColumnRole::Time);
    let cell = |row: &&SheetLine| {
        let typed = row.cell(column.index);
        let number = sheet.number(row, column.index);
        let is_blank = matches!(typed.to_lowercase().as_str(), "" | "-" | "na" | "n/a" | "#n/a" | "none" | "null");
        let message = match number {
            Some(number) if !is_clock || number.value.is_finite() => return Ok(Some(number)),
            // Position Verlet has no velocity for its first and last rows.
            None if is_blank && matches!(column.role, ColumnRole::Velocity(_)) => return Ok(None),
            None if typed.is_empty() => tr!(this_row_has_no_name, name = quote(&column.role.name(scenario.system()))),
            _ => tr!(text_is_not_a_number, text = quote(typed)),
        };
        let help = tr!(put_a_plain_number_in_the_cell);
        Err(sheet.blame(row, column.index, Error::input(message).with_help(help)))
    };
    rows.iter().map(cell).collect()
}

fn track(
    sheet: &Sheet,
    layout: &ColumnLayout,
    scenario: &Scenario,
    names: (&str, &str),
    rows: &[&SheetLine],
) -> Result<Track> {
    let (owner, label) = names;
    let mut channels = Vec::new();
    let mut precision = String::new();
    let mut fits_f32 = true;
    let mut steps = None;
    let mut times = None;
    for column in layout
        .columns
        .iter()
        .filter(|column| column.role != ColumnRole::Method && (column.owner.is_empty() || column.owner == owner))
    {
        let cells = cells(sheet, scenario, rows, column)?;
        let format = NumberFormat::of(cells.iter().flatten().copied());
        let value =
            |cell: Literal| PrintedValue { value: cell.value * column.scale, slack: format.slack(cell) * column.scale };
        let values: Vec<Option<PrintedValue>> = cells.iter().map(|cell| cell.map(value)).collect();
        let (ColumnRole::Position(Some(axis)) | ColumnRole::Velocity(Some(axis))) = column.role else {
            let clock = if column.role == ColumnRole::Step { &mut steps } else { &mut times };
            *clock = Some((column.index, values.into_iter().flatten().collect::<Vec<PrintedValue>>()));
            continue;
        };
        let is_velocity = matches!(column.role, ColumnRole::Velocity(_));
        if !is_velocity && precision.is_empty() {
            precision = format.describe();
        }
        fits_f32 &= is_velocity || cells.iter().flatten().all(|&cell| printed::fits_f32(cell));
        channels.push(DataSeries { name: column.role.name(scenario.system()), is_velocity, axis, values });
    }
    channels.sort_by_key(|channel| channel.is_velocity);
    for (column, values) in [&steps, &times].into_iter().flatten() {
        let falls = (0..values.len())
            .find(|&row| values[row].value < row.checked_sub(1).map_or(0.0, |earlier| values[earlier].value));
        if let Some(row) = falls {
            let error = Error::input(tr!(the_time_or_step_goes_backwards));
            return Err(sheet.blame(rows[row], *column, error.with_help(tr!(give_one_run_in_each_file))));
        }
    }
    let is_untimed = !layout.has_a_clock();
    let counted = || (0..rows.len()).map(|row| PrintedValue { value: row as f64, slack: 0.0 }).collect();
    let clock =
        Clock::new(steps.map(|column| column.1).or(is_untimed.then(counted)), times.map(|column| column.1), scenario)?;
    let label = label.chars().filter(|c| !c.is_control()).take(80).collect();
    Ok(Track {
        label,
        lines: rows.iter().map(|row| row.number).collect(),
        clock,
        channels,
        precision,
        fits_f32,
        is_untimed,
        steps_taken: 0.into(),
        progress: Progress::default(),
    })
}
