//! [`Session`]: what a door drives.

use std::sync::Arc;
use std::task::{self, Poll, ready};
use std::time::Instant;

use futures::FutureExt;

use super::answer::{Answer, Outcome, once_saved};
use super::context::{Client, Context};
use super::focus::{Confirmation, Delayed, Focus, Prompt, Waiting};
use super::moves;
use super::output::Format;
use super::pace::{Cost, Idle, IdleTimer, Throttle};
use super::turn::Turn;
use crate::clock::Now;
use crate::hub::{Mail, Seat};
use crate::metrics::Limit;
use crate::model::{Event, Farewell, Text};
use crate::term::{Key, LineEditor, LineFault, Terminal, TerminalKind};
use crate::ui::{self, Reply};

/// One connection's player.
///
/// Whoever drives it does this whenever anything has happened:
/// 1. [`poll_doorbell`](Self::poll_doorbell) and [`poll_job`](Self::poll_job).
/// 2. Gives it keys and lines for as long as it [`wants_input`](Self::wants_input).
/// 3. [`settle`](Self::settle), and sends what is in the turn's output.
/// 4. Stops if it [`has_ended`](Self::has_ended), or else comes again by its
///    [`deadline`](Self::deadline).
///
/// However the connection ends, the driver calls [`end`](Self::end).
pub struct Session {
    context: Context,
    focus: Focus,
    idle: IdleTimer,
    /// The doorbell has rung, and the mail has not been collected yet.
    has_mail: bool,
    /// The next frame answers input, and so is charged to it.
    has_new_input: bool,
    input_has_ended: bool,
}

// Coming and going.
impl Session {
    /// Starts a session for whoever has taken `seat`.
    pub fn new(seat: Seat, client: Client, turn: &mut Turn) -> Self {
        let config = seat.hub().config();
        let throttle = Throttle::new(&config.limits, &seat, turn.now);
        let mut session = Self {
            context: Context::new(seat, client, throttle),
            focus: Focus::Board,
            idle: IdleTimer::new(&config.limits, turn.now.instant),
            has_mail: false,
            has_new_input: false,
            input_has_ended: false,
        };
        if let Client::Person(terminal) = client {
            if terminal.kind == TerminalKind::Dumb {
                session.fall_back_to_plain(turn);
            } else {
                session.context.output.set_format(Format::Screen, turn);
            }
            if let Ok(motd) = Text::new(&config.motd) {
                session.notice(motd.to_string(), turn);
            }
        }
        session
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.focus, Focus::Ended)
    }

    /// Tells the player why the server ends the connection, and ends it.
    pub fn send_away(&mut self, farewell: Farewell, turn: &mut Turn) {
        let metrics = &self.context.seat.hub().metrics;
        match farewell {
            Farewell::Idle => metrics.refused(Limit::Idle),
            Farewell::Flood => metrics.refused(Limit::Flood),
            _ => {}
        }
        let code = match farewell {
            // Whoever took over may have changed it, and a banned player has no use for it.
            Farewell::TakenOver | Farewell::Banned(_) => None,
            _ => self.context.useful_code(),
        };
        self.context.output.last_words(turn, |display, lines| {
            display.goodbye(&farewell.reason(), code.as_deref(), lines);
        });
        self.end(turn.now);
    }

    /// Gives up the seat and any job, without a word. It may be called more than once.
    pub fn end(&mut self, now: Now) {
        self.focus = Focus::Ended;
        self.context.throttle.close(&self.context.seat, now);
        self.context.seat.give_up(now);
    }

    /// A bug on demand, for the test of what survives one.
    #[cfg(debug_assertions)]
    pub fn panic_under_lock(&self) {
        self.context.seat.panic_under_lock();
    }
}

// Input.
impl Session {
    /// False while a job is out, the rate limit holds, or the turn's work is done. Input then waits
    /// in the socket.
    pub fn wants_input(&self) -> bool {
        self.focus.takes_input()
            && !self.input_has_ended
            && self.context.throttle.held_until().is_none()
            && !self.context.throttle.has_had_its_turn()
    }

