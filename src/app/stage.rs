//! The middle of the window: the formula, any warnings, and the lanes.

use egui::{Id, Ui, vec2};

use super::actions::{Action, Actions};
use super::figure_view::{FigureView, Gesture};

use super::inspector::Inspector;
use super::lessons::Lessons;
use super::scene_tools::{Change, SceneContext, SceneTools};
use super::session::Session;
use super::studies::StudyView;
use super::{notices, theme, truth_line};
use crate::base::i18n::tr;
use crate::figure::{Ink, PanelId, Series};
use crate::plots::{self, Construction, Curves, Family, InspectorTab, PlotKind, View};

/// From this width of the window, in points, the inspector stands beside the lanes and not in their place.
pub(super) const INSPECTOR_BESIDE_FROM: f32 = 1280.0;
/// The least widths, in type sizes, of the inspector, of the plots beside it, and of each lane among those.
const INSPECTOR_EMS: f32 = 38.0;
const PLOTS_EMS: f32 = 17.0;
const LANE_EMS: f32 = 8.0;
/// Of each frame, for the curves of the reference. An unoptimised build is many times slower at them.
const REFERENCE_MILLISECONDS: u64 = if cfg!(debug_assertions) { 200 } else { 1 };

/// Narrows or widens the time axes about the cursor.
pub(super) fn zoom_time(session: &Session, factor: f64) -> Action {
    let whole = session.scenario().span();
    let now = session.scenario().schedule().time(session.step());
    let narrowest = 2.0 * session.scenario().dt();
    Action::EditView(Box::new(move |view| {
        let width = (factor * view.time.map_or(whole.length(), |[from, to]| to - from)).max(narrowest);
        let from = (now - width / 2.0).min(whole.end - width).max(whole.start);
        view.time = (width < whole.length()).then_some([from, from + width]);
    }))
}

#[derive(Default)]
pub(super) struct Stage {
    pub tools: SceneTools,
    pub curves: Curves,
    inspector: Inspector,
    studies: StudyView,
    /// The scale of the plot of position while a hand holds the mass beside it, which would otherwise change that scale.
    held_range: Option<[f64; 2]>,
}

/// What the stage reads.
pub(super) struct Shown<'a> {
    pub session: &'a Session,
    pub lessons: &'a Lessons,
    pub is_embedded: bool,
}

/// Changes that continue one `gesture` are one step to undo.
fn ask_for(change: Option<Change>, gesture: Id, actions: &mut Actions) {
    if let Some(Change { scenario, continues }) = change {
        actions.push_if(!continues, Action::EndGesture(gesture));
        actions.push(Action::Change { scenario, gesture: Some(gesture) });
    }
}

