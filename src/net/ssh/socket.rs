//! The wrapper around the TCP stream that the SSH library reads from.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;
use tokio_util::sync::CancellationToken;

use super::pipe::CurrentPipe;

/// The packet size that RFC 4253 requires every server to accept. The library would accept 256 KiB,
/// and keep that memory.
pub const MAX_PACKET_BYTES: usize = 35_000;

/// The reading half of a socket. It stops reading while its pipe is full, and after an oversized packet.
pub struct Socket {
    pub stream: OwnedReadHalf,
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
