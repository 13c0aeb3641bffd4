//! A line editor like a shell's. It also collects the lines of terminals that do their own editing.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::{Key, width};

pub const MAX_LINE_BYTES: usize = 1024;

/// The reason why a line is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineFault {
    TooLong,
    NotUtf8,
}

/// A line of text and a cursor. The cursor moves and erases by grapheme clusters, so a letter with
/// its accents, or an emoji of several code points, counts as one character.
#[derive(Debug, Default)]
pub struct Editor {
    text: String,
    /// The cursor's position in `text`, in bytes.
    cursor: usize,
    /// Whether the line was rejected as too long. The rest of it is then discarded.
    is_too_long: bool,
}

/// The line as it is displayed, split at the cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Typed {
    pub before_cursor: String,
    pub after_cursor: String,
}

impl Editor {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn before_cursor(&self) -> &str {
        &self.text[..self.cursor]
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && !self.is_too_long
    }

    /// Replaces the line, and puts the cursor at its end.
    pub fn set(&mut self, text: &str) {
        *self = Self {
            text: text.into(),
            cursor: text.len(),
            is_too_long: false,
        };
    }

    /// Takes a key from a terminal that sends whole lines, and returns the line if the key is Enter. A
    /// line that is too long is reported at once instead, since its Enter may never come.
    pub fn push(&mut self, key: Key) -> Option<Result<String, LineFault>> {
        let edited = match key {
            Key::Enter => return self.finish(),
            _ if self.is_too_long => return None,
            Key::Garbled | Key::Erase | Key::EraseToStart => self.edit(key),
            _ => self.edit(Key::Char(key.as_text()?)),
        };
        edited.err().map(Err)
    }

    /// Applies a key that types, moves or erases, and ignores any other. It returns an error
    /// once, when the line becomes too long.
    pub fn edit(&mut self, key: Key) -> Result<(), LineFault> {
        if self.is_too_long {
            self.is_too_long = key != Key::EraseToStart;
            return Ok(());
        }
        match key {
            Key::Char(letter) => return self.insert(letter.encode_utf8(&mut [0; 4])),
            Key::Garbled => return self.insert("\u{fffd}"),
            Key::Left => self.cursor = self.previous_boundary(),
            Key::Right => self.cursor = self.next_boundary(),
            Key::WordLeft => self.cursor = self.word_start(),
            Key::WordRight => self.cursor = self.word_end(),
            Key::Home => self.cursor = 0,
            Key::End => self.cursor = self.text.len(),
            Key::Erase => self.erase(self.previous_boundary()..self.cursor),
            Key::Delete | Key::Quit => self.erase(self.cursor..self.next_boundary()),
            Key::EraseWord => self.erase(self.word_start()..self.cursor),
            Key::EraseToStart => self.erase(0..self.cursor),
            Key::EraseToEnd => self.erase(self.cursor..self.text.len()),
            _ => {}
        }
        Ok(())
    }

    pub fn insert(&mut self, text: &str) -> Result<(), LineFault> {
        if self.text.len() + text.len() > MAX_LINE_BYTES {
            self.set("");
            self.is_too_long = true;
            return Err(LineFault::TooLong);
        }
        self.text.insert_str(self.cursor, text);
        self.cursor += text.len();
        Ok(())
    }

    /// Erases this many bytes before the cursor.
    pub fn erase_back(&mut self, bytes: usize) {
        self.erase(self.cursor - bytes..self.cursor);
    }

    /// Ends the line and returns it, or `None` if it was already rejected as too long.
    pub fn finish(&mut self) -> Option<Result<String, LineFault>> {
        let Self {
            text, is_too_long, ..
        } = std::mem::take(self);
        if is_too_long {
            return None;
        }
        if text.contains(char::REPLACEMENT_CHARACTER) {
            return Some(Err(LineFault::NotUtf8));
        }
        Some(Ok(text))
    }

    /// Returns the line for display. Characters from the byte `secret_from` on are masked with `*`.
    pub fn shown(&self, secret_from: Option<usize>) -> Typed {
        let mut typed = Typed::default();
        for (index, character) in self.text.grapheme_indices(true) {
            let is_secret = secret_from.is_some_and(|from| index >= from) && character != " ";
            let side = if index < self.cursor {
                &mut typed.before_cursor
            } else {
                &mut typed.after_cursor
            };
            match character {
                _ if is_secret => side.push('*'),
                // A terminal that sends invalid UTF-8 may be unable to show U+FFFD.
                "\u{fffd}" => side.push('?'),
                _ => side.extend(
                    character
                        .chars()
                        .filter(|&letter| crate::model::Text::allows(letter)),
                ),
            }
        }
        typed
    }

    fn erase(&mut self, range: Range<usize>) {
        self.cursor = range.start;
        self.text.replace_range(range, "");
    }

    fn previous_boundary(&self) -> usize {
        let last = self.before_cursor().graphemes(true).next_back();
        self.cursor - last.map_or(0, str::len)
    }

