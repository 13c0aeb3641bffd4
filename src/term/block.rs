//! A solid rectangle with a short label in its middle.

use super::{Grid, Point, Size, Style};

/// The most letters in a label, its mark included.
pub(super) const MAX_LABEL: usize = 8;

/// A filled rectangle, perhaps with a label on its middle row. It can be stamped on a grid or sent
/// to the terminal as it is, and looks the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The top left cell.
    pub(super) corner: Point,
    pub(super) size: Size,
    pub(super) style: Style,
    label: [u8; MAX_LABEL],
    label_length: u8,
    /// The number of spaces before the label.
    indent: u8,
}

/// The row of a block that has its label.
pub(super) struct LabelRow<'a> {
    pub spaces_before: usize,
    pub label: &'a [u8],
    pub spaces_after: usize,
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
            indent: 0,
        }
    }

    /// The label is centred and cut to fit, and the `mark` goes before it if there is room. Both
    /// are printable ASCII.
    #[inline]
    pub fn labelled(mut self, mark: &[u8], label: &[u8]) -> Self {
        let room = self.size.columns.min(MAX_LABEL);
        let label = &label[..label.len().min(room)];
        let mark = if mark.len() + label.len() <= room {
            mark
        } else {
            &[]
        };
        for (slot, &letter) in self.label.iter_mut().zip(mark.iter().chain(label)) {
            *slot = letter;
        }
        self.label_length = (mark.len() + label.len()) as u8;
        let margin = (self.size.columns - label.len()).div_ceil(2);
        self.indent = margin.saturating_sub(mark.len()) as u8;
        self
    }

    /// Only the row that has the label.
    pub fn middle(mut self) -> Self {
        self.corner.row += self.size.rows / 2;
        self.size.rows = 1;
        self
    }

    /// `None` if this row of the block is all spaces.
    pub(super) fn label_in(&self, row: usize) -> Option<LabelRow<'_>> {
        let indent = usize::from(self.indent);
        let length = usize::from(self.label_length);
        if row != self.size.rows / 2 || length == 0 {
            return None;
        }
        Some(LabelRow {
            spaces_before: indent,
            label: &self.label[..length],
            spaces_after: self.size.columns - indent - length,
        })
    }

    /// Draws the block on a grid.
    pub fn stamp(&self, grid: &mut Grid) {
        for row in 0..self.size.rows {
            let mut pen = grid.pen(self.corner.row + row, self.corner.column);
            pen.style(self.style);
            if let Some(row) = self.label_in(row) {
                pen.repeat(' ', row.spaces_before);
                pen.ascii(row.label);
                pen.repeat(' ', row.spaces_after);
            } else {
                pen.repeat(' ', self.size.columns);
            }
        }
    }
}
