//! [`Session`]: what a door drives.

use std::sync::Arc;
use std::task::{self, Poll, ready};
use std::time::{Duration, Instant};

use futures::FutureExt;

use super::answer::{Answer, Outcome, board_with, once_saved};
use super::context::Context;
use super::focus::{Focus, OpenQuestion, Waiting};
use super::idle::{Idle, IdleTimer};
use super::output::{Client, Format, Output};
use super::throttle::Throttle;
use super::turn::Turn;
use super::{activities, ask, board_reply, drawing, greeting, refresh};
use crate::clock::Now;
use crate::hub::Seat;
use crate::hub::hall::{Hall, watching};
use crate::metrics::Limit;
use crate::model::{DisconnectReason, Event};
use crate::term::{self, Key, LineFault, Terminal, TerminalKind, Typed};
use crate::ui::Reply;
use crate::ui::reports::Bye;

const QUIT_RACE: &str = "Quit, and give up the race?";

/// The state machine of one connection.
///
/// The driver does the following whenever anything has happened:
/// 1. [`poll_notifier`](Self::poll_notifier) and [`poll_job`](Self::poll_job).
/// 2. Gives it keys and lines for as long as it [`wants_input`](Self::wants_input), and calls
///    [`input_drained`](Self::input_drained) if they run out first.
/// 3. [`finish_turn`](Self::finish_turn), and sends what is in the turn's output.
/// 4. Stops if it [`has_ended`](Self::has_ended), or else comes again by its
///    [`deadline`](Self::deadline).
///
/// However the connection ends, the driver calls [`end`](Self::end).
pub struct Session {
    context: Context,
    focus: Focus,
    idle: IdleTimer,
    /// The hall has notified the session, and the mail has not been collected
    /// yet.
    has_mail: bool,
    /// When the player's activity next advances by itself.
    activity_due: Option<Instant>,
    input_has_ended: bool,
    /// Something was refused, or the server has ended the session.
    has_failed: bool,
}

// Starting and ending a session.
impl Session {
    /// Starts a session for the player of `seat`.
    pub fn new(seat: Seat, client: Client, turn: &mut Turn) -> Self {
        let config = seat.hub().config();
        let throttle = Throttle::new(&config.limits, &seat, turn.now);
        let mut session = Self {
            context: Context::new(seat, client, throttle),
            focus: Focus::Board,
            idle: IdleTimer::new(&config.limits, turn.now.instant),
            has_mail: false,
            activity_due: None,
            input_has_ended: false,
            has_failed: false,
        };
        let output = &session.context.output;
        if output.is_json() {
            let hello = session.context.hello();
            session.answer(hello.and_then(|hello| Reply::report(hello).into()), turn);
        } else if output.is_speech() {
            session.fall_back_to_plain(turn);
        } else if !output.shows_scene() {
            return session;
        }
        greeting::greet(&mut session.context, turn);
        session
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.focus, Focus::Ended)
    }

    /// Whether something was refused, or the server has ended the session.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Whether a program reads the output.
    pub fn is_json(&self) -> bool {
        self.context.output.is_json()
    }

    /// Tells the player why the server ends the connection, and ends it.
    pub fn disconnect(&mut self, reason: DisconnectReason, turn: &mut Turn) {
        self.has_failed = true;
        let metrics = &self.context.seat.hub().metrics;
        match reason {
            DisconnectReason::Idle => metrics.refused(Limit::Idle),
            DisconnectReason::Flood => metrics.refused(Limit::Flood),
            _ => {}
        }
        if reason == DisconnectReason::Shutdown {
            // The mail tells of a race that has been called off.
            for event in self
                .context
                .seat
                .visit(Hall::collect_mail)
                .unwrap_or_default()
            {
                self.show_event(event, turn);
            }
            self.draw(turn);
        }
        let code = match reason {
            // The new connection may have changed the code, and a banned player
            // has no use for it.
            DisconnectReason::TakenOver | DisconnectReason::Banned(_) => None,
            _ => self.context.resume_code_if_stored(),
        };
        self.context.output.prepare_goodbye(turn);
        self.context
            .output
            .event(Arc::new(Event::Bye { reason, code }), turn);
        self.end(turn.now);
    }

    /// Gives up the seat and any job, without sending anything. The player's activity is held for
    /// their return. It may be called more than once.
    pub fn end(&mut self, now: Now) {
        self.focus = Focus::Ended;
        let Context {
            seat,
            throttle,
            output,
            ..
        } = &mut self.context;
        throttle.close(seat, now);
        // A program ends its watching by closing, and expects to find its own game the next time.
        if !output.can_ask() && seat.look(watching::is_watching) == Ok(true) {
            seat.leave(now);
        }
        seat.drop_out(now);
    }

    /// Counts the time of a turn that had input against the rate limit.
    pub fn charge_turn(&mut self, work: Duration, now: Now) {
        self.context.throttle.charge_turn(work, now.instant);
    }

    /// Makes one move and panics while holding the hall's lock, so that a test
    /// can check what survives.
    #[cfg(debug_assertions)]
    pub fn panic_under_lock(&self, now: Now) {
        let _ = activities::change::<()>(&self.context.seat, |activity, hall, me| {
            let mut directions = crate::game::Direction::ALL.into_iter();
            directions.any(|it| {
                activity
                    .play(hall, me, it, now)
                    .is_ok_and(|played| played.before.is_some())
            });
            panic!("asked for by a test");
        });
    }
}

