//! A system that is typed as equations.
//!
//! `statements` cuts the text into lines, `spelling` settles what their names stand for, `reader` says what each line is,
//! `expand` writes out their loops and functions, and `build` puts their formulas in one graph.
//!
//! The *packed* state is the `y` of an `Ode`: every unknown, and then the derivative of each one of second order.
//!
//! To add a kind of line, make sure that `statements` leaves it whole, add a variant to `LineKind`, and recognise it in
//! `reader`. The compiler then asks how it is shown and how `expand` writes it out. If other lines use its value, give
//! it a variant of `Target`. `rewrite` is how `--set` changes a line. Keep the result in a field of `Equations`, show
//! it to the rest of springlab through `layout` or `ode`, and document it in docs/equations.md.

mod advice;
mod build;
mod clauses;
mod declarations;
mod drawing;
mod events;
mod expand;
mod from_particles;
mod items;
mod layout;
pub(crate) mod limits;
mod lines;
mod lists;
mod ode;
mod reader;
mod rewrite;
mod settings;
mod solve;
mod spelling;
mod statements;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod two_way_tests;
mod variables;
mod when;
mod within_a_step;

use std::collections::HashMap;
use std::sync::Arc;

use lines::{Line, LineKind};
pub(crate) use lists::ValueList;
use ode::Routines;
pub(crate) use reader::{parse_formula, start_in_brackets};
pub(crate) use rewrite::{is_a_start, is_the_same_line, rewrite, right_side};

use super::{Clock, Drawn, Setting, State};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::formula::indexed::{INDEX, split_entry};
use crate::formula::{Binary, Doubt, Formula, Graph, Meaning, Node, NodeId, Source};

#[derive(Debug)]
pub(crate) struct Equations {
    text: String,
    /// In the order of their equations.
    pub unknowns: Vec<Unknown>,
    /// Parameters and named quantities, in the order of their lines.
    pub definitions: Vec<Definition>,
    /// The scenario's `k`, 1/time.
    pub damping: f64,
    /// Each line as it was understood, as TeX and as plain text.
    pub understood: Vec<[String; 2]>,
    /// The lines that have a list of values. Everything else here has the first of each.
    pub lists: Vec<ValueList>,
    /// The lines that set no plain number, as plain text.
    pub formula_lines: Vec<String>,
    /// Of the lines as they were understood, the `when` lines; and the equations with their functions, if it `is_shown_as_typed`.
    motion_lines: Vec<[String; 2]>,
    is_shown_as_typed: bool,
    settings: Vec<Setting>,
    /// Names that were read as products, each with its factors: `xy` as `x·y`.
    readings: Vec<(String, String)>,
    /// The place in [`Self::followable`] of what plots follow, if the scenario names it.
    track: Option<usize>,
    /// The unknown that each velocity of the packed state belongs to.
    second_order: Vec<usize>,
    pub clock: Clock,
    /// What the first loop over equations counts with.
    index_name: String,
    pub graph: Graph,
    /// `t`, and then the packed state.
    pub inputs: Vec<NodeId>,
    /// The text of each operation that has no value for some numbers, such as `sqrt(y)`.
    pub risks: HashMap<NodeId, Arc<str>>,
    /// The rate of change of the packed state, with damping.
    pub slope_nodes: Vec<NodeId>,
    pub energy: Option<NodeId>,
    /// When a run ends, if a line such as `0 ≤ t ≤ 4` says so and the scenario does not.
    pub end: Option<f64>,
    drawings: Vec<(Drawn, Vec<NodeId>)>,
    /// The `when` lines, written out.
    events: Vec<events::EventLine>,
    routines: Routines,
}

#[derive(Clone, Debug)]
pub(crate) struct Unknown {
    pub name: String,
    /// For an unknown of second order, the place of its derivative in the packed state.
    pub velocity: Option<usize>,
    /// Its value and its derivative at the start.
    pub start: [f64; 2],
    /// The left sides that set those two, where each has a line of its own or may be given one.
    start_keys: [Option<String>; 2],
    /// Its highest derivative, without the scenario's damping.
    pub formula: Formula,
    pub node: NodeId,
    /// Its closed form, which depends on `t` alone, and the bytes of the text that name it.
    pub exact: Option<(NodeId, std::ops::Range<usize>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub formula: Formula,
    node: NodeId,
    /// The value of a parameter. A named quantity has none.
    pub value: Option<f64>,
}

impl PartialEq for Equations {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.damping, self.track) == (&other.text, other.damping, other.track)
    }
}

