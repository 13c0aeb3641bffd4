//! `tilehall serve`.

use std::io::IsTerminal;

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use super::failure::Failure;
use crate::config::Source;
use crate::net;

/// Serves until the server is stopped.
pub fn run(source: &Source) -> Result<(), Failure> {
    let config = source.load()?;
    start_logs();
    net::serve(source, config).map_err(Failure::other)
}

/// Logs go to standard error, at the level that `RUST_LOG` names or else at `info`.
fn start_logs() {
    let levels = std::env::var("RUST_LOG").ok().filter(|it| !it.is_empty());
    let filter = levels
        .and_then(|it| it.parse().ok())
        .unwrap_or(Targets::new().with_default(LevelFilter::INFO));
    let format = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .log_internal_errors(false);
    // Avoid `init`, which may also forward what libraries write through the `log` crate. The SSH
    // library logs user names and other client-supplied text there.
    let _ = tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(filter).with(format),
    );
}
