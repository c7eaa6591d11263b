//! Lines to one graph: which unknown each equation is for, and every formula after those that it uses.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::advice;
use super::lines::{Line, LineKind};
use super::spelling::stem;
use super::{Definition, Equations, Routines, Unknown, ValueList, drawing, limits, solve};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::formula::{Binary, Formula, Function, Graph, Node, NodeId, Source, Unary};

/// What a line gives a value to.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Target {
    /// A definition such as `g`, or a highest derivative such as `x''`.
    Name(String),
    /// Of an unknown or its derivative.
    Start(String),
    Exact(String),
    /// The end of time.
    End,
}

impl Target {
    /// The one that this part of a formula uses, if it is a name, `k(t)` or `y(0)`.
    fn used_by(part: &Formula) -> Option<Self> {
        match &part.node {
            Node::Call(name, _) if Function::named(name).is_some() => None,
            Node::Call(name, arguments) if arguments.iter().any(|time| time.node == Node::Number(0.0)) => {
                Some(Self::Start(name.clone()))
            }
            Node::Name(name) | Node::Call(name, _) => Some(Self::Name(name.clone())),
            Node::Number(_) | Node::Unary(..) | Node::Binary(..) => None,
        }
    }

    fn name(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// As the left side of its line.
    fn text(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Start(name) => format!("{name}(0)"),
            Self::Exact(name) => format!("exact {name}"),
            Self::End => "0 <= t".to_owned(),
        }
    }
}

/// A target with the formula that gives it.
struct Item {
    target: Target,
    formula: Formula,
    span: Range<usize>,
}

impl Item {
    /// Its name without primes, and their number: `x` and 2 for the equation `x'' = …`.
    fn unknown(&self) -> (&str, usize) {
        stem(self.target.name().unwrap_or_default())
    }
}

struct Builder<'a> {
    source: Source<'a>,
    graph: Graph,
    /// Each target that has been worked out, and whether it changes during a run.
    values: HashMap<Target, (NodeId, bool)>,
    risks: HashMap<NodeId, Arc<str>>,
    /// For suggestions.
    known: Vec<String>,
}

/// Each highest derivative with its formula, in the order of the equations.
fn derivatives(source: Source, lines: &[Line]) -> Result<Vec<Item>> {
    let motions: Vec<(&Formula, &Formula, &Range<usize>)> = lines
        .iter()
        .filter_map(
            |line| if let LineKind::Motion(left, right) = &line.kind { Some((left, right, &line.span)) } else { None },
        )
        .collect();
    let mut orders: HashMap<&str, usize> = HashMap::new();
    for (name, span) in motions.iter().flat_map(|(left, right, _)| [left.names(), right.names()].concat()) {
        let (unknown, primes) = stem(name);
        if primes > 2 {
            let help = tr!(split_a_third_derivative, name = unknown);
            return Err(source.fault(span, tr!(first_or_second_order_only), help));
        }
        orders.entry(unknown).and_modify(|order| *order = primes.max(*order)).or_insert(primes);
    }
    let is_highest = |name: &str| matches!(stem(name), (unknown, primes @ 1..) if orders.get(unknown) == Some(&primes));
    let alone: HashSet<&str> = motions
        .iter()
        .filter_map(|(left, ..)| if let Node::Name(name) = &left.node { Some(name.as_str()) } else { None })
        .collect();
    let mut items: Vec<Item> = Vec::new();
    for (left, right, span) in motions {
        let is_alone = matches!(left.node, Node::Name(_));
        let used: Vec<&str> = left
            .names()
            .into_iter()
            .chain(if is_alone { Vec::new() } else { right.names() })
            .map(|(name, _)| name)
            .collect();
        let is_free = |name: &&str| {
            is_highest(name)
                && (is_alone || !alone.contains(name))
                && items.iter().all(|item| item.target.name() != Some(name))
        };
        let Some(name) = used.iter().copied().find(is_free) else {
            return Err(match used.iter().map(|name| stem(name)).find(|(_, primes)| *primes > 0) {
                Some((unknown, _)) => {
                    let help = tr!(one_equation_for_each_unknown);
                    source.fault(span, tr!(unknown_has_another_equation, name = quote(unknown)), help)
                }
                None => source.fault(span, tr!(equation_has_no_derivative), tr!(put_the_name_alone_on_the_left)),
            });
        };
        let formula = solve::solve(left, right, name).map_err(|part| {
            let message = tr!(equation_is_not_linear_in, name = quote(name));
            source.fault(&part, message, tr!(solve_it_first, name = quote(name)))
        })?;
        items.push(Item { target: Target::Name(name.to_owned()), formula, span: span.clone() });
        source.limit(span, items.len(), limits::UNKNOWNS, tr!(unknowns))?;
    }
    if items.is_empty() {
        return Err(source.fault(
            &(0..0),
            tr!(no_equation_with_a_derivative),
            tr!(write_line, line = "y' = -y; y(0) = 1"),
        ));
    }
    Ok(items)
}

