//! From a terminal's bytes to a session's keys or lines.

use std::time::Instant;

use crate::model::Farewell;
use crate::session::{Session, Turn};
use crate::term::{Key, KeyParser, LineBuffer, Sends};

/// A connection that sends this much without finishing a line or a key is not going to.
const MAX_UNFINISHED_BYTES: u32 = 256 << 10;

/// Parses keys, and gathers them into lines for a terminal that sends lines.
#[derive(Default)]
pub struct Keyboard {
    parser: KeyParser,
    /// `None` between lines, which for a terminal that sends keys is always.
    line: Option<Box<LineBuffer>>,
    /// Something has come since the last Enter, though it may have left no text.
    line_is_begun: bool,
    unfinished_bytes: u32,
    /// When the input paused in the middle of an escape sequence, if nothing has arrived since.
    quiet_since: Option<Instant>,
    /// Escape has closed a line. If it turns out to have begun an arrow, that was meant for the
    /// line, and must not move the board.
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
            self.line_is_begun = true;
        }
        let [first, second] = self.parser.push(byte);
        let second = second.filter(|key| !(key.is_arrow() && self.drops_arrow));
        [escape, first, second].into_iter().flatten()
    }

    /// The input has run dry for now.
    pub fn input_ran_dry(&mut self, now: Instant) {
        if self.parser.is_mid_sequence() {
            self.quiet_since.get_or_insert(now);
        }
    }

    /// When the quiet will show that Escape was pressed.
    pub fn deadline(&self) -> Option<Instant> {
        Some(self.quiet_since? + self.parser.quiet_for_key()?)
    }

    /// The key that the quiet has shown by now, for [`deliver`](Self::deliver).
    pub fn tick(&mut self, now: Instant) -> Option<Key> {
        self.parser
            .pause(now.saturating_duration_since(self.quiet_since?))
    }

    /// Counts bytes of any meaning, and ends the session if they never finish anything.
    pub fn count_bytes(&mut self, count: u32, session: &mut Session, turn: &mut Turn) {
        session.count_bytes(count, turn.now);
        self.unfinished_bytes += count;
        if self.unfinished_bytes > MAX_UNFINISHED_BYTES {
            session.send_away(Farewell::Flood, turn);
        }
    }

    /// The bytes so far have come to something, though not to a key.
    pub fn note_progress(&mut self) {
        self.unfinished_bytes = 0;
    }

    /// Gives the session a key, or the line that it ends.
    pub fn deliver(&mut self, key: Key, session: &mut Session, turn: &mut Turn) {
        let is_single = session.terminal().sends == Sends::Keys;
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
                // A line of nothing but control codes is blank, but it is not empty.
                Some(Ok(text)) if text.is_empty() && self.line_is_begun => {
                    session.line(Ok(" "), turn)
                }
                Some(Ok(text)) => session.line(Ok(&text), turn),
                Some(Err(fault)) => session.line(Err(fault), turn),
            }
        }
        if key == Key::Enter {
            self.line_is_begun = false;
            self.line = None;
        }
    }

    /// Call when the terminal turns out to send single keys: what was taken for the start of a line
    /// was keys.
    pub fn deliver_line_as_keys(&mut self, session: &mut Session, turn: &mut Turn) {
        let Some(line) = self.line.take().filter(|line| line.is_sound()) else {
            return;
        };
        for letter in line.text().chars() {
            session.key(Key::Char(letter), turn);
        }
        session.input_ran_dry(turn);
    }

    /// No more will come. An unfinished last line counts.
    pub fn end(&mut self, session: &mut Session, turn: &mut Turn) {
        if session.terminal().sends == Sends::Lines {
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
