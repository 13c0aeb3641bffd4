//! `/metrics` and `/healthz`: one request for each connection.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::listener::PAUSE_AFTER_ERROR;
use crate::hub::Hub;

const AT_ONCE: usize = 4;
const LONGEST_REQUEST: Duration = Duration::from_secs(2);
const MAX_REQUEST_BYTES: usize = 8 << 10;

pub async fn serve(listener: TcpListener, hub: &Arc<Hub>) {
    let accepted = stream::poll_fn(|context| listener.poll_accept(context).map(Some));
    let serve_one = |accepted: io::Result<(TcpStream, _)>| async move {
        match accepted {
            Ok((stream, _)) => {
                drop(tokio::time::timeout(LONGEST_REQUEST, answer(stream, hub)).await)
            }
            Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
        }
    };
    accepted.for_each_concurrent(AT_ONCE, serve_one).await;
}

async fn answer(mut stream: TcpStream, hub: &Hub) -> io::Result<()> {
    let (mut bytes, mut length) = (vec![0; MAX_REQUEST_BYTES], 0);
    let (status, body, head_only) = loop {
        let count = stream.read(&mut bytes[length..]).await?;
        length += count;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes[..length]) {
            Ok(httparse::Status::Partial) if count > 0 => {}
            Ok(httparse::Status::Complete(_)) => {
                let (status, body) = route(
                    request.method,
                    request.path.and_then(|path| path.split('?').next()),
                    hub,
                );
                break (status, body, request.method == Some("HEAD"));
            }
            _ => {
                break (
                    "400 Bad Request",
                    "not an HTTP request of up to 8 KiB\n".into(),
                    false,
                );
            }
        }
    };
    let (length, body) = (body.len(), if head_only { "" } else { &body });
    let headers = "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\nConnection: close";
    stream
        .write_all(
            format!("HTTP/1.1 {status}\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}")
                .as_bytes(),
        )
        .await?;
    stream.shutdown().await
}

fn route(method: Option<&str>, path: Option<&str>, hub: &Hub) -> (&'static str, String) {
    match (method, path) {
        (Some("GET" | "HEAD"), Some("/metrics")) => {
            let (status, metrics) = (hub.status(), &hub.metrics);
            metrics.connections.set(status.connections.into());
            metrics.players.set(status.online as i64);
            metrics.races.set(status.races as i64);
            metrics.store_queue.set(status.unsaved as i64);
            ("200 OK", metrics.encode())
        }
        (Some("GET" | "HEAD"), Some("/healthz")) => match !hub.status().saving {
            false => ("200 OK", "ok\n".into()),
            true => ("503 Service Unavailable", "saving fails\n".into()),
        },
        (Some("GET" | "HEAD"), _) => ("404 Not Found", "try /metrics or /healthz\n".into()),
        _ => ("405 Method Not Allowed", "only GET and HEAD\n".into()),
    }
}
