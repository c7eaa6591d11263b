//! A pass over a run that makes one number of each lane's `error` column.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::background::LaneMarks;
use super::marks::TrueMarks;
use super::{Quantity, Setup, Simulation};
use crate::base::progress::Budget;
use crate::numerics::{largest, worse};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Norm {
    #[default]
    Max,
    Final,
    /// The root of the mean square over all the rows, that of step 0 among them.
    Rms,
}

impl Norm {
    pub(crate) const ALL: [Self; 3] = [Self::Max, Self::Final, Self::Rms];

    /// Its name in flags.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Max => "max",
            Self::Final => "final",
            Self::Rms => "rms",
        }
    }
}

#[derive(Debug)]
pub(crate) struct ErrorNorms {
    pub simulation: Simulation,
    norm: Norm,
    marks: LaneMarks,
    truth: TrueMarks,
    /// By lane. For the root mean square it is the root of the sum.
    so_far: Vec<f64>,
    /// The largest true position that an error was taken of.
    pub size: f64,
}

impl ErrorNorms {
    pub(crate) fn new(setup: Arc<Setup>, norm: Norm) -> Self {
        let (lanes, size) = (setup.scenario.lanes().len(), largest(setup.reference.start().read().x.to_array()));
        let simulation = Simulation::start(setup);
        let start = |row: super::Row| row.quantity(Quantity::Error);
        let so_far = simulation.rows().into_iter().map(start).collect();
        let marks = (0..lanes).map(|_| Default::default()).collect();
        Self { simulation, norm, marks, truth: TrueMarks::default(), so_far, size }
    }

    /// Works on. True at the end of the run.
    pub(crate) fn advance(&mut self, budget: Budget) -> bool {
        budget.spend(|| {
            let (from, last) = (self.simulation.step(), self.simulation.setup().scenario.steps());
            let have_stopped = self.simulation.lanes().iter().all(|lane| lane.stop().is_some());
            let to = if have_stopped { last } else { last.min(from + self.simulation.slice()) };
            self.marks.iter_mut().for_each(|(marks, _)| marks.clear());
            self.simulation.advance(to, &mut self.marks);
            let setup = self.simulation.setup();
            let longest = self.marks.iter().map(|(marks, _)| marks.samples.len()).max().unwrap_or(0);
            let place = |step: u64| [step as f64, setup.scenario.schedule().time(step)];
            self.truth.measure(setup, (from + 1..=to).take(longest).map(place));
            for ((marks, _), so_far) in self.marks.iter().zip(&mut self.so_far) {
                for step in marks.beside(&self.truth, setup) {
                    let followed = step.exact.map_or(0.0, |exact| largest(exact.x.to_array()));
                    self.size = self.size.max(followed).max(largest(step.exact_positions));
                    *so_far = match (self.norm, Quantity::Error.of(setup, &step)) {
                        (Norm::Max, error) => worse(*so_far, error),
                        (Norm::Final, error) => error,
                        (Norm::Rms, error) => so_far.hypot(error),
                    };
                }
            }
            to == last
        })
    }

    /// That of a finished run. A lane that has stopped has none.
    pub(crate) fn error(&self, lane: usize) -> Option<f64> {
        let rows = if self.norm == Norm::Rms { self.simulation.step() as f64 + 1.0 } else { 1.0 };
        let has_stopped = self.simulation.lanes()[lane].stop().is_some();
        Some(self.so_far[lane] / rows.sqrt()).filter(|error| error.is_finite() && !has_stopped)
    }
}
