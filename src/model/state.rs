//! A game as it is shown.

use super::{GameId, Handle, Timing};
use crate::clock::Day;
use crate::game::{Position, Variant};

/// What a game is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// An ordinary ranked game.
    Solo,
    /// Unranked, and open to undo, hints and edits.
    Practice,
    /// The board that everyone gets on that day.
    Daily(Day),
    Race,
}

impl Mode {
    /// As in JSON and in the store.
    pub fn word(self) -> &'static str {
        match self {
            Self::Solo => "solo",
            Self::Practice => "practice",
            Self::Daily(_) => "daily",
            Self::Race => "race",
        }
    }

    /// Whether the game counts on a leaderboard.
    pub fn has_table(self) -> bool {
        matches!(self, Self::Solo | Self::Daily(_))
    }

    /// The day of a daily board.
    pub fn day(self) -> Option<Day> {
        match self {
            Self::Daily(day) => Some(day),
            _ => None,
        }
    }
}

/// A game at one moment. It has no seed, so nothing that is shown can leak one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameState {
    pub id: GameId,
    pub position: Position,
    pub mode: Mode,
    /// `None` where the game has no clock.
    pub timing: Option<Timing>,
}

/// A finished game, as a list shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameSummary {
    pub id: GameId,
    pub variant: Variant,
    pub mode: Mode,
    pub score: u64,
    /// The number on its top tile.
    pub tile: u64,
    pub moves: u32,
    pub played_ms: u64,
    /// In milliseconds since 1970.
    pub started_at: i64,
}

/// One page of a player's finished games, newest first.
#[derive(Clone, Debug)]
pub struct GameList {
    pub player: Handle,
    pub games: Vec<GameSummary>,
    /// Counted from 1.
    pub page: usize,
    pub pages: usize,
}
