//! Leaderboards and ratings, as they are asked for and shown.

use super::{Cause, Handle, Refusal};
use crate::game::Variant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GameId(pub u64);

/// People and `/json` players are ranked and rated apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum League {
    People,
    Bots,
}

impl League {
    pub const ALL: [Self; 2] = [Self::People, Self::Bots];

    pub fn of(bot: bool) -> Self {
        if bot { Self::Bots } else { Self::People }
    }

    pub fn is_bots(self) -> bool {
        self == Self::Bots
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Today,
    Week,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Scores(Variant, Period),
    Daily,
    Ratings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    pub listing: Listing,
    pub league: League,
}

impl Table {
    /// Reads the words after `/top`. What they leave open comes from `usual`.
    pub fn parse(words: &[&str], usual: Variant) -> Result<Self, Refusal> {
        let (mut league, mut period, mut special, mut rest) =
            (League::People, None, None, Vec::new());
        for &word in words {
            match word.to_ascii_lowercase().as_str() {
                "bots" => league = League::Bots,
                "today" => period = Some(Period::Today),
                "week" => period = Some(Period::Week),
                "all" => period = Some(Period::All),
                "daily" => special = Some(Listing::Daily),
                "ratings" => special = Some(Listing::Ratings),
                _ => rest.push(word),
            }
        }
        let usage = "Use /top [GAME [SIZE]] [today|week|all] [bots], /top daily or /top ratings.";
        let listing = match (special, &rest[..]) {
            (Some(listing), []) if period.is_none() => listing,
            (None, []) => Listing::Scores(usual, period.unwrap_or(Period::All)),
            (None, [name, size @ ..]) if size.len() <= 1 => {
                let variant = Variant::parse(name, size.first().copied());
                let variant =
                    variant.map_err(|why| Cause::BadArgument.because(format!("{why} {usage}")))?;
                Listing::Scores(variant, period.unwrap_or(Period::All))
            }
            _ => return Cause::BadArgument.refuse(usage),
        };
        Ok(Self { listing, league })
    }
}

/// In a table of ratings, `score` is the rating and `moves` the number of races.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub rank: u32,
    pub handle: Handle,
    pub score: u64,
    pub tile: u32,
    pub moves: u32,
    pub game: GameId,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Top {
    pub table: Table,
    pub first: Vec<Row>,
    pub you: Option<Row>,
    /// Your row and its neighbours, as far as they are not among the first.
    pub near: Vec<Row>,
}

/// A Weng-Lin estimate of skill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub mean: f64,
    pub uncertainty: f64,
    pub races: u32,
}

impl Rating {
    /// What a player is almost surely worth, scaled so that a newcomer has 1000.
    pub fn points(&self) -> u64 {
        (1000.0 + 40.0 * (self.mean - 3.0 * self.uncertainty))
            .round()
            .max(1.0) as u64
    }
}
