//! What the window writes. A job is plain data, so that a browser can hand it to a worker.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::Marking;
use crate::base::error::Result;
use crate::base::files::Put;
use crate::base::progress::Progress;
use crate::document::export::{self, Output, StepsFormat};
use crate::document::lesson::{self, Edition, HandoutFormat, Parcel};
use crate::document::{Experiment, FigureSettings};
use crate::figure::{BYTE_ORDER_MARK, FontFile, Format};
use crate::run::Setup;
use crate::scenario::Scenario;

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    File(FileJob),
    Folder(FolderJob),
}

/// The user's font file in Base64, if they have chosen one.
type Font = Option<String>;

pub(crate) fn pack_font(font: Option<FontFile>) -> Font {
    font.map(|font| BASE64_STANDARD.encode(font.bytes()))
}

fn unpack(experiment: &str, font: &Font) -> Result<(Scenario, FigureSettings)> {
    let Experiment { scenario, settings, .. } = Experiment::from_stored(experiment)?;
    let font_file =
        font.as_ref().map(|font| FontFile::read(&BASE64_STANDARD.decode(font).unwrap_or_default())).transpose()?;
    Ok((scenario, FigureSettings { font_file, ..settings.unwrap_or_default() }))
}

/// Each `experiment` is what [`Experiment::store`] gives.
#[derive(Serialize, Deserialize)]
pub(crate) enum FileJob {
    Text(String),
    Figure {
        experiment: String,
        font: Font,
        output: Output,
    },
    Steps {
        scenario: String,
        layout: StepsFormat,
    },
    /// In a format that is one file.
    Handout {
        lesson: Parcel,
        edition: Edition,
        format: HandoutFormat,
    },
    /// It gives the reports as JSON.
    Marking(Marking),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum FolderJob {
    Figures { experiment: String, font: Font, format: Format },
    Handout { lesson: Parcel, edition: Edition, format: HandoutFormat },
}

impl From<FileJob> for Job {
    fn from(job: FileJob) -> Self {
        Self::File(job)
    }
}

impl From<FolderJob> for Job {
    fn from(job: FolderJob) -> Self {
        Self::Folder(job)
    }
}

impl FileJob {
    pub(crate) fn run(&self, out: &mut dyn Write, progress: &Progress) -> Result<()> {
        if matches!(self, Self::Figure { output: Output::Csv { .. }, .. } | Self::Steps { .. }) {
            out.write_all(BYTE_ORDER_MARK)?;
        }
        match self {
            Self::Text(text) => Ok(out.write_all(text.as_bytes())?),
            Self::Handout { lesson, edition, format } => {
                lesson::handout(&lesson.open()?, *edition, &[*format], progress, &mut |_, bytes| {
                    Ok(out.write_all(bytes)?)
                })
            }
            Self::Marking(marking) => {
                Ok(serde_json::to_writer(out, &marking.run(progress)?).map_err(std::io::Error::from)?)
            }
            Self::Figure { experiment, font, output } => {
                let (scenario, settings) = unpack(experiment, font)?;
                Ok(out.write_all(&export::render(&scenario, &settings, *output, progress)?)?)
            }
            Self::Steps { scenario, layout } => export::write_steps(
                &Setup::new(&Scenario::from_stored(scenario)?),
                *layout,
                export::Rows::ALL,
                out,
                progress,
            )
            .map(drop),
        }
    }
}

impl FolderJob {
    pub(crate) fn run(&self, put: Put, progress: &Progress) -> Result<()> {
        match self {
            Self::Figures { experiment, font, format } => {
                let (scenario, settings) = unpack(experiment, font)?;
                export::bundle(&scenario, &settings, *format, progress, &mut export::for_excel(put))
            }
            Self::Handout { lesson, edition, format } => {
                lesson::handout(&lesson.open()?, *edition, &[*format], progress, put)
            }
        }
    }
}
