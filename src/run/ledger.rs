//! Where a lane's energy has gone, besides into the method's own error.

use crate::physics::Reading;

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
    /// Only for equations: the distance from the reference over all the unknowns, or NaN where there is none.
    pub distance: f64,
}

/// A lane's steps of one batch.
#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    pub samples: Vec<Sample>,
    /// Only for equations: the unknowns at each step, from which the samples get their distance.
    pub unknowns: Vec<f64>,
}

impl Marks {
    pub(super) fn clear(&mut self) {
        self.samples.clear();
        self.unknowns.clear();
    }
}

/// `|a − b|`, which stays finite for a lane that is about to overflow.
pub(crate) fn distance_between(a: &[f64], b: &[f64]) -> f64 {
    let gaps = || a.iter().zip(b).map(|(a, b)| a - b);
    match gaps().map(|gap| gap * gap).sum::<f64>() {
        square if square.is_normal() => square.sqrt(),
        _ => gaps().fold(0.0, f64::hypot),
    }
}
