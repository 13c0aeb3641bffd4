//! Output that is written a line at a time, as plain text, speech and JSON are.

use std::fmt;
use std::io::Write;

use crate::term;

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

    /// Writes a line that may hold a resume command. In a terminal it is wrapped between words, and
    /// the command stays in one piece, to be copied.
    pub fn wrapped_line(&mut self, text: &str) {
        let Some(columns) = self.columns else {
            return self.line(text);
        };
        let text = text.replace("/resume ", "/resume\u{a0}");
        for row in term::wrap(&text, columns) {
            self.line(row.replace('\u{a0}', " "));
        }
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
