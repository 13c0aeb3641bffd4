//! Both ends of the admin socket.

use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};

use super::actions;
use super::request::{Request, Response};
use crate::config::Source;
use crate::hub::Hub;
use crate::net::accept;

const FILE_NAME: &str = "admin.sock";
/// The operating system limits a Unix socket's path to about this length.
const MAX_PATH_BYTES: usize = 100;

const MAX_REQUEST_BYTES: u64 = 16 << 10;
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(5);
const ACTION_TIMEOUT: Duration = Duration::from_secs(120);

/// Calls `open` with the socket's path. If that is too long, it uses a shorter path through the
/// folder's file descriptor.
fn with_path<T>(folder: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let path = folder.join(FILE_NAME);
    if path.as_os_str().len() <= MAX_PATH_BYTES {
        return open(&path);
    }
    if !cfg!(target_os = "linux") {
        return Err(io::Error::other(format!(
            "its path is over {MAX_PATH_BYTES} bytes: give --data a shorter one"
        )));
    }
    let folder = File::open(folder)?;
    open(Path::new(&format!(
        "/proc/self/fd/{}/{FILE_NAME}",
        folder.as_raw_fd()
    )))
}

/// Sends a request to the server whose data is in `folder`.
pub fn call(folder: &Path, request: &Request) -> io::Result<Response> {
    let message = serde_json::to_vec(request)?;
    if message.len() as u64 > MAX_REQUEST_BYTES {
        return Ok(Response::Invalid(format!(
            "the request is too long: it has {} bytes, and the limit is {MAX_REQUEST_BYTES}",
            message.len()
        )));
    }
    let mut stream = with_path(folder, |path| std::os::unix::net::UnixStream::connect(path))?;
    stream.set_read_timeout(Some(ACTION_TIMEOUT))?;
    stream.set_write_timeout(Some(TRANSFER_TIMEOUT))?;
    stream.write_all(&message)?;
    stream.shutdown(std::net::Shutdown::Write)?;
    Ok(serde_json::from_reader(BufReader::new(stream))?)
}

/// The server's end. Its file is removed when it is dropped.
pub struct Socket {
    listener: UnixListener,
    path: PathBuf,
}

impl Socket {
    /// The caller holds the data folder's lock, so any existing socket file was left by a server
    /// that has exited, and can be replaced.
    pub fn bind(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE_NAME);
        let _ = fs::remove_file(&path);
        let socket = Self {
            listener: with_path(folder, |path| UnixListener::bind(path))?,
            path,
        };
        fs::set_permissions(&socket.path, Permissions::from_mode(0o600))?;
        Ok(socket)
    }

    /// Runs until it is dropped.
    pub async fn serve(self, hub: &Arc<Hub>, source: &Source) {
        let answer_or_log = async |stream| {
            if let Err(error) = answer(stream, hub, source).await {
                tracing::debug!("admin: {error}");
            }
        };
        accept::answer_each(|task| self.listener.poll_accept(task), answer_or_log).await;
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

async fn answer(mut stream: UnixStream, hub: &Arc<Hub>, source: &Source) -> io::Result<()> {
    // The socket file's permissions enforce this too, but they are set a moment after it is
    // created.
    let caller = stream.peer_cred()?.uid();
    if caller != 0 && caller != rustix::process::geteuid().as_raw() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut bytes = Vec::new();
    tokio::time::timeout(
        TRANSFER_TIMEOUT,
        (&mut stream)
            .take(MAX_REQUEST_BYTES)
            .read_to_end(&mut bytes),
    )
    .await??;
    let response = match serde_json::from_slice(&bytes) {
        Ok(request) => actions::perform(request, hub, source).await,
        Err(error) => Response::Invalid(format!(
            "the server cannot read the request ({error}); it may be from another release"
        )),
    };
    tokio::time::timeout(
        TRANSFER_TIMEOUT,
        stream.write_all(&serde_json::to_vec(&response)?),
    )
    .await?
}
