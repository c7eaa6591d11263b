//! A lesson on paper: as HTML, Markdown, PDF or LaTeX, for reading, with answers, or as a worksheet.

mod blocks;
mod contents;
#[cfg(test)]
mod tests;
mod web;

use serde::{Deserialize, Serialize};

use super::Lesson;
use crate::base::error::Result;
use crate::base::files::Put;
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::document::export;
use crate::figure::booklet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Edition {
    /// Every beat, without the worked answers.
    Handout,
    /// The lecturer's copy, with the worked answers and the speaker notes.
    Answers,
    /// The questions and room to answer them, with nothing that gives an answer away.
    Worksheet,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]

pub(crate) enum HandoutFormat {
    Html,

    Markdown,
    #[default]
    Pdf,

    Tex,
}

impl HandoutFormat {
    /// What this format cannot show of the lesson, if there is anything.
    pub(crate) fn warning(self, lesson: &Lesson) -> Option<String> {
        match self {
            Self::Pdf => {
                let missing = booklet::missing_characters(&lesson.text);
                (!missing.is_empty()).then(|| tr!(the_pdf_lacks_characters, characters = missing))
            }
            Self::Tex => export::listed(booklet::beyond_latex(&lesson.text))
                .map(|characters| tr!(pdflatex_lacks_these, characters = characters)),
            Self::Html | Self::Markdown => None,
        }
    }
}

impl Edition {
    /// What the files of `lesson` are called, so that none replaces another edition or the lesson itself.
    pub(crate) fn stem(self, lesson: &Lesson) -> String {
        let ending = match self {
            Self::Handout => "handout",
            Self::Answers => "answers",
            Self::Worksheet => "worksheet",
        };
        format!("{}-{ending}", lesson.name)
    }
}

/// Hands over `STEM.html`, `.md`, `.pdf` or `.tex`. Markdown and LaTeX have their figures in `STEM-figures`. Figures
/// and labels are in the language of this thread.
pub(crate) fn handout(
    lesson: &Lesson,
    edition: Edition,
    formats: &[HandoutFormat],
    progress: &Progress,
    put: Put,
) -> Result<()> {
    let sections = contents::sections(lesson, edition, progress)?;
    let stem = edition.stem(lesson);
    for format in formats {
        let (extension, bytes) = match format {
            HandoutFormat::Html => ("html", web::html(lesson, &sections)?.into_bytes()),
            HandoutFormat::Markdown => {
                ("md", web::markdown(lesson, &sections, &format!("{stem}-figures"), put)?.into_bytes())
            }
            HandoutFormat::Pdf => ("pdf", booklet::pdf(&lesson.title, &blocks::all(lesson, &sections)?)?),
            HandoutFormat::Tex => {
                let folder = stem.replace(|c: char| !c.is_alphanumeric(), "-") + "-figures";
                let has_ctex = booklet::needs_ctex(&lesson.text);
                ("tex", booklet::latex(&blocks::all(lesson, &sections)?, has_ctex, &folder, put)?.into_bytes())
            }
        };
        put(&format!("{stem}.{extension}"), &bytes)?;
    }
    Ok(())
}
