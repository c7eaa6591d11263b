//! Choosing and naming the ticks of an axis.

use super::axis::Scale;
use crate::base::text::number;

/// The marks along one axis, lowest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Ticks {
    pub major: Vec<(f64, String)>,
    pub minor: Vec<f64>,
}

/// A set of tick values that might do.
struct Choice {
    values: Vec<f64>,
    /// The even step between them, on a linear scale.
    step: Option<f64>,
}

/// `count × 10^exponent`, as near as a float gets while the power is exact.
fn decimal(count: f64, exponent: i32) -> f64 {
    if (-22..0).contains(&exponent) { count / 10f64.powi(-exponent) } else { count * 10f64.powf(f64::from(exponent)) }
}

/// About `wanted` ticks in `range`, as near to that many as `fits` accepts.
pub(super) fn choose(
    scale: Scale,
    range: [f64; 2],
    percent: bool,
    wanted: f64,
    fits: impl Fn(&[(f64, String)]) -> bool,
) -> Ticks {
    let mut choices = powers(scale, range);
    if choices.iter().all(|choice| choice.values.len() < 3) {
        choices.extend(steps(range));
    }
    let misfit = |choice: &Choice| match choice.values.len() {
        0 => f64::INFINITY,
        1 => 100.0,
        count => (count as f64 / wanted).ln().abs(),
    };
    choices.sort_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    let major = choices.iter().map(|choice| labelled(choice, percent)).find(|ticks| fits(ticks)).unwrap_or_default();
    let mut minor = Vec::new();
    if scale == Scale::Log && range[1].log10() - range[0].log10() <= wanted {
        minor = decades(range).flat_map(|e| (1..10).map(move |m| decimal(f64::from(m), e))).collect();
        minor.retain(|value| inside(*value, range));
    }
    Ticks { major, minor }
}

fn inside(value: f64, [min, max]: [f64; 2]) -> bool {
    value >= min - min.abs() * 1e-15 && value <= max + max.abs() * 1e-15
}

fn decades([min, max]: [f64; 2]) -> std::ops::RangeInclusive<i32> {
    min.log10().floor() as i32..=max.log10().ceil() as i32
}

/// Steps of 1, 2 or 5 times a power of ten.
fn steps([min, max]: [f64; 2]) -> Vec<Choice> {
    let top = (max - min).log10().floor() as i32;
    let sizes = (top - 1..=top + 1).flat_map(|exponent| [1.0, 2.0, 5.0].map(|mantissa| (mantissa, exponent)));
    let choice = |(mantissa, exponent)| {
        let step = decimal(mantissa, exponent);
        let first = (min / step - 1e-9).ceil() as i64;
        let last = (max / step + 1e-9).floor() as i64;
        let values = || (first..=last).map(|count| decimal(count as f64 * mantissa, exponent)).collect();
        (last.saturating_sub(first) < 25).then(|| Choice { values: values(), step: Some(step) })
    };
    sizes.filter_map(choice).collect()
}

/// Every power of ten, or every second, third and so on.
fn powers(scale: Scale, range: [f64; 2]) -> Vec<Choice> {
    let exponents = match scale {
        Scale::Linear => return Vec::new(),
        Scale::Log => decades(range),
        Scale::SymLog(threshold) => decades([threshold, range[0].abs().max(range[1].abs())]),
    };
    let choice = |mut values: Vec<f64>| {
        values.retain(|value| inside(*value, range));
        Choice { values, step: None }
    };
    let every = |stride: i32| {
        let mut values: Vec<f64> = exponents.clone().filter(|e| e % stride == 0).map(|e| decimal(1.0, e)).collect();
        if scale != Scale::Log {
            values.retain(|value| scale.forward(*value) >= 0.6 * f64::from(stride));
            values = values.iter().rev().map(|value| -value).chain([0.0]).chain(values.iter().copied()).collect();
        }
        choice(values)
    };
    let span = exponents.end() - exponents.start();
    let strides = [1, 2, 3, 4, 5, 10, 20, 50, 100, 200].into_iter().filter(|s| span < 25 * s && *s <= span.max(1));
    let mut choices: Vec<Choice> = strides.map(every).collect();
    if scale == Scale::Log && choices.iter().all(|choice| choice.values.len() < 3) {
        choices.push(choice(exponents.flat_map(|e| [1.0, 2.0, 5.0].map(|m| decimal(m, e))).collect()));
    }
    choices
}