/// The starts and the definitions. A velocity with no line starts at 0.
fn other_items(source: Source, lines: &[Line], derivatives: &[Item]) -> Result<Vec<Item>> {
    let order_of = |unknown: &str| {
        derivatives.iter().map(Item::unknown).find(|(name, _)| *name == unknown).map(|(_, order)| order)
    };
    let mut items: Vec<Item> = Vec::new();
    let mut seen: HashSet<Target> = HashSet::new();
    for Line { kind, span } in lines {
        let no_unknown = |name: &str| {
            source.fault(
                span,
                tr!(name_is_not_an_unknown, name = quote(name)),
                tr!(give_it_an_equation, name = format!("{name}'")),
            )
        };
        let (target, formula) = match kind {
            LineKind::Start(name, formula) => match (stem(name), order_of(stem(name).0)) {
                ((unknown, _), None) => return Err(no_unknown(unknown)),
                ((_, primes), Some(order)) if primes >= order => {
                    return Err(source.fault(
                        span,
                        tr!(equation_settles_the_start, name = quote(name)),
                        tr!(remove_it),
                    ));
                }
                _ => (Target::Start(name.clone()), formula),
            },
            LineKind::Definition(name, _) if order_of(name).is_some() => {
                let help = tr!(write_a_start_or_a_closed_form, name = name);
                return Err(source.fault(span, tr!(unknown_cannot_be_defined, name = quote(name)), help));
            }
            LineKind::Definition(name, formula) => (Target::Name(name.clone()), formula),
            LineKind::Exact(name, _) if order_of(name).is_none() => return Err(no_unknown(name)),
            LineKind::Exact(name, formula) => (Target::Exact(name.clone()), formula),
            LineKind::Range(formula) => (Target::End, formula),
            LineKind::Motion(..) | LineKind::Draw(..) => continue,
        };
        if !seen.insert(target.clone()) {
            return Err(source.fault(
                span,
                tr!(key_is_given_twice, key = quote(&target.text())),
                tr!(remove_one_of_the_lines),
            ));
        }
        items.push(Item { target, formula: formula.clone(), span: span.clone() });
    }
    for item @ Item { span, .. } in derivatives {
        let (unknown, order) = item.unknown();
        if ["t", "dt", "pi", "energy"].contains(&unknown) || Function::named(unknown).is_some() {
            return Err(source.fault(span, tr!(name_is_reserved, name = quote(unknown)), tr!(choose_another_name)));
        } else if !seen.contains(&Target::Start(unknown.to_owned())) {
            let help = tr!(add_a_line_such_as, name = format!("{unknown}(0)"));
            return Err(source.fault(span, tr!(no_starting_value, name = quote(unknown)), help));
        }
        let velocity = Target::Start(format!("{unknown}'"));
        if order == 2 && !seen.contains(&velocity) {
            items.push(Item {
                target: velocity,
                formula: Formula { node: Node::Number(0.0), span: span.clone() },
                span: span.clone(),
            });
        }
    }
    Ok(items)
}

