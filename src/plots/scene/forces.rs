//! Arrows for the forces on the tracked particle, and for the wind.

use glam::{DVec2, dvec2};

use super::{Scene, parts};
use crate::base::i18n::tr;
use crate::figure::{Arrow, Ink, Panel};
use crate::system::{Arrangement, ForceLook, Snapshot, Vector};

/// The length of an arrow for the system's typical force, and of the longest that is drawn.
const TYPICAL: f64 = 0.6;
const LONGEST: f64 = 1.2;

/// With `arrows` off, only a wind is shown, in a corner.
pub(super) fn draw(scene: &Scene, arrows: bool, panel: &mut Panel) {
    let stage = scene.stage;
    let track = scene.track();
    let model = scene.model();
    let at = scene.place(track);
    if !arrows || !stage.contains(at) || scene.world().is_pinned(track) {
        if let Some(way) = stage.direction(scene.world().held_force(track)).try_normalize() {
            let middle = dvec2(0.3 - stage.half.x, stage.half.y - 0.25);
            panel.add(Arrow::new((middle - 0.22 * way).into(), (middle + 0.22 * way).into(), Ink::Good, tr!(wind)));
        }
        return;
    }
    let typical = typical(scene);
    let radius = stage.radius(&model.particles[track], scene.position(track), parts::heaviest(model));
    let acting = on(scene, track).into_iter().filter(|(force, ..)| force.length() > 0.01 * typical);
    for (rank, (force, name, ink)) in acting.enumerate() {
        let arrow = (stage.direction(force) * TYPICAL / typical).clamp_length_max(LONGEST);
        // On a line the arrows would hide one another, so they stand side by side.
        let aside = [0.3, -0.3, 0.0, 0.15, -0.15][rank % 5] * stage.direction(Vector::Y);
        let from: DVec2 = at + if model.dimension == 1 { aside } else { radius * arrow.normalize_or_zero() };
        // One that the frame would cut short, and so make look weaker, moves back into it.
        let from = from - (from + arrow - (from + arrow).clamp(-stage.half, stage.half));
        panel.add(Arrow::new(from.into(), (from + arrow).into(), ink, name));
    }
}

/// Each force in newtons, with its name and ink.
fn on(scene: &Scene, index: usize) -> Vec<(Vector, &'static str, Ink)> {
    let t = scene.lane.latest(scene.run.now().setup()).t;
    let newtons = scene.world().forces_on(index, &scene.moment.state, t);
    let mut forces: Vec<_> = scene.model().describe_forces(index).into_iter().zip(newtons).collect();
    forces.sort_by_key(|(force, _)| force.look);
    let arrows = forces.chunk_by(|a, b| a.0.name == b.0.name).map(|alike| {
        let ink = match alike[0].0.look {
            ForceLook::Field => Ink::Text,
            ForceLook::Spring => Ink::Muted,
            ForceLook::Applied => Ink::Good,
            ForceLook::Friction => Ink::Warning,
            ForceLook::Forcing => Ink::Bad,
        };
        (alike.iter().map(|(_, newtons)| newtons).sum(), alike[0].0.name, ink)
    });
    arrows.collect()
}

/// A force that stays the same all through a run, so that arrows can be compared from step to step.
fn typical(scene: &Scene) -> f64 {
    let scenario = scene.run.scenario();
    let track = scene.track();
    let model = scene.run.model;
    let [low, high] = scene.run.setup().reach().boxes[track];
    let swing = (high - low).max_element() / 2.0;
    // The threads of a cloth pull hard, but all but cancel.
    let springs = if matches!(model.shape, Arrangement::Cloth { .. }) { &[] } else { &model.springs[..] };
    let pulls = springs.iter().filter(|spring| spring.ends.contains(&track)).map(|spring| {
        spring.stiffness * if model.dimension == 1 { swing } else { swing.min(0.3 * spring.rest_length) }
    });
    // Any other force at the start, and a quarter of a period later in case it starts at zero.
    let (world, Snapshot { t, state, .. }) = (scene.run.start, scene.run.reference.start());
    let later = t + std::f64::consts::FRAC_PI_2 / model.forcing_frequency().max(1e-9);
    let forces = world.forces_on(track, state, *t).into_iter().zip(world.forces_on(track, state, later));
    let others =
        model.describe_forces(track).into_iter().zip(forces).filter(|(force, _)| force.look != ForceLook::Spring);
    let others = others.map(|(_, (first, later))| first.length().max(later.length())).chain(scenario.scene().wind);
    Some(pulls.chain(others).fold(0.0, f64::max)).filter(|force| force.is_normal()).unwrap_or(1.0)
}