/// With a power of ten, however near to 1 the value is.
fn scientific(value: f64) -> String {
    let text = format!("{:.6e}", value.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let sign = if value < 0.0 { "−" } else { "" };
    let exponent = exponent.parse().unwrap_or(0);
    match mantissa.trim_end_matches('0').trim_end_matches('.') {
        _ if (0..2).contains(&exponent) => number::pretty(value, 7),
        "1" => format!("{sign}10{}", number::superscript(exponent)),
        mantissa => format!("{sign}{mantissa}×10{}", number::superscript(exponent)),
    }
}

/// The factor and unit that suit a fraction of this size.
fn unit(size: f64, percent: bool) -> (f64, &'static str) {
    match percent {
        false => (1.0, ""),
        // A second × after a power of ten would be read as part of it.
        true if size >= 99_999.0 => (1.0, ""),
        true if size >= 10.0 => (1.0, "×"),
        true => (100.0, " %"),
    }
}

fn is_plain(size: f64) -> bool {
    size == 0.0 || (0.000_999..99_999.0).contains(&size.abs())
}

fn written(value: f64, plain: bool, unit: &str) -> String {
    match (value == 0.0, plain) {
        (true, _) => "0".to_owned(),
        (_, true) => number::pretty(value, 8) + unit,
        (_, false) => scientific(value) + unit,
    }
}

/// One value on its own, to a few digits.
pub(super) fn label(value: f64, digits: usize, percent: bool) -> String {
    let (factor, unit) = unit(value.abs(), percent);
    let rounded = number::rounded(value * factor, digits);
    written(rounded, is_plain(rounded), unit)
}

fn labelled(choice: &Choice, percent: bool) -> Vec<(f64, String)> {
    let values = choice.values.iter().copied();
    let largest = values.clone().map(f64::abs).fold(0.0, f64::max);
    let (factor, unit) = unit(largest, percent);
    match choice.step {
        None if percent => values.map(|value| (value, label(value, 7, true))).collect(),
        None => {
            let plain = values.clone().all(is_plain) && largest <= 1000.0;
            values.map(|value| (value, written(value, plain, ""))).collect()
        }
        // A tiny range round a large value: the roundest tick in full, the rest as distances from it.
        Some(step) if largest > 2e6 * step => {
            let full = |value: f64| number::pretty(value * factor, 15) + unit;
            let base = values.clone().min_by_key(|value| full(*value).len()).unwrap_or(0.0);
            let name = |value: f64| match ((value - base) / step).round() * step * factor {
                0.0 => full(value),
                off => format!("{}{}", if off > 0.0 { "+" } else { "" }, written(off, is_plain(step * factor), unit)),
            };
            values.map(|value| (value, name(value))).collect()
        }
        Some(_) => values.map(|value| (value, written(value * factor, is_plain(largest * factor), unit))).collect(),
    }
}

/// The nearest round values that enclose a range.
pub(super) fn enclosing(scale: Scale, [min, max]: [f64; 2]) -> [f64; 2] {
    let power = |value: f64, up: bool| {
        let exponent = value.abs().log10();
        decimal(1.0, if up == (value > 0.0) { exponent.ceil() } else { exponent.floor() } as i32).copysign(value)
    };
    match scale {
        Scale::Log => [power(min, false), power(max, true)],
        Scale::SymLog(_) => [(min, false), (max, true)].map(|(end, up)| if end == 0.0 { 0.0 } else { power(end, up) }),
        Scale::Linear => {
            let exponent = ((max - min) / 1.5).log10().floor() as i32;
            let step = decimal(1.0, exponent);
            let count = if (max - min) / step > 10.0 { 5.0 } else { 1.0 };
            // A sliver past a round value is not worth a whole step.
            [(min / step / count + 0.02).floor(), (max / step / count - 0.02).ceil()]
                .map(|steps| decimal(steps * count, exponent) + 0.0)
        }
    }
}

/// Ticks at the two ends of a range from [`enclosing`].
pub(super) fn ends(scale: Scale, range: [f64; 2], percent: bool) -> Ticks {
    let step = (scale == Scale::Linear).then(|| range[1] - range[0]);
    let mut major = labelled(&Choice { values: range.to_vec(), step }, percent);
    // With zero unlabelled, the signs show that it lies between them.
    if range[0] < 0.0 && range[1] > 0.0 {
        major[1].1.insert(0, '+');
    }
    Ticks { major, minor: Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(scale: Scale, range: [f64; 2], percent: bool, wanted: f64) -> String {
        let ticks = choose(scale, range, percent, wanted, |_| true);
        ticks.major.into_iter().map(|(_, name)| name).collect::<Vec<_>>().join(" | ")
    }

    #[test]
    fn linear_ticks_are_round_and_short() {
        let linear = |range, wanted| names(Scale::Linear, range, false, wanted);
        assert_eq!(linear([-1.1, 1.1], 5.0), "−1 | −0.5 | 0 | 0.5 | 1");
        assert_eq!(linear([0.0, 0.3], 4.0), "0 | 0.1 | 0.2 | 0.3");
        assert_eq!(linear([-1e-17, 2e-17], 4.0), "−10⁻¹⁷ | 0 | 10⁻¹⁷ | 2×10⁻¹⁷");
        assert_eq!(linear([0.0, 1e30], 3.0), "0 | 5×10²⁹ | 10³⁰");
        assert_eq!(linear([5.0 - 2.5e-9, 5.0 + 2.5e-9], 3.0), "−2×10⁻⁹ | 5 | +2×10⁻⁹");
    }

    #[test]
    fn logarithmic_ticks_are_powers_of_ten() {
        assert_eq!(names(Scale::Log, [5e-7, 2.0], false, 4.0), "10⁻⁶ | 10⁻⁴ | 10⁻² | 1");
        assert_eq!(names(Scale::Log, [0.9, 11.0], false, 4.0), "1 | 2 | 5 | 10");
        assert_eq!(names(Scale::Log, [3.0, 4.0], false, 3.0), "3 | 3.5 | 4");
        assert_eq!(names(Scale::SymLog(0.01), [-0.2, 20.0], true, 7.0), "−10 % | −1 % | 0 | 1 % | 10 % | 100 % | 10×");
    }

    #[test]
    fn fewer_ticks_are_taken_when_labels_do_not_fit() {
        assert_eq!(choose(Scale::Linear, [0.0, 10.0], false, 11.0, |ticks| ticks.len() <= 4).major.len(), 3);
    }

    #[test]
    fn enclosing_ranges_are_round() {
        assert_eq!(enclosing(Scale::Linear, [-0.0031, 0.027]), [-0.01, 0.03]);
        assert_eq!(enclosing(Scale::Linear, [0.0, 179.8]), [0.0, 200.0]);
        assert_eq!(enclosing(Scale::Log, [0.02, 30.0]), [0.01, 100.0]);
    }
}
