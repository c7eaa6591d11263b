//! The frame that all lanes share, and the way between the system's space and it.
//!
//! Stage coordinates have their origin in the middle and y up. The frame is about three units
//! across whatever the system's size, so that masses and coils can be given fixed sizes.

use glam::{DMat3, DQuat, DVec2, DVec3, dvec2};
use serde::{Deserialize, Serialize};

use super::Options;
use crate::analysis::theory::Growth;
use crate::numerics::bounding_box;
use crate::plots::scene::ParticleRun;
use crate::run::Quantity;
use crate::system::{Arrangement, Model, Vector};

/// Half the frame's longer side.
const HALF: f64 = 1.5;
/// From the eye to the middle of a 3D scene, in stage units at zoom 1.
const EYE: f64 = 7.0;
/// Half the side of a lone mass on a line.
const BLOCK: f64 = 0.21;
/// How many times further than the true motion a mass on a line, or in 3D, may go and still be in the frame.
const LEEWAY: f64 = 1.07;
/// The strip under a picture of a cloth that holds its scale bar.
pub(super) const SCALE_STRIP: f64 = 0.3;

/// One view for all lanes. Only 3D scenes turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Camera {
    /// Degrees round the vertical.
    pub yaw: f64,
    /// Degrees above the horizontal.
    pub pitch: f64,
    pub zoom: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: 20.0, pitch: 24.0, zoom: 1.0 }
    }
}

impl Camera {
    /// Turned by these degrees and zoomed by this factor, within its limits.
    pub(crate) fn moved(self, yaw: f64, pitch: f64, zoom: f64) -> Self {
        let moved = Self {
            yaw: (self.yaw + yaw + 180.0).rem_euclid(360.0) - 180.0,
            pitch: (self.pitch + pitch).clamp(-89.0, 89.0),
            zoom: (self.zoom * zoom).clamp(0.05, 20.0),
        };
        if (moved.yaw + moved.pitch + moved.zoom).is_finite() { moved } else { Self::default() }
    }

    fn rotation(self, up: Vector) -> DMat3 {
        let orbit = DQuat::from_rotation_x(self.pitch.to_radians()) * DQuat::from_rotation_y(-self.yaw.to_radians());
        DMat3::from_quat(orbit * DQuat::from_rotation_arc(up, Vector::Y))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stage {
    /// Half the frame's width and height.
    pub half: DVec2,
    /// Against gravity, or else up the screen, in the system's space.
    pub up: Vector,
    /// Half the size of the heaviest mass.
    pub body: f64,
    /// Where the oscillator's spring is fixed, along its line; 0 if it has none.
    pub(super) wall: f64,
    /// How far a line of masses or a cloth lies to one side of the middle.
    pub(super) offset: DVec2,
    centre: Vector,
    /// The middle of the true motion, and how far a lane may go from it along each axis before it zooms out.
    motion: (Vector, Vector),
    /// Orthogonal; z comes out of the screen.
    turn: DMat3,
    /// Stage units to the metre.
    scale: f64,
    /// Infinite where there is no perspective.
    eye: f64,
    /// The size of masses and coils beside that in the shared frame.
    pub(super) shrinkage: f64,
}

/// Whether a 1D system is drawn from top to bottom.
pub(super) fn is_upright(model: &Model) -> bool {
    model.gravity().x != 0.0
}

/// The next round number up, so that a small change of amplitude moves the mass and not the frame.
fn round_up(value: f64) -> f64 {
    let decade = 10f64.powf(value.log10().floor());
    [1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0]
        .map(|multiple| multiple * decade)
        .into_iter()
        .find(|rounded| *rounded >= 0.999 * value)
        .unwrap_or(1.0)
}

/// The eight corners of a box. Bit `axis` of the index says which end.
pub(super) fn corners([low, high]: [Vector; 2]) -> [Vector; 8] {
    std::array::from_fn(|index| {
        Vector::select(glam::BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0), high, low)
    })
}

impl Stage {
    pub(crate) fn of(run: &ParticleRun, options: &Options) -> Self {
        let camera = options.camera.moved(0.0, 0.0, 1.0);
        options.held.unwrap_or_else(|| {
            let model = run.model;
            let bounds = model.walls.map_or_else(|| run.setup().reach().bounds(), |walls| [walls.min, walls.max]);
            if model.dimension == 1 { Self::line(run, bounds) } else { Self::space(run, bounds, camera) }
        })
    }

