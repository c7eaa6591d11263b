//! When things happen: the clock, and events stamped with a step.

use super::{System, Vector};

/// Something done to the system just before the step `step → step + 1`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub step: u64,
    pub action: Action,
}

/// Where `particle` is optional, `None` means every free particle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Impulse {
        particle: Option<usize>,
        impulse: Vector,
    },
    /// Held until the next `Force` for that particle.
    Force {
        particle: Option<usize>,
        force: Vector,
    },
    /// The time step from here on.
    Dt(f64),
    Pin {
        particle: usize,
        pinned: bool,
    },
    Place {
        particle: usize,
        position: Vector,
    },
    Throw {
        particle: usize,
        velocity: Vector,
    },
    Cut {
        spring: usize,
    },
    /// Other parameters or other equations, for the coordinates that there are.
    Retune(System),
}

impl Action {
    /// The system that it puts in place of the one so far, if it does.
    pub(crate) fn system(&self) -> Option<&System> {
        if let Self::Retune(system) = self { Some(system) } else { None }
    }
}

/// The times from `start` to `end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimeSpan {
    pub start: f64,
    pub end: f64,
}

impl TimeSpan {
    pub(crate) fn length(self) -> f64 {
        self.end - self.start
    }

    /// The time that lies this part of the way from its start to its end.
    pub(crate) fn at(self, part: f64) -> f64 {
        self.start + part * self.length()
    }

    pub(crate) fn clamp(self, t: f64) -> f64 {
        t.clamp(self.start, self.end)
    }
}

/// A stretch of steps of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch {
    pub first_step: u64,
    pub start_time: f64,
    pub dt: f64,
}

impl Stretch {
    /// Time comes from the step count, never from a running sum.
    #[inline(always)]
    pub(crate) fn time(&self, step: u64) -> f64 {
        self.start_time + (step - self.first_step) as i64 as f64 * self.dt
    }

    fn step_at(&self, time: f64) -> u64 {
        self.first_step.saturating_add(((time - self.start_time) / self.dt).round() as u64)
    }
}

/// The events of a run, and the time of every step.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Schedule {
    /// In order of step, then as given.
    events: Vec<Event>,
    /// Never empty; the first starts at step 0.
    stretches: Vec<Stretch>,
}

impl Schedule {
    pub(crate) fn new(start_time: f64, dt: f64, mut events: Vec<Event>) -> Self {
        events.sort_by_key(|event| event.step);
        let mut stretches = vec![Stretch { first_step: 0, start_time, dt }];
        for event in &events {
            if let (&Action::Dt(dt), Some(last)) = (&event.action, stretches.last()) {
                stretches.push(Stretch { first_step: event.step, start_time: last.time(event.step), dt });
            }
        }
        Self { events, stretches }
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    /// The events stamped `step`, and the next later step that has any.
    pub(crate) fn events_at(&self, step: u64) -> (&[Event], Option<u64>) {
        let rest = &self.events[self.events.partition_point(|event| event.step < step)..];
        let (now, later) = rest.split_at(rest.partition_point(|event| event.step == step));
        (now, later.first().map(|event| event.step))
    }

    /// The stretch that the step `step → step + 1` belongs to.
    pub(crate) fn stretch(&self, step: u64) -> Stretch {
        self.stretches[self.stretches.partition_point(|stretch| stretch.first_step <= step) - 1]
    }

    pub(crate) fn time(&self, step: u64) -> f64 {
        self.stretch(step).time(step)
    }

    /// The times that the first `steps` steps cover.
    pub(crate) fn span(&self, steps: u64) -> TimeSpan {
        TimeSpan { start: self.time(0), end: self.time(steps) }
    }

    /// The size of the step `step → step + 1`.
    pub(crate) fn dt(&self, step: u64) -> f64 {
        self.stretch(step).dt
    }

    /// The step nearest to `time`.
    pub(crate) fn step_at(&self, time: f64) -> u64 {
        let stretch =
            self.stretches[self.stretches.partition_point(|stretch| stretch.start_time <= time).saturating_sub(1)];
        stretch.step_at(time)
    }

    /// The clock alone, starting with `dt`: later steps scale with it and keep their start times.
    pub(crate) fn rescaled(&self, dt: f64) -> Self {
        let mut scaled = Self::new(self.time(0), dt, Vec::new());
        for stretch in &self.stretches[1..] {
            let latest = scaled.stretches[scaled.stretches.len() - 1];
            let first_step = latest.step_at(stretch.start_time.max(latest.start_time));
            let dt = stretch.dt * (dt / self.stretches[0].dt);
            scaled.stretches.push(Stretch { first_step, start_time: latest.time(first_step), dt });
        }
        scaled
    }

    /// The step of a [`Self::rescaled`] clock that stands for `step`. An event keeps its place among the changes of dt.
    pub(crate) fn step_on(&self, clock: &Self, step: u64) -> u64 {
        let index = self.stretches.partition_point(|stretch| stretch.first_step <= step).saturating_sub(1);
        let stretch = clock.stretches[index];
        let last = clock.stretches.get(index + 1).map_or(u64::MAX, |next| next.first_step);
        match step == self.stretches[index].first_step {
            true => stretch.first_step,
            false => stretch.step_at(self.time(step).max(stretch.start_time)).min(last),
        }
    }

    /// These events on the [`Self::rescaled`] clock, each at the step nearest to its time.
    pub(crate) fn with_dt(&self, dt: f64) -> Self {
        let clock = self.rescaled(dt);
        let moved = |event: &Event| Event {
            step: self.step_on(&clock, event.step),
            action: match event.action {
                Action::Dt(later) => Action::Dt(later * (dt / self.stretches[0].dt)),
                ref action => action.clone(),
            },
        };
        Self::new(self.time(0), dt, self.events.iter().map(moved).collect())
    }

    /// Each step size among the first `steps`, with how many steps in a row have it.
    pub(crate) fn step_sizes(&self, steps: u64) -> impl Iterator<Item = (f64, u64)> {
        let ends = self.stretches.iter().skip(1).map(|next| next.first_step).chain([steps]);
        let counted =
            move |(stretch, end): (&Stretch, u64)| (stretch.dt, end.min(steps).saturating_sub(stretch.first_step));
        self.stretches.iter().zip(ends).map(counted).filter(|(_, count)| *count > 0)
    }

    /// The largest step among the first `steps`.
    pub(crate) fn largest_dt(&self, steps: u64) -> f64 {
        let used = self.stretches.iter().filter(|stretch| stretch.first_step < steps);
        used.map(|stretch| self.dt(stretch.first_step)).fold(self.dt(0), f64::max)
    }

    /// Whether every step has the same size.
    pub(crate) fn is_uniform(&self) -> bool {
        self.stretches.iter().all(|stretch| stretch.dt == self.stretches[0].dt)
    }
}
