//! A filled rectangle with a short label in its centre, such as a tile.

use std::ops::Range;

use super::large::{LARGE_PITCH, LARGE_ROWS, large_cell, large_width};
use super::{Grid, Rect, Style};

/// The most characters in a label. It is stored in an array so that a frame allocates nothing.
pub(super) const MAX_LABEL: usize = 8;

/// A filled rectangle with an optional label. It can be painted on a grid or sent straight to the
/// terminal, and looks the same either way. Sending it straight takes less time and fewer bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub(super) area: Rect,
    pub(super) style: Style,
    label: [char; MAX_LABEL],
    label_length: usize,
    is_large: bool,
}

impl Block {
    /// Creates a block whose label is cut to fit. The label may be empty. Each of its characters
    /// must be printable ASCII or one of the symbols that `cell::is_simple` accepts.
    pub fn new(area: Rect, style: Style, label: impl IntoIterator<Item = char>) -> Self {
        let mut block = Self {
            area,
            style,
            label: [' '; MAX_LABEL],
            label_length: 0,
            is_large: false,
        };
        for character in label.into_iter().take(MAX_LABEL.min(area.columns)) {
            block.label[block.label_length] = character;
            block.label_length += 1;
        }
        block
    }

    /// Draws the label in large digits, if they fit.
    pub fn enlarged(mut self) -> Self {
        let columns = large_width(self.label_length);
        self.is_large = columns <= self.area.columns && LARGE_ROWS <= self.area.rows;
        self
    }

    /// Shrinks the block to the middle rows, where a label can be.
    pub fn middle(mut self, may_be_large: bool) -> Self {
        let rows = if may_be_large {
            LARGE_ROWS.min(self.area.rows)
        } else {
            1
        };
        self.area.top += self.area.rows / 2 - rows / 2;
        self.area.rows = rows;
        self
    }

    /// The rows that show the label, counted from the top of the block.
    pub(super) fn label_rows(&self) -> Range<usize> {
        let middle = self.area.rows / 2;
        if self.label_length == 0 {
            middle..middle
        } else if self.is_large {
            middle - LARGE_ROWS / 2..middle - LARGE_ROWS / 2 + LARGE_ROWS
        } else {
            middle..middle + 1
        }
    }

    /// The columns that show the label, counted from the left of the block.
    pub(super) fn label_columns(&self) -> Range<usize> {
        let width = if self.is_large {
            large_width(self.label_length)
        } else {
            self.label_length
        };
        let start = (self.area.columns - width).div_ceil(2);
        start..start + width
    }

    /// The characters in the `label_columns` of one of the `label_rows`.
    pub(super) fn label_in(&self, row: usize) -> impl Iterator<Item = char> {
        let row = row - self.label_rows().start;
        (0..self.label_columns().len()).map(move |column| {
            if self.is_large {
                large_cell(self.label[column / LARGE_PITCH], row, column % LARGE_PITCH)
            } else {
                self.label[column]
            }
        })
    }

    pub fn paint(&self, grid: &mut Grid) {
        for row in 0..self.area.rows {
            let mut pen = grid.pen(self.area.top + row, self.area.left);
            pen.style(self.style).repeat(' ', self.area.columns);
            if self.label_rows().contains(&row) {
                pen.seek(self.area.left + self.label_columns().start);
                for character in self.label_in(row) {
                    pen.repeat(character, 1);
                }
            }
        }
    }
}
