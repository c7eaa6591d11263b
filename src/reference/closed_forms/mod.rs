//! The solutions that are known without stepping. Each is an `impl Solution`, and [`ClosedForms::find`] tries them in turn.

mod chain;
mod formula;
mod linear;
mod linear_form;
mod one_mode;
mod springs;
mod typed;

pub(crate) use formula::SolutionFormula;
pub(super) use linear_form::has_constant_jacobian;
pub(super) use one_mode::ModeEquation;
pub(crate) use typed::Refusal;

use super::Halt;
use super::segment::{Segment, Solution};
use crate::system::{Dynamics, Snapshot, TimeSpan};

/// Roughly the multiplications that all the segments of a run may take to set up.
const WORK: usize = 1_000_000_000;

/// Finds the closed forms of one run, segment by segment.
pub(super) struct ClosedForms {
    work: usize,
    /// The modes of the last segment, which most events leave as they are.
    basis: Option<springs::Basis>,
    /// Whether a numerical solve is there to fall back on.
    can_solve: bool,
}

impl ClosedForms {
    pub(super) fn new(can_solve: bool) -> Self {
        Self { work: WORK, basis: None, can_solve }
    }

    /// The motion from `start` until the time `end`. `None` if it has no closed form, or that would be too much work.
    pub(super) fn find(&mut self, start: &Snapshot, end: f64) -> Option<Box<dyn Solution>> {
        match &start.dynamics {
            Dynamics::Equations(equations) => linear::solve(equations, start, end, &mut self.work),
            Dynamics::Particles(world) => springs::solve(world, start, end, &mut self.basis, &mut self.work)
                .or_else(|| if self.can_solve { None } else { chain::solve(world, start, &mut self.work) }),
        }
    }
}

/// A closed form, and where it ends if it blows up.
type Checked = Result<(Segment, Option<(f64, Halt)>), Refusal>;

/// The closed form that the user typed for a whole run, once it is checked. `None` if there is none.
pub(super) fn typed(start: &Snapshot, span: TimeSpan) -> Option<Checked> {
    let Dynamics::Equations(equations) = &start.dynamics else { return None };
    let outcome = typed::check(equations, span)?;
    Some(outcome.map(|(routine, halt)| (Segment { start: start.clone(), solution: Box::new(routine) }, halt)))
}
