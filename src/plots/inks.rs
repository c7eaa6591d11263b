//! What each colour on a page means: a method, one of its step sizes, or a quantity.

use super::{PlotKind, View, formulas};
use crate::figure::{Ink, Series, spare_hues};
use crate::methods::Method;
use crate::scenario::{LaneSpec, Scenario};

/// By lane. A built-in method has its own hue, and a rule takes a spare one that is far from the others.
fn hues(lanes: &[LaneSpec]) -> Vec<usize> {
    let own = |method: &Method| method.builtin().map(|builtin| builtin as usize);
    let mut spare = spare_hues(lanes.iter().filter_map(|lane| own(&lane.method)).collect(), true);
    let mut hues: Vec<usize> = Vec::new();
    for LaneSpec { method, .. } in lanes {
        let earlier = || lanes.iter().zip(&hues).find(|(lane, _)| lane.method == *method).map(|(_, hue)| *hue);
        hues.push(own(method).or_else(earlier).or_else(|| spare.next()).unwrap_or(0));
    }
    hues
}

/// A method keeps its hue everywhere. Several lanes of it are shades of that, and the finest step has the strongest.
pub(crate) fn ink(scenario: &Scenario, lane: usize) -> Ink {
    let lanes = scenario.lanes();
    let hues = hues(lanes);
    let Some(&hue) = hues.get(lane) else { return Ink::Text };
    let kin = || (0..lanes.len()).filter(|&other| hues[other] == hue);
    let place = kin().filter(|&other| (lanes[other].substeps, other) < (lanes[lane].substeps, lane)).count();
    match kin().count() {
        1 => Ink::Hue(hue),
        count => Ink::Shade { hue, place, count },
    }
}

/// Each name or formula that shares a plot of the view with others, and its hue, which no lane has.
pub(crate) fn quantity_inks(scenario: &Scenario, view: &View) -> Vec<(String, Ink)> {
    let rows = view.shown_rows();
    let unknowns = scenario.system().shown_unknowns().iter().map(|unknown| &unknown.name);
    let has_formulas = view.y.len() > 1 && rows.contains(&view.drawn_as(PlotKind::Formula));
    let own = view.y.iter().take(if has_formulas { formulas::MOST_FORMULAS } else { 0 });
    let mut texts: Vec<String> = Vec::new();
    for text in unknowns.filter(|_| rows.contains(&PlotKind::Position)).chain(own) {
        texts.extend((!texts.iter().any(|known| formulas::is_the_same(known, text))).then(|| text.clone()));
    }
    texts.into_iter().zip(spare_hues(hues(scenario.lanes()), false).map(Ink::Hue)).collect()
}

/// One of the several quantities in a panel.
pub(super) struct OneOfSeveral {
    name: String,
    /// Its own, unless the panel holds several lanes, which keep theirs.
    hue: Option<usize>,
}

impl OneOfSeveral {
    /// `inks` are the figure's [`quantity_inks`].
    pub(super) fn new(text: &str, inks: &[(String, Ink)], lanes: &[usize]) -> Self {
        let own = inks.iter().find(|(known, _)| lanes.len() == 1 && formulas::is_the_same(known, text));
        Self { name: formulas::name(text), hue: own.and_then(|(_, ink)| ink.hue()) }
    }

    pub(super) fn reference(&self, series: Series) -> Series {
        Series { tag: self.name.clone(), paint: self.hue.map_or(series.paint, |hue| Ink::Pale(hue).into()), ..series }
    }

    pub(super) fn lane(&self, series: Series) -> Series {
        let tag = self.name.clone();
        match self.hue {
            Some(hue) => Series { tag, is_a_quantity: true, paint: Ink::Hue(hue).into(), ..series },
            None => Series { tag, ..series },
        }
    }
}
