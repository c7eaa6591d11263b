//! Figures as files. Every writer gives the same bytes for the same input.

mod csv;
mod gif;
mod payload;
pub(super) mod pdf;
mod png;
mod python;
mod sketch;
mod svg;
pub(super) mod tex;
pub(super) mod tex_text;

pub(crate) use self::csv::{BYTE_ORDER_MARK, csv_table, long_csv, text_cell, wide_csv};
pub(crate) use self::gif::{Animation, gif};
pub(crate) use self::payload::extract;
pub(crate) use self::png::{paint, picture};
pub(crate) use self::tex::definitions as tex_definitions;
pub(super) use self::tex_text::{as_math, as_script};
pub(crate) use self::tex_text::{beyond_pdflatex, with_formulas as text_as_tex};
use super::model::Figure;
use super::style::Page;
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::progress::Progress;

/// A kind of figure file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Format {
    Svg,
    Pdf,
    Png,
    /// For pgfplots.
    Tex,
    /// A script for matplotlib.
    Python,
    Gif,
}

impl Format {
    pub(crate) const ALL: [Self; 6] = [Self::Svg, Self::Pdf, Self::Png, Self::Tex, Self::Python, Self::Gif];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Pdf => "pdf",
            Self::Png => "png",
            Self::Tex => "tex",
            Self::Python => "py",
            Self::Gif => "gif",
        }
    }

    /// In any case.
    pub(crate) fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.extension().eq_ignore_ascii_case(extension))
    }
}

/// The figure as a file. SVG, PDF and PNG carry `payload`, for [`extract`] to find again.
///
/// A GIF made this way has one frame; [`gif`] animates.
pub(crate) fn write(figure: &Figure, page: &Page, format: Format, payload: Option<&str>) -> Result<Vec<u8>> {
    let sheet = page.sheet(figure)?;
    let packed = payload.map(payload::pack).transpose()?;
    match format {
        Format::Svg => svg::document(figure, &sheet, packed.as_deref()).map(String::into_bytes),
        Format::Python => Ok(python::script(figure, &sheet).into_bytes()),
        Format::Pdf => pdf::document(figure, &sheet, packed),
        Format::Png => png::document(figure, &sheet, packed),
        Format::Tex => tex::document(figure, &sheet).map(String::into_bytes),
        Format::Gif => {
            let still = Animation { frames: 1, frames_per_second: 1.0 };
            gif(page, still, &Progress::default(), |_| Ok(figure.clone()))
        }
    }
}

/// For an encoder's failure, which no input should cause.
fn failed(cause: impl std::fmt::Display) -> Error {
    Error::system(tr!(the_figure_could_not_be_drawn, cause = cause))
}

/// A page coordinate, to a hundredth and without trailing zeros.
struct Short(f64);

impl std::fmt::Display for Short {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        let sign = if hundredths < 0 { "-" } else { "" };
        let size = hundredths.unsigned_abs();
        match (size / 100, size % 100) {
            (whole, 0) => write!(out, "{sign}{whole}"),
            (whole, part) if part % 10 == 0 => write!(out, "{sign}{whole}.{}", part / 10),
            (whole, part) => write!(out, "{sign}{whole}.{part:02}"),
        }
    }
}

/// `write!` to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)+) => {{
        let _ = ::std::fmt::Write::write_fmt(&mut *$out, format_args!($($format)+));
    }};
}
use put;