    /// Whether a terminal should send single keys, if it can.
    pub fn wants_single_keys(&self) -> bool {
        self.context.output.is_for_a_person()
    }

    /// Whether single keys have begun a line and not finished it.
    pub fn is_mid_line(&self) -> bool {
        self.focus.is_mid_line()
    }

    /// When the player last typed or was answered, if they have done nothing but look so far.
    pub fn only_looking_since(&self) -> Option<Instant> {
        self.context
            .has_only_looked()
            .then(|| self.idle.active_at())
    }

    /// Counts bytes that the door has read against the rate limit, whatever they turn out to mean.
    pub fn count_bytes(&mut self, count: u32, now: Now) {
        self.context
            .throttle
            .charge(Cost::BYTE.times(count), now.instant);
    }

    /// The player is typing, though the door has nothing to hand over yet.
    pub fn note_typing(&mut self, now: Now) {
        self.idle.reset(now.instant);
    }

    /// A single key. Quit and Redraw may also come from a terminal that sends lines.
    pub fn key(&mut self, key: Key, turn: &mut Turn) {
        self.count_input(turn.now);
        match key {
            Key::Quit => self.quit(turn),
            Key::Redraw => self.context.output.redraw_all(),
            _ => {
                if let Some(framer) = self.context.output.framer() {
                    framer.stop_animation();
                }
                let outcome = self.focus.key(key, &mut self.context, turn);
                self.answer(outcome, turn);
            }
        }
    }

    /// A whole line, or why the door could not take one.
    pub fn line(&mut self, line: Result<&str, LineFault>, turn: &mut Turn) {
        self.count_input(turn.now);
        // The terminal has echoed the line, and may have scrolled.
        self.context.output.redraw_all();
        let outcome = self.focus.line(line, &mut self.context, turn);
        self.answer(outcome, turn);
    }

    /// No more input will come. The session ends once it has answered what it has.
    pub fn end_input(&mut self) {
        self.input_has_ended = true;
    }

    pub fn terminal(&self) -> Terminal {
        self.context.output.terminal()
    }

    /// The door has found out more about the terminal, or its window has changed.
    pub fn set_terminal(&mut self, terminal: Terminal, turn: &mut Turn) {
        let was_dumb = self.terminal().kind == TerminalKind::Dumb;
        self.context.output.set_terminal(terminal);
        self.has_new_input = true;
        if terminal.kind == TerminalKind::Dumb && !was_dumb && self.wants_single_keys() {
            self.fall_back_to_plain(turn);
        }
    }

    /// A word from the door to the player.
    pub fn notice(&mut self, text: String, turn: &mut Turn) {
        self.show_event(Arc::new(Event::notice(text)), turn);
    }

    fn count_input(&mut self, now: Now) {
        self.has_new_input = true;
        self.idle.reset(now.instant);
        self.context.throttle.charge(Cost::INPUT, now.instant);
    }
}

// What happens without input.
impl Session {
    /// Ready if the hall has rung, and the session has seen to that.
    pub fn poll_doorbell(&mut self, task: &task::Context, turn: &mut Turn) -> Poll<()> {
        let bell = self.context.seat.bell();
        ready!(bell.poll_rung(task));
        self.has_mail = true;
        match bell.farewell() {
            _ if self.has_ended() => {}
            Some(farewell) => self.send_away(farewell, turn),
            None => self.read_mail(turn),
        }
        Poll::Ready(())
    }

    pub fn has_job(&self) -> bool {
        matches!(self.focus, Focus::Waiting(_))
    }

