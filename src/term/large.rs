//! A font of large digits, three pixels wide and five high, drawn with half-block characters.

/// The height of large text. Each row holds two rows of pixels, and the topmost of those is empty.
pub const LARGE_ROWS: usize = 3;
const CHAR_COLUMNS: usize = 3;
/// The width of a large character and the gap after it.
pub(super) const LARGE_PITCH: usize = CHAR_COLUMNS + 1;

/// A character's bitmap. Each octal digit is a row of three pixels, starting from the top.
fn pixels(character: char) -> u16 {
    match character {
        '0' => 0o75557,
        '1' => 0o26227,
        '2' => 0o71747,
        '3' => 0o71717,
        '4' => 0o55711,
        '5' => 0o74717,
        '6' => 0o74757,
        '7' => 0o71111,
        '8' => 0o75757,
        '9' => 0o75717,
        'k' => 0o45655,
        'M' => 0o57755,
        'G' => 0o74557,
        'T' => 0o72222,
        'P' => 0o75744,
        'E' => 0o74647,
        _ => 0,
    }
}

/// The number of columns that large text of this length takes.
pub const fn large_width(length: usize) -> usize {
    (length * LARGE_PITCH).saturating_sub(1)
}

/// One cell of a large character. `x` counts columns from its left edge.
pub(super) fn large_cell(character: char, row: usize, x: usize) -> char {
    let pixels = pixels(character);
    let is_set = |y: usize| x < CHAR_COLUMNS && y > 0 && pixels >> (3 * (5 - y) + 2 - x) & 1 == 1;
    match (is_set(2 * row), is_set(2 * row + 1)) {
        (true, true) => '█',
        (true, false) => '▀',
        (false, true) => '▄',
        (false, false) => ' ',
    }
}

/// One row of ASCII `text` in the large font.
pub fn large_text(text: &[u8], row: usize) -> impl Iterator<Item = char> {
    (0..large_width(text.len()))
        .map(move |column| large_cell(text[column / LARGE_PITCH].into(), row, column % LARGE_PITCH))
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
