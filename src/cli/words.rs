//! The flags that put the user's own words in a figure.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::base::text::{names, split_at_mark};
use crate::document::{FigureSettings, export};
use crate::figure::{FontFile, LegendPlace};
use crate::formula;
use crate::plots::{BLOW_UP_MARK, Family, Font, PARTS, PlotKind, View, Words};
use crate::scenario::{Scenario, is_the_same_key};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Words")]
pub(super) struct WordFlags {
    /// The label of the x axis; in `lanes` name the row, as in phase=angle
    #[arg(long, value_name = "[KIND=]TEXT", allow_hyphen_values = true)]
    x_label: Vec<String>,
    /// The label of the y axis
    #[arg(long, value_name = "[KIND=]TEXT", allow_hyphen_values = true)]
    y_label: Vec<String>,
    /// A curve's legend entry. LANE is a lane or its number, `exact`, `blow-up`, a plotted unknown or formula, a varied value such as damping=2, or kept-1
    #[arg(long, value_name = "LANE:TEXT", allow_hyphen_values = true)]
    name: Vec<String>,
    /// A curve's colour, as in rk4:#1f77b4
    #[arg(long, alias = "color", value_name = "LANE:#RRGGBB", allow_hyphen_values = true)]
    colour: Vec<String>,
    /// A note that points at X,Y. In full: [KIND[.LANE]=]X,Y[@RIGHT,UP]:TEXT
    #[arg(long, value_name = "X,Y:TEXT", allow_hyphen_values = true)]
    note: Vec<String>,
    /// top, bottom, left, right, a corner such as top-right, or none
    #[arg(long, value_name = "PLACE")]
    legend: Option<String>,
    /// Take every $…$ as a formula, and refuse one that cannot be typeset
    #[arg(long)]
    math: bool,
    /// serif matches a LaTeX document [default: serif, and sans for slides]
    #[arg(long, value_parser = ["sans", "serif"])]
    font: Option<String>,
    /// A .ttf or .otf font, for characters that the bundled fonts lack
    #[arg(long, value_name = "FILE")]
    font_file: Option<PathBuf>,
    /// Keep what is meant for the screen: read-outs, descriptions, and words such as "your dt"
    #[arg(long)]
    hints: bool,
}

/// Applies `read` to each value of a flag, and names the flag in an error.
fn each(flag: &str, values: &[String], mut read: impl FnMut(&str) -> Result<()>) -> Result<()> {
    values.iter().try_for_each(|value| read(value)).map_err(|error| error.in_file(flag))
}

/// The plot that a label is for, and its text. An `=` belongs to the text unless a kind stands before it.
fn label(typed: &str, (view, scenario): (&View, &Scenario), is_across: bool) -> (PlotKind, String) {
    let rows = view.shown_rows();
    let named = typed.split_once('=').and_then(|(kind, text)| {
        let kind = if kind == "time" && is_across {
            PlotKind::Position
        } else {
            // With one row, `u=tan t` is a label.
            let row = if rows.len() > 1 { view.row_named(kind, scenario.system()) } else { kind.parse() };
            row.ok().filter(|_| kind.trim() == kind)?
        };
        Some((kind, text))
    });
    let timed = rows.iter().find(|row| is_across && row.family() == Family::Timed);
    let first = timed.or_else(|| rows.iter().find(|&&row| row != PlotKind::Scene)).copied().unwrap_or(view.kind);
    let (kind, text) = named.unwrap_or((first, typed));
    (kind, text.to_owned())
}

/// The key that a view has for the curve `typed`.
fn curve(typed: &str, scenario: &Scenario, view: &View) -> Result<String> {
    let lanes = scenario.lanes();
    let typed = typed.trim();
    let runs = crate::plots::named_runs(scenario);
    let value_of = |text: &str| {
        split_at_mark(text, '=').map(|(key, value)| (key.trim().to_owned(), formula::number::evaluate(value).ok()))
    };
    let is_its_value = |key: &str| matches!((value_of(key), value_of(typed)), (Some((a, Some(x))), Some((b, Some(y)))) if x == y && is_the_same_key(&a, &b));
    if let Some((key, ..)) = runs.iter().find(|(key, name, _)| key == typed || name == typed || is_its_value(key)) {
        return Ok(key.clone());
    }
    let spelt = scenario.edit(|edit| edit.set_methods(typed)).ok();
    let is_spelt = |lane: &&crate::scenario::LaneSpec| {
        spelt.as_ref().is_some_and(|spelt| spelt.listed_lanes() == [(*lane).clone()])
    };
    let by_number = || lanes.get(typed.parse::<usize>().ok()?.checked_sub(1)?);
    let lane = lanes.iter().find(|lane| lane.id() == typed || names::same(&lane.name(), typed));
    match view
        .quantity_named(typed, scenario)
        .or_else(|| lane.or_else(|| lanes.iter().find(is_spelt)).or_else(by_number).map(|lane| lane.id()))
    {
        Some(key) => Ok(key),
        None if ["exact", "reference", "analytic"].iter().any(|word| names::same(word, typed)) => {
            Ok("reference".to_owned())
        }
        None if typed == "data" => Ok(typed.to_owned()),
        None => {
            let quantities = crate::plots::quantity_inks(scenario, view).into_iter().map(|(text, _)| text);
            Err(no_such_curve(
                typed,
                lanes.iter().map(|lane| lane.id()).chain(quantities).chain(runs.into_iter().map(|(key, ..)| key)),
            ))
        }
    }
}

