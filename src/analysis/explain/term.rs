//! Formulas, and how they are written: in symbols or with their numbers, as TeX or as plain text.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::base::text::number;
use crate::figure::math;
use crate::formula::write::Binding;
use crate::formula::{Binary, Formula, Function, Node, Unary};
use crate::methods::stepper::{Expr, Trace, TracedValue};
use crate::scenario::Symbols;
use crate::system::Vector;

/// A traced formula, or one of the force laws that the trace does not look inside.
#[derive(Clone, Debug)]
pub(super) enum Expression {
    Number(f64),
    Name(TracedValue),
    /// What an equation is solved for. It stays a symbol among the numbers.
    Unknown(TracedValue),
    /// A name of typed equations. One that `is_symbolic` stays a symbol among the numbers.
    Typed {
        name: Written,
        value: f64,
        is_symbolic: bool,
    },
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<Expression>, Box<Expression>),
    Call(&'static str, Vec<Expression>),
}

impl Expression {
    pub(super) fn scalar(name: &str, value: f64) -> Self {
        Self::Name(TracedValue { name: name.to_owned(), value: Vector::new(value, 0.0, 0.0), is_vector: false })
    }

    pub(super) fn vector(name: &str, value: Vector) -> Self {
        Self::Name(TracedValue { name: name.to_owned(), value, is_vector: true })
    }

    /// A parsed formula, with `named` giving each of its names and `start` each start such as `y(0)`.
    /// `None` if a name or a function is not known.
    pub(super) fn of(
        formula: &Formula,
        named: &dyn Fn(&str) -> Option<Self>,
        start: &dyn Fn(&str) -> Option<Self>,
    ) -> Option<Self> {
        let part = |formula: &Formula| Self::of(formula, named, start);
        Some(match &formula.node {
            Node::Number(value) => Self::Number(*value),
            Node::Name(name) => named(name)?,
            Node::Unary(operation, a) => part(a)?.apply(*operation),
            Node::Binary(operation, a, b) => Self::Binary(*operation, part(a)?.into(), part(b)?.into()),
            Node::Call(name, _) if Function::named(name).is_none() => start(name)?,
            Node::Call(name, arguments) => match (Function::named(name)?, &arguments[..]) {
                (Function::Unary(function), [a]) => part(a)?.apply(function),
                (Function::Binary(function), [a, b]) => Self::Binary(function, part(a)?.into(), part(b)?.into()),
                (Function::If, [test, a, b]) => Self::Call("if", vec![part(test)?, part(a)?, part(b)?]),
                _ => return None,
            },
        })
    }

    /// A traced formula, with `named` giving each of its values.
    pub(super) fn traced(expr: &Expr, named: &dyn Fn(&TracedValue) -> Self) -> Self {
        match expr {
            Expr::Number(value) => Self::Number(*value),
            Expr::Name(value) => named(value),
            Expr::Unary(operation, a) => Self::traced(a, named).apply(*operation),
            Expr::Binary(operation, a, b) => {
                Self::Binary(*operation, Self::traced(a, named).into(), Self::traced(b, named).into())
            }
        }
    }

    pub(super) fn apply(self, operation: Unary) -> Self {
        Self::Unary(operation, self.into())
    }
}

impl From<&Expr> for Expression {
    fn from(expr: &Expr) -> Self {
        Self::traced(expr, &|value| Self::Name(value.clone()))
    }
}

impl Neg for Expression {
    type Output = Self;

    fn neg(self) -> Self {
        self.apply(Unary::Neg)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Expression {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::Binary(Binary::$operator, self.into(), other.into())
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

/// One formula, written for the window and for a terminal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written {
    pub tex: String,
    /// With `*`, `/` and `^`, as a calculator takes it.
    pub plain: String,
}

/// How numbers are written.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    pub digits: usize,
    pub dimension: usize,
    /// How the window names things. A terminal has the method's own names.
    pub names: Option<Names>,
}

/// A course's symbols, with `xₙ₊₁` for the next value. In most courses a prime is a derivative.
#[derive(Clone, Copy)]
pub(super) struct Names {
    pub symbols: Symbols,
    /// How many primes the method's names for the next `x` and the next `v` have.
    pub primes: [usize; 2],
}

impl Names {
    /// A rule gives a name one more prime each time that it assigns to it.
    pub(super) fn of_a_rule(self, trace: &Trace) -> Self {
        let most_primes = |letter: &str| {
            let marks = trace.lines.iter().filter_map(|line| line.result.name.strip_prefix(letter));
            marks.filter(|marks| marks.chars().all(|mark| mark == '\'')).map(str::len).max().unwrap_or(1)
        };
        Self { primes: ["x", "v"].map(most_primes), ..self }
    }

