//! A workbench for teaching numerical integration: one spring-mass system under many methods.
//!
//! The library loads a [`Scenario`], runs it, reads the results and draws figures.
//!
//! ```
//! use springlab::{Run, Scenario};
//!
//! let scenario = Scenario::builtin("free-fall")?.with("methods", "explicit-euler, verlet")?;
//! let mut run = Run::new(&scenario);
//! run.advance(scenario.steps());
//! let fallen: Vec<f64> = run.rows().iter().map(|row| row.position()[0]).collect();
//! assert_eq!(fallen, [450.0, 500.0]);
//!
//! assert!(springlab::plot_svg(&scenario, "drift")?.contains("<svg"));
//! # Ok::<(), springlab::Error>(())
//! ```

// What only the window or only the command line calls is still compiled without it.
#![cfg_attr(any(not(feature = "gui"), target_arch = "wasm32"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "gui")]
mod app;
mod base;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod dev;
mod document;
mod figure;
mod formula;
mod homework;
mod methods;
mod numerics;
mod plots;
mod reference;
mod run;
mod scenario;
mod system;

pub use base::error::{Error, ErrorKind, Result};
pub use document::export::plot_svg;
pub use run::{Row, Run};
pub use scenario::Scenario;

/// Runs the `springlab` program on this process's arguments.
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    cli::main()
}

#[cfg(feature = "bench")]
#[doc(hidden)]
pub use dev::benchmarks::benchmarks;
#[cfg(feature = "fuzz")]
#[doc(hidden)]
pub use dev::fuzz::fuzz;
