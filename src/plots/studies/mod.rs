//! The plots that need many runs. Their work is done in slices and kept between frames.

mod convergence;
mod damping;
mod dispersion;
mod regions;
mod stability;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use stability::position;

use super::View;
use super::kind::{Drawer, Study};
use crate::analysis::theory::{Convergence, ErrorTable};
use crate::base::error::{Error, Result};
use crate::base::i18n::{Lang, tr};
use crate::base::progress::Budget;
use crate::figure::{Axis, Figure, Ink, Layer, Panel};
use crate::run::{Norm, Setup};
use crate::scenario::Scenario;

/// The scenario, the steps, the norm, whether tolerances are varied, and the language of any message.
type TableOf = (Scenario, Vec<f64>, Norm, bool, Lang);

#[derive(Default)]
pub(crate) struct Studies {
    table: Option<(TableOf, Result<ErrorTable>)>,
    convergence: Option<(Scenario, Convergence)>,
    maps: stability::Maps,
    regions: regions::Regions,
    dispersion: dispersion::Dispersion,
}

impl Studies {
    /// Works on the study that the view shows. Gives the fraction done, or `None` once it is complete.
    pub(crate) fn advance(&mut self, setup: &Arc<Setup>, view: &View, budget: Budget) -> Option<f32> {
        let Drawer::Study(study) = view.kind.drawer() else { return None };
        if setup.reference.is_pending() {
            return Some(0.0);
        }
        match study {
            Study::Convergence | Study::WorkPrecision => {
                let varies_tolerances =
                    study == Study::WorkPrecision && setup.scenario.lanes().iter().any(|lane| lane.is_adaptive());
                if view.has_a_table_of_errors() {
                    let norm = view.norm.unwrap_or_default();
                    let wanted = (setup.scenario.clone(), view.dt.clone(), norm, varies_tolerances, Lang::current());
                    self.table.take_if(|(of, _)| *of != wanted);
                    let start = || (wanted, ErrorTable::new(setup, &view.dt, norm, varies_tolerances));
                    let table = self.table.get_or_insert_with(start).1.as_mut().ok()?;
                    return (!table.advance(budget)).then(|| table.fraction());
                }
                self.convergence.take_if(|(scenario, study)| {
                    *scenario != setup.scenario || study.varies_tolerances() != varies_tolerances
                });
                let start = || (setup.scenario.clone(), Convergence::new(setup).varying_tolerances(varies_tolerances));
                let (_, study) = self.convergence.get_or_insert_with(start);
                (!study.advance(budget)).then(|| study.fraction())
            }
            Study::Stability if unavailable(study, setup).is_some() => None,
            Study::Stability => self.maps.advance(setup, view, budget),
            Study::DampingFactors => None,
            Study::StabilityRegion => self.regions.advance(setup, view, budget),
            Study::Dispersion => self.dispersion.advance(setup, view, budget),
        }
    }

    /// The table that the view plots, as far as it has got, or why there is none. `None` if it plots no table.
    pub(crate) fn table(&self, view: &View) -> Option<Result<&ErrorTable, &Error>> {
        let (_, table) = self.table.as_ref().filter(|_| view.has_a_table_of_errors())?;
        Some(table.as_ref().and_then(|table| table.fault().map_or(Ok(table), Err)))
    }

    /// Keeps the stability maps' ranges as they are, for as long as their point is being dragged.
    pub(crate) fn hold_ranges(&mut self, held: bool) {
        self.maps.held = held;
    }

    /// The study as far as [`Self::advance`] has taken it.
    pub(crate) fn figure(&self, setup: &Setup, view: &View) -> Figure {
        let Drawer::Study(study) = view.kind.drawer() else { return Figure::default() };
        // A study of errors says for itself that it lacks a reference.
        let reason = unavailable(study, setup).filter(|_| !setup.reference.has_balance()).map(str::to_owned);
        if let Some(reason) = reason.or_else(|| self.table(view)?.err().map(super::formulas::in_one_line)) {
            let empty = Panel::new(Axis::hidden(), Axis::hidden()).summary(&reason);
            return Figure::single(empty.with(Layer::Note(reason, Ink::Muted)));
        }
        let mut figure = match study {
            Study::Stability => self.maps.figure(setup, view),
            Study::StabilityRegion => self.regions.figure(view),
            Study::Dispersion => self.dispersion.figure(setup, view),
            Study::DampingFactors => damping::figure(&setup.scenario, view),
            Study::Convergence | Study::WorkPrecision => {
                let errors = match view.has_a_table_of_errors() {
                    true => self.table(view).and_then(Result::ok).map(convergence::Errors::of_table),
                    false => self
                        .convergence
                        .as_ref()
                        .map(|(scenario, study)| convergence::Errors::of_study(scenario, study)),
                };
                errors.map(|errors| Figure::single(convergence::panel(&errors, view))).unwrap_or_default()
            }
        };
        for column in &mut figure.columns {
            // A lower panel shows another quantity, and follows the first along x only.
            if let [first, rest @ ..] = &mut column.panels[..] {
                view.adjust(view.kind, first);
                for panel in rest.iter_mut() {
                    panel.x.clone_from(&first.x);
                }
            }
        }
        let scenario = &setup.scenario;
        let has_every_run = view.has_a_table_of_errors() && scenario.varies_only_dt();
        if scenario.is_a_family() && !has_every_run {
            let note = super::note_on_the_first_run(scenario, view.kind.title());
            figure.caption = [note, figure.caption].join(" · ").trim_end_matches([' ', '·']).to_owned();
        }
        super::legend::finish(&mut figure, &setup.scenario, view);
        figure
    }

    /// The whole study in one go, as the window shows it.
    #[cfg(any(test, feature = "bench"))]
    pub(crate) fn finished(scenario: &Scenario, view: &View) -> Figure {
        let setup = Setup::new(scenario);
        let mut studies = Self::default();
        while studies.advance(&setup, view, Budget::UNLIMITED).is_some() {}
        studies.figure(&setup, view)
    }
}

pub(super) fn unavailable(study: Study, setup: &Setup) -> Option<&'static str> {
    match study {
        Study::Convergence | Study::WorkPrecision => super::lacks_reference(setup),
        Study::Stability | Study::DampingFactors if setup.scenario.system().is_second_order() => None,
        Study::Stability => Some(tr!(maps_need_second_order)),
        Study::StabilityRegion | Study::Dispersion => None,
        Study::DampingFactors => Some(tr!(damping_factors_need_velocities)),
    }
}

fn remark(panel: &mut Panel, text: impl Into<String>) {
    panel.add(Layer::Note(text.into(), Ink::Muted));
}
