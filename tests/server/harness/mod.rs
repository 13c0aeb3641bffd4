//! Starting the program and talking to it. The benchmarks use `server` and `bot` too.

mod bot;
pub mod pebble;
mod relay;
mod server;
pub mod ssh;
mod store;
mod terminal;
pub mod tls;
pub mod web;

use std::path::PathBuf;

pub use bot::Bot;
pub use relay::Relay;
pub use server::{Server, connect_from, connect_to, output_of, program, until};
pub use terminal::Terminal;

/// A program or file from Debian's packages. A test that needs a missing one is passed over, except where
/// `TILEHALL_REQUIRE_TOOLS` is set, as it is in CI.
pub fn tool(name: &str) -> Option<PathBuf> {
    let libraries = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = std::env::var("PATH").unwrap_or_default() + ":/usr/sbin:/usr/games:" + &libraries;
    let found = std::env::split_paths(&folders)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file());
    if found.is_none() {
        assert!(
            std::env::var_os("TILEHALL_REQUIRE_TOOLS").is_none(),
            "{name} is not installed"
        );
        eprintln!("passed over: {name} is not installed");
    }
    found
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(
        text.as_ref().contains(part),
        "no {part:?} in:\n{}",
        text.as_ref()
    );
}
