//! What each column holds: by its heading, by the user's word, or else by its values.

use super::data_column::{DataColumn, title, unclear};
use super::headings::{ColumnHeading, ColumnRole, method_in};
use super::{Sheet, unnamed};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::scenario::Scenario;
use crate::system::System;

/// The columns that are used. Each position and velocity has its coordinate.
#[derive(Debug)]
pub(super) struct ColumnLayout {
    pub columns: Vec<DataColumn>,
    system: System,
}

impl ColumnLayout {
    pub(super) fn find(sheet: &Sheet, scenario: &Scenario, typed: Option<&str>) -> Result<Self> {
        let system = scenario.system();
        let dimension = system.coordinates.len();
        let mut columns = match typed {
            Some(typed) => {
                if !sheet.header.is_empty() && has_only_whole_numbers(sheet) {
                    check_widths(sheet)?;
                }
                by_flag(sheet, scenario, &crate::base::text::plain_text(typed))
                    .map_err(|error| error.in_file("--columns"))?
            }
            None if sheet.header.is_empty() => Vec::new(),
            None => {
                check_widths(sheet)?;
                by_heading(sheet, scenario)
            }
        };
        // In one dimension the coordinate may go by any name. In more, `v` is a speed.
        columns.retain(|column| {
            dimension == 1 || !matches!(column.role, ColumnRole::Position(None) | ColumnRole::Velocity(None))
        });
        for column in &mut columns {
            match &mut column.role {
                ColumnRole::Position(axis) | ColumnRole::Velocity(axis) if dimension == 1 => *axis = Some(0),
                _ => {}
            }
        }
        columns.retain(
            |column| !matches!(column.role, ColumnRole::Position(Some(axis)) | ColumnRole::Velocity(Some(axis)) if axis >= dimension),
        );
        if typed.is_none() {
            unnamed::fill(sheet, scenario, &mut columns)?;
        }
        for (place, column) in columns.iter().enumerate() {
            if let Some(rival) =
                columns[..place].iter().find(|earlier| (earlier.role, &earlier.owner) == (column.role, &column.owner))
            {
                return Err(unclear(tr!(
                    the_columns_are_ambiguous,
                    first = title(sheet, rival.index),
                    second = title(sheet, column.index),
                    role = quote(&column.role.name(system))
                )));
            }
        }

        if !columns.iter().any(|column| matches!(column.role, ColumnRole::Position(_))) {
            return Err(ColumnRole::no_position(system));
        }
        Ok(Self { columns, system: system.clone() })
    }

    pub(super) fn has_a_clock(&self) -> bool {
        self.columns.iter().any(|column| matches!(column.role, ColumnRole::Step | ColumnRole::Time))
    }

    /// How the columns were read, in sentences.
    pub(super) fn notes(&self, sheet: &Sheet) -> Vec<String> {
        let mut notes = vec![tr!(columns_as_read, columns = self.describe(sheet))];
        let unused = sheet.numeric.iter().filter(|&&index| self.columns.iter().all(|column| column.index != index));
        let unused: Vec<String> = unused.take(12).map(|&index| title(sheet, index)).collect();
        notes.extend((!unused.is_empty()).then(|| tr!(columns_left_out, columns = unused.join(", "))));
        notes.extend(self.columns.iter().any(|column| column.is_a_guess).then(|| tr!(columns_are_a_guess).to_owned()));
        notes.extend((!self.has_a_clock()).then(|| tr!(each_row_is_a_step).to_owned()));
        let headings = self
            .columns
            .iter()
            .filter(|column| column.owner.is_empty())
            .filter_map(|column| sheet.header.get(column.index));
        let units =
            headings.filter_map(|heading| ColumnHeading::parse(heading).unknown_unit).filter(|_| self.system.has_units);
        notes.extend(units.map(|unit| tr!(unit_is_not_known, unit = quote(&unit))));
        notes
    }

    /// As in ``t = `Time (s)`, x = column 2``.
    fn describe(&self, sheet: &Sheet) -> String {
        let shown = self.columns.iter().take(12);
        let part = |column: &DataColumn| match column.role.name(&self.system) {
            role if sheet.header.get(column.index) == Some(&role) => role,
            role if column.is_momentum => format!("{role} = {}/m", title(sheet, column.index)),
            role => format!("{role} = {}", title(sheet, column.index)),
        };
        shown.map(part).collect::<Vec<String>>().join(", ")
    }
}

fn has_only_whole_numbers(sheet: &Sheet) -> bool {
    sheet.rows.iter().all(|row| (0..row.width()).all(|column| !row.cell(column).contains(['.', ','])))
}

/// Decimal commas between commas would shift every column without a word.
fn check_widths(sheet: &Sheet) -> Result<()> {
    let Some(row) = sheet.rows.iter().find(|row| row.width() > sheet.header.len()) else { return Ok(()) };
    let error = Error::input(tr!(this_row_has_n_cells, n = row.width(), m = sheet.header.len()));
    let help = match has_only_whole_numbers(sheet) {
        true => tr!(with_decimal_commas),
        false => tr!(name_the_columns_with_columns),
    };
    Err(sheet.blame(row, sheet.header.len(), error.with_help(help)))
}

