//! The step inspector: the step at the cursor a line at a time, a table of steps, and the source.

mod lines;
mod plane;
mod source;
mod steps;
#[cfg(test)]
mod tests;
mod walk;

use egui::{ComboBox, Ui};

use self::steps::Steps;
use self::walk::Walk;
use crate::app::theme;
use crate::base::i18n::tr;
use crate::figure::Style;
use crate::run::Timeline;
use crate::scenario::Scenario;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Step,
    Table,
    Source,
}

#[derive(Default)]
pub(crate) struct Inspector {
    tab: Tab,
    /// Lanes are held by id, so that the choice outlasts changes to the line-up.
    lane: Option<String>,
    other: Option<String>,
    walk: Walk,
    steps: Steps,
}

impl Inspector {
    /// Fills `ui`. Gives the step that the cursor should move to, if the user asked for one.
    pub(crate) fn show(&mut self, ui: &mut Ui, (timeline, is_busy): (&Timeline, bool), style: Style) -> Option<u64> {
        let specs = timeline.scenario().lanes();
        let find = |id: &Option<String>| specs.iter().position(|spec| Some(spec.id()) == *id);
        let mut lane = find(&self.lane).or(Some(0));
        let mut other = find(&self.other);
        ui.horizontal_wrapped(|ui| {
            for (tab, name) in
                [(Tab::Step, tr!(line_by_line)), (Tab::Table, tr!(table_of_steps)), (Tab::Source, tr!(source_code))]
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
            if ui.max_rect().width() < 46.0 * theme::em(ui) {
                ui.end_row();
            } else {
                ui.separator();
            }
            choose(ui, tr!(inspected_method), &mut lane, timeline.scenario(), None);
            if self.tab != Tab::Table && specs.len() > 1 {
                ui.label(tr!(beside));
                choose(ui, tr!(method_to_compare_with), &mut other, timeline.scenario(), lane);
            }
        });
        ui.separator();
        let other = other.filter(|_| other != lane);
        [self.lane, self.other] = [lane, other].map(|lane| Some(specs.get(lane?)?.id()));
        let lanes: Vec<usize> = lane.into_iter().chain(other).collect();
        match self.tab {
            Tab::Step => self.walk.show(ui, (timeline.now(), is_busy), &lanes, style),
            Tab::Table => self.steps.show(ui, timeline, lane?),
            Tab::Source => {
                ui.columns(lanes.len(), |columns| {
                    for (ui, &lane) in columns.iter_mut().zip(&lanes) {
                        source::show(ui, &specs[lane]);
                    }
                });
                None
            }
        }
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
