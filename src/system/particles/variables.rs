//! The names that particles have of their own, such as `vx`, `kinetic` or `bob.speed`.

use super::{Model, World};
use crate::base::text::names;
use crate::system::{Ode as _, State, Variable};

pub(super) const AXES: [&str; 3] = ["x", "y", "z"];

/// What a value is asked of.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub world: &'a World,
    pub particle: usize,
    pub t: f64,
    pub state: &'a State,
}

/// Whom a name belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Of {
    System,
    /// The tracked particle or the one that is named, in a system of at least this dimension.
    Particle(usize),
}

/// Each name that takes some working out: whose it is, its unit and its value.
type Computed = (&'static str, Of, &'static str, fn(Subject) -> f64);
const COMPUTED: &[Computed] = &[
    ("ax", Of::Particle(1), "m/s²", |of| acceleration(of, 0)),
    ("ay", Of::Particle(2), "m/s²", |of| acceleration(of, 1)),
    ("az", Of::Particle(3), "m/s²", |of| acceleration(of, 2)),
    ("speed", Of::Particle(1), "m/s", |of| of.world.vector(&of.state.v, of.particle).length()),
    ("kinetic", Of::System, "J", |of| of.world.kinetic_energy(&of.state.v)),
    ("potential", Of::System, "J", |of| of.world.potential_energy(of.state, None)),
    ("broken", Of::System, "", |of| (of.world.model().springs.len() - of.world.intact_springs().count()) as f64),
];

fn acceleration(of: Subject, axis: usize) -> f64 {
    of.world.vector(&of.world.rates(of.t, of.state).v, of.particle)[axis]
}

pub(super) fn compute(index: usize, of: Subject) -> f64 {
    COMPUTED[index].3(of)
}

impl Model {
    /// What a name stands for, and its unit.
    pub(crate) fn variable(&self, name: &str) -> Option<(Variable, &'static str)> {
        let (particle, part) = match name.rsplit_once('.') {
            Some((owner, part)) => (self.particles.iter().position(|known| names::same(&known.name, owner))?, part),
            None => (self.track, name),
        };
        let usual = self.usual_spelling(part);
        for (axis, letter) in AXES.into_iter().enumerate().take(self.dimension) {
            let entry = axis * self.particles.len() + particle;
            match usual.strip_suffix(letter) {
                Some("") => return Some((Variable::Position(entry), "m")),
                Some("v") => return Some((Variable::Velocity(entry), "m/s")),
                _ => {}
            }
        }
        let index = COMPUTED.iter().position(|(known, ..)| *known == usual)?;
        let (_, owner, unit, _) = COMPUTED[index];
        let exists = match owner {
            Of::System => part == name,
            Of::Particle(dimension) => dimension <= self.dimension,
        };
        exists.then_some((Variable::Computed { index, particle }, unit))
    }

    /// `vx` for `x'`, and `ax` for `x''` or `vx'`. On a line the `x` may be left out, as in `v`.
    fn usual_spelling(&self, name: &str) -> String {
        let stem = name.trim_end_matches('\'');
        let (letter, axis) = if matches!(stem, "v" | "a") && self.dimension == 1 {
            (stem, "x")
        } else {
            stem.split_at(stem.floor_char_boundary(stem.len().saturating_sub(1)))
        };
        let letters = ["", "v", "a"];
        let derivative = letters.iter().position(|known| *known == letter).map(|order| order + name.len() - stem.len());
        derivative
            .and_then(|order| letters.get(order))
            .map_or_else(|| name.to_owned(), |letter| format!("{letter}{axis}"))
    }

    pub(crate) fn variable_names(&self) -> Vec<String> {
        let state = ["", "v"].into_iter().flat_map(|letter| AXES.map(|axis| format!("{letter}{axis}")));
        let others = self.particles.iter().take(4).map(|particle| format!("{}.x", particle.name));
        let all = state.chain(COMPUTED.iter().map(|(name, ..)| (*name).to_owned())).chain(others);
        all.filter(|name| self.variable(name).is_some()).collect()
    }
}
