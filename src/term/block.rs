//! A solid rectangle with a short label in its middle.

use super::large::{LARGE_ROWS, large_cell, large_width};
use super::{Grid, Point, Size, Style};

/// The most letters in a label.
pub(super) const MAX_LABEL: usize = 8;

/// A filled rectangle, perhaps with a label in its middle. It can be stamped on a grid or sent to
/// the terminal as it is, and looks the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The top left cell.
    pub(super) corner: Point,
    pub(super) size: Size,
    pub(super) style: Style,
    label: [u8; MAX_LABEL],
    label_length: u8,
    is_large: bool,
}

/// A row of a block that has some of its label.
pub(super) struct LabelRow {
    pub spaces_before: usize,
    cells: [u8; large_width(MAX_LABEL)],
    length: usize,
    pub spaces_after: usize,
}

impl LabelRow {
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.length]
    }
}

impl Block {
    /// A block with no label, whose top left cell is `corner`.
    pub fn new(corner: Point, size: Size, style: Style) -> Self {
        Self {
            corner,
            size,
            style,
            label: [0; MAX_LABEL],
            label_length: 0,
            is_large: false,
        }
    }

    /// The label is centred and cut to fit. It is printable ASCII, or glyphs.
    #[inline]
    pub fn labelled(mut self, label: &[u8]) -> Self {
        let length = label.len().min(self.size.columns).min(MAX_LABEL);
        for (slot, &letter) in self.label.iter_mut().zip(&label[..length]) {
            *slot = letter;
        }
        self.label_length = length as u8;
        self
    }

    /// Draws the label in large letters, if it fits that way.
    pub fn enlarged(mut self) -> Self {
        let columns = large_width(self.label_length.into());
        self.is_large = columns <= self.size.columns && LARGE_ROWS <= self.size.rows;
        self
    }

    /// Only the rows that a label can be on.
    pub fn middle(mut self, may_be_large: bool) -> Self {
        let rows = if may_be_large {
            LARGE_ROWS.min(self.size.rows)
        } else {
            1
        };
        self.corner.row += self.size.rows / 2 - rows / 2;
        self.size.rows = rows;
        self
    }

    /// `None` if this row of the block is all spaces.
    #[inline]
    pub(super) fn label_in(&self, row: usize) -> Option<LabelRow> {
        let label = &self.label[..usize::from(self.label_length)];
        let rows = if self.is_large { LARGE_ROWS } else { 1 };
        let label_row = row.checked_sub(self.size.rows / 2 - rows / 2)?;
        if label.is_empty() || label_row >= rows {
            return None;
        }
        let mut cells = [b' '; large_width(MAX_LABEL)];
        let mut length = label.len();
        if self.is_large {
            length = large_width(length);
            for (column, cell) in cells[..length].iter_mut().enumerate() {
                *cell = large_cell(label, label_row, column);
            }
        } else {
            cells[..MAX_LABEL].copy_from_slice(&self.label);
        }
        let spaces = self.size.columns - length;
        Some(LabelRow {
            spaces_before: spaces.div_ceil(2),
            cells,
            length,
            spaces_after: spaces / 2,
        })
    }

    /// Draws the block on a grid.
    pub fn stamp(&self, grid: &mut Grid) {
        for row in 0..self.size.rows {
            let mut pen = grid.pen(self.corner.row + row, self.corner.column);
            pen.style(self.style);
            if let Some(row) = self.label_in(row) {
                pen.repeat(' ', row.spaces_before);
                pen.cells(row.cells());
                pen.repeat(' ', row.spaces_after);
            } else {
                pen.repeat(' ', self.size.columns);
            }
        }
    }
}
