//! The cookie that identifies a browser.
//!
//! HTTPS and plain HTTP use different names, because a browser does not let plain HTTP replace a
//! `Secure` cookie. The names' prefixes make a browser refuse the cookie from an insecure page, and
//! with `__Host-` from any other host of the domain too.

use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use hyper::StatusCode;
use hyper::header::{COOKIE, HeaderValue, SET_COOKIE};

use super::call::RequestContext;
use super::headers::header;
use crate::config::Config;
use crate::hub::Accounts;
use crate::model::Refusal;
use crate::net::http::{Response, text};
use crate::secret::{BrowserSecret, CookieKind, CookieTicket};

const BEST_FIRST: [CookieKind; 3] = [CookieKind::Host, CookieKind::Secure, CookieKind::Plain];
/// Browsers keep no cookie for longer than this. Each visit renews it.
const MAX_AGE: Duration = Duration::days(400);
const TICKET_HEADER: &str = "tilehall-ticket";

/// `Host` requires `Path=/`, so it is only for a site that is known to have its whole host.
pub fn kind_for(is_https: bool, config: &Config) -> CookieKind {
    match config.public_url() {
        _ if !is_https => CookieKind::Plain,
        Some(url) if !url.has_path() => CookieKind::Host,
        _ => CookieKind::Secure,
    }
}

fn name_of(kind: CookieKind) -> &'static str {
    match kind {
        CookieKind::Plain => "tilehall",
        CookieKind::Secure => "__Secure-tilehall",
        CookieKind::Host => "__Host-tilehall",
    }
}

/// Renews the browser's cookie, or gives it one. Returns its secret.
pub async fn renew(
    call: &RequestContext,
    response: &mut Response,
) -> Result<BrowserSecret, Refusal> {
    let secret = read(call)
        .await?
        .unwrap_or_else(|| call.hub.cookie_key.new_secret(call.cookie));
    write(secret, call, response);
    Ok(secret)
}

/// Answers `POST /cookie`, which sets the cookie that a ticket stands for, or else renews it. A ticket
/// stands for nobody if it was made up, or if the server has restarted before saving the sign-in.
pub async fn fetch(call: &RequestContext) -> Result<Response, Refusal> {
    let mut response = text(StatusCode::OK, "ok");
    let key = &call.hub.cookie_key;
    match ticket(call).map(|ticket| key.secret_of(ticket, call.cookie)) {
        Some(secret) if belongs_to_a_player(call, secret).await? => {
            write(secret, call, &mut response)
        }
        _ => drop(renew(call, &mut response).await?),
    }
    Ok(response)
}

/// The request's ticket, unless that has expired.
pub fn ticket(call: &RequestContext) -> Option<CookieTicket> {
    let ticket = CookieTicket::parse(header(&call.request, TICKET_HEADER)?)?;
    ticket.is_fresh(call.now.unix_ms).then_some(ticket)
}

/// Whether the browser has sent any of this server's cookies, valid or not.
pub fn is_sent(call: &RequestContext) -> bool {
    BEST_FIRST.iter().any(|&kind| sent(call, kind).is_some())
}

/// The secret in the request's cookie, if the server has made it for the kind in use.
///
/// A player's secret from an older release or another kind counts too, so that nobody is lost when a
/// hall is upgraded or gains HTTPS. But one that was made for a better guarded kind than it has come
/// in has been planted.
pub async fn read(call: &RequestContext) -> Result<Option<BrowserSecret>, Refusal> {
    for kind in BEST_FIRST {
        let Some(secret) = sent(call, kind) else {
            continue;
        };
        let made_for = call.hub.cookie_key.kind_of(secret);
        let is_current = kind == call.cookie && made_for == Some(kind);
        let is_planted = kind < call.cookie && made_for > Some(kind);
        if is_current || (!is_planted && belongs_to_a_player(call, secret).await?) {
            return Ok(Some(secret));
        }
    }
    Ok(None)
}

async fn belongs_to_a_player(
    call: &RequestContext,
    secret: BrowserSecret,
) -> Result<bool, Refusal> {
    let owner = Accounts::new(call.hub.clone(), call.address).owner_of_browser(secret);
    Ok(owner.await?.is_some())
}

fn sent(call: &RequestContext, kind: CookieKind) -> Option<BrowserSecret> {
    let lines = call.request.headers().get_all(COOKIE).into_iter();
    lines
        // Another site's cookie on the same line need not be valid UTF-8.
        .flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())))
        .flatten()
        .filter(|cookie| cookie.name() == name_of(kind))
        .find_map(|cookie| BrowserSecret::parse(cookie.value()))
}

/// Only routes at the top of the site may set the cookie. Without a `Path` it applies to their
/// directory, wherever a proxy mounts that. With `SameSite=Strict`, a link from another site would
/// arrive without it.
fn write(secret: BrowserSecret, call: &RequestContext, response: &mut Response) {
    let mut set = |kind: CookieKind, value: String, max_age: Duration| {
        let mut cookie = Cookie::build((name_of(kind), value))
            .max_age(max_age)
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(call.cookie != CookieKind::Plain);
        if kind == CookieKind::Host {
            cookie = cookie.path("/");
        }
        if let Ok(value) = HeaderValue::from_str(&cookie.to_string()) {
            response.headers_mut().append(SET_COOKIE, value);
        }
    };
    set(call.cookie, secret.reveal(), MAX_AGE);
    // The secret has moved to another name. Under the old one it might travel unencrypted.
    for kind in BEST_FIRST {
        if kind != call.cookie && sent(call, kind) == Some(secret) {
            set(kind, String::new(), Duration::ZERO);
        }
    }
}
