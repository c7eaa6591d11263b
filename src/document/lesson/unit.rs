//! The unit after an exercise's result, or after a student's answer.

use crate::base::text::plain_text;

/// The powers of length, mass, time and angle.
type Dimension = [i32; 4];

const LENGTH: Dimension = [1, 0, 0, 0];
const MASS: Dimension = [0, 1, 0, 0];
const TIME: Dimension = [0, 0, 1, 0];
const ANGLE: Dimension = [0, 0, 0, 1];

/// Each with its spellings, and its size in SI units by definition.
const UNITS: [(&str, Dimension, f64); 13] = [
    ("m metre metres meter meters 米", LENGTH, 1.0),
    ("公里", LENGTH, 1e3),
    ("g gram grams 克", MASS, 1e-3),
    ("s sec second seconds 秒", TIME, 1.0),
    ("min minute minutes 分钟", TIME, 60.0),
    ("h hour hours 小时", TIME, 3600.0),
    ("Hz hz hertz fps 赫兹", [0, 0, -1, 0], 1.0),
    ("N newton newtons 牛 牛顿", [1, 1, -2, 0], 1.0),
    ("Ns", [1, 1, -1, 0], 1.0),
    ("J joule joules 焦 焦耳", [2, 1, -2, 0], 1.0),
    ("W watt watts 瓦", [2, 1, -3, 0], 1.0),
    ("rad radian radians 弧度", ANGLE, 1.0),
    ("° deg degree degrees 度", ANGLE, std::f64::consts::PI / 180.0),
];
const PREFIXES: [(&str, f64); 4] =
    [("k kilo 千", 1e3), ("c centi 厘", 1e-2), ("m milli 毫", 1e-3), ("µ μ u micro 微", 1e-6)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unit {
    dimension: Dimension,
    size: f64,
}

impl Unit {
    /// Such as `ms`, `N·s`, `m/s²` or `米每秒`.
    pub(super) fn read(text: &str) -> Option<Self> {
        let text = text.replace('²', "^2").replace('³', "^3").replace(['·', '⋅'], " ");
        let text = plain_text(&text).replace(" per ", "/").replace('每', "/");
        let mut unit = Self { dimension: [0; 4], size: 1.0 };
        for (place, product) in text.split('/').enumerate() {
            for factor in product.trim().split([' ', '*']) {
                let (name, power) = factor.split_once('^').unwrap_or((factor, "1"));
                let power = i32::from(power.parse::<i8>().ok()?) * if place == 0 { 1 } else { -1 };
                let named = Self::named(name)?;
                unit.size *= named.size.powi(power);
                unit.dimension.iter_mut().zip(named.dimension).for_each(|(sum, own)| *sum += own * power);
            }
        }
        Some(unit)
    }

    fn named(name: &str) -> Option<Self> {
        let bare = |name: &str| {
            let (_, dimension, size) =
                UNITS.into_iter().find(|(names, ..)| names.split(' ').any(|known| known == name))?;
            Some(Self { dimension, size })
        };
        let mut prefixes = PREFIXES.iter().flat_map(|(names, size)| names.split(' ').map(move |prefix| (prefix, size)));
        bare(name).or_else(|| {
            prefixes.find_map(|(prefix, size)| {
                bare(name.strip_prefix(prefix)?).map(|unit| Self { size: unit.size * size, ..unit })
            })
        })
    }

    /// The longest unit that `text` starts with, and how it is written there.
    pub(super) fn starting(text: &str) -> Option<(String, Self)> {
        /// Characters: enough for "kilometres per second".
        const LONGEST: usize = 24;
        let text = text.trim_start();
        let ends: Vec<usize> = text.char_indices().map(|(at, c)| at + c.len_utf8()).take(LONGEST).collect();
        let whole_words = ends.into_iter().filter(|&end| !text[end..].starts_with(|c: char| c.is_ascii_alphabetic()));
        whole_words.rev().find_map(|end| Some((text[..end].trim().to_owned(), Self::read(&text[..end])?)))
    }

    /// How many of `other` there are in one of this, if they measure the same kind of thing.
    pub(super) fn over(self, other: &Self) -> Option<f64> {
        (self.dimension == other.dimension).then_some(self.size / other.size)
    }
}
