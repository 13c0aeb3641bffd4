//! The objects inside JSON messages.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{self, Dossier, GameState, GameStats, Merit, Presence};
use crate::ui::Moves;

#[derive(Serialize)]
pub struct State {
    game: &'static str,
    size: usize,
    board: Vec<i64>,
    score: u64,
    moves: u32,
    moved: bool,
    gained: u64,
    spawned: Option<Spawned>,
    next: Option<Vec<i64>>,
    won: bool,
    over: bool,
    ranked: bool,
    mode: &'static str,
}

#[derive(Serialize)]
struct Spawned {
    index: usize,
    value: i64,
}

impl State {
    pub fn new(GameState { position, mode, .. }: &GameState, line: Moves) -> Self {
        let variant = position.variant;
        let board: Vec<i64> = position
            .board
            .tiles()
            .iter()
            .map(|&tile| variant.value(tile))
            .collect();
        let spawned = position
            .last
            .filter(|_| line.count > 0)
            .and_then(|last| last.spawned)
            .map(usize::from);
        let next = Some(position.supply.shown()).filter(|shown| !shown.is_empty());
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
            moved: line.count > 0,
            gained: line.gained,
            next: next.map(|shown| shown.map(|tile| variant.value(tile)).collect()),
            won: position.won,
            over: position.over,
            ranked: *mode != model::Mode::Practice,
            mode: mode.word(),
        }
    }
}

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
    },
}

impl<'a> Row<'a> {
    pub fn new(row: &'a model::Row) -> Self {
        let rank = row.rank;
        let name = row.handle.name.as_str();
        match row.merit {
            Merit::Rating { points, races } => Self::Rating {
                rank,
                name,
                rating: points,
                races,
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

#[derive(Serialize)]
pub struct Player<'a> {
    name: &'a str,
    guest: bool,
    ratings: Vec<Rating>,
}

#[derive(Serialize)]
struct Rating {
    bots: bool,
    rating: u64,
    races: u32,
}

impl<'a> Player<'a> {
    pub fn new(
        Dossier {
            handle, ratings, ..
        }: &'a Dossier,
    ) -> Self {
        let ratings = ratings.iter().map(|(league, it)| Rating {
            bots: league.is_bots(),
            rating: it.points(),
            races: it.races,
        });
        Self {
            name: handle.name.as_str(),
            guest: handle.guest,
            ratings: ratings.collect(),
        }
    }
}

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
    pub fn new(
        &Presence {
            ref handle,
            bot,
            doing,
            variant,
            mode,
            score,
            tile,
            moves,
            watchers,
        }: &'a Presence,
    ) -> Self {
        let (name, guest, game, size) = (
            handle.name.as_str(),
            handle.guest,
            variant.name(),
            variant.size(),
        );
        Self {
            name,
            guest,
            bot,
            doing: doing.word(),
            game,
            size,
            mode: mode.word(),
            score,
            tile,
            moves,
            watchers,
        }
    }
}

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
}

impl Stats {
    pub fn new(
        stats @ &GameStats {
            variant,
            played,
            won,
            best,
            moves,
            played_ms,
            ..
        }: &GameStats,
    ) -> Self {
        let (game, size, top_tiles) = (
            variant.name(),
            variant.size(),
            stats.top_tiles.iter().copied().collect(),
        );
        Self {
            game,
            size,
            played,
            won,
            best,
            mean: stats.mean(),
            moves,
            seconds: played_ms / 1000,
            top_tiles,
        }
    }
}

#[derive(Serialize)]
pub struct Standing<'a> {
    place: u8,
    name: &'a str,
    score: u64,
    tile: u64,
    bot: bool,
    left: bool,
    rating: Option<u64>,
}

impl<'a> Standing<'a> {
    pub fn new(
        &model::Standing {
            place,
            ref handle,
            score,
            tile,
            bot,
            left,
            rating,
            ..
        }: &'a model::Standing,
    ) -> Self {
        Self {
            place,
            name: handle.name.as_str(),
            score,
            tile,
            bot,
            left,
            rating: rating.map(|change| change.after),
        }
    }
}
