//! Opening a WebSocket, and serving it.

use std::net::IpAddr;
use std::sync::Arc;

use hyper::StatusCode;
use hyper::header::SEC_WEBSOCKET_VERSION;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tungstenite::handshake::server::create_response_with_body;

use super::cookie;
use super::headers::{is_own_origin, parameter};
use super::pages::Call;
use crate::clock::Now;
use crate::door::web::WebDoor;
use crate::door_kind::DoorKind;
use crate::hub::{Accounts, Entrance, Hub, Seat, SignIn, Tab};
use crate::model::Refusal;
use crate::net::connection::{Connection, Finished, STALL_LIMIT};
use crate::net::http::{Response, set_header, text};
use crate::net::refusal::close_gracefully;
use crate::secret::BrowserSecret;
use crate::session::Client;

/// An accepted WebSocket upgrade.
#[derive(Clone, Copy)]
pub struct Upgrade {
    address: IpAddr,
    /// `None` for a read-only connection.
    browser: Option<BrowserSecret>,
    tab: Tab,
    client: Client,
}

/// The response to a WebSocket request, and the upgrade if it is accepted.
pub fn agree(call: &Call) -> (Response, Option<Upgrade>) {
    let request = &call.request;
    if !is_own_origin(request, &call.hub.config()) {
        let reason = "This socket is only for the hall's own pages. Behind a proxy, set web_url.";
        return (text(StatusCode::FORBIDDEN, reason), None);
    }
    let Ok(mut response) = create_response_with_body(request, Default::default) else {
        let mut response = text(StatusCode::BAD_REQUEST, "This address is for a WebSocket.");
        set_header(&mut response, SEC_WEBSOCKET_VERSION, "13");
        return (response, None);
    };
    let takes_seat = parameter(request, "look").is_none();
    let browser = takes_seat.then(|| cookie::read(request).unwrap_or_else(BrowserSecret::random));
    if let Some(secret) = browser {
        cookie::write(secret, request, &mut response);
    }
    (
        response,
        Some(Upgrade {
            address: call.address,
            browser,
            tab: Tab::new(
                parameter(request, "tab").as_deref(),
                parameter(request, "yield").is_some(),
            ),
            client: match parameter(request, "ask") {
                Some(_) => Client::Page,
                None => Client::WebSocket,
            },
        }),
    )
}

/// Finds the browser's player, and serves the connection.
pub async fn serve(hub: Arc<Hub>, mut stream: TcpStream, upgrade: Upgrade) {
    let metrics = hub.metrics.clone();
    let finished = match take_seat(hub, upgrade).await {
        Ok(seat) => {
            let door = WebDoor::new(seat, upgrade.client, Now::read());
            let mut connection = Connection::new(stream, door, metrics);
            let ending = connection.serve().await;
            connection.finish(ending)
        }
        Err(refusal) => {
            let _ = timeout(STALL_LIMIT, stream.write_all(&WebDoor::refusal(&refusal))).await;
            Finished {
                stream,
                needs_reset: false,
            }
        }
    };
    close_gracefully(finished.stream, finished.needs_reset).await;
}

async fn take_seat(hub: Arc<Hub>, upgrade: Upgrade) -> Result<Seat, Refusal> {
    let address = upgrade.address;
    let entrance = Entrance {
        door: DoorKind::Web,
        address,
    };
    let Some(secret) = upgrade.browser else {
        return Seat::take(hub, entrance, SignIn::ReadOnly, Now::read());
    };
    let claim = Accounts::new(hub.clone(), address)
        .claim_browser(secret)
        .await?;
    Seat::take(
        hub,
        entrance,
        SignIn::Browser(&claim, upgrade.tab),
        Now::read(),
    )
}
