//! One TCP connection, from its admission to its last byte.

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use tokio::net::TcpStream;

use super::connection::{Connection, Ending};
use super::proxy;
use super::refusal::{hang_up, refuse, see_off};
use super::ssh::{self, SshServer};
use super::stream::PlayerStream;
use crate::clock::Now;
use crate::door::telnet::{FIRST_WORDS, TelnetDoor};
use crate::hub::{Denial, Hub, Slot};
use crate::metrics::Limit;

/// What a port is for.
#[derive(Clone)]
pub enum Port {
    /// Telnet, nc and pipes, and SSH too if that door is open.
    Game(Option<Arc<SshServer>>),
    Ssh(Arc<SshServer>),
}

/// A connection that is within the limits so far.
pub struct Arrival {
    pub hub: Arc<Hub>,
    pub stream: TcpStream,
    pub slot: Slot,
    pub peer: Peer,
    pub port: Port,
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

/// A task is as large as its largest stage, so the argument and the rare stages are boxed.
pub async fn serve(arrival: Box<Arrival>) {
    let Some((mut connection, _slot)) = Box::pin(open(arrival)).await else {
        return;
    };
    let ending = AssertUnwindSafe(connection.serve()).catch_unwind().await;
    let finished = connection.finish(ending.unwrap_or(Ending::Panicked));
    Box::pin(hang_up(finished.stream.into_inner(), finished.needs_reset)).await;
}

/// `None` if the client is refused, or has gone on to the SSH door.
async fn open(arrival: Box<Arrival>) -> Option<(Connection<PlayerStream, TelnetDoor>, Slot)> {
    let Arrival {
        hub,
        mut stream,
        mut slot,
        peer,
        port,
    } = *arrival;
    let admitted = match peer {
        Peer::Client(address) => Ok(address),
        Peer::Proxy(proxy) => admit_from_header(&mut stream, &mut slot, proxy).await,
    };
    let address = match admitted {
        Ok(address) => address,
        Err(denial) => {
            turn_away(&hub, stream, denial).await;
            return None;
        }
    };
    tracing::debug!(%address, "connected");
    // The telnet door sends nothing in its first moments, so looking for SSH in them delays nobody.
    let connected_at = Now::read();
    let ssh = match port {
        Port::Ssh(ssh) => ssh,
        Port::Game(Some(ssh)) if ssh::opens_with_ssh(&stream, FIRST_WORDS).await => ssh,
        Port::Game(_) => {
            let metrics = hub.metrics.clone();
            let door = TelnetDoor::new(hub, address, connected_at);
            return Some((
                Connection::new(PlayerStream::new(stream), door, metrics),
                slot,
            ));
        }
    };
    match slot.admit_ssh() {
        Ok(()) => ssh.take_over(stream, address, slot),
        Err(denial) => turn_away(&hub, stream, denial).await,
    }
    None
}

async fn turn_away(hub: &Hub, stream: TcpStream, denial: Denial) {
    refuse(hub, &stream, denial);
    see_off(stream, denial).await;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connections_task_stays_small() {
        fn size_of_result<A, R>(_: fn(A) -> R) -> usize {
            size_of::<R>()
        }
        assert!(size_of_result(serve) <= 1200, "{}", size_of_result(serve));
        assert!(
            size_of_result(|stream| hang_up(stream, true)) <= 600,
            "every connection has one at a shutdown"
        );
    }
}
