//! Tables that give up their least needed columns in a narrow window.

use crate::ui::screen::rich::{Row, Tone};

/// A table spreads to fill its card, but with no more than this between columns.
const WIDEST_GAP: usize = 4;

/// One column of a table.
#[derive(Clone, Copy)]
pub struct Column {
    heading: &'static str,
    is_right_aligned: bool,
    /// Columns with a higher number are left out first. Those with 0 never are.
    dispensability: u8,
}

impl Column {
    pub const fn left(heading: &'static str, dispensability: u8) -> Self {
        Self {
            heading,
            is_right_aligned: false,
            dispensability,
        }
    }

    pub const fn right(heading: &'static str, dispensability: u8) -> Self {
        Self {
            heading,
            is_right_aligned: true,
            dispensability,
        }
    }
}

/// Rows of `N` cells, under headings.
pub struct Table<const N: usize> {
    columns: [Column; N],
    /// Each with whether it is the player's own.
    rows: Vec<([Row; N], bool)>,
}

impl<const N: usize> Table<N> {
    pub fn new(columns: [Column; N]) -> Self {
        let headings = columns.map(|column| Row::of(column.heading, Tone::Dim));
        Self {
            columns,
            rows: vec![(headings, false)],
        }
    }

    pub fn push(&mut self, cells: [Row; N], is_marked: bool) {
        self.rows.push((cells, is_marked));
    }

    /// If even the needed columns are too wide, the first of text is cut: a name, never a number.
    pub fn rows(self, width: usize) -> Vec<Row> {
        let widest = |index: usize| {
            self.rows
                .iter()
                .map(|(cells, _)| cells[index].width())
                .max()
        };
        let mut widths: [usize; N] = std::array::from_fn(|index| widest(index).unwrap_or(0));
        let mut shown: Vec<usize> = (0..N).collect();
        let text_width = |shown: &[usize]| shown.iter().map(|&index| widths[index]).sum::<usize>();
        while text_width(&shown) + shown.len() > width + 1 {
            let least_needed = shown
                .iter()
                .copied()
                .max_by_key(|&index| self.columns[index].dispensability);
            match least_needed.filter(|&index| self.columns[index].dispensability > 0) {
                Some(dropped) => shown.retain(|&index| index != dropped),
                None => break,
            }
        }
        let gaps = shown.len().saturating_sub(1).max(1);
        let gap = (width.saturating_sub(text_width(&shown)) / gaps).clamp(1, WIDEST_GAP);
        let excess = (text_width(&shown) + gaps * gap).saturating_sub(width);
        if let Some(&name) = shown
            .iter()
            .find(|&&index| !self.columns[index].is_right_aligned)
        {
            widths[name] = widths[name].saturating_sub(excess);
        }

        let mut rows = Vec::new();
        for (mut cells, is_marked) in self.rows {
            let mut row = Row {
                spans: Vec::new(),
                is_marked,
            };
            for &index in &shown {
                let mut cell = std::mem::take(&mut cells[index]);
                if self.columns[index].is_right_aligned {
                    cell = cell.right_aligned(widths[index]);
                }
                row = row.then(cell.fitted(widths[index])).gap(gap);
            }
            rows.push(row);
        }
        rows
    }
}
