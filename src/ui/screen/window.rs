//! The terminal that a view is drawn for.

use crate::term::{self, Size};

/// Assumed of a client that reports no size.
const USUAL: Size = Size::new(80, 24);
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
    /// From the size that a client reports, where 0 means unknown.
    pub fn new((columns, rows): (u16, u16), colour: bool, single_keys: bool) -> Self {
        let side = |reported: u16, usual: usize, largest: usize| match reported {
            0 => usual as u8,
            _ => usize::from(reported).min(largest) as u8,
        };
        Self {
            columns: side(columns, USUAL.columns, LARGEST.columns),
            rows: side(rows, USUAL.rows, LARGEST.rows),
            colour,
            single_keys,
        }
    }

    /// What may be drawn on. It leaves out the last column: writing there makes some terminals
    /// wrap.
    pub(super) fn size(self) -> Size {
        Size::new(usize::from(self.columns) - 1, self.rows.into())
    }
}
