//! A second pass over a run, which records the formulas that a view plots.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::body::Body;
use super::own_steps::Seen;
use super::quantity::{Quantity, Situation};
use super::{Lane, Setup, Simulation};
use crate::base::error::Result;
use crate::base::progress::Budget;
use crate::physics::State;
use crate::physics::reference::Reference;

/// A lane that reaches this many rows keeps only the extremes in each of so many parts of the run.
const MOST_ROWS: usize = 100_000;
const PARTS: f64 = 2048.0;
/// Steps between looks at the clock. The lanes take turns here, and each step is watched, so the run's own is too long.
const LONGEST_SLICE: u64 = 256;

/// One lane's values, row by row.
#[derive(Debug, Default)]
pub(crate) struct FormulaTable {
    /// In each row: the place on the scenario's grid, the time, and then each formula.
    cells: Vec<f64>,
    width: usize,
    /// Rows that follow each other may be far apart.
    pub is_thinned: bool,
}

impl FormulaTable {
    pub(crate) const PLACE: usize = 0;
    pub(crate) const TIME: usize = 1;

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.cells.chunks_exact(self.width)
    }

    fn thin(&mut self, steps_in_a_part: f64) {
        let rows: Vec<&[f64]> = self.rows().collect();
        let part = |row: &[f64]| (row[Self::PLACE] / steps_in_a_part).floor();
        let mut cells = Vec::new();
        for rows in rows.chunk_by(|a, b| part(a) == part(b)) {
            let extremes = |column: usize| {
                let finite = || (0..rows.len()).filter(move |&index| rows[index][column].is_finite());
                let order = |a: &usize, b: &usize| rows[*a][column].total_cmp(&rows[*b][column]);
                finite().min_by(order).into_iter().chain(finite().max_by(order))
            };
            let mut kept: Vec<usize> = (Self::TIME..self.width).flat_map(extremes).collect();
            kept.sort_unstable();
            kept.dedup();
            cells.extend(kept.into_iter().flat_map(|index| rows[index]));
        }
        self.cells = cells;
        self.is_thinned = true;
    }
}

#[derive(Debug)]
pub(crate) struct FormulaRun {
    setup: Arc<Setup>,
    texts: Vec<String>,
    quantities: Vec<Result<Quantity>>,
    steps: RangeInclusive<u64>,
    step: u64,
    lanes: Vec<(Lane, FormulaTable)>,
}

fn truth<'a>(setup: &'a Setup, t: f64, state: &'a mut State) -> Option<Situation<'a>> {
    Some(match &setup.reference {
        Reference::Particles(reference) => Situation::Particles(reference.state(t, state)?, state),
        Reference::Equations(reference) => Situation::Equations(reference.state(t, state)?, state),
    })
}

/// A row of a [`FormulaTable`]. A formula that did not compile has no value.
fn row(
    quantities: &[Result<Quantity>],
    [place, t]: [f64; 2],
    own: Situation,
    exact: Option<Situation>,
) -> impl Iterator<Item = f64> {
    let value =
        move |quantity: &Result<Quantity>| quantity.as_ref().map_or(f64::NAN, |quantity| quantity.value(t, own, exact));
    [place, t].into_iter().chain(quantities.iter().map(value))
}

impl FormulaRun {
    /// Records `steps`, starting from a simulation that is not past them.
    pub(super) fn new(start: &Simulation, texts: &[String], steps: RangeInclusive<u64>) -> Self {
        let setup = Arc::clone(start.setup());
        let table = || FormulaTable { width: 2 + texts.len(), ..FormulaTable::default() };
        Self {
            quantities: texts.iter().map(|text| Quantity::new(text, &setup.scenario)).collect(),
            lanes: start.lanes().iter().map(|lane| (lane.clone(), table())).collect(),
            texts: texts.to_vec(),
            step: start.step(),
            steps,
            setup,
        }
    }

    pub(super) fn is_for(&self, texts: &[String], steps: &RangeInclusive<u64>) -> bool {
        self.texts == texts && self.steps == *steps
    }

    /// It changes whenever the tables do.
    pub(crate) fn version(&self) -> (Vec<String>, RangeInclusive<u64>, u64) {
        (self.texts.clone(), self.steps.clone(), self.step)
    }

    /// Goes on towards `target`. True once it is there.
    pub(super) fn advance(&mut self, target: u64, budget: Budget) -> bool {
        let target = target.min(*self.steps.end());
        budget.spend(|| {
            self.advance_to(target.min(self.step + self.setup.slice().min(LONGEST_SLICE)).max(self.step));
            self.step >= target
        })
    }

    fn advance_to(&mut self, target: u64) {
        let Self { setup, quantities, steps, .. } = self;
        let schedule = setup.scenario.schedule();
        let needs_truth = quantities.iter().flatten().any(Quantity::needs_the_reference);
        let mut scratch = State::default();
        for ((lane, table), spec) in self.lanes.iter_mut().zip(setup.scenario.lanes()) {
            let is_new = table.cells.is_empty();
            let mut add = |place: f64, t: f64, body: &Body| {
                if place < *steps.start() as f64 {
                    return;
                }
                let own = match body {
                    Body::Particles(body) => Situation::Particles(&body.world, &body.state),
                    Body::Equations(body) => Situation::Equations(&body.equations, &body.state),
                };
                let exact = if needs_truth { truth(setup, t, &mut scratch) } else { None };
                table.cells.extend(row(quantities, [place, t], own, exact));
                if table.rows().len() >= MOST_ROWS {
                    table.thin((steps.end() - steps.start()) as f64 / PARTS);
                }
            };
            if is_new {
                add(lane.step() as f64, schedule.time(lane.step()), lane.body());
            }
            // An adaptive lane is also read at each step of the grid, between its own.
            let stride = if spec.is_adaptive() { 1 } else { u64::MAX };
            while lane.step() < target && lane.stop().is_none() {
                let mut watcher = |seen: Seen| {
                    if let Seen::Step { place, t, body } = seen {
                        add(place, t, body);
                    }
                };
                lane.advance_watched(
                    setup,
                    spec,
                    target.min(lane.step().saturating_add(stride)),
                    None,
                    Some(&mut watcher),
                );
                if spec.is_adaptive() && lane.stop().is_none() {
                    add(lane.step() as f64, schedule.time(lane.step()), lane.body());
                }
            }
        }
        self.step = target;
    }

    pub(crate) fn table(&self, lane: usize) -> &FormulaTable {
        &self.lanes[lane].1
    }

    /// A formula's place in a row, and what it was compiled to.
    pub(crate) fn find(&self, text: &str) -> Option<(usize, &Result<Quantity>)> {
        self.texts.iter().position(|known| known == text).map(|index| (2 + index, &self.quantities[index]))
    }

    /// The reference's row at time `t`, which has no place on the grid.
    pub(crate) fn true_row(&self, t: f64, scratch: &mut State) -> Option<Vec<f64>> {
        let exact = truth(&self.setup, t, scratch)?;
        Some(row(&self.quantities, [f64::NAN, t], exact, Some(exact)).collect())
    }
}
