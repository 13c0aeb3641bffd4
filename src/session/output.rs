//! Sending replies, questions and events in the format in use.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Instant;

use super::screen_view::ScreenView;
use super::web_view::WebView;
use crate::game::Position;
use crate::model::Handle;
use crate::model::{Cause, Dated, Event, Refusal};
use crate::session::Turn;
use crate::term::{InputMode, Terminal, TerminalKind};
use crate::ui::screen::Screen;
use crate::ui::{Lines, Question, QuestionKind, Reply, board_text, json, plain, speech};

/// What is at the other end of a connection. Only [`Output`] looks at this.
#[derive(Clone, Copy, Debug)]
pub enum Client {
    /// A person at a terminal.
    Terminal(Terminal),
    /// A pipe or a program, which is never asked a question.
    Script,
    /// A program on a WebSocket, which is never asked a question either.
    WebSocket,
    /// A person on the server's own web page.
    Page,
}

/// The form that output takes. `/screen`, `/plain` and `/json` choose among these.
#[derive(Clone, Copy)]
pub enum Format {
    Screen,
    /// Sentences for a person, and fixed lines for a script.
    Plain,
    Json,
}

/// A format, with its state.
enum Display {
    Screen(Box<ScreenView>),
    Speech,
    Text,
    Json,
    Web(Box<WebView>),
}

/// All that a session sends goes through this.
pub struct Output {
    client: Client,
    display: Display,
    /// Whether speech leaves out the board after each move.
    pub is_brief: bool,
    /// A reply that is written in parts has not come to its end.
    has_unfinished_reply: bool,
}

// What the other end is.
impl Output {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            display: match client {
                Client::Terminal(it) if it.kind == TerminalKind::Dumb => Display::Speech,
                Client::Terminal(_) => Display::Screen(Box::default()),
                Client::Script => Display::Text,
                Client::WebSocket | Client::Page => Display::Web(Box::default()),
            },
            is_brief: false,
            has_unfinished_reply: false,
        }
    }

    /// A pipe is taken to have the usual size.
    pub fn terminal(&self) -> Terminal {
        match self.client {
            Client::Terminal(terminal) => terminal,
            _ => Terminal::default(),
        }
    }

    pub fn set_terminal(&mut self, terminal: Terminal) {
        if terminal.size != self.terminal().size {
            self.redraw_all();
        }
        if let Client::Terminal(old) = &mut self.client {
            *old = terminal;
        }
    }

    /// Whether a person is there to answer a question.
    pub fn can_ask(&self) -> bool {
        self.is_for_a_terminal() || self.is_page()
    }

    /// Whether that person is on the server's own web page.
    pub fn is_page(&self) -> bool {
        matches!(self.client, Client::Page)
    }

    /// Whether a person reads the output on a terminal, where single keys make sense.
    pub fn is_for_a_terminal(&self) -> bool {
        matches!(self.client, Client::Terminal(_)) && !self.is_json()
    }

    /// Whether the output is JSON, in which each line must get exactly one reply.
    pub fn is_json(&self) -> bool {
        matches!(self.display, Display::Json | Display::Web(_))
    }

    /// Whether the player hears the output, and so must be told what a screen would show.
    pub fn is_speech(&self) -> bool {
        matches!(self.display, Display::Speech)
    }

    /// Whether the scene is shown as it changes, with no reply.
    pub fn shows_scene(&self) -> bool {
        matches!(self.display, Display::Screen(_) | Display::Web(_))
    }

    /// Whether keys come one at a time, so that the server must echo what is typed.
    pub fn has_single_keys(&self) -> bool {
        self.terminal().input_mode == InputMode::Keys
    }

    /// Refuses a format that this client cannot read.
    pub fn check_format(&self, format: Format) -> Result<(), Refusal> {
        match (self.client, format) {
            (Client::Terminal(_) | Client::Script, _) | (Client::WebSocket, Format::Json) => Ok(()),
            _ => Cause::NotAllowed
                .refuse("That display is for telnet and SSH. A web page has its own."),
        }
    }

    pub fn set_format(&mut self, format: Format, turn: &mut Turn) {
        let is_terminal = matches!(self.client, Client::Terminal(_));
        let may_be_mid_line = self.is_for_a_terminal() || self.screen().is_some();
        if let Some(screen) = self.screen() {
            screen.release_terminal(turn.out);
        }
        match (format, &self.display) {
            (Format::Screen, Display::Screen(_)) | (_, Display::Web(_)) => {}
            (Format::Screen, _) => self.display = Display::Screen(Box::default()),
            (Format::Plain, _) if is_terminal => self.display = Display::Speech,
            (Format::Plain, _) => self.display = Display::Text,
            (Format::Json, _) => self.display = Display::Json,
        }
        // A program skips lines until one starts with a brace, so its first must start a line.
        if self.is_json() && may_be_mid_line {
            turn.out.extend(b"\r\n");
        }
    }

    /// `None` unless the format is the screen.
    pub fn screen_view(&mut self) -> Option<&mut ScreenView> {
        match &mut self.display {
            Display::Screen(screen_view) => Some(screen_view),
            _ => None,
        }
    }

    /// `None` unless the format is the screen.
    pub fn screen(&mut self) -> Option<&mut Screen> {
        self.screen_view()
            .map(|screen_view| &mut screen_view.screen)
    }

    /// `None` unless the client is on a WebSocket.
    pub fn web_view(&mut self) -> Option<&mut WebView> {
        match &mut self.display {
            Display::Web(page) => Some(page),
            _ => None,
        }
    }

    /// When the scene must next be drawn, even if nothing else happens.
    pub fn deadline(&self) -> Option<Instant> {
        match &self.display {
            Display::Screen(screen_view) => screen_view.deadline(),
            Display::Web(page) => page.deadline(),
            _ => None,
        }
    }
}

