//! Redirects a browser that has connected to the game port.

use hyper::StatusCode;
use hyper::header::{HOST, LOCATION};
use hyper::http::uri::Authority;

use super::headers::header;
use crate::hub::Hub;
use crate::net::http::{Request, Response, set_header, text};

/// Redirects to the same page on the web port, if that is enabled.
pub fn redirect(request: &Request, hub: &Hub) -> Response {
    let Some(door) = hub.web.get() else {
        return text(
            StatusCode::NOT_FOUND,
            "This port is for telnet and nc. This server has no website.",
        );
    };
    let host = header(request, HOST).and_then(|host| host.parse::<Authority>().ok());
    let site = match (&hub.config().web_url, host) {
        (Some(url), _) => url.to_string(),
        (None, Some(host)) => format!("http://{}:{}", host.host(), door.port()),
        (None, None) => {
            return text(
                StatusCode::BAD_REQUEST,
                &format!("The website is on port {}.", door.port()),
            );
        }
    };
    let rest = request
        .uri()
        .path_and_query()
        .map(|it| it.as_str())
        .filter(|it| it.starts_with('/'));
    let target = site + rest.unwrap_or("/");
    let mut response = text(StatusCode::FOUND, &format!("The website is at {target}"));
    set_header(&mut response, LOCATION, &target);
    response
}
