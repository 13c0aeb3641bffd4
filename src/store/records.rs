//! What goes into the store and comes out of it.

use crate::clock::Day;
use crate::config::Network;
use crate::game::Variant;
use crate::model::{GameId, Handle, League, Mode, PlayerId, Rating, Settings};
use crate::name::Name;
use crate::secret::Credential;

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub id: PlayerId,
    pub name: Name,
    pub credential: Credential,
    pub settings: Settings,
    pub gags: Vec<PlayerId>,
    /// The game in front of the player, unless they are in the daily.
    pub variant: Variant,
    pub in_daily: bool,
    /// What `/replay` shows by default.
    pub last_game: Option<GameId>,
    pub moves: u32,
    pub seen_at: i64,
}

impl Profile {
    pub fn handle(&self) -> Handle {
        Handle {
            name: self.name,
            guest: matches!(self.credential, Credential::Guest(_)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Playing,
    /// Lost, given up or turned into practice.
    Finished,
    /// The part that a person played of a game that went on in `/json`.
    HandedOver,
}

/// All that is known of a game beside its seed and steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facts {
    pub id: GameId,
    /// The game that this one continues, or its own id. Games of one origin share a seed.
    pub origin: GameId,
    pub mode: Mode,
    pub league: League,
    pub status: Status,
    /// Removed from the tables by the operator.
    pub struck: bool,
    pub started_at: i64,
    pub scored_at: i64,
    pub played_ms: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredGame {
    pub player: PlayerId,
    pub facts: Facts,
    pub variant: Variant,
    pub seed: u64,
    pub log: Vec<u8>,
}

#[derive(Debug)]
pub struct StoredPlayer {
    pub profile: Profile,
    pub ratings: Vec<(League, Rating)>,
    /// The games in the player's hand, oldest first.
    pub games: Vec<StoredGame>,
}

/// A game's claim to a row on the leaderboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub player: PlayerId,
    pub game: GameId,
    pub variant: Variant,
    pub league: League,
    pub daily: bool,
    /// Of the daily board, or else of the first move.
    pub day: Day,
    pub points: u64,
    pub tile: u32,
    pub moves: u32,
    pub scored_at: i64,
}

#[derive(Debug)]
pub struct GameSave {
    /// Its log starts at `log_start`.
    pub game: StoredGame,
    /// A multiple of `LOG_CHUNK_BYTES`. What comes before it is stored already.
    pub log_start: usize,
    pub change: Change,
    /// Whether the game is still in the player's hand.
    pub held: bool,
    pub score: u64,
    pub tile: u64,
    pub moves: u32,
    pub won: bool,
}

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Only moves were added to a stored game.
    Progress,
    Whole,
    /// Whole, and to be added to its player's statistics. A game has this once.
    Finish,
}

#[derive(Debug)]
pub struct RaceRecord {
    /// Drawn from the games' ids.
    pub id: GameId,
    pub league: League,
    pub racers: usize,
    pub ended_at: i64,
    /// Of the rated racers.
    pub results: Vec<RaceResult>,
}

#[derive(Debug)]
pub struct RaceResult {
    pub player: PlayerId,
    pub place: u8,
    pub score: u64,
    pub stayed: bool,
    pub rating: Rating,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NextIds {
    pub player: u64,
    pub game: u64,
}

#[derive(Debug, Default)]
pub struct Batch {
    pub profiles: Vec<Profile>,
    pub games: Vec<GameSave>,
    /// Games that nobody will ask for again: practice, or never begun.
    pub discarded: Vec<GameId>,
    pub races: Vec<RaceRecord>,
    pub erased: Vec<PlayerId>,
    pub next: NextIds,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.profiles.len()
            + self.games.len()
            + self.discarded.len()
            + self.races.len()
            + self.erased.len()
            == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SanctionKind {
    Ban,
    Mute,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sanction {
    pub kind: SanctionKind,
    /// The name or network by which the operator knows it.
    pub target: String,
    pub player: Option<PlayerId>,
    pub network: Option<Network>,
    pub until: Option<i64>,
}
