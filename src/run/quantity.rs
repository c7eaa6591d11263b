//! The one list of quantities. Tables, plots, formulas, lesson markers and homework all find their names here.
//!
//! [`SHARED`] has the names that mean the same for any system. A system adds its own, such as `theta` or `bob.speed`.
//!
//! To add a quantity that means the same for any system, add a variant of `Quantity` and a row of `SHARED`. The
//! compiler then asks for its value. One of particles is a row of `COMPUTED` in `system/particles/variables.rs`, and
//! one of equations a node in `computed` in `system/equations/variables.rs`. It is a column of the CSV only if it is
//! also added at the end of `columns` in that system's layout. List it in docs/figures.md.

use super::Setup;
use super::marks::Sample;
use crate::base::error::{Error, quote};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::numerics::distance;
use crate::system::{ErrorOver, Reading, State, StateRef, System, Variable};

/// Something that a lane has a value of at each step. The numbers are axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    /// Of the scenario's grid. A lane's own steps lie between whole numbers.
    Step,
    Time,
    /// Of what plots follow.
    Position(usize),
    Velocity(usize),
    Momentum(usize),
    /// One of the unknowns that plots show together.
    Unknown(usize),
    /// The point in the system's own phase plane, and the last ball of its drawing.
    Plane(usize),
    Ball(usize),
    Energy,
    /// Energy over the starting energy, and over the reference's.
    Gain,
    Ratio,
    /// The energy beyond what the lane should have: against the reference, or else by the ledger. Recordings keep this,
    /// since the scale may be found later.
    Excess,
    /// The excess as a part of the scale. It is called drift where there is a reference, and balance where there is none.
    Drift,
    Balance,
    Error,
    WallEnergy,
    Evaluations,
    Own(Variable),
}

/// Each name with its SI unit, and the systems that have it.
type Shared = (&'static str, Quantity, &'static str, fn(&System) -> bool);
const SHARED: &[Shared] = &[
    ("t", Quantity::Time, "s", |_| true),
    ("step", Quantity::Step, "", |_| true),
    ("energy", Quantity::Energy, "J", |system| system.has_energy),
    ("gain", Quantity::Gain, "", |system| system.has_energy),
    ("ratio", Quantity::Ratio, "", |system| system.has_energy),
    ("drift", Quantity::Drift, "", |system| system.has_energy),
    ("balance", Quantity::Balance, "", |system| system.has_energy),
    ("error", Quantity::Error, "m", |_| true),
    ("momentum", Quantity::Momentum(0), "kg·m/s", |system| system.mass.is_some()),
    ("wall_energy", Quantity::WallEnergy, "J", |system| system.contact.is_some()),
    ("evaluations", Quantity::Evaluations, "", |_| true),
];

/// A lane at one moment, beside the reference.
#[derive(Clone, Copy)]
pub(super) struct Observation<'a> {
    pub step: f64,
    pub t: f64,
    pub sample: &'a Sample,
    pub exact: Option<&'a Reading>,
    /// The lane's and the reference's, wherever the error is over them all.
    pub positions: &'a [f64],
    pub exact_positions: &'a [f64],
    /// A recording does not keep this, and so has none of the system's own quantities.
    pub whole: Option<StateRef<'a>>,
}

impl Quantity {
    /// The value, if it is one that a reading holds. The reference has a curve of its own for each of these.
    #[inline(always)]
    pub(crate) fn in_reading(self, reading: &Reading) -> Option<f64> {
        match self {
            Self::Position(axis) => Some(reading.x[axis]),
            Self::Velocity(axis) => Some(reading.v[axis]),
            Self::Momentum(axis) => Some(reading.momentum[axis]),
            Self::Plane(axis) => Some(reading.plane[axis]),
            Self::Ball(axis) => Some(reading.ball[axis]),
            Self::Energy => Some(reading.energy),
            _ => None,
        }
    }

