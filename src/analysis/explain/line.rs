//! One line of a step: a name, its formulas and its result.

use super::term::{Expression, Notation, Written};

/// A chain of equals: `x₂ = x + v·dt/2 = 1 + 0·0.1/2 = 1`.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub name: Written,
    /// In symbols. A call to the force has a second one, which opens it up.
    pub formulas: Vec<Written>,
    /// The last formula with this step's numbers, unless that is the result already.
    pub numbers: Option<Written>,
    pub result: Written,
    pub remark: Option<String>,
    /// What to compare the result with.
    pub beside: Vec<Line>,
    /// Where the symbols of the springs come from.
    pub parts: Vec<Line>,
}

impl Line {
    pub(super) fn new(
        notation: Notation,
        name: &Expression,
        formulas: &[Expression],
        numbers: Option<&Expression>,
    ) -> Self {
        let result = notation.numbers(name);
        Self {
            name: notation.symbols(name),
            formulas: formulas.iter().map(|formula| notation.symbols(formula)).filter(|side| *side != result).collect(),
            numbers: numbers.map(|term| notation.numbers(term)).filter(|numbers| *numbers != result),
            result,
            remark: None,
            beside: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// A formula that has no name, and its value.
    pub(super) fn aside(notation: Notation, formula: &Expression, value: f64) -> Self {
        Self { name: notation.symbols(formula), ..Self::new(notation, &Expression::Number(value), &[], Some(formula)) }
    }

    /// What the method says, whatever the numbers.
    pub(super) fn statement(&self) -> (&Written, Option<&Written>) {
        (&self.name, self.formulas.first())
    }

    /// The whole chain as plain text.
    pub(crate) fn plain(&self) -> String {
        [&self.name].into_iter().chain(self.sides()).map(|side| side.plain.as_str()).collect::<Vec<_>>().join(" = ")
    }

    /// Everything after the name, in order.
    pub(super) fn sides(&self) -> impl Iterator<Item = &Written> {
        self.formulas.iter().chain(&self.numbers).chain([&self.result])
    }
}
