//! Why the program ends without success.

use std::fmt::Display;
use std::process::ExitCode;

use crate::config::ConfigError;

/// A message for standard error. Its kind decides the exit code.
#[derive(Debug)]
pub enum Failure {
    /// A wrong call or wrong settings.
    Usage(String),
    /// The call was right, and carrying it out failed.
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
