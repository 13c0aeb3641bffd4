//! Why a command did nothing.

use serde::Serialize;

use std::borrow::Cow;

/// An error that is shown to the player. The command has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub cause: Cause,
    /// A sentence for the player.
    pub message: Cow<'static, str>,
}

impl Refusal {
    /// The player was deleted while the command ran.
    pub fn player_gone() -> Self {
        Cause::NotFound.because("That player is gone.")
    }
}

/// The kind of a refusal, which a bot gets as its error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    UnknownCommand,
    BadArgument,
    NotAllowed,
    NotFound,
    NameTaken,
    TooLong,
    RateLimited,
    /// The store or a worker did not answer; the same command may work later.
    Unavailable,
    /// A tab that reconnects by itself has found its player on another connection.
    PlayingElsewhere,
}

impl Cause {
    pub fn because(self, message: impl Into<Cow<'static, str>>) -> Refusal {
        Refusal {
            cause: self,
            message: message.into(),
        }
    }

    /// [`because`](Self::because) as a result, to be returned.
    pub fn refuse<T>(self, message: impl Into<Cow<'static, str>>) -> Result<T, Refusal> {
        Err(self.because(message))
    }
}

impl From<crate::name::InvalidName> for Refusal {
    fn from(error: crate::name::InvalidName) -> Self {
        Cause::BadArgument.because(error.to_string())
    }
}
