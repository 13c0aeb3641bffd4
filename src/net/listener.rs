//! Accepts connections, and refuses those that exceed a limit.

use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use socket2::{Domain, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

use super::accept::PAUSE_AFTER_ERROR;
use super::refusal::{close_refused, refuse};
use super::tcp::{self, Accepted, Port};
use crate::hub::{Denial, Hub};
use crate::metrics::Limit;

/// The kernel lowers it to `net.core.somaxconn`.
const BACKLOG: i32 = 16_384;
/// By default the buffer grows to megabytes, which hides a client that does not read.
const SEND_BUFFER_BYTES: usize = 32 << 10;
const KEEPALIVE: TcpKeepalive = TcpKeepalive::new()
    .with_time(Duration::from_secs(60))
    .with_interval(Duration::from_secs(20));
/// Keepalive stops while output is unacknowledged, as a WebSocket's ping is once its client has lost
/// the network. This ends such a connection about as soon as keepalive would have.
#[cfg(target_os = "linux")]
const UNACKNOWLEDGED_LIMIT: Duration = Duration::from_secs(240);
/// How many refused connections may stay open at once while their clients read the reason.
const MAX_LINGERING_REFUSALS: usize = 12;
/// File descriptors that are reserved for the store, the other ports and refused connections.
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
        // Accepted sockets inherit these options, which saves system calls for each connection.
        socket.set_tcp_nodelay(true)?;
        socket.set_tcp_keepalive(&KEEPALIVE)?;
        #[cfg(target_os = "linux")]
        socket.set_tcp_user_timeout(Some(UNACKNOWLEDGED_LIMIT))?;
        socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
        // Without this, the urgent byte of a telnet Synch is lost, and the next key is read in its
        // place.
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
pub fn raise_descriptor_limit(wanted: u32) -> u64 {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    // macOS reports no maximum, but may then refuse more than its `OPEN_MAX`. If both attempts
    // fail, the old limit stays, and is read below.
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

/// A port that accepts players.
pub struct Listener {
    socket: TcpListener,
    port: Port,
    /// How many connections the descriptors allow, on all ports together.
    capacity: u64,
    /// A spare descriptor. If descriptors run out anyway, it is closed to make room for one
    /// connection.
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
        let lingering = Arc::new(Semaphore::new(MAX_LINGERING_REFUSALS));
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
                    connections.spawn(tcp::serve(Box::new(Accepted {
                        hub,
                        stream,
                        slot,
                        peer,
                        port: self.port.clone(),
                    })));
                }
                Err(denial) => self.refuse(hub, stream, denial, &lingering),
            }
        }
    }

    /// Tells a client why it is refused. It is given time to read that only while few others are.
    fn refuse(&self, hub: &Hub, stream: TcpStream, denial: Denial, lingering: &Arc<Semaphore>) {
        let permit = lingering.clone().try_acquire_owned().ok();
        if let Port::Web(web) = &self.port
            && web.has_tls()
        {
            hub.metrics.refused(denial.limit());
            if let Some(permit) = permit {
                web.clone().refuse(stream, denial, permit);
            }
            return;
        }
        refuse(hub, &stream, self.port.door(), denial);
        if let Some(permit) = permit {
            tokio::spawn(async move {
                close_refused(stream, denial).await;
                drop(permit);
            });
        }
    }

    /// Handles a failed accept. If descriptors have run out, it frees the spare one to tell a
    /// client why it is refused.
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
