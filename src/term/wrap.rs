//! Text measured in terminal columns.

use unicode_width::UnicodeWidthChar;

/// Terminals place characters one by one, so they are measured one by one, and never wider than two cells.
pub(super) fn letter_width(letter: char) -> usize {
    letter.width().unwrap_or(0).min(2)
}

pub fn width(text: &str) -> usize {
    text.chars().map(letter_width).sum()
}

/// The end of `text` that fits in `columns`.
pub fn last_columns(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let fitting = text.char_indices().rev().take_while(|&(_, letter)| {
        used += letter_width(letter);
        used <= columns
    });
    fitting.last().map_or("", |(start, _)| &text[start..])
}

/// Breaks `text` into rows of at most `columns`, at spaces where it can.
pub fn wrap(mut text: &str, columns: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let mut used = 0;
        let overflow = text.char_indices().find(|&(index, letter)| {
            used += letter_width(letter);
            used > columns && index > 0
        });
        let end = match overflow {
            None => text.len(),
            Some((index, ' ')) => index,
            Some((index, _)) => text[..index]
                .rfind(' ')
                .filter(|&space| space > index / 3)
                .unwrap_or(index),
        };
        let (row, rest) = text.split_at(end);
        text = rest.trim_start_matches(' ');
        Some(row)
    })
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