// Sending.
impl Output {
    /// Makes the next frame a whole one.
    pub fn redraw_all(&mut self) {
        if let Some(screen) = self.screen() {
            screen.redraw_all();
        }
    }

    /// Whether a document is open on the screen.
    pub fn has_document(&mut self) -> bool {
        self.screen().is_some_and(|screen| screen.has_document())
    }

    /// Takes the last reply off the screen. What the other displays have sent stays.
    pub fn clear_reply(&mut self) {
        if let Some(screen) = self.screen() {
            screen.clear_reply();
        }
    }

    /// Takes the card off the screen's board.
    pub fn hide_card(&mut self) {
        if let Some(screen) = self.screen() {
            screen.hide_card();
        }
    }

    /// Takes these events off the screen.
    pub fn forget(&mut self, is_meant: impl Fn(&Event) -> bool) {
        if let Some(screen) = self.screen() {
            screen.forget(is_meant);
        }
    }

    pub fn reply(&mut self, reply: &Reply, turn: &mut Turn) {
        let now = turn.now;
        let out = &mut self.lines(turn);
        match &mut self.display {
            Display::Screen(screen_view) => screen_view.reply(reply, now),
            Display::Speech => speech::reply(reply, self.is_brief, out),
            Display::Text => plain::reply(reply, out),
            Display::Json => json::reply(reply, out),
            Display::Web(page) => {
                page.note_sent(reply);
                json::web::reply(reply, page.last_move.take(), out);
            }
        }
    }

    pub fn ask(&mut self, question: &Question, turn: &mut Turn) {
        match self.display {
            Display::Web(_) => json::write_question(question, &mut self.lines(turn)),
            // The prompt already says whom a message is for, and the chat stays
            // in view.
            Display::Screen(_) if question.kind == QuestionKind::Talk => {}
            _ => self.reply(
                &Reply::done(question.sentence(self.has_single_keys())),
                turn,
            ),
        }
    }

    /// Closes a web page's dialog. A terminal's prompt goes with the focus.
    pub fn withdraw_question(&mut self, turn: &mut Turn) {
        if let Display::Web(_) = self.display {
            json::write_question_withdrawn(&mut self.lines(turn));
        }
    }

    /// Takes the messages of a player who has been blocked out of view.
    pub fn forget_lines_of(&mut self, blocked: Handle, turn: &mut Turn) {
        self.forget(|event| matches!(event, Event::Chat { from, .. } | Event::Invite { from } if *from == blocked));
        if self.is_page() {
            json::web::write_blocked(blocked.name, &mut self.lines(turn));
        }
    }

    /// Writes part of a long reply as it is.
    pub fn write_part(&mut self, text: &str, turn: &mut Turn) {
        turn.out.extend(text.bytes());
        self.has_unfinished_reply = !text.ends_with('\n');
    }

    pub fn event(&mut self, event: Arc<Event>, turn: &mut Turn) {
        let at = turn.now.unix_ms;
        self.dated_event(Dated { event, at }, turn);
    }

    /// Only the screen shows an event's time.
    pub fn dated_event(&mut self, Dated { event, at }: Dated, turn: &mut Turn) {
        let out = &mut self.lines(turn);
        match &mut self.display {
            Display::Screen(screen_view) => screen_view.screen.event(Dated { event, at }),
            Display::Speech => speech::event(&event, self.is_brief, out),
            Display::Text => plain::event(&event, out),
            Display::Json => json::event(&event, out),
            Display::Web(_) => json::web::event(&event, out),
        }
    }

    /// Shows a notice from the server to this player.
    pub fn notice(&mut self, text: impl Into<Cow<'static, str>>, turn: &mut Turn) {
        self.event(Arc::new(Event::notice(text)), turn);
    }

    /// Shows a sentence without closing any open document.
    pub fn aside(&mut self, text: impl Into<Cow<'static, str>>, turn: &mut Turn) {
        match self.screen() {
            Some(screen) => screen.say(&text.into()),
            None => self.notice(text, turn),
        }
    }

    /// Reports one move: in words, or on the screen with an animation if the player wants one.
    pub fn moved(
        &mut self,
        before: &Position,
        after: &Position,
        is_animated: bool,
        turn: &mut Turn,
    ) {
        match &mut self.display {
            Display::Screen(view) if is_animated => view.animate(*before, turn.now.instant),
            Display::Screen(view) => view.stop_animation(),
            Display::Speech | Display::Text => {
                self.lines(turn).lines(board_text::last_move(before, after))
            }
            Display::Web(page) if matches!(self.client, Client::Page) => {
                page.last_move = board_text::last_move(before, after)
            }
            Display::Json | Display::Web(_) => {}
        }
    }

    /// For writing lines with the ending that the reader expects.
    pub fn lines<'t>(&self, turn: &'t mut Turn) -> Lines<'t> {
        if self.is_for_a_terminal() {
            Lines::for_a_terminal(turn.out, self.terminal().size.columns())
        } else {
            Lines::for_a_program(turn.out)
        }
    }

    /// Prepares for the connection's last line. On a screen it goes under the board, as plain text.
    pub fn prepare_goodbye(&mut self, turn: &mut Turn) {
        if self.has_unfinished_reply {
            self.lines(turn).line("");
        }
        if self.screen().is_some() {
            self.set_format(Format::Plain, turn);
        }
    }
}
