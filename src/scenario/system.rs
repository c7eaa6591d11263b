//! The keys that describe the physical system.

use std::collections::HashMap;

use super::section::{Field, Section};
use super::{limits, shorthands};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::system::{
    Arrangement, Contact, Drive, Forces, Gravity, Model, Particle, QuadraticDrag, Spring, Vector, Walls,
};

/// Particles by name.
pub(super) struct Directory<'a> {
    particles: &'a [Particle],
    /// Built at the first look-up: most large systems never need it.
    index: std::cell::OnceCell<HashMap<&'a str, usize>>,
    folded: std::cell::OnceCell<HashMap<String, usize>>,
}

impl<'a> Directory<'a> {
    pub(super) fn new(particles: &'a [Particle]) -> Self {
        Self { particles, index: Default::default(), folded: Default::default() }
    }

    pub(super) fn find(&self, field: Field) -> Result<usize> {
        let name = field.text()?;
        let by_name =
            || self.particles.iter().enumerate().map(|(index, particle)| (particle.name.as_str(), index)).collect();
        let exact = self.index.get_or_init(by_name).get(name).copied();
        let by_folded = || {
            self.particles
                .iter()
                .enumerate()
                .rev()
                .map(|(index, particle)| (names::fold(&particle.name), index))
                .collect()
        };
        exact.or_else(|| self.folded.get_or_init(by_folded).get(&names::fold(name)).copied()).ok_or_else(|| {
            let known: Vec<&str> = self.particles.iter().take(1000).map(|particle| particle.name.as_str()).collect();
            field.blame(names::unknown(tr!(there_is_no_particle_named_name, name = quote(name)), name, &known))
        })
    }

    /// The two ends of a spring.
    pub(super) fn pair(&self, field: Field) -> Result<[usize; 2]> {
        match field.list()[..] {
            [a, b] if self.find(a)? != self.find(b)? => Ok([self.find(a)?, self.find(b)?]),
            _ => Err(field.must_be(tr!(the_names_of_two_different_particles))),
        }
    }
}

/// The model, and the particle that plots follow.
pub(super) fn read(root: &Section) -> Result<Model> {
    let damping = root.get("damping", Field::non_negative)?.unwrap_or(0.0);
    let mut model = bodies(root, damping)?;
    let gravity = Gravity(root.get("gravity", |field| field.vector(model.dimension))?.unwrap_or_default());
    let quadratic_drag = QuadraticDrag(root.get("quadratic_drag", Field::non_negative)?.unwrap_or(0.0));
    model.walls = walls(root, &model)?;

    let directory = Directory::new(&model.particles);
    let first_free = model.particles.iter().position(|particle| !particle.pinned).unwrap_or(0);
    let track = root.get("track", |field| directory.find(field))?.unwrap_or(first_free);
    let drive = root.table("drive", &["force", "omega", "phase", "particle"])?.map(|drive| {
        Ok::<Drive, Error>(Drive {
            particle: drive.get("particle", |field| directory.find(field))?.unwrap_or(track),
            force: drive.require("force", |field| field.vector(model.dimension))?,
            omega: drive.require("omega", Field::non_negative)?,
            phase: drive.get("phase", Field::number)?.unwrap_or(0.0),
        })
    });
    model.forces = Forces { gravity, drive: drive.transpose()?, quadratic_drag };
    Ok(Model { track, ..model })
}

fn bodies(root: &Section, damping: f64) -> Result<Model> {
    let systems = ["oscillator", "chain", "cloth", "particle"];
    for (index, first) in systems.iter().enumerate() {
        systems[index + 1..].iter().try_for_each(|second| root.either(first, second))?;
    }
    let Some(mut model) = shorthands::read(root)? else { return particles_and_springs(root, damping) };
    systems[..3].iter().try_for_each(|shorthand| root.either(shorthand, "spring"))?;
    let damping = shorthands::oscillator_damping(root, &model)?.map_or(damping, |(_, rate)| rate);
    for particle in model.particles.iter_mut() {
        particle.damping = damping;
    }
    Ok(model)
}

