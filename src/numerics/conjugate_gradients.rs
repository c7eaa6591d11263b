//! `matrix·x = b` for a symmetric matrix that is only ever applied (Nocedal and Wright, Numerical Optimization, 5.1).
//!
//! The solution is the lowest point of `½·xᵀ·matrix·x − bᵀ·x`. Each iteration goes to the lowest point along one
//! direction, and chooses the next so that it does not undo that. Dividing by the matrix's diagonal first evens out
//! the scales of the unknowns, which takes far fewer iterations.

use std::array::from_fn;

use super::{dot, update, vectorised};
use crate::formula::Real;

/// Arrays that solves reuse.
#[derive(Debug, Default)]
pub(crate) struct ConjugateGradients<R> {
    /// `b − matrix·x`, and the same over the diagonal.
    residual: Vec<R>,
    scaled: Vec<R>,
    pub direction: Vec<R>,
    /// The matrix times the direction.
    response: Vec<R>,
}

impl<R: Real> ConjugateGradients<R> {
    /// Adds the solution to `x`, until the residual is the part `accuracy` of `b` or the iterations are used up.
    ///
    /// If the matrix curves down along [`Self::direction`] there is no lowest point. The solve then stops, and gives
    /// a step along that direction that still leads downhill.
    pub(crate) fn solve(
        &mut self,
        apply: impl Fn(&[R], &mut [R]),
        diagonal: &[R],
        b: &[R],
        accuracy: f64,
        iterations: usize,
        x: &mut [R],
    ) -> Option<R> {
        self.residual.clear();
        self.residual.extend(b);
        self.response.resize(b.len(), R::ZERO);
        self.scaled.clone_from(&self.residual);
        update(&mut self.scaled, diagonal, move |residual, diagonal| residual / diagonal);
        // The square of the residual's size, in the scale of the diagonal.
        let mut size = dot(&self.residual, &self.scaled);
        self.direction.clone_from(&self.scaled);
        let goal = size * R::of(accuracy * accuracy);
        for iteration in 0..iterations {
            apply(&self.direction, &mut self.response);
            let curvature = dot(&self.direction, &self.response);
            if curvature <= R::ZERO {
                return Some(if iteration == 0 || curvature == R::ZERO { R::ONE } else { size / -curvature });
            }
            let step = size / curvature;
            let Self { residual, scaled, direction, response } = self;
            let size_before = size;
            size = vectorised(
                #[inline(always)]
                || move_along(step, [direction, response, diagonal], x, residual, scaled),
            );
            if size <= goal {
                break;
            }
            let kept = size / size_before;
            update(&mut self.direction, &self.scaled, move |direction, scaled| scaled + direction * kept);
        }
        None
    }
}

/// Moves `x` by `step` times the direction, and its residual with it, in one pass over the arrays. Gives the residual's
/// new size, summed in the order of [`dot`].
#[inline(always)]
fn move_along<R: Real>(step: R, given: [&[R]; 3], x: &mut [R], residual: &mut [R], scaled: &mut [R]) -> R {
    let [(direction, last_direction), (response, last_response), (diagonal, last_diagonal)] =
        given.map(<[R]>::as_chunks::<8>);
    let [(x, last_x), (residual, last_residual), (scaled, last_scaled)] =
        [x, residual, scaled].map(<[R]>::as_chunks_mut::<8>);
    let mut totals = [R::ZERO; 8];
    let given = direction.iter().zip(response).zip(diagonal);
    for (((x, residual), scaled), ((&direction, &response), &diagonal)) in
        x.iter_mut().zip(residual).zip(scaled).zip(given)
    {
        let left: [R; 8] = from_fn(
            #[inline(always)]
            |i| residual[i] - response[i] * step,
        );
        let over: [R; 8] = from_fn(
            #[inline(always)]
            |i| left[i] / diagonal[i],
        );
        *x = from_fn(
            #[inline(always)]
            |i| x[i] + direction[i] * step,
        );
        totals = from_fn(
            #[inline(always)]
            |i| totals[i] + left[i] * over[i],
        );
        (*residual, *scaled) = (left, over);
    }
    let mut rest = R::ZERO;
    for i in 0..last_x.len() {
        last_x[i] += last_direction[i] * step;
        last_residual[i] -= last_response[i] * step;
        last_scaled[i] = last_residual[i] / last_diagonal[i];
        rest += last_residual[i] * last_scaled[i];
    }
    totals.into_iter().fold(rest, |total, part| total + part)
}
