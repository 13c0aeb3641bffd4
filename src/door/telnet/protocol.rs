//! [`TelnetDoor`]: one telnet or nc connection, from its first byte to its session's last.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::decoder::{Frame, TelnetDecoder};
use super::negotiation::Negotiation;
use super::opening::Opening;
use super::presence::PresenceCheck;
use super::raw_guess::RawGuess;
use crate::clock::Now;
use crate::door::Door;
use crate::door::keyboard::Keyboard;
use crate::door::resizes::Resizes;
use crate::door_kind::DoorKind;
use crate::hub::{Entrance, Hub, Seat, SignIn};
use crate::session::{Client, Session, Turn};
use crate::term::{InputMode, Key, Terminal, TerminalKind, WindowSize};

/// A script that has changed nothing is closed after this much silence, so that
/// `echo /top | nc`
/// returns even with an nc that never closes its side.
const SCRIPT_SILENCE: Duration = Duration::from_secs(2);

/// A client sends its request for a timing mark right after an interrupt, and
/// discards output until that is answered. The interrupt waits this long for
/// the request, or the goodbye would be lost.
const TIMING_MARK_WITHIN: Duration = Duration::from_millis(50);

/// The door for telnet, nc and pipes. Every client starts as a new guest.
pub struct TelnetDoor {
    stage: Stage,
    negotiation: Negotiation,
    keyboard: Keyboard,
    resizes: Resizes,
    /// The kind of terminal, according to the name that it reported.
    named_kind: TerminalKind,
    /// `None` for a script.
    raw_guess: Option<RawGuess>,
    /// When a pending interrupt takes effect.
    interrupt_at: Option<Instant>,
    presence: PresenceCheck,
}

#[expect(
    clippy::large_enum_variant,
    reason = "a connection is open for nearly all of its life"
)]
enum Stage {
    /// Nothing is sent, and no seat is taken, until it is known whether the
    /// client is a person or a script.
    Opening {
        opening: Opening,
        hub: Arc<Hub>,
        address: IpAddr,
    },
    Open(Session),
    /// The hall refused the connection.
    Refused,
}

impl TelnetDoor {
    pub fn new(hub: Arc<Hub>, address: IpAddr, now: Now) -> Self {
        Self {
            stage: Stage::Opening {
                opening: Opening::new(now.instant),
                hub,
                address,
            },
            negotiation: Negotiation::default(),
            keyboard: Keyboard::default(),
            resizes: Resizes::new(now.instant),
            named_kind: TerminalKind::default(),
            raw_guess: None,
            interrupt_at: None,
            presence: PresenceCheck::default(),
        }
    }

    /// Ends the opening, if it has not ended, and starts the session.
    fn open(&mut self, client: Client, turn: &mut Turn) {
        let Stage::Opening {
            opening,
            hub,
            address,
        } = &self.stage
        else {
            return;
        };
        let first_key = opening.first_key();
        let entrance = Entrance::new(DoorKind::Telnet, *address);
        let seat = Seat::take(hub.clone(), entrance, SignIn::Anonymous, turn.now);
        let Ok(seat) = seat else {
            self.stage = Stage::Refused;
            return;
        };
        if let Client::Terminal(_) = client {
            self.raw_guess = Some(RawGuess::new(turn.now.instant));
        }
        let start = turn.out.len();
        self.stage = Stage::Open(Session::new(seat, client, turn));
        self.update_echo_offer(start, turn);
        if let Some(key) = first_key {
            self.key(key, turn);
        }
    }

    fn count_bytes(&mut self, count: u32, turn: &mut Turn) {
        match &mut self.stage {
            Stage::Opening { opening, .. } => {
                if opening.has_too_much(count) {
                    self.open(Client::Script, turn);
                }
            }
            Stage::Open(session) => self.keyboard.count_bytes(count, session, turn),
            Stage::Refused => {}
        }
    }

    fn byte(&mut self, byte: u8, before_lf: bool, turn: &mut Turn) {
        if let Some(guess) = &mut self.raw_guess
            && !self.keyboard.completes_enter(byte)
        {
            guess.byte(byte, before_lf, turn.now.instant);
            self.report_terminal(turn);
        }
        for key in self.keyboard.parse(byte, turn.now.instant) {
            self.key(key, turn);
        }
    }

