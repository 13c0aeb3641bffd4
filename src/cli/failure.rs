//! The errors that make the program exit with a nonzero code.

use std::fmt::Display;
use std::process::ExitCode;

use crate::config::ConfigError;

/// A message for standard error. Its kind decides the exit code.
#[derive(Debug)]
pub enum Failure {
    /// The arguments or the settings are invalid.
    Usage(String),
    /// The arguments were valid, but the operation failed.
    Other(String),
}

impl Failure {
    pub fn other(error: impl Display) -> Self {
        Self::Other(error.to_string())
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Usage(message) | Self::Other(message) => message,
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        match self {
            Self::Usage(_) => ExitCode::from(2),
            Self::Other(_) => ExitCode::from(1),
        }
    }
}

impl From<ConfigError> for Failure {
    fn from(error: ConfigError) -> Self {
        Self::Usage(error.to_string())
    }
}
