//! Students' own data in the window: a verdict in words with dots on the plots, and for several files a table.

mod table;
#[cfg(test)]
mod tests;

use egui::{ComboBox, Context, ProgressBar, ScrollArea, TextEdit, Ui};
use serde_json::{Value, json};

use super::actions::{Action, Actions};
use super::files::{FileJob, Marked, Marking, PackedFile, Task};
use super::theme;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Lang, tr};
use crate::figure::Ink;
use crate::homework::{Outcome, Report};
use crate::methods::Method;
use crate::plots::{self, Marks, PlotKind, View};
use crate::scenario::{LaneSpec, Scenario};

/// Seconds that the scenario must hold still before it is checked again.
const PAUSE: f64 = 0.2;
/// A file of up to so many bytes comes back after a restart.
const MOST_REMEMBERED: usize = 300 << 10;

/// Reports, and the work towards newer ones.
#[derive(Default)]
struct Results {
    task: Option<Task>,
    /// The scenario and the language of the task, or else of the reports.
    asked: Option<(Scenario, Lang)>,
    reports: Option<Result<Vec<Marked>>>,
    /// Whether the last task was stopped before it gave its reports.
    was_abandoned: bool,
}

impl Results {
    fn start(&mut self, ctx: &Context, marking: Marking, scenario: &Scenario) {
        self.task =
            Some(Task::start(ctx, FileJob::Marking(Marking { scenario: scenario.to_toml().to_owned(), ..marking })));
        self.asked = Some((scenario.clone(), Lang::current()));
        self.was_abandoned = false;
    }

    fn are_for(&self, scenario: &Scenario) -> bool {
        !self.was_abandoned && self.asked == Some((scenario.clone(), Lang::current()))
    }

    fn poll(&mut self, ctx: &Context) {
        if let Some(bytes) = self.task.as_ref().and_then(Task::take) {
            self.reports =
                Some(bytes.and_then(|bytes| {
                    serde_json::from_slice(&bytes).map_err(|cause| Error::system(cause.to_string()))
                }));
            self.task = None;
        }
        if self.task.is_some() {
            ctx.request_repaint_after_secs(0.05);
        }
    }

    fn reports(&self) -> &[Marked] {
        self.reports.as_ref().and_then(|reports| reports.as_deref().ok()).unwrap_or_default()
    }
}

#[derive(Default)]
pub(crate) struct Homework {
    /// Its `only` is the file whose data is on the plots.
    marking: Marking,
    one: Results,
    /// `None` for a single file.
    class: Option<Results>,
    /// The scenario that is to be checked, and since when it has been on screen.
    waiting: Option<(Scenario, f64)>,
    /// The plots that gave way to its own, and come back when it is closed.
    pub rows_before: Option<Vec<PlotKind>>,
}

impl Homework {
    /// The plots that show a student's data.
    pub(crate) const ROWS: [PlotKind; 2] = [PlotKind::Position, PlotKind::Velocity];

    /// Among several files, one whose name starts with `roster` is the class list.
    pub(crate) fn open(mut files: Vec<PackedFile>) -> Self {
        let roster = files
            .iter()
            .position(|file| files.len() > 1 && file.0.to_lowercase().starts_with("roster"))
            .map(|place| files.remove(place));
        let only = files
            .first()
            .map(|file| file.0.clone())
            .filter(|name| files.len() == 1 && roster.is_none() && !name.to_lowercase().ends_with(".zip"));
        let class = only.is_none().then(Results::default);
        Self { marking: Marking { files, roster, only, ..Marking::default() }, class, ..Self::default() }
    }

    /// A class is not stored, since the marks of others should not stay behind in a browser.
    pub(super) fn remember(&self) -> Value {
        let is_small = self.marking.files.iter().all(|file| file.size() <= MOST_REMEMBERED);
        if self.class.is_none() && is_small { json!(self.marking) } else { Value::Null }
    }

    pub(super) fn resume(stored: &Value) -> Option<Self> {
        let marking: Marking = serde_json::from_value(stored.clone()).ok()?;
        Some(Self { marking, ..Self::default() })
    }

