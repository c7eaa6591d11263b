//! The step inspector: the step at the cursor a line at a time, a table of steps, and the source.

mod lines;
mod outcome;
mod sheet;
mod source;
mod steps;
#[cfg(test)]
mod tests;
mod walk;

use egui::{ComboBox, Ui};

use self::steps::Steps;
use self::walk::Walk;
use crate::app::actions::{Action, Actions};
use crate::app::session::Session;
use crate::app::theme;
use crate::base::i18n::tr;
use crate::figure::Style;
use crate::plots::{Inspection, InspectorTab};
use crate::scenario::Scenario;

/// Only what has been worked out for the screen. The user's choices are in the view's [`Inspection`].
#[derive(Default)]
pub(crate) struct Inspector {
    walk: Walk,
    steps: Steps,
}

/// How the inspector is to appear.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub style: Style,
    /// In a hall there are no controls, and nobody scrolls.
    pub is_presenting: bool,
    /// Whether it draws its own picture of the step.
    pub has_picture: bool,
}

impl Inspector {
    /// Fills `ui`.
    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session, look: Look, actions: &mut Actions) {
        let scenario = session.scenario();
        let step = actions.with_view(&session.view, |view, _| {
            if !look.is_presenting {
                choices(ui, &mut view.inspector, scenario);
            }
            let (lane, other) = view.inspector.lanes(scenario);
            let lanes: Vec<usize> = [lane].into_iter().chain(other).collect();
            match view.inspector.tab {
                InspectorTab::Lines => self.walk.show(ui, session, view, &lanes, look),
                InspectorTab::Table => self.steps.show(ui, session.timeline(), &mut view.inspector, lane, look),
                InspectorTab::Source => {
                    ui.columns(lanes.len(), |columns| {
                        for (ui, &lane) in columns.iter_mut().zip(&lanes) {
                            source::show(ui, &scenario.lanes()[lane], look);
                        }
                    });
                    None
                }
            }
        });
        if let Some(step) = step {
            actions.push(Action::Seek(step));
        }
    }
}

/// The tabs and the methods.
fn choices(ui: &mut Ui, inspection: &mut Inspection, scenario: &Scenario) {
    let before = inspection.lanes(scenario);
    let (mut lane, mut other) = (Some(before.0), before.1);
    ui.horizontal_wrapped(|ui| {
        for (tab, name) in [
            (InspectorTab::Lines, tr!(line_by_line)),
            (InspectorTab::Table, tr!(table_of_steps)),
            (InspectorTab::Source, tr!(source_code)),
        ] {
            ui.selectable_value(&mut inspection.tab, tab, name);
        }
        if ui.max_rect().width() < 46.0 * theme::em(ui) {
            ui.end_row();
        } else {
            ui.separator();
        }
        choose(ui, tr!(inspected_method), &mut lane, scenario, None);
        if inspection.tab != InspectorTab::Table && scenario.lanes().len() > 1 {
            ui.label(tr!(beside));
            choose(ui, tr!(method_to_compare_with), &mut other, scenario, lane);
        }
    });
    ui.separator();
    if (lane, other) != (Some(before.0), before.1) {
        // Lanes are held by id, so that the choice outlasts changes to the line-up.
        [inspection.method, inspection.beside] =
            [lane, other.filter(|_| other != lane)].map(|lane| Some(scenario.lanes().get(lane?)?.id()));
    }
}

/// A choice of lane. Where another is `taken` already, the choice may also be none.
fn choose(ui: &mut Ui, name: &str, lane: &mut Option<usize>, scenario: &Scenario, taken: Option<usize>) {
    let specs = scenario.lanes();
    let text = |lane: Option<usize>| {
        lane.and_then(|lane| specs.get(lane))
            .map_or(tr!(no_other_method).to_owned(), |spec| scenario.symbols().rename(&spec.name()))
    };
    let shown = ComboBox::from_id_salt(("inspector", taken.is_some()))
        .height(400.0)
        .selected_text(text(*lane))
        .show_ui(ui, |ui| {
            for choice in [None].into_iter().chain((0..specs.len()).map(Some)).filter(|choice| *choice != taken) {
                ui.selectable_value(lane, choice, text(choice));
            }
        });
    shown.response.accessible_name(name);
}
