//! A graph made ready to run: a list of chains over numbered registers. It has no jumps, so it always ends.
//!
//! Two things cost more than the arithmetic itself: choosing what to do next, and waiting for a result to go to its
//! register and back. So every sum, difference and product has the one form of a [`Link`], and links that feed one
//! another stand in a chain, along which the result is handed on directly.

use super::schedule::{Task, Work, schedule};
use super::{Binary, Graph, NodeId, Operation, Real, Unary};

/// The loops over a chain are written out for so many terms and links. The sums of `rk45` have up to six terms.
const MOST_LINKS: usize = 8;

/// `value = value·factor + term[0]·term[1]`, which is also written to `to`.
#[derive(Clone, Copy, Debug)]
struct Link {
    factor: NodeId,
    term: [NodeId; 2],
    to: NodeId,
}

/// `value = value + node·weight`. It is quicker than a link, since it reads one register and writes none.
#[derive(Clone, Copy, Debug)]
struct Term {
    node: NodeId,
    weight: f64,
}

/// Any other operation on the value. The usual ones stand alone, so that each takes one jump and no call.
#[derive(Clone, Copy, Debug)]
enum Ending {
    None,
    Sqrt,
    Sin,
    /// `value / other` and `other / value`, and the same with a minus before them.
    Over(NodeId),
    Under(NodeId),
    MinusOver(NodeId),
    MinusUnder(NodeId),
    Unary(Unary),
    /// With the other operand after the value, or before it.
    Before(Binary, NodeId),
    After(Binary, NodeId),
}

/// A value goes through its terms, its links and its ending, in that order.
#[derive(Clone, Copy, Debug)]
struct Chain {
    /// Where the value comes from. `None` if it is the one that the last chain ended with.
    first: Option<NodeId>,
    terms: u8,
    links: u8,
    ending: Ending,
    /// Where the result of the ending goes.
    to: NodeId,
}

/// Each node of the graph has the register of its own index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    chains: Vec<Chain>,
    /// Those of each chain in turn.
    terms: Vec<Term>,
    links: Vec<Link>,
    cost: usize,
}

impl Graph {
    /// Registers for the programs that have been made of this graph, with the constants in place.
    pub(crate) fn registers<R: Real>(&self) -> Vec<R> {
        self.ids().map(|id| R::of(self.constant_at(id).unwrap_or(0.0))).collect()
    }

    /// Works out every node, one at a time. It is slower than a program, and leaves no register unset.
    pub(crate) fn evaluate<R: Real>(&self, registers: &mut [R]) {
        for id in self.ids() {
            registers[id.index()] = match self.operation(id) {
                Operation::Input | Operation::Constant(_) => continue,
                Operation::Unary(operator, a) => operator.of(registers[a.index()]),
                Operation::Binary(operator, a, b) => operator.of(registers[a.index()], registers[b.index()]),
            };
        }
    }
}

impl Term {
    /// `None` unless a factor is constant.
    fn of(graph: &Graph, [a, b]: [NodeId; 2]) -> Option<Self> {
        let with = |node: NodeId, weight: NodeId| Some(Self { node, weight: graph.constant_at(weight)? });
        with(a, b).or_else(|| with(b, a))
    }
}

impl Chain {
    fn is_open(&self) -> bool {
        matches!(self.ending, Ending::None) && usize::from(self.terms.max(self.links)) < MOST_LINKS
    }
}

impl Ending {
    #[inline(always)]
    fn of<R: Real>(self, value: R, register: impl Fn(NodeId) -> R) -> R {
        match self {
            Self::None => value,
            Self::Sqrt => value.sqrt(),
            Self::Sin => value.sin(),
            Self::Over(other) => value / register(other),
            Self::Under(other) => register(other) / value,
            Self::MinusOver(other) => -value / register(other),
            Self::MinusUnder(other) => -register(other) / value,
            Self::Unary(operator) => operator.of(value),
            Self::Before(operator, other) => binary(operator, value, register(other)),
            Self::After(operator, other) => binary(operator, register(other), value),
        }
    }
}

#[inline(never)]
fn binary<R: Real>(operator: Binary, a: R, b: R) -> R {
    operator.of(a, b)
}

impl Program {
    /// Works out `outputs`. Other registers that it passes through may be left unset. It adds a few constants to the graph.
    pub(crate) fn new(graph: &mut Graph, outputs: &[NodeId]) -> Self {
        let (tasks, cost) = schedule(graph, outputs);
        let mut program = Self { cost, ..Self::default() };
        let mut last = None;
        for task in tasks {
            if program.add_as_terms(graph, task, last).is_none() {
                program.add(task, last);
            }
            last = Some(task.to);
        }
        program
    }

