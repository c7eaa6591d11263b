//! Where a scenario or a lesson finds the files that it names.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::base::error::{Error, Result};
use crate::base::i18n::tr;

/// The texts of files, by their paths from a folder. A picture's text is its bytes in Base64.
pub(crate) type Texts = BTreeMap<String, String>;

/// A folder on disk, or a set of files that came together, as in a link or a drop on a browser.
/// It remembers what was read, so that a lesson can travel with its files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folder {
    /// Without one, no disk is touched.
    disk: Option<PathBuf>,
    /// The way from there to this folder.
    within: PathBuf,
    given: Rc<Texts>,
    read: Rc<RefCell<Texts>>,
}

fn out_of_reach() -> Error {
    Error::input(tr!(it_cannot_be_read_from_here)).with_help(tr!(open_it_together_with_the_file))
}

impl Folder {
    /// The folder that holds this file.
    pub(crate) fn around(file: &Path) -> Self {
        Self { disk: Some(file.parent().unwrap_or(file).to_owned()), ..Self::default() }
    }

    pub(crate) fn of(texts: Texts) -> Self {
        Self { given: Rc::new(texts), ..Self::default() }
    }

    /// The folder that holds the file `name` of this one.
    pub(crate) fn beside(&self, name: &str) -> Self {
        Self { within: self.within.join(name).parent().unwrap_or(&self.within).to_owned(), ..self.clone() }
    }

    /// What to call the file `name` in a message.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.disk.clone().unwrap_or_default().join(&self.within).join(name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        if self.disk.is_some() { self.path(name).is_file() } else { self.given(name).is_some() }
    }

    /// What a file is looked up by, which does not depend on the operating system.
    fn key(&self, name: &str) -> String {
        self.within.join(name).to_string_lossy().replace('\\', "/")
    }

    /// A browser tells only the names of files, not their folders.
    fn given(&self, name: &str) -> Option<&String> {
        let key = self.key(name);
        self.given.get(&key).or_else(|| self.given.get(key.rsplit('/').next()?))
    }

    /// The text of a file of at most `limit` bytes.
    pub(crate) fn read(&self, name: &str, limit: usize) -> Result<String> {
        let text = match (&self.disk, self.given(name)) {
            (Some(_), _) => {
                super::read(&self.path(name), limit).and_then(|bytes| crate::base::text::encoding::decode(name, &bytes))
            }
            (None, Some(text)) => super::check_size(text.len(), limit).map(|()| text.clone()),
            (None, None) => Err(out_of_reach()),
        };
        let text = text.map_err(|error| error.in_file(self.path(name).display()))?;
        self.read.borrow_mut().insert(self.key(name), text.clone());
        Ok(text)
    }

    /// What `open` makes of the bytes of a picture. A file that it refuses does not travel with the lesson.
    pub(crate) fn read_picture<T>(&self, name: &str, limit: usize, open: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
        let bytes = match self.disk {
            Some(_) if self.has(name) => super::read(&self.path(name), limit)?,
            Some(_) => return Err(Error::input(tr!(there_is_no_such_file))),
            None => self.given(name).and_then(|text| BASE64_STANDARD.decode(text).ok()).ok_or_else(out_of_reach)?,
        };
        let picture = super::check_size(bytes.len(), limit).and_then(|()| open(&bytes))?;
        self.read.borrow_mut().insert(self.key(name), BASE64_STANDARD.encode(bytes));
        Ok(picture)
    }

    /// Every file that has been read through this folder or one that came of it.
    pub(crate) fn files_read(&self) -> Texts {
        self.read.borrow().clone()
    }
}
