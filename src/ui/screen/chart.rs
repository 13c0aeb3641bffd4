//! A chart of columns, as rows of text.

use super::palette;
use super::rich::{Row, Tone};
use crate::term::Style;
use crate::ui::document::ChanceChart;

/// One column of a chart.
#[derive(Clone, Copy)]
pub struct Column {
    /// From 0 to 1. Any height above 0 is visible.
    pub height: f64,
    pub style: Style,
}

/// The chart's rows from the top. Each column is `width` cells wide. With `has_blocks` a cell can
/// be half full.
pub fn rows(columns: &[Column], width: usize, count: usize, has_blocks: bool) -> Vec<Row> {
    let cell = |column: &Column, level: usize| {
        let halves = (column.height * 2.0 * count as f64).ceil() as usize;
        let ink = Tone::Badge(Style {
            ink: column.style.fill,
            ..palette::BACKGROUND
        });
        match halves.saturating_sub(2 * level) {
            0 if level == 0 => ("_", Tone::Dim),
            0 => (" ", Tone::Text),
            1 if has_blocks => ("▄", ink),
            1 => (".", ink),
            _ => ("#", Tone::Bar(column.style)),
        }
    };
    let row = |level| {
        let cells = columns.iter().map(|column| cell(column, level));
        cells.fold(Row::default(), |row, (text, tone)| {
            row.and(text.repeat(width), tone)
        })
    };
    (0..count).rev().map(row).collect()
}

/// A review's chart, over a row with a `!` for each mistake and a `^` at the move `cursor`.
pub fn chance_rows(
    chart: &ChanceChart,
    width: usize,
    count: usize,
    cursor: Option<u32>,
    has_blocks: bool,
) -> Vec<Row> {
    let width = width.max(1);
    let column = |height| Column {
        height,
        style: palette::NEUTRAL,
    };
    let mut columns: Vec<Column> = chart.heights(width).into_iter().map(column).collect();
    let mut marks = vec![(" ", Tone::Text); width];
    for &(number, _) in &chart.mistakes {
        let index = chart.column_of(number, width);
        columns[index].style = palette::DANGER;
        marks[index] = ("!", Tone::Bad);
    }
    if let Some(number) = cursor {
        marks[chart.column_of(number, width)] = ("^", Tone::Accent);
    }
    let mut all = rows(&columns, 1, count, has_blocks);
    all.push(
        marks
            .into_iter()
            .fold(Row::default(), |row, (mark, tone)| row.and(mark, tone)),
    );
    all
}
