//! What the user says in a figure: labels, the names and colours of curves, notes, and the type that they are set in.

mod note;

use std::collections::BTreeMap;

pub(crate) use note::Note;
use serde::{Deserialize, Serialize};

use super::{Family, PlotKind, View, formulas, ink, legend};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::plain_text;
use crate::figure::{self, Figure, Guide, Ink, Layer, LegendPlace, Listing, PanelId, Pointer, Series};
use crate::scenario::{Scenario, limits};

/// Of notes, names and colours, each.
const MOST_ENTRIES: u64 = 100;
const MOST_CHARACTERS: u64 = 500;

/// Its keys stand among those of the [`View`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Words {
    pub x_labels: BTreeMap<PlotKind, String>,
    pub y_labels: BTreeMap<PlotKind, String>,
    /// By a lane's id or number, by `reference`, by the label of any other curve, or by the key of a line.
    pub names: BTreeMap<String, String>,
    /// By the same keys, each as `#rrggbb`.
    pub colours: BTreeMap<String, String>,
    pub notes: Vec<Note>,
    pub legend: LegendPlace,
    /// Whether `$…$` is always typeset. Otherwise it is where it can only be a formula.
    pub math: bool,
    /// That of a file. By default it suits the style.
    pub font: Option<Font>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Font {
    Sans,
    Serif,
}

impl Words {
    /// Reads `#rrggbb` or `#rgb`.
    pub(crate) fn colour(typed: &str) -> Result<[u8; 3]> {
        let digits: Option<Vec<u32>> =
            plain_text(typed).trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect();
        match digits.as_deref() {
            Some(&[red, green, blue]) => Ok([red, green, blue].map(|digit| 17 * digit as u8)),
            Some(digits @ [_, _, _, _, _, _]) => Ok([0, 2, 4].map(|at| (16 * digits[at] + digits[at + 1]) as u8)),
            _ => Err(Error::input(tr!(text_is_not_a_colour, text = quote(typed))).with_help("#1f77b4")),
        }
    }

    /// A text as a figure holds it. One whose formulas cannot be typeset stays as it was typed.
    pub(crate) fn set(&self, text: &str) -> String {
        let typeset = (self.math || figure::has_plain_formulas(text)).then(|| figure::with_math(text).ok()).flatten();
        typeset.unwrap_or_else(|| figure::without_math(text))
    }

    /// Refuses what is too much, a colour that is none, and a formula that cannot be typeset, also in `title`.
    pub(crate) fn check(&self, title: &str) -> Result<()> {
        let most = self.notes.len().max(self.names.len()).max(self.colours.len());
        limits::check(most as u64, MOST_ENTRIES, tr!(notes_names_or_colours))?;
        self.colours.values().try_for_each(|colour| Self::colour(colour).map(drop))?;
        let labels = self.x_labels.values().chain(self.y_labels.values()).chain(self.names.values());
        for text in labels.chain(self.notes.iter().map(|note| &note.text)) {
            limits::check(text.chars().count() as u64, MOST_CHARACTERS, tr!(characters_in_a_label))?;
            self.check_math(text)?;
        }
        self.check_math(title)
    }

    fn check_math(&self, text: &str) -> Result<()> {
        if self.math { figure::with_math(text).map(drop).map_err(|error| error.in_file(quote(text))) } else { Ok(()) }
    }
}

impl View {
    /// The unknown or formula that `typed` names, if the view has a curve of its own for that.
    pub(crate) fn quantity_named(&self, typed: &str, scenario: &Scenario) -> Option<String> {
        let mut known =
            self.y.iter().cloned().chain(super::quantity_inks(scenario, self).into_iter().map(|(text, _)| text));
        known.find(|text| formulas::is_the_same(text, typed))
    }

    pub(crate) fn kind_of(&self, panel: PanelId) -> PlotKind {
        self.shown_rows().get(panel.row).copied().unwrap_or(self.kind)
    }
}

/// `text` with each whole occurrence of the first of a pair replaced by the second. The longest that fits counts.
fn replace_names(text: &str, pairs: &[(String, String)]) -> String {
    let is_in_a_word = |character: char| character.is_ascii_alphanumeric() || character == '′';
    let mut replaced = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let starts_a_word = !text[..text.len() - rest.len()].ends_with(is_in_a_word);
        let fits = |(old, _): &&(String, String)| {
            starts_a_word
                && !old.is_empty()
                && rest.strip_prefix(old).is_some_and(|after| !after.starts_with(is_in_a_word))
        };
        let (old, new) = pairs
            .iter()
            .filter(fits)
            .max_by_key(|(old, _)| old.len())
            .map_or((first.len_utf8(), &rest[..first.len_utf8()]), |(old, new)| (old.len(), new));
        replaced += new;
        rest = &rest[old..];
    }
    replaced
}

/// The entry that is meant for a lane.
fn for_lane<'a>(entries: &'a BTreeMap<String, String>, scenario: &Scenario, lane: usize) -> Option<&'a String> {
    entries.get(&scenario.lanes()[lane].id()).or_else(|| entries.get(&(lane + 1).to_string()))
}

