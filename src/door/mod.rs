//! The ways into the hall. A door speaks one kind of client's protocol: it finds out who has come
//! and what their terminal can do, starts their session, and hands it keys or lines. Like a
//! session, it has no socket and reads no clock.

mod contract;
mod keyboard;
mod resizes;
pub mod ssh;
pub mod telnet;
pub mod web;

pub use contract::{Door, READ_BYTES};
