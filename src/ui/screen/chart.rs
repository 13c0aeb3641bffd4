//! A chart of columns, as rows of text.

use super::palette;
use super::rich::{Row, Tone};
use crate::term::Style;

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
        let ink = Tone::Chip(Style {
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
