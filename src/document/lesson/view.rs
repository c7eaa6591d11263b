//! The keys `show` and `view` of a beat. `view` has the keys that figures and links store.

use serde_json::Value as Json;
use toml_edit::{Item, TableLike, Value};

use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::formula;
use crate::plots::{PlotKind, View};
use crate::scenario::{Field, Section};
use crate::system::System;

pub(super) fn read(root: &Section, inherited: View, system: &System, text: &str) -> Result<View> {
    let is_list = root.item("show").is_some_and(Item::is_array);
    let mut view = root.get("show", |field| shown(field, is_list, system))?.unwrap_or(inherited);
    if let Some(item) = root.item("view") {
        let wrong = || Error::input(tr!(write_this_as_a_table, heading = "[view]"));
        merge(&mut view, item.as_table_like().ok_or_else(|| root.blame_key("view", wrong()))?, &[], (system, text))?;
        view.words.check("").map_err(|error| root.blame_key("view", error.unplaced()))?;
    }
    Ok(view)
}

/// A list is the rows of the lanes, and one name is a kind that fills the figure.
fn shown(field: Field, is_list: bool, system: &System) -> Result<View> {
    let kind = |field: Field| PlotKind::read(field.text()?, system).map_err(|error| field.blame(error));
    if !is_list {
        return Ok(View { kind: kind(field)?, ..View::default() });
    }
    let mut rows = Vec::new();
    for entry in field.list() {
        match kind(entry)? {
            row if row.is_row() => rows.push(row),
            odd => return Err(entry.blame(Error::input(tr!(kind_cannot_be_a_row, kind = quote(odd.id()))))),
        }
    }
    Ok(View { rows, ..View::default() })
}

/// Sets one key at a time, so that a fault can be placed.
fn merge(view: &mut View, table: &dyn TableLike, path: &[&str], (system, text): (&System, &str)) -> Result<()> {
    for (typed, item) in table.iter() {
        let here = |error: Error| error.at(text, table.key(typed).and_then(|key| key.span()).unwrap_or(0..0));
        let key = match path {
            ["axes" | "x_labels" | "y_labels"] => view.row_named(typed, system).map_err(here)?.key(),
            ["names" | "colours"] => typed.to_owned(),
            _ => names::fold(typed).replace("colors", "colours"),
        };
        let path = [path, &[key.as_str()]].concat();
        match item.as_table_like() {
            Some(inner) => merge(view, inner, &path, (system, text))?,
            _ => *view = with(view, &path, item_as_json(path[0], item)).map_err(here)?,
        }
    }
    Ok(())
}

fn with(view: &View, path: &[&str], value: Json) -> Result<View> {
    let name = quote(&path.join("."));
    let refuse = |cause: serde_json::Error| {
        let cause: String = cause.to_string().chars().filter(|c| !c.is_control()).take(100).collect();
        Error::input(tr!(key_not_allowed_in_view, key = name, cause = cause))
    };
    if value
        .as_array()
        .filter(|_| path != ["dt"])
        .is_some_and(|ends| ends.len() == 2 && ends[0].is_number() && ends[0].as_f64() >= ends[1].as_f64())
    {
        return Err(Error::input(tr!(range_example)));
    }
    let mut stored = serde_json::to_value(view).map_err(refuse)?;
    let mut place = &mut stored;
    for &key in path {
        if !place.is_object() {
            *place = Json::Null;
        }
        // Indexing makes an object of a null, and adds a key that is missing.
        place = &mut place[key];
    }
    *place = value;
    let view: View = serde_json::from_value(stored).map_err(refuse)?;

    // Reading ignores a key that it does not know, which is then missing when the view is written.
    let written = serde_json::to_value(&view).map_err(refuse)?;
    path.iter().try_fold(&written, |parent, &key| {
        parent.get(key).ok_or_else(|| {
            let known: Vec<&str> =
                parent.as_object().into_iter().flat_map(|object| object.keys()).map(String::as_str).collect();
            names::unknown(tr!(the_view_has_no_key_key, key = name), key, &known)
        })
    })?;
    Ok(view)
}

/// `key` is the key of the view that the item stands under.
fn item_as_json(key: &str, item: &Item) -> Json {
    let Ok(value) = item.clone().into_value() else { return Json::Null };
    match (key, &value) {
        ("y", Value::String(_)) => Json::Array(vec![as_typed(&value)]),
        ("dt", Value::Array(_)) => json(&value),
        ("dt", _) => Json::Array(vec![json(&value)]),
        ("legend", Value::String(place)) => names::fold(place.value()).replace('_', "-").into(),
        ("x" | "y" | "x_labels" | "y_labels" | "names" | "colours" | "notes" | "hidden" | "inspector", _) => {
            as_typed(&value)
        }
        _ => json(&value),
    }
}

/// For the user's own words, which stay as they are.
fn as_typed(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Array(values) => values.iter().map(as_typed).collect(),
        Value::InlineTable(table) => {
            Json::Object(table.iter().map(|(key, value)| (key.to_owned(), as_typed(value))).collect())
        }
        other => json(other),
    }
}

fn json(value: &Value) -> Json {
    match value {
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Array(values) => values.iter().map(json).collect(),
        Value::String(text) => match (formula::number::evaluate(text.value()), names::fold(text.value()).as_str()) {
            (Ok(number), _) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
            (Ok(number), _) => number.into(),
            (_, word @ ("true" | "false")) => (word == "true").into(),
            (_, axis @ ("x" | "y" | "z")) => "xyz".find(axis).into(),
            (_, word) => text.value().parse::<PlotKind>().map_or(word.to_owned(), PlotKind::key).into(),
        },
        other => other.to_string().into(),
    }
}

/// The lines that [`read`] turns back into `view`, apart from its cursor.
pub(super) fn lines(view: &View) -> Vec<String> {
    fn differences(path: &str, value: &Json, plain: &Json, lines: &mut Vec<String>) {
        match value {
            Json::Object(keys) => {
                for (key, value) in keys.iter() {
                    differences(&format!("{path}.{}", toml_edit::Key::new(key)), value, &plain[key], lines);
                }
            }

            _ if value != plain && !value.is_null() => lines.push(format!("{path} = {}", spaced(value))),
            _ => {}
        }
    }
    let as_json = |view: &View| serde_json::to_value(view).unwrap_or_default();
    let stored = as_json(&View { step: None, ..view.clone() });
    let (show, plain) = if view.kind == PlotKind::Lanes && view.rows.iter().all(|row| row.is_row()) {
        (&stored["rows"], View { rows: view.rows.clone(), ..View::default() })
    } else {
        (&stored["kind"], View { kind: view.kind, ..View::default() })
    };
    let mut lines = vec![format!("show = {}", spaced(show))];
    differences("view", &stored, &as_json(&plain), &mut lines);
    lines
}

/// A value as TOML writes it.
fn spaced(value: &Json) -> String {
    match value {
        Json::Array(values) => format!("[{}]", values.iter().map(spaced).collect::<Vec<String>>().join(", ")),
        Json::Object(keys) => {
            let pairs: Vec<String> = keys.iter().map(|(key, value)| format!("{key} = {}", spaced(value))).collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        // JSON's numbers and texts are also TOML's.
        other => other.to_string(),
    }
}
