//! The terminal that a view is drawn for.

use crate::term::{self, Sends, Size, Terminal};

/// The largest board and its panel fit in this, so a larger window costs nothing more.
const LARGEST: Size = Size::new(term::MAX_COLUMNS, 50);

/// A terminal's size and what it can do. Neither side is ever 0, or larger than a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    columns: u8,
    rows: u8,
    pub colour: bool,
    /// Whether each key is sent as it is pressed. If not, the terminal edits and echoes whole
    /// lines.
    pub single_keys: bool,
}

impl Window {
    pub fn new(terminal: Terminal, colour: bool) -> Self {
        Self {
            columns: terminal.size.columns().min(LARGEST.columns) as u8,
            rows: terminal.size.rows().min(LARGEST.rows) as u8,
            colour,
            single_keys: terminal.sends == Sends::Keys,
        }
    }

    /// What may be drawn on. It leaves out the last column: writing there makes some terminals
    /// wrap.
    pub(super) fn size(self) -> Size {
        Size::new(usize::from(self.columns) - 1, self.rows.into())
    }
}
