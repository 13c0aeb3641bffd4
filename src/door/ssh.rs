//! The SSH door. It handles one decrypted channel, and the client's terminal
//! and command requests.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Instant;

use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;

use super::contract::Door;
use super::keyboard::Keyboard;
use super::resizes::Resizes;
use crate::clock::Now;
use crate::hub::Seat;
use crate::hub::hall::{Player, credentials};
use crate::lock::Lock;
use crate::session::{Client, Session, Turn};
use crate::term::{Editor, InputMode, KeyParser, LineFault, Terminal, TerminalKind, WindowSize};

/// The window size that the client last reported. It arrives separately from
/// the channel's bytes.
pub type LatestSize = Arc<Lock<WindowSize>>;

/// What a client has asked for.
#[derive(Default)]
pub struct Request {
    /// The name of its terminal's type, if it has asked for a terminal.
    pub terminal: Option<String>,
    /// As in `ssh HOST COMMAND`.
    pub command: Option<Vec<u8>>,
}

impl Request {
    /// Whether it asks for a terminal, and not for JSON.
    pub fn is_for_a_person(&self) -> bool {
        self.terminal.is_some()
            && !self
                .command
                .as_ref()
                .is_some_and(|it| it.starts_with(b"/json"))
    }
}

/// The door for SSH. With a terminal the client is a person, and without one a script.
pub struct SshDoor {
    session: Session,
    /// What the session wrote as it started. It goes out with the first turn.
    opening: Vec<u8>,
    /// `None` for a script.
    kind: Option<TerminalKind>,
    /// The lines of the command that have not been run yet. Input waits for them.
    command: VecDeque<Result<String, LineFault>>,
    /// Whether the session ends after the command. That is so for a script,
    /// unless the command switches to JSON.
    ends_after_command: bool,
    keyboard: Keyboard,
    reported_size: LatestSize,
    resizes: Resizes,
    /// When the door was last settled. While it has a command to run, it is due again at once.
    settled_at: Instant,
}

/// Every byte is a frame.
#[derive(Default)]
pub struct Bytes;

impl Decoder for Bytes {
    type Item = u8;
    type Error = io::Error;

    fn decode(&mut self, bytes: &mut BytesMut) -> io::Result<Option<u8>> {
        Ok(bytes.try_get_u8().ok())
    }
}

impl SshDoor {
    pub fn new(seat: Seat, request: &Request, size: LatestSize, now: Now) -> Self {
        let Request { terminal, command } = request;
        let kind = terminal
            .as_ref()
            .map(|name| TerminalKind::named(name.as_bytes()).with_utf8());
        let mut resizes = Resizes::new(now.instant);
        resizes.report(size.with(|size| *size));
        resizes.tick(now.instant);
        let client = kind.map_or(Client::Script, |kind| {
            Client::Terminal(Terminal {
                size: resizes.size(),
                kind,
                input_mode: InputMode::Keys,
            })
        });
        let greetings = if request.is_for_a_person() {
            greetings(&seat)
        } else {
            Vec::new()
        };
        let mut opening = Vec::new();
        let turn = &mut Turn {
            now,
            out: &mut opening,
        };
        let mut session = Session::new(seat, client, turn);
        for greeting in greetings {
            session.notice(greeting, turn);
        }
        Self {
            session,
            opening,
            kind,
            command: command.as_deref().map(lines_of).unwrap_or_default(),
            ends_after_command: kind.is_none() && command.is_some(),
            keyboard: Keyboard::default(),
            reported_size: size,
            resizes,
            settled_at: now.instant,
        }
    }

    /// The exit status is 1 if a script had a command refused or was disconnected. It is otherwise 0,
    /// because people and bots read their errors as they come.
    pub fn exit_status(&self) -> u32 {
        u32::from(self.kind.is_none() && !self.session.is_json() && self.session.has_failed())
    }

    /// Tells a person's session if their window has changed. In `/json` their keys are gathered
    /// into lines.
    fn report_terminal(&mut self, turn: &mut Turn) {
        let Some(kind) = self.kind else {
            return;
        };
        let input_mode = if self.session.wants_single_keys() {
            InputMode::Keys
        } else {
            InputMode::Lines
        };
        let size = self.resizes.size();
        let terminal = Terminal {
            size,
            kind,
            input_mode,
        };
        if terminal != self.session.terminal() {
            self.session.set_terminal(terminal, turn);
        }
    }

