//! Newmark's method (Newmark 1959, as cited by OpenFOAM's rigid-body solver). Order 2 if `γ = ½`, and otherwise 1.
//!
//! `x' = x + v·dt + ((½ − β)·a + β·a')·dt²` and `v' = v + ((1 − γ)·a + γ·a')·dt`. The second equation gives `a'` in terms
//! of `v'`, which leaves one unknown and no large terms that cancel.

use super::Tuning;
use super::{About, Family};
use crate::base::i18n::tr;
use crate::methods::stepper::{Next, Start, StateVector, Stepper};

#[inline(always)]
pub(super) fn step<S: Stepper>(s: &mut S) -> Next<S> {
    step_with(s, Tuning::USUAL)
}

#[inline(always)]
pub(super) fn step_with<S: Stepper>(s: &mut S, Tuning { beta, gamma, .. }: Tuning) -> Next<S> {
    let Start { x, v, t, dt, .. } = s.start();
    let ratio = beta / gamma;
    let a = s.acceleration("a", x, v, t);
    let v_known = s.define("v₁", v + a * ((1.0 - gamma) * dt));
    let x_known = s.define("x₁", x + v * ((1.0 - ratio) * dt) + a * ((0.5 - ratio) * dt * dt));
    // v' = v₁ + a(x₁ + v'·dt·β/γ, v', t + dt)·γ·dt
    let end = s.solve_apart("y'", StateVector { x: x_known, v: v_known }, t + dt, [ratio * dt, gamma * dt]);
    s.define_state("y'", end.state).into()
}

pub(super) const ABOUT: About = About {
    id: "newmark",
    aliases: &["newmark-beta"],
    family: Family::Implicit,
    order: 2,
    needs_velocities: true,
    name: || tr!(newmark),
    summary: || tr!(about_newmark),
    in_brief: || tr!(newmark_in_brief),
};
