//! 2048 and Threes! over telnet, nc, SSH and the web. `docs/architecture.md` is the map.
//!
//! The promises to users are the flags, the settings, the commands, the protocol and the store. No Rust type is one.

mod cli;
mod clock;
mod config;
mod door;
mod door_kind;
mod game;
mod hub;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod limit;
mod lock;
mod metrics;
mod model;
mod name;
mod net;

mod review;
#[cfg(any(test, feature = "internals"))]
mod rig;
mod secret;
mod session;
mod solver;
mod store;
mod term;
#[cfg(test)]
mod testing;
mod ui;

/// Runs the program with the process's arguments and environment.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
