//! The addresses of the hall's pages.

use super::{GameId, Mode};

/// Where the web door is reached. It has no slash at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site(pub String);

impl Site {
    /// What to pass on of a game. A daily's own page is secret for the rest of its day, and it is
    /// the same board that a friend will want to try.
    pub fn to_share(&self, game: GameId, mode: Mode) -> String {
        match mode {
            Mode::Daily(_) => format!("{}/#daily", self.0),
            _ => self.game(game),
        }
    }

    pub fn game(&self, game: GameId) -> String {
        format!("{}/game/{}", self.0, game.0)
    }

    /// The code is after the `#`, which a browser sends to no server and puts in no `Referer`.
    pub fn link(&self, code: &str) -> String {
        format!("{}/#link={code}", self.0)
    }
}
