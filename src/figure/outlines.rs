//! The outlines of a mass and of its spring, in any units.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec2;

/// A square with round corners.
pub(crate) fn block(centre: DVec2, half: f64) -> impl Iterator<Item = DVec2> {
    (0..20u8).map(move |index| {
        let quarter = DVec2::from_angle(f64::from(index / 5) * FRAC_PI_2);
        let round = DVec2::from_angle(f64::from(index % 5) * FRAC_PI_2 / 4.0);
        centre + quarter.rotate(0.72 + 0.28 * round) * half
    })
}

/// A helix seen a little from one end, with a straight lead at each.
pub(crate) fn coil(from: DVec2, to: DVec2, radius: f64, turns: u32) -> Vec<DVec2> {
    const PER_TURN: u32 = 14;
    let length = from.distance(to);
    let along = (to - from).normalize_or(DVec2::X);
    let lead = (0.12 * length).min(radius);
    let loop_width = (0.42 * radius).min(0.08 * length);
    let count = turns * PER_TURN + PER_TURN / 2;
    let point = |index: u32| {
        let (sin, cos) = (PI + TAU * f64::from(index) / f64::from(PER_TURN)).sin_cos();
        let advance = (length - 2.0 * (lead + loop_width)) * f64::from(index) / f64::from(count);
        from + along * (lead + loop_width * (1.0 + cos) + advance) - along.perp() * radius * sin
    };
    [from].into_iter().chain((0..=count).map(point)).chain([to]).collect()
}
