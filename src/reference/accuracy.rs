//! How far a reference can be trusted. Every kind tells its estimates of its own error to one [`Accuracy`].
//!
//! Each position's error is set against its own size nearby. One that passes through 0, or rises from rest, has no
//! size for a moment. So an error that is too large only raises a doubt, which a larger size soon after removes.
//!
//! An estimate is no bound. Where round-off ends a reference, the true error there is usually a tenth of what is
//! trusted, and can be four times it.

use crate::numerics::{largest, worse};
use crate::system::{Ode, State, TimeSpan};

/// The error may be this part of the size, which no plot could show.
pub(super) const TRUSTED: f64 = 1e-6;
/// Times this close together, as a part of the run, are nearby.
pub(super) const NEARBY: f64 = 0.05;
/// What has died away to this part of its start is measured against that. Nothing could keep six digits of the
/// difference of two numbers that agree to ten.
pub(super) const FADED: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
struct Doubt {
    /// The last time without it, and the first with it.
    times: [f64; 2],
    worst_error: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Accuracy {
    pub span: TimeSpan,
    /// By position.
    starts: Vec<f64>,
    doubts: Vec<Option<Doubt>>,
    /// The largest size in the last half of what is nearby, and in the present half, which began at `recent_since`.
    recent: Vec<[f64; 2]>,
    recent_since: f64,
    /// The largest size of any position so far.
    peak: f64,
    /// The time of the last estimate.
    last: f64,
    lost: Option<f64>,
    /// Times at which the largest error so far has risen, each with the new bound.
    history: Vec<(f64, f64)>,
    /// Each segment's end, with the error up to there that is known only as a part of the motion's size.
    parts: Vec<(f64, f64)>,
}

/// The size that each number of a family borrows from the others. It is at most 1, since one huge number says nothing of the rest.
pub(super) fn shared_size(family: &[usize], y: &[f64]) -> f64 {
    largest(family.iter().map(|&place| y[place])).min(1.0)
}

impl Accuracy {
    /// For a motion over `span` from these positions.
    pub(super) fn new(span: TimeSpan, starts: &[f64]) -> Self {
        Self {
            span,
            starts: starts.to_vec(),
            doubts: Vec::new(),
            recent: Vec::new(),
            recent_since: span.start,
            peak: largest(starts),
            last: span.start,
            lost: None,
            history: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// For a motion over `span` from `start`. The far tail of a pulse counts as having faded from the pulse's height.
    pub(super) fn from(ode: &dyn Ode, start: &State, span: TimeSpan) -> Self {
        let mut sizes = start.x.clone();
        for family in ode.families().iter().filter(|family| family[0] < start.x.len()) {
            let shared = shared_size(family, &start.x);
            family.iter().for_each(|&place| sizes[place] = sizes[place].abs().max(shared));
        }
        Self::new(span, &sizes)
    }

    /// Takes estimates at a time `t` that is later than the last: a position's index, its size and its error.
    pub(super) fn observe(&mut self, t: f64, estimates: impl Iterator<Item = (usize, f64, f64)>) {
        self.doubts.resize(self.starts.len(), None);
        self.recent.resize(self.starts.len(), [0.0; 2]);
        let nearby = NEARBY * self.span.length();
        if t - self.recent_since > nearby / 2.0 {
            self.recent.iter_mut().for_each(|recent| *recent = [recent[1], 0.0]);
            self.recent_since = t;
        }
        let mut largest_error = 0.0_f64;
        for (index, size, error) in estimates {
            let (size, error) = if size.is_finite() { (size, error) } else { (0.0, f64::NAN) };
            self.peak = self.peak.max(size);
            let recent = &mut self.recent[index];
            recent[1] = recent[1].max(size);
            let size = largest(*recent);
            largest_error = largest_error.max(error);
            // What starts at 0 borrows the size of the others, up to 1, since one huge number says nothing of the rest.
            let start = Some(self.starts[index].abs()).filter(|start| *start > 0.0).unwrap_or(self.peak.min(1.0));
            let doubt = self.doubts[index].unwrap_or(Doubt { times: [self.last, t], worst_error: 0.0 });
            let worst_error = worse(doubt.worst_error, error);
            let is_small = worst_error <= TRUSTED * size.max(FADED * start) + f64::MIN_POSITIVE / f64::EPSILON.powi(2);
            if !is_small && t - doubt.times[1] > nearby {
                self.give_up(doubt.times[0]);
            }
            self.doubts[index] = (!is_small).then_some(Doubt { worst_error, ..doubt });
        }
        if largest_error > self.history.last().map_or(0.0, |(_, bound)| *bound) {
            // A quarter of slack keeps the list short.
            self.history.push((self.last, 1.25 * largest_error));
        }
        self.last = t;
    }

    /// Takes the estimate of a segment whose error is `part(elapsed)` of the motion's size, which never falls.
    pub(super) fn observe_part(&mut self, segment: TimeSpan, part: impl Fn(f64) -> f64) {
        let before = self.parts.last().map_or(0.0, |(_, part)| *part);
        let holds = |t: f64| before + part(t - segment.start) <= TRUSTED;
        if !holds(segment.end) {
            self.give_up(crate::numerics::bisect([segment.start, segment.end], holds));
        }
        self.parts.push((segment.end, before + part(segment.length())));
        self.last = segment.end;
    }

    /// Nothing after `t` is to be trusted.
    pub(super) fn give_up(&mut self, t: f64) {
        self.lost = Some(self.lost.map_or(t, |lost| lost.min(t)));
    }

    /// Whether no later estimate can help any more.
    pub(super) fn is_lost(&self) -> bool {
        self.lost.is_some()
    }

    /// The last time that can be trusted if there are no more estimates. `None` if they all can.
    pub(super) fn end(&self) -> Option<f64> {
        self.doubts.iter().flatten().map(|doubt| doubt.times[0]).chain(self.lost).reduce(f64::min)
    }

    /// The largest estimate up to time `t`, for a motion of this `size`.
    pub(super) fn error_by(&self, t: f64, size: f64) -> f64 {
        let error = self.history.iter().rfind(|(since, _)| *since < t).map_or(0.0, |(_, bound)| *bound);
        let segment = self.parts.partition_point(|(end, _)| *end < t);
        // Within a segment the part grows about evenly.
        let part = self
            .parts
            .get(segment)
            .or(self.parts.last())
            .map_or(0.0, |(end, part)| part.min(part * (t - self.span.start) / (end - self.span.start)));
        error + part * size
    }
}
