//! [`Session`]: what a door drives.

use std::sync::Arc;
use std::task::{self, Poll, ready};
use std::time::Instant;

use futures::FutureExt;

use super::answer::{Answer, Field, FieldKind, Outcome, once_saved};
use super::context::{Client, Context};
use super::focus::{Confirmation, Delayed, Focus, Prompt, Waiting};
use super::frame::Front;
use super::output::{Format, Output};
use super::overviews::Overviews;
use super::pace::{Cost, Idle, IdleTimer, Throttle};
use super::turn::Turn;
use super::{ask, moves, refresh};
use crate::clock::{DAY_MS, Now};
use crate::hub::{Collected, Seat, Stage};
use crate::metrics::Limit;
use crate::model::{Dated, Event, Farewell, Refusal, Text};
use crate::term::{self, Key, LineFault, Terminal, TerminalKind, Typed};
use crate::ui::Reply;
use crate::ui::reports::Bye;

const RECENT_SHOUTS: usize = 5;
const QUIT_RACE: &str = "Quit, and give up the race? y or Ctrl-C again confirms.";

/// One connection's player.
///
/// Whoever drives it does this whenever anything has happened:
/// 1. [`poll_doorbell`](Self::poll_doorbell) and [`poll_job`](Self::poll_job).
/// 2. Gives it keys and lines for as long as it [`wants_input`](Self::wants_input), and calls
///    [`input_ran_dry`](Self::input_ran_dry) if they run out first.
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
    /// Something was refused, or the server has ended the session.
    has_failed: bool,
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
            has_failed: false,
        };
        match client {
            Client::Script => return session,
            Client::Person(terminal) if terminal.kind == TerminalKind::Dumb => {
                session.fall_back_to_plain(turn)
            }
            Client::Person(_) => {
                session.context.output.set_format(Format::Screen, turn);
                session.show_recent_shouts(turn);
            }
            Client::Page => {
                session.context.output.set_format(Format::Web, turn);
                session.answer(
                    session
                        .context
                        .hello()
                        .map(|hello| Answer::Now(Reply::report(hello))),
                    turn,
                );
                session.show_recent_shouts(turn);
            }
        }
        if let Ok(motd) = Text::new(&config.motd) {
            session.show_event(Arc::new(Event::Welcome(motd)), turn);
        }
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
    pub fn is_protocol(&self) -> bool {
        self.context.output.is_protocol()
    }

    /// Tells the player why the server ends the connection, and ends it.
    pub fn send_away(&mut self, farewell: Farewell, turn: &mut Turn) {
        self.has_failed = true;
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
            display.goodbye(farewell, code.as_deref(), lines);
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

    /// Whether an arrow would move the board.
    pub fn is_at_board(&self) -> bool {
        matches!(self.focus, Focus::Board)
    }

    /// A single key. Interrupt, Quit and Redraw may also come from a terminal that sends lines.
    pub fn key(&mut self, key: Key, turn: &mut Turn) {
        self.count_input(turn.now);
        if key != Key::Redraw
            && let Some(framer) = self.context.output.framer()
        {
            framer.stop_animation();
        }
        let context = &mut self.context;
        let outcome = match context.typist.take(key, turn.now.instant) {
            None => self.focus.end_paste(context, turn),
            Some(Key::Redraw) => return context.output.redraw_all(),
            Some(Key::Interrupt | Key::Quit) if !self.focus.is_mid_line() => self.interrupt(turn),
            Some(key) => self.focus.key(key, context, turn),
        };
        if key == Key::Enter {
            self.context.typist.note_enter();
        }
        self.answer(outcome, turn);
    }

    /// The input has run dry for now. That ends a paste that came without brackets.
    pub fn input_ran_dry(&mut self, turn: &mut Turn) {
        self.context.typist.input_ran_dry();
        if !self.context.typist.is_pasting() {
            let outcome = self.focus.end_paste(&mut self.context, turn);
            self.answer(outcome, turn);
        }
    }

    /// A whole line, or why the door could not take one.
    pub fn line(&mut self, line: Result<&str, LineFault>, turn: &mut Turn) {
        self.count_input(turn.now);
        self.context.seat.stop_looking_if_free(turn.now);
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

    /// Quits, but asks first where that would give up a race.
    fn interrupt(&mut self, turn: &mut Turn) -> Outcome {
        let quit = |_: &mut Context, _: &mut Turn| Ok(Answer::Quit);
        let was_asked = matches!(&self.focus, Focus::Confirm(asked) if asked.question == QUIT_RACE);
        let is_racing = self.context.seat.check_not_racing().is_err();
        if is_racing && !was_asked {
            return ask::confirm(&mut self.context, QUIT_RACE, turn, quit);
        }
        quit(&mut self.context, turn)
    }

    fn count_input(&mut self, now: Now) {
        self.has_new_input = true;
        if self.idle.has_warned()
            && let Some(screen) = self.context.output.screen()
        {
            screen.forget(|event| matches!(event, Event::Idle(_)));
        }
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
        // Waiting for an answer is not being idle, but watching a game or a page go on by itself is.
        let has_live_page = self
            .context
            .output
            .framer()
            .is_some_and(|it| it.refresh_command().is_some());
        if !self.context.scene.is_autoplay() && !has_live_page {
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
        self.context.throttle.end_turn();
    }

    /// For a page, after [`settle`](Self::settle). A reply that is under way is not broken into.
    pub fn show_overview(&self, overviews: &mut Overviews, turn: &mut Turn) {
        if !self.has_job() && !self.has_ended() {
            overviews.update(&self.context, turn);
        }
    }

    fn read_mail(&mut self, turn: &mut Turn) {
        if !self.has_mail || self.has_job() {
            return;
        }
        let (events, config) = match self.context.seat.collect_mail() {
            Ok(Collected::Events { events, config }) => (events, config),
            Ok(Collected::AfterSave) => {
                let outcome = once_saved(&self.context, |_, _| Ok(Answer::Nothing));
                return self.answer(outcome, turn);
            }
            Err(_) => return,
        };
        self.has_mail = false;
        self.context.throttle.configure(&config.limits);
        self.idle.configure(&config.limits);
        self.context.output.refresh_cards();
        for event in events {
            // A question or a menu from before is no longer about the game in front.
            let changes_game = matches!(*event, Event::RaceStart { .. } | Event::RaceEnd { .. });
            if changes_game && matches!(self.focus, Focus::Confirm(_) | Focus::Menu(_)) {
                self.focus = Focus::Board;
            }
            if let Event::RaceStart { .. } = *event {
                self.context.uncover();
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
            Some(Idle::Soon(left)) => self.show_event(Arc::new(Event::Idle(left.as_secs())), turn),
        }
    }

    fn refresh_document(&mut self, turn: &mut Turn) {
        let outcome = refresh::if_due(&mut self.context, turn);
        self.answer(outcome, turn);
    }

    /// Before a board, a screen reader is told what the screen would show around it.
    fn comment_on_board(&mut self, turn: &mut Turn) {
        let Context {
            seat,
            output,
            scene,
            ..
        } = &mut self.context;
        if !output.is_for_a_person() || output.screen().is_some() {
            return;
        }
        let lines = match (scene.viewer(), seat.view()) {
            (Some(viewer), _) => viewer.commentary(),
            (None, Ok(view)) => match &view.stage {
                Stage::Race(race) => Vec::from_iter(crate::ui::phrases::race_position(
                    race,
                    view.shown_player.handle,
                    turn.now.instant,
                )),
                _ if view.state.position.over && view.state.mode.has_table() => {
                    vec!["v reviews it.".into()]
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        output.lines(turn).lines(lines);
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
            Ok(answer @ (Answer::Now(_) | Answer::Quit))
                if self.context.seat.take_awaited_save() =>
            {
                let outcome = once_saved(&self.context, |_, _| Ok(answer));
                self.answer(outcome, turn);
            }
            Ok(Answer::Quit) => self.quit(turn),
            Ok(Answer::Now(reply)) => {
                let start = turn.out.len();
                if let Reply::State { .. } = reply {
                    self.comment_on_board(turn);
                }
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
                self.focus = Focus::Confirm(Box::new(Confirmation {
                    question,
                    asked_at,
                    then,
                }));
                self.context
                    .output
                    .reply(&Reply::Question(question.into()), turn);
            }
            Ok(Answer::Prompt {
                field,
                complaint,
                then,
            }) => {
                self.focus = Focus::Prompt(Box::new(Prompt::new(field, then)));
                self.show_request(field, complaint, turn);
            }
            Ok(Answer::Menu { menu, reply }) => {
                self.focus = Focus::Menu(Box::new(menu));
                if let Some(reply) = reply {
                    self.context.output.reply(&reply, turn);
                }
            }

            Ok(Answer::Aside(text)) => {
                self.between_typing(turn, |output, turn| output.aside(text, turn))
            }
            Ok(Answer::Nothing) => {}
            Err(refusal) => {
                self.has_failed = true;
                self.context.output.reply(&Reply::Error(refusal), turn);
            }
        }
    }

    fn show_request(&mut self, field: Field, complaint: Option<Refusal>, turn: &mut Turn) {
        let output = &mut self.context.output;
        // The screen's prompt says whom a message is for, and the talk stays in view.
        if field.kind == FieldKind::Talk && output.screen().is_some() {
            return;
        }
        let is_visible = field.kind == FieldKind::Password && !output.has_single_keys();
        let question = match complaint {
            Some(refusal) => format!("{} Try again, or Enter alone cancels.", refusal.message),
            None if is_visible => format!(
                "{} Your terminal will show it. Enter alone cancels.",
                field.request
            ),
            None => format!("{} Enter alone cancels.", field.request),
        };
        output.reply(&Reply::Question(question.into()), turn);
    }

    fn show_event(&mut self, event: Arc<Event>, turn: &mut Turn) {
        self.between_typing(turn, |output, turn| output.event(event, turn));
    }

    /// Where the server echoes into lines of text, what `write` has to say goes on a line of its
    /// own, and the typing is shown again.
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
        let Context {
            seat,
            output,
            scene,
            retry,
            ..
        } = &mut self.context;
        let terminal = output.terminal();
        let start = turn.out.len();
        if let Some(framer) = output.framer() {
            let front = Front {
                scene,
                retry: retry.as_deref(),
            };
            framer.draw(seat, front, terminal, self.focus.input(), turn);
        }
        if std::mem::take(&mut self.has_new_input) {
            self.charge_output(start, turn);
        }
    }

    /// Counts the making of what has been written since `start`.
    fn charge_output(&mut self, start: usize, turn: &Turn) {
        // A page's states are long with slides, which take far less making than a frame's bytes do.
        let discount = if self.context.output.is_for_a_page() {
            8
        } else {
            1
        };
        let cost = Cost::of_output((turn.out.len() - start) / discount);
        self.context.throttle.charge_work(cost, turn.now.instant);
    }

    fn quit(&mut self, turn: &mut Turn) {
        // Keys that came with the last one are shown played.
        self.draw(turn);
        let bye = Reply::report(Bye {
            code: self.context.useful_code(),
        });
        self.context
            .output
            .last_words(turn, |display, lines| display.reply(&bye, lines));
        self.end(turn.now);
    }

    /// So that a newcomer sees whether the hall is talking.
    fn show_recent_shouts(&mut self, turn: &mut Turn) {
        let now = turn.now;
        let is_recent_shout = |entry: &Dated| {
            matches!(*entry.event, Event::Chat { .. })
                && now.unix_ms.saturating_sub(entry.at) < DAY_MS
        };
        let shouts = self
            .context
            .seat
            .recent_broadcasts(RECENT_SHOUTS, is_recent_shout);
        for shout in shouts {
            match self.context.output.screen() {
                Some(screen) => screen.event(shout),
                None => self.context.output.event(shout.event, turn),
            }
        }
    }

    fn fall_back_to_plain(&mut self, turn: &mut Turn) {
        let context = &mut self.context;
        context.output.set_format(Format::Plain, turn);
        context.follow_settings();
        context.output.lines(turn).line("");
        let board =
            context.board_with("Type w, a, s or d and Enter to move. /help lists the commands.");
        self.answer(board.map(Answer::Now), turn);
    }
}
