//! The web door's responses, and the headers that each has.

use flate2::Compression;
use hyper::StatusCode;
use hyper::header::{
    CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, REFERRER_POLICY, VARY,
    X_CONTENT_TYPE_OPTIONS,
};

use super::headers::accepts_gzip;
use crate::net::http::{Request, Response, set_header, with_body};
use crate::ui::web::{Asset, gzip};

/// Nothing inline, nothing from another host, and no frame around it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Something that was made for this request.
pub fn made(request: &Request, status: StatusCode, content_type: &str, body: Vec<u8>) -> Response {
    if !accepts_gzip(request) {
        return with_body(status, content_type, body);
    }
    gzipped(with_body(
        status,
        content_type,
        gzip(&body, Compression::new(3)),
    ))
}

/// `is_current` says that its address has the version of this binary's files.
pub fn asset(request: &Request, asset: &'static Asset, is_current: bool) -> Response {
    let mut response = if accepts_gzip(request) {
        gzipped(with_body(
            StatusCode::OK,
            asset.content_type(),
            asset.gzipped(),
        ))
    } else {
        with_body(StatusCode::OK, asset.content_type(), asset.text)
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

/// Adds what every response has.
pub fn guarded(mut response: Response) -> Response {
    set_header(&mut response, CONTENT_SECURITY_POLICY, POLICY);
    set_header(&mut response, X_CONTENT_TYPE_OPTIONS, "nosniff");
    set_header(&mut response, REFERRER_POLICY, "no-referrer");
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
