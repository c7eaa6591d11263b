//! What undo and redo go back to, within a bound on its memory.

use super::screen::Screen;

/// Undo forgets its oldest steps past this many, or about this many bytes.
const MOST_STEPS: usize = 200;
const MOST_BYTES: u64 = 64 << 20;
/// Of a particle or a spring.
const PART_BYTES: u64 = 80;

/// The screen as it was before each step. Opening another scenario is a step too, so nothing is lost by it.
#[derive(Default)]
pub(super) struct History {
    undo: Vec<Screen>,
    redo: Vec<Screen>,
    /// Whether the latest step is writing in the figure, which more such writing then joins.
    pub is_taking_words: bool,
}

impl History {
    pub(super) fn record(&mut self, past: Screen) {
        self.undo.push(past);
        self.redo.clear();
        self.is_taking_words = false;
        while self.undo.len() > MOST_STEPS || (self.undo.len() > 1 && self.bytes() > MOST_BYTES) {
            self.undo.remove(0);
        }
    }

    /// Students' files count where they were closed. Until then, the steps share them with the screen.
    fn bytes(&self) -> u64 {
        let of_the_scenario = |past: &Screen| {
            let scenario = &past.bench.scenario;
            (scenario.to_toml().len() * scenario.runs().len()) as u64 + PART_BYTES * scenario.parts_of_all_runs()
        };
        let of_closed_files = |pair: &[Screen]| match (&pair[0].homework, &pair[1].homework) {
            (Some(files), next) if !next.as_ref().is_some_and(|next| next.has_the_files_of(files)) => files.bytes(),
            _ => 0,
        };
        self.undo.iter().map(of_the_scenario).chain(self.undo.windows(2).map(of_closed_files)).sum()
    }

    pub(super) fn steps_to_undo(&self) -> usize {
        self.undo.len()
    }

    pub(super) fn steps_to_redo(&self) -> usize {
        self.redo.len()
    }

    /// Gives the screen to show in place of the `present` one.
    pub(super) fn undo(&mut self, present: Screen) -> Option<Screen> {
        self.is_taking_words = false;
        self.undo.pop().inspect(|_| self.redo.push(present))
    }

    pub(super) fn redo(&mut self, present: Screen) -> Option<Screen> {
        self.is_taking_words = false;
        self.redo.pop().inspect(|_| self.undo.push(present))
    }

    pub(super) fn screens_mut(&mut self) -> impl Iterator<Item = &mut Screen> {
        self.undo.iter_mut().chain(&mut self.redo)
    }
}
