//! Redirects a browser that has connected to the game port, or by plain HTTP to a hall with HTTPS.

use hyper::StatusCode;
use hyper::header::{HOST, LOCATION};
use hyper::http::uri::Authority;
use tokio::net::TcpStream;

use super::headers::header;
use crate::hub::Hub;
use crate::net::http::{self, Request, Response, set_header, text};
use crate::net::refusal::close_gracefully;

/// Answers one request with a redirect, and closes the connection.
pub async fn redirect_to_web(hub: &Hub, mut socket: TcpStream) {
    http::answer_once(&mut socket, |request| redirect(request, hub)).await;
    close_gracefully(socket, false).await;
}

/// Redirects to the same page on the web port, if that is enabled.
fn redirect(request: &Request, hub: &Hub) -> Response {
    let Some(door) = hub.web.get() else {
        return text(
            StatusCode::NOT_FOUND,
            "This port is for telnet and nc. This server has no website.",
        );
    };
    let host = header(request, HOST).and_then(|host| host.parse::<Authority>().ok());
    let site = match (hub.config().public_url(), host) {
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