/// The items' indices, each after those of the items that it uses.
fn in_order(source: Source, items: &[Item]) -> Result<Vec<usize>> {
    let places: HashMap<&Target, usize> = items.iter().enumerate().map(|(index, item)| (&item.target, index)).collect();
    let uses = |index: usize| {
        let mut used: Vec<usize> = Vec::new();
        items[index]
            .formula
            .walk(&mut |part| used.extend(Target::used_by(part).and_then(|target| places.get(&target))));
        used
    };
    let mut order = Vec::new();
    let mut is_done = vec![false; items.len()];
    for first in 0..items.len() {
        // Each item on the path waits for the next, and holds the uses that it has yet to follow.
        let mut path = vec![(first, uses(first))];
        while let Some((index, waiting)) = path.last_mut() {
            let index = *index;
            let Some(next) = waiting.pop() else {
                order.extend((!std::mem::replace(&mut is_done[index], true)).then_some(index));
                path.pop();
                continue;
            };
            if let Some(start) = path.iter().position(|(earlier, _)| *earlier == next) {
                let circle: Vec<String> = path[start..]
                    .iter()
                    .take(8)
                    .map(|(index, _)| *index)
                    .chain([next])
                    .map(|index| items[index].target.text())
                    .collect();
                let help = match circle.iter().all(|name| name.ends_with('\'')) {
                    true => tr!(solve_for_the_highest_derivatives),
                    false => tr!(break_the_circle),
                };
                return Err(source.fault(
                    &items[next].span,
                    tr!(circle_of_definitions, circle = circle.join(" → ")),
                    help,
                ));
            } else if !is_done[next] {
                path.push((next, uses(next)));
            }
        }
    }
    Ok(order)
}

