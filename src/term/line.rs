//! Collects keys into lines, for terminals that do their own line editing.

use super::Key;

pub const MAX_LINE_BYTES: usize = 1024;

/// The reason why a line is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineFault {
    TooLong,
    NotUtf8,
}

/// The line that is being received. Its length is bounded.
#[derive(Debug, Default)]
pub struct LineBuffer {
    text: String,
    fault: Option<LineFault>,
}

impl LineBuffer {
    /// Adds a key, and returns the line if the key is Enter. A line that is too long is reported at
    /// once instead, since its Enter may never come.
    pub fn push(&mut self, key: Key) -> Option<Result<String, LineFault>> {
        if key == Key::Enter {
            let Self { text, fault } = std::mem::take(self);
            return match fault {
                None => Some(Ok(text)),
                Some(LineFault::TooLong) => None,
                Some(fault) => Some(Err(fault)),
            };
        }
        if self.fault == Some(LineFault::TooLong) {
            return None;
        }
        match key {
            Key::Garbled => {
                self.text.push('?');
                self.fault = Some(LineFault::NotUtf8);
            }
            Key::Erase if self.text.chars().nth(1).is_some() => drop(self.text.pop()),
            Key::Erase | Key::EraseToStart => *self = Self::default(),
            _ => self.text.extend(key.as_text()),
        }
        if self.text.len() > MAX_LINE_BYTES {
            self.text = String::new();
            self.fault = Some(LineFault::TooLong);
            return Some(Err(LineFault::TooLong));
        }
        None
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the line has no fault so far.
    pub fn is_sound(&self) -> bool {
        self.fault.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.fault.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(keys: impl IntoIterator<Item = Key>) -> Vec<Result<String, LineFault>> {
        let mut buffer = LineBuffer::default();
        keys.into_iter()
            .filter_map(|key| buffer.push(key))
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
    fn erasing_works_and_invalid_bytes_reject_the_line() {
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
            Key::EraseToStart,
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
