//! Measures, cuts and wraps text by its width in terminal columns.

use unicode_width::UnicodeWidthChar;

/// The columns that a character takes, never more than two. Terminals place characters one by one,
/// so they are measured one by one.
pub(super) fn char_width(letter: char) -> usize {
    letter.width().unwrap_or(0).min(2)
}

/// The columns that a text takes.
pub fn width(text: &str) -> usize {
    text.chars().map(char_width).sum()
}

/// The start of `text` that fits in `columns`.
pub fn first_columns(text: &str, columns: usize) -> &str {
    let mut used = 0;
    for (index, letter) in text.char_indices() {
        used += char_width(letter);
        if used > columns {
            return &text[..index];
        }
    }
    text
}

/// The end of `text` that fits in `columns`.
pub fn last_columns(text: &str, columns: usize) -> &str {
    let mut used = 0;
    for (index, letter) in text.char_indices().rev() {
        used += char_width(letter);
        if used > columns {
            return &text[index + letter.len_utf8()..];
        }
    }
    text
}

/// Breaks `text` into rows of at most `columns`, at spaces where it can. A row holds at least one
/// character, even one that is too wide for it.
pub fn wrap(mut text: &str, columns: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (row, rest) = text.split_at(first_row_end(text, columns));
        text = rest.trim_start_matches(' ');
        Some(row)
    })
}

/// The byte at which the first row of `text` ends.
fn first_row_end(text: &str, columns: usize) -> usize {
    // A character never takes more columns than it has bytes.
    if text.len() <= columns {
        return text.len();
    }
    let mut used = 0;
    for (index, letter) in text.char_indices() {
        used += char_width(letter);
        if used <= columns || index == 0 {
            continue;
        }
        if letter == ' ' {
            return index;
        }
        // Breaking at a space near the start would leave the row almost empty.
        return match text[..index].rfind(' ') {
            Some(space) if space > index / 3 => space,
            _ => index,
        };
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_break_at_spaces_and_never_inside_a_character() {
        let rows = |text, columns| wrap(text, columns).collect::<Vec<_>>();
        assert_eq!(rows("one two three", 7), ["one two", "three"]);
        assert_eq!(rows("a 界界界界界", 7), ["a 界界", "界界界"]);
        assert_eq!(rows("界界", 0), ["界", "界"]);
        assert_eq!(last_columns("ab界cd", 3), "cd");
    }
}
