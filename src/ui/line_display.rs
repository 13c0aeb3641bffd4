//! What the plain and the JSON display have in common.

use std::fmt;
use std::io::Write;

use super::{ReplayInfo, Reply};
use crate::game::Position;
use crate::model::Event;

/// A display that answers with whole lines and remembers nothing, so one value serves every
/// connection. The screen is the only display that is not of this kind.
pub trait LineDisplay: Sync {
    /// Whether it is a protocol that a program reads, rather than words for a person.
    fn is_protocol(&self) -> bool;

    /// Reports one move. A typed line may hold several moves: this is called for each, and then
    /// `reply` once.
    fn moved(&self, _before: &Position, _after: &Position, _out: &mut Lines) {}

    /// Writes the answer to a command or to a line of moves.
    fn reply(&self, reply: &Reply, out: &mut Lines);

    /// The reply to `/replay` without its moves, if this display sends all of them and does not step
    /// through the game.
    fn replay_envelope(&self, _replay: &ReplayInfo) -> Option<Envelope> {
        None
    }

    /// Writes something that the player is told without asking.
    fn event(&self, event: &Event, out: &mut Lines);

    /// Says that the server is closing the connection unasked. `code` is a guest's resume code.
    fn goodbye(&self, reason: &str, code: Option<&str>, out: &mut Lines);
}

/// A reply whose middle is too long to be made at once.
pub struct Envelope {
    pub before: String,
    /// With the end of the line.
    pub after: String,
}

/// A connection's output, written a line at a time.
pub struct Lines<'a> {
    pub bytes: &'a mut Vec<u8>,
    /// CR LF for a person's terminal, LF for a program.
    pub ending: &'static str,
}

impl Lines<'_> {
    /// Writes `text` and the line ending.
    pub fn line(&mut self, text: impl fmt::Display) {
        // Writing to a vector cannot fail.
        let _ = write!(self.bytes, "{text}{}", self.ending);
    }
}
