//! The system itself, drawn: one picture for each lane, all in the same frame.

mod cloth;
pub(super) mod drawn;
mod forces;
mod line;
mod parts;
mod space;
mod stage;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};
pub(crate) use stage::{Camera, Stage};

use super::PlotKind;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{Axis, Ink, Layer, Panel};
use crate::numerics::bounding_box;
use crate::reference::Reference;
use crate::run::{Lane, Timeline};
use crate::scenario::Scenario;
use crate::system::{Arrangement, Model, State, StateRef, System, Vector, World};

/// A run whose system is particles, which is what a stage and the scene's tools need.
pub(crate) struct ParticleRun<'a> {
    pub timeline: &'a Timeline,
    pub model: &'a Model,
    pub reference: &'a Reference,
    /// Before any event.
    pub start: &'a Arc<World>,
}

impl<'a> ParticleRun<'a> {
    pub(crate) fn of(timeline: &'a Timeline) -> Option<Self> {
        let reference = &timeline.setup().reference;
        let start = reference.start().dynamics.as_particles()?;
        Some(Self { timeline, model: start.model(), reference, start })
    }
}

impl std::ops::Deref for ParticleRun<'_> {
    type Target = Timeline;

    fn deref(&self) -> &Timeline {
        self.timeline
    }
}

/// How scenes are shown. None of it affects a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Options {
    pub camera: Camera,
    /// `None` leaves it to the scenario.
    pub trails: Option<bool>,
    pub forces: Option<bool>,
    /// A frame to keep to while a hand is changing the scenario that it comes from.
    #[serde(skip)]
    pub held: Option<Stage>,
    /// No plot is of the particle that is followed, so a cloth need not mark it.
    #[serde(skip)]
    pub hides_the_track: bool,
    /// The reference is hidden, and its ghosts with it.
    #[serde(skip)]
    pub hides_the_truth: bool,
    /// It is one picture, in which a cloth is a net with a scale bar.
    #[serde(skip)]
    pub is_a_still: bool,
}

/// A picture cannot be turned. From here it shows the shaded side of a cloth that swings, and one that lies flat.
const STILL_CAMERA: Camera = Camera { yaw: -28.0, pitch: 20.0, zoom: 1.0 };
/// The frame is made for the window's first view. From elsewhere a sound cloth stays within this many times its size.
const LOOSE_FIT: f64 = 2.0;

impl Options {
    /// For a single picture beside these rows. A cloth then needs no room for where it has been.
    pub(super) fn for_a_still(&self, timeline: &Timeline, rows: &[PlotKind]) -> Self {
        let fitted = |run: ParticleRun| {
            let camera = if self.camera == Camera::default() { STILL_CAMERA } else { self.camera };
            let stage = Stage::of(&run, &Self { camera, ..self.clone() });
            let is_free = is_cloth(run.scenario().system()) && run.model.walls.is_none() && self.camera.zoom == 1.0;
            let places = |lane: &Lane| {
                let moment = Moment::of(&run, lane);
                (0..run.model.particles.len()).map(|index| stage.place(moment.position(index))).collect::<Vec<DVec2>>()
            };
            let whole = run
                .now()
                .lanes()
                .iter()
                .filter(|_| is_free)
                .map(places)
                .filter(|places| places.iter().all(|place| stage.contains(*place / LOOSE_FIT)));
            bounding_box(whole.flatten()).filter(|[low, high]| low != high).map(|corners| stage.fitted(corners))
        };
        let hides_the_track =
            rows.iter().all(|row| matches!(row, PlotKind::Scene | PlotKind::Drift | PlotKind::Energy));
        Self { held: ParticleRun::of(timeline).and_then(fitted), hides_the_track, is_a_still: true, ..self.clone() }
    }

    pub(crate) fn shows_trails(&self, scenario: &Scenario) -> bool {
        scenario
            .system()
            .as_particles()
            .is_some_and(|model| model.dimension > 1 && self.trails.unwrap_or(model.shape == Arrangement::Particles))
    }