    fn ink(&self, outcome: Outcome) -> Ink {
        match outcome {
            // Matching some method is no pass: it may be another than the one that was meant.
            Outcome::Match if self.marking.meant.is_none() => Ink::Text,
            Outcome::Match => Ink::Good,
            Outcome::Inconclusive | Outcome::Incomplete => Ink::Warning,
            Outcome::Mismatch | Outcome::Unreadable | Outcome::Missing => Ink::Bad,
        }
    }

    fn report(&self) -> Option<&Report> {
        self.one
            .reports()
            .first()
            .map(|(report, _)| report)
            .filter(|report| Some(&report.file) == self.marking.only.as_ref())
    }

    #[cfg(target_arch = "wasm32")]
    pub(super) fn sentences(&self) -> impl Iterator<Item = &String> {
        self.report().into_iter().flat_map(|report| &report.verdicts).flat_map(|verdict| &verdict.sentences)
    }

    pub(crate) fn marks(&self, scenario: &Scenario, view: &View) -> Vec<Marks> {
        self.report().map(|report| Marks::of(report, scenario, view)).unwrap_or_default()
    }

    #[cfg(test)]
    pub(super) fn is_working(&self) -> bool {
        [&self.one].into_iter().chain(&self.class).any(|results| results.task.is_some()) || self.waiting.is_some()
    }