fn no_such_curve(typed: &str, known: impl Iterator<Item = String>) -> Error {
    let known: BTreeSet<String> = known.chain(["exact".to_owned()]).collect();
    names::unknown(
        tr!(figure_has_no_curve, name = quote(typed)),
        typed,
        &Vec::from_iter(known.iter().map(String::as_str)),
    )
}

/// Hides what is named. Only the figure itself knows the names of curves that are no lane and no quantity.
pub(super) fn hide(names: &[String], settings: &mut FigureSettings, scenario: &Scenario) -> Result<()> {
    let mut others: Vec<&String> = Vec::new();
    for typed in names {
        let part = PARTS.into_iter().find(|part| names::same(part, typed)).map(String::from);
        let key = part.or_else(|| curve(typed, scenario, &settings.view).ok());
        others.extend(key.is_none().then_some(typed));
        settings.view.hidden.push(key.unwrap_or_else(|| typed.clone()));
    }
    if others.is_empty() {
        return Ok(());
    }
    let mut preparation = export::prepared(scenario, settings, &Progress::default())?;
    settings.lang.scope(|| preparation.figure(settings));
    let keys = preparation.curve_keys();
    let known = || keys.iter().filter(|key| *key != "reference").cloned().chain(PARTS.map(String::from));
    others.into_iter().find(|typed| !keys.contains(typed)).map_or(Ok(()), |typed| Err(no_such_curve(typed, known())))
}

/// Also as matplotlib names them, such as `upper right`.
fn legend(typed: &str) -> Result<LegendPlace> {
    let plain = names::fold(typed).replace("upper", "top").replace("lower", "bottom").replace("best", "auto");
    let found = LegendPlace::ALL.into_iter().find(|(_, id)| names::same(id, &plain));
    let unknown =
        || names::unknown(tr!(unknown_legend_place, name = quote(typed)), typed, &LegendPlace::ALL.map(|(_, id)| id));
    found.map(|(place, _)| place).ok_or_else(|| unknown().in_file("--legend"))
}

impl WordFlags {
    pub(super) fn apply(&self, settings: &mut FigureSettings, scenario: &Scenario) -> Result<()> {
        let view = settings.view.clone();
        let words = &mut settings.view.words;
        words.x_labels.extend(self.x_label.iter().map(|typed| label(typed, (&view, scenario), true)));
        words.y_labels.extend(self.y_label.iter().map(|typed| label(typed, (&view, scenario), false)));
        let entry = |typed: &str, example: &str| -> Result<(String, String)> {
            let malformed = || Error::input(tr!(text_has_no_colon, text = quote(typed))).with_help(example);
            let (name, value) = split_at_mark(typed, ':').ok_or_else(malformed)?;
            Ok((name.to_string(), value.trim().to_owned()))
        };
        each("--name", &self.name, |typed| {
            let (name, text) = entry(typed, "--name rk4:Runge-Kutta")?;
            let is_the_mark = names::same(BLOW_UP_MARK, name.trim());
            let key = if is_the_mark { BLOW_UP_MARK.to_owned() } else { curve(&name, scenario, &view)? };
            words.names.insert(key, text);
            Ok(())
        })?;
        each("--colour", &self.colour, |typed| {
            let (name, colour) = entry(typed, r#"--colour "rk4:#1f77b4""#)?;
            let key = curve(&name, scenario, &view)?;
            Words::colour(&colour).map(|_| words.colours.extend([(key, colour)]))
        })?;
        each("--note", &self.note, |typed| {
            let row = typed.split_once('=').and_then(|(plot, rest)| {
                let (name, panel) = plot.split_at(
                    plot.rfind('.').filter(|dot| plot[dot + 1..].parse::<usize>().is_ok()).unwrap_or(plot.len()),
                );
                Some(format!("{}{panel}={rest}", view.row_named(name, scenario.system()).ok()?.key()))
            });
            row.as_deref().unwrap_or(typed).parse().map(|note| words.notes.push(note))
        })?;
        words.legend = self.legend.as_deref().map_or(Ok(words.legend), legend)?;
        words.math |= self.math;
        words.font =
            self.font.as_deref().map(|font| if font == "serif" { Font::Serif } else { Font::Sans }).or(words.font);
        settings.view.hints |= self.hints;
        if let Some(path) = &self.font_file {
            let bytes = crate::base::files::read(path, FontFile::MOST_BYTES)?;
            settings.font_file = Some(FontFile::read(&bytes).map_err(|error| error.in_file(path.display()))?);
        }
        Ok(())
    }
}
