//! The bar at the top, and its Scenario and Options menus.

use egui::containers::menu::{MenuButton, MenuConfig, MenuState};
use egui::{Button, PopupCloseBehavior, ScrollArea, ThemePreference, Ui, UiKind};

use super::actions::{Action, Actions, Dialog, Preference};
use super::lessons::Lessons;
use super::methods_menu;
use super::scene_tools::SceneTools;
use super::session::Session;
use crate::base::error::Result;
use crate::base::i18n::{Lang, tr};
use crate::document::Experiment;
use crate::scenario::{BUILTINS, Convention, Scenario};

/// A menu that stays open while its switches are used. An item that is an action closes it.
pub(super) fn menu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    // Without the arrows, a phone's bar fits two lines.
    let text = if ui.ctx().content_rect().width() < super::PHONE { name.to_owned() } else { format!("{name} ▾") };
    let button = Button::new(text).frame_when_inactive(false);
    let (response, _) = MenuButton::from_button(button).config(config).ui(ui, |ui| {
        let screen = ui.ctx().content_rect().size();
        // A phone's menus are as wide as its screen, and what is wider wraps.
        if screen.x < super::PHONE {
            ui.set_width((screen.x - 20.0).max(60.0));
        }
        let wrapping = if screen.x < super::PHONE { egui::TextWrapMode::Wrap } else { egui::TextWrapMode::Extend };
        ui.style_mut().wrap_mode = Some(wrapping);
        let height = (screen.y - 60.0).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
    });
    response.accessible_name(name);
}

/// On a phone there is no room beside a menu, so it unfolds in place.
pub(super) fn submenu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    if ui.ctx().content_rect().width() < 760.0 {
        let shown = ui.collapsing(name, contents);
        // At the foot of a long menu it would unfold out of sight.
        if let Some(body) = shown.body_response.filter(|_| shown.openness < 1.0) {
            ui.scroll_to_rect(shown.header_response.rect.union(body.rect), None);
        }
        return;
    }
    let open = MenuState::from_ui(ui, |state, _| state.open_item);
    let shown = ui.menu_button(name, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        contents(ui);
    });
    // While a box in it is being typed in, it stays open wherever the pointer slips to.
    let typed_in = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
    let is_deeper = typed_in.and_then(|id| ui.ctx().read_response(id)).is_some_and(|own| own.layer_id != ui.layer_id());
    if shown.inner.is_some() && is_deeper {
        MenuState::from_ui(ui, |state, _| state.open_item = open);
    }
    shown.response.accessible_name(name);
}

/// Closes the whole menu, also from a part of it that has unfolded in place.
pub(super) fn close(ui: &Ui) {
    ui.close_kind(UiKind::Menu);
}

/// Asks for a change from within a menu. If it is refused the menu closes, since it would hide the reason.
pub(super) fn change(ui: &Ui, scenario: Result<Scenario>, actions: &mut Actions) {
    if scenario.is_err() {
        close(ui);
    }
    actions.push(Action::Change { scenario, gesture: None });
}

/// An action in a menu, with its key if it has one.
pub(super) fn item(ui: &mut Ui, name: &str, key: &str) -> bool {
    let clicked =
        ui.add(Button::new(name).shortcut_text(super::keys::spelled(ui.ctx(), key))).accessible_name(name).clicked();
    if clicked {
        close(ui);
    }
    clicked
}

#[derive(Clone, Copy)]
pub(super) struct SliderRoom {
    /// Whether the window is large enough to show them beside the plots.
    pub fits: bool,
    pub is_shown: bool,
}

/// What the bar shows, and the two panels that have a part of a menu of their own.
pub(super) struct TopBar<'a> {
    pub session: &'a Session,
    /// The run that the plots show. It is a student's while their results are open.
    pub viewed: &'a Session,
    pub theme: ThemePreference,
    pub slider_room: SliderRoom,
    pub keeper: &'a super::settings::Keeper,
    pub lessons: &'a mut Lessons,
    pub scene_tools: &'a mut SceneTools,
}