// Input.
impl Session {
    /// False while a job is running or the rate limit is reached. Input then
    /// waits in the socket.
    pub fn wants_input(&self) -> bool {
        self.focus.takes_input()
            && !self.input_has_ended
            && self.context.throttle.held_until().is_none()
    }

    /// Whether a terminal should send single keys, if it can.
    pub fn wants_single_keys(&self) -> bool {
        self.context.output.is_for_a_terminal()
    }

    /// Whether single keys have begun a line and not finished it.
    pub fn is_mid_line(&self) -> bool {
        self.focus.is_mid_line()
    }

    /// When the player last typed or was answered, if they have changed nothing
    /// so far.
    pub fn only_looking_since(&self) -> Option<Instant> {
        self.context
            .has_changed_nothing
            .then(|| self.idle.active_at())
    }

    /// Counts bytes that the door has read against the rate limit, whatever they turn out to mean.
    pub fn count_bytes(&mut self, count: u32, now: Now) {
        self.context.throttle.count_bytes(count, now.instant);
    }

    /// The player is typing, though the door has nothing to hand over yet.
    pub fn note_typing(&mut self, now: Now) {
        self.idle.reset(now.instant);
    }

    /// Whether an arrow would move the board.
    pub fn is_at_board(&self) -> bool {
        matches!(self.focus, Focus::Board)
    }

    /// A single key. Interrupt, Quit and Redraw may also come from a terminal that sends lines.
    pub fn key(&mut self, key: Key, turn: &mut Turn) {
        self.count_input(turn.now);
        if key != Key::Redraw
            && let Some(screen_view) = self.context.output.screen_view()
        {
            screen_view.stop_animation();
        }
        let context = &mut self.context;
        let outcome = match context.typing.take(key, turn.now.instant) {
            None => self.focus.end_paste(context, turn),
            Some(Key::Redraw) => return context.output.redraw_all(),
            Some(Key::Interrupt | Key::Quit) if !self.focus.is_mid_line() => self.interrupt(turn),
            Some(key) => self.focus.key(key, context, turn),
        };
        if key == Key::Enter {
            self.context.typing.note_enter();
        }
        self.answer(outcome, turn);
    }

