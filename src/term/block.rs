//! A solid rectangle with a short label in its middle.

use super::{Grid, Style};

pub(super) const MAX_LABEL: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub(super) top: usize,
    pub(super) left: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) style: Style,
    label: [u8; MAX_LABEL],
    label_length: u8,
    indent: u8,
}

impl Block {
    pub fn new((top, left): (usize, usize), (width, height): (usize, usize), style: Style) -> Self {
        Self {
            top,
            left,
            width,
            height,
            style,
            label: [0; MAX_LABEL],
            label_length: 0,
            indent: 0,
        }
    }

    /// The label is centred, and the `mark` goes before it if there is room. Both are printable ASCII.
    #[inline]
    pub fn labelled(mut self, mark: &[u8], label: &[u8]) -> Self {
        let room = self.width.min(MAX_LABEL);
        let label = &label[..label.len().min(room)];
        let mark = if mark.len() + label.len() <= room {
            mark
        } else {
            &[]
        };
        self.label
            .iter_mut()
            .zip(mark.iter().chain(label))
            .for_each(|(slot, &letter)| *slot = letter);
        self.label_length = (mark.len() + label.len()) as u8;
        self.indent = (self.width - label.len())
            .div_ceil(2)
            .saturating_sub(mark.len()) as u8;
        self
    }

    /// Only the row that has the label.
    pub fn middle(self) -> Self {
        Self {
            top: self.top + self.height / 2,
            height: 1,
            ..self
        }
    }

    /// The label, with the number of spaces before and after it.
    pub(super) fn label_in(&self, row: usize) -> Option<(usize, &[u8], usize)> {
        let (indent, length) = (usize::from(self.indent), usize::from(self.label_length));
        (row == self.height / 2 && length > 0)
            .then(|| (indent, &self.label[..length], self.width - indent - length))
    }

    pub fn stamp(&self, grid: &mut Grid) {
        for row in 0..self.height {
            let (before, label, after) = self.label_in(row).unwrap_or((self.width, &[], 0));
            grid.pen(self.top + row, self.left)
                .style(self.style)
                .repeat(' ', before)
                .ascii(label)
                .repeat(' ', after);
        }
    }
}
