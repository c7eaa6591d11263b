//! The settings on a desktop: one file, which several windows may share.

use std::path::PathBuf;

use super::Shelf;
use crate::app::App;
use crate::base::files;
use crate::document::MAX_FILE_BYTES;

pub(in crate::app) struct SettingsFile(pub PathBuf);

impl SettingsFile {
    /// `None` if there is no file. One that cannot be read is as damaged as an empty one.
    pub(in crate::app) fn read(&self) -> Option<String> {
        let bytes = self.0.exists().then(|| files::read(&self.0, MAX_FILE_BYTES).unwrap_or_default())?;
        Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    pub(in crate::app) fn store(&self, app: &mut App) {
        // Another window must not write between this one's reading and writing.
        let lock = std::fs::File::create(self.0.with_extension("lock"));
        let _ = lock.as_ref().map(std::fs::File::lock);
        let stored = self.read();
        let may_write = app.guard_settings(stored.as_deref(), self);
        // On a lecture-hall machine that lets nothing be written, the class goes on regardless.
        app.store_settings(&stored.unwrap_or_default(), |text| {
            may_write && files::replace_with(&self.0, |out| Ok(out.write_all(text.as_bytes())?)).is_ok()
        });
    }

    fn copy_path(&self, number: u32) -> PathBuf {
        self.0.with_extension(if number == 1 { "damaged.json".to_owned() } else { format!("damaged-{number}.json") })
    }
}

impl Shelf for SettingsFile {
    fn place(&self, number: u32) -> String {
        self.copy_path(number).display().to_string()
    }

    fn is_the_same(&self, number: u32) -> Option<bool> {
        let copy = Some(self.copy_path(number)).filter(|copy| copy.exists())?;
        let [copy, settings] = [&copy, &self.0].map(|path| files::read(path, MAX_FILE_BYTES).ok());
        Some(copy.is_some() && copy == settings)
    }

    fn copy(&self, number: u32) -> bool {
        let copy = |out: &mut dyn std::io::Write| Ok(std::io::copy(&mut std::fs::File::open(&self.0)?, out).map(drop)?);
        files::write_with(&self.copy_path(number), copy).is_ok()
    }
}
