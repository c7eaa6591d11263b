//! Settings that cannot be read whole. They may still hold someone's work, so each damaged version gets a copy that
//! outlasts the next save, and the user is told.

use serde_json::Value;

use super::{FORMAT, work};
use crate::app::App;
use crate::base::error::Error;
use crate::base::i18n::tr;

/// Where the settings are stored: a folder on a desktop, or a browser's local storage.
pub(in crate::app) trait Shelf {
    /// What to call the copy with this number, from 1.
    fn place(&self, number: u32) -> String;
    /// Whether that copy is the same as the settings, or `None` if there is no such copy.
    fn is_the_same(&self, number: u32) -> Option<bool>;
    /// Copies the settings there. False if it cannot.
    fn copy(&self, number: u32) -> bool;
}

#[derive(Default)]
pub(super) struct Damage {
    /// The damaged text that was met last, and whether it has a copy.
    known: Option<(String, bool)>,
    /// It waits until no other error is on screen.
    untold: Option<Error>,
}

/// Whether reading `stored` loses nothing that matters.
fn is_whole(stored: &str) -> bool {
    let Ok(stored) = serde_json::from_str::<Value>(stored) else { return false };
    stored["format"] == FORMAT
        && (stored["experiment"].is_null() || work::experiment(&stored).is_some())
        && (stored["recent"].is_null() || stored["recent"].is_array())
        && (stored["answers"].is_null() || stored["answers"].is_object())
}

/// The number of the copy that holds the settings, which is made if there is none.
fn keep_a_copy(shelf: &impl Shelf) -> Option<u32> {
    let (number, found) =
        (1..).map(|number| (number, shelf.is_the_same(number))).find(|(_, same)| *same != Some(false))?;
    (found.is_some() || shelf.copy(number)).then_some(number)
}

impl App {
    /// Call it with whatever is found stored, at the start and before each save. True if it may be written over.
    pub(in crate::app) fn guard_settings(&mut self, stored: Option<&str>, shelf: &impl Shelf) -> bool {
        let Some(stored) = stored else { return true };
        let damage = &mut self.keeper.damage;
        if let Some((_, has_a_copy)) = damage.known.as_ref().filter(|(known, _)| known == stored) {
            return *has_a_copy;
        } else if is_whole(stored) {
            return true;
        }
        let copy = keep_a_copy(shelf);
        let help = copy.map_or(tr!(the_settings_are_left_alone).to_owned(), |number| {
            tr!(the_settings_are_kept_as, place = shelf.place(number))
        });
        damage.untold = Some(Error::system(tr!(the_settings_are_damaged)).with_help(help));
        damage.known = Some((stored.to_owned(), copy.is_some()));
        self.context.request_repaint();
        copy.is_some()
    }

    pub(in crate::app) fn tell_of_damage(&mut self) {
        if let Some(error) = self.keeper.damage.untold.take_if(|_| self.notices.error().is_none()) {
            self.notices.report(error);
            self.context.request_repaint();
        }
    }
}
