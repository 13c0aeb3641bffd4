//! Sending replies and events in the format in use.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Instant;

use super::frame::Framer;
use super::turn::Turn;
use crate::game::Position;
use crate::model::{Dated, Event};
use crate::term::{Sends, Terminal};
use crate::ui::screen::Screen;
use crate::ui::{self, LineDisplay, Lines, Reply};

/// The form that output takes.
#[derive(Clone, Copy)]
pub enum Format {
    Screen,
    /// Sentences for a person, and fixed lines for a script.
    Plain,
    Json,
    /// JSON, with what a page needs besides.
    Web,
}

/// A format, with what it remembers.
#[expect(
    clippy::large_enum_variant,
    reason = "most sessions are screens, and a box would only add to their size"
)]
enum Display {
    Screen(Framer),
    Lines(&'static dyn LineDisplay),
}

/// All that a session sends goes through this.
pub struct Output {
    display: Display,
    terminal: Terminal,
    /// Whether the bytes go to a terminal and not into a pipe.
    is_on_terminal: bool,
    /// A reply that is written in parts has not come to its end.
    is_mid_line: bool,
}

impl Output {
    /// Starts in plain text. `terminal` is `None` for a pipe.
    pub fn new(terminal: Option<Terminal>) -> Self {
        Self {
            display: Display::Lines(ui::PLAIN),
            terminal: terminal.unwrap_or_default(),
            is_on_terminal: terminal.is_some(),
            is_mid_line: false,
        }
    }

    pub fn terminal(&self) -> Terminal {
        self.terminal
    }

    pub fn set_terminal(&mut self, terminal: Terminal) {
        if terminal.size != self.terminal.size {
            self.redraw_all();
            self.refresh_cards();
        }
        self.terminal = terminal;
    }

    /// Whether a program reads the output, and counts on one reply for each of its lines.
    pub fn is_protocol(&self) -> bool {
        matches!(self.display, Display::Lines(display) if display.is_protocol())
    }

    pub fn is_for_a_page(&self) -> bool {
        matches!(self.display, Display::Lines(display) if display.is_for_a_page())
    }

    /// Whether keys come one at a time, so that the server must echo what is typed.
    pub fn has_single_keys(&self) -> bool {
        self.terminal.sends == Sends::Keys
    }

    /// Whether the output is words or a screen on a terminal, where single keys make sense.
    pub fn is_for_a_person(&self) -> bool {
        self.is_on_terminal && !self.is_protocol()
    }

    pub fn set_format(&mut self, format: Format, turn: &mut Turn) {
        let was_protocol = self.is_protocol();
        let was_screen = self.framer().is_some();
        if let Some(screen) = self.screen() {
            screen.release_terminal(turn.out);
        }
        match format {
            Format::Screen if was_screen => {}
            Format::Screen => self.display = Display::Screen(Framer::default()),
            Format::Plain if self.is_on_terminal => self.display = Display::Lines(ui::FULL_SPEECH),
            Format::Plain => self.display = Display::Lines(ui::PLAIN),
            Format::Json => self.display = Display::Lines(ui::JSON),
            Format::Web => self.display = Display::Lines(ui::json::WEB),
        }
        // A program skips lines until one starts with a brace, so its first must start a line.
        if self.is_protocol() && !was_protocol && (was_screen || self.is_on_terminal) {
            turn.out.extend(b"\r\n");
        }
    }

    /// Chooses between the two forms of a person's plain text.
    pub fn set_brief(&mut self, is_brief: bool) {
        if self.is_for_a_person()
            && let Display::Lines(display) = &mut self.display
        {
            *display = if is_brief {
                ui::BRIEF_SPEECH
            } else {
                ui::FULL_SPEECH
            };
        }
    }

    /// `None` unless the format is the screen.
    pub fn framer(&mut self) -> Option<&mut Framer> {
        match &mut self.display {
            Display::Screen(framer) => Some(framer),
            Display::Lines(_) => None,
        }
    }

    /// `None` unless the format is the screen.
    pub fn screen(&mut self) -> Option<&mut Screen> {
        self.framer().map(|framer| &mut framer.screen)
    }

    /// When the screen next changes by itself.
    pub fn deadline(&self) -> Option<Instant> {
        match &self.display {
            Display::Screen(framer) => framer.deadline(),
            Display::Lines(_) => None,
        }
    }

    /// Makes the next frame a whole one.
    pub fn redraw_all(&mut self) {
        if let Some(screen) = self.screen() {
            screen.redraw_all();
        }
    }

    /// Has the next frame look up the ranks, and who is here, again.
    pub fn refresh_cards(&mut self) {
        if let Some(framer) = self.framer() {
            framer.refresh_cards();
        }
    }

    pub fn reply(&mut self, reply: &Reply, turn: &mut Turn) {
        match &mut self.display {
            Display::Screen(framer) => framer.reply(reply, turn.now),
            &mut Display::Lines(display) => display.reply(reply, &mut self.lines(turn)),
        }
    }

    /// Writes part of a long reply as it is.
    pub fn write_part(&mut self, text: &str, turn: &mut Turn) {
        turn.out.extend(text.bytes());
        self.is_mid_line = !text.ends_with('\n');
    }

    pub fn event(&mut self, event: Arc<Event>, turn: &mut Turn) {
        match &mut self.display {
            Display::Screen(framer) => framer.screen.event(Dated {
                event,
                at: turn.now.unix_ms,
            }),
            &mut Display::Lines(display) => display.event(&event, &mut self.lines(turn)),
        }
    }

    /// A word from the server to this player.
    pub fn notice(&mut self, text: impl Into<Cow<'static, str>>, turn: &mut Turn) {
        self.event(Arc::new(Event::notice(text)), turn);
    }

    /// A sentence that leaves any page as it is.
    pub fn aside(&mut self, text: impl Into<Cow<'static, str>>, turn: &mut Turn) {
        match self.screen() {
            Some(screen) => screen.say(&text.into()),
            None => self.notice(text, turn),
        }
    }

    /// Reports one move: in words, or on the screen with an animation if the player wants one.
    pub fn moved(&mut self, before: &Position, after: &Position, animated: bool, turn: &mut Turn) {
        match &mut self.display {
            Display::Screen(framer) if animated => framer.animate(*before, turn.now.instant),
            Display::Screen(framer) => framer.stop_animation(),
            &mut Display::Lines(display) => display.moved(before, after, &mut self.lines(turn)),
        }
    }

    /// For writing lines with the ending that the reader expects.
    pub fn lines<'t>(&self, turn: &'t mut Turn) -> Lines<'t> {
        if self.is_for_a_person() {
            Lines::for_a_terminal(turn.out, self.terminal.size.columns())
        } else {
            Lines::for_a_program(turn.out)
        }
    }

    /// Has `write` make the connection's last words. A screen prints them as plain text under its
    /// board.
    pub fn last_words(
        &mut self,
        turn: &mut Turn,
        write: impl FnOnce(&dyn LineDisplay, &mut Lines),
    ) {
        if self.is_mid_line {
            self.lines(turn).line("");
        }
        match &mut self.display {
            &mut Display::Lines(display) => write(display, &mut self.lines(turn)),
            Display::Screen(framer) => {
                framer.screen.release_terminal(turn.out);
                write(
                    ui::PLAIN,
                    &mut Lines::for_a_terminal(turn.out, self.terminal.size.columns()),
                );
            }
        }
    }
}