    /// The frame of one lane. If that has run away, it is zoomed out as far as the lane has been.
    pub(crate) fn of_lane(run: &ParticleRun, options: &Options, lane: usize) -> Self {
        let shared = Self::of(run, options);
        options.held.unwrap_or_else(|| shared.zoomed_out(shared.zoom_for(run, lane)))
    }

    /// How many times wider than this frame a lane's has to be.
    pub(super) fn zoom_for(&self, run: &ParticleRun, lane: usize) -> f64 {
        // Walls hold a lane in view, cloth is drawn in towards the middle, and a chain has its curve of displacements.
        let stays =
            run.model.walls.is_some() || matches!(run.model.shape, Arrangement::Cloth { .. } | Arrangement::Chain);
        // The verdict is that on the whole run, so that the frame starts to widen as soon as the mass reaches its edge.
        if stays || Growth::of(run, lane, run.furthest().step()) < Growth::RunsAway {
            return 1.0;
        }
        let (middle, room) = self.motion;
        let (recording, body) = (run.recording(), &run.now().lanes()[lane]);
        let along = |axis: usize| {
            let past = recording.column(lane, Quantity::Position(axis)).iter();
            let present = body.state().x.iter().skip(axis * run.model.particles.len());
            let free = present.zip(&run.model.particles).filter(|(_, particle)| !particle.pinned).map(|(x, _)| x);
            let all = past.take(recording.count_through(lane, body.step())).chain(free);
            all.map(move |x| (x - middle[axis]).abs() / room[axis])
        };
        (0..run.model.dimension).flat_map(along).fold(1.0, f64::max).min(1e250)
    }

    pub(super) fn zoomed_out(self, times: f64) -> Self {
        let middle = self.motion.0;
        let centre = middle + (self.centre - middle) * times;
        Self { scale: self.scale / times, centre, shrinkage: super::parts::shrinkage(times), ..self }
    }

    /// A frame of a cloth that just holds these corners of this one, magnified to the usual size.
    pub(super) fn fitted(self, [low, high]: [DVec2; 2]) -> Self {
        let size = ((high - low) / 2.0).max(DVec2::splat(0.3 * (high - low).max_element()));
        let (times, strip) = ((HALF - 0.15) / size.max_element(), dvec2(0.0, SCALE_STRIP / 2.0));
        let offset = strip - times * (low.midpoint(high) - self.offset);
        Self { half: times * size + 0.15 + strip, scale: times * self.scale, eye: times * self.eye, offset, ..self }
    }

