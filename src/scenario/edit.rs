//! Changing a scenario by changing its text, which keeps the author's comments and layout.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::{Scenario, Writer, escapes, limits};
use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::formula;
use crate::system::Vector;

/// Keys that say the same thing two ways, so that setting one removes the other.
const RIVALS: [[&str; 2]; 3] = [["steps", "duration"], ["stiffness", "omega"], ["pluck", "mode"]];

/// An oscillator's damping is given in one of three ways, so setting one removes the others.
const WAYS_TO_DAMP: [&str; 3] = ["damping", "oscillator.dashpot", "oscillator.damping_ratio"];

/// Whether two keys, as `--set` takes them, are one.
pub(crate) fn is_the_same_key(a: &str, b: &str) -> bool {
    match [a, b].map(super::equations::line_of) {
        [Some(a), Some(b)] => crate::system::equations::is_the_same_line(a, b),
        _ => names::same(a, b),
    }
}

/// Whether setting the key `a` leaves `b` nothing to say.
pub(super) fn settles(a: &str, b: &str) -> bool {
    let are_among =
        |keys: [&str; 2], rivals: &[&str]| keys.iter().all(|key| rivals.iter().any(|rival| names::same(rival, key)));
    let [(a_table, a_key), (b_table, b_key)] = [a, b].map(|path| path.rsplit_once('.').unwrap_or(("", path)));
    let is_a_line = super::equations::line_of(a).is_some();
    let covers = |all: &str| all.strip_suffix('*').is_some_and(|list| b_table.starts_with(list));
    is_the_same_key(a, b)
        || are_among([a, b], &WAYS_TO_DAMP)
        || (covers(a_table) && names::same(a_key, b_key))
        || (!is_a_line && names::same(a_table, b_table) && RIVALS.iter().any(|pair| are_among([a_key, b_key], pair)))
}

/// What an event does. That leaves out its step, which a change of dt moves.
pub(super) fn doings(event: &dyn TableLike) -> Vec<String> {
    let keys = event.iter().filter(|(key, _)| !names::same(key, "step"));
    keys.map(|(key, item)| format!("{key}={}", item.to_string().trim())).collect()
}

/// A scenario's text while it is being changed. Nothing is checked until the edit ends.
#[derive(Clone)]
pub(crate) struct Edit<'a> {
    pub(super) before: &'a Scenario,
    document: DocumentMut,
}

impl Scenario {
    /// The scenario that results from `change`. Errors carry no place, as nobody saw that text.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut Edit) -> Result<()>) -> Result<Self> {
        self.edit_by(Writer::User, change)
    }

    /// As [`Self::edit`], for a change that a lesson has stored. It keeps the warnings of what has been mended.
    pub(crate) fn edit_as_stored(&self, change: impl FnOnce(&mut Edit) -> Result<()>) -> Result<Self> {
        let changed = self.edit_by(Writer::Program, change)?;
        Ok(changed.noting(self.mendings()))
    }

    /// Whether its text has this key of [`super::KEYS`].
    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.place_of(key).is_some()
    }

    fn edit_by(&self, writer: Writer, change: impl FnOnce(&mut Edit) -> Result<()>) -> Result<Self> {
        let mut edit = Edit::of(self)?;
        change(&mut edit)?;
        edit.finish(writer)
    }

    /// Without the wind, impulses, grabs and cuts that `source` does not have. Changes of a parameter stay.
    pub(crate) fn without_added_events(&self, source: &Self) -> Result<Self> {
        let mut original: DocumentMut = source.to_toml().parse().unwrap_or_default();
        let events = spelling(original.as_table(), "event").and_then(|key| members(original.get_mut(&key)?));
        let mut own: Vec<Vec<String>> = events.into_iter().flatten().map(|event| doings(event)).collect();
        self.edit(|edit| {
            edit.retain("event", |_, event| {
                let found = own.iter().position(|known| *known == doings(event)).map(|place| own.remove(place));
                found.is_some() || entry(event, "set").or(entry(event, "dt")).is_some()
            });
            Ok(())
        })
    }

    /// This problem at another time step: the run lasts as long, events keep their times, and
    /// dt events scale with it.
    pub(crate) fn with_dt(&self, dt: f64) -> Result<Self> {
        self.edit(|edit| edit.set_over_the_same_span("dt", dt.into()))
    }
}

/// The key of `table` that is `name` in some spelling.
fn spelling(table: &dyn TableLike, name: &str) -> Option<String> {
    table.iter().map(|(key, _)| key).find(|key| names::same(key, name)).map(str::to_owned)
}

