//! The telnet layer: framing, option state, and how a client is told apart. It knows no session.

mod decoder;
mod negotiation;
mod typing;

pub use decoder::{Frame, READ_BYTES, TelnetDecoder, TerminalKind};
pub use negotiation::Negotiation;
pub use typing::{Client, Typing};

// RFC 854.
const EOF: u8 = 236;
const SE: u8 = 240;
const IP: u8 = 244;
const EC: u8 = 247;
const EL: u8 = 248;
const SB: u8 = 250;
const WILL: u8 = 251;
const WONT: u8 = 252;
const DO: u8 = 253;
const DONT: u8 = 254;
const IAC: u8 = 255;

// Options: RFC 857, 858, 1091 and 1073.
const ECHO: u8 = 1;
const SUPPRESS_GO_AHEAD: u8 = 3;
const TERMINAL_TYPE: u8 = 24;
const WINDOW_SIZE: u8 = 31;