    /// What the window calls a method's name for a value.
    pub(super) fn of(self, name: &str) -> String {
        let stem = name.trim_end_matches('\'');
        let primes = name.len() - stem.len();
        let next = ["x", "v"].iter().position(|letter| *letter == stem).map(|index| self.primes[index]);
        self.symbols.rename(&match (primes, next) {
            (0, Some(_)) => format!("{stem}ₙ"),
            (_, Some(next)) if primes == next => format!("{stem}ₙ₊₁"),
            (_, Some(next)) if primes == next + 1 => format!("{stem}ₙ₊₂"),
            // The rate at which a spring's length changes is a derivative.
            _ if primes == 0 || name == "L'" => name.to_owned(),
            _ => format!("{stem}⁽{}⁾", number::superscript(primes as i32)),
        })
    }
}

/// A symbol such as `x`, `γ` or `Δt` as TeX. It has only letters and digits.
pub(crate) fn symbol_as_tex(symbol: &str) -> String {
    let letter = |letter: char| match letter {
        _ if letter.is_ascii() => letter.to_string(),
        'Δ' => r"\Delta ".to_owned(),
        'Ω' => r"\Omega ".to_owned(),
        'φ' => r"\varphi ".to_owned(),
        'α'..='ω' => letter.to_string(),
        _ => math::literal(&letter.to_string()),
    };
    let letters: String = symbol.chars().map(letter).collect();
    if symbol.len() > 1 && symbol.is_ascii() { format!(r"\mathit{{{letters}}}") } else { letters }
}

impl Notation {
    /// A method's name for a value, as plain text.
    pub(super) fn name(self, name: &str) -> String {
        self.names.map_or_else(|| name.to_owned(), |names| names.of(name))
    }

    pub(super) fn symbols(self, term: &Expression) -> Written {
        self.write(term, false)
    }

    pub(super) fn numbers(self, term: &Expression) -> Written {
        self.write(term, true)
    }

    fn write(self, term: &Expression, numbers: bool) -> Written {
        let [tex, plain] = [true, false].map(|tex| Writer { notation: self, tex, numbers }.term(term).text);
        Written { tex, plain }
    }

    /// A vector in running text, such as `(1, −2)`, with each number written by `number`.
    pub(super) fn tuple(self, vector: Vector, number: fn(f64, usize) -> String) -> String {
        let parts: Vec<String> = (0..self.dimension).map(|axis| number(vector[axis], self.digits)).collect();
        if self.dimension == 1 { parts.concat() } else { format!("({})", parts.join(", ")) }
    }
}

struct Piece {
    text: String,
    binding: Binding,
}

struct Writer {
    notation: Notation,
    tex: bool,
    numbers: bool,
}

impl Writer {
    fn term(&self, term: &Expression) -> Piece {
        self.piece(term, false)
    }

    /// An operand that comes after an operator.
    fn following(&self, term: &Expression, least: Binding) -> String {
        self.bracketed(self.piece(term, true), least)
    }

