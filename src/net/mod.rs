//! Sockets and signals: the listeners, the connection loop, the admin socket and the metrics port. No game logic.

pub mod admin;
mod connection;
mod door;
mod http;
mod listener;
mod proxy;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::runtime::Builder;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::task::TaskTracker;

use crate::clock::Now;
use crate::config::{Config, ConfigError, Source};
use crate::hub::{Hub, StartError, ticker};

/// After a signal, connections have this long to say goodbye, and all is over by `EXIT_WITHIN`.
const GOODBYES_WITHIN: Duration = Duration::from_secs(2);
const EXIT_WITHIN: Duration = Duration::from_millis(4800);

/// Every move takes the hall's lock, so more would mostly wait for it.
const MOST_WORKERS: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("cannot {0}: {1}")]
    Io(String, std::io::Error),
    #[error("not everything could be saved: {0}")]
    Unsaved(String),
}

fn cannot(what: impl Into<String>) -> impl FnOnce(std::io::Error) -> ServeError {
    |error| ServeError::Io(what.into(), error)
}

/// Serves until SIGINT or SIGTERM, then saves.
pub fn serve(source: &Source, config: Config) -> Result<(), ServeError> {
    // The other cores are for the store, passwords and the solver. Workers that outnumber the work only wake each other.
    let workers = std::thread::available_parallelism()
        .map_or(1, |cores| (cores.get() / 2).clamp(1, MOST_WORKERS));
    let mut builder = if workers == 1 {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    };
    let runtime = builder
        .worker_threads(workers)
        .enable_all()
        .build()
        .map_err(cannot("start threads"))?;
    runtime.block_on(async {
        // Before anything slow, so that an early signal is not fatal.
        let listen = |kind| signal(kind).map_err(cannot("listen for signals"));
        let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
        let mut hangup = listen(SignalKind::hangup())?;
        // A file size limit then fails the write, as a full disk does, and does not kill the process.
        let _too_large = listen(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;

        let folder = (!source.no_data).then(|| config.data.clone());
        let (hub, writer) = Hub::open(config, folder.as_deref(), Now::read())?;
        let connections = TaskTracker::new();
        let served = match Ports::open(&hub, folder.as_deref()) {
            Ok(ports) => {
                let reloads = async {
                    while hangup.recv().await.is_some() {
                        // It logs what it did.
                        let _ = reload(&hub, source);
                    }
                };
                tokio::select! {
                    _ = async { tokio::join!(ports.serve(&hub, source, &connections), reloads) } => {}
                    _ = interrupt.recv() => {}
                    _ = terminate.recv() => {}
                    () = writer.has_died() => {}
                }
                tracing::info!("shutting down");
                Ok(())
            }
            Err(error) => Err(error),
        };

        let deadline = Instant::now() + EXIT_WITHIN;
        hub.close(Now::read());
        connections.close();
        let _ = tokio::time::timeout(GOODBYES_WITHIN, connections.wait()).await;
        served.and(hub.stop(writer, deadline).await.map_err(ServeError::Unsaved))
    })
}

struct Ports {
    game: listener::Listener,
    admin: Option<admin::Socket>,
    metrics: Option<tokio::net::TcpListener>,
}

impl Ports {
    fn open(hub: &Hub, folder: Option<&Path>) -> Result<Self, ServeError> {
        let config = hub.config();
        let bind = |address, what| {
            listener::bind(address).map_err(cannot(format!("listen on {address}{what}")))
        };
        let game = bind(config.listen.0, "")?;
        let metrics = config
            .metrics
            .map(|endpoint| bind(endpoint.0, " for metrics"))
            .transpose()?;
        let admin = folder.map(|folder| {
            admin::Socket::bind(folder).map_err(cannot(format!(
                "make the admin socket in {}",
                folder.display()
            )))
        });
        let admin = admin.transpose()?;
        if let Some(address) = metrics
            .as_ref()
            .and_then(|metrics| metrics.local_addr().ok())
        {
            tracing::info!("metrics on http://{address}/metrics");
        }
        let address = game.local_addr().map_err(cannot("read the port"))?;
        let game = listener::Listener::new(game, config.limits.connections);
        tracing::info!("listening on {address}");
        let host = if address.ip().is_unspecified() {
            "localhost".into()
        } else {
            address.ip().to_string()
        };
        tracing::info!("try: telnet {host} {}", address.port());
        Ok(Self {
            game,
            admin,
            metrics,
        })
    }

    /// Runs until it is dropped, which closes the ports.
    async fn serve(self, hub: &Arc<Hub>, source: &Source, connections: &TaskTracker) {
        use futures::future::OptionFuture;
        let admin = OptionFuture::from(self.admin.map(|socket| socket.serve(hub, source)));
        let metrics = OptionFuture::from(self.metrics.map(|listener| http::serve(listener, hub)));
        tokio::join!(
            self.game.serve(hub, connections),
            ticker::run(hub),
            admin,
            metrics
        );
    }
}

/// Reads the settings again and applies them whole or not at all. Returns the keys that need a restart.
fn reload(hub: &Hub, source: &Source) -> Result<Vec<&'static str>, ConfigError> {
    let mut config = source
        .load()
        .inspect_err(|error| tracing::error!("the old settings stay: {error}"))?;
    let fixed = config.keep_fixed_keys(&hub.config());
    hub.reconfigure(config);
    match fixed.is_empty() {
        true => tracing::info!("settings reloaded"),
        false => tracing::warn!(
            "settings reloaded; these need a restart: {}",
            fixed.join(", ")
        ),
    }
    Ok(fixed)
}
