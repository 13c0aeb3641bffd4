//! The door for browsers, behind the HTTP that opens it: a WebSocket of lines.

mod decoder;
mod frames;
mod protocol;

pub use protocol::WebDoor;
