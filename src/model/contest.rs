//! Contests: events in which each entrant plays the same number of games before a deadline.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::handle::Handle;
use super::ids::{ContestId, PlayerId};
use super::rating::League;
use super::refusal::{Cause, Refusal};
use super::state::GameSummary;
use crate::game::Variant;
use crate::name;

pub const MAX_CONTEST_GAMES: u16 = 1000;
const MAX_ENTRANTS: usize = 1000;
/// The most games of all entrants together, which bounds the size of the CSV.
const MAX_GAMES_IN_ALL: usize = 250_000;
const MAX_NAME_LENGTH: usize = 32;

/// 2 to 32 ASCII letters, digits, `_` or `-`. It starts with a letter, so it is safe in a URL and
/// no spreadsheet takes it for a formula. Case does not matter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ContestName(Box<str>);

impl ContestName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ContestName {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        if !name::is_identifier(text, MAX_NAME_LENGTH) {
            return Cause::BadArgument.refuse(format!(
                "A contest's name is 2 to {MAX_NAME_LENGTH} letters, digits, _ or -, and starts with a letter."
            ));
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Display for ContestName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// One contest's terms. Times are Unix milliseconds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contest {
    pub id: ContestId,
    pub name: ContestName,
    /// `None` once that player has been erased.
    pub organiser: Option<PlayerId>,
    pub variant: Variant,
    /// How many games each entrant plays.
    pub games: u16,
    pub league: League,
    pub starts: i64,
    pub ends: i64,
    /// What a newcomer must give to enter a private contest.
    pub code: Option<Box<str>>,
}

/// The stages of a contest, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ContestStatus {
    Coming,
    Open,
    Ended,
}

impl Contest {
    pub fn status(&self, now_ms: i64) -> ContestStatus {
        if now_ms >= self.ends {
            ContestStatus::Ended
        } else if now_ms >= self.starts {
            ContestStatus::Open
        } else {
            ContestStatus::Coming
        }
    }

    pub fn max_entrants(&self) -> usize {
        MAX_ENTRANTS.min(MAX_GAMES_IN_ALL / usize::from(self.games.max(1)))
    }

    /// The path of its web page.
    pub fn path(&self) -> String {
        format!("contest/{}", self.name)
    }

    pub fn has_ended_refusal(&self) -> Refusal {
        let name = &self.name;
        Cause::NotAllowed.because(format!(
            "The contest {name} has ended. /contest {name} shows its standings."
        ))
    }
}

/// One entrant's line in a contest's standings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ContestStanding {
    #[serde(skip)]
    pub player: PlayerId,
    /// From 1. Entrants who tie share a place.
    pub place: u32,
    #[serde(rename = "name", serialize_with = "super::json::name_only")]
    pub handle: Handle,
    /// The games that count so far.
    pub played: u32,
    /// Over all of the contest's games, with 0 for each that is not played.
    pub mean: f64,
    pub best: u64,
}

/// One of an entrant's games that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ContestGame {
    /// From 1.
    pub number: u16,
    #[serde(flatten)]
    pub game: GameSummary,
}

/// A player's place in one contest, for their profile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Placing {
    pub name: ContestName,
    pub status: ContestStatus,
    pub place: u32,
    pub entrants: usize,
}
