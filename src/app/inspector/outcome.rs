//! How good the step was: a table with a column for each method.

use egui::{Color32, FontId, Grid, Label, RichText, Ui, Vec2, vec2};

use super::sheet::{ExplainedStep, Side};
use crate::app::theme::{self, em};
use crate::base::i18n::tr;
use crate::base::text::number;

const SPACING: Vec2 = vec2(12.0, 1.0);
/// Points. Type shrinks this far to keep each value on one line.
const SMALLEST: f32 = 12.0;

pub(super) struct Outcome<'a> {
    sides: &'a [Side],
    rows: Vec<Row>,
}

struct Row {
    name: String,
    values: Vec<String>,
    is_local_error: bool,
}

impl<'a> Outcome<'a> {
    pub(super) fn of(sheet: &'a ExplainedStep) -> Self {
        let outcomes: Vec<_> = sheet.sides.iter().map(|side| side.step.outcome(number::pretty)).collect();
        let row = |(index, (name, _)): (usize, &(String, _))| {
            let values = outcomes.iter().map(|outcome| outcome[index].1.as_deref());
            values.clone().any(|value| value.is_some()).then(|| Row {
                name: sheet.setup.scenario.symbols().rename(name),
                values: values.map(|value| value.unwrap_or("–").to_owned()).collect(),
                is_local_error: [tr!(local_error), tr!(local_error_in_x), tr!(local_error_in_v)]
                    .contains(&name.as_str()),
            })
        };
        Self { sides: &sheet.sides, rows: outcomes.iter().take(1).flatten().enumerate().filter_map(row).collect() }
    }

    /// The widths of the names and of a column of values, in type sizes. The second is that of a long number, whatever
    /// this step's numbers are, so that nothing moves from step to step. A vector wraps.
    fn widths(&self, ui: &Ui) -> [f32; 2] {
        let width = |text: &str| {
            ui.painter().layout_no_wrap(text.to_owned(), FontId::proportional(em(ui)), Color32::PLACEHOLDER).size().x
        };
        let names =
            self.rows.iter().map(|row| width(&row.name)).fold(width(&tr!(global_error_at_step_n, n = 9999)), f32::max);
        [names, width("−8.88888×10⁻⁸⁸ m/s")].map(|width| width / em(ui))
    }

    /// The room that it would like.
    pub(super) fn size(&self, ui: &Ui) -> Vec2 {
        let ([names, value], sides) = (self.widths(ui), self.sides.len());
        let row = ui.text_style_height(&egui::TextStyle::Body) + SPACING.y;
        vec2(names * em(ui) + sides as f32 * (value * em(ui) + SPACING.x), (self.rows.len() + sides - 1) as f32 * row)
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        let ([names, value], sides) = (self.widths(ui), self.sides.len() as f32);
        let room = ui.available_width() - sides * SPACING.x;
        let size = (room / (names + sides * value)).floor().max(SMALLEST).min(em(ui));
        let names = (names * size).min(0.6 * room);
        let cell = |ui: &mut Ui, text: RichText, width: f32| {
            ui.vertical(|ui| {
                ui.set_max_width(width.max(size));
                ui.add(Label::new(text.size(size)).wrap());
            });
        };
        let grid = Grid::new("outcome").striped(true).min_row_height(0.0).min_col_width(0.0).spacing(SPACING);
        grid.show(ui, |ui| {
            if self.sides.len() > 1 {
                ui.label("");
                for side in self.sides {
                    cell(ui, theme::bold(&side.name).color(theme::colour(ui, side.ink)), (room - names) / sides);
                }
                ui.end_row();
            }
            for row in &self.rows {
                cell(ui, RichText::new(&row.name), names);
                for value in &row.values {
                    cell(ui, RichText::new(value).strong(), (room - names) / sides);
                }
                ui.end_row();
            }
        });
    }

    /// The local errors alone, under each method's lines.
    pub(super) fn show_in_brief(&self, ui: &mut Ui) {
        ui.separator();
        ui.columns(self.sides.len(), |columns| {
            for (side, ui) in columns.iter_mut().enumerate() {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing.x = 1.5 * em(ui);
                    for row in self.rows.iter().filter(|row| row.is_local_error) {
                        ui.add(Label::new(format!("{} = {}", row.name, row.values[side])).extend());
                    }
                });
            }
        });
    }
}
