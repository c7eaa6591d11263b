//! The table of errors as text: for a program, a terminal, a page of Markdown or a paper.

use serde_json::json;

use crate::analysis::theory::{ErrorRow, ErrorTable};
use crate::base::error::Result;
use crate::base::i18n::tr;
use crate::base::text::number;
use crate::figure::{csv_table, tex_definitions, text_as_tex, text_cell};
use crate::scenario::LaneSpec;

/// Of CSV, JSON, Markdown and the terminal, in any language.
const COLUMNS: [&str; 7] = ["method", "dt", "steps", "evaluations", "error", "ratio", "order"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorsFormat {
    Csv,
    Json,
    Markdown,
    Tex,
}

/// How a row's method, time step and error are written.
struct Spelling<'a> {
    method: &'a dyn Fn(&LaneSpec, usize) -> String,
    dt: fn(f64) -> String,
    error: &'a dyn Fn(&ErrorRow) -> String,
    /// A ratio or an order.
    factor: fn(f64) -> String,
}

fn cells(table: &ErrorTable, spelling: &Spelling) -> Vec<Vec<String>> {
    let of_a_lane = |(place, (_, lane)): (usize, &(usize, LaneSpec))| {
        let row = |(index, row): (usize, ErrorRow)| {
            let [ratio, order] = [row.ratio, row.order].map(|factor| factor.map(spelling.factor).unwrap_or_default());
            let [steps, evaluations] = [row.steps, row.sample.evaluations].map(|count| count.to_string());
            let (method, dt) = ((spelling.method)(lane, index), (spelling.dt)(row.sample.dt));
            vec![method, dt, steps, evaluations, (spelling.error)(&row), ratio, order]
        };
        table.rows(place).into_iter().enumerate().map(row).collect::<Vec<Vec<String>>>()
    };
    table.lanes.iter().enumerate().flat_map(of_a_lane).collect()
}

fn three_decimals(value: f64) -> String {
    if value.abs() < 1e5 { format!("{value:.3}").replace("-0.000", "0.000") } else { number::ascii(value, 4) }
}

/// With four digits and a power of ten, so that a column lines up.
fn scientific(error: f64, power: fn(i32) -> String) -> String {
    let text = format!("{error:.3e}");
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse().ok()?))) {
        Some((digits, exponent)) if error > 0.0 => format!("{digits}{}", power(exponent)),
        _ => "0".to_owned(),
    }
}

fn or_stopped(row: &ErrorRow, write: impl Fn(f64) -> String) -> String {
    if row.sample.error.is_finite() { write(row.sample.error) } else { tr!(lane_has_stopped).to_owned() }
}

impl ErrorTable {
    /// The header and the rows for a terminal, with seven digits of each error.
    pub(crate) fn plain_cells(&self) -> Vec<Vec<String>> {
        let digits =
            |error: f64| if (0.1..100.0).contains(&error) { format!("{error:.7}") } else { format!("{error:.6e}") };
        let spelling = Spelling {
            method: &|lane, _| lane.id(),
            dt: |dt| number::ascii(dt, 7),
            error: &|row| or_stopped(row, digits),
            factor: three_decimals,
        };
        [COLUMNS.map(String::from).to_vec()].into_iter().chain(cells(self, &spelling)).collect()
    }

    fn headings(&self) -> Vec<String> {
        let system = self.scenario.system();
        let dt = system.heading(&self.scenario.symbols().rename("dt"), "s");
        let words = [
            tr!(method),
            &dt,
            tr!(steps),
            tr!(evaluations),
            &system.heading(tr!(error), "m"),
            tr!(ratio_column),
            tr!(order),
        ];
        words.map(String::from).to_vec()
    }

    /// A method is named in its first row alone.
    fn name(&self, lane: &LaneSpec, row: usize) -> String {
        let name = match lane.is_adaptive() {
            _ if row > 0 => String::new(),
            true => tr!(method_with_remark, method = lane.method.name(), remark = tr!(fixed_steps)),
            false => lane.name(),
        };
        self.scenario.symbols().rename(&name)
    }

