//! Opens and serves all the ports that the server listens on.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use futures::future::{OptionFuture, join_all};
use tokio::net::TcpListener;
use tokio_util::task::TaskTracker;

use super::bind;
use super::error::{ServeError, cannot};
use super::listener::Listener;
use super::ssh::SshServer;
use super::tcp::Port;
use super::web::WebServer;
use super::{admin, metrics_port};
use crate::config::{Config, DoorSetting, Source};
use crate::hub::{Hub, SshAddress};

/// The game port, and the other ports that are enabled.
pub struct Ports {
    /// The game port, and those for SSH, the web and redirects.
    listeners: Vec<Listener>,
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
        let redirects = config
            .redirect_addresses()
            .into_iter()
            .filter_map(bind_redirect);
        let redirects: Vec<TcpListener> = redirects.collect();
        let admin = folder.map(bind_admin).transpose()?;
        if let Some(Ok(address)) = metrics.as_ref().map(TcpListener::local_addr) {
            tracing::info!("metrics on http://{address}/metrics");
        }
        let capacity = bind::raise_descriptor_limit(config.limits.connections);
        if let Some(ssh) = &ssh {
            announce_ssh(hub, ssh, address_of(ssh_socket.as_ref().unwrap_or(&game))?);
        }
        if let Some(socket) = &web_socket {
            announce_web(hub, address_of(socket)?);
        }
        let address = address_of(&game)?;
        tracing::info!("listening on {address}");
        tracing::info!("try: telnet {} {}", host_to_try(address), address.port());
        let mut ports = vec![(game, Port::Game(ssh.clone()))];
        ports.extend(ssh_socket.zip(ssh.map(Port::Ssh)));
        ports.extend(web_socket.zip(web.map(Port::Web)));
        ports.extend(redirects.into_iter().map(|socket| (socket, Port::Redirect)));
        let listeners = ports
            .into_iter()
            .map(|(socket, port)| Listener::new(socket, port, capacity));
        Ok(Self {
            listeners: listeners.collect(),
            admin,
            metrics,
        })
    }

    /// Runs until it is dropped, which closes the ports.
    pub async fn serve(self, hub: &Arc<Hub>, source: &Source, connections: &TaskTracker) {
        let listeners = self
            .listeners
            .into_iter()
            .map(|listener| listener.serve(hub, connections));
        let admin = self.admin.map(|socket| socket.serve(hub, source));
        let metrics = self
            .metrics
            .map(|listener| metrics_port::serve(listener, hub));
        tokio::join!(
            join_all(listeners),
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
    let config = hub.config();
    if let Some(warning) = config.encryption_warning() {
        tracing::warn!("{warning}");
    }
    match config.public_url() {
        Some(url) => tracing::info!("try: {url}/"),
        None if address.ip().is_unspecified() => {
            tracing::info!("try: http://localhost:{}/", address.port())
        }
        None => tracing::info!("try: http://{address}/"),
    }
}

/// Binds the web port. If the operator has chosen neither the port nor a domain, a failure is only a
/// warning.
fn bind_web(config: &Config) -> Result<Option<TcpListener>, ServeError> {
    let Some(address) = config.web_address() else {
        return Ok(None);
    };
    if config.web != DoorSetting::On || config.domain.name().is_some() {
        return bind(address, " for web").map(Some);
    }
    let warn = |error: &ServeError| {
        tracing::warn!(
            "{error}. Browsers cannot connect. Set --web to another address, or to \"off\""
        )
    };
    Ok(bind(address, " for web").inspect_err(warn).ok())
}

/// HTTPS works without a redirect, so a failure is only a warning.
fn bind_redirect(address: SocketAddr) -> Option<TcpListener> {
    let bound = bind(address, " to redirect plain HTTP");
    bound.inspect_err(|error| tracing::warn!("{error}")).ok()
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
    bind::bind(address).map_err(|error| {
        let hint = match error.kind() {
            std::io::ErrorKind::PermissionDenied if address.port() < 1024 => {
                " (a port below 1024 needs root or CAP_NET_BIND_SERVICE)"
            }
            _ => "",
        };
        cannot(format!("listen on {address}{purpose}{hint}"))(error)
    })
}

fn bind_admin(folder: &Path) -> Result<admin::Socket, ServeError> {
    let what = format!("make the admin socket in {}", folder.display());
    admin::Socket::bind(folder).map_err(cannot(what))
}
