//! How far each particle travels, which is what a scene has to make room for.

use super::Setup;
use crate::numerics::scattered;
use crate::reference::Reference;
use crate::system::{Action, Event, Model, Schedule, State, TimeSpan, Vector};

/// Where the particles go when nobody touches the system.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    /// The corners of the box that each particle stays in.
    pub boxes: Vec<[Vector; 2]>,
    /// Where the motion is a guess, places that outline it more closely than the boxes do.
    pub outline: Vec<Vector>,
}

/// At most so many particles give their places to the outline, and the last one.
const OUTLINED: usize = 1024;

/// In sizes of the system as it starts.
const LONG_FALL: f64 = 20.0;

impl Reach {
    /// What hands do is left out, so that a drag, a cut or a gust does not move the frame.
    pub(super) fn of(setup: &Setup) -> Self {
        let scenario = &setup.scenario;
        let Some(model) = scenario.system().as_particles() else {
            return Self { boxes: Vec::new(), outline: Vec::new() };
        };
        let keys = setup.scenario.scene();
        let boxes = model.particles.iter().map(|particle| [particle.position; 2]).collect();
        let mut reach = Self { boxes, outline: Vec::new() };
        let untouched = |event: &&Event| match event.action {
            Action::Dt(_) | Action::Retune(_) => true,
            Action::Force { .. } => keys.wind.is_none(),
            Action::Impulse { .. } => keys.impulse.is_none(),
            _ => false,
        };
        let events: Vec<Event> = scenario.schedule().events().iter().filter(untouched).cloned().collect();
        let own = (!setup.reference.has_balance() && events.len() < scenario.schedule().events().len()).then(|| {
            Reference::new(
                scenario.system(),
                &Schedule::new(scenario.span().start, scenario.dt(), events),
                scenario.steps(),
            )
        });
        let reference = own.as_ref().unwrap_or(&setup.reference);
        if let Some(covered) = reference.covered() {
            reach.follow(reference, covered);
        }
        if reference.covered().is_none_or(|covered| covered.end < scenario.span().at(0.5)) {
            reach.guess(model);
        }
        if reference.covered().is_some() {
            reach.outline.clear();
        }
        reach.leave_out_a_long_fall(model);
        reach
    }

    /// What no pin holds falls so far that the system would be a dot. The frame then stays round it as it was drawn.
    fn leave_out_a_long_fall(&mut self, model: &Model) {
        let (low, high) = model.bounds();
        let size = (high - low).max_element();
        let is_long = |[from, to]: &[Vector; 2]| (*to - *from).max_element() > LONG_FALL * size;
        if model.dimension > 1 && model.walls.is_none() && !model.springs.is_empty() && size > 0.0 {
            for corners in self.boxes.iter_mut().filter(|corners| is_long(corners)) {
                *corners = corners.map(|corner| corner.clamp(low - size, high + size));
            }
        }
    }

    fn cover(&mut self, particle: usize, position: Vector) {
        let [low, high] = &mut self.boxes[particle];
        if position.is_finite() {
            *low = low.min(position);
            *high = high.max(position);
        }
    }

    fn follow(&mut self, reference: &Reference, covered: TimeSpan) {
        // The cubes catch a brief start.
        let count = (4000 / self.boxes.len()).clamp(if self.boxes.len() > 5000 { 4 } else { 24 }, 200);
        let spread = (0..count).map(scattered);
        let mut state = State::default();
        for fraction in spread.clone().chain(spread.take(count / 2).map(|fraction| fraction.powi(3))).chain([1.0]) {
            let Some(exact) = reference.at(covered.at(fraction), &mut state) else { continue };
            let Some(world) = exact.dynamics.as_particles() else { continue };
            for particle in 0..world.count() {
                self.cover(particle, world.vector(&exact.state.x, particle));
            }
        }
    }

    /// With nothing to follow: each particle hangs from its nearest pin, and swings some way past it.
    fn guess(&mut self, model: &Model) {
        let pins: Vec<Vector> =
            model.particles.iter().filter(|particle| particle.pinned).map(|particle| particle.position).collect();
        let pins: Vec<Vector> = pins.iter().copied().step_by(pins.len().div_ceil(16).max(1)).collect();
        let down = model.gravity().normalize_or_zero();
        let (low, high) = model.bounds();
        let middle = pins.iter().sum::<Vector>() / pins.len().max(1) as f64;
        let count = model.particles.len();
        self.outline.extend(&pins);
        for (index, particle) in model.particles.iter().enumerate().filter(|(_, particle)| !particle.pinned) {
            let at = particle.position;
            let places = match pins.iter().min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at))) {
                None => [at, at, at + down * (high - low).length()],
                Some(_) if down == Vector::ZERO => [at; 3],
                Some(&pin) => [
                    at,
                    pin + down * 1.15 * pin.distance(at),
                    middle - 0.5 * (at - middle).reject_from_normalized(down),
                ],
            };
            places.into_iter().for_each(|place| self.cover(index, place));
            if index % count.div_ceil(OUTLINED) == 0 || index + 1 == count {
                self.outline.extend(places);
            }
        }
    }

    /// The box round all of them.
    pub(crate) fn bounds(&self) -> [Vector; 2] {
        self.boxes
            .iter()
            .fold([Vector::INFINITY, Vector::NEG_INFINITY], |all, one| [all[0].min(one[0]), all[1].max(one[1])])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_system_with_no_pin_is_framed_as_it_was_drawn() {
        let text = "dt = 0.1\nduration = 10\ngravity = [0, -10]\nparticle = [{ position = [0, 0] }, { position = [1, 0] }]\n\
                    spring = [{ between = ['p1', 'p2'], stiffness = 1 }]";
        let [low, high] = super::Setup::new(&crate::Scenario::from_toml(text).unwrap()).reach().bounds();
        assert!((high - low).max_element() <= 3.0);
    }
}
