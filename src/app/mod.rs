//! The window. Only this module imports egui.
//!
//! The [`Session`] is the one store. Each panel owns its own state, reads the session and asks for changes as
//! [`Actions`]. This file lays the panels out, `apply.rs` carries their actions out, and `screen.rs` undoes them.

mod actions;
mod apply;
mod builder;
mod clicks;
mod clipboard;
mod documents;
mod editor;
mod equation_editor;
mod error_table;
mod export_dialog;
mod field;
mod figure_view;
mod files;
mod fonts;
mod formula;
mod heap;
mod history;
mod homework;
mod inspector;
mod keys;
mod lessons;
mod menus;
mod methods_menu;
#[cfg(test)]
mod monkey;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod notices;
mod plots_menu;
mod rule_editor;
mod scene_tools;
mod screen;
mod session;
mod settings;
mod share;
mod sliders;
mod stage;
mod studies;
#[cfg(test)]
pub(crate) mod tests;
mod theme;
mod transport;
mod truth_line;
#[cfg(target_arch = "wasm32")]
mod web;

use actions::Actions;
use egui::{CentralPanel, Context, Frame, Margin, Panel, Ui};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use native::run;
#[cfg(feature = "bench")]
pub(crate) use session::REFERENCE_BUDGET;
use session::Session;

use crate::base::i18n::Lang;
use crate::document::Experiment;
use crate::figure::Ink;
use crate::scenario::Scenario;

/// Points. A narrower screen is laid out as a phone's.
const PHONE: f32 = 500.0;

pub(crate) struct App {
    context: Context,
    session: Session,
    preferences: settings::Preferences,
    keeper: settings::Keeper,
    notices: notices::Notices,
    files: files::Files,
    /// The scenario that is on its way to a file, and where it had come from.
    saving: Option<(Scenario, session::Provenance)>,
    /// Without menus or sliders, for a frame in a course page. It must leave the reader's own work alone.
    embedded: bool,

    stage: stage::Stage,
    sliders: sliders::Sliders,
    lessons: lessons::Lessons,
    editor: rule_editor::RuleEditor,
    equations: equation_editor::EquationEditor,
    homework: Option<homework::Homework>,
    export: export_dialog::ExportDialog,
    builder: builder::Builder,
    share: share::ShareDialog,
    listing_keys: bool,
}

/// As [`App::viewed`], where another part of the app is borrowed too.
fn viewed<'a>(homework: &'a Option<homework::Homework>, own: &'a Session) -> &'a Session {
    homework.as_ref().and_then(|homework| homework.run.as_ref()).unwrap_or(own)
}

impl App {
    /// `stored` is what [`App::store_settings`] wrote last time. An `experiment` opens on top of it.
    pub(crate) fn new(ctx: &Context, stored: &str, experiment: Option<Experiment>, lang: Option<Lang>) -> Self {
        let stored: serde_json::Value = serde_json::from_str(stored).unwrap_or_default();
        let mut preferences = settings::Preferences::read(&stored);
        preferences.lang_of_the_visit = lang;
        preferences.chosen_lang().unwrap_or_else(Lang::of_system).set();
        theme::install(ctx);
        heap::keep_between_frames();
        ctx.set_zoom_factor(preferences.scale);
        let last = settings::last_screen(&stored);
        let mut app = Self {
            session: Session::new(
                last.as_ref().map_or_else(|| Experiment::default().into(), |last| last.bench.clone()),
            ),
            context: ctx.clone(),
            preferences,
            keeper: Default::default(),
            notices: Default::default(),
            files: Default::default(),
            saving: None,
            embedded: false,
            stage: Default::default(),
            sliders: Default::default(),
            lessons: Default::default(),
            editor: Default::default(),
            equations: Default::default(),
            homework: None,
            export: Default::default(),
            builder: Default::default(),
            share: Default::default(),
            listing_keys: false,
        };
        app.take_up(&stored, last);
        if let Some(experiment) = experiment {
            app.open(Ok(experiment));
            app.lessons.close();
        }
        app
    }

    fn slider_room(&self) -> menus::SliderRoom {
        let editor = if self.editor.open || self.equations.open { editor::WIDTH } else { 0.0 };
        let room = self.context.content_rect().size();
        let inspector = if self.session.inspecting && room.x >= stage::INSPECTOR_BESIDE_FROM { 850.0 } else { 0.0 };
        let fits = room.x - editor - inspector >= 700.0 && room.y >= 420.0;
        menus::SliderRoom { fits, is_shown: self.preferences.sliders.unwrap_or(!self.embedded && fits) }
    }

    /// The run that the plots show, which playback and the view apply to: a student's, or else the window's own.
    fn viewed(&self) -> &Session {
        viewed(&self.homework, &self.session)
    }

    /// It may be looked at and stepped through, and not changed.
    fn shows_a_students_run(&self) -> bool {
        self.homework.as_ref().is_some_and(|homework| homework.run.is_some())
    }

