//! Sizes and sums of lists of numbers, in loops that give the same bits at any vector width.

use std::borrow::Borrow;

use glam::DVec2;

use crate::formula::Real;

/// Runs `work` with the widest vector instructions that this processor has. Only what is inlined
/// into it gains, so mark the closure `#[inline(always)]`. Rust never fuses or reorders floating
/// point operations, so the result is the same on every path.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// As [`vectorised`], for work on `len` numbers. For a handful, choosing the instructions would cost more than they save.
#[inline(always)]
pub(crate) fn vectorised_if_long(len: usize, work: impl FnOnce()) {
    if len < 16 { work() } else { vectorised(work) }
}

/// The sum of `term(a[i], b[i])`, in eight running totals so that it vectorises in a fixed order.
#[inline(always)]
pub(crate) fn sum_of<R: Real>(a: &[R], b: &[R], term: impl Fn(R, R) -> R) -> R {
    let (a, a_rest) = a.as_chunks::<8>();
    let (b, b_rest) = b.as_chunks::<8>();
    let mut totals = [R::ZERO; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            totals[lane] += term(a[lane], b[lane]);
        }
    }
    let rest = a_rest.iter().zip(b_rest).fold(R::ZERO, |total, (&a, &b)| total + term(a, b));
    totals.into_iter().fold(rest, |total, part| total + part)
}

pub(crate) fn dot<R: Real>(a: &[R], b: &[R]) -> R {
    vectorised(
        #[inline(always)]
        || sum_of(a, b, |a, b| a * b),
    )
}

/// `target[i] = rule(target[i], other[i])`.
pub(crate) fn update<R: Real>(target: &mut [R], other: &[R], rule: impl Fn(R, R) -> R) {
    vectorised(
        #[inline(always)]
        move || target.iter_mut().zip(other).for_each(|(entry, &other)| *entry = rule(*entry, other)),
    );
}

/// Makes `to` the numbers of `from` times `factor`, in its own precision.
pub(crate) fn convert<R: Real, S: Real>(to: &mut Vec<R>, from: &[S], factor: f64) {
    to.resize(from.len(), R::ZERO);
    vectorised(
        #[inline(always)]
        move || to.iter_mut().zip(from).for_each(|(to, from)| *to = R::of(from.wide() * factor)),
    );
}

/// The larger of two sizes, or NaN if either is. `f64::max` would drop the NaN, and a failure would pass for a small error.
#[inline]
pub(crate) fn worse(a: f64, b: f64) -> f64 {
    if b > a || b.is_nan() { b } else { a }
}

/// The largest absolute value: 0 if there are none, and NaN if any is.
#[inline]
pub(crate) fn largest(values: impl IntoIterator<Item = impl Borrow<f64>>) -> f64 {
    // The bits of sizes are in the order of their values, with NaN last, and are quicker to compare.
    f64::from_bits(values.into_iter().fold(0, |most, value| most.max(value.borrow().abs().to_bits())))
}

/// The [`largest`] of a long array.
pub(crate) fn largest_of<R: Real>(values: &[R]) -> f64 {
    vectorised(
        #[inline(always)]
        || largest(values.iter().map(|value| value.wide())),
    )
}

/// The lowest and the highest corner of the box round some points, if there are any.
pub(crate) fn bounding_box(points: impl Iterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    points.map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// The Euclidean length, even where the squares would overflow or underflow.
#[inline]
pub(crate) fn length(values: impl Iterator<Item = f64> + Clone) -> f64 {
    match values.clone().map(|value| value * value).sum::<f64>() {
        square if square.is_normal() => square.sqrt(),
        _ => values.fold(0.0, f64::hypot),
    }
}

/// The [`length`] of `a − b`.
#[inline(always)]
pub(crate) fn distance(a: &[f64], b: &[f64]) -> f64 {
    if let ([a], [b]) = (a, b) { (a - b).abs() } else { length(a.iter().zip(b).map(|(a, b)| a - b)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nan_is_passed_on_wherever_it_stands() {
        assert_eq!(largest([1.0, -3.0, 2.0]), 3.0);
        assert!(largest([f64::NAN, 1.0]).is_nan() && largest([1.0, f64::NAN]).is_nan());
    }

    #[test]
    fn a_distance_holds_at_any_scale() {
        for scale in [2f64.powi(-900), 1.0, 2f64.powi(900)] {
            assert_eq!(distance(&[4.0 * scale, 0.0], &[scale, 4.0 * scale]), 5.0 * scale);
        }
    }
}
