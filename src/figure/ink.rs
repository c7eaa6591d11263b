//! Ink by role, and the themes that turn a role into a colour, dash and marker.

/// What a colour means. A [`Theme`] decides what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ink {
    /// A method's place in the registry (users' rules follow the built-ins), and which use of
    /// that method in the figure this is, from 0.
    Method(usize, usize),
    /// One of several quantities of the same lane, from 0.
    Quantity(usize),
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

/// The sign that stands for a method at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Marker {
    Circle,
    Square,
    Diamond,
    Up,
    Down,
    Left,
    Right,
    Pentagon,
}

const MARKERS: [Marker; 8] = {
    use Marker::*;
    [Circle, Square, Up, Diamond, Down, Pentagon, Right, Left]
};

/// Lengths on and off, in line widths. Seven of them, so that with eight markers 56 pairs differ.
const DASHES: [&[f64]; 7] =
    [&[], &[4.5, 1.8], &[1.2, 1.3], &[6.0, 1.5, 1.2, 1.5], &[2.6, 2.2], &[9.0, 2.0], &[4.5, 1.3, 1.2, 1.3, 1.2, 1.3]];

impl Ink {
    /// The first use of the method at this place in the registry.
    pub(crate) fn method(index: usize) -> Self {
        Self::Method(index, 0)
    }

    pub(crate) fn faded(self, opacity: f32) -> Paint {
        Paint { ink: self, opacity }
    }

    /// Whether it has a dash and a marker of its own.
    pub(super) fn has_a_marker(self) -> bool {
        matches!(self, Self::Method(..) | Self::Quantity(_))
    }

    pub(super) fn dash(self) -> &'static [f64] {
        match self {
            Self::Quantity(index) => Self::method(index).dash(),
            Self::Method(index, variant) => DASHES[(index % 7 + 2 * (variant % 7)) % 7],
            _ => &[],
        }
    }

    /// The marker, and whether it is hollow.
    pub(super) fn marker(self) -> (Marker, bool) {
        match self {
            Self::Method(index, variant) => (MARKERS[(index % 8 + variant / 2 % 8) % 8], variant % 2 == 1),
            Self::Quantity(index) => Self::method(index).marker(),
            _ => (Marker::Circle, false),
        }
    }
}

impl Marker {
    /// Corners for a radius of 1, y down, sized to look as heavy as the circle, which has none.
    pub(crate) fn corners(self) -> &'static [[f64; 2]] {
        match self {
            Self::Circle => &[],
            Self::Square => &[[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]],
            Self::Diamond => &[[0.0, -1.3], [1.15, 0.0], [0.0, 1.3], [-1.15, 0.0]],
            Self::Up => &[[0.0, -1.35], [1.2, 0.8], [-1.2, 0.8]],
            Self::Down => &[[0.0, 1.35], [-1.2, -0.8], [1.2, -0.8]],
            Self::Left => &[[-1.35, 0.0], [0.8, -1.2], [0.8, 1.2]],
            Self::Right => &[[1.35, 0.0], [-0.8, 1.2], [-0.8, -1.2]],
            Self::Pentagon => &[[0.0, -1.15], [1.09, -0.36], [0.68, 0.93], [-0.68, 0.93], [-1.09, -0.36]],
        }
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
        match self.chosen.iter().find(|(ink, _)| *ink == paint.ink) {
            Some((_, rgb)) => self.theme.rgb(*rgb).faded(paint.opacity),
            None => self.theme.colour(paint),
        }
    }
}

/// Each method's colour on a light and on a dark ground. The first five follow Okabe and Ito's and
/// Paul Tol's colour-blind-safe schemes, spread further in lightness.
const METHODS: [(u32, u32); 25] = [
    (0xD55500, 0xFF8A33),
    (0x0A7BCC, 0x3D9DF5),
    (0x009470, 0x5FE0B0),
    (0x951B55, 0xE85A8C),
    (0x33229A, 0xD3C6FF),
    (0x9A7400, 0xE8C840),
    (0x00707F, 0x3CC8DC),
    (0xC445B8, 0xF08CE6),
    (0x5C8A00, 0xA5D24A),
    (0x7A4A21, 0xCFA070),
    (0x7B52E0, 0x9F85FF),
    (0x1F4E6B, 0x8FB8D0),
    (0xD42A3C, 0xFF7070),
    (0x2E7D32, 0x7CD67F),
    (0x8A6A00, 0xDDBE5A),
    (0x0E6E8C, 0x6CC9E8),
    (0x8E24AA, 0xD68CF0),
    (0x4A5BC4, 0x9DAAFF),
    (0xA8480F, 0xF5A873),
    (0xB3267E, 0xFF8FCB),
    (0x00806B, 0x4FD6BC),
    (0x1D5E2A, 0x62B86E),
    (0xB0606E, 0xF0B4BC),
    (0x5F5F1A, 0xC4C48A),
    (0x6A1B7A, 0xC070D8),
];
const GREYS: [u32; 5] = [0x000000, 0x555555, 0x222222, 0x6E6E6E, 0x383838];

