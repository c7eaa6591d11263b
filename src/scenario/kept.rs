//! Kept runs, which plots draw beside the live one.
//!
//! A `[[kept]]` table is a run as it was, if it has the text of that as its `scenario`. Otherwise it is the live run,
//! and follows that. Its other keys change it, as `--set` does.

use std::sync::Arc;

use toml_edit::{Item, TableLike, Value};

use super::edit::Edit;
use super::section::Section;
use super::{Contents, LaneSpec, Scenario, Writer, limits, syntax};
use crate::base::error::{Error, Result};
use crate::base::i18n::tr;
use crate::base::text::names;
use crate::formula::list;

pub(super) fn tables(item: &Item) -> Option<Vec<&dyn TableLike>> {
    match item {
        Item::ArrayOfTables(tables) => Some(tables.iter().map(|table| table as &dyn TableLike).collect()),
        Item::Value(Value::Array(values)) => {
            values.iter().map(|value| value.as_inline_table().map(|table| table as &dyn TableLike)).collect()
        }
        _ => item.as_table_like().map(|only| vec![only]),
    }
}

impl Scenario {
    /// Each may be a family. It has one lane for each of the live lanes, unless one of those cannot run on it.
    pub(crate) fn kept(&self) -> &[Self] {
        &self.0.kept
    }

    /// This scenario, which was read from `root` without regard to `kept`, with its kept runs.
    pub(super) fn with_kept(self, root: &Section) -> Result<Self> {
        let Some(item) = root.item("kept") else { return Ok(self) };
        let wrong = || root.blame_key("kept", Error::input(tr!(write_this_as_a_table, heading = "[[kept]]")));
        let tables = tables(item).ok_or_else(wrong)?;
        let mut all = [self.runs().len() as u64, self.parts_of_all_runs()];
        list::check_count(all[0] + tables.len() as u64).map_err(|error| root.blame_key("kept", error))?;
        let mut live = Edit::of(&self)?;
        live.remove("kept");
        let mut kept: Vec<Self> = Vec::new();
        for table in tables {
            let run = self.read_kept(table, &live)?;
            all = [all[0] + run.runs().len() as u64, all[1] + run.parts_of_all_runs()];
            let bytes = kept.iter().chain([&run]).map(|run| run.to_toml().len() * run.runs().len()).sum::<usize>();
            list::check_count(all[0])
                .and_then(|()| limits::check(all[1], limits::RETUNED_PARTS, tr!(parts_over_all_runs)))
                .and_then(|()| limits::check(bytes as u64, limits::COMPARED_BYTES, tr!(bytes_over_all_runs)))
                .map_err(|error| root.blame_key("kept", error))?;
            kept.push(self.beside(run));
        }
        Ok(Self(Arc::new(Contents { kept: kept.into(), ..Contents::clone(&self.0) })))
    }

    fn read_kept(&self, table: &dyn TableLike, live: &Edit) -> Result<Self> {
        let text = self.to_toml();
        let (own, changes): (Vec<_>, Vec<_>) =
            syntax::leaves(table).into_iter().partition(|leaf| names::same(&leaf.path, "scenario"));
        let read = |leaf: &syntax::Leaf| {
            let wrong = || Error::input(tr!(key_must_be_expected, key = "`scenario`", expected = tr!(text_in_quotes)));
            let stored = leaf.item.as_str().ok_or_else(wrong)?;
            refuse_nesting(syntax::parse(stored)?.iter().map(|(key, _)| key))?;
            Self::from_stored(stored)
        };
        let whole =
            own.first().map(|leaf| read(leaf).map_err(|error| error.at(text, leaf.span.clone()))).transpose()?;
        let Some(last) = changes.last() else { return whole.map_or_else(|| live.clone().finish(Writer::Program), Ok) };
        let with = |count: usize| {
            let mut edit = whole.as_ref().map_or_else(|| Ok(live.clone()), Edit::of)?;
            for change in &changes[..count] {
                refuse_nesting(change.path.split('.').take(1))?;
                let value = change.item.clone().into_value().unwrap_or_else(|_| Value::from(""));
                edit.set_over_the_same_span(&change.path, value)?;
            }
            edit.finish(Writer::Program)
        };
        limits::check(changes.len() as u64, limits::KEYS_SET, tr!(keys_of_a_kept_run))
            .map_err(|error| error.at(text, last.span.clone()))?;
        with(changes.len()).map_err(|error| {
            let brings_it = |count: &usize| with(*count).is_err_and(|early| early.message() == error.message());
            let culprit = (1..changes.len()).find(brings_it).map_or(last, |count| &changes[count - 1]);
            error.at(text, culprit.span.clone())
        })
    }

