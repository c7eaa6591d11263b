//! Several runs in one figure: those of a family, and those that are kept.
//!
//! Each run is plotted by itself, against its own reference, and only its curves are kept. `compose` then sets those
//! in the panels of the figure, and `outcomes` plots one number for each run.

mod compose;
mod curves;
mod ghosts;
mod outcomes;
mod shades;
#[cfg(test)]
mod tests;
mod thinning;

use std::sync::Arc;

pub(super) use compose::add_to;
pub(crate) use compose::{named_runs, note_on_the_first_run};
pub(super) use outcomes::{check as check_outcomes, panel as outcomes_panel};

use self::curves::{Plotting, RunCurves};
use super::{Family, Medium, PlotKind, View, field};
use crate::base::i18n::Lang;
use crate::base::progress::Budget;
use crate::figure::Point;
use crate::run::{Setup, SetupUnderWay};
use crate::scenario::{Scenario, Variation};

/// The points of all the curves together, which take 16 bytes each. A curve that has more than its share is thinned.
const MOST_POINTS: usize = 2_000_000;
/// However many curves there are, fewer points than this would not keep a curve's shape.
const FEWEST_POINTS: usize = 128;

#[derive(Default)]
enum Work {
    #[default]
    Waiting,
    /// Its lanes are plotted, and its reference is still to come.
    Drafted,
    Solving(SetupUnderWay),
    Plotting(Box<Plotting>),
    Done,
}

/// One run of a family or of a kept scenario.
struct Member {
    /// The place of its scenario among the kept ones, or `None` for the live one.
    kept: Option<usize>,
    run: usize,
    scenario: Scenario,
    work: Work,
    /// Until the work is done they may be those of the run that had its place, so that a drag does not flicker.
    curves: Option<RunCurves>,
}

/// The curves of every run that a scenario compares. It is empty for one that is no family and keeps no run.
#[derive(Default)]
pub(crate) struct Comparison {
    /// The scenario, what is plotted of each run, and in which language.
    subject: Option<(Scenario, View, Lang)>,
    members: Vec<Member>,
    /// Those of the kept scenarios, and that of the live one beside them.
    names: Vec<String>,
    live_name: String,
    /// By kept scenario: whether its lists of values are those of the live one, so that it has the same colours.
    have_the_same_values: Vec<bool>,
    values: shades::ValueNames,
    /// Whether lanes are shown before their references are there.
    shows_drafts: bool,
}

/// Whether a row of `kind` can hold the curves of several runs.
pub(super) fn is_comparable(kind: PlotKind, scenario: &Scenario) -> bool {
    match kind {
        PlotKind::Scene => field::shown_by(kind, scenario.system()).is_some(),
        _ => kind.is_row() && kind != PlotKind::PhaseArea && kind != PlotKind::Profile,
    }
}

/// The part of `view` that a run's curves depend on.
fn wanted_of(view: &View, scenario: &Scenario) -> View {
    // The window sets scenes above overlaid plots.
    let scene = (view.kind == PlotKind::Lanes && view.rows.contains(&PlotKind::Scene)).then_some(PlotKind::Scene);
    let rows = view.shown_rows().into_iter().chain(scene).filter(|&row| is_comparable(row, scenario));
    let scale = |(&kind, axes): (&PlotKind, &super::view::Axes)| {
        let x_scale = axes.x_scale.filter(|_| kind.family() == Family::Timed);
        x_scale.map(|_| (kind, super::view::Axes { x_scale, ..Default::default() }))
    };
    let rows: Vec<PlotKind> = rows.collect();
    let has_formulas = rows.contains(&view.drawn_as(PlotKind::Formula));
    View {
        rows,
        overlay: Some(false),
        axis: Some(view.axis(scenario.system())),
        theory: view.theory,
        at: view.at,
        time: view.time,
        axes: view.axes.iter().filter_map(scale).collect(),
        x: if has_formulas { view.x.clone() } else { String::new() },
        y: if has_formulas { view.y.clone() } else { Vec::new() },
        // A label names only the unknowns that are not hidden.
        hidden: view.hidden.iter().filter(|key| view.quantity_named(key, scenario).is_some()).cloned().collect(),
        medium: Medium::Table,
        ..View::default()
    }
}

