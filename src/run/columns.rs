//! The columns of a table of steps, after `method`, `step` and `t`. Their names and order are a promise to users' scripts.

use super::{Row, Setup};

use crate::physics::{Equations, Model, Reading, System};

type CellReader = Box<dyn Fn(&Row) -> Option<f64>>;

pub(crate) struct Column {
    pub name: String,
    /// The same for every method.
    pub shared: bool,
    pub value: CellReader,
}

fn column(name: impl Into<String>, value: impl Fn(&Row) -> Option<f64> + 'static) -> Column {
    Column { name: name.into(), shared: false, value: Box::new(value) }
}

fn exact_column(name: &str, value: impl Fn(&Row) -> Option<f64> + 'static) -> Column {
    Column { shared: true, ..column(format!("exact_{name}"), value) }
}

pub(crate) fn columns(setup: &Setup) -> Vec<Column> {
    match setup.scenario.system() {
        System::Particles(model) => of_particles(model, setup.reference.has_balance()),
        System::Equations(equations) => of_equations(equations),
    }
}

fn of_particles(model: &Model, has_balance: bool) -> Vec<Column> {
    type Part = fn(&Reading, usize) -> f64;
    let axes = || ["x", "y", "z"].into_iter().enumerate().take(model.dimension);
    let positions = axes().map(|(axis, name)| (name.to_owned(), axis, (|reading, axis| reading.x[axis]) as Part));
    let velocities = axes().map(|(axis, name)| (format!("v{name}"), axis, (|reading, axis| reading.v[axis]) as Part));
    let parts: Vec<(String, usize, Part)> =
        positions.chain(velocities).chain([("energy".to_owned(), 0, (|reading, _| reading.energy) as Part)]).collect();
    let own = parts.iter().map(|&(ref name, axis, part)| column(name, move |row| Some(part(row.reading(), axis))));
    let exact = parts
        .iter()
        .map(|&(ref name, axis, part)| exact_column(name, move |row| Some(part(row.exact.as_ref()?, axis))));
    let mut columns: Vec<Column> =
        own.chain(exact).chain([column("drift", Row::drift), column("error", Row::error)]).collect();
    columns.extend(has_balance.then(|| column("balance", Row::balance)));
    columns.extend(model.walls.map(|_| column("wall_energy", |row| Some(row.wall_energy()))));
    columns
}

fn of_equations(equations: &Equations) -> Vec<Column> {
    let state = equations.state_columns();
    let quantities =
        equations.quantities().zip(equations.order()..).map(|(quantity, place)| (quantity.name.clone(), place));
    let own = state
        .iter()
        .cloned()
        .chain(quantities)
        .map(|(name, place)| column(name, move |row| row.values.get(place).copied()));
    let exact =
        state.iter().map(|&(ref name, place)| exact_column(name, move |row| row.exact_values.get(place).copied()));
    let mut columns: Vec<Column> = own.chain(exact).chain([column("error", Row::error)]).collect();
    if equations.energy.is_some() {
        columns.push(column("energy", |row| Some(row.energy())));
        columns.push(exact_column("energy", |row| Some(row.exact?.energy)));
        columns.push(column("drift", Row::drift));
    }
    columns
}
