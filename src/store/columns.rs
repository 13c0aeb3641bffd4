//! Converts the project's types to and from SQL values, and rows to structs. An invalid value is an
//! error, never a panic or a guess.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Error, Result, ToSql};

use super::records::{ChoreKind, SanctionKind, Status};
use crate::clock::Day;
use crate::config::Network;
use crate::game::{Tile, Variant};
use crate::model::{
    BestSplit, BestSplits, ContestId, ContestName, DailyTries, DailyTry, GameId, League, Mode,
    PlayerId, PuzzleRecord, RaceId, SplitTimes,
};
use crate::name::Name;

/// Declares a struct whose fields are named after columns. `COLUMNS` is their list for a `SELECT`,
/// and `read` takes a row of that `SELECT`.
///
/// Both are generated from the same list of fields, so they cannot disagree. Reading columns by
/// name would search the names for every value, and startup reads millions of values.
macro_rules! selected_row {
    (struct $name:ident { $first:ident: $first_type:ty, $($column:ident: $type:ty,)* }) => {
        struct $name {
            $first: $first_type,
            $($column: $type,)*
        }

        impl $name {
            const COLUMNS: &str = concat!(stringify!($first) $(, ", ", stringify!($column))*);

            fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
                let mut index = 0;
                Ok(Self {
                    $first: row.get(index)?,
                    $($column: {
                        index += 1;
                        row.get(index)?
                    },)*
                })
            }
        }
    };
}
pub(super) use selected_row;

