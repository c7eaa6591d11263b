//! What is inside a call to `a(x, v, t)` or `f(x, v, t)`, for the tracked particle.

use super::Line;
use super::term::{Expression, Notation};
use crate::base::error::quote;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::formula::{Binary, Dialect, Limits, Parser};
use crate::methods::stepper::Neighbour;
use crate::system::{Arrangement, Law, Spring, State, Vector, World};

/// The symbols of springs that are listed one by one. Any more are given as one sum.
const PULLS: [&str; 4] = ["s₁", "s₂", "s₃", "s₄"];

pub(super) struct ForceTerms<'a> {
    world: &'a World,
    start: &'a State,
    particle: usize,
    springs: Vec<&'a Spring>,
    notation: Notation,
}

/// One spring's acceleration of the particle.
pub(super) struct Pull {
    law: Expression,
    value: Vector,
    other: usize,
    other_at: Vector,
}

/// Whether the first factor of a product is a parameter of zero, which switches the force off.
fn starts_with_zero(term: &Expression) -> bool {
    match term {
        Expression::Name(quantity) => quantity.value == Vector::ZERO,
        Expression::Binary(Binary::Mul | Binary::Div, first, _) => starts_with_zero(first),
        _ => false,
    }
}

impl<'a> ForceTerms<'a> {
    pub(super) fn new(world: &'a World, start: &'a State, notation: Notation) -> Self {
        let particle = world.model().track;
        let acts = |spring: &&Spring| spring.ends.contains(&particle) && spring.stiffness + spring.dashpot > 0.0;
        Self { world, start, particle, springs: world.intact_springs().filter(acts).collect(), notation }
    }

    fn mass(&self) -> Expression {
        Expression::scalar("m", self.world.masses()[self.particle])
    }

    /// `K`, if the only spring is the `[oscillator]`'s, whose force is `−K·x`.
    fn stiffness(&self) -> Option<Expression> {
        let (world, &[spring]) = (self.world, &self.springs[..]) else { return None };
        let anchor = spring.other_end(self.particle);
        let plain = world.model().shape == Arrangement::Oscillator
            && world.is_pinned(anchor)
            && world.vector(&self.start.x, anchor) == Vector::ZERO;
        plain.then(|| Expression::scalar("K", spring.stiffness))
    }

    /// Whether the law can be written in the particle's own position and velocity alone.
    pub(super) fn is_self_contained(&self) -> bool {
        self.springs.is_empty() || self.stiffness().is_some()
    }

    /// How far the `[oscillator]`'s spring moves the mass from `predicted` in XPBD. `None` for any other springs.
    pub(super) fn projection(&self, predicted: Expression, dt: Expression) -> Option<Expression> {
        let stiffness = self.stiffness().filter(|_| !self.world.has_dashpots())? * dt.clone() * dt;
        Some(-stiffness.clone() * predicted / (self.mass() + stiffness))
            .filter(|_| !self.world.is_pinned(self.particle))
    }

    /// The acceleration, leaving out whatever is zero. `springs` are symbols from [`Self::pulls`].
    pub(super) fn law(&self, at: [Expression; 3], damped: bool, springs: Vec<Expression>) -> Expression {
        let own_spring = self.stiffness().map(|stiffness| -stiffness * at[0].clone() / self.mass());
        self.law_with(at, damped, own_spring.into_iter().chain(springs).collect())
    }

    /// The acceleration with no other springs than `pulls`.
    pub(super) fn law_with(&self, [x, v, t]: [Expression; 3], damped: bool, pulls: Vec<Expression>) -> Expression {
        let world = self.world;
        if world.is_pinned(self.particle) {
            return Expression::Number(0.0);
        }
        let mut sum = pulls.into_iter().reduce(|sum, pull| sum + pull);
        for force in world.model().describe_forces(self.particle) {
            let Law::Formula(text) = force.law else { continue };
            let named = |name: &str| match (name, force.parameters.iter().find(|parameter| parameter.symbol == name)) {
                (_, Some(parameter)) if parameter.is_vector => Some(Expression::vector(name, parameter.value)),
                (_, Some(parameter)) => Some(Expression::scalar(name, parameter.value.x)),
                ("x", _) => Some(x.clone()),
                ("v", _) => Some(v.clone()),
                ("t", _) => Some(t.clone()),
                ("m", _) => Some(self.mass()),
                ("k", _) => Some(Expression::scalar(name, if damped { world.damping()[self.particle] } else { 0.0 })),
                ("W", _) => Some(Expression::vector(name, world.held_force(self.particle))),
                _ => None,
            };
            let size = text.trim_start_matches('-');
            let formula = Parser::new(size, Dialect::Rule, Limits { nesting: 32, operations: 100 }).formula().ok();
            let term = formula
                .and_then(|formula| Expression::of(&formula, &named, &|_| None))
                .filter(|term| !starts_with_zero(term));
            sum = match (sum, term, size.len() < text.len()) {
                (sum, None, _) => sum,
                (None, Some(term), is_subtracted) => Some(if is_subtracted { -term } else { term }),
                (Some(sum), Some(term), is_subtracted) => Some(if is_subtracted { sum - term } else { sum + term }),
            };
        }
        sum.unwrap_or(Expression::Number(0.0))
    }

