//! Particles and springs written out as equations, for the editor to start from.

use crate::base::text::number;
use crate::formula::{Binary, Dialect, Formula, Limits, Node, Parser};
use crate::system::{Law, Model, Spring};

/// More would be too long to read.
const MOST_COORDINATES: usize = 12;
const AXES: [&str; 3] = ["x", "y", "z"];

struct Writer<'a> {
    model: &'a Model,
    free: Vec<usize>,
    /// Each name with its value, in the order of first use.
    parameters: Vec<(String, f64)>,
}

impl Model {
    /// `None` if it is large, has walls or can tear.
    pub(crate) fn to_equations_text(&self) -> Option<String> {
        let free: Vec<usize> = (0..self.particles.len()).filter(|&index| !self.particles[index].pinned).collect();
        let fits = (1..=MOST_COORDINATES).contains(&(free.len() * self.dimension))
            && self.springs.len() <= 2 * MOST_COORDINATES;
        (fits && self.walls.is_none() && !self.can_tear())
            .then(|| Writer { model: self, free, parameters: Vec::new() }.text())
    }
}

/// Each term has its sign in front.
fn sum(terms: impl IntoIterator<Item = String>) -> String {
    let joined = terms.into_iter().collect::<Vec<String>>().join(" + ").replace("+ -", "- ");
    if joined.is_empty() { "0".to_owned() } else { joined }
}

/// Short where that loses nothing but round-off.
fn typed(value: f64) -> String {
    number::exact(number::rounded(value, 13)).trim_end_matches(".0").to_owned()
}

