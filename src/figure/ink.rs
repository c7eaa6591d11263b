//! Ink by role, and the themes that turn a role into a colour.

use super::hues;

/// What a colour means. A [`Theme`] decides what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ink {
    /// A built-in method's place in the registry, or one of the [`hues::spare_hues`].
    Hue(usize),
    /// One of `count` shades of a hue. The first is the faintest.
    Shade {
        hue: usize,
        place: usize,
        count: usize,
    },
    /// One of `count` even steps along the scale for the values of a varied key.
    Level {
        place: usize,
        count: usize,
    },
    /// A colour that is the same on any ground.
    Rgb([u8; 3]),
    /// The reference of the quantity that has this hue.
    Pale(usize),
    Reference,
    Text,
    Muted,
    Background,
    Good,
    Warning,
    Bad,
}

/// An ink and its opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint {
    pub ink: Ink,
    pub opacity: f32,
}

impl From<Ink> for Paint {
    fn from(ink: Ink) -> Self {
        ink.faded(1.0)
    }
}

impl Ink {
    pub(crate) fn faded(self, opacity: f32) -> Paint {
        Paint { ink: self, opacity }
    }

    /// That of a lane or a quantity.
    pub(crate) fn hue(self) -> Option<usize> {
        if let Self::Hue(hue) | Self::Shade { hue, .. } = self { Some(hue) } else { None }
    }
}

/// An sRGB colour with an opacity that is not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Colour {
    pub rgb: [u8; 3],
    pub alpha: u8,
}

impl Colour {
    const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self { rgb: [red, green, blue], alpha: 255 }
    }

    pub(super) fn faded(self, opacity: f32) -> Self {
        Self { alpha: (f32::from(self.alpha) * opacity).round() as u8, ..self }
    }

    /// The colour at this part of a scale with five even stops.
    pub(super) fn along(stops: [Self; 5], part: f32) -> Self {
        let at = (4.0 * part).clamp(0.0, 4.0);
        let below = (at as usize).min(3);
        stops[below].towards(stops[below + 1], at - below as f32)
    }

    /// This colour, moved a fraction of the way to another.
    pub(super) fn towards(self, other: Self, fraction: f32) -> Self {
        let mix = |i: usize| f32::from(self.rgb[i]) * (1.0 - fraction) + f32::from(other.rgb[i]) * fraction;
        Self { rgb: [0, 1, 2].map(|i| mix(i).round() as u8), ..self }
    }
}

/// A palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Theme {
    #[default]
    Light,
    Dark,
    /// Black and greys on white.
    Grey,
}

/// A theme, with the colours that the user has chosen in place of its own.
#[derive(Clone, Debug)]
pub(super) struct Palette {
    pub theme: Theme,
    pub chosen: Vec<(Ink, [u8; 3])>,
}

impl Palette {
    #[inline]
    pub(super) fn colour(&self, paint: impl Into<Paint>) -> Colour {
        let paint = paint.into();
        let chosen =
            |wanted: Ink| self.chosen.iter().find(|(ink, _)| *ink == wanted).map(|(_, rgb)| self.theme.rgb(*rgb));
        let colour = match paint.ink {
            Ink::Pale(hue) => chosen(Ink::Reference).or_else(|| Some(self.theme.pale(chosen(Ink::Hue(hue))?))),
            ink => chosen(ink),
        };
        colour.map_or_else(|| self.theme.colour(paint), |colour| colour.faded(paint.opacity))
    }
}

const GREYS: [u32; 5] = [0x000000, 0x555555, 0x222222, 0x6E6E6E, 0x383838];
/// The lightness of the faintest and the strongest shade, on a light and on a dark ground. The faintest still has the
/// contrast of 3 that WCAG 2 asks of a graphic.
const SHADES: [[f64; 2]; 2] = [[57.0, 17.0], [50.0, 92.0]];
/// The scale for the values of a key, on a light and on a dark ground. It runs through the hues of viridis (van der Walt
/// and Smith, 2015) from dark to light, and stops where a line would have less than that contrast of 3.
const LEVELS: [[u32; 5]; 2] =
    [[0x440154, 0x3B4F94, 0x1B7F8E, 0x2A9760, 0x859C0C], [0x9566CC, 0x5B8FE0, 0x2FB7B7, 0x6CD36A, 0xF5E342]];
/// The most that neighbouring shades differ in lightness. More would lose the hue.
const SHADE_STEP: f64 = 27.0;

impl Theme {
    /// `colour` mixed with black or white until it has about the lightness of this shade.
    fn shade(self, colour: Colour, place: usize, count: usize) -> Colour {
        let [first, last] = SHADES[usize::from(self == Self::Dark)];
        let step = ((last - first) / count.saturating_sub(1).max(1) as f64).clamp(-SHADE_STEP, SHADE_STEP);
        let (wanted, own) = (first + place as f64 * step, hues::lab(colour.rgb, hues::NORMAL).x);
        let (end, lightness) = if wanted < own { (0x000000, 0.0) } else { (0xFFFFFF, 100.0) };
        colour.towards(Colour::hex(end), ((wanted - own) / (lightness - own)) as f32)
    }

    /// About as faint as the grey of the reference.
    fn pale(self, colour: Colour) -> Colour {
        colour.towards(self.colour(Ink::Background), if self == Self::Dark { 0.6 } else { 0.68 })
    }