/// Stores `$type` as a `$stored`, given a conversion function for each direction.
macro_rules! stored_as {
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

/// Stores each variant of an enum as a word.
macro_rules! stored_as_word {
    ($type:ty, $($variant:ident = $word:literal),*) => {
        stored_as!(
            $type as String,
            |value| match value { $(Self::$variant => $word.into(),)* },
            |word| match word.as_str() { $($word => Some(Self::$variant),)* _ => None }
        );
    };
}

stored_as!(PlayerId as i64, |id| id.0.cast_signed(), |id| unsigned(id)
    .map(Self));
stored_as!(GameId as i64, |id| id.0.cast_signed(), |id| unsigned(id)
    .map(Self));
stored_as!(RaceId as i64, |id| id.0.cast_signed(), |id| unsigned(id)
    .map(Self));
stored_as!(ContestId as u32, |id| id.0, |id| Some(Self(id)));
stored_as!(ContestName as String, Self::to_string, |text| text
    .parse()
    .ok());
stored_as!(Day as i32, |day| day.0, |day| Some(Self(day)));
stored_as!(League as bool, |league| league.is_bots(), league_of);
stored_as!(Name as String, Self::to_string, |text| text.parse().ok());
stored_as!(Network as String, Self::to_string, |text| text.parse().ok());
stored_as_word!(
    Status,
    Playing = "playing",
    Finished = "finished",
    HandedOver = "handed",
    Damaged = "damaged"
);
stored_as_word!(SanctionKind, Ban = "ban", Mute = "mute");
stored_as_word!(ChoreKind, Erase = "erase", Recount = "recount");
stored_as!(SplitTimes as Vec<u8>, splits_bytes, splits_of);
stored_as!(DailyTries as String, daily_tries_json, daily_tries_of);
stored_as!(
    PuzzleRecord as String,
    |record| serde_json::json!(record).to_string(),
    |json| serde_json::from_str(&json).ok()
);
stored_as!(BestSplits as String, best_splits_json, best_splits_of);

fn unsigned(id: i64) -> Option<u64> {
    id.try_into().ok()
}

/// Encodes each split in five bytes: the tile's code, and the milliseconds in little-endian order.
fn splits_bytes(splits: &SplitTimes) -> Vec<u8> {
    let bytes = |(tile, ms): (Tile, u32)| {
        let [first, second, third, fourth] = ms.to_le_bytes();
        [tile, first, second, third, fourth]
    };
    splits.iter().flat_map(bytes).collect()
}

fn splits_of(bytes: Vec<u8>) -> Option<SplitTimes> {
    let (splits, []) = bytes.as_chunks::<5>() else {
        return None;
    };
    let split = |&[tile, ms @ ..]: &[u8; 5]| (tile, u32::from_le_bytes(ms));
    Some(splits.iter().map(split).collect())
}

/// Encodes a JSON list in which each entry has the game, its size, the tile's code and the
/// milliseconds.
fn best_splits_json(bests: &BestSplits) -> String {
    let row = |best: BestSplit| (best.variant.name(), best.variant.size(), best.tile, best.ms);
    serde_json::json!(bests.iter().map(row).collect::<Vec<_>>()).to_string()
}

fn best_splits_of(json: String) -> Option<BestSplits> {
    let rows: Vec<(&str, u8, Tile, u32)> = serde_json::from_str(&json).ok()?;
    let best = |(game, size, tile, ms)| {
        let variant = Variant::named(game)?.sized(size)?;
        Some(BestSplit { variant, tile, ms })
    };
    rows.into_iter().map(best).collect()
}

/// Encodes a JSON list in which each entry has the game, the day and the streak.
fn daily_tries_json(tries: &DailyTries) -> String {
    let row = |it: &DailyTry| (it.variant.name(), it.day.0, it.streak);
    serde_json::json!(tries.0.iter().map(row).collect::<Vec<_>>()).to_string()
}

fn daily_tries_of(json: String) -> Option<DailyTries> {
    let rows: Vec<(&str, i32, u32)> = serde_json::from_str(&json).ok()?;
    let entry = |(game, day, streak)| {
        Some(DailyTry {
            variant: Variant::named(game)?,
            day: Day(day),
            streak,
        })
    };
    rows.into_iter()
        .map(entry)
        .collect::<Option<_>>()
        .map(DailyTries)
}

/// Reads a mode from the columns `mode`, `day`, `contest` and `number`.
pub fn mode_of(
    word: &str,
    day: Option<Day>,
    contest: Option<ContestId>,
    number: Option<u16>,
) -> Result<Mode> {
    let contest = contest
        .zip(number)
        .map(|(id, number)| Mode::Contest { id, number });
    let modes = [Mode::Solo, Mode::Practice, Mode::Race];
    let mut modes = modes.into_iter().chain(day.map(Mode::Daily)).chain(contest);
    modes
        .find(|mode| mode.word() == word)
        .ok_or_else(|| unreadable("mode"))
}

fn league_of(bot: bool) -> Option<League> {
    Some(if bot { League::Bots } else { League::People })
}

/// The value of a `game` column. Together with the `size` column it gives a variant.
pub struct GameName(Variant);

impl GameName {
    pub fn at_default_size(&self) -> Variant {
        self.0
    }

    pub fn sized(&self, size: u8) -> Result<Variant> {
        self.0
            .sized(size)
            .ok_or_else(|| unreadable("size of board"))
    }
}

impl FromSql for GameName {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let game = Variant::named(value.as_str()?);
        game.map(Self).ok_or(FromSqlError::InvalidType)
    }
}

/// The error for a row whose values have the right SQL types but are invalid.
pub fn unreadable(what: &str) -> Error {
    FromSqlError::Other(format!("a row holds an unknown {what}").into()).into()
}

/// Whether an error was caused by the values that were read or written. Any other error comes from
/// the disk, a lock or the file, and would affect the next statement too.
pub fn is_data_error(error: &Error) -> bool {
    use rusqlite::ErrorCode::{ConstraintViolation, TooBig, TypeMismatch, Unknown};
    // `Unknown` is SQLite's generic error, and `None` is a value that rusqlite could not convert.
    matches!(
        error.sqlite_error_code(),
        None | Some(ConstraintViolation | TooBig | TypeMismatch | Unknown)
    )
}
