//! One cell of a grid.

use super::{Colour, Style};

/// The letter of a cell that a character beyond ASCII covers, in whole or in part. The grid keeps
/// such characters beside its cells.
pub const PLACEHOLDER: u8 = 0;

/// An ASCII character or a glyph, with its style. They are packed into a `u32`, so that rows of cells
/// can be filled and compared quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u32);

impl Cell {
    pub const BLANK: Self = Self::new(b' ', Style::PLAIN);

    /// A space shows only its background, so the rest of its style is dropped. That makes cells
    /// that look the same equal.
    pub const fn new(letter: u8, style: Style) -> Self {
        let fill = style.fill.index();
        Self(u32::from_le_bytes(if letter == b' ' {
            [letter, fill, 0, 0]
        } else {
            [letter, fill, style.ink.index(), style.bold as u8]
        }))
    }

    pub fn letter(self) -> u8 {
        self.0.to_le_bytes()[0]
    }

    pub fn style(self) -> Style {
        let [_, fill, ink, bold] = self.0.to_le_bytes();
        Style {
            ink: Colour::xterm(ink),
            fill: Colour::xterm(fill),
            bold: bold != 0,
        }
    }
}