    fn next_boundary(&self) -> usize {
        let first = self.text[self.cursor..].graphemes(true).next();
        self.cursor + first.map_or(0, str::len)
    }

    fn word_start(&self) -> usize {
        let before = self.before_cursor().trim_end_matches(' ');
        before.rfind(' ').map_or(0, |space| space + 1)
    }

    fn word_end(&self) -> usize {
        let rest = self.text[self.cursor..].trim_start_matches(' ');
        self.text.len() - rest.len() + rest.find(' ').unwrap_or(rest.len())
    }
}

/// Echoes an edit using only text and backspaces, for a display that sends no escape sequences.
pub fn retype(old: &Typed, new: &Typed, out: &mut Vec<u8>) {
    let back = |columns: usize, out: &mut Vec<u8>| out.extend(b"\x08".repeat(columns));
    let old_text = old.before_cursor.clone() + &old.after_cursor;
    let new_text = new.before_cursor.clone() + &new.after_cursor;
    let pairs = old
        .before_cursor
        .graphemes(true)
        .zip(new.before_cursor.graphemes(true));
    let common_prefix: usize = pairs
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum();

    back(width(&old.before_cursor[common_prefix..]), out);
    out.extend(new.before_cursor[common_prefix..].bytes());
    if new_text != old_text {
        let left_over = width(&old_text).saturating_sub(width(&new_text));
        out.extend(new.after_cursor.bytes());
        out.extend(b" ".repeat(left_over));
        back(width(&new.after_cursor) + left_over, out);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Key::*;
    use super::*;

    /// Returns the line after the keys are applied, with `|` for the cursor.
    fn edited(text: &str, keys: &[Key]) -> String {
        let mut editor = Editor::default();
        editor.set(text);
        keys.iter().for_each(|&key| editor.edit(key).unwrap());
        let shown = editor.shown(None);
        format!("{}|{}", shown.before_cursor, shown.after_cursor)
    }

    #[test]
    fn each_editing_key_has_its_effect() {
        let table: &[(&str, &[Key], &str)] = &[
            ("helo", &[Left, Char('l')], "hell|o"),
            ("one two  ", &[EraseWord], "one |"),
            ("one two", &[WordLeft, EraseToStart], "|two"),
            ("one two", &[Home, WordRight, EraseToEnd], "one|"),
            ("ab", &[Home, Left, Delete, End, Right, Delete], "b|"),
            ("xe\u{301}\u{323}", &[Erase], "x|"),
            ("x👩\u{200d}💻🇳🇴", &[Erase, Erase], "x|"),
            ("界e\u{301}z", &[Left, Left, Char('a')], "界a|e\u{301}z"),
            ("a", &[Garbled], "a?|"),
        ];
        for (text, keys, expected) in table {
            assert_eq!(edited(text, keys), *expected);
        }
    }

    #[test]
    fn invalid_bytes_can_be_erased_and_a_long_line_is_rejected_once() {
        let mut editor = Editor::default();
        [Char('a'), Garbled, Erase]
            .into_iter()
            .for_each(|key| editor.edit(key).unwrap());
        assert_eq!(editor.finish(), Some(Ok("a".into())));
        let refusals = (0..3000).filter(|_| editor.edit(Char('w')).is_err());
        assert_eq!(refusals.count(), 1);
        assert_eq!(editor.finish(), None);
    }

    #[test]
    fn a_whole_line_is_refused_once_if_it_is_too_long_or_still_has_invalid_bytes() {
        let long = |count| std::iter::repeat_n(Char('w'), count).chain([Enter]);
        let short = [
            Char('a'),
            Garbled,
            Enter,
            Char('a'),
            Garbled,
            Erase,
            Left,
            Enter,
        ];
        let mut editor = Editor::default();
        let keys = long(1024).chain(long(5000)).chain(short);
        let lines: Vec<_> = keys.filter_map(|key| editor.push(key)).collect();
        assert_eq!(
            lines,
            [
                Ok("w".repeat(1024)),
                Err(LineFault::TooLong),
                Err(LineFault::NotUtf8),
                Ok("a←".into())
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn the_echo_leaves_the_terminal_showing_the_line(keys in prop::collection::vec(prop::sample::select(vec![
            Char('a'), Char(' '), Char('界'), Left, Right, Home, End, Erase, Delete, EraseWord, EraseToStart, EraseToEnd,
        ]), 0..30)) {
            let mut terminal = crate::testing::terminal(80, 2);
            let mut editor = Editor::default();
            for key in keys {
                let old = editor.shown(None);
                editor.edit(key).unwrap();
                let mut bytes = Vec::new();
                retype(&old, &editor.shown(None), &mut bytes);
                terminal.process(&bytes);
                let shown = terminal.screen().contents();
                prop_assert_eq!(shown.trim_end(), editor.text().trim_end());
                prop_assert_eq!(usize::from(terminal.screen().cursor_position().1), width(editor.before_cursor()));
            }
        }
    }
}
