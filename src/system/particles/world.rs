//! A model as events have left it: pins, held forces and broken springs.

use std::sync::Arc;

use super::spring_table::SpringTable;
use super::{LinearParts, Model, Oscillator, Particle, Vector, equilibrium};
use crate::system::{Action, State};

impl Model {
    /// Where the particles start. A pinned one is at rest.
    fn start(&self) -> State {
        let flatten = |of: fn(&Particle) -> Vector| -> Vec<f64> {
            (0..self.dimension).flat_map(|axis| self.particles.iter().map(move |particle| of(particle)[axis])).collect()
        };
        State {
            x: flatten(|particle| particle.position),
            v: flatten(|particle| if particle.pinned { Vector::ZERO } else { particle.velocity }),
        }
    }
}

/// Everything that the forces depend on, besides the state and the time.
///
/// Each lane has its own, since each tears on its own. Arrays are shared until they change, so
/// that checkpoints are cheap.
#[derive(Clone, Debug)]
pub(crate) struct World {
    model: Arc<Model>,
    pub(super) table: Arc<SpringTable>,
    /// By slot: 1 while the spring holds, 0 once it has broken and in dead slots.
    pub(super) intact: Arc<Vec<f64>>,
    pub(super) has_broken_springs: bool,
    pub(super) bodies: Arc<Bodies>,
    /// Held forces, flat; `None` until there is one.
    pub(super) held: Option<Arc<Vec<f64>>>,
    /// The entries of a flat array at which a particle lies at rest on a wall.
    pub resting: Vec<usize>,
    /// Where energy is measured from, if the system is linear and has a static equilibrium.
    pub(super) equilibrium: Option<Arc<Vec<f64>>>,
    oscillator: Option<Oscillator>,
    linear: Option<LinearParts>,
    depends_on_velocity: bool,
    can_tear: bool,
}

/// The particles' parameters as columns.
#[derive(Clone, Debug)]
pub(super) struct Bodies {
    pub mass: Vec<f64>,
    /// 0 for a pinned particle.
    pub inverse_mass: Vec<f64>,
    /// Flat like the state, so that it can multiply a velocity.
    pub damping: Vec<f64>,
    pub uniform_damping: Option<f64>,
    /// `mass·damping`.
    pub friction: Vec<f64>,
    /// The mass that counts in gravitational energy: 0 for the scenario's own pins, which are scenery.
    pub hanging_mass: Vec<f64>,
    pub pins: Vec<usize>,
}

impl Bodies {
    fn new(model: &Model, pinned: impl Fn(usize) -> bool) -> Self {
        let column = |of: &dyn Fn(&Particle, bool) -> f64| -> Vec<f64> {
            model.particles.iter().enumerate().map(|(index, particle)| of(particle, pinned(index))).collect()
        };
        let indices = 0..model.particles.len();
        let mut rates = indices.clone().filter(|&index| !pinned(index)).map(|index| model.particles[index].damping);
        let first = rates.next().unwrap_or(0.0);
        Self {
            mass: column(&|particle, _| particle.mass),
            inverse_mass: column(&|particle, pinned| if pinned { 0.0 } else { 1.0 / particle.mass }),
            damping: column(&|particle, _| particle.damping).repeat(model.dimension),
            uniform_damping: rates.all(|rate| rate == first).then_some(first),
            friction: column(&|particle, _| particle.mass * particle.damping),
            hanging_mass: column(&|particle, pinned| if pinned && particle.pinned { 0.0 } else { particle.mass }),
            pins: indices.filter(|&index| pinned(index)).collect(),
        }
    }
}

impl Action {
    /// About how many particles and springs [`World::apply`] goes through for it.
    pub(crate) fn work(&self, model: &Model, is_linear: bool) -> u64 {
        let all = model.particles.len() as u64;
        let solve = equilibrium::work(model).filter(|_| is_linear).unwrap_or(0);
        let if_scenery = |particle: usize| if model.particles[particle].pinned { solve } else { 0 };
        match *self {
            Self::Dt(_) | Self::Throw { .. } | Self::Impulse { particle: Some(_), .. } => 1,
            Self::Impulse { .. } | Self::Force { .. } => all,
            Self::Pin { particle, .. } => all + if_scenery(particle),
            Self::Place { particle, .. } => 1 + if_scenery(particle),
            Self::Cut { .. } => 1 + solve,
            Self::Retune(_) => model.size() + solve,
        }
    }
}

