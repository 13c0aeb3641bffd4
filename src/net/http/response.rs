//! Helpers that build responses.

use http_body_util::Full;
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{CONNECTION, CONTENT_TYPE, HeaderName, HeaderValue};

/// A response whose body is complete before it is sent.
pub type Response = hyper::Response<Full<Bytes>>;

pub fn with_body(status: StatusCode, content_type: &str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    set_header(&mut response, CONTENT_TYPE, content_type);
    response
}

/// One line of plain text.
pub fn text(status: StatusCode, line: &str) -> Response {
    with_body(status, "text/plain; charset=utf-8", format!("{line}\n"))
}

/// One line of plain text, after which the connection is closed.
pub fn text_and_close(status: StatusCode, line: &str) -> Response {
    let mut response = text(status, line);
    set_header(&mut response, CONNECTION, "close");
    response
}

/// Sets a header. A value that is not valid in a header is skipped.
pub fn set_header(response: &mut Response, name: HeaderName, value: &str) {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
}

/// The raw bytes of a response, for a client that is refused before its request is read.
pub fn refusal_bytes(status: StatusCode, line: &str) -> String {
    let length = line.len() + 1;
    format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{line}\n"
    )
}
