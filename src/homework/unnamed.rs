//! Columns without a known name. What they hold is settled by how they start.

use super::data_column::{DataColumn, title, unclear};
use super::headings::{ColumnHeading, ColumnRole, method_in};

use super::{Sheet, clock};
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::run::Setup;
use crate::scenario::Scenario;
use crate::system::State;

/// A column is taken for a quantity if it is nearer to it than this, in units of how far that quantity moves.
const NEAR: f64 = 0.75;
/// The start of a run: at least so many rows and steps, in at most so many rows.
const START: (usize, f64, usize) = (5, 4.0, 200);

/// The numbers of a column at the top of the file.
fn values(sheet: &Sheet, column: usize) -> Vec<f64> {
    sheet.rows.iter().take(START.2).map(|row| sheet.number(row, column).map_or(f64::NAN, |cell| cell.value)).collect()
}

/// Those of the first run, if they rise.
fn rising(sheet: &Sheet, column: usize) -> Option<Vec<f64>> {
    let mut values = values(sheet, column);
    values.retain(|value| value.is_finite());
    let first = *values.first()?;
    values.truncate(
        values.windows(2).position(|pair| pair[1] < pair[0] && pair[1] == first).map_or(usize::MAX, |at| at + 1),
    );
    (values.is_sorted() && values.last() > Some(&first) && first >= 0.0).then_some(values)
}

/// The gap from each value to the next, if that is always about the same.
fn spacing(values: &[f64]) -> Option<f64> {
    let rise = values.last()? - values[0];
    let gap = rise / (values.len() - 1) as f64;
    values
        .iter()
        .zip(0..)
        .all(|(value, row)| (value - values[0] - f64::from(row) * gap).abs() < 0.02 * rise)
        .then_some(gap)
}

/// The step, the time or both, and whether it is certain that they are such.
fn clocks(sheet: &Sheet, scenario: &Scenario, free: &[usize]) -> (Vec<DataColumn>, bool) {
    let dt = scenario.dt();
    let is_dt = |gap: f64| (gap / dt - 1.0).abs() < 0.02;
    let Some(first) = free
        .first()
        .filter(|&&first| sheet.numeric.len() > 1 && first == sheet.numeric[0])
        .and_then(|&first| rising(sheet, first))
    else {
        let is_time = |&&column: &&usize| {
            rising(sheet, column).is_some_and(|values| values[0] < 1.5 * dt && spacing(&values).is_some_and(is_dt))
        };
        let time = free.iter().filter(|_| sheet.numeric.len() > 1).find(is_time);
        return (time.map(|&column| DataColumn::new(column, ColumnRole::Time)).into_iter().collect(), true);
    };
    let counts = first.iter().all(|value| value.fract() == 0.0);
    let rate = |second: Vec<f64>| {
        let rise = second.last()? - second[0];
        let rate = rise / (first.last()? - first[0]);
        first
            .iter()
            .zip(&second)
            .all(|(n, t)| (t - second[0] - (n - first[0]) * rate).abs() < 0.02 * rise)
            .then_some(rate)
    };
    let second = free
        .get(1)
        .filter(|_| sheet.numeric.len() > 2)
        .and_then(|&second| rising(sheet, second))
        .filter(|second| second[0] < 1.5 * dt || first[0] > 1.0);
    let roles = match second.and_then(rate) {
        Some(rate) if counts && (is_dt(rate) || sheet.numeric.len() == 2 + states(scenario).len()) => {
            vec![ColumnRole::Step, ColumnRole::Time]
        }
        // Whole numbers that end where the run does are its times.
        _ if counts
            && spacing(&first) != Some(dt)
            && (first.last() != Some(&scenario.span().end.round()) || dt == 1.0) =>
        {
            vec![ColumnRole::Step]
        }
        _ => vec![ColumnRole::Time],
    };
    (
        free.iter().zip(roles).map(|(&column, role)| DataColumn::new(column, role)).collect(),
        counts || spacing(&first).is_some(),
    )
}

/// Each number of the state, in the order that programs usually print them.
fn states(scenario: &Scenario) -> Vec<ColumnRole> {
    let system = scenario.system();
    system.state_columns().iter().filter_map(|name| ColumnRole::of_quantity(name, system)).collect()
}

/// The true motion at each of the first rows.
fn start_of_the_run(sheet: &Sheet, scenario: &Scenario, known: &[DataColumn]) -> Vec<State> {
    let dt = scenario.dt();
    let of = |role: ColumnRole| known.iter().find(|column| column.role == role);
    let mut times: Vec<f64> = match (of(ColumnRole::Time), of(ColumnRole::Step)) {
        (Some(time), _) => values(sheet, time.index).iter().map(|t| t * time.scale).collect(),
        (None, Some(step)) => values(sheet, step.index).iter().map(|step| step * dt).collect(),
        (None, None) => (0..sheet.rows.len().min(START.2)).map(|row| row as f64 * dt).collect(),
    };
    times.truncate(times.iter().position(|&t| t >= START.1 * dt).map_or(usize::MAX, |row| (row + 1).max(START.0)));
    let end = times.iter().copied().fold(dt, f64::max).min(clock::most_steps(scenario) as f64 * dt / 100.0);
    let setup = Setup::new(&scenario.trial(dt, end + dt, scenario.lanes().to_vec()));
    let truth = |t: &f64| {
        let mut state = State::default();
        let exact = setup.reference.at(*t, &mut state).filter(|_| *t >= scenario.span().start)?;
        Some(scenario.system().coordinates_in(exact.state))
    };
    times.iter().map_while(truth).collect()
}