impl World {
    /// The world and its state before any event.
    pub(crate) fn start(model: Arc<Model>) -> (Self, State) {
        let state = model.start();
        let table = SpringTable::new(&model.springs);
        let mut intact = vec![0.0; table.rest.len()];
        for &slot in table.slot_of.iter() {
            intact[slot] = 1.0;
        }
        let mut world = Self {
            table: Arc::new(table),
            intact: Arc::new(intact),
            has_broken_springs: false,
            bodies: Arc::new(Bodies::new(&model, |index| model.particles[index].pinned)),
            held: None,
            resting: Vec::new(),
            equilibrium: None,
            oscillator: None,
            linear: model.linear_parts(),
            depends_on_velocity: model.force_depends_on_velocity(),
            can_tear: model.can_tear(),
            model,
        };
        world.equilibrium = equilibrium::find(&world, &state.x).map(Arc::new);
        world.oscillator = Oscillator::of(&world, &state.x);
        (world, state)
    }

    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    #[inline(always)]
    pub(crate) fn dimension(&self) -> usize {
        self.model.dimension
    }

    /// The number of particles.
    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.bodies.mass.len()
    }

    /// One particle's vector out of a flat array.
    pub(crate) fn vector(&self, flat: &[f64], particle: usize) -> Vector {
        let mut vector = Vector::ZERO;
        for axis in 0..self.dimension() {
            vector[axis] = flat[axis * self.count() + particle];
        }
        vector
    }

    pub(crate) fn set_vector(&self, flat: &mut [f64], particle: usize, vector: Vector) {
        for axis in 0..self.dimension() {
            flat[axis * self.count() + particle] = vector[axis];
        }
    }

    pub(crate) fn is_linear(&self) -> bool {
        self.linear.is_some()
    }

    /// `None` if the system is not linear.
    pub(crate) fn linear_parts(&self) -> Option<LinearParts> {
        self.linear
    }

    pub(crate) fn can_tear(&self) -> bool {
        self.can_tear
    }

    pub(crate) fn is_pinned(&self, particle: usize) -> bool {
        self.bodies.inverse_mass[particle] == 0.0
    }

    /// Where the coordinates that cannot move are in a flat array: those of pinned particles, and those at rest on a wall.
    pub(crate) fn pinned_entries(&self) -> impl Iterator<Item = usize> {
        let along = move |axis: usize| self.bodies.pins.iter().map(move |pin| axis * self.count() + pin);
        (0..self.dimension()).flat_map(along).chain(self.resting.iter().copied())
    }

    /// The entries of a flat array that can move, in order.
    pub(crate) fn free_entries(&self) -> impl Iterator<Item = usize> {
        (0..self.dimension() * self.count()).filter(|entry| !self.is_pinned(entry % self.count()))
    }

    pub(crate) fn free_particles(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&particle| !self.is_pinned(particle))
    }

    /// Whether the model's spring of this number still holds.
    pub(crate) fn is_intact(&self, spring: usize) -> bool {
        self.intact[self.table.slot_of[spring]] != 0.0
    }

    pub(crate) fn intact_springs(&self) -> impl Iterator<Item = &super::Spring> {
        self.model.springs.iter().enumerate().filter(|(index, _)| self.is_intact(*index)).map(|(_, spring)| spring)
    }

    pub(crate) fn held_force(&self, particle: usize) -> Vector {
        self.held.as_ref().map_or(Vector::ZERO, |held| self.vector(held, particle))
    }

    pub(crate) fn masses(&self) -> &[f64] {
        &self.bodies.mass
    }

    /// Each particle's damping rate, flat like the state.
    pub(crate) fn damping(&self) -> &[f64] {
        &self.bodies.damping
    }

    /// The damping rate, if all free particles share it.
    pub(crate) fn uniform_damping(&self) -> Option<f64> {
        self.bodies.uniform_damping
    }

    pub(crate) fn has_dashpots(&self) -> bool {
        self.table.has_dashpots
    }

    /// Whether `f` (everything but linear damping) depends on velocity.
    pub(crate) fn force_depends_on_velocity(&self) -> bool {
        self.depends_on_velocity
    }

    /// The static equilibrium that energy is measured from, flat.
    pub(crate) fn equilibrium(&self) -> Option<&[f64]> {
        self.equilibrium.as_ref().map(|positions| positions.as_slice())
    }

    /// The system as plain numbers, if it is linear and has one degree of freedom.
    pub(crate) fn oscillator(&self) -> Option<&Oscillator> {
        self.oscillator.as_ref()
    }

    /// Bytes that this world holds and `other` does not share.
    pub(crate) fn bytes_beyond(&self, other: &Self) -> usize {
        let address = |array: &Option<Arc<Vec<f64>>>| array.as_ref().map(Arc::as_ptr);
        let slots = self.intact.len();
        let flat = self.damping().len();
        let parts = [
            (Arc::ptr_eq(&self.table, &other.table), 7 * slots),
            (Arc::ptr_eq(&self.intact, &other.intact), slots),
            (Arc::ptr_eq(&self.bodies, &other.bodies), 4 * self.count() + flat),
            (address(&self.held) == address(&other.held), flat),
            (address(&self.equilibrium) == address(&other.equilibrium), flat),
        ];
        size_of::<Self>() + parts.iter().filter(|(shared, _)| !shared).map(|(_, numbers)| 8 * numbers).sum::<usize>()
    }

    /// Carries out an event, unless it is one for [`Self::retune`].
    pub(crate) fn apply(&mut self, action: &Action, state: &mut State) {
        let chosen = |particle: Option<usize>| particle.map_or(0..self.count(), |one| one..one + 1);
        // Holding a free mass by hand leaves the zero of energy where it was; moving scenery does not.
        let mut new_equilibrium = false;
        match *action {
            Action::Dt(_) | Action::Retune(_) => return,
            Action::Impulse { particle, impulse } => {
                for index in chosen(particle).filter(|&index| !self.is_pinned(index)) {
                    let velocity = self.vector(&state.v, index) + impulse / self.bodies.mass[index];
                    self.set_vector(&mut state.v, index, velocity);
                }
            }
            Action::Force { particle, force } => {
                let mut held = self.held.as_deref().cloned().unwrap_or_else(|| vec![0.0; state.x.len()]);
                for index in chosen(particle) {
                    self.set_vector(&mut held, index, force);
                }
                self.held = held.iter().any(|&part| part != 0.0).then(|| Arc::new(held));
            }
            Action::Pin { particle, pinned } => {
                let is_pinned = |index: usize| if index == particle { pinned } else { self.is_pinned(index) };
                self.bodies = Arc::new(Bodies::new(&self.model, is_pinned));
                if pinned {
                    self.set_vector(&mut state.v, particle, Vector::ZERO);
                }
                new_equilibrium = self.model.particles[particle].pinned;
            }
            Action::Place { particle, position } => {
                self.set_vector(&mut state.x, particle, position);
                new_equilibrium = self.model.particles[particle].pinned;
            }
            Action::Throw { particle, velocity } if !self.is_pinned(particle) => {
                self.set_vector(&mut state.v, particle, velocity);
            }
            Action::Throw { .. } => {}
            Action::Cut { spring } => {
                Arc::make_mut(&mut self.intact)[self.table.slot_of[spring]] = 0.0;
                self.has_broken_springs = true;
                new_equilibrium = true;
            }
        }
        if new_equilibrium {
            self.equilibrium = equilibrium::find(self, &state.x).map(Arc::new);
        }
        self.oscillator = Oscillator::of(self, &state.x);
    }

    /// Goes on from positions `x` with the same particles and springs, and the parameters of `model`.
    pub(crate) fn retune(&mut self, model: &Arc<Model>, x: &[f64]) {
        self.bodies = Arc::new(Bodies::new(model, |index| self.is_pinned(index)));
        self.table = Arc::new(SpringTable::new(&model.springs));
        self.linear = model.linear_parts();
        self.depends_on_velocity = model.force_depends_on_velocity();
        self.can_tear = model.can_tear();
        self.model = Arc::clone(model);
        self.equilibrium = equilibrium::find(self, x).map(Arc::new);
        self.oscillator = Oscillator::of(self, x);
    }
}
