//! Turns a terminal's bytes into keys or lines for a session.

use std::time::Instant;

use crate::model::DisconnectReason;
use crate::session::{Session, Turn};
use crate::term::{Editor, InputMode, Key, KeyParser};

/// A connection that sends this much without finishing a line or a key is closed.
const MAX_UNFINISHED_BYTES: u32 = 256 << 10;

/// Parses keys, and gathers them into lines for a terminal that sends lines.
#[derive(Default)]
pub struct Keyboard {
    parser: KeyParser,
    /// The line being typed. It is `None` between lines, and always for a terminal that sends
    /// single keys.
    line: Option<Box<Editor>>,
    /// Whether any byte has arrived since the last Enter, even one that left no text.
    line_has_started: bool,
    unfinished_bytes: u32,
    /// When the input paused in the middle of an escape sequence, if nothing has arrived since.
    quiet_since: Option<Instant>,
    /// Escape has just closed the command line. If that Escape turns out to be the start of an
    /// arrow key, the arrow was meant for the command line, and must not move the board.
    drops_arrow: bool,
}

impl Keyboard {
    /// Whether `byte` is only the second half of an Enter, such as the LF of CR LF.
    pub fn completes_enter(&self, byte: u8) -> bool {
        self.parser.completes_enter(byte)
    }

    /// The keys that end with this byte, for [`deliver`](Self::deliver).
    pub fn parse(&mut self, byte: u8, now: Instant) -> impl Iterator<Item = Key> + use<> {
        let escape = self.tick(now);
        self.quiet_since = None;
        self.drops_arrow &= self.parser.is_mid_sequence();
        if !self.completes_enter(byte) && byte != b'\r' && byte != b'\n' {
            self.line_has_started = true;
        }
        let [first, second] = self.parser.push(byte);
        let second = second.filter(|key| !(key.is_arrow() && self.drops_arrow));
        [escape, first, second].into_iter().flatten()
    }

    /// Call this when all the input received so far has been parsed.
    pub fn input_drained(&mut self, now: Instant) {
        if self.parser.is_mid_sequence() {
            self.quiet_since.get_or_insert(now);
        }
    }

    /// When a pause in the input will have lasted long enough to count as a press of Escape.
    pub fn deadline(&self) -> Option<Instant> {
        Some(self.quiet_since? + self.parser.escape_timeout()?)
    }

    /// Returns the key that a pause in the input has completed by now, for
    /// [`deliver`](Self::deliver).
    pub fn tick(&mut self, now: Instant) -> Option<Key> {
        self.parser
            .pause(now.saturating_duration_since(self.quiet_since?))
    }

    /// Counts received bytes of any kind, and ends the session if too many arrive without
    /// completing a key or a line.
    pub fn count_bytes(&mut self, count: u32, session: &mut Session, turn: &mut Turn) {
        session.count_bytes(count, turn.now);
        self.unfinished_bytes += count;
        if self.unfinished_bytes > MAX_UNFINISHED_BYTES {
            session.disconnect(DisconnectReason::Flood, turn);
        }
    }

    /// Resets the count of unfinished bytes. Call it when they have completed something other than
    /// a key.
    pub fn note_progress(&mut self) {
        self.unfinished_bytes = 0;
    }

    /// Passes a key to the session. In line mode it collects keys, and passes on each finished
    /// line.
    pub fn deliver(&mut self, key: Key, session: &mut Session, turn: &mut Turn) {
        let is_single = session.terminal().input_mode == InputMode::Keys;
        if key == Key::Enter || (is_single && key != Key::Garbled && !session.is_mid_line()) {
            self.note_progress();
        }
        if key == Key::Escape {
            self.drops_arrow = !session.is_at_board();
        }
        if is_single || matches!(key, Key::Interrupt | Key::Quit | Key::Redraw) {
            session.key(key, turn);
        } else {
            match self.line.get_or_insert_default().push(key) {
                None => session.note_typing(turn.now),
                // A line that held only control codes must not count as an empty line, so pass a
                // space.
                Some(Ok(text)) if text.is_empty() && self.line_has_started => {
                    session.line(Ok(" "), turn)
                }
                Some(Ok(text)) => session.line(Ok(&text), turn),
                Some(Err(fault)) => session.line(Err(fault), turn),
            }
        }
        if key == Key::Enter {
            self.line_has_started = false;
            self.line = None;
        }
    }

    /// Delivers the unfinished line as separate keys. Call it when the terminal turns out to send
    /// single keys.
    pub fn deliver_line_as_keys(&mut self, session: &mut Session, turn: &mut Turn) {
        let Some(line) = self.line.take().and_then(|mut line| line.finish()?.ok()) else {
            return;
        };
        for letter in line.chars() {
            session.key(Key::Char(letter), turn);
        }
        session.input_drained(turn);
    }

    /// Handles the end of the input. An unfinished last line is still delivered.
    pub fn end(&mut self, session: &mut Session, turn: &mut Turn) {
        if session.terminal().input_mode == InputMode::Lines {
            if self.parser.is_mid_character() {
                self.line.get_or_insert_default().push(Key::Garbled);
            }
            if self.line.as_ref().is_some_and(|line| !line.is_empty()) {
                self.deliver(Key::Enter, session, turn);
            }
        }
        session.end_input();
    }
}
