//! Accepts connections, and refuses those that exceed a limit.

use std::fs::File;
use std::io;

use std::sync::Arc;

use rustix::io::Errno;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

use super::accept::PAUSE_AFTER_ERROR;
use super::refusal::{close_refused, refuse};
use super::tcp::{self, Accepted, Port};
use crate::hub::{ConnectionPermit, Denial, Hub};
use crate::metrics::Limit;

/// How many refused connections may stay open at once, on all ports together, while their clients read the reason.
static LINGERING_REFUSALS: Semaphore = Semaphore::const_new(12);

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
            let slot = ConnectionPermit::reserve(&hub.gate, self.port.door(), self.capacity)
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
                Err(denial) => self.refuse(hub, stream, denial),
            }
        }
    }

    /// Tells a client why it is refused. It is given time to read that only while few others are.
    fn refuse(&self, hub: &Hub, stream: TcpStream, denial: Denial) {
        let permit = LINGERING_REFUSALS.try_acquire().ok();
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
