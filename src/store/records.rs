//! The records that are written to the store and read from it. Times are Unix milliseconds.

use serde::{Deserialize, Serialize};

use crate::clock::Day;
use crate::config::Network;
use crate::game::Game;
use crate::game::{Board, Variant};
use crate::model::ContestId;
use crate::model::PuzzleScore;
use crate::model::{
    BestSplits, Credentials, DailyTries, GameId, Handle, League, Mode, PlayerId, PuzzleRecord,
    RaceId, Rating, Settings, SplitTimes,
};
use crate::name::Name;

/// All that is kept about a player, except their games and ratings.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub id: PlayerId,
    pub name: Name,
    pub membership: Membership,
    /// The credentials that identify this player. Any one of them is enough.
    pub credentials: Credentials,
    pub settings: Settings,
    /// The players whose messages this player has blocked, oldest first.
    pub gags: Vec<Gag>,
    /// The game that the player is playing, or the one that they return to from a daily or a contest.
    pub variant: Variant,
    /// The game whose daily board the player is on, if they are on one.
    pub daily: Option<Variant>,
    /// The contest whose game the player is at, if they are at one.
    pub contest: Option<ContestId>,
    /// What the player is doing, such as `race`, if not playing their own game. The activity itself
    /// is not stored: this is kept so that they can be told when it has ended without them.
    pub activity: Option<Box<str>>,
    pub daily_tries: DailyTries,
    pub best_splits: BestSplits,
    /// What `/replay` shows by default, once a game has ended.
    pub last_game: Option<GameId>,
    /// The first ordinary game that they played to its end. Its result may offer a lesson.
    pub first_game: Option<GameId>,
    /// `None` until they ask for a puzzle.
    pub puzzles: Option<Box<PuzzleRecord>>,
    /// The total number of moves in all games.
    pub moves: u32,
    /// Whether they have ever moved as a person, and not as a bot.
    pub is_person: bool,
    pub seen_at: i64,
}

impl Profile {
    pub fn puzzle_score(&self) -> PuzzleScore {
        self.puzzles.as_ref().map(|it| it.score).unwrap_or_default()
    }

    pub fn handle(&self) -> Handle {
        Handle {
            name: self.name,
            guest: self.membership == Membership::Guest,
        }
    }
}

/// One player's block on another. It also covers the guests, and the accounts made since, at the
/// other player's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gag {
    pub player: PlayerId,
    /// A keyed hash of the network that they were on, if that was known and not exempt.
    pub network: Option<u64>,
    pub since: i64,
}

/// A registered player owns their name and is never pruned. This is independent of which
/// credentials they have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Membership {
    Guest,
    Registered { at: i64 },
}

/// Whether a game can still get more moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Playing,
    /// Lost, given up or turned into practice.
    Finished,
    /// The part that a person played of a game that then continued in `/json`.
    HandedOver,
    /// It was in play, and could not be read back.
    Damaged,
}

/// A game's metadata: everything except its seed and steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameInfo {
    pub id: GameId,
    /// The first game that had this seed. It is this game's own id, unless this game continues
    /// another.
    pub origin: GameId,
    pub mode: Mode,
    pub league: League,
    pub status: Status,
    /// Removed from the tables by the operator.
    pub struck: bool,
    /// The time of the first move. It is meaningless for a game without moves.
    pub started_at: i64,
    /// When the score last rose, which breaks ties.
    pub scored_at: i64,
    pub played_ms: u32,
}

/// A stored game. Replaying its `log` from its `seed` gives every position.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredGame {
    pub player: PlayerId,
    pub info: GameInfo,
    pub variant: Variant,
    pub seed: u64,
    /// The first board, unless the seed gives it.
    pub opening: Option<Board>,
    pub log: Vec<u8>,
    pub splits: SplitTimes,
}

impl StoredGame {
    /// The game before its first step.
    pub fn at_start(&self) -> Game {
        Game::with_opening(self.variant, self.seed, self.opening)
    }
}

