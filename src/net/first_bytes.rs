//! Telling which protocol a client speaks, by looking at what it sends first.

use std::time::Duration;

use tokio::io::Interest;
use tokio::net::TcpStream;

/// Bytes that are only looked at stay readable, so more of them can only be polled for.
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(5);

/// No move or command begins with any of these.
const OPENINGS: [(&[u8], Protocol); 4] = [
    (b"SSH-2.0-", Protocol::Ssh),
    (b"GET /", Protocol::Http),
    (b"HEAD /", Protocol::Http),
    (b"POST /", Protocol::Http),
];
const LONGEST_OPENING: usize = 8;

/// What a client can show itself to speak.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Ssh,
    Http,
}

/// `None` for a client that speaks neither within `patience`. It reads nothing, and answers as soon
/// as a byte shows that.
pub async fn protocol_of(stream: &TcpStream, patience: Duration) -> Option<Protocol> {
    let look = async {
        let mut bytes = [0; LONGEST_OPENING];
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
            tokio::time::sleep(LOOK_AGAIN_AFTER).await;
        }
        None
    };
    tokio::time::timeout(patience, look).await.ok()?
}
