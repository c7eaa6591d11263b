//! "Add this view as a beat": what is on screen as text for a lesson file.

use super::{Lesson, parse, view};
use crate::base::i18n::tr;
use crate::document::{Origin, export};
use crate::plots::View;
use crate::scenario::{Edit, Scenario};

/// A beat that gives this scenario and view wherever it is pasted, and needs no other file. `source`
/// is the scenario as its origin holds it.
pub(crate) fn beat_text(origin: &Origin, source: &Scenario, scenario: &Scenario, view: &View) -> String {
    let beat = |mut lines: Vec<String>| {
        lines.extend(view::lines(view));
        lines.extend(view.step.map(|step| format!("step = {}", step.min(scenario.steps()))));
        let block = lines.join("\n");
        let backticks = block.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(backticks.max(2) + 1);
        let heading = tr!(a_new_beat);
        let prose = tr!(say_what_to_look_for);
        format!("## {heading}\n\n{prose}\n\n{fence}toml {}\n{block}\n{fence}\n", parse::FENCE)
    };
    let reads_back = |text: &String| {
        Lesson::parse(text).is_ok_and(|lesson| lesson.beats.iter().all(|beat| beat.scenario == *scenario))
    };

    let by_name = || {
        let Origin::Builtin(name) = origin else { return None };
        let line = |(key, value): (String, String)| format!("{key} = {}", Edit::typed(&value));
        let changes = export::changes(source, scenario)?.into_iter().map(line);
        Some(beat([format!("scenario = \"{name}\"")].into_iter().chain(changes).collect())).filter(reads_back)
    };
    let in_full = || Some(beat(vec![format!("scenario = '''\n{}'''", scenario.to_toml())])).filter(reads_back);
    let escaped = || beat(vec![format!("scenario = {}", toml_edit::Value::from(scenario.to_toml()))]);
    by_name().or_else(in_full).unwrap_or_else(escaped)
}