pub(super) fn entry<'a>(table: &'a dyn TableLike, name: &str) -> Option<&'a Item> {
    table.get(&spelling(table, name)?)
}

/// The tables of `[[name]]`, or of a list of inline tables.
fn members(item: &mut Item) -> Option<Vec<&mut dyn TableLike>> {
    match item {
        Item::ArrayOfTables(tables) => Some(tables.iter_mut().map(|table| table as &mut dyn TableLike).collect()),
        Item::Value(Value::Array(values)) => values
            .iter_mut()
            .map(|value| value.as_inline_table_mut().map(|table| table as &mut dyn TableLike))
            .collect(),
        _ => None,
    }
}

pub(super) fn number_in(item: &Item) -> Option<f64> {
    let typed = || item.as_str().and_then(|text| formula::number::evaluate(text).ok());
    item.as_float().or(item.as_integer().map(|integer| integer as f64)).or_else(typed)
}

fn put(table: &mut dyn TableLike, name: &str, value: &Value) {
    for pair in RIVALS.iter().filter(|pair| pair.iter().any(|key| names::same(key, name))) {
        let rival = pair.iter().filter(|key| !names::same(key, name)).find_map(|key| spelling(table, key));
        rival.map(|rival| table.remove(&rival));
    }
    let mut value = value.clone();
    value.decor_mut().clear();
    match spelling(table, name).and_then(|key| table.get_mut(&key)) {
        Some(item) => {
            if let Some(old) = item.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *item = Item::Value(value);
        }
        None => drop(table.insert(name, Item::Value(value))),
    }
}

/// Removes the values under `table` whose dotted paths after `prefix` are `unwanted`, and any table that is left empty.
fn remove_leaves(table: &mut dyn TableLike, prefix: &str, unwanted: &dyn Fn(&str) -> bool) {
    for key in table.iter().map(|(key, _)| key.to_owned()).collect::<Vec<String>>() {
        let path = format!("{prefix}{key}");
        let goes = match table.get_mut(&key).and_then(Item::as_table_like_mut) {
            Some(inner) => {
                remove_leaves(inner, &format!("{path}."), unwanted);
                inner.is_empty()
            }
            None => unwanted(&path),
        };
        goes.then(|| table.remove(&key));
    }
}

fn remove_other_damping(root: &mut Table, path: &str) {
    if !WAYS_TO_DAMP.iter().any(|way| names::same(way, path)) {
        return;
    }
    for way in WAYS_TO_DAMP.into_iter().filter(|way| !names::same(way, path)) {
        let home = match way.split_once('.') {
            Some((table, key)) => spelling(root, table)
                .and_then(|table| root.get_mut(&table)?.as_table_like_mut())
                .map(|table| (table, key)),
            None => Some((&mut *root as &mut dyn TableLike, way)),
        };
        if let Some((table, key)) = home {
            spelling(table, key).map(|key| table.remove(&key));
        }
    }
}

/// Sets `damping`, `oscillator.x0`, `particle.bob.mass`, `spring.2.stiffness` or `spring.*.dashpot`.
pub(super) fn set(root: &mut Table, path: &str, value: &Value) -> Result<()> {
    let unusable = || {
        let help = tr!(setting_example);
        Error::input(tr!(there_is_no_key_key, key = quote(path))).with_help(help)
    };
    if let Some(line) = super::equations::line_of(path) {
        let text = entry(root, "equations").and_then(Item::as_str).ok_or_else(unusable)?;
        let text = crate::system::equations::rewrite(text, line, &super::equations::as_formula(value))?;
        put(root, "equations", &text.into());
        return Ok(());
    }
    remove_other_damping(root, path);
    match crate::base::text::plain_text(path).split('.').map(str::trim).collect::<Vec<&str>>()[..] {
        [key] => put(root, key, value),
        [table, key] => {
            let table = spelling(root, table).unwrap_or_else(|| table.to_owned());
            put(root.entry(&table).or_insert(toml_edit::table()).as_table_like_mut().ok_or_else(unusable)?, key, value);
        }
        [list, which, key] => {
            let all = spelling(root, list).and_then(|list| members(root.get_mut(&list)?)).ok_or_else(unusable)?;
            let mut found = false;
            for (index, member) in all.into_iter().enumerate() {
                let name =
                    entry(member, "name").and_then(Item::as_str).map_or(format!("p{}", index + 1), str::to_owned);
                if which == "*" || which.parse() == Ok(index + 1) || names::same(&name, which) {
                    put(member, key, value);
                    found = true;
                }
            }
            found.then_some(()).ok_or_else(unusable)?;
        }
        _ => return Err(unusable()),
    }
    Ok(())
}

