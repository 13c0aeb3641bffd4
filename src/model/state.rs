//! A game or a race as it is shown.

use std::time::Instant;

use super::{GameId, Handle, Standing};
use crate::clock::Day;
use crate::game::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Solo,
    Practice,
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
}

/// It has no seed, so nothing that is shown can leak one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameState {
    pub id: GameId,
    pub position: Position,
    pub mode: Mode,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RaceState {
    pub status: RaceStatus,
    /// When this status ends, if it does by the clock.
    pub until: Option<Instant>,
    pub goal: u32,
    /// Best first.
    pub standings: Vec<Standing>,
    pub invited: Vec<Handle>,
    /// The racer whose score is closest to the viewer's.
    pub rival: Option<(Standing, Position)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RaceStatus {
    Gathering,
    Countdown,
    Running,
    Over,
}
