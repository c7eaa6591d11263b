//! Where the cursor is going: seeking, stepping and playing.

use super::Session;
use crate::base::progress::Budget;

/// Milliseconds of a frame that go to playback, when nothing else is to be done.
const PLAY_BUDGET: u64 = 9;
/// After a stall, playback goes on from where it was and does not try to catch up.
const LONGEST_FRAME: f64 = 0.1;

impl Session {
    /// Pauses, and sends the cursor to `step` or the end.
    pub(crate) fn seek(&mut self, step: u64) {
        self.target = step.min(self.scenario().steps());
        self.clock = self.scenario().schedule().time(self.target);
        self.playing_to = None;
    }

    pub(crate) fn nudge(&mut self, steps: i64) {
        self.seek(self.target.saturating_add_signed(steps));
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing_to.is_some()
    }

    pub(crate) fn play_to(&mut self, step: u64) {
        self.playing_to = Some(step.min(self.scenario().steps()));
    }

    /// Pauses, or plays: from the start if the cursor is at the end.
    pub(crate) fn toggle_play(&mut self) {
        if self.is_playing() {
            return self.seek(self.timeline.now().step());
        } else if self.target == self.scenario().steps() {
            self.seek(0);
        }
        self.play_to(u64::MAX);
    }

    pub(crate) fn is_slowed(&self) -> bool {
        self.is_playing() && self.slowed > 0.0
    }

    /// How far a long seek has got, while one is under way.
    pub(crate) fn catching_up(&self) -> Option<f32> {
        let now = self.timeline.now().step();
        (now != self.target).then(|| now as f32 / self.target.max(1) as f32)
    }

    /// While playing, moves on by `elapsed` real seconds, or as far as a frame's share of work allows.
    pub(crate) fn pass_time(&mut self, elapsed: f64) {
        self.slowed =
            if self.is_playing() && self.catching_up().is_some() { self.slowed + elapsed } else { self.slowed };
        let Some(end) = self.playing_to.filter(|_| self.catching_up().is_none()) else { return };
        let schedule = self.timeline.scenario().schedule();
        self.clock += elapsed.min(LONGEST_FRAME) * self.speed;
        let nearest = schedule.step_at(self.clock);
        self.target =
            (nearest - u64::from(nearest > 0 && schedule.time(nearest) > self.clock)).max(self.target).min(end);
        self.slowed =
            if elapsed > 1.5 * LONGEST_FRAME { self.slowed + 0.4 } else { self.slowed - elapsed }.clamp(-0.5, 1.0);
        if !self.timeline.seek(self.target, Budget::millis(PLAY_BUDGET)) {
            // Steps that are under way on another thread are still wanted.
            self.target = self.timeline.step_under_way().unwrap_or(self.timeline.now().step());
            self.clock = self.scenario().schedule().time(self.target);
            self.slowed = 1.0;
        }
    }
}
