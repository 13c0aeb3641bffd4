//! The start of a connection to the HTTPS port.

use std::sync::Arc;
use std::time::Duration;

use rustls::ServerConfig;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::either::Either;

use super::redirect::redirect_to_web;
use super::stream::{self, WebStream};
use crate::hub::Hub;
use crate::metrics::Limit;
use crate::net::https::CHALLENGE_PROTOCOL;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// The first byte of a TLS handshake.
const HANDSHAKE_RECORD: u8 = 22;
/// The most output that TLS holds for a client that reads slowly.
const SEND_BUFFER_BYTES: usize = 16 << 10;

/// Completes the handshake, which starts after `delay`. Returns `None` if the client has failed, has
/// been redirected because it spoke plain HTTP, or was an authority checking its challenge.
pub async fn accept(
    socket: TcpStream,
    config: Arc<ServerConfig>,
    delay: Duration,
    hub: &Hub,
) -> Option<WebStream> {
    if !delay.is_zero() {
        hub.metrics.refused(Limit::TlsHandshakes);
        sleep(delay).await;
    }
    let opening = async {
        let mut first = [0];
        if socket.peek(&mut first).await.ok()? == 1 && first != [HANDSHAKE_RECORD] {
            redirect_to_web(hub, socket).await;
            return None;
        }
        let accepting = TlsAcceptor::from(config)
            .accept_with(socket, |tls| tls.set_buffer_limit(Some(SEND_BUFFER_BYTES)));
        accepting.await.ok()
    };
    let opened = timeout(HANDSHAKE_TIMEOUT, opening).await;
    let tls = opened
        .inspect_err(|_| hub.metrics.refused(Limit::TlsTimeout))
        .ok()??;
    let is_challenge = tls.get_ref().1.alpn_protocol() == Some(CHALLENGE_PROTOCOL);
    let stream = Either::Right(Box::new(tls));
    if is_challenge {
        stream::close(stream, false).await;
        return None;
    }
    Some(stream)
}