impl Builder<'_> {
    fn look_up(&mut self, target: &Target, span: &Range<usize>) -> Result<(NodeId, bool)> {
        match (self.values.get(target), target.name()) {
            (Some(value), _) => Ok(*value),
            (None, Some("pi")) => Ok((self.graph.constant(std::f64::consts::PI), false)),
            (None, Some("e")) => Ok((self.graph.constant(std::f64::consts::E), false)),
            (None, _) => Err(advice::unknown_name(
                self.source,
                span,
                &target.text(),
                &self.known.iter().map(String::as_str).collect::<Vec<&str>>(),
            )),
        }
    }

    /// Adds a formula to the graph, and says whether it changes during a run. `k(t)` becomes `k·t` or `k` in it.
    fn add(&mut self, formula: &mut Formula) -> Result<(NodeId, bool)> {
        let span = formula.span.clone();
        if let Some(start @ Target::Start(_)) = Target::used_by(formula) {
            return self.look_up(&start, &span);
        }
        let (function, operands): (Function, Vec<&mut Formula>) = match &mut formula.node {
            Node::Number(value) => return Ok((self.graph.constant(*value), false)),
            Node::Name(name) => return self.look_up(&Target::Name(name.clone()), &span),
            Node::Unary(operator, a) => (Function::Unary(*operator), vec![a]),
            Node::Binary(operator, a, b) => (Function::Binary(*operator), vec![a, b]),
            Node::Call(name, arguments) => match Function::named(name) {
                Some(function) => (function, arguments.iter_mut().collect()),
                None => {
                    let (_, varies) = self.look_up(
                        &Target::Name(name.clone()),
                        &(span.start..span.start + self.source.typed(&span).find('(').unwrap_or(0)),
                    )?;
                    let is_factor = !varies || name == "t";
                    let name = Formula { node: Node::Name(name.clone()), span };
                    *formula = match arguments.pop() {
                        Some(time) if is_factor => Formula::binary(Binary::Mul, name, time),
                        _ => name,
                    };
                    return self.add(formula);
                }
            },
        };
        let operands =
            operands.into_iter().map(|operand| self.add(operand)).collect::<Result<Vec<(NodeId, bool)>>>()?;
        let nodes: Vec<NodeId> = operands.iter().map(|(node, _)| *node).collect();
        let node = self
            .graph
            .call(function, &nodes)
            .ok_or_else(|| self.source.wrong_arguments(&span, function.name(), &function.usage()))?;
        self.source.limit(&span, self.graph.len(), limits::ALL_OPERATIONS, tr!(operations_in_all_lines))?;
        if let Function::Unary(Unary::Sqrt | Unary::Ln | Unary::Log10 | Unary::Asin | Unary::Acos)
        | Function::Binary(Binary::Div | Binary::Pow | Binary::Mod) = function
        {
            self.risks.entry(node).or_insert_with(|| quote(&formula.text()).into());
        }
        Ok((node, operands.iter().any(|(_, varies)| *varies)))
    }

    /// Works an item out, and checks that it depends on no more than it may.
    fn add_item(&mut self, item: &mut Item, inputs: &[NodeId]) -> Result<(NodeId, bool)> {
        let (node, varies) = self.add(&mut item.formula)?;
        let name = quote(&item.target.text());
        let constant = self.graph.constant_at(node);
        let (message, help) = match item.target {
            Target::Start(_) if varies => (tr!(start_cannot_vary, name = name), tr!(what_a_start_can_use)),
            Target::End if !constant.is_some_and(|end| end > 0.0) => {
                (tr!(range_must_end_later).to_owned(), tr!(range_of_t_example))
            }
            Target::Exact(_) if self.graph.needed_for(&[node]).iter().any(|node| inputs[1..].contains(node)) => {
                (tr!(closed_form_uses_an_unknown).to_owned(), tr!(what_a_closed_form_can_use))
            }
            _ if constant.is_some_and(|value| !value.is_finite()) => {
                (tr!(text_is_not_a_finite_number, text = name), tr!(look_for_a_division_by_zero))
            }
            _ => return Ok((node, varies)),
        };
        Err(self.source.fault(&item.span, message, help))
    }
}

