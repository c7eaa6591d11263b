//! The work of a program, in an order in which most tasks use the result of the one before.
//!
//! Every sum, difference, product and change of sign becomes `a·b + c·d`. Multiplying by 1 and adding −0 change no bit,
//! nor does moving a sign from a product to one of its factors. So every operation is rounded as it would be alone.

use super::{Binary, Graph, NodeId, Operation, Unary};

#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    /// Of two products.
    Sum([[NodeId; 2]; 2]),
    Unary(Unary, NodeId),
    Binary(Binary, [NodeId; 2]),
    /// `−a/b`, which is how most forces are written.
    MinusQuotient([NodeId; 2]),
}

impl Work {
    pub(super) fn operands(&self) -> &[NodeId] {
        match self {
            Self::Sum(products) => products.as_flattened(),
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) | Self::MinusQuotient(operands) => operands,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub work: Work,
    pub to: NodeId,
    /// Whether its result is needed only once, and by the next task.
    pub is_passing: bool,
}

/// The tasks that work out `outputs`, and the [`super::Program::cost`] of those. That does not depend on where signs go.
pub(super) fn schedule(graph: &mut Graph, outputs: &[NodeId]) -> (Vec<Task>, usize) {
    let (tasks, cost) = tasks(graph, outputs);
    (in_chains(&tasks, graph.len()), cost)
}

/// In the order of the graph.
fn tasks(graph: &mut Graph, outputs: &[NodeId]) -> (Vec<Task>, usize) {
    let needed = graph.needed_for(outputs);
    let mut uses = vec![0_u32; graph.len()];
    for id in needed.iter().flat_map(|&id| graph.operation(id).operands()).chain(outputs.iter().copied()) {
        uses[id.index()] += 1;
    }
    let [one, minus_one, minus_zero] = [1.0, -1.0, -0.0].map(|value| graph.constant(value));
    let nothing = [minus_zero, one];
    // From the end, so that a product is known to be part of a later sum before its own turn comes.
    let mut is_merged = vec![false; uses.len()];
    let (mut tasks, mut extra) = (Vec::new(), 0_isize);
    for &to in needed.iter().rev() {
        if is_merged[to.index()] {
            continue;
        }
        let operation = graph.operation(to);
        let mut product = |term: NodeId, is_subtracted: bool| {
            let whole = [term, if is_subtracted { minus_one } else { one }];
            let (Operation::Binary(Binary::Mul, a, b), 1) = (graph.operation(term), uses[term.index()]) else {
                return whole;
            };
            let factors = match (is_subtracted, graph.constant_at(a), graph.constant_at(b)) {
                (false, ..) => [a, b],
                (true, Some(a), _) => [b, graph.constant(-a)],
                (true, _, Some(b)) => [a, graph.constant(-b)],
                (true, None, None) => {
                    extra += 1;
                    return whole;
                }
            };
            is_merged[term.index()] = true;
            factors
        };
        let work = match operation {
            Operation::Constant(_) | Operation::Input => continue,
            Operation::Binary(Binary::Add, a, b) => Work::Sum([product(a, false), product(b, false)]),
            Operation::Binary(Binary::Sub, a, b) => Work::Sum([product(a, false), product(b, true)]),
            Operation::Binary(Binary::Mul, a, b) => Work::Sum([[a, b], nothing]),
            Operation::Unary(Unary::Neg, a) => Work::Sum([product(a, true), nothing]),
            Operation::Unary(operator, a) => Work::Unary(operator, a),
            // If nothing else uses `a`, it may be a product, and is better left to merge with its sign.
            Operation::Binary(Binary::Div, minus, b)
                if let (Operation::Unary(Unary::Neg, a), 1) = (graph.operation(minus), uses[minus.index()])
                    && uses[a.index()] > 1 =>
            {
                is_merged[minus.index()] = true;
                extra -= 1;
                Work::MinusQuotient([a, b])
            }
            Operation::Binary(operator, a, b) => Work::Binary(operator, [a, b]),
        };
        tasks.push(Task { work, to, is_passing: uses[to.index()] == 1 });
    }
    tasks.reverse();
    let cost = tasks.len().saturating_add_signed(-extra);
    (tasks, cost)
}

/// Takes the tasks in their order, but follows each at once with the first that was waiting for it alone.
fn in_chains(tasks: &[Task], nodes: usize) -> Vec<Task> {
    let mut is_known = vec![true; nodes];
    tasks.iter().for_each(|task| is_known[task.to.index()] = false);
    // Each result with the index of a task that uses it.
    let mut uses: Vec<(NodeId, usize)> = Vec::new();
    for (index, task) in tasks.iter().enumerate() {
        uses.extend(task.work.operands().iter().filter(|node| !is_known[node.index()]).map(|&node| (node, index)));
    }
    uses.sort_unstable();
    let mut ordered = Vec::with_capacity(tasks.len());
    for first in tasks {
        let mut next = Some(first).filter(|task| !is_known[task.to.index()]);
        while let Some(&task) = next {
            is_known[task.to.index()] = true;
            let own = uses[uses.partition_point(|(node, _)| *node < task.to)..].iter();
            let mut users = own.take_while(|(node, _)| *node == task.to).map(|&(_, index)| &tasks[index]);
            next = users.find(|user| user.work.operands().iter().all(|node| is_known[node.index()]));
            ordered.push(Task { is_passing: task.is_passing && next.is_some(), ..task });
        }
    }
    ordered
}
