//! One cell of a grid.

use super::Style;

/// The character of a cell that lies under a `ComplexChar`, which the grid stores separately.
pub const PLACEHOLDER: char = '\0';

/// Whether every terminal gives this character exactly one column. That is true of printable ASCII,
/// and of the few symbols that the program draws with. Only such characters are stored in cells.
pub fn is_simple(character: char) -> bool {
    matches!(character, ' '..='~' | '▀' | '▄' | '█' | '•')
}

/// A character and its style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub character: char,
    pub style: Style,
}

impl Cell {
    pub const BLANK: Self = Self::new(' ', Style::PLAIN);

    /// A space shows only its background, so the rest of its style is dropped. That makes cells
    /// that look the same equal.
    pub const fn new(character: char, mut style: Style) -> Self {
        if character == ' ' {
            style = Style {
                fill: style.fill,
                ..Style::PLAIN
            };
        }
        Self { character, style }
    }
}
