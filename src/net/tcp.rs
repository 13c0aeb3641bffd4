//! One TCP connection, from its admission to its last byte.

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::connection::{Connection, Ending};
use super::proxy;
use super::stream::PlayerStream;
use crate::clock::Now;
use crate::door::telnet::TelnetDoor;
use crate::hub::{Denial, Hub, Slot};
use crate::metrics::Limit;

/// How long a client has to read the last words and close its side.
const LINGER: Duration = Duration::from_secs(1);

/// A connection that is within the limits so far.
pub struct Arrival {
    pub hub: Arc<Hub>,
    pub stream: TcpStream,
    pub slot: Slot,
    pub peer: Peer,
}

/// What is at the other end of a socket.
#[derive(Clone, Copy)]
pub enum Peer {
    Client(IpAddr),
    /// A trusted proxy, which has yet to name its client.
    Proxy(IpAddr),
}

/// Counts a connection against its address, unless that is still to come in a header.
pub fn admit(hub: &Hub, slot: &mut Slot, address: IpAddr) -> Result<Peer, Denial> {
    if hub.gate.is_trusted_proxy(address) {
        return Ok(Peer::Proxy(address));
    }
    slot.admit(address, Now::read())?;
    Ok(Peer::Client(address))
}

/// Writes the one line that says why. A new socket always has room for it.
pub fn refuse(hub: &Hub, stream: &TcpStream, denial: Denial) {
    hub.metrics.refused(denial.limit());
    let why = match denial {
        Denial::Banned(term) => &format!("your address is banned {term}."),
        Denial::Limit(Limit::Connections) => {
            "the server is full (limits.connections). Try again later."
        }
        Denial::Limit(Limit::ConnectionsPerAddress) => {
            "too many from your address (limits.connections_per_address)."
        }
        Denial::Limit(Limit::ProxyHeader) => "trusted_proxies must open with a PROXY header.",
        Denial::Limit(_) => {
            "the server has no file descriptors for more connections. Try again later."
        }
    };
    let line = format!("Refused: {why}\r\n");
    let _ = SockRef::from(stream).send(line.as_bytes());
}

/// A task is as large as its largest stage, so the argument and the rare stages are boxed.
pub async fn serve(arrival: Box<Arrival>) {
    let Some((mut connection, _slot)) = Box::pin(open(arrival)).await else {
        return;
    };
    let ending = AssertUnwindSafe(connection.serve()).catch_unwind().await;
    let finished = connection.finish(ending.unwrap_or(Ending::Panicked));
    Box::pin(hang_up(finished.stream.into_inner(), finished.needs_reset)).await;
}

/// `None` if a proxy's client is refused.
async fn open(arrival: Box<Arrival>) -> Option<(Connection<PlayerStream, TelnetDoor>, Slot)> {
    let Arrival {
        hub,
        mut stream,
        mut slot,
        peer,
    } = *arrival;
    let admitted = match peer {
        Peer::Client(address) => Ok(address),
        Peer::Proxy(proxy) => admit_from_header(&mut stream, &mut slot, proxy).await,
    };
    let address = match admitted {
        Ok(address) => address,
        Err(denial) => {
            refuse(&hub, &stream, denial);
            hang_up(stream, false).await;
            return None;
        }
    };
    tracing::debug!(%address, "connected");
    let metrics = hub.metrics.clone();
    let door = TelnetDoor::new(hub, address, Now::read());
    Some((
        Connection::new(PlayerStream::new(stream), door, metrics),
        slot,
    ))
}

/// Counts the client that a proxy names against the limits, and returns its address.
async fn admit_from_header(
    stream: &mut TcpStream,
    slot: &mut Slot,
    proxy: IpAddr,
) -> Result<IpAddr, Denial> {
    let client = proxy::read_header(stream).await;
    let address = client.map_err(|_| Limit::ProxyHeader)?.unwrap_or(proxy);
    slot.admit(address, Now::read())?;
    Ok(address)
}

/// Closing with input unread would reset the connection, and some clients then lose the last lines. So the
/// write side is shut and input is thrown away until the client closes too.
///
/// If it does not, `reset` tells it the hard way: OpenBSD nc would otherwise wait for one more Enter.
pub async fn hang_up(mut stream: TcpStream, reset: bool) {
    let drained = tokio::time::timeout(LINGER, async {
        stream.shutdown().await?;
        while stream.ready(tokio::io::Interest::READABLE).await.is_ok() {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connections_task_stays_small() {
        fn size_of_result<A, R>(_: fn(A) -> R) -> usize {
            size_of::<R>()
        }
        assert!(size_of_result(serve) <= 1150, "{}", size_of_result(serve));
        assert!(
            size_of_result(|stream| hang_up(stream, true)) <= 600,
            "every connection has one at a shutdown"
        );
    }
}