impl TopBar<'_> {
    pub(super) fn show(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let wide = ui.available_width() >= 900.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = if wide { 8.0 } else { 5.0 };
            menu(ui, tr!(scenario), |ui| self.scenario_menu(ui, actions));
            menu(ui, tr!(lessons), |ui| self.lessons.menu(ui, self.session, actions));
            menu(ui, tr!(methods_label), |ui| methods_menu::show(ui, self.session, actions));
            let view = &self.viewed.view;
            menu(ui, tr!(plots), |ui| actions.with_view(view, |view, actions| self.plots_menu(ui, view, actions)));
            menu(ui, tr!(options), |ui| self.options_menu(ui, actions));
            // Laid out from the right by a measured gap, so that Tab still goes left to right.
            let id = egui::Id::unique(("actions", self.slider_room.fits || self.lessons.is_open(), Lang::current()));
            let start = ui.available_size_before_wrap().x;
            let gap = ui
                .data(|data| data.get_temp::<f32>(id))
                .filter(|_| wide)
                .map_or(0.0, |width| (start - width - 2.0).max(0.0));
            ui.add_space(gap);
            self.buttons(ui, actions);
            let width = start - gap - ui.available_size_before_wrap().x;
            if wide && ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, 0.0), width) - width).abs() > 0.5 {
                ui.ctx().request_discard("the top bar has been measured");
            }
        });
    }

    fn buttons(&self, ui: &mut Ui, actions: &mut Actions) {
        let SliderRoom { fits, is_shown } = self.slider_room;
        if !fits && !self.lessons.is_open() && ui.add(Button::new(tr!(sliders)).selected(is_shown)).clicked() {
            actions.push(Action::Prefer(Preference::Sliders(!is_shown)));
        }
        let inspecting = self.viewed.inspecting;
        actions.push_if(ui.add(Button::new(tr!(inspect)).selected(inspecting)).clicked(), Action::Inspect(!inspecting));
        actions.push_if(ui.button(tr!(export_item)).clicked(), Action::Show(Dialog::Export));
        actions.push_if(ui.button(tr!(share)).clicked(), Action::Show(Dialog::Share));
        // Nobody presents from a phone, and the button would cost its bar a line.
        if ui.ctx().content_rect().width() >= super::PHONE {
            actions.push_if(ui.button(tr!(present)).clicked(), Action::Present(true));
        }
        let languages: Vec<&str> = Lang::all().map(|lang| lang.scope(|| tr!(language_short_name))).collect();
        if ui.button(languages.join("/")).accessible_name(tr!(switch_language)).clicked() {
            actions.push(Action::Prefer(Preference::Language(Lang::current().next())));
        }
    }

    /// A built-in scenario, in the symbols that the course has been using.
    fn in_the_present_symbols(&self, name: &str) -> Result<Experiment> {
        let mut experiment = Experiment::open(name.as_ref())?;
        let symbols = self.session.scenario().symbols();
        if !symbols.are_usual() {
            experiment.scenario =
                experiment.scenario.edit(|edit| edit.set_symbols(symbols.letters().each_ref().map(String::as_str)))?;
        }
        Ok(experiment)
    }

    fn scenario_menu(&self, ui: &mut Ui, actions: &mut Actions) {
        // One mass on a line comes first, as it does in the course.
        let (simple, rest) = BUILTINS.split_at(5);
        let mut list = |ui: &mut Ui, builtins: &[crate::scenario::BuiltinScenario], has_equations: bool| {
            for builtin in builtins.iter().filter(|builtin| builtin.has_equations() == has_equations) {
                if item(ui, (builtin.title)(), "") {
                    actions.push(Action::Open(self.in_the_present_symbols(builtin.name).map(Box::new)));
                }
            }
        };
        list(ui, simple, false);
        submenu(ui, tr!(built_in_larger_systems), |ui| list(ui, rest, false));
        submenu(ui, tr!(built_in_equations), |ui| list(ui, rest, true));
        ui.separator();
        actions.push_if(item(ui, tr!(type_equations_item), ""), Action::Show(Dialog::Equations));
        actions.push_if(item(ui, tr!(build_a_system_item), ""), Action::Show(Dialog::Builder));
        self.keeper.recent_menu(ui, actions);
        actions.push_if(item(ui, tr!(open_item), "Ctrl+O"), Action::PickFile);
        actions.push_if(item(ui, tr!(open_a_link), "Ctrl+V"), Action::Show(Dialog::OpenLink));
        actions.push_if(item(ui, tr!(save), "Ctrl+S"), Action::SaveScenario { ask: false });
        actions.push_if(item(ui, tr!(save_as), "Ctrl+Shift+S"), Action::SaveScenario { ask: true });
        ui.separator();
        let undo = ui.add_enabled_ui(self.session.can_undo(), |ui| item(ui, tr!(undo), "Ctrl+Z"));
        actions.push_if(undo.inner, Action::Undo);
        let redo = ui.add_enabled_ui(self.session.can_redo(), |ui| item(ui, tr!(redo), "Ctrl+Y"));
        actions.push_if(redo.inner, Action::Redo);
    }

    fn options_menu(&self, ui: &mut Ui, actions: &mut Actions) {
        let themes = [
            (ThemePreference::Light, tr!(light)),
            (ThemePreference::Dark, tr!(dark)),
            (ThemePreference::System, tr!(as_the_system)),
        ];
        for (theme, name) in themes {
            actions.push_if(ui.radio(self.theme == theme, name).clicked(), Action::Prefer(Preference::Theme(theme)));
        }
        ui.separator();
        submenu(ui, tr!(symbols_item), |ui| symbols(ui, self.session.scenario(), actions));
        ui.separator();
        let zoom = ui.ctx().zoom_factor();
        ui.label(tr!(size_n, n = (100.0 * zoom).round()));
        for (name, key, zoom) in [
            (tr!(larger), "Ctrl+Plus", zoom + 0.1),
            (tr!(smaller), "Ctrl+Minus", zoom - 0.1),
            (tr!(normal_size), "Ctrl+0", 1.0),
        ] {
            if ui.add(Button::new(name).shortcut_text(super::keys::spelled(ui.ctx(), key))).clicked() {
                ui.ctx().set_zoom_factor(zoom.clamp(0.5, 3.0));
            }
        }
        ui.separator();
        actions.push_if(item(ui, tr!(keys), "?"), Action::Show(Dialog::Keys));
        let SliderRoom { fits, mut is_shown } = self.slider_room;
        if fits && ui.checkbox(&mut is_shown, tr!(sliders)).changed() {
            actions.push(Action::Prefer(Preference::Sliders(is_shown)));
        }
    }
}

/// Typed equations bring their own names, so only the step's is left to choose.
fn symbols(ui: &mut Ui, scenario: &Scenario, actions: &mut Actions) {
    let has_own_names = scenario.system().mass.is_none();
    let shown = |letters: &[&str]| if has_own_names { letters[2].to_owned() } else { letters.join(", ") };
    ui.label(if has_own_names { tr!(symbol_for_the_step) } else { tr!(symbols_for) });
    let present = shown(&scenario.symbols().letters().each_ref().map(String::as_str));
    let mut conventions = Convention::ALL.to_vec();
    conventions.dedup_by_key(|convention| shown(&convention.letters()));
    for convention in conventions {
        let letters = shown(&convention.letters());
        let name = if has_own_names { letters.clone() } else { format!("{}: {letters}", convention.name()) };
        if ui.radio(present == letters, name).clicked() {
            change(ui, scenario.edit(|edit| edit.set_symbols(convention.letters())), actions);
        }
    }
}
