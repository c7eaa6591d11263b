//! What can be said about a method and its run.

pub(crate) mod explain;

pub(crate) mod theory;
