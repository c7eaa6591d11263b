//! What a scenario describes, in SI units. A model never changes during a run.

use super::{Forces, Vector};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Model {
    /// 1, 2 or 3.
    pub dimension: usize,
    pub particles: Vec<Particle>,
    pub springs: Vec<Spring>,
    pub forces: Forces,
    pub walls: Option<Walls>,
    pub shape: Arrangement,
    /// The particle that plots follow.
    pub track: usize,
}

/// Which table of the scenario built the particles. It affects drawing only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrangement {
    /// Particle 0 is the mass; particle 1 is an anchor at the spring's rest position.
    Oscillator,
    Chain,
    /// Particle `row * columns + column`.
    Cloth {
        columns: usize,
        rows: usize,
    },
    Particles,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Particle {
    pub name: String,
    pub position: Vector,
    pub velocity: Vector,
    pub mass: f64,
    pub radius: f64,
    /// The damping rate `k`, 1/s.
    pub damping: f64,
    pub pinned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spring {
    pub ends: [usize; 2],
    /// N/m.
    pub stiffness: f64,
    pub rest_length: f64,
    /// N·s/m.
    pub dashpot: f64,
    /// In 1D the length is `sign·(x[ends[1]] − x[ends[0]])`, so the force stays linear when one
    /// end swings through the other.
    pub sign: f64,
    /// Multiples of the rest length.
    pub break_above: Option<f64>,
    pub break_below: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Walls {
    pub min: Vector,
    pub max: Vector,
    pub restitution: f64,
    pub contact: Contact,
}

/// How a step deals with a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Contact {
    /// A particle that is found outside is put back on the wall, which makes energy.
    #[default]
    PutBack,
    /// The step is split at the moment of contact.
    Exact,
}

impl Particle {
    /// A free, undamped unit mass at rest.
    pub(crate) fn at(name: impl Into<String>, position: Vector) -> Self {
        let name = name.into();
        Self { name, position, velocity: Vector::ZERO, mass: 1.0, radius: 0.0, damping: 0.0, pinned: false }
    }
}

impl Spring {
    /// An unbreakable spring that is at rest where the two particles start.
    pub(crate) fn between(particles: &[Particle], ends: [usize; 2], stiffness: f64) -> Self {
        let span = particles[ends[1]].position - particles[ends[0]].position;
        let sign = if span.x < 0.0 { -1.0 } else { 1.0 };
        Self { ends, stiffness, rest_length: span.length(), dashpot: 0.0, sign, break_above: None, break_below: None }
    }

    pub(crate) fn other_end(&self, end: usize) -> usize {
        self.ends[usize::from(self.ends[0] == end)]
    }
}

impl Model {
    /// Particles and springs: what the cost of a step, and of keeping the model, grows with.
    pub(crate) fn size(&self) -> u64 {
        (self.particles.len() + self.springs.len()) as u64
    }

    /// Particles and springs with nothing else acting on them.
    pub(crate) fn new(dimension: usize, particles: Vec<Particle>, springs: Vec<Spring>, shape: Arrangement) -> Self {
        Self { dimension, particles, springs, forces: Forces::default(), walls: None, shape, track: 0 }
    }

    pub(crate) fn can_tear(&self) -> bool {
        self.springs.iter().any(|spring| spring.break_above.is_some() || spring.break_below.is_some())
    }

    /// m/s². It says which way is down, for drawing.
    pub(crate) fn gravity(&self) -> Vector {
        self.forces.gravity.0
    }

    /// The largest damping rate `k` of any free particle.
    pub(crate) fn damping(&self) -> f64 {
        self.particles.iter().filter(|particle| !particle.pinned).map(|particle| particle.damping).fold(0.0, f64::max)
    }

    /// The corners of the box around the starting positions.
    pub(crate) fn bounds(&self) -> (Vector, Vector) {
        let corners = (Vector::INFINITY, Vector::NEG_INFINITY);
        self.particles
            .iter()
            .fold(corners, |(low, high), particle| (low.min(particle.position), high.max(particle.position)))
    }
}
