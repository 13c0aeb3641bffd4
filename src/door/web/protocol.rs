//! [`WebDoor`]: one WebSocket, from its greeting to its closing frame.

use std::time::{Duration, Instant};

use tungstenite::protocol::frame::coding::CloseCode;

use super::decoder::{Content, Frame, WebSocketDecoder};
use super::frames::{LineFramer, write_close, write_ping};
use crate::clock::Now;
use crate::door::Door;
use crate::hub::Seat;
use crate::model::Refusal;
use crate::session::{Client, Session, Turn};
use crate::term::{LineFault, MAX_LINE_BYTES};
use crate::ui::{Lines, json};

/// A message that has begun must end within this time, and within so many bytes on the wire.
const MESSAGE_WITHIN: Duration = Duration::from_secs(5);
const MAX_UNFINISHED_BYTES: usize = 32 << 10;
/// A socket that has been sent nothing for this long is pinged. Proxies close one that is silent:
/// by default, nginx does so after a minute.
const PING_AFTER: Duration = Duration::from_secs(30);

/// The door for browsers. Each text message is one line of the JSON protocol.
pub struct WebDoor {
    session: Session,
    /// What the session wrote as it started. It goes out with the first turn.
    opening: Vec<u8>,

    framer: LineFramer,
    /// Answers to pings, which go out after the session's lines.
    pongs: Vec<u8>,
    /// `None` until the first output.
    ping_at: Option<Instant>,
    unfinished: Option<Unfinished>,
    /// Why the door itself ends the connection, if it does.
    ending: Option<(CloseCode, &'static str)>,
    /// The closing frame is written.
    is_closed: bool,
}

/// A message of which only a part has come.
struct Unfinished {
    bytes: usize,
    deadline: Instant,
}

impl WebDoor {
    pub fn new(seat: Seat, client: Client, now: Now) -> Self {
        let mut opening = Vec::new();
        let session = Session::new(
            seat,
            client,
            &mut Turn {
                now,
                out: &mut opening,
            },
        );
        Self {
            session,
            opening,
            framer: LineFramer::default(),
            pongs: Vec::new(),
            ping_at: None,
            unfinished: None,
            ending: None,
            is_closed: false,
        }
    }

    /// All that a client is sent if it gets no seat.
    pub fn refusal(refusal: &Refusal) -> Vec<u8> {
        let mut out = Vec::new();
        json::write_refusal(refusal, &mut Lines::for_a_program(&mut out));
        LineFramer::default().frame(&mut out);
        write_close(CloseCode::Policy, "Refused.", &mut out);
        out
    }

    fn count_part(&mut self, bytes: usize, now: Instant) {
        let unfinished = self.unfinished.get_or_insert(Unfinished {
            bytes: 0,
            deadline: now + MESSAGE_WITHIN,
        });
        unfinished.bytes += bytes;
        if unfinished.bytes > MAX_UNFINISHED_BYTES {
            self.ending = Some((CloseCode::Size, "That message is too long."));
        }
    }

    /// Time for which input is held back does not count against a message.
    fn message_deadline(&self) -> Option<Instant> {
        self.unfinished
            .as_ref()
            .filter(|_| self.wants_input())
            .map(|it| it.deadline)
    }
}

impl Door for WebDoor {
    type Frame = Frame;
    type Decoder = WebSocketDecoder;

    /// A frame is a message, or a part of one.
    const FRAMES_AHEAD: usize = 16;

    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }

    fn wants_input(&self) -> bool {
        self.session.wants_input() && self.ending.is_none()
    }

    fn receive(&mut self, frame: Frame, turn: &mut Turn) {
        let session = &mut self.session;
        session.count_bytes(frame.bytes as u32, turn.now);
        match frame.content {
            Content::Part => return self.count_part(frame.bytes, turn.now.instant),
            Content::Text(text) if text.len() > MAX_LINE_BYTES => {
                session.line(Err(LineFault::TooLong), turn)
            }
            Content::Text(text) => session.line(Ok(text.trim_end_matches(['\r', '\n'])), turn),
            Content::Control { length, answer } => {
                // A pong costs a write, so it is charged like a move.
                session.count_bytes(MAX_LINE_BYTES as u32, turn.now);
                self.pongs.extend(answer);
                // The parts so far may have been this frame's own, or those of a message that goes on.
                if let Some(unfinished) = &mut self.unfinished {
                    unfinished.bytes = (unfinished.bytes + frame.bytes).saturating_sub(length);
                }
                self.unfinished.take_if(|it| it.bytes == 0);
                return;
            }
            Content::End(code, reason) => self.ending = Some((code, reason)),
        }
        self.unfinished = None;
    }

    fn input_drained(&mut self, _: &mut Turn) {}

    fn end_input(&mut self, _: &mut Turn) {
        self.ending = Some((CloseCode::Normal, ""));
    }

    fn is_goodbye(frame: &Frame) -> bool {
        matches!(frame.content, Content::End(CloseCode::Normal, _))
    }

    fn client_has_closed(&mut self, turn: &mut Turn) {
        self.end_input(turn);
    }

    fn finish_turn(&mut self, turn: &mut Turn) {
        let now = turn.now;
        turn.out.splice(..0, std::mem::take(&mut self.opening));
        if self
            .message_deadline()
            .is_some_and(|deadline| deadline <= now.instant)
        {
            self.ending = Some((CloseCode::Policy, "That message is too slow."));
        } else if !self.wants_input() {
            self.unfinished = None;
        }
        self.session.finish_turn(turn);
        if self.session.has_ended() {
            self.ending.get_or_insert((CloseCode::Normal, ""));
        }
        self.framer.frame(turn.out);
        turn.out.extend(std::mem::take(&mut self.pongs));
        if turn.out.is_empty() && self.ping_at.is_some_and(|due| due <= now.instant) {
            write_ping(turn.out);
        }
        if !turn.out.is_empty() {
            self.ping_at = Some(now.instant + PING_AFTER);
        }
        if let Some((code, reason)) = self.ending.take() {
            self.session.end(now);
            write_close(code, reason, turn.out);
            self.is_closed = true;
        }
    }

    fn deadline(&self) -> Option<Instant> {
        let session = &self.session;
        [session.deadline(), self.message_deadline(), self.ping_at]
            .into_iter()
            .flatten()
            .min()
    }

    fn has_ended(&self) -> bool {
        self.is_closed
    }
}