    fn has_command_to_run(&self) -> bool {
        !self.command.is_empty() || self.ends_after_command
    }

    fn run_command(&mut self, turn: &mut Turn) {
        let session = &mut self.session;
        while session.wants_input()
            && let Some(line) = self.command.pop_front()
        {
            session.line(line.as_deref().map_err(|&fault| fault), turn);
        }
        if self.ends_after_command && self.command.is_empty() {
            self.ends_after_command = false;
            if !session.is_json() {
                session.end_input();
            }
        }
    }
}

impl Door for SshDoor {
    type Frame = u8;
    type Decoder = Bytes;

    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }

    fn wants_input(&self) -> bool {
        self.session.wants_input() && !self.has_command_to_run()
    }

    fn receive(&mut self, byte: u8, turn: &mut Turn) {
        let session = &mut self.session;
        self.keyboard.count_bytes(1, session, turn);
        for key in self.keyboard.parse(byte, turn.now.instant) {
            if !session.has_ended() {
                self.keyboard.deliver(key, session, turn);
            }
        }
        self.report_terminal(turn);
    }

    fn input_drained(&mut self, turn: &mut Turn) {
        self.keyboard.input_drained(turn.now.instant);
        self.session.input_drained(turn);
    }

    fn end_input(&mut self, turn: &mut Turn) {
        self.session.input_drained(turn);
        self.keyboard.end(&mut self.session, turn);
    }

    fn finish_turn(&mut self, turn: &mut Turn) {
        let now = turn.now.instant;
        self.settled_at = now;
        self.resizes.report(self.reported_size.with(|size| *size));
        self.resizes.tick(now);
        turn.out.splice(..0, std::mem::take(&mut self.opening));
        self.run_command(turn);
        if self.wants_input()
            && let Some(key) = self.keyboard.tick(now)
        {
            self.keyboard.deliver(key, &mut self.session, turn);
            self.input_drained(turn);
        }
        self.report_terminal(turn);
        self.session.finish_turn(turn);
        if self.kind.is_some() {
            add_carriage_returns(turn.out);
        }
    }

    fn deadline(&self) -> Option<Instant> {
        let session = &self.session;
        let for_input = |deadline: Option<Instant>| deadline.filter(|_| session.wants_input());
        let deadlines = [
            session.deadline(),
            self.resizes.deadline(),
            for_input(self.keyboard.deadline()),
            for_input(self.has_command_to_run().then_some(self.settled_at)),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn has_ended(&self) -> bool {
        self.session.has_ended()
    }
}

/// Tells a person which key signed them in, since the client chooses the order
/// in which it offers keys.
fn greetings(seat: &Seat) -> Vec<String> {
    let Ok(Some(key)) = seat.look(credentials::keyring).map(|it| it.own_key()) else {
        return Vec::new();
    };
    if seat.player(Player::is_stored) == Ok(true) {
        return vec![format!("Welcome back. Key {key}")];
    }
    vec![
        format!("Your SSH key saves your games: {key}"),
        "To use another key: ssh -i KEY -o IdentitiesOnly=yes".into(),
    ]
}

/// Reads a command as piped input is read.
fn lines_of(command: &[u8]) -> VecDeque<Result<String, LineFault>> {
    let mut parser = KeyParser::default();
    let mut line = Editor::default();
    let bytes = command.trim_ascii_end().iter().chain(b"\n");
    let keys = bytes.flat_map(|&byte| parser.push(byte)).flatten();
    keys.filter_map(|key| line.push(key)).collect()
}

/// Makes each bare LF a CR LF. The client's terminal is raw, and this end has no terminal driver to
/// do it.
fn add_carriage_returns(output: &mut Vec<u8>) {
    let is_bare = |line: &[u8]| line.ends_with(b"\n") && !line.ends_with(b"\r\n");
    if !output.split_inclusive(|&byte| byte == b'\n').any(is_bare) {
        return;
    }
    for line in std::mem::take(output).split_inclusive(|&byte| byte == b'\n') {
        output.extend(line);
        if is_bare(line) {
            output.pop();
            output.extend(b"\r\n");
        }
    }
}
