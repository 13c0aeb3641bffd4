//! The addresses of the hall's pages.

use super::{GameId, Mode};
use crate::game::Variant;

/// Where the web door is reached. It has no slash at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site(pub String);

/// The address of something at the web door.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Address {
    /// From the game's own page.
    pub path: String,
    /// The whole of it, if it is known where the door is.
    pub url: Option<String>,
}

impl Address {
    pub fn of_game(game: GameId, site: Option<Site>) -> Self {
        Self::new(format!("game/{}", game.0), site)
    }

    /// What to pass on of a game. A daily's own page is secret for the rest of its day, and it is
    /// the same board that a friend will want to try.
    pub fn to_share(game: GameId, variant: Variant, mode: Mode, site: Option<Site>) -> Self {
        match mode {
            Mode::Daily(_) => Self::new(format!("#daily={}", variant.name()), site),
            _ => Self::of_game(game, site),
        }
    }

    /// The code is after the `#`, which a browser sends to no server and puts in no `Referer`.
    pub fn of_link(code: &str, site: Option<Site>) -> Self {
        Self::new(format!("#link={code}"), site)
    }

    pub fn new(path: String, site: Option<Site>) -> Self {
        Self {
            url: site.map(|Site(site)| format!("{site}/{path}")),
            path,
        }
    }
}