/// How far a column is from the quantity `role`, over how far that moves from its start.
fn distance(sheet: &Sheet, column: &DataColumn, truth: &[State]) -> f64 {
    let part = |state: &State| match column.role {
        ColumnRole::Position(Some(axis)) => state.x[axis],
        ColumnRole::Velocity(Some(axis)) => state.v[axis],
        _ => f64::NAN,
    };
    let cells = || {
        sheet.rows.iter().zip(truth).filter_map(|(row, state)| Some((sheet.number(row, column.index)?, part(state))))
    };
    let last = cells().map(|(cell, _)| cell.last).min().unwrap_or(0);
    let rounding = 10f64.powi(last).min(1e-3);
    let gap: f64 = cells().map(|(cell, truth)| (cell.value * column.scale - truth).abs()).sum();
    gap / cells().map(|(_, value)| (value - part(&truth[0])).abs() + rounding).sum::<f64>()
}

/// The columns among `free` that start as one of the quantities `missing` does.
fn by_values(
    sheet: &Sheet,
    scenario: &Scenario,
    (free, known): (&[usize], &[DataColumn]),
    missing: &[ColumnRole],
) -> Vec<DataColumn> {
    let truth = start_of_the_run(sheet, scenario, known);
    let mut found: Vec<DataColumn> = Vec::new();
    for &index in free.iter().filter(|&&index| truth.len() > 1 && known.iter().all(|column| column.index != index)) {
        let plain = missing.iter().map(|&role| DataColumn::new(index, role));
        let momenta = plain.clone().filter(|column| {
            matches!(column.role, ColumnRole::Velocity(_)) && scenario.system().mass.unwrap_or(1.0) != 1.0
        });
        let readings = plain.chain(momenta.map(|column| column.into_momentum(scenario)));
        let near =
            readings.map(|column| (distance(sheet, &column, &truth), column)).filter(|(distance, _)| *distance < NEAR);
        let is_taken = |column: &DataColumn| found.iter().any(|other| other.role == column.role);
        let best = near.min_by(|a, b| is_taken(&a.1).cmp(&is_taken(&b.1)).then(a.0.total_cmp(&b.0)));
        found.extend(best.map(|(_, column)| column));
    }
    // Several columns of each position are several runs, each with the velocities of the same rank.
    let count = |role: ColumnRole| found.iter().filter(|column| column.role == role).count();
    let positions = || missing.iter().filter(|role| matches!(role, ColumnRole::Position(_))).map(|&role| count(role));
    let runs = positions().filter(|&count| count > 0).min().unwrap_or(1);
    let rank = |column: &DataColumn| {
        found.iter().filter(|other| other.role == column.role && other.index < column.index).count()
    };
    let name = |run: usize| {
        let first =
            found.iter().find(|column| matches!(column.role, ColumnRole::Position(_)) && rank(column) == run)?;
        let method = sheet.header.get(first.index).and_then(|heading| method_in(heading, scenario));
        method.map(|lane| lane.id()).or_else(|| (runs > 1).then(|| title(sheet, first.index)))
    };
    let kept = found.iter().filter(|column| rank(column) < runs && count(column.role) >= runs);
    kept.map(|column| DataColumn { owner: name(rank(column)).unwrap_or_default(), ..column.clone() }).collect()
}

/// Adds to the columns that are known by name those that their values tell.
pub(super) fn fill(sheet: &Sheet, scenario: &Scenario, columns: &mut Vec<DataColumn>) -> Result<()> {
    let is_aside = |index: usize| sheet.header.get(index).is_some_and(|heading| ColumnHeading::parse(heading).is_aside);
    let is_free = |&index: &usize| !is_aside(index) && columns.iter().all(|column| column.index != index);
    let free: Vec<usize> = sheet.numeric.iter().copied().filter(is_free).collect();
    let states = states(scenario);
    let missing: Vec<ColumnRole> =
        states.iter().copied().filter(|&role| columns.iter().all(|column| column.role != role)).collect();
    let is_position = |column: &DataColumn| matches!(column.role, ColumnRole::Position(_));
    if !columns.iter().any(|column| matches!(column.role, ColumnRole::Step | ColumnRole::Time)) {
        let (clocks, are_certain) = clocks(sheet, scenario, &free);
        let is_a_position = || {
            by_values(sheet, scenario, (&free, columns), &missing)
                .first()
                .is_some_and(|first| is_position(first) && first.index == free[0])
        };
        let is_a_clock = are_certain || !is_a_position();
        columns.extend(clocks.into_iter().filter(|_| is_a_clock));
    }
    let left: Vec<usize> =
        free.iter().copied().filter(|&index| columns.iter().all(|column| column.index != index)).collect();
    if left.is_empty() || missing.is_empty() || columns.iter().any(|column| !column.owner.is_empty()) {
        return Ok(());
    }
    let found = by_values(sheet, scenario, (&left, columns), &missing);
    if found.iter().chain(&*columns).any(is_position) {
        let has_a_name = columns.iter().any(is_position);
        columns.extend(found.into_iter().filter(|column| !has_a_name || column.owner.is_empty()));
        return Ok(());
    }
    // A wrong program starts like nothing at all, so the usual order is all that is left to go by.
    let positions: Vec<ColumnRole> =
        states.iter().copied().filter(|role| matches!(role, ColumnRole::Position(_))).collect();
    let roles = [positions, states].into_iter().find(|roles| roles.len() == left.len());
    let roles = roles.ok_or_else(|| unclear(tr!(no_column_starts_as_the_position)))?;
    columns.extend(
        left.into_iter()
            .zip(roles)
            .map(|(index, role)| DataColumn { is_a_guess: true, ..DataColumn::new(index, role) }),
    );
    Ok(())
}
