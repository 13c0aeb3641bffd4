//! A filled rectangle with a short label in its centre, such as a tile.

use std::ops::Range;

use super::label::{Label, MAX_LABEL};
use super::large::{LARGE_ROWS, large_cell, large_width};
use super::packed::PackedBytes;
use super::{Grid, Point, Size, Style};

/// A filled rectangle with an optional label. It can be painted on a grid or sent straight to the
/// terminal, and looks the same either way. Sending it straight takes less time and fewer bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    /// The position of its top left cell.
    pub(super) corner: Point,
    pub(super) size: Size,
    pub(super) style: Style,
    label: Label,
    is_large: bool,
}

/// One of the rows of a patch that show its label.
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

impl Patch {
    /// Creates a patch with no label, whose top left cell is `corner`.
    pub fn new(corner: Point, size: Size, style: Style) -> Self {
        Self {
            corner,
            size,
            style,
            label: Label::default(),
            is_large: false,
        }
    }

    /// Adds a label, which is centred and cut to fit.
    #[inline]
    pub fn with_label(mut self, label: Label) -> Self {
        self.label = if label.width() <= self.size.columns {
            label
        } else {
            Label::new(&label.letters()[..self.size.columns])
        };
        self
    }

    /// Adds a label of printable ASCII or glyphs.
    #[inline]
    pub fn labelled(self, letters: &[u8]) -> Self {
        self.with_label(Label::new(letters))
    }

    /// Draws the label in large digits, if they fit.
    pub fn enlarged(mut self) -> Self {
        let columns = large_width(self.label.width());
        self.is_large = columns <= self.size.columns && LARGE_ROWS <= self.size.rows;
        self
    }

    /// Shrinks the patch to the middle rows, where a label can be.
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

    /// The rows that show the label, counted from the top of the patch.
    #[inline]
    pub(super) fn label_rows(&self) -> Range<usize> {
        let middle = self.size.rows / 2;
        if self.label.width() == 0 {
            middle..middle
        } else if self.is_large {
            middle - LARGE_ROWS / 2..middle - LARGE_ROWS / 2 + LARGE_ROWS
        } else {
            middle..middle + 1
        }
    }

    /// The label's row with its padding, if that is ASCII and fits in one `PackedBytes`.
    #[inline]
    pub(super) fn short_label_row(&self) -> Option<PackedBytes> {
        if self.is_large || self.size.columns > MAX_LABEL {
            return None;
        }
        let letters = self.label.as_ascii_word()?;
        Some(PackedBytes::centred(
            letters,
            self.label.width(),
            self.size.columns,
        ))
    }

    /// `None` if this row of the patch is all spaces.
    #[inline]
    pub(super) fn label_in(&self, row: usize) -> Option<LabelRow> {
        let label_rows = self.label_rows();
        if !label_rows.contains(&row) {
            return None;
        }
        let label = self.label.letters();
        let label_row = row - label_rows.start;
        let mut cells = [b' '; large_width(MAX_LABEL)];
        let mut length = label.len();
        if self.is_large {
            length = large_width(length);
            for (column, cell) in cells[..length].iter_mut().enumerate() {
                *cell = large_cell(label, label_row, column);
            }
        } else {
            cells[..length].copy_from_slice(label);
        }
        let spaces = self.size.columns - length;
        Some(LabelRow {
            spaces_before: spaces.div_ceil(2),
            cells,
            length,
            spaces_after: spaces / 2,
        })
    }

    /// Draws the patch on a grid.
    pub fn paint(&self, grid: &mut Grid) {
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
