//! Tables that give up their least needed columns in a narrow window.

use super::spans::styled;
use crate::ui::document::{Column, Readers, Table};
use crate::ui::screen::rich::{Row, Tone};

/// A table spreads to fill its card, but with no more than this between columns.
const WIDEST_GAP: usize = 4;

/// A column's heading and cells, in the screen's styles.
struct Cells {
    column: Column,
    cells: Vec<Row>,
    width: usize,
}

/// The row of headings, and then the table's rows. The reader's own row is marked.
///
/// If even the needed columns are too wide, the first one of text is cut: a name, never a number.
pub fn table_rows(table: &Table, width: usize) -> Vec<Row> {
    let cells_of = |(index, column): (usize, Column)| {
        let mut cells = vec![Row::of(column.heading.to_uppercase(), Tone::Dim)];
        cells.extend(table.rows.iter().map(|row| styled(&row.cells[index])));
        let width = cells.iter().map(Row::width).max().unwrap_or(0);
        (width > 0).then_some(Cells {
            column,
            cells,
            width,
        })
    };
    let mut columns: Vec<Cells> = table
        .columns_for(Readers::People)
        .into_iter()
        .filter_map(cells_of)
        .collect();
    let text_width = |columns: &[Cells]| columns.iter().map(|it| it.width).sum::<usize>();
    while text_width(&columns) + columns.len() > width + 1 {
        let optional = (0..columns.len()).filter(|&index| columns[index].column.drop_order > 0);
        match optional.max_by_key(|&index| columns[index].column.drop_order) {
            Some(index) => columns.remove(index),
            None => break,
        };
    }
    let gaps = columns.len().saturating_sub(1).max(1);
    let gap = (width.saturating_sub(text_width(&columns)) / gaps).clamp(1, WIDEST_GAP);
    let excess = (text_width(&columns) + gaps * gap).saturating_sub(width);
    if let Some(name) = columns.iter_mut().find(|it| !it.column.is_right_aligned) {
        name.width = name.width.saturating_sub(excess);
    }

    let line = |index: usize, is_marked: bool| {
        let mut row = Row {
            spans: Vec::new(),
            is_marked,
        };
        for Cells {
            column,
            cells,
            width,
        } in &columns
        {
            let mut cell = cells[index].clone();
            if column.is_right_aligned {
                cell = cell.right_aligned(*width);
            }
            row = row.then(cell.fitted(*width)).gap(gap);
        }
        for span in row
            .spans
            .iter_mut()
            .filter(|span| is_marked && span.tone == Tone::Text)
        {
            span.tone = Tone::Strong;
        }
        row
    };
    let mut rows = vec![line(0, false)];
    for (index, row) in table.rows.iter().enumerate() {
        rows.extend(row.follows_gap.then(|| Row::of("..", Tone::Dim)));
        rows.push(line(index + 1, row.is_own));
    }
    rows
}
