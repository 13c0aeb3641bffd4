//! What stands around a page's board.

use crate::model::{GameId, Handle, RaceState};

/// All that a page shows beside the game's own state. It is sent whenever it changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Overview {
    pub me: Handle,
    /// Whether the store keeps them.
    pub is_kept: bool,
    pub online: usize,
    pub stage: PageStage,
    /// The game on show, and whose it is.
    pub game: GameId,
    pub player: Handle,
    /// Its turn, if no reply tells the page of its moves.
    pub watched_turn: Option<u32>,
    /// That player's best on the game's table.
    pub best: u64,
    pub daily: Option<DailyFacts>,
    pub race: Option<Box<RaceState>>,
}

/// Where a page's player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PageStage {
    Own,
    Retry,
    Watching,
    Race,
}

/// What goes with a daily board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct DailyFacts {
    pub number: u32,
    pub streak: u32,
    /// Until the next.
    pub minutes_left: u16,
}
