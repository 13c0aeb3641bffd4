//! Tells a script from a person, by whether the client sends input first.

use std::time::{Duration, Instant};

use crate::term::Key;

/// A script sends its input within this time, even through a slow pipe. A person has seen nothing
/// to respond to yet.
pub const SCRIPT_DETECTION_TIME: Duration = Duration::from_millis(250);
/// No terminal sends this many bytes on connecting.
const MAX_BYTES: u32 = 4096;

/// The first moments of a connection, in which the server sends nothing. A client that has not
/// behaved like a script by the deadline is treated as a person.
pub struct Opening {
    deadline: Instant,
    bytes: u32,
    /// A single key does not prove a script, since an impatient person may press one. It is kept
    /// here until the session starts.
    first_key: Option<Key>,
}

impl Opening {
    pub fn new(now: Instant) -> Self {
        Self {
            deadline: now + SCRIPT_DETECTION_TIME,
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

    /// Counts received bytes of any kind, and returns whether there are too many for a person.
    pub fn has_too_much(&mut self, count: u32) -> bool {
        self.bytes += count;
        self.bytes > MAX_BYTES
    }

    /// Holds a key back and returns true, or returns false if the key shows that the client is a
    /// script.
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
