//! Aligned columns on a terminal, in any script.

use std::io::Write;

use comfy_table::{CellAlignment, Table, presets};

/// Writes `rows` with two spaces between columns. Those in `numbers` are aligned to the right.
pub(super) fn write(out: &mut dyn Write, rows: &[Vec<String>], numbers: std::ops::Range<usize>) -> std::io::Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| cell.replace(char::is_control, " "))));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if numbers.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}