    /// A symbol for each spring's pull on the particle at `(x, v)`, and the lines that work them out.
    pub(super) fn pulls(&self, at: (Vector, Vector), neighbours: &[Neighbour]) -> (Vec<Expression>, Vec<Line>) {
        if self.is_self_contained() || self.world.is_pinned(self.particle) {
            return Default::default();
        }
        let pulls: Vec<Pull> = self.springs.iter().filter_map(|spring| self.pull(spring, at, neighbours)).collect();
        if pulls.len() > PULLS.len() {
            let total = Expression::vector("s", pulls.iter().map(|pull| pull.value).sum());
            let remark = tr!(the_pull_of_all_n_springs, n = pulls.len());
            return (
                vec![total.clone()],
                vec![Line { remark: Some(remark), ..Line::new(self.notation, &total, &[], None) }],
            );
        }
        let describe = |(pull, name): (Pull, &str)| {
            let symbol = Expression::vector(name, pull.value);
            let remark = tr!(
                the_spring_to_name,
                name = quote(&self.world.model().particles[pull.other].name),
                place = self.notation.tuple(pull.other_at, number::ascii),
            );
            let line = Line {
                remark: Some(remark),
                ..Line::new(self.notation, &symbol, std::slice::from_ref(&pull.law), Some(&pull.law))
            };
            (symbol, line)
        };
        pulls.into_iter().zip(PULLS).map(describe).unzip()
    }

    fn pull(&self, spring: &Spring, (x, v): (Vector, Vector), neighbours: &[Neighbour]) -> Option<Pull> {
        let world = self.world;
        let other = spring.other_end(self.particle);
        let (other_at, other_v) = match world.is_pinned(other) {
            // Whatever a method does to a pin, the forces see it where it stands.
            true => (world.vector(&self.start.x, other), Vector::ZERO),
            false => neighbours.get(neighbours.binary_search_by_key(&other, |neighbour| neighbour.particle).ok()?)?.at,
        };
        let span = other_at - x;
        let towards = match world.dimension() {
            1 => Vector::X * if other == spring.ends[1] { spring.sign } else { -spring.sign },
            _ => span.normalize_or_zero(),
        };
        let length = span.dot(towards);
        let rate = (other_v - v).dot(towards);
        let stretch = Expression::scalar("L", length) - Expression::scalar("L₀", spring.rest_length);
        let mut tension = Expression::scalar("K", spring.stiffness) * stretch;
        if spring.dashpot != 0.0 {
            tension = tension + Expression::scalar("c", spring.dashpot) * Expression::scalar("L'", rate);
        }
        let newtons = spring.stiffness * (length - spring.rest_length) + spring.dashpot * rate;
        let value = newtons * towards / world.masses()[self.particle];
        Some(Pull { law: tension * Expression::vector("n", towards) / self.mass(), value, other, other_at })
    }

    /// The model's numbers that appear in [`Self::law`], each once.
    pub(super) fn constants(&self) -> Vec<Expression> {
        fn collect(term: &Expression, found: &mut Vec<Expression>) {
            match term {
                Expression::Name(quantity) => {
                    if !found
                        .iter()
                        .any(|known| matches!(known, Expression::Name(known) if known.name == quantity.name))
                    {
                        found.push(term.clone());
                    }
                }
                Expression::Unary(_, a) => collect(a, found),
                Expression::Binary(_, a, b) => [a, b].into_iter().for_each(|side| collect(side, found)),
                Expression::Call(_, arguments) => arguments.iter().for_each(|argument| collect(argument, found)),
                Expression::Number(_) | Expression::Typed { .. } | Expression::Unknown(_) => {}
            }
        }
        let mut found = Vec::new();
        collect(&self.law([0.0; 3].map(Expression::Number), false, Vec::new()), &mut found);
        found
    }
}
