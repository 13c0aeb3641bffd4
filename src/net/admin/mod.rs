//! The admin socket: one JSON request and one JSON response for each connection. Both ends are
//! this program.

mod actions;
mod reports;
mod request;
mod socket;

pub use request::{Report, Request, Response};
pub use socket::{Socket, call};