    /// Signals that no more input is buffered for now, which ends a paste that
    /// came without brackets.
    pub fn input_drained(&mut self, turn: &mut Turn) {
        self.context.typing.input_drained();
        if !self.context.typing.is_pasting() {
            let outcome = self.focus.end_paste(&mut self.context, turn);
            self.answer(outcome, turn);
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
        self.context.forget_ranks_and_players();
        if terminal.kind == TerminalKind::Dumb && !was_dumb && self.wants_single_keys() {
            self.fall_back_to_plain(turn);
        }
    }

    /// Shows the player a notice from the door.
    pub fn notice(&mut self, text: String, turn: &mut Turn) {
        self.show_event(Arc::new(Event::notice(text)), turn);
    }

    /// Quits, but asks first where that would give up a race.
    fn interrupt(&mut self, turn: &mut Turn) -> Outcome {
        let quit = |_: &mut Context, _: &mut Turn| Ok(Answer::Quit);
        let was_asked =
            matches!(&self.focus, Focus::Question(open) if open.question.text == QUIT_RACE);
        let is_racing = self
            .context
            .seat
            .look(|hall, me| Ok(hall.races.is_racing(me)))
            == Ok(true);
        if is_racing && !was_asked {
            return ask::confirm(&mut self.context, QUIT_RACE, "Quit", turn, quit);
        }
        quit(&mut self.context, turn)
    }

    fn count_input(&mut self, now: Now) {
        if self.idle.has_warned() {
            self.context
                .output
                .forget(|event| matches!(event, Event::Idle(_)));
        }
        self.idle.reset(now.instant);
        self.context.throttle.count_input(now.instant);
    }
}

// What happens without input.
impl Session {
    /// Ready if the hall has notified the session, which has then handled it.
    pub fn poll_notifier(&mut self, task: &task::Context, turn: &mut Turn) -> Poll<()> {
        let notifier = self.context.seat.notifier();
        ready!(notifier.poll_notified(task));
        self.has_mail = true;
        match notifier.disconnect_reason() {
            _ if self.has_ended() => {}
            Some(reason) => self.disconnect(reason, turn),
            None => self.read_mail(turn),
        }
        Poll::Ready(())
    }

    pub fn has_job(&self) -> bool {
        matches!(self.focus, Focus::Waiting(_))
    }

    /// Pending while the job runs. When it is done, this runs the rest of its
    /// command, which may start another.
    pub fn poll_job(&mut self, task: &mut task::Context, turn: &mut Turn) -> Poll<()> {
        let Focus::Waiting(waiting) = &mut self.focus else {
            return Poll::Ready(());
        };
        let rest = ready!(waiting.job.poll_unpin(task));
        self.focus = std::mem::take(&mut waiting.behind);
        let screen_view = self.context.output.screen_view();
        let is_refreshing = screen_view.is_some_and(|it| it.refresh_command().is_some());
        let outcome = rest(&mut self.context, turn);
        // Waiting for an answer is not being idle, but watching autoplay or a live table is.
        if !is_refreshing && !matches!(outcome, Ok(Answer::Autoplay(_))) {
            self.idle.reset(turn.now.instant);
        }
        self.answer(outcome, turn);
        Poll::Ready(())
    }

