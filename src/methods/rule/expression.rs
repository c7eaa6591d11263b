//! A formula's tree as instructions. Each part is type-checked as its instruction is written.

use std::ops::Range;

use super::compile::{Compiler, TypedValue};
use super::program::{self, Operation};
use super::{advice, limits};
use crate::base::error::{Result, quote};
use crate::base::i18n::tr;
use crate::formula::{Binary, Formula, Function, Node, Unary};

/// Every name that a rule can call.
pub(super) fn functions() -> Vec<&'static str> {
    ["a", "f", "slope"].into_iter().chain(Function::ALL.iter().map(|(name, _)| *name)).collect()
}

impl Compiler<'_> {
    pub(super) fn formula(&mut self, formula: &Formula) -> Result<TypedValue> {
        let span = formula.span.clone();
        let value = match &formula.node {
            Node::Number(value) => self.constant(*value, span.clone()),
            Node::Name(name) => self.variable(name, &span)?,
            Node::Unary(operator, a) => {
                let a = self.formula(a)?;
                self.unary(*operator, a, span.clone())?
            }
            Node::Binary(operator, a, b) => {
                let a = self.formula(a)?;
                let b = self.formula(b)?;
                self.binary(*operator, a, b)?
            }
            Node::Call(name, arguments) => self.call(name, arguments, span.clone())?,
        };
        Ok(TypedValue { span, ..value })
    }

    fn constant(&mut self, value: f64, span: Range<usize>) -> TypedValue {
        self.emit(Operation::Constant(value), &[], false, span)
    }

    pub(super) fn variable(&mut self, name: &str, span: &Range<usize>) -> Result<TypedValue> {
        match self.lookup(name) {
            Some(value) => Ok(TypedValue { span: span.clone(), ..value.clone() }),
            None if self.program.is_on_the_whole_state && matches!(name, "x" | "v") => {
                Err(advice::mixed_styles(self, span, name))
            }
            None if name == "pi" => Ok(self.constant(std::f64::consts::PI, span.clone())),
            None => Err(advice::unknown_name(self, span, name)),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Formula], span: Range<usize>) -> Result<TypedValue> {
        // `F` is a force in newtons and `A` an amplitude, so only words may differ in case.
        let answers = |known: &&str| {
            *known == name || (known.len() > 1 && !matches!(*known, "slope" | "if") && known.eq_ignore_ascii_case(name))
        };
        let function =
            functions().into_iter().find(answers).ok_or_else(|| advice::unknown_function(self, &span, name))?;
        if arguments.len() > 3 {
            return Err(advice::wrong_arguments(self, function, &span, arguments));
        }
        if self.program.is_on_the_whole_state && matches!(function, "a" | "f") {
            return Err(advice::mixed_styles(self, &span, function));
        }
        if let ("if", [test, a, b]) = (function, arguments) {
            // Both sides are worked out, and the one that is not chosen counts as 0.
            let mut side = |operator: Binary, value: &Formula| {
                self.formula(&Formula::binary(operator, test.clone(), value.clone()))
            };
            let chosen = side(Binary::When, a)?;
            let other = side(Binary::Unless, b)?;
            return self.binary(Binary::Add, chosen, other);
        }
        let values = arguments.iter().map(|argument| self.formula(argument)).collect::<Result<Vec<TypedValue>>>()?;
        let now = TypedValue { register: program::T, is_vector: false, depends: 0, span: span.clone() };
        match (Function::named(function), &values[..]) {
            (None, [y]) if function == "slope" => self.force(function, [y, y, &now], span),
            (None, [y, t]) if function == "slope" => self.force(function, [y, y, t], span),
            (None, _) if function == "slope" => Err(advice::wrong_arguments(self, function, &span, arguments)),
            (None, [x, v]) => self.force(function, [x, v, &now], span),
            // `a(x, v * 0,5)` would pass for a call at time 5.
            (None, [x, v, t]) if advice::decimal_comma_before(self, &arguments[2]).is_none() => {
                self.force(function, [x, v, t], span)
            }
            (Some(Function::Unary(operator)), [a]) => self.unary(operator, a.clone(), span),
            (Some(Function::Binary(operator)), [a, b]) => self.binary(operator, a.clone(), b.clone()),
            _ => Err(advice::wrong_arguments(self, function, &span, arguments)),
        }
    }

    fn count(&mut self, span: &Range<usize>) -> Result<()> {
        self.operations += 1;
        self.source.limit(span, self.operations, limits::OPERATIONS, tr!(operations_in_one_statement))
    }

    fn force(&mut self, function: &str, arguments: [&TypedValue; 3], span: Range<usize>) -> Result<TypedValue> {
        self.count(&span)?;
        self.source.limit(&span, self.times.len() + 1, limits::FORCE_CALLS, tr!(calls_of_a_and_f))?;
        if let Some((wrong, _)) =
            arguments.iter().zip([true, true, false]).find(|(argument, wanted)| argument.is_vector != *wanted)
        {
            let message = if wrong.is_vector { tr!(the_time_must_be_a_scalar) } else { tr!(a_position_or_velocity) };
            return Err(self.source.fault(&wrong.span, message, advice::usage(function)));
        }
        self.times.push(arguments[2].clone());
        let registers = arguments.map(|argument| argument.register);
        let operation = if function == "f" { Operation::Force(registers) } else { Operation::Acceleration(registers) };
        // A slope's state stands for both of the first two arguments, and is used up once.
        Ok(self.emit(operation, &arguments[usize::from(function == "slope")..], true, span))
    }

    fn need_scalar(&self, term: &TypedValue) -> Result<()> {
        if !term.is_vector {
            return Ok(());
        }
        let message = tr!(text_is_a_vector, text = quote(self.source.typed(&term.span)));
        Err(self.source.fault(&term.span, message, tr!(these_take_scalars)))
    }

    fn unary(&mut self, operator: Unary, a: TypedValue, span: Range<usize>) -> Result<TypedValue> {
        self.count(&span)?;
        if operator != Unary::Neg {
            self.need_scalar(&a)?;
        }
        Ok(self.emit(Operation::Unary(operator, a.register), &[&a], a.is_vector, span))
    }

    pub(super) fn binary(&mut self, operator: Binary, a: TypedValue, b: TypedValue) -> Result<TypedValue> {
        let span = a.span.start..b.span.end;
        self.count(&span)?;
        let operation = match operator {
            Binary::Add | Binary::Sub if a.is_vector != b.is_vector => {
                let scalar = if a.is_vector { &b } else { &a };
                let text = quote(self.source.typed(&scalar.span));
                let message = tr!(text_is_a_scalar, text = text);
                let help = tr!(multiply_a_vector_by_the_scalar);
                return Err(self.source.fault(&scalar.span, message, help));
            }
            Binary::Mul if a.is_vector && b.is_vector => {
                let help = tr!(one_side_must_be_a_scalar);
                return Err(self.source.fault(&span, tr!(two_vectors_cannot_be_multiplied), help));
            }
            Binary::Add => Operation::Add(a.register, b.register),
            Binary::Sub => Operation::Sub(a.register, b.register),
            Binary::Mul => Operation::Mul(a.register, b.register),
            Binary::Div => self.need_scalar(&b).map(|()| Operation::Div(a.register, b.register))?,
            _ => {
                self.need_scalar(&a)?;
                self.need_scalar(&b)?;
                Operation::Binary(operator, a.register, b.register)
            }
        };
        Ok(self.emit(operation, &[&a, &b], a.is_vector || b.is_vector, span))
    }
}
