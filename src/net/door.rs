//! The TCP door: one connection from its admission to its last byte.

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use socket2::SockRef;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::connection::Connection;
use super::proxy;
use crate::clock::Now;
use crate::hub::{Hub, Slot};
use crate::metrics::Limit;

/// How long a client has to read the last words and close its side.
const LINGER: Duration = Duration::from_secs(1);

pub struct Arrival {
    slot: Slot,
    address: IpAddr,
    /// The client's address is still to come, in a header.
    proxied: bool,
}

pub fn admit(hub: &Hub, mut slot: Slot, address: IpAddr) -> Result<Arrival, Limit> {
    let proxied = hub.gate.is_trusted_proxy(address);
    if !proxied {
        slot.admit(address, Now::read())?;
    }
    Ok(Arrival {
        slot,
        address,
        proxied,
    })
}

/// Writes the one line that says why. A new socket always has room for it.
pub fn refuse(hub: &Hub, stream: &TcpStream, limit: Limit) {
    hub.metrics.refused(limit);
    let line = match limit {
        Limit::Connections => {
            "Refused: the server is full (limits.connections). Try again later.\r\n"
        }
        Limit::ConnectionsPerAddress => {
            "Refused: too many from your address (limits.connections_per_address).\r\n"
        }
        Limit::Banned => "Refused: your address is banned.\r\n",
        Limit::ProxyHeader => "Refused: trusted_proxies must open with a PROXY header.\r\n",
        _ => {
            "Refused: the server has no file descriptors for more connections. Try again later.\r\n"
        }
    };
    let _ = SockRef::from(stream).send(line.as_bytes());
}

/// A task is as large as its largest stage, so the arguments and the rare stages are boxed.
pub async fn serve(arguments: Box<(Arc<Hub>, TcpStream, Arrival)>) {
    let Some((mut connection, _slot)) = Box::pin(open(arguments)).await else {
        return;
    };
    let ending = AssertUnwindSafe(connection.serve()).catch_unwind().await;
    let (stream, reset) = connection.finish(ending.ok());
    Box::pin(hang_up(stream, reset)).await;
}

async fn open(
    arguments: Box<(Arc<Hub>, TcpStream, Arrival)>,
) -> Option<(Connection<TcpStream>, Slot)> {
    let (
        hub,
        mut stream,
        Arrival {
            mut slot,
            mut address,
            proxied,
        },
    ) = *arguments;
    if proxied {
        let header = proxy::read_header(&mut stream)
            .await
            .map_err(|_| Limit::ProxyHeader);
        address = header.map_or(address, |client| client.unwrap_or(address));
        if let Err(limit) = header.and_then(|_| slot.admit(address, Now::read())) {
            refuse(&hub, &stream, limit);
            hang_up(stream, false).await;
            return None;
        }
    }
    Some((Connection::new(hub, stream, address)?, slot))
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