    /// Two signs never meet: `after_sign`, a negative number is bracketed, as in `1 + (-3)*2`.
    fn piece(&self, term: &Expression, after_sign: bool) -> Piece {
        let atom = |text| Piece { text, binding: Binding::Atom };
        let piece = match term {
            Expression::Number(value) => self.number(*value),
            Expression::Name(quantity) if self.numbers => self.value(quantity),
            Expression::Name(quantity) | Expression::Unknown(quantity) => atom(self.name(quantity)),
            Expression::Typed { value, is_symbolic: false, .. } if self.numbers => self.number(*value),
            Expression::Typed { name, .. } => atom(if self.tex { &name.tex } else { &name.plain }.clone()),
            Expression::Binary(Binary::Add, when, unless)
                if let (Expression::Binary(Binary::When, test, a), Expression::Binary(Binary::Unless, _, b)) =
                    (&**when, &**unless) =>
            {
                self.call("if", [&**test, a, b])
            }
            Expression::Unary(Unary::Neg, a) => {
                Piece { text: format!("-{}", self.following(a, Binding::Product)), binding: Binding::Product }
            }
            Expression::Unary(Unary::Sqrt, a) if self.tex => atom(format!(r"\sqrt{{{}}}", self.term(a).text)),
            Expression::Unary(Unary::Abs, a) if self.tex => atom(format!(r"\left|{}\right|", self.term(a).text)),
            Expression::Unary(function, a) => self.call(Function::Unary(*function).name(), [&**a]),
            Expression::Binary(operation, a, b) => self.binary(*operation, a, b, after_sign),
            Expression::Call(function, arguments) => self.call(function, arguments),
        };
        if after_sign && piece.text.starts_with('-') { atom(self.brackets(&piece.text)) } else { piece }
    }

    fn binary(&self, operation: Binary, a: &Expression, b: &Expression, after_sign: bool) -> Piece {
        let is_sum = |term: &Expression| matches!(term, Expression::Binary(Binary::Add | Binary::Sub, ..));
        // A sum gets brackets of its own, inside which it may start with a minus.
        let factor = || self.bracketed(self.piece(a, after_sign && !is_sum(a)), Binding::Product);
        let (text, binding) = match operation {
            Binary::Add => (format!("{} + {}", self.term(a).text, self.following(b, Binding::Sum)), Binding::Sum),
            Binary::Sub => (format!("{} - {}", self.term(a).text, self.following(b, Binding::Product)), Binding::Sum),
            Binary::Mul => {
                let sign = match (a, b) {
                    _ if !self.tex => "*",
                    (Expression::Number(_), Expression::Name(_) | Expression::Typed { .. }) if !self.numbers => r"\,",
                    _ => r"\cdot ",
                };
                (format!("{}{sign}{}", factor(), self.following(b, Binding::Product)), Binding::Product)
            }
            // A slash keeps `dt/2` on one line; a bar saves the brackets round a sum.
            Binary::Div if self.tex && (is_sum(a) || matches!(b, Expression::Binary(..))) => {
                (format!(r"\dfrac{{{}}}{{{}}}", self.term(a).text, self.term(b).text), Binding::Power)
            }
            Binary::Div => (format!("{}/{}", factor(), self.following(b, Binding::Power)), Binding::Product),
            Binary::Pow => {
                let base = self.following(a, Binding::Atom);
                let text = match self.tex {
                    true => format!("{{{base}}}^{{{}}}", self.term(b).text),
                    false => format!("{base}^{}", self.following(b, Binding::Atom)),
                };
                (text, Binding::Power)
            }
            Binary::Compare(comparison) => (
                format!("{} {} {}", self.term(a).text, comparison.signs()[usize::from(self.tex)], self.term(b).text),
                Binding::Sum,
            ),
            Binary::Min | Binary::Max | Binary::Atan2 | Binary::Mod | Binary::Hypot | Binary::When | Binary::Unless => {
                return self.call(Function::Binary(operation).name(), [a, b]);
            }
        };
        Piece { text, binding }
    }

    fn bracketed(&self, piece: Piece, least: Binding) -> String {
        if piece.binding < least { self.brackets(&piece.text) } else { piece.text }
    }

    fn brackets(&self, text: &str) -> String {
        let tall = self.tex && (text.contains(r"\dfrac") || text.contains(r"\begin"));
        if tall { format!(r"\left({text}\right)") } else { format!("({text})") }
    }

    fn call<'a>(&self, function: &str, arguments: impl IntoIterator<Item = &'a Expression>) -> Piece {
        let arguments: Vec<String> = arguments.into_iter().map(|argument| self.term(argument).text).collect();
        let function =
            if self.tex && function.len() > 1 { format!("\\operatorname{{{function}}}") } else { function.to_owned() };
        Piece { text: format!("{function}{}", self.brackets(&arguments.join(", "))), binding: Binding::Atom }
    }

    fn number(&self, value: f64) -> Piece {
        let text = if self.tex { number::tex } else { number::ascii }(value, self.notation.digits);
        Piece { binding: if text.contains(r"\times") { Binding::Product } else { Binding::Atom }, text }
    }

