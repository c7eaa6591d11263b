//! Systems in 1D: the oscillator, a few masses on a line, and chains.

use glam::DVec2;

use super::parts::{self, GAP, path};
use super::{Scene, stage};
use crate::figure::{Ink, Panel, Shape};
use crate::system::{Arrangement, Vector};

/// Below this size a mass is a dot, and a spring has few turns or none.
const SMALL: f64 = 0.1;

/// Along the line away from the wall or ceiling, and across it.
fn axes(scene: &Scene) -> (DVec2, DVec2) {
    if stage::is_upright(scene.model()) { (DVec2::NEG_Y, DVec2::NEG_X) } else { (DVec2::X, DVec2::Y) }
}

pub(super) fn draw(scene: &Scene, panel: &mut Panel) {
    let model = scene.model();
    let stage = scene.stage;
    let (along, across) = axes(scene);
    let heaviest = parts::heaviest(model);
    let length = stage.half.dot(along).abs();
    let radius = |index: usize| stage.radius(&model.particles[index], Vector::ZERO, heaviest);
    let is_scenery = |index: usize| model.particles[index].pinned && scene.world().is_pinned(index);
    let oscillator = model.shape == Arrangement::Oscillator;
    let place =
        |index: usize| stage.offset + along * (scene.place(index) - stage.offset).dot(along).clamp(-length, length);
    let behind_wall =
        |index: usize| oscillator && stage.wall < 0.0 && index == 0 && scene.place(index).dot(along) < stage.wall;
    let is_here = |index: usize| stage.contains(scene.place(index)) && !behind_wall(index);
    let wall_half = (1.7 * stage.body).max(0.2);
    let masses = || (0..model.particles.len()).filter(|&index| !is_scenery(index));

    // A point mass turns back with its middle at a wall, so the wall is drawn where its ball touches.
    let clearance = if model.particles.iter().all(|particle| particle.radius == 0.0) { stage.body } else { 0.0 };
    for (end, outwards) in model.walls.iter().flat_map(|walls| [(walls.min, Vector::X), (walls.max, Vector::NEG_X)]) {
        let outwards = stage.direction(outwards);
        parts::wall(panel, stage.place(end) - clearance * outwards, outwards, 0.8 * stage.half.dot(across).abs());
    }
    if oscillator {
        let rest = stage.place(Vector::X * scene.world().equilibrium().map_or(0.0, |rest| rest[0]));
        panel.add(path([rest - 0.42 * across, rest + 0.42 * across], Ink::Muted.faded(0.7), 0.5).dashed());
    }
    if model.shape == Arrangement::Chain {
        profile(scene, panel);
    }

    let is_held =
        |index: usize| model.springs.iter().any(|spring| spring.stiffness > 0.0 && spring.ends.contains(&index));
    let body = |at: DVec2, radius: f64, index: usize, ink: Ink| -> Shape {
        let is_a_ball = stage.body < SMALL || model.particles[index].radius > 0.0 || !is_held(index);
        if is_a_ball { parts::disc(at, radius, ink) } else { parts::block(at, radius, ink) }
    };
    // A chain has the true motion in its curve.
    for index in masses().filter(|_| model.shape != Arrangement::Chain) {
        let ghost = scene.ghost(index).map(|at| body(at, parts::GHOST * radius(index), index, Ink::Reference));
        panel.layers.extend(ghost.map(Into::into));
    }

    let mut wire = Vec::new();
    for spring in scene.world().intact_springs().filter(|spring| spring.stiffness > 0.0 || spring.dashpot > 0.0) {
        let [a, b] = spring.ends.map(place);
        let inset = |end: usize| {
            if is_scenery(end) {
                0.0
            } else if is_here(end) {
                radius(end)
            } else {
                0.4
            }
        };
        let [near, far] = spring.ends.map(inset);
        let way = (b - a).normalize_or_zero();
        if a.distance(b) > near + far {
            let from = a + way * near;
            let to = b - way * far;
            match stage.body {
                body if body < 0.04 => wire.extend([from, to]),
                body if body < SMALL => wire.extend(parts::coil(from, to, 0.8 * body * stage.shrinkage, 2)),
                body => wire.extend(parts::coil(
                    from,
                    to,
                    0.62 * body * stage.shrinkage,
                    if oscillator { (4.7 * length) as u32 } else { 5 },
                )),
            }
            wire.push(GAP);
        }
    }
    panel.add(path(wire, Ink::Muted, if stage.body < SMALL { 0.45 } else { 0.7 }));

    let (first, last) = model.bounds();
    for index in (0..model.particles.len()).filter(|&index| is_scenery(index)) {
        match model.particles[index].position.x {
            _ if oscillator && model.springs.iter().all(|spring| spring.stiffness == 0.0) => {}
            _ if oscillator => parts::wall(panel, place(index), along, wall_half),
            x if x == first.x => parts::wall(panel, place(index), stage.direction(Vector::X), wall_half),
            x if x == last.x => parts::wall(panel, place(index), stage.direction(Vector::NEG_X), wall_half),
            _ => parts::pin(panel, place(index), 0.07),
        }
    }
    for index in masses() {
        if is_here(index) {
            panel.add(body(place(index), radius(index), index, scene.ink));
            if scene.world().is_pinned(index) {
                parts::pin(panel, place(index), 0.07);
            }
        } else if index == scene.track() || model.particles.len() <= 4 {
            parts::departed(scene, index, panel);
        }
    }
    if scene.has_choice() && is_here(scene.track()) {
        parts::tracked(
            panel,
            across,
            place(scene.track()),
            radius(scene.track()) + if stage.body < SMALL { 0.0 } else { 0.04 },
        );
    }
}

/// Each mass's displacement along the chain, drawn across it, so that a mode shows as a sine wave.
fn profile(scene: &Scene, panel: &mut Panel) {
    /// The length of the largest true displacement, and of the longest that is drawn.
    const TRUE: f64 = 0.42;
    const LONGEST: f64 = 0.58;
    let model = scene.model();
    let stage = scene.stage;
    let (_, across) = axes(scene);
    let spacing = model.springs.first().map_or(1.0, |spring| spring.rest_length);
    let first = usize::from(!model.particles[0].pinned);
    let equilibrium = scene.run.start.equilibrium();
    let rest = |index: usize| equilibrium.map_or((index + first) as f64 * spacing, |rest| rest[index]);
    let swings = scene.run.setup().reach().boxes.iter().enumerate();
    let swing = swings.map(|(i, [low, high])| (high.x - rest(i)).max(rest(i) - low.x)).fold(1e-9 * spacing, f64::max);
    let foot = |index: usize| stage.place(Vector::X * rest(index)) - 0.85 * across;
    let head = |x: &[f64], index: usize| {
        foot(index) + across * (TRUE * (x[index] - rest(index)) / swing).clamp(-LONGEST, LONGEST)
    };
    let all = 0..model.particles.len();
    let x = &scene.moment.state.x;

    panel.add(path([foot(0), foot(all.end - 1)], Ink::Muted.faded(0.6), 0.4));
    if let Some(exact) = scene.exact {
        panel.add(path(all.clone().map(|index| head(&exact.x, index)), Ink::Reference, 2.6));
    }
    if all.len() <= 40 {
        panel.add(path(all.clone().flat_map(|index| [foot(index), head(x, index), GAP]), scene.ink.faded(0.45), 0.6));
    }
    panel.add(path(all.map(|index| head(x, index)), scene.ink, 0.9));
}
