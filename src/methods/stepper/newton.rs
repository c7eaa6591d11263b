//! The solve inside an implicit step: Newton's method, with conjugate gradients for each iteration.
//!
//! The matrix is only ever applied, never assembled or factored. On cloth that measures faster than
//! a sparse factorisation (`cargo bench`), and its memory grows linearly.
//!
//! On a large system the corrections are found in single precision, which moves half as many bytes. The residual is
//! still worked out in the lane's own precision, and it alone decides when the solve is done.

use crate::formula::Real;
use crate::numerics::{ConjugateGradients, convert, dot, largest, largest_of, update, vectorised};
use crate::system::{Jacobian, World};

const MAX_ITERATIONS: usize = 200;
const MAX_INNER_ITERATIONS: usize = 500;
const MAX_HALVINGS: usize = 30;
/// After so many iterations the residual may be nothing but round-off.
const USUAL_ITERATIONS: usize = 12;
/// The tolerance, in units of round-off of the velocities.
const TOLERANCE: f64 = 256.0;
/// With fewer numbers than this, everything fits the processor's nearest caches, and single precision gains little.
const LARGE: usize = 1000;
/// Single precision is used while no entry of the diagonal is more than so many times the least mass. That ratio is about
/// the matrix's condition number, so a correction keeps three of its seven digits.
const MOST_STIFFENING: f64 = 1e4;

/// Arrays that solves reuse.
#[derive(Debug, Default)]
pub(crate) struct Newton<R> {
    matrix: Jacobian<R>,
    /// `x + w·h`.
    position: Vec<R>,
    /// `m·(v + a·h − w)`: the momentum that the guess `w` is short of.
    residual: Vec<R>,
    /// Newton's correction to `w`.
    correction: Vec<R>,
    inner: ConjugateGradients<R>,
    rough: Rough,
}

/// The equations for a correction in single precision, scaled so that their largest numbers are 1.
#[derive(Debug, Default)]
struct Rough {
    matrix: Jacobian<f32>,
    residual: Vec<f32>,
    correction: Vec<f32>,
    inner: ConjugateGradients<f32>,
}

impl<R: Real> Newton<R> {
    /// Finds `w = v + a(x + w·h[0], w, t)·h[1]`. Gives the number of force evaluations, or `None` if it
    /// did not converge.
    ///
    /// It first takes only corrections that lead downhill. A mass on a very stiff spring creeps round its circle that
    /// way, so next it takes whole corrections, which leave the circle and come back to it.
    pub(super) fn solve(&mut self, world: &World, start: (&[R], &[R]), t: R, h: [R; 2], w: &mut [R]) -> Option<u64> {
        let mut evaluations = 0;
        let is_solved = [true, false]
            .into_iter()
            .any(|is_careful| self.iterate(world, start, (t, h), (w, &mut evaluations), is_careful));
        is_solved.then_some(evaluations)
    }

    fn iterate(
        &mut self,
        world: &World,
        (x, v): (&[R], &[R]),
        (t, [reach, h]): (R, [R; 2]),
        (w, evaluations): (&mut [R], &mut u64),
        is_careful: bool,
    ) -> bool {
        for array in [&mut self.position, &mut self.residual, &mut self.correction] {
            array.resize(x.len(), R::ZERO);
        }
        let mut measure = |this: &mut Self, w: &[R]| {
            *evaluations += 1;
            this.position.copy_from_slice(x);
            update(&mut this.position, w, move |x, w| x + w * reach);
            world.acceleration(&this.position, w, t, &mut this.residual);
            let count = world.count();
            for ((residual, v), w) in this.residual.chunks_mut(count).zip(v.chunks(count)).zip(w.chunks(count)) {
                for (((residual, &v), &w), &mass) in residual.iter_mut().zip(v).zip(w).zip(world.masses()) {
                    *residual = R::of(mass) * (v + *residual * h - w);
                }
            }
        };
        w.copy_from_slice(v);
        measure(self, w);
        let mut first_excess = None;
        for iteration in 0..MAX_ITERATIONS {
            self.matrix.of_step(world, &self.position, w, [reach, h]);
            let [speed, round_off_floor] = self.sizes(world, v, w, [reach, h]);
            let excess = self.excess(world, speed, round_off_floor);
            if !excess.is_finite() {
                return false;
            } else if excess <= 1.0 && !self.may_hide_motion(world, speed, round_off_floor) {
                return true;
            }
            // Solve loosely while the matrix is still changing, and tightly near the end.
            let progress = excess / *first_excess.get_or_insert(excess);
            let accuracy = if world.is_linear() { 0.0 } else { progress.sqrt().min(0.1) };
            let is_in_round_off = excess <= 1.0 || iteration >= USUAL_ITERATIONS || !is_careful;
            self.find_correction(
                world,
                if is_in_round_off { R::EPSILON.powf(0.7) } else { accuracy.max(0.1 / excess) },
            );
            // Along a very stiff spring the residual is all round-off, and across it all motion. The correction
            // tells the two apart.
            if is_in_round_off && largest_of(&self.correction) <= R::EPSILON * (TOLERANCE * speed + round_off_floor) {
                return true;
            }

            // The residual is minus the gradient of a potential that the step minimises. Halve the
            // correction while the slope at its far end says that it overshoots that minimum.
            let slope = dot(&self.residual, &self.correction);
            let mut change = R::ONE;
            for halving in 0..MAX_HALVINGS {
                update(w, &self.correction, move |w, correction| w + correction * change);
                measure(self, w);
                if !is_careful || dot(&self.residual, &self.correction) >= R::of(-0.5) * slope {
                    break;
                }
                change = R::of(-(0.5_f64.powi(halving as i32 + 1)));
            }
        }
        false
    }

