//! Lanes in lock step. A run is a pure function of the scenario and the step number.

mod adaptive;
mod background;
mod checkpoints;
mod crossings;
#[cfg(test)]
mod equation_tests;
mod equations;
mod formulas;
mod lane;
mod lane_state;
mod marks;
mod oscillator;
mod own_steps;
mod particles;
mod plot_formula;
mod public;
mod quantity;
mod reach;
mod recorder;
mod recording;
mod setup;
mod simulation;
mod stepping;
#[cfg(test)]
mod tests;
mod timeline;
#[cfg(test)]
mod wall_tests;
mod warnings;

pub(crate) use adaptive::{Estimate, OwnStep, Trial};
pub(crate) use formulas::{FormulaRun, FormulaTable};
pub(crate) use lane::{Lane, Stop};
pub(crate) use own_steps::StepSizes;
pub(crate) use plot_formula::PlotFormula;
pub use public::{Row, Run};
pub(crate) use quantity::{NamedQuantity, Quantity, error};
pub(crate) use recording::Recording;
pub(crate) use setup::Setup;
pub(crate) use simulation::Simulation;
pub(crate) use stepping::StepTrace;
pub(crate) use timeline::Timeline;
pub(crate) use warnings::warnings;
