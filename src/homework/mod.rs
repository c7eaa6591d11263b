//! Results from a student's own program, compared with the methods.
//!
//! `sheet` finds the table in a file, `columns` says what each column holds, and `printed` how exactly. `comparison` runs one
//! explanation against the rows. `forms` has the explanations that are right and `slips` those that are wrong, and
//! `verdict` puts the outcome in words. `class` does all that for many files.

mod class;
mod clock;
mod columns;
mod comparison;
mod data_column;
mod faulty_rules;
mod fitting;
mod forms;
mod headings;
mod lists;
mod printed;
mod report;
mod roster;
mod round_off;
mod runner;
mod sheet;
mod slip;
mod slips;
mod solver;
#[cfg(test)]
mod tests;
mod track;
mod trial;
mod unnamed;
mod verdict;
#[cfg(test)]
mod verdict_tests;
mod workbook;

pub(crate) use class::{Class, HandIn, is_table, table, tally};
pub(crate) use report::{Outcome, Plotted, Report, Verdict};
pub(crate) use roster::Roster;
pub(crate) use sheet::FILE_BYTES;

use self::sheet::Sheet;
use self::track::Track;
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::base::progress::Progress;
use crate::base::text::names;
use crate::scenario::{LaneSpec, Scenario};

/// The extensions of files that can only hold results. A `.txt` file may also be a rule or a scenario.
pub(crate) const EXTENSIONS: [&str; 8] = ["csv", "tsv", "dat", "out", "xlsx", "ods", "xls", "zip"];
/// Of a longer series, every Nth point is plotted.
const MOST_POINTS: usize = 20_000;

fn plotted(track: &Track) -> Vec<Plotted> {
    let series = |channel: &track::DataSeries| {
        let rows =
            track.clock.times.iter().zip(&channel.values).step_by(track.lines.len().div_ceil(MOST_POINTS).max(1));
        let points =
            rows.filter_map(|(&t, cell)| Some([t, cell.filter(|cell| cell.value.is_finite())?.value])).collect();
        Plotted { is_velocity: channel.is_velocity, axis: channel.axis, points }
    };
    track.channels.iter().map(series).collect()
}

/// Of several runs without the name of a method, those that count. One of them may be the exact solution, printed for
/// comparison, and where a method was meant the others may be other methods.
fn choose(verdicts: &mut Vec<Verdict>, meant: &[LaneSpec]) {
    let count = verdicts.len();
    let is_only_exact = |verdict: &Verdict| verdict.is_exact && !verdict.outcome.agrees();
    if !verdicts.iter().all(is_only_exact) {
        verdicts.retain(|verdict| !is_only_exact(verdict));
    }
    let Some(best) = verdicts
        .iter()
        .filter(|_| !meant.is_empty())
        .min_by_key(|verdict| (verdict.outcome, verdict.is_exact, verdict.slip.is_empty()))
    else {
        return;
    };
    let mut best = best.clone();
    let exact = verdicts.iter().filter(|verdict| verdict.is_exact).count();
    if best.outcome == Outcome::Match && best.is_exact && exact == 1 && verdicts.len() == count {
        best.outcome = Outcome::Inconclusive;
    }
    *verdicts = vec![best];
}

/// `meant` are the methods that the program was meant to be, if that is known. `columns` is what the user says the
/// columns are, as in `t,x,v` or `x=3`.
pub(crate) fn check(
    (name, bytes): (&str, &[u8]),
    scenario: &Scenario,
    meant: &[LaneSpec],
    columns: Option<&str>,
    progress: &Progress,
) -> Result<Report> {
    let sheet = Sheet::read(name, bytes).map_err(|error| error.in_file(name))?;
    let layout = columns::ColumnLayout::find(&sheet, scenario, columns).map_err(|error| error.in_file(name))?;
    let mut left_out = sheet.left_out.clone();
    let mut tracks = track::read(&sheet, &layout, scenario, &mut left_out).map_err(|error| error.in_file(name))?;
    tracks.iter_mut().for_each(|track| track.progress = progress.clone());
    let mut notes = [layout.notes(&sheet), sheet.notes.clone()].concat();
    left_out.sort_unstable();
    let lines = left_out.iter().take(10).map(usize::to_string).chain(left_out.get(10).map(|_| "…".to_owned()));
    notes.extend(
        (!left_out.is_empty())
            .then(|| tr!(lines_left_out, n = left_out.len(), lines = lines.collect::<Vec<String>>().join(", "))),
    );
    let count = tracks.len();
    let is_named = |track: &Track, lane: &LaneSpec| names::same(&track.label, &lane.id());
    let has_names = tracks.iter().any(|track| meant.iter().any(|lane| is_named(track, lane)));
    tracks.retain(|track| !has_names || meant.iter().any(|lane| is_named(track, lane)));
    let judge = |track: &Track| {
        let own = if meant.is_empty() {
            scenario.lane_named(&track.label)
        } else {
            meant.iter().find(|lane| is_named(track, lane)).cloned()
        };
        let mut verdict = verdict::judge(track, scenario, own.as_ref().map_or(meant, std::slice::from_ref));
        if count > 1 && own.is_none() {
            verdict.sentences[0] = tr!(verdict_on_a_run, run = track.label, verdict = verdict.sentences[0]);
        }
        Verdict { data: plotted(track), ..verdict }
    };
    let mut verdicts: Vec<Verdict> = tracks.iter().map(judge).collect();
    // A search that was cut short gives no verdict.
    progress.report(1.0)?;
    if count > 1 && !has_names && tracks.iter().any(|track| scenario.lane_named(&track.label).is_none()) {
        choose(&mut verdicts, meant);
    }
    notes.extend((verdicts.len() < count).then(|| tr!(other_runs_left_out, n = count - verdicts.len())));
    Ok(Report { file: name.to_owned(), student: String::new(), verdicts, notes })
}
