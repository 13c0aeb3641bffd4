//! Opening and serving all that the server listens on.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use futures::future::OptionFuture;
use tokio::net::TcpListener;
use tokio_util::task::TaskTracker;

use super::error::{ServeError, cannot};
use super::listener::{self, Listener};
use super::{admin, http};
use crate::config::Source;
use crate::hub::Hub;

/// The game port, and the operator's two if they are wanted.
pub struct Ports {
    game: Listener,
    admin: Option<admin::Socket>,
    metrics: Option<TcpListener>,
}

impl Ports {
    /// Opens them all or none, and logs where they are. The admin socket is in the data `folder`.
    pub fn open(hub: &Hub, folder: Option<&Path>) -> Result<Self, ServeError> {
        let config = hub.config();
        let game = bind(config.listen.0, "")?;
        let metrics = config
            .metrics
            .map(|it| bind(it.0, " for metrics"))
            .transpose()?;
        let admin = folder.map(bind_admin).transpose()?;

        if let Some(Ok(address)) = metrics.as_ref().map(TcpListener::local_addr) {
            tracing::info!("metrics on http://{address}/metrics");
        }
        let address = game.local_addr().map_err(cannot("read the port"))?;
        let game = Listener::new(game, config.limits.connections);
        tracing::info!("listening on {address}");
        if address.ip().is_unspecified() {
            tracing::info!("try: telnet localhost {}", address.port());
        } else {
            tracing::info!("try: telnet {} {}", address.ip(), address.port());
        }
        Ok(Self {
            game,
            admin,
            metrics,
        })
    }

    /// Runs until it is dropped, which closes the ports.
    pub async fn serve(self, hub: &Arc<Hub>, source: &Source, connections: &TaskTracker) {
        let admin = self.admin.map(|socket| socket.serve(hub, source));
        let metrics = self.metrics.map(|listener| http::serve(listener, hub));
        tokio::join!(
            self.game.serve(hub, connections),
            OptionFuture::from(admin),
            OptionFuture::from(metrics)
        );
    }
}

fn bind(address: SocketAddr, purpose: &str) -> Result<TcpListener, ServeError> {
    listener::bind(address).map_err(cannot(format!("listen on {address}{purpose}")))
}

fn bind_admin(folder: &Path) -> Result<admin::Socket, ServeError> {
    let what = format!("make the admin socket in {}", folder.display());
    admin::Socket::bind(folder).map_err(cannot(what))
}
