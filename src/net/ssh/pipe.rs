//! The bounded buffers between an SSH connection's transport and its session.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::door::READ_BYTES;
use crate::lock::Lock;

/// The SSH flow-control window: how much a client may send before it must wait for a window update.
pub const WINDOW_BYTES: u32 = 16 << 10;
/// The window for a client whose input is piling up. The library cannot close a window completely.
const MIN_WINDOW: u32 = 2;
const INBOX_BACKLOG: usize = 16 << 10;
/// Only a client that ignores its window can fill the inbox this far.
const FULL_INBOX: usize = 64 << 10;
const FULL_OUTBOX: usize = 8 << 10;

/// Input on its way to the session, and output on its way to the client.
///
/// The library buffers everything that arrives, so the only way to apply backpressure is to stop
/// reading the socket. But the client's window updates arrive on that socket too, behind its input,
/// and a session reads nothing until its output is sent. To avoid a deadlock, the socket is still
/// read while output is waiting, and a narrowed window then keeps the inbox small.
#[derive(Clone, Default)]
pub struct Pipe(Arc<Lock<State>>);

/// The pipe of a connection's latest channel, which decides whether the socket is read.
#[derive(Clone, Default)]
pub struct CurrentPipe(Arc<Lock<Pipe>>);

impl CurrentPipe {
    pub fn get(&self) -> Pipe {
        self.0.with(|pipe| pipe.clone())
    }

    pub fn set(&self, pipe: Pipe) {
        self.0.with(|current| *current = pipe);
    }
}

#[derive(Default)]
struct State {
    inbox: VecDeque<u8>,
    outbox: Vec<u8>,
    input_has_ended: bool,
    /// The client has closed the channel, or has disconnected.
    is_disconnected: bool,
    /// The session has ended. The outbox may still hold its output.
    is_finished: bool,
    session: Option<Waker>,
    transport: Option<Waker>,
}

impl State {
    fn has_backlog(&self) -> bool {
        self.inbox.len() >= INBOX_BACKLOG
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

// These methods are for the transport.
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

    /// Records that the client has disconnected, so that the session's reads and writes fail.
    pub fn mark_disconnected(&self) {
        self.change(|state| state.is_disconnected = true);
    }

    pub fn is_disconnected(&self) -> bool {
        self.0.with(|state| state.is_disconnected)
    }

    /// Whether the session has ended.
    pub fn is_finished(&self) -> bool {
        self.0.with(|state| state.is_finished)
    }

    /// Wakes the session for an event that is not input, such as a window resize.
    pub fn wake_session(&self) {
        self.change(|_| ());
    }

    /// Whether input is piling up.
    pub fn has_backlog(&self) -> bool {
        self.0.with(|state| state.has_backlog())
    }

    /// The window that the client should have next.
    pub fn window(&self) -> u32 {
        if self.has_backlog() {
            MIN_WINDOW
        } else {
            WINDOW_BYTES
        }
    }

    /// Returns `Ready` when the socket may be read.
    pub fn poll_room(&self, task: &Context) -> Poll<()> {
        self.0.with(|state| {
            let output_waits = state.outbox.len() >= FULL_OUTBOX;
            if !state.has_backlog() || (output_waits && state.inbox.len() < FULL_INBOX) {
                return Poll::Ready(());
            }
            state.transport = Some(task.waker().clone());
            Poll::Pending
        })
    }

    /// Takes all pending output. Returns `None` once the session has ended and no output is left.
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
    /// Only the task that `waker` wakes may use the stream. That task is woken by every client
    /// event, even while it is not reading.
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
                // Release the memory that a large paste needed.
                state.inbox.shrink_to(READ_BYTES);
                return if state.is_disconnected {
                    Poll::Ready(Err(io::ErrorKind::ConnectionReset.into()))
                } else if state.input_has_ended {
                    Poll::Ready(Ok(()))
                } else {
                    Poll::Pending
                };
            }
            let had_backlog = state.has_backlog();
            let (front, _) = state.inbox.as_slices();
            let count = front.len().min(buffer.remaining());
            buffer.put_slice(&front[..count]);
            state.inbox.drain(..count);
            if had_backlog && !state.has_backlog() {
                state.wake_transport();
            }
            Poll::Ready(Ok(()))
        })
    }
}

impl AsyncWrite for ChannelStream {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.with(|state| {
            if state.is_disconnected {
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