impl Comparison {
    /// For the window, where lanes should not wait for their references.
    pub(crate) fn with_drafts() -> Self {
        Self { shows_drafts: true, ..Self::default() }
    }

    /// Takes up another scenario or view, and keeps the runs that have not changed.
    fn follow(&mut self, scenario: &Scenario, view: &View) {
        let is_alone = !scenario.is_a_family() && scenario.kept().is_empty();
        let subject = (!is_alone).then(|| (scenario.clone(), wanted_of(view, scenario), Lang::current()));
        if subject == self.subject {
            return;
        }
        let plotted = |subject: &Option<(Scenario, View, Lang)>| {
            let along = |scenario: &Scenario| scenario.variations().first().map(|first| first.key.clone());
            subject.as_ref().map(|(scenario, view, lang)| (view.clone(), *lang, along(scenario)))
        };
        let is_the_same_plot = plotted(&subject) == plotted(&self.subject);
        let live = scenario.is_a_family().then_some((None, scenario));
        let all = live.into_iter().chain(scenario.kept().iter().enumerate().map(|(place, kept)| (Some(place), kept)));
        let is_plotted = subject.as_ref().is_some_and(|(_, view, _)| !view.rows.is_empty());
        let runs = all.flat_map(|(kept, family)| family.runs().iter().enumerate().map(move |run| (kept, run)));
        let runs: Vec<(Option<usize>, (usize, &Scenario))> = runs.filter(|_| is_plotted).collect();
        let mut old: Vec<Option<Member>> = std::mem::take(&mut self.members).into_iter().map(Some).collect();
        let has_as_many = old.len() == runs.len();
        for (place, (kept, (run, scenario))) in runs.into_iter().enumerate() {
            let is_it = |old: &&mut Option<Member>| old.as_ref().is_some_and(|old| old.scenario == *scenario);
            let candidates = if has_as_many { place..place + 1 } else { 0..old.len() };
            let same = old[candidates].iter_mut().filter(|_| is_the_same_plot).find(is_it).and_then(Option::take);
            let (work, curves) = same.map_or_else(
                || (Work::Waiting, old.get_mut(place).filter(|_| has_as_many).and_then(|old| old.take()?.curves)),
                |same| (same.work, same.curves),
            );
            self.members.push(Member { kept, run, scenario: scenario.clone(), work, curves });
        }
        if self.subject.as_ref().is_none_or(|(old, _, lang)| old != scenario || *lang != Lang::current()) {
            self.names = scenario.kept().iter().map(|kept| scenario.name_of_kept(kept)).collect();
            self.live_name = scenario.name_beside_the_kept();
            let typed = |of: &Scenario| of.variations().iter().map(Variation::typed).collect::<Vec<String>>();
            let own = std::cell::LazyCell::new(|| typed(scenario));
            self.have_the_same_values = scenario.kept().iter().map(|kept| typed(kept) == *own).collect();
            self.values = shades::value_names(scenario);
        }
        self.subject = subject;
    }

    /// Works on the runs that `view` shows of `scenario`. Gives the fraction done, or `None` once they are complete.
    pub(crate) fn advance(&mut self, scenario: &Scenario, view: &View, budget: Budget) -> Option<f32> {
        self.follow(scenario, view);
        let (scenario, view, _) = self.subject.as_ref()?;
        let curves = self.members.len() * (scenario.lanes().len() + 1) * view.rows.len();
        let quantities = scenario.system().shown_unknowns().len().max(view.y.len()).max(1);
        let most = (MOST_POINTS / (curves * quantities).max(1)).max(FEWEST_POINTS);
        let is_drafting = self.shows_drafts && !self.has_all_lanes();
        let is_open = |member: &&mut Member| if is_drafting { !member.has_its_lanes() } else { !member.is_done() };
        budget.share(self.members.iter_mut().filter(is_open), |member| {
            let family = member.kept.map_or(scenario, |kept| &scenario.kept()[kept]);
            member.advance((scenario, family, view), (is_drafting, most), budget);
        });
        self.fraction()
    }

