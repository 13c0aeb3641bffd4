//! The wrapper around the TCP stream that the SSH library reads from.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;

use super::pipe::CurrentPipe;

/// The packet size that RFC 4253 requires every server to accept. The library would accept 256 KiB,
/// and keep that memory.
pub const MAX_PACKET_BYTES: usize = 35_000;

/// A socket that stops reading while its pipe is full, and after an oversized packet.
pub struct Socket {
    pub stream: TcpStream,
    pub pipe: CurrentPipe,
    /// This token is cancelled when an oversized packet arrives.
    pub oversize: CancellationToken,
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        // A packet's length field may be encrypted, but the library reads the rest of the packet in
        // one call, so the buffer's size reveals the length.
        if buffer.remaining() > MAX_PACKET_BYTES {
            self.oversize.cancel();
            return Poll::Pending;
        }
        ready!(self.pipe.get().poll_room(task));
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