/// The entry that is meant for a curve of this ink and label.
fn for_curve<'a>(
    entries: &'a BTreeMap<String, String>,
    scenario: &Scenario,
    (ink, label): (Ink, &str),
) -> Option<&'a String> {
    let lane = (0..scenario.lanes().len()).find(|&lane| super::ink(scenario, lane) == ink);
    let is_meant = |key: &str| match key {
        _ if legend::is_the_reference(key) => ink == Ink::Reference,
        _ => key == label || scenario.symbols().rename(&formulas::name(key)) == label,
    };
    let by_label = || entries.iter().find(|(key, _)| is_meant(key)).map(|(_, entry)| entry);
    lane.and_then(|lane| for_lane(entries, scenario, lane)).or_else(by_label)
}

fn name_curves(figure: &mut Figure, scenario: &Scenario, view: &View) {
    let words = &view.words;
    let renamed = |text: &str| scenario.symbols().rename(text);
    let lanes =
        scenario.lanes().iter().enumerate().map(|(lane, spec)| (spec.name(), for_lane(&words.names, scenario, lane)));
    let pair = |(old, new): (String, Option<&String>)| {
        (renamed(&old), new.map_or_else(|| renamed(&old), |new| words.set(new)))
    };
    let pairs: Vec<(String, String)> = lanes.map(pair).collect();
    let has_columns = figure.columns.iter().any(|column| column.heading.is_some());
    let mut colours: Vec<(Ink, Option<&String>)> = (0..scenario.lanes().len())
        .map(|lane| (ink(scenario, lane), for_lane(&words.colours, scenario, lane)))
        .collect();
    for heading in figure.columns.iter_mut().filter_map(|column| column.heading.as_mut()) {
        heading.name = replace_names(&heading.name, &pairs);
        heading.detail = replace_names(&heading.detail, &pairs);
    }
    for panel in figure.panels_mut() {
        panel.summary = figure::without_math(&replace_names(&panel.summary, &pairs));
    }
    for layer in figure.panels_mut().flat_map(|panel| &mut panel.layers) {
        if let Layer::Series(Series { tag, is_a_quantity, paint, .. }) = layer
            && !tag.is_empty()
        {
            let [name, colour] =
                [&words.names, &words.colours].map(|entries| for_curve(entries, scenario, (Ink::Text, tag)));
            colours.extend(is_a_quantity.then_some((paint.ink, colour)));
            *tag = name.map_or(tag.clone(), |name| words.set(name));
        }
        if let Layer::Series(Series { listing: Listing::Sample(key), label, paint, role, .. }) = layer
            && *role != figure::Role::Reference
            && let [name, colour] = [&words.names, &words.colours].map(|entries| entries.get(key))
        {
            colours.extend(matches!(paint.ink, Ink::Level { .. }).then_some((paint.ink, colour)));
            *label = name.map_or_else(|| replace_names(label, &pairs), |name| words.set(name));
            continue;
        }
        // Of what is drawn in a lane's ink, only its result bears its name.
        let (ink, label, is_a_result) = match layer {
            Layer::Series(series) if series.role == figure::Role::Reference => {
                (Ink::Reference, &mut series.label, true)
            }
            Layer::Series(series) => (
                series.paint.ink,
                &mut series.label,
                series.role == figure::Role::Measured && series.dots != figure::Dots::Crosses,
            ),
            Layer::Region(region) => (region.fill.ink, &mut region.label, !has_columns),
            Layer::Guide(Guide { key: Some(key), label, .. }) => {
                words.names.get(*key).into_iter().for_each(|name| *label = words.set(name));
                continue;
            }
            _ => continue,
        };
        let curve = (if is_a_result { ink } else { Ink::Text }, label.as_str());
        colours.extend((ink == Ink::Reference).then(|| (ink, for_curve(&words.colours, scenario, curve))));
        let name = for_curve(&words.names, scenario, curve).filter(|_| !label.is_empty());
        *label = name.map_or_else(|| replace_names(label, &pairs), |name| words.set(name));
    }
    figure.colours =
        colours.into_iter().filter_map(|(ink, colour)| Some((ink, Words::colour(colour?).ok()?))).collect();
}

/// Puts the user's words in a figure whose own words are final.
pub(super) fn apply(figure: &mut Figure, scenario: &Scenario, view: &View) {
    let words = &view.words;
    figure.legend = words.legend;
    if !words.names.is_empty() || !words.colours.is_empty() {
        name_curves(figure, scenario, view);
    }
    for (is_across, labels) in [(true, &words.x_labels), (false, &words.y_labels)] {
        for (&kind, label) in labels {
            // Rows against time share their x axis, and a study's lower panel shows another quantity.
            let is_timed = |kind: PlotKind| is_across && view.drawn_as(kind).family() == Family::Timed;
            let is_meant = |id: &PanelId| match view.kind_of(*id) {
                own if own.family() == Family::Study => own == kind && (is_across || id.row == 0),
                own => own == view.drawn_as(kind) || (is_timed(own) && is_timed(kind)),
            };
            for id in figure.panels().map(|(id, _)| id).filter(is_meant).collect::<Vec<PanelId>>() {
                let panel = &mut figure.columns[id.column].panels[id.row];
                if is_across { &mut panel.x } else { &mut panel.y }.label = words.set(label);
            }
        }
    }
    for (number, note) in words.notes.iter().enumerate().take(MOST_ENTRIES as usize) {
        if let Some(id) = view.panel_of(note, scenario, figure) {
            let pointer = Pointer { at: note.at, text: words.set(&note.text), offset: note.offset, number };
            figure.columns[id.column].panels[id.row].add(pointer);
        }
    }
}
