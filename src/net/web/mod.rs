//! The web port. Pages are rendered on their own thread, so that a crawler never delays a key.
//! After its handshake, a WebSocket moves to the threads that answer keys.

mod advice;
mod call;
mod client;
mod contest_page;
mod cookie;
mod game_page;
mod headers;
mod pages;
mod redirect;
mod responses;
mod routes;
mod server;
mod socket;
mod stream;
mod tls;

pub use redirect::redirect_to_web;
pub use server::WebServer;
