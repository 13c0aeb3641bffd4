//! A screenful of cells, and the pen that writes on it.

use std::fmt;
use std::ops::Range;

use super::cell::{Cell, NO_LETTER};
use super::wrap::letter_width;
use super::{Size, Style};
use crate::model::Text;

/// The most columns that a grid has, and the most rows: one for each bit of the masks that say what
/// was drawn on.
pub const MAX_COLUMNS: usize = u128::BITS as usize;
/// The most characters on one cell, combining marks included. No script needs more, and they would
/// smear the rows around it.
const MAX_EXTRAS_A_CELL: usize = 5;

/// A character beyond ASCII, and the cell that it is written at. Only what people write has any, so
/// they are kept apart and cells stay small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Extra {
    row: usize,
    pub column: usize,
    pub letter: char,
}

/// A screenful of cells. It remembers which were drawn on, so that clearing and comparing it take
/// time for those alone, and not for the whole screen.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    columns: usize,
    /// Row by row.
    cells: Vec<Cell>,
    /// For each row, a bit for each column that may not be blank.
    touched: Vec<u128>,
    /// A bit for each row that may not be blank.
    touched_rows: u128,
    extras: Vec<Extra>,
}

/// The indexes of each unbroken stretch of set bits, from the lowest.
pub(super) fn stretches(mut bits: u128) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let start = bits.trailing_zeros();
        let end = start + (bits >> start).trailing_ones();
        bits &= u128::MAX.checked_shl(end).unwrap_or(0);
        Some(start as usize..end as usize)
    })
}

fn is_printable_ascii(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

impl Grid {
    /// Makes it blank, at this size.
    pub fn reset(&mut self, size: Size) {
        for row in stretches(std::mem::take(&mut self.touched_rows)).flatten() {
            let cells = &mut self.cells[row * self.columns..];
            for stretch in stretches(std::mem::take(&mut self.touched[row])) {
                cells[stretch].fill(Cell::BLANK);
            }
        }
        let rows = size.rows.min(MAX_COLUMNS);
        self.columns = size.columns.min(MAX_COLUMNS);
        self.cells.resize(self.columns * rows, Cell::BLANK);
        self.touched.resize(rows, 0);
        self.extras.clear();
    }

    pub fn rows(&self) -> usize {
        self.touched.len()
    }

    /// Starts writing at a cell. What falls outside the grid is left out.
    pub fn pen(&mut self, row: usize, column: usize) -> Pen<'_> {
        let end = if row < self.rows() { self.columns } else { 0 };
        Pen {
            grid: self,
            row,
            column,
            end,
            style: Style::PLAIN,
        }
    }

    pub(super) fn row(&self, row: usize) -> &[Cell] {
        &self.cells[row * self.columns..][..self.columns]
    }

    /// A bit for each row that may not be blank.
    pub(super) fn touched_rows(&self) -> u128 {
        self.touched_rows
    }

    /// A bit for each column of `row` that may not be blank.
    pub(super) fn touched(&self, row: usize) -> u128 {
        self.touched[row]
    }

    /// A row's characters beyond ASCII, in the order in which they were written.
    pub(super) fn extras(&self, row: usize) -> impl Iterator<Item = Extra> {
        self.extras
            .iter()
            .copied()
            .filter(move |extra| extra.row == row)
    }
}

/// Writes along one row, from left to right. Past its end it still moves, and writes nothing.
pub struct Pen<'a> {
    grid: &'a mut Grid,
    row: usize,
    column: usize,
    /// The first column that may not be written.
    end: usize,
    style: Style,
}

impl Pen<'_> {
    /// Sets the style of what is written next.
    pub fn style(&mut self, style: Style) -> &mut Self {
        self.style = style;
        self
    }

    /// Nothing is written from this column on.
    pub fn until(mut self, end: usize) -> Self {
        self.end = self.end.min(end);
        self
    }

    /// Moves to a column of the same row.
    pub fn seek(&mut self, column: usize) -> &mut Self {
        self.column = column;
        self
    }

    /// Where the next character goes.
    pub fn column(&self) -> usize {
        self.column
    }

    /// Moves over `count` cells, and returns those that may be written.
    #[inline]
    fn take(&mut self, count: usize) -> &mut [Cell] {
        let grid = &mut *self.grid;
        let row = self.row;
        let columns = self.column..self.end.min(self.column + count);
        self.column += count;
        if columns.is_empty() {
            return &mut [];
        }
        grid.touched[row] |= u128::MAX >> (MAX_COLUMNS - columns.len()) << columns.start;
        grid.touched_rows |= 1 << row;
        if !grid.extras.is_empty() {
            grid.extras
                .retain(|extra| extra.row != row || !columns.contains(&extra.column));
        }
        &mut grid.cells[row * grid.columns..][columns]
    }

    /// Writes `letter`, which is printable ASCII, `count` times.
    #[inline]
    pub fn repeat(&mut self, letter: char, count: usize) -> &mut Self {
        let cell = Cell::new(letter as u8, self.style);
        self.take(count).fill(cell);
        self
    }

    /// The quick way to write text that the program made itself. Anything but printable ASCII is
    /// shown as `?`.
    #[inline]
    pub fn ascii(&mut self, text: &[u8]) -> &mut Self {
        let style = self.style;
        for (cell, &letter) in self.take(text.len()).iter_mut().zip(text) {
            let letter = if is_printable_ascii(letter) {
                letter
            } else {
                b'?'
            };
            *cell = Cell::new(letter, style);
        }
        self
    }

    /// Writes a value as `text` would, without making a string of it.
    pub fn print(&mut self, value: impl fmt::Display) -> &mut Self {
        // Writing to a pen cannot fail.
        let _ = fmt::Write::write_fmt(self, format_args!("{value}"));
        self
    }

    /// Writes text in any script. Control characters are dropped, even if no earlier check has
    /// caught them.
    pub fn text(&mut self, text: &str) -> &mut Self {
        if text.bytes().all(is_printable_ascii) {
            return self.ascii(text.as_bytes());
        }
        for letter in text.chars() {
            if Text::allows(letter) {
                self.letter(letter);
            }
        }
        self
    }

    fn letter(&mut self, letter: char) {
        let row = self.row;
        let column = self.column;
        let width = letter_width(letter);
        let has_no_cell = column + width > self.end || column + width == 0;
        if has_no_cell {
            self.column += width;
        } else if letter.is_ascii() {
            self.repeat(letter, 1);
        } else if width > 0 {
            self.repeat(NO_LETTER.into(), width);
            self.grid.extras.push(Extra {
                row,
                column,
                letter,
            });
        } else {
            self.combining_mark(letter);
        }
    }

    /// Adds a character of no width to the cell before the pen.
    fn combining_mark(&mut self, letter: char) {
        let row = self.row;
        let column = self.column - 1;
        let on_cell = self.grid.extras(row).filter(|extra| extra.column == column);
        if on_cell.count() < MAX_EXTRAS_A_CELL {
            self.grid.touched[row] |= 1 << column;
            self.grid.touched_rows |= 1 << row;
            self.grid.extras.push(Extra {
                row,
                column,
                letter,
            });
        }
    }
}

impl fmt::Write for Pen<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text(text);
        Ok(())
    }
}
