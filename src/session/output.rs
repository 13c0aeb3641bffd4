//! Sending replies and events to the display in use, and changing displays.

use std::sync::Arc;
use std::time::Instant;

use super::frame::Framer;
use super::{Session, Turn};
use crate::model::{Event, League, Refusal};
use crate::ui::screen::Screen;
use crate::ui::{self, LineDisplay, Lines, Reply};

#[expect(
    clippy::large_enum_variant,
    reason = "most sessions are screens, and a box would only add to their size"
)]
pub enum Display {
    Screen(Framer),
    Lines(&'static dyn LineDisplay),
}

impl Display {
    pub fn screen(&mut self) -> Option<&mut Screen> {
        if let Self::Screen(framer) = self {
            Some(framer.screen())
        } else {
            None
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        if let Self::Screen(framer) = self {
            framer.deadline()
        } else {
            None
        }
    }

    /// Something outside this session has changed.
    pub fn expect_news(&mut self) {
        if let Self::Screen(framer) = self {
            framer.expect_news();
        }
    }
}

impl Session {
    pub(super) fn is_bot(&self) -> bool {
        matches!(self.display, Display::Lines(display) if display.is_protocol())
    }

    /// Whether there is someone to ask a question.
    pub(super) fn can_ask(&self) -> bool {
        self.is_person() && !self.is_bot()
    }

    pub(super) fn lines<'t>(&self, turn: &'t mut Turn) -> Lines<'t> {
        Lines {
            bytes: turn.out,
            ending: if self.can_ask() { "\r\n" } else { "\n" },
        }
    }

    /// For the last words of a connection, which a screen prints as plain text under its board.
    pub(super) fn last_lines<'t>(
        &mut self,
        turn: &'t mut Turn,
    ) -> (&'static dyn LineDisplay, Lines<'t>) {
        match &mut self.display {
            Display::Lines(display) => (*display, self.lines(turn)),
            Display::Screen(framer) => {
                framer.screen().step_off(turn.out);
                (
                    ui::PLAIN,
                    Lines {
                        bytes: turn.out,
                        ending: "\r\n",
                    },
                )
            }
        }
    }

    pub(super) fn show(&mut self, reply: &Reply, turn: &mut Turn) {
        if let Reply::Bye { .. } = reply {
            // Keys that came with the last one are shown played.
            self.draw(turn);
            let (display, mut lines) = self.last_lines(turn);
            display.reply(reply, &mut lines);
            return self.end(turn.now);
        }
        match &mut self.display {
            Display::Screen(framer) => framer.screen().reply(reply),
            Display::Lines(display) => (*display).reply(reply, &mut self.lines(turn)),
        }
    }

    pub(super) fn tell(&mut self, event: Arc<Event>, turn: &mut Turn) {
        match &mut self.display {
            Display::Screen(framer) => framer.screen().event(event),
            &mut Display::Lines(display) => {
                // Where the server echoes, the event goes on a line of its own and the typing is shown again.
                let typed = if self.has_single_keys() {
                    self.typed()
                } else {
                    String::new()
                };
                let mut lines = self.lines(turn);
                if !typed.is_empty() {
                    lines.line("");
                }
                display.event(&event, &mut lines);
                lines.bytes.extend(typed.bytes());
            }
        }
    }

    pub(super) fn notice(
        &mut self,
        text: impl Into<std::borrow::Cow<'static, str>>,
        turn: &mut Turn,
    ) {
        self.tell(Arc::new(Event::notice(text)), turn);
    }

    /// `None` is the screen.
    pub(super) fn change_display(
        &mut self,
        lines: Option<&'static dyn LineDisplay>,
        turn: &mut Turn,
    ) -> Result<(), Refusal> {
        let (was_bot, bot) = (self.is_bot(), lines.is_some_and(LineDisplay::is_protocol));
        self.seat
            .set_league(if bot { League::Bots } else { League::People })?;
        let on_screen = self
            .display
            .screen()
            .map(|screen| screen.step_off(turn.out))
            .is_some();
        match lines {
            Some(display) => self.display = Display::Lines(display),
            None if on_screen => {}
            None => self.display = Display::Screen(Framer::default()),
        }
        if self.is_person() && bot != was_bot {
            self.keyboard.set_echo(!bot, turn.out);
        }
        // A bot skips lines until one starts with a brace.
        if bot && !was_bot && (on_screen || self.is_person()) {
            turn.out.extend(b"\r\n");
        }
        if bot {
            (self.paused, self.pastime) = (None, None);
        }
        Ok(())
    }
}
