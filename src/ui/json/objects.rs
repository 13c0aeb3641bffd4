//! The objects inside JSON messages.

use std::collections::BTreeMap;

use serde::Serialize;

use super::page_fields::PageFields;
use crate::clock;
use crate::game::Position;
use crate::model::{
    self, Dossier, Fingerprint, GameState, GameStats, GameSummary, Merit, Presence,
};
use crate::ui::Moves;

/// A game as it stands, and what the line of moves that led here did.
#[derive(Serialize)]
pub struct State {
    game: &'static str,
    size: usize,
    /// The tiles' numbers row by row, with 0 for an empty cell.
    board: Vec<i64>,
    score: u64,
    moves: u32,
    moved: bool,
    gained: u64,
    spawned: Option<Spawned>,
    /// What the next tile may be, in a game that shows it.
    next: Option<Vec<i64>>,
    won: bool,
    over: bool,
    ranked: bool,
    mode: &'static str,
    /// Only at the web door.
    #[serde(flatten)]
    pub for_pages: Option<Box<PageFields>>,
}

/// The tile that the last move brought, and its index in `board`.
#[derive(Serialize)]
struct Spawned {
    index: usize,
    value: i64,
}

impl State {
    pub fn new(state: &GameState, line: Moves) -> Self {
        let GameState { position, mode, .. } = state;
        let variant = position.variant;
        let board = board_of(position);
        let moved = line.count > 0;
        let spawned = match position.last {
            Some(last) if moved => last.spawned.map(usize::from),
            _ => None,
        };
        Self {
            game: variant.name(),
            size: variant.size(),
            spawned: spawned.map(|index| Spawned {
                index,
                value: board[index],
            }),
            board,
            score: position.score,
            moves: position.moves,
            moved,
            gained: line.gained,
            next: next_of(position),
            won: position.won,
            over: position.over,
            ranked: *mode != model::Mode::Practice,
            mode: mode.word(),
            for_pages: None,
        }
    }
}

/// The tiles' numbers row by row.
pub fn board_of(position: &Position) -> Vec<i64> {
    position
        .board
        .tiles()
        .iter()
        .map(|&tile| position.variant.value(tile))
        .collect()
}

/// What the next tile may be, in a game that shows it.
pub fn next_of(position: &Position) -> Option<Vec<i64>> {
    let shown = position.supply.shown();
    (!shown.is_empty()).then(|| shown.map(|tile| position.variant.value(tile)).collect())
}

/// One row of a leaderboard's table.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Row<'a> {
    Score {
        rank: u32,
        name: &'a str,
        guest: bool,
        score: u64,
        tile: u32,
        moves: u32,
        id: String,
    },
    Rating {
        rank: u32,
        name: &'a str,
        rating: u64,
        races: u32,
        provisional: bool,
    },
}

impl<'a> Row<'a> {
    pub fn new(row: &'a model::Row) -> Self {
        let rank = row.rank;
        let name = row.handle.name.as_str();
        match row.merit {
            Merit::Rating {
                points,
                races,
                provisional,
            } => Self::Rating {
                rank,
                name,
                rating: points,
                races,
                provisional,
            },
            Merit::Game {
                id,
                score,
                tile,
                moves,
            } => Self::Score {
                rank,
                name,
                guest: row.handle.guest,
                score,
                tile,
                moves,
                id: id.0.to_string(),
            },
        }
    }
}

/// Who someone is, whether or not they are online.
#[derive(Serialize)]
pub struct Player<'a> {
    name: &'a str,
    guest: bool,
    ratings: Vec<Rating>,
}

/// A player's race rating in one league.
#[derive(Serialize)]
struct Rating {
    bots: bool,
    rating: u64,
    races: u32,
    provisional: bool,
}

impl<'a> Player<'a> {
    pub fn new(dossier: &'a Dossier) -> Self {
        let ratings = dossier.ratings.iter().map(|(league, rating)| Rating {
            bots: league.is_bots(),
            rating: rating.points(),
            races: rating.races,
            provisional: rating.is_provisional(),
        });
        Self {
            name: dossier.handle.name.as_str(),
            guest: dossier.handle.guest,
            ratings: ratings.collect(),
        }
    }
}

/// Someone who is online, and the game that they are in.
#[derive(Serialize)]
pub struct Online<'a> {
    name: &'a str,
    guest: bool,
    bot: bool,
    doing: &'static str,
    game: &'static str,
    size: usize,
    mode: &'static str,
    score: u64,
    tile: u64,
    moves: u32,
    watchers: usize,
}

