//! Reads a request's headers and query.

use std::borrow::Cow;
use std::net::{IpAddr, SocketAddr};

use hyper::header::{ACCEPT_ENCODING, AsHeaderName, HOST, ORIGIN};

use crate::config::Config;
use crate::net::http::Request;

/// The first header of this name, if it is text.
pub fn header(request: &Request, name: impl AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

/// The decoded keys and values of the query. A bare `key` has an empty value.
pub fn query(request: &Request) -> form_urlencoded::Parse<'_> {
    form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes())
}

/// The first value of `key` in the query.
pub fn parameter<'r>(request: &'r Request, key: &str) -> Option<Cow<'r, str>> {
    query(request).find_map(|(name, value)| (name == key).then_some(value))
}

/// The client's address: the last one in `X-Forwarded-For` that is not a trusted proxy. Earlier
/// entries come from the client, and cannot be trusted. If there is no such entry, or it is
/// malformed, this returns the last trusted proxy that was reached.
pub fn client_address(request: &Request, peer: IpAddr, config: &Config) -> IpAddr {
    let lines = request
        .headers()
        .get_all("x-forwarded-for")
        .into_iter()
        .rev();
    let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
    let mut address = peer;
    while config.is_web_proxy(address)
        && let Some(earlier) = hops.next().and_then(parse_hop)
    {
        address = earlier.to_canonical();
    }
    address
}

/// Parses one entry of `X-Forwarded-For`. Some proxies include the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse()
        .ok()
        .or_else(|| hop.parse::<SocketAddr>().ok().map(|it| it.ip()))
}

/// Whether the request comes from one of this server's own pages, or has no `Origin` at all.
pub fn is_own_origin(request: &Request, config: &Config) -> bool {
    if !request.headers().contains_key(ORIGIN) {
        return true;
    }
    let origin = header(request, ORIGIN).unwrap_or_default();
    let is_host = |(_, site): (&str, &str)| {
        header(request, HOST).is_some_and(|host| host.eq_ignore_ascii_case(site))
    };
    origin.split_once("://").is_some_and(is_host)
        || config
            .web_url
            .as_ref()
            .is_some_and(|url| url.origin() == origin)
}

/// Whether the browser used HTTPS to reach the proxy. A client that lies about this affects only
/// its own cookie.
pub fn is_secure(request: &Request) -> bool {
    header(request, "x-forwarded-proto") == Some("https")
        || header(request, ORIGIN).is_some_and(|origin| origin.starts_with("https:"))
}

/// Whether the client lists plain `gzip`, as browsers do. A client that gives it a weight gets an
/// uncompressed response.
pub fn accepts_gzip(request: &Request) -> bool {
    header(request, ACCEPT_ENCODING)
        .is_some_and(|list| list.split(',').any(|it| it.trim() == "gzip"))
}
