//! A player, as others see them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::PlayerId;
use super::contest::Placing;
use super::puzzle::PuzzleScore;
use super::{Handle, League, Mode, Rating};
use crate::game::Variant;

/// An online player, and their current game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Presence {
    #[serde(skip)]
    pub id: PlayerId,
    #[serde(flatten)]
    pub handle: Handle,
    pub bot: bool,
    pub doing: Doing,
    #[serde(flatten)]
    pub variant: Variant,
    pub mode: Mode,
    pub score: u64,
    pub tile: u64,
    pub moves: u32,
    pub watchers: usize,
}

/// What someone who is online is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Doing {
    Playing,
    Finished,
    Watching,
    Racing,
}

impl Doing {
    pub fn word(self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Finished => "finished",
            Self::Watching => "watching",
            Self::Racing => "racing",
        }
    }
}

/// One player's finished games of one variant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct GameStats {
    #[serde(flatten)]
    pub variant: Variant,
    pub played: u64,
    pub won: u64,
    pub best: u64,
    #[serde(skip)]
    pub total_score: u64,
    pub moves: u64,
    #[serde(rename = "seconds", serialize_with = "super::json::as_seconds")]
    pub played_ms: u64,
    /// Each top tile, smallest first, and how many games ended with it.
    pub top_tiles: BTreeMap<u64, u64>,
    /// The scores of the latest games, oldest first.
    pub recent: Vec<u64>,
}

impl GameStats {
    /// The mean score, rounded.
    pub fn mean(&self) -> u64 {
        (self.total_score + self.played / 2)
            .checked_div(self.played)
            .unwrap_or(0)
    }

    /// How the latest games compare with as many before them. It takes four games to tell.
    pub fn trend(&self) -> Option<Trend> {
        const MOST_GAMES: usize = 10;
        let games = (self.recent.len() / 2).min(MOST_GAMES);
        if games < 2 {
            return None;
        }
        let mut means = self.recent.rchunks(games).map(|scores| {
            (scores.iter().copied().map(u128::from).sum::<u128>() / games as u128) as u64
        });
        Some(Trend {
            games,
            latest: means.next()?,
            earlier: means.next()?,
        })
    }
}

/// The mean scores of a player's latest `games`, and of as many before those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trend {
    pub games: usize,
    pub latest: u64,
    pub earlier: u64,
}

/// What anyone may know about a player.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerInfo {
    pub id: PlayerId,
    pub handle: Handle,
    pub presence: Option<Presence>,
    pub seen_at: i64,
    /// Days in a row, up to today or yesterday, with a move in a daily.
    pub streak: u32,
    pub ratings: Vec<(League, Rating)>,
    pub puzzles: PuzzleScore,
    /// Their latest contests, newest first.
    pub contests: Vec<Placing>,
}