    /// The size of the velocities, and the velocity that would cross the positions in a step. Rounding a position moves
    /// the spring forces, so the second sets a floor that no solve can pass.
    fn sizes(&self, world: &World, v: &[R], w: &[R], [reach, h]: [R; 2]) -> [f64; 2] {
        let speed = largest_of(v) + largest_of(w) + (h.wide() * world.model().gravity().length()).abs();
        [speed, 4.0 * largest_of(&self.position) / reach.wide().abs().max(1e-3 * h.wide().abs())]
    }

    /// Whether the springs are so stiff that a residual within their round-off could still move a mass across them.
    fn may_hide_motion(&self, world: &World, speed: f64, round_off_floor: f64) -> bool {
        let tolerated = R::EPSILON * (TOLERANCE * speed + round_off_floor);
        let least_stiffening = (R::EPSILON.sqrt() * speed / tolerated).max(100.0);
        let mut entries = self.matrix.diagonal.iter().zip(world.masses().iter().cycle());
        world.dimension() > 1 && entries.any(|(diagonal, mass)| diagonal.wide() > least_stiffening * mass)
    }

    /// The largest residual, as a multiple of what is tolerated. NaN if any is.
    fn excess(&self, world: &World, speed: f64, round_off_floor: f64) -> f64 {
        let axes = self.residual.chunks(world.count()).zip(self.matrix.diagonal.chunks(world.count()));
        largest(axes.map(|(residual, diagonal)| {
            vectorised(
                #[inline(always)]
                || {
                    largest(residual.iter().zip(diagonal).zip(world.masses()).map(
                        move |((residual, diagonal), mass)| {
                            let diagonal = diagonal.wide();
                            let allowed =
                                R::EPSILON * (TOLERANCE * speed * diagonal + round_off_floor * (diagonal - mass).abs());
                            residual.wide() / allowed.max(f64::MIN_POSITIVE)
                        },
                    ))
                },
            )
        }))
    }

    /// Solves `matrix·correction = residual` to a relative `accuracy`.
    fn find_correction(&mut self, world: &World, accuracy: f64) {
        let Self { matrix, residual, correction, inner, rough, .. } = self;
        let is_worth_it = residual.len() >= LARGE && R::EPSILON < f32::EPSILON.into() && accuracy > f32::EPSILON.into();
        let scales = is_worth_it.then(|| [largest_of(&matrix.diagonal), largest_of(residual)]);
        let is_safe = |&[stiffest, size]: &[f64; 2]| {
            size.is_normal() && world.masses().iter().all(|mass| stiffest <= MOST_STIFFENING * mass)
        };
        let Some([stiffest, size]) = scales.filter(is_safe) else {
            return solve_linear(world, matrix, residual, accuracy, inner, correction);
        };
        rough.matrix.copy_scaled(matrix, stiffest.recip());
        convert(&mut rough.residual, residual, size.recip());
        rough.correction.resize(residual.len(), 0.0);
        solve_linear(world, &rough.matrix, &rough.residual, accuracy, &mut rough.inner, &mut rough.correction);
        convert(correction, &rough.correction, size / stiffest);
    }
}

/// By conjugate gradients, with the diagonal as preconditioner. Buckling can make the matrix indefinite; the solve then
/// stops early with a direction that still leads downhill (Nocedal and Wright's line-search Newton-CG).
fn solve_linear<R: Real>(
    world: &World,
    matrix: &Jacobian<R>,
    residual: &[R],
    accuracy: f64,
    inner: &mut ConjugateGradients<R>,
    correction: &mut [R],
) {
    correction.fill(R::ZERO);
    let apply = |change: &[R], out: &mut [R]| matrix.apply(world, change, out);
    if let Some(step) = inner.solve(apply, &matrix.diagonal, residual, accuracy, MAX_INNER_ITERATIONS, correction) {
        update(correction, &inner.direction, move |correction, direction| correction + direction * step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;

    #[test]
    fn corrections_in_single_precision_solve_the_step_to_double_precision_at_any_scale() {
        let h = 1.0 / 60.0;
        for mass in [1e-9, 1e-3, 1e6] {
            let cloth = format!("rows = 20\ncolumns = 20\nmass = {mass:e}\nstiffness = {:e}", 5e4 * mass);
            let scenario =
                Scenario::from_toml(&format!("dt = 1\nsteps = 1\ngravity = [0, -9.81, 1]\n[cloth]\n{cloth}")).unwrap();
            let (world, state) = World::start(scenario.system().as_particles().unwrap().clone());
            let (mut newton, mut w) = (Newton::<f64>::default(), state.v.clone());
            newton.solve(&world, (&state.x, &state.v), h, [h, h], &mut w).unwrap();
            assert_eq!(newton.rough.correction.len(), w.len(), "single precision was not used");
            let x: Vec<f64> = state.x.iter().zip(&w).map(|(x, w)| x + w * h).collect();
            let mut a = vec![0.0; x.len()];
            world.acceleration(&x, &w, h, &mut a);
            // A position is rounded to 10⁻¹⁶ m, and each of a dozen springs turns that into 10⁻¹³ m/s in a step.
            let gap = largest(w.iter().zip(&a).map(|(w, a)| w - a * h));
            assert!(gap < 1e-10 && largest(&w) > 0.1, "{gap:e}");
        }
    }
}
