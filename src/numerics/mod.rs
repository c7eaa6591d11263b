//! General numerical routines, each once. Nothing here knows of systems or methods.

mod bisection;
mod conjugate_gradients;
mod dense;
mod eigenvalues;
mod exponential;
mod factors;
mod growth;
mod matrix;
mod pattern;
mod real_spectrum;
mod sampling;
mod search;
mod vectors;

pub(crate) use bisection::{bisect, try_bisect};
pub(crate) use conjugate_gradients::ConjugateGradients;
pub(crate) use dense::Dense;
pub(crate) use eigenvalues::{eigenvalue_pair, eigenvalues};
pub(crate) use exponential::Exponential;
pub(crate) use factors::{Entries, Factors};
pub(crate) use growth::{fastest_growth, grows_at_most};
pub(crate) use matrix::Matrix;
pub(crate) use pattern::Pattern;
pub(crate) use real_spectrum::ends_of_a_real_spectrum;
pub(crate) use sampling::{extreme_rows, scattered, uneven_weight};
pub(crate) use search::search;
pub(crate) use vectors::{
    bounding_box, convert, distance, dot, largest, largest_of, length, sum_of, update, vectorised, vectorised_if_long,
    worse,
};
