//! The mouse or a finger on the mass that hangs beside its plot.

use egui::{CursorIcon, Pos2, Ui};

use super::pointer::STILL;
use super::touch::{Touch, tidy};
use super::{SceneContext, SceneTools};
use crate::app::figure_view::PanelResponse;
use crate::system::Vector;

impl SceneTools {
    /// Holds the mass level with the pointer, and lets it go at the pointer's speed.
    pub(crate) fn point_at_the_hung_mass(&mut self, ui: &Ui, scene: &mut SceneContext, panel: &PanelResponse) {
        let Some(strip) = &panel.strip else { return };
        if strip.hovered() || strip.dragged() {
            ui.ctx().set_cursor_icon(if strip.dragged() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        let is_held = strip.dragged() || strip.drag_stopped();
        let Some(at) = strip.interact_pointer_pos().filter(|_| is_held).map(|at| strip.rect.clamp(at)) else { return };
        self.gesture_has_changed &= !strip.drag_started();
        let under = |at: Pos2| Vector::X * panel.data(at)[1];
        let grain = under(at).distance(under(at + egui::Vec2::Y));
        let speed = ui.input(|input| input.pointer.velocity());
        let thrown = if speed.length() > STILL { (under(at + speed) - under(at)) / scene.speed } else { Vector::ZERO };
        let velocity = strip.drag_stopped().then(|| tidy(thrown, grain));
        let position = Some(tidy(under(at), grain));
        self.go_on(scene, &Touch::Pose { particle: 0, pinned: Some(strip.dragged()), position, velocity });
    }
}
