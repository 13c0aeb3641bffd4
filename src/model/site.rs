//! The URLs of the web pages.

use super::{DailyDay, GameId, GameState, League, Mode, Period, PlayerId, Table, TableKind};
use crate::game::Variant;
use crate::name::Name;

/// The server's base URL, without a trailing slash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site(pub String);

/// The address of a web page on this server.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Address {
    /// The path, relative to the page on which the game is played.
    pub path: String,
    /// The full URL, if the base URL is known.
    pub url: Option<String>,
}

impl Address {
    pub fn of_game(game: GameId, site: Option<Site>) -> Self {
        Self::new(format!("game/{}", game.0), site)
    }

    /// The address to share for a game. For a daily it opens the daily board,
    /// because a friend will want to try the same one.
    pub fn to_share(game: GameId, variant: Variant, mode: Mode, site: Option<Site>) -> Self {
        match mode {
            Mode::Daily(_) => Self::new(format!("#daily={}", variant.name()), site),
            _ => Self::of_game(game, site),
        }
    }

    /// The path of a player's profile. It has their id, since another guest may take the name.
    pub fn path_of_player(id: PlayerId, name: Name) -> String {
        format!("player/{name}?id={}", id.0)
    }

    /// The path of the table that a game is on.
    pub fn path_of_table(state: &GameState) -> String {
        let variant = state.position.variant;
        let kind = match state.mode {
            Mode::Daily(_) => TableKind::Daily(variant, DailyDay::Today),
            _ => TableKind::Scores(variant, Period::Today),
        };
        Table {
            kind,
            league: League::People,
        }
        .path()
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
