//! The mouse or a finger on a scene: grabbing, pinning, cutting and turning.

use egui::{CursorIcon, PointerButton, Pos2, Ui};
use glam::DVec2;

use super::touch::{Touch, tidy};
use super::{SceneContext, SceneTool, SceneTools};
use crate::app::figure_view::PanelResponse;
use crate::plots::scene::{Camera, Moment, Stage};
use crate::system::{Arrangement, Vector};

/// How near the pointer must be to a mass or a spring, in points.
const REACH: f32 = 16.0;
const DEGREES_PER_POINT: f64 = 0.5;
/// A pointer slower than this, in points a second, puts a mass down and does not throw it.
pub(super) const STILL: f32 = 40.0;

/// A mass in the hand.
pub(super) struct Grip {
    particle: usize,
    was_pinned: bool,
    /// From the pointer to the mass, on the stage.
    offset: DVec2,
    position: Vector,
}

/// One lane as it stands on the screen.
struct Target<'a> {
    panel: &'a PanelResponse,
    stage: Stage,
    moment: Moment<'a>,
}

impl Target<'_> {
    fn point(&self, screen: Pos2) -> DVec2 {
        self.panel.data(screen).into()
    }

    fn place(&self, particle: usize) -> DVec2 {
        self.stage.particle(self.moment.world.model(), particle, self.moment.position(particle))
    }

    /// A length on the screen, in stage units.
    fn length(&self, points: f32) -> f64 {
        self.point(Pos2::ZERO).distance(self.point(Pos2::new(points, 0.0)))
    }

    fn particle_at(&self, screen: Pos2) -> Option<usize> {
        let model = self.moment.world.model();
        let point = self.point(screen);
        let reach = self.length(REACH);
        let count = if model.shape == Arrangement::Oscillator { 1 } else { model.particles.len() };
        let gap = |index: usize| (self.place(index).distance(point), index);
        let size = |index: usize| (1.4 * self.stage.body).max(model.particles[index].radius * self.stage.scale());
        let near = (0..count).map(gap).filter(|&(gap, index)| gap <= reach.max(size(index)));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    fn springs(&self) -> impl Iterator<Item = (usize, [DVec2; 2])> {
        let springs = self.moment.world.model().springs.iter().enumerate();
        springs
            .filter(|(index, _)| self.moment.world.is_intact(*index))
            .map(|(i, spring)| (i, spring.ends.map(|end| self.place(end))))
    }

    fn spring_at(&self, screen: Pos2) -> Option<usize> {
        let point = self.point(screen);
        let reach = self.length(REACH);
        let near =
            self.springs().map(|(index, ends)| (distance_to(ends, point), index)).filter(|(gap, _)| *gap <= reach);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    fn springs_across(&self, stroke: [Pos2; 2]) -> Vec<usize> {
        let stroke = stroke.map(|end| self.point(end));
        let parts = |[a, b]: [DVec2; 2], ends: [DVec2; 2]| {
            let [first, second] = ends.map(|end| (b - a).perp_dot(end - a));
            first * second <= 0.0 && first != second
        };
        self.springs().filter(|&(_, ends)| parts(stroke, ends) && parts(ends, stroke)).map(|(index, _)| index).collect()
    }
}

/// From a point to the nearest point of a line segment.
pub(in crate::app) fn distance_to([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    let along = ((point - a).dot(b - a) / (b - a).length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    point.distance(a.lerp(b, along))
}

impl SceneTools {
    /// Reads the pointer on one lane's scene.
    pub(crate) fn point(&mut self, ui: &Ui, scene: &mut SceneContext, lane: usize, panel: &PanelResponse) {
        let response = &panel.response;
        let run = scene.run;
        let active = response.hovered() || response.dragged() || response.drag_stopped() || response.clicked();
        let Some(body) = run.now().lanes().get(lane).filter(|_| active) else { return };
        let target = Target { panel, stage: Stage::of_lane(run, scene.options, lane), moment: Moment::of(run, body) };
        let dimension = run.model.dimension;
        let tool = if self.shows_strip(run.scenario()) && self.tool.is_offered_for(run.scenario()) {
            self.tool
        } else {
            SceneTool::Move
        };
        let (pointer, origin) = ui.input(|input| (input.pointer.interact_pos(), input.pointer.press_origin()));
        let under = pointer.and_then(|at| target.particle_at(at));

        // A moving mass is gone by the time that a press turns out to be a drag or a click.
        if ui.input(|input| input.pointer.any_pressed()) {
            self.pressed = origin.or(pointer).and_then(|at| target.particle_at(at));
        }
        let pressed = self.pressed.filter(|&particle| particle < target.moment.world.count());

        if response.drag_started() {
            self.gesture_has_changed = false;
            self.blade = origin;
            let grabbed = origin.filter(|_| tool == SceneTool::Move && response.dragged_by(PointerButton::Primary));
            self.grip = grabbed.and_then(|at| {
                let particle = pressed?;
                let was_pinned = scene.is_pinned(particle);
                let position = target.moment.position(particle);
                let offset = (target.place(particle) - target.point(at)).clamp_length_max(1.5 * target.stage.body);
                Some(Grip { particle, was_pinned, offset, position })
            });
            scene.options.held = self.grip.as_ref().map(|_| target.stage);
        }
        // An undo or a new beat may have brought a smaller system in mid-drag.
        if self.grip.take_if(|grip| grip.particle >= target.moment.world.count()).is_some() {
            scene.options.held = None;
        }
        if self.grip.is_some() {
            return self.carry(ui, scene, &target, pointer);
        }
        if response.dragged_by(PointerButton::Primary) && tool == SceneTool::Cut {
            let stroke = std::mem::replace(&mut self.blade, pointer).zip(pointer);
            let springs = stroke.map(|(from, to)| target.springs_across([from, to])).unwrap_or_default();
            if !springs.is_empty() {
                self.go_on(scene, &Touch::Cut(springs));
            }
        } else if response.dragged() && dimension == 3 {
            let [x, y] =
                [response.drag_delta().x, response.drag_delta().y].map(|points| DEGREES_PER_POINT * f64::from(points));
            scene.options.camera = scene.options.camera.moved(-x, y, 1.0);
        } else if response.double_clicked() && under.is_none() && tool != SceneTool::Cut {
            scene.options.camera = Camera::default();
        } else if response.clicked() {
            let touch = match tool {
                SceneTool::Move => pressed.filter(|&particle| particle != run.model.track).map(Touch::Track),
                SceneTool::Pin => pressed.map(|particle| Touch::pin(particle, !scene.is_pinned(particle))),
                SceneTool::Cut => pointer.and_then(|at| target.spring_at(at)).map(|spring| Touch::Cut(vec![spring])),
                SceneTool::Turn => None,
            };
            if let Some(touch) = touch {
                self.begin(scene, &touch);
            }
        }
        if response.hovered() {
            let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp());
            if dimension > 1 && zoom != 1.0 {
                scene.options.camera = scene.options.camera.moved(0.0, 0.0, zoom.into());
            }
            ui.ctx().set_cursor_icon(match (tool, under) {
                (SceneTool::Move, Some(_)) => CursorIcon::Grab,
                (SceneTool::Pin, Some(_)) => CursorIcon::PointingHand,
                (SceneTool::Cut, _) => CursorIcon::Crosshair,
                _ if dimension == 3 => CursorIcon::Move,
                _ => CursorIcon::Default,
            });
        }
    }

    /// Holds the mass under the pointer, and lets it go at the pointer's speed.
    fn carry(&mut self, ui: &Ui, scene: &mut SceneContext, target: &Target, pointer: Option<Pos2>) {
        let Some(grip) = &mut self.grip else { return };
        let stage = &target.stage;
        let response = &target.panel.response;
        let model = target.moment.world.model();
        let before = grip.position;
        let grain = target.length(1.0) / stage.scale();
        let under = |at: Pos2| stage.position(target.point(at) + grip.offset, before, model.dimension);
        let pointer = pointer.map(|at| response.rect.clamp(at));
        let mut position = pointer.map_or(before, |at| tidy(under(at), grain));
        if let Some(walls) = model.walls {
            // Outside the walls it would be put back at every step.
            let radius = model.particles[grip.particle].radius;
            for i in 0..model.dimension {
                position[i] = position[i].min(walls.max[i] - radius).max(walls.min[i] + radius);
            }
        }
        let particle = grip.particle;
        let released = !response.dragged();
        let touch = if released {
            let speed = ui.input(|input| input.pointer.velocity());
            let thrown =
                pointer.filter(|_| speed.length() > STILL).map(|at| (under(at + speed) - under(at)) / scene.speed);
            let velocity = Some(tidy(thrown.unwrap_or_default(), grain));
            Touch::Pose { particle, pinned: Some(grip.was_pinned), position: Some(position), velocity }
        } else {
            Touch::Pose { particle, pinned: Some(true), position: Some(position), velocity: None }
        };
        grip.position = position;
        if released || position != before || !self.gesture_has_changed {
            self.go_on(scene, &touch);
        }
        if released {
            self.grip = None;
            scene.options.held = None;
        }
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
}
