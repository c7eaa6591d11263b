//! The files that this process has read. They are known by their identity on the disk, so that a link, a `..` or
//! another letter case leads to the same one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use file_id::FileId;

/// With the path that each was read by.
static INPUTS: Mutex<BTreeMap<FileId, PathBuf>> = Mutex::new(BTreeMap::new());

/// A terminal or a pipe has none, since writing to one replaces nothing.
fn identity(path: &Path) -> Option<FileId> {
    path.is_file().then(|| file_id::get_file_id(path).ok())?
}

pub(super) fn add(path: &Path) {
    if let Some(id) = identity(path) {
        INPUTS.lock().unwrap_or_else(PoisonError::into_inner).insert(id, path.to_owned());
    }
}

pub(super) fn contains(path: &Path) -> bool {
    let Some(id) = identity(path) else { return false };
    let read_as = INPUTS.lock().unwrap_or_else(PoisonError::into_inner).get(&id).cloned();
    // A new file may get the identity of one that has been deleted.
    read_as.is_some_and(|read_as| identity(&read_as) == Some(id))
}