    /// Pending while the job is out. When that is done, this runs the rest of its command, which
    /// may start another.
    pub fn poll_job(&mut self, task: &mut task::Context, turn: &mut Turn) -> Poll<()> {
        let Focus::Waiting(waiting) = &mut self.focus else {
            return Poll::Ready(());
        };
        let rest = ready!(waiting.job.poll_unpin(task));
        self.focus = std::mem::take(&mut waiting.behind);
        // Waiting for an answer is not being idle, but watching a game play by itself is.
        if !self.context.scene.is_autoplay() {
            self.idle.reset(turn.now.instant);
        }
        let outcome = rest(&mut self.context, turn);
        self.answer(outcome, turn);
        Poll::Ready(())
    }

    /// When [`settle`](Self::settle) should next be called, if nothing else happens.
    pub fn deadline(&self) -> Option<Instant> {
        let pace = match &self.focus {
            Focus::Waiting(_) | Focus::Ended => return None,
            Focus::Delayed(delayed) => Some(delayed.until),
            // Input that is held back is no silence.
            _ => self.context.throttle.held_until().or(self.idle.deadline()),
        };
        let deadlines = [
            pace,
            self.context.scene.deadline(),
            self.context.output.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }

    /// Does what is due, and then draws one frame.
    pub fn settle(&mut self, turn: &mut Turn) {
        let steps = [
            Self::read_mail,
            Self::keep_pace,
            Self::advance_scene,
            Self::draw,
            Self::end_after_input,
        ];
        for step in steps {
            // Any step may start a job or end the session.
            if !self.has_job() && !self.has_ended() {
                step(self, turn);
            }
        }
        self.context.throttle.end_turn();
    }

    fn read_mail(&mut self, turn: &mut Turn) {
        if !self.has_mail || self.has_job() {
            return;
        }
        let (events, config) = match self.context.seat.collect_mail() {
            Ok(Mail::Events { events, config }) => (events, config),
            Ok(Mail::AfterSave) => {
                let outcome = once_saved(&self.context, |_, _| Ok(Answer::Nothing));
                return self.answer(outcome, turn);
            }
            Err(_) => return,
        };
        self.has_mail = false;
        self.context.throttle.configure(&config.limits);
        self.idle.configure(&config.limits);
        self.context.output.refresh_ranks();
        for event in events {
            // A question from before is no longer about the game in front.
            let changes_game = matches!(*event, Event::RaceStart { .. } | Event::RaceEnd { .. });
            if changes_game && matches!(self.focus, Focus::Confirm(_)) {
                self.focus = Focus::Board;
            }
            self.show_event(event, turn);
        }
    }

    fn keep_pace(&mut self, turn: &mut Turn) {
        let now = turn.now.instant;
        if let Focus::Delayed(delayed) = &self.focus {
            if delayed.until <= now
                && let Focus::Delayed(delayed) = std::mem::take(&mut self.focus)
            {
                self.idle.reset(now);
                let outcome = (delayed.then)(&mut self.context, turn);
                self.answer(outcome, turn);
            }
            return;
        }
        if let Some(notice) = self.context.throttle.take_notice() {
            self.context.seat.hub().metrics.refused(Limit::Inputs);
            self.notice(notice, turn);
        }
        if self.context.throttle.held_until().is_some() {
            return self.context.throttle.tick(now);
        }
        match self.idle.tick(now) {
            None => {}
            Some(Idle::Now) => self.send_away(Farewell::Idle, turn),
            Some(Idle::Soon(left)) => {
                let warning = format!(
                    "You are idle, and will be disconnected in {} s. Your games are kept.",
                    left.as_secs()
                );
                self.notice(warning, turn);
            }
        }
    }

    fn advance_scene(&mut self, turn: &mut Turn) {
        if self
            .context
            .scene
            .deadline()
            .is_some_and(|due| due <= turn.now.instant)
        {
            let outcome = moves::advance_scene(&mut self.context, turn);
            self.answer(outcome, turn);
        }
    }

    fn end_after_input(&mut self, turn: &mut Turn) {
        if !self.input_has_ended || !self.focus.takes_input() {
            return;
        }
        if self.context.output.is_for_a_person() {
            self.quit(turn);
        } else {
            self.end(turn.now);
        }
    }
}

// Answering.
impl Session {
    /// Shows an outcome, or gives the keys to whatever it waits for.
    fn answer(&mut self, outcome: Outcome, turn: &mut Turn) {
        match outcome {
            Ok(Answer::Now(reply)) if self.context.seat.take_awaited_save() => {
                let outcome = once_saved(&self.context, |_, _| reply.into());
                self.answer(outcome, turn);
            }
            Ok(Answer::Now(Reply::Bye { .. })) => self.quit(turn),
            Ok(Answer::Now(reply)) => {
                let start = turn.out.len();
                self.context.output.reply(&reply, turn);
                self.charge_output(start, turn);
            }
            Ok(Answer::At {
                moment: until,
                then,
            }) => {
                self.focus = Focus::Delayed(Box::new(Delayed { until, then }));
            }
            Ok(Answer::Later(job)) => {
                let behind = std::mem::take(&mut self.focus);
                self.focus = Focus::Waiting(Box::new(Waiting { job, behind }));
            }
            Ok(Answer::Confirm { question, then }) => {
                let asked_at = turn.now.instant;
                self.focus = Focus::Confirm(Box::new(Confirmation { asked_at, then }));
                self.context
                    .output
                    .reply(&Reply::Question(question.into()), turn);
            }
            Ok(Answer::Prompt { field, then }) => {
                let editor = LineEditor::default();
                self.focus = Focus::Prompt(Box::new(Prompt {
                    field,
                    then,
                    editor,
                }));
                let is_visible = field.is_secret && !self.context.output.has_single_keys();
                let warning = if is_visible {
                    " Your terminal will show it."
                } else {
                    ""
                };
                let question = format!("{}{warning} Enter alone cancels.", field.request);
                self.context
                    .output
                    .reply(&Reply::Question(question.into()), turn);
            }
            Ok(Answer::Nothing) => {}
            Err(refusal) => self.context.output.reply(&Reply::Error(refusal), turn),
        }
    }

