//! Setting the curves of several runs in one panel.

use super::curves::is_of_a_run;
use super::shades::{self, Shades};
use super::{Comparison, Member, ghosts};
use crate::base::i18n::tr;
use crate::figure::{Ink, Layer, Listing, Panel, Series};
use crate::plots::PlotKind;
use crate::plots::lanes::Context;
use crate::scenario::Scenario;

/// More dashes than this cannot be told apart.
pub(super) const MOST_DASHES: usize = 6;

/// A curve of one run, as that run alone would draw it.
pub(super) struct Part {
    /// The place of its scenario among the kept ones, or `None` for the live one.
    pub kept: Option<usize>,
    pub run: usize,
    /// `None` for the reference's.
    pub lane: Option<usize>,
    pub series: Series,
}

/// The entries that a legend may have for runs, each as the key that a view has for it, its name and its colour.
pub(crate) fn named_runs(scenario: &Scenario) -> Vec<(String, String, Option<Ink>)> {
    let kept = ghosts::entries(scenario).into_iter().map(|(key, name)| (key, name, None));
    shades::entries(scenario).into_iter().chain(kept).collect()
}

/// Says which run the `plot` shows, since it cannot show a family. It is empty for a scenario of one run.
pub(crate) fn note_on_the_first_run(scenario: &Scenario, plot: &str) -> String {
    let note = || tr!(only_the_run_with, plot = plot, run = scenario.name_of_run(0));
    scenario.is_a_family().then(note).unwrap_or_default()
}

/// An entry of the legend that has no points of its own.
pub(super) fn sample(key: String, label: String, like: Series) -> Series {
    Series { label, listing: Listing::Sample(key), ..like }
}

/// Adds the parts to a panel of `lanes`, and names them. A key that is `along` x tells no curves apart.
pub(super) fn set(
    context: &Context,
    comparison: &Comparison,
    (kind, lanes): (PlotKind, &[usize]),
    along: Option<usize>,
    parts: Vec<Part>,
    panel: &mut Panel,
) {
    let mut shades = Shades::new(context, &comparison.values, along, (lanes, &parts));
    let mut kept_curves: Vec<Layer> = Vec::new();
    for part in parts {
        match part.kept {
            None => panel.layers.extend(shades.shaded(part).map(Layer::Series)),
            Some(kept) => {
                kept_curves.extend(ghosts::ghost((context, comparison, &shades), lanes, kept, part).map(Layer::Series))
            }
        }
    }
    // Over the field, and under the live curves.
    let first_curve =
        panel.layers.iter().position(|layer| matches!(layer, Layer::Series(_))).unwrap_or(panel.layers.len());
    panel.layers.splice(first_curve..first_curve, kept_curves);
    let rows = context.view.shown_rows();
    let first_row = rows.iter().find(|&&row| super::is_comparable(row, context.timeline.scenario()));
    shades.add_the_key(panel, first_row == Some(&kind));
    ghosts::add_the_key(context, comparison, panel);
}

/// Says which runs of the family have lanes that stopped.
pub(super) fn note_the_endings(context: &Context, comparison: &Comparison, lanes: &[usize], panel: &mut Panel) {
    let family = context.timeline.scenario();
    for &lane in lanes {
        let live = comparison.plotted().filter(|(member, _)| member.kept.is_none());
        let stopped: Vec<(usize, &String)> =
            live.filter_map(|(member, curves)| Some((member.run, curves.endings.get(lane)?.as_ref()?))).collect();
        let note = match stopped[..] {
            [] => continue,
            [(run, ending)] => family.about_run(run, ending),
            _ => tr!(runs_stop_early, n = stopped.len(), all = family.runs().len()),
        };
        let note = if lanes.len() > 1 { format!("{}, {note}", family.lanes()[lane].name()) } else { note };
        panel.add(Layer::Note(note, Ink::Bad));
    }
}

/// Adds the other runs to the live run's panel. A family's curves take the place of its first run's.
pub(in crate::plots) fn add_to(
    context: &Context,
    comparison: &Comparison,
    kind: PlotKind,
    lanes: &[usize],
    panel: &mut Panel,
) {
    let (family, view) = (context.timeline.scenario(), context.view);
    if comparison.members.is_empty() || !super::is_comparable(kind, family) {
        return;
    } else if family.is_a_family() {
        panel.layers.retain(|layer| !matches!(layer, Layer::Series(series) if is_of_a_run(series)));
    }
    // The cursor ends with the first run, and a longer one must not end there too.
    let until = context.cursor.filter(|_| !view.reveal && context.now.step() < family.steps());
    let has_its_lanes = |member: &Member| member.scenario.lanes().len() == family.lanes().len();
    let (mut parts, mut left_out, mut has_many_scales) = (Vec::new(), 0, false);
    for (member, curves) in comparison.plotted() {
        let Some(row) = curves.rows.iter().find(|row| row.kind == kind) else { continue };
        let Member { kept, run, .. } = *member;
        let is_a_drift = row.is_in_percent && panel.y.percent;
        if !has_its_lanes(member) || row.labels[0] != panel.x.label || (row.labels[1] != panel.y.label && !is_a_drift) {
            left_out += 1;
            continue;
        }
        has_many_scales |= is_a_drift && row.labels[1] != panel.y.label;
        for curve in row.curves.iter().filter(|curve| curve.lane.is_none_or(|lane| lanes.contains(&lane))) {
            parts.push(Part { kept, run, lane: curve.lane, series: curve.until(until.filter(|_| kept.is_none())) });
        }
    }
    set(context, comparison, (kind, lanes), None, parts, panel);
    if has_many_scales {
        panel.y.label = tr!(drift_of_each_runs_scale).to_owned();
    }
    if left_out > 0 && lanes.contains(&0) {
        panel.add(Layer::Note(tr!(runs_have_no_such_curve, runs = tr!(n_runs, n = left_out)), Ink::Muted));
    }
    if view.shown_rows().last() == Some(&kind) && until.is_none() {
        note_the_endings(context, comparison, lanes, panel);
    }
}
