//! The door for telnet, nc and pipes, which all come to one port and must be told apart.

mod codes;
mod decoder;
mod negotiation;
mod opening;
mod presence;
mod protocol;
mod raw_guess;
mod switch;

pub use opening::SCRIPT_DETECTION_TIME;
pub use protocol::TelnetDoor;
#[cfg(feature = "internals")]
pub use {
    decoder::{Frame, TelnetDecoder},
    negotiation::Negotiation,
};
