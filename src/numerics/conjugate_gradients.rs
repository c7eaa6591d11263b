//! `matrix·x = b` for a symmetric matrix that is only ever applied (Nocedal and Wright, Numerical Optimization, 5.1).
//!
//! The solution is the lowest point of `½·xᵀ·matrix·x − bᵀ·x`. Each iteration goes to the lowest point along one
//! direction, and chooses the next so that it does not undo that. Dividing by the matrix's diagonal first evens out
//! the scales of the unknowns, which takes far fewer iterations.

use super::{dot, update};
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
        let mut size = self.scale_residual(diagonal);
        self.direction.clone_from(&self.scaled);
        let goal = size * R::of(accuracy * accuracy);
        for iteration in 0..iterations {
            apply(&self.direction, &mut self.response);
            let curvature = dot(&self.direction, &self.response);
            if curvature <= R::ZERO {
                return Some(if iteration == 0 || curvature == R::ZERO { R::ONE } else { size / -curvature });
            }
            let step = size / curvature;
            update(x, &self.direction, move |x, direction| x + direction * step);
            update(&mut self.residual, &self.response, move |residual, response| residual - response * step);
            let size_before = std::mem::replace(&mut size, self.scale_residual(diagonal));
            if size <= goal {
                break;
            }
            let kept = size / size_before;
            update(&mut self.direction, &self.scaled, move |direction, scaled| scaled + direction * kept);
        }
        None
    }

    /// Gives the square of the residual's size, in the scale of the diagonal.
    fn scale_residual(&mut self, diagonal: &[R]) -> R {
        self.scaled.clone_from(&self.residual);
        update(&mut self.scaled, diagonal, move |residual, diagonal| residual / diagonal);
        dot(&self.residual, &self.scaled)
    }
}
