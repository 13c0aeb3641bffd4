//! SSH's first bytes, which are in the clear.

use std::time::Duration;

use tokio::io::Interest;
use tokio::net::TcpStream;

/// What the server calls itself.
pub const VERSION_LINE: &str = "SSH-2.0-tilehall";
const CLIENTS_FIRST_BYTES: &[u8] = b"SSH-2.0-";
/// Bytes that are only looked at stay readable, so more of them can only be polled for.
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(5);
const DISCONNECT: u8 = 1;
const HOST_NOT_ALLOWED_TO_CONNECT: u32 = 1;
const BLOCK_BYTES: usize = 8;
const LEAST_PADDING: usize = 4;

/// Whether the client speaks SSH within `patience`. It reads nothing, and answers as soon as a byte
/// shows that the client does not.
pub async fn opens_with_ssh(stream: &TcpStream, patience: Duration) -> bool {
    let look = async {
        let mut bytes = [0; CLIENTS_FIRST_BYTES.len()];
        while let Ok(count @ 1..) = stream.peek(&mut bytes).await {
            if bytes == CLIENTS_FIRST_BYTES {
                return true;
            }
            let is_all = stream
                .ready(Interest::READABLE)
                .await
                .is_ok_and(|it| it.is_read_closed());
            if is_all || !CLIENTS_FIRST_BYTES.starts_with(&bytes[..count]) {
                break;
            }
            tokio::time::sleep(LOOK_AGAIN_AFTER).await;
        }
        false
    };
    tokio::time::timeout(patience, look).await.unwrap_or(false)
}

/// The server's version and a DISCONNECT packet, as in sections 6 and 11.1 of RFC 4253. Clients
/// show its `reason`, and it takes no handshake.
pub fn refusal(reason: &str) -> Vec<u8> {
    let mut payload = vec![DISCONNECT];
    payload.extend(HOST_NOT_ALLOWED_TO_CONNECT.to_be_bytes());
    let language = "";
    for text in [reason, language] {
        payload.extend((text.len() as u32).to_be_bytes());
        payload.extend(text.bytes());
    }
    // The packet's length and the padding's count towards whole blocks.
    let unpadded = size_of::<u32>() + 1 + payload.len();
    let padding = (unpadded + LEAST_PADDING).next_multiple_of(BLOCK_BYTES) - unpadded;

    let mut bytes = format!("{VERSION_LINE}\r\n").into_bytes();
    bytes.extend(((1 + payload.len() + padding) as u32).to_be_bytes());
    bytes.push(padding as u8);
    bytes.extend(payload);
    bytes.extend(std::iter::repeat_n(0, padding));
    bytes
}
