//! What a hand can do, as changes to the scenario's text. So every lane gets it, and it replays.

use toml_edit::Value;

use crate::base::error::Result;
use crate::plots::scene::Moment;
use crate::plots::scene::ParticleRun;
use crate::scenario::{Edit, Scenario};
use crate::system::{Action, Arrangement, Vector};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Touch {
    /// Whatever is `None` stays as it is.
    Pose {
        particle: usize,
        pinned: Option<bool>,
        position: Option<Vector>,
        velocity: Option<Vector>,
    },
    Cut(Vec<usize>),
    Wind(Vector),
    Impulse(Vector),
    Track(usize),
}

/// Rounds to the power of ten at or below `grain`, so that saved files are not full of noise.
pub(super) fn tidy(vector: Vector, grain: f64) -> Vector {
    let digits = -grain.log10().floor();
    let unit = 10f64.powf(digits.abs());
    let rounded = if digits < 0.0 { (vector / unit).round() * unit } else { (vector * unit).round() / unit };
    if rounded.is_finite() { rounded + 0.0 } else { vector }
}

/// The last lane that is still running, as the scene shows it. The soundest methods are listed last.
pub(super) fn leading<'a>(run: &ParticleRun<'a>) -> Option<Moment<'a>> {
    let lanes = run.timeline.now().lanes();
    lanes.iter().rfind(|lane| lane.stop().is_none()).or(lanes.first()).map(|lane| Moment::of(run, lane))
}

/// The actions of the events before `step`, the latest first.
fn actions_before<'a>(run: &ParticleRun<'a>, step: u64) -> impl Iterator<Item = &'a Action> {
    let events = run.timeline.scenario().schedule().events();
    events.iter().rev().filter(move |event| event.step < step).map(|event| &event.action)
}

/// Whether a particle is pinned before the events of `step`. The scenario says so even before the lanes are there.
pub(super) fn is_pinned_before(run: &ParticleRun, index: usize, step: u64) -> bool {
    let last = actions_before(run, step).find_map(|action| match *action {
        Action::Pin { particle, pinned } if particle == index => Some(pinned),
        _ => None,
    });
    last.unwrap_or(run.model.particles[index].pinned)
}

/// The force that is held on a particle before the events of `step`.
pub(super) fn force_before(run: &ParticleRun, index: usize, step: u64) -> Vector {
    let last = actions_before(run, step).find_map(|action| match *action {
        Action::Force { particle, force } if particle.is_none_or(|particle| particle == index) => Some(force),
        _ => None,
    });
    last.unwrap_or(Vector::ZERO)
}

impl Touch {
    pub(super) fn pin(particle: usize, pinned: bool) -> Self {
        Self::Pose { particle, pinned: Some(pinned), position: None, velocity: None }
    }

    /// The scenario with this done at `step`.
    pub(super) fn apply(&self, run: &ParticleRun, step: u64) -> Result<Scenario> {
        let scenario = run.scenario();
        let model = run.model;
        let name = |particle: usize| model.particles[particle].name.as_str();
        scenario.edit(|edit| {
            match *self {
                Self::Track(particle) => edit.set("track", name(particle))?,
                Self::Impulse(impulse) => edit.add_event(step, [("impulse", edit.vector(impulse))]),
                Self::Wind(force) => {
                    edit.add_event(step, [("force", edit.vector(force))]);
                }
                Self::Cut(ref springs) => {
                    for &spring in springs {
                        edit.add_event(step, [("cut", model.springs[spring].ends.map(name).into_iter().collect())]);
                    }
                }
                Self::Pose { position: Some(position), .. } if step == 0 && model.shape == Arrangement::Oscillator => {
                    edit.set("oscillator.x0", position.x)?;
                }
                Self::Pose { particle, pinned, position, velocity } => {
                    pose(edit, run, step, particle, (pinned, position, velocity));
                }
            }
            Ok(())
        })
    }
}

/// Keeps one event for each particle and step, however often it is touched while paused.
fn pose(
    edit: &mut Edit,
    run: &ParticleRun,
    step: u64,
    index: usize,
    new: (Option<bool>, Option<Vector>, Option<Vector>),
) {
    const KEYS: [&str; 5] = ["step", "particle", "pinned", "position", "velocity"];
    let scenario = run.scenario();
    let (mut pinned, mut position, mut velocity) = new;
    for event in scenario.schedule().events_at(step).0.iter().rev() {
        match event.action {
            Action::Pin { particle, pinned: old } if particle == index => pinned = pinned.or(Some(old)),
            Action::Place { particle, position: old } if particle == index => position = position.or(Some(old)),
            Action::Throw { particle, velocity: old } if particle == index => velocity = velocity.or(Some(old)),
            _ => {}
        }
    }
    let name = run.model.particles[index].name.as_str();
    edit.retain_events(|at, event| {
        let same = at == step && event.get("particle").and_then(|value| value.as_str()) == Some(name);
        !(same && event.iter().all(|(key, _)| KEYS.contains(&key)))
    });
    let was_pinned = is_pinned_before(run, index, step);
    let keys = [
        pinned.filter(|&pinned| pinned != was_pinned).map(|pinned| ("pinned", Value::from(pinned))),
        position.map(|position| ("position", edit.vector(position))),
        velocity.filter(|_| !pinned.unwrap_or(was_pinned)).map(|velocity| ("velocity", edit.vector(velocity))),
    ];
    if keys.iter().any(Option::is_some) {
        edit.add_event(step, [("particle", Value::from(name))].into_iter().chain(keys.into_iter().flatten()));
    }
}
