//! How a figure looks, and how large an export of it is.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::drawing::Drawing;
use super::ink::Theme;
use super::layout::{lay_out, usual_size};
use super::model::Figure;
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::{number, plain};

/// What layout needs besides a size. Lengths are in page units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub theme: Theme,
    /// Of axis labels. Layout shrinks it if the figure does not fit.
    pub type_size: f64,
    /// Of a curve.
    pub line_width: f64,
}

impl Style {
    /// With lines that suit the type.
    pub(crate) fn new(theme: Theme, type_size: f64) -> Self {
        Self { theme, type_size, line_width: 0.12 * type_size }
    }
}

/// What an export is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Look {
    /// Up to 16 cm wide, with type that suits 10–11 pt text
    #[default]
    Notes,
    /// 16:9, with large type
    Slides,
    /// As notes, in greyscale
    Print,
}

impl Look {
    pub(crate) const ALL: [Self; 3] = [Self::Notes, Self::Slides, Self::Print];

    /// Its name in flags.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Notes => "notes",
            Self::Slides => "slides",
            Self::Print => "print",
        }
    }
}

/// The size of an export. It parses from and displays as `1600x1000` or `12x8cm`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Size {
    lengths: [f64; 2],
    /// A name from [`UNITS`], or none for pixels.
    unit: Option<(&'static str, f64)>,
}

/// Each with its length in points.
const UNITS: [(&str, f64); 4] = [CM, ("mm", 72.0 / 25.4), ("in", 72.0), ("pt", 1.0)];
const CM: (&str, f64) = ("cm", 72.0 / 2.54);
const PIXELS: [f64; 2] = [64.0, 16_000.0];
const CENTIMETRES: [f64; 2] = [2.0, 200.0];
const DPI: [f64; 2] = [18.0, 2400.0];
const MOST_MEGAPIXELS: f64 = 64.0;

impl FromStr for Size {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let text = typed.chars().take(100).map(|c| if c == '×' { 'x' } else { plain(c) }).collect::<String>();
        let text = text.to_lowercase().replace("px", "").replace("inches", "in").replace("inch", "in");
        let text = text.replace("厘米", "cm").replace("毫米", "mm").replace("像素", "");
        let unit = UNITS.into_iter().find(|(name, _)| text.trim_end().ends_with(name));
        let length = |part: &str| {
            let part = part.trim();
            let digits = unit.and_then(|(name, _)| part.strip_suffix(name)).unwrap_or(part).trim_end();
            Some(crate::formula::literal::read(digits)?.value)
        };
        let lengths = text.split_once(['x', '*']).and_then(|(width, height)| Some([length(width)?, length(height)?]));
        let Some(lengths) = lengths.filter(|both| unit.is_some() || both.iter().all(|length| length.fract() == 0.0))
        else {
            return Err(Error::input(tr!(text_is_not_a_size, text = quote(typed))).with_help(tr!(give_whole_pixels)));
        };
        let ([min, max], factor, name) = unit.map_or((PIXELS, 1.0, "px"), |unit| (CENTIMETRES, unit.1 / CM.1, "cm"));
        if lengths.iter().all(|length| (min - 1e-9..=max + 1e-9).contains(&(length * factor))) {
            return Ok(Self { lengths, unit });
        }
        Err(Error::input(tr!(each_side_of_the_size_text, text = quote(typed), min = min, max = max, unit = name)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}{}", self.lengths[0], self.lengths[1], self.unit.map_or("", |(name, _)| name))
    }
}

impl TryFrom<String> for Size {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}

impl Look {
    /// A size that suits the figure.
    pub(crate) fn default_size(self, figure: &Figure) -> Size {
        if self == Self::Slides {
            return Size { lengths: [254.0, 143.0], unit: Some(UNITS[1]) };
        }
        Size { lengths: usual_size(figure), unit: Some(CM) }
    }
}

