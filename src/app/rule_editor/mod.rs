//! The editor for a student's own method, with its report card.

mod draft;

use draft::Draft;
use egui::{Frame, Grid, Id, ScrollArea, TextEdit, Ui};
use serde_json::{Value, json};

use super::actions::{Action, Actions};
use super::editor::{self, TextBox};
use super::files::FileJob;
use super::session::Session;
use super::theme;
use crate::analysis::theory::ReportCard;
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::base::progress::Budget;
use crate::base::{files, text};
use crate::figure::Ink;
use crate::formula::Dialect;
use crate::methods::rule::{self, Group, Rule, SHIPPED, Shipped, limits};
use crate::scenario::Scenario;

/// Seconds without a key before the draft is run, so that a burst of typing costs one run.
const PAUSE: f64 = 0.25;

/// It keeps its draft while closed.
#[derive(Default)]
pub(crate) struct RuleEditor {
    pub open: bool,
    draft: Draft,
    /// When the draft is to be run, by egui's clock.
    due: Option<f64>,
    wants_focus: bool,
    card: Option<ReportCard>,
    /// Unfinished drafts that others have taken the place of, as the settings hold them.
    pub displaced: Vec<Value>,
}

impl RuleEditor {
    /// Every new draft comes in here, so that none wipes out typing that is nowhere else.
    fn begin(&mut self, scenario: &Scenario, draft: Draft) {
        self.open = true;
        if self.draft.is_unfinished(scenario) && self.draft.text != draft.text {
            self.displaced.push(self.remember());
        }
        self.draft = draft;
        self.due = Some(0.0);
        self.wants_focus = true;
    }

    /// Opens the last draft, or else a new one.
    pub(crate) fn write(&mut self, scenario: &Scenario) {
        let mut draft = self.draft.clone();
        if draft.text.is_empty() {
            let starter = Shipped::find("semi-implicit-euler-starter").map_or("", |starter| starter.text);
            draft = Draft::fresh(
                scenario,
                "my-rule",
                if scenario.system().is_second_order() { starter } else { "y += slope(y, t) * dt\n" },
            );
        }
        self.begin(scenario, draft);
    }

    /// Opens one of the scenario's own rules.
    pub(crate) fn edit(&mut self, scenario: &Scenario, rule: &Rule) {
        self.begin(scenario, Draft::revision(scenario, rule.id(), rule.text()));
    }

    /// Opens a `.rule` file. A fault in the rule is for the editor to show, so it is no error here.
    pub(crate) fn open_file(&mut self, scenario: &Scenario, name: &str, bytes: &[u8]) -> Result<()> {
        let text =
            files::check_size(bytes.len(), limits::FILE_BYTES).and_then(|()| text::encoding::decode(name, bytes));
        let text = text.map_err(|error| error.in_file(name))?;
        self.begin(scenario, Draft::revision(scenario, rule::stem(name).unwrap_or(name), &text));
        Ok(())
    }

    /// The draft, which need not be a valid rule yet, for the settings.
    pub(crate) fn remember(&self) -> Value {
        let running = self.draft.running.as_ref().map(Rule::id);
        let draft = json!({"name": self.draft.name, "text": self.draft.text, "running": running, "open": self.open});
        if self.draft.text.is_empty() { Value::Null } else { draft }
    }

    pub(crate) fn resume(&mut self, scenario: &Scenario, stored: &Value) {
        let (Some(name), Some(text)) = (stored["name"].as_str(), stored["text"].as_str()) else { return };
        let running = scenario.rules().iter().find(|rule| stored["running"] == rule.id()).cloned();
        self.draft =
            Draft { name: name.to_owned(), text: text.to_owned(), running, error: Rule::parse(name, text).err() };
        self.open = stored["open"] == true;
    }

    pub(crate) fn panel(&mut self, ui: &mut Ui, frame: Frame, session: &Session, actions: &mut Actions) {
        let gesture = Id::unique("rule editor");
        let had_lane = self.draft.has_lane(session.scenario());
        let shown =
            editor::place(ui, "rule editor").frame(frame).show(ui, |ui| self.show(ui, session.scenario(), actions));
        if let Some(changed) = shown.inner {
            actions.push(Action::Change { scenario: Ok(changed), gesture: Some(gesture) });
            // A new lane would show nothing with the cursor at the start.
            if !had_lane && session.step() == 0 && session.timeline().is_cheap() {
                actions.edit_view(|view| view.reveal = true);
            }
        } else if session.is_in_gesture(gesture) && !ui.ctx().text_edit_focused() {
            actions.push(Action::EndGesture(gesture));
        }
    }