fn by_heading(sheet: &Sheet, scenario: &Scenario) -> Vec<DataColumn> {
    let column = |(index, typed): (usize, &String)| {
        let ColumnHeading { role, owner, scale, is_aside, may_be_momentum, unknown_unit } =
            ColumnHeading::of(typed, scenario.system());
        // A method's name alone heads its positions.
        let method = method_in(typed, scenario)
            .filter(|_| !is_aside && (role.is_none() || !owner.is_empty() || unknown_unit.is_some()));
        let is_alone = method.is_some() && scenario.lane_named(typed).is_some();
        let role = is_alone
            .then_some(ColumnRole::Position(None))
            .or(role)
            .or((may_be_momentum && !is_aside).then_some(ColumnRole::Velocity(None)));
        let owner = scenario.lane_named(&owner).filter(|_| !is_alone).or(method).map_or(owner, |lane| lane.id());
        let is_filled =
            role == Some(ColumnRole::Method) || sheet.rows.iter().any(|row| sheet.number(row, index).is_some());
        Some((DataColumn { owner, scale, ..DataColumn::new(index, role.filter(|_| is_filled)?) }, may_be_momentum))
    };
    let all: Vec<(DataColumn, bool)> = sheet.header.iter().enumerate().filter_map(column).collect();
    // `p` is a momentum beside a position, and a velocity that is given outright makes it needless.
    let has = |kind: fn(ColumnRole) -> bool| {
        all.iter().any(|(column, may_be_momentum)| !may_be_momentum && kind(column.role))
    };
    let has_position = has(|role| matches!(role, ColumnRole::Position(_)));
    let has_velocity = has(|role| matches!(role, ColumnRole::Velocity(_)));
    let settled = |(column, may_be_momentum): (DataColumn, bool)| match may_be_momentum
        && has_position
        && scenario.system().mass.is_some()
    {
        true => (!has_velocity).then(|| column.into_momentum(scenario)),
        false => Some(column),
    };
    let all: Vec<DataColumn> = all.into_iter().filter_map(settled).collect();
    // A plain `x` outranks `x_max`. Several with owners stay apart only if those are methods.
    let outranked = |other: &DataColumn| {
        !other.owner.is_empty() && all.iter().any(|by| by.role == other.role && by.owner.is_empty())
    };
    let mut columns: Vec<DataColumn> = all.iter().filter(|column| !outranked(column)).cloned().collect();
    for column in &mut columns {
        let is_state = matches!(column.role, ColumnRole::Position(_) | ColumnRole::Velocity(_));
        column.owner =
            scenario.lane_named(&column.owner).filter(|_| is_state).map(|lane| lane.id()).unwrap_or_default();
    }
    columns
}

fn by_flag(sheet: &Sheet, scenario: &Scenario, typed: &str) -> Result<Vec<DataColumn>> {
    let width = sheet.rows.iter().map(|row| row.width()).max().unwrap_or(0);
    let mut columns = Vec::new();
    for (place, entry) in typed.split(',').map(str::trim).enumerate() {
        let (name, which) = entry.split_once('=').map_or((entry, None), |(name, which)| (name, Some(which.trim())));
        if matches!(name, "" | "_" | "-") {
            continue;
        }
        let role = ColumnRole::of_flag(name, scenario.system())?;
        let index = which.map_or(Some(place), |which| {
            let headed = sheet.header.iter().position(|heading| names::same(heading, which));
            headed.or_else(|| which.parse::<usize>().ok()?.checked_sub(1))
        });
        let index = index.filter(|&index| index < width).ok_or_else(|| {
            let error = Error::input(tr!(the_file_has_no_column, entry = quote(entry)));
            error.with_help(tr!(give_a_heading, n = width))
        })?;
        let scale = sheet.header.get(index).map_or(1.0, |heading| ColumnHeading::of(heading, scenario.system()).scale);
        let column = DataColumn { scale, ..DataColumn::new(index, role) };
        let is_momentum = scenario.system().mass.is_some()
            && name.starts_with('p')
            && name.len() < 3
            && columns.iter().any(|earlier: &DataColumn| {
                earlier.role == role || earlier.role == ColumnRole::Position(Some(0)) && name == "p"
            });
        columns.push(if is_momentum { column.into_momentum(scenario) } else { column });
    }
    if typed.contains('=') {
        let kind = |column: &DataColumn| std::mem::discriminant(&column.role);
        let is_free =
            |other: &DataColumn| columns.iter().all(|named| named.index != other.index && kind(named) != kind(other));
        let rest: Vec<DataColumn> = by_heading(sheet, scenario).into_iter().filter(is_free).collect();
        columns.extend(rest);
    }
    Ok(columns)
}
