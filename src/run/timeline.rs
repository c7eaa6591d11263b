//! A run that can be moved to any step, with the same bits as if it had never been interrupted.
//!
//! Seeking restores a checkpoint and replays. All work is done in slices, within a [`Budget`].

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::background::{self, Background};
use super::checkpoints::Checkpoints;
use super::recorder::Recorder;
use super::{FormulaRun, Recording, Setup, Simulation};
use crate::base::progress::Budget;
use crate::reference::{EnergyScale, Solving};
use crate::scenario::Scenario;

#[derive(Debug)]
pub(crate) struct Timeline {
    /// At the furthest step reached.
    frontier: Recorder,
    checkpoints: Checkpoints,
    /// The cursor, while it is behind the frontier.
    behind: Option<Simulation>,
    background: Background,
    /// A finer recording of the steps that are in view.
    detail: Option<Recorder>,
    formulas: Option<FormulaRun>,
    /// The reference, if it is still being worked out. The run has one that ends at its start until then.
    solving: Option<Solving>,
    /// The run with its finished reference, while that is measured for the plots.
    arriving: Option<Arc<Setup>>,
    /// The scale of the drift before events were added by hand, so that they leave what is on screen as it is.
    kept_scale: Option<EnergyScale>,
}

impl Timeline {
    /// With the cursor at step 0.
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self::start(Setup::new(scenario))
    }

    pub(crate) fn start(setup: Arc<Setup>) -> Self {
        let steps = 0..=setup.scenario.steps();
        let start = Simulation::start(setup);
        Self {
            checkpoints: Checkpoints::new(&start),
            frontier: Recorder::new(start, steps),
            behind: None,
            background: Background::default(),
            arriving: None,
            detail: None,
            formulas: None,
            solving: None,
            kept_scale: None,
        }
    }

    /// With the cursor at step 0, and no more than `budget` spent on the reference. [`Self::solve`] does the rest.
    pub(crate) fn within(scenario: &Scenario, budget: Budget) -> Self {
        let (setup, solving) = Setup::within(scenario, budget);
        Self { solving, ..Self::start(setup) }
    }

    /// Works on the reference. True if it is complete. When it becomes so, the cursor goes back to step 0.
    pub(crate) fn solve(&mut self, budget: Budget) -> bool {
        if let Some(setup) = self.arriving.take_if(|setup| setup.is_measured(budget)) {
            *self = Self { kept_scale: self.kept_scale, ..Self::start(setup) };
        } else if let Some(solving) = self.solving.take_if(|solving| solving.advance(budget)) {
            let setup = Setup::with_reference(self.scenario(), solving.finish());
            if let Some(scale) = self.kept_scale {
                setup.reference.borrow_scale(scale);
                setup.borrow_reach(self.setup());
            }
            if cfg!(not(target_arch = "wasm32")) && budget.left().is_some() {
                let setup = Arc::clone(&setup);
                background::spawn(move || setup.measure());
            }
            self.arriving = Some(setup);
        }
        match self.setup().reference.is_pending() {
            true if budget.left().is_none() => self.solve(budget),
            is_pending => !is_pending,
        }
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        self.frontier.simulation.setup()
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.setup().scenario
    }

    /// Every lane at the cursor.
    pub(crate) fn now(&self) -> &Simulation {
        self.behind.as_ref().unwrap_or(&self.frontier.simulation)
    }

    /// Every lane at the furthest step computed so far.
    pub(crate) fn furthest(&self) -> &Simulation {
        &self.frontier.simulation
    }

    /// A copy of the run at or before `step`, to step on without moving the cursor.
    pub(crate) fn branch(&self, step: u64) -> Simulation {
        self.checkpoints.at_or_before(step).clone()
    }

    /// The whole run, as far as it has been computed.
    pub(crate) fn recording(&self) -> &Recording {
        &self.frontier.recording
    }

    /// The finest recording of the steps last given to [`Timeline::focus`].
    pub(crate) fn focused(&self) -> &Recording {
        &self.detail.as_ref().filter(|detail| detail.is_done()).unwrap_or(&self.frontier).recording
    }

    /// Whether the system is small enough to be run to the end ahead of the cursor, so that axes hold still in playback.
    pub(crate) fn is_cheap(&self) -> bool {
        self.setup().is_cheap()
    }

    fn extend(&mut self, target: u64, budget: Budget) -> bool {
        let step = self.furthest().step();
        if step < target {
            self.frontier.advance(target.min(self.checkpoints.next_due(step)), budget);
        }
        if self.furthest().step() > step {
            self.checkpoints.offer(&self.frontier.simulation);
        }
        self.furthest().step() >= target
    }

    /// Moves the cursor towards `target`, or the last step if that is sooner. True once it is there.
    pub(crate) fn seek(&mut self, target: u64, budget: Budget) -> bool {
        let target = target.min(self.scenario().steps());
        if target >= self.furthest().step() {
            self.behind = None;
            return budget.spend(|| self.extend(target, budget));
        }
        let checkpoint = self.checkpoints.at_or_before(target);
        let cursor = self.behind.get_or_insert_with(|| checkpoint.clone());
        if !(checkpoint.step()..=target).contains(&cursor.step()) {
            cursor.restore(checkpoint);
        }
        budget.spend(|| {
            let next = target.min(cursor.step() + cursor.slice());
            self.background.advance(cursor, next, &mut Vec::new(), budget);
            cursor.step() == target
        })
    }

    /// A copy of the run at a step that it has passed.
    pub(crate) fn replayed_to(&self, step: u64) -> Simulation {
        let mut simulation = self.checkpoints.at_or_before(step).clone();
        simulation.advance_to(step);
        simulation
    }

    /// The step that another thread is taking the cursor to.
    pub(crate) fn step_under_way(&self) -> Option<u64> {
        if self.behind.is_some() { &self.background } else { &self.frontier.background }.target()
    }

    /// Runs towards the end, leaving the cursor where it is. True once the run is complete.
    pub(crate) fn run_ahead(&mut self, budget: Budget) -> bool {
        let last = self.scenario().steps();
        if self.furthest().step() < last && self.behind.is_none() {
            self.behind = Some(self.furthest().clone());
        }
        budget.spend(|| self.extend(last, budget))
    }

    /// Works towards a recording of `steps` that is as fine as one of the whole of a short run.
    /// True once [`Timeline::focused`] is as fine as it will get.
    pub(crate) fn focus(&mut self, steps: Option<RangeInclusive<u64>>, budget: Budget) -> bool {
        let steps = steps.map(|steps| *steps.start()..=self.furthest().step().min(*steps.end()));
        let narrow = |steps: &RangeInclusive<u64>| {
            !steps.is_empty() && steps.end() - steps.start() < self.scenario().steps() / 2
        };
        let Some(steps) = steps.filter(|steps| !self.recording().has_every_step() && narrow(steps)) else {
            self.detail = None;
            return true;
        };
        self.detail.take_if(|detail| *detail.recording.steps() != steps);
        let start = self.checkpoints.at_or_before(*steps.start());
        let detail = self.detail.get_or_insert_with(|| Recorder::new(start.clone(), steps));
        budget.spend(|| {
            if !detail.is_done() {
                detail.advance(u64::MAX, budget);
            }
            detail.is_done()
        })
    }

    /// Works towards the values of these formulas at `steps`, or at all steps, as far as the run has got. True once
    /// [`Timeline::formulas`] has them.
    pub(crate) fn record_formulas(
        &mut self,
        texts: &[String],
        is_at_events: bool,
        steps: Option<RangeInclusive<u64>>,
        budget: Budget,
    ) -> bool {
        if texts.is_empty() {
            self.formulas = None;
            return true;
        }
        let steps = steps.filter(|_| !self.recording().has_every_step()).unwrap_or(0..=self.scenario().steps());
        let furthest = self.furthest().step();
        self.formulas.take_if(|run| !run.is_for(texts, is_at_events, &steps));
        let start = self.checkpoints.at_or_before(*steps.start());
        self.formulas
            .get_or_insert_with(|| FormulaRun::new(start, texts, is_at_events, steps))
            .advance(furthest, budget)
    }

    pub(crate) fn formulas(&self) -> Option<&FormulaRun> {
        self.formulas.as_ref()
    }

    /// Switches to another scenario, keeping whatever it has in common with this one. The cursor may
    /// move back; seek to put it where it belongs.
    pub(crate) fn change(&mut self, scenario: &Scenario, budget: Budget) {
        let (setup, solving) = Setup::within(scenario, budget);
        let (old, was_pending) = (self.setup(), self.setup().reference.is_pending());
        let shared = shared_steps(old, &setup);
        let retunes = |scenario: &Scenario| {
            scenario
                .schedule()
                .events()
                .iter()
                .filter(|event| event.action.system().is_some())
                .cloned()
                .collect::<Vec<_>>()
        };
        let has_a_past = shared.is_some_and(|steps| steps > 0)
            && !scenario.schedule().events().is_empty()
            && retunes(scenario) == retunes(&old.scenario);
        let kept_scale =
            has_a_past.then(|| self.kept_scale.or_else(|| (!was_pending).then(|| old.reference.scale()))).flatten();
        // Until the reference is there, the old scale and frame keep the picture still.
        if kept_scale.is_some() || solving.is_some() {
            setup.borrow_reach(old);
        }
        if let Some(scale) = kept_scale.or_else(|| solving.as_ref().map(|_| old.reference.scale())) {
            setup.reference.borrow_scale(scale);
        }
        // What was recorded beside a stand-in lacks the reference.
        let Some(shared) = shared.filter(|_| !was_pending || solving.is_some()) else {
            return *self = Self { solving, kept_scale, ..Self::start(setup) };
        };
        (self.solving, self.arriving, self.kept_scale) = (solving, None, kept_scale);
        self.detail = None;
        self.formulas = None;
        if self.furthest().step() > shared {
            // A recording can be cut only at the end of a bucket.
            let step = self.checkpoints.at_or_before(shared - shared % self.recording().stride()).step();
            self.frontier.simulation.restore(self.checkpoints.at_or_before(step));
            self.frontier.recording.truncate(step);
        }
        self.behind = None;
        self.frontier.simulation.adopt(&setup);
        self.checkpoints.keep_through(self.furthest().step(), &setup);
    }
}

/// The last step up to which two runs are the same, if they differ only in their events.
fn shared_steps(old: &Setup, new: &Setup) -> Option<u64> {
    let a = &old.scenario;
    let b = &new.scenario;
    let alike = (a.dt(), a.steps(),  a.lanes(), a.system())
        == (b.dt(), b.steps(),  b.lanes(), b.system())
        && old.reference.kind() == new.reference.kind()
// An own step is cut short by an event that lies ahead of the grid.
&& !a.lanes().iter().any(|lane| lane.is_adaptive());
    let before = a.schedule().events();
    let after = b.schedule().events();
    let common = before.iter().zip(after).take_while(|(before, after)| before == after).count();
    let first_change = [before.get(common), after.get(common)].into_iter().flatten().map(|event| event.step).min();
    alike.then(|| first_change.unwrap_or(u64::MAX))
}
