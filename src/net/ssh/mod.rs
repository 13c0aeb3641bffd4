//! SSH encryption, authentication and channels, implemented by russh. They turn a connection into a
//! plain byte stream, which an ordinary `Connection` passes to the SSH door.
//!
//! Each connection has two tasks. The one in `transport` runs the protocol on the `socket`, and
//! asks `handler` what to allow. The one in `player_task` runs the player's session. A `pipe` joins
//! them. A client that keeps its connection gets a new session and pipe for each channel.

mod handler;
mod opening;
mod pipe;
mod player_task;
mod server;
mod socket;
mod transport;

pub use opening::refusal;
pub use server::SshServer;
