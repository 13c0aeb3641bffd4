//! The server process: its threads, its signals, and the order of startup and shutdown.

use std::io;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio_util::task::TaskTracker;

use super::error::{ServeError, cannot};
use super::https::Renewer;
use super::ports::Ports;
use super::reload::reload;
use super::ssh::SshServer;
use super::systemd;
use super::web::WebServer;
use crate::clock::Now;
use crate::config::{Config, DoorSetting, Source};
use crate::hub::{Hub, ticker};

/// After a signal, connections have this long to send their last message. The process exits within
/// `EXIT_TIMEOUT`.
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);
const EXIT_TIMEOUT: Duration = Duration::from_millis(4800);
/// Every move takes the hall's lock, so more threads would mostly wait for it.
const MAX_KEY_THREADS: usize = 4;

/// Serves until SIGINT or SIGTERM, then saves.
pub fn serve(source: &Source, config: Config) -> Result<(), ServeError> {
    let runtime = start_runtime().map_err(cannot("start threads"))?;
    // SSH, TLS handshakes and page rendering have their own threads, so that they never delay a key.
    let ssh = start_door_runtime(config.ssh, "ssh", key_threads())?;
    let web = start_door_runtime(config.web, "web", 1)?;
    let handle = |runtime: &Runtime| runtime.handle().clone();
    let threads = DoorThreads {
        ssh: ssh.as_ref().map(handle),
        web: web.as_ref().map(handle),
    };
    let served = runtime.block_on(run(source, config, threads));
    // Dropping the runtime would wait for a lookup of the certificate authority's name.
    if let Some(web) = web {
        web.shutdown_background();
    }
    served
}

/// The runtimes for SSH and the web, where those are enabled.
struct DoorThreads {
    ssh: Option<Handle>,
    web: Option<Handle>,
}

/// The threads that answer keys get half of the cores. The other half is for the store and slow
/// work, and idle threads would only waste time waking each other.
fn key_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    (cores / 2).clamp(1, MAX_KEY_THREADS)
}

fn start_runtime() -> io::Result<Runtime> {
    let threads = key_threads();
    let mut builder = if threads == 1 {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    };
    builder.worker_threads(threads).enable_all().build()
}

/// Returns `None` for a door that is off.
fn start_door_runtime(
    door: DoorSetting,
    name: &str,
    threads: usize,
) -> Result<Option<Runtime>, ServeError> {
    if door == DoorSetting::Off {
        return Ok(None);
    }
    let runtime = Builder::new_multi_thread()
        .worker_threads(threads)
        .thread_name(name)
        .enable_all()
        .build();
    runtime.map(Some).map_err(cannot("start threads"))
}

async fn run(source: &Source, config: Config, threads: DoorThreads) -> Result<(), ServeError> {
    // Install the handlers before anything slow, so that an early signal does not kill the process.
    let mut signals = Signals::listen().map_err(cannot("listen for signals"))?;
    let folder = (!source.no_data).then(|| config.data.clone());
    let (hub, writer) = Hub::open(config, folder.as_deref(), Now::read())?;
    let connections = TaskTracker::new();

    let served = match open_ports(&hub, folder.as_deref(), threads, &connections) {
        Ok(ports) => {
            systemd::notify_ready();
            let serving = async {
                tokio::select! {
                    () = ports.serve(&hub, source, &connections) => {}
                    () = ticker::run(&hub) => {}
                    () = signals.reload_until_stopped(&hub, source) => {}
                    () = writer.has_died() => {}
                }
            };
            // If one of these tasks panics, the server cannot continue, but it can still save.
            let outcome = AssertUnwindSafe(serving).catch_unwind().await;
            tracing::info!("shutting down");
            outcome.map_err(|_| ServeError::Panicked)
        }
        Err(error) => Err(error),
    };

    let deadline = Instant::now() + EXIT_TIMEOUT;
    // The bug that stopped the server may cause another panic here.
    let closed = catch_unwind(AssertUnwindSafe(|| hub.close(Now::read())));
    connections.close();
    let _ = tokio::time::timeout(GOODBYE_TIMEOUT, connections.wait()).await;
    hub.stop(writer, deadline)
        .await
        .map_err(ServeError::Unsaved)?;
    closed.map_err(|_| ServeError::Panicked)?;
    served
}

/// Opens the doors, and then starts getting a certificate if there is a domain.
fn open_ports(
    hub: &Arc<Hub>,
    folder: Option<&Path>,
    threads: DoorThreads,
    connections: &TaskTracker,
) -> Result<Ports, ServeError> {
    let config = hub.config();
    let renewer = config
        .domain
        .name()
        .map(|domain| Renewer::open(domain, &config, hub.metrics.clone()));
    let tls = renewer.as_ref().map(Renewer::server_config).transpose()?;
    let ssh = threads
        .ssh
        .map(|threads| SshServer::new(hub.clone(), threads, connections.clone()));
    let web = threads
        .web
        .clone()
        .map(|thread| WebServer::new(hub.clone(), tls, thread, connections.clone()));
    let ports = Ports::open(hub, folder, ssh, web)?;
    if let Some((renewer, thread)) = renewer.zip(threads.web) {
        thread.spawn(renewer.run());
    }
    Ok(ports)
}

/// The signals that the server handles.
struct Signals {
    interrupt: Signal,
    terminate: Signal,
    hangup: Signal,
    /// While this is held, a file size limit fails the write, as a full disk does, and does not
    /// kill the process.
    _file_too_large: Signal,
}

impl Signals {
    fn listen() -> io::Result<Self> {
        let file_too_large = SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw());
        Ok(Self {
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            hangup: signal(SignalKind::hangup())?,
            _file_too_large: signal(file_too_large)?,
        })
    }

    async fn reload_until_stopped(&mut self, hub: &Hub, source: &Source) {
        loop {
            tokio::select! {
                _ = self.interrupt.recv() => return,
                _ = self.terminate.recv() => return,
                // `reload` logs its own outcome.
                _ = self.hangup.recv() => drop(reload(hub, source)),
            }
        }
    }
}
