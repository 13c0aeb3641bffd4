//! The TCP stream as the SSH library gets it.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;

use super::pipe::Pipe;

/// The size that RFC 4253 has every server take. The library would take 256 KiB, and keep the room.
pub const MAX_PACKET_BYTES: usize = 35_000;

/// A socket that is not read while its pipe has no room, nor after a packet that is too large.
pub struct Socket {
    pub stream: TcpStream,
    pub pipe: Pipe,
    /// It is cancelled by such a packet.
    pub oversize: CancellationToken,
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        // A packet's length may be encrypted, but the library asks for all the rest of it at once.
        if buffer.remaining() > MAX_PACKET_BYTES {
            self.oversize.cancel();
            return Poll::Pending;
        }
        ready!(self.pipe.poll_room(task));
        Pin::new(&mut self.stream).poll_read(task, buffer)
    }
}

impl AsyncWrite for Socket {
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