    /// Gives the scenario with the draft in its lane, when that is due.
    fn show(&mut self, ui: &mut Ui, scenario: &Scenario, actions: &mut Actions) -> Option<Scenario> {
        self.draft.follow(scenario);
        let saves = self.head(ui, scenario);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.field(ui);
            self.status(ui, scenario);
            ui.separator();
            // Under a fault the card is not about the text above it.
            ui.add_enabled_ui(self.draft.error.is_none(), |ui| self.report_card(ui, scenario));
            ui.collapsing(tr!(what_a_rule_can_use), reference);
        });
        if saves {
            let name = format!("{}.rule", rule::usable_id(&self.draft.name));
            actions.write(name, FileJob::Text(self.draft.text.clone()));
        }
        if editor::is_due(ui, &mut self.due, self.open) { self.draft.run(scenario) } else { None }
    }

    fn changed(&mut self, ui: &Ui) {
        self.due = Some(ui.input(|input| input.time) + PAUSE);
        // The old place may no longer be in the text.
        self.draft.error = None;
    }

    /// True if the user asks to save.
    fn head(&mut self, ui: &mut Ui, scenario: &Scenario) -> bool {
        ui.horizontal(|ui| {
            let label = ui.label(theme::bold(tr!(your_rule)));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                self.open &= !ui.button(tr!(close)).clicked();
                let name = TextEdit::singleline(&mut self.draft.name).char_limit(limits::NAME_LENGTH);
                if ui.add(name.desired_width(f32::INFINITY)).labelled_by(label.id).changed() {
                    self.changed(ui);
                }
            });
        });
        ui.horizontal(|ui| {
            ui.menu_button(tr!(start_from), |ui| {
                if let Some(shipped) = shipped_menu(ui, &Group::ALL) {
                    self.begin(scenario, Draft { text: shipped.text.to_owned(), error: None, ..self.draft.clone() });
                }
            });
            ui.button(tr!(save_as_rule)).clicked()
        })
        .inner
    }

    fn field(&mut self, ui: &mut Ui) {
        let text_box = TextBox { id: "rule text", dialect: Dialect::Rule, char_limit: limits::FILE_BYTES, rows: 7 };
        let response = text_box.show(ui, &mut self.draft.text, self.draft.error.as_ref(), &mut self.wants_focus);
        if response.accessible_name(tr!(rule_text)).changed() {
            self.changed(ui);
        }
    }

    fn status(&mut self, ui: &mut Ui, scenario: &Scenario) {
        let has_lane = self.draft.has_lane(scenario);
        if let Some(error) = &self.draft.error {
            editor::show_error(ui, error);
            if has_lane {
                ui.weak(tr!(last_good_version_runs));
            }
        } else if has_lane || self.due.is_some() {
            ui.weak(tr!(it_runs_in_its_own_lane));
        } else if ui.button(tr!(give_it_a_lane)).clicked() {
            self.due = Some(0.0);
        }
    }

    fn report_card(&mut self, ui: &mut Ui, scenario: &Scenario) {
        let Some(lane) = self.draft.lane(scenario) else { return };
        if self.card.as_ref().is_none_or(|card| card.method != lane.method) {
            self.card = ReportCard::new(&lane.method).ok();
        }
        let Some(card) = &mut self.card else { return };
        if !card.advance(Budget::millis(2)) {
            ui.ctx().request_repaint();
        }
        let is_current = self.draft.error.is_none();
        ui.label(theme::bold(if is_current { tr!(report_card_measured) } else { tr!(report_card_of_the_last_good) }));
        if lane.method != lane.method.untuned() {
            ui.weak(lane.name());
        }
        Grid::new("report card").num_columns(2).striped(true).spacing([12.0, 4.0]).show(ui, |ui| {
            for entry in card.entries() {
                ui.label(entry.label);
                let colour = theme::colour(ui, if entry.is_poor { Ink::Bad } else { Ink::Text });
                ui.add(egui::Label::new(theme::bold(entry.value).color(colour)).wrap());
                ui.end_row();
            }
        });
        for remark in card.remarks() {
            ui.label(remark);
        }
        if !is_current {
            ui.label(egui::RichText::new(lane.method.source().trim()).monospace());
        }
        ui.separator();
    }
}

/// A submenu for each group of shipped rules. Gives the one that was chosen.
pub(crate) fn shipped_menu(ui: &mut Ui, groups: &[Group]) -> Option<&'static Shipped> {
    let mut chosen = None;
    for &group in groups {
        ui.menu_button(group.heading(), |ui| {
            for shipped in SHIPPED.iter().filter(|shipped| shipped.group == group) {
                if ui.button((shipped.title)()).on_hover_text((shipped.summary)()).clicked() {
                    chosen = Some(shipped);
                    ui.close();
                }
            }
        });
    }
    chosen
}

fn reference(ui: &mut Ui) {
    let examples = [
        ("x  v  t  dt  k  pi", tr!(position_velocity_time)),
        ("a(x, v)  a(x, v, t + dt)", tr!(the_acceleration_now)),
        ("f(x, v)", tr!(acceleration_without_damping)),
        ("y += slope(y, t) * dt", tr!(about_the_whole_state)),
        ("keep old = x - v * dt", tr!(a_value_that_lasts_between_steps)),
        ("param theta = 0.5", tr!(a_number_with_a_slider)),
        ("multistep; y: 1 -1 0; f: 0 3/2 -1/2", tr!(a_multistep_method_by_coefficients)),
        ("+ - * / ^  exp() sqrt() abs() min() max() sin() if()", tr!(vectors_add_and_scale)),
    ];
    editor::examples(ui, Dialect::Rule, &examples);
}
