//! A column of the file, and what it is taken to hold.

use super::headings::ColumnRole;
use super::sheet::Sheet;
use crate::base::error::{Error, quote};
use crate::base::i18n::tr;
use crate::scenario::Scenario;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct DataColumn {
    pub index: usize,
    pub role: ColumnRole,
    /// The method that it belongs to, where a file has several side by side.
    pub owner: String,
    pub scale: f64,
    pub is_momentum: bool,
    /// Only its place among the columns speaks for its role.
    pub is_a_guess: bool,
}

impl DataColumn {
    pub(super) fn new(index: usize, role: ColumnRole) -> Self {
        Self { index, role, owner: String::new(), scale: 1.0, is_momentum: false, is_a_guess: false }
    }

    /// This column as a velocity, from a momentum along its axis.
    pub(super) fn into_momentum(self, scenario: &Scenario) -> Self {
        let (ColumnRole::Position(axis) | ColumnRole::Velocity(axis)) = self.role else { return self };
        Self {
            role: ColumnRole::Velocity(axis),
            scale: self.scale / scenario.system().mass.unwrap_or(1.0),
            is_momentum: true,
            ..self
        }
    }
}

pub(super) fn unclear(message: impl Into<String>) -> Error {
    let help = tr!(name_the_columns_in_order);
    Error::input(message).with_help(help)
}

pub(super) fn title(sheet: &Sheet, index: usize) -> String {
    let heading = sheet.header.get(index).filter(|heading| !heading.is_empty());
    heading.map_or_else(|| tr!(column_n, n = index + 1), |heading| quote(heading))
}
