//! Guesses from the timing of its input whether nc runs in a raw or a cooked terminal.

use std::time::{Duration, Instant};

use crate::term::Key;

/// A cooked terminal sends a line together with its line ending. Input that is followed by a pause
/// this long must be a raw key.
const QUIET: Duration = Duration::from_millis(50);

/// Whether a person's terminal seems to send single keys. Telnet's own negotiation overrules it.
#[derive(Debug)]
pub struct RawGuess {
    last_byte_at: Instant,
    is_mid_line: bool,
    looks_raw: bool,
}

impl RawGuess {
    pub fn new(now: Instant) -> Self {
        Self {
            last_byte_at: now,
            is_mid_line: false,
            looks_raw: false,
        }
    }

    pub fn looks_raw(&self) -> bool {
        self.looks_raw
    }

    /// Call before the byte's keys. `before_lf` says that an LF came in the same read.
    pub fn byte(&mut self, byte: u8, before_lf: bool, now: Instant) {
        // CR LF from a raw terminal is one Enter, and no sign of a line.
        let is_in_a_line = before_lf && byte != b'\r';
        let ends_a_line = byte == b'\n' && self.is_mid_line && now < self.last_byte_at + QUIET;
        if is_in_a_line || ends_a_line {
            self.looks_raw = false;
        }
        self.last_byte_at = now;
    }

    pub fn key(&mut self, key: Key) {
        self.is_mid_line = key != Key::Enter;
    }

    /// When the pause after an unfinished line will have lasted long enough to indicate a raw
    /// terminal.
    pub fn deadline(&self) -> Option<Instant> {
        (self.is_mid_line && !self.looks_raw).then(|| self.last_byte_at + QUIET)
    }

    pub fn tick(&mut self, now: Instant) {
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.looks_raw = true;
        }
    }
}
