//! Marks that follow what is on screen. They are asked for again whenever that changes.

use egui::Context;

use crate::app::files::{FileJob, Instructions, Marked, MarkedRow, Marking, PackedFile, Task};
use crate::base::error::{Error, Result};
use crate::base::i18n::Lang;
use crate::scenario::Scenario;

/// Seconds that the scenario must hold still before it is checked again.
const PAUSE: f64 = 0.2;

/// All that the marks depend on, beside the files.
#[derive(Clone, PartialEq)]
pub(super) struct Question {
    pub scenario: Scenario,
    pub instructions: Instructions,
    pub lang: Lang,
    pub row: Option<usize>,
}

enum Work {
    /// Until this time.
    Waiting(f64),
    Running(Task),
}

#[derive(Default)]
pub(super) struct Results {
    answer: Option<(Question, Result<Marked>)>,
    /// Towards the answer to a newer question.
    work: Option<(Question, Work)>,
}

impl Results {
    /// Works towards the answer to `question`. True if that has just arrived.
    pub(super) fn keep_up(&mut self, ctx: &Context, question: &Question, files: &[PackedFile]) -> bool {
        // The check of an earlier scenario would only take a processor from the frames.
        let earlier = self.work.take_if(|(asked, _)| asked != question).map(|(asked, _)| asked);
        if self.answer_to(question).is_some() {
            return false;
        }
        ctx.request_repaint_after_secs(PAUSE as f32 / 4.0);
        let now = ctx.input(|input| input.time);
        let before = earlier.as_ref().or(self.answer.as_ref().map(|(asked, _)| asked));
        let pause = if before.is_some_and(|asked| asked.scenario != question.scenario) { PAUSE } else { 0.0 };
        let (_, work) = self.work.get_or_insert_with(|| (question.clone(), Work::Waiting(now + pause)));
        match work {
            Work::Waiting(until) if now < *until => false,
            Work::Waiting(_) => {
                let Question { scenario, instructions, row, .. } = question.clone();
                let marking =
                    Marking { scenario: scenario.to_toml().to_owned(), instructions, files: files.to_vec(), row };
                *work = Work::Running(Task::start(ctx, FileJob::Marking(marking)));
                false
            }
            Work::Running(task) => {
                let Some(bytes) = task.take() else { return false };
                let marked = bytes
                    .and_then(|bytes| serde_json::from_slice(&bytes).map_err(|cause| Error::system(cause.to_string())));
                *self = Self { answer: Some((question.clone(), marked)), work: None };
                true
            }
        }
    }

    /// `None` while there is only that to another question.
    pub(super) fn answer_to(&self, question: &Question) -> Option<&Result<Marked>> {
        self.answer.as_ref().filter(|(asked, _)| asked == question).map(|(_, answer)| answer)
    }

    /// The last answer, which may be to an earlier question.
    pub(super) fn latest(&self) -> Option<&Result<Marked>> {
        self.answer.as_ref().map(|(_, answer)| answer)
    }

    pub(super) fn rows(&self) -> &[MarkedRow] {
        self.latest().and_then(|answer| answer.as_ref().ok()).map_or(&[], |marked| &marked.rows)
    }

    /// How far the newer answer has come, if one is on its way.
    pub(super) fn progress(&self) -> Option<f32> {
        self.work.as_ref().map(|(_, work)| if let Work::Running(task) = work { task.fraction() } else { 0.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_starts_no_check_even_before_the_first_answer() {
        let (ctx, mut results) = (Context::default(), Results::default());
        let is_running = [0.1, 0.09, 0.08].map(|dt| {
            let scenario = Scenario::builtin("oscillator").unwrap().with_dt(dt).unwrap();
            let question =
                Question { scenario, instructions: Instructions::default(), lang: Lang::current(), row: None };
            results.keep_up(&ctx, &question, &[]);
            matches!(results.work, Some((_, Work::Running(_))))
        });
        assert_eq!(is_running, [true, false, false]);
    }
}
