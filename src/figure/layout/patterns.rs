//! Which dash and marker each curve has.

use super::tags;
use crate::figure::ink::{Ink, Theme};
use crate::figure::layer::{Layer, Role, Series};
use crate::figure::model::{Column, Panel};
use crate::figure::pattern::Pattern;

fn results(panel: &Panel) -> impl Iterator<Item = &Series> {
    panel.series().filter(|series| series.is_a_result())
}

/// How many different values come before the first that is `wanted`.
fn rank<T: PartialEq>(values: impl Iterator<Item = T>, wanted: T) -> usize {
    let mut before = Vec::new();
    for value in values.take_while(|value| *value != wanted) {
        if !before.contains(&value) {
            before.push(value);
        }
    }
    before.len()
}

/// A lane has one pattern in all the panels of its column. Where lanes with several quantities share a panel, the dash
/// goes by the quantity. A quantity with a colour and a tag of its own needs no dash, except in grey.
pub(super) fn of(series: &Series, panel: &Panel, column: &Column, theme: Theme) -> Pattern {
    let ink: Ink = series.paint.ink;
    let by_tag = || rank(results(panel).map(|other| &other.tag), &series.tag);
    if let Some(dash) = series.dash {
        return Pattern { dash, marker: dash };
    } else if let Ink::Level { place, .. } = ink {
        // A few greys are too alike.
        return if theme == Theme::Grey && !series.is_light() {
            Pattern { dash: place, marker: place }
        } else {
            Pattern::default()
        };
    } else if series.role != Role::Measured || ink.hue().is_none() {
        return Pattern::default();
    } else if series.is_a_quantity {
        let needs_a_dash = theme == Theme::Grey || results(panel).any(|other| !tags::is_tagged(other, panel));
        return Pattern { dash: if needs_a_dash { by_tag() } else { 0 }, marker: by_tag() };
    }
    let lanes = || column.panels.iter().flat_map(results).filter(|other| !other.is_a_quantity);
    let is_shared = |panel: &Panel| results(panel).filter(|other| !other.is_a_quantity).nth(1).is_some();
    if !column.panels.iter().any(is_shared) {
        return Pattern::default();
    }
    let by_ink = rank(lanes().map(|other| other.paint.ink), ink);
    let is_by_tag = lanes().any(|other| !other.tag.is_empty());
    Pattern { dash: if is_by_tag { by_tag() } else { by_ink }, marker: by_ink }
}

/// That of the outline of the region at this place among a panel's layers.
pub(super) fn of_region(panel: &Panel, place: usize) -> Pattern {
    Pattern { dash: panel.layers[..place].iter().filter(|layer| matches!(layer, Layer::Region(_))).count(), marker: 0 }
}
