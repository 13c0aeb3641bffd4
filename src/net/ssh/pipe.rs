//! The bounded buffers between an SSH connection's transport and its session.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::door::READ_BYTES;
use crate::lock::Lock;

/// How much a client may send before it is told that it may send more.
pub const WINDOW_BYTES: u32 = 16 << 10;
/// The window of a client whose input is piling up. The library cannot close one altogether.
const NARROWEST_WINDOW: u32 = 2;
const CROWDED_INBOX: usize = 16 << 10;
/// Only a client that ignores its window gets this far.
const FULL_INBOX: usize = 64 << 10;
const FULL_OUTBOX: usize = 8 << 10;

/// Input on its way to the session, and output on its way to the client.
///
/// The library takes in all that arrives, so input is held back by leaving the socket unread. But
/// the client's leave to send more output comes by that socket too, behind its input, and a session
/// reads nothing until its output is sent. So while output waits, the socket is still read, and it
/// is the narrowed window that keeps the inbox small.
#[derive(Clone, Default)]
pub struct Pipe(Arc<Lock<State>>);

#[derive(Default)]
struct State {
    inbox: VecDeque<u8>,
    outbox: Vec<u8>,
    input_has_ended: bool,
    /// The client has gone.
    is_broken: bool,
    /// The session has gone. It may have left output.
    is_finished: bool,
    session: Option<Waker>,
    transport: Option<Waker>,
}

impl State {
    fn is_crowded(&self) -> bool {
        self.inbox.len() >= CROWDED_INBOX
    }

    fn wake_session(&self) {
        if let Some(session) = &self.session {
            session.wake_by_ref();
        }
    }

    fn wake_transport(&self) {
        if let Some(transport) = &self.transport {
            transport.wake_by_ref();
        }
    }
}

// The transport's end.
impl Pipe {
    pub fn push_input(&self, bytes: &[u8]) {
        self.change(|state| {
            if !state.is_finished {
                state.inbox.extend(bytes);
            }
        });
    }

    pub fn end_input(&self) {
        self.change(|state| state.input_has_ended = true);
    }

    /// The client has gone, so the session's reads and writes fail.
    pub fn break_off(&self) {
        self.change(|state| state.is_broken = true);
    }

    /// For news that comes beside the bytes.
    pub fn wake_session(&self) {
        self.change(|_| ());
    }

    /// Whether input is piling up.
    pub fn is_crowded(&self) -> bool {
        self.0.with(|state| state.is_crowded())
    }

    /// The window that the client should have next.
    pub fn window(&self) -> u32 {
        if self.is_crowded() {
            NARROWEST_WINDOW
        } else {
            WINDOW_BYTES
        }
    }

    /// Ready when the socket may be read.
    pub fn poll_room(&self, task: &Context) -> Poll<()> {
        self.0.with(|state| {
            let output_waits = state.outbox.len() >= FULL_OUTBOX;
            if !state.is_crowded() || (output_waits && state.inbox.len() < FULL_INBOX) {
                return Poll::Ready(());
            }
            state.transport = Some(task.waker().clone());
            Poll::Pending
        })
    }

    /// Takes all the output there is. `None` once the session has gone and there is no more.
    pub fn poll_output(&self, task: &Context) -> Poll<Option<Vec<u8>>> {
        self.0.with(|state| {
            if state.outbox.len() >= FULL_OUTBOX {
                state.wake_session();
            }
            if !state.outbox.is_empty() {
                return Poll::Ready(Some(std::mem::take(&mut state.outbox)));
            }
            if state.is_finished {
                return Poll::Ready(None);
            }
            state.transport = Some(task.waker().clone());
            Poll::Pending
        })
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        self.0.with(|state| {
            change(state);
            state.wake_session();
        });
    }
}

/// The session's end of a [`Pipe`].
pub struct ChannelStream(Pipe);

impl ChannelStream {
    /// It must be used by the task that `waker` wakes. That is woken by all news of the client,
    /// even while it reads nothing.
    pub fn new(pipe: Pipe, waker: Waker) -> Self {
        pipe.0.with(|state| state.session = Some(waker));
        Self(pipe)
    }

    fn with<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        self.0.0.with(act)
    }
}

impl Drop for ChannelStream {
    fn drop(&mut self) {
        self.with(|state| {
            state.is_finished = true;
            state.session = None;
            state.inbox = VecDeque::new();
            state.wake_transport();
        });
    }
}

impl AsyncRead for ChannelStream {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.with(|state| {
            if state.inbox.is_empty() {
                // A paste's worth of room is not kept for the rest of the visit.
                state.inbox.shrink_to(READ_BYTES);
                return if state.is_broken {
                    Poll::Ready(Err(io::ErrorKind::ConnectionReset.into()))
                } else if state.input_has_ended {
                    Poll::Ready(Ok(()))
                } else {
                    Poll::Pending
                };
            }
            let was_crowded = state.is_crowded();
            let (front, _) = state.inbox.as_slices();
            let count = front.len().min(buffer.remaining());
            buffer.put_slice(&front[..count]);
            state.inbox.drain(..count);
            if was_crowded && !state.is_crowded() {
                state.wake_transport();
            }
            Poll::Ready(Ok(()))
        })
    }
}

impl AsyncWrite for ChannelStream {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.with(|state| {
            if state.is_broken {
                return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
            }
            let room = FULL_OUTBOX - state.outbox.len();
            if room == 0 {
                return Poll::Pending;
            }
            let taken = &bytes[..bytes.len().min(room)];
            if !taken.is_empty() {
                state.outbox.extend(taken);
                state.wake_transport();
            }
            Poll::Ready(Ok(taken.len()))
        })
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
