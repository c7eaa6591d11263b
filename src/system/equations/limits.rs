//! What equations may ask for.

pub(crate) const BYTES: usize = 128 << 10;
pub(crate) const LINES: usize = 2000;
pub(crate) const UNKNOWNS: usize = 128;
pub(crate) const NAME_LENGTH: usize = 64;
/// Of an arrow's label, in characters.
pub(crate) const LABEL_LENGTH: usize = 100;
pub(crate) const NESTING: usize = 32;
/// In one side of one line.
pub(crate) const OPERATIONS: usize = 300;
/// In all lines together. What they have in common counts once.
pub(crate) const ALL_OPERATIONS: usize = 20_000;
/// Of a formula that is plotted.
pub(crate) const FORMULA_BYTES: usize = 2 << 10;
