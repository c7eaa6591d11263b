//! What a view keeps when its scenario is edited, and what it leaves behind with a system that is gone.

use super::legend::{self, PARTS};
use super::{PlotKind, View, Words, unavailable};
use crate::run::{OutcomeFormula, PlotFormula, Setup};
use crate::scenario::Scenario;
use crate::system::Coordinate;

/// Whether an unknown has gone or changed its order, so that what was said of the earlier system no longer holds.
pub(crate) fn is_another_system(before: &Scenario, now: &Scenario) -> bool {
    let is_still_there = |old: &Coordinate| {
        let is_it =
            |new: &Coordinate| new.name == old.name && new.velocity_name.is_some() == old.velocity_name.is_some();
        now.system().coordinates.iter().any(is_it)
    };
    !before.system().coordinates.iter().all(is_still_there)
}

impl View {
    /// The view for `setup`, whose scenario is an edit of `before`. Nothing is left in it that would blank a plot.
    pub(crate) fn carried(mut self, before: &Scenario, setup: &Setup) -> Self {
        let now = &setup.scenario;
        if self.rows == Self::opening(before).rows {
            self.rows = Self::opening(now).rows;
        } else {
            self = self.after(before, now);
        }
        if is_another_system(before, now) {
            self.forget_the_system(now);
            self.keep_plots(now, |kind| unavailable(kind, setup).is_none());
        }
        self.drop_lost_formulas(before, now);
        let has_lost_its_run = |scenario: &Scenario, [from, _]: [f64; 2]| from >= scenario.span().end;
        self.time = self.time.filter(|&time| !has_lost_its_run(now, time) || has_lost_its_run(before, time));
        self
    }

    /// Drops ranges, hidden curves, labels and notes. What is said of a method stays.
    fn forget_the_system(&mut self, now: &Scenario) {
        (self.time, self.axes, self.axis) = Default::default();
        self.hidden.retain(|key| PARTS.contains(&key.as_str()));
        let Words { x_labels, y_labels, notes, names, colours, .. } = &mut self.words;
        (*x_labels, *y_labels, *notes) = Default::default();
        for entries in [names, colours] {
            entries.retain(|key, _| legend::is_the_reference(key) || now.lanes().iter().any(|lane| lane.id() == *key));
        }
    }

    /// One that could not be read before stays, with its error, for its writer to mend.
    fn drop_lost_formulas(&mut self, before: &Scenario, now: &Scenario) {
        let of_a_run = |text: &str, scenario: &Scenario| PlotFormula::new(text, scenario.system()).is_ok();
        let plots_outcomes = self.plots_outcomes();
        let of_the_plot = |text: &str, scenario: &Scenario| match plots_outcomes {
            true => scenario.is_a_family() && OutcomeFormula::new(text, scenario, 0).is_ok(),
            false => of_a_run(text, scenario),
        };
        let is_lost = |text: &str| !of_the_plot(text, now) && of_the_plot(text, before);
        let had_curves = !self.y.is_empty();
        self.y.retain(|text| !is_lost(text));
        let has_lost_its_curves = had_curves && self.y.is_empty();
        if has_lost_its_curves || is_lost(&self.x) {
            self.x.clear();
        }
        self.keep_plots(now, |kind| match kind {
            PlotKind::Formula | PlotKind::FormulaPlane => !has_lost_its_curves,
            PlotKind::Quantity(text) => of_a_run(&text, now) || !of_a_run(&text, before),
            _ => true,
        });
    }

    /// With no plot left, it shows those that the scenario opens with.
    fn keep_plots(&mut self, now: &Scenario, stays: impl Fn(PlotKind) -> bool) {
        if !stays(self.kind) {
            self.kind = PlotKind::Lanes;
        }
        let (opening, count) = (Self::opening(now).rows, self.rows.len());
        self.rows.retain(|row| stays(*row) || opening.contains(row));
        if self.rows.len() < count && self.rows.iter().all(|&row| row == PlotKind::Scene) {
            self.rows = opening;
        }
    }
}
