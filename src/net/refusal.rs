//! Telling a client why it is not let in, and closing a socket so that its last words arrive.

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

/// How long a client has to read the last words and close its side.
const LINGER: Duration = Duration::from_secs(1);
/// An SSH client speaks as soon as it has connected.
const SSH_SPEAKS_WITHIN: Duration = Duration::from_millis(50);

/// Counts a refusal, and writes the one line that says why. A new socket always has room for it.
pub fn refuse(hub: &Hub, stream: &TcpStream, door: DoorKind, denial: Denial) {
    hub.metrics.refused(denial.limit());
    let line = match door {
        DoorKind::Web => http::refusal_bytes(http_status(denial), &reason(denial)),
        DoorKind::Telnet | DoorKind::Ssh => format!("{}\r\n", reason(denial)),
    };
    let _ = SockRef::from(stream).send(line.as_bytes());
}

/// Closes a connection that has been refused. An SSH client shows no line that comes before the
/// server's version, so it is told again in its own protocol.
pub async fn see_off(stream: TcpStream, denial: Denial) {
    if protocol_of(&stream, SSH_SPEAKS_WITHIN).await == Some(Protocol::Ssh) {
        let _ = SockRef::from(&stream).send(&ssh::refusal(&reason(denial)));
    }
    hang_up(stream, false).await;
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
            "too many from your address (limits.connections_per_address)."
        }
        Denial::Limit(Limit::SshConnections) => {
            "the SSH door is full (limits.ssh_connections). Try telnet, or again later."
        }
        Denial::Limit(Limit::ProxyHeader) => "trusted_proxies must open with a PROXY header.",
        Denial::Limit(_) => {
            "the server has no file descriptors for more connections. Try again later."
        }
    };
    format!("Refused: {why}")
}

/// Closing with input unread would reset the connection, and some clients then lose the last lines. So the
/// write side is shut and input is thrown away until the client closes too.
///
/// If it does not, `reset` tells it the hard way: OpenBSD nc would otherwise wait for one more Enter.
pub async fn hang_up(mut stream: TcpStream, reset: bool) {
    let drained = tokio::time::timeout(LINGER, async {
        stream.shutdown().await?;
        while stream.ready(Interest::READABLE).await.is_ok() {
            // Its own statement, so that the buffer is not held across an await and stays out of the future.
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
