//! The loop of one connection, over any stream. It waits on four things: input, its doorbell, a job, and one
//! deadline. Each wake-up applies all that is there, then makes one frame and one write.

use std::cell::RefCell;
use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::Sleep;
use tokio_util::codec::FramedRead;

use crate::clock::Now;
use crate::hub::Hub;
use crate::metrics::Limit;
use crate::session::{Session, Turn};
use crate::wire::{READ_BYTES, TelnetDecoder};

/// A client that takes no byte for this long, with its buffers full, is dropped.
const STALL_LIMIT: Duration = Duration::from_secs(15);
/// After this much work a connection lets the others have their turn.
const FRAMES_PER_TURN: usize = 256;
const OUTPUT_PER_TURN: usize = 8 << 10;
const LARGEST_SCRATCH: usize = 256 << 10;

thread_local! {
    /// Output is made here, and a connection keeps only what its socket would not take.
    static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Orderly,
    Broken,
    Stalled,
}

pub struct Connection<S> {
    frames: FramedRead<S, TelnetDecoder>,
    session: Session,
    /// While there is any, nothing is read and no frame is made, so a slow client skips frames.
    unsent: Option<Box<Unsent>>,
}

struct Unsent {
    bytes: Vec<u8>,
    sent: usize,
    deadline: Instant,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Connection<S> {
    pub fn new(hub: Arc<Hub>, stream: S, address: IpAddr) -> Option<Self> {
        tracing::debug!(%address, "connected");
        let frames = FramedRead::with_capacity(stream, TelnetDecoder::default(), READ_BYTES);
        Some(Self {
            frames,
            session: Session::new(hub, address, Now::read())?,
            unsent: None,
        })
    }

    pub async fn serve(&mut self) -> Ending {
        let mut timer = pin!(tokio::time::sleep(STALL_LIMIT));
        poll_fn(|context| self.poll_turn(context, timer.as_mut())).await
    }

    /// Gives up the seat, after an ending or a panic (`None`). Returns the stream, and whether to reset it.
    pub fn finish(mut self, ending: Option<Ending>) -> (S, bool) {
        tracing::debug!(?ending, "disconnected");
        match ending {
            None => drop(self.session.seat().hub().metrics.panics.inc()),
            Some(Ending::Stalled) => self.session.seat().hub().metrics.refused(Limit::SlowReader),
            Some(_) => {}
        }
        self.session.end(Now::read());
        (
            self.frames.into_inner(),
            self.session.is_person() || ending != Some(Ending::Orderly),
        )
    }

    fn poll_turn(&mut self, context: &mut Context, mut timer: Pin<&mut Sleep>) -> Poll<Ending> {
        let now = Now::read();
        if let Err(ending) = self.flush(context, now.instant).and_then(|flushed| {
            if flushed {
                self.turn(context, now)
            } else {
                Ok(())
            }
        }) {
            return Poll::Ready(ending);
        }
        let deadline = match &self.unsent {
            Some(unsent) => Some(unsent.deadline),
            None if self.session.has_ended() => return Poll::Ready(Ending::Orderly),
            None => self.session.deadline(),
        };
        // A deadline that moves away, as the idle one does with each key, costs one early wake-up and no reset.
        if let Some(deadline) = deadline.map(tokio::time::Instant::from_std) {
            if deadline < timer.deadline() || timer.is_elapsed() {
                timer.as_mut().reset(deadline);
            }
            if timer.poll(context).is_ready() {
                context.waker().wake_by_ref();
            }
        }
        Poll::Pending
    }

    fn turn(&mut self, context: &mut Context, now: Now) -> Result<(), Ending> {
        if self.session.has_ended() {
            return Ok(());
        }
        SCRATCH.with_borrow_mut(|out| {
            out.clear();
            out.shrink_to(LARGEST_SCRATCH);
            let turn = &mut Turn { now, out };
            let session = &mut self.session;
            if session.bell().poll_rung(context).is_ready() {
                session.wake(turn);
            }
            let polled = session.job().map(|job| job.poll_unpin(context));
            let waited = matches!(polled, Some(Poll::Pending));
            if let Some(Poll::Ready(rest)) = polled {
                session.resume(rest, turn);
            }
            let (read_any, drained) = self.read(context, turn)?;
            self.session.settle(turn);
            // What has not been polled to a standstill would never wake this task.
            if (!waited && self.session.job().is_some()) || (!drained && self.session.wants_input())
            {
                context.waker().wake_by_ref();
            }
            let sent = self.write(context, out)?;
            if sent < out.len() {
                self.unsent = Some(Box::new(Unsent {
                    bytes: out[sent..].to_vec(),
                    sent: 0,
                    deadline: now.instant + STALL_LIMIT,
                }));
            } else if read_any && sent > 0 {
                self.session
                    .seat()
                    .hub()
                    .metrics
                    .key_to_frame
                    .observe(now.instant.elapsed().as_secs_f64());
            }
            Ok(())
        })
    }

    /// Feeds the session. Returns whether there was input, and whether the stream has no more for now.
    fn read(&mut self, context: &mut Context, turn: &mut Turn) -> Result<(bool, bool), Ending> {
        let mut count = 0;
        while self.session.wants_input()
            && count < FRAMES_PER_TURN
            && turn.out.len() < OUTPUT_PER_TURN
        {
            match self.frames.poll_next_unpin(context) {
                Poll::Ready(Some(Ok(frame))) => {
                    #[cfg(debug_assertions)]
                    self.panic_if_asked(frame);
                    self.session.input(frame, turn);
                }
                Poll::Ready(Some(Err(_))) => return Err(Ending::Broken),
                Poll::Ready(None) => self.session.end_of_input(turn),
                Poll::Pending => return Ok((count > 0, true)),
            }
            count += 1;
        }
        Ok((count > 0, false))
    }

    /// A bug on demand, under the hall's lock, for the test of what survives one. No release build has it.
    #[cfg(debug_assertions)]
    fn panic_if_asked(&self, frame: crate::wire::Frame) {
        let asked = matches!(frame, crate::wire::Frame::Data { byte: 0x1e, .. });
        if asked && std::env::var_os("TILEHALL_TEST_PANIC").is_some() {
            self.session.seat().panic_under_lock();
        }
    }

    /// Says whether all is sent.
    fn flush(&mut self, context: &mut Context, now: Instant) -> Result<bool, Ending> {
        let Some(mut unsent) = self.unsent.take() else {
            return Ok(true);
        };
        let sent = self.write(context, &unsent.bytes[unsent.sent..])?;
        unsent.sent += sent;
        if unsent.sent == unsent.bytes.len() {
            return Ok(true);
        }
        if sent > 0 {
            unsent.deadline = now + STALL_LIMIT;
        } else if now >= unsent.deadline {
            return Err(Ending::Stalled);
        }
        self.unsent = Some(unsent);
        Ok(false)
    }

    /// Writes as much as the stream takes now.
    fn write(&mut self, context: &mut Context, bytes: &[u8]) -> Result<usize, Ending> {
        let mut sent = 0;
        while sent < bytes.len() {
            match Pin::new(self.frames.get_mut()).poll_write(context, &bytes[sent..]) {
                Poll::Ready(Ok(count @ 1..)) => sent += count,
                Poll::Ready(_) => return Err(Ending::Broken),
                Poll::Pending => break,
            }
        }
        Ok(sent)
    }
}
