//! The one place where actions are carried out.

use super::App;
use super::actions::{Action, Actions, Dialog, Preference};

impl App {
    /// Carries out the actions in order, and empties the list.
    pub(super) fn apply(&mut self, actions: &mut Actions) {
        for action in actions.take() {
            self.carry_out(action);
            self.context.request_repaint();
        }
    }

    fn carry_out(&mut self, action: Action) {
        let context = &self.context.clone();
        let session = &mut self.session;
        match action {
            Action::Seek(step) => self.viewed_mut().seek(step),
            Action::Nudge(steps) => self.viewed_mut().nudge(steps),
            Action::TogglePlay => self.viewed_mut().toggle_play(),
            Action::Reset => self.reset(),
            Action::SetSpeed(speed) => self.viewed_mut().speed = speed,
            Action::Change { scenario, gesture } => {
                self.notices.dismiss();
                if let Some(scenario) = self.notices.check(scenario) {
                    self.change(&scenario, gesture);
                }
            }
            Action::EndGesture(gesture) => session.end_gesture(gesture),
            Action::Keep if self.homework.as_ref().is_some_and(|homework| homework.run.is_some()) => {}
            Action::Keep => {
                let scenario = session.scenario().edit(|edit| edit.keep());
                self.carry_out(Action::Change { scenario, gesture: None });
            }
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::EditView(change) => self.edit_figure(|view, _| change(view)),
            Action::SetPage(new) => self.edit_figure(|_, page| *page = *new),
            Action::Inspect(inspecting) => self.viewed_mut().inspecting = inspecting,
            Action::Open(experiment) => self.open(experiment.map(|boxed| *boxed)),
            Action::OpenLink(link) => self.open_link(link),
            Action::StartBeat(place) => self.start_beat(*place),
            Action::Recall(work) => self.recall(&work),

            Action::Present(presenting) => self.lessons.present(context, presenting),
            Action::PickFile => self.files.pick(context),
            Action::SaveScenario { ask } => self.save_scenario(ask),
            Action::Write { name, job } => {
                self.saving.take_if(|_| !self.files.is_busy());
                self.files.save(context, &name, job);
            }
            Action::Show(Dialog::Builder) => self.builder.open = true,
            Action::Show(Dialog::Equations) => {
                self.editor.open = false;
                self.equations.begin();
            }
            Action::Show(Dialog::Export) => self.export.open = true,
            Action::Show(Dialog::Keys) => self.listing_keys = true,
            Action::Show(Dialog::Share) => {
                // Paused, so that the link's step is the one on screen.
                session.seek(session.step());
                self.share.open(context, session, &self.lessons, &self.preferences.address);
            }
            Action::Show(Dialog::OpenLink) => self.share.incoming = Some(String::new()),
            Action::Show(Dialog::RuleEditor(Some(rule))) => self.editor.edit(session.scenario(), &rule),
            Action::Show(Dialog::RuleEditor(None)) => self.editor.write(session.scenario()),
            Action::CloseHomework => {
                self.begin_a_step();
                self.homework = None;
            }
            Action::Prefer(Preference::Theme(theme)) => self.preferences.theme = theme,
            Action::Prefer(Preference::Language(lang)) => {
                (self.preferences.lang, self.preferences.lang_of_the_visit) = (Some(lang), None)
            }
            Action::Prefer(Preference::Address(address)) => self.preferences.address = address,
            Action::Prefer(Preference::Sliders(wanted)) => self.preferences.sliders = Some(wanted),
            Action::Report(error) => self.notices.report(error),
            Action::DismissError => self.notices.dismiss(),
            Action::Tell(news) => self.notices.tell(news),
        }
    }
}

/// For the benchmarks, which cannot reach the panels.
#[cfg(feature = "bench")]
impl App {
    /// Opens a plot by its id or a panel by its name, with the cursor a third of the way along the run.
    pub(crate) fn open_panel(&mut self, name: &str) {
        self.preferences.sliders = Some(true);
        self.session.seek(self.session.scenario().steps() / 3);
        match name {
            "theory" => self.session.view.theory = true,
            "inspector" => self.session.inspecting = true,
            "rule" => self.editor.write(self.session.scenario()),
            "equations" => self.equations.open = true,
            "homework" => {
                self.open_files(&vec![("results.csv".into(), b"step,x\n0,1\n1,0.9\n2,0.7\n3,0.4\n".to_vec())])
            }
            "errors" => {
                (self.session.view.kind, self.session.view.norm) =
                    (crate::plots::PlotKind::Convergence, Some(Default::default()))
            }
            "kept" => self.carry_out(Action::Keep),
            plot => self.session.view.kind = plot.parse().unwrap_or(self.session.view.kind),
        }
    }

    pub(crate) fn show_the_whole_run(&mut self) {
        self.preferences.sliders = Some(true);
        self.session.seek(u64::MAX);
    }

    pub(crate) fn comparison(&self) -> &crate::plots::Comparison {
        self.session.comparison()
    }

    /// Back to the scenario as it was opened.
    pub(crate) fn undo_everything(&mut self) {
        self.change(&self.session.provenance.source.clone(), None);
        self.session.seek(self.session.scenario().steps() / 3);
    }
}
