//! Who is at the other end, and how they type, judged from the timing of their input.

use std::time::{Duration, Instant};

use crate::term::Key;

/// A pipe speaks within this time, even from a slow producer; a person has seen nothing to answer yet.
const FIRST_WORDS: Duration = Duration::from_millis(250);
/// A cooked terminal sends a line and its ending together. Input followed by this much quiet is a raw key.
const QUIET: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    /// Nothing is sent until this is settled.
    Unknown,
    Script,
    Person,
}

#[derive(Debug)]
pub struct Typing {
    client: Client,
    /// When the connection opened, and later when the last byte of an unfinished line came.
    since: Instant,
    mid_line: bool,
    raw: bool,
}

impl Typing {
    pub fn new(now: Instant) -> Self {
        Self {
            client: Client::Unknown,
            since: now,
            mid_line: false,
            raw: false,
        }
    }

    pub fn client(&self) -> Client {
        self.client
    }

    /// Whether this looks like nc in a raw terminal. Telnet's own negotiation overrules it.
    pub fn looks_raw(&self) -> bool {
        self.raw
    }

    /// Call before the byte's keys.
    pub fn byte(&mut self, byte: u8, before_lf: bool, now: Instant) {
        if self.client != Client::Person {
            return;
        }
        let ends_line = byte == b'\n' && self.mid_line && now < self.since + QUIET;
        self.raw &= !before_lf && !ends_line;
        self.since = now;
    }

    pub fn key(&mut self, key: Key) {
        if self.client == Client::Unknown && self.mid_line {
            self.client = Client::Script;
        }
        self.mid_line = key != Key::Enter;
    }

    pub fn end_of_input(&mut self) {
        if self.client == Client::Unknown {
            self.client = Client::Script;
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        match self.client {
            Client::Unknown => Some(self.since + FIRST_WORDS),
            Client::Person if self.mid_line && !self.raw => Some(self.since + QUIET),
            _ => None,
        }
    }

    pub fn tick(&mut self, now: Instant) {
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.raw = self.client == Client::Person;
            (self.client, self.since) = (Client::Person, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each read arrives at its millisecond; the verdict is taken a second after the last.
    fn verdict(reads: &[(u64, &str)]) -> (Client, bool) {
        let start = Instant::now();
        let mut typing = Typing::new(start);
        let end = (reads.last().map_or(0, |read| read.0) + 1000, "");
        for &(ms, text) in reads.iter().chain([&end]) {
            let now = start + Duration::from_millis(ms);
            while let Some(deadline) = typing.deadline().filter(|&deadline| deadline <= now) {
                typing.tick(deadline);
            }
            for (index, letter) in text.char_indices() {
                typing.byte(letter as u8, text[index + 1..].contains('\n'), now);
                typing.key(if "\r\n".contains(letter) {
                    Key::Enter
                } else {
                    Key::Char(letter)
                });
            }
        }
        (typing.client(), typing.looks_raw())
    }

    #[test]
    fn timing_tells_scripts_lines_and_raw_keys_apart() {
        let (script, lines, raw) = (
            (Client::Script, false),
            (Client::Person, false),
            (Client::Person, true),
        );
        assert_eq!(verdict(&[(200, "w\n")]), script);
        assert_eq!(verdict(&[(10, "w"), (240, "a")]), script);
        assert_eq!(verdict(&[]), lines);
        assert_eq!(verdict(&[(10, "\n")]), lines);
        assert_eq!(verdict(&[(300, "/top\n")]), lines);
        assert_eq!(verdict(&[(300, "w"), (340, "\n")]), lines);
        assert_eq!(verdict(&[(10, "w")]), raw);
        assert_eq!(verdict(&[(300, "w"), (400, "/top\r")]), raw);
        assert_eq!(verdict(&[(300, "w"), (400, "\n")]), raw);
        assert_eq!(verdict(&[(300, "w"), (400, "help\n")]), lines);
        assert_eq!(verdict(&[(300, "w"), (400, "a"), (420, "\n")]), lines);
    }
}