    /// Where the server echoes into lines of text, the event goes on a line of its own and the
    /// typing is shown again.
    fn show_event(&mut self, event: Arc<Event>, turn: &mut Turn) {
        let output = &mut self.context.output;
        let interrupts = output.screen().is_none() && self.focus.is_mid_line();
        if interrupts {
            output.lines(turn).line("");
        }
        output.event(event, turn);
        if interrupts {
            turn.out.extend(self.focus.typed().bytes());
        }
    }

    fn draw(&mut self, turn: &mut Turn) {
        let Context {
            seat,
            output,
            scene,
            ..
        } = &mut self.context;
        let terminal = output.terminal();
        let start = turn.out.len();
        if let Some(framer) = output.framer() {
            framer.draw(seat, scene, terminal, self.focus.prompt(), turn);
        }
        if std::mem::take(&mut self.has_new_input) {
            self.charge_output(start, turn);
        }
    }

    /// Counts the making of what has been written since `start`.
    fn charge_output(&mut self, start: usize, turn: &Turn) {
        let cost = Cost::of_output(turn.out.len() - start);
        self.context.throttle.charge_work(cost, turn.now.instant);
    }

    fn quit(&mut self, turn: &mut Turn) {
        // Keys that came with the last one are shown played.
        self.draw(turn);
        let bye = Reply::Bye {
            code: self.context.useful_code(),
        };
        self.context
            .output
            .last_words(turn, |display, lines| display.reply(&bye, lines));
        self.end(turn.now);
    }

    fn fall_back_to_plain(&mut self, turn: &mut Turn) {
        let context = &mut self.context;
        context.output.set_format(Format::Lines(ui::PLAIN), turn);
        context.output.lines(turn).line("");
        let board =
            context.board_with("Type w, a, s or d and Enter to move. /help lists the commands.");
        self.answer(board.map(Answer::Now), turn);
    }
}
