//! What a lane leaves behind of its steps, and the reference at the same times.

use super::Setup;
use super::quantity::Observation;
use crate::system::{ErrorOver, Reading, State};

/// Where a lane's energy has gone, besides into the method's own error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ledger {
    /// What putting particles back on walls has added, J. It is a part of the drift or the balance.
    pub wall_energy: f64,
    /// Losses (drag, dashpots, walls, tears) less work (wind, drive, impulses, dragging), J. Power
    /// is summed by the trapezoid rule, and only when the run has a balance.
    pub spent: f64,
}

/// A lane at one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    pub reading: Reading,
    pub ledger: Ledger,
    /// Of the force, so far.
    pub evaluations: u64,
}

/// How many positions are kept beside each reading: none, unless the error is over them all.
pub(super) fn kept_positions(setup: &Setup) -> usize {
    let system = setup.scenario.system();
    if system.error_over == ErrorOver::AllPositions { system.coordinates.len() } else { 0 }
}

/// A lane's steps of one batch.
#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    pub samples: Vec<Sample>,
    /// The [`kept_positions`] of each sample.
    pub positions: Vec<f64>,
}

/// The reference at the times of some [`Marks`].
#[derive(Debug, Default)]
pub(super) struct TrueMarks {
    /// A place on the grid, its time, and the reference there.
    moments: Vec<(f64, f64, Option<Reading>)>,
    positions: Vec<f64>,
    scratch: State,
}

impl TrueMarks {
    /// Starts afresh with these places on the grid, each with its time.
    pub(super) fn measure(&mut self, setup: &Setup, places: impl Iterator<Item = [f64; 2]>) {
        let width = kept_positions(setup);
        self.moments.clear();
        self.positions.clear();
        for [place, t] in places {
            self.moments.push((place, t, setup.reference.read(t, &mut self.scratch)));
            self.positions.extend((0..width).map(|entry| self.scratch.x.get(entry).copied().unwrap_or(f64::NAN)));
        }
    }
}

impl Marks {
    pub(super) fn clear(&mut self) {
        self.samples.clear();
        self.positions.clear();
    }

    /// Each step beside the reference.
    #[inline]
    pub(super) fn beside<'a>(
        &'a self,
        truth: &'a TrueMarks,
        setup: &Setup,
    ) -> impl Iterator<Item = Observation<'a>> + Clone + use<'a> {
        let width = kept_positions(setup);
        self.samples.iter().zip(&truth.moments).enumerate().map(move |(index, (sample, (step, t, exact)))| {
            let kept = |positions: &'a [f64]| positions.get(index * width..(index + 1) * width).unwrap_or_default();
            Observation {
                step: *step,
                t: *t,
                sample,
                positions: kept(&self.positions),
                exact: exact.as_ref(),
                exact_positions: kept(&truth.positions),
                whole: None,
            }
        })
    }
}