impl<'a> Edit<'a> {
    pub(super) fn of(before: &'a Scenario) -> Result<Self> {
        let document = before.to_toml().parse().map_err(|error: toml_edit::TomlError| Error::input(error.message()))?;
        Ok(Self { before, document })
    }

    pub(super) fn text(&self) -> String {
        self.document.to_string()
    }

    pub(super) fn finish(self, writer: Writer) -> Result<Scenario> {
        Scenario::read(&self.text(), None, writer).map_err(Error::unplaced)
    }

    /// What was typed, as a TOML value if it is one and as text otherwise, so `1/60` needs no quotes.
    pub(crate) fn typed(text: &str) -> Value {
        let text = text.trim();
        let plain = crate::base::text::plain_text(text);
        let list = plain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|rest| !rest.contains('['));
        text.parse().or_else(|_| plain.parse()).unwrap_or_else(|_: toml_edit::TomlError| match list {
            Some(parts) => parts.split(',').map(Self::typed).collect(),
            None => text.into(),
        })
    }

    /// A vector as this scenario's files write it.
    pub(crate) fn vector(&self, vector: Vector) -> Value {
        match self.before.system().dimension {
            1 => vector.x.into(),
            dimension => vector.to_array().into_iter().take(dimension).collect(),
        }
    }

    pub(crate) fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        if let Some((_, key)) = path.split_once('.').filter(|(table, _)| names::same(table, "vary")) {
            return self.vary(key, value.into());
        } else if names::same(path, "track") {
            self.fix_drive()?;
        }
        self.stop_varying(path);
        set(&mut self.document, path, &value.into())
    }

    fn varied(&mut self) -> Option<&mut dyn TableLike> {
        spelling(self.document.as_table(), "vary").and_then(|key| self.document.get_mut(&key)?.as_table_like_mut())
    }

    fn stop_varying(&mut self, path: &str) {
        let Some(table) = self.varied() else { return };
        remove_leaves(table, "", &|varied| settles(path, varied));
        if table.is_empty() {
            self.remove("vary");
        }
    }

    /// Gives `path` a list of values in the table `vary`, in place of any list that it has.
    pub(super) fn vary(&mut self, path: &str, values: Value) -> Result<()> {
        let path = path.trim();
        if let Some(first) = self.before.variation_of(path).and_then(|old| old.choices[0].number)
            && super::equations::line_of(path).is_some()
        {
            self.set(path, first)?;
        }
        match self.varied() {
            Some(table) => {
                remove_leaves(table, "", &|varied| varied != path && settles(path, varied));
                table.insert(path, Item::Value(values.decorated(" ", "")));
            }
            None => put(self.document.as_table_mut(), "vary", &InlineTable::from_iter([(path, values)]).into()),
        }
        if let Some(table) = self.varied() {
            table.fmt();
        }
        Ok(())
    }

    pub(crate) fn set_typed(&mut self, path: &str, text: &str) -> Result<()> {
        if text.trim().parse::<Value>().is_ok() {
            escapes::check_string(text.trim(), 0..text.trim().len(), escapes::gives_lines(path))?;
        }
        let key = path.rsplit('.').next().unwrap_or(path);
        let is_text = ["title", "name", "track", "particle", "equations"].iter().any(|name| names::same(name, key))
            && super::equations::line_of(path).is_none();
        self.set(
            path,
            Some(Self::typed(text)).filter(|value| !is_text || value.is_str()).unwrap_or_else(|| text.into()),
        )
    }

    /// A drive with no `particle` acts on the file's own track, and must not follow a new one.
    fn fix_drive(&mut self) -> Result<()> {
        match entry(self.document.as_table(), "drive").and_then(Item::as_table_like) {
            Some(table) if entry(table, "particle").is_none() => {
                self.set("drive.particle", &self.before.system().followed)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn has(&self, key: &str) -> bool {
        entry(self.document.as_table(), key).is_some()
    }

    pub(crate) fn remove(&mut self, key: &str) {
        spelling(self.document.as_table(), key).map(|key| self.document.remove(&key));
    }

    /// Drops the comment at the top, for a text that is about to describe another system.
    pub(super) fn forget_heading(&mut self) {
        if let Some((mut key, _)) = self.document.iter_mut().next() {
            key.leaf_decor_mut().clear();
        }
    }

    /// Restates a length given in steps as a duration, so that it outlasts a change of dt.
    pub(crate) fn keep_duration(&mut self) -> Result<()> {
        match entry(self.document.as_table(), "steps") {
            Some(_) => self.set("duration", self.before.span().length()),
            None => Ok(()),
        }
    }

    /// As [`Self::set`], but under another dt the run lasts as long and its events keep their times.
    pub(super) fn set_over_the_same_span(&mut self, path: &str, value: Value) -> Result<()> {
        if !is_the_same_key(path, "dt") {
            return self.set(path, value);
        }
        self.keep_duration()?;
        self.set_dt(value)
    }

    /// The first time step, as the text has it now.
    pub(super) fn dt(&self) -> f64 {
        entry(self.document.as_table(), "dt").and_then(number_in).filter(|&dt| dt > 0.0).unwrap_or(self.before.dt())
    }

    /// Sets the first time step. Events keep their times, to the nearest step, and dt events scale.
    pub(crate) fn set_dt(&mut self, value: Value) -> Result<()> {
        let dt = number_in(&Item::Value(value.clone())).filter(|dt| dt.is_finite() && *dt > 0.0);
        self.set("dt", value)?;
        // A bad value is reported when the edit ends.
        let Some(dt) = dt.filter(|&dt| dt != self.before.dt()) else { return Ok(()) };
        let old = self.before.schedule();
        let scale = dt / self.before.dt();
        let new = old.rescaled(dt);
        for event in self.list("event") {
            let step = entry(event, "step").and_then(number_in).unwrap_or(0.0) as u64;
            put(event, "step", &(old.step_on(&new, step).min(limits::STEPS) as i64).into());
            if let Some(later_dt) = entry(event, "dt").and_then(number_in) {
                put(event, "dt", &(later_dt * scale).into());
            }
        }
        Ok(())
    }

    fn list(&mut self, name: &str) -> Vec<&mut dyn TableLike> {
        spelling(self.document.as_table(), name)
            .and_then(|key| members(self.document.get_mut(&key)?))
            .unwrap_or_default()
    }

    /// Adds a `[[name]]` table.
    pub(crate) fn push<'k>(&mut self, name: &str, keys: impl IntoIterator<Item = (&'k str, Value)>) {
        let key = spelling(self.document.as_table(), name).unwrap_or_else(|| name.to_owned());
        match self.document.entry(&key).or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
            Item::ArrayOfTables(tables) => tables.push(keys.into_iter().collect()),
            Item::Value(Value::Array(values)) => values.push(keys.into_iter().collect::<InlineTable>()),
            _ => {}
        }
    }

    /// Keeps those `[[name]]` tables for which `keep` holds, given their place in the list.
    pub(crate) fn retain(&mut self, name: &str, mut keep: impl FnMut(usize, &dyn TableLike) -> bool) {
        let mut index = 0..;
        let mut keep = |table: &dyn TableLike| index.next().is_some_and(|index| keep(index, table));
        match spelling(self.document.as_table(), name).and_then(|key| self.document.get_mut(&key)) {
            Some(Item::ArrayOfTables(tables)) => tables.retain(|table| keep(table)),
            Some(Item::Value(Value::Array(values))) => {
                values.retain(|value| value.as_inline_table().is_some_and(|table| keep(table)))
            }
            _ => {}
        }
    }

    /// Adds an event before the step `step → step + 1`.
    pub(crate) fn add_event<'k>(&mut self, step: u64, keys: impl IntoIterator<Item = (&'k str, Value)>) {
        self.push("event", [("step", Value::from(step as i64))].into_iter().chain(keys));
    }

    /// Keeps the events for which `keep` holds, given their step and their table.
    pub(crate) fn retain_events(&mut self, keep: impl Fn(u64, &dyn TableLike) -> bool) {
        self.retain("event", |_, event| keep(entry(event, "step").and_then(number_in).unwrap_or(0.0) as u64, event));
    }

    /// Changes a key from `step` on, as an event. It takes the place of one that did so at that step.
    pub(crate) fn set_from(&mut self, step: u64, path: &str, value: Value) {
        let (key, value) = match path {
            "dt" => ("dt", value),
            _ => ("set", InlineTable::from_iter([(path, value)]).into()),
        };
        let sets_only_it =
            |item: &Item| item.as_table_like().is_none_or(|set| set.len() == 1 && set.contains_key(path));
        self.retain_events(|at, event| !(at == step && event.len() == 2 && event.get(key).is_some_and(sets_only_it)));
        self.add_event(step, [(key, value)]);
    }
}