impl Unknown {
    /// Such as `x''`.
    pub(crate) fn highest_derivative(&self) -> String {
        format!("{}{}", self.name, if self.velocity.is_some() { "''" } else { "'" })
    }
}

/// A function's arguments may vary.
fn own_meanings(lines: &[Line]) -> HashMap<String, Meaning> {
    let arguments = lines
        .iter()
        .filter_map(|line| if let LineKind::Function { arguments, .. } = &line.kind { Some(arguments) } else { None });
    arguments.flatten().map(|name| (name.clone(), Meaning::Quantity)).collect()
}

impl Equations {
    /// Reads typed text. Errors point into it.
    pub(crate) fn parse(text: &str, damping: f64) -> Result<Self> {
        let (equations, doubts) = Self::read(text, damping)?;
        Doubt::refuse(&doubts, text).map(|()| equations)
    }

    /// Reads text that may have been stored by an earlier release. Where that can be read in two ways, the equations'
    /// own text has the old reading. Errors and doubts point into `text`.
    pub(crate) fn parse_and_mend(text: &str, damping: f64) -> Result<(Self, Vec<Doubt>)> {
        let (equations, doubts) = Self::read(text, damping)?;
        let Some(first) = doubts.first() else { return Ok((equations, doubts)) };
        let mended = Self::parse(&Doubt::mend(&doubts, text)?, damping).map_err(|_| first.error(text))?;
        Ok((mended, doubts))
    }

    fn read(text: &str, damping: f64) -> Result<(Self, Vec<Doubt>)> {
        crate::base::files::check_size(text.len(), limits::BYTES)?;
        let mut statements = statements::split(text)?;
        let mut lists = lists::take(text, &mut statements)?;
        let time = spelling::name_for_time(&statements);
        let readings = spelling::settle(text, &mut statements, time)?;
        let (lines, parsers) = reader::read(text, &statements)?;
        lists::name(text, &mut lists, &lines)?;
        let mut meanings = own_meanings(&lines);
        let equations = Self { readings, ..build::build(text, lines, lists, time, damping)? };
        for (name, meaning) in equations.meanings() {
            // An entry means what the most changeable of its family does, so that `u[i]` is an unknown beside `u[0] = 0`.
            let family = split_entry(name).map(|(family, ..)| format!("{family}{INDEX}"));
            let known = meanings.entry(family.clone().unwrap_or_else(|| name.to_owned())).or_insert(meaning);
            *known = if family.is_some() { meaning.max(*known) } else { meaning };
        }
        let meaning = |name: &str| meanings.get(spelling::stem(name).0).copied();
        let mut doubts: Vec<Doubt> =
            parsers.iter().flat_map(|parser| parser.doubts(Source::new(text), &meaning)).collect();
        doubts.sort_by_key(|doubt| (doubt.span.start, doubt.span.end));
        // The right side of `a = b = …` is read for each name.
        doubts.dedup();
        Ok((equations, doubts))
    }

    fn meanings(&self) -> impl Iterator<Item = (&str, Meaning)> {
        let defined = self.definitions.iter().map(|definition| {
            (definition.name.as_str(), definition.value.map_or(Meaning::Quantity, |_| Meaning::Parameter))
        });
        self.unknowns.iter().map(|unknown| (unknown.name.as_str(), Meaning::Unknown)).chain(defined)
    }

