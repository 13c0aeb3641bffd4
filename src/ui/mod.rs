//! The three displays. They turn replies, events and views into bytes, and change nothing else.

pub mod json;
mod page;
mod plain;
mod reply;
pub mod screen;
mod tables;
mod words;

use std::fmt;
use std::io::Write;

pub use page::Page;
pub use reply::{Hello, Moves, ReplayInfo, Reply};

use crate::game::Position;
use crate::model::Event;

pub static PLAIN: &dyn LineDisplay = &plain::Plain;
pub static JSON: &dyn LineDisplay = &json::Json;

/// A display that answers with lines and remembers nothing. The screen is the one display of another kind.
pub trait LineDisplay: Sync {
    /// Whether it is a protocol that a program reads, rather than words for a person.
    fn is_protocol(&self) -> bool;

    /// Told of each move of a line, before the line's one reply.
    fn moved(&self, _before: &Position, _after: &Position, _out: &mut Lines) {}

    fn reply(&self, reply: &Reply, out: &mut Lines);

    fn event(&self, event: &Event, out: &mut Lines);

    /// The server is closing the connection unasked. `code` resumes the guest.
    fn dismissed(&self, reason: &str, code: Option<&str>, out: &mut Lines);
}

pub struct Lines<'a> {
    pub bytes: &'a mut Vec<u8>,
    /// CR LF for a person's terminal, LF for a program.
    pub ending: &'static str,
}

impl Lines<'_> {
    pub fn line(&mut self, text: impl fmt::Display) {
        // Writing to a vector cannot fail.
        let _ = write!(self.bytes, "{text}{}", self.ending);
    }
}