    /// NaN where the run has no such value.
    #[inline(always)]
    pub(super) fn of(self, setup: &Setup, lane: &Observation) -> f64 {
        let reading = &lane.sample.reading;
        let has_balance = setup.reference.has_balance();
        match self {
            Self::Step => lane.step,
            Self::Time => lane.t,
            Self::Position(_)
            | Self::Velocity(_)
            | Self::Momentum(_)
            | Self::Plane(_)
            | Self::Ball(_)
            | Self::Energy => self.in_reading(reading).unwrap_or(f64::NAN),
            Self::Unknown(entry) => lane.positions.get(entry).copied().unwrap_or(f64::NAN),
            Self::Gain => reading.energy / setup.starting_energy,
            // A reference that has decayed to near underflow leaves no ratio.
            Self::Ratio => Some(true_energy(setup, lane.t, lane.exact))
                .filter(|energy| energy.abs() > 1e-290)
                .map_or(f64::NAN, |energy| reading.energy / energy),
            Self::Excess => excess(setup, lane),
            Self::Drift | Self::Balance if has_balance != (self == Self::Balance) => f64::NAN,
            Self::Drift | Self::Balance => setup.drift(excess(setup, lane)),
            Self::Error => match lane.exact {
                Some(exact) => error(setup.scenario.system(), [reading, exact], [lane.positions, lane.exact_positions]),
                None => f64::NAN,
            },
            Self::WallEnergy => lane.sample.ledger.wall_energy,
            Self::Evaluations => lane.sample.evaluations as f64,
            Self::Own(variable) => lane.whole.map_or(f64::NAN, |whole| whole.value(variable)),
        }
    }
}

#[inline(always)]
fn excess(setup: &Setup, lane: &Observation) -> f64 {
    let Sample { reading, ledger, .. } = lane.sample;
    if setup.reference.has_balance() {
        return reading.energy - setup.starting_energy + ledger.spent;
    }
    reading.energy - true_energy(setup, lane.t, lane.exact)
}

/// That of the reference's `exact` reading. A conserved energy is known without one. NaN if it is not known.
#[inline(always)]
fn true_energy(setup: &Setup, t: f64, exact: Option<&Reading>) -> f64 {
    let conserved = || setup.reference.conserved_energy().filter(|(span, _)| t <= span.end);
    exact.map_or_else(|| conserved().map_or(f64::NAN, |(_, energy)| energy), |exact| exact.energy)
}

/// The distance between two states, given by their readings and their positions.
#[inline(always)]
pub(crate) fn error(system: &System, [a, b]: [&Reading; 2], positions: [&[f64]; 2]) -> f64 {
    match system.error_over {
        ErrorOver::Followed => distance(&a.x.as_ref()[..system.dimension], &b.x.as_ref()[..system.dimension]),
        ErrorOver::AllPositions => distance(positions[0], positions[1]),
    }
}

/// The reference at one time.
#[derive(Debug, Default)]
pub(super) struct Truth {
    pub t: f64,
    pub reading: Option<Reading>,
    /// Empty where the reading was had without it.
    pub state: State,
}

impl Truth {
    pub(super) fn at(setup: &Setup, t: f64) -> Self {
        let mut state = State::default();
        Self { t, reading: setup.reference.read(t, &mut state), state }
    }

    /// A lane beside this. `step` is its place on the grid.
    pub(super) fn beside<'a>(&'a self, step: f64, lane: StateRef<'a>, sample: &'a Sample) -> Observation<'a> {
        let (exact, exact_positions) = (self.reading.as_ref(), &self.state.x[..]);
        Observation { step, t: lane.t, sample, exact, positions: &lane.state.x, exact_positions, whole: Some(lane) }
    }

    /// A quantity of the reference itself.
    pub(super) fn value(&self, setup: &Setup, quantity: Quantity, step: f64) -> f64 {
        if quantity == Quantity::Energy {
            return true_energy(setup, self.t, self.reading.as_ref());
        }
        let Some(reading) = self.reading.filter(|_| quantity != Quantity::Evaluations) else { return f64::NAN };
        let mut scratch = State::default();
        let state = match quantity {
            Quantity::Own(_) if self.state.x.is_empty() => {
                setup.reference.at(self.t, &mut scratch).map(|exact| exact.state)
            }
            _ => Some(&self.state),
        };
        let whole = state.map(|state| StateRef { t: self.t, dynamics: setup.reference.dynamics_at(self.t), state });
        let sample = Sample { reading, ..Sample::default() };
        whole.map_or(f64::NAN, |whole| quantity.of(setup, &self.beside(step, whole, &sample)))
    }
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedQuantity {
    pub name: String,
    pub quantity: Quantity,
    /// It is read on the reference, and so is the same for every lane.
    pub is_exact: bool,
    pub unit: &'static str,
}

