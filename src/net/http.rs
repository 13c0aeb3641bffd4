//! `/metrics` and `/healthz`: one request for each connection.

use std::io;

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::accept;
use crate::door_kind::DoorKind;
use crate::hub::Hub;

const LONGEST_REQUEST: Duration = Duration::from_secs(2);
const MAX_REQUEST_BYTES: usize = 8 << 10;

const HEADERS: &str = "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\nConnection: close";

/// The two things that matter of a request.
struct Request {
    method: String,
    /// Without its query.
    path: String,
}

struct Response {
    status: &'static str,
    body: String,
}

impl Response {
    fn new(status: &'static str, body: impl Into<String>) -> Self {
        Self {
            status,
            body: body.into(),
        }
    }
}

/// Runs until it is dropped.
pub async fn serve(listener: TcpListener, hub: &Hub) {
    let answer_in_time = async |stream| {
        // A client that is slow or has gone is owed nothing more.
        let _ = tokio::time::timeout(LONGEST_REQUEST, answer(stream, hub)).await;
    };
    accept::answer_each(|task| listener.poll_accept(task), answer_in_time).await;
}

async fn answer(mut stream: TcpStream, hub: &Hub) -> io::Result<()> {
    let request = read_request(&mut stream).await?;
    let Response { status, body } = match &request {
        Some(request) => route(request, hub),
        None => Response::new("400 Bad Request", "not an HTTP request of up to 8 KiB\n"),
    };
    let length = body.len();
    let mut text = format!("HTTP/1.1 {status}\r\n{HEADERS}\r\nContent-Length: {length}\r\n\r\n");
    if request.is_none_or(|request| request.method != "HEAD") {
        text += &body;
    }
    stream.write_all(text.as_bytes()).await?;
    stream.shutdown().await
}

/// `None` if what comes is not a request, or is too long.
async fn read_request(stream: &mut TcpStream) -> io::Result<Option<Request>> {
    let mut bytes = vec![0; MAX_REQUEST_BYTES];
    let mut length = 0;
    loop {
        let count = stream.read(&mut bytes[length..]).await?;
        length += count;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes[..length]) {
            Ok(httparse::Status::Partial) if count > 0 => {}
            Ok(httparse::Status::Complete(_)) => {
                let path = request.path.and_then(|path| path.split('?').next());
                return Ok(Some(Request {
                    method: request.method.unwrap_or_default().into(),
                    path: path.unwrap_or_default().into(),
                }));
            }
            _ => return Ok(None),
        }
    }
}

fn route(request: &Request, hub: &Hub) -> Response {
    if request.method != "GET" && request.method != "HEAD" {
        return Response::new("405 Method Not Allowed", "only GET and HEAD\n");
    }
    match request.path.as_str() {
        "/metrics" => Response::new("200 OK", metrics(hub)),
        "/healthz" if hub.status().saving => Response::new("200 OK", "ok\n"),
        "/healthz" => Response::new("503 Service Unavailable", "saving fails\n"),
        _ => Response::new("404 Not Found", "try /metrics or /healthz\n"),
    }
}

/// The gauges are read when they are asked for, so that nothing has to keep them up to date.
fn metrics(hub: &Hub) -> String {
    let status = hub.status();
    let metrics = &hub.metrics;
    metrics.connections.set(status.connections.into());
    let by_telnet = status.connections.saturating_sub(status.ssh_connections);
    metrics
        .door(DoorKind::Telnet)
        .connections
        .set(by_telnet.into());
    metrics
        .door(DoorKind::Ssh)
        .connections
        .set(status.ssh_connections.into());
    metrics.players.set(status.online as i64);
    metrics.races.set(status.races as i64);
    metrics.store_queue.set(status.unsaved as i64);
    metrics.encode()
}
