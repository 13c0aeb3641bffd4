//! The few characters beyond ASCII that the program itself draws with. Each takes one column in
//! every terminal that they are sent to, so a cell holds one as a byte from 128 up.

const FIRST_CODE: u8 = 0x80;
const GLYPHS: [char; 4] = ['▀', '▄', '█', '•'];

pub const UPPER_HALF: u8 = FIRST_CODE;
pub const LOWER_HALF: u8 = FIRST_CODE + 1;
pub const FULL_BLOCK: u8 = FIRST_CODE + 2;
pub const DOT: u8 = FIRST_CODE + 3;

/// The byte that stands for `letter` in a cell, if it is one of these.
pub fn code(letter: char) -> Option<u8> {
    let index = GLYPHS.iter().position(|&glyph| glyph == letter)?;
    Some(FIRST_CODE + index as u8)
}

/// The character that a cell's byte stands for.
pub fn letter(code: u8) -> char {
    let index = code.checked_sub(FIRST_CODE);
    let glyph = index.and_then(|index| GLYPHS.get(usize::from(index)));
    glyph.copied().unwrap_or(code.into())
}
