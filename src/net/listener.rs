//! Accepting connections, also when there are too many.

use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use socket2::{Domain, Socket, TcpKeepalive, Type};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

use super::accept::PAUSE_AFTER_ERROR;
use super::refusal::{refuse, see_off};
use super::tcp::{self, Arrival, Port};
use crate::hub::{Denial, Hub};
use crate::metrics::Limit;

/// The kernel lowers it to `net.core.somaxconn`.
const BACKLOG: i32 = 16_384;
/// Left to itself the buffer grows to megabytes, and hides a client that does not read.
const SEND_BUFFER_BYTES: usize = 32 << 10;
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(60))
    .with_interval(Duration::from_secs(20));
/// Refused connections that may be waiting for their client to read why.
const POLITE_REFUSALS: usize = 12;
/// Descriptors that no player gets: for the store, the other ports and refusals.
const RESERVED_DESCRIPTORS: u64 = 40;

const MAC_OPEN_MAX: u64 = 10_240;

/// The unspecified IPv6 address serves IPv4 too, or IPv4 alone where there is no IPv6.
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let attempt = |address: SocketAddr| {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        socket.set_reuse_address(true)?;
        // Accepted sockets inherit these, which saves each connection the system calls.
        socket.set_tcp_nodelay(true)?;
        socket.set_tcp_keepalive(&KEEPALIVE)?;
        socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
        // Otherwise the urgent half of a telnet Synch goes missing, and the next key takes its place.
        socket.set_out_of_band_inline(true)?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG)?;
        TcpListener::from_std(socket.into())
    };
    attempt(address).or_else(|error| match Errno::from_io_error(&error) {
        Some(Errno::AFNOSUPPORT | Errno::PROTONOSUPPORT | Errno::ADDRNOTAVAIL)
            if address.ip() == Ipv6Addr::UNSPECIFIED =>
        {
            attempt((Ipv4Addr::UNSPECIFIED, address.port()).into())
        }
        _ => Err(error),
    })
}

/// Raises the descriptor limit as far as it may go, and says how many connections that allows.
pub fn make_room_for(wanted: u32) -> u64 {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    // A Mac says that there is no maximum, and then may refuse more than its `OPEN_MAX`. If both
    // fail, the limit read below is simply the old one.
    let raise_to = |current: u64| {
        setrlimit(
            Resource::Nofile,
            Rlimit {
                current: Some(current),
                maximum,
            },
        )
    };
    let _ = raise_to(maximum.unwrap_or(1 << 16)).or_else(|_| raise_to(MAC_OPEN_MAX));
    let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let capacity = descriptors - RESERVED_DESCRIPTORS.min(descriptors * 3 / 4);
    if capacity < wanted.into() {
        tracing::warn!(
            "the limit of {descriptors} file descriptors allows only {capacity} connections"
        );
    }
    capacity
}

/// A port that players come to.
pub struct Listener {
    socket: TcpListener,
    port: Port,
    /// How many connections the descriptors allow, on all ports together.
    capacity: u64,
    /// Closed to make room for one more, when descriptors run out all the same.
    spare: Option<File>,
}

impl Listener {
    pub fn new(socket: TcpListener, port: Port, capacity: u64) -> Self {
        Self {
            socket,
            port,
            capacity,
            spare: File::open("/dev/null").ok(),
        }
    }

    pub async fn serve(mut self, hub: &Arc<Hub>, connections: &TaskTracker) {
        let polite = Arc::new(Semaphore::new(POLITE_REFUSALS));
        loop {
            let (stream, peer) = match self.socket.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    self.recover(&error, hub).await;
                    continue;
                }
            };
            hub.metrics.accepted.inc();
            let address = peer.ip().to_canonical();
            let slot = hub
                .gate
                .reserve_slot(self.port.door(), self.capacity)
                .map_err(Denial::from);
            let admitted = slot.and_then(|mut slot| {
                let peer = self.port.admit(hub, &mut slot, address)?;
                Ok((slot, peer))
            });
            match admitted {
                Ok((slot, peer)) => {
                    let hub = hub.clone();
                    connections.spawn(tcp::serve(Box::new(Arrival {
                        hub,
                        stream,
                        slot,
                        peer,
                        port: self.port.clone(),
                    })));
                }
                Err(denial) => {
                    refuse(hub, &stream, self.port.door(), denial);
                    if let Ok(permit) = polite.clone().try_acquire_owned() {
                        tokio::spawn(async move {
                            see_off(stream, denial).await;
                            drop(permit);
                        });
                    }
                }
            }
        }
    }

    /// After a failed accept. With no descriptor left, the spare one lets a client be told so.
    async fn recover(&mut self, error: &io::Error, hub: &Hub) {
        if error.kind() == io::ErrorKind::ConnectionAborted {
            return;
        }
        if matches!(
            Errno::from_io_error(error),
            Some(Errno::MFILE | Errno::NFILE)
        ) {
            self.spare = None;
            let waiting =
                futures::FutureExt::now_or_never(self.socket.accept()).and_then(Result::ok);
            let refused = waiting.map(|(stream, _)| {
                refuse(hub, &stream, self.port.door(), Limit::Descriptors.into())
            });
            self.spare = File::open("/dev/null").ok();
            if refused.is_some() {
                return;
            }
        }
        tokio::time::sleep(PAUSE_AFTER_ERROR).await;
    }
}
