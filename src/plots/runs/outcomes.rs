//! One number for each run of a family, such as `largest(|x|)`, against a varied key.

use std::collections::BTreeMap;

use super::compose::{self, Part};
use super::curves::RunCurves;
use super::{Comparison, Member};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::figure::{Axis, Dots, Ink, Layer, Panel, Point, Series, Weight};
use crate::plots::formulas::{self, MOST_FORMULAS};
use crate::plots::inks::OneOfSeveral;
use crate::plots::lanes::Context;
use crate::plots::{PlotKind, View, ink, lacks_reference};
use crate::run::{OutcomeFormula, Setup};
use crate::scenario::Scenario;

impl View {
    /// Whether its formulas make one number of a run.
    pub(crate) fn plots_outcomes(&self) -> bool {
        self.y.iter().chain([&self.x]).any(|text| OutcomeFormula::is_one(text))
    }

    pub(crate) fn plots_outcomes_in(&self, row: PlotKind) -> bool {
        matches!(row, PlotKind::Formula | PlotKind::FormulaPlane) && self.plots_outcomes()
    }

    /// What is along x where no formula says: the time, or the first varied key if each run makes one number.
    pub(crate) fn usual_x<'a>(&self, scenario: &'a Scenario) -> &'a str {
        scenario.variations().first().filter(|_| self.plots_outcomes()).map_or("t", |first| &first.key)
    }
}

/// What is along x: the view's formula, or else the first varied key.
fn across<'a>(view: &'a View, live: &'a Scenario) -> &'a str {
    if matches!(view.x.trim(), "" | "t") { view.usual_x(live) } else { view.x.trim() }
}

/// The formula along x and then those along y, for one run of a family in a figure of `live`. An error names its flag.
pub(super) fn formulas(view: &View, live: &Scenario, (family, run): (&Scenario, usize)) -> Result<Vec<OutcomeFormula>> {
    if !live.is_a_family() {
        return Err(Error::input(tr!(outcomes_need_a_family)).with_help(tr!(how_to_make_a_family)));
    }
    let up = view.y.iter().take(MOST_FORMULAS).map(|text| ("--y", text.as_str()));
    let read = |(flag, text): (&str, &str)| OutcomeFormula::new(text, family, run).map_err(|error| error.in_file(flag));
    [("--x", across(view, live))].into_iter().chain(up).map(read).collect()
}

/// Refuses formulas that make no number of each run.
pub(in crate::plots) fn check(view: &View, setup: &Setup) -> Result<Vec<OutcomeFormula>> {
    let formulas = formulas(view, &setup.scenario, (&setup.scenario, 0))?;
    let reason = lacks_reference(setup).filter(|_| formulas.iter().any(|formula| formula.needs_the_reference));
    reason.map_or(Ok(formulas), |reason| Err(Error::input(reason)))
}

/// The varied key that a curve runs through: the first that changes what is along x.
fn key_along(view: &View, family: &Scenario) -> usize {
    let value = |run: usize| OutcomeFormula::new(across(view, family), family, run).ok()?.constant();
    let next_run = |key: usize| family.variations()[key + 1..].iter().map(|later| later.choices.len()).product();
    let changes = |&key: &usize| family.variations()[key].choices.len() > 1 && value(0) != value(next_run(key));
    (0..family.variations().len()).find(changes).unwrap_or(0)
}

type Run<'a> = (&'a Member, &'a RunCurves);

/// The runs that have the values of all the `formulas`, in sets that differ in `key` alone, in the order of that.
fn curves<'a>(comparison: &'a Comparison, live: &Scenario, key: &str, formulas: usize) -> Vec<Vec<Run<'a>>> {
    let choices = |member: &Member| member.kept.map_or(live, |kept| &live.kept()[kept]).choices_of(member.run);
    let mut curves: BTreeMap<(Option<usize>, Vec<usize>), Vec<Run>> = BTreeMap::new();
    for run @ (member, _) in comparison.plotted().filter(|(_, own)| own.outcomes.truth.len() == formulas) {
        let others = choices(member).filter(|(of, _)| of.key != key).map(|(_, choice)| choice);
        curves.entry((member.kept, others.collect())).or_default().push(run);
    }
    let place = |(member, _): &Run| {
        let own = choices(member).find(|(of, _)| of.key == key);
        own.map_or(0.0, |(of, choice)| of.choices[choice].number.unwrap_or(choice as f64))
    };
    curves.values_mut().for_each(|runs| runs.sort_by(|a, b| place(a).total_cmp(&place(b))));
    curves.into_values().collect()
}

pub(in crate::plots) fn panel(context: &Context, comparison: &Comparison, lanes: &[usize]) -> Panel {
    let (setup, view) = (context.timeline.setup(), context.view);
    let (live, system) = (&setup.scenario, setup.scenario.system());
    let formulas = match check(view, setup) {
        Ok(formulas) => formulas,
        Err(error) => {
            let note = lanes.contains(&0).then(|| Layer::Note(formulas::in_one_line(&error), Ink::Muted));
            return Panel { layers: note.into_iter().collect(), ..Panel::new(Axis::hidden(), Axis::hidden()) };
        }
    };
    let x = across(view, live);
    let x = if live.variation_of(x).is_some() { live.name_of_key(x).0 } else { formulas::name(x) };
    let names: Vec<String> = view.y.iter().take(MOST_FORMULAS).map(|text| formulas::name(text)).collect();
    let unit = formulas[1..].iter().map(|formula| formula.unit).reduce(|a, b| if a == b { a } else { "" });
    let mut panel = Panel::new(
        Axis::new(system.heading(&x, formulas[0].unit)),
        Axis::new(system.heading(&names.join(", "), unit.unwrap_or_default())),
    );
    let along = key_along(view, live);
    let mut parts = Vec::new();
    for runs in curves(comparison, live, &live.variations()[along].key, formulas.len()) {
        let (first, of_the_first) = runs[0];
        let sources = [None].into_iter().chain(lanes.iter().copied().map(Some));
        for (lane, formula) in sources.flat_map(|lane| (1..formulas.len()).map(move |formula| (lane, formula))) {
            let point = |(_, own): &Run| -> Option<Point> {
                let values = lane.map_or(Some(&own.outcomes.truth), |lane| own.outcomes.lanes.get(lane))?;
                Some([values[0], values[formula]])
            };
            let points: Vec<Point> = runs.iter().filter_map(point).collect();
            let one = (names.len() > 1).then(|| OneOfSeveral::new(&names[formula - 1], &context.quantities, lanes));
            let series = match lane {
                Some(lane) => {
                    let series =
                        Series::line(points, ink(live, lane)).label(live.lanes()[lane].name()).dots(Dots::Every);
                    one.iter().fold(series, |series, one| one.lane(series))
                }
                None if formulas[0].needs_the_reference || formulas[formula].needs_the_reference => continue,
                None if points.iter().all(|point| point[1].is_nan()) => continue,
                None => one.iter().fold(
                    Series { weight: Weight::Heavy, ..Series::reference(points).label(of_the_first.reference_name) },
                    |series, one| one.reference(series),
                ),
            };
            parts.push(Part { kept: first.kept, run: first.run, lane, series });
        }
    }
    compose::set(context, comparison, (PlotKind::FormulaPlane, lanes), Some(along), parts, &mut panel);
    compose::note_the_endings(context, comparison, lanes, &mut panel);
    panel
}
