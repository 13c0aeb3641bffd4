//! From telnet frames to keys: the handshake, the window, and whether keys come singly or as lines.

use std::time::{Duration, Instant};

use super::pace::{BYTE, INPUT};
use super::{Session, Turn};
use crate::model::{Cause, Event, Farewell, Text};
use crate::term::{Key, KeyParser, LineEditor, LineFault, MAX_LINE_BYTES};
use crate::ui;
use crate::wire::{Client, Frame, Negotiation, TerminalKind, Typing};

/// A connection that sends this much without finishing a line or a key is not going to.
const MAX_UNFINISHED_BYTES: u32 = 256 << 10;
/// Dragging a window's edge sends a size for every step. One frame in this time is enough.
const RESIZE_EVERY: Duration = Duration::from_millis(100);

pub struct Keyboard {
    negotiation: Negotiation,
    typing: Typing,
    parser: KeyParser,
    pub(super) editor: LineEditor,
    kind: TerminalKind,
    size: (u16, u16),
    /// The latest size reported, and until when it must wait.
    reported: (u16, u16),
    resize_at: Instant,
    unfinished_bytes: u32,
    /// Something has come since the last Enter, though it may have left no text.
    pub(super) line_begun: bool,
    single_keys: bool,
}

impl Keyboard {
    pub fn new(now: Instant) -> Self {
        Self {
            negotiation: Negotiation::default(),
            typing: Typing::new(now),
            parser: KeyParser::default(),
            editor: LineEditor::default(),
            kind: TerminalKind::default(),
            size: (0, 0),
            reported: (0, 0),
            resize_at: now,
            unfinished_bytes: 0,
            line_begun: false,
            single_keys: false,
        }
    }

    pub fn client(&self) -> Client {
        self.typing.client()
    }

    pub fn has_colour(&self) -> bool {
        matches!(self.kind, TerminalKind::Xterm | TerminalKind::Colour)
    }

    pub fn erases_in_colour(&self) -> bool {
        self.kind == TerminalKind::Xterm
    }

    pub fn window_size(&self) -> (u16, u16) {
        self.size
    }

    /// Input that the rate limit has `held` back is no silence, and tells nothing of how the client types.
    pub fn deadline(&self, held: bool) -> Option<Instant> {
        let typing = self.typing.deadline().filter(|_| !held);
        typing
            .into_iter()
            .chain((self.reported != self.size).then_some(self.resize_at))
            .min()
    }

    /// Whether the server should echo, which is what makes a telnet client send single keys.
    pub fn set_echo(&mut self, echo: bool, out: &mut Vec<u8>) {
        match echo && self.kind != TerminalKind::Dumb {
            true => self.negotiation.offer(out),
            false => self.negotiation.withdraw(out),
        }
    }
}

impl Session {
    pub(super) fn has_single_keys(&self) -> bool {
        self.keyboard.single_keys
    }

    pub fn input(&mut self, frame: Frame, turn: &mut Turn) {
        let (now, keyboard) = (turn.now.instant, &mut self.keyboard);
        let bytes = match frame {
            Frame::Data { .. } => 1,
            Frame::Skipped { bytes } => bytes.into(),
            _ => 8,
        };
        self.pace.charge(bytes * BYTE, now);
        keyboard.unfinished_bytes += bytes;
        if keyboard.unfinished_bytes > MAX_UNFINISHED_BYTES {
            return self.dismiss(Farewell::Flood, turn);
        }
        match frame {
            Frame::Data { byte, before_lf } => self.byte(byte, before_lf, turn),
            Frame::Option { verb, option } => {
                let (mut unsent, bot) = (Vec::new(), self.is_bot());
                self.keyboard.negotiation.receive(
                    verb,
                    option,
                    if bot { &mut unsent } else { turn.out },
                );
                self.follow_typing(turn);
            }
            Frame::Window { columns, rows } => {
                (keyboard.reported, keyboard.unfinished_bytes) = ((columns, rows), 0)
            }
            Frame::Terminal(kind) => {
                let was = std::mem::replace(&mut keyboard.kind, kind);
                if kind == TerminalKind::Dumb && was != kind && self.can_ask() {
                    self.fall_back_to_plain(turn);
                }
            }
            Frame::Overlong => {
                keyboard.typing.end_of_input();
                // An event, since no line was sent and a bot counts its replies.
                self.notice(
                    "A telnet subnegotiation is too long, and is skipped up to its end.",
                    turn,
                );
            }
            Frame::Skipped { .. } => {}
        }
    }

    /// An unfinished last line counts.
    pub fn end_of_input(&mut self, turn: &mut Turn) {
        self.input_ended = true;
        self.keyboard.typing.end_of_input();
        if self.keyboard.parser.is_mid_character() {
            self.keyboard.editor.push(Key::Garbled);
        }
        if !self.has_single_keys() && !self.keyboard.editor.is_empty() {
            self.key(Key::Enter, turn);
        }
    }

