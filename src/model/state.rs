//! A game as it is shown.

use serde::{Serialize, Serializer};

use super::ids::ContestId;
use super::{GameId, Handle, PlayerId, Timing};
use crate::clock::Day;
use crate::game::{Position, Variant};

/// What a game is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// An ordinary ranked game.
    Solo,
    /// Unranked, and open to undo, hints and edits.
    Practice,
    /// One try from the opening that everyone gets on that day.
    Daily(Day),
    Race,
    /// A puzzle or a lesson.
    Puzzle,
    /// One of an entrant's games, counted from 1.
    Contest {
        id: ContestId,
        number: u16,
    },
}

impl Mode {
    /// As in JSON and in the store.
    pub fn word(self) -> &'static str {
        match self {
            Self::Solo => "solo",
            Self::Practice => "practice",
            Self::Daily(_) => "daily",
            Self::Race => "race",
            Self::Puzzle => "puzzle",
            Self::Contest { .. } => "contest",
        }
    }

    /// Whether this is the daily of another day.
    pub fn is_closed_on(self, today: Day) -> bool {
        self.day().is_some_and(|day| day != today)
    }

    /// Whether the game is played without help, and is kept.
    pub fn is_ranked(self) -> bool {
        !matches!(self, Self::Practice | Self::Puzzle)
    }

    /// Whether the game counts on a leaderboard.
    pub fn is_on_leaderboard(self) -> bool {
        matches!(self, Self::Solo | Self::Daily(_))
    }

    /// Whether the game is one of the player's own that has a result: it is finished once it is over.
    pub fn has_result(self) -> bool {
        self.is_on_leaderboard() || self.contest().is_some()
    }

    pub fn contest(self) -> Option<ContestId> {
        match self {
            Self::Contest { id, .. } => Some(id),
            _ => None,
        }
    }

    /// Which of its entrant's games in a contest it is.
    pub fn number_in_contest(self) -> Option<u16> {
        match self {
            Self::Contest { number, .. } => Some(number),
            _ => None,
        }
    }

    /// The day of a daily board.
    pub fn day(self) -> Option<Day> {
        match self {
            Self::Daily(day) => Some(day),
            _ => None,
        }
    }
}

impl Serialize for Mode {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.word())
    }
}

/// A game at one moment. It has no seed, so nothing that is shown can leak one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameState {
    pub id: GameId,
    pub position: Position,
    pub mode: Mode,
    /// `None` where the game has no clock.
    pub timing: Option<Timing>,
}

impl GameState {
    /// The state of a position that belongs to no stored game.
    pub fn unsaved(position: Position, mode: Mode) -> Self {
        Self {
            id: GameId(0),
            position,
            mode,
            timing: None,
        }
    }
}

/// A finished game, as a list shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct GameSummary {
    pub id: GameId,
    #[serde(flatten)]
    pub variant: Variant,
    pub mode: Mode,
    pub score: u64,
    /// The number on its top tile.
    pub tile: u64,
    pub moves: u32,
    #[serde(rename = "seconds", serialize_with = "super::json::as_seconds")]
    pub played_ms: u64,
    /// In milliseconds since 1970.
    #[serde(rename = "started", serialize_with = "super::json::as_utc")]
    pub started_at: i64,
}

/// One page of a player's finished games, newest first.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "games")]
pub struct GameList {
    #[serde(skip)]
    pub id: PlayerId,
    #[serde(rename = "name", serialize_with = "super::json::name_only")]
    pub player: Handle,
    pub games: Vec<GameSummary>,
    /// Counted from 1.
    pub page: usize,
    pub pages: usize,
}
