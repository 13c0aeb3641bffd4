//! The cookie that identifies a browser.

use hyper::header::{COOKIE, SET_COOKIE};

use super::headers::is_secure;
use crate::net::http::{Request, Response, set_header};
use crate::secret::BrowserSecret;

const NAME: &str = "tilehall";
/// Browsers keep no cookie for longer than this. Each visit renews it.
const MAX_AGE_SECONDS: u32 = 400 * 86_400;

pub fn read(request: &Request) -> Option<BrowserSecret> {
    let lines = request.headers().get_all(COOKIE).into_iter();
    // Another site's cookie on the same line need not be text.
    let mut pairs = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    pairs.find_map(|pair| {
        let value = str::from_utf8(pair)
            .ok()?
            .trim()
            .strip_prefix(NAME)?
            .strip_prefix('=')?;
        BrowserSecret::parse(value)
    })
}

/// Only `/` and `/ws` may set the cookie. It has no `Path`, so it applies to the directory that the
/// site is served from, wherever a proxy mounts that. With `SameSite=Strict`, a link from another
/// site would arrive without it.
pub fn write(secret: BrowserSecret, request: &Request, response: &mut Response) {
    let secure = if is_secure(request) { "; Secure" } else { "" };
    let cookie = format!(
        "{NAME}={}; Max-Age={MAX_AGE_SECONDS}; HttpOnly; SameSite=Lax{secure}",
        secret.reveal()
    );
    set_header(response, SET_COOKIE, &cookie);
}
