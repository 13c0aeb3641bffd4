//! Telling systemd that the server has started, as sd_notify(3) describes.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;

use socket2::{Domain, SockAddr, Socket, Type};

/// Does nothing unless the service manager has set `NOTIFY_SOCKET`.
pub fn notify_ready() {
    if let Some(address) = std::env::var_os("NOTIFY_SOCKET")
        && let Err(error) = send(&address, b"READY=1")
    {
        tracing::warn!("cannot tell systemd that the server is ready: {error}");
    }
}

fn send(address: &OsStr, message: &[u8]) -> io::Result<()> {
    let mut path = address.as_bytes().to_vec();
    // `@` stands for the zero byte that starts an address in the abstract namespace.
    if let Some(first @ b'@') = path.first_mut() {
        *first = 0;
    }
    let socket = Socket::new(Domain::UNIX, Type::DGRAM, None)?;
    socket.set_write_timeout(Some(std::time::Duration::from_secs(5)))?;
    socket.send_to(message, &SockAddr::unix(OsStr::from_bytes(&path))?)?;
    Ok(())
}