    fn value(&self, quantity: &TracedValue) -> Piece {
        if !quantity.is_vector || self.notation.dimension == 1 {
            return self.number(quantity.value.x);
        }
        let text = if self.tex {
            // In columns, each coordinate's sum reads along its own row.
            let rows: Vec<_> =
                (0..self.notation.dimension).map(|axis| self.number(quantity.value[axis]).text).collect();
            format!(r"\begin{{pmatrix}}{}\end{{pmatrix}}", rows.join(r"\\"))
        } else {
            self.notation.tuple(quantity.value, number::ascii)
        };
        Piece { text, binding: Binding::Atom }
    }

    /// A letter with subscripts and primes is set as mathematics. Any other name is a student's
    /// own, and stays the text that they typed.
    fn name(&self, quantity: &TracedValue) -> String {
        let names = self.notation.names;
        let name = self.notation.name(&quantity.name);
        if !self.tex {
            return name;
        }
        let (stem, marks) = name.split_at(
            name.find(|mark: char| "'½⁽".contains(mark) || ('₀'..='ₙ').contains(&mark)).unwrap_or(name.len()),
        );
        let is_symbol = stem == "dt"
            || (stem.chars().count() == 1
                && stem.chars().all(|letter| letter.is_ascii_alphabetic() || "Ωφ".contains(letter)))
            || names.is_some_and(|names| names.symbols.letters().iter().any(|letter| letter == stem));
        if !is_symbol {
            return math::literal(&name);
        }
        let [mut lowered, mut raised] = [String::new(), String::new()];
        for mark in marks.chars() {
            match mark {
                '½' => lowered += "1/2",
                '₀'..='₉' => lowered += &(u32::from(mark) - u32::from('₀')).to_string(),
                'ₙ' => lowered += "n",
                '₊' => lowered += "+",
                '₋' => lowered += "-",
                '\'' => raised += r"\prime ",
                _ => match "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾".chars().zip("0123456789()".chars()).find(|(high, _)| *high == mark)
                {
                    Some((_, plain)) => raised.push(plain),
                    None => return math::literal(&name),
                },
            }
        }
        let bold = quantity.is_vector && self.notation.dimension > 1;
        let letter = if bold { format!(r"\boldsymbol{{{}}}", symbol_as_tex(stem)) } else { symbol_as_tex(stem) };
        let script = |sign: char, text: String| if text.is_empty() { text } else { format!("{sign}{{{text}}}") };
        format!("{letter}{}{}", script('^', raised), script('_', lowered))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: Notation = Notation { digits: 6, dimension: 1, names: None };

    #[test]
    fn brackets_stand_only_where_they_are_needed() {
        let [a, b, c] =
            [("a", 2.0), ("b", -3.0), ("c", 4.0)].map(|(name, value)| move || Expression::scalar(name, value));
        let power =
            |base: Expression, exponent: Expression| Expression::Binary(Binary::Pow, base.into(), exponent.into());
        for (term, symbols, numbers) in [
            (a() + b() * (c() / a()), "a + b*c/a", "2 + (-3)*4/2"),
            (a() - (b() - c()), "a - (b - c)", "2 - (-3 - 4)"),
            ((a() + b()) * c(), "(a + b)*c", "(2 + (-3))*4"),
            (a() / (b() * c()), "a/(b*c)", "2/((-3)*4)"),
            (-b() * c(), "-b*c", "-(-3)*4"),
            (-(a() + c()), "-(a + c)", "-(2 + 4)"),
            (power(b(), a()), "b^a", "(-3)^2"),
            (-power(a(), b()), "-a^b", "-2^(-3)"),
            (power(power(a(), c()), a()), "(a^c)^a", "(2^4)^2"),
        ] {
            assert_eq!((&*LINE.symbols(&term).plain, &*LINE.numbers(&term).plain), (symbols, numbers));
        }
    }

    #[test]
    fn a_students_names_stay_text() {
        let tex = |name| LINE.symbols(&Expression::scalar(name, 0.0)).tex;
        assert_eq!(tex("v½"), "v_{1/2}");
        assert_eq!(tex("x''"), r"x^{\prime \prime }");
        assert_eq!(tex("x_old"), r"\text{x\_old}");
        assert_eq!(tex("速度"), r"\text{速度}");
    }
}
