//! A font of large digits, three pixels wide and five high, drawn with half-block characters.

use super::glyph::{self, FULL_BLOCK, LOWER_HALF, UPPER_HALF};

/// The height of large text. Each row holds two rows of pixels, and the topmost of those is empty.
pub const LARGE_ROWS: usize = 3;
const LETTER_COLUMNS: usize = 3;
/// With the gap after it.
const PITCH: usize = LETTER_COLUMNS + 1;

/// A character's bitmap. Each octal digit is a row of three pixels, starting from the top.
fn pixels(letter: u8) -> u16 {
    match letter {
        b'0' => 0o75557,
        b'1' => 0o26227,
        b'2' => 0o71747,
        b'3' => 0o71717,
        b'4' => 0o55711,
        b'5' => 0o74717,
        b'6' => 0o74757,
        b'7' => 0o71111,
        b'8' => 0o75757,
        b'9' => 0o75717,
        b'k' => 0o45655,
        b'M' => 0o57755,
        b'G' => 0o74557,
        b'T' => 0o72222,
        b'P' => 0o75744,
        b'E' => 0o74647,
        _ => 0,
    }
}

/// The number of columns that large text of this length takes.
pub const fn large_width(letters: usize) -> usize {
    (letters * PITCH).saturating_sub(1)
}

/// The cell at a row and column of `text` in large letters.
pub(super) fn large_cell(text: &[u8], row: usize, column: usize) -> u8 {
    let pixels = pixels(text[column / PITCH]);
    let x = column % PITCH;
    let is_set = |y: usize| x < LETTER_COLUMNS && y > 0 && pixels >> (3 * (5 - y) + 2 - x) & 1 == 1;
    match (is_set(2 * row), is_set(2 * row + 1)) {
        (true, true) => FULL_BLOCK,
        (true, false) => UPPER_HALF,
        (false, true) => LOWER_HALF,
        (false, false) => b' ',
    }
}

/// One row of ASCII `text` in the large font.
pub fn large_text(text: &[u8], row: usize) -> impl Iterator<Item = char> {
    (0..large_width(text.len())).map(move |column| glyph::letter(large_cell(text, row, column)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_drawn_in_half_blocks() {
        let rows = [0, 1, 2].map(|row| large_text(b"2048", row).collect::<String>());
        assert_eq!(
            rows,
            ["▄▄▄ ▄▄▄ ▄ ▄ ▄▄▄", "▄▄█ █ █ █▄█ █▄█", "█▄▄ █▄█   █ █▄█"]
        );
    }
}