impl Theme {
    pub(crate) fn colour(self, paint: impl Into<Paint>) -> Colour {
        let Paint { ink, opacity } = paint.into();
        let pick = |light, dark, grey| match self {
            Self::Light => Colour::hex(light),
            Self::Dark => Colour::hex(dark),
            Self::Grey => Colour::hex(grey),
        };
        let colour = match ink {
            Ink::Method(index, variant) => {
                let (light, dark) = METHODS[index % METHODS.len()];
                let own = pick(light, dark, GREYS[index % GREYS.len()]);
                // Moving towards the text's colour never loses contrast.
                own.towards(self.colour(Ink::Text), [0.0, 0.45, 0.22, 0.65][variant % 4])
            }
            Ink::Quantity(index) => self.colour(Ink::method([1, 0, 4, 2, 3].get(index).copied().unwrap_or(index))),
            Ink::Reference => pick(0xBCC0C6, 0x62676F, 0xC8C8C8),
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
    use std::collections::HashSet;

    use super::*;

    fn linear(colour: Colour) -> [f64; 3] {
        let decode = |c: f64| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        colour.rgb.map(|channel| decode(f64::from(channel) / 255.0))
    }

    fn times(matrix: [[f64; 3]; 3], vector: [f64; 3]) -> [f64; 3] {
        matrix.map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum::<f64>().max(0.0))
    }

    const TO_XYZ: [[f64; 3]; 3] = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];

    /// As WCAG 2 defines it.
    fn contrast(theme: Theme, ink: Ink) -> f64 {
        let [a, b] = [ink, Ink::Background].map(|ink| times(TO_XYZ, linear(theme.colour(ink)))[1] + 0.05);
        a.max(b) / a.min(b)
    }

    #[test]
    fn every_ink_stands_out_from_the_background() {
        for theme in [Theme::Light, Theme::Dark, Theme::Grey] {
            for ink in (0..40).flat_map(|index| (0..4).map(move |variant| Ink::Method(index, variant))) {
                assert!(contrast(theme, ink) >= 3.0, "{theme:?} {ink:?}");
            }
            for ink in [Ink::Text, Ink::Muted, Ink::Good, Ink::Warning, Ink::Bad] {
                assert!(contrast(theme, ink) >= 4.5, "{theme:?} {ink:?}");
            }
        }
    }

    #[test]
    fn the_first_five_differ_for_colour_blind_readers() {
        // Machado, Oliveira and Fernandes (2009), at full severity: protan, deutan and tritan.
        let eyes = [
            [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
            [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
            [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
        ];
        for (theme, eye) in [Theme::Light, Theme::Dark].into_iter().flat_map(|theme| eyes.map(|eye| (theme, eye))) {
            let lab = |index| {
                let [x, y, z] = times(TO_XYZ, times(eye, linear(theme.colour(Ink::method(index))))).map(f64::cbrt);
                glam::dvec3(116.0 * y, 500.0 * (x - y), 200.0 * (y - z))
            };
            for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(lab(a).distance(lab(b)) > 12.0, "{theme:?} {a} {b} {eye:?}: {}", lab(a).distance(lab(b)));
            }
        }
    }

    #[test]
    fn methods_differ_without_colour() {
        let look = |ink: Ink| (format!("{:?}", ink.dash()), ink.marker());
        let five: Vec<_> = (0..5).map(|index| look(Ink::method(index))).collect();
        assert_eq!(five.iter().map(|look| &look.0).collect::<HashSet<_>>().len(), 5);
        assert_eq!(five.iter().map(|look| look.1).collect::<HashSet<_>>().len(), 5);
        let all: HashSet<_> =
            (0..20).flat_map(|index| [0, 1].map(|variant| look(Ink::Method(index, variant)))).collect();
        assert_eq!(all.len(), 40);
    }
}
