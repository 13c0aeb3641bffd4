//! [`SshServer`]: the host key, the algorithms, and the threads.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{Algorithm, PrivateKey};
use russh::server::Config;
use russh::{MethodKind, Preferred, SshId};
use tokio::net::TcpStream;
use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

use super::handler::fingerprint;
use super::opening::VERSION_LINE;
use super::pipe::WINDOW_BYTES;
use super::transport::Transport;
use crate::hub::{ConnectionPermit, Hub};
use crate::lock::Lock;
use crate::model::Fingerprint;

/// The maximum input in one packet. The library keeps a buffer as large as the largest packet so
/// far.
const DATA_PACKET_BYTES: u32 = 4096;

/// What all SSH connections share.
pub struct SshServer {
    hub: Arc<Hub>,
    config: Arc<Config>,
    host_key: Fingerprint,
    threads: Handle,
    tasks: TaskTracker,
}

impl SshServer {
    /// Connections will run on `threads`, and be tracked in `tasks`.
    pub fn new(hub: Arc<Hub>, threads: Handle, tasks: TaskTracker) -> Arc<Self> {
        let key = PrivateKey::from(Ed25519Keypair::from_seed(&hub.host_key.0));
        Arc::new(Self {
            host_key: fingerprint(key.public_key().key_data()),
            config: Arc::new(config(key)),
            hub,
            threads,
            tasks,
        })
    }

    pub fn host_key(&self) -> Fingerprint {
        self.host_key
    }

    /// Moves a connection that has been admitted to the SSH threads, and serves it there.
    pub fn take_over(&self, stream: TcpStream, address: IpAddr, slot: ConnectionPermit) {
        let Ok(stream) = stream.into_std() else {
            return;
        };
        let transport = Transport {
            hub: self.hub.clone(),
            config: self.config.clone(),
            tasks: self.tasks.clone(),
            address,
            slot: Lock::new(slot),
        };
        let serve = async move {
            if let Ok(stream) = TcpStream::from_std(stream) {
                transport.serve(stream).await;
            }
        };
        self.tasks.spawn_on(serve, &self.threads);
    }
}

fn config(host_key: PrivateKey) -> Config {
    // Advertise the accepted signature algorithms, which exclude RSA with SHA-1.
    let mut signatures = Preferred::DEFAULT.key.into_owned();
    signatures.retain(|it| *it != Algorithm::Rsa { hash: None });
    let methods = [
        MethodKind::PublicKey,
        MethodKind::KeyboardInteractive,
        MethodKind::Password,
    ];
    Config {
        server_id: SshId::Standard(VERSION_LINE.into()),
        keys: vec![host_key],
        methods: methods[..].into(),
        preferred: Preferred {
            key: signatures.into(),
            ..Preferred::DEFAULT
        },
        // No delay is needed: there is no secret to guess, and every login starts with a rejected
        // `none`.
        auth_rejection_time: Duration::ZERO,
        window_size: WINDOW_BYTES,
        maximum_packet_size: DATA_PACKET_BYTES,
        // Keep waiting output in the pipe, where the backpressure logic can see it.
        event_buffer_size: 1,
        // The transport and the session have deadlines of their own.
        inactivity_timeout: None,
        ..Config::default()
    }
}
