//! Text, colours and cursor moves as escape sequences.

use super::piece::Piece;
use super::{Colour, Point, Style};

/// Fewer spaces than this are shorter than the sequence that erases them.
const SHORTEST_ERASE: usize = 5;

/// Writes to a terminal. It remembers the style and the cursor that it has set, and sends only what
/// differs from them.
pub struct Writer<'a> {
    pub out: &'a mut Vec<u8>,
    style: Style,
    /// `None` while it is not known.
    cursor: Option<Point>,
    /// Whether cells that the terminal erases take the current fill.
    erases_in_colour: bool,
}

impl<'a> Writer<'a> {
    /// The terminal must be in the plain style. Its cursor may be anywhere.
    pub fn new(out: &'a mut Vec<u8>, erases_in_colour: bool) -> Self {
        Self {
            out,
            style: Style::PLAIN,
            cursor: None,
            erases_in_colour,
        }
    }

    #[inline]
    fn put(&mut self, piece: Piece) {
        piece.append_to(self.out);
    }

    /// Writes a sequence that takes one number.
    #[inline]
    fn counted(&mut self, count: usize, command: u8) {
        self.put(Piece::CSI.number(count).and(command));
    }

    /// Notes that text has moved the cursor.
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

    /// Writes a few letters of printable ASCII.
    #[inline]
    pub fn ascii(&mut self, text: &[u8], style: Style) {
        if style != self.style {
            self.set_style(style);
        }
        for &letter in text {
            self.out.push(letter);
        }
        self.advance(text.len());
    }

    #[inline]
    pub fn spaces(&mut self, count: usize, fill: Colour) {
        self.set_fill(fill);
        // The last eight, which are nearly always all of them, go in one piece.
        self.out
            .resize(self.out.len() + count.saturating_sub(8), b' ');
        self.put(Piece::spaces(count));
        self.advance(count);
    }

    /// As `spaces`, in fewer bytes where the terminal allows. It may leave the cursor where it was.
    #[inline]
    pub fn erase(&mut self, count: usize, fill: Colour) {
        if self.erases_in_colour && count >= SHORTEST_ERASE {
            self.set_fill(fill);
            self.counted(count, b'X');
        } else {
            self.spaces(count, fill);
        }
    }

    /// Prepares for spaces. They show no ink, so the one in use may stay.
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
    pub fn set_style(&mut self, style: Style) {
        let mut old = std::mem::replace(&mut self.style, style);
        if style == old {
            return;
        }
        if style == Style::PLAIN {
            self.put(Piece::of(b"\x1b[m"));
            return;
        }
        let mut opening = Piece::CSI;
        if needs_reset(old, style) {
            opening = opening.and(b'0').and(b';');
            old = Style::PLAIN;
        }
        if style.bold != old.bold {
            opening = opening.and(b'1').and(b';');
        }
        self.put(opening);
        if style.ink != old.ink {
            self.colour(Piece::of(b"38;5;"), style.ink);
        }
        if style.fill != old.fill {
            self.colour(Piece::of(b"48;5;"), style.fill);
        }
        // Each parameter was followed by `;`, and the last must be followed by `m`.
        self.out.pop();
        self.out.push(b'm');
    }

    #[inline]
    fn colour(&mut self, selector: Piece, colour: Colour) {
        self.put(selector.number(colour.index().into()));
        self.out.push(b';');
    }

    /// Moves the cursor, by a short relative sequence where there is one.
    #[inline]
    pub fn move_to(&mut self, to: Point) {
        match self.cursor.replace(to) {
            Some(from) if from == to => {}
            Some(from) if from.row == to.row && from.column < to.column => {
                self.counted(to.column - from.column, b'C');
            }
            Some(from) if from.row == to.row => self.counted(from.column - to.column, b'D'),
            Some(from) if from.row + 1 == to.row && from.column == to.column => {
                self.put(Piece::of(b"\x1b[B"));
            }
            Some(from) if from.row + 1 == to.row && to.column > 0 => {
                self.put(Piece::of(b"\r\n\x1b[").number(to.column).and(b'C'));
            }
            _ => {
                self.put(Piece::CSI.number(to.row + 1).and(b';'));
                self.put(Piece::of(b"").number(to.column + 1).and(b'H'));
            }
        }
    }
}

/// Whether the change switches anything off, which is done by resetting everything.
fn needs_reset(old: Style, new: Style) -> bool {
    (old.bold && !new.bold)
        || (old.ink != Colour::DEFAULT && new.ink == Colour::DEFAULT)
        || (old.fill != Colour::DEFAULT && new.fill == Colour::DEFAULT)
}
