//! A grid of cells, and the pen that writes on it.

use std::fmt;
use std::ops::Range;

use super::cell::{Cell, PLACEHOLDER, is_simple};
use super::wrap::char_width;
use super::{Size, Style};
use crate::model::Text;

/// The most characters in one cell, including combining marks. No script needs more, and more would
/// spill over the neighbouring rows.
const MAX_CHARS_PER_CELL: usize = 5;

/// A character that is not `is_simple`, and its position. It may be two columns wide or share its
/// cell with combining marks, so the grid stores it apart from the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ComplexChar {
    row: usize,
    pub column: usize,
    /// The number of cells that it takes. A combining mark has the column and width of its base.
    pub width: usize,
    pub character: char,
}

/// The cells of a screen. It records which of them were painted, so that a frame can paint a few
/// widgets and leave the rest of the terminal alone.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    columns: usize,
    /// The cells row by row. One that has not been painted is `None`.
    cells: Vec<Option<Cell>>,
    /// For each row, the columns from its first painted cell to its last.
    painted_spans: Vec<Range<usize>>,
    complex_chars: Vec<ComplexChar>,
}

/// The smallest range that contains both.
pub(super) fn enclosing(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    if a.is_empty() {
        b
    } else if b.is_empty() {
        a
    } else {
        a.start.min(b.start)..a.end.max(b.end)
    }
}

impl Grid {
    /// Clears the grid and sets its size.
    pub fn reset(&mut self, size: Size) {
        for (row, span) in self.painted_spans.drain(..).enumerate() {
            self.cells[row * self.columns..][span].fill(None);
        }
        self.columns = size.columns;
        self.cells.resize(size.columns * size.rows, None);
        self.painted_spans.resize(size.rows, 0..0);
        self.complex_chars.clear();
    }

    pub fn rows(&self) -> usize {
        self.painted_spans.len()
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

    pub(super) fn row(&self, row: usize) -> &[Option<Cell>] {
        &self.cells[row * self.columns..][..self.columns]
    }

    /// The cell at a position, which is blank if it has not been painted.
    pub(super) fn cell(&self, row: usize, column: usize) -> Cell {
        self.row(row)[column].unwrap_or(Cell::BLANK)
    }

    pub(super) fn painted_span(&self, row: usize) -> Range<usize> {
        self.painted_spans[row].clone()
    }

    /// A row's complex characters, in the order in which they were written.
    pub(super) fn complex_chars(&self, row: usize) -> impl Iterator<Item = ComplexChar> {
        let all = self.complex_chars.iter().copied();
        all.filter(move |complex| complex.row == row)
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

    /// Moves over `count` cells, and returns those of them that may be written.
    fn advance(&mut self, count: usize) -> &mut [Option<Cell>] {
        let grid = &mut *self.grid;
        let row = self.row;
        let columns = self.column..self.end.min(self.column + count);
        self.column += count;
        if columns.is_empty() {
            return &mut [];
        }
        grid.painted_spans[row] = enclosing(grid.painted_span(row), columns.clone());
        // A wide character is removed if either of its halves is overwritten.
        let is_overwritten = |complex: &ComplexChar| {
            complex.row == row
                && complex.column < columns.end
                && columns.start < complex.column + complex.width
        };
        grid.complex_chars.retain(|it| !is_overwritten(it));
        &mut grid.cells[row * grid.columns..][columns]
    }

    /// Writes a character `count` times. It must be one that takes a single column, such as ASCII.
    pub fn repeat(&mut self, character: char, count: usize) -> &mut Self {
        let cell = Cell::new(character, self.style);
        self.advance(count).fill(Some(cell));
        self
    }

    /// Writes ASCII text. Any byte that is not printable is shown as `?`.
    pub fn ascii(&mut self, text: &[u8]) -> &mut Self {
        let style = self.style;
        for (cell, &byte) in self.advance(text.len()).iter_mut().zip(text) {
            let character = if is_simple(byte.into()) {
                byte.into()
            } else {
                '?'
            };
            *cell = Some(Cell::new(character, style));
        }
        self
    }

    /// Writes a value as `text` would write its string.
    pub fn print(&mut self, value: impl fmt::Display) -> &mut Self {
        // Writing to a pen cannot fail.
        let _ = fmt::Write::write_fmt(self, format_args!("{value}"));
        self
    }

    /// Writes text in any script. Control characters are dropped, in case no earlier check has
    /// caught them.
    pub fn text(&mut self, text: &str) -> &mut Self {
        if text.bytes().all(|byte| is_simple(byte.into())) {
            return self.ascii(text.as_bytes());
        }
        for character in text.chars().filter(|&it| Text::allows(it)) {
            self.character(character);
        }
        self
    }

    fn character(&mut self, character: char) {
        let width = char_width(character);
        if self.column + width > self.end || self.column + width == 0 {
            self.column += width;
        } else if width == 0 {
            self.combining_mark(character);
        } else if is_simple(character) {
            self.repeat(character, 1);
        } else {
            self.complex_char(character, width);
        }
    }

    fn complex_char(&mut self, character: char, width: usize) {
        let column = self.column;
        self.repeat(PLACEHOLDER, width);
        self.grid.complex_chars.push(ComplexChar {
            row: self.row,
            column,
            width,
            character,
        });
    }

    /// Adds a zero-width character to the character before the pen.
    fn combining_mark(&mut self, mark: char) {
        let base = self.grid.cell(self.row, self.column - 1).character;
        if base != PLACEHOLDER {
            // The base and the mark must reach the terminal together, so both are stored as complex.
            self.column -= 1;
            self.complex_char(base, 1);
        }
        let ends_here = |complex: &ComplexChar| complex.column + complex.width == self.column;
        let in_cell: Vec<_> = self
            .grid
            .complex_chars(self.row)
            .filter(ends_here)
            .collect();
        if let Some(&base) = in_cell.first()
            && in_cell.len() < MAX_CHARS_PER_CELL
        {
            self.grid.complex_chars.push(ComplexChar {
                character: mark,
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
