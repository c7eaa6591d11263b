//! What a run remembers of its `when` lines. A line fires as its condition becomes true, so the state alone cannot say.

use super::State;
use crate::base::i18n::tr;

/// A line that fires again within this part of the time so far has piled up: the time has only six digits left to tell
/// the two apart with.
const SHORTEST_GAP: f64 = 1e-10;
/// Round-off in the state may keep gaps from shrinking that far. So many in a row below this part have piled up too.
const SHORT_GAP: f64 = 1e-6;
const MOST_SHORT_GAPS: u32 = 100;

/// Empty for a system with no such lines.
#[derive(Clone, Debug, Default)]
pub(crate) struct Latches {
    pub(super) lines: Vec<Latch>,
    /// How often a line has changed the state.
    pub resets: u64,
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Latch {
    pub side: Side,
    last_fired: f64,
    short_gaps: u32,
}

/// Where the state was last seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// The condition was false, so the line is ready to fire.
    Outside,
    Inside,
    /// It is inside by no more than round-off, and has been sent back out, as a ball is that has just bounced.
    Leaving,
}

/// Why the motion does not go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ending {
    pub t: f64,
    pub cause: EndingCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EndingCause {
    /// The line with this index has `stop`.
    Stop(usize),
    PileUp,
    /// With the limit on the events in one step.
    TooMany(u64),
}

/// One line at one time that it fired.
#[derive(Clone, Debug)]
pub(crate) struct Firing {
    pub line: usize,
    pub t: f64,
    /// Since it last fired. NaN the first time.
    pub gap: f64,
    /// Before any action.
    pub state: State,
    /// What the lines that were due together have left, if this is the last of them and they have changed the state.
    pub after: Option<State>,
}

impl Latches {
    /// As `clone_from`, without allocating.
    #[inline]
    pub(crate) fn copy_from(&mut self, Self { lines, resets, ending }: &Self) {
        if !(lines.is_empty() && self.lines.is_empty()) {
            self.lines.clone_from(lines);
        }
        (self.resets, self.ending) = (*resets, *ending);
    }

    pub(super) fn new(holds: impl IntoIterator<Item = bool>) -> Self {
        let latch = |holds: bool| Latch {
            side: if holds { Side::Inside } else { Side::Outside },
            last_fired: f64::NAN,
            short_gaps: 0,
        };
        Self { lines: holds.into_iter().map(latch).collect(), resets: 0, ending: None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Round-off may start a step a last digit before the firing that ended the one before it, where a condition on the time is still false.
    pub(super) fn not_before_a_firing(&self, t: f64) -> f64 {
        self.lines.iter().fold(t, |t, latch| t.max(latch.last_fired))
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.lines[..])
    }
}

impl Latch {
    /// Notes that its line fires at time `t`. Gives the gap, and whether that shows a pile-up in a run of this `length` so far.
    pub(super) fn fire(&mut self, t: f64, length: f64) -> (f64, bool) {
        let gap = t - std::mem::replace(&mut self.last_fired, t);
        self.short_gaps = if gap < SHORT_GAP * length { self.short_gaps + 1 } else { 0 };
        // One that turns back before it has left makes a hop too small for the state to hold.
        let has_not_left = std::mem::replace(&mut self.side, Side::Inside) == Side::Leaving;
        (gap, has_not_left || gap <= SHORTEST_GAP * length || self.short_gaps > MOST_SHORT_GAPS)
    }
}

impl EndingCause {
    /// A clause that follows the time.
    pub(crate) fn describe(self) -> String {
        match self {
            Self::Stop(line) => tr!(event_n_stops_it, n = line + 1),
            Self::PileUp => tr!(its_events_pile_up).to_owned(),
            Self::TooMany(limit) => tr!(too_many_events_in_a_step, limit = limit),
        }
    }
}