impl Writer<'_> {
    /// The name of a parameter. It gets a number if another value has that name already.
    fn parameter(&mut self, letter: &str, value: f64) -> String {
        let name = |count: usize| if count == 1 { letter.to_owned() } else { format!("{letter}{count}") };
        let is_other =
            |name: &String| self.parameters.iter().any(|known| known.0 == *name && typed(known.1) != typed(value));
        let name = (1..).map(name).find(|name| !is_other(name)).unwrap_or_default();
        if self.parameters.iter().all(|known| known.0 != name) {
            self.parameters.push((name.clone(), value));
        }
        name
    }

    /// `None` for a pinned particle.
    fn unknown(&self, particle: usize, axis: usize) -> Option<String> {
        let rank = self.free.iter().position(|&free| free == particle)?;
        Some(if self.free.len() == 1 { AXES[axis].to_owned() } else { format!("{}{}", AXES[axis], rank + 1) })
    }

    /// A coordinate of `own` less that of `other` and less `offset`, or with `prime` its rate of change.
    fn gap(&self, [own, other]: [usize; 2], axis: usize, offset: f64, prime: &str) -> String {
        let mut constant = -offset;
        let mut terms = Vec::new();
        for (particle, sign) in [(own, 1.0), (other, -1.0)] {
            match self.unknown(particle, axis) {
                Some(name) => terms.push(format!("{}{name}{prime}", if sign < 0.0 { "-" } else { "" })),
                None => constant += sign * self.model.particles[particle].position[axis],
            }
        }
        terms.extend((constant.abs() > 1e-13 * offset.abs() && prime.is_empty()).then(|| typed(constant)));
        match &terms[..] {
            [only] if !only.starts_with('-') => only.clone(),
            _ => format!("({})", sum(terms)),
        }
    }

    fn length(&self, index: usize) -> String {
        if self.model.springs.len() == 1 { "r".to_owned() } else { format!("r{}", index + 1) }
    }

    /// How far a spring is stretched; on a line, as seen from its end `own`.
    fn stretch(&mut self, index: usize, spring: &Spring, own: usize) -> String {
        if self.model.dimension > 1 {
            return format!("({} - {})", self.length(index), self.parameter("L", spring.rest_length));
        }
        let side = if own == spring.ends[1] { spring.sign } else { -spring.sign };
        self.gap([own, spring.other_end(own)], 0, side * spring.rest_length, "")
    }

    fn springs(&mut self, particle: usize, axis: usize) -> Vec<String> {
        let mut terms = Vec::new();
        for (index, spring) in
            self.model.springs.iter().enumerate().filter(|(_, spring)| spring.ends.contains(&particle))
        {
            let ends = [particle, spring.other_end(particle)];
            let stiffness = self.parameter("K", spring.stiffness);
            let mass = self.parameter("m", self.model.particles[particle].mass);
            let is_line = self.model.dimension == 1;
            let along = if is_line {
                String::new()
            } else {
                format!("*{}/{}", self.gap(ends, axis, 0.0, ""), self.length(index))
            };
            terms.push(format!("-{stiffness}/{mass}*{}{along}", self.stretch(index, spring, particle)));
            if spring.dashpot != 0.0 {
                let products = (0..self.model.dimension)
                    .map(|axis| format!("{}*{}", self.gap(ends, axis, 0.0, ""), self.gap(ends, axis, 0.0, "'")));
                let rate = if is_line {
                    self.gap(ends, 0, 0.0, "'")
                } else {
                    format!("({})/{}", sum(products), self.length(index))
                };
                terms.push(format!("-{}/{mass}*{rate}{along}", self.parameter("c", spring.dashpot)));
            }
        }
        terms
    }

    /// A law with `value` giving each of its parameters. `None` if its first factor is 0.
    fn law(
        &mut self,
        formula: &Formula,
        (particle, axis): (usize, usize),
        value: &dyn Fn(&str) -> Option<(String, f64)>,
    ) -> Option<Formula> {
        let node = match &formula.node {
            Node::Name(name) if name == "x" => Node::Name(self.unknown(particle, axis)?),
            Node::Name(name) if name == "v" => Node::Name(self.unknown(particle, axis)? + "'"),
            Node::Name(name) if name != "t" => {
                Node::Name(value(name).map(|(letter, value)| self.parameter(&letter, value))?)
            }
            Node::Call(name, arguments) if name == "abs" && self.model.dimension > 1 => {
                let parts = (0..self.model.dimension).map(|axis| self.law(&arguments[0], (particle, axis), value));
                return parts.reduce(|a, b| Some(Formula::binary(Binary::Hypot, a?, b?)))?;
            }
            Node::Call(name, arguments) => Node::Call(
                name.clone(),
                arguments.iter().map(|argument| self.law(argument, (particle, axis), value)).collect::<Option<_>>()?,
            ),
            Node::Unary(operator, a) => Node::Unary(*operator, self.law(a, (particle, axis), value)?.into()),
            Node::Binary(operator, a, b) => Node::Binary(
                *operator,
                self.law(a, (particle, axis), value)?.into(),
                self.law(b, (particle, axis), value)?.into(),
            ),
            leaf => leaf.clone(),
        };
        Some(Formula { node, span: 0..0 })
    }

    fn acceleration(&mut self, particle: usize, axis: usize) -> String {
        let body = &self.model.particles[particle];
        let is_line = self.model.dimension == 1;
        let mut terms = Vec::new();
        for force in self.model.describe_forces(particle) {
            let value =
                |symbol: &str| match (symbol, force.parameters.iter().find(|parameter| parameter.symbol == symbol)) {
                    (_, Some(vector)) if vector.is_vector && !is_line => {
                        Some((format!("{symbol}_{}", AXES[axis]), vector.value[axis]))
                    }
                    (_, Some(number)) => Some((symbol.to_owned(), number.value.x)),
                    ("m", None) => Some(("m".to_owned(), body.mass)),
                    ("k", None) => Some(("k".to_owned(), body.damping)),
                    _ => None,
                };
            match force.law {
                Law::Absent => {}
                Law::Springs => terms.extend(self.springs(particle, axis)),
                Law::Formula(text) => {
                    let formula =
                        Parser::new(text, Dialect::Rule, Limits { nesting: 32, operations: 100 }).formula().ok();
                    let acts = |formula: &Formula| {
                        formula.names().first().and_then(|(name, _)| value(name)).is_some_and(|(_, value)| value != 0.0)
                    };
                    terms.extend(
                        formula
                            .filter(acts)
                            .and_then(|formula| self.law(&formula, (particle, axis), &value))
                            .map(|term| term.text()),
                    );
                }
            }
        }
        sum(terms)
    }

    fn energy(&mut self, coordinates: &[(usize, usize, String)]) -> String {
        let mut terms = Vec::new();
        for (particle, axis, name) in coordinates {
            let mass = self.parameter("m", self.model.particles[*particle].mass);
            terms.push(format!("{mass}*{name}'^2/2"));
            if self.model.gravity()[*axis] != 0.0 {
                let letter = if self.model.dimension == 1 { "g".to_owned() } else { format!("g_{}", AXES[*axis]) };
                terms.push(format!("-{mass}*{}*{name}", self.parameter(&letter, self.model.gravity()[*axis])));
            }
        }
        for (index, spring) in self.model.springs.iter().enumerate() {
            let own = spring.ends.into_iter().find(|end| self.free.contains(end)).unwrap_or(spring.ends[0]);
            terms.push(format!("{}*{}^2/2", self.parameter("K", spring.stiffness), self.stretch(index, spring, own)));
        }
        sum(terms)
    }

    fn drawing(&self) -> Vec<String> {
        let place = |particle: usize| {
            let coordinate = |axis: usize| {
                self.unknown(particle, axis).unwrap_or_else(|| typed(self.model.particles[particle].position[axis]))
            };
            format!("{}, {}", coordinate(0), if self.model.dimension == 1 { "0".to_owned() } else { coordinate(1) })
        };
        let springs = self
            .model
            .springs
            .iter()
            .map(|spring| format!("draw spring({}, {})", place(spring.ends[0]), place(spring.ends[1])));
        springs.chain(self.free.iter().map(|&particle| format!("draw ball({})", place(particle)))).collect()
    }

    fn text(mut self) -> String {
        let all = self.free.iter().flat_map(|&particle| (0..self.model.dimension).map(move |axis| (particle, axis)));
        let coordinates: Vec<(usize, usize, String)> =
            all.filter_map(|(particle, axis)| Some((particle, axis, self.unknown(particle, axis)?))).collect();
        let mut lines: Vec<String> = coordinates
            .iter()
            .map(|(particle, axis, name)| format!("{name}'' = {}", self.acceleration(*particle, *axis)))
            .collect();
        for (index, spring) in self.model.springs.iter().enumerate().filter(|_| self.model.dimension > 1) {
            let squares = (0..self.model.dimension)
                .map(|axis| format!("{}^2", self.gap([spring.ends[1], spring.ends[0]], axis, 0.0, "")));
            lines.push(format!("{} = sqrt({})", self.length(index), sum(squares)));
        }
        for (particle, axis, name) in &coordinates {
            let body = &self.model.particles[*particle];
            lines.push(format!(
                "{name}(0) = {};  {name}'(0) = {}",
                typed(body.position[*axis]),
                typed(body.velocity[*axis])
            ));
        }
        let energy = self.energy(&coordinates);
        let parameters: Vec<String> = self
            .parameters
            .iter()
            .map(|(name, value)| {
                format!(
                    "{name} = {}",
                    number::symbolic(*value).filter(|text| !text.contains('/')).unwrap_or_else(|| typed(*value))
                )
            })
            .collect();
        lines.extend(parameters.chunks(3).map(|three| three.join(";  ")));
        lines.push(format!("energy = {energy}"));
        // One coordinate is better seen in its phase plane.
        if coordinates.len() > 1 {
            lines.extend(self.drawing());
        }
        lines.join("\n") + "\n"
    }
}
