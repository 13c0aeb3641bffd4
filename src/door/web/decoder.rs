//! Decodes WebSocket messages from bytes.

use std::io::{self, Read, Write};

use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Error, Message, Utf8Bytes};

use crate::door::READ_BYTES;

/// A longer message ends the connection. A message within this limit that is too long for a line
/// only gets an error.
const MAX_MESSAGE_BYTES: usize = 4096;

/// A client's control frame starts with two bytes and a mask of four (RFC 6455, 5.2 and 5.5).
const CONTROL_HEADER_BYTES: usize = 6;

/// What one step of reading has found.
pub struct Frame {
    /// How many bytes it took from the stream.
    pub bytes: usize,
    pub content: Content,
}

/// What a client has sent.
pub enum Content {
    Text(Utf8Bytes),
    /// Only a part of a message.
    Part,
    /// A ping or a pong.
    Control {
        /// Its own length on the wire.
        length: usize,
        /// The pong to send back for a ping.
        answer: Vec<u8>,
    },
    /// The connection is over, and is closed with this code and reason.
    End(CloseCode, &'static str),
}

/// Runs tungstenite on bytes that have already been received, so that it needs no socket.
pub struct WebSocketDecoder(Box<WebSocketContext>);

impl Default for WebSocketDecoder {
    fn default() -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        Self(Box::new(WebSocketContext::new(Role::Server, Some(config))))
    }
}

impl Decoder for WebSocketDecoder {
    type Item = Frame;
    type Error = io::Error;

    fn decode(&mut self, unread: &mut BytesMut) -> io::Result<Option<Frame>> {
        let before = unread.len();
        let mut stream = Buffers {
            unread,
            written: Vec::new(),
        };
        let content = match self.0.read(&mut stream) {
            Ok(Message::Text(text)) => Content::Text(text),
            Ok(Message::Ping(payload) | Message::Pong(payload)) => {
                self.0.flush(&mut stream).map_err(io::Error::other)?;
                Content::Control {
                    length: CONTROL_HEADER_BYTES + payload.len(),
                    answer: stream.written,
                }
            }
            Ok(Message::Close(_)) => Content::End(CloseCode::Normal, ""),
            Ok(_) => Content::End(CloseCode::Unsupported, "Only text messages are accepted."),
            Err(Error::Io(_)) if before == 0 => return Ok(None),
            Err(Error::Io(_)) => Content::Part,
            Err(Error::Capacity(_)) => {
                Content::End(CloseCode::Size, "A message may have at most 4,096 bytes.")
            }
            Err(Error::Utf8(_)) => Content::End(CloseCode::Invalid, "That is not UTF-8."),
            Err(_) => Content::End(CloseCode::Protocol, "That is not a WebSocket frame."),
        };
        Ok(Some(Frame {
            bytes: before - unread.len(),
            content,
        }))
    }
}

/// The in-memory stream that tungstenite reads and writes. Its only error is `WouldBlock`.
struct Buffers<'a> {
    unread: &'a mut BytesMut,
    written: Vec<u8>,
}

impl Read for Buffers<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        (&mut *self.unread).reader().read(buffer)
    }
}

impl Write for Buffers<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
