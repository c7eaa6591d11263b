//! The top level of a scenario file.
//!
//! To add a key, put its name in `KEYS` (after `equations` if it describes particles), or in the list beside its
//! table's reader. Read it with `Section::get`, which gives errors their place. A key of the run becomes a field of
//! `Contents`; one of particles is read in `system.rs`, and one of equations in `equations.rs`.
//!
//! `--set`, undo and links work on the text, so only a key whose text may look like a number needs naming in
//! `set_typed`. For `set` events see `events.rs`, and for a slider `parameters.rs`. Document the key in
//! docs/scenarios.md, and put a sample in a new folder of `tests/stored`.

use toml_edit::Table;

use super::mending::Mendings;
use super::section::{Field, Section};
use super::{Contents, SceneKeys, events, lane_list, limits, rules, shorthands, system};
use crate::base::error::{Error, Result};
use crate::base::files::Folder;
use crate::base::i18n::tr;
use crate::methods::Builtin;
use crate::system::{Precision, Schedule, System, SystemKind};

/// The version of the file format that this release writes, and the newest that it reads.
const FORMAT: i64 = 1;
const DEFAULT_DURATION: f64 = 10.0;

/// Those after `equations` describe particles.
pub(crate) const KEYS: &[&str] = &[
    "format",
    "title",
    "dt",
    "duration",
    "steps",
    "methods",
    "precision",
    "equal_cost",
    "damping",
    "track",
    "event",
    "rule",
    "symbols",
    "vary",
    "kept",
    "equations",
    "oscillator",
    "chain",
    "cloth",
    "particle",
    "spring",
    "gravity",
    "quadratic_drag",
    "drive",
    "walls",
    "scene",
];

pub(super) fn root<'a>(table: &'a Table, text: &'a str) -> Result<Section<'a>> {
    // Before the keys: a newer file is likely to have some that this release does not know.
    if let Some(newer) = table.get("format").filter(|item| item.as_integer().is_some_and(|format| format > FORMAT)) {
        let error = Error::input(tr!(file_has_a_newer_format));
        return Err(error.with_help(tr!(update_springlab)).at(text, newer.span().unwrap_or(0..0)));
    }
    if table.is_empty() {
        return Err(Error::input(tr!(the_scenario_is_empty)));
    }
    Section::new(table, (text, None), KEYS)
}

/// One run, without regard to `vary` and `kept`.
pub(super) fn contents(
    root: &Section,
    table: &Table,
    text: &str,
    folder: Option<&Folder>,
    mendings: &mut Mendings,
) -> Result<Contents> {
    root.get("format", |field| field.whole(1, FORMAT as u64))?;
    let dt = match super::family::first_dt(root, text)? {
        Some(dt) if root.item("dt").is_none() => dt,
        _ => root.require("dt", Field::positive)?,
    };
    let precision = root.get("precision", |field| field.choice(&[("f64", Precision::F64), ("f32", Precision::F32)]))?;
    let precision = precision.unwrap_or_default();
    let rules = rules::read(root, text)?;
    let equations = super::equations::read(root, text, mendings)?.map(System::from);
    let line_up = equations.as_ref().map_or(Builtin::DEFAULT, Builtin::line_up_for_equations);
    let listed = lane_list::read(root, line_up, precision, &lane_list::Sources { rules: &rules, folder, dt })?;
    let equal_cost = root.get("equal_cost", Field::flag)?.unwrap_or(false);
    let check_load = |lanes, load| lane_list::check_load(lanes, load).map_err(|error| root.blame_key("methods", error));
    // The largest cloth takes most of a second to build, so it is weighed first. Equal cost may merge lanes.
    if let Some(load) = shorthands::cloth_load(root).filter(|_| !equal_cost) {
        check_load(&listed, load)?;
    }

    let system = equations.map_or_else(|| system::read(root).map(System::from), Ok)?;
    super::equations::check_lanes(&listed, &system).map_err(|error| root.blame_key("methods", error))?;
    let (events, typed_end, damping_form) = match &system.kind {
        SystemKind::Particles(model) => {
            let damping_form = shorthands::oscillator_damping(root, model)?.map(|(form, _)| form);
            (events::read(root, table, text, model)?, None, damping_form)
        }
        SystemKind::Equations(equations) => (events::of_equations(root, equations, mendings)?, equations.end, None),
    };
    let schedule = Schedule::new(system.clock.start, dt, events);
    root.either("duration", "steps")?;
    let steps = match root.get("steps", |field| field.whole(0, limits::STEPS))? {
        Some(steps) => steps,
        None => {
            let after = |duration: f64| system.clock.start + duration;
            schedule.step_at(
                root.get("duration", Field::non_negative)?.map(after).or(typed_end).unwrap_or(after(DEFAULT_DURATION)),
            )
        }
    };
    limits::check(steps, limits::STEPS, tr!(steps)).map_err(|error| root.blame_key("dt", error))?;

    let load = lane_list::Load::of(&system);
    let mut lanes = if equal_cost { lane_list::with_equal_cost(&listed, load) } else { listed.clone() };
    if schedule.is_uniform() {
        lane_list::name_step_sizes(&mut lanes, dt);
    }
    check_load(&lanes, load)?;

    let event_tables = root.count("event");
    let has_own_damping = system.damping != root.get("damping", Field::number)?.unwrap_or(0.0);
    let title = root.get("title", Field::text)?.filter(|title| !title.trim().is_empty()).map(str::to_owned);
    let symbols = super::symbols::read(root, &system)?;
    let places = KEYS.iter().filter_map(|&key| Some((key, root.item(key)?.span()?))).collect();
    let text = text.to_owned();
    let scene = scene(root)?;
    Ok(Contents {
        event_tables,
        has_own_damping,
        mendings: Vec::new(),
        family: Default::default(),
        kept: Default::default(),
        text,
        title,
        dt,
        steps,
        system,
        schedule,
        listed,
        lanes,
        rules,
        precision,
        equal_cost,
        places,
        scene,
        symbols,
        damping_form: damping_form.unwrap_or_default(),
    })
}

fn scene(root: &Section) -> Result<SceneKeys> {
    let Some(scene) = root.table("scene", &["y_down", "wind", "impulse"])? else { return Ok(SceneKeys::default()) };
    Ok(SceneKeys {
        y_down: scene.get("y_down", Field::flag)?.unwrap_or(false),
        wind: scene.get("wind", Field::positive)?,
        impulse: scene.get("impulse", Field::positive)?,
    })
}
