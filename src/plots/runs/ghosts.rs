//! How a kept run is drawn: thin, faint and dashed, in the colour that the live curve has.

use super::Comparison;
use super::compose::{MOST_DASHES, Part, sample};
use super::shades::Shades;
use crate::base::i18n::tr;
use crate::figure::{Dots, Ink, Listing, Panel, Role, Series, Weight};
use crate::plots::lanes::Context;
use crate::plots::{Medium, ink};
use crate::scenario::Scenario;

const OPACITY: f32 = 0.75;
/// What a view calls the entry for the live run, beside those of the kept ones.
const LIVE: &str = "live";

/// Each has a dash of its own if there are few. Otherwise they share one entry.
fn are_named(scenario: &Scenario) -> bool {
    scenario.kept().len() <= MOST_DASHES
}

/// What a view calls the entry of a kept run.
fn key_of(scenario: &Scenario, kept: usize) -> String {
    if are_named(scenario) { format!("kept-{}", kept + 1) } else { "kept".to_owned() }
}

/// The entries that a legend may have for the live run and the kept ones, each as its key and its name.
pub(super) fn entries(scenario: &Scenario) -> Vec<(String, String)> {
    let entry = |(place, kept): (usize, &Scenario)| (key_of(scenario, place), scenario.name_of_kept(kept));
    match scenario.kept() {
        [] => Vec::new(),
        all if !are_named(scenario) => vec![(key_of(scenario, 0), tr!(n_kept_runs, n = all.len()))],
        all => {
            let live = (LIVE.to_owned(), scenario.name_beside_the_kept());
            [live].into_iter().chain(all.iter().enumerate().map(entry)).collect()
        }
    }
}

/// A curve of the kept scenario `kept` in a panel of `lanes`, unless it is hidden or adds nothing.
pub(super) fn ghost(
    (context, comparison, shades): (&Context, &Comparison, &Shades),
    lanes: &[usize],
    kept: usize,
    part: Part,
) -> Option<Series> {
    let (live, view) = (context.timeline.scenario(), context.view);
    let own = &live.kept()[kept];
    let is_the_live_truth =
        || live.runs().get(part.run).is_some_and(|run| run.has_the_motion_of(&own.runs()[part.run]));
    let is_left_out = match part.lane {
        Some(lane) => part.series.role == Role::Theory || (context.is_overlaid && view.hides(&live.lanes()[lane].id())),
        None => shades.along.is_none() && is_the_live_truth(),
    };
    if is_left_out || view.hides(&key_of(live, kept)) {
        return None;
    }
    let ink = match part.lane {
        None => Ink::Reference,
        Some(_) if shades.has_colours() => comparison.have_the_same_values[kept]
            .then(|| shades.level(part.run))
            .flatten()
            .map_or(Ink::Muted, |(ink, _)| ink),
        Some(lane) if lanes.len() > 1 || !part.series.is_a_quantity => ink(live, lane),
        Some(_) => part.series.paint.ink,
    };
    let run = own.is_a_family().then(|| own.name_of_run(part.run));
    let names = [part.series.label.clone(), comparison.names[kept].clone()].into_iter().chain(run);
    Some(Series {
        role: if part.lane.is_some() { Role::Ghost } else { Role::Reference },
        paint: ink.faded(OPACITY),
        label: names.collect::<Vec<String>>().join(", "),
        listing: Listing::None,
        dash: Some(if are_named(live) && part.lane.is_some() { kept + 1 } else { 0 }),
        dots: Dots::None,
        is_a_quantity: false,
        weight: if part.lane.is_none() || shades.is_crowded { Weight::Light } else { Weight::Usual },
        ..part.series
    })
}

/// Names the kept runs in the legend, and the live one beside them.
pub(super) fn add_the_key(context: &Context, comparison: &Comparison, panel: &mut Panel) {
    let live = context.timeline.scenario();
    let has_one_colour = live.lanes().len() == 1 && !live.is_a_family() && context.quantities.is_empty();
    let ink = if has_one_colour { ink(live, 0) } else { Ink::Text };
    let ghost =
        |dash: usize| Series { role: Role::Ghost, dash: Some(dash), ..Series::line(Vec::new(), ink.faded(OPACITY)) };
    if !are_named(live) {
        return panel.add(sample(key_of(live, 0), tr!(n_kept_runs, n = live.kept().len()), ghost(0)));
    }
    // A lone lane's own entry may say what the live run has. On the screen it is made to, unless it has the user's words.
    let is_in_the_legend = has_one_colour && context.is_overlaid && context.view.medium == Medium::Screen;
    if is_in_the_legend && !live.kept().is_empty() && context.view.words.names.is_empty() {
        for series in panel.series_mut().filter(|series| series.is_a_result()) {
            series.label = format!("{}, {}", series.label, comparison.live_name);
        }
    }
    let is_said = panel.series().any(|series| {
        [&series.label, &series.label.replace(" s", "")].iter().any(|label| label.ends_with(&comparison.live_name))
    });
    if !is_said && !live.kept().is_empty() {
        let line = Series { dash: Some(0), ..Series::line(Vec::new(), ink) };
        panel.add(sample(LIVE.to_owned(), comparison.live_name.clone(), line));
    }
    for (kept, name) in comparison.names.iter().enumerate() {
        panel.add(sample(key_of(live, kept), name.clone(), ghost(kept + 1)));
    }
}
