//! Sockets and signals: the listeners, the connection loop, the admin socket and the metrics port.
//! It has no game logic.

mod accept;
pub mod admin;
mod bind;
mod connection;
mod error;
mod first_bytes;
mod http;
mod https;
mod lane;
mod listener;
mod metrics_port;
mod ports;
mod process;
mod proxy;
mod refusal;
mod reload;
mod ssh;
mod stream;
mod systemd;
mod tcp;
mod web;

pub use https::stored_certificate_expiry;
pub use process::serve;