    fn viewed_mut(&mut self) -> &mut Session {
        self.homework.as_mut().and_then(|homework| homework.run.as_mut()).unwrap_or(&mut self.session)
    }

    /// One frame. Actions are applied after each part of it, so that the next part shows them.
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let actions = &mut Actions::default();
        self.session.begin_frame();
        self.viewed_mut().begin_frame();
        if let Some(lang) = self.preferences.chosen_lang() {
            lang.set();
        }
        self.preferences.scale = ctx.zoom_factor();
        ctx.set_theme(self.preferences.theme);
        self.lessons.follow_language_and_file(ctx, actions);
        self.lessons.show_speaker_notes(ctx);
        self.apply(actions);
        while self.lessons.take_a_key(ctx, actions) {
            self.apply(actions);
        }
        if self.lessons.blank_screen(ui, &self.session, actions) {
            return self.apply(actions);
        }
        if keys::are_free(ctx) {
            if !self.shows_a_students_run() {
                self.stage.take_keys(ctx, &self.session, actions);
            }
            keys::take(ctx, self.viewed(), actions);
            self.apply(actions);
        }

        // Before the controls, so that they show the same step as the plots.
        self.viewed_mut().pass_time(f64::from(ctx.input(|input| input.stable_dt)));
        if self.lessons.is_presenting() {
            let viewed = viewed(&self.homework, &self.session);
            self.lessons.presenter_panels(ui, &self.session, viewed, &mut self.sliders, actions);
        } else {
            self.panels(ui, actions);
        }
        self.apply(actions);
        if self.viewed_mut().work() {
            ctx.request_repaint();
        }
        let paper = Frame::new().fill(theme::colour(ui, Ink::Background)).inner_margin(Margin::symmetric(8, 6));
        CentralPanel::no_frame().frame(paper).show(ui, |ui| {
            self.notices.show(ui, self.lessons.is_presenting().then(|| lessons::hall_type_size(ui)));
            let session = viewed(&self.homework, &self.session);
            self.stage.show(ui, &stage::Shown { session, lessons: &self.lessons, is_embedded: self.embedded }, actions);
            if self.shows_a_students_run() {
                actions.drop_changes();
            }
        });
        self.dialogs(ctx, actions);
        self.apply(actions);
        self.receive_files();
        self.keep_displaced_drafts();
        self.tell_of_damage();
        self.notices.tell_of_copying(ctx);
    }

    fn panels(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let ctx = &ui.ctx().clone();
        let bar = |x: i8, y: i8| Frame::side_top_panel(&ctx.global_style()).inner_margin(Margin::symmetric(x, y));
        let slider_room = self.slider_room();
        if self.embedded {
            self.share.way_out(ctx, &self.session, &self.lessons, actions);
        } else {
            let mut top_bar = menus::TopBar {
                session: &self.session,
                viewed: viewed(&self.homework, &self.session),
                theme: self.preferences.theme,
                slider_room,
                keeper: &self.keeper,
                lessons: &mut self.lessons,
                scene_tools: &mut self.stage.tools,
            };
            Panel::top("menus").frame(bar(6, 5)).show(ui, |ui| top_bar.show(ui, actions));
        }
        Panel::bottom("transport").frame(bar(8, 6)).show(ui, |ui| transport::show(ui, self.viewed(), actions));
        self.apply(actions);
        if self.lessons.is_open() {
            self.lessons.panel(ui, &self.session, &mut self.sliders, actions);
        } else if slider_room.is_shown {
            // On a phone they would leave no width for the lanes.
            let panel = match ui.available_size() {
                room if room.x < PHONE => Panel::bottom("sliders below").exact_size(0.3 * room.y),
                _ => Panel::left("sliders").exact_size(190.0),
            };
            panel.frame(bar(8, 4)).resizable(false).show(ui, |ui| {
                self.sliders.show_scrolling(ui, &self.session, actions);
            });
        }
        self.apply(actions);
        // There is room for one editor.
        self.equations.open &= !self.editor.open;
        if self.editor.open {
            self.editor.panel(ui, bar(8, 6), &self.session, actions);
        } else if self.equations.open {
            self.equations.panel(ui, bar(8, 6), &self.session, actions);
        }
        if let Some(homework) = &mut self.homework {
            let panel = Panel::bottom("homework").frame(bar(8, 6)).resizable(false);
            panel.show(ui, |ui| homework.show(ui, self.session.scenario(), actions));
        }
    }

    fn dialogs(&mut self, ctx: &Context, actions: &mut Actions) {
        if let Some(scenario) = self.builder.show(ctx) {
            actions.push(actions::Action::Open(Ok(Experiment::of(scenario).into())));
        }
        if self.export.open {
            self.export.show(ctx, viewed(&self.homework, &self.session), actions);
        }
        self.listing_keys = self.listing_keys && keys::list(ctx);
        self.lessons.dialog(ctx, actions);
        self.share.show(ctx, &self.session, &self.lessons, &self.preferences.address, actions);
    }
}