    /// When [`finish_turn`](Self::finish_turn) should next be called, if nothing else happens.
    pub fn deadline(&self) -> Option<Instant> {
        let input_deadline = match &self.focus {
            Focus::Waiting(_) | Focus::Ended => return None,
            Focus::Delayed(delayed) => Some(delayed.until),
            // Input that is held back does not count as being idle.
            _ => self.context.throttle.held_until().or(self.idle.deadline()),
        };
        let autoplay = match &self.focus {
            Focus::Autoplay(next) => Some(next.until),
            _ => None,
        };
        let deadlines = [
            input_deadline,
            autoplay,
            self.activity_due,
            self.context.output.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }

    /// Does what is due, and then draws one frame.
    pub fn finish_turn(&mut self, turn: &mut Turn) {
        let steps = [
            Self::read_mail,
            Self::apply_limits,
            Self::run_delayed,
            Self::advance_activity,
            Self::refresh_document,
            Self::draw,
            Self::end_after_input,
        ];
        for step in steps {
            // Any step may start a job or end the session.
            if !self.has_job() && !self.has_ended() {
                step(self, turn);
            }
        }
    }

    fn read_mail(&mut self, turn: &mut Turn) {
        if !self.has_mail || self.has_job() {
            return;
        }
        let collected = self.context.seat.visit(|hall, me| {
            // The mail may tell of a result, which must be saved before it is shown.
            if hall.roster.visitor(me)?.notifier.take_awaits_save() {
                return Ok(None);
            }
            let slowed_until = hall.roster.visitor(me)?.slowed_until;
            Ok(Some((
                hall.collect_mail(me)?,
                hall.config.clone(),
                slowed_until,
            )))
        });
        if let Ok(None) = collected {
            let outcome = once_saved(self.context.seat.saved(), |_, _| Ok(Answer::Nothing));
            return self.answer(outcome, turn);
        }
        // A reload of the settings notifies every session, so the limits are
        // read here too.
        let Ok(Some((events, config, slowed_until))) = collected else {
            return;
        };
        self.has_mail = false;
        self.context.throttle.configure(&config.limits);
        self.idle.configure(&config.limits);
        if let Some(until) = slowed_until.filter(|&until| until > turn.now.instant)
            && let Some(notice) = self.context.throttle.wait_for_store(until)
        {
            self.context.seat.hub().metrics.refused(Limit::Megabytes);
            self.notice(notice.into(), turn);
        }
        self.context.forget_ranks_and_players();
        self.context.notice_ended_activity(turn);
        for event in events {
            // An earlier question or menu is no longer about the current game.
            let changes_game = matches!(*event, Event::RaceStart { .. } | Event::RaceEnd { .. });
            if changes_game && self.focus.is_confirming() {
                self.context.output.withdraw_question(turn);
                self.focus = Focus::Board;
            } else if changes_game && matches!(self.focus, Focus::Menu(_) | Focus::Autoplay(_)) {
                self.focus = Focus::Board;
            }

            self.show_event(event, turn);
        }
    }

    fn apply_limits(&mut self, turn: &mut Turn) {
        let now = turn.now.instant;
        if let Focus::Delayed(_) = self.focus {
            return self.idle.reset(now);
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
            Some(Idle::Now) => self.disconnect(DisconnectReason::Idle, turn),
            Some(Idle::Soon(left)) => self.show_event(Arc::new(Event::Idle(left.as_secs())), turn),
        }
    }

    fn refresh_document(&mut self, turn: &mut Turn) {
        let outcome = refresh::if_due(&mut self.context, turn);
        self.answer(outcome, turn);
    }

    fn run_delayed(&mut self, turn: &mut Turn) {
        match std::mem::take(&mut self.focus) {
            Focus::Delayed(next) | Focus::Autoplay(next) if next.until <= turn.now.instant => {
                let outcome = (next.then)(&mut self.context, turn);
                self.answer(outcome, turn);
            }
            other => self.focus = other,
        }
    }

    fn advance_activity(&mut self, turn: &mut Turn) {
        let seat = &self.context.seat;
        let due = || activities::read(seat, |activity, _, _| Ok(activity.due())).unwrap_or(None);
        self.activity_due = due();
        if self.activity_due.is_none_or(|due| turn.now.instant < due) {
            return;
        }
        let news = activities::change(seat, |activity, _, _| Ok(activity.advance(turn.now)));
        self.activity_due = due();
        let outcome = news.and_then(|news| match news {
            Some(tell) => tell(&mut self.context, turn),
            None if self.context.output.shows_scene() => Ok(Answer::Nothing),
            None => Ok(Answer::Board(None)),
        });
        self.answer(outcome, turn);
    }

    fn end_after_input(&mut self, turn: &mut Turn) {
        if !self.input_has_ended || !self.focus.takes_input() {
            return;
        }
        if self.context.output.is_for_a_terminal() {
            self.say_bye(turn);
        }
        self.end(turn.now);
    }
}

// Answering.
impl Session {
    /// Shows an outcome, or gives the focus to whatever it waits for.
    fn answer(&mut self, outcome: Outcome, turn: &mut Turn) {
        let answer = match outcome {
            Ok(answer) => answer,
            Err(refusal) => {
                self.has_failed = true;
                return self.context.output.reply(&Reply::Error(refusal), turn);
            }
        };
        match answer {
            Answer::Now(_) | Answer::Board(_) | Answer::Quit
                if self.context.seat.notifier().take_awaits_save() =>
            {
                let outcome = once_saved(self.context.seat.saved(), |_, _| Ok(answer));
                self.answer(outcome, turn);
            }
            Answer::Now(reply @ Reply::State { .. }) => {
                board_reply::send(&mut self.context, &reply, turn)
            }
            Answer::Now(reply) => self.context.output.reply(&reply, turn),
            Answer::Board(note) => {
                let reply = board_reply::make(&self.context, note, turn.now);
                self.answer(reply.map(Answer::Now), turn);
            }
            Answer::Quit => self.quit(turn),
            Answer::Delayed(delayed) => self.focus = Focus::Delayed(Box::new(delayed)),
            Answer::Autoplay(next) => self.focus = Focus::Autoplay(Box::new(next)),
            Answer::Later(job) => {
                let behind = std::mem::take(&mut self.focus);
                self.focus = Focus::Waiting(Box::new(Waiting { job, behind }));
            }
            Answer::Ask { question, then } => {
                self.context.output.ask(&question, turn);
                self.focus = Focus::Question(Box::new(OpenQuestion::new(
                    question,
                    then,
                    turn.now.instant,
                )));
            }
            Answer::Menu { menu, reply } => {
                self.focus = Focus::Menu(Box::new(menu));
                if let Some(reply) = reply {
                    self.context.output.reply(&reply, turn);
                }
            }
            Answer::Aside(text) => {
                self.between_typing(turn, |output, turn| output.aside(text, turn))
            }
            Answer::Nothing => {}
        }
    }

