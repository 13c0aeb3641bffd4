//! Builds the web port's responses, with compression and security headers.

use flate2::Compression;
use hyper::StatusCode;
use hyper::header::HeaderName;
use hyper::header::{
    CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, REFERRER_POLICY, VARY,
    X_CONTENT_TYPE_OPTIONS,
};

use super::headers::accepts_gzip;
use crate::net::http::{Request, Response, set_header, with_body};
use crate::ui::web::assets_version;
use crate::ui::web::{Asset, gzip};

/// Forbids inline scripts and styles, resources from other hosts, and embedding in a frame.
const SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    manifest-src 'self'; worker-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A response with a body that was generated for this request. It is compressed if the client
/// accepts that.
pub fn generated(
    request: &Request,
    status: StatusCode,
    content_type: &str,
    body: Vec<u8>,
) -> Response {
    if !accepts_gzip(request) {
        return with_body(status, content_type, body);
    }
    gzipped(with_body(
        status,
        content_type,
        gzip(&body, Compression::new(3)),
    ))
}

/// A static file. `is_current` says that the URL has this binary's asset version, so the file may
/// be cached indefinitely.
pub fn asset(request: &Request, asset: &'static Asset, is_current: bool) -> Response {
    let mut response = if accepts_gzip(request) {
        gzipped(with_body(
            StatusCode::OK,
            asset.content_type(),
            asset.gzipped(),
        ))
    } else {
        with_body(StatusCode::OK, asset.content_type(), &asset.bytes[..])
    };
    if is_current {
        set_header(
            &mut response,
            CACHE_CONTROL,
            "public, max-age=31536000, immutable",
        );
    }
    response
}

/// Adds the security and caching headers that every response needs.
pub fn with_standard_headers(mut response: Response) -> Response {
    set_header(&mut response, CONTENT_SECURITY_POLICY, SECURITY_POLICY);
    set_header(&mut response, X_CONTENT_TYPE_OPTIONS, "nosniff");
    set_header(&mut response, REFERRER_POLICY, "no-referrer");
    // A page reloads itself when this is no longer its own.
    set_header(
        &mut response,
        HeaderName::from_static("tilehall-version"),
        assets_version(),
    );
    set_header(&mut response, VARY, "Accept-Encoding");
    if !response.headers().contains_key(CACHE_CONTROL) {
        set_header(&mut response, CACHE_CONTROL, "private, no-store");
    }
    response
}

fn gzipped(mut response: Response) -> Response {
    set_header(&mut response, CONTENT_ENCODING, "gzip");
    response
}
