//! Opens listening sockets, and finds how many connections the process may hold.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use socket2::{Domain, Socket, TcpKeepalive, Type};
use tokio::net::TcpListener;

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
/// File descriptors that are reserved for the store, the other ports and refused connections.
const RESERVED_DESCRIPTORS: u64 = 64;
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
