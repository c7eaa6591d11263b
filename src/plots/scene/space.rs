//! Particles and springs in 2D and 3D.

use std::f64::consts::TAU;

use glam::DVec2;

use super::parts::{self, GAP, path};
use super::{Scene, stage};
use crate::figure::{Ink, Panel, Shape};
use crate::plots::scene::ParticleRun;
use crate::run::Quantity;
use crate::system::{State, Vector};

/// With more springs than this, each is a plain line.
const MOST_COILS: usize = 24;
/// With more particles than this, only the tracked one has a ghost.
const MOST_GHOSTS: usize = 12;
const TRAIL_POINTS: usize = 120;

pub(super) fn draw(scene: &Scene, panel: &mut Panel) {
    let model = scene.model();
    let stage = scene.stage;
    let world = scene.world();
    walls(scene, panel);
    let heaviest = parts::heaviest(model);
    let radius = |index: usize| stage.radius(&model.particles[index], scene.position(index), heaviest);

    let few = model.particles.len() <= MOST_GHOSTS;
    if scene.exact.is_some() && few {
        let ghost = |index: usize| scene.ghost(index).unwrap_or(GAP);
        panel.add(path(wire(scene, ghost, radius), Ink::Reference, 0.55));
    }
    for index in world.free_particles().filter(|&index| few || index == scene.track()) {
        let ghost = scene.ghost(index).map(|at| parts::disc(at, parts::GHOST * radius(index), Ink::Reference));
        panel.layers.extend(ghost.map(Into::into));
    }
    panel.add(path(wire(scene, |index| scene.place(index), radius), Ink::Muted, 0.55));
    let mut order: Vec<usize> = (0..model.particles.len()).collect();
    order.sort_by(|&a, &b| stage.depth(scene.position(a)).total_cmp(&stage.depth(scene.position(b))));
    for index in order {
        let at = scene.place(index);
        if !stage.contains(at) && (index == scene.track() || few) && model.walls.is_none() {
            parts::departed(scene, index, panel);
            continue;
        }
        if !(model.particles[index].pinned && world.is_pinned(index)) {
            panel.add(parts::disc(at, radius(index), scene.ink));
        }
        if world.is_pinned(index) {
            parts::pin(panel, at, (0.55 * stage.body * stage.shrinkage).max(0.035));
        }
    }
    if scene.has_choice() {
        parts::tracked(panel, DVec2::Y, scene.place(scene.track()), radius(scene.track()) + 0.03);
    }
}

/// The springs between particles that have these places and radii.
fn wire(scene: &Scene, place: impl Fn(usize) -> DVec2, radius: impl Fn(usize) -> f64) -> Vec<DVec2> {
    let (model, stage) = (scene.model(), scene.stage);
    let (coiled, body) = (model.springs.len() <= MOST_COILS, stage.body * stage.shrinkage);
    let mut wire = Vec::new();
    for spring in scene.world().intact_springs() {
        let [a, b] = spring.ends.map(&place);
        let inset = spring.ends.map(|end| if model.particles[end].pinned { 0.05 } else { radius(end) });
        let length = a.distance(b);
        let way = (b - a).normalize_or_zero();
        if coiled && length > inset[0] + inset[1] && length < 20.0 {
            let turns = (spring.rest_length * stage.scale() / body * 0.8).clamp(3.0, 10.0) as u32;
            wire.extend(parts::coil(a + way * inset[0], b - way * inset[1], 0.62 * body, turns));
        } else {
            wire.extend([a, b]);
        }
        wire.push(GAP);
    }
    wire
}

pub(super) fn walls(scene: &Scene, panel: &mut Panel) {
    let Some(walls) = scene.model().walls else { return };
    let corners = stage::corners([walls.min, walls.max]).map(|corner| scene.stage.place(corner));
    if scene.model().dimension == 2 {
        let outline = [0, 1, 3, 2].map(|index| corners[index].into()).to_vec();
        return panel.add(Shape::polygon(outline, Ink::Muted.faded(0.06)).outlined(Ink::Muted));
    }
    let edges =
        (0..8).flat_map(|from| [1, 2, 4].into_iter().filter(move |bit| from & bit == 0).map(move |bit| (from, bit)));
    panel.add(path(
        edges.flat_map(|(from, bit)| [corners[from], corners[from | bit], GAP]),
        Ink::Muted.faded(0.6),
        0.6,
    ));
}

/// The time at which trails begin: a few swings ago, or a tenth of a long run.
fn trail_start(run: &ParticleRun) -> f64 {
    let duration = run.scenario().span().length();
    let omega = run.reference.highest_frequency();
    let span = if omega > 0.0 { (3.0 * TAU / omega).max(0.1 * duration) } else { (0.1 * duration).max(3.0) };
    (run.now().time() - span).max(0.0)
}

/// Where the tracked particle should have been lately.
pub(super) fn exact_trail(run: &ParticleRun) -> Vec<Vector> {
    let from = trail_start(run);
    let to = run.now().time();
    let mut scratch = State::default();
    let times = (0..=TRAIL_POINTS).map(|index| from + (to - from) * index as f64 / TRAIL_POINTS as f64);
    times.map_while(|t| run.reference.read(t, &mut scratch)).map(|reading| reading.x).collect()
}

/// The tracked particle's recent path, fading with age, over the true one.
pub(super) fn trails(scene: &Scene, exact: &[Vector], panel: &mut Panel) {
    const SHADES: usize = 6;
    panel.add(path(exact.iter().map(|&position| scene.stage.place(position)), Ink::Reference.faded(0.7), 1.7));
    let recording = scene.run.recording();
    let column = |recorded| recording.column(scene.index, recorded);
    let from = trail_start(scene.run);
    let end = recording.count_through(scene.index, scene.run.now().step());
    let start = column(Quantity::Time).partition_point(|&t| t < from).min(end);
    let axes = [0, 1, 2].map(|axis| column(Quantity::Position(axis)));
    let at = |row: usize| scene.stage.place(Vector::from(axes.map(|axis| axis.get(row).copied().unwrap_or(0.0))));
    let every = (end - start).div_ceil(8 * TRAIL_POINTS).max(1);
    let trail: Vec<DVec2> = (start..end).step_by(every).map(at).chain([scene.place(scene.track())]).collect();
    for shade in 0..SHADES {
        let [first, last] = [shade, shade + 1].map(|shade| shade * (trail.len() - 1) / SHADES);
        panel.add(path(trail[first..=last].iter().copied(), scene.ink.faded((shade + 1) as f32 / SHADES as f32), 0.7));
    }
}
