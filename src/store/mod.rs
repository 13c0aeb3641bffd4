//! SQLite: the schema, and every statement. It is synchronous, and one thread owns it.

mod columns;
mod file;
mod games;
mod players;
mod races;
mod records;
mod sanctions;
mod schema;
#[cfg(test)]
mod tests;

use rusqlite::Connection;

pub use file::{OpenError, backup, inspect};
pub use games::LOG_CHUNK_BYTES;
pub use players::FEW_MOVES;
pub use records::{
    Batch, Change, Facts, GameSave, NextIds, Profile, RaceRecord, RaceResult, Sanction,
    SanctionKind, Score, Status, StoredGame, StoredPlayer,
};

use crate::secret::DailyKey;

pub type Error = rusqlite::Error;
pub type Result<T> = std::result::Result<T, Error>;

pub struct Store {
    sql: Connection,
    /// The data folder, locked against a second server for as long as this is open.
    _folder: Option<std::fs::File>,
}

impl Store {
    /// Writes all of the batch or none of it, so a failed one can be tried again as it is.
    pub fn write(&mut self, batch: &Batch) -> Result<()> {
        let sql = self.sql.transaction()?;
        players::save(&sql, &batch.profiles)?;
        games::save(&sql, &batch.games)?;
        games::delete(&sql, &batch.discarded)?;
        races::save(&sql, &batch.races)?;
        players::delete(&sql, &batch.erased)?;
        sql.prepare_cached(
            "UPDATE server SET next_player = max(next_player, ?1), next_game = max(next_game, ?2)",
        )?
        .execute([batch.next.player, batch.next.game])?;
        sql.commit()?;
        if !batch.erased.is_empty() {
            // The log still holds the erased rows. If a reader is in the way, they are overwritten in time.
            let _ = self.sql.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        }
        Ok(())
    }

    /// Forces what is committed onto the disk. A commit alone outlasts the process, but not a power cut.
    pub fn sync(&self) -> Result<()> {
        self.sql.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")
    }

    pub fn server(&self) -> Result<(DailyKey, NextIds)> {
        self.sql.query_row(
            "SELECT daily_key, next_player, next_game FROM server",
            [],
            |row| {
                Ok((
                    DailyKey(row.get(0)?),
                    NextIds {
                        player: row.get(1)?,
                        game: row.get(2)?,
                    },
                ))
            },
        )
    }
}
