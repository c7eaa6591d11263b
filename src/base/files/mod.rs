//! Reading and writing files: bounded reads, and writes that are whole or not at all.

pub(crate) mod archive;
mod folder;
#[cfg(not(target_arch = "wasm32"))]
mod formats;
#[cfg(not(target_arch = "wasm32"))]
mod inputs;
#[cfg(not(target_arch = "wasm32"))]
mod writing;

use std::io::Read as _;
use std::path::Path;

pub(crate) use folder::{Folder, Texts};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use formats::{check_folder_name, format_named};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use writing::{check_target, replace_with, write_folder, write_with};

use crate::base::error::{Error, Result};
use crate::base::i18n::tr;

/// Refuses `size` bytes if that is more than `limit`.
pub(crate) fn check_size(size: usize, limit: usize) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    let limit = match limit >> 20 {
        0 => format!("{} KB", limit >> 10),
        megabytes => format!("{megabytes} MB"),
    };
    Err(Error::input(tr!(larger_than_the_limit, limit = limit)))
}

/// The bytes of a file. Stops reading, and refuses it, past `limit` bytes. The file counts as an input from here on, so
/// no output takes its place.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    #[cfg(not(target_arch = "wasm32"))]
    inputs::add(path);
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::input(tr!(cannot_read, cause = cause)))
        .and_then(|size| check_size(size, limit))
        .map_err(|error| error.in_file(path.display()))?;
    Ok(bytes)
}

/// The first few kilobytes of a file, to tell what it is, or nothing if it cannot be read. This makes it no input.
pub(crate) fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(8 << 10).read_to_end(&mut bytes));
    bytes
}

/// How work that makes many files hands each one over: its name, which may hold a `/`, and its bytes.
pub(crate) type Put<'a> = &'a mut dyn FnMut(&str, &[u8]) -> Result<()>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_limit_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("big.toml");
        std::fs::write(&path, [b' '; 2049]).unwrap();
        let message = read(&path, 2048).unwrap_err().to_string();
        assert!(message.contains("big.toml") && message.contains("2 KB"), "{message}");
    }
}
