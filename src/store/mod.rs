//! SQLite: the schema, and every statement. All of it is synchronous.
//!
//! [`open`] returns a [`Store`], the one connection that writes. A [`Reader`] is an extra
//! connection that only reads. Both are read through a [`Snapshot`]. Each table's queries are in
//! the file named after it.

mod chores;
mod columns;
mod contests;
mod credentials;
mod file;
mod finished;
mod games;
mod players;
mod races;
mod reader;
mod records;
mod reports;
mod reviews;
mod sanctions;
mod schema;
mod slices;
mod snapshot;
#[cfg(test)]
mod tests;
mod totals;
mod update;
mod wal;
mod writer;

pub use contests::ContestChange;
pub use file::{OpenError, backup, inspect, open};
pub use games::{LOG_CHUNK_BYTES, size_of_game};
pub use players::{FEW_MOVES, StaleGuest};
pub use reader::Reader;
pub use records::{
    Chore, ChoreKind, DamagedGame, Gag, GameInfo, GameSave, Membership, NextIds, Profile,
    RaceRecord, RaceResult, Sanction, SanctionKind, SaveKind, Score, Status, StoredGame,
};
pub use reviews::StoredReview;
pub use rusqlite::Result;
pub use snapshot::Snapshot;
pub use update::{Batch, Subject, Update};
pub use writer::{Rejection, Store};
