//! One connection's player as a state machine: input and the time go in, bytes come out. It has no socket and
//! reads no clock. What takes time leaves as a `Job`, and the session takes no input until that comes back.

mod commands;
mod frame;
mod keyboard;
mod lines;
mod moves;
mod output;
mod pace;
mod pastime;
mod question;
#[cfg(test)]
mod tests;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;

use crate::clock::Now;
use crate::hub::{Credentials, Doorbell, Hub, Mail, Seat};
use crate::metrics::Limit;
use crate::model::{Event, Farewell, GameId, League, Refusal};
use crate::ui::{self, Reply};
use crate::wire::Client;
use output::Display;

/// The moment of one call, and where its output goes.
pub struct Turn<'a> {
    pub now: Now,
    pub out: &'a mut Vec<u8>,
}

/// Work for the connection to wait on. It yields the rest of the command, for `Session::resume`.
pub type Job = BoxFuture<'static, Continuation>;
pub type Continuation = Box<dyn FnOnce(&mut Session, &mut Turn) -> Outcome + Send>;
pub type Outcome = Result<Answer, Refusal>;

pub enum Answer {
    Now(Reply),
    Later(Job),
    Nothing,
}

impl From<Reply> for Outcome {
    fn from(reply: Reply) -> Self {
        Ok(Answer::Now(reply))
    }
}

/// Answers with `then`, once `work` has succeeded.
fn later<T: Send + 'static>(
    work: impl Future<Output = Result<T, Refusal>> + Send + 'static,
    then: impl FnOnce(&mut Session, T, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let rest = |result: Result<T, Refusal>| -> Continuation {
        Box::new(|session, turn| then(session, result?, turn))
    };
    Ok(Answer::Later(work.map(rest).boxed()))
}

pub struct Session {
    seat: Seat,
    first_moves: Option<u8>,
    keyboard: keyboard::Keyboard,
    pace: pace::Pace,
    display: Display,
    question: Option<Box<question::Question>>,
    pastime: Option<Box<pastime::Pastime>>,
    /// The game whose win is being shown.
    paused: Option<GameId>,
    job: Option<Job>,
    has_mail: bool,
    input_ended: bool,
    ended: bool,
}

impl Session {
    pub fn new(hub: Arc<Hub>, address: IpAddr, now: Now) -> Option<Self> {
        let config = hub.config();
        let seat = Seat::take(hub, address, League::People, Credentials::Anonymous, now).ok()?;
        Some(Self {
            seat,
            first_moves: Some(0),
            keyboard: keyboard::Keyboard::new(now.instant),
            pace: pace::Pace::new(&config.limits, now.instant),
            display: Display::Lines(ui::PLAIN),
            question: None,
            pastime: None,
            paused: None,
            job: None,
            has_mail: false,
            input_ended: false,
            ended: false,
        })
    }

    pub fn seat(&self) -> &Seat {
        &self.seat
    }

    pub fn bell(&self) -> &Doorbell {
        self.seat.bell()
    }

