//! A race as it is shown.

use std::time::Instant;

use super::Handle;
use crate::game::Position;

/// A race as one of its racers sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct RaceState {
    pub status: RaceStatus,
    /// When this status ends, if it does by the clock.
    pub until: Option<Instant>,
    /// The tile that wins.
    pub goal: u32,
    /// Best first.
    pub standings: Vec<Standing>,
    pub invited: Vec<Handle>,
    /// The other racers in the order in which they joined, once the race has started.
    pub rivals: Vec<Rival>,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RaceStatus {
    /// The lobby: racers may still join.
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
    pub score: u64,
    pub tile: u64,
    /// No move changes their board.
    pub stuck: bool,
    /// They left before the end.
    pub left: bool,
    /// Once a race in which they were rated is over.
    pub rating: Option<RatingChange>,
}

/// What a race did to a rating, in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RatingChange {
    pub before: u64,
    pub after: u64,
    /// Whether the rating still is, after this race.
    pub provisional: bool,
}
