//! What the step inspector is showing. It is a part of the view, so that undo, a reload, a link and a lesson keep it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::base::text::names;
use crate::scenario::{LaneSpec, Scenario};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Inspection {
    /// The id of the inspected lane, by default the first, and of the one beside it.
    pub method: Option<String>,
    pub beside: Option<String>,
    /// How many rows of the step at the cursor are worked out. By default all of them are.
    pub line: Option<usize>,
    pub tab: InspectorTab,
    /// Significant digits, which [`Self::digits`] keeps within bounds.
    pub digits: usize,
    /// The first step in the table, which by default follows the cursor, and how many steps it has.
    pub from_step: Option<u64>,
    pub steps: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum InspectorTab {
    Lines,
    Table,
    Source,
}

impl Default for Inspection {
    fn default() -> Self {
        Self {
            method: None,
            beside: None,
            line: None,
            tab: InspectorTab::Lines,
            digits: 6,
            from_step: None,
            steps: 100,
        }
    }
}

impl Inspection {
    /// Seventeen digits tell any two numbers apart.
    pub(crate) const DIGITS: RangeInclusive<usize> = 3..=17;

    pub(crate) fn digits(&self) -> usize {
        self.digits.clamp(*Self::DIGITS.start(), *Self::DIGITS.end())
    }

    /// The inspected lane, and any other that stands beside it. A lesson may spell their names in any way.
    pub(crate) fn lanes(&self, scenario: &Scenario) -> (usize, Option<usize>) {
        let find = |name: &Option<String>| {
            let with_id = |id: &str| scenario.lanes().iter().position(|spec| names::same(&spec.id(), id));
            let name = name.as_deref()?;
            with_id(name).or_else(|| {
                // A lane's id changes with its tolerance or its iterations.
                let named = scenario.lane_named(name)?;
                let has_its_method = |spec: &LaneSpec| spec.method.untuned() == named.method.untuned();
                with_id(&named.id()).or_else(|| scenario.lanes().iter().position(has_its_method))
            })
        };
        let lane = find(&self.method).unwrap_or(0);
        (lane, find(&self.beside).filter(|other| *other != lane))
    }
}