    /// Starts whatever check is due.
    fn keep_up(&mut self, ctx: &Context, scenario: &Scenario) {
        let now = ctx.input(|input| input.time);
        if let Some(class) = self.class.as_mut().filter(|class| class.asked.is_none()) {
            class.start(ctx, Marking { only: None, ..self.marking.clone() }, scenario);
        }
        let is_current = self.marking.only.is_none() || self.one.are_for(scenario);
        self.waiting.take_if(|(waited, _)| is_current || waited != scenario);
        if !is_current {
            let (_, since) = self.waiting.get_or_insert((scenario.clone(), now));
            // The check of an earlier scenario would only take a processor from the frames.
            self.one.was_abandoned |= self.one.task.take().is_some();
            if self.one.asked.is_none() || now >= *since + PAUSE {
                self.one.start(ctx, self.marking.clone(), scenario);
            }
            ctx.request_repaint_after_secs(PAUSE as f32 / 4.0);
        }
        [&mut self.one].into_iter().chain(&mut self.class).for_each(|results| results.poll(ctx));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, scenario: &Scenario, actions: &mut Actions) {
        self.keep_up(ui.ctx(), scenario);
        ui.horizontal_wrapped(|ui| self.controls(ui, scenario, actions));
        let height = if self.class.is_some() { 0.3 } else { 0.25 } * ui.ctx().content_rect().height();
        let words = |this: &Self, ui: &mut Ui| {
            let area = ScrollArea::vertical().id_salt("verdict").max_height(height).min_scrolled_height(height);
            area.show(ui, |ui| {
                ui.add_enabled_ui(this.waiting.is_none() && this.one.task.is_none(), |ui| this.words(ui, scenario))
            });
        };
        if self.class.is_none() {
            words(self, ui);
        } else if ui.available_width() < 700.0 {
            self.table(ui, height / 2.0, actions);
            words(self, ui);
        } else {
            let width = 0.62 * ui.available_width();
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(egui::vec2(width, height), egui::Layout::top_down(egui::Align::Min), |ui| {
                    self.table(ui, height, actions)
                });
                ui.vertical(|ui| words(self, ui));
            });
        }
    }

    fn controls(&mut self, ui: &mut Ui, scenario: &Scenario, actions: &mut Actions) {
        if let (Some(name), None) = (&self.marking.only, &self.class) {
            ui.label(theme::bold(name.chars().take(40).collect::<String>()));
        }
        let mut again = self.choose_method(ui, scenario);
        let label = ui.label(tr!(columns_label));
        let field =
            TextEdit::singleline(&mut self.marking.columns).hint_text("t,x,v").desired_width(90.0).char_limit(200);
        again |= ui.add(field).labelled_by(label.id).lost_focus();
        if let Some(class) = &mut self.class {
            let reports = class.reports().iter().map(|(report, _)| report);
            if ui.add_enabled(!class.reports().is_empty(), egui::Button::new(tr!(save_the_marks))).clicked()
                && let Some(table) = actions.check(crate::homework::table(reports))
            {
                let text = format!("\u{feff}{}", String::from_utf8_lossy(&table));
                actions.write("marks.csv".to_owned(), FileJob::Text(text));
            }
            // A student's own numbers on the screen are no change to the class's scenario.
            let is_a_students = |own: &Option<String>| own.as_deref() == Some(scenario.to_toml());
            let marked = class
                .asked
                .clone()
                .map(|(marked, _)| marked)
                .filter(|marked| marked == scenario || class.reports().iter().any(|(_, own)| is_a_students(own)));
            if again || (marked.is_none() && ui.button(tr!(check_again)).clicked()) {
                class.start(
                    ui.ctx(),
                    Marking { only: None, ..self.marking.clone() },
                    marked.as_ref().unwrap_or(scenario),
                );
            }
        }
        self.one.asked.take_if(|_| again);
        if let Some(lane) = self.missing_lane(scenario)
            && ui.button(tr!(add_a_lane_for_method, method = lane.name())).clicked()
        {
            let lanes = [scenario.listed_lanes(), &[lane]].concat();
            actions.edit(scenario, |edit| edit.set_lanes(&lanes));
        }
        actions.push_if(ui.button(tr!(close)).clicked(), Action::CloseHomework);
        if let Some(task) = self.class.as_ref().and_then(|class| class.task.as_ref()) {
            ui.add(ProgressBar::new(task.fraction()).desired_width(160.0).show_percentage())
                .accessible_name(tr!(working));
        }
    }

    fn missing_lane(&self, scenario: &Scenario) -> Option<LaneSpec> {
        let is_missing = |lane: &LaneSpec| !scenario.lanes().contains(lane) && !scenario.listed_lanes().contains(lane);
        scenario.lane_named(self.report()?.verdict().lane.as_ref()?).filter(is_missing)
    }

    /// True if the choice changed.
    fn choose_method(&mut self, ui: &mut Ui, scenario: &Scenario) -> bool {
        let meant = &mut self.marking.meant;
        let before = meant.clone();
        let label = ui.label(tr!(meant_to_be));
        let name = meant
            .as_ref()
            .and_then(|id| scenario.lane_named(id))
            .map_or(tr!(any_method).to_owned(), |lane| lane.name());
        let chooser = ComboBox::from_id_salt("meant").selected_text(name).height(500.0).show_ui(ui, |ui| {
            ui.selectable_value(meant, None, tr!(any_method));
            let builtins = crate::methods::Builtin::ALL.iter().map(|&builtin| Method::Builtin(builtin));
            for method in builtins
                .chain(scenario.rules().iter().cloned().map(Method::Rule))
                .filter(|method| method.runs_on(scenario.system()))
            {
                ui.selectable_value(meant, Some(method.id().to_owned()), method.name());
            }
        });
        chooser.response.labelled_by(label.id);
        *meant != before
    }

    fn words(&self, ui: &mut Ui, scenario: &Scenario) {
        let faults =
            [&self.one].into_iter().chain(&self.class).filter_map(|results| results.reports.as_ref()?.as_ref().err());
        for error in faults {
            ui.colored_label(theme::colour(ui, Ink::Bad), error.to_string());
        }
        let Some(report) = self.report() else {
            return drop(ui.weak(if self.marking.only.is_some() {
                tr!(working)
            } else {
                tr!(click_a_row_to_see_its_data)
            }));
        };
        for verdict in &report.verdicts {
            let colour = theme::colour(ui, self.ink(verdict.outcome));
            let Some((outcome, rest)) = verdict.sentences.split_first() else { continue };
            ui.label(theme::bold(outcome).color(colour));
            // The flag is a field here.
            ui.label(rest.join(" ").replace("--columns", &format!("“{}”", tr!(columns_label))));
        }
        let against = tr!(checked_against_the_scenario_on_screen, parameters = plots::parameters(scenario));
        ui.weak(format!("{against} {}", report.notes.join(" ")));
    }
}
