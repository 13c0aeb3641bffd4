//! A screenful of cells.

use std::fmt;
use std::ops::Range;

use super::wrap::letter_width;
use crate::model::Text;

/// And as many rows at most.
pub const MAX_COLUMNS: usize = u128::BITS as usize;
/// More on one cell than any script needs would only smear the rows around it.
const MAX_EXTRAS_A_CELL: usize = 5;
/// The letter of a cell whose text is among the extras, or is the second half of a wide character.
pub(super) const NO_LETTER: u8 = 0;

/// Colours are xterm's 16 to 255. 0 is the terminal's own, which suits both light and dark ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub ink: u8,
    pub fill: u8,
    pub bold: bool,
}

impl Style {
    pub const PLAIN: Self = Self {
        ink: 0,
        fill: 0,
        bold: false,
    };
    pub const BOLD: Self = Self {
        ink: 0,
        fill: 0,
        bold: true,
    };
}

/// An ASCII letter and its style in one word, so that cells are filled and compared many at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(u32);

impl Cell {
    pub const BLANK: Self = Self::new(b' ', Style::PLAIN);

    /// A space shows only its fill, so two that look alike are made equal.
    const fn new(letter: u8, Style { ink, fill, bold }: Style) -> Self {
        Self(u32::from_le_bytes(if letter == b' ' {
            [letter, fill, 0, 0]
        } else {
            [letter, fill, ink, bold as u8]
        }))
    }

    pub fn letter(self) -> u8 {
        self.0.to_le_bytes()[0]
    }

    pub fn style(self) -> Style {
        let [_, fill, ink, bold] = self.0.to_le_bytes();
        Style {
            ink,
            fill,
            bold: bold != 0,
        }
    }
}

/// Remembers what was drawn on, so that clearing and comparing cost what was drawn and not the whole screen.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    columns: usize,
    cells: Vec<Cell>,
    /// For each row, a bit for each column that may not be blank.
    touched: Vec<u128>,
    touched_rows: u128,
    /// Characters beyond ASCII, each with the row and column of its cell. Only what people write has any.
    extras: Vec<(usize, usize, char)>,
}

/// The stretches of set bits, from the lowest.
pub(super) fn stretches(mut bits: u128) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = (bits != 0).then(|| bits.trailing_zeros())?;
        let end = start + (bits >> start).trailing_ones();
        bits &= u128::MAX.checked_shl(end).unwrap_or(0);
        Some(start as usize..end as usize)
    })
}

impl Grid {
    /// Makes it blank, at this size.
    pub fn reset(&mut self, columns: usize, rows: usize) {
        for row in stretches(std::mem::take(&mut self.touched_rows)).flatten() {
            let cells = &mut self.cells[row * self.columns..];
            stretches(std::mem::take(&mut self.touched[row]))
                .for_each(|stretch| cells[stretch].fill(Cell::BLANK));
        }
        let rows = rows.min(MAX_COLUMNS);
        self.columns = columns.min(MAX_COLUMNS);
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

    pub(super) fn touched_rows(&self) -> u128 {
        self.touched_rows
    }

    pub(super) fn touched(&self, row: usize) -> u128 {
        self.touched[row]
    }

    pub(super) fn extras(&self, row: usize) -> impl Iterator<Item = (usize, char)> {
        self.extras
            .iter()
            .filter(move |extra| extra.0 == row)
            .map(|&(_, column, letter)| (column, letter))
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

    /// Moves over `count` cells, and returns those that may be written.
    #[inline]
    fn take(&mut self, count: usize) -> &mut [Cell] {
        let (grid, row, columns) = (
            &mut *self.grid,
            self.row,
            self.column..self.end.min(self.column + count),
        );
        self.column += count;
        if columns.is_empty() {
            return &mut [];
        }
        grid.touched[row] |= u128::MAX >> (MAX_COLUMNS - columns.len()) << columns.start;
        grid.touched_rows |= 1 << row;
        if !grid.extras.is_empty() {
            grid.extras
                .retain(|extra| extra.0 != row || !columns.contains(&extra.1));
        }
        &mut grid.cells[row * grid.columns..][columns]
    }

    /// `letter` is printable ASCII.
    #[inline]
    pub fn repeat(&mut self, letter: char, count: usize) -> &mut Self {
        let cell = Cell::new(letter as u8, self.style);
        self.take(count).fill(cell);
        self
    }

    /// For what the program itself has spelt out. Anything but printable ASCII is shown as `?`.
    #[inline]
    pub fn ascii(&mut self, text: &[u8]) -> &mut Self {
        let style = self.style;
        for (cell, &letter) in self.take(text.len()).iter_mut().zip(text) {
            *cell = Cell::new(
                if (b' '..=b'~').contains(&letter) {
                    letter
                } else {
                    b'?'
                },
                style,
            );
        }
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
            return self.ascii(text.as_bytes());
        }
        text.chars()
            .filter(|&letter| Text::allows(letter))
            .for_each(|letter| self.letter(letter));
        self
    }

    fn letter(&mut self, letter: char) {
        let (row, start, width) = (self.row, self.column, letter_width(letter));
        if start + width > self.end || start + width == 0 {
            self.column += width;
        } else if letter.is_ascii() {
            self.repeat(letter, 1);
        } else if width > 0 {
            self.repeat(NO_LETTER.into(), width);
            self.grid.extras.push((row, start, letter));
        } else if self
            .grid
            .extras(row)
            .filter(|&(column, _)| column == start - 1)
            .count()
            < MAX_EXTRAS_A_CELL
        {
            self.grid.touched[row] |= 1 << (start - 1);
            self.grid.touched_rows |= 1 << row;
            self.grid.extras.push((row, start - 1, letter));
        }
    }
}

impl fmt::Write for Pen<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text(text);
        Ok(())
    }
}