impl Stage {
    /// Call before anything else reads the arrow keys, which may be the wind's.
    pub(super) fn take_keys(&mut self, ctx: &egui::Context, session: &Session, actions: &mut Actions) {
        if !session.inspecting {
            self.with_tools(session, actions, |tools, scene| tools.keys(ctx, scene));
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
        let Shown { session, lessons, .. } = *shown;
        let style = lessons.figure_style(ui);
        let view = &session.view;
        // A banner that came and went would move the stability maps under a drag.
        let warns = (session.inspecting || view.kind != PlotKind::Stability) && !lessons.is_asking(session);
        let scenario = session.scenario();
        let of_the_run = match scenario.is_a_family() {
            _ if !warns => Vec::new(),
            // One is enough to show what they are about, and more would leave the plots no room.
            true => crate::run::first_warnings(session.comparison().warnings(), 1),
            false => crate::run::warnings(session.timeline().setup())
                .iter()
                .map(|warning| warning.message().to_owned())
                .collect(),
        };
        for warning in scenario.mendings().iter().map(|warning| warning.message().to_owned()).chain(of_the_run) {
            let warning = scenario.symbols().rename(&warning);
            ui.scope(|ui| {
                // It would tell a beat's conclusion, and keeps its room until that is due.
                if lessons.holds_back() {
                    ui.set_invisible();
                }
                if lessons.is_presenting() {
                    super::lessons::set_type_size(ui, 0.85 * style.type_size as f32);
                }
                notices::banner(ui, Ink::Warning, |ui| drop(ui.label(format!("⚠ {warning}"))));
            });
        }
        let mut adapted = None;
        if session.inspecting {
            let em = if lessons.is_presenting() { style.type_size as f32 } else { theme::em(ui) };
            let room = ui.available_width();
            let is_beside = ui.ctx().content_rect().width() >= INSPECTOR_BESIDE_FROM
                && room >= (INSPECTOR_EMS + PLOTS_EMS) * em
                && view.kind.family() != Family::Study;
            let plots_the_step =
                is_beside && view.inspector.tab == InspectorTab::Lines && view.construction != Construction::All;
            let inspect = |ui: &mut Ui| {
                if lessons.is_presenting() {
                    super::lessons::set_type_size(ui, em);
                }
                if scenario.is_a_family() {
                    ui.weak(scenario.symbols().rename(&plots::note_on_the_first_run(scenario, tr!(inspect))));
                }
                let look = super::inspector::Look {
                    style,
                    is_presenting: lessons.is_presenting(),
                    has_picture: !plots_the_step,
                };
                self.inspector.show(ui, session, look, actions);
            };
            if !is_beside {
                return drop(ui.scope(inspect));
            }
            let width = (INSPECTOR_EMS * em).max(0.4 * room);
            let frame = egui::Frame::new().inner_margin(egui::Margin { left: 12, ..egui::Margin::ZERO });
            egui::Panel::right("inspector").frame(frame).resizable(false).exact_size(width).show(ui, inspect);
            if plots_the_step {
                adapted = Some(view.of_the_inspected_step());
            } else if room - width < LANE_EMS * em * session.scenario().lanes().len() as f32 + 4.0 * em {
                // Lanes that would be slivers share one plot.
                let rows = view.rows.iter().copied().filter(|&row| row != PlotKind::Scene).collect();
                adapted = Some(View { overlay: Some(true), rows, ..view.clone() });
            }
        }
        let view = adapted.as_ref().unwrap_or(view);
        if view.kind.family() == Family::Study {
            let change = actions.with_view(view, |view, actions| self.studies.show(ui, shown, view, actions));
            return ask_for(change, Id::unique("study point"), actions);
        }
        truth_line::show(ui, shown, style, actions);
        let has_scene = !view.shows_a_step()
            && (view.kind == PlotKind::Scene || (view.kind == PlotKind::Lanes && view.rows.contains(&PlotKind::Scene)));
        if has_scene && !lessons.is_presenting() {
            self.with_tools(session, actions, |tools, scene| tools.strip(ui, scene));
        }
        if has_scene && view.is_overlaid(session.scenario()) {
            // Scenes cannot be overlaid, so they keep their lanes above the plots.
            let weight = plots::scene::height(session.scenario().system());
            let words = 6.0 * style.type_size as f32;
            let height =
                words + (ui.available_height() - words) * weight / (weight + view.shown_rows().len() as f32 + 0.5);
            let scenes = View { rows: vec![PlotKind::Scene], overlay: None, ..view.clone() };
            ui.allocate_ui(vec2(ui.available_width(), height.max(0.0)), |ui| {
                self.plots(ui, "scenes", &scenes, shown, actions)
            });
        }
        self.plots(ui, "plots", view, shown, actions);
    }

    fn plots(&mut self, ui: &mut Ui, id: &str, view: &View, shown: &Shown, actions: &mut Actions) {
        let Shown { session, lessons, .. } = *shown;
        // The picture of a step reads the reference for itself, and needs what is left of a busy frame.
        self.curves.patience = Some(if view.shows_a_step() && session.is_busy() { 0 } else { REFERENCE_MILLISECONDS });
        let held = self.held_range.take().map(|range| {
            let mut held = view.clone();
            held.zoom(PlotKind::Position, None, Some(range));
            held
        });
        let mut figure = plots::figure(session.runs(), held.as_ref().unwrap_or(view), &mut self.curves);
        if !self.curves.is_complete() {
            ui.ctx().request_repaint();
        }
        let rows = view.shown_rows();
        plots::overlay(&mut figure, session.scenario(), view, &session.page.data);
        if lessons.is_asking(session) && !view.theory {
            plots::withhold_answers(&mut figure);
        }
        lessons.tidy_for_a_hall(&mut figure);
        if lessons.holds_back() {
            plots::withhold_what_is_to_come(&mut figure, session.timeline().now().time());
        }
        for column in &mut figure.columns {
            // Before the run, a verdict would spoil the prediction.
            if lessons.is_asking(session) || (session.step() == 0 && !view.reveal) {
                column.readout.iter_mut().for_each(|readout| (readout.trouble, readout.verdict) = Default::default());
            }
            // A lesson and the inspector have their own account of the method.
            if (lessons.is_open() && !view.shows_a_step()) || session.inspecting {
                column.heading.iter_mut().for_each(|heading| heading.about.clear());
            }
        }
        let describe = |panel: PanelId, series: &Series, index: usize| {
            plots::describe_step(session.timeline(), view, *rows.get(panel.row)?, (panel.column, series, index))
        };
        let figure_view = FigureView::new(Id::unique(id), &figure, lessons.figure_style(ui));
        for panel in figure_view.describing(&describe).zoomed(view.is_zoomed()).show(ui) {
            // The row of a student's differences is no plot kind.
            let Some(&kind) = rows.get(panel.id.row) else { continue };
            if let Some(key) =
                panel.clicked_series(&figure).map(|series| plots::curve_key(session.scenario(), view, series))
            {
                actions.edit_view(|view| view.switch_curve(key));
            }
            if let Some(strip) = &panel.strip {
                self.held_range = self.held_range.or(strip.dragged().then(|| panel.y_range()));
                self.with_tools(session, actions, |tools, scene| tools.point_at_the_hung_mass(ui, scene, &panel));
            }
            let field = plots::field::shown_by(kind, session.scenario().system());
            let start_at = |point| plots::field::start_at(kind, session.timeline().setup(), point);
            match (kind, panel.gesture) {
                // A picture of one step keeps to that step, and has no other places to start from or go to.
                (_, Some(Gesture::Click(_) | Gesture::ShiftClick(_))) if view.shows_a_step() => {}
                (_, Some(Gesture::View { .. })) if view.is_inspected && !session.view.shows_a_step() => {}
                (_, Some(Gesture::ShiftClick(point))) if let keys @ [_, ..] = &start_at(point)[..] => {
                    actions.edit(session.scenario(), |edit| {
                        edit.keep_with(keys.iter().map(|(key, value)| (key.as_str(), (*value).into())));
                        Ok(())
                    });
                }
                (_, Some(Gesture::Click(point))) if field.is_some() => {
                    let lines = start_at(point);
                    actions.edit(session.scenario(), |edit| {
                        lines.iter().try_for_each(|(key, value)| edit.set(key, *value))
                    });
                }
                (_, Some(Gesture::View { x, y })) if field.is_some_and(|plane| plane.is_slope_field) => {
                    actions.edit_view(move |view| {
                        view.time = x.or(view.time);
                        view.zoom(kind, None, y);
                    });
                }
                (PlotKind::Scene, _) if field.is_none() && !session.scenario().system().has_drawing => {
                    self.with_tools(session, actions, |tools, scene| tools.point(ui, scene, panel.id.column, &panel));
                }
                (kind, Some(Gesture::View { x, y })) => actions.edit_view(move |view| view.zoom(kind, x, y)),
                (_, Some(Gesture::Reset)) => actions.edit_view(View::reset_zoom),
                (kind, Some(Gesture::Click([t, _]))) if kind.family() == Family::Timed => {
                    actions.push(Action::Seek(session.scenario().schedule().step_at(t)));
                }
                _ => {}
            }
        }
    }

    /// Lets the scene's tools work, and asks for what they did to the camera and to the scenario.
    fn with_tools(
        &mut self,
        session: &Session,
        actions: &mut Actions,
        act: impl FnOnce(&mut SceneTools, &mut SceneContext),
    ) {
        let Some(run) = &plots::scene::ParticleRun::of(session.timeline()) else { return };
        let mut options = session.view.scene.clone();
        act(
            &mut self.tools,
            &mut SceneContext { run, cursor: session.step(), options: &mut options, speed: session.speed },
        );
        if options != session.view.scene {
            actions.edit_view(|view| view.scene = options);
        }
        ask_for(self.tools.take_change(), Id::unique("scene tools"), actions);
    }
}
