//! SSH's first bytes, which are in the clear.

/// What the server calls itself.
pub const VERSION_LINE: &str = "SSH-2.0-tilehall";

const DISCONNECT: u8 = 1;
const HOST_NOT_ALLOWED_TO_CONNECT: u32 = 1;
const BLOCK_BYTES: usize = 8;
const LEAST_PADDING: usize = 4;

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
