//! A TCP stream that keeps reading past telnet's urgent data.

use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// Telnet's IAC.
const COMMAND_START: u8 = 0xff;

/// A player's socket.
///
/// A telnet Synch is IAC followed by an urgent byte. The listener keeps urgent bytes inline, but
/// the kernel still ends a read just before one. tokio treats a short read as an empty socket, so
/// the keys after the Synch would wait for the next packet.
pub struct PlayerStream {
    stream: TcpStream,
    /// The last read ended with IAC, so more data may be waiting without a readiness event.
    may_have_more: bool,
}

impl PlayerStream {
    pub fn new(stream: TcpStream) -> Self {
        Self {
            stream,
            may_have_more: false,
        }
    }

    pub fn into_inner(self) -> TcpStream {
        self.stream
    }
}

impl AsyncRead for PlayerStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let filled = buffer.filled().len();
        if self.may_have_more {
            match (&*SockRef::from(&self.stream)).read(buffer.initialize_unfilled()) {
                Ok(count) => buffer.advance(count),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(error) => return Poll::Ready(Err(error)),
            }
        }
        if buffer.filled().len() == filled {
            self.may_have_more = false;
            ready!(Pin::new(&mut self.stream).poll_read(task, buffer))?;
        }
        // Once it has started reading directly, it continues until the socket is empty.
        self.may_have_more |= buffer.filled().last() == Some(&COMMAND_START);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for PlayerStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(task)
    }
}
