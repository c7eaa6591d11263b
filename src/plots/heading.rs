//! What stands over a lane: what its method does in a few words, and its update rule.

use super::lanes::Context;
use crate::analysis::explain;
use crate::base::i18n::tr;
use crate::figure::Phrase;
use crate::methods::Builtin;
use crate::run::{Setup, Simulation};

/// More lines than this would leave the plots no room.
const MOST_LINES: usize = 13;

pub(super) fn about(context: &Context, lane: usize) -> &'static str {
    let scenario = context.timeline.scenario();
    let system = scenario.system_at(context.now.step());
    let spec = &scenario.lanes()[lane];
    match spec.method.builtin() {
        _ if spec.is_adaptive() && spec.method.embedded_pair().is_none() => tr!(chooses_steps_by_halving),
        None if spec.is_adaptive() => tr!(chooses_its_own_steps),
        None => "",
        Some(Builtin::ExplicitEuler) if !system.is_second_order() => tr!(follows_the_slope_at_the_start),
        Some(Builtin::LinearDamping | Builtin::ReciprocalDamping | Builtin::ExponentialDamping)
            if scenario.runs().iter().all(|run| run.system().damping == 0.0) =>
        {
            (Builtin::SemiImplicitEuler.about().in_brief)()
        }
        Some(method) => (method.about().in_brief)(),
    }
}

/// A line cut into names, numbers and single signs.
fn words(line: &str) -> Vec<&str> {
    let is_in_word = |character: char| character.is_alphanumeric() || "₊₋⁽⁾′_.".contains(character);
    let mut words = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let length = if is_in_word(first) {
            rest.find(|next| !is_in_word(next)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (word, after) = rest.split_at(length);
        words.push(word);
        rest = after;
    }
    words
}

/// A line with what differs from the line of the same name in `other` marked: all between their common start and end.
fn marked(line: &str, other: Option<&[String]>) -> Vec<Phrase> {
    let own = words(line);
    let namesake = other.map(|lines| lines.iter().map(|line| words(line)).find(|words| words.first() == own.first()));
    let (start, end) = match &namesake {
        None => (own.len(), 0),
        Some(None) => (0, 0),
        Some(Some(other)) => {
            let start = own.iter().zip(other).take_while(|(a, b)| a == b).count();
            (start, own[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count())
        }
    };
    let parts = [(&own[..start], false), (&own[start..own.len() - end], true), (&own[own.len() - end..], false)];
    parts
        .into_iter()
        .filter(|(words, _)| !words.is_empty())
        .map(|(words, is_marked)| Phrase { text: words.concat(), is_marked })
        .collect()
}

/// Each lane's first step in symbols, marked where it differs from its left neighbour's. The first lane is compared
/// with the second.
pub(super) fn update_rules(setup: &std::sync::Arc<Setup>) -> Vec<Vec<Vec<Phrase>>> {
    let start = Simulation::start(std::sync::Arc::clone(setup));
    let rule = |lane: usize| {
        let mut lines = explain::update_rule(&start, lane);
        if lines.len() > MOST_LINES {
            lines.drain(MOST_LINES - 3..lines.len() - 2);
            lines.insert(MOST_LINES - 3, "…".to_owned());
        }
        lines
    };
    let rules: Vec<Vec<String>> = (0..start.lanes().len()).map(rule).collect();
    let beside = |lane: usize| rules.get(lane.checked_sub(1).unwrap_or(1)).map(Vec::as_slice);
    rules
        .iter()
        .enumerate()
        .map(|(lane, lines)| lines.iter().map(|line| marked(line, beside(lane))).collect())
        .collect()
}
