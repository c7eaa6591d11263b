//! What the name of a file says of its format.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::i18n::tr;

/// Extensions by which a person or a program expects one format. Any other, such as `txt`, `dat` or the random ending
/// of a temporary file, promises nothing.
const FORMATS: &str = "csv tsv json jsonl xml yaml yml toml rule xlsx xlsm xls ods numbers parquet feather npy npz mat
    h5 hdf5 pkl sqlite db svg pdf png gif jpg jpeg webp bmp tif tiff eps ps emf wmf mp4 webm mov tex pgf tikz typ md
    html htm rtf doc docx odt ppt pptx odp py ipynb m jl r zip gz tgz tar xz bz2 zst 7z rar ttf otf ttc";

fn format_of(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    FORMATS.split_ascii_whitespace().find(|known| extension.eq_ignore_ascii_case(known))
}

/// The format that the extension of `path` names, if it names one. It is refused unless it is among the extensions
/// that are `offered`.
pub(crate) fn format_named(path: &Path, offered: &[&str]) -> Result<Option<&'static str>> {
    match format_of(path) {
        Some(format) if !offered.contains(&format) => Err(Error::input(tr!(cannot_be_written_as, extension = format))
            .with_help(tr!(end_the_name_in, extensions = format!(".{}", offered.join(", ."))))
            .in_file(path.display())),
        format => Ok(format),
    }
}

/// Refuses to make a folder with a name such as `notes.pdf`, which asks for one file.
pub(crate) fn check_folder_name(path: &Path) -> Result<()> {
    match format_of(path).filter(|_| !path.is_dir()) {
        Some(format) => Err(Error::input(tr!(a_folder_is_no_file, extension = format))
            .with_help(tr!(name_a_folder))
            .in_file(path.display())),
        None => Ok(()),
    }
}
