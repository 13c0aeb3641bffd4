//! Positions and sizes on a terminal, in cells.

/// The position of a cell, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub row: usize,
    pub column: usize,
}

impl Point {
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }
}

/// The width and height of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

impl Size {
    pub const fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub top: usize,
    pub left: usize,
    pub columns: usize,
    pub rows: usize,
}

impl Rect {
    pub const fn new(corner: Point, size: Size) -> Self {
        Self {
            top: corner.row,
            left: corner.column,
            columns: size.columns,
            rows: size.rows,
        }
    }

    /// The first row below the rectangle.
    pub fn bottom(self) -> usize {
        self.top + self.rows
    }

    /// The first column to the right of the rectangle.
    pub fn right(self) -> usize {
        self.left + self.columns
    }

    /// Splits up to `rows` rows off the top and returns them. One more row is dropped as a gap.
    pub fn take_rows(&mut self, rows: usize) -> Self {
        let taken = Self {
            rows: rows.min(self.rows),
            ..*self
        };
        let used = (rows + 1).min(self.rows);
        self.top += used;
        self.rows -= used;
        taken
    }

    /// Returns a rectangle of `size` that is centred in this one, and cut to fit inside it.
    pub fn centre(self, size: Size) -> Self {
        let columns = size.columns.min(self.columns);
        let rows = size.rows.min(self.rows);
        Self {
            top: self.top + (self.rows - rows) / 2,
            left: self.left + (self.columns - columns) / 2,
            columns,
            rows,
        }
    }
}
