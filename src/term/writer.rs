//! Escape sequences. The writer knows what the terminal has been told, and tells it only what differs.

use super::Style;

/// Fewer spaces than this are shorter than the sequence that erases them.
const SHORTEST_ERASE: usize = 5;

/// Up to eight bytes in one word. A frame has a hundred short sequences, and this is how they are cheap.
#[derive(Clone, Copy)]
struct Piece {
    bytes: u64,
    length: u32,
}

impl Piece {
    const CSI: Self = Self::of(b"\x1b[");

    const fn of(mut text: &[u8]) -> Self {
        let mut piece = Self {
            bytes: 0,
            length: 0,
        };
        while let [first, rest @ ..] = text {
            (piece, text) = (piece.and(*first), rest);
        }
        piece
    }

    const fn and(self, byte: u8) -> Self {
        Self {
            bytes: self.bytes | (byte as u64) << (8 * self.length),
            length: self.length + 1,
        }
    }

    /// Adds a number up to 255.
    #[inline]
    fn number(self, number: usize) -> Self {
        let [digits @ .., length] = DECIMALS[number % DECIMALS.len()];
        let bytes = u64::from(u32::from_le_bytes([digits[0], digits[1], digits[2], 0]))
            << (8 * self.length);
        Self {
            bytes: self.bytes | bytes,
            length: self.length + u32::from(length),
        }
    }
}

/// Each number's digits and how many they are. Working them out is full of branches that no processor can guess.
static DECIMALS: [[u8; 4]; 256] = {
    let (mut table, mut number) = ([[0; 4]; 256], 0);
    while number < table.len() {
        let (hundreds, tens, ones) = (
            b'0' + number as u8 / 100,
            b'0' + number as u8 / 10 % 10,
            b'0' + number as u8 % 10,
        );
        table[number] = match number {
            ..10 => [ones, 0, 0, 1],
            10..100 => [tens, ones, 0, 2],
            _ => [hundreds, tens, ones, 3],
        };
        number += 1;
    }
    table
};

pub struct Writer<'a> {
    pub out: &'a mut Vec<u8>,
    style: Style,
    /// The cursor's row and column, if they are known.
    at: Option<(usize, usize)>,
    erases_in_colour: bool,
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut Vec<u8>, erases_in_colour: bool) -> Self {
        Self {
            out,
            style: Style::PLAIN,
            at: None,
            erases_in_colour,
        }
    }

    #[inline]
    fn put(&mut self, piece: Piece) {
        let end = self.out.len() + piece.length as usize;
        self.out.extend_from_slice(&piece.bytes.to_le_bytes());
        self.out.truncate(end);
    }

    #[inline]
    fn counted(&mut self, count: usize, verb: u8) {
        self.put(Piece::CSI.number(count).and(verb));
    }

    #[inline]
    fn advance(&mut self, columns: usize) {
        self.at = self.at.map(|(row, column)| (row, column + columns));
    }

    /// Terminals disagree on the width of characters beyond ASCII, so after one the column is unknown.
    pub fn character(&mut self, letter: char) {
        self.out
            .extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
        self.at = None;
    }

    #[inline]
    pub fn ascii(&mut self, text: &[u8], style: Style) {
        if style != self.style {
            self.pick(style);
        }
        text.iter().for_each(|&letter| self.out.push(letter));
        self.advance(text.len());
    }

    #[inline]
    pub fn spaces(&mut self, count: usize, fill: u8) {
        self.pick_fill(fill);
        self.out
            .resize(self.out.len() + count.saturating_sub(8), b' ');
        self.put(Piece {
            length: count.min(8) as u32,
            ..Piece::of(b"        ")
        });
        self.advance(count);
    }

    /// As `spaces`, but it may leave the cursor where it was.
    #[inline]
    pub fn blank(&mut self, count: usize, fill: u8) {
        if self.erases_in_colour && count >= SHORTEST_ERASE {
            self.pick_fill(fill);
            self.counted(count, b'X');
        } else {
            self.spaces(count, fill);
        }
    }

    /// Blanks show no ink, so the one in use may stay.
    #[inline]
    fn pick_fill(&mut self, fill: u8) {
        if fill != self.style.fill {
            self.pick(if fill == 0 {
                Style::PLAIN
            } else {
                Style { fill, ..self.style }
            });
        }
    }

    pub fn pick(&mut self, style: Style) {
        let mut old = std::mem::replace(&mut self.style, style);
        if style == old {
            return;
        }
        if style == Style::PLAIN {
            return self.put(Piece::of(b"\x1b[m"));
        }
        let mut opening = Piece::CSI;
        if (old.bold && !style.bold)
            || (old.ink != 0 && style.ink == 0)
            || (old.fill != 0 && style.fill == 0)
        {
            (opening, old) = (opening.and(b'0').and(b';'), Style::PLAIN);
        }
        self.put(if style.bold == old.bold {
            opening
        } else {
            opening.and(b'1').and(b';')
        });
        for (select, colour, current) in [
            (Piece::of(b"38;5;"), style.ink, old.ink),
            (Piece::of(b"48;5;"), style.fill, old.fill),
        ] {
            if colour != current {
                self.put(select.number(colour.into()));
                self.out.push(b';');
            }
        }
        self.out.pop();
        self.out.push(b'm');
    }

    #[inline]
    pub fn go(&mut self, row: usize, column: usize) {
        match self.at.replace((row, column)) {
            Some(at) if at == (row, column) => {}
            Some((same, from)) if same == row && from < column => self.counted(column - from, b'C'),
            Some((same, from)) if same == row => self.counted(from - column, b'D'),
            Some((above, same)) if above + 1 == row && same == column => {
                self.put(Piece::of(b"\x1b[B"))
            }
            Some((above, _)) if above + 1 == row && column > 0 => {
                self.put(Piece::of(b"\r\n\x1b[").number(column).and(b'C'))
            }
            _ => {
                self.put(Piece::CSI.number(row + 1).and(b';'));
                self.put(Piece::of(b"").number(column + 1).and(b'H'));
            }
        }
    }
}
