//! Zip archives, unpacked in memory within limits.

use std::io::{Cursor, Read as _};

use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;

const MOST_FILES: usize = 5000;
const MOST_BYTES: usize = 512 << 20;

/// How much more may be unpacked.
pub(crate) struct Allowance {
    files: usize,
    bytes: usize,
    limit: usize,
}

impl Allowance {
    pub(crate) fn for_an_archive() -> Self {
        Self { files: MOST_FILES, bytes: MOST_BYTES, limit: MOST_BYTES }
    }
}

pub(crate) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Each file's name and contents, or why it cannot be had. Nothing is written to disk.
pub(crate) fn entries(bytes: &[u8], allowance: &mut Allowance) -> Result<Vec<(String, Result<Vec<u8>>)>> {
    let damaged =
        |cause: &dyn std::fmt::Display| Error::input(tr!(archive_cannot_be_read, cause = quote(&cause.to_string())));
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    allowance.files = allowance
        .files
        .checked_sub(archive.len())
        .ok_or_else(|| Error::input(tr!(archive_has_too_many_files, limit = MOST_FILES)))?;
    let too_large = |limit: usize| Error::input(tr!(archive_is_too_large, limit = limit >> 20));
    if archive.decompressed_size().is_some_and(|size| size > allowance.bytes as u128) {
        return Err(too_large(allowance.limit));
    }
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().replace('\\', "/");
        let mut contents = Vec::new();
        let file = archive.by_index(index).map_err(|cause| damaged(&cause));
        let outcome = file.and_then(|file| {
            file.take(allowance.bytes as u64 + 1).read_to_end(&mut contents).map_err(|cause| damaged(&cause))
        });
        allowance.bytes = allowance.bytes.checked_sub(contents.len()).ok_or_else(|| too_large(allowance.limit))?;
        entries.extend((!name.ends_with('/')).then(|| (name, outcome.map(|_| contents))));
    }
    Ok(entries)
}

/// The parts of a document that is a zip archive inside. It is of no use unless it is whole.
pub(crate) fn unpack(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let allowance = &mut Allowance { files: MOST_FILES, bytes: MOST_BYTES / 4, limit: MOST_BYTES / 4 };
    entries(bytes, allowance)?.into_iter().map(|(name, contents)| Ok((name, contents?))).collect()
}