    fn line(run: &ParticleRun, [low, high]: [Vector; 2]) -> Self {
        let model = run.model;
        let lanes = run.scenario().lanes().len();
        let mut low = low.x;
        let mut high = high.x;
        let upright = is_upright(model);
        let length = if upright { HALF } else { (7.0 / lanes as f64).clamp(HALF, 3.0) };
        // The line's x axis on the screen, and whether it runs away from the wall or ceiling.
        let (along, forwards) = if upright {
            (-model.gravity().x.signum() * DVec3::Y, model.gravity().x.signum())
        } else {
            (DVec3::X, 1.0)
        };
        let sprung =
            model.shape == Arrangement::Oscillator && model.springs.iter().any(|spring| spring.stiffness > 0.0);
        if sprung && model.walls.is_none() {
            let rest = run.start.equilibrium().map_or(0.0, |rest| rest[0]);
            let [from, to] = run.setup().reach().boxes[0];
            let swing = Some((rest - from.x).max(to.x - rest)).filter(|reach| reach.is_normal()).map_or(1.0, round_up);
            low = rest - swing;
            high = rest + swing;
        }
        let span = Some(high - low).filter(|span| span.is_normal()).unwrap_or(1.0);
        let (before, after) = match model.shape {
            Arrangement::Oscillator if sprung => (0.55 * length, 0.3 * length),
            // In free fall a method of first order is a tenth ahead or behind after ten steps.
            Arrangement::Oscillator if model.walls.is_none() => (0.45, 0.45),
            Arrangement::Chain => (0.12, 0.12),
            _ => (0.36, 0.36),
        };
        let scale = (2.0 * length - before - after) / span;
        let gap = model
            .springs
            .iter()
            .map(|spring| spring.rest_length)
            .filter(|length| *length > 0.0)
            .fold(f64::INFINITY, f64::min);
        let (breadth, aside) = if model.shape == Arrangement::Chain { (0.85, 0.6) } else { (0.45, 0.0) };
        Self {
            half: if upright { dvec2(1.0, length) } else { dvec2(length, breadth) },
            up: -forwards * Vector::X * if upright { 1.0 } else { -1.0 },
            body: (0.23 * gap * scale).clamp(0.015, BLOCK),
            wall: if sprung { 0.12 - length } else { 0.0 },
            offset: if upright { dvec2(-aside, 0.0) } else { dvec2(0.0, aside) },
            centre: Vector::X * ((low + high) / 2.0 - forwards * (before - after) / 2.0 / scale),
            motion: (Vector::X * low.midpoint(high), Vector::splat(LEEWAY * span / 2.0)),
            turn: DMat3::from_cols(along, DVec3::Z.cross(along), DVec3::Z),
            scale,
            eye: f64::INFINITY,
            shrinkage: 1.0,
        }
    }

    fn space(run: &ParticleRun, bounds: [Vector; 2], camera: Camera) -> Self {
        let model = run.model;
        let keys = run.scenario().scene();
        let solid = model.dimension == 3;
        let cloth = matches!(model.shape, Arrangement::Cloth { .. });
        let screen_up = if keys.y_down { Vector::NEG_Y } else { Vector::Y };
        let up = (-model.gravity()).try_normalize().filter(|_| solid).unwrap_or(screen_up);
        let flat = DMat3::from_diagonal(DVec3::new(1.0, screen_up.y, 1.0));
        let turn = |camera: Camera| if solid { camera.rotation(up) } else { flat };
        // The frame fits the first view, and stays as it is while the camera goes round.
        let outline = match &run.setup().reach().outline[..] {
            outline @ [_, ..] if model.walls.is_none() => outline.to_vec(),
            _ => corners(bounds).to_vec(),
        };
        let first_view = turn(Camera::default());
        let middle = (bounds[0] + bounds[1]) / 2.0;
        let across = |place: &Vector| (first_view * (*place - middle)).truncate();
        let [low, high] = bounding_box(outline.iter().map(across)).unwrap_or_default();
        let centre = middle + first_view.transpose() * low.midpoint(high).extend(0.0);
        let radius = model.particles.iter().map(|particle| particle.radius).fold(0.0, f64::max);
        let size = (high - low) / 2.0 + if model.walls.is_some() { 0.0 } else { radius };
        let size =
            if size.max_element().is_normal() { size.max(DVec2::splat(0.4 * size.max_element())) } else { DVec2::ONE };
        let margin = match model.walls {
            Some(_) if !solid => 0.03,
            _ if cloth => 0.08,
            _ => 0.22,
        };
        let scale = (HALF - margin) / size.max_element();
        // Perspective makes the near corners of the starting shape larger.
        let in_perspective = |place: Vector| {
            let view = first_view * (place - centre) * scale;
            view.truncate() / if solid { (1.0 - view.z / EYE).max(0.5) } else { 1.0 }
        };
        let near =
            corners(model.walls.map_or(model.bounds().into(), |_| bounds)).map(|corner| in_perspective(corner).abs());
        // A cloth is framed as it is seen, which puts the middle of its motion off the middle of the frame.
        let seen = outline.iter().map(|place| in_perspective(*place)).filter(|_| cloth && model.walls.is_none());
        let (half, offset) = match bounding_box(seen).filter(|[low, high]| low != high) {
            Some([low, high]) => (((high - low) / 2.0).max(DVec2::splat(0.4 * HALF)) + margin, -low.midpoint(high)),
            None => (near.into_iter().fold(size * scale, DVec2::max) + margin, DVec2::ZERO),
        };
        let body = (0.2 / (model.particles.len() as f64).sqrt()).clamp(0.02, 0.14);
        let room = match solid {
            true => {
                LEEWAY
                    * ((bounds[1] - bounds[0]) / 2.0 + (centre - middle).abs()).max(Vector::splat(size.max_element()))
            }
            false => ((half - body.min(margin)) / scale).extend(1.0),
        };
        Self {
            half,
            up,
            body,
            wall: 0.0,
            offset,
            centre,
            motion: (centre, room),
            turn: turn(camera),
            scale: scale * camera.zoom,
            eye: if solid { EYE * camera.zoom } else { f64::INFINITY },
            shrinkage: 1.0,
        }
    }