    /// `kept` as it is drawn beside this run: following the same thing, and with a lane for each of these.
    fn beside(&self, kept: Self) -> Self {
        let (own, other) = (self.system(), kept.system());
        let follow = |edit: &mut Edit| match own.follows_all {
            true => {
                edit.remove("track");
                Ok(())
            }
            false => edit.set("track", &own.followed),
        };
        let follows_the_same = (own.follows_all, &own.followed) == (other.follows_all, &other.followed);
        let kept = if follows_the_same { kept } else { kept.edit(follow).unwrap_or(kept) };
        // A lane that has been retuned is set against what it was, and a new one runs on the kept problem too.
        let was = |live: &LaneSpec| {
            let is_replaced = |old: &&LaneSpec| {
                old.method.id() == live.method.id() && self.lanes().iter().all(|lane| lane.id() != old.id())
            };
            let same = kept.lanes().iter().find(|old| old.id() == live.id());
            let lane = same.or_else(|| kept.lanes().iter().find(is_replaced)).unwrap_or(live);
            lane.method.runs_on(kept.system()).then(|| lane.clone())
        };
        match self.lanes().iter().map(was).collect::<Option<Vec<LaneSpec>>>() {
            Some(lanes) if lanes != kept.lanes() => kept.under(&lanes),
            _ => kept,
        }
    }

    /// With other lanes in each of its runs. Its text is still that of the original.
    pub(crate) fn under(&self, lanes: &[LaneSpec]) -> Self {
        let mut family = super::family::Family::clone(&self.0.family);
        family.runs.iter_mut().for_each(|run| *run = run.under(lanes));
        Self(Arc::new(Contents { lanes: lanes.to_vec(), family: Arc::new(family), ..Contents::clone(&self.0) }))
    }

    /// Over the runs of its family and those that it keeps.
    pub(crate) fn parts_of_all_runs(&self) -> u64 {
        self.runs().iter().map(Self::parts).chain(self.kept().iter().map(Self::parts_of_all_runs)).sum()
    }
}

fn refuse_nesting<'a>(mut keys: impl Iterator<Item = &'a str>) -> Result<()> {
    if keys.any(|key| names::same(key, "kept")) { Err(Error::input(tr!(a_kept_run_keeps_no_others))) } else { Ok(()) }
}

impl Edit<'_> {
    /// Keeps the run as it was before this edit, unless it is kept already.
    pub(crate) fn keep(&mut self) -> Result<()> {
        let mut alone = Edit::of(self.before)?;
        alone.remove("kept");
        alone.forget_heading();
        let text = alone.text();
        self.retain("kept", |_, table| table.len() > 1 || table.get("scenario").and_then(Item::as_str) != Some(&text));
        self.push("kept", [("scenario", text.into())]);
        Ok(())
    }

    /// Adds a run that is the live one but for these keys.
    pub(crate) fn keep_with<'k>(&mut self, changes: impl IntoIterator<Item = (&'k str, Value)>) {
        self.push("kept", changes);
    }

    /// Removes the kept runs at the places for which `goes` holds.
    pub(crate) fn remove_kept(&mut self, goes: impl Fn(usize) -> bool) {
        if (0..self.before.kept().len()).all(&goes) {
            self.remove("kept");
        }
        self.retain("kept", |place, _| !goes(place));
    }
}
