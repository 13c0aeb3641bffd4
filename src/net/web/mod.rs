//! The web port. Pages are made on a thread of their own, so that no key waits for a crawler. A
//! WebSocket then moves to the threads that answer keys.

mod cookie;
mod game_page;
mod headers;
mod pages;
mod redirect;
mod responses;
mod routes;
mod server;
mod socket;

pub use redirect::redirect;
pub use server::WebServer;
