//! Switching curves off and on in a figure's legend.

use super::{View, formulas, ink, quantity_inks};
use crate::figure::{Figure, Layer, Listing, Panel, Points, Role, Series};
use crate::scenario::Scenario;

/// What a view can hide, besides the curves that it names.
pub(crate) const REFERENCE: &str = "reference";
pub(crate) const READ_OUTS: &str = "read-outs";
pub(crate) const DESCRIPTIONS: &str = "descriptions";
pub(super) const EIGENVALUES: &str = "eigenvalues";
pub(super) const SPRING: &str = "spring";
pub(crate) const PARTS: [&str; 4] = [READ_OUTS, DESCRIPTIONS, EIGENVALUES, SPRING];

/// A lesson's markers call the reference `exact`, so that name does for its curve too.
pub(super) fn is_the_reference(key: &str) -> bool {
    key == REFERENCE || key == "exact"
}

/// The lane that a series is the result of.
pub(super) fn lane_of(scenario: &Scenario, series: &Series) -> Option<usize> {
    let is_a_result = series.is_a_result() && !series.is_a_quantity;
    (0..scenario.lanes().len()).find(|&lane| is_a_result && ink(scenario, lane) == series.paint.ink)
}

/// What a view remembers a series by. Where it can, that is the same in every language.
pub(crate) fn key(scenario: &Scenario, view: &View, series: &Series) -> String {
    match lane_of(scenario, series) {
        _ if let Listing::Sample(key) = &series.listing => key.clone(),
        Some(lane) => scenario.lanes()[lane].id(),
        None if series.role == Role::Reference => REFERENCE.to_owned(),
        None => {
            let quantities = if series.is_a_quantity { quantity_inks(scenario, view) } else { Vec::new() };
            quantities
                .into_iter()
                .find(|(_, ink)| *ink == series.paint.ink)
                .map_or_else(|| series.label.clone(), |(text, _)| text)
        }
    }
}

/// Takes out of a figure what would answer a question that is still open: verdicts, and what theory predicts.
pub(crate) fn withhold_answers(figure: &mut Figure) {
    for column in &mut figure.columns {
        column.readout.iter_mut().for_each(|readout| (readout.trouble, readout.verdict) = Default::default());
        column.heading.iter_mut().for_each(|heading| heading.about.clear());
    }
    for panel in figure.panels_mut() {
        panel.layers.retain(|layer| !matches!(layer, Layer::Series(series) if series.role == Role::Theory));
    }
}

/// Takes out of a figure what would tell how a run ends: a lane's trouble, and notes that point past the time `now`.
pub(crate) fn withhold_what_is_to_come(figure: &mut Figure, now: f64) {
    for readout in figure.columns.iter_mut().flat_map(|column| &mut column.readout).filter(|own| !own.has_stopped) {
        readout.trouble.clear();
    }
    let has_a_cursor = |panel: &&mut Panel| panel.layers.iter().any(|layer| matches!(layer, Layer::Cursor(_)));
    for panel in figure.panels_mut().filter(has_a_cursor) {
        panel.layers.retain(|layer| !matches!(layer, Layer::Pointer(note) if note.at[0] > now));
    }
}

impl View {
    /// Without the rest of the run, theory or notes.
    pub(crate) fn without_answers(mut self) -> Self {
        self.words.notes.clear();
        Self { reveal: false, theory: false, ..self }
    }

    /// The place of `key` among what it hides.
    fn hidden_at(&self, key: &str) -> Option<usize> {
        self.hidden
            .iter()
            .position(|hidden| formulas::is_the_same(hidden, key) || (key == REFERENCE && is_the_reference(hidden)))
    }

    pub(crate) fn hides(&self, key: &str) -> bool {
        self.hidden_at(key).is_some()
    }

    pub(crate) fn switch_curve(&mut self, key: String) {
        match self.hidden_at(&key) {
            Some(index) => drop(self.hidden.remove(index)),
            None => self.hidden.push(key),
        }
    }
}

/// Writes a figure in the scenario's symbols and the user's words, and empties the curves that the view hides.
pub(super) fn finish(figure: &mut Figure, scenario: &Scenario, view: &View) {
    (figure.marks, figure.across, figure.has_hints) =
        (view.marks, view.columns.or(figure.across), view.shows_read_outs());
    figure.is_like_the_screen = !view.is_a_plain_still();
    // The legend has no entry for one quantity's reference, or for one quantity of a lane in an overlay.
    let is_left_out = |series: &Series| {
        !series.tag.is_empty()
            && !series.is_a_quantity
            && (view.hides(&series.tag) || view.hides(&format!("{}: {}", series.label, series.tag)))
    };
    for panel in figure.panels_mut().filter(|_| !view.hidden.is_empty()) {
        panel.layers.retain(|layer| !matches!(layer, Layer::Series(series) if is_left_out(series)));
    }
    if !scenario.symbols().are_usual() {
        figure.reword(|text| scenario.symbols().rename(text));
    }
    // A lane that has a column of its own is in no legend, so nothing could switch it on again.
    let has_columns = figure.columns.iter().any(|column| column.heading.is_some()) && !figure.has_a_plot_under_all();
    for series in figure.panels_mut().flat_map(|panel| panel.series_mut()).filter(|_| !view.hidden.is_empty()) {
        let is_named = view.hides(&key(scenario, view, series)) || (series.is_a_quantity && view.hides(&series.tag));
        if is_named && !(has_columns && lane_of(scenario, series).is_some()) {
            series.hidden = true;
            series.points = Points::default();
        }
    }
    super::words::apply(figure, scenario, view);
    if view.is_a_plain_still() {
        figure.name_the_method_once();
    }
}
