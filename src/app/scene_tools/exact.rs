//! Everything that the pointer can do in a scene, as fields and buttons for the keyboard.

use egui::{Context, DragValue, Grid, ScrollArea, Slider, Ui, Window};

use super::touch::{Touch, leading};
use super::{SceneContext, SceneTools};
use crate::app::field::{self, number_row};
use crate::base::i18n::tr;
use crate::plots::scene::{Camera, Moment, Stage};
use crate::system::{Arrangement, Vector};

/// The most springs of one particle that get a button. A cloth's particle has twelve.
const MOST_CUTS: usize = 24;

impl SceneTools {
    pub(super) fn exact_window(&mut self, ctx: &Context, scene: &mut SceneContext) {
        let mut open = self.exact_open;
        let corner = ctx.content_rect().right_top() + [-12.0, 120.0].into();
        let window =
            Window::new(tr!(mass_and_camera)).open(&mut open).pivot(egui::Align2::RIGHT_TOP).default_pos(corner);
        window.resizable(false).collapsible(false).default_width(230.0).show(ctx, |ui| {
            if let Some(now) = leading(scene.run) {
                self.mass(ui, scene, &now);
            }
            camera(ui, &mut scene.options.camera, scene.run.model.dimension);
        });
        self.exact_open = open;
    }

    fn mass(&mut self, ui: &mut Ui, scene: &SceneContext, now: &Moment) {
        let model = now.world.model();
        let particle = scene.run.model.track;
        let count = if model.shape == Arrangement::Oscillator { 1 } else { model.particles.len() };
        ui.strong(tr!(tracking_name, name = model.particles[particle].name));
        ui.horizontal(|ui| {
            for (name, step) in [(tr!(previous_mass), count - 1), (tr!(next_mass), 1)] {
                if count > 1 && ui.button(name).clicked() {
                    self.begin(scene, &Touch::Track((particle + step) % count));
                }
            }
        });
        let mut pinned = scene.is_pinned(particle);
        if ui.checkbox(&mut pinned, tr!(pinned)).changed() {
            self.begin(scene, &Touch::pin(particle, pinned));
        }
        let grain = 0.02 / Stage::of(scene.run, scene.options).scale();
        Grid::new("pose").show(ui, |ui| {
            let mut edit = |this: &mut Self, mut vector: Vector, prefix: &str, unit: &str| {
                let mut changed = false;
                for (axis, name) in ["x", "y", "z"].into_iter().enumerate().take(model.dimension) {
                    let field = DragValue::new(&mut vector[axis]).speed(grain);
                    let response = number_row(ui, &format!("{prefix}{name} ({unit})"), field);
                    this.gesture_has_changed &= !(response.drag_started() || response.gained_focus());
                    changed |= response.changed();
                }
                changed.then_some(vector)
            };
            let position = edit(self, now.position(particle), "", "m");
            let velocity = if pinned { None } else { edit(self, now.world.vector(&now.state.v, particle), "v", "m/s") };
            if position.or(velocity).is_some() {
                self.go_on(scene, &Touch::Pose { particle, pinned: None, position, velocity });
            }
        });
        let springs = model.springs.iter().enumerate();
        let own = springs.filter(|(index, spring)| spring.ends.contains(&particle) && now.world.is_intact(*index));
        ScrollArea::vertical().max_height(100.0).show(ui, |ui| {
            for (index, spring) in own.take(MOST_CUTS) {
                let other = &model.particles[spring.ends[usize::from(spring.ends[0] == particle)]];
                if ui.button(tr!(cut_from_name, name = other.name)).clicked() {
                    self.begin(scene, &Touch::Cut(vec![index]));
                }
            }
        });
    }
}

fn camera(ui: &mut Ui, camera: &mut Camera, dimension: usize) {
    if dimension == 1 {
        return;
    }
    ui.separator();
    let mut add = |slider: Slider| ui.add(slider.custom_parser(field::parser(ui.ctx())).update_while_editing(false));
    if dimension == 3 {
        add(Slider::new(&mut camera.yaw, -180.0..=180.0).max_decimals(0).suffix("°").text(tr!(round)));
        add(Slider::new(&mut camera.pitch, -89.0..=89.0).max_decimals(0).suffix("°").text(tr!(tilt)));
    }
    add(Slider::new(&mut camera.zoom, 0.05..=20.0).logarithmic(true).suffix("×").text(tr!(magnify)));
    if ui.button(tr!(reset_the_camera)).clicked() {
        *camera = Camera::default();
    }
}
