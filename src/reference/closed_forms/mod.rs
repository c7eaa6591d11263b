//! The solutions that are known without stepping. Each is an `impl Solution`, and [`ClosedForms::find`] tries them in turn.
//!
//! To add one, write its file with an `impl Solution` and a `solve` function that gives `None` where the form does not
//! apply, and call that from `ClosedForms::find`. It must tell the run's `Accuracy` of its own error. Events cut a run
//! into segments, so it may be given any starting time and state. `linear.rs` is an example, and `linear_form.rs` shows
//! how to recognise an equation by its graph. A form that the user typed is tried first.

mod chain;
mod exponential;
mod formula;
mod linear;
mod linear_form;
mod one_mode;
mod springs;
mod typed;

pub(crate) use formula::SolutionFormula;
pub(super) use linear::plain_motion;
pub(super) use one_mode::ModeEquation;
pub(crate) use typed::Refusal;

use super::Solved;
use super::accuracy::Accuracy;
use super::segment::{Segment, Solution, Stage};
use crate::system::{Dynamics, Snapshot, TimeSpan};

/// Roughly the multiplications that all the segments of a run may take to set up.
const WORK: usize = 1_000_000_000;

/// A closed form that is no plain formula estimates its error at this many times across the run.
const SAMPLES: usize = 256;

/// Finds the closed forms of one run, segment by segment. Each tells `accuracy` of its own error.
struct ClosedForms {
    work: usize,
    accuracy: Accuracy,
    /// The modes of the last segment, which most events leave as they are.
    basis: Option<springs::Basis>,
    /// How far the twins of the last matrix exponential ended from it.
    offsets: exponential::Offsets,
    /// Whether a numerical solve is there to fall back on.
    can_solve: bool,
}

impl ClosedForms {
    fn new(start: &Snapshot, end: f64, can_solve: bool) -> Self {
        let accuracy = Accuracy::from(&*start.dynamics, &start.state, TimeSpan { start: start.t, end });
        Self { work: WORK, accuracy, basis: None, offsets: Default::default(), can_solve }
    }

    /// The motion from `start` until the time `end`. `None` if it has no closed form, or that would be too much work.
    fn find(&mut self, start: &Snapshot, end: f64) -> Option<Box<dyn Solution>> {
        let span = TimeSpan { start: start.t, end };
        match &start.dynamics {
            Dynamics::Equations(equations) => linear::solve(equations, &start.state, span, self),
            Dynamics::Particles(world) => springs::solve(world, &start.state, span, self)
                .or_else(|| if self.can_solve { None } else { chain::solve(world, &start.state, span, self) }),
        }
    }
}

/// The built-in closed forms of a run, if each of its `stages` has one.
pub(super) fn built_in(first: &Snapshot, stages: &[Stage], can_solve: bool) -> Option<Solved> {
    let mut forms = ClosedForms::new(first, stages.last()?.span.end, can_solve);
    let mut segments: Vec<Segment> = Vec::new();
    for stage in stages {
        let mut start = segments.last().map_or_else(|| first.clone(), |last| last.at(stage.span.start));
        start.apply(&stage.actions);
        segments.push(Segment { solution: forms.find(&start, stage.span.end)?, start });
    }
    Some(Solved::closed_form(segments, forms.accuracy, false))
}

/// The closed form from `start`, if there is one that can be trusted until the time `end`.
pub(super) fn across_a_step(start: &Snapshot, end: f64) -> Option<Box<dyn Solution>> {
    let mut forms = ClosedForms::new(start, end, false);
    forms.find(start, end).filter(|_| forms.accuracy.end().is_none())
}

/// The closed form that the user typed, for as long as it can be confirmed, and what keeps it from serving the whole run.
pub(super) fn typed(start: &Snapshot, span: TimeSpan, finest_step: f64) -> (Option<Solved>, Option<Refusal>) {
    let Dynamics::Equations(equations) = &start.dynamics else { return (None, None) };
    match typed::check(equations, span, finest_step) {
        None => (None, None),
        Some(Err(refusal)) => (None, Some(refusal)),
        Some(Ok(typed::Confirmed { state, accuracy, shortfall })) => {
            let segment = Segment { start: start.clone(), solution: Box::new(state) };
            (Some(Solved::closed_form(vec![segment], accuracy, true)), shortfall)
        }
    }
}

/// Why a closed form that the user typed is not used beside `when` lines, if there is one.
pub(super) fn refusal_across_events(start: &Snapshot) -> Option<Refusal> {
    let Dynamics::Equations(equations) = &start.dynamics else { return None };
    Refusal::across_events(equations)
}
