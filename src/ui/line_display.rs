//! What the plain and the JSON display have in common.

use std::fmt;
use std::io::Write;

use super::Reply;
use crate::game::Position;
use crate::model::{DisconnectReason, Event};
use crate::term;

/// A display that answers with whole lines and remembers nothing, so one value serves every
/// connection. The screen is the only display that is not of this kind.
pub trait LineDisplay: Sync {
    /// Reports one move. A typed line may hold several moves: this is called for each, and then
    /// `reply` once.
    fn moved(&self, _before: &Position, _after: &Position, _out: &mut Lines) {}

    /// Writes the answer to a command or to a line of moves.
    fn reply(&self, reply: &Reply, out: &mut Lines);

    /// Writes something that the player is told without asking.
    fn event(&self, event: &Event, out: &mut Lines);

    /// Says why the server is closing the connection. `code` is a guest's
    /// resume code.
    fn goodbye(&self, reason: DisconnectReason, code: Option<&str>, out: &mut Lines);
}

/// A connection's output, written a line at a time.
pub struct Lines<'a> {
    pub bytes: &'a mut Vec<u8>,
    /// The width of the terminal, if a person reads the lines.
    columns: Option<usize>,
}

impl<'a> Lines<'a> {
    /// Lines of any length, which end in LF.
    pub fn for_a_program(bytes: &'a mut Vec<u8>) -> Self {
        Self {
            bytes,
            columns: None,
        }
    }

    /// Lines that end in CR LF.
    pub fn for_a_terminal(bytes: &'a mut Vec<u8>, columns: usize) -> Self {
        Self {
            bytes,
            columns: Some(columns),
        }
    }

    /// Writes `text` and the line ending.
    pub fn line(&mut self, text: impl fmt::Display) {
        let ending = if self.columns.is_some() { "\r\n" } else { "\n" };
        // Writing to a vector cannot fail.
        let _ = write!(self.bytes, "{text}{ending}");
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            self.line(line);
        }
    }

    /// Writes a line that contains a player's text, with a hanging indent. If
    /// the terminal wrapped it, the rest would start a row, where it could pass
    /// for the server's or another player's message.
    pub fn hanging_line(&mut self, text: &str) {
        const INDENT: &str = "    ";
        let Some(columns) = self.columns else {
            return self.line(text);
        };
        for (index, row) in term::wrap(text, columns.saturating_sub(INDENT.len() + 1)).enumerate() {
            self.line(format_args!(
                "{}{row}",
                if index == 0 { "" } else { INDENT }
            ));
        }
    }
}
