//! Finds out whether a client that has closed its side is still there.

use crate::session::{Session, Turn};

/// A script that waits for its answer closes its side just as a client that has gone does. Only
/// sending something tells them apart, because a client that has gone answers with a reset.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum PresenceCheck {
    /// The output so far is whole lines.
    #[default]
    BetweenLines,
    /// A line is partly sent, so nothing can be put in.
    WithinLine,
    /// This turn's output ends with the first byte of the next line of JSON.
    SendingBrace,
    /// That byte has been sent, so it must be left out of its line.
    SentBrace,
}

impl PresenceCheck {
    /// Sends something harmless. Every line of JSON starts with a brace, so a bot is sent that
    /// early, and sees no difference. Other clients get a notice.
    pub fn send(&mut self, session: &mut Session, turn: &mut Turn) {
        if *self != Self::BetweenLines || !turn.out.is_empty() {
            return;
        }
        if session.is_json() {
            turn.out.push(b'{');
            *self = Self::SendingBrace;
        } else {
            session.notice("Still working on that.".into(), turn);
        }
    }

    /// Call this with the whole output of each turn.
    pub fn follow(&mut self, output: &mut Vec<u8>) {
        let Some(&last) = output.last() else {
            return;
        };
        if *self == Self::SentBrace && output.starts_with(b"{") {
            output.remove(0);
        }
        *self = match (*self, last) {
            (Self::SendingBrace, _) => Self::SentBrace,
            (_, b'\n') => Self::BetweenLines,
            _ => Self::WithinLine,
        };
    }
}
