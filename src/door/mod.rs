//! Doors: the protocols by which clients connect. A door speaks one protocol
//! (telnet, SSH or WebSocket). It identifies the client and what its terminal
//! can do, starts a session, and passes it keys or lines. Like a session, it
//! has no socket and reads no clock.

mod contract;
mod keyboard;
mod resizes;
pub mod ssh;
pub mod telnet;
pub mod web;

pub use contract::{Door, READ_BYTES};
