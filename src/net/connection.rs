//! The loop of one connection, over any stream and through any door.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::Sleep;
use tokio_util::codec::FramedRead;

use super::lane::Lane;
use crate::clock::Now;
use crate::door::{Door, READ_BYTES};
use crate::metrics::{Limit, Metrics};
use crate::session::Turn;

/// A client that takes no byte for this long, with its buffers full, is dropped.
pub const STALL_LIMIT: Duration = Duration::from_secs(15);
/// How often a connection that waits for a job checks that its client is still
/// there.
const PROBE_EVERY: Duration = Duration::from_millis(100);
/// A job that takes this long is not finished for a client that has closed the connection. A
/// quicker one is, and so is the input behind it.
const LONG_JOB: Duration = Duration::from_secs(1);
/// After this much work a connection lets the others have their turn.
const LONGEST_TURN: Duration = Duration::from_micros(250);
const OUTPUT_PER_TURN: usize = 8 << 10;
const LARGEST_SCRATCH: usize = 256 << 10;

thread_local! {
    /// Output is made here, and a connection keeps only what its socket would not take.
    static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// For connections that have more to do after a whole turn.
static BUSY_LANE: Lane = Lane::new();

/// Why a connection's loop stops.
enum Stop {
    /// The connection has used its turn, and has more to do at once.
    Busy,
    Ended(Ending),
}

impl From<Ending> for Stop {
    fn from(ending: Ending) -> Self {
        Self::Ended(ending)
    }
}

/// How a connection has come to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// All output was produced and sent.
    Orderly,
    /// The stream failed.
    Broken,
    /// The client stopped reading.
    Stalled,
    Panicked,
}

/// A stream whose connection is over, to be closed.
pub struct Finished<S> {
    pub stream: S,
    /// Whether to cut the client off if it does not close its own side.
    pub needs_reset: bool,
}

/// Carries bytes between a stream and a door.
///
/// It waits on four things: input, the session's notifier, its job, and one
/// deadline. Each wake-up handles everything that is ready, and then makes one
/// frame and one write.
pub struct Connection<S, D: Door> {
    frames: FramedRead<S, D::Decoder>,
    door: D,
    /// While output is unsent, nothing is read and no frame is made, so a slow
    /// client skips frames.
    unsent: Option<Box<Unsent>>,
    /// Frames that were read during a long job. The door gets them before any others.
    ahead: VecDeque<D::Frame>,
    look_ahead: LookAhead,
    metrics: Arc<Metrics>,
}

/// The state of the search for the end of the input, behind a job.
#[derive(Clone, Copy)]
enum LookAhead {
    NoJob,
    From(Instant),
    /// The door has been told that the client has closed.
    Done,
}

/// Output that the stream has not taken yet.
struct Unsent {
    bytes: Vec<u8>,
    sent: usize,
    /// The client is dropped if it has taken no more by then.
    deadline: Instant,
}

/// The result of one round of reading.
struct Reading {
    had_input: bool,
    /// The stream has no more for now, and will wake the task when it has.
    is_drained: bool,
}

impl<S: AsyncRead + AsyncWrite + Unpin, D: Door> Connection<S, D> {
    pub fn new(stream: S, door: D, metrics: Arc<Metrics>) -> Self {
        Self {
            frames: FramedRead::with_capacity(stream, D::Decoder::default(), READ_BYTES),
            door,
            unsent: None,
            ahead: VecDeque::new(),
            look_ahead: LookAhead::NoJob,
            metrics,
        }
    }

    /// Runs until the connection ends. A panic ends only this connection.
    pub async fn serve(&mut self) -> Ending {
        let mut timer = pin!(tokio::time::sleep(STALL_LIMIT));
        loop {
            let stop = AssertUnwindSafe(poll_fn(|task| self.poll(task, timer.as_mut())))
                .catch_unwind()
                .await;
            match stop.unwrap_or(Stop::Ended(Ending::Panicked)) {
                Stop::Ended(ending) => return ending,
                // Few connections ever wait here, so the rest need no room for it in their task.
                Stop::Busy => Box::pin(BUSY_LANE.pass()).await,
            }
        }
    }

    pub fn door(&self) -> &D {
        &self.door
    }

