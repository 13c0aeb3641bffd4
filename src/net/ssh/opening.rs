//! The first bytes of an SSH connection, which are not encrypted.

/// The server's identification string.
pub const VERSION_LINE: &str = "SSH-2.0-tilehall";

const DISCONNECT: u8 = 1;
const HOST_NOT_ALLOWED_TO_CONNECT: u32 = 1;
const BLOCK_BYTES: usize = 8;
const MIN_PADDING: usize = 4;

/// Builds the server's version line and a DISCONNECT packet, as in sections 6 and 11.1 of RFC 4253.
/// Clients show its `reason`, and no handshake is needed.
pub fn refusal(reason: &str) -> Vec<u8> {
    let mut payload = vec![DISCONNECT];
    payload.extend(HOST_NOT_ALLOWED_TO_CONNECT.to_be_bytes());
    let language = "";
    for text in [reason, language] {
        payload.extend((text.len() as u32).to_be_bytes());
        payload.extend(text.bytes());
    }
    // The two length fields count towards the size that is padded to whole blocks.
    let unpadded = size_of::<u32>() + 1 + payload.len();
    let padding = (unpadded + MIN_PADDING).next_multiple_of(BLOCK_BYTES) - unpadded;

    let mut bytes = format!("{VERSION_LINE}\r\n").into_bytes();
    bytes.extend(((1 + payload.len() + padding) as u32).to_be_bytes());
    bytes.push(padding as u8);
    bytes.extend(payload);
    bytes.extend(std::iter::repeat_n(0, padding));
    bytes
}
