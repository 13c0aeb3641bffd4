//! Why the server could not start, or did not stop cleanly.

use std::io;

use crate::hub::StartError;

/// The errors that make the server exit with code 1.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("cannot {0}: {1}")]
    Io(String, io::Error),
    #[error("cannot set up TLS: {0}")]
    Tls(#[from] rustls::Error),
    #[error("not everything could be saved: {0}")]
    Unsaved(String),
    #[error("a bug has stopped the server. Every game was saved")]
    Panicked,
}

/// Returns a function for `map_err` that adds which action failed.
pub fn cannot(what: impl Into<String>) -> impl FnOnce(io::Error) -> ServeError {
    |error| ServeError::Io(what.into(), error)
}
