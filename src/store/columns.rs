//! The project's types as SQL values. A value that makes no sense is an error, never a panic or a guess.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Row, ToSql};

use super::{Error, Result, SanctionKind, Status};
use crate::clock::Day;
use crate::config::Network;
use crate::game::Variant;
use crate::model::{GameId, League, Mode, PlayerId};
use crate::name::Name;

/// Stores `$type` as a `$stored`, by a function each way.
macro_rules! column {
    ($type:ty as $stored:ty, $write:expr, $read:expr) => {
        impl ToSql for $type {
            fn to_sql(&self, parameter: Assign) -> Result<()> {
                let write: fn(&Self) -> $stored = $write;
                write(self).to_sql(parameter)
            }
        }

        impl FromSql for $type {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                let read: fn($stored) -> Option<Self> = $read;
                read(FromSql::column_result(value)?).ok_or(FromSqlError::InvalidType)
            }
        }
    };
}

column!(PlayerId as i64, |id| id.0.cast_signed(), |id| id
    .try_into()
    .ok()
    .map(Self));
column!(GameId as i64, |id| id.0.cast_signed(), |id| id
    .try_into()
    .ok()
    .map(Self));
column!(League as bool, |league| league.is_bots(), |bot| Some(
    if bot { League::Bots } else { League::People }
));
column!(Name as String, Self::to_string, |text| text.parse().ok());
column!(Network as String, Self::to_string, |text| text.parse().ok());
column!(Status as String, |&status| word(STATUSES, status), |text| {
    meaning(STATUSES, &text)
});
column!(
    SanctionKind as String,
    |&kind| word(SANCTIONS, kind),
    |text| meaning(SANCTIONS, &text)
);

const STATUSES: &[(Status, &str)] = &[
    (Status::Playing, "playing"),
    (Status::Finished, "finished"),
    (Status::HandedOver, "handed"),
];
const SANCTIONS: &[(SanctionKind, &str)] =
    &[(SanctionKind::Ban, "ban"), (SanctionKind::Mute, "mute")];

fn word<T: PartialEq>(table: &[(T, &str)], value: T) -> String {
    table
        .iter()
        .find(|entry| entry.0 == value)
        .map_or("", |entry| entry.1)
        .into()
}

fn meaning<T: Copy>(table: &[(T, &str)], text: &str) -> Option<T> {
    table
        .iter()
        .find(|entry| entry.1 == text)
        .map(|entry| entry.0)
}

pub fn unreadable(what: &str) -> Error {
    FromSqlError::Other(format!("a row holds an unknown {what}").into()).into()
}

/// From a game's name at `index`, and its size after it.
pub fn variant(row: &Row, index: usize) -> Result<Variant> {
    let size = row.get(index + 1)?;
    Variant::named(row.get_ref(index)?.as_str()?)
        .and_then(|game| game.sized(size))
        .ok_or_else(|| unreadable("game"))
}

/// From a mode's word at `index`, and the daily's day after it.
pub fn mode(row: &Row, index: usize) -> Result<Mode> {
    let (word, day) = (
        row.get_ref(index)?.as_str()?,
        row.get::<_, Option<i32>>(index + 1)?,
    );
    let modes = [Mode::Solo, Mode::Practice, Mode::Race]
        .into_iter()
        .chain(day.map(|day| Mode::Daily(Day(day))));
    modes
        .into_iter()
        .find(|mode| mode.word() == word)
        .ok_or_else(|| unreadable("mode"))
}