    /// These equations, with plots following the unknown or the named quantity `name`.
    pub(crate) fn following(self, name: &str) -> Result<Self> {
        let known: Vec<&str> = self.followable().collect();
        let typed = spelling::name(name);
        let exact = known.iter().position(|known| *known == typed);
        let track = exact.or_else(|| known.iter().position(|known| names::same(known, &typed)));
        let track = track.ok_or_else(|| -> Error {
            names::unknown(tr!(no_such_unknown_or_quantity, name = quote(name)), name, &known)
        })?;
        Ok(Self { track: Some(track), routines: Routines::default(), ..self })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// A sentence on the names that were read as something else, if any were.
    pub(crate) fn readings_note(&self) -> Option<String> {
        let pairs = self.readings.iter().take(6).map(|(name, factors)| format!("{name} = {factors}"));
        let list = pairs.collect::<Vec<String>>().join(", ");
        (!list.is_empty()).then(|| tr!(read_as, list = list))
    }

    pub(crate) fn quantities(&self) -> impl Iterator<Item = &Definition> {
        self.definitions.iter().filter(|definition| definition.value.is_none() && definition.name != "energy")
    }

    /// The names of the unknowns, and then those of the named quantities.
    pub(crate) fn followable(&self) -> impl Iterator<Item = &str> {
        let unknowns = self.unknowns.iter().map(|unknown| unknown.name.as_str());
        unknowns.chain(self.quantities().map(|quantity| quantity.name.as_str()))
    }

    /// The name of what plots follow.
    pub(crate) fn followed(&self) -> &str {
        self.followable().nth(self.track()).unwrap_or_default()
    }

    /// Unless the scenario names one, it is the first unknown, or the middle of a profile that begins with that.
    fn track(&self) -> usize {
        let middle =
            || self.profile_entries(0).filter(|_| self.drawings.is_empty()).map(|all| all[(all.len() - 1) / 2].1);
        self.track.or_else(middle).unwrap_or(0)
    }

    /// The length of the packed state.
    pub(crate) fn order(&self) -> usize {
        self.slope_nodes.len()
    }

    fn typed_rates_depend_on(&self, inputs: &[NodeId]) -> bool {
        let rates: Vec<NodeId> = self.unknowns.iter().map(|unknown| unknown.node).collect();
        let depends = self.graph.depending_on(inputs);
        rates.iter().any(|rate| depends[rate.index()])
    }

    pub(crate) fn depends_on_time(&self) -> bool {
        self.typed_rates_depend_on(&self.inputs[..1])
    }

    /// The scenario's damping is apart from the typed formulas, and does not count.
    pub(crate) fn depends_on_velocity(&self) -> bool {
        self.typed_rates_depend_on(&self.inputs[1 + self.unknowns.len()..])
    }

    pub(crate) fn start(&self) -> State {
        let part = |index: usize| self.unknowns.iter().map(|unknown| unknown.start[index]).collect();
        State { x: part(0), v: part(1) }
    }

    pub(crate) fn packed<'a>(&'a self, state: &'a State) -> impl Iterator<Item = f64> + 'a {
        let velocities = self.unknowns.iter().zip(&state.v).filter(|(unknown, _)| unknown.velocity.is_some());
        state.x.iter().copied().chain(velocities.map(|(_, &v)| v))
    }

    /// `packed` gives each number of the packed state.
    #[inline]
    pub(crate) fn unpack(&self, packed: impl Fn(usize) -> f64, state: &mut State) {
        state.x.resize(self.unknowns.len(), 0.0);
        state.v.resize(self.unknowns.len(), 0.0);
        for (index, ((x, v), unknown)) in state.x.iter_mut().zip(&mut state.v).zip(&self.unknowns).enumerate() {
            (*x, *v) = (packed(index), unknown.velocity.map_or(0.0, &packed));
        }
    }

    /// The equations of motion as they are run, as TeX and as plain text. The scenario's damping is part of them,
    /// and the `when` lines follow.
    pub(crate) fn motion(&self) -> impl Iterator<Item = [String; 2]> {
        let written_out = self.unknowns.iter().filter(|_| !self.is_shown_as_typed).map(|unknown| {
            let leaf = |node: Node| Formula { node, span: 0..0 };
            let drag = Formula::binary(
                Binary::Mul,
                leaf(Node::Number(self.damping)),
                leaf(Node::Name(format!("{}'", unknown.name))),
            );
            let is_damped = self.damping > 0.0 && unknown.velocity.is_some();
            let mut right = if is_damped {
                Formula::binary(Binary::Sub, unknown.formula.clone(), drag)
            } else {
                unknown.formula.clone()
            };
            right.rename("t", self.clock.name);
            let left = leaf(Node::Name(unknown.highest_derivative()));
            [format!("{} = {}", left.tex(), right.tex_on_one_line()), format!("{} = {}", left.text(), right.text())]
        });
        written_out.chain(self.motion_lines.iter().cloned())
    }
}
