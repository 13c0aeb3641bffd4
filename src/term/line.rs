//! Keys into a line of bounded length.

use super::{Key, width};

pub const MAX_LINE_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineFault {
    TooLong,
    NotUtf8,
}

#[derive(Debug, Default)]
pub struct LineEditor {
    text: String,
    fault: Option<LineFault>,
}

impl LineEditor {
    /// Gives each line once: at its Enter, or as soon as it is too long, since its Enter may never come.
    pub fn push(&mut self, key: Key) -> Option<Result<String, LineFault>> {
        match (key, self.fault) {
            (Key::Enter, _) => {
                return match std::mem::take(self) {
                    Self {
                        fault: Some(LineFault::TooLong),
                        ..
                    } => None,
                    Self {
                        fault: Some(fault), ..
                    } => Some(Err(fault)),
                    Self { text, fault: None } => Some(Ok(text)),
                };
            }
            (_, Some(LineFault::TooLong)) | (Key::Redraw | Key::Quit, _) => {}
            (Key::Char(letter), _) => self.text.push(letter),
            (Key::Garbled, _) => {
                self.text.push('?');
                self.fault = Some(LineFault::NotUtf8);
            }
            (Key::Erase, _) if self.text.chars().nth(1).is_some() => drop(self.text.pop()),
            (Key::Erase | Key::EraseLine, _) => *self = Self::default(),
        }
        if self.text.len() > MAX_LINE_BYTES {
            *self = Self {
                text: String::new(),
                fault: Some(LineFault::TooLong),
            };
            return Some(Err(LineFault::TooLong));
        }
        None
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the line so far will be accepted.
    pub fn is_sound(&self) -> bool {
        self.fault.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.fault.is_none()
    }
}

/// Echoes a change to a line, for a terminal that shows `before` and has its cursor after it.
pub fn retype(before: &str, after: &str, out: &mut Vec<u8>) {
    match after.strip_prefix(before) {
        Some(added) => out.extend(added.bytes()),
        None => out.extend(b"\x08 \x08".repeat(width(before).saturating_sub(width(after)))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(keys: impl IntoIterator<Item = Key>) -> Vec<Result<String, LineFault>> {
        let mut editor = LineEditor::default();
        keys.into_iter()
            .filter_map(|key| editor.push(key))
            .collect()
    }

    #[test]
    fn a_line_over_the_limit_is_refused_whole_and_once() {
        let typed = |count| std::iter::repeat_n(Key::Char('w'), count).chain([Key::Enter]);
        let got = lines(typed(1024).chain(typed(5000)).chain(typed(1)));
        assert_eq!(
            got,
            [
                Ok("w".repeat(1024)),
                Err(LineFault::TooLong),
                Ok("w".into())
            ]
        );
    }

    #[test]
    fn erasing_and_garbling() {
        let (a, wide) = (Key::Char('a'), Key::Char('界'));
        let got = lines([
            a,
            wide,
            Key::Erase,
            Key::Enter,
            a,
            Key::Garbled,
            a,
            Key::Enter,
            a,
            Key::EraseLine,
            Key::Enter,
        ]);
        assert_eq!(
            got,
            [Ok("a".into()), Err(LineFault::NotUtf8), Ok(String::new())]
        );
        assert_eq!(
            lines([Key::Garbled, Key::Erase, a, Key::Enter]),
            [Ok("a".into())]
        );
    }
}