    pub(super) fn is_of(&self, scenario: &Scenario) -> bool {
        self.subject.as_ref().is_some_and(|(own, ..)| own == scenario)
    }

    /// The fraction done, or `None` once all is.
    pub(crate) fn fraction(&self) -> Option<f32> {
        let done = self.members.iter().filter(|member| member.is_done()).count();
        (done < self.members.len()).then(|| done as f32 / self.members.len() as f32)
    }

    /// Whether every run's lanes are those of the scenario as it is now.
    pub(crate) fn has_all_lanes(&self) -> bool {
        self.members.iter().all(Member::has_its_lanes)
    }

    /// What sets each kept scenario apart from the live one.
    pub(crate) fn names_of_kept(&self) -> &[String] {
        &self.names
    }

    /// What a user should be told about the runs of the live family.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let Some((scenario, ..)) = &self.subject else { return Vec::new() };
        let live = self.plotted().filter(|(member, _)| member.kept.is_none());
        live.flat_map(|(member, curves)| curves.warnings.iter().map(|warning| scenario.about_run(member.run, warning)))
            .collect()
    }

    /// The runs that have curves so far.
    fn plotted(&self) -> impl Iterator<Item = (&Member, &RunCurves)> {
        self.members.iter().filter_map(|member| Some((member, member.curves.as_ref()?)))
    }

    /// The corners of what the other runs cover of a plane with a field.
    pub(super) fn extents(&self) -> impl Iterator<Item = glam::DVec2> {
        self.plotted().filter_map(|(_, curves)| curves.extent).flatten()
    }

    /// The kept curves of these lanes that have run away, in a row with these labels of x and y.
    pub(super) fn kept_runaways(&self, kind: PlotKind, labels: [&String; 2], lanes: &[usize]) -> Vec<&[Point]> {
        let mut found = Vec::new();
        for (_, run) in self.plotted().filter(|(member, _)| member.kept.is_some()) {
            let rows = run.rows.iter().filter(|row| row.kind == kind && row.labels.each_ref() == labels);
            let is_wanted = |lane: usize| lanes.contains(&lane) && run.runaways.get(lane) == Some(&true);
            let curves = rows.flat_map(|row| &row.curves).filter(|curve| curve.lane.is_some_and(is_wanted));
            found.extend(curves.map(|curve| &curve.series.points[..]));
        }
        found
    }

    /// When the last of the runs ends, if there are any.
    pub(super) fn end(&self) -> Option<f64> {
        self.members.iter().map(|member| member.scenario.span().end).reduce(f64::max)
    }
}

impl Member {
    fn has_its_lanes(&self) -> bool {
        match &self.work {
            Work::Waiting => false,
            Work::Plotting(plotting) => !plotting.is_a_draft(),
            Work::Drafted | Work::Solving(_) | Work::Done => true,
        }
    }

    fn is_done(&self) -> bool {
        matches!(self.work, Work::Done)
    }

    /// `live` is the scenario of the figure, and `family` the one that this is a run of.
    fn advance(
        &mut self,
        (live, family, view): (&Scenario, &Scenario, &View),
        (is_drafting, most): (bool, usize),
        budget: Budget,
    ) {
        let plotting = |setup: Arc<Setup>| {
            Work::Plotting(Box::new(Plotting::new(setup, view, (live, family, self.run)).like(self.curves.as_ref())))
        };
        match self.work {
            Work::Waiting if is_drafting => self.work = plotting(Setup::at_once(&self.scenario)),
            Work::Waiting | Work::Drafted => self.work = Work::Solving(SetupUnderWay::new(self.scenario.clone())),
            Work::Solving(_) | Work::Plotting(_) | Work::Done => {}
        }
        if let Work::Solving(under_way) = &mut self.work
            && let Some(setup) = under_way.advance(budget)
        {
            self.work = plotting(setup);
        }
        if let Work::Plotting(plotting) = &mut self.work
            && let Some(curves) = plotting.advance(most, budget)
        {
            self.work = if plotting.is_a_draft() { Work::Drafted } else { Work::Done };
            self.curves = Some(curves);
        }
    }
}