    /// Gives up the player's seat, however the connection has ended.
    pub fn finish(mut self, ending: Ending) -> Finished<S> {
        tracing::debug!(?ending, "disconnected");
        match ending {
            Ending::Panicked => drop(self.metrics.panics.inc()),
            Ending::Stalled => self.metrics.refused(Limit::SlowReader),
            Ending::Orderly | Ending::Broken => {}
        }
        if let Some(session) = self.door.session() {
            session.end(Now::read());
        }
        Finished {
            needs_reset: self.door.needs_reset() || ending != Ending::Orderly,
            stream: self.frames.into_inner(),
        }
    }

    fn poll(&mut self, task: &mut Context, mut timer: Pin<&mut Sleep>) -> Poll<Stop> {
        let now = Now::read();
        if let Err(stop) = self.advance(task, now) {
            return Poll::Ready(stop);
        }
        let has_job = self.door.session().is_some_and(|session| session.has_job());
        let deadline = match &self.unsent {
            Some(unsent) => Some(unsent.deadline),
            None if self.door.has_ended() => return Poll::Ready(Ending::Orderly.into()),
            None if has_job => Some(now.instant + PROBE_EVERY),
            None => self.door.deadline(),
        };
        if let Some(deadline) = deadline.map(tokio::time::Instant::from_std) {
            // The timer is not reset for a later deadline, such as the idle
            // deadline after each key. That costs one early wake-up instead.
            if deadline < timer.deadline() || timer.is_elapsed() {
                timer.as_mut().reset(deadline);
            }
            if timer.poll(task).is_ready() {
                task.waker().wake_by_ref();
            }
        }
        Poll::Pending
    }

    /// Sends what is left over, and then takes a turn.
    fn advance(&mut self, task: &mut Context, now: Now) -> Result<(), Stop> {
        self.flush(task, now.instant)?;
        if self.unsent.is_some() || self.door.has_ended() {
            return Ok(());
        }
        SCRATCH.with_borrow_mut(|out| {
            out.clear();
            out.shrink_to(LARGEST_SCRATCH);
            self.take_turn(task, &mut Turn { now, out })
        })
    }

    fn take_turn(&mut self, task: &mut Context, turn: &mut Turn) -> Result<(), Stop> {
        let mut has_polled_session = false;
        let mut had_job = false;
        let mut awaits_job = false;
        if let Some(session) = self.door.session() {
            has_polled_session = true;
            let _ = session.poll_notifier(task, turn);
            had_job = session.has_job();
            awaits_job = session.poll_job(task, turn).is_pending();
        }
        if awaits_job {
            self.probe(task)?;
            self.read_ahead(task, turn)?;
        }
        let reading = self.read(task, turn)?;
        self.door.finish_turn(turn);
        // One command may run many jobs, one after another.
        if reading.had_input || !self.door.session().is_some_and(|it| it.has_job()) {
            self.look_ahead = LookAhead::NoJob;
        }
        // A frame that the player did not ask for, as while watching, is not
        // charged to their rate limit.
        if let Some(session) = self.door.session().filter(|_| reading.had_input || had_job) {
            session.charge_turn(turn.now.instant.elapsed(), turn.now);
        }

        // Anything that has not been polled until pending would never wake this
        // task: a new session's notifier, a new job, or leftover input.
        let has_session = self.door.session().is_some();
        let has_new_job = !awaits_job && self.door.session().is_some_and(|it| it.has_job());
        let is_busy = (had_job && has_new_job) || (!reading.is_drained && self.door.wants_input());
        if !is_busy && (has_new_job || (has_session && !has_polled_session)) {
            task.waker().wake_by_ref();
        }

        let sent = self.write(task, turn.out)?;
        if sent < turn.out.len() || !self.is_flushed(task)? {
            self.unsent = Some(Box::new(Unsent {
                bytes: turn.out[sent..].to_vec(),
                sent: 0,
                deadline: turn.now.instant + STALL_LIMIT,
            }));
        } else if reading.had_input && sent > 0 {
            let elapsed = turn.now.instant.elapsed();
            self.metrics.key_to_frame.observe(elapsed.as_secs_f64());
        }
        if is_busy { Err(Stop::Busy) } else { Ok(()) }
    }