fn particles_and_springs(root: &Section, damping: f64) -> Result<Model> {
    let sections = root.tables("particle", &["name", "position", "velocity", "mass", "radius", "damping", "pinned"])?;
    let Some(first) = sections.first() else {
        let help = tr!(add_a_system);
        return Err(Error::input(tr!(the_scenario_has_no_system)).with_help(help));
    };
    limits::check(sections.len() as u64, limits::PARTICLES, tr!(particles))?;
    let dimension = first.require("position", |field| match field.list().len() {
        dimension @ 1..=3 => Ok(dimension),
        _ => Err(field.must_be(tr!(a_number_or_a_list))),
    })?;
    let mut particles = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for (index, section) in sections.iter().enumerate() {
        let name = section.get("name", Field::text)?.map_or_else(|| format!("p{}", index + 1), str::to_owned);
        if !seen.insert(name.clone()) {
            return Err(section.blame_key("name", Error::input(tr!(two_particles_are_named_name, name = quote(&name)))));
        }
        particles.push(Particle {
            name,
            position: section.require("position", |field| field.vector(dimension))?,
            velocity: section.get("velocity", |field| field.vector(dimension))?.unwrap_or_default(),
            mass: section.get("mass", Field::positive)?.unwrap_or(1.0),
            radius: section.get("radius", Field::non_negative)?.unwrap_or(0.0),
            damping: section.get("damping", Field::non_negative)?.unwrap_or(damping),
            pinned: section.get("pinned", Field::flag)?.unwrap_or(false),
        });
    }

    let directory = Directory::new(&particles);
    let mut springs = Vec::new();
    for section in
        root.tables("spring", &["between", "stiffness", "rest_length", "dashpot", "break_above", "break_below"])?
    {
        let ends = section.require("between", |field| directory.pair(field))?;
        let mut spring = Spring::between(&particles, ends, section.require("stiffness", Field::non_negative)?);
        spring.rest_length = section.get("rest_length", Field::non_negative)?.unwrap_or(spring.rest_length);
        springs.push(Material::read(&section)?.apply(spring));
    }
    Ok(Model::new(dimension, particles, springs, Arrangement::Particles))
}

/// The keys that any table of springs may have.
pub(super) struct Material {
    dashpot: f64,
    break_above: Option<f64>,
    break_below: Option<f64>,
}

impl Material {
    pub(super) fn read(section: &Section) -> Result<Self> {
        let break_above = section.get("break_above", Field::positive)?;
        let break_below = section.get("break_below", |field| match field.non_negative()? {
            below if break_above.is_some_and(|above| below >= above) => Err(field.must_be(tr!(less_than_break_above))),
            below => Ok(below),
        })?;
        Ok(Self { dashpot: section.get("dashpot", Field::non_negative)?.unwrap_or(0.0), break_above, break_below })
    }

    pub(super) fn apply(&self, spring: Spring) -> Spring {
        Spring { dashpot: self.dashpot, break_above: self.break_above, break_below: self.break_below, ..spring }
    }
}

fn walls(root: &Section, model: &Model) -> Result<Option<Walls>> {
    let Some(walls) = root.table("walls", &["min", "max", "restitution", "contact"])? else { return Ok(None) };
    let corner = |field: Field| field.vector(model.dimension);
    let min: Vector = walls.require("min", corner)?;
    let widest = 2.0 * model.particles.iter().map(|particle| particle.radius).fold(0.0, f64::max);
    let max = walls.require("max", |field| match corner(field)? {
        max if (0..model.dimension).all(|axis| max[axis] - min[axis] > widest) => Ok(max),
        _ => Err(field.must_be(tr!(past_min_on_every_axis))),
    })?;
    let restitution = walls.get("restitution", |field| match field.non_negative()? {
        restitution if restitution > 1.0 => Err(field.must_be(tr!(between_0_and_1))),
        restitution => Ok(restitution),
    })?;
    let contact =
        walls.get("contact", |field| field.choice(&[("put-back", Contact::PutBack), ("exact", Contact::Exact)]))?;
    if contact == Some(Contact::Exact) {
        limits::check(model.particles.len() as u64, limits::EXACT_CONTACTS, tr!(particles_with_exact_contact))
            .map_err(|error| walls.blame_key("contact", error))?;
    }
    Ok(Some(Walls { min, max, restitution: restitution.unwrap_or(1.0), contact: contact.unwrap_or_default() }))
}
