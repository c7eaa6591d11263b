//! Springs arranged for vector instructions.
//!
//! Springs that join `i` to `i + offset` for consecutive `i` form a run. A loop over a run reads
//! and writes consecutive numbers, with no indirection. A cloth is six long runs.

use std::array::from_fn;
use std::ops::Range;

use super::{Spring, Totals};
use crate::formula::Real;

/// The most springs in a run, so that a run's forces fit a small buffer on the stack.
pub(super) const RUN: usize = 256;
/// A system whose runs are no longer than this gets a buffer that is quicker to clear.
pub(super) const SHORT_RUN: usize = 8;
/// Runs this close are joined with dead slots, which cost less than ending a loop. Two bridges
/// the end of a cloth's row.
const BRIDGE: usize = 2;
/// The fewest springs that are worth a thread of their own.
const SPRINGS_OF_A_THREAD: usize = 10_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct SpringRun {
    /// The lower-numbered end of the first spring.
    pub first: usize,
    pub offset: usize,
    pub slot: usize,
    pub len: usize,
}

/// One slot per spring, in the order of the runs.
#[derive(Debug, Default)]
pub(super) struct SpringTable {
    pub runs: Vec<SpringRun>,
    pub stiffness: Vec<f64>,
    pub rest: Vec<f64>,
    pub dashpot: Vec<f64>,
    /// For 1D: the length is `sign·(x[upper] − x[lower])`.
    pub sign: Vec<f64>,
    /// The lengths past which it breaks.
    pub longest: Vec<f64>,
    pub shortest: Vec<f64>,
    /// By the model's spring number.
    pub slot_of: Vec<usize>,
    pub has_dashpots: bool,
    /// The most springs in one of the runs.
    pub longest_run: usize,
    /// Into how many ranges of particles the work is worth cutting. At least 1.
    pub most_parts: usize,
}

/// What every loop over the springs of a run reads of them.
pub(super) struct Columns<'a> {
    pub stiffness: &'a [f64],
    pub rest: &'a [f64],
    pub dashpot: &'a [f64],
    pub sign: &'a [f64],
}

impl SpringTable {
    #[inline(always)]
    pub(super) fn columns(&self, run: &SpringRun) -> Columns<'_> {
        Columns {
            stiffness: run.part(&self.stiffness),
            rest: run.part(&self.rest),
            dashpot: run.part(&self.dashpot),
            sign: run.part(&self.sign),
        }
    }

    pub(super) fn new(springs: &[Spring]) -> Self {
        let key = |index: &usize| {
            let [a, b] = springs[*index].ends;
            (a.abs_diff(b), a.min(b))
        };
        let mut order: Vec<usize> = (0..springs.len()).collect();
        order.sort_by_key(key);
        let mut table = Self { slot_of: vec![0; springs.len()], ..Self::default() };
        for index in order {
            let (offset, first) = key(&index);
            let slot = match table.runs.last_mut() {
                Some(run)
                    if run.offset == offset
                        && (run.first + run.len..=run.first + run.len + BRIDGE).contains(&first)
                        && first - run.first < RUN =>
                {
                    run.len = first - run.first + 1;
                    run.slot + run.len - 1
                }
                _ => {
                    table.runs.push(SpringRun { first, offset, slot: table.rest.len(), len: 1 });
                    table.rest.len()
                }
            };
            table.slot_of[index] = slot;
            table.put(slot, &springs[index]);
        }
        table.longest_run = table.runs.iter().map(|run| run.len).max().unwrap_or(0);
        // Springs across a cut are worked out on both sides of it, so a part must be much longer than they are.
        let particles = table.runs.iter().map(|run| run.first + run.offset + run.len).max().unwrap_or(0);
        let widest = table.runs.iter().map(|run| run.offset).max().unwrap_or(1);
        table.most_parts = (springs.len() / SPRINGS_OF_A_THREAD).min(particles / (8 * widest)).max(1);
        table
    }

    fn put(&mut self, slot: usize, spring: &Spring) {
        let limit = |factor: Option<f64>, never: f64| factor.map_or(never, |factor| factor * spring.rest_length);
        for (column, value) in [
            (&mut self.stiffness, spring.stiffness),
            (&mut self.rest, spring.rest_length),
            (&mut self.dashpot, spring.dashpot),
            (&mut self.sign, if spring.ends[0] < spring.ends[1] { spring.sign } else { -spring.sign }),
            (&mut self.longest, limit(spring.break_above, f64::INFINITY)),
            (&mut self.shortest, limit(spring.break_below, f64::NEG_INFINITY)),
        ] {
            column.resize(slot, 0.0);
            column.push(value);
        }
        self.has_dashpots |= spring.dashpot != 0.0;
    }
}

/// The forces of a run's springs, by axis. It starts on a cache line, so that no vector is stored across two.
#[repr(align(64))]
pub(super) struct Pulls<R, const D: usize, const N: usize>(pub [[R; N]; D]);

/// A quantity at both ends of each spring of a run.
pub(super) struct Ends<'a, R, const D: usize> {
    lower: [&'a [R]; D],
    upper: [&'a [R]; D],
}

impl<R: Real, const D: usize> Ends<'_, R, D> {
    #[inline(always)]
    pub(super) fn swapped(self) -> Self {
        Self { lower: self.upper, upper: self.lower }
    }

    /// Upper end minus lower end, for the run's `i`th spring.
    #[inline(always)]
    pub(super) fn difference(&self, i: usize) -> [R; D] {
        from_fn(
            #[inline(always)]
            |axis| self.upper[axis][i] - self.lower[axis][i],
        )
    }
}

