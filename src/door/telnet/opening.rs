//! Telling a script from a person, by whether it speaks first.

use std::time::{Duration, Instant};

use crate::term::Key;

/// A pipe speaks within this time, even from a slow producer. A person has seen nothing to answer
/// yet.
pub const FIRST_WORDS: Duration = Duration::from_millis(250);
/// No terminal opens with this much.
const MAX_BYTES: u32 = 4096;

/// The first moments of a connection, in which nothing is sent. Whoever is not shown to be a script
/// by the deadline is a person.
pub struct Opening {
    deadline: Instant,
    bytes: u32,
    /// One key proves nothing: an impatient person may press it. It waits here for the session.
    first_key: Option<Key>,
}

impl Opening {
    pub fn new(now: Instant) -> Self {
        Self {
            deadline: now + FIRST_WORDS,
            bytes: 0,
            first_key: None,
        }
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    /// The key that has been held back for the session, if any.
    pub fn first_key(&self) -> Option<Key> {
        self.first_key
    }

    /// Counts bytes of any meaning, and says whether they show a script.
    pub fn has_too_much(&mut self, count: u32) -> bool {
        self.bytes += count;
        self.bytes > MAX_BYTES
    }

    /// Takes a key unless it shows a script, and says whether it has.
    pub fn absorbs(&mut self, key: Key) -> bool {
        if self.first_key.is_some() || matches!(key, Key::Interrupt | Key::Quit) {
            return false;
        }
        if key != Key::Enter {
            self.first_key = Some(key);
        }
        true
    }
}
