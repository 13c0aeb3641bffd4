//! Opening a WebSocket, and serving it.

use std::sync::Arc;

use hyper::StatusCode;
use hyper::header::{ORIGIN, SEC_WEBSOCKET_VERSION};
use tokio::io::AsyncWriteExt;

use tokio::time::timeout;
use tungstenite::handshake::server::create_response_with_body;

use super::call::RequestContext;
use super::cookie;
use super::headers::parameter;
use super::stream::{self, WebStream};
use crate::clock::Now;
use crate::door::web::WebDoor;

use crate::hub::{Accounts, Entrance, Hub, Seat, SignIn, Tab};
use crate::model::Refusal;
use crate::net::connection::{Connection, Finished, STALL_LIMIT};
use crate::net::http::{Response, set_header, text};

use crate::secret::BrowserSecret;
use crate::session::Client;

/// An accepted WebSocket upgrade.
#[derive(Clone, Copy)]
pub struct Upgrade {
    entrance: Entrance,
    proof: SignInMethod,
    client: Client,
}

/// How the connection signs in.
#[derive(Clone, Copy)]
enum SignInMethod {
    Browser(BrowserSecret, Tab),
    /// The hall's own page has come without the cookie that it was given.
    CookiesBlocked,
    ReadOnly,
}

/// The response to a WebSocket request, and the upgrade if it is accepted.
pub async fn agree(call: &RequestContext) -> Result<(Response, Option<Upgrade>), Refusal> {
    let request = &call.request;
    let Ok(mut response) = create_response_with_body(request, Default::default) else {
        let mut response = text(StatusCode::BAD_REQUEST, "This address is for a WebSocket.");
        set_header(&mut response, SEC_WEBSOCKET_VERSION, "13");
        return Ok((response, None));
    };
    let has = |key| parameter(request, key).is_some();
    let client = if has("ask") {
        Client::Page
    } else {
        Client::WebSocket
    };
    let proof = if has("look") {
        SignInMethod::ReadOnly
    } else if has("ask") && request.headers().contains_key(ORIGIN) && !cookie::is_sent(call) {
        SignInMethod::CookiesBlocked
    } else {
        let tab = Tab::new(parameter(request, "tab").as_deref(), has("yield"));
        SignInMethod::Browser(cookie::renew(call, &mut response).await?, tab)
    };
    let entrance = call.entrance();
    Ok((
        response,
        Some(Upgrade {
            entrance,
            proof,
            client,
        }),
    ))
}

/// Finds the browser's player, and serves the connection.
pub async fn serve(hub: Arc<Hub>, mut stream: WebStream, upgrade: Upgrade) {
    let metrics = hub.metrics.clone();
    // Loading a player takes 9 KiB of state, which the task should not keep afterwards.
    let finished = match Box::pin(take_seat(hub, upgrade)).await {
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
    stream::close(finished.stream, finished.needs_reset).await;
}

async fn take_seat(hub: Arc<Hub>, upgrade: Upgrade) -> Result<Seat, Refusal> {
    let claim;
    let sign_in = match upgrade.proof {
        SignInMethod::Browser(secret, tab) => {
            claim = Accounts::new(hub.clone(), upgrade.entrance.address)
                .claim_browser(secret)
                .await?;
            SignIn::Browser(&claim, tab)
        }
        SignInMethod::CookiesBlocked => SignIn::Anonymous,
        SignInMethod::ReadOnly => SignIn::ReadOnly,
    };
    Seat::take(hub, upgrade.entrance, sign_in, Now::read())
}