impl<'a> Online<'a> {
    pub fn new(presence: &'a Presence) -> Self {
        Self {
            name: presence.handle.name.as_str(),
            guest: presence.handle.guest,
            bot: presence.bot,
            doing: presence.doing.word(),
            game: presence.variant.name(),
            size: presence.variant.size(),
            mode: presence.mode.word(),
            score: presence.score,
            tile: presence.tile,
            moves: presence.moves,
            watchers: presence.watchers,
        }
    }
}

/// One player's finished games of one variant.
#[derive(Serialize)]
pub struct Stats {
    game: &'static str,
    size: usize,
    played: u64,
    won: u64,
    best: u64,
    mean: u64,
    moves: u64,
    seconds: u64,
    top_tiles: BTreeMap<u64, u64>,
    /// The scores of the latest games, oldest first.
    recent: Vec<u64>,
}

impl Stats {
    pub fn new(stats: &GameStats) -> Self {
        Self {
            game: stats.variant.name(),
            size: stats.variant.size(),
            played: stats.played,
            won: stats.won,
            best: stats.best,
            mean: stats.mean(),
            moves: stats.moves,
            seconds: stats.played_ms / 1000,
            top_tiles: stats.top_tiles.iter().copied().collect(),
            recent: stats.recent.clone(),
        }
    }
}

/// One racer's result.
#[derive(Serialize)]
pub struct Standing<'a> {
    place: u8,
    name: &'a str,
    score: u64,
    tile: u64,
    bot: bool,
    left: bool,
    /// The new rating, if the race was rated.
    rating: Option<u64>,
    /// Null where `rating` is.
    provisional: Option<bool>,
    ghost: bool,
    /// Over all the rounds of a hosted race, and else null.
    points: Option<u32>,
}

impl<'a> Standing<'a> {
    pub fn new(standing: &'a model::Standing) -> Self {
        Self {
            place: standing.place,
            name: standing.handle.name.as_str(),
            score: standing.score,
            tile: standing.tile,
            bot: standing.bot,
            left: standing.left,
            rating: standing.rating.map(|change| change.after),
            provisional: standing.rating.map(|change| change.provisional),
            ghost: standing.ghost,
            points: standing.points.map(|points| points.total),
        }
    }
}

/// One of a player's SSH keys.
#[derive(Serialize)]
pub struct Key {
    fingerprint: String,
    /// Whether this connection has come with it.
    in_use: bool,
}

impl Key {
    pub fn new(key: Fingerprint, in_use: Option<Fingerprint>) -> Self {
        Self {
            fingerprint: key.to_string(),
            in_use: in_use == Some(key),
        }
    }
}

/// A finished game in a list.
#[derive(Serialize)]
pub struct Game {
    id: String,
    game: &'static str,
    size: usize,
    mode: &'static str,
    score: u64,
    tile: u64,
    moves: u32,
    seconds: u64,
    started: String,
}

impl Game {
    pub fn new(game: &GameSummary) -> Self {
        Self {
            id: game.id.0.to_string(),
            game: game.variant.name(),
            size: game.variant.size(),
            mode: game.mode.word(),
            score: game.score,
            tile: game.tile,
            moves: game.moves,
            seconds: game.played_ms / 1000,
            started: clock::utc(game.started_at),
        }
    }
}

/// One new top tile of a finished game.
#[derive(Serialize)]
pub struct Split {
    tile: u64,
    moves: u32,
    ms: Option<u32>,
}

impl Split {
    pub fn new(split: &model::Split) -> Self {
        Self {
            tile: split.tile,
            moves: split.moves,
            ms: split.ms,
        }
    }
}

/// From 0 to 1, by the letter of each move that changes the board.
#[derive(Serialize)]
pub struct Risks(BTreeMap<char, f64>);

impl Risks {
    pub fn new(risks: &model::Risks) -> Self {
        Self(
            risks
                .iter()
                .map(|(direction, risk)| (direction.letter(), risk.chance()))
                .collect(),
        )
    }
}

/// A move for which a review has found a better one.
#[derive(Serialize)]
pub struct Mistake {
    r#move: u32,
    played: char,
    best: char,
    kind: &'static str,
    risks: Risks,
}

impl Mistake {
    pub fn new(mistake: &model::Mistake) -> Self {
        Self {
            r#move: mistake.number,
            played: mistake.played.letter(),
            best: mistake.best.letter(),
            kind: mistake.kind.word(),
            risks: Risks::new(&mistake.risks),
        }
    }
}