    /// A position in the camera's axes and the stage's units, before perspective.
    pub(super) fn view(&self, position: Vector) -> DVec3 {
        self.turn * (position - self.centre) * self.scale
    }

    /// How much larger than life something is at this depth. NaN at or behind the eye.
    fn nearness(&self, depth: f64) -> f64 {
        Some(1.0 - depth / self.eye).filter(|distance| *distance > 0.05).map_or(f64::NAN, f64::recip)
    }

    pub(super) fn flatten(&self, view: DVec3) -> DVec2 {
        view.truncate() * self.nearness(view.z) + self.offset
    }

    /// Where a position is on the stage.
    pub(crate) fn place(&self, position: Vector) -> DVec2 {
        self.flatten(self.view(position))
    }

    /// The position under a point of the stage that is as far from the eye as `beside`.
    pub(crate) fn position(&self, point: DVec2, beside: Vector, dimension: usize) -> Vector {
        let depth = self.view(beside).z;
        let view = ((point - self.offset) / self.nearness(depth)).extend(depth);
        let position = self.centre + self.turn.transpose() * view / self.scale;
        Vector::select(glam::BVec3::new(true, dimension > 1, dimension > 2), position, Vector::ZERO)
    }

    /// Larger for what is nearer the eye.
    pub(crate) fn depth(&self, position: Vector) -> f64 {
        self.view(position).z
    }

    /// Where a particle is drawn. The oscillator's anchor is where its spring is slack, so the wall
    /// that stands for it is further off.
    pub(crate) fn particle(&self, model: &Model, index: usize, position: Vector) -> DVec2 {
        match (model.shape, index) {
            (Arrangement::Oscillator, 1) => self.wall * if is_upright(model) { DVec2::NEG_Y } else { DVec2::X },
            _ => self.place(position),
        }
    }

    /// Stage units to the metre, in the middle of the scene.
    pub(crate) fn scale(&self) -> f64 {
        self.scale
    }

    /// The way that a vector of the system points on the stage, at its own length or less.
    pub(crate) fn direction(&self, vector: Vector) -> DVec2 {
        (self.turn * vector).truncate()
    }

    /// The radius that a particle is drawn with, given the heaviest free mass.
    pub(super) fn radius(&self, particle: &crate::system::Particle, at: Vector, heaviest: f64) -> f64 {
        let size = match particle.radius {
            0.0 => self.shrinkage * self.body * (particle.mass / heaviest).cbrt().clamp(0.55, 1.0),
            radius => (radius * self.scale).max(0.04),
        };
        size * self.nearness(self.depth(at))
    }

    pub(super) fn contains(&self, point: DVec2) -> bool {
        point.abs().cmple(self.half).all()
    }
}
