//! What all of a run's lanes and checkpoints share.

use std::sync::{Arc, OnceLock};

use super::quantity::{NamedQuantity, Quantity, Truth};
use super::reach::Reach;
use super::stepping::Pace;
use crate::base::progress::Budget;
use crate::reference::{Reference, Solving};
use crate::scenario::{LaneSpec, Scenario};
use crate::system::{Action, Contact, Event};

#[derive(Debug)]
pub(crate) struct Setup {
    pub scenario: Scenario,
    pub reference: Reference,
    pub starting_energy: f64,
    columns: OnceLock<Vec<NamedQuantity>>,
    reach: OnceLock<Reach>,
    measured: OnceLock<()>,
}

/// A [`Setup`] that is made in slices, since its reference may take long.
#[derive(Debug)]
pub(crate) struct SetupUnderWay {
    scenario: Scenario,
    solving: Option<Box<Solving>>,
}

impl SetupUnderWay {
    pub(crate) fn new(scenario: Scenario) -> Self {
        Self { scenario, solving: None }
    }

    /// Works on, and gives the setup once it is complete.
    pub(crate) fn advance(&mut self, budget: Budget) -> Option<Arc<Setup>> {
        if self.solving.is_some() {
            let solved = self.solving.take_if(|solving| solving.advance(budget))?;
            return Some(Setup::with_reference(&self.scenario, solved.finish()));
        }
        let (setup, solving) = Setup::within(&self.scenario, budget);
        self.solving = solving.map(Box::new);
        self.solving.is_none().then_some(setup)
    }
}

impl Setup {
    pub(crate) fn new(scenario: &Scenario) -> Arc<Self> {
        Self::within(scenario, Budget::UNLIMITED).0
    }

    /// With the work that is left of a reference that takes longer than `budget`.
    pub(crate) fn within(scenario: &Scenario, budget: Budget) -> (Arc<Self>, Option<Solving>) {
        let substeps = scenario.lanes().iter().map(|lane| lane.substeps).max().unwrap_or(1);
        let (reference, solving) =
            Reference::within(scenario.system(), scenario.schedule(), scenario.steps(), substeps, budget);
        (Self::with_reference(scenario, reference), solving)
    }

    /// With a stand-in for a reference that has no closed form.
    pub(crate) fn at_once(scenario: &Scenario) -> Arc<Self> {
        Self::within(scenario, Budget::millis(0)).0
    }

    /// For a run whose lanes alone are of interest.
    pub(crate) fn without_reference(scenario: &Scenario) -> Arc<Self> {
        Self::with_reference(scenario, Reference::of_the_start(scenario.system(), scenario.schedule()))
    }

    pub(super) fn with_reference(scenario: &Scenario, reference: Reference) -> Arc<Self> {
        Arc::new(Self {
            scenario: scenario.clone(),
            starting_energy: reference.start().read().energy,
            reference,
            columns: OnceLock::new(),
            reach: OnceLock::new(),
            measured: OnceLock::new(),
        })
    }

    /// Those of a table of steps, after `method`, `step` and `t`.
    pub(crate) fn columns(&self) -> &[NamedQuantity] {
        self.columns.get_or_init(|| {
            let system = self.scenario.system();
            let all = system.columns.iter().filter_map(|name| NamedQuantity::column(name, system));
            all.filter(|column| column.quantity != Quantity::Balance || self.reference.has_balance()).collect()
        })
    }

    /// The reference's own value of a quantity at time `t`. NaN if it has none.
    pub(crate) fn true_value(&self, quantity: Quantity, t: f64) -> f64 {
        Truth::at(self, t).value(self, quantity, f64::NAN)
    }

    /// An excess of energy as a part of the scale. It stays finite for a lane that is about to overflow.
    pub(crate) fn drift(&self, excess: f64) -> f64 {
        (excess / self.reference.scale().joules).clamp(f64::MIN, f64::MAX)
    }

    /// Frames scenes as `other` does, if that has as many particles.
    pub(super) fn borrow_reach(&self, other: &Self) {
        other
            .reach
            .get()
            .filter(|reach| reach.boxes.len() == self.scenario.system().points)
            .map(|reach| self.reach.set(reach.clone()));
    }

    /// Starts on what the first plot will ask for. That of a small system another core finds while the frame goes on.
    /// That of a large one is found now, so that it counts against the frame's budget.
    pub(crate) fn prepare_for_plots(self: &Arc<Self>) {
        self.reference.scale();
        if cfg!(target_arch = "wasm32") || !self.is_cheap() {
            self.reference.highest_frequency();
            return;
        }
        let setup = Arc::clone(self);
        rayon::spawn(move || {
            setup.reference.highest_frequency();
            setup.reference.range();
        });
    }

    /// Finds the scale of the drift and the frame of the scenes, each of which takes a pass over the whole reference.
    pub(super) fn measure(&self) {
        self.measured.get_or_init(|| {
            self.reference.scale();
            self.reach();
        });
    }

    /// Whether [`Self::measure`] is done. A frame on a desktop leaves it to another thread; anyone else does it now.
    pub(super) fn is_measured(&self, budget: Budget) -> bool {
        if cfg!(target_arch = "wasm32") || budget.left().is_none() {
            self.measure();
        }
        self.measured.get().is_some()
    }

    pub(crate) fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| Reach::of(self))
    }

    pub(super) fn is_cheap(&self) -> bool {
        Pace::of(self.scenario.system()).is_cheap
    }

    /// Steps that take a few milliseconds at most, for work that must stay interruptible.
    pub(crate) fn slice(&self) -> u64 {
        let (system, lanes) = (self.scenario.system(), self.scenario.lanes());
        // One step may hold hundreds of contacts, each found by bisection.
        let has_guards = system.contact.is_some() || system.event_lines > 0;
        if system.contact == Some(Contact::Exact) || (has_guards && lanes.iter().any(|lane| !lane.fires_late())) {
            return 1;
        }
        let substeps = lanes.iter().map(|lane| u64::from(lane.substeps)).max().unwrap_or(1);
        let slices = Pace::of(system).slices;
        let small = (slices * 2048 / (system.size * substeps)).min(slices * 256);
        if small >= 16 {
            return small;
        }
        // Each slice backs the lanes up and wakes the threads, so a large system takes several steps.
        let cost = |lane: &LaneSpec| u64::from(lane.substeps) * if lane.method.is_implicit() { 400 } else { 1 };
        (2_400_000 / (system.size * lanes.iter().map(cost).sum::<u64>())).clamp(1, 16)
    }

    /// Whether there is no reference, and the balance rests on summed power. That sum has an error as large as a good
    /// method's, so it is no score.
    pub(crate) fn has_only_a_rough_balance(&self) -> bool {
        let adds_power = |event: &Event| {
            matches!(event.action, Action::Force { .. }) || event.action.system().is_some_and(|system| system.has_power)
        };
        self.reference.has_balance()
            && (self.scenario.system().has_power || self.scenario.schedule().events().iter().any(adds_power))
    }
}
