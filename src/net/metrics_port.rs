//! `/metrics` and `/healthz`.

use hyper::StatusCode;
use tokio::net::TcpListener;

use super::accept;
use super::http::{self, Request, Response};
use crate::door_kind::DoorKind;
use crate::hub::Hub;

const PROMETHEUS_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Runs until it is dropped.
pub async fn serve(listener: TcpListener, hub: &Hub) {
    let answer =
        async |mut stream| http::answer_once(&mut stream, |request| route(request, hub)).await;
    accept::answer_each(|task| listener.poll_accept(task), answer).await;
}

fn route(request: &Request, hub: &Hub) -> Response {
    match request.uri().path() {
        "/metrics" => http::with_body(StatusCode::OK, PROMETHEUS_TEXT, metrics(hub)),
        "/healthz" if hub.status().saving => http::text(StatusCode::OK, "ok"),
        "/healthz" => http::text(StatusCode::SERVICE_UNAVAILABLE, "saving fails"),
        _ => http::text(StatusCode::NOT_FOUND, "try /metrics or /healthz"),
    }
}

/// Encodes the metrics. The gauges are set here, on request, so that no other code has to keep them
/// up to date.
fn metrics(hub: &Hub) -> String {
    let status = hub.status();
    let metrics = &hub.metrics;
    metrics.connections.set(status.connections.into());
    let by_telnet = status.connections - status.ssh_connections - status.web_connections;
    metrics
        .door(DoorKind::Telnet)
        .connections
        .set(by_telnet.into());
    metrics
        .door(DoorKind::Ssh)
        .connections
        .set(status.ssh_connections.into());
    metrics
        .door(DoorKind::Web)
        .connections
        .set(status.web_connections.into());
    metrics.players.set(status.online as i64);
    metrics.races.set(status.races as i64);
    metrics.store_queue.set(status.unsaved as i64);
    metrics.encode()
}
