//! The one error type: a cause, where it is, and what to do about it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::base::i18n::tr;

/// The result of anything in springlab that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, flag or typed value is wrong, or past a limit.
    Input,
    /// The machine failed, for example to write a file.
    System,
    /// The user stopped the work, or stopped reading its output.
    Cancelled,
}

/// What went wrong. Its `Display` gives the cause, the place with an excerpt, and a fix.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

/// Something to know that stops nothing. It has a place and a fix, as an error has.
pub(crate) type Warning = Error;

#[derive(Clone, Debug, PartialEq)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    place: Option<Place>,
    help: Option<String>,
}

/// A stretch of a text, with enough of its line to show it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place {
    /// Bytes of the whole text.
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    /// Characters, counted from 1.
    pub column: usize,
    /// The part of its first line that is quoted, and the bytes of that which are at fault.
    excerpt: String,
    marked: Range<usize>,
}

/// The most characters of a user's text that are quoted in one piece.
const QUOTED: usize = 40;
/// Bytes of a line that are kept on each side of a fault. The renderer cuts them to [`WIDTH`] columns.
const KEPT: usize = 200;
const WIDTH: usize = 78;

impl Place {
    fn new(text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let end = text.floor_char_boundary(span.end).max(start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
        let from = line_start.max(text.floor_char_boundary(start.saturating_sub(KEPT)));
        let to = line_end.min(text.floor_char_boundary(start + KEPT));
        let before = shorten(&text[from..start], usize::MAX);
        let marked = shorten(&text[start..end.min(to)], usize::MAX);
        Self {
            span: start..end,
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            excerpt: shorten(&text[from..to], usize::MAX),
            marked: before.len()..before.len() + marked.len(),
        }
    }

    /// The numbered line, with carets under the fault.
    fn snippet(&self) -> String {
        let source = Snippet::source(self.excerpt.as_str()).line_start(self.line).fold(false);
        let group = Group::with_level(Level::ERROR)
            .element(source.annotation(AnnotationKind::Primary.span(self.marked.clone())));
        Renderer::plain().term_width(WIDTH).render(&[group])
    }
}

/// Control characters in someone's file must not reach the terminal.
fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}

fn shorten(text: &str, length: usize) -> String {
    let cut = text.chars().nth(length).map(|_| '…');
    text.chars().take(length).map(printable).chain(cut).collect()
}

/// A user's word made safe and short enough to stand inside a message, in backticks.
pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", shorten(text, QUOTED))
}

/// As [`quote`], for text that is to be pasted and so cannot be cut short.
pub(crate) fn quote_whole(text: &str) -> String {
    format!("`{}`", shorten(text, usize::MAX))
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, file: None, place: None, help: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    pub(crate) fn system(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::System, message.into())
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, tr!(cancelled).to_owned())
    }

    /// Points at these bytes of `text`, in place of any earlier place.
    pub(crate) fn at(mut self, text: &str, span: Range<usize>) -> Self {
        self.0.place = Some(Place::new(text, span));
        self
    }

    /// For an error about the part `span` of `text`: points at the same bytes in the whole, or else at all of that part.
    pub(crate) fn within(self, text: &str, span: &Range<usize>) -> Self {
        let own = self.place().map_or(0..span.len(), |place| place.span.clone());
        self.at(text, span.start + own.start..span.start + own.end)
    }

    /// Forgets the file and place, for text that the user never saw.
    pub(crate) fn unplaced(mut self) -> Self {
        self.0.file = None;
        self.0.place = None;
        self
    }

    /// Names the file or flag that the fault is in, unless one is named already.
    pub(crate) fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| shorten(&name.to_string(), 200));
        self
    }

    /// Says how to mend it.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the file that is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place().map(|place| place.line)
    }

    /// The cause alone, in one line.
    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, file, place, help, .. } = &*self.0;
        match (file, place) {
            (Some(file), Some(place)) => write!(out, "{file}:{}:{}: ", place.line, place.column)?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(place)) => write!(out, "{}: ", tr!(line_n, n = place.line))?,
            (None, None) => {}
        }
        out.write_str(message)?;
        // The renderer's first line is only the margin.
        for line in
            place.iter().flat_map(|place| place.snippet().lines().skip(1).map(str::to_owned).collect::<Vec<_>>())
        {
            write!(out, "\n  {line}")?;
        }
        if let Some(help) = help {
            write!(out, "\n  {}", tr!(help_line, help = help))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Self::cancelled(),
            _ => Self::system(error.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use unicode_width::UnicodeWidthStr as _;

    use super::*;

    #[test]
    fn shows_file_line_and_pointer() {
        let error = Error::input("bad").at("a = 1\n质 = oops\n", 12..16).in_file("f.toml");
        assert_eq!(error.to_string(), "f.toml:2:5: bad\n  2 | 质 = oops\n    |      ^^^^");
    }

    #[test]
    fn a_long_line_is_quoted_a_screen_wide() {
        let text = "x".repeat(100_000);
        let shown = Error::input("bad").at(&text, 50_000..90_000).to_string();
        assert!(shown.lines().all(|line| line.width() <= 90), "{shown}");
    }
}