pub(super) fn build(text: &str, lines: Vec<Line>, lists: Vec<ValueList>, damping: f64) -> Result<Equations> {
    let source = Source::new(text);
    let mut items = derivatives(source, &lines)?;
    let count = items.len();
    items.extend(other_items(source, &lines, &items)?);
    let names: Vec<String> = items[..count].iter().map(|item| item.unknown().0.to_owned()).collect();
    let second_order: Vec<usize> = (0..count).filter(|&index| items[index].unknown().1 == 2).collect();
    let velocities = second_order.iter().map(|&index| format!("{}'", names[index]));
    let given: Vec<String> = ["t".to_owned()].into_iter().chain(names.iter().cloned()).chain(velocities).collect();
    let mut graph = Graph::default();
    let inputs: Vec<NodeId> = given.iter().map(|_| graph.input()).collect();
    let values = given.iter().cloned().map(Target::Name).zip(inputs.iter().map(|&input| (input, true))).collect();
    let known = given[1..]
        .iter()
        .cloned()
        .chain(items.iter().filter_map(|item| item.target.name().map(String::from)))
        .collect();
    let mut builder = Builder { source, graph, values, risks: HashMap::new(), known };
    let velocity_of = |index: usize| second_order.iter().position(|&other| other == index).map(|rank| count + rank);
    let mut typed_rates = vec![inputs[0]; count];
    for index in in_order(source, &items)? {
        let (mut node, varies) = builder.add_item(&mut items[index], &inputs)?;
        if index < count {
            typed_rates[index] = node;
        }
        if let Some(place) = velocity_of(index) {
            let k = builder.graph.constant(damping);
            let drag = builder.graph.binary(Binary::Mul, k, inputs[1 + place]);
            node = builder.graph.binary(Binary::Sub, node, drag);
        }
        builder.values.insert(items[index].target.clone(), (node, varies || index < count));
    }
    let mut drawings = Vec::new();
    let (mut understood, mut formula_lines) = (Vec::new(), Vec::new());
    for mut line in lines {
        let formulas: Vec<&mut Formula> = match &mut line.kind {
            LineKind::Motion(left, right) => vec![left, right],
            LineKind::Range(value)
            | LineKind::Start(_, value)
            | LineKind::Definition(_, value)
            | LineKind::Exact(_, value) => vec![value],
            LineKind::Draw(_, arguments) => arguments.iter_mut().collect(),
        };
        let nodes = formulas.into_iter().map(|formula| Ok(builder.add(formula)?.0)).collect::<Result<Vec<NodeId>>>()?;
        if let LineKind::Draw(drawn, _) = &line.kind {
            drawings.push(drawing::with_ends(drawn, nodes, &mut builder.graph));
        }
        let written = line.understood(lists.iter().find(|list| list.spans[0].start == line.span.start));
        formula_lines.extend(line.has_a_formula().then(|| written[1].clone()));
        understood.push(written);
    }
    let Builder { graph, values, risks, .. } = builder;
    let node = |target: Target| values.get(&target).map(|(node, _)| *node);
    let start = |name: String| node(Target::Start(name)).and_then(|node| graph.constant_at(node)).unwrap_or(0.0);
    let exact =
        |target: Target| Some((values.get(&target)?.0, items.iter().find(|item| item.target == target)?.span.clone()));
    let unknown = |(index, name): (usize, &String)| Unknown {
        name: name.clone(),
        velocity: velocity_of(index),
        start: [start(name.clone()), start(format!("{name}'"))],
        formula: items[index].formula.clone(),
        node: typed_rates[index],
        exact: exact(Target::Exact(name.clone())),
    };
    let highest = |index: usize| values[&items[index].target].0;
    let first_rates =
        (0..count).map(|index| velocity_of(index).map_or_else(|| highest(index), |place| inputs[1 + place]));
    let definition = |item: &Item| {
        let (node, varies) = values[&item.target];
        let value = graph.constant_at(node).filter(|_| !varies);
        Some(Definition { name: item.target.name()?.to_owned(), formula: item.formula.clone(), node, value })
    };
    let equations = Equations {
        text: text.to_owned(),
        unknowns: names.iter().enumerate().map(unknown).collect(),
        definitions: items[count..].iter().filter_map(definition).collect(),
        damping,
        understood,
        lists,
        formula_lines,
        readings: Vec::new(),
        track: None,
        slope_nodes: first_rates.chain(second_order.iter().map(|&index| highest(index))).collect(),
        energy: node(Target::Name("energy".to_owned())),
        end: node(Target::End).and_then(|node| graph.constant_at(node)),
        graph,
        inputs,
        risks,
        drawings,
        routines: Routines::default(),
    };
    check_columns(source, &equations, &items).map_or(Ok(equations), Err)
}

/// The error for an unknown or a quantity whose name is that of another column of the CSV.
fn check_columns(source: Source, equations: &Equations, items: &[Item]) -> Option<Error> {
    let state = equations.state_columns();
    let derivatives =
        state.iter().filter(|(_, place)| *place >= equations.unknowns.len()).map(|(name, _)| name.clone());
    let twins = state.iter().map(|(name, _)| format!("exact_{name}"));
    let fixed = ["method", "step", "error", "drift", "exact_energy"].map(str::to_owned);
    let taken: HashSet<String> = derivatives.chain(twins).chain(fixed).collect();
    let name = equations.followable().find(|name| taken.contains(*name))?;
    let item = items.iter().find(|item| item.unknown().0 == name)?;
    Some(source.fault(&item.span, tr!(name_of_another_column, name = quote(name)), tr!(choose_another_name)))
}
