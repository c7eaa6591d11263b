//! Working through the runs of a family on every core, with few of them in memory at once.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Setup, warnings};
use crate::base::error::Result;
use crate::base::i18n::{Lang, tr};
use crate::base::progress::Progress;

impl Setup {
    /// That of the run `run` of this one's scenario. It is itself the first.
    pub(crate) fn of_run(self: &Arc<Self>, run: usize) -> Arc<Self> {
        if run == 0 { Arc::clone(self) } else { Self::new(&self.scenario.runs()[run]) }
    }

    /// Gives the setup of each run to `work`, and what that makes to `take`, in the order of the runs. No more than
    /// `at_once` results wait for it.
    pub(crate) fn for_each_run<T: Send>(
        self: &Arc<Self>,
        (at_once, progress): (usize, &Progress),
        work: impl Fn(usize, Arc<Self>, &Progress) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let (count, lang) = (self.scenario.runs().len(), Lang::current());
        let one = |run: usize| lang.scope(|| work(run, self.of_run(run), &progress.part(run, count)));
        for first in (0..count).step_by(at_once.max(1)) {
            let part = (first..count.min(first + at_once.max(1))).into_par_iter().with_max_len(1);
            part.map(one).collect::<Result<Vec<T>>>()?.into_iter().try_for_each(&mut take)?;
        }
        Ok(())
    }

    /// What a user should be told of the run `run` of this family, whose setup is `own`, each with the run's values.
    pub(crate) fn warnings_of_run(&self, run: usize, own: &Self) -> Vec<String> {
        let named = |warning: crate::base::error::Warning| self.scenario.about_run(run, warning.message());
        if self.scenario.is_a_family() { warnings(own).into_iter().map(named).collect() } else { Vec::new() }
    }
}

/// The first `most` of some warnings. The last of those says how many more there are.
pub(crate) fn first_warnings(mut warnings: Vec<String>, most: usize) -> Vec<String> {
    let more = warnings.split_off(warnings.len().min(most)).len();
    warnings
        .last_mut()
        .filter(|_| more > 0)
        .into_iter()
        .for_each(|last| *last += &format!(" {}", tr!(and_more_warnings, n = more)));
    warnings
}