    fn key(&mut self, key: Key, turn: &mut Turn) {
        if let Stage::Opening { opening, .. } = &mut self.stage {
            if opening.absorbs(key) {
                return;
            }
            self.open(Client::Script, turn);
        }
        if let Some(guess) = &mut self.raw_guess {
            guess.key(key);
        }
        if let Stage::Open(session) = &mut self.stage {
            let start = turn.out.len();
            self.keyboard.deliver(key, session, turn);
            self.update_echo_offer(start, turn);
        }
    }

    /// Acts on the interrupt that is waiting, if one is.
    fn interrupt(&mut self, turn: &mut Turn) {
        if self.interrupt_at.take().is_some() {
            self.key(Key::Interrupt, turn);
        }
    }

    /// False until the opening is over.
    fn is_person(&self) -> bool {
        self.raw_guess.is_some()
    }

    fn kind(&self) -> TerminalKind {
        if self.negotiation.is_mud_client() {
            TerminalKind::Dumb
        } else {
            self.named_kind
        }
    }

    /// Offers or withdraws the server's echo, as the session now needs. That
    /// echo is what makes a telnet client send single keys. The negotiation
    /// bytes are inserted before the session's output, which begins at `start`.
    fn update_echo_offer(&mut self, start: usize, turn: &mut Turn) {
        let Stage::Open(session) = &self.stage else {
            return;
        };
        let wants_echo = session.wants_single_keys() && self.kind() != TerminalKind::Dumb;
        if wants_echo == self.negotiation.offers_echo() {
            return;
        }
        let sessions_output = turn.out.split_off(start);
        if wants_echo {
            self.negotiation.offer(turn.out);
        } else {
            self.negotiation.withdraw(turn.out);
        }
        turn.out.extend(sessions_output);
        self.report_terminal(turn);
    }

    /// The terminal as it is known now.
    fn terminal(&self) -> Terminal {
        let looks_raw = self.raw_guess.as_ref().is_some_and(RawGuess::looks_raw);
        let sends_keys = self.negotiation.single_keys().unwrap_or(looks_raw);
        Terminal {
            size: self.resizes.size(),
            kind: self.kind(),
            input_mode: if sends_keys && self.negotiation.offers_echo() {
                InputMode::Keys
            } else {
                InputMode::Lines
            },
        }
    }

    /// Tells the session if anything about the terminal has changed.
    fn report_terminal(&mut self, turn: &mut Turn) {
        let terminal = self.terminal();
        let Stage::Open(session) = &mut self.stage else {
            return;
        };
        if terminal == session.terminal() {
            return;
        }
        session.set_terminal(terminal, turn);
        if terminal.input_mode == InputMode::Keys {
            self.keyboard.deliver_line_as_keys(session, turn);
        }
    }

    /// When a script that has changed nothing is assumed to have finished.
    fn silence_deadline(&self, session: &Session) -> Option<Instant> {
        if self.is_person() || !session.wants_input() {
            return None;
        }
        Some(session.only_looking_since()? + SCRIPT_SILENCE)
    }
}

impl Door for TelnetDoor {
    type Frame = Frame;
    type Decoder = TelnetDecoder;

    /// A frame is a byte.
    const FRAMES_AHEAD: usize = 1024;

    fn session(&mut self) -> Option<&mut Session> {
        match &mut self.stage {
            Stage::Open(session) => Some(session),
            _ => None,
        }
    }

    fn wants_input(&self) -> bool {
        match &self.stage {
            Stage::Opening { .. } => true,
            Stage::Open(session) => session.wants_input(),
            Stage::Refused => false,
        }
    }

