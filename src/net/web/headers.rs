//! Reads a request's headers and query.

use std::borrow::Cow;

use hyper::header::{ACCEPT_ENCODING, AsHeaderName};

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

/// Whether the client lists plain `gzip`, as browsers do. A client that gives it a weight gets an
/// uncompressed response.
pub fn accepts_gzip(request: &Request) -> bool {
    header(request, ACCEPT_ENCODING)
        .is_some_and(|list| list.split(',').any(|it| it.trim() == "gzip"))
}
