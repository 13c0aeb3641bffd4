//! Opening a WebSocket, and serving it.

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use hyper::StatusCode;
use hyper::header::SEC_WEBSOCKET_VERSION;
use tokio::net::TcpStream;
use tungstenite::handshake::server::create_response_with_body;

use super::cookie;
use super::headers::{is_own_origin, parameter};
use super::pages::Call;
use crate::door::web::{Caller, Visit, WebDoor};
use crate::hub::{Accounts, Hub, Tab};
use crate::net::connection::{Connection, Ending};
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
pub async fn serve(hub: Arc<Hub>, stream: TcpStream, upgrade: Upgrade) {
    let Upgrade {
        address,
        browser,
        tab,
        client,
    } = upgrade;
    let caller = match browser {
        Some(secret) => Caller::Browser(
            Accounts::new(hub.clone(), address)
                .claim_browser(secret)
                .await,
            tab,
        ),
        None => Caller::ReadOnly,
    };
    let metrics = hub.metrics.clone();
    // In a scope of its own, the connection shares its space in the task with the other stages.
    let finished = {
        let mut connection = Connection::new(
            stream,
            WebDoor::new(Visit {
                hub,
                address,
                caller,
                client,
            }),
            metrics,
        );
        let ending = AssertUnwindSafe(connection.serve()).catch_unwind().await;
        connection.finish(ending.unwrap_or(Ending::Panicked))
    };
    close_gracefully(finished.stream, finished.needs_reset).await;
}
