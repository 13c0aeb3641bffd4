//! Writes text, colours and cursor moves as ANSI escape sequences.

use super::{Colour, Point, Style};

/// Fewer spaces than this take fewer bytes than the sequence that erases as many cells.
const SHORTEST_ERASE: usize = 5;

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

    fn bytes(&mut self, bytes: &[u8]) {
        self.out.extend_from_slice(bytes);
    }

    /// Writes a number below 1000. No colour, row or column is larger.
    fn number(&mut self, number: usize) {
        for unit in [100, 10] {
            if number >= unit {
                self.out.push(b'0' + (number / unit % 10) as u8);
            }
        }
        self.out.push(b'0' + (number % 10) as u8);
    }

    /// Writes a control sequence that has one parameter.
    fn sequence(&mut self, parameter: usize, command: u8) {
        self.bytes(b"\x1b[");
        self.number(parameter);
        self.out.push(command);
    }

    fn encode(&mut self, character: char) {
        if character.is_ascii() {
            self.out.push(character as u8);
        } else {
            self.bytes(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }

    /// Records that text has moved the cursor.
    fn advance(&mut self, columns: usize) {
        if let Some(cursor) = &mut self.cursor {
            cursor.column += columns;
        }
    }

    /// Writes a character that takes one column on every terminal.
    pub fn simple_char(&mut self, character: char, style: Style) {
        self.set_style(style);
        self.encode(character);
        self.advance(1);
    }

    /// Writes a character whose width terminals disagree on. The cursor's position is then unknown.
    pub fn complex_char(&mut self, character: char, style: Style) {
        self.set_style(style);
        self.encode(character);
        self.cursor = None;
    }

    pub fn spaces(&mut self, count: usize, fill: Colour) {
        self.set_fill(fill);
        self.out.resize(self.out.len() + count, b' ');
        self.advance(count);
    }

    /// Erases a row of the terminal, and moves to its start. Call it for each row from the top.
    pub fn clear_row(&mut self, row: usize) {
        self.set_style(Style::PLAIN);
        self.bytes(if row == 0 { b"\x1b[H" } else { b"\r\n" });
        self.bytes(b"\x1b[K");
        self.cursor = Some(Point::new(row, 0));
    }

    pub fn erases_in_colour(&self) -> bool {
        self.surface.erases_in_colour
    }

    /// Whether erasing this many cells takes fewer bytes than writing spaces.
    pub fn can_erase(&self, count: usize) -> bool {
        self.surface.erases_in_colour && count >= SHORTEST_ERASE
    }

    /// Whether erasing takes fewer bytes even if the cursor must then be moved past the cells.
    pub fn prefers_erase(&self, count: usize) -> bool {
        self.surface.erases_in_colour && count > 2 * SHORTEST_ERASE
    }

    /// Blanks cells by erasing them or with spaces, whichever is shorter. Only spaces move the
    /// cursor.
    pub fn erase(&mut self, count: usize, fill: Colour) {
        if self.can_erase(count) {
            self.set_fill(fill);
            self.sequence(count, b'X');
        } else {
            self.spaces(count, fill);
        }
    }

    /// Sets the background for spaces. The foreground does not show on them, so it may stay.
    fn set_fill(&mut self, fill: Colour) {
        if fill != self.style.fill {
            self.set_style(if fill == Colour::DEFAULT {
                Style::PLAIN
            } else {
                Style { fill, ..self.style }
            });
        }
    }

    pub fn set_style(&mut self, style: Style) {
        if style != self.style {
            self.change_style(style);
        }
    }

    /// Sends the attributes that differ from the current style, in one sequence.
    fn change_style(&mut self, style: Style) {
        let mut old = std::mem::replace(&mut self.style, style);
        if style == Style::PLAIN {
            self.bytes(b"\x1b[m");
            return;
        }
        self.bytes(b"\x1b[");
        if needs_reset(old, style) {
            self.bytes(b"0;");
            old = Style::PLAIN;
        }
        if style.bold != old.bold {
            self.bytes(b"1;");
        }
        if style.ink != old.ink {
            self.bytes(b"38;5;");
            self.number(style.ink.index().into());
            self.bytes(b";");
        }
        if style.fill != old.fill {
            self.bytes(b"48;5;");
            self.number(style.fill.index().into());
            self.bytes(b";");
        }
        // Each parameter was followed by `;`, but the last must be followed by `m`.
        self.out.pop();
        self.out.push(b'm');
    }

    /// Moves the cursor to a cell of the grid, with a short relative move where there is one.
    pub fn move_to(&mut self, to: Point) {
        let origin = self.surface.origin;
        let to = Point::new(origin.row + to.row, origin.column + to.column);
        match self.cursor.replace(to) {
            Some(from) if from == to => {}
            Some(from) if from.row == to.row && from.column < to.column => {
                self.sequence(to.column - from.column, b'C');
            }
            Some(from) if from.row == to.row => self.sequence(from.column - to.column, b'D'),
            Some(from) if from.column == to.column && from.row + 1 == to.row => {
                self.bytes(b"\x1b[B");
            }
            Some(from) if from.column == to.column && from.row < to.row => {
                self.sequence(to.row - from.row, b'B');
            }
            Some(from) if from.column == to.column && from.row == to.row + 1 => {
                self.bytes(b"\x1b[A");
            }
            Some(from) if from.row + 1 == to.row && to.column > 0 => {
                self.bytes(b"\r\n");
                self.sequence(to.column, b'C');
            }
            _ => {
                self.bytes(b"\x1b[");
                self.number(to.row + 1);
                self.bytes(b";");
                self.number(to.column + 1);
                self.bytes(b"H");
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
