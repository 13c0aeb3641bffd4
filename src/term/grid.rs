//! A screenful of cells.

use std::fmt;
use std::ops::Range;

use super::wrap::letter_width;
use crate::model::Text;

/// More marks on one character than any script needs would only smear the rows around it.
const MAX_MARKS: usize = 4;
/// The second cell of a wide character.
pub(super) const WIDE_TAIL: char = '\0';

/// Colours are xterm's 16 to 255. 0 is the terminal's own, which suits both light and dark ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub ink: u8,
    pub fill: u8,
    pub bold: bool,
}

impl Style {
    pub const PLAIN: Self = Self { ink: 0, fill: 0, bold: false };
    pub const BOLD: Self = Self { ink: 0, fill: 0, bold: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub letter: char,
    pub style: Style,
}

impl Cell {
    pub const BLANK: Self = Self { letter: ' ', style: Style::PLAIN };

    /// A space shows only its fill, so two that look alike are made equal.
    fn new(letter: char, style: Style) -> Self {
        Self { letter, style: if letter == ' ' { Style { fill: style.fill, ..Style::PLAIN } } else { style } }
    }
}

/// Remembers what was drawn on, so that clearing and comparing cost what was drawn and not the whole screen.
#[derive(Debug, Default)]
pub struct Grid {
    columns: usize,
    cells: Vec<Cell>,
    /// For each row, the columns outside which all is blank.
    touched: Vec<Range<usize>>,
    /// Zero-width characters, with the row and column of the cell that carries them.
    marks: Vec<(usize, usize, char)>,
}

impl Grid {
    /// Makes it blank, at this size.
    pub fn reset(&mut self, columns: usize, rows: usize) {
        for (row, touched) in self.touched.iter_mut().enumerate() {
            self.cells[row * self.columns..][std::mem::take(touched)].fill(Cell::BLANK);
        }
        self.columns = columns;
        self.cells.resize(columns * rows, Cell::BLANK);
        self.touched.resize(rows, 0..0);
        self.marks.clear();
    }

    pub fn rows(&self) -> usize {
        self.touched.len()
    }

    /// Starts writing at a cell. What falls outside the grid is left out.
    pub fn pen(&mut self, row: usize, column: usize) -> Pen<'_> {
        let end = if row < self.rows() { self.columns } else { 0 };
        Pen { grid: self, row, column, end, style: Style::PLAIN }
    }

    pub(super) fn row(&self, row: usize) -> &[Cell] {
        &self.cells[row * self.columns..][..self.columns]
    }

    pub(super) fn touched(&self, row: usize) -> Range<usize> {
        self.touched[row].clone()
    }

    pub(super) fn marks(&self, row: usize) -> impl Iterator<Item = (usize, char)> {
        self.marks.iter().filter(move |mark| mark.0 == row).map(|&(_, column, mark)| (column, mark))
    }

    fn span(&mut self, row: usize, columns: Range<usize>) -> &mut [Cell] {
        let touched = &mut self.touched[row];
        let start = if touched.end == 0 { columns.start } else { touched.start.min(columns.start) };
        *touched = start..touched.end.max(columns.end);
        &mut self.cells[row * self.columns..][columns]
    }
}

/// Writes along one row.
pub struct Pen<'a> {
    grid: &'a mut Grid,
    row: usize,
    column: usize,
    end: usize,
    style: Style,
}

impl Pen<'_> {
    pub fn style(&mut self, style: Style) -> &mut Self {
        self.style = style;
        self
    }

    /// Nothing is written from this column on.
    pub fn until(mut self, end: usize) -> Self {
        self.end = self.end.min(end);
        self
    }

    pub fn seek(&mut self, column: usize) -> &mut Self {
        self.column = column;
        self
    }

    pub fn column(&self) -> usize {
        self.column
    }

    /// `letter` is printable ASCII.
    pub fn repeat(&mut self, letter: char, count: usize) -> &mut Self {
        let end = self.end.min(self.column + count);
        if self.column < end {
            self.grid.span(self.row, self.column..end).fill(Cell::new(letter, self.style));
        }
        self.column += count;
        self
    }

    pub fn print(&mut self, value: impl fmt::Display) -> &mut Self {
        // Writing to a pen cannot fail.
        let _ = fmt::Write::write_fmt(self, format_args!("{value}"));
        self
    }

    /// Control characters are dropped here, whatever let them come this far.
    pub fn text(&mut self, text: &str) -> &mut Self {
        if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            let end = self.end.min(self.column + text.len());
            if self.column < end {
                let cells = self.grid.span(self.row, self.column..end);
                cells.iter_mut().zip(text.bytes()).for_each(|(cell, byte)| *cell = Cell::new(byte.into(), self.style));
            }
            self.column += text.len();
        } else {
            text.chars().filter(|&letter| Text::allows(letter)).for_each(|letter| self.letter(letter));
        }
        self
    }

    fn letter(&mut self, letter: char) {
        let (row, start, width) = (self.row, self.column, letter_width(letter));
        self.column += width;
        if self.column > self.end || self.column == 0 {
            return;
        }
        if width > 0 {
            let cells = self.grid.span(row, start..start + width);
            cells.fill(Cell::new(WIDE_TAIL, self.style));
            cells[0] = Cell::new(letter, self.style);
        } else if self.grid.marks(row).filter(|&(column, _)| column == start - 1).count() < MAX_MARKS {
            self.grid.span(row, start - 1..start);
            self.grid.marks.push((row, start - 1, letter));
        }
    }
}

impl fmt::Write for Pen<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text(text);
        Ok(())
    }
}
