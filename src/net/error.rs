//! Why the server could not start, or did not stop cleanly.

use std::io;

use crate::hub::StartError;

/// What the server's exit code 1 stands for.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("cannot {0}: {1}")]
    Io(String, io::Error),
    #[error("not everything could be saved: {0}")]
    Unsaved(String),
    #[error("a bug has stopped the server. Every game was saved")]
    Panicked,
}

/// For `map_err`: says what could not be done.
pub fn cannot(what: impl Into<String>) -> impl FnOnce(io::Error) -> ServeError {
    |error| ServeError::Io(what.into(), error)
}