/// The user's choices for an export.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Page {
    pub look: Look,
    /// By default, [`Look::default_size`].
    pub size: Option<Size>,
    /// Pixels to the inch. By default 300 for notes and print, 192 for slides, and 96 for a size in pixels.
    pub dpi: Option<f64>,
}

/// A [`Page`] worked out for one figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sheet {
    pub style: Style,
    /// In page units: points, or pixels if the size was given in them.
    pub size: [f64; 2],
    pub(super) in_pixels: bool,
    pub(super) dpi: f64,
}

impl Page {
    /// Fails if the resolution is out of range.
    pub(crate) fn sheet(&self, figure: &Figure) -> Result<Sheet> {
        let Size { lengths, unit } = self.size.unwrap_or_else(|| self.look.default_size(figure));
        let size = lengths.map(|length| length * unit.map_or(1.0, |unit| unit.1));
        let slides = self.look == Look::Slides;
        let dpi = self.dpi.unwrap_or(match (unit, slides) {
            (None, _) => 96.0,
            (_, true) => 192.0,
            (_, false) => 300.0,
        });
        if !(DPI[0]..=DPI[1]).contains(&dpi) {
            let [min, max] = DPI;
            let dpi = number::ascii(dpi, 6);
            return Err(Error::input(tr!(dpi_must_be_from_min, min = min, max = max, dpi = dpi)));
        }
        let mean_side = (size[0] * size[1]).sqrt();
        let type_size = match (unit, slides) {
            (Some(_), false) => 9.0,
            (None, false) => (mean_side / 46.0).max(11.0),
            (_, true) => (mean_side / 36.0).max(12.0),
        };
        let theme = if self.look == Look::Print { Theme::Grey } else { Theme::Light };
        Ok(Sheet { style: Style::new(theme, type_size), size, in_pixels: unit.is_none(), dpi })
    }
}

impl Sheet {
    pub(crate) fn lay_out(&self, figure: &Figure) -> Drawing {
        lay_out(figure, self.size, &self.style)
    }

    /// The length of a page unit in points.
    pub(super) fn points_per_unit(&self) -> f64 {
        if self.in_pixels { 72.0 / self.dpi } else { 1.0 }
    }

    /// The size of a PNG or GIF. Fails if it is past the limit.
    pub(crate) fn pixels(&self) -> Result<[u32; 2]> {
        let [width, height] = self.size.map(|length| (length * self.points_per_unit() * self.dpi / 72.0).round());
        if width.max(height) <= PIXELS[1] && width * height <= MOST_MEGAPIXELS * 1e6 {
            return Ok([width as u32, height as u32]);
        }
        Err(Error::input(tr!(
            picture_is_too_large,
            width = width,
            height = height,
            side = PIXELS[1],
            total = MOST_MEGAPIXELS
        ))
        .with_help(tr!(choose_a_smaller_size_or_dpi)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(size: &str, dpi: Option<f64>) -> Result<Sheet> {
        Page { look: Look::Notes, size: Some(size.parse()?), dpi }.sheet(&Figure::default())
    }

    #[test]
    fn sizes_are_read_in_every_unit() {
        for text in ["4x2in", "10.16 × 5.08 CM", "101.6mmx50.8mm", "288x144pt", "1200x600", "1200px x 600px"] {
            assert_eq!(sheet(text, None).unwrap().pixels().unwrap(), [1200, 600], "{text}");
            let size: Size = text.parse().unwrap();
            assert_eq!(size.to_string().parse::<Size>().unwrap(), size);
        }
    }

    #[test]
    fn bad_sizes_are_refused() {
        for text in ["", "12", "12x8", "0x0", "-5x5cm", "nanxnancm", "1e9x1e9", "100.5x100", "4inx9cm", "9x9km"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
        assert!(sheet("12x8cm", Some(f64::NAN)).is_err());
        assert!(sheet("16000x16000", None).unwrap().pixels().is_err());
    }
}
