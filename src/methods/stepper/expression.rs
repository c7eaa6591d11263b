//! Array arithmetic that is written down first and worked out later, a short block at a time.
//!
//! `x + v * dt` builds two nodes and touches no array. Working it out block by block keeps the
//! intermediate results in the fastest cache, and does the same operations in the same order as
//! the plain numbers would.

use std::cell::RefCell;
use std::sync::Mutex;

use super::Operand;
use crate::formula::{Binary, Real, Unary};
use crate::numerics::vectorised;

/// Numbers per block: a few blocks fit the first-level cache.
const BLOCK: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) enum Deferred<R> {
    /// One number for every particle.
    Uniform(R),
    Buffer(usize),
    Node(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Node<R> {
    Unary(Unary, Deferred<R>),
    Binary(Binary, Deferred<R>, Deferred<R>),
}

/// A value of the [`Bulk`](super::Bulk) stepper.
#[derive(Clone, Copy)]
pub(crate) struct Handle<'a, R> {
    pub(super) term: Deferred<R>,
    pub(super) nodes: &'a RefCell<Vec<Node<R>>>,
}

impl<R: Real> Handle<'_, R> {
    fn push(self, node: Node<R>) -> Self {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(node);
        Self { term: Deferred::Node(nodes.len() - 1), ..self }
    }
}

impl<R: Real> Operand for Handle<'_, R> {
    fn constant(self, value: f64) -> Self {
        Self { term: Deferred::Uniform(R::of(value)), ..self }
    }

    fn unary(self, operation: Unary) -> Self {
        match self.term {
            Deferred::Uniform(a) => Self { term: Deferred::Uniform(operation.of(a)), ..self },
            a => self.push(Node::Unary(operation, a)),
        }
    }

    fn binary(self, operation: Binary, other: Self) -> Self {
        match (self.term, other.term) {
            (Deferred::Uniform(a), Deferred::Uniform(b)) => {
                Self { term: Deferred::Uniform(operation.of(a, b)), ..self }
            }
            // Multiplication commutes exactly; one order leaves fewer cases below.
            (a @ Deferred::Uniform(_), b) if operation == Binary::Mul => self.push(Node::Binary(operation, b, a)),
            (a, b) => self.push(Node::Binary(operation, a, b)),
        }
    }
}

/// The nodes and arrays that terms refer to.
pub(super) struct Evaluator<'a, R> {
    pub nodes: &'a [Node<R>],
    pub buffers: &'a [Vec<R>],
    /// Blocks for intermediate results, reused by any thread.
    pub spare: &'a Mutex<Vec<Vec<R>>>,
}

impl<R: Real> Evaluator<'_, R> {
    /// Writes the term's entries from `start` on into `out`.
    pub(super) fn write(&self, term: Deferred<R>, start: usize, out: &mut [R]) {
        for (index, block) in out.chunks_mut(BLOCK).enumerate() {
            self.block(term, start + index * BLOCK, block);
        }
    }

    fn block(&self, term: Deferred<R>, start: usize, out: &mut [R]) {
        let node = match term {
            Deferred::Uniform(value) => return out.fill(value),
            Deferred::Buffer(index) => return out.copy_from_slice(&self.buffers[index][start..][..out.len()]),
            Deferred::Node(index) => self.nodes[index],
        };
        match node {
            Node::Unary(operation, a) => {
                self.block(a, start, out);
                out.iter_mut().for_each(|value| *value = operation.of(*value));
            }
            Node::Binary(operation, a, Deferred::Uniform(b)) => match operation {
                Binary::Mul => self.combine(a, a, start, out, move |a, _| a * b),
                Binary::Div => self.combine(a, a, start, out, move |a, _| a / b),
                _ => self.combine(a, a, start, out, move |a, _| operation.of(a, b)),
            },
            Node::Binary(operation, a, b) => match (operation, self.scaled(b)) {
                // Nearly every line of every method is `a + b·scale`, so it gets one loop.
                (Binary::Add, Some((b, scale))) => self.combine(a, b, start, out, move |a, b| a + b * scale),
                (Binary::Sub, Some((b, scale))) => self.combine(a, b, start, out, move |a, b| a - b * scale),
                (Binary::Add, _) => self.combine(a, b, start, out, move |a, b| a + b),
                (Binary::Sub, _) => self.combine(a, b, start, out, move |a, b| a - b),
                (Binary::Mul, _) => self.combine(a, b, start, out, move |a, b| a * b),
                _ => self.combine(a, b, start, out, move |a, b| operation.of(a, b)),
            },
        }
    }

    fn scaled(&self, term: Deferred<R>) -> Option<(Deferred<R>, R)> {
        let Deferred::Node(index) = term else { return None };
        let Node::Binary(Binary::Mul, inner, Deferred::Uniform(scale)) = self.nodes[index] else { return None };
        Some((inner, scale))
    }

    /// `out = operation(a, b)`. Pass one term twice for an operation of one.
    ///
    /// Every closure here captures by value. A number behind a reference might alias `out`, for all
    /// the compiler knows, and the loop would not be vectorised.
    fn combine(
        &self,
        a: Deferred<R>,
        b: Deferred<R>,
        start: usize,
        out: &mut [R],
        operation: impl Fn(R, R) -> R + Copy,
    ) {
        let buffers = self.buffers;
        let len = out.len();
        let stored = |term: Deferred<R>| match term {
            Deferred::Buffer(index) => Some(&buffers[index][start..][..len]),
            _ => None,
        };
        if matches!((a, b), (Deferred::Node(a), Deferred::Node(b)) if a == b) {
            self.block(a, start, out);
            return vectorised(
                #[inline(always)]
                move || out.iter_mut().for_each(|a| *a = operation(*a, *a)),
            );
        }
        let mut scratch = None;
        let b = match stored(b) {
            Some(values) => values,
            None => {
                let reused = self.spare.lock().ok().and_then(|mut spare| spare.pop());
                let block = scratch.insert(reused.unwrap_or_else(|| vec![R::ZERO; BLOCK]));
                self.block(b, start, &mut block[..len]);
                &block[..len]
            }
        };
        if let Some(a) = stored(a) {
            vectorised(
                #[inline(always)]
                move || {
                    out.iter_mut().zip(a).zip(b).for_each(|((out, &a), &b)| *out = operation(a, b));
                },
            );
        } else {
            self.block(a, start, out);
            vectorised(
                #[inline(always)]
                move || out.iter_mut().zip(b).for_each(|(a, &b)| *a = operation(*a, b)),
            );
        }
        if let Some(block) = scratch
            && let Ok(mut spare) = self.spare.lock()
        {
            spare.push(block);
        }
    }
}