    /// `last` is the node whose value is at hand. `None` unless the task is a weighted sum that needs no register.
    fn add_as_terms(
        &mut self,
        graph: &mut Graph,
        Task { work, to, is_passing }: Task,
        last: Option<NodeId>,
    ) -> Option<()> {
        let (Work::Sum([a, b]), true) = (work, is_passing) else { return None };
        let terms = [Term::of(graph, a)?, Term::of(graph, b)?];
        if let Some(place) = terms.iter().position(|term| Some(term.node) == last) {
            let chain = self
                .chains
                .last_mut()
                .filter(|chain| chain.is_open() && chain.links == 0 && terms[place].weight == 1.0)?;
            chain.terms += 1;
            self.terms.push(terms[1 - place]);
        } else {
            self.chains.push(Chain { first: Some(graph.constant(-0.0)), terms: 2, links: 0, ending: Ending::None, to });
            self.terms.extend(terms);
        }
        Some(())
    }

    /// Adds the task as a link or an ending.
    fn add(&mut self, Task { work, to, .. }: Task, last: Option<NodeId>) {
        let operands = work.operands();
        let place = operands.iter().position(|&operand| Some(operand) == last).unwrap_or(0);
        let first = Some(operands[place]).filter(|&first| Some(first) != last);
        if first.is_some() || !self.chains.last().is_some_and(Chain::is_open) {
            self.chains.push(Chain { first, terms: 0, links: 0, ending: Ending::None, to });
        }
        let Some(chain) = self.chains.last_mut() else { return };
        chain.to = to;
        chain.ending = match work {
            Work::Sum(products) => {
                self.links.push(Link { factor: products[place / 2][1 - place % 2], term: products[1 - place / 2], to });
                chain.links += 1;
                Ending::None
            }
            Work::Unary(Unary::Sqrt, _) => Ending::Sqrt,
            Work::Unary(Unary::Sin, _) => Ending::Sin,
            Work::Unary(operator, _) => Ending::Unary(operator),
            Work::Binary(Binary::Div, [_, other]) if place == 0 => Ending::Over(other),
            Work::Binary(Binary::Div, [other, _]) => Ending::Under(other),
            Work::MinusQuotient([_, other]) if place == 0 => Ending::MinusOver(other),
            Work::MinusQuotient([other, _]) => Ending::MinusUnder(other),
            Work::Binary(operator, [_, other]) if place == 0 => Ending::Before(operator, other),
            Work::Binary(operator, [other, _]) => Ending::After(operator, other),
        };
    }

    /// Its operations, where a sum counts as one together with its products.
    pub(crate) fn cost(&self) -> usize {
        self.cost
    }

    /// As [`Self::run`] on `N` sets of inputs, which share the cost of choosing what to do.
    pub(crate) fn run_together<const N: usize>(&self, registers: &mut [[f64; N]]) {
        let mut value = [0.0; N];
        let (mut terms, mut links) = (self.terms.iter(), self.links.iter());
        for chain in &self.chains {
            if let Some(first) = chain.first {
                value = registers[first.index()];
            }
            for &Term { node, weight } in terms.by_ref().take(chain.terms.into()) {
                let node = &registers[node.index()];
                value = std::array::from_fn(|i| value[i] + node[i] * weight);
            }
            for &Link { factor, term: [c, d], to } in links.by_ref().take(chain.links.into()) {
                let [factor, c, d] = [factor, c, d].map(|node| &registers[node.index()]);
                value = std::array::from_fn(|i| value[i] * factor[i] + c[i] * d[i]);
                registers[to.index()] = value;
            }
            if !matches!(chain.ending, Ending::None) {
                value = std::array::from_fn(|i| chain.ending.of(value[i], |node| registers[node.index()][i]));
                registers[chain.to.index()] = value;
            }
        }
    }

    #[inline(never)]
    pub(crate) fn run<R: Real>(&self, registers: &mut [R]) {
        let mut value = R::ZERO;
        let (mut later_terms, mut later_links) = (&self.terms[..], &self.links[..]);
        for chain in &self.chains {
            if let Some(first) = chain.first {
                value = registers[first.index()];
            }
            let (terms, links);
            (terms, later_terms) = later_terms.split_at(chain.terms.into());
            for index in 0..MOST_LINKS {
                let Some(&Term { node, weight }) = terms.get(index) else { break };
                value += registers[node.index()] * R::of(weight);
            }
            (links, later_links) = later_links.split_at(chain.links.into());
            for index in 0..MOST_LINKS {
                let Some(&Link { factor, term: [c, d], to }) = links.get(index) else { break };
                value = value * registers[factor.index()] + registers[c.index()] * registers[d.index()];
                registers[to.index()] = value;
            }
            if !matches!(chain.ending, Ending::None) {
                value = chain.ending.of(value, |node| registers[node.index()]);
                registers[chain.to.index()] = value;
            }
        }
    }
}
