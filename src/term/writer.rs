//! Writes text, colours and cursor moves as ANSI escape sequences.

use std::ops::Range;

use super::packed::PackedBytes;
use super::{Colour, Point, Size, Style, glyph};

/// Fewer spaces than this take fewer bytes than the sequence that erases as many cells.
const SHORTEST_ERASE: usize = 5;
const DOWN: PackedBytes = PackedBytes::of(b"\x1b[B");

/// Where a grid is on a terminal, and which sequences that terminal supports.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// The position of the grid's top left cell on the terminal. The grid must end before row and
    /// column 999.
    pub origin: Point,
    /// Whether erased cells take the current background colour. Erasing can then replace spaces.
    pub erases_in_colour: bool,
}

/// Writes to a terminal. It tracks the terminal's style and cursor, and sends only what changes.
pub struct Writer<'a> {
    pub out: &'a mut Vec<u8>,
    style: Style,
    /// The cursor's position on the terminal, if it is known.
    cursor: Option<Point>,
    surface: Surface,
}

impl<'a> Writer<'a> {
    /// The terminal must be in the plain style. Its cursor may be anywhere.
    pub fn new(out: &'a mut Vec<u8>, surface: Surface) -> Self {
        Self {
            out,
            style: Style::PLAIN,
            cursor: None,
            surface,
        }
    }

    #[inline]
    fn put(&mut self, packed: PackedBytes) {
        packed.append_to(self.out);
    }

    /// Writes a sequence that takes one number.
    #[inline]
    fn counted(&mut self, count: usize, command: u8) {
        self.put(PackedBytes::CSI.number(count).and(command));
    }

    /// Records that text has moved the cursor.
    #[inline]
    fn advance(&mut self, columns: usize) {
        if let Some(cursor) = &mut self.cursor {
            cursor.column += columns;
        }
    }

    /// Writes a character beyond ASCII. Terminals disagree on their widths, so after one the
    /// cursor's place is unknown.
    pub fn character(&mut self, letter: char) {
        self.out
            .extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
        self.cursor = None;
    }