    pub(crate) fn colour(self, paint: impl Into<Paint>) -> Colour {
        let Paint { ink, opacity } = paint.into();
        let pick = |light, dark, grey| match self {
            Self::Light => Colour::hex(light),
            Self::Dark => Colour::hex(dark),
            Self::Grey => Colour::hex(grey),
        };
        let colour = match ink {
            Ink::Hue(hue) if self == Self::Grey => Colour::hex(GREYS[hue % GREYS.len()]),
            Ink::Hue(hue) => self.rgb(hues::rgb(hue, self == Self::Dark)),
            Ink::Shade { hue, place, count } => self.shade(self.colour(Ink::Hue(hue)), place, count),
            Ink::Level { place, count } => {
                let stops = LEVELS[usize::from(self == Self::Dark)].map(Colour::hex);
                self.rgb(Colour::along(stops, place as f32 / count.saturating_sub(1).max(1) as f32).rgb)
            }
            Ink::Rgb(rgb) => self.rgb(rgb),
            Ink::Pale(hue) => self.pale(self.colour(Ink::Hue(hue))),
            Ink::Reference => pick(0xB7BBC2, 0x62676F, 0xC4C4C4),
            Ink::Text => pick(0x1B1E23, 0xECEEF1, 0x000000),
            Ink::Muted => pick(0x585E68, 0xA9AFB9, 0x4A4A4A),
            Ink::Background => pick(0xFFFFFF, 0x1B1D21, 0xFFFFFF),
            Ink::Good => pick(0x1A7536, 0x6FD08C, 0x4A4A4A),
            Ink::Warning => pick(0x996000, 0xF2B84B, 0x000000),
            Ink::Bad => pick(0xC21F26, 0xFF7B72, 0x000000),
        };
        colour.faded(opacity)
    }

    #[inline]
    pub(super) fn rgb(self, rgb: [u8; 3]) -> Colour {
        let [red, green, blue] = rgb.map(u32::from);
        // The luma weights of ITU-R BT.709, out of 256.
        let grey = ((54 * red + 183 * green + 19 * blue) >> 8) as u8;
        Colour { rgb: if self == Self::Grey { [grey; 3] } else { rgb }, alpha: 255 }
    }

    /// The background with this fraction of the text's colour, for frames and grids.
    pub(super) fn tint(self, fraction: f32) -> Colour {
        self.colour(Ink::Background).towards(self.colour(Ink::Text), fraction)
    }
}

#[cfg(test)]
mod tests {
    use super::hues::{DEUTAN, Eye, FIRST_SPARE, NORMAL, lab, spare_hues};
    use super::*;
    use crate::methods::Builtin;

    /// As WCAG 2 defines it.
    fn contrast(theme: Theme, ink: Ink) -> f64 {
        let luminance = |ink: Ink| ((lab(theme.colour(ink).rgb, NORMAL).x + 16.0) / 116.0).powi(3);
        let [a, b] = [ink, Ink::Background].map(|ink| luminance(ink) + 0.05);
        a.max(b) / a.min(b)
    }

    fn assert_apart(inks: &[Ink], eyes: &[Eye], least: f64) {
        for (theme, &eye) in
            [Theme::Light, Theme::Dark].into_iter().flat_map(|theme| eyes.iter().map(move |eye| (theme, eye)))
        {
            for (a, b) in (0..inks.len()).flat_map(|a| (0..a).map(move |b| (inks[a], inks[b]))) {
                let distance = lab(theme.colour(a).rgb, eye).distance(lab(theme.colour(b).rgb, eye));
                assert!(distance > least, "{theme:?} {a:?} {b:?} {eye:?}: {distance}");
            }
        }
    }

    fn shades(hue: usize, count: usize) -> Vec<Ink> {
        (0..count).map(|place| Ink::Shade { hue, place, count }).collect()
    }

    #[test]
    fn every_ink_stands_out_from_the_background() {
        for theme in [Theme::Light, Theme::Dark, Theme::Grey] {
            for ink in (0..40).flat_map(|hue| [vec![Ink::Hue(hue)], shades(hue, 2), shades(hue, 24)].concat()) {
                assert!(contrast(theme, ink) >= 3.0, "{theme:?} {ink:?}");
            }
            for ink in [Ink::Text, Ink::Muted, Ink::Good, Ink::Warning, Ink::Bad] {
                assert!(contrast(theme, ink) >= 4.5, "{theme:?} {ink:?}");
            }
        }
    }

    #[test]
    fn methods_and_their_shades_differ_for_colour_blind_readers() {
        // Machado, Oliveira and Fernandes (2009), at full severity.
        let protan = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]];
        let tritan = [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]];
        assert_eq!(Builtin::ALL.len(), FIRST_SPARE);
        let methods: Vec<Ink> = (0..FIRST_SPARE).map(Ink::Hue).collect();
        assert_apart(&methods, &[NORMAL, DEUTAN], 12.0);
        assert_apart(&methods[..5], &[protan, tritan], 12.0);
        (0..FIRST_SPARE).for_each(|hue| assert_apart(&shades(hue, 4), &[NORMAL, DEUTAN], 10.0));
    }

    #[test]
    fn three_rules_or_six_quantities_find_distinct_hues_beside_three_methods() {
        for first in 0..FIRST_SPARE {
            let taken = vec![first, (first + 4) % FIRST_SPARE, (first + 9) % FIRST_SPARE];
            let rules: Vec<Ink> = spare_hues(taken.clone(), true).take(3).chain(taken.clone()).map(Ink::Hue).collect();
            let quantities: Vec<usize> = spare_hues(taken.clone(), false).take(6).collect();
            assert!(quantities.iter().all(|hue| !taken.contains(hue)));
            assert_apart(&rules, &[NORMAL, DEUTAN], 12.0);
            assert_apart(&Vec::from_iter(quantities.into_iter().map(Ink::Hue)), &[NORMAL, DEUTAN], 12.0);
        }
    }
}