/// Everything that is loaded when a player returns.
#[derive(Debug)]
pub struct StoredPlayer {
    pub profile: Profile,
    pub ratings: Vec<(League, Rating)>,
    /// The player's current games, oldest first.
    pub games: Vec<StoredGame>,
    /// The current games whose rows are invalid.
    pub damaged: Vec<DamagedGame>,
}

/// A stored game that cannot be read, or cannot be replayed from its seed.
#[derive(Debug)]
pub struct DamagedGame {
    pub id: GameId,
    /// The error message, for the server's log.
    pub cause: String,
}

/// A game's score, as a candidate for the leaderboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub player: PlayerId,
    pub game: GameId,
    pub variant: Variant,
    pub league: League,
    pub daily: bool,
    /// The day of the daily board, or else the day of the first move.
    pub day: Day,
    pub points: u64,
    pub tile: u32,
    pub moves: u32,
    pub scored_at: i64,
}

/// The unsaved part of one game.
#[derive(Clone, Debug)]
pub struct GameSave {
    /// The game, whose log holds only the bytes from `log_start` onwards.
    pub game: StoredGame,
    /// A multiple of `LOG_CHUNK_BYTES`. What comes before it is stored already.
    pub log_start: usize,
    pub kind: SaveKind,
    /// Whether it is still one of the player's current games.
    pub held: bool,
    pub score: u64,
    pub tile: u64,
    pub moves: u32,
    pub won: bool,
}

impl GameSave {
    /// Merges in an earlier save of the same game that was never written.
    pub fn absorb(&mut self, earlier: &Self) {
        self.kind = self.kind.max(earlier.kind);
        if earlier.log_start < self.log_start {
            let missing = earlier.game.log.iter().copied();
            let missing = missing.take(self.log_start - earlier.log_start);
            self.game.log.splice(..0, missing);
            self.log_start = earlier.log_start;
        }
    }
}

/// How much of a game's row must be written. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SaveKind {
    /// Only moves were added to a stored game.
    Progress,
    Whole,
    /// Like `Whole`, and the game is also added to its player's statistics. This happens once per
    /// game.
    Finish,
}

/// The outcome of a rated race.
#[derive(Clone, Debug)]
pub struct RaceRecord {
    pub id: RaceId,
    pub league: League,
    /// How many took part, rated or not.
    pub racers: usize,
    pub ended_at: i64,
    /// The results of the rated racers only.
    pub results: Vec<RaceResult>,
}

/// How one rated racer did.
#[derive(Clone, Copy, Debug)]
pub struct RaceResult {
    pub player: PlayerId,
    pub place: u8,
    pub score: u64,
    pub stayed: bool,
    /// The racer's rating after the race.
    pub rating: Rating,
}

/// The ids that have not been given out yet. Every batch saves them, so that no id is used again
/// after a restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NextIds {
    pub(super) player: u64,
    pub(super) game: u64,
    pub(super) race: u64,
}

impl NextIds {
    pub fn take_player(&mut self) -> PlayerId {
        let id = PlayerId(self.player);
        self.player += 1;
        id
    }

    pub fn take_game(&mut self) -> GameId {
        let id = GameId(self.game);
        self.game += 1;
        id
    }

    pub fn take_race(&mut self) -> RaceId {
        let id = RaceId(self.race);
        self.race += 1;
        id
    }
}

/// Work on one player's rows that grows with the number of their games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chore {
    pub kind: ChoreKind,
    pub player: PlayerId,
}

/// What a [`Chore`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChoreKind {
    /// Deletes an erased player's remaining rows. Queries ignore those rows in the meantime.
    Erase,
    /// Recomputes a player's best scores, after one of their games was struck.
    Recount,
}

/// A ban keeps someone out. A mute lets them play, but hides their messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SanctionKind {
    Ban,
    Mute,
}

/// A ban or a mute, on a player, a network or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Sanction {
    pub kind: SanctionKind,
    /// The name or network by which the operator knows it.
    pub target: String,
    pub player: Option<PlayerId>,
    pub network: Option<Network>,
    pub given_at: i64,
    /// When it ends, if it does.
    pub until: Option<i64>,
}

impl Sanction {
    pub fn is_in_force(&self, now_ms: i64) -> bool {
        self.until.is_none_or(|until| now_ms < until)
    }
}
