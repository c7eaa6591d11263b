//! Times several ways of doing one job, in turn, so that a busy spell of the machine slows them alike.

use std::time::Instant;

use super::{middle, report};
use crate::base::error::{Error, Result};

/// One go at the job.
pub(super) struct Lap {
    pub seconds: f64,
    /// A number that shows that the job was done, such as the last position.
    pub end: f64,
}

impl Lap {
    pub(super) fn of(job: impl FnOnce() -> Result<f64>) -> Result<Self> {
        let start = Instant::now();
        let end = job()?;
        Ok(Self { seconds: start.elapsed().as_secs_f64(), end })
    }

    /// From what a program printed: the seconds that it measured itself, and then its end.
    pub(super) fn printed(text: &str) -> Result<Self> {
        match text.split_whitespace().map(str::parse).collect::<std::result::Result<Vec<f64>, _>>().as_deref() {
            Ok(&[seconds, end]) => Ok(Self { seconds, end }),
            _ => Err(Error::system(format!("`{text}` is not two numbers"))),
        }
    }
}

pub(super) type Contender<'a> = (&'a str, &'a dyn Fn() -> Result<Lap>);

pub(super) struct Race {
    pub rounds: usize,
    /// Of one lap.
    pub steps: u64,
    /// How far apart the contenders may end. With 0 they must end at the same bits.
    pub tolerance: f64,
}

impl Race {
    /// Reports the median time of a step for each contender, and the first one's ratio to each of the others: the
    /// median of all the rounds' ratios, and their range.
    pub(super) fn run(&self, contenders: &[Contender]) -> Result<()> {
        let mut times = vec![Vec::new(); contenders.len()];
        let mut first_end = None;
        for _ in 0..self.rounds {
            for ((name, lap), times) in contenders.iter().zip(&mut times) {
                let Lap { seconds, end } = lap()?;
                times.push(1e9 * seconds / self.steps as f64);
                let agrees = (end - *first_end.get_or_insert(end)).abs() <= self.tolerance;
                agrees
                    .then_some(())
                    .ok_or_else(|| Error::system(format!("{name} ends at {end}, not {first_end:?}")))?;
            }
        }
        for ((name, _), own) in contenders.iter().zip(&times) {
            report(name, middle(own.clone()), "ns a step");
        }
        for ((name, _), own) in contenders.iter().zip(&times).skip(1) {
            let mut ratios: Vec<f64> = times[0].iter().zip(own).map(|(ours, theirs)| ours / theirs).collect();
            ratios.sort_by(f64::total_cmp);
            let range = format!("× ({:.2} to {:.2})", ratios[0], ratios[ratios.len() - 1]);
            report(&format!("  the first / {name}"), middle(ratios), &range);
        }
        Ok(())
    }
}
