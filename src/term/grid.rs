//! A grid of cells, and the pen that writes on it.

use std::fmt;
use std::ops::Range;

use super::cell::{Cell, PLACEHOLDER};
use super::wrap::char_width;
use super::{Size, Style, glyph};
use crate::model::Text;

/// A grid keeps one bit for each row, and for each column of a row, to say what was drawn on.
const MASK_BITS: usize = u128::BITS as usize;
const MAX_ROWS: usize = MASK_BITS;
pub const MAX_COLUMNS: usize = 2 * MASK_BITS;
/// The most characters on one cell, combining marks included. No script needs more, and they would
/// smear the rows around it.
const MAX_CHARS_PER_CELL: usize = 5;

/// A character beyond ASCII, and the cell that it is written at. Only chat contains such characters, so
/// they are kept apart and cells stay small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ComplexChar {
    row: usize,
    pub column: usize,
    /// The number of cells that it takes. A combining mark has the column and width of its base.
    pub width: usize,
    pub letter: char,
}

/// The cells of a screen. It records which of them were painted, so that a frame can paint a few
/// widgets and leave the rest of the terminal alone.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    columns: usize,
    /// The cells, row by row.
    cells: Vec<Cell>,
    /// For each row, the columns that may not be blank.
    painted: Vec<Columns>,
    /// A bit for each row that may not be blank.
    painted_rows: u128,
    complex_chars: Vec<ComplexChar>,
}