impl SpringRun {
    #[inline(always)]
    pub(super) fn slots(&self) -> Range<usize> {
        self.slot..self.slot + self.len
    }

    /// This run's part of a column that has one number per slot.
    #[inline(always)]
    pub(super) fn part<'a, T>(&self, column: &'a [T]) -> &'a [T] {
        &column[self.slot..][..self.len]
    }

    #[inline(always)]
    pub(super) fn ends<'a, R, const D: usize>(&self, values: &'a [R]) -> Ends<'a, R, D> {
        let count = values.len() / D;
        let mut ends = Ends { lower: [values; D], upper: [values; D] };
        for axis in 0..D {
            ends.lower[axis] = &values[axis * count + self.first..][..self.len];
            ends.upper[axis] = &values[axis * count + self.first + self.offset..][..self.len];
        }
        ends
    }

    /// The part of it that may pull on these particles.
    #[inline(always)]
    pub(super) fn reaching(&self, particles: Range<usize>) -> Option<Self> {
        let first = self.first.max(particles.start.saturating_sub(self.offset));
        let end = (self.first + self.len).min(particles.end);
        (first < end).then(|| Self { first, slot: self.slot + (first - self.first), len: end - first, ..*self })
    }

    /// Adds `pulls` to the lower ends and takes them from the upper ends, as far as `totals` has them.
    #[inline(always)]
    pub(super) fn scatter<R: Real, const D: usize, const N: usize>(&self, pulls: &[[R; N]; D], totals: &mut Totals<R>) {
        let Range { start, end } = totals.particles();
        let within = |from: usize, to: usize| (self.first + from).max(start)..(self.first + to).min(end);
        // The particles that are both a lower and an upper end are visited once.
        let lower = within(0, self.offset.min(self.len));
        let both = within(self.offset, self.len);
        let upper = within(self.offset.max(self.len), self.offset + self.len);
        let places = |particles: &Range<usize>| particles.start - start..particles.end - start;
        for (pulls, totals) in pulls.iter().zip(totals.axes()) {
            let on_lower_ends = |particles: &Range<usize>| &pulls[particles.start - self.first..];
            let on_upper_ends = |particles: &Range<usize>| &pulls[particles.start - self.first - self.offset..];
            if !lower.is_empty() {
                for (total, &pull) in totals[places(&lower)].iter_mut().zip(on_lower_ends(&lower)) {
                    *total += pull;
                }
            }
            if !both.is_empty() {
                let pulls = on_lower_ends(&both).iter().zip(on_upper_ends(&both));
                for (total, (&lower, &upper)) in totals[places(&both)].iter_mut().zip(pulls) {
                    *total = (*total + lower) - upper;
                }
            }
            if !upper.is_empty() {
                for (total, &pull) in totals[places(&upper)].iter_mut().zip(on_upper_ends(&upper)) {
                    *total -= pull;
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn dot<R: Real, const D: usize>(a: [R; D], b: [R; D]) -> R {
    let mut total = a[0] * b[0];
    for axis in 1..D {
        total += a[axis] * b[axis];
    }
    total
}

/// A spring's length and unit direction.
#[inline(always)]
pub(super) fn geometry<R: Real, const D: usize>(span: [R; D], sign: f64) -> (R, [R; D]) {
    let length = length(span, sign);
    (length, direction(span, sign, length))
}

#[inline(always)]
pub(super) fn length<R: Real, const D: usize>(span: [R; D], sign: f64) -> R {
    if D == 1 { R::of(sign) * span[0] } else { dot(span, span).sqrt() }
}

/// At length 0 a spring has no direction, so it gives no force.
#[inline(always)]
pub(super) fn direction<R: Real, const D: usize>(span: [R; D], sign: f64, length: R) -> [R; D] {
    if D == 1 {
        return [R::of(sign); D];
    }
    let inverse = if length > R::ZERO { R::ONE / length } else { R::ZERO };
    from_fn(
        #[inline(always)]
        |axis| span[axis] * inverse,
    )
}

/// Calls a function that is generic over the dimension and over whether there are dashpots, with
/// the widest vector instructions available.
macro_rules! specialised {
    ($world:expr, $function:ident $arguments:tt) => {
        match ($world.dimension(), $world.table.has_dashpots) {
            (1, false) => specialised!(@ $world, $function, 1, false, $arguments),
            (1, true) => specialised!(@ $world, $function, 1, true, $arguments),
            (2, false) => specialised!(@ $world, $function, 2, false, $arguments),
            (2, true) => specialised!(@ $world, $function, 2, true, $arguments),
            (_, false) => specialised!(@ $world, $function, 3, false, $arguments),
            (_, true) => specialised!(@ $world, $function, 3, true, $arguments),
        }
    };
    (@ $world:expr, $function:ident, $dimension:literal, $dashpots:literal, ($($argument:expr),*)) => {
        $crate::numerics::vectorised(#[inline(always)] || $function::<_, $dimension, $dashpots>($world, $($argument),*))
    };
}
pub(super) use specialised;
