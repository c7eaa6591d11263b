//! What the step inspector is showing. It is a part of the view, so that undo, a reload, a link and a lesson keep it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Inspection {
    /// The id of the inspected lane, by default the first, and of the one beside it.
    pub method: Option<String>,
    pub beside: Option<String>,
    /// How many rows of the step at the cursor are worked out. By default all of them are.
    pub line: Option<usize>,
}
