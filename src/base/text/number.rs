//! Numbers as people read them.

/// `value` to `digits` significant digits, as a mantissa and, if it is very large or small, a
/// power of ten. Trailing zeros are dropped.
fn split(value: f64, digits: usize) -> (String, Option<i32>) {
    if value == 0.0 || !value.is_finite() {
        return ((value + 0.0).to_string(), None);
    }
    let digits = digits.max(1);
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let exponent: i32 = exponent.parse().unwrap_or(0);
    if (-4..digits.max(6) as i32).contains(&exponent) {
        return (scientific.parse().unwrap_or(value).to_string(), None);
    }
    let trimmed = if mantissa.contains('.') { mantissa.trim_end_matches('0').trim_end_matches('.') } else { mantissa };
    (trimmed.to_owned(), Some(exponent))
}

/// For terminals and input fields: `-0.25`, `1.77e-5`.
pub(crate) fn ascii(value: f64, digits: usize) -> String {
    match split(value, digits) {
        (mantissa, Some(exponent)) => format!("{mantissa}e{exponent}"),
        (plain, None) => plain,
    }
}

/// For a box that shows a value: all of a number that someone could have typed, and five digits of any other.
pub(crate) fn whole(value: f64) -> String {
    ascii(value, if (rounded(value, 10) - value).abs() <= 1e-14 * value.abs() { 10 } else { 5 })
}

/// The number that [`ascii`] writes.
pub(crate) fn rounded(value: f64, digits: usize) -> f64 {
    ascii(value, digits).parse().unwrap_or(value)
}

/// For the window and figures: `−0.25`, `1.77×10⁻⁵`, `10⁶`.
pub(crate) fn pretty(value: f64, digits: usize) -> String {
    let text = match split(value, digits) {
        (mantissa, Some(exponent)) => match mantissa.strip_suffix('1') {
            Some(sign @ ("" | "-")) => format!("{sign}10{}", superscript(exponent)),
            _ => format!("{mantissa}×10{}", superscript(exponent)),
        },
        (plain, None) => plain.replace("inf", "∞"),
    };
    text.replace('-', "−")
}

/// As [`pretty`], with a `+` before a positive number.
pub(crate) fn signed(value: f64, digits: usize) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, pretty(value, digits))
}

/// For typeset formulas: `1.77\times 10^{-5}`.
pub(crate) fn tex(value: f64, digits: usize) -> String {
    match split(value, digits) {
        (mantissa, Some(exponent)) => format!("{mantissa}\\times 10^{{{exponent}}}"),
        (plain, None) => plain.replace("inf", "\\infty").replace("NaN", "\\mathrm{NaN}"),
    }
}

/// `1/60` for a value that is one over a whole number and has no short decimal.
fn fraction(value: f64) -> Option<String> {
    let whole = (1.0 / value).round();
    ((2.0..1e6).contains(&whole) && 1.0 / whole == value && exact(value).len() > 8).then(|| format!("1/{whole}"))
}

/// As a fraction or a multiple of π or π² where it is one, since a student copies what is shown.
pub(crate) fn symbolic(value: f64) -> Option<String> {
    let multiple = |(unit, name): (f64, &str)| {
        let times = (value / unit).round();
        let is_whole = (1.0..1000.0).contains(&times) && (times * unit / value - 1.0).abs() < 1e-14;
        is_whole.then(|| if times == 1.0 { name.to_owned() } else { format!("{times}{name}") })
    };
    let pi = std::f64::consts::PI;
    [(pi, "π"), (pi * pi, "π²")].into_iter().find_map(multiple).or_else(|| fraction(value))
}

/// A parameter in a caption or a status line: [`symbolic`] where it can be, and otherwise to four digits.
pub(crate) fn parameter(value: f64) -> String {
    symbolic(value).unwrap_or_else(|| pretty(value, 4))
}

/// A value that names a run: whole if someone could have typed it, or else as a [`parameter`].
pub(crate) fn label(value: f64) -> String {
    if rounded(value, 10) == value { pretty(value, 10) } else { parameter(value) }
}

/// As [`label`], but in a form that reads back to the same bits.
pub(crate) fn retypable(value: f64) -> String {
    symbolic(value).filter(|_| rounded(value, 10) != value).unwrap_or_else(|| exact(value))
}

/// The shortest text that reads back to the same bits.
pub(crate) fn exact(value: f64) -> String {
    ryu::Buffer::new().format(value).trim_end_matches(".0").to_owned()
}

/// `-12` as `⁻¹²`.
pub(crate) fn superscript(value: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    value.to_string().chars().map(|c| c.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_constants_are_shown_as_symbols() {
        let shown = [std::f64::consts::TAU.powi(2), 1.0 / 60.0, 39.48, 0.0].map(symbolic);
        assert_eq!(shown.each_ref().map(Option::as_deref), [Some("4π²"), Some("1/60"), None, None]);
    }

    #[test]
    fn rounds_to_significant_digits() {
        assert_eq!(pretty(-0.000_918_317, 2), "−0.00092");
        assert_eq!(pretty(1.767e-5, 3), "1.77×10⁻⁵");
        assert_eq!(pretty(179.8, 3), "180");
        assert_eq!(pretty(999_999.9, 3), "10⁶");
        assert_eq!(pretty(-0.0, 3), "0");
        assert_eq!(signed(0.25, 3), "+0.25");
        assert_eq!(ascii(-2.4e8, 6), "-2.4e8");
        assert_eq!(tex(1.5e-7, 3), "1.5\\times 10^{-7}");
    }

    #[test]
    fn exact_text_reads_back() {
        for value in [0.1 + 0.2, 100.0, -0.0, 5e-324, f64::MAX, 1e21] {
            assert_eq!(exact(value).parse::<f64>().unwrap().to_bits(), value.to_bits());
        }
    }
}
