//! Detects a client's protocol from the first bytes that it sends.

use std::time::Duration;

use tokio::io::Interest;
use tokio::net::TcpStream;

/// Peeked bytes keep the socket readable, so the only way to wait for more is to poll.
const PEEK_INTERVAL: Duration = Duration::from_millis(5);

/// No move or command begins with any of these.
const OPENINGS: [(&[u8], Protocol); 4] = [
    (b"SSH-2.0-", Protocol::Ssh),
    (b"GET /", Protocol::Http),
    (b"HEAD /", Protocol::Http),
    (b"POST /", Protocol::Http),
];
const MAX_OPENING_BYTES: usize = 8;

/// The protocols that can be recognised from a client's first bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Ssh,
    Http,
}

/// Returns `None` if the client starts neither protocol within `max_wait`. It consumes no input,
/// and returns as soon as a byte rules both out.
pub async fn protocol_of(stream: &TcpStream, max_wait: Duration) -> Option<Protocol> {
    let look = async {
        let mut bytes = [0; MAX_OPENING_BYTES];
        while let Ok(count @ 1..) = stream.peek(&mut bytes).await {
            let seen = &bytes[..count];
            if let Some(&(_, protocol)) = OPENINGS
                .iter()
                .find(|(opening, _)| seen.starts_with(opening))
            {
                return Some(protocol);
            }
            let is_all = stream
                .ready(Interest::READABLE)
                .await
                .is_ok_and(|it| it.is_read_closed());
            if is_all
                || !OPENINGS
                    .iter()
                    .any(|(opening, _)| opening.starts_with(seen))
            {
                break;
            }
            tokio::time::sleep(PEEK_INTERVAL).await;
        }
        None
    };
    tokio::time::timeout(max_wait, look).await.ok()?
}
