//! A [`Screen`] as the settings hold it. Its keys are a format; any that is missing or damaged has its default.

use serde_json::{Value, json};

use super::work;
use crate::app::homework::HandIns;
use crate::app::lessons::Place;
use crate::app::screen::Screen;
use crate::app::session::{Bench, Provenance};
use crate::base::error::Result;
use crate::document::{Experiment, Origin};
use crate::scenario::{BUILTINS, Scenario};

/// A page knows a file only by its name, and cannot open it again.
const IS_A_PAGE: bool = cfg!(target_arch = "wasm32");

fn stored_origin(origin: &Origin) -> Option<String> {
    match origin {
        Origin::Builtin(name) => Some((*name).to_owned()),
        Origin::File(path) if IS_A_PAGE => Some(path.display().to_string()),
        Origin::File(path) => std::path::absolute(path).ok().map(|path| path.display().to_string()),
        Origin::Elsewhere => None,
    }
}

/// The text of the source is left out where the scenario or the built-in has it.
fn stored_source(Provenance { origin, source, is_a_beat }: &Provenance, scenario: &Scenario) -> Value {
    let text = source.to_toml();
    let is_built_in = BUILTINS.iter().any(|builtin| *origin == Origin::Builtin(builtin.name) && builtin.text == text);
    let is_unchanged = source == scenario;
    json!({"beat": is_a_beat, "unchanged": is_unchanged, "scenario": (!is_built_in && !is_unchanged).then_some(text)})
}

fn provenance(work: &Value, scenario: &Scenario, lesson: Option<&Place>) -> Provenance {
    let name = work["origin"].as_str();
    let reopened = name.and_then(|name| Experiment::open(name.as_ref()).ok());
    let stored = &work["source"];
    // Earlier releases stored no source, and took an open lesson's beat for it.
    let beat = lesson.filter(|_| stored.is_null() && name.is_none()).map(Place::beat);
    let written = match stored["scenario"].as_str() {
        Some(text) => Scenario::from_stored(text).ok(),
        None => (stored["unchanged"] == true).then(|| scenario.clone()),
    };
    let (origin, source) = match reopened {
        // What is on the disk now is what the scenario differs from.
        Some(Experiment { origin: origin @ Origin::File(_), scenario, .. }) => (origin, Some(scenario)),
        Some(Experiment { origin, scenario, .. }) => (origin, written.or(Some(scenario))),
        None => {
            let origin = name.filter(|_| IS_A_PAGE).map_or(Origin::Elsewhere, |name| Origin::File(name.into()));
            (origin, written.or_else(|| Some(beat?.scenario.clone())))
        }
    };
    let is_a_beat = stored["beat"] == true || beat.is_some();
    Provenance { origin, source: source.unwrap_or_else(|| scenario.clone()), is_a_beat }
}

impl Screen {
    pub(super) fn to_stored(&self) -> Value {
        let Self { id, bench: Bench { scenario, figure, provenance, speed, inspecting }, lesson, homework } = self;
        // Work that differs only in its cursor is the same work.
        let mut figure = figure.clone();
        let step = figure.view.step.replace(0);
        json!({
            "id": id,
            "origin": stored_origin(&provenance.origin),
            "source": stored_source(provenance, scenario),
            "experiment": Experiment::store(scenario, &figure),
            "step": step,
            "speed": speed,
            "inspect": inspecting,
            "lesson": lesson.as_ref().map(Place::to_stored),
            "homework": homework.as_ref().map(HandIns::to_stored),
        })
    }

    /// It gets an id of its own, since another window may be showing the same work.
    pub(super) fn from_stored(work: &Value) -> Result<Self> {
        let Bench { scenario, mut figure, speed, .. } =
            Experiment::from_stored(work["experiment"].as_str().unwrap_or_default())?.into();
        figure.view.step = Some(work["step"].as_u64().unwrap_or(0));
        let lesson = Place::from_stored(&work["lesson"]);
        let bench = Bench {
            provenance: provenance(work, &scenario, lesson.as_ref()),
            speed,
            inspecting: work["inspect"] == true,
            scenario,
            figure,
        };
        let bench = bench.at_speed(work["speed"].as_f64());
        Ok(Self { id: work::new_id(), bench, lesson, homework: HandIns::from_stored(&work["homework"]) })
    }
}
