//! The settings that several windows or tabs share, and how each adds its own without taking another's away.
//!
//! One piece of work stands at the top level and opens at the next start. Whatever it displaces moves to `recent`.

use serde_json::{Map, Value, json};

const MOST_RECENT: usize = 20;
/// Of all the recent work together. A browser stores only about five million characters for a site.
const MOST_RECENT_BYTES: usize = 1_500_000;
/// Writing that is not running yet.
pub(super) const DRAFTS: [&str; 3] = ["rule", "equations", "sketch"];
const WORK: [&str; 15] = [
    "id",
    "title",
    "own",
    "saved",
    "origin",
    "source",
    "experiment",
    "step",
    "speed",
    "inspect",
    "lesson",
    "rule",
    "equations",
    "sketch",
    "homework",
];

/// The keys of the settings that belong to the work, or else the others.
pub(super) fn part(settings: &Value, of_the_work: bool) -> Value {
    let all = settings.as_object().into_iter().flatten();
    all.filter(|(key, _)| WORK.contains(&key.as_str()) == of_the_work)
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

/// Whether it holds anything that could not be opened again from elsewhere. Older settings do not say, and so count.
fn is_worth_keeping(work: &Value) -> bool {
    work["experiment"].is_string() && (work["own"] != false || DRAFTS.iter().any(|&draft| !work[draft].is_null()))
}

pub(super) fn is_the_same_work(a: &Value, b: &Value) -> bool {
    DRAFTS.iter().chain(&["experiment"]).all(|&key| a[key] == b[key])
}

/// Makes in `shared` the changes that lead from `before` to `after`, and no others.
pub(super) fn carry_changes(shared: &mut Value, before: &Value, after: &Value) {
    let Value::Object(keys) = after else {
        if before != after || shared.is_null() {
            *shared = after.clone();
        }
        return;
    };
    if !shared.is_object() {
        *shared = Map::new().into();
    }
    for (key, value) in keys {
        if shared.get(key).is_some() || before.get(key) != Some(value) || !value.is_object() {
            carry_changes(&mut shared[key], &before[key], value);
        }
    }
    if let Value::Object(shared) = shared {
        shared.retain(|key, _| keys.contains_key(key) || before.get(key).is_none());
    }
}

/// All the stored work that is worth keeping, newest first.
pub(super) fn all_work(shared: &Value) -> Vec<Value> {
    let recent = shared["recent"].as_array().into_iter().flatten().cloned();
    [part(shared, true)].into_iter().chain(recent).filter(is_worth_keeping).collect()
}

/// Adds the work that a window has `set_aside`, oldest first, and puts `latest` at the top level.
pub(super) fn add_work(shared: &mut Value, set_aside: Vec<Value>, latest: Option<Value>) {
    let top = latest.unwrap_or_else(|| {
        set_aside.iter().rfind(|work| work["id"] == shared["id"]).cloned().unwrap_or_else(|| part(shared, true))
    });
    let mut recent: Vec<Value> = Vec::new();
    let mut seen = vec![top["id"].clone()];
    let mut bytes = 0;
    for work in set_aside.into_iter().rev().chain(all_work(shared)) {
        // Work from older settings has no id.
        let is_known = work == top || (!work["id"].is_null() && seen.contains(&work["id"]));
        seen.push(work["id"].clone());
        if !is_known && is_worth_keeping(&work) && !recent.iter().any(|newer| is_the_same_work(newer, &work)) {
            bytes += work.to_string().len();
            recent.extend(
                (recent.is_empty() || (recent.len() < MOST_RECENT && bytes <= MOST_RECENT_BYTES)).then_some(work),
            );
        }
    }
    *shared = part(shared, false);
    for (key, value) in top.as_object().into_iter().flatten() {
        shared[key] = value.clone();
    }
    shared["recent"] = json!(recent);
}
