//! `tilehall serve`.

use std::io::IsTerminal;

use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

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
    let filter = EnvFilter::builder()
        .with_default_directive(LevelFilter::INFO.into())
        .from_env_lossy();
    let subscriber = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .log_internal_errors(false)
        .finish();
    // Avoid `init`, which would also forward what libraries write through the `log` crate. The SSH
    // library logs user names and other client-supplied text there.
    let _ = tracing::subscriber::set_global_default(subscriber);
}