    fn receive(&mut self, frame: Frame, turn: &mut Turn) {
        self.count_bytes(frame.bytes(), turn);
        if matches!(frame, Frame::Data { .. } | Frame::Interrupt) {
            self.interrupt(turn);
        }
        if self.has_ended() {
            return;
        }
        match frame {
            Frame::Data { byte, before_lf } => {
                // Panics on request, so that a test can check what survives.
                // Release builds leave this out.
                #[cfg(debug_assertions)]
                if byte == 0x1e
                    && std::env::var_os("TILEHALL_TEST_PANIC").is_some()
                    && let Some(session) = self.session()
                {
                    session.panic_under_lock(turn.now);
                }
                self.byte(byte, before_lf, turn);
            }
            Frame::Option { verb, option } => {
                self.negotiation.receive(verb, option, turn.out);
                self.update_echo_offer(turn.out.len(), turn);
                self.report_terminal(turn);
                self.interrupt(turn);
            }
            Frame::Interrupt => self.interrupt_at = Some(turn.now.instant + TIMING_MARK_WITHIN),
            Frame::Window { columns, rows } => {
                self.resizes.report(WindowSize::reported(columns, rows));
                self.keyboard.note_progress();
            }
            Frame::Terminal(kind) => {
                self.named_kind = kind;
                self.update_echo_offer(turn.out.len(), turn);
                self.report_terminal(turn);
            }
            Frame::Overlong => {
                self.open(Client::Script, turn);
                // This is an event and not a reply, because no line was sent
                // and a bot counts its replies.
                let notice = "A telnet subnegotiation is too long, and is skipped up to its end.";
                if let Some(session) = self.session() {
                    session.notice(notice.into(), turn);
                }
            }
            Frame::Skipped { .. } => {}
        }
    }

    fn input_drained(&mut self, turn: &mut Turn) {
        self.keyboard.input_drained(turn.now.instant);
        if let Stage::Open(session) = &mut self.stage {
            let start = turn.out.len();
            session.input_drained(turn);
            self.update_echo_offer(start, turn);
        }
    }

    fn end_input(&mut self, turn: &mut Turn) {
        self.interrupt(turn);
        self.open(Client::Script, turn);
        if let Stage::Open(session) = &mut self.stage
            && !session.has_ended()
        {
            self.keyboard.end(session, turn);
        }
    }

    fn client_has_closed(&mut self, turn: &mut Turn) {
        if let Stage::Open(session) = &mut self.stage {
            self.presence.send(session, turn);
        }
    }

    fn finish_turn(&mut self, turn: &mut Turn) {
        let now = turn.now.instant;
        self.resizes.tick(now);
        // Key timeouts and interrupts are input too, so they wait while the
        // session takes none.
        if self.wants_input()
            && let Some(key) = self.keyboard.tick(now)
        {
            self.key(key, turn);
            self.input_drained(turn);
        }
        if self.wants_input() && self.interrupt_at.is_some_and(|due| due <= now) {
            self.interrupt(turn);
        }
        match &self.stage {
            Stage::Opening { opening, .. } if opening.deadline() <= now => {
                self.open(Client::Terminal(self.terminal()), turn);
            }
            Stage::Open(session)
                if self.silence_deadline(session).is_some_and(|due| due <= now) =>
            {
                self.end_input(turn);
            }
            // Input that is held back does not count as silence, and says
            // nothing about how the client types.
            Stage::Open(session) if session.wants_input() => {
                if let Some(guess) = &mut self.raw_guess {
                    guess.tick(now);
                }
            }
            _ => {}
        }
        self.report_terminal(turn);
        if let Some(session) = self.session() {
            session.finish_turn(turn);
        }
        self.presence.follow(turn.out);
    }

    fn deadline(&self) -> Option<Instant> {
        let session = match &self.stage {
            Stage::Opening { opening, .. } => return Some(opening.deadline()),
            Stage::Open(session) => session,
            Stage::Refused => return None,
        };
        let for_input = |deadline: Option<Instant>| deadline.filter(|_| session.wants_input());
        let deadlines = [
            session.deadline(),
            self.resizes.deadline(),
            self.silence_deadline(session),
            for_input(self.interrupt_at),
            for_input(self.keyboard.deadline()),
            for_input(self.raw_guess.as_ref().and_then(RawGuess::deadline)),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn has_ended(&self) -> bool {
        match &self.stage {
            Stage::Opening { .. } => false,
            Stage::Open(session) => session.has_ended(),
            Stage::Refused => true,
        }
    }

    /// OpenBSD nc would otherwise leave a person waiting until they press Enter once more.
    fn needs_reset(&self) -> bool {
        self.is_person()
    }
}