    fn show_event(&mut self, event: Arc<Event>, turn: &mut Turn) {
        self.between_typing(turn, |output, turn| output.event(event, turn));
    }

    /// Runs `write`. If the server is echoing a half-typed line in plain text,
    /// the output goes on its own line and the typed text is shown again.
    fn between_typing(&mut self, turn: &mut Turn, write: impl FnOnce(&mut Output, &mut Turn)) {
        let output = &mut self.context.output;
        let interrupts = output.screen().is_none() && self.focus.is_mid_line();
        if interrupts {
            output.lines(turn).line("");
        }
        write(output, turn);
        if interrupts {
            term::retype(&Typed::default(), &self.focus.typed(), turn.out);
        }
    }

    fn draw(&mut self, turn: &mut Turn) {
        drawing::draw(&mut self.context, &self.focus, turn);
    }

    fn fall_back_to_plain(&mut self, turn: &mut Turn) {
        self.context.output.set_format(Format::Plain, turn);
        self.context.output.lines(turn).line("");
        self.answer(
            board_with("Type w, a, s or d and Enter to move. /help lists the commands."),
            turn,
        );
    }

    fn quit(&mut self, turn: &mut Turn) {
        self.say_bye(turn);
        self.context.seat.leave(turn.now);
        self.end(turn.now);
    }

    fn say_bye(&mut self, turn: &mut Turn) {
        // Draw the moves that arrived together with the quit.
        self.draw(turn);
        let bye = Reply::report(Bye {
            code: self.context.resume_code_if_stored(),
        });
        self.context.output.prepare_goodbye(turn);
        self.context.output.reply(&bye, turn);
    }
}
