//! Choosing a few places that stand for many.

/// A fraction between 0 and 1 for each index. Multiples of the golden ratio cover that range evenly at every count,
/// and never fall in with a period.
pub(crate) fn scattered(index: usize) -> f64 {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    (index as f64 * GOLDEN_RATIO).fract()
}

/// A weight between 1 and 2 for each index, so that a sum of like terms cannot cancel.
pub(crate) fn uneven_weight(index: usize) -> f64 {
    1.0 + (index as f64 * 0.618).fract()
}

/// The rows of a table at which some column is at its least or its greatest, in order. A curve through those rows
/// alone loses no peak. Of equal values the last counts, and NaN never does.
pub(crate) fn extreme_rows(columns: impl IntoIterator<Item = impl Iterator<Item = f64>>) -> Vec<usize> {
    let mut rows = Vec::new();
    for column in columns {
        let mut least = (usize::MAX, f64::INFINITY);
        let mut greatest = (usize::MAX, f64::NEG_INFINITY);
        for (row, value) in column.enumerate() {
            least = if value <= least.1 { (row, value) } else { least };
            greatest = if value >= greatest.1 { (row, value) } else { greatest };
        }
        rows.extend([least.0, greatest.0].into_iter().filter(|&row| row != usize::MAX));
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}
