//! A race as it is shown.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Handle, League};
use crate::game::{Position, Variant};

/// The most players that a hosted race can have.
pub const MAX_HOSTED: usize = 32;
/// How long an invitation to a race can be accepted.
pub const INVITATION_LASTS: Duration = Duration::from_secs(60);

/// The game, goal and time limit of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RaceSettings {
    pub variant: Variant,
    /// The number on the tile that wins.
    pub goal: u32,
    /// When these run out, the higher score wins.
    pub seconds: u32,
}

/// How well, and how fast, the solver races.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Easy,
    Normal,
    Hard,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    pub fn word(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

/// A race that anyone may enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lobby {
    /// By `/race`, for this league.
    Open(League),
    /// By `/join`.
    Hosted,
}

/// A race as one of its racers sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct RaceState {
    pub status: RaceStatus,
    /// When this status ends, if it does by the clock.
    pub until: Option<Instant>,
    pub settings: RaceSettings,
    /// Best first.
    pub standings: Vec<Standing>,
    pub invited: Vec<Handle>,
    /// The other racers in the order in which they joined, once the race has started.
    pub rivals: Vec<Rival>,
    /// In a hosted race.
    pub series: Option<SeriesState>,
    /// Whether the viewer sits this round out, and sees it from a racer's point
    /// of view.
    pub is_sitting_out: bool,
}

/// The rounds of a hosted race.
#[derive(Clone, Debug, PartialEq)]
pub struct SeriesState {
    pub host: Handle,
    /// How many have been started.
    pub rounds: u32,
    /// Those who came too late for this round.
    pub waiting: Vec<Handle>,
    /// Those who sit the rounds out.
    pub sitting: Vec<Handle>,
}

/// A racer's points in a hosted race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Points {
    /// Over all the rounds that have ended.
    pub total: u32,
    /// In this round, once it is over.
    pub gained: u32,
}

/// Another racer, and their board.
#[derive(Clone, Debug, PartialEq)]
pub struct Rival {
    pub standing: Standing,
    pub position: Position,
    /// How many rivals are nearer to the viewer in score.
    pub nearness: usize,
}

/// The stages of a race, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RaceStatus {
    /// The lobby: racers may still join.
    #[serde(rename = "lobby")]
    Gathering,
    Countdown,
    Running,
    /// The standings stay until the last racer has left them.
    Over,
}

/// One racer's line in the standings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// From 1. Racers who tie share a place.
    pub place: u8,
    pub handle: Handle,
    pub bot: bool,
    /// Whether this is a finished game of that player's, played again.
    pub ghost: bool,
    pub score: u64,
    pub tile: u64,
    /// No move changes their board.
    pub stuck: bool,
    /// They left before the end.
    pub left: bool,
    /// Their connection has dropped, and their place is held.
    pub away: bool,
    /// Set once the race is over, if they were rated in it.
    pub rating: Option<RatingChange>,
    /// In a hosted race.
    pub points: Option<Points>,
}

impl Standing {
    /// Whether this is that player, and not their ghost.
    pub fn is_of(&self, player: Handle) -> bool {
        self.handle == player && !self.ghost
    }

    /// The racer in a sentence.
    pub fn name(&self) -> String {
        if self.ghost {
            format!("{}'s ghost", self.handle)
        } else {
            self.handle.to_string()
        }
    }
}

/// What a race did to a rating, in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RatingChange {
    pub before: u64,
    pub after: u64,
    /// Whether the rating is still provisional after this race.
    pub provisional: bool,
}

impl RatingChange {
    /// Negative for a loss.
    pub fn gain(self) -> i64 {
        self.after as i64 - self.before as i64
    }
}

/// A hosted race, as it is listed for those who might join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostedRace {
    pub host: Handle,
    pub settings: RaceSettings,
    pub members: usize,
}