    fn byte(&mut self, byte: u8, before_lf: bool, turn: &mut Turn) {
        // CR LF from a raw terminal is one Enter, and no sign of a line.
        if !self.keyboard.parser.completes_enter(byte) {
            self.keyboard
                .typing
                .byte(byte, before_lf && byte != b'\r', turn.now.instant);
            self.keyboard.line_begun |= !b"\r\n".contains(&byte);
            self.follow_typing(turn);
        }
        for key in self.keyboard.parser.push(byte).into_iter().flatten() {
            self.keyboard.typing.key(key);
            self.key(key, turn);
        }
    }

    fn key(&mut self, key: Key, turn: &mut Turn) {
        self.pace.stir(turn.now.instant);
        if key == Key::Enter || self.has_single_keys() {
            self.pace.charge(INPUT, turn.now.instant);
        }
        if key == Key::Enter
            || (self.has_single_keys() && self.keyboard.editor.is_empty() && key != Key::Garbled)
        {
            self.keyboard.unfinished_bytes = 0;
        }
        match key {
            Key::Quit => self.quit(turn),
            Key::Redraw => self.repaint(),
            _ if self.has_single_keys() => self.single_key(key, turn),
            _ => self.edit_line(key, turn),
        }
        self.keyboard.line_begun &= key != Key::Enter;
    }

    pub(super) fn repaint(&mut self) {
        self.display
            .screen()
            .into_iter()
            .for_each(|screen| screen.forget_frame());
    }

    /// Changes between lines and single keys when telnet or the timing says so.
    pub(super) fn follow_typing(&mut self, turn: &mut Turn) {
        let Keyboard {
            negotiation,
            typing,
            ..
        } = &self.keyboard;
        let single_keys = self.can_ask() && negotiation.single_keys().unwrap_or(typing.looks_raw());
        if std::mem::replace(&mut self.keyboard.single_keys, single_keys) == single_keys
            || !single_keys
        {
            return;
        }
        // What was taken for the start of a line was keys, unless it is a command or an answer.
        let typed = self.keyboard.editor.text();
        if !typed.starts_with('/') && !self.is_asking_for_line() && self.keyboard.editor.is_sound()
        {
            let typed = std::mem::take(&mut self.keyboard.editor);
            for letter in typed.text().chars() {
                if self.job.is_none() && !self.ended {
                    self.single_key(Key::Char(letter), turn);
                }
            }
        }
    }

    pub(super) fn tick_keyboard(&mut self, turn: &mut Turn) {
        let (now, before) = (turn.now.instant, self.keyboard.client());
        if !self.pace.is_held() {
            self.keyboard.typing.tick(now);
        }
        if before == Client::Unknown && self.is_person() {
            self.welcome(turn);
        }
        self.follow_typing(turn);
        let keyboard = &mut self.keyboard;
        if keyboard.reported != keyboard.size && keyboard.resize_at <= now {
            (keyboard.size, keyboard.resize_at) = (keyboard.reported, now + RESIZE_EVERY);
            self.repaint();
        }
    }

    fn welcome(&mut self, turn: &mut Turn) {
        if self.keyboard.kind == TerminalKind::Dumb {
            self.fall_back_to_plain(turn);
        } else {
            self.keyboard.set_echo(true, turn.out);
            self.display = super::Display::Screen(Default::default());
        }
        if let Ok(motd) = Text::new(&self.seat.hub().config().motd) {
            self.tell(Event::notice(motd.to_string()).into(), turn);
        }
    }

    fn fall_back_to_plain(&mut self, turn: &mut Turn) {
        self.keyboard.set_echo(false, turn.out);
        let outcome = self.change_display(Some(ui::PLAIN), turn).and_then(|()| {
            self.lines(turn).line("");
            self.state_with("Type w, a, s or d and Enter to move. /help lists the commands.")
        });
        self.answer(outcome, turn);
        self.follow_typing(turn);
    }

    pub(super) fn edit_line(&mut self, key: Key, turn: &mut Turn) {
        let Some(line) = self.keyboard.editor.push(key) else {
            return;
        };
        if !self.has_single_keys() {
            // The terminal has echoed the line, and may have scrolled.
            self.repaint();
        }
        let outcome = match line {
            Ok(line) => self.run_line(&line, turn),
            Err(fault) => {
                self.question = None;
                match fault {
                    LineFault::TooLong => Cause::TooLong.refuse(format!(
                        "That line is too long: the limit is {} bytes.",
                        MAX_LINE_BYTES
                    )),
                    LineFault::NotUtf8 => {
                        Cause::BadArgument.refuse("That line is not valid UTF-8.")
                    }
                }
            }
        };
        self.answer(outcome, turn);
    }
}
