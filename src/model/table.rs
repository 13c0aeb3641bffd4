//! The leaderboard's tables, as they are asked for and shown.

use super::{Cause, GameId, Handle, League, Refusal};
use crate::game::Variant;

const USAGE: &str = "Use /top [GAME [SIZE]] [today|week|all] [bots], /top daily or /top ratings.";

/// How far back a table of scores reaches. Days and weeks are UTC's, and weeks start on Monday.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Today,
    Week,
    All,
}

/// What a table ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Scores(Variant, Period),
    Daily,
    Ratings,
}

/// Names one table of the leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    pub listing: Listing,
    pub league: League,
}

impl Table {
    /// Reads the words after `/top`, in any order. If they name no game, it is `usual`.
    pub fn parse(words: &[&str], usual: Variant) -> Result<Self, Refusal> {
        let mut league = League::People;
        let mut period = None;
        let mut named_listing = None;
        let mut game_words = Vec::new();
        for &word in words {
            match word.to_ascii_lowercase().as_str() {
                "bots" => league = League::Bots,
                "today" => period = Some(Period::Today),
                "week" => period = Some(Period::Week),
                "all" => period = Some(Period::All),
                "daily" => named_listing = Some(Listing::Daily),
                "ratings" => named_listing = Some(Listing::Ratings),
                _ => game_words.push(word),
            }
        }
        let listing = match (named_listing, &game_words[..]) {
            (Some(listing), []) if period.is_none() => listing,
            (None, []) => Listing::Scores(usual, period.unwrap_or(Period::All)),
            (None, [name, size @ ..]) if size.len() <= 1 => {
                let variant = Variant::parse(name, size.first().copied())
                    .map_err(|why| Cause::BadArgument.because(format!("{why} {USAGE}")))?;
                Listing::Scores(variant, period.unwrap_or(Period::All))
            }
            _ => return Cause::BadArgument.refuse(USAGE),
        };
        Ok(Self { listing, league })
    }
}

/// One player's line in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// From 1.
    pub rank: u32,
    pub handle: Handle,
    pub merit: Merit,
}

/// What has earned a row its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merit {
    Game {
        id: GameId,
        score: u64,
        tile: u32,
        moves: u32,
    },
    Rating {
        points: u64,
        races: u32,
        provisional: bool,
    },
}

impl Merit {
    /// The number by which the table is ordered.
    pub fn points(self) -> u64 {
        match self {
            Self::Game { score, .. } => score,
            Self::Rating { points, .. } => points,
        }
    }
}

/// The part of a table that one viewer is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Top {
    pub table: Table,
    pub first: Vec<Row>,
    /// The viewer's row, if they have one.
    pub you: Option<Row>,
    /// The viewer's row and its neighbours, as far as they are not among the first.
    pub near: Vec<Row>,
}
