//! The cookie that identifies a browser.

use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use hyper::header::{COOKIE, SET_COOKIE};

use super::headers::is_secure;
use crate::net::http::{Request, Response, set_header};
use crate::secret::BrowserSecret;

const NAME: &str = "tilehall";
/// Browsers keep no cookie for longer than this. Each visit renews it.
const MAX_AGE: Duration = Duration::days(400);

pub fn read(request: &Request) -> Option<BrowserSecret> {
    let lines = request.headers().get_all(COOKIE).into_iter();
    lines
        // Another site's cookie on the same line need not be valid UTF-8.
        .flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())))
        .flatten()
        .filter(|cookie| cookie.name() == NAME)
        .find_map(|cookie| BrowserSecret::parse(cookie.value()))
}

/// Only `/` and `/ws` may set the cookie. It has no `Path`, so it applies to the directory that the
/// site is served from, wherever a proxy mounts that. With `SameSite=Strict`, a link from another
/// site would arrive without it.
pub fn write(secret: BrowserSecret, request: &Request, response: &mut Response) {
    let cookie = Cookie::build((NAME, secret.reveal()))
        .max_age(MAX_AGE)
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_secure(request));
    set_header(response, SET_COOKIE, &cookie.to_string());
}
