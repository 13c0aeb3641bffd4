//! Tells a client why it is refused, and closes sockets without losing their last output.

use std::time::Duration;

use hyper::StatusCode;
use socket2::SockRef;
use tokio::io::{AsyncWriteExt, Interest};
use tokio::net::TcpStream;

use super::first_bytes::{Protocol, protocol_of};
use super::{http, ssh};
use crate::door_kind::DoorKind;
use crate::hub::{Denial, Hub};
use crate::metrics::Limit;

/// How long a client has to read the last output and close its side.
pub const LINGER: Duration = Duration::from_secs(1);
/// How long to wait for an SSH version line, which a client sends as soon as it has connected.
const SSH_VERSION_WAIT: Duration = Duration::from_millis(50);

/// Counts a refusal, and writes one line with the reason. A new socket's buffer always has room for
/// it.
pub fn refuse(hub: &Hub, stream: &TcpStream, door: DoorKind, denial: Denial) {
    hub.metrics.refused(denial.limit());
    let _ = SockRef::from(stream).send(message(door, denial).as_bytes());
}

/// The refusal in the door's protocol.
pub fn message(door: DoorKind, denial: Denial) -> String {
    match door {
        DoorKind::Web => http::refusal_bytes(http_status(denial), &reason(denial)),
        DoorKind::Telnet | DoorKind::Ssh => format!("{}\r\n", reason(denial)),
    }
}

/// Closes a refused connection. An SSH client hides any line that comes before the server's
/// version, so the reason is repeated as an SSH message.
pub async fn close_refused(stream: TcpStream, denial: Denial) {
    if protocol_of(&stream, SSH_VERSION_WAIT).await == Some(Protocol::Ssh) {
        let _ = SockRef::from(&stream).send(&ssh::refusal(&reason(denial)));
    }
    close_gracefully(stream, false).await;
}

pub fn http_status(denial: Denial) -> StatusCode {
    match denial {
        Denial::Banned(_) => StatusCode::FORBIDDEN,
        Denial::Limit(Limit::ConnectionsPerAddress) => StatusCode::TOO_MANY_REQUESTS,
        Denial::Limit(_) => StatusCode::SERVICE_UNAVAILABLE,
    }
}

pub fn reason(denial: Denial) -> String {
    let why = match denial {
        Denial::Banned(term) => &format!("your address is banned {term}."),
        Denial::Limit(Limit::Connections) => {
            "the server is full (limits.connections). Try again later."
        }
        Denial::Limit(Limit::ConnectionsPerAddress) => {
            "too many connections from your address (limits.connections_per_address)."
        }
        Denial::Limit(Limit::SshConnections) => {
            "too many SSH connections (limits.ssh_connections). Use telnet, or try again later."
        }
        Denial::Limit(Limit::ProxyHeader) => {
            "a connection from trusted_proxies must start with a PROXY header."
        }
        Denial::Limit(_) => {
            "the server has no file descriptors for more connections. Try again later."
        }
    };
    format!("Refused: {why}")
}

/// Closes a connection gracefully. Closing with unread input would reset it, and some clients then
/// lose the last lines. So this shuts down the write side, and discards input until the client
/// closes too.
///
/// If the client stays open and `reset` is set, the connection is reset. OpenBSD nc would otherwise
/// wait for one more Enter.
pub async fn close_gracefully(mut stream: TcpStream, reset: bool) {
    let drained = tokio::time::timeout(LINGER, async {
        // After TLS has closed, this side is shut down already.
        let _ = stream.shutdown().await;
        while stream.ready(Interest::READABLE).await.is_ok() {
            // This is a separate statement so that the buffer is not held across an await, which
            // would make it part of the future.
            let read = stream.try_read(&mut [0; 16 << 10]);
            match read {
                Ok(0) => break,
                Err(error) if error.kind() != std::io::ErrorKind::WouldBlock => return Err(error),
                _ => tokio::task::coop::consume_budget().await,
            }
        }
        Ok(())
    });
    if drained.await.is_err() && reset {
        let _ = SockRef::from(&stream).set_linger(Some(Duration::ZERO));
    }
}
