//! SSH's encryption, logins and channels, by russh. What is left of a connection is a stream of
//! plain bytes, which an ordinary `Connection` carries to the SSH door.
//!
//! Each connection has two tasks. One, in `transport`, runs the protocol on the `socket` and asks
//! `handler` what to allow. The other, in `visit`, is the player's. A `pipe` joins them.

mod handler;
mod opening;
mod pipe;
mod server;
mod socket;
mod transport;
mod visit;

pub use opening::refusal;
pub use server::SshServer;