    /// Feeds the door, for as long as it wants input and its turn lasts.
    fn read(&mut self, task: &mut Context, turn: &mut Turn) -> Result<Reading, Ending> {
        let mut reading = Reading {
            had_input: false,
            is_drained: false,
        };
        let mut was_late = false;
        while self.door.wants_input() && turn.out.len() < OUTPUT_PER_TURN {
            let next = match self.ahead.pop_front() {
                Some(frame) => Poll::Ready(Some(Ok(frame))),
                None => self.frames.poll_next_unpin(task),
            };
            match next {
                Poll::Ready(Some(Ok(frame))) => self.door.receive(frame, turn),
                Poll::Ready(Some(Err(_))) => return Err(Ending::Broken),
                Poll::Ready(None) => self.door.end_input(turn),
                Poll::Pending => {
                    self.door.input_drained(turn);
                    reading.is_drained = true;
                    break;
                }
            }
            reading.had_input = true;
            // One more read may show that the input has ended, which the door must know before the
            // client answers this turn's frame.
            let is_late = turn.now.instant.elapsed() > LONGEST_TURN;
            if is_late && (was_late || self.has_buffered_input()) {
                break;
            }
            was_late = is_late;
        }
        Ok(reading)
    }

    fn has_buffered_input(&self) -> bool {
        !self.ahead.is_empty() || !self.frames.read_buffer().is_empty()
    }

    /// Once a job has taken long, reads a little of the input that waits for it, and tells the
    /// door if the client has closed.
    fn read_ahead(&mut self, task: &mut Context, turn: &mut Turn) -> Result<(), Ending> {
        let now = turn.now.instant;
        if let LookAhead::NoJob = self.look_ahead {
            self.look_ahead = LookAhead::From(now + LONG_JOB);
        }
        while matches!(self.look_ahead, LookAhead::From(start) if start <= now)
            && self.ahead.len() < D::FRAMES_AHEAD
            && let Poll::Ready(next) = self.frames.poll_next_unpin(task)
        {
            let frame = next.transpose().map_err(|_| Ending::Broken)?;
            if frame.as_ref().is_none_or(D::is_goodbye) {
                self.look_ahead = LookAhead::Done;
                self.door.client_has_closed(turn);
            }
            self.ahead.extend(frame);
        }
        Ok(())
    }

    /// Fails if the client has reset the connection, so that its job is
    /// dropped. An empty write detects that without reading input.
    fn probe(&mut self, task: &mut Context) -> Result<(), Ending> {
        match Pin::new(self.frames.get_mut()).poll_write(task, &[]) {
            Poll::Ready(Err(_)) => Err(Ending::Broken),
            _ => Ok(()),
        }
    }

    /// Sends as much of what is unsent as the stream takes now.
    fn flush(&mut self, task: &mut Context, now: Instant) -> Result<(), Ending> {
        let Some(mut unsent) = self.unsent.take() else {
            return Ok(());
        };
        let sent = self.write(task, &unsent.bytes[unsent.sent..])?;
        unsent.sent += sent;
        if unsent.sent == unsent.bytes.len() && self.is_flushed(task)? {
            return Ok(());
        }
        if sent > 0 {
            unsent.deadline = now + STALL_LIMIT;
        } else if now >= unsent.deadline {
            return Err(Ending::Stalled);
        }
        self.unsent = Some(unsent);
        Ok(())
    }

    /// Whether the stream has passed on all that it was given. TLS keeps what its socket does not take.
    fn is_flushed(&mut self, task: &mut Context) -> Result<bool, Ending> {
        let flushed = Pin::new(self.frames.get_mut()).poll_flush(task);
        Ok(flushed.map_err(|_| Ending::Broken)?.is_ready())
    }

    /// Writes as much as the stream takes now, and says how much that was.
    fn write(&mut self, task: &mut Context, bytes: &[u8]) -> Result<usize, Ending> {
        let mut sent = 0;
        while sent < bytes.len() {
            match Pin::new(self.frames.get_mut()).poll_write(task, &bytes[sent..]) {
                Poll::Ready(Ok(count @ 1..)) => sent += count,
                Poll::Ready(_) => return Err(Ending::Broken),
                Poll::Pending => break,
            }
        }
        Ok(sent)
    }
}