    pub fn job(&mut self) -> Option<&mut Job> {
        self.job.as_mut()
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn is_person(&self) -> bool {
        self.keyboard.client() == Client::Person
    }

    /// False while a job is out or the rate limit holds. Input then waits in the socket.
    pub fn wants_input(&self) -> bool {
        !self.ended && !self.input_ended && self.job.is_none() && !self.pace.is_held()
    }

    /// When `settle` should next be called, if nothing else happens.
    pub fn deadline(&self) -> Option<Instant> {
        if self.job.is_some() {
            return None;
        }
        let pastime = self.pastime.as_ref().and_then(|pastime| pastime.deadline());
        let deadlines = [
            self.keyboard.deadline(self.pace.is_held()),
            self.pace.deadline(self.is_passing()),
            pastime,
            self.display.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }

    /// The doorbell rang.
    pub fn wake(&mut self, turn: &mut Turn) {
        self.has_mail = true;
        match self.bell().farewell() {
            Some(farewell) => self.dismiss(farewell, turn),
            None => self.read_mail(turn),
        }
    }

    /// The job is done.
    pub fn resume(&mut self, rest: Continuation, turn: &mut Turn) {
        self.job = None;
        // Waiting for an answer is not being idle, but watching `/auto` is.
        if !self.is_on_auto() {
            self.pace.stir(turn.now.instant);
        }
        let outcome = rest(self, turn);
        self.answer(outcome, turn);
    }

    /// Call after each round of input, and at the deadline: does what is due, then draws one frame.
    pub fn settle(&mut self, turn: &mut Turn) {
        let steps = [
            Self::tick_keyboard,
            Self::read_mail,
            Self::tick_pace,
            Self::tick_pastime,
            Self::draw,
        ];
        for step in steps {
            if self.job.is_none() && !self.ended {
                step(self, turn);
            }
        }
        if self.input_ended && self.job.is_none() && !self.ended {
            match self.is_person() && !self.is_bot() {
                true => self.quit(turn),
                false => self.end(turn.now),
            }
        }
    }

    fn answer(&mut self, outcome: Outcome, turn: &mut Turn) {
        match outcome {
            Ok(Answer::Now(reply)) if self.seat.take_awaited_save() => {
                let outcome = self.once_saved(move |_, _| reply.into());
                self.answer(outcome, turn);
            }
            Ok(Answer::Now(reply)) => self.show(&reply, turn),
            Ok(Answer::Later(job)) => self.job = Some(job),
            Ok(Answer::Nothing) => {}
            Err(refusal) => self.show(&Reply::Error(refusal), turn),
        }
    }

    /// Goes on when the player is saved or saving has failed.
    fn once_saved(
        &self,
        then: impl FnOnce(&mut Self, &mut Turn) -> Outcome + Send + 'static,
    ) -> Outcome {
        later(self.seat.saved().map(Ok), |session, saved, turn| {
            if !saved {
                session.notice("Saving fails on the server, so a restart before it works again would undo this.", turn);
            }
            then(session, turn)
        })
    }

    fn read_mail(&mut self, turn: &mut Turn) {
        if !self.has_mail || self.job.is_some() || self.keyboard.client() == Client::Unknown {
            return;
        }
        let Ok(mail) = self.seat.collect_mail() else {
            return;
        };
        let Mail::Events {
            events: mail,
            config,
        } = mail
        else {
            let outcome = self.once_saved(|_, _| Ok(Answer::Nothing));
            return self.answer(outcome, turn);
        };
        self.pace.configure(&config.limits);
        self.has_mail = false;
        self.display.expect_news();
        for event in mail {
            if matches!(*event, Event::RaceStart { .. } | Event::RaceEnd { .. }) {
                self.question.take_if(|question| question.is_yes_or_no());
            }
            self.tell(event, turn);
        }
    }

    /// The resume code, if there is anything to resume.
    fn useful_code(&self) -> Option<String> {
        self.seat
            .code()
            .filter(|_| self.seat.is_kept())
            .map(|code| code.reveal())
    }

    fn quit(&mut self, turn: &mut Turn) {
        self.show(
            &Reply::Bye {
                code: self.useful_code(),
            },
            turn,
        );
    }

    fn dismiss(&mut self, farewell: Farewell, turn: &mut Turn) {
        match farewell {
            Farewell::Idle => self.seat.hub().metrics.refused(Limit::Idle),
            Farewell::Flood => self.seat.hub().metrics.refused(Limit::Flood),
            _ => {}
        }
        // Whoever took over may have changed it, and a banned player has no use for it.
        let code = self
            .useful_code()
            .filter(|_| !matches!(farewell, Farewell::TakenOver | Farewell::Banned));
        let (display, mut lines) = self.last_lines(turn);
        display.dismissed(farewell.reason(), code.as_deref(), &mut lines);
        self.end(turn.now);
    }

    /// Gives up the seat. The connection calls it too, however it ends.
    pub fn end(&mut self, now: Now) {
        (self.ended, self.job) = (true, None);
        self.seat.give_up(now);
    }
}