    pub(crate) fn shows_forces(&self, scenario: &Scenario) -> bool {
        self.forces.unwrap_or(
            scenario.scene().wind.is_some()
                && scenario.system().as_particles().is_some_and(|model| model.shape == Arrangement::Particles),
        )
    }
}

pub(super) fn is_cloth(system: &System) -> bool {
    system.as_particles().is_some_and(|model| matches!(model.shape, Arrangement::Cloth { .. }))
}

/// One mass that moves along a line, with nothing else to see.
pub(super) fn lone_mass(system: &System) -> Option<&Arc<Model>> {
    system.as_particles().filter(|model| model.shape == Arrangement::Oscillator && model.walls.is_none())
}

/// Whether a scene is best seen with no plot under it. Side by side it is only as large as its lane is wide, and alone
/// the lanes can wrap. A cloth is about square, and has too few lanes to gain by that.
pub(super) fn wants_the_room(system: &System) -> bool {
    let is_wide = |model: &Arc<Model>| {
        model.dimension > 1 || (model.particles.len() > 1 && model.shape != Arrangement::Oscillator)
    };
    system.has_drawing || (system.as_particles().is_some_and(is_wide) && !is_cloth(system))
}

/// The scene, and the plots that suit the system under it.
pub(super) fn rows_with_a_scene(system: &System) -> Vec<PlotKind> {
    let floats = |model: &Model| {
        model.particles.len() > 1 && model.particles.iter().all(|particle| !particle.pinned) && model.walls.is_none()
    };
    let middle: &[PlotKind] = match system.as_particles() {
        _ if is_cloth(system) => &[],
        Some(model) if floats(model) => &[PlotKind::Position, PlotKind::Momentum],
        // A slope field shows the value against time already.
        _ if super::field::shown_by(PlotKind::Scene, system).is_some_and(|plane| plane.is_slope_field) => &[],
        _ => &[PlotKind::Position],
    };
    [&[PlotKind::Scene], middle, &[if system.has_energy { PlotKind::Drift } else { PlotKind::Error }]].concat()
}

/// The height that a row of scenes wants, beside plot rows of height 1.
pub(crate) fn height(system: &System) -> f32 {
    let Some(model) = system.as_particles() else { return 1.4 };
    match (model.dimension, model.shape) {
        (1, _) if stage::is_upright(model) => 1.3,
        (1, Arrangement::Chain) => 0.7,
        (1, _) => 0.4,
        (2, _) => 1.6,
        _ => 2.6,
    }
}

/// One panel for each lane of particles, at the run's cursor.
pub(crate) fn panels(timeline: &Timeline, options: &Options) -> Vec<Panel> {
    let Some(run) = &ParticleRun::of(timeline) else { return Vec::new() };
    let scenario = run.scenario();
    let shared = Stage::of(run, options);
    let mut exact = State::default();
    let exact = run.reference.at(run.now().time(), &mut exact).map(|exact| Moment::after_events(run, exact, true));
    let exact_trail =
        if options.shows_trails(scenario) && !options.hides_the_truth { space::exact_trail(run) } else { Vec::new() };
    let lanes = run.now().lanes().iter().enumerate();
    let panel = |(index, lane): (usize, &Lane)| {
        // A lane that has stopped stands beside the true state of its own last time.
        let mut earlier = State::default();
        let exact = match lane.stop() {
            _ if options.hides_the_truth => None,
            Some(_) => run.reference.at(lane.latest(timeline.setup()).t, &mut earlier).map(|exact| exact.state),
            None => exact.as_ref().map(|moment| &*moment.state),
        };
        let ink = super::ink(scenario, index);
        let zoom = if options.held.is_some() { 1.0 } else { shared.zoom_for(run, index) };
        let stage = shared.zoomed_out(zoom);
        let [x, y] = stage.half.to_array().map(|half| Axis::hidden().range(-half, half));
        let mut panel = Panel::new(x, y).equal_aspect().hands_on();
        panel.zoomed_out = zoom > 1.0;
        let scene = Scene { run, stage: &stage, index, lane, moment: Moment::of(run, lane), ink, exact };
        let mut remark = None;
        if options.shows_trails(scenario) {
            space::trails(&scene, &exact_trail, &mut panel);
        }
        match scene.model().shape {
            Arrangement::Cloth { columns, rows } => remark = cloth::draw(&scene, [columns, rows], options, &mut panel),
            _ if scene.model().dimension == 1 => line::draw(&scene, &mut panel),
            _ => space::draw(&scene, &mut panel),
        }
        forces::draw(&scene, options.shows_forces(scenario), &mut panel);
        let remark = lane.ending(timeline.setup()).or(remark);
        let summary = scene.summary(remark.as_deref());
        panel.layers.extend(remark.map(|remark| Layer::Note(remark, Ink::Bad)));
        panel.summary(summary)
    };
    lanes.map(panel).collect()
}

