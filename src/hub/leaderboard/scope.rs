//! Which games a table of scores covers.

use crate::clock::Day;
use crate::game::Variant;
use crate::model::{Period, TableKind};
use crate::store::Score;

/// The games that compete in one table. Unlike a [`TableKind`], it holds an absolute date, so its
/// meaning does not change at midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    AllTime(Variant),
    /// The week is identified by its Monday.
    Week(Variant, Day),
    Day(Variant, Day),
    Daily(Variant, Day),
}

impl Scope {
    /// The scope of a listing on `today`. Ratings have no scope, since they do not rank games.
    pub fn of(kind: TableKind, today: Day) -> Option<Self> {
        match kind {
            TableKind::Scores(variant, Period::All) => Some(Self::AllTime(variant)),
            TableKind::Scores(variant, Period::Week) => Some(Self::Week(variant, today.monday())),
            TableKind::Scores(variant, Period::Today) => Some(Self::Day(variant, today)),
            TableKind::Daily(variant, day) => Some(Self::Daily(variant, day.on(today))),
            TableKind::Ratings => None,
        }
    }

    /// The narrowest scope that a score counts in.
    pub fn day_of(score: &Score) -> Self {
        if score.daily {
            Self::Daily(score.variant, score.day)
        } else {
            Self::Day(score.variant, score.day)
        }
    }

    /// Every scope that a score counts in.
    pub fn all_for(score: &Score) -> impl Iterator<Item = Self> {
        let scopes = if score.daily {
            [Some(Self::Daily(score.variant, score.day)), None, None]
        } else {
            [
                Some(Self::AllTime(score.variant)),
                Some(Self::Week(score.variant, score.day.monday())),
                Some(Self::Day(score.variant, score.day)),
            ]
        };
        scopes.into_iter().flatten()
    }

    /// Whether the scope includes any of these days.
    pub fn covers_any(self, days: &[Day]) -> bool {
        match self {
            Self::AllTime(_) => true,
            Self::Week(_, monday) => days.iter().any(|day| day.monday() == monday),
            Self::Day(_, day) | Self::Daily(_, day) => days.contains(&day),
        }
    }
}
