//! The cookie that identifies a browser.
//!
//! HTTPS and plain HTTP use different names, because a browser does not let plain HTTP replace a
//! `Secure` cookie. The names' prefixes make a browser refuse the cookie from an insecure page, and
//! with `__Host-` from any other host of the domain too.

use cookie::time::Duration;
use cookie::{Cookie, CookieBuilder, SameSite};
use hyper::StatusCode;
use hyper::header::{COOKIE, HeaderValue, SET_COOKIE};

use super::headers::header;
use super::pages::Call;
use crate::hub::Accounts;
use crate::model::Refusal;
use crate::net::http::{Response, text};
use crate::secret::{BrowserSecret, CookieTicket};

const PLAIN_NAME: &str = "tilehall";
/// For a site that is known to have its whole host. It requires `Path=/`.
const HOST_NAME: &str = "__Host-tilehall";
const SECURE_NAME: &str = "__Secure-tilehall";
/// Browsers keep no cookie for longer than this. Each visit renews it.
const MAX_AGE: Duration = Duration::days(400);
const TICKET_HEADER: &str = "tilehall-ticket";

/// The secret in the request's cookie, if this server made it or it is a player's. Over HTTPS, a
/// player's cookie from plain HTTP counts too, so that nobody is lost when a hall gains HTTPS.
pub async fn read(call: &Call) -> Result<Option<BrowserSecret>, Refusal> {
    let own_names: &[&str] = if call.is_https {
        &[HOST_NAME, SECURE_NAME]
    } else {
        &[PLAIN_NAME]
    };
    let own = own_names.iter().find_map(|name| named(call, name));
    if own.is_some_and(|secret| call.hub.cookie_key.has_made(secret)) {
        return Ok(own);
    }
    let other = own.or_else(|| named(call, PLAIN_NAME));
    Ok(if is_a_players(call, other).await? {
        other
    } else {
        None
    })
}

async fn is_a_players(call: &Call, secret: Option<BrowserSecret>) -> Result<bool, Refusal> {
    let Some(secret) = secret else {
        return Ok(false);
    };
    let owner = Accounts::new(call.hub.clone(), call.address).owner_of_browser(secret);
    Ok(owner.await?.is_some())
}

/// Whether the browser has sent any of this server's cookies, valid or not.
pub fn is_sent(call: &Call) -> bool {
    [HOST_NAME, SECURE_NAME, PLAIN_NAME]
        .iter()
        .any(|name| named(call, name).is_some())
}

fn named(call: &Call, name: &str) -> Option<BrowserSecret> {
    let lines = call.request.headers().get_all(COOKIE).into_iter();
    lines
        // Another site's cookie on the same line need not be valid UTF-8.
        .flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())))
        .flatten()
        .filter(|cookie| cookie.name() == name)
        .find_map(|cookie| BrowserSecret::parse(cookie.value()))
}

/// Renews the browser's cookie, or gives it one. Returns its secret.
pub async fn renew(call: &Call, response: &mut Response) -> Result<BrowserSecret, Refusal> {
    let secret = read(call)
        .await?
        .unwrap_or_else(|| call.hub.cookie_key.new_secret());
    write(secret, call, response);
    Ok(secret)
}

/// Answers `POST /cookie`, which sets the cookie that a ticket stands for, or else renews it.
pub async fn fetch(call: &Call) -> Result<Response, Refusal> {
    let mut response = text(StatusCode::OK, "ok");
    let ticket = header(&call.request, TICKET_HEADER).and_then(CookieTicket::parse);
    let fresh = ticket.filter(|ticket| ticket.is_fresh(call.now.unix_ms));
    let old = read(call).await?;
    // The old cookie may still be a player's, if the server has restarted before saving the change.
    let keeps_old = fresh.is_none() || is_a_players(call, old).await?;
    let secret = if keeps_old {
        old
    } else {
        fresh.map(|ticket| call.hub.cookie_key.secret_of(ticket))
    };
    write(
        secret.unwrap_or_else(|| call.hub.cookie_key.new_secret()),
        call,
        &mut response,
    );
    Ok(response)
}

/// Only routes at the top of the site may set the cookie. Without a `Path` it applies to their
/// directory, wherever a proxy mounts that. With `SameSite=Strict`, a link from another site would
/// arrive without it.
fn write(secret: BrowserSecret, call: &Call, response: &mut Response) {
    let has_whole_host = call
        .hub
        .config()
        .public_url()
        .is_some_and(|url| !url.has_path());
    let cookie = match call.is_https {
        true if has_whole_host => Cookie::build((HOST_NAME, secret.reveal())).path("/"),
        true => Cookie::build((SECURE_NAME, secret.reveal())),
        false => Cookie::build((PLAIN_NAME, secret.reveal())),
    };
    let mut set = |cookie: CookieBuilder| {
        let cookie = cookie
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(call.is_https);
        if let Ok(value) = HeaderValue::from_str(&cookie.to_string()) {
            response.headers_mut().append(SET_COOKIE, value);
        }
    };
    set(cookie.max_age(MAX_AGE));
    // The secret has moved to the secure name, and should no longer travel unencrypted.
    if call.is_https && named(call, PLAIN_NAME) == Some(secret) {
        set(Cookie::build((PLAIN_NAME, "")).max_age(Duration::ZERO));
    }
}
