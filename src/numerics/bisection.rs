//! The place where a condition stops holding, found by halving.

use std::convert::Infallible;

/// Narrows `[inside, outside]` until its ends are neighbouring numbers, or within `resolution` of each other. `holds`
/// is true at `inside` and false at `outside`, and stays so. It is not asked at the ends.
pub(crate) fn try_bisect<E>(
    [mut inside, mut outside]: [f64; 2],
    resolution: f64,
    mut holds: impl FnMut(f64) -> Result<bool, E>,
) -> Result<[f64; 2], E> {
    while (outside - inside).abs() > resolution
        && let middle = inside.midpoint(outside)
        && middle != inside
        && middle != outside
    {
        if holds(middle)? { inside = middle } else { outside = middle }
    }
    Ok([inside, outside])
}

/// The last place from `inside` towards `outside` at which `holds` is true.
pub(crate) fn bisect([inside, outside]: [f64; 2], mut holds: impl FnMut(f64) -> bool) -> f64 {
    // Towards 0 there are always closer numbers, so the search also ends after 64 halvings.
    let resolution = (outside - inside).abs() / 2f64.powi(64);
    let Ok([last, _]) = try_bisect::<Infallible>([inside, outside], resolution, |middle| Ok(holds(middle)));
    last
}
