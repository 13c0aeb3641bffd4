//! A table in a document.

use super::Text;

use crate::ui::Action;

/// Rows of cells under headings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<TableRow>,
}

/// One column of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub heading: &'static str,
    pub is_right_aligned: bool,
    /// Where there is too little room, the columns with the highest number here are left out first.
    /// Those with 0 are always shown.
    pub drop_order: u8,
    pub readers: Readers,
    /// The minimum width in plain text. Scripts rely on their columns, so those
    /// do not change.
    pub script_width: usize,
}

/// Who is shown a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    Everyone,
    People,
    Scripts,
}

/// One row of a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableRow {
    /// One for each column.
    pub cells: Vec<Text>,
    /// Whether the row is about the reader.
    pub is_own: bool,
    /// Whether rows have been left out before this one.
    pub follows_gap: bool,
    /// If rows have actions, the screen lets the player pick a row and press an action's key.
    pub actions: Vec<Action>,
}

impl Table {
    /// The columns that `readers` are shown, each with its index in a row's cells.
    pub fn columns_for(&self, readers: Readers) -> Vec<(usize, Column)> {
        let columns = self.columns.iter().copied().enumerate();
        columns
            .filter(|(_, column)| [Readers::Everyone, readers].contains(&column.readers))
            .collect()
    }
}

impl Column {
    pub const fn left(heading: &'static str) -> Self {
        Self {
            heading,
            is_right_aligned: false,
            drop_order: 0,
            readers: Readers::Everyone,
            script_width: 0,
        }
    }

    pub const fn right(heading: &'static str) -> Self {
        Self {
            is_right_aligned: true,
            ..Self::left(heading)
        }
    }

    pub const fn optional(self, drop_order: u8) -> Self {
        Self { drop_order, ..self }
    }

    pub const fn only_for(self, readers: Readers) -> Self {
        Self { readers, ..self }
    }

    pub const fn script_width(self, script_width: usize) -> Self {
        Self {
            script_width,
            ..self
        }
    }
}

impl TableRow {
    pub fn new(cells: impl Into<Vec<Text>>) -> Self {
        Self {
            cells: cells.into(),
            ..Self::default()
        }
    }

    pub fn own_if(self, is_own: bool) -> Self {
        Self { is_own, ..self }
    }
}
