//! How long work keeps to a budget of time, reports how far it is, and learns that it should stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use std::time::Duration;

use rayon::iter::{ParallelBridge as _, ParallelIterator as _};
use web_time::Instant;

use crate::base::error::{Error, Result};
use crate::base::i18n::Lang;

/// Shared between a piece of work and whoever waits for it. Clones are the same handle.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    shared: Arc<Shared>,
    /// Where this piece of the work starts in the whole, and its share of it.
    span: (f32, f32),
}

impl Default for Progress {
    fn default() -> Self {
        Self { shared: Arc::default(), span: (0.0, 1.0) }
    }
}

#[derive(Debug, Default)]
struct Shared {
    fraction_bits: AtomicU32,
    cancelled: AtomicBool,
    listener: Option<fn(f32)>,
}

impl Progress {
    /// For work whose waiter shares no memory with it, and has to be told.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn telling(listener: fn(f32)) -> Self {
        Self { shared: Arc::new(Shared { listener: Some(listener), ..Shared::default() }), ..Self::default() }
    }

    /// Records the fraction done, from 0 to 1. Fails once the work has been cancelled.
    pub(crate) fn report(&self, fraction: f32) -> Result<()> {
        let overall = self.span.0 + self.span.1 * fraction;
        self.shared.fraction_bits.store(overall.to_bits(), Ordering::Relaxed);
        if let Some(tell) = self.shared.listener {
            tell(overall);
        }
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.shared.cancelled.load(Ordering::Relaxed)
    }

    /// The handle for one of `count` equal parts of this work.
    pub(crate) fn part(&self, index: usize, count: usize) -> Self {
        let share = self.span.1 / count as f32;
        Self { shared: Arc::clone(&self.shared), span: (self.span.0 + share * index as f32, share) }
    }

    pub(crate) fn fraction(&self) -> f32 {
        (f32::from_bits(self.shared.fraction_bits.load(Ordering::Relaxed)) - self.span.0) / self.span.1
    }

    pub(crate) fn cancel(&self) {
        self.shared.cancelled.store(true, Ordering::Relaxed);
    }
}

/// How long a call may work before it returns unfinished. It always takes at least one slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget(Option<Instant>);

impl Budget {
    pub(crate) const UNLIMITED: Self = Self(None);

    pub(crate) fn millis(milliseconds: u64) -> Self {
        Self(Some(Instant::now() + Duration::from_millis(milliseconds)))
    }

    /// This one, cut short where more than so many milliseconds of it are left.
    pub(crate) fn at_most(self, milliseconds: u64) -> Self {
        Self(self.0.into_iter().chain(Self::millis(milliseconds).0).min())
    }

    /// `None` if it has no limit.
    pub(crate) fn left(self) -> Option<Duration> {
        self.0.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn is_spent(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Gives `jobs` in their order to `work`, on every core, until time is up. The first always gets its turn.
    pub(crate) fn share<T: Send>(self, jobs: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        let lang = Lang::current();
        let in_time = jobs.enumerate().take_while(|(index, _)| *index == 0 || !self.is_spent());
        in_time.par_bridge().for_each(|(_, job)| lang.scope(|| work(job)));
    }

    /// Repeats `slice` until it says that it is done, which is then the result, or time is up.
    pub(crate) fn spend(self, mut slice: impl FnMut() -> bool) -> bool {
        while !slice() {
            if self.is_spent() {
                return false;
            }
        }
        true
    }
}