    /// The header and the rows for a screen or a handout, in the current language.
    pub(crate) fn pretty_cells(&self) -> Vec<Vec<String>> {
        let spelling = Spelling {
            method: &|lane, row| self.name(lane, row),
            dt: number::label,
            error: &|row| {
                or_stopped(row, |error| scientific(error, |exponent| format!("×10{}", number::superscript(exponent))))
            },
            factor: |factor| three_decimals(factor).replace('-', "−"),
        };
        [self.headings()].into_iter().chain(cells(self, &spelling)).collect()
    }

    pub(crate) fn text(&self, format: ErrorsFormat) -> Result<String> {
        Ok(match format {
            ErrorsFormat::Csv => {
                let spelling = Spelling {
                    method: &|lane, _| text_cell(&lane.id()),
                    dt: number::exact,
                    error: &|row| {
                        Some(row.sample.error).filter(|error| error.is_finite()).map(number::exact).unwrap_or_default()
                    },
                    factor: number::exact,
                };
                let bytes = csv_table(COLUMNS.map(String::from).to_vec(), cells(self, &spelling).into_iter())?;
                String::from_utf8_lossy(&bytes).into_owned()
            }
            ErrorsFormat::Json => format!("{:#}\n", self.json()),
            ErrorsFormat::Markdown => markdown(&self.plain_cells()),
            ErrorsFormat::Tex => self.tabular(),
        })
    }

    fn json(&self) -> serde_json::Value {
        let of_a_lane = |(place, (_, lane)): (usize, &(usize, LaneSpec))| {
            let id = lane.id();
            self.rows(place).into_iter().map(move |ErrorRow { steps, sample, ratio, order, .. }| {
                let values = json!([id, sample.dt, steps, sample.evaluations, sample.error, ratio, order]);
                COLUMNS.into_iter().zip(values.as_array().cloned().unwrap_or_default()).collect::<serde_json::Value>()
            })
        };
        let rows: Vec<serde_json::Value> = self.lanes.iter().enumerate().flat_map(of_a_lane).collect();
        json!({"norm": self.norm, "rows": rows, "notes": self.notes()})
    }

    /// It needs no package.
    fn tabular(&self) -> String {
        let spelling = Spelling {
            method: &|lane, row| text_as_tex(&self.name(lane, row)),
            dt: |dt| text_as_tex(&number::label(dt)),
            error: &|row| match row.sample.error {
                error if error.is_finite() => {
                    format!("${}$", scientific(error, |power| format!("\\times 10^{{{power}}}")))
                }
                _ => text_as_tex(tr!(lane_has_stopped)),
            },
            factor: |factor| {
                if factor.abs() < 1e5 {
                    format!("${}$", three_decimals(factor))
                } else {
                    format!("${}$", number::tex(factor, 4))
                }
            },
        };
        let line = |cells: &[String]| format!("{} \\\\\n", cells.join(" & "));
        let comments = [self.error_name()].into_iter().chain(self.notes());
        let mut tex: String =
            comments.map(|comment| format!("% {}\n", comment.replace(char::is_control, " "))).collect();
        // A power of ten would touch the rule above it.
        let strut = "\\rule{0pt}{2.6ex}";
        tex += "\\begin{tabular}{llrrlrr}\n\\hline\n";
        tex += strut;
        tex += &line(&self.headings().iter().map(|heading| text_as_tex(heading)).collect::<Vec<String>>());
        for rows in cells(self, &spelling).chunks(self.sizes.len()) {
            tex += &format!("\\hline\n{strut}{}", rows.iter().map(|row| line(row)).collect::<String>());
        }
        let tex = tex + "\\hline\n\\end{tabular}\n";
        tex_definitions(&tex) + &tex
    }
}

/// A header and rows as a table of Markdown, in which every cell stays text.
pub(crate) fn markdown(cells: &[Vec<String>]) -> String {
    let escaped = |cell: &String| -> String {
        let mark = |character: char| "\\`*_[]<>|$&~".contains(character).then_some('\\');
        cell.chars().flat_map(|character| mark(character).into_iter().chain([character])).collect()
    };
    let line =
        |cells: &Vec<String>| format!("| {} |\n", cells.iter().map(escaped).collect::<Vec<String>>().join(" | "));
    let rule = format!("|---|{}\n", "--:|".repeat(COLUMNS.len() - 1));
    cells.iter().take(1).map(line).chain([rule]).chain(cells.iter().skip(1).map(line)).collect()
}