/// The range of each run of set bits, from the lowest.
pub(super) fn spans(mut bits: u128) -> impl Iterator<Item = Range<usize>> {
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

/// A set of the columns of one row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Columns([u128; 2]);

impl Columns {
    /// `columns` must not be empty.
    #[inline]
    fn insert(&mut self, columns: &Range<usize>) {
        // Most windows fit in the lower half of the bits.
        if columns.end <= MASK_BITS {
            self.0[0] |= u128::MAX >> (MASK_BITS - columns.len()) << columns.start;
            return;
        }
        for (half, bits) in self.0.iter_mut().enumerate() {
            let start = columns.start.saturating_sub(half * MASK_BITS);
            let end = columns.end.saturating_sub(half * MASK_BITS).min(MASK_BITS);
            if start < end {
                *bits |= u128::MAX >> (MASK_BITS - (end - start)) << start;
            }
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    /// Each run of columns, from the left. A run that spans both halves of the bits comes in two parts.
    pub fn spans(self) -> impl Iterator<Item = Range<usize>> {
        let [left, right] = self.0;
        let shifted = |span: Range<usize>| span.start + MASK_BITS..span.end + MASK_BITS;
        spans(left).chain(spans(right).map(shifted))
    }
}

fn is_printable_ascii(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

impl Grid {
    /// Clears the grid and sets its size.
    pub fn reset(&mut self, size: Size) {
        for row in spans(std::mem::take(&mut self.painted_rows)).flatten() {
            let cells = &mut self.cells[row * self.columns..];
            for span in std::mem::take(&mut self.painted[row]).spans() {
                cells[span].fill(Cell::BLANK);
            }
        }
        let rows = size.rows.min(MAX_ROWS);
        self.columns = size.columns.min(MAX_COLUMNS);
        self.cells.resize(self.columns * rows, Cell::BLANK);
        self.painted.resize(rows, Columns::default());
        self.complex_chars.clear();
    }

    pub fn rows(&self) -> usize {
        self.painted.len()
    }

    /// Returns a pen that starts at a cell. Whatever falls outside the grid is not written.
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
    pub(super) fn painted_rows(&self) -> u128 {
        self.painted_rows
    }

    /// The columns of `row` that may not be blank.
    pub(super) fn painted(&self, row: usize) -> Columns {
        self.painted[row]
    }

    /// A row's characters beyond ASCII, in the order in which they were written.
    pub(super) fn complex_chars(&self, row: usize) -> impl Iterator<Item = ComplexChar> {
        self.complex_chars
            .iter()
            .copied()
            .filter(move |complex| complex.row == row)
    }
}

/// Writes along one row from left to right. Past its end it keeps moving, but writes nothing.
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

    /// Stops the pen from writing in this column or beyond.
    pub fn until(mut self, end: usize) -> Self {
        self.end = self.end.min(end);
        self
    }

    /// Moves to a column of the same row.
    pub fn seek(&mut self, column: usize) -> &mut Self {
        self.column = column;
        self
    }

    /// The column of the next character.
    pub fn column(&self) -> usize {
        self.column
    }

    /// Moves over `count` cells, and returns those that may be written.
    #[inline]
    fn advance(&mut self, count: usize) -> &mut [Cell] {
        let grid = &mut *self.grid;
        let row = self.row;
        let columns = self.column..self.end.min(self.column + count);
        self.column += count;
        if columns.is_empty() {
            return &mut [];
        }
        grid.painted[row].insert(&columns);
        grid.painted_rows |= 1 << row;
        if !grid.complex_chars.is_empty() {
            // A wide character is removed if either of its halves is overwritten.
            let is_covered = |complex: &ComplexChar| {
                complex.column < columns.end && columns.start < complex.column + complex.width
            };
            grid.complex_chars
                .retain(|complex| complex.row != row || !is_covered(complex));
        }
        &mut grid.cells[row * grid.columns..][columns]
    }

    /// Writes `letter`, which is printable ASCII, `count` times.
    #[inline]
    pub fn repeat(&mut self, letter: char, count: usize) -> &mut Self {
        let cell = Cell::new(letter as u8, self.style);
        self.advance(count).fill(cell);
        self
    }

    /// Writes ASCII text. Any byte that is not printable is
    /// shown as `?`.
    #[inline]
    pub fn ascii(&mut self, text: &[u8]) -> &mut Self {
        let style = self.style;
        for (cell, &letter) in self.advance(text.len()).iter_mut().zip(text) {
            let letter = if is_printable_ascii(letter) {
                letter
            } else {
                b'?'
            };
            *cell = Cell::new(letter, style);
        }
        self
    }

    /// Writes printable ASCII and glyphs as they are.
    pub(super) fn cells(&mut self, letters: &[u8]) -> &mut Self {
        let style = self.style;
        for (cell, &letter) in self.advance(letters.len()).iter_mut().zip(letters) {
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

    /// Writes text in any script. Control characters are dropped, in case no earlier check has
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
        let width = char_width(letter);
        if column + width > self.end || column + width == 0 {
            self.column += width;
        } else if width == 0 {
            self.combining_mark(letter);
        } else if letter.is_ascii() {
            self.repeat(letter, 1);
        } else if let Some(code) = glyph::code(letter) {
            self.cells(&[code]);
        } else {
            self.repeat(PLACEHOLDER.into(), width);
            self.grid.complex_chars.push(ComplexChar {
                row,
                column,
                width,
                letter,
            });
        }
    }

    /// Adds a zero-width character to the character before the pen.
    fn combining_mark(&mut self, mark: char) {
        let before = self.grid.row(self.row)[self.column - 1];
        if before.letter() != PLACEHOLDER {
            // The base and the mark must reach the terminal together, so both are stored as a `ComplexChar`.
            self.column -= 1;
            let base = ComplexChar {
                row: self.row,
                column: self.column,
                width: 1,
                letter: glyph::letter(before.letter()),
            };
            self.repeat(PLACEHOLDER.into(), 1);
            self.grid.complex_chars.push(base);
        }
        let ends_here = |complex: &ComplexChar| complex.column + complex.width == self.column;
        let on_cell: Vec<ComplexChar> = self
            .grid
            .complex_chars(self.row)
            .filter(ends_here)
            .collect();
        if let Some(&base) = on_cell.first()
            && on_cell.len() < MAX_CHARS_PER_CELL
        {
            self.grid.complex_chars.push(ComplexChar {
                letter: mark,
                ..base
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
