//! Opens and serves all the ports that the server listens on.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use futures::future::OptionFuture;
use tokio::net::TcpListener;
use tokio_util::task::TaskTracker;

use super::error::{ServeError, cannot};
use super::listener::{self, Listener};
use super::ssh::SshServer;
use super::tcp::Port;
use super::web::WebServer;
use super::{admin, metrics_port};
use crate::config::{Config, DoorSetting, Source};
use crate::hub::{Hub, SshAddress};

const DEFAULT_WEB_PORT: u16 = 4380;

/// The game port, and the other ports that are enabled.
pub struct Ports {
    game: Listener,
    /// The dedicated SSH port, if there is one.
    ssh: Option<Listener>,
    web: Option<Listener>,
    admin: Option<admin::Socket>,
    metrics: Option<TcpListener>,
}

impl Ports {
    /// Opens all the ports or none, and logs their addresses. The admin socket is in the data
    /// `folder`.
    pub fn open(
        hub: &Hub,
        folder: Option<&Path>,
        ssh: Option<Arc<SshServer>>,
        web: Option<Arc<WebServer>>,
    ) -> Result<Self, ServeError> {
        let config = hub.config();
        let game = bind(config.listen.0, "")?;
        let ssh_socket = match config.ssh {
            DoorSetting::At(endpoint) => Some(bind(endpoint.0, " for ssh")?),
            DoorSetting::On | DoorSetting::Off => None,
        };
        let metrics = config
            .metrics
            .map(|it| bind(it.0, " for metrics"))
            .transpose()?;
        // Bind the web port last, so that a listener which is explicitly set to its default port
        // wins.
        let web_socket = bind_web(&config)?;
        let admin = folder.map(bind_admin).transpose()?;
        if let Some(Ok(address)) = metrics.as_ref().map(TcpListener::local_addr) {
            tracing::info!("metrics on http://{address}/metrics");
        }
        let capacity = listener::raise_descriptor_limit(config.limits.connections);
        if let Some(ssh) = &ssh {
            announce_ssh(hub, ssh, address_of(ssh_socket.as_ref().unwrap_or(&game))?);
        }
        if let Some(socket) = &web_socket {
            announce_web(hub, address_of(socket)?);
        }
        let address = address_of(&game)?;
        tracing::info!("listening on {address}");
        tracing::info!("try: telnet {} {}", host_to_try(address), address.port());
        let own_port = ssh_socket.zip(ssh.clone());
        Ok(Self {
            game: Listener::new(game, Port::Game(ssh), capacity),
            ssh: own_port.map(|(socket, ssh)| Listener::new(socket, Port::Ssh(ssh), capacity)),
            web: web_socket
                .zip(web)
                .map(|(socket, web)| Listener::new(socket, Port::Web(web), capacity)),
            admin,
            metrics,
        })
    }

    /// Runs until it is dropped, which closes the ports.
    pub async fn serve(self, hub: &Arc<Hub>, source: &Source, connections: &TaskTracker) {
        let ssh = self.ssh.map(|listener| listener.serve(hub, connections));
        let web = self.web.map(|listener| listener.serve(hub, connections));
        let admin = self.admin.map(|socket| socket.serve(hub, source));
        let metrics = self
            .metrics
            .map(|listener| metrics_port::serve(listener, hub));
        tokio::join!(
            self.game.serve(hub, connections),
            OptionFuture::from(ssh),
            OptionFuture::from(web),
            OptionFuture::from(admin),
            OptionFuture::from(metrics)
        );
    }
}

/// Records the SSH address in the hub, and logs it.
fn announce_ssh(hub: &Hub, ssh: &SshServer, address: SocketAddr) {
    let port = address.port();
    let host_key = ssh.host_key();
    let _ = hub.ssh.set(SshAddress { port, host_key });
    tracing::info!("ssh on {address}");
    tracing::info!("the ssh host key is ED25519 {host_key}");
    tracing::info!("try: ssh -p {port} {}", host_to_try(address));
}

fn announce_web(hub: &Hub, address: SocketAddr) {
    let _ = hub.web.set(address);
    tracing::info!("web on {address}");
    match &hub.config().web_url {
        Some(url) => tracing::info!("try: {url}/"),
        None if address.ip().is_unspecified() => {
            tracing::info!("try: http://localhost:{}/", address.port())
        }
        None => tracing::info!("try: http://{address}/"),
    }
}

/// Binds the web port. If the operator did not choose the port, a failure is only a warning.
fn bind_web(config: &Config) -> Result<Option<TcpListener>, ServeError> {
    let mut address = config.listen.0;
    match config.web {
        DoorSetting::Off => return Ok(None),
        DoorSetting::At(endpoint) => return bind(endpoint.0, " for web").map(Some),
        DoorSetting::On if address.port() == 0 => {}
        DoorSetting::On => address.set_port(DEFAULT_WEB_PORT),
    }
    let warn = |error: &ServeError| {
        tracing::warn!(
            "{error}. Browsers cannot connect. Set --web to another address, or to \"off\""
        )
    };
    Ok(bind(address, " for web").inspect_err(warn).ok())
}

fn host_to_try(address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        "localhost".into()
    } else {
        address.ip().to_string()
    }
}

fn address_of(socket: &TcpListener) -> Result<SocketAddr, ServeError> {
    socket.local_addr().map_err(cannot("read the port"))
}

fn bind(address: SocketAddr, purpose: &str) -> Result<TcpListener, ServeError> {
    listener::bind(address).map_err(cannot(format!("listen on {address}{purpose}")))
}

fn bind_admin(folder: &Path) -> Result<admin::Socket, ServeError> {
    let what = format!("make the admin socket in {}", folder.display());
    admin::Socket::bind(folder).map_err(cannot(what))
}
