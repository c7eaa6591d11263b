//! The one grammar of formulas: text → tokens → tree → value, derivative and TeX.
//!
//! Number fields, rules, lesson markers and equations all use it. [`token`] is the only place that deals with how a formula was
//! typed; the tree has plain names and operators. A [`Dialect`] says which short forms a kind of text may use.

mod derivative;
mod doubt;
mod enclosure;
mod graph;
pub(crate) mod greek;
pub(crate) mod indexed;
pub(crate) mod list;
pub(crate) mod literal;
pub(crate) mod number;
mod operation;
mod parse;
mod program;
mod real;
mod routine;
mod schedule;
mod source;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod token;
mod tree;
mod two_ways;
pub(crate) mod write;

pub(crate) use doubt::Doubt;
pub(crate) use enclosure::Enclosure;
pub(crate) use graph::{Graph, NodeId, Operation};
pub(crate) use operation::{Binary, Comparison, Function, Unary};
pub(crate) use parse::{Dialect, Limits, Parser, SyntaxError, SyntaxFault};
pub(crate) use program::Program;
pub(crate) use real::Real;
pub(crate) use routine::Routine;
pub(crate) use source::Source;
pub(crate) use tree::{Formula, Node};
pub(crate) use two_ways::Meaning;