impl NamedQuantity {
    /// A system's own names come first, so that a new shared name never changes what an old formula means. `exact_` before
    /// a name gives the reference's value.
    pub(crate) fn find(name: &str, system: &System) -> Option<Self> {
        let plain = |name: &str| Self::own(name, system).or_else(|| Self::shared(name, system));
        plain(name)
            .or_else(|| Some(plain(name.strip_prefix("exact_")?)?.exact()))
            .or_else(|| Some(Self::new(name, Quantity::Own(system.variable_spelt_as(name)?), "")))
    }

    /// The error for a name that [`Self::find`] does not know. `more` are other names that would do in its place.
    pub(crate) fn unknown(name: &str, system: &System, more: &[&str]) -> Error {
        let own = system.variable_names();
        let shared = SHARED.iter().filter(|(.., exists)| exists(system)).map(|(name, ..)| *name);
        let shared = shared.filter(|name| own.iter().all(|own| own != name));
        let known: Vec<&str> = own.iter().map(String::as_str).chain(shared).chain(more.iter().copied()).collect();
        names::unknown(tr!(system_has_no_quantity, name = quote(name)), name, &known)
    }

    /// Whether the name means the same for every system that has it.
    pub(crate) fn is_shared(name: &str) -> bool {
        SHARED.iter().any(|(known, ..)| *known == name)
    }

    /// A column of the CSV. A parameter has no column, so it cannot hide one that has its name.
    pub(crate) fn column(name: &str, system: &System) -> Option<Self> {
        if system.followable.iter().any(|own| own == name) {
            return Self::own(name, system);
        }
        match name.strip_prefix("exact_") {
            Some(plain) => Self::column(plain, system).map(Self::exact),
            None => Self::shared(name, system).or_else(|| Self::own(name, system)),
        }
    }

    fn new(name: &str, quantity: Quantity, unit: &'static str) -> Self {
        Self { name: name.to_owned(), quantity, is_exact: false, unit }
    }

    fn shared(name: &str, system: &System) -> Option<Self> {
        let (_, quantity, unit, _) = SHARED.iter().find(|(known, .., exists)| *known == name && exists(system))?;
        Some(Self::new(name, *quantity, system.unit(unit)))
    }

    /// What a reading holds is taken from there, since the reference may have that sooner than its whole state.
    fn own(name: &str, system: &System) -> Option<Self> {
        let (variable, unit) = system.variable(name)?;
        let followed = || system.coordinates.iter().filter(|_| system.error_over == ErrorOver::Followed);
        let axis_of = |entry: usize| followed().position(|coordinate| coordinate.entry == entry);
        let quantity = match variable {
            Variable::Position(entry) if let Some(axis) = axis_of(entry) => Quantity::Position(axis),
            Variable::Velocity(entry) if let Some(axis) = axis_of(entry) => Quantity::Velocity(axis),
            _ => Quantity::Own(variable),
        };
        Some(Self::new(name, quantity, unit))
    }

    /// The reference's value of this.
    pub(crate) fn exact(self) -> Self {
        Self { name: format!("exact_{}", self.name), is_exact: true, ..self }
    }

    pub(crate) fn needs_the_reference(&self) -> bool {
        use Quantity::*;

        match self.quantity {
            Error | Excess | Drift | Ratio => true,
            Step | Time | Position(_) | Velocity(_) | Momentum(_) | Plane(_) | Ball(_) | Own(_) => self.is_exact,
            Unknown(_) | Energy | Gain | Balance | WallEnergy | Evaluations => self.is_exact,
        }
    }

    /// Its value at the start, where every lane is still the true solution.
    pub(super) fn at_the_start(&self, system: &System) -> f64 {
        let start = system.start();
        let whole = StateRef { t: start.t, dynamics: &start.dynamics, state: &start.state };
        match self.quantity {
            Quantity::Time => start.t,
            Quantity::Own(variable) => whole.value(variable),
            Quantity::Gain | Quantity::Ratio => 1.0,
            quantity => quantity.in_reading(&start.dynamics.read(start.t, &start.state)).unwrap_or(0.0),
        }
    }

    /// NaN where the run has no such value.
    pub(super) fn value(&self, setup: &Setup, lane: &Observation, truth: &Truth) -> f64 {
        if self.is_exact { truth.value(setup, self.quantity, lane.step) } else { self.quantity.of(setup, lane) }
    }
}
