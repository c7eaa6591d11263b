//! Takes a slice of steps on another thread, where a single step is too slow for a frame.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Simulation;
use super::marks::Marks;
use super::own_steps::OwnMarks;
use crate::base::progress::Budget;

/// What a lane records of a slice.
pub(super) type MarksOfALane = (Marks, Option<OwnMarks>);
pub(super) type LaneMarks = Vec<MarksOfALane>;
type Arrival = Receiver<(Simulation, LaneMarks)>;

/// A drag abandons a slice in every frame. They must not pile up, so there is one at a time.
static IS_BUSY: AtomicBool = AtomicBool::new(false);

/// Starts work that may outlast a frame. It has threads of its own, since a frame waits for what it gives to the usual
/// ones, and it leaves a core to the window.
pub(super) fn spawn(work: impl FnOnce() + Send + 'static) {
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().num_threads((rayon::current_num_threads() - 1).max(1)).build().ok());
    match &*POOL {
        Some(pool) => pool.spawn(work),
        None => work(),
    }
}

#[derive(Debug, Default)]
pub(super) struct Background {
    /// The steps that the slice under way leads from and to, and where it will arrive.
    slice: Option<([u64; 2], Arrival)>,
}

impl Background {
    pub(super) fn target(&self) -> Option<u64> {
        self.slice.as_ref().map(|([_, to], _)| *to)
    }

    /// Steps towards `target` as [`Simulation::advance`] does. False if the time is up first, and nothing has changed.
    pub(super) fn advance(
        &mut self,
        simulation: &mut Simulation,
        target: u64,
        marks: &mut LaneMarks,
        budget: Budget,
    ) -> bool {
        let is_worth_it = cfg!(not(target_arch = "wasm32"))
            && simulation.has_slow_steps()
            && marks.iter().all(|(_, own)| own.is_none());
        let Some(patience) = budget.left().filter(|_| is_worth_it && target > simulation.step()) else {
            self.slice = None;
            simulation.advance(target, marks);
            return true;
        };
        let steps = [simulation.step(), target];
        self.slice.take_if(|(under_way, _)| *under_way != steps);
        if self.slice.is_none() && !IS_BUSY.swap(true, Ordering::Acquire) {
            let (sender, receiver) = channel();
            let mut work = (simulation.clone(), marks.iter().map(|_| (Marks::default(), None)).collect::<LaneMarks>());
            spawn(move || {
                work.0.advance(target, &mut work.1);
                IS_BUSY.store(false, Ordering::Release);
                // Nobody may be waiting any more.
                let _ = sender.send(work);
            });
            self.slice = Some((steps, receiver));
        }
        let Some((_, receiver)) = &self.slice else {
            std::thread::sleep(patience.min(std::time::Duration::from_millis(1)));
            return false;
        };
        match receiver.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => false,
            outcome => {
                self.slice = None;
                let arrived = outcome.ok().filter(|(arrived, _)| Arc::ptr_eq(arrived.setup(), simulation.setup()));
                arrived.map(|arrived| (*simulation, *marks) = arrived).is_some()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Scenario;
    use crate::base::progress::Budget;
    use crate::run::{Quantity, Timeline};

    #[test]
    fn steps_on_another_thread_give_the_same_bits_and_the_same_recording() {
        let text = "dt = 0.01\nsteps = 6\ngravity = [0, -9, 0]\nmethods = ['implicit-euler', 'verlet']\n[cloth]\nrows = 16\ncolumns = 16\nstiffness = 9";
        let [direct, sliced] = [Budget::UNLIMITED, Budget::millis(0)].map(|budget| {
            let mut timeline = Timeline::new(&Scenario::from_toml(text).unwrap());
            assert!(timeline.now().has_slow_steps());
            for target in [6, 3] {
                while !timeline.seek(target, budget) {}
            }
            (timeline.now().lanes()[0].state().clone(), timeline.recording().column(0, Quantity::Energy).to_vec())
        });
        assert!(direct == sliced && direct.1.len() == 7);
    }
}
