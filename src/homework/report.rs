//! What was found about a file, as plain data.

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::i18n::tr;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Match,
    /// It matches, and so does a method of lower order.
    Inconclusive,
    /// It matches as far as it goes.
    Incomplete,
    Mismatch,
    Unreadable,
    #[default]
    Missing,
}

impl Outcome {
    pub(crate) const ALL: [Self; 6] =
        [Self::Match, Self::Inconclusive, Self::Incomplete, Self::Mismatch, Self::Unreadable, Self::Missing];

    /// Its name in tables.
    pub(crate) fn id(self) -> &'static str {
        ["match", "inconclusive", "incomplete", "mismatch", "unreadable", "missing"][self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        [
            tr!(outcome_match),
            tr!(outcome_inconclusive),
            tr!(outcome_incomplete),
            tr!(outcome_mismatch),
            tr!(outcome_unreadable),
            tr!(outcome_missing),
        ][self as usize]
    }

    /// Whether every row agrees with the method.
    pub(crate) fn agrees(self) -> bool {
        self < Self::Mismatch
    }
}

/// A coordinate of the position or of the velocity, against time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plotted {
    pub is_velocity: bool,
    pub axis: usize,
    pub points: Vec<[f64; 2]>,
}

/// On one run in a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub outcome: Outcome,
    /// The id of the method that the data is, perhaps with a slip. Empty if there is none.
    pub method: String,
    pub slip: String,
    pub first_bad_step: Option<u64>,
    pub steps_covered: Option<u64>,
    /// Whole sentences; the first is the outcome.
    pub sentences: Vec<String>,
    /// The id of the lane to draw the data beside: the one meant, or else the nearest.
    pub lane: Option<String>,
    /// The time of the first row that differs from it.
    pub differs_at: Option<f64>,
    pub data: Vec<Plotted>,
    /// It is known to fit the exact solution.
    pub(super) is_exact: bool,
}

/// On one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    pub file: String,
    pub student: String,
    /// One for each run in the file. Never empty.
    pub verdicts: Vec<Verdict>,
    /// How the file was read, in sentences.
    pub notes: Vec<String>,
}

impl Report {
    /// The columns of `springlab mark`, and the keys of `check --format json`.
    pub(crate) const FIELDS: [&str; 7] =
        ["file", "student", "verdict", "method", "slip", "first_bad_step", "steps_covered"];

    fn without_data(file: &str, outcome: Outcome, sentences: Vec<String>) -> Self {
        Self {
            file: file.to_owned(),
            student: String::new(),
            verdicts: vec![Verdict { outcome, sentences, ..Verdict::default() }],
            notes: Vec::new(),
        }
    }

    pub(crate) fn unreadable(file: &str, error: &Error) -> Self {
        let place = error.line().map(|line| format!("{}: ", tr!(line_n, n = line))).unwrap_or_default();
        Self::without_data(
            file,
            Outcome::Unreadable,
            [place + error.message()].into_iter().chain(error.help().map(str::to_owned)).collect(),
        )
    }

    pub(crate) fn missing(student: &str) -> Self {
        Self {
            student: student.to_owned(),
            ..Self::without_data("", Outcome::Missing, vec![tr!(nothing_was_handed_in).to_owned()])
        }
    }

    /// The worst verdict, which stands for the file.
    pub(crate) fn verdict(&self) -> &Verdict {
        self.verdicts
            .iter()
            .fold(&self.verdicts[0], |worst, next| if next.outcome > worst.outcome { next } else { worst })
    }

    /// The value of each of [`Self::FIELDS`]; null where there is none.
    pub(crate) fn fields(&self) -> [serde_json::Value; 7] {
        let verdict = self.verdict();
        let alike = self.verdicts.iter().filter(|other| other.outcome == verdict.outcome && verdict.outcome.agrees());
        let methods = Some(alike.map(|other| other.method.as_str()).collect::<Vec<&str>>().join(" "))
            .filter(|methods| !methods.is_empty());
        let text = |text: &str| Some(text).filter(|text| !text.is_empty()).into();
        [
            text(&self.file),
            text(&self.student),
            text(verdict.outcome.id()),
            text(methods.as_ref().unwrap_or(&verdict.method)),
            text(&verdict.slip),
            verdict.first_bad_step.into(),
            verdict.steps_covered.into(),
        ]
    }

    pub(crate) fn sentences(&self) -> impl Iterator<Item = &String> {
        self.verdicts.iter().flat_map(|verdict| &verdict.sentences).chain(&self.notes)
    }
}