    /// Writes a few cells of printable ASCII or glyphs.
    #[inline]
    pub fn letters(&mut self, text: &[u8], style: Style) {
        self.set_style(style);
        for &letter in text {
            if letter.is_ascii() {
                self.out.push(letter);
            } else {
                self.out
                    .extend_from_slice(glyph::letter(letter).encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        self.advance(text.len());
    }

    /// Writes bytes that are all printable ASCII, in the style that is set.
    #[inline]
    pub fn text(&mut self, text: PackedBytes) {
        self.put(text);
        self.advance(text.length());
    }

    #[inline]
    pub fn spaces(&mut self, count: usize, fill: Colour) {
        self.set_fill(fill);
        // The last eight spaces are written as one `PackedBytes`. There are seldom more.
        self.out
            .resize(self.out.len() + count.saturating_sub(8), b' ');
        self.put(PackedBytes::spaces(count));
        self.advance(count);
    }

    /// Whether erasing takes fewer bytes even if the cursor must then be moved past the cells.
    #[inline]
    pub fn prefers_erase(&self, count: usize) -> bool {
        self.surface.erases_in_colour && count > 2 * SHORTEST_ERASE
    }

    /// Erases a row of the terminal, and moves to its start. Call it for each row from the top.
    pub fn clear_row(&mut self, row: usize) {
        self.set_style(Style::PLAIN);
        self.put(PackedBytes::of(if row == 0 { b"\x1b[H" } else { b"\r\n" }));
        self.put(PackedBytes::of(b"\x1b[K"));
        self.cursor = Some(Point::new(row, 0));
    }

    /// As `spaces`, in fewer bytes where the terminal allows. It may leave the cursor where it was.
    #[inline]
    pub fn erase(&mut self, count: usize, fill: Colour) {
        if self.can_erase(count) {
            self.set_fill(fill);
            self.counted(count, b'X');
        } else {
            self.spaces(count, fill);
        }
    }

    pub fn erases_in_colour(&self) -> bool {
        self.surface.erases_in_colour
    }

    /// Whether erasing this many cells takes fewer bytes than writing spaces.
    #[inline]
    pub fn can_erase(&self, count: usize) -> bool {
        self.surface.erases_in_colour && count >= SHORTEST_ERASE
    }

    /// Erases a rectangle whose top left is the cursor, but for the `kept` rows of it, which are
    /// not the first. The cursor goes straight down. Ask `can_erase` first.
    #[inline]
    pub fn erase_rectangle(&mut self, size: Size, kept: Range<usize>, fill: Colour) {
        self.set_fill(fill);
        let erase = PackedBytes::CSI.number(size.columns).and(b'X');
        self.put(erase);
        let mut last_row = 0;
        for row in (1..size.rows).filter(|row| !kept.contains(row)) {
            match row - last_row {
                1 => self.put(DOWN),
                rows => self.counted(rows, b'B'),
            }
            self.put(erase);
            last_row = row;
        }
        if let Some(cursor) = &mut self.cursor {
            cursor.row += last_row;
        }
    }

    /// Sets the background for spaces. The foreground does not show on them, so it may stay.
    #[inline]
    fn set_fill(&mut self, fill: Colour) {
        if fill != self.style.fill {
            self.set_style(if fill == Colour::DEFAULT {
                Style::PLAIN
            } else {
                Style { fill, ..self.style }
            });
        }
    }

    /// Sends what differs from the style in use, in one sequence.
    #[inline]
    pub fn set_style(&mut self, style: Style) {
        if style != self.style {
            self.change_style(style);
        }
    }

    fn change_style(&mut self, style: Style) {
        let mut old = std::mem::replace(&mut self.style, style);
        if style == Style::PLAIN {
            self.put(PackedBytes::of(b"\x1b[m"));
            return;
        }
        let mut opening = PackedBytes::CSI;
        if needs_reset(old, style) {
            opening = opening.and(b'0').and(b';');
            old = Style::PLAIN;
        }
        if style.bold != old.bold {
            opening = opening.and(b'1').and(b';');
        }
        self.put(opening);
        if style.ink != old.ink {
            self.colour(PackedBytes::of(b"38;5;"), style.ink);
        }
        if style.fill != old.fill {
            self.colour(PackedBytes::of(b"48;5;"), style.fill);
        }
        // Each parameter was followed by `;`, and the last must be followed by `m`.
        self.out.pop();
        self.out.push(b'm');
    }

    #[inline]
    fn colour(&mut self, selector: PackedBytes, colour: Colour) {
        self.put(selector.number(colour.index().into()));
        self.out.push(b';');
    }

    /// Moves the cursor to a cell of the grid, with a short relative move where there is one.
    #[inline]
    pub fn move_to(&mut self, to: Point) {
        let origin = self.surface.origin;
        let to = Point::new(origin.row + to.row, origin.column + to.column);
        match self.cursor.replace(to) {
            Some(from) if from == to => {}
            Some(from) if from.row == to.row && from.column < to.column => {
                self.counted(to.column - from.column, b'C');
            }
            Some(from) if from.row == to.row => self.counted(from.column - to.column, b'D'),
            Some(from) if from.row + 1 == to.row && from.column == to.column => {
                self.put(DOWN);
            }
            Some(from) if from.column == to.column && from.row < to.row => {
                self.counted(to.row - from.row, b'B')
            }
            Some(from) if from.column == to.column && from.row == to.row + 1 => {
                self.put(PackedBytes::of(b"\x1b[A"))
            }
            Some(from) if from.row + 1 == to.row && to.column > 0 => {
                self.put(PackedBytes::of(b"\r\n\x1b[").number(to.column).and(b'C'));
            }
            _ => {
                self.put(PackedBytes::CSI.number(to.row + 1).and(b';'));
                self.put(PackedBytes::of(b"").number(to.column + 1).and(b'H'));
            }
        }
    }
}

/// Whether the new style switches an attribute off, which is done by resetting all of them.
fn needs_reset(old: Style, new: Style) -> bool {
    (old.bold && !new.bold)
        || (old.ink != Colour::DEFAULT && new.ink == Colour::DEFAULT)
        || (old.fill != Colour::DEFAULT && new.fill == Colour::DEFAULT)
}
