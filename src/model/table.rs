//! The leaderboard's tables, as they are asked for and shown.

use serde::Serialize;

use super::PlayerId;
use super::{Cause, GameId, Handle, League, Refusal};
use crate::clock::Day;
use crate::game::Variant;

const USAGE: &str = "Use /top [GAME [SIZE]] [today|week|all] [bots], /top daily [threes] [yesterday] or /top ratings.";

/// How far back a table of scores reaches. Days and weeks are UTC's, and weeks start on Monday.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Today,
    Week,
    All,
}

impl Period {
    /// As in `/top` and in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Today => "today",
            Self::Week => "week",
            Self::All => "all",
        }
    }
}

/// What a table ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    Scores(Variant, Period),
    Daily(Variant, DailyDay),
    Ratings,
}

impl TableKind {
    /// The game whose scores the table ranks. Ratings come from races of the
    /// default game.
    pub fn variant(self) -> Variant {
        match self {
            Self::Scores(variant, _) | Self::Daily(variant, _) => variant,
            Self::Ratings => Variant::default(),
        }
    }
}

/// The days whose daily tables can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DailyDay {
    Today,
    Yesterday,
}

impl DailyDay {
    pub fn on(self, today: Day) -> Day {
        match self {
            Self::Today => today,
            Self::Yesterday => today.before(),
        }
    }
}

/// Names one table of the leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    pub kind: TableKind,
    pub league: League,
}

impl Table {
    /// The web page that shows it.
    pub fn path(self) -> String {
        format!("top?{}", self.words().join("&"))
    }

    /// Reads the words after `/top`, in any order. If they name no game, it is `usual`.
    pub fn parse(words: &[&str], usual: Variant) -> Result<Self, Refusal> {
        let mut league = League::People;
        let mut period = None;
        let mut is_daily = false;
        let mut is_ratings = false;
        let mut daily_day = DailyDay::Today;
        let mut game_words = Vec::new();
        for &word in words {
            match word.to_ascii_lowercase().as_str() {
                "bots" => league = League::Bots,
                "today" => period = Some(Period::Today),
                "week" => period = Some(Period::Week),
                "all" => period = Some(Period::All),
                "daily" => is_daily = true,
                "ratings" => is_ratings = true,
                "yesterday" => daily_day = DailyDay::Yesterday,
                _ => game_words.push(word),
            }
        }
        let variant = match game_words[..] {
            [] => None,
            [name, ..] if Variant::named(name).is_none() => {
                let games: Vec<&str> = Variant::games().map(Variant::name).collect();
                return Cause::BadArgument.refuse(format!(
                    "No table {name}. {USAGE} The games are {}.",
                    games.join(", ")
                ));
            }
            [name] => Some(Variant::parse(name, None)),
            [name, size] => Some(Variant::parse(name, Some(size))),
            _ => return Cause::BadArgument.refuse(USAGE),
        };
        let variant = variant
            .transpose()
            .map_err(|why| Cause::BadArgument.because(format!("{why} {USAGE}")))?;
        // Only the daily has a table for yesterday.
        is_daily |= daily_day == DailyDay::Yesterday;
        let kind = match (is_daily, is_ratings, period) {
            (false, false, _) => {
                TableKind::Scores(variant.unwrap_or(usual), period.unwrap_or(Period::All))
            }
            (true, false, None) => {
                let variant = variant.unwrap_or_default();
                variant
                    .check_has_daily()
                    .map_err(|why| Cause::BadArgument.because(why))?;
                TableKind::Daily(variant, daily_day)
            }
            (false, true, None) if variant.is_none() => TableKind::Ratings,
            _ => return Cause::BadArgument.refuse(USAGE),
        };
        Ok(Self { kind, league })
    }

    /// The words that [`parse`](Self::parse) reads as this table.
    pub fn words(self) -> Vec<String> {
        let variant = self.kind.variant();
        let game = |period: &str| {
            vec![
                variant.name().into(),
                variant.size().to_string(),
                period.into(),
            ]
        };
        let mut words = match self.kind {
            TableKind::Scores(_, period) => game(period.word()),
            TableKind::Daily(_, DailyDay::Today) => game("daily"),
            TableKind::Daily(_, DailyDay::Yesterday) => game("yesterday"),
            TableKind::Ratings => vec!["ratings".into()],
        };
        words.extend(self.league.is_bots().then(|| "bots".into()));
        words
    }
}

/// One player's line in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Row {
    /// From 1.
    pub rank: u32,
    #[serde(skip)]
    pub player: PlayerId,
    #[serde(flatten)]
    pub handle: Handle,
    #[serde(flatten)]
    pub result: RowResult,
}

/// The game or rating that a row is ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum RowResult {
    Game {
        id: GameId,
        score: u64,
        tile: u32,
        moves: u32,
    },
    Rating {
        #[serde(rename = "rating")]
        points: u64,
        races: u32,
        provisional: bool,
    },
}

impl RowResult {
    /// The number by which the table is ordered.
    pub fn points(self) -> u64 {
        match self {
            Self::Game { score, .. } => score,
            Self::Rating { points, .. } => points,
        }
    }
}

/// How a game on a table can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameLink {
    Replay,
    /// Its player is playing it now.
    Watch,
    /// It has been put aside unfinished.
    Closed,
}

/// The part of a table that one viewer is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Top {
    pub table: Table,
    /// The day on which it was read.
    pub today: Day,
    pub first: Vec<Row>,
    /// The viewer's row, if they have one.
    pub you: Option<Row>,
    /// The viewer's row and its neighbours, except those that are in `first`.
    pub near: Vec<Row>,
}

impl Top {
    /// The day of a daily board's table.
    pub fn daily_day(&self) -> Option<Day> {
        match self.table.kind {
            TableKind::Daily(_, day) => Some(day.on(self.today)),
            _ => None,
        }
    }
}
