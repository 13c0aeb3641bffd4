//! One TCP connection, from its admission to its last byte.

use std::net::IpAddr;
use std::sync::Arc;

use tokio::net::TcpStream;

use super::connection::Connection;
use super::first_bytes::{Protocol, protocol_of};
use super::proxy;
use super::refusal::{close_gracefully, close_refused, refuse};
use super::ssh::SshServer;
use super::stream::PlayerStream;
use super::web::{WebServer, redirect_to_web};
use crate::clock::Now;
use crate::door::telnet::{SCRIPT_DETECTION_TIME, TelnetDoor};
use crate::door_kind::DoorKind;
use crate::hub::{ConnectionPermit, Denial, Hub};
use crate::metrics::Limit;

/// What a port is for.
#[derive(Clone)]
pub enum Port {
    /// Telnet, nc and pipes, and SSH too if that door is open.
    Game(Option<Arc<SshServer>>),
    Ssh(Arc<SshServer>),
    Web(Arc<WebServer>),
    /// Plain HTTP, on a server that has HTTPS.
    Redirect,
}

impl Port {
    /// The door that a connection is counted under until its protocol is known.
    pub fn door(&self) -> DoorKind {
        match self {
            Self::Game(_) | Self::Ssh(_) => DoorKind::Telnet,
            Self::Web(_) | Self::Redirect => DoorKind::Web,
        }
    }

    /// Counts a connection against its address. For a trusted proxy that happens later, when a
    /// header names the client.
    pub fn admit(
        &self,
        hub: &Hub,
        slot: &mut ConnectionPermit,
        address: IpAddr,
    ) -> Result<Peer, Denial> {
        let is_proxy = match self {
            Self::Game(_) | Self::Ssh(_) => hub.gate.is_trusted_proxy(address),
            Self::Web(_) => hub.config().is_web_proxy(address),
            Self::Redirect => false,
        };
        if is_proxy {
            return Ok(Peer::Proxy(address));
        }
        match self.door() {
            DoorKind::Web => slot.admit_page(address, Now::read())?,
            _ => slot.admit_player(address, Now::read())?,
        }
        Ok(Peer::Client(address))
    }
}

/// An accepted connection that has passed the limits checked so far.
pub struct Accepted {
    pub hub: Arc<Hub>,
    pub stream: TcpStream,
    pub slot: ConnectionPermit,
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

/// An admitted client that speaks neither SSH nor HTTP.
struct TelnetClient {
    hub: Arc<Hub>,
    stream: TcpStream,
    slot: ConnectionPermit,
    address: IpAddr,
    connected_at: Now,
}

impl TelnetClient {
    fn into_connection(self) -> (Connection<PlayerStream, TelnetDoor>, ConnectionPermit) {
        let metrics = self.hub.metrics.clone();
        let door = TelnetDoor::new(self.hub, self.address, self.connected_at);
        (
            Connection::new(PlayerStream::new(self.stream), door, metrics),
            self.slot,
        )
    }
}

/// Serves one connection.
///
/// The task is much of a player's memory. So the stages have scopes of their own, which lets them
/// share their space, and the argument and the rare HTTP stage are boxed.
pub async fn serve(accepted: Box<Accepted>) {
    let Some(client) = open(accepted).await else {
        return;
    };
    let (finished, _slot) = {
        let (mut connection, slot) = client.into_connection();
        let ending = connection.serve().await;
        (connection.finish(ending), slot)
    };
    close_gracefully(finished.stream.into_inner(), finished.needs_reset).await;
}

/// Admits a connection and detects its protocol. Returns `None` if the client was refused, was
/// redirected, or was handed to SSH or the web.
async fn open(accepted: Box<Accepted>) -> Option<TelnetClient> {
    let Accepted {
        hub,
        mut stream,
        mut slot,
        peer,
        port,
    } = *accepted;
    let (ssh, is_only_ssh) = match port {
        Port::Game(ssh) => (ssh, false),
        Port::Ssh(ssh) => (Some(ssh), true),
        Port::Web(web) => {
            let (Peer::Client(address) | Peer::Proxy(address)) = peer;
            web.take_over(stream, address, slot);
            return None;
        }
        Port::Redirect => {
            Box::pin(redirect_to_web(&hub, stream)).await;
            return None;
        }
    };
    let admitted = match peer {
        Peer::Client(address) => Ok(address),
        Peer::Proxy(proxy) => admit_from_header(&mut stream, &mut slot, proxy).await,
    };
    let address = match admitted {
        Ok(address) => address,
        Err(denial) => {
            refuse_and_close(&hub, stream, denial).await;
            return None;
        }
    };
    tracing::debug!(%address, "connected");
    // The telnet door sends nothing at first anyway, so waiting for another protocol adds no delay.
    let connected_at = Now::read();
    let protocol = if is_only_ssh {
        Some(Protocol::Ssh)
    } else {
        protocol_of(&stream, SCRIPT_DETECTION_TIME).await
    };
    let ssh = match (protocol, ssh) {
        (Some(Protocol::Ssh), Some(ssh)) => ssh,
        (Some(Protocol::Http), _) => {
            Box::pin(redirect_to_web(&hub, stream)).await;
            return None;
        }
        _ => {
            return Some(TelnetClient {
                hub,
                stream,
                slot,
                address,
                connected_at,
            });
        }
    };
    match slot.admit_ssh() {
        Ok(()) => ssh.take_over(stream, address, slot),
        Err(denial) => refuse_and_close(&hub, stream, denial).await,
    }
    None
}

async fn refuse_and_close(hub: &Hub, stream: TcpStream, denial: Denial) {
    refuse(hub, &stream, DoorKind::Telnet, denial);
    close_refused(stream, denial).await;
}

/// Counts the client that a proxy names against the limits, and returns its address.
async fn admit_from_header(
    stream: &mut TcpStream,
    slot: &mut ConnectionPermit,
    proxy: IpAddr,
) -> Result<IpAddr, Denial> {
    let client = proxy::read_header(stream).await;
    let address = client.map_err(|_| Limit::ProxyHeader)?.unwrap_or(proxy);
    slot.admit_player(address, Now::read())?;
    Ok(address)
}