/// A position as people read it: `1.5` or `(1.5, −2)`.
pub(crate) fn coordinates(vector: Vector, dimension: usize) -> String {
    let parts: Vec<String> = (0..dimension).map(|axis| number::pretty(vector[axis], 3)).collect();
    if dimension == 1 { parts.concat() } else { format!("({})", parts.join(", ")) }
}

/// A system with the events stamped at the cursor carried out, so that a touch shows while paused.
pub(crate) struct Moment<'a> {
    pub world: Arc<World>,
    pub state: Cow<'a, State>,
}

impl<'a> Moment<'a> {
    pub(crate) fn of(run: &ParticleRun<'a>, lane: &'a Lane) -> Self {
        Self::after_events(run, lane.latest(run.now().setup()), lane.stop().is_none())
    }

    /// What has stopped meets no more events.
    fn after_events(run: &ParticleRun, before: StateRef<'a>, is_running: bool) -> Self {
        let events = if is_running { run.scenario().schedule().events_at(run.now().step()).0 } else { &[] };
        let (dynamics, state) = before.after(events);
        Self { world: Arc::clone(dynamics.as_particles().unwrap_or(run.start)), state }
    }

    pub(crate) fn position(&self, particle: usize) -> Vector {
        self.world.vector(&self.state.x, particle)
    }
}

/// One lane at one step.
struct Scene<'a> {
    run: &'a ParticleRun<'a>,
    stage: &'a Stage,
    index: usize,
    lane: &'a Lane,
    moment: Moment<'a>,
    ink: Ink,
    exact: Option<&'a State>,
}

impl Scene<'_> {
    fn world(&self) -> &World {
        &self.moment.world
    }

    fn model(&self) -> &Model {
        self.world().model()
    }

    fn track(&self) -> usize {
        self.run.model.track
    }

    fn position(&self, particle: usize) -> Vector {
        self.moment.position(particle)
    }

    /// Where a particle is on the stage.
    fn place(&self, particle: usize) -> DVec2 {
        self.stage.particle(self.model(), particle, self.position(particle))
    }

    /// Where it should be.
    fn ghost(&self, particle: usize) -> Option<DVec2> {
        self.exact.map(|exact| self.stage.place(self.world().vector(&exact.x, particle)))
    }

    /// Whether there is more than one particle that plots could follow.
    fn has_choice(&self) -> bool {
        self.model().particles.iter().filter(|particle| !particle.pinned).nth(1).is_some()
    }

    fn broken_springs(&self) -> usize {
        (0..self.model().springs.len()).filter(|&spring| !self.world().is_intact(spring)).count()
    }

    fn summary(&self, remark: Option<&str>) -> String {
        let model = self.model();
        let track = self.track();
        let mut parts = vec![tr!(
            scene_of_method,
            method = self.run.scenario().lanes()[self.index].name(),
            name = model.particles[track].name,
            position = coordinates(self.position(track), model.dimension)
        )];
        let exact = self.exact.map(|exact| coordinates(self.world().vector(&exact.x, track), model.dimension));
        parts.extend(exact.map(|exact| tr!(the_reference_is_at_position_m, position = exact)));
        parts.extend(Some(self.broken_springs()).filter(|&n| n > 0).map(|n| tr!(broken_springs_n, n = n)));
        parts.extend(remark.map(str::to_owned));
        parts.join("; ")
    }
}
